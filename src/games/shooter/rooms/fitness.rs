//! Judging a room graph: the paper's fitness, with terms for corridors and symmetry.

use super::params::Layout;
use super::plan::Shape;
use crate::games::shooter::dungeon::LayoutFigures;

/// At weight 1, a mean way of this many cells from room to room costs a factor of e.
const CORRIDOR_SCALE: f64 = 10.0;

/// It keeps its memory from one layout to the next.
#[derive(Default)]
pub(super) struct RoomGraph {
    pub rooms: Vec<Shape>,
    pub links: Vec<[usize; 2]>,
    distances: Vec<f32>,
}

impl RoomGraph {
    /// `symmetry` is asked for only if it has a weight.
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

    /// The longest of the shortest ways between two rooms that have one, from centre to centre, by Floyd's method.
    fn diameter(&mut self) -> f32 {
        let count = self.rooms.len();
        // Whole vector registers, and one more row for a copy of the row in the middle.
        let pitch = count.next_multiple_of(4).max(4);
        self.distances.clear();
        self.distances.resize((count + 1) * pitch, f32::INFINITY);
        let (distances, onward) = self.distances.split_at_mut(count * pitch);
        (0..count).for_each(|room| distances[room * pitch + room] = 0.0);
        for &[a, b] in &self.links {
            let length = self.rooms[a].centre.distance(self.rooms[b].centre);
            (distances[a * pitch + b], distances[b * pitch + a]) = (length, length);
        }
        for middle in 0..count {
            onward.copy_from_slice(&distances[middle * pitch..][..pitch]);
            for row in distances.chunks_exact_mut(pitch).filter(|row| row[middle].is_finite()) {
                let there = row[middle];
                for (known, on) in row.iter_mut().zip(&*onward) {
                    *known = if there + on < *known { there + on } else { *known };
                }
            }
        }
        distances.iter().copied().filter(|distance| distance.is_finite()).fold(0.0, f32::max)
    }
}
