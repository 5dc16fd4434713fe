//! A breadth-first search that takes one step on 64 tiles at a time.
//!
//! It answers which tiles lie within a distance. [`Walk`](super::Walk) is slower, and gives every
//! tile's own distance.

use super::Position;
use super::mask::Mask;

pub(super) struct Wave<'a> {
    open: &'a Mask,
    /// The tiles reached, between a clear row above and one below.
    reached: Vec<u64>,
    next: Vec<u64>,
    start_row: usize,
    steps: usize,
}

impl<'a> Wave<'a> {
    /// Reaches nothing if `start` is not open.
    pub fn new(open: &'a Mask, start: Position) -> Self {
        let ([x, y], pitch) = (start.indices(), open.words_per_row());
        let mut reached = vec![0; open.words().len() + 2 * pitch];
        if open.get(x, y) {
            reached[(y + 1) * pitch + x / 64] = 1 << (x % 64);
        }
        Self { open, reached, next: Vec::new(), start_row: y, steps: 0 }
    }

    /// The distance of the farthest tile reached.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Spreads by one step, and says whether that reached anything new.
    #[inline]
    fn step(&mut self) -> bool {
        let grown = if self.open.words_per_row() == 1 { self.step_narrow() } else { self.step_wide() };
        self.steps += usize::from(grown != 0);
        grown != 0
    }

    /// With a word a row, the neighbours stay in registers and the rows change in place.
    #[inline]
    fn step_narrow(&mut self) -> u64 {
        let open = self.open.words();
        let rows = &mut self.reached[1..][..=open.len()];
        let (mut above, mut here, mut grown) = (0, rows[0], 0);
        for (y, open) in open.iter().enumerate() {
            let below = rows[y + 1];
            rows[y] = (here | here << 1 | here >> 1 | above | below) & open;
            grown |= rows[y] ^ here;
            (above, here) = (here, below);
        }
        grown
    }

    fn step_wide(&mut self) -> u64 {
        let pitch = self.open.words_per_row();
        self.next.resize(self.reached.len(), 0);
        // Until the wave is large, most rows are out of its reach.
        let first = self.start_row.saturating_sub(self.steps + 1).min(self.open.height()) * pitch;
        let length = (self.start_row + self.steps + 2).min(self.open.height()) * pitch - first;
        let shifted = |offset: usize| &self.reached[first + offset..][..length];
        let (above, here, below) = (shifted(0), shifted(pitch), shifted(2 * pitch));
        let (before, after) = (shifted(pitch - 1), shifted(pitch + 1));
        let (open, next) = (&self.open.words()[first..][..length], &mut self.next[first + pitch..][..length]);
        let mut grown = 0;
        for index in 0..length {
            let word = here[index];
            let sideways = word << 1 | before[index] >> 63 | word >> 1 | after[index] << 63;
            next[index] = (word | sideways | above[index] | below[index]) & open[index];
            grown |= next[index] ^ word;
        }
        std::mem::swap(&mut self.reached, &mut self.next);
        grown
    }

    /// Spreads until it is `steps` from the start, or can go no further.
    pub fn spread_to(&mut self, steps: usize) -> &mut Self {
        while self.steps < steps && self.step() {}
        self
    }

    pub fn spread_fully(&mut self) -> &mut Self {
        self.spread_to(usize::MAX)
    }

    /// Spreads until it reaches `goal`, which is on the grid, and gives the distance.
    pub fn spread_until(&mut self, goal: Position) -> Option<usize> {
        let [x, y] = goal.indices();
        let word = (y + 1) * self.open.words_per_row() + x / 64;
        while self.reached[word] >> (x % 64) & 1 == 0 {
            self.step().then_some(())?;
        }
        Some(self.steps)
    }

    pub fn reached(&self) -> Mask {
        self.open.with_words(&self.reached[self.open.words_per_row()..][..self.open.words().len()])
    }
}
