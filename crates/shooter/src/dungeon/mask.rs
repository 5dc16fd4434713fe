//! A grid of bits, on which whole rows are stamped, grown and measured at once.

use super::Position;

/// Rows lie end to end in one string of bits, and each ends in at least one clear bit. So shifting
/// the whole string by one moves every row sideways, and no run crosses from a row to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Mask {
    width: usize,
    height: usize,
    words_per_row: usize,
    words: Vec<u64>,
}

/// The columns `start..end` of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Run {
    pub start: usize,
    pub end: usize,
}

impl Run {
    /// Each word of a row that it lies in, with its bits there.
    #[inline]
    fn words(mut self) -> impl Iterator<Item = (usize, u64)> {
        std::iter::from_fn(move || {
            (self.start < self.end).then(|| {
                let (start, word) = (self.start, self.start / 64);
                self.start = self.end.min(word * 64 + 64);
                (word, u64::MAX >> (64 - (self.start - start)) << (start % 64))
            })
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Across,
    Down,
    Square,
}

impl Mask {
    pub fn new(width: usize, height: usize) -> Self {
        let words_per_row = width / 64 + 1;
        Self { width, height, words_per_row, words: vec![0; words_per_row * height] }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn words_per_row(&self) -> usize {
        self.words_per_row
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// A mask of the same size with other bits.
    pub fn with_words(&self, words: Vec<u64>) -> Self {
        Self { words, ..*self }
    }

    /// Tiles off the grid read as clear, so a coordinate that wrapped below zero is safe to pass.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.words[y * self.words_per_row + x / 64] >> (x % 64) & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, x: usize, y: usize, on: bool) {
        let word = &mut self.words[y * self.words_per_row + x / 64];
        *word = *word & !(1 << (x % 64)) | u64::from(on) << (x % 64);
    }

    #[inline]
    pub fn has(&self, at: Position) -> bool {
        self.get(at.x.into(), at.y.into())
    }

    #[inline]
    pub fn put(&mut self, at: Position, on: bool) {
        self.set(at.x.into(), at.y.into(), on);
    }

    /// The set tiles, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let (left, y) = (index % self.words_per_row * 64, index / self.words_per_row);
            let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            rest.take_while(|&word| word != 0)
                .map(move |word| Position::from_indices([left + word.trailing_zeros() as usize, y]))
        })
    }

    /// Sets or clears `columns` in each of `rows`.
    #[inline]
    pub fn fill(&mut self, columns: Run, rows: std::ops::Range<usize>, on: bool) {
        for (word, bits) in columns.words() {
            let set = if on { bits } else { 0 };
            for y in rows.clone() {
                let target = &mut self.words[y * self.words_per_row + word];
                *target = *target & !bits | set;
            }
        }
    }

    /// Whether any of `columns` is set in any of `rows`.
    #[inline]
    pub fn any(&self, columns: Run, rows: std::ops::Range<usize>) -> bool {
        columns.words().any(|(word, bits)| rows.clone().any(|y| self.words[y * self.words_per_row + word] & bits != 0))
    }

    /// How many set tiles follow a tile without a break, to its left and to its right. It counts up to 31.
    #[inline]
    pub fn reaches_across(&self, x: usize, y: usize) -> [usize; 2] {
        let window = bits_from(self.row(y), x as isize - 32);
        [(window as u32).leading_ones() as usize, (window >> 33).trailing_ones() as usize]
    }

    /// How many set tiles follow a tile without a break, upwards and downwards. It counts up to `most`.
    #[inline]
    pub fn reaches_down(&self, x: usize, y: usize, most: usize) -> [usize; 2] {
        let bit = |y: usize| self.words[y * self.words_per_row + x / 64] >> (x % 64) & 1;
        // The loop goes on past a break, because the processor would mispredict an early exit.
        let (mut is_unbroken, mut reaches) = ([1, 1], [0, 0]);
        for far in 1..=most {
            is_unbroken[0] &= u64::from(far <= y) & bit(y.saturating_sub(far));
            is_unbroken[1] &= u64::from(y + far < self.height) & bit((y + far).min(self.height - 1));
            reaches = [reaches[0] + is_unbroken[0] as usize, reaches[1] + is_unbroken[1] as usize];
        }
        reaches
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a | b)
    }

    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a & b)
    }

    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a & !b)
    }

    fn combined(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self { words: self.words.iter().zip(&other.words).map(|(&a, &b)| combine(a, b)).collect(), ..*self }
    }

    /// The clear tiles that touch a set one, corners included.
    #[must_use]
    pub fn outline(&self) -> Self {
        let word = |index: usize| self.words.get(index).copied().unwrap_or(0);
        let column = |index: usize| {
            word(index.wrapping_sub(self.words_per_row)) | word(index) | word(index.wrapping_add(self.words_per_row))
        };
        let mut outline = Self::new(self.width, self.height);
        let (mut before, mut here) = (0, column(0));
        for (index, target) in outline.words.iter_mut().enumerate() {
            let after = column(index + 1);
            *target = (here | here << 1 | before >> 63 | here >> 1 | after << 63) & !self.words[index];
            (before, here) = (here, after);
        }
        for row in outline.words.chunks_exact_mut(self.words_per_row) {
            row[self.words_per_row - 1] &= (1 << (self.width % 64)) - 1;
        }
        outline
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.words_per_row..][..self.words_per_row]
    }

    /// Visits the unbroken runs of row `y`, from the left.
    #[inline]
    pub fn for_each_run(&self, y: usize, mut visit: impl FnMut(Run)) {
        let mut open = None;
        for (index, &word) in self.row(y).iter().enumerate() {
            let mut edges = word ^ (word << 1 | u64::from(open.is_some()));
            let mut next_edge = || {
                let edge = (edges != 0).then(|| index * 64 + edges.trailing_zeros() as usize);
                edges &= edges.wrapping_sub(1);
                edge
            };
            while let Some(start) = open.take().or_else(&mut next_edge) {
                match next_edge() {
                    Some(end) => visit(Run { start, end }),
                    None => {
                        open = Some(start);
                        break;
                    }
                }
            }
        }
    }

    /// The first set tile at or after `(x, y)` in reading order, going round at the end.
    pub fn next_set(&self, x: usize, y: usize) -> Option<[usize; 2]> {
        let first = y * self.words_per_row + x / 64;
        let rest_of_word = (first, self.words[first] & u64::MAX << (x % 64));
        let others = (first + 1..self.words.len()).chain(0..=first).map(|index| (index, self.words[index]));
        let (index, word) = std::iter::once(rest_of_word).chain(others).find(|&(_, word)| word != 0)?;
        Some([index % self.words_per_row * 64 + word.trailing_zeros() as usize, index / self.words_per_row])
    }

    /// The side of the largest `shape` that fits in the set tiles.
    pub fn largest(&self, shape: Shape) -> usize {
        if self.words.iter().all(|&word| word == 0) {
            return 0;
        }
        // `fits` marks where a shape of `size` starts. Two of those, at most `size` apart, make a
        // larger one: double the size while one exists, then halve the step to find the exact end.
        let (mut fits, mut trial) = (self.words.clone(), self.words.clone());
        let (mut size, mut step, mut doubling) = (1, 1, true);
        while step > 0 {
            trial.copy_from_slice(&fits);
            if shape != Shape::Down {
                keep_if_set_ahead(&mut trial, step);
            }
            if shape != Shape::Across {
                keep_if_set_ahead(&mut trial, step * self.words_per_row * 64);
            }
            if trial.iter().fold(0, |any, word| any | word) == 0 {
                doubling = false;
            } else {
                std::mem::swap(&mut fits, &mut trial);
                size += step;
            }
            step = if doubling { size } else { step / 2 };
        }
        size
    }

    /// The share of set tiles whose mirror image is set too, mirrored within their bounding box,
    /// left to right or top to bottom, whichever is higher.
    pub fn symmetry(&self) -> f64 {
        let is_used = |&y: &usize| self.row(y).iter().any(|&word| word != 0);
        let (Some(top), Some(bottom)) = ((0..self.height).find(is_used), (0..self.height).rfind(is_used)) else {
            return 0.0;
        };
        let (mut left, mut right) = (usize::MAX, 0);
        for index in 0..self.words_per_row {
            let columns = (top..=bottom).fold(0, |any, y| any | self.row(y)[index]);
            if columns != 0 {
                left = left.min(index * 64 + columns.trailing_zeros() as usize);
                right = index * 64 + 63 - columns.leading_zeros() as usize;
            }
        }
        let (mut across, mut down) = (0, 0);
        for y in top..=bottom {
            let (row, opposite) = (self.row(y), self.row(top + bottom - y));
            for (index, &word) in row.iter().enumerate() {
                let mirrored = bits_from(row, (left + right) as isize - (index * 64 + 63) as isize).reverse_bits();
                across += (word & mirrored).count_ones();
                down += (word & opposite[index]).count_ones();
            }
        }
        f64::from(across.max(down)) / self.count() as f64
    }
}

/// Keeps the bits that have a set bit `distance` further on.
#[inline]
fn keep_if_set_ahead(words: &mut [u64], distance: usize) {
    let (skip, shift) = (distance / 64, distance % 64);
    let Some(last) = words.len().checked_sub(skip + 1) else { return words.fill(0) };
    for index in 0..last {
        words[index] &= words[index + skip] >> shift | words[index + skip + 1] << 1 << (63 - shift);
    }
    words[last] &= words[last + skip] >> shift;
    words[last + 1..].fill(0);
}

/// The 64 bits of `row` from column `start` on. Those off the row are clear.
#[inline]
fn bits_from(row: &[u64], start: isize) -> u64 {
    let word = |index: isize| row.get(index as usize).copied().unwrap_or(0);
    let (index, shift) = (start.div_euclid(64), start.rem_euclid(64));
    word(index) >> shift | word(index + 1) << 1 << (63 - shift)
}
