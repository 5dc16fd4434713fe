//! Judging a room graph: the paper's fitness, with terms for corridors and symmetry.

use glam::Vec4;

use super::params::Layout;
use super::plan::Shape;
use crate::dungeon::LayoutFigures;

/// At weight 1, a mean way of this many cells from room to room costs a factor of e.
const CORRIDOR_SCALE: f64 = 10.0;

/// The rooms of a layout and the links between them. It reuses its buffers from one layout to the next.
#[derive(Default)]
pub(super) struct RoomGraph {
    pub rooms: Vec<Shape>,
    pub links: Vec<[usize; 2]>,
    distances: Vec<Vec4>,
}

impl RoomGraph {
    /// Computes the layout's fitness and its terms. `symmetry` is called only if it has a weight.
    pub fn figures(&mut self, layout: &Layout, symmetry: impl FnOnce() -> f64) -> LayoutFigures {
        let count = self.rooms.len() as f64;
        let lengths = self.links.iter().map(|&[a, b]| f64::from(self.rooms[a].centre.distance(self.rooms[b].centre)));
        let mut figures = LayoutFigures {
            fitness: 0.0,
            corridor_length: lengths.fold(0.0, |sum, length| sum + length) / self.links.len().max(1) as f64,
            diameter: self.diameter().into(),
            mean_degree: 2.0 * self.links.len() as f64 / count.max(1.0),
            narrow_cells: self.rooms.iter().map(|room| room.narrow).sum(),
            tiny_rooms: self.rooms.iter().filter(|room| room.cells == 1).count() as u32,
        };
        if figures.diameter > 1.0 {
            let excess = figures.mean_degree - 2.0;
            let mirrored =
                if layout.symmetry_weight > 0.0 { layout.symmetry_weight * libm::log(symmetry()) } else { 0.0 };
            let exponent = mirrored
                - excess * excess
                - layout.corridor_weight * figures.corridor_length / CORRIDOR_SCALE
                - f64::from(figures.tiny_rooms) * std::f64::consts::LN_10;
            let narrowness = libm::log(std::f64::consts::E + f64::from(figures.narrow_cells));
            figures.fitness = libm::exp(exponent) * count * libm::log(figures.diameter) / narrowness;
        }
        figures
    }

    /// The longest of the shortest paths between two connected rooms, from centre to centre, by Floyd-Warshall.
    fn diameter(&mut self) -> f32 {
        let count = self.rooms.len();
        // Each row is padded to whole vectors, and one extra row holds a copy of the row of `middle`.
        let pitch = count.div_ceil(4).max(1);
        self.distances.clear();
        self.distances.resize((count + 1) * pitch, Vec4::INFINITY);
        let (distances, onward) = self.distances.split_at_mut(count * pitch);
        let mut set = |from: usize, to: usize, distance| distances[from * pitch + to / 4].as_mut()[to % 4] = distance;
        (0..count).for_each(|room| set(room, room, 0.0));
        for &[a, b] in &self.links {
            let length = self.rooms[a].centre.distance(self.rooms[b].centre);
            set(a, b, length);
            set(b, a, length);
        }
        for middle in 0..count {
            onward.copy_from_slice(&distances[middle * pitch..][..pitch]);
            // Distances are symmetric, so that row also holds the distances to `middle`.
            for room in 0..count {
                let there = onward[room / 4].as_ref()[room % 4];
                for (known, &on) in distances[room * pitch..][..pitch].iter_mut().zip(&*onward) {
                    *known = known.min(on + there);
                }
            }
        }
        let finite = distances.iter().map(|&four| Vec4::select(four.cmplt(Vec4::INFINITY), four, Vec4::ZERO));
        finite.fold(Vec4::ZERO, Vec4::max).max_element()
    }
}
