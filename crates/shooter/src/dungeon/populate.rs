//! Putting the objects and the enemies on a site, each sort at its density.

use levelwright_core::{Check, Checks, Key, Rejected, Span, Stream};

use super::own_objects::OwnKind;
use super::params::{Enemies, Furnishing};
use super::site::{Batch, Rule, Site};
use super::{Object, ObjectKind, Position};
use crate::species::Bestiary;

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

/// The block of ids that a batch uses. The designer's own kinds follow on from `FirstOwn`.
#[derive(Clone, Copy)]
enum Numbering {
    Enemies = 1,
    Chests,
    Nests,
    Buffs,
    Obstacles,
    FirstOwn = 10,
}

pub(super) fn place_enemies(
    site: &mut Site,
    params: &Enemies,
    bestiary: &Bestiary,
    checks: &mut Checks,
) -> Result<(), Rejected> {
    let stream = Stream::new(params.enemies_seed);
    let (tiles, species) = (stream.branch(const { Key::new("places") }), stream.branch(const { Key::new("species") }));
    let batch = Batch {
        number: Numbering::Enemies as u32,
        tiles_per: params.tiles_per_enemy,
        rule: Rule::AwayFromEntrance,
        stream: tiles,
    };
    let mut enemies = std::mem::take(&mut site.enemies);
    let held = enemies.len();
    enemies.reserve(site.walkable_count / params.tiles_per_enemy);
    let wanted = site.place(batch, |index, id, at| enemies.push(bestiary.spawn(id, at, species.nth(index))));
    site.enemies = enemies;
    checks.require(&ENEMIES_FIT, (site.enemies.len() - held) as f64, Span::at_least(wanted as f64))
}

pub(super) fn place_objects(
    site: &mut Site,
    params: &Furnishing,
    own_kinds: &[OwnKind],
    checks: &mut Checks,
) -> Result<(), Rejected> {
    let Furnishing { objects: density, own_objects, rules } = params;
    let stream = Stream::new(rules.objects_seed);
    let mut objects = std::mem::take(&mut site.objects);
    let (held, mut wanted) = (objects.len(), 0);
    objects.reserve(2 * site.walkable_count / density.tiles_per_obstacle);
    let mut place = |number: u32, key: Key, tiles_per: usize, rule: Rule, make: &dyn Fn(usize, Position) -> Object| {
        let batch = Batch { number, tiles_per, rule, stream: stream.branch(key) };
        wanted += site.place(batch, |index, id, at| objects.push(Object { id, ..make(index, at) }));
    };

    // The first `n` buffs hold this many health packs, so any number of them keeps the share.
    let health_among = |n: usize| (n * rules.health_share + 50) / 100;
    let buff = |index, at| {
        Object::plain(
            if health_among(index + 1) > health_among(index) { ObjectKind::Health } else { ObjectKind::Ammo },
            at,
        )
    };
    let all = |kind: ObjectKind| move |_, at| Object::plain(kind.clone(), at);
    // The most constrained objects are placed first, and the most numerous last.
    let [chest, nest, obstacle] = [ObjectKind::Chest, ObjectKind::Nest, ObjectKind::Obstacle].map(all);
    place(Numbering::Chests as u32, const { Key::new("chests") }, density.tiles_per_chest, Rule::OutOfTheWay, &chest);
    place(Numbering::Nests as u32, const { Key::new("nests") }, density.tiles_per_nest, Rule::AwayFromEntrance, &nest);
    place(Numbering::Buffs as u32, const { Key::new("buffs") }, density.tiles_per_buff, Rule::Anywhere, &buff);
    place(
        Numbering::Obstacles as u32,
        const { Key::new("obstacles") },
        density.tiles_per_obstacle,
        Rule::Anywhere,
        &obstacle,
    );
    for (own, density) in own_kinds.iter().zip(own_objects) {
        let rule = if own.solid { Rule::OutOfTheWay } else { Rule::Anywhere };
        place(Numbering::FirstOwn as u32 + own.slot, own.stream, density.tiles_per_object, rule, &|_, at| {
            own.object(at)
        });
    }
    site.objects = objects;
    checks.require(&OBJECTS_FIT, (site.objects.len() - held) as f64, Span::at_least(wanted as f64))
}
