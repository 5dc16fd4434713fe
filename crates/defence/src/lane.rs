//! The lanes as the designer draws them, with the tower slots beside them.

use glam::DVec2;
use levelwright_core::{Problem, rounded};
use serde::{Deserialize, Serialize};

use super::Rules;
use crate::defaults::is_default;
use crate::track::{Path, TOUCHING, Track};

pub const MAX_LANES: usize = 8;
pub(crate) const MAX_SLOTS: usize = 200;
pub(crate) const MAX_CORNERS: usize = 200;
/// The longest path in tiles, which is also the farthest that anything may lie from the origin on either axis.
pub(crate) const MAX_TILES: f64 = 1000.0;
/// Among several lanes, a slot keeps this many tiles from the middle of every road and from every other slot.
const CLEARANCE: f64 = 0.95;

/// The paths that units walk and the slots where towers stand. A position is `[x, y]` in tiles, and y goes down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Lane {
    /// The corners of the first lane's path, from the entrance to the exit.
    pub path: Vec<[f64; 2]>,
    /// The positions where towers can stand. If a recipe leaves this empty, its rules space slots along the path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slots: Vec<[f64; 2]>,
    /// The further lanes, from lane 2 on, as they were drawn. [`Lane::routes`] gives each from entrance to exit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub branches: Vec<Branch>,
}

/// A further lane. If its path starts on an earlier lane it splits from that one, and if it ends on one it merges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Branch {
    /// The corners of the road that is this lane's own.
    pub path: Vec<[f64; 2]>,
    /// Whether the path ends at an exit of its own. Otherwise it must end on an earlier lane.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exit: bool,
}

impl Default for Lane {
    fn default() -> Self {
        Self::along(vec![[0.0, 0.0], [12.0, 0.0], [12.0, 4.0], [2.0, 4.0], [2.0, 8.0], [12.0, 8.0]])
    }
}

impl Lane {
    /// Makes a lane whose slots are spaced evenly along this path.
    #[doc(hidden)]
    pub fn along(path: Vec<[f64; 2]>) -> Self {
        Self { path, slots: Vec::new(), branches: Vec::new() }
    }

    /// Returns the corners of each lane from its entrance to its exit, with the road that it shares with others.
    pub fn routes(&self) -> Vec<Vec<[f64; 2]>> {
        let mut routes = vec![self.path.clone()];
        for Branch { path, exit } in &self.branches {
            let split = path.first().and_then(|&start| junction(&routes, start));
            let merge = path.last().filter(|_| !exit).and_then(|&end| junction(&routes, end));
            let own = path.iter().take(path.len() - usize::from(merge.is_some())).skip(split.is_some().into());
            let before = split.iter().flat_map(|at| routes[at.lane][..=at.leg].iter().chain([&at.position]));
            let after = merge.iter().flat_map(|at| [&at.position].into_iter().chain(&routes[at.lane][at.leg + 1..]));
            let mut route: Path = before.chain(own).chain(after).copied().collect();
            route.dedup();
            routes.push(route);
        }
        routes
    }

    /// Returns the paths as they were drawn, starting with the first lane's.
    #[doc(hidden)]
    pub fn drawn_paths(&self) -> impl Iterator<Item = &Vec<[f64; 2]>> + Clone {
        std::iter::once(&self.path).chain(self.branches.iter().map(|branch| &branch.path))
    }

    /// Returns the indices of the lanes that end neither at an exit nor on an earlier lane.
    #[doc(hidden)]
    pub fn dead_ends(&self) -> Vec<usize> {
        let routes = self.routes();
        let is_dead_end = |&lane: &usize| {
            let Branch { path, exit } = &self.branches[lane - 1];
            !exit && path.last().is_none_or(|&end| junction(&routes[..lane], end).is_none())
        };
        (1..routes.len()).filter(is_dead_end).collect()
    }

    /// Returns the point of the lanes before the one at index `lane` that is nearest to a position, within `reach`.
    #[doc(hidden)]
    pub fn nearest_road(&self, lane: usize, position: [f64; 2], reach: f64) -> Option<[f64; 2]> {
        let routes = self.routes();
        let nearest = feet(&routes[..lane.min(routes.len())], position).min_by(|a, b| a.gap.total_cmp(&b.gap))?;
        (nearest.gap <= reach).then_some(nearest.position.map(crate::to_hundredths))
    }

    /// Returns the lanes with another path for the one at `index`, or without that lane if `path` is `None`. The lane
    /// merges if it ends on an earlier one, and later lanes stay joined to the roads on which they split and merged.
    #[doc(hidden)]
    #[must_use]
    pub fn redrawn(&self, index: usize, path: Option<Vec<[f64; 2]>>) -> Self {
        let (mut lane, routes) = (self.clone(), self.routes());
        let is_joined =
            |routes: &[Path], end: Option<&[f64; 2]>| end.is_some_and(|&end| junction(routes, end).is_some());
        let mut next = index + 1;
        match (index.checked_sub(1), path) {
            (None, path) => lane.path = path.unwrap_or(lane.path),
            (Some(branch), None) => {
                lane.branches.remove(branch);
                next = index;
            }
            (Some(branch), Some(path)) => {
                let drawn = Branch { exit: !is_joined(&routes[..index], path.last()), path };
                lane.branches.splice(branch..index.min(lane.branches.len()), [drawn]);
            }
        }
        for (old, new) in (index + 1..routes.len()).zip(next..) {
            let Branch { path, exit } = &self.branches[old - 1];
            for end in [0].into_iter().chain((!exit).then(|| path.len() - 1)) {
                if is_joined(&routes[..old], path.get(end)) {
                    let moved = lane.nearest_road(new, path[end], f64::INFINITY);
                    lane.branches[new - 1].path[end] = moved.unwrap_or(path[end]);
                }
            }
        }
        lane
    }

