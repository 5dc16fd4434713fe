//! Pieces: patches that a designer made once, and that a recipe places in every level.

use super::content::is_default;
use std::collections::BTreeSet;

use levelwright_core::{Check, Checks, Key, Problem, Rejected, Span, Stream};
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::faults::free_ids;
use super::patch::{Held, Patch};
use super::things::Things;
use super::{Dungeon, PlacedPiece, Position, Walk};

static PIECES_FIT: Check = Check {
    subject: "the number of pieces that fit at their distance from the entrance",
    unit: "",
    bears_on: &["width", "height", "min_floor", "cells_across", "cells_down", "room_count", "layout_seed"],
};

/// The positions to try for each copy, and how many of the free ones get joined up and measured.
const MAX_POSITIONS: usize = 200;
const MAX_TRIALS: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub name: String,
    /// The number of copies in a level.
    #[serde(default = "Bounds::once")]
    pub count: Bounds,
    /// The steps from the entrance to the piece's nearest floor. A piece that holds the entrance ignores this.
    #[serde(default = "Bounds::anywhere")]
    pub distance: Bounds,
    /// Whether a copy may be given quarter turns.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: bool,
    /// Whether a copy may be mirrored from left to right.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirror: bool,
    /// In the kind `flow`, the role whose rooms it can be. The most of its `count` then limits its repeats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    pub patch: Patch,
}

/// A range that includes both ends. Files hold `(least, most)`, or one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(from = "WrittenBounds", into = "WrittenBounds")]
pub struct Bounds {
    pub least: u32,
    pub most: u32,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a whole number, or the least and the most in brackets")]
enum WrittenBounds {
    One(u32),
    Two([u32; 2]),
}

impl From<WrittenBounds> for Bounds {
    fn from(written: WrittenBounds) -> Self {
        match written {
            WrittenBounds::One(only) => Self { least: only, most: only },
            WrittenBounds::Two([least, most]) => Self { least, most },
        }
    }
}

impl From<Bounds> for WrittenBounds {
    fn from(Bounds { least, most }: Bounds) -> Self {
        if least == most { Self::One(least) } else { Self::Two([least, most]) }
    }
}

impl Bounds {
    pub fn once() -> Self {
        Self { least: 1, most: 1 }
    }

    pub fn is_once(&self) -> bool {
        *self == Self::once()
    }

    fn anywhere() -> Self {
        Self { least: 8, most: Piece::FARTHEST }
    }

    fn contains(self, number: u32) -> bool {
        (self.least..=self.most).contains(&number)
    }
}

impl Piece {
    pub const MAX_COPIES: u32 = 20;
    pub const FARTHEST: u32 = 9999;
    const MAX_PIECES: usize = 50;

    /// Makes a piece from an area of a dungeon, without its empty tiles.
    pub fn cut(name: &str, dungeon: &Dungeon, area: &[Position]) -> Self {
        let mut patch = Patch::cut(dungeon, area);
        patch.tiles.retain(|_, held| *held != Held::Empty);

        let patch = patch.moved_to(Position::new(0, 0));
        Self {
            name: name.trim().to_owned(),
            count: Bounds::once(),
            distance: Bounds::anywhere(),
            turn: false,
            mirror: false,
            role: None,
            patch,
        }
    }

    pub fn validate_all(pieces: &[Self]) -> Result<(), Problem> {
        if pieces.len() > Self::MAX_PIECES {
            return Err(Problem::Invalid(format!("`pieces` is past the limit of {}", Self::MAX_PIECES)));
        }
        let mut names = BTreeSet::new();
        for piece in pieces {
            if piece.name.trim().is_empty() || piece.name.contains(char::is_control) {
                return Err(Problem::Invalid("each piece needs a name on one line".to_owned()));
            }
            if !names.insert(piece.name.to_lowercase()) {
                return Err(Problem::duplicate("piece", piece.name.clone()));
            }
            piece
                .fault()
                .map_or(Ok(()), |fault| Err(Problem::Invalid(format!("the piece `{}` {fault}", piece.name))))?;
        }
        // A room of a graph has the entrance or the exit only if the graph says so.
        let copies = |holds: fn(&Things) -> bool| {
            pieces
                .iter()
                .filter(|piece| piece.role.is_none() && holds(&piece.patch.things))
                .map(|piece| piece.count.most)
                .sum::<u32>()
        };
        let ends = [
            ("entrance", copies(|things| things.entrance.is_some())),
            ("exit", copies(|things| things.exit.is_some())),
        ];
        ends.into_iter().find(|&(_, copies)| copies > 1).map_or(Ok(()), |(end, _)| {
            Err(Problem::Invalid(format!("a level has one {end}, so only one copy of one piece can hold it")))
        })
    }

