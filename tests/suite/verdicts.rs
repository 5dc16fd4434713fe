//! A verdict says how many samples it rests on, what was left out, and how sure it is.

use crate::support::other_preset;
use levelwright::{Kind, Recipe};
use serde_json::Value;

use crate::support::{Scratch, csv_rows, json, quick_flags, refuses, replace, run, sample, stdout};

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn a_comparison_says_how_many_seeds_failed() {
    let report = json(&["compare", "dungeon", "dungeon", "--set", "min_floor=78", "--count", "100", "--json"]);
    let sample = csv_rows(&stdout(&["sample", "dungeon", "--set", "min_floor=78", "--seed", "100"]));
    let failed = sample.iter().filter(|row| !row["failure"].is_empty()).count();
    assert_eq!([&report["failed_a"], &report["failed_b"], &report["count_b"]], [0, failed, 100 - failed]);
    assert!(failed == 86 && report["summary"].as_str().unwrap().contains("86 of B's 100 seeds failed"));
}

#[test]
fn the_test_and_the_interval_agree_for_every_metric_of_every_kind() {
    let scratch = Scratch::new();
    let mut changes = 0;
    for &kind in Kind::ALL {
        let sample = |preset: &str, file| {
            scratch.write(file, stdout(&[&["sample", preset, "--count=25"], quick_flags(kind)].concat()))
        };
        let (a, b) = (sample(kind.name(), "a.csv"), sample(&other_preset(kind), "b.csv"));
        for pairing in [&[][..], &["--paired"]] {
            let report = json(&[&["compare", &a, &b, "--json"], pairing].concat());
            assert_eq!([&report["count_a"], &report["count_b"]], [25, 25]);
            for metric in list(&report["metrics"]) {
                let [low, high] = [0, 1].map(|end| metric["interval"][end].as_f64().unwrap());
                let has_changed = metric["p_adjusted"].as_f64().unwrap() < 0.05;
                assert_eq!(has_changed, low > 0.0 || high < 0.0, "{kind:?} {metric}");
                changes += usize::from(has_changed);
            }
        }
    }
    assert!(changes > 10);
}

#[test]
fn a_refresh_calls_a_small_change_of_difficulty_no_clear_change_and_a_large_one_a_change() {
    let completion = |difficulty: &str| {
        let (_scratch, project, _) = sample();
        replace(
            &project,
            "kind: \"dungeon\",",
            &format!("kind: \"dungeon\", locks: {{\"difficulty\": {difficulty}}},"),
        );
        let report = json(&["refresh", &project, "--json"]);
        let level = list(&report["levels"]).iter().find(|level| level["name"] == "Dungeon 1").unwrap();
        list(&level["metrics"]).iter().find(|metric| metric["key"] == "bots.completed").unwrap().clone()
    };
    let (small, large) = (completion("0.94"), completion("3"));
    assert!(small["plays"] == 180 && small["changed"] == false && small["interval"][0].as_f64() < Some(0.0));
    assert!(large["changed"] == true && large["interval"][1].as_f64() < Some(0.0));
}

#[test]
fn a_campaigns_curve_multiplies_the_recipes_difficulty() {
    let report = json(&["campaign", "dungeon", "--set", "difficulty=0.8", "--count", "4", "--json"]);
    for (stage, curve) in list(&report["stages"]).iter().zip([1.0, 1.0, 1.0, 10.0 / 9.0]) {
        for dungeon in list(&stage["dungeons"]) {
            assert!((dungeon["content"]["difficulty"].as_f64().unwrap() - 0.8 * curve).abs() < 1e-9);
        }
    }
}

#[test]
fn a_level_with_a_warning_is_never_a_hit_for_the_tuner() {
    let scratch = Scratch::new();
    // No pool fills these rooms, so every level has a warning, and every level is within the target.
    let mut recipe = crate::support::quick_recipe(Kind::Rooms);
    recipe.set("room_threshold", "5000").unwrap();
    assert!(!recipe.generate(0).unwrap().warnings().is_empty());
    let recipe = scratch.write("rooms.ron", recipe.to_ron());
    refuses(1, &["tune", &recipe, "--target", "rooms=1..100", "--lock-layer", "layout"], &["warning"]);
}

#[test]
fn a_ladder_that_runs_out_of_enemies_is_counted_apart_from_a_stuck_player() {
    let output = run(&["campaign", "npc/paper", "--runs", "3", "--count", "60", "--bot", "adaptive", "--json"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let standing = &report["bot_played"][0]["adjusted"];
    assert!(standing["stopped"] == 3 && standing["finished"] == 0.0 && standing["never_stuck"] == 1.0, "{standing}");
}

#[test]
fn a_pinned_wave_that_misses_its_target_gets_a_warning() {
    let text = r#"(format: 1, kind: "waves", ranges: {"waves": 4, "target_start": 60, "target_end": 60},
        pins: [(wave: 2, spawns: [(unit: "transport", time: 0)])])"#;
    let level = Recipe::from_ron(text).unwrap().generate(0).unwrap();
    assert!(level.warnings().iter().any(|warning| warning.contains("the pinned wave 2 misses its target")));
}
