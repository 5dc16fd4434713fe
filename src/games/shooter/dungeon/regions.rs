//! The connected regions of a mask, found run by run rather than tile by tile.

use super::mask::Mask;

/// Regions are 4-connected, and numbered from 0 in reading order.
pub(super) struct Regions {
    pieces: Vec<Piece>,
    /// Where each row's pieces start, and then their number.
    row_starts: Vec<u32>,
    count: usize,
}

#[derive(Clone, Copy)]
struct Piece {
    start: u16,
    end: u16,
    /// While labelling: an earlier piece of the same region, or itself. Afterwards: the region.
    label: u32,
}

impl Regions {
    pub fn of(mask: &Mask) -> Self {
        let mut pieces: Vec<Piece> = Vec::with_capacity(mask.height() * 4);
        let mut row_starts = Vec::with_capacity(mask.height() + 1);
        let mut above = 0;
        for y in 0..mask.height() {
            let row_start = pieces.len();
            row_starts.push(row_start as u32);
            mask.for_each_run(y, |run| {
                let (start, end) = (run.start as u16, run.end as u16);
                let mut label = pieces.len() as u32;
                pieces.push(Piece { start, end, label });
                while above < row_start && pieces[above].end <= start {
                    above += 1;
                }
                let mut touching = above;
                while touching < row_start && pieces[touching].start < end {
                    let other = root(&mut pieces, touching as u32);
                    pieces[label.max(other) as usize].label = label.min(other);
                    label = label.min(other);
                    touching += 1;
                }
            });
            above = row_start;
        }
        row_starts.push(pieces.len() as u32);

        // A piece points only backwards, so the one that it points to is numbered already.
        let mut count = 0;
        for index in 0..pieces.len() {
            let parent = pieces[index].label as usize;
            pieces[index].label = if parent == index { count } else { pieces[parent].label };
            count += u32::from(parent == index);
        }
        Self { pieces, row_starts, count: count as usize }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn at(&self, x: usize, y: usize) -> Option<usize> {
        if y >= self.row_starts.len() - 1 {
            return None;
        }
        let row = self.row(y);
        let piece = row.get(row.partition_point(|piece| usize::from(piece.end) <= x))?;
        (usize::from(piece.start) <= x).then_some(piece.label as usize)
    }

    fn row(&self, y: usize) -> &[Piece] {
        &self.pieces[self.row_starts[y] as usize..self.row_starts[y + 1] as usize]
    }
}

fn root(pieces: &mut [Piece], mut index: u32) -> u32 {
    loop {
        let parent = pieces[index as usize].label;
        let grandparent = pieces[parent as usize].label;
        if parent == grandparent {
            return parent;
        }
        pieces[index as usize].label = grandparent;
        index = grandparent;
    }
}
