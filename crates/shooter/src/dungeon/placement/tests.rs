//! Rules that cannot be kept, and what follows depth. `tests/suite/placement` checks finished levels against their rules.

use levelwright_core::testing::TestRecipe;

use super::Terrain;
use crate::dungeon::{Dungeon, DungeonGenerator};

fn recipe(rules: &str, settings: &str) -> TestRecipe<DungeonGenerator> {
    let mut recipe = TestRecipe::of("dungeon/halls", settings);
    recipe.read(&format!(r#"(tables: {{"placement": [{rules}]}})"#)).unwrap();
    recipe
}

fn levels(recipe: &TestRecipe<DungeonGenerator>) -> impl Iterator<Item = Dungeon> {
    (0..60).map(|seed| recipe.generate(seed).unwrap().content)
}

#[track_caller]
fn assert_refused(rules: &str, settings: &str, words: &str) {
    let message = recipe(rules, settings).generate(0).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_rule_that_cannot_be_kept_is_named_with_what_leaves_it_no_room() {
    let gift = r#"(name: "gift", what: "chest", rooms: "start")"#;
    let bare = r#"(name: "bare", what: "chest", how_many: "none", rooms: "start")"#;
    for rules in [format!("{gift}, {bare}"), format!("{bare}, {gift}")] {
        assert_refused(&rules, "", "the rule `gift` cannot be kept: the rule `bare` leaves it too little room");
    }
    let hoard = r#"(name: "hoard", what: "ammo", how_many: "density", amount: 100, rooms: "exit", required: false)"#;
    let prize = r#"(name: "prize", what: "health", amount: 3, rooms: "exit")"#;
    assert_refused(&format!("{hoard}, {prize}"), "", "the rule `prize` cannot be kept: the rule `hoard` leaves");
    let ambush = r#"(name: "ambush", what: "enemy", near: "entrance", distance: (1, 3))"#;
    assert_refused(ambush, "safe_distance=6", "`safe_distance` leaves it too little room");
    assert_refused(r#"(name: "far", what: "ammo", amount: 3, spacing: 500)"#, "", "its own `spacing` leaves");
    assert_refused(r#"(name: "poor", what: "hitman", how_many: "threat", amount: 0.001)"#, "", "buys none");
    let early = r#"(name: "a", what: "chest", near: "enemy"), (name: "b", what: "enemy", amount: 8)"#;
    assert_refused(early, "", "put a rule that places it above this one");
}

#[test]
fn a_rule_that_makes_no_sense_says_what_is_wrong_with_it() {
    assert_refused(r#"(name: "a", what: "hitmen")"#, "", "`hitmen` is no object, species or tag");
    assert_refused(r#"(name: "a", what: "chest", rooms: "b"), (name: "b", what: "ammo")"#, "", "must come after");
    assert_refused(r#"(name: "a", what: "chest", how_many: "threat")"#, "", "buys only enemies");
}

#[test]
fn none_is_a_value_and_a_rule_that_is_not_required_takes_what_fits() {
    let rules = r#"(name: "peace", what: "enemy, nest", how_many: "none"),
        (name: "far", what: "ammo", amount: 3, spacing: 500, required: false)"#;
    for level in levels(&recipe(rules, "")) {
        assert!(level.enemies.is_empty() && level.objects.iter().all(|object| object.kind.name() != "nest"));
        assert_eq!(level.placed_by("far").count(), 1);
    }
}

#[test]
fn amounts_weights_and_strength_follow_the_depth() {
    let rules = r#"(name: "guards", what: "enemy", amount: 20, deep_amount: 6, deep_strength: 3)"#;
    let (mut of_hitmen, mut of_dodgers) = (Vec::new(), Vec::new());
    for level in levels(&recipe(rules, "species.hitman.depth_bias=100 species.dodger.depth_bias=-100")) {
        let terrain = Terrain::of(&level.tiles, level.entrance, level.exit);
        for enemy in &level.enemies {
            let depth = terrain.depth(enemy.at);
            assert!((enemy.strength - (1.0 + 2.0 * depth)).abs() <= 0.00501);
            of_hitmen.extend((&*enemy.species == "hitman").then_some(depth));
            of_dodgers.extend((&*enemy.species == "dodger").then_some(depth));
        }
    }
    let mean = |depths: &[f64]| depths.iter().sum::<f64>() / depths.len() as f64;
    assert!(mean(&of_hitmen) > mean(&of_dodgers) + 0.1);

    let mean_depth = |factor: f64| {
        let recipe = recipe(&format!(r#"(name: "packs", what: "ammo", amount: 20, deep_amount: {factor})"#), "");
        let depths = levels(&recipe).flat_map(|level| {
            let terrain = Terrain::of(&level.tiles, level.entrance, level.exit);
            level.placed_by("packs").map(|at| terrain.depth(at)).collect::<Vec<_>>()
        });
        mean(&depths.collect::<Vec<_>>())
    };
    assert!(mean_depth(0.0) + 0.05 < mean_depth(1.0) && mean_depth(1.0) + 0.05 < mean_depth(10.0));
}

#[test]
fn a_rule_for_enemies_moves_no_object() {
    let (plain, ruled) = (recipe("", ""), recipe(r#"(name: "guards", what: "hitman", amount: 3)"#, ""));
    for (plain, ruled) in levels(&plain).zip(levels(&ruled)) {
        assert_eq!((plain.tiles, plain.objects), (ruled.tiles, ruled.objects));
    }
}

#[test]
fn a_rule_for_one_pack_leaves_the_other_and_a_ban_crowds_nothing_into_the_rest() {
    let count = |level: &Dungeon, kind| level.objects.iter().filter(|object| object.kind.name() == kind).count();
    let (plain, aided) = (recipe("", ""), recipe(r#"(name: "aid", what: "health")"#, ""));
    for (plain, aided) in levels(&plain).zip(levels(&aided)) {
        assert_eq!((count(&aided, "health"), count(&aided, "ammo")), (1, count(&plain, "ammo")));
    }
    let calm = recipe(r#"(name: "calm", what: "enemy", how_many: "none", depth: (0, 70))"#, "tiles_per_enemy=20");
    for level in levels(&calm) {
        let terrain = Terrain::of(&level.tiles, level.entrance, level.exit);
        let allowed = terrain.floor_where(|at| terrain.depth(at) > 0.7).count() + terrain.doors.count();
        assert!(level.enemies.len() <= allowed / 20);
        assert!(level.objects.iter().all(|object| object.kind.name() != "nest" || terrain.depth(object.at) > 0.7));
    }
}
