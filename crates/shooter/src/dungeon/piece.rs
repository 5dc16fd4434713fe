//! Pieces: patches that a designer made once, and that a recipe places in every level.

use std::collections::BTreeSet;

use levelwright_core::{Check, Checks, Key, Problem, Rejected, Span, Stream};
use serde::{Deserialize, Serialize};

use super::faults::free_ids;
use super::patch::{Held, Patch};
use super::plot::Plot;
use super::things::Things;
use super::{Dungeon, PlacedPiece, Position, Walk};

static PIECES_FIT: Check = Check {
    subject: "the number of pieces that fit at their distance from the entrance",
    unit: "",
    bears_on: &["width", "height", "min_floor", "cells_across", "cells_down", "room_count", "layout_seed"],
};

/// Places to try for each copy, and how many of those that are free get joined up and measured.
const MOST_PLACES: usize = 200;
const MOST_TRIALS: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub name: String,
    /// Copies in a level.
    #[serde(default = "Bounds::once")]
    pub count: Bounds,
    /// Steps from the entrance to its nearest floor. A piece that holds the entrance has no use for this.
    #[serde(default = "Bounds::anywhere")]
    pub distance: Bounds,
    pub patch: Patch,
}

/// Both ends are included. Files hold `(least, most)`, or one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(from = "WrittenBounds", into = "WrittenBounds")]
pub struct Bounds {
    pub least: u32,
    pub most: u32,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a whole number, or two as (least, most)")]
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
    fn once() -> Self {
        Self { least: 1, most: 1 }
    }

    fn anywhere() -> Self {
        Self { least: 8, most: Piece::FARTHEST }
    }

    fn contains(self, number: u32) -> bool {
        (self.least..=self.most).contains(&number)
    }
}

impl Piece {
    pub const MOST_COPIES: u32 = 20;
    pub const FARTHEST: u32 = 9999;
    const MOST_PIECES: usize = 50;

    /// Without the nothing round it.
    pub fn cut(name: &str, dungeon: &Dungeon, area: &[Position]) -> Self {
        let mut patch = Patch::cut(dungeon, area);
        patch.tiles.retain(|_, held| *held != Held::Empty);

        let patch = patch.moved_to(Position::new(0, 0));
        Self { name: name.trim().to_owned(), count: Bounds::once(), distance: Bounds::anywhere(), patch }
    }

    pub fn validate_all(pieces: &[Self]) -> Result<(), Problem> {
        if pieces.len() > Self::MOST_PIECES {
            return Err(Problem::Invalid(format!("`pieces` is past the limit of {}", Self::MOST_PIECES)));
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
        let copies = |holds: fn(&Things) -> bool| {
            pieces.iter().filter(|piece| holds(&piece.patch.things)).map(|piece| piece.count.most).sum::<u32>()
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
        } else if count.most > Self::MOST_COPIES {
            format!("is past the limit of {} copies", Self::MOST_COPIES)
        } else if patch.walkable().next().is_none() {
            "has no floor".to_owned()
        } else if !self.is_open() {
            "has floor with no way in: give it a door, or leave a gap in its wall".to_owned()
        } else {
            return None;
        })
    }

    fn misfit(&self, walk: &Walk, plot: &Plot) -> String {
        let Self { name, distance: Bounds { least, most }, .. } = self;
        let farthest = plot.tiles.walkable.positions().filter_map(|at| walk.steps_to(at)).max().unwrap_or(0);
        format!(
            "the piece `{name}` does not fit {least} to {most} steps from the entrance, in levels whose longest walk is about \
             {farthest}: widen its distance, lower its count, or make the levels larger"
        )
    }

    /// The walkable tiles by which it can be entered.
    fn mouths(&self) -> Vec<Position> {
        let is_mouth = |at: &Position| at.neighbours().iter().any(|next| !self.patch.tiles.contains_key(next));
        self.patch.walkable().filter(is_mouth).collect()
    }

    fn is_open(&self) -> bool {
        let (mut unreached, mut front): (BTreeSet<_>, _) = (self.patch.walkable().collect(), self.mouths());
        while let Some(at) = front.pop() {
            if unreached.remove(&at) {
                front.extend(at.neighbours());
            }
        }
        unreached.is_empty()
    }
}

/// A copy that stands in a level.
struct Standing<'a> {
    piece: &'a Piece,
    patch: Patch,
}

impl Standing<'_> {
    fn is_in_range(&self, walk: &Walk) -> bool {
        let nearest = self.patch.walkable().filter_map(|at| walk.steps_to(at)).min();
        nearest.is_some_and(|steps| self.piece.distance.contains(steps))
    }
}