    pub fn holds_entrance(&self) -> bool {
        self.patch.things.entrance.is_some()
    }

    fn fault(&self) -> Option<String> {
        let Self { count, distance, patch, .. } = self;
        Some(if count.least > count.most || distance.least > distance.most {
            "has a reversed range".to_owned()
        } else if count.most > Self::MAX_COPIES {
            format!("is past the limit of {} copies", Self::MAX_COPIES)
        } else if patch.walkable().next().is_none() {
            "has no floor".to_owned()
        } else if !self.is_open() {
            "has floor with no way in: give it a door, or leave a gap in its wall".to_owned()
        } else {
            return None;
        })
    }

    fn why_unfit(&self, walk: &Walk, draft: &Draft) -> String {
        let Self { name, distance: Bounds { least, most }, .. } = self;
        let farthest = draft.tiles.walkable.positions().filter_map(|at| walk.steps_to(at)).max().unwrap_or(0);
        format!(
            "the piece `{name}` does not fit {least} to {most} steps from the entrance, in levels whose longest walk is about \
             {farthest}: widen its distance, lower its count, or make the levels larger"
        )
    }

    /// Lists the ways in which a copy may lie, from the one in which it was drawn.
    pub(crate) fn turns_and_mirrors(&self) -> impl Iterator<Item = (u8, bool)> {
        let all = (0..if self.turn { 4 } else { 1 }).flat_map(|turns| [false, true].map(|mirrored| (turns, mirrored)));
        all.filter(|&(_, mirrored)| self.mirror || !mirrored)
    }

    fn poses(&self) -> Vec<Pose> {
        let pose = |(turns, mirrored)| {
            let patch = self.patch.turned(turns, mirrored);
            Pose { turns, mirrored, openings: openings(&patch), patch }
        };
        self.turns_and_mirrors().map(pose).collect()
    }

    fn is_open(&self) -> bool {
        let (mut unreached, mut front): (BTreeSet<_>, _) = (self.patch.walkable().collect(), openings(&self.patch));
        while let Some(at) = front.pop() {
            if unreached.remove(&at) {
                front.extend(at.neighbours());
            }
        }
        unreached.is_empty()
    }
}

/// The walkable tiles by which a patch can be entered.
fn openings(patch: &Patch) -> Vec<Position> {
    let is_opening = |at: &Position| at.neighbours().iter().any(|next| !patch.tiles.contains_key(next));
    patch.walkable().filter(is_opening).collect()
}

/// A piece as it lies after turning and mirroring, with its top left at the origin.
struct Pose {
    turns: u8,
    mirrored: bool,
    patch: Patch,
    openings: Vec<Position>,
}

struct PlacedCopy<'a> {
    piece: &'a Piece,
    patch: Patch,
    placed: PlacedPiece,
}

impl PlacedCopy<'_> {
    fn is_in_range(&self, walk: &Walk) -> bool {
        let nearest = self.patch.walkable().filter_map(|at| walk.steps_to(at)).min();
        nearest.is_some_and(|steps| self.piece.distance.contains(steps))
    }
}

/// A piece that holds the entrance is placed first and updates `entrance`, since the others measure from there.
pub(super) fn place_all(
    draft: &mut Draft,
    pieces: &[Piece],
    entrance: &mut Position,
    stream: Stream,
    checks: &mut Checks,
) -> Result<Vec<PlacedPiece>, Rejected> {
    let mut placed = Vec::new();
    if let Some(start) = pieces.iter().find(|piece| piece.holds_entrance() && piece.count.most > 0) {
        if draft.things.entrance.is_some() {
            checks.warn(format!("the piece `{}` is without its entrance, since another is pinned", start.name));
        }
        let anywhere = Piece { distance: Bounds { least: 0, most: Piece::FARTHEST }, ..start.clone() };
        placed = place_each(draft, [&anywhere].into_iter(), *entrance, stream, checks)?;
        *entrance = draft.things.entrance.unwrap_or(*entrance);
    }
    placed.extend(place_each(draft, pieces.iter().filter(|piece| !piece.holds_entrance()), *entrance, stream, checks)?);
    Ok(placed)
}

