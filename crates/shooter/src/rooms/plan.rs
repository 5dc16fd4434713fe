//! Rooms on the grid of cells: painting them from genes, and which of them touch.
//!
//! A room is a machine word for each row, since a layout takes tens of thousands of these plans.

use glam::Vec2;

/// A rectangle of cells, to be painted over or under the earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gene {
    pub x: u8,
    pub y: u8,
    pub width: u8,
    pub height: u8,
    pub is_over: bool,
}

impl Gene {
    /// Packs the gene into a number that no other gene has, since a side is at most 64 cells.
    pub(super) fn packed(self) -> u32 {
        u32::from_le_bytes([self.x, self.y, self.width, self.height | u8::from(self.is_over) << 7])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plan {
    height: usize,
    /// Each room's rows, one room after the other.
    words: Vec<u64>,
    boxes: Vec<Extent>,
    /// The rooms before this one are pinned.
    pub pinned: usize,
    /// For each row, the cells that no gene may paint, and those that some room has.
    barred: Vec<u64>,
    taken: Vec<u64>,
}

/// A box that contains every cell of a room.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Extent {
    columns: u64,
    top: usize,
    bottom: usize,
}

impl Plan {
    pub fn new(height: usize) -> Self {
        Self {
            height,
            words: Vec::new(),
            boxes: Vec::new(),
            pinned: 0,
            barred: vec![0; height],
            taken: vec![0; height],
        }
    }

    /// Adds a pinned room, which no gene may paint over.
    pub fn pin(&mut self, cells: &[[usize; 2]]) {
        let start = self.words.len();
        self.words.resize(start + self.height, 0);
        for &[x, y] in cells {
            self.words[start + y] |= 1 << x;
            self.barred[y] |= 1 << x;
        }
        let columns = self.words[start..].iter().fold(0, |all, row| all | row);
        self.boxes.push(Extent { columns, top: 0, bottom: self.height });
        self.pinned += 1;
    }

    pub fn count(&self) -> usize {
        self.boxes.len()
    }

    pub fn rows(&self, room: usize) -> &[u64] {
        &self.words[room * self.height..][..self.height]
    }

    /// Paints the genes' rooms, in place of those from the previous call.
    pub fn paint(&mut self, genes: &[Gene]) {
        self.words.truncate(self.pinned * self.height);
        self.boxes.truncate(self.pinned);
        self.taken.copy_from_slice(&self.barred);
        genes.iter().for_each(|&gene| self.paint_room(gene));
    }

    /// A room that would lie in pieces, or would split or erase another, is skipped.
    fn paint_room(&mut self, Gene { x, y, width, height, is_over }: Gene) {
        let (columns, top, bottom) = (u64::MAX >> (64 - width) << x, usize::from(y), usize::from(y + height));
        let kept_from = if is_over { &self.barred } else { &self.taken };
        let (start, mut is_cut, mut covers) = (self.words.len(), false, false);
        self.words.resize(start + self.height, 0);
        let (earlier, new) = self.words.split_at_mut(start);
        for y in top..bottom {
            new[y] = columns & !kept_from[y];
            is_cut |= new[y] != columns;
            covers |= new[y] & self.taken[y] != 0;
        }
        let is_under = |&room: &usize| {
            let other = self.boxes[room];
            (other.columns & columns != 0) & (other.top < bottom) & (top < other.bottom)
        };
        let survives = |room: usize| {
            let (Extent { top, bottom, .. }, rows) = (self.boxes[room], &earlier[room * self.height..]);
            is_one_piece(bottom - top, |y| rows[top + y] & !new[top + y])
        };
        let covered = || (self.pinned..if covers { self.boxes.len() } else { 0 }).filter(is_under);
        if is_cut && !is_one_piece(bottom - top, |y| new[top + y]) || !covered().all(survives) {
            return self.words.truncate(start);
        }
        for room in covered() {
            (top..bottom).for_each(|y| earlier[room * self.height + y] &= !new[y]);
        }
        (top..bottom).for_each(|y| self.taken[y] |= new[y]);
        self.boxes.push(Extent { columns, top, bottom });
    }

