//! The floor while it is being filled: pins, the entrance, pieces, the exit, and tiles for the rest.
//!
//! Each thing has a stream of its own, and tries positions on the grid until one suits it. So a
//! tweak moves only the things whose tiles it took away.

use std::collections::BTreeSet;

use levelwright_core::{Check, Checks, Key, Rejected, Span, Stream};

use super::draft::Draft;
use super::flood_fill::FloodFill;
use super::mask::Mask;
use super::patch::Patch;
use super::piece::{self, Piece};
use super::{Dungeon, Enemy, Object, ObjectKind, PlacedPiece, Position, Tiles};

static EXIT_DISTANCE: Check = Check {
    subject: "the longest walk to an exit",
    unit: " steps",
    bears_on: &["min_exit_distance", "min_floor", "step_count", "steps", "room_count", "layout_seed"],
};

/// Each batch of things numbers its ids from a multiple of this, which is more than a grid holds.
/// The ids below the first are for what the designer placed.
pub(crate) const IDS_PER_BATCH: u32 = 1_000_000;

pub struct SiteRules {
    pub seed: u32,
    /// The least distance to the exit, as a percentage of the longest walk.
    pub min_exit_distance: usize,
    /// The least distance to the exit in steps, however short the longest walk is.
    pub least_walk: usize,
    pub safe_distance: usize,
}

/// Where a thing may stand, besides on free floor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rule {
    Anywhere,
    AwayFromEntrance,
    /// The thing cannot be destroyed, so it must not block a way.
    OutOfTheWay,
}

/// Things of one sort, at a density.
pub(super) struct Batch {
    /// The batch's block of ids, from 1.
    pub number: u32,
    pub tiles_per: usize,
    pub rule: Rule,
    pub stream: Stream,
    /// The tiles from which placement rules keep the things.
    pub barred: Option<Mask>,
}

pub struct Site {
    pub tiles: Tiles,
    pub entrance: Position,
    pub(super) exit: Position,
    pub objects: Vec<Object>,
    pub enemies: Vec<Enemy>,
    pub(super) pieces: Vec<PlacedPiece>,
    /// The ids of the things that pins and pieces brought.
    pub held_ids: BTreeSet<u32>,
    pub(super) walkable_count: usize,
    /// The number of walkable tiles that no pin or piece has filled.
    open_count: usize,
    /// The tiles that are too near the entrance for an enemy or a nest.
    pub(super) safe: Mask,
    /// Floor with nothing on it.
    pub(super) free: Mask,
    /// Walkable tiles with nothing indestructible on them.
    pub(super) passable: Mask,
    /// A level of a graph as it was before it was furnished, with its rooms, doors and route.
    pub(super) plan: Option<Dungeon>,
}

impl Site {
    pub(super) fn new(
        tiles: Tiles,
        pins: &[Patch],
        pieces: &[Piece],
        rules: &SiteRules,
        checks: &mut Checks,
    ) -> Result<Self, Rejected> {
        let stream = Stream::new(rules.seed);
        let mut draft = Draft::new(tiles, pins, checks);
        let mut entrance = match draft.things.entrance {
            Some(entrance) => entrance,
            None => find_entrance(&draft, rules, stream.branch(const { Key::new("entrance") }), checks)?,
        };
        draft.held.put(entrance, true);
        let pieces =
            piece::place_all(&mut draft, pieces, &mut entrance, stream.branch(const { Key::new("pieces") }), checks)?;

        let mut free = free_floor(&draft);
        free.put(entrance, false);
        let Draft { tiles, full, things, .. } = draft;
        let exit = match things.exit {
            Some(exit) => exit,
            None => far_from(entrance, &tiles, &free, rules, stream.branch(const { Key::new("exit") }), checks)?,
        };
        free.put(exit, false);
        let walkable_count = tiles.walkable.count();
        let mut passable = tiles.walkable.clone();
        things
            .objects
            .iter()
            .filter(|object| object.kind == ObjectKind::Chest)
            .for_each(|chest| passable.put(chest.at, false));
        Ok(Self {
            entrance,
            exit,
            pieces,
            held_ids: things.ids().collect(),
            objects: things.objects,
            enemies: things.enemies,
            walkable_count,
            open_count: walkable_count - full.count(),
            safe: FloodFill::new(&tiles.walkable, entrance).spread_to(rules.safe_distance).reached(),
            free,
            passable,
            tiles,
            plan: None,
        })
    }

    /// `held` has the entrance, the exit, the keys and the hand-made things, on tiles that are to get nothing else.
    pub(crate) fn planned(
        plan: Dungeon,
        held: Patch,
        safe_distance: usize,
        checks: &mut Checks,
    ) -> Result<Self, Rejected> {
        let rules = SiteRules { seed: 0, min_exit_distance: 0, least_walk: 0, safe_distance };
        let site = Self::new(plan.tiles.clone(), &[held], &[], &rules, checks)?;
        Ok(Self { pieces: plan.pieces.clone(), plan: Some(plan), ..site })
    }

    /// The floor on which an enemy may still be put, in reading order.
    pub fn tiles_for_enemies(&self) -> Vec<Position> {
        self.free.without(&self.safe).positions().collect()
    }

