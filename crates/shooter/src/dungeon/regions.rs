//! The connected regions of a mask, found run by run rather than tile by tile.

use super::mask::Mask;

/// Regions are 4-connected, and numbered from 0 in reading order.
pub(super) struct Regions {
    stretches: Vec<Stretch>,
    /// Where each row's stretches start, and then their number.
    row_starts: Vec<u32>,
    count: usize,
}

#[derive(Clone, Copy)]
struct Stretch {
    start: u16,
    end: u16,
    /// While labelling, this is the index of this or an earlier stretch of the region. Afterwards it is the region.
    label: u32,
}

impl Regions {
    pub fn of(mask: &Mask) -> Self {
        let mut stretches: Vec<Stretch> = Vec::with_capacity(mask.height() * 4);
        let mut row_starts = Vec::with_capacity(mask.height() + 1);
        let mut above = 0;
        for y in 0..mask.height() {
            let row_start = stretches.len();
            row_starts.push(row_start as u32);
            mask.for_each_run(y, |run| {
                let (start, end) = (run.start as u16, run.end as u16);
                let mut label = stretches.len() as u32;
                stretches.push(Stretch { start, end, label });
                while above < row_start && stretches[above].end <= start {
                    above += 1;
                }
                let mut touching = above;
                while touching < row_start && stretches[touching].start < end {
                    let other = root(&mut stretches, touching as u32);
                    stretches[label.max(other) as usize].label = label.min(other);
                    label = label.min(other);
                    touching += 1;
                }
            });
            above = row_start;
        }
        row_starts.push(stretches.len() as u32);

        // A stretch points only backwards, so the one that it points to is numbered already.
        let mut count = 0;
        for index in 0..stretches.len() {
            let parent = stretches[index].label as usize;
            stretches[index].label = if parent == index { count } else { stretches[parent].label };
            count += u32::from(parent == index);
        }
        Self { stretches, row_starts, count: count as usize }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Each region's number of tiles.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.count];
        self.stretches
            .iter()
            .for_each(|stretch| sizes[stretch.label as usize] += usize::from(stretch.end - stretch.start));
        sizes
    }

    pub fn at(&self, x: usize, y: usize) -> Option<usize> {
        if y >= self.row_starts.len() - 1 {
            return None;
        }
        let row = self.row(y);
        let stretch = row.get(row.partition_point(|stretch| usize::from(stretch.end) <= x))?;
        (usize::from(stretch.start) <= x).then_some(stretch.label as usize)
    }

    fn row(&self, y: usize) -> &[Stretch] {
        &self.stretches[self.row_starts[y] as usize..self.row_starts[y + 1] as usize]
    }
}

fn root(stretches: &mut [Stretch], mut index: u32) -> u32 {
    loop {
        let parent = stretches[index as usize].label;
        let grandparent = stretches[parent as usize].label;
        if parent == grandparent {
            return parent;
        }
        stretches[index as usize].label = grandparent;
        index = grandparent;
    }
}