    /// Whether two rooms share a wall.
    #[inline]
    pub fn touch(&self, a: usize, b: usize) -> bool {
        let (first, second) = (self.boxes[a], self.boxes[b]);
        if (widened(first.columns) & second.columns == 0) | (first.top > second.bottom) | (second.top > first.bottom) {
            return false;
        }
        let (own, other) = (self.rows(a), self.rows(b));
        (second.top.max(first.top.saturating_sub(1))..second.bottom.min(first.bottom + 1))
            .any(|y| (widened(own[y]) | above_and_below(own, y)) & other[y] != 0)
    }

    pub fn shape(&self, room: usize) -> Shape {
        let (Extent { top, bottom, .. }, rows) = (self.boxes[room], self.rows(room));
        let (mut shape, mut sums) = (Shape::default(), [0, 0]);
        for (y, &row) in (top..bottom).zip(&rows[top..bottom]) {
            let wide = (row << 1 | row >> 1) & above_and_below(rows, y);
            shape.narrow += (row & !wide).count_ones();
            let mut rest = row;
            while rest != 0 {
                let start = rest.trailing_zeros();
                let length = (rest >> start).trailing_ones();
                sums = [sums[0] + length * (2 * start + length), sums[1] + length * (2 * y as u32 + 1)];
                shape.cells += length;
                rest &= rest.wrapping_add(1 << start);
            }
        }
        shape.centre = Vec2::new(sums[0] as f32, sums[1] as f32) / (2 * shape.cells.max(1)) as f32;
        shape
    }

    /// The share of these rooms' cells whose mirror image is among them, on the more symmetric of the two axes.
    pub fn symmetry(&self, rooms: impl Iterator<Item = usize>) -> f64 {
        let mut all = [0_u64; 64];
        for room in rooms {
            let Extent { top, bottom, .. } = self.boxes[room];
            (top..bottom).for_each(|y| all[y] |= self.rows(room)[y]);
        }
        let all = &all[..self.height];
        let (Some(top), Some(bottom)) = (all.iter().position(|&row| row != 0), all.iter().rposition(|&row| row != 0))
        else {
            return 0.0;
        };
        let (rows, columns) = (&all[top..=bottom], all.iter().fold(0, |any, row| any | row));
        let (mut cells, mut across, mut down) = (0, 0, 0);
        for (row, opposite) in rows.iter().zip(rows.iter().rev()) {
            cells += row.count_ones();
            across += (row & row.reverse_bits() >> columns.leading_zeros() << columns.trailing_zeros()).count_ones();
            down += (row & opposite).count_ones();
        }
        f64::from(across.max(down)) / f64::from(cells)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shape {
    pub cells: u32,
    /// The number of cells in strips that are one cell wide.
    pub narrow: u32,
    pub centre: Vec2,
}

fn widened(row: u64) -> u64 {
    row | row << 1 | row >> 1
}

fn above_and_below(rows: &[u64], y: usize) -> u64 {
    rows.get(y.wrapping_sub(1)).unwrap_or(&0) | rows.get(y + 1).unwrap_or(&0)
}

/// Whether the `count` rows hold at least one cell, and all of their cells are 4-connected.
fn is_one_piece(count: usize, row: impl Fn(usize) -> u64) -> bool {
    let Some(first) = (0..count).find(|&y| row(y) != 0) else { return false };
    let mut reached = [0_u64; 64];
    let reached = &mut reached[..count];
    reached[first] = row(first) & row(first).wrapping_neg();
    loop {
        let (mut has_grown, mut is_whole) = (false, true);
        for y in first..count {
            let open = row(y);
            let mut here = (reached[y] | above_and_below(reached, y)) & open;
            while widened(here) & open != here {
                here = widened(here) & open;
            }
            has_grown |= here != reached[y];
            is_whole &= here == open;
            reached[y] = here;
        }
        if is_whole || !has_grown {
            return is_whole;
        }
    }
}
