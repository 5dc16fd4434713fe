//! A breadth-first search that takes one step on whole rows of tiles at a time.
//!
//! It answers which tiles lie within a distance. [`Walk`](super::Walk) is slower, and gives every
//! tile's own distance.

use std::array::from_fn;

use super::Position;
use super::mask::Mask;

pub(super) struct FloodFill<'a> {
    open: &'a Mask,
    front: Front,
    steps: usize,
}

enum Front {
    Small(Small),
    Large(Large),
}

impl<'a> FloodFill<'a> {
    /// The fill reaches nothing if `start` is not open.
    pub fn new(open: &'a Mask, start: Position) -> Self {
        let start = Some(start.indices()).filter(|&[x, y]| open.get(x, y));
        let is_small = open.width().max(open.height()) <= Small::SIDE;
        let front =
            if is_small { Front::Small(Small::new(open, start)) } else { Front::Large(Large::new(open, start)) };
        Self { open, front, steps: 0 }
    }

    /// The distance of the farthest tile reached.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Spreads by one step, and says whether that reached anything new.
    #[inline]
    fn step(&mut self) -> bool {
        let has_grown = match &mut self.front {
            Front::Small(small) => small.step(),
            Front::Large(large) => large.step(self.open, self.steps),
        };
        self.steps += usize::from(has_grown);
        has_grown
    }

    /// Spreads until it is `steps` from the start, or can go no further.
    pub fn spread_to(&mut self, steps: usize) -> &mut Self {
        while self.steps < steps && self.step() {}
        self
    }

    pub fn spread_fully(&mut self) -> &mut Self {
        self.spread_to(usize::MAX)
    }

    /// Returns all that is connected to `start`, sooner than spreading step by step would.
    pub fn connected(open: &'a Mask, start: Position) -> Mask {
        let mut fill = Self::new(open, start);
        match &mut fill.front {
            Front::Small(small) => while small.sweep() {},
            Front::Large(_) => _ = fill.spread_fully(),
        }
        fill.reached()
    }

    /// Spreads until it reaches `goal`, which is on the grid, and gives the distance.
    pub fn spread_until(&mut self, goal: Position) -> Option<usize> {
        let [x, y] = goal.indices();
        while self.word(y * self.open.words_per_row() + x / 64) >> (x % 64) & 1 == 0 {
            self.step().then_some(())?;
        }
        Some(self.steps)
    }

    pub fn reached(&self) -> Mask {
        self.open.with_words((0..self.open.words().len()).map(|index| self.word(index)).collect())
    }

    /// A word of the reached tiles, laid out as in a [`Mask`].
    #[inline]
    fn word(&self, index: usize) -> u64 {
        match &self.front {
            Front::Small(small) => small.reached[index % 8][index / 8 % 4].into(),
            Front::Large(large) => large.reached[index + self.open.words_per_row()],
        }
    }
}

/// A grid of the paper's size in eight vector registers. Row `y` is lane `y / 8` of register
/// `y % 8`, so the rows above and below are the same lane of the next registers.
struct Small {
    open: [[u32; 4]; 8],
    reached: [[u32; 4]; 8],
}

impl Small {
    const SIDE: usize = 32;

    fn new(mask: &Mask, start: Option<[usize; 2]>) -> Self {
        let open =
            from_fn(|register| from_fn(|lane| mask.words().get(lane * 8 + register).map_or(0, |&row| row as u32)));
        let mut reached = [[0; 4]; 8];
        if let Some([x, y]) = start {
            reached[y % 8][y / 8] = 1 << x;
        }
        Self { open, reached }
    }

    #[inline(never)]
    fn step(&mut self) -> bool {
        let old = self.reached;
        let above_first = [0, old[7][0], old[7][1], old[7][2]];
        let below_last = [old[0][1], old[0][2], old[0][3], 0];
        let mut grown = [0; 4];
        for register in 0..8 {
            let above = if register == 0 { above_first } else { old[register - 1] };
            let below = if register == 7 { below_last } else { old[register + 1] };
            let (here, open) = (old[register], self.open[register]);
            let next: [u32; 4] = from_fn(|lane| {
                (here[lane] | here[lane] << 1 | here[lane] >> 1 | above[lane] | below[lane]) & open[lane]
            });
            grown = from_fn(|lane| grown[lane] | next[lane] ^ here[lane]);
            self.reached[register] = next;
        }
        grown != [0; 4]
    }

    /// Spreads down the rows and up again, and each row starts from what the one before has just reached. It
    /// loses the distances, and says whether it reached anything new.
    #[inline(never)]
    fn sweep(&mut self) -> bool {
        let old = self.reached;
        let mut before = [0, old[7][0], old[7][1], old[7][2]];
        for register in 0..8 {
            before = spread_along(self.reached[register], before, self.open[register]);
            self.reached[register] = before;
        }
        before = [self.reached[0][1], self.reached[0][2], self.reached[0][3], 0];
        for register in (0..8).rev() {
            before = spread_along(self.reached[register], before, self.open[register]);
            self.reached[register] = before;
        }
        self.reached != old
    }
}

/// Adds what the neighbouring rows reach to four rows, and spreads that to the end of each run on the right, and by
/// one tile on the left.
#[inline(always)]
fn spread_along(rows: [u32; 4], beside: [u32; 4], open: [u32; 4]) -> [u32; 4] {
    from_fn(|lane| {
        let seeds = (rows[lane] | rows[lane] >> 1 | beside[lane]) & open[lane];
        // The carry of an addition runs from each seed to the end of its run.
        (open[lane].wrapping_add(seeds) ^ open[lane] | seeds) & open[lane]
    })
}

struct Large {
    /// The reached tiles, padded with a clear row above and one below.
    reached: Vec<u64>,
    next: Vec<u64>,
    start_row: usize,
}

impl Large {
    fn new(open: &Mask, start: Option<[usize; 2]>) -> Self {
        let pitch = open.words_per_row();
        let mut reached = vec![0; open.words().len() + 2 * pitch];
        if let Some([x, y]) = start {
            reached[(y + 1) * pitch + x / 64] = 1 << (x % 64);
        }
        Self { next: reached.clone(), reached, start_row: start.map_or(0, |[_, y]| y) }
    }

    fn step(&mut self, open: &Mask, steps_so_far: usize) -> bool {
        let pitch = open.words_per_row();
        // Until the fill is large, most rows are out of its reach.
        let first = self.start_row.saturating_sub(steps_so_far + 1) * pitch;
        let length = (self.start_row + steps_so_far + 2).min(open.height()) * pitch - first;
        let shifted = |offset: usize| &self.reached[first + offset..][..length];
        let (above, here, below) = (shifted(0), shifted(pitch), shifted(2 * pitch));
        let (before, after) = (shifted(pitch - 1), shifted(pitch + 1));
        let (open, next) = (&open.words()[first..][..length], &mut self.next[first + pitch..][..length]);
        let mut grown = 0;
        for index in 0..length {
            let word = here[index];
            let sideways = word << 1 | before[index] >> 63 | word >> 1 | after[index] << 63;
            next[index] = (word | sideways | above[index] | below[index]) & open[index];
            grown |= next[index] ^ word;
        }
        std::mem::swap(&mut self.reached, &mut self.next);
        grown != 0
    }
}
