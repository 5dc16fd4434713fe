//! Placing the entrance, the exit, the objects and the enemies on finished tiles.
//!
//! Each thing has a stream of its own, and tries positions on the grid until one suits it. So a
//! tweak moves only the things whose tiles it took away.

use super::mask::Mask;
use super::own_objects::OwnKind;
use super::params::Params;
use super::wave::Wave;
use super::{Dungeon, Object, ObjectKind, Position, Tiles};
use crate::games::shooter::species::Bestiary;
use crate::recipe::{Check, Checks, Key, Properties, Rejected, Span, Stream};

static EXIT_DISTANCE: Check = Check {
    subject: "the longest walk to an exit",
    unit: " steps",
    bears_on: &["min_exit_distance", "min_floor", "step_count", "steps", "layout_seed"],
};
static OBJECTS_FIT: Check = Check {
    subject: "the number of objects that fit",
    unit: "",
    bears_on: &[
        "tiles_per_obstacle",
        "tiles_per_chest",
        "tiles_per_buff",
        "tiles_per_nest",
        "objects",
        "safe_distance",
    ],
};
static ENEMIES_FIT: Check = Check {
    subject: "the number of enemies that fit",
    unit: "",
    bears_on: &["tiles_per_enemy", "tiles_per_obstacle", "safe_distance"],
};

/// Each batch of things numbers its ids from a multiple of this, which is more than a grid holds.
const IDS_PER_BATCH: u32 = 1_000_000;

/// A batch's place in the numbering. The designer's own kinds follow on from `FirstOwn`.
#[derive(Clone, Copy)]
enum Batch {
    Enemies = 1,
    Chests,
    Nests,
    Buffs,
    Obstacles,
    FirstOwn = 10,
}

/// Where a thing may stand, besides on free floor.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Anywhere,
    AwayFromEntrance,
    /// It cannot be destroyed, so it must not block a way.
    OutOfTheWay,
}

pub(super) fn populate(
    tiles: Tiles,
    params: &Params,
    own_kinds: &[OwnKind],
    bestiary: &Bestiary,
    checks: &mut Checks,
) -> Result<Dungeon, Rejected> {
    let mut site = Site::new(&tiles, params, checks)?;
    let objects = place_objects(&mut site, params, own_kinds, checks)?;

    let wanted = site.walkable_count / params.enemies.tiles_per_enemy;
    let stream = Stream::new(params.enemies.enemies_seed);
    let mut enemies = Vec::with_capacity(wanted);
    site.place(wanted, Rule::AwayFromEntrance, stream.branch(const { Key::new("places") }), |index, at| {
        let id = Batch::Enemies as u32 * IDS_PER_BATCH + index as u32;
        enemies.push(bestiary.spawn(id, at, stream.branch(const { Key::new("species") }).nth(index)));
    });
    checks.require(&ENEMIES_FIT, enemies.len() as f64, Span::at_least(wanted as f64))?;

    let Site { entrance, exit, .. } = site;
    Ok(Dungeon { tiles, entrance, exit, objects, enemies, difficulty: params.enemies.difficulty })
}

fn place_objects(
    site: &mut Site,
    params: &Params,
    own_kinds: &[OwnKind],
    checks: &mut Checks,
) -> Result<Vec<Object>, Rejected> {
    let Params { objects: density, object_rules, own_objects, .. } = params;
    let stream = Stream::new(object_rules.objects_seed);
    let mut objects = Vec::with_capacity(2 * site.walkable_count / density.tiles_per_obstacle);
    let mut wanted = 0;
    let mut place = |batch: u32,
                     key: Key,
                     tiles_per: usize,
                     rule: Rule,
                     kind: &dyn Fn(usize) -> ObjectKind,
                     own: Option<&OwnKind>| {
        let count = site.walkable_count / tiles_per;
        wanted += count;
        site.place(count, rule, stream.branch(key), |index, at| {
            objects.push(Object {
                id: batch * IDS_PER_BATCH + index as u32,
                kind: kind(index),
                at,
                icon: own.map(|own| own.icon),
                properties: own.map_or_else(Properties::default, |own| own.properties.clone()),
            });
        });
    };

    // The first `n` buffs hold this many health packs, so any number of them keeps the share.
    let health_among = |n: usize| (n * object_rules.health_share + 50) / 100;
    let buff =
        |index| if health_among(index + 1) > health_among(index) { ObjectKind::Health } else { ObjectKind::Ammo };
    // The choosiest go first, and the most numerous last.
    place(
        Batch::Chests as u32,
        const { Key::new("chests") },
        density.tiles_per_chest,
        Rule::OutOfTheWay,
        &|_| ObjectKind::Chest,
        None,
    );
    place(
        Batch::Nests as u32,
        const { Key::new("nests") },
        density.tiles_per_nest,
        Rule::AwayFromEntrance,
        &|_| ObjectKind::Nest,
        None,
    );
    place(Batch::Buffs as u32, const { Key::new("buffs") }, density.tiles_per_buff, Rule::Anywhere, &buff, None);
    place(
        Batch::Obstacles as u32,
        const { Key::new("obstacles") },
        density.tiles_per_obstacle,
        Rule::Anywhere,
        &|_| ObjectKind::Obstacle,
        None,
    );
    for (own, density) in own_kinds.iter().zip(own_objects) {
        let rule = if own.solid { Rule::OutOfTheWay } else { Rule::Anywhere };
        place(
            Batch::FirstOwn as u32 + own.slot,
            own.stream,
            density.tiles_per_object,
            rule,
            &|_| own.kind.clone(),
            Some(own),
        );
    }
    checks.require(&OBJECTS_FIT, objects.len() as f64, Span::at_least(wanted as f64))?;
    Ok(objects)
}