/// A piece that holds the entrance comes first and moves `entrance` into itself, since the others count their distance from there.
pub(super) fn place_all(
    plot: &mut Plot,
    pieces: &[Piece],
    entrance: &mut Position,
    stream: Stream,
    checks: &mut Checks,
) -> Result<Vec<PlacedPiece>, Rejected> {
    let mut placed = Vec::new();
    if let Some(start) = pieces.iter().find(|piece| piece.holds_entrance() && piece.count.most > 0) {
        if plot.things.entrance.is_some() {
            checks.warn(format!("the piece `{}` is without its entrance, since another is pinned", start.name));
        }
        let anywhere = Piece { distance: Bounds { least: 0, most: Piece::FARTHEST }, ..start.clone() };
        placed = place_each(plot, [&anywhere].into_iter(), *entrance, stream, checks)?;
        *entrance = plot.things.entrance.unwrap_or(*entrance);
    }
    placed.extend(place_each(plot, pieces.iter().filter(|piece| !piece.holds_entrance()), *entrance, stream, checks)?);
    Ok(placed)
}

/// Each piece has a stream of its own, so that adding one changes no other's count.
fn place_each<'a>(
    plot: &mut Plot,
    pieces: impl Iterator<Item = &'a Piece>,
    entrance: Position,
    stream: Stream,
    checks: &mut Checks,
) -> Result<Vec<PlacedPiece>, Rejected> {
    let (mut standing, mut wanted) = (Vec::new(), 0);
    for piece in pieces {
        if piece.patch.things.exit.is_some() && plot.things.exit.is_some() {
            checks.warn(format!("the piece `{}` is without its exit, since another is pinned", piece.name));
        }
        let mut stream = stream.branch(Key::new(&piece.name));
        let count = piece.count.least + stream.below((piece.count.most - piece.count.least + 1).into()) as u32;
        for copy in 0..count as usize {
            wanted += 1;
            place(plot, piece, &mut standing, entrance, stream.nth(copy));
            let fits = checks.foresee(&PIECES_FIT, standing.len() as f64, Span::at_least(wanted.into()));
            fits.map_err(|rejected| rejected.blaming(piece.misfit(&Walk::from(&plot.tiles, entrance), plot)))?;
        }
    }
    checks.require(&PIECES_FIT, standing.len() as f64, Span::at_least(wanted.into()))?;
    Ok(standing.iter().map(|copy| copy.patch.placed_as(&copy.piece.name)).collect())
}

/// Puts a mouth of the piece on floor at the right distance, and keeps that if every copy is still in its range.
fn place<'a>(
    plot: &mut Plot,
    piece: &'a Piece,
    standing: &mut Vec<Standing<'a>>,
    entrance: Position,
    mut stream: Stream,
) {
    let (walk, mouths) = (Walk::from(&plot.tiles, entrance), piece.mouths());
    let is_in_range = |&at: &Position| walk.steps_to(at).is_some_and(|steps| piece.distance.contains(steps));
    let anchors: Vec<Position> = plot.tiles.walkable.without(&plot.held).positions().filter(is_in_range).collect();
    let [origin, _] = piece.patch.corners();
    let laid_somewhere = |_| {
        let [anchor, mouth] = stream.pair_below(anchors.len(), mouths.len());
        let (anchor, mouth) = (anchors.get(anchor)?, mouths[mouth]);
        let corner =
            Position::new(anchor.x.checked_sub(mouth.x - origin.x)?, anchor.y.checked_sub(mouth.y - origin.y)?);
        let is_free = piece.patch.tiles.iter().all(|(at, held)| {
            let at = Position::new(at.x - origin.x + corner.x, at.y - origin.y + corner.y);
            !plot.held.has(at) && plot.tiles.can_take(at, held.tile())
        });
        is_free.then(|| piece.patch.moved_to(corner))
    };
    let trial = |mut patch: Patch| {
        patch.things.ids_mut().zip(free_ids(plot.things.ids().collect())).for_each(|(id, free)| *id = free);
        // A pinned entrance or exit comes first.
        patch.things.entrance = patch.things.entrance.filter(|_| plot.things.entrance.is_none());
        patch.things.exit = patch.things.exit.filter(|_| plot.things.exit.is_none());
        let mut trial = plot.clone();
        trial.lay(&patch);
        trial.join().ok()?;
        let (walk, copy) = (Walk::from(&trial.tiles, entrance), Standing { piece, patch });
        (copy.is_in_range(&walk) && standing.iter().all(|other| other.is_in_range(&walk))).then_some((trial, copy))
    };
    if let Some((trial, copy)) = (0..MOST_PLACES).filter_map(laid_somewhere).take(MOST_TRIALS).find_map(trial) {
        *plot = trial;
        standing.push(copy);
    }
}
