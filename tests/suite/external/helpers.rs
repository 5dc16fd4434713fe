//! The helpers' examples, each in its real language. `.ci/programs` installs what they need.

use std::process::Command;

use serde_json::Value;

use super::texts;
use crate::support::{Scratch, csv_rows, has_program, json, stdout};

fn helper(path: &str) -> String {
    format!("{}/helpers/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Connects a program, which must give no warning, and returns its recipe.
fn connect(scratch: &Scratch, name: &str, command: &[&str]) -> String {
    let recipe = scratch.path(name);
    let [_, said] = texts(&[&["connect", "-o", &recipe, "--"], command].concat());
    assert!(!said.contains("warning"), "{said}");
    recipe
}

/// Returns the share of 400 levels, from seeds that no tuning uses, whose metrics all lie in their bands.
fn share_within(recipe: &str, bands: &[(&str, f64, f64)]) -> f64 {
    let rows = csv_rows(&stdout(&["sample", recipe, "--seed", "900000", "--count", "400"]));
    let is_within = |row: &&std::collections::HashMap<String, String>| {
        bands.iter().all(|&(key, low, high)| row[key].parse().is_ok_and(|value: f64| (low..=high).contains(&value)))
    };
    rows.iter().filter(is_within).count() as f64 / 400.0
}

#[test]
#[ignore = "it needs tcod"]
fn the_dungeons_of_tcod_are_tuned_from_under_a_tenth_on_target_to_over_nine_tenths() {
    if !has_program("python3", &["-c", "import tcod"]) {
        return;
    }
    let scratch = Scratch::new();
    let (recipe, tuned) =
        (connect(&scratch, "bsp.ron", &["python3", &helper("python/bsp.py")]), scratch.path("tuned.ron"));
    stdout(&["tune", &recipe, "--target", "rooms=26..40", "-o", &tuned]);
    let [before, after] = [&recipe, &tuned].map(|recipe| share_within(recipe, &[("rooms", 26.0, 40.0)]));
    assert!(before < 0.1 && after >= 0.9, "{before} before, {after} after");
}

#[test]
#[ignore = "it plays the card game some 100,000 times"]
fn the_card_games_dominant_card_is_found_and_levelled() {
    if !has_program("python3", &["--version"]) {
        return;
    }
    let scratch = Scratch::new();
    let (recipe, fair) =
        (connect(&scratch, "cards.ron", &["python3", &helper("python/cards.py")]), scratch.path("fair.ron"));
    let not_fair = |recipe: &str| -> Vec<Value> {
        let rows = json(&["balance", recipe, "--seed", "900000", "--json"])["rows"].as_array().unwrap().clone();
        rows.into_iter()
            .filter(|row| row["verdict"] != "fair")
            .map(|row| serde_json::json!([row["name"], row["verdict"]]))
            .collect()
    };
    assert_eq!(not_fair(&recipe), [serde_json::json!(["duelist", "dominant"])]);
    stdout(&["rebalance", &recipe, "-o", &fair]);
    assert_eq!(not_fair(&fair), [] as [Value; 0]);
}

#[test]
#[ignore = "it needs Dask"]
fn two_dask_workers_give_the_plays_of_one_process() {
    if !has_program("python3", &["-c", "import distributed"]) {
        return;
    }
    let scratch = Scratch::new();
    let [alone, cluster] = ["cards", "cards_on_dask"].map(|name| {
        let recipe = connect(&scratch, &format!("{name}.ron"), &["python3", &helper(&format!("python/{name}.py"))]);
        stdout(&["playtest", &recipe, "--count", "100", "--threads", "1"])
    });
    assert!(alone == cluster && csv_rows(&alone).len() == 200);
}

#[test]
#[ignore = "it needs Godot"]
fn godot_generates_and_plays_alike_in_one_process_and_in_two() {
    if !has_program("godot", &["--headless", "--version"]) {
        return;
    }
    let [one, two] = ["1", "2"].map(|threads| {
        let scratch = Scratch::new();
        let recipe = connect(
            &scratch,
            "runner.ron",
            &["godot", "--headless", "--path", &helper("godot"), "--script", "runner.gd"],
        );
        csv_rows(&stdout(&["sample", &recipe, "--playtest", "--count", "60", "--threads", threads]))
    });
    let finished =
        |player: &str| one.iter().map(|row| row[&format!("{player}.finished")].parse::<f64>().unwrap()).sum::<f64>();
    assert!(one == two && finished("expert") > finished("casual"));
}

#[test]
#[ignore = "it needs Node"]
fn the_javascript_caves_are_tuned() {
    if !has_program("node", &["--version"]) {
        return;
    }
    let scratch = Scratch::new();
    let (recipe, tuned) =
        (connect(&scratch, "caves.ron", &["node", &helper("javascript/caves.js")]), scratch.path("tuned.ron"));
    stdout(&["tune", &recipe, "--target", "floor=30..40", "-o", &tuned]);
    assert!(share_within(&tuned, &[("floor", 30.0, 40.0)]) >= 0.9);
}

#[test]
#[ignore = "it needs Mono"]
fn the_plays_of_the_c_sharp_simulator_train_a_director_that_beats_guessing() {
    if !has_program("mcs", &["--version"]) {
        return;
    }
    let scratch = Scratch::new();
    let flags = [
        format!("-out:{}", scratch.path("Crawler.exe")),
        "-r:/usr/lib/cli/Newtonsoft.Json-5.0/Newtonsoft.Json.dll".to_owned(),
    ];
    let sources = ["csharp/Crawler.cs", "csharp/Levelwright.Connect.cs"].map(helper);
    assert!(Command::new("mcs").args(flags).args(sources).status().unwrap().success());
    let simulator = connect(&scratch, "crawler.ron", &["mono", "Crawler.exe"]);
    let report = json(&["train", "director", "dungeon", "--simulator", &simulator, "--json"]);
    assert!(
        report["held_out_accuracy"].as_f64().unwrap() > report["baseline_accuracy"].as_f64().unwrap() + 0.03,
        "{report}"
    );
}

#[test]
#[ignore = "it builds another package"]
fn the_rust_islands_come_with_their_own_image() {
    let (scratch, built) = (Scratch::new(), format!("{}/rust-helper", env!("CARGO_TARGET_TMPDIR")));
    let build = [
        "build",
        "--locked",
        "--example",
        "islands",
        "--manifest-path",
        &helper("rust/Cargo.toml"),
        "--target-dir",
        &built,
    ];
    assert!(Command::new(env!("CARGO")).args(build).status().unwrap().success());
    let recipe = connect(&scratch, "islands.ron", &[&format!("{built}/debug/examples/islands")]);
    stdout(&["generate", &recipe, "-o", &scratch.path("islands.png")]);
    let picture = resvg::tiny_skia::Pixmap::load_png(scratch.path("islands.png")).unwrap();
    assert!(
        picture.pixels().iter().any(|pixel| pixel.blue() > pixel.green())
            && picture.pixels().iter().any(|pixel| pixel.green() > pixel.blue())
    );
}