    /// Finds tiles for a batch, or for as much of it as fits, and returns how many it wanted. `found` gets each
    /// thing's index, id and position. A thing that is already pinned counts towards the batch.
    pub(super) fn place(&mut self, batch: Batch, mut found: impl FnMut(usize, u32, Position)) -> usize {
        let Batch { number, tiles_per, rule, stream, barred } = batch;
        // The density counts only the floor that the things may use, or a rule would crowd them into what it leaves.
        let usable = self.walkable_count - barred.as_ref().map_or(0, |barred| barred.and(&self.tiles.walkable).count());
        let (first_id, all) = (number * IDS_PER_BATCH, usable / tiles_per);
        let pinned = self.held_ids.range(first_id..first_id + IDS_PER_BATCH).count();
        let wanted = all.saturating_sub(pinned).min(self.open_count.div_ceil(tiles_per));
        let mut untried =
            if rule == Rule::AwayFromEntrance { self.free.without(&self.safe) } else { self.free.clone() };
        untried = barred.iter().fold(untried, |untried, barred| untried.without(barred));
        for id in (first_id..).filter(|id| pinned == 0 || !self.held_ids.contains(id)).take(wanted) {
            let suits = |at| rule != Rule::OutOfTheWay || self.is_out_of_the_way(at);
            let index = (id - first_id) as usize;
            let Some(at) = pick(&mut untried, stream.nth(index), suits) else { break };
            self.free.put(at, false);
            if rule == Rule::OutOfTheWay {
                self.passable.put(at, false);
            }
            found(index, id, at);
        }
        wanted
    }

    pub(super) fn is_out_of_the_way(&self, at: Position) -> bool {
        is_out_of_the_way(at, &self.passable, &self.tiles)
    }

    /// Notes that an enemy now stands on one of [`Self::tiles_for_enemies`].
    pub fn add_enemy(&mut self, enemy: Enemy) {
        self.free.put(enemy.at, false);
        self.enemies.push(enemy);
    }

    pub(super) fn finish(self) -> Dungeon {
        let Self { tiles, entrance, exit, objects, enemies, pieces, plan, .. } = self;
        Dungeon { objects, enemies, pieces, ..plan.unwrap_or_else(|| Dungeon::bare(tiles, entrance, exit)) }
    }
}

fn free_floor(draft: &Draft) -> Mask {
    draft.tiles.walkable.without(&draft.tiles.doors).without(&draft.full)
}

/// Picks an entrance that is clear of pinned enemies and their rooms if possible, and far from a pinned exit.
fn find_entrance(draft: &Draft, rules: &SiteRules, stream: Stream, checks: &mut Checks) -> Result<Position, Rejected> {
    let (mut free, floor) = (free_floor(draft), draft.tiles.walkable.without(&draft.tiles.doors));
    let nests = draft.things.objects.iter().filter(|object| object.kind == ObjectKind::Nest).map(|nest| nest.at);
    for danger in draft.things.enemies.iter().map(|enemy| enemy.at).chain(nests) {
        let near = FloodFill::new(&draft.tiles.walkable, danger).spread_to(rules.safe_distance).reached();
        for avoided in [near, FloodFill::connected(&floor, danger)] {
            free = Some(free.without(&avoided)).filter(|clear| clear.count() > 0).unwrap_or(free);
        }
    }
    match draft.things.exit {
        Some(exit) => far_from(exit, &draft.tiles, &free, rules, stream, checks),
        // With no floor at all there is nowhere to start, and the check on the exit says so.
        None => Ok(pick(&mut free, stream, |_| true).unwrap_or(Position::new(0, 0))),
    }
}

/// Picks a free tile that is far enough from `start` to be the other end of the level.
pub(super) fn far_from(
    start: Position,
    tiles: &Tiles,
    free: &Mask,
    rules: &SiteRules,
    stream: Stream,
    checks: &mut Checks,
) -> Result<Position, Rejected> {
    let longest = FloodFill::new(&tiles.walkable, start).spread_fully().steps();
    let least = (longest * rules.min_exit_distance).div_ceil(100).max(rules.least_walk);
    let end_from = |least: usize| {
        let near = FloodFill::new(&tiles.walkable, start).spread_to(least.checked_sub(1)?).reached();
        pick(&mut free.without(&near), stream, |_| true)
    };
    // If nothing is far enough, or only a door is, the end goes as far away as it can.
    let found = (0..=least.min(longest)).rev().find_map(|distance| Some((end_from(distance)?, distance)));
    let (end, distance) = found.unwrap_or((start, 0));
    checks.require(&EXIT_DISTANCE, distance as f64, Span::at_least(least as f64))?;
    Ok(end)
}

/// Whether one can walk round `at` within the eight tiles about it. It must not stand against
/// another solid thing either, or it could shut that one in.
fn is_out_of_the_way(at: Position, passable: &Mask, tiles: &Tiles) -> bool {
    const RING: [(i16, i16); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
    let open = RING.map(|(dx, dy)| passable.has(at.offset(dx, dy)));
    let arcs = [0, 2, 4, 6].into_iter().filter(|&side| open[side] && !(open[side + 1] && open[(side + 2) % 8])).count();
    arcs <= 1 && at.neighbours().into_iter().all(|tile| passable.has(tile) == tiles.get(tile).is_walkable())
}

/// Picks a random tile of `untried` that `suits`. Every tile that is tested is taken out of `untried`.
pub(super) fn pick(untried: &mut Mask, mut stream: Stream, suits: impl Fn(Position) -> bool) -> Option<Position> {
    // After so many misses few tiles are left, and a scan finds them sooner.
    const RANDOM_TRIES: usize = 200;
    let mut tile = [0, 0];
    for tries in 0.. {
        tile = match tries {
            ..RANDOM_TRIES => stream.pair_below(untried.width(), untried.height()),
            _ => untried.next_set(tile[0], tile[1])?,
        };
        if untried.get(tile[0], tile[1]) {
            untried.set(tile[0], tile[1], false);
            if suits(Position::from_indices(tile)) {
                break;
            }
        }
    }
    Some(Position::from_indices(tile))
}