    pub(crate) fn validate(&self) -> Result<(), Problem> {
        let refuse = |sentence: String| Err(Problem::Invalid(sentence));
        if self.branches.len() >= MAX_LANES {
            return refuse(format!("there are {} lanes, past the limit of {MAX_LANES}", self.branches.len() + 1));
        }
        if self.drawn_paths().any(|path| path.len() > MAX_CORNERS) || self.slots.len() > MAX_SLOTS {
            return refuse(format!("the lane is past the limit of {MAX_CORNERS} corners and {MAX_SLOTS} slots"));
        }
        if !self.drawn_paths().flatten().chain(&self.slots).flatten().all(|number| number.abs() <= MAX_TILES) {
            return refuse(format!("every place in the lane must be within {MAX_TILES} tiles of the origin"));
        }
        let name =
            |index: usize| if self.branches.is_empty() { "the lane".to_owned() } else { format!("lane {}", index + 1) };
        if let Some(empty) = self.drawn_paths().position(|path| length_of(path) < 1.0) {
            let empty = name(empty);
            return refuse(format!(
                "{empty} is empty: its `path` needs two corners or more, and a length of at least 1 tile"
            ));
        }
        match self.routes().iter().map(|route| length_of(route)).enumerate().find(|&(_, length)| length > MAX_TILES) {
            Some((index, length)) => {
                refuse(format!("{} is {} tiles long, past the limit of {MAX_TILES}", name(index), rounded(length)))
            }
            None => Ok(()),
        }
    }

    pub(super) fn with_slots(&self, rules: &Rules) -> Self {
        let slots = if self.slots.is_empty() { self.even_slots(rules) } else { self.slots.clone() };
        Self { slots, ..self.clone() }
    }

    /// Spaces slots along the drawn paths on alternate sides. Among several lanes a slot steps off the other roads.
    fn even_slots(&self, rules: &Rules) -> Vec<[f64; 2]> {
        let paths: Vec<Path> = self.drawn_paths().cloned().collect();
        let (track, mut slots) = (Track::of(&paths), Vec::<[f64; 2]>::new());
        for index in 0..rules.slots {
            let position = |shift: f64, side: f64| {
                let along = track.along_all((index as f64 + 0.5) * track.length / rules.slots as f64 + shift);
                let side = side * if index.is_multiple_of(2) { -rules.slot_offset } else { rules.slot_offset };
                let position = track.place(along) + track.heading(along).perp() * side;
                position.to_array().map(|number| ((number * 100.0).round() / 100.0).clamp(-MAX_TILES, MAX_TILES) + 0.0)
            };
            let is_clear = |&position: &[f64; 2]| {
                self.branches.is_empty()
                    || feet(&paths, position).all(|foot| foot.gap >= CLEARANCE * rules.slot_offset.min(1.0))
                        && slots.iter().all(|&other| DVec2::from(other).distance(position.into()) >= CLEARANCE)
            };
            let shifts = [0.0, 1.0, -1.0, 2.0, -2.0].into_iter();
            let mut tried = shifts.flat_map(|shift| [1.0, -1.0].map(|side| position(shift, side)));
            let found = tried.find(is_clear).unwrap_or_else(|| position(0.0, 1.0));
            slots.push(found);
        }
        slots
    }
}

fn length_of(path: &[[f64; 2]]) -> f64 {
    path.windows(2).map(|ends| DVec2::from(ends[0]).distance(ends[1].into())).sum()
}

/// The point of one leg of a lane that is nearest to some position.
struct Foot {
    lane: usize,
    /// The index of the corner at which the leg starts.
    leg: usize,
    position: [f64; 2],
    /// The distance from that position, in tiles.
    gap: f64,
}

fn feet(routes: &[Path], position: [f64; 2]) -> impl Iterator<Item = Foot> {
    routes.iter().enumerate().flat_map(move |(lane, route)| {
        route.windows(2).enumerate().filter(|(_, ends)| ends[0] != ends[1]).map(move |(leg, ends)| {
            let (start, step) = (DVec2::from(ends[0]), DVec2::from(ends[1]) - DVec2::from(ends[0]));
            let share = ((DVec2::from(position) - start).dot(step) / step.length_squared()).clamp(0.0, 1.0);
            let foot = start + step * share;
            let rounded = foot.to_array().map(|number| (number * 1e6).round() / 1e6 + 0.0);
            Foot { lane, leg, position: rounded, gap: foot.distance(position.into()) }
        })
    })
}

/// Returns the first place at which one of the lanes passes a position.
fn junction(routes: &[Path], position: [f64; 2]) -> Option<Foot> {
    feet(routes, position).find(|foot| foot.gap <= TOUCHING)
}