/// The floor while it is being filled.
struct Site<'a> {
    tiles: &'a Tiles,
    walkable_count: usize,
    entrance: Position,
    exit: Position,
    /// Too near the entrance for an enemy or a nest.
    safe: Mask,
    /// Floor with nothing on it.
    free: Mask,
    /// Walkable tiles with nothing indestructible on them.
    passable: Mask,
}

impl<'a> Site<'a> {
    fn new(tiles: &'a Tiles, params: &Params, checks: &mut Checks) -> Result<Self, Rejected> {
        let stream = Stream::new(params.layout.layout_seed);
        let mut free = tiles.walkable.without(&tiles.doors);
        let entrance = pick(&mut free, stream.branch(const { Key::new("entrance") }), |_| true);
        // With no floor at all there is nowhere to start, and the check below says so.
        let entrance = entrance.unwrap_or(Position::new(0, 0));

        let mut wave = Wave::new(&tiles.walkable, entrance);
        let safe = wave.spread_to(params.object_rules.safe_distance).reached();
        let longest = wave.spread_fully().steps();
        let shorter_side = params.grid.width.min(params.grid.height);
        let least = (longest * params.layout.min_exit_distance).div_ceil(100).max(shorter_side.div_ceil(3));
        let exit_from = |least: usize| {
            let near = Wave::new(&tiles.walkable, entrance).spread_to(least.checked_sub(1)?).reached();
            pick(&mut free.without(&near), stream.branch(const { Key::new("exit") }), |_| true)
        };
        // If nothing is far enough, or only a door is, the exit goes as far away as it can.
        let found = (0..=least.min(longest)).rev().find_map(|distance| Some((exit_from(distance)?, distance)));
        let (exit, distance) = found.unwrap_or((entrance, 0));
        checks.require(&EXIT_DISTANCE, distance as f64, Span::at_least(least as f64))?;
        free.set(exit.x.into(), exit.y.into(), false);

        Ok(Self {
            tiles,
            walkable_count: tiles.walkable.count(),
            entrance,
            exit,
            safe,
            free,
            passable: tiles.walkable.clone(),
        })
    }

    /// Finds tiles for `count` things, or for as many as fit.
    fn place(&mut self, count: usize, rule: Rule, stream: Stream, mut found: impl FnMut(usize, Position)) {
        let mut untried =
            if rule == Rule::AwayFromEntrance { self.free.without(&self.safe) } else { self.free.clone() };
        for index in 0..count {
            let suits = |at| rule != Rule::OutOfTheWay || self.is_out_of_the_way(at);
            let Some(at) = pick(&mut untried, stream.nth(index), suits) else { break };
            let [x, y] = at.indices();
            self.free.set(x, y, false);
            if rule == Rule::OutOfTheWay {
                self.passable.set(x, y, false);
            }
            found(index, at);
        }
    }

    /// Whether one can walk round `at` within the eight tiles about it. It must not stand against
    /// another solid thing either, or it could shut that one in.
    fn is_out_of_the_way(&self, at: Position) -> bool {
        const RING: [(i16, i16); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        let is_passable = |tile: Position| self.passable.get(tile.x.into(), tile.y.into());
        let open = RING.map(|(dx, dy)| is_passable(at.offset(dx, dy)));
        let arcs =
            [0, 2, 4, 6].into_iter().filter(|&side| open[side] && !(open[side + 1] && open[(side + 2) % 8])).count();
        arcs <= 1 && at.neighbours().into_iter().all(|tile| is_passable(tile) == self.tiles.get(tile).is_walkable())
    }
}

/// A tile of `untried` that `suits`. Every tile that it looks at is taken out of `untried`.
fn pick(untried: &mut Mask, mut stream: Stream, suits: impl Fn(Position) -> bool) -> Option<Position> {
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