/// Each piece has a stream of its own, so that adding one changes no other's count.
fn place_each<'a>(
    draft: &mut Draft,
    pieces: impl Iterator<Item = &'a Piece>,
    entrance: Position,
    stream: Stream,
    checks: &mut Checks,
) -> Result<Vec<PlacedPiece>, Rejected> {
    let (mut copies, mut wanted) = (Vec::new(), 0);
    for piece in pieces {
        if piece.patch.things.exit.is_some() && draft.things.exit.is_some() {
            checks.warn(format!("the piece `{}` is without its exit, since another is pinned", piece.name));
        }
        let mut stream = stream.branch(Key::new(&piece.name));
        let count = piece.count.least + stream.below((piece.count.most - piece.count.least + 1).into()) as u32;
        for copy in 0..count as usize {
            wanted += 1;
            place(draft, piece, &mut copies, entrance, stream.nth(copy));
            let fits = checks.reject_early(&PIECES_FIT, copies.len() as f64, Span::at_least(wanted.into()));
            fits.map_err(|rejected| rejected.blaming(piece.why_unfit(&Walk::from(&draft.tiles, entrance), draft)))?;
        }
    }
    checks.require(&PIECES_FIT, copies.len() as f64, Span::at_least(wanted.into()))?;
    Ok(copies.into_iter().map(|copy| copy.placed).collect())
}

/// Puts an opening of the piece on floor at the right distance, and keeps that if every copy is still in its range.
fn place<'a>(
    draft: &mut Draft,
    piece: &'a Piece,
    copies: &mut Vec<PlacedCopy<'a>>,
    entrance: Position,
    mut stream: Stream,
) {
    let (walk, poses) = (Walk::from(&draft.tiles, entrance), piece.poses());
    let is_in_range = |&at: &Position| walk.steps_to(at).is_some_and(|steps| piece.distance.contains(steps));
    let anchors: Vec<Position> = draft.tiles.walkable.without(&draft.held).positions().filter(is_in_range).collect();
    let mut pose_stream = stream.branch(const { Key::new("poses") });
    let laid_somewhere = |_| {
        let pose = &poses[pose_stream.below(poses.len() as u64) as usize];
        let [anchor, opening] = stream.pair_below(anchors.len(), pose.openings.len());
        let (anchor, opening) = (anchors.get(anchor)?, pose.openings[opening]);
        let corner = Position::new(anchor.x.checked_sub(opening.x)?, anchor.y.checked_sub(opening.y)?);
        let is_free = pose.patch.tiles.iter().all(|(at, held)| {
            let at = Position::new(at.x + corner.x, at.y + corner.y);
            !draft.held.has(at) && draft.tiles.can_take(at, held.tile())
        });
        is_free.then(|| (pose, pose.patch.moved_to(corner)))
    };
    let trial = |(pose, mut patch): (&Pose, Patch)| {
        patch.things.ids_mut().zip(free_ids(draft.things.ids().collect())).for_each(|(id, free)| *id = free);
        // A pinned entrance or exit takes precedence over the piece's.
        patch.things.entrance = patch.things.entrance.filter(|_| draft.things.entrance.is_none());
        patch.things.exit = patch.things.exit.filter(|_| draft.things.exit.is_none());
        let mut trial = draft.clone();
        trial.lay(&patch);
        trial.join().ok()?;
        let placed = PlacedPiece { turns: pose.turns, mirrored: pose.mirrored, ..patch.placed_as(&piece.name) };
        let (walk, copy) = (Walk::from(&trial.tiles, entrance), PlacedCopy { piece, patch, placed });
        (copy.is_in_range(&walk) && copies.iter().all(|other| other.is_in_range(&walk))).then_some((trial, copy))
    };
    if let Some((trial, copy)) = (0..MAX_POSITIONS).filter_map(laid_somewhere).take(MAX_TRIALS).find_map(trial) {
        *draft = trial;
        copies.push(copy);
    }
}
