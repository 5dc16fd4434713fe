//! Finds the circles near a point without looking at all of them, which keeps large levels quick to build and to play.

use glam::DVec2;

/// The grid wraps round after this many cells, so that it needs no bounds.
const CELLS_ACROSS: i64 = 64;
/// With fewer circles than this, looking at all of them is quicker than keeping a grid.
const FEWEST_HASHED: usize = 64;
const NONE: u32 = u32::MAX;
/// A tolerance in metres, far larger than the floating-point error in a distance.
const TOLERANCE: f64 = 1e-3;

/// A list of circles, each filed under the cell of its centre.
#[derive(Clone, Debug)]
pub(crate) struct SpatialHash {
    cell_metres: f64,
    entries: Vec<Entry>,
    /// The latest entry in each cell. It is empty until there are [`FEWEST_HASHED`] entries.
    latest: Vec<u32>,
    largest_radius: f64,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    centre: DVec2,
    /// The entry before this one in its cell.
    earlier: u32,
}

impl SpatialHash {
    /// `cell_metres` only affects the speed, which is best when it is about the usual distance of a search.
    pub fn new(cell_metres: f64) -> Self {
        Self { cell_metres: cell_metres.max(1.0), entries: Vec::new(), latest: Vec::new(), largest_radius: 0.0 }
    }

    pub fn push(&mut self, centre: DVec2, radius: f64) {
        self.largest_radius = self.largest_radius.max(radius);
        self.entries.push(Entry { centre, earlier: NONE });
        if !self.latest.is_empty() {
            self.file(self.entries.len() - 1);
        } else if self.entries.len() == FEWEST_HASHED {
            self.latest = vec![NONE; (CELLS_ACROSS * CELLS_ACROSS) as usize];
            (0..FEWEST_HASHED).for_each(|index| self.file(index));
        }
    }

    pub fn truncate(&mut self, length: usize) {
        let filed = if self.latest.is_empty() { 0 } else { self.entries.len() };
        for index in (length..filed).rev() {
            let slot = slot_of(self.cell_of(self.entries[index].centre));
            self.latest[slot] = self.entries[index].earlier;
        }
        self.entries.truncate(length);
    }

    /// Whether `test` holds for the index of any circle whose edge is within `distance` of `point`. It may be asked
    /// about other circles too, and in any order.
    #[inline]
    pub fn any(&self, point: DVec2, distance: f64, mut test: impl FnMut(usize) -> bool) -> bool {
        let reach = distance + self.largest_radius + TOLERANCE;
        let across = 2.0 * reach / self.cell_metres + 2.0;
        if self.latest.is_empty() || across >= CELLS_ACROSS as f64 || across * across >= self.entries.len() as f64 {
            // The latest circles are the likeliest to be near.
            return (0..self.entries.len()).rev().any(test);
        }
        let ([left, top], [right, bottom]) = (self.cell_of(point - reach), self.cell_of(point + reach));
        (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y])).any(|cell| {
            let known = |index: u32| (index != NONE).then_some(index as usize);
            let first = known(self.latest[slot_of(cell)]);
            std::iter::successors(first, |&index| known(self.entries[index].earlier)).any(&mut test)
        })
    }

    /// Fills `found` with the indices, in order, that `test` holds for. Beyond `distance` some may be left out.
    #[inline]
    pub fn find(&self, point: DVec2, distance: f64, found: &mut Vec<usize>, test: impl Fn(usize) -> bool) {
        found.clear();
        self.any(point, distance, |index| {
            found.extend(test(index).then_some(index));
            false
        });
        found.sort_unstable();
    }

    fn file(&mut self, index: usize) {
        let slot = slot_of(self.cell_of(self.entries[index].centre));
        self.entries[index].earlier = std::mem::replace(&mut self.latest[slot], index as u32);
    }

    fn cell_of(&self, point: DVec2) -> [i64; 2] {
        (point / self.cell_metres).to_array().map(|cells| cells.floor() as i64)
    }
}

fn slot_of(cell: [i64; 2]) -> usize {
    let [x, y] = cell.map(|along| along.rem_euclid(CELLS_ACROSS));
    (y * CELLS_ACROSS + x) as usize
}

#[cfg(test)]
mod tests {
    use levelwright_core::Stream;

    use super::*;

    #[test]
    fn a_search_finds_what_a_look_at_every_circle_finds_while_circles_come_and_go() {
        let (mut stream, mut hash, mut circles) = (Stream::new(1), SpatialHash::new(6.0), Vec::new());
        let (mut found, mut hits) = (Vec::new(), 0);
        for step in 0..3000 {
            let point = DVec2::new(stream.unit() - 0.5, stream.unit() - 0.5) * 900.0;
            let (radius, distance) = (5.0 * stream.unit(), 30.0 * stream.unit());
            hash.push(point, radius);
            circles.push((point, radius));
            if step % 50 == 49 {
                circles.truncate(circles.len() - stream.below(45) as usize);
                hash.truncate(circles.len());
            }
            let is_near = |index: usize| circles[index].0.distance_squared(point).sqrt() <= circles[index].1 + distance;
            hash.find(point, distance, &mut found, is_near);
            assert_eq!(found, Vec::from_iter((0..circles.len()).filter(|&index| is_near(index))));
            hits += found.len();
        }
        assert!(hits > 4000, "{hits}");
    }
}
