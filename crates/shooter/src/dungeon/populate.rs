//! Putting the objects and the enemies on a site, each sort at its density.

use levelwright_core::{Check, Checks, Key, Rejected, Span, Stream};

use super::own_objects::OwnKind;
use super::params::{Enemies, Furnishing};
use super::placement::{Guide, Placement, Sort};
use super::site::{Batch, Rule, Site};
use super::{Enemy, Object, ObjectKind, Position};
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
    guide: &Guide,
    checks: &mut Checks,
) -> Result<(), Rejected> {
    let stream = Stream::new(params.enemies_seed);
    let (tiles, species) = (stream.branch(const { Key::new("places") }), stream.branch(const { Key::new("species") }));
    let sort_of = |index: usize| Sort::Enemy(&bestiary.all()[index].name);
    let mut drawn = (0..bestiary.all().len()).filter(|&index| bestiary.can_appear(index)).map(sort_of);
    let batch = Batch {
        number: Numbering::Enemies as u32,
        tiles_per: params.tiles_per_enemy,
        rule: Rule::AwayFromEntrance,
        stream: tiles,
        barred: guide.barring(drawn.clone()),
    };
    let mut enemies = std::mem::take(&mut site.enemies);
    let held = enemies.len();
    enemies.reserve(site.walkable_count / params.tiles_per_enemy);
    let wanted = site.place(batch, |index, id, at| {
        let is_allowed = |species| guide.allows(sort_of(species), at);
        let enemy = bestiary.spawn_among(is_allowed, guide.depth(at), at, species.nth(index));
        enemies.extend(enemy.map(|enemy| Enemy { id, ..enemy }));
    });
    site.enemies = enemies;
    let placed = site.enemies.len() - held;
    drawn.next().filter(|_| placed < wanted).map_or(Ok(()), |sort| guide.blame(sort, "enemies", checks))?;
    checks.require(&ENEMIES_FIT, placed as f64, Span::at_least(wanted as f64))
}

/// Objects that are scattered at one density.
struct Scatter<'a> {
    number: u32,
    key: Key,
    tiles_per: usize,
    rule: Rule,
    kinds: &'a [ObjectKind],
    noun: &'a str,
}

pub(super) fn place_objects(
    site: &mut Site,
    params: &Furnishing,
    own_kinds: &[OwnKind],
    placement: &Placement,
    guide: &Guide,
    checks: &mut Checks,
) -> Result<(), Rejected> {
    let Furnishing { objects: density, own_objects, rules, .. } = params;
    let stream = Stream::new(rules.objects_seed);
    let mut objects = std::mem::take(&mut site.objects);
    let (held, mut wanted) = (objects.len(), 0);
    objects.reserve(2 * site.walkable_count / density.tiles_per_obstacle);
    let mut place = |scatter: Scatter, make: &dyn Fn(usize, Position) -> Object| {
        let Scatter { number, key, tiles_per, rule, kinds, noun } = scatter;
        let replacing = if let [kind] = kinds { placement.rule_for_object(kind) } else { placement.rule_for_packs() };
        if replacing.is_some() {
            return Ok(());
        }
        let barred = guide.barring(kinds.iter().map(Sort::Object));
        let (batch, before) = (Batch { number, tiles_per, rule, stream: stream.branch(key), barred }, objects.len());
        let own = site.place(batch, |index, id, at| objects.push(Object { id, ..make(index, at) }));
        wanted += own;
        if objects.len() - before < own { guide.blame(Sort::Object(&kinds[0]), noun, checks) } else { Ok(()) }
    };

    // The first `n` buffs hold this many health packs, so any number of them keeps the share.
    let health_among = |n: usize| (n * rules.health_share + 50) / 100;
    let packs = [ObjectKind::Ammo, ObjectKind::Health];
    let buff = |index, at| {
        let usual = usize::from(health_among(index + 1) > health_among(index));
        Object::plain(packs[if guide.allows(Sort::Object(&packs[usual]), at) { usual } else { 1 - usual }].clone(), at)
    };
    // The most constrained objects are placed first, and the most numerous last.
    for (numbering, key, tiles_per, rule, kinds, noun) in [
        (
            Numbering::Chests,
            const { Key::new("chests") },
            density.tiles_per_chest,
            Rule::OutOfTheWay,
            &[ObjectKind::Chest][..],
            "chests",
        ),
        (
            Numbering::Nests,
            const { Key::new("nests") },
            density.tiles_per_nest,
            Rule::AwayFromEntrance,
            &[ObjectKind::Nest],
            "nests",
        ),
        (Numbering::Buffs, const { Key::new("buffs") }, density.tiles_per_buff, Rule::Anywhere, &packs, "packs"),
        (
            Numbering::Obstacles,
            const { Key::new("obstacles") },
            density.tiles_per_obstacle,
            Rule::Anywhere,
            &[ObjectKind::Obstacle],
            "obstacles",
        ),
    ] {
        let plain = |_, at| Object::plain(kinds[0].clone(), at);
        place(
            Scatter { number: numbering as u32, key, tiles_per, rule, kinds, noun },
            if kinds.len() == 1 { &plain } else { &buff },
        )?;
    }
    for (own, density) in own_kinds.iter().zip(own_objects) {
        let rule = match own.effect {
            Some(effect) if effect.is_trap() => Rule::AwayFromEntrance,
            _ if own.solid => Rule::OutOfTheWay,
            _ => Rule::Anywhere,
        };
        let (number, kinds) = (Numbering::FirstOwn as u32 + own.slot, std::slice::from_ref(&own.kind));
        let scatter =
            Scatter { number, key: own.stream, tiles_per: density.tiles_per_object, rule, kinds, noun: "objects" };
        place(scatter, &|_, at| own.object(at))?;
    }
    let placed = objects.len() - held;
    // Where a rule places one sort of pack, the other keeps its share of the density.
    for kind in packs.iter().filter(|kind| placement.rule_for_object(kind).is_some()) {
        objects.extract_if(held.., |object| object.kind == *kind).for_each(|pack| site.free.put(pack.at, true));
    }
    site.objects = objects;
    checks.require(&OBJECTS_FIT, placed as f64, Span::at_least(wanted as f64))
}
