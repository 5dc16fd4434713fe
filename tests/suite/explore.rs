//! `tune`, `compare`, `matters`, `suggest` and `map`.

use std::collections::BTreeSet;

use levelwright::{Kind, Recipe};
use serde_json::Value;

use crate::support::{Scratch, csv_rows, json_lines, quick_flags, refuses, stdout};

fn report(args: &[&str]) -> Value {
    json_lines(&[args, &["--json"]].concat()).remove(0)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Under 10% of the preset's levels meet these bands, and after tuning at least `least` of `count` others do.
fn tunes(preset: &str, bands: &[(&str, f64, f64)], count: u32, least: f64) {
    let (scratch, before) = (Scratch::new(), Recipe::preset(preset).unwrap());
    let flags = bands.iter().map(|(key, low, high)| format!("--target={key}={low}..{high}")).collect::<Vec<_>>();
    stdout(
        &[
            &["tune", preset, "-o", &scratch.path("tuned.ron")],
            &flags.iter().map(String::as_str).collect::<Vec<_>>()[..],
        ]
        .concat(),
    );
    let [before, after] = [before, Recipe::load(scratch.path("tuned.ron")).unwrap()].map(|recipe| {
        let levels: Vec<_> = (0..count).flat_map(|seed| recipe.generate(900_000 + seed)).collect();
        let hits = levels
            .iter()
            .filter(|level| bands.iter().all(|(key, low, high)| (low..=high).contains(&&level.metric(key).unwrap())));
        // A gun's colour and name are not among its metrics.
        let different: BTreeSet<String> =
            levels.iter().map(|level| format!("{:?}", level.metrics().collect::<Vec<_>>())).collect();
        [hits.count(), different.len()].map(|part| part as f64 / f64::from(count))
    });
    assert!(before[0] < 0.1 && after[0] >= least && after[1] >= 0.95, "{bands:?}: {before:?} {after:?}");
}

#[test]
fn a_recipe_is_tuned_to_a_rare_target() {
    tunes("dungeon", &[("enemies", 9.0, 30.0)], 1000, 0.9);
    tunes("gun", &[("hit_rate_far", 0.5, 1.0)], 1000, 0.9);
    tunes("platformer", &[("mean_jump", 0.73, 1.0)], 1000, 0.9);
    tunes("npc", &[("difficulty", 780.0, 2000.0)], 400, 0.9);
    tunes("npc", &[("difficulty", 720.0, 1500.0), ("toughness", 2.2, 9.0)], 400, 0.75);
}

#[test]
fn the_tuner_counts_a_fault_against_a_level_but_not_a_remark() {
    let (plain, level) = ("waves/plain", Recipe::preset("waves/plain").unwrap().generate(0).unwrap());
    assert!(level.warnings()[0].contains("money cannot be spent"));
    assert!(!level.is_flagged(&Recipe::preset(plain).unwrap()));
    let mut hopeless = Recipe::preset(plain).unwrap();
    [["base_budget", "5000"], ["waves", "3"]].iter().for_each(|[key, value]| hopeless.set(key, value).unwrap());
    assert!(hopeless.generate(0).unwrap().is_flagged(&hopeless));
}

#[test]
fn a_recipe_is_tuned_to_two_targets_at_once() {
    tunes("gun", &[("hit_rate_mid", 0.78, 1.0), ("first_second_damage", 38.0, 100.0)], 1000, 0.75);
}

#[test]
#[ignore = "it takes minutes"]
fn the_costlier_kinds_are_tuned_too() {
    tunes("dungeon", &[("rooms", 1.0, 2.0), ("enemy_threat", 6.0, 40.0)], 1000, 0.75);
    tunes("platformer", &[("linearity", 0.8, 1.0), ("estimated_time", 5.0, 18.0)], 1000, 0.75);
    tunes("waves/plain", &[("total_units", 600.0, 3000.0)], crate::support::sample_size(1000) as u32, 0.9);
    tunes("waves/plain", &[("unit_variety", 3.6, 9.0)], crate::support::sample_size(1000) as u32, 0.9);
}

#[test]
fn pins_survive_a_tuning_run() {
    let scratch = Scratch::new();
    let pins = r######"(format: 1, kind: "dungeon", pins: (at: (2, 2), tiles: ["#####", "#...+", "#####"], exit: (1, 1)))"######;
    stdout(&[
        "tune",
        &scratch.write("vault.ron", pins),
        "--target=enemies=..8",
        "--target=chests=..2",
        "-o",
        &scratch.path("tuned.ron"),
    ]);
    let tuned = Recipe::load(scratch.path("tuned.ron")).unwrap();
    for level in (0..100).map(|seed| tuned.generate(seed).unwrap()) {
        let dungeon = level.content().as_dungeon().unwrap();
        assert!((dungeon.exit.x, dungeon.exit.y) == (3, 3) && level.metric("path_length").unwrap() >= 10.0);
    }
    let shut = scratch.write("shut.ron", pins.replace('+', "#"));
    refuses(
        1,
        &["tune", "--target=enemies=..2", &shut, "-o", &scratch.path("none.ron")],
        &["[3, 3] cannot be reached"],
    );
    assert!(!std::path::Path::new(&scratch.path("none.ron")).exists());
}

#[test]
fn a_mean_of_bot_plays_is_a_target_too() {
    let tuned = report(&["tune", "platformer", "--set=path_length=8", "--target", "mean:novice.completed=0.3..0.5"]);
    let [before, after] = ["mean_before", "mean_after"].map(|key| tuned["targets"][0][key].as_f64().unwrap());
    assert!(before > 0.7 && (0.3..=0.5).contains(&after) && tuned["reached"] == true, "{tuned}");
}

#[test]
fn tuning_leaves_locks_frozen_ranges_seeds_and_constants_alone() {
    let flags = ["--target=enemies=12..", "--set=tiles_per_enemy=100", "--lock=step_count"];
    let moved = |more: &[&str]| -> Vec<String> {
        let tuned = report(&[&["tune", "dungeon", "--target=floor_percent=..100"], more].concat());
        list(&tuned["moved"]).iter().map(|step| step["key"].as_str().unwrap().to_owned()).collect()
    };
    let declared = report(&["params", "dungeon"]);
    let is_fixed = |key: &String| {
        list(&declared["params"])
            .iter()
            .any(|param| param["key"] == **key && (param["constant"] == true || param["type"] == "seed"))
    };
    let keys = moved(&["--target=enemies=6..", flags[1], flags[2]]);
    assert!(
        !keys.is_empty() && keys.iter().all(|key| !is_fixed(key) && key != "tiles_per_enemy" && key != "step_count"),
        "{keys:?}"
    );
    refuses(1, &[&["tune", "dungeon"], &flags[..]].concat(), &["enemies=12..", "No recipe was written"]);
    assert!(moved(&[&flags[..], &["--free=width", "--free=height"]].concat()).iter().any(is_fixed));
}

#[test]
fn a_project_is_tuned_to_its_saved_targets_unless_others_are_given() {
    let scratch = Scratch::new();
    let recipes = r#"{"D": (kind: "dungeon"), "G": (kind: "gun")}"#;
    let tuning = r#"{"G": (targets: ["hit_rate_far=0.5..1"])}"#;
    let project = scratch.write("game.ron", format!("(format: 1, recipes: {recipes}, tuning: {tuning})"));
    assert_eq!(report(&["tune", &project, "--recipe=G"]), report(&["tune", "gun", "--target=hit_rate_far=0.5..1"]));
    let other = report(&["tune", &project, "--recipe=G", "--target=hit_rate_mid=0..1"]);
    assert!(list(&other["targets"]).len() == 1 && other["targets"][0]["target"] == "hit_rate_mid=0..1");
    refuses(2, &["tune", &project], &["--target", "no saved targets"]);
}

#[test]
fn a_target_that_cannot_be_tuned_to_gets_a_named_error() {
    refuses(1, &["tune", "dungeon", "--target", "path_lenght=1..2"], &["did you mean `path_length`"]);
    refuses(1, &["tune", "dungeon", "--target", "rooms=9..3"], &["`rooms` is empty"]);
    refuses(1, &["tune", "dungeon", "--target", "rooms=many"], &["must be written as"]);
    refuses(1, &["tune", "dungeon", "--target", "rooms=3..9", "--lock-layer", "enemies"], &["nothing to tune"]);
    let scratch = Scratch::new();
    let kept = scratch.write("kept.ron", Recipe::preset("gun/rifles").unwrap().to_ron());
    refuses(
        1,
        &["tune", "gun/rifles", "--target", "dps=500..600", "-o", &kept],
        &["out of reach", "the nearest level has 20"],
    );
    assert_eq!(Recipe::load(&kept).unwrap(), Recipe::preset("gun/rifles").unwrap());
}

#[test]
fn a_comparison_finds_what_an_edit_changed_in_recipes_and_in_their_samples() {
    let scratch = Scratch::new();
    let [a, b] = ["50..150", "40..60"].map(|range| {
        scratch.write(
            &format!("{range}.csv"),
            stdout(&["sample", "dungeon", "--count=200", &format!("--set=tiles_per_enemy={range}")]),
        )
    });
    let find = |report: &Value, key: &str| {
        list(&report["metrics"]).iter().find(|metric| metric["key"] == key).unwrap().clone()
    };
    let recipes = report(&["compare", "dungeon", "dungeon", "--set=tiles_per_enemy=40..60", "--count=200", "--paired"]);
    assert!(find(&recipes, "enemies")["changed"] == true && find(&recipes, "rooms")["p"] == 1.0);
    assert!(recipes["summary"].as_str().unwrap().contains("Enemies rose"), "{}", recipes["summary"]);
    let files = report(&["compare", &a, &b, "--paired"]);
    assert!(["mean_a", "mean_b", "p"].iter().all(|key| find(&files, "enemies")[key] == find(&recipes, "enemies")[key]));
    assert!(
        report(&["compare", &a, &b])["test"] == "welch"
            && report(&["compare", &a, &a])["summary"].as_str().unwrap().starts_with("Nothing")
    );
    refuses(1, &["compare", &a, &scratch.write("other.csv", "x,y\n1,2\n3,4\n")], &["no metric in common"]);
    refuses(1, &["compare", &a, &scratch.write("twice.csv", "seed,rooms\n1,2\n1,4\n"), "--paired"], &["stands twice"]);
}

#[test]
fn a_planted_dependence_ranks_first_and_a_guns_colour_at_zero() {
    let enemies = report(&["matters", "dungeon", "--metric", "enemies", "--set", "tiles_per_enemy=10..150"]);
    assert!(
        enemies["params"][0]["key"] == "tiles_per_enemy" && enemies["params"][0]["direction"].as_f64().unwrap() < -0.5
    );
    let gun = report(&["matters", "gun", "--metric", "hit_rate_far"]);
    let effect =
        |key: &str| list(&gun["params"]).iter().find(|row| row["key"] == key).unwrap()["effect"].as_f64().unwrap();
    assert!(["red", "green", "blue"].map(effect) == [0.0; 3] && effect("spread") > 0.0);

    let response = report(&["matters", "dungeon", "--param", "tiles_per_enemy"]);
    let means = |key: &str| {
        list(&response["metrics"][key]).iter().map(|band| band["mean"].as_f64().unwrap()).collect::<Vec<_>>()
    };
    assert!(means("enemies").is_sorted_by(|a, b| a >= b) && means("enemies")[0] > 2.0 * means("enemies")[8]);
    assert!(means("rooms").iter().all(|&mean| mean == means("rooms")[0]));
}

#[test]
fn every_kind_has_suggestions_and_elites_that_keep_its_locks_and_rebuild_from_their_params() {
    for (kind, quick) in Kind::ALL.iter().map(|&kind| (kind.name(), quick_flags(kind))) {
        let declared = report(&["params", kind]);
        let locked = list(&declared["params"])
            .iter()
            .rfind(|param| param["type"] == "seed")
            .or(list(&declared["params"]).last())
            .unwrap()["key"]
            .as_str()
            .unwrap();
        let lock = format!("--set={locked}=1");
        let suggestions = report(&[&["suggest", kind, &lock], quick].concat());
        let names: BTreeSet<&str> =
            list(&suggestions["suggestions"]).iter().map(|one| one["name"].as_str().unwrap()).collect();
        assert!(
            names.len() >= 4 && list(&suggestions["suggestions"]).iter().all(|one| one["params"][locked] == 1),
            "{kind}: {names:?}"
        );

        let (first, mut recipe) = (&suggestions["suggestions"][0], Recipe::preset(kind).unwrap());
        for (key, value) in first["params"].as_object().unwrap() {
            recipe.set(key, value.to_string().trim_matches('"')).unwrap();
        }
        assert!(recipe.generate(0).unwrap().metrics().all(|(key, value)| first["metrics"][key] == value), "{kind}");

        let cells = csv_rows(&stdout(&[&["map", kind, &lock, "--count=120"], quick].concat()));
        assert!(cells.len() > 10 && cells.iter().all(|cell| cell[locked] == "1"), "{kind}");
    }
}
