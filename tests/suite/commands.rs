//! Each command doing its job.

use std::io::Read;
use std::process::Stdio;

use levelwright::{Level, Recipe};

use crate::support::{Scratch, command, csv_rows, file_names, json_lines, refuses, run, stdout};

#[test]
fn presets_lists_one_name_a_line() {
    assert_eq!(stdout(&["presets"]).lines().collect::<Vec<_>>(), Recipe::preset_names().collect::<Vec<_>>());
}

#[test]
fn params_shows_ranges_locks_and_help() {
    let text = stdout(&["params", "dungeon/paper", "--set", "width=40", "--set", "door_distance=5..=6"]);
    for part in [
        "width = locked at 40 tiles",
        "door_distance = 5..6 tiles",
        "steps.7.tile = floor,empty",
        "path_length (steps)",
        "straight-line",
    ] {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

#[test]
fn generate_gives_the_librarys_level_and_counts_seeds_up() {
    let recipe = Recipe::preset("dungeon").unwrap();
    assert_eq!(stdout(&["generate", "dungeon"]), recipe.generate(0).unwrap().to_ron());
    let lines = stdout(&["generate", "dungeon", "--seed", "4294967294", "--count", "3", "--format", "JSON"]);
    assert_eq!(
        lines.lines().collect::<Vec<_>>(),
        [u32::MAX - 1, u32::MAX, 0].map(|seed| recipe.generate(seed).unwrap().to_json())
    );
}

#[test]
fn a_level_in_json_has_the_documented_fields() {
    let level = json_lines(&["generate", "dungeon", "--seed", "7", "--format", "json"]).remove(0);
    assert_eq!(
        level.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["content", "format", "id", "kind", "metrics", "params", "seed"]
    );
    assert_eq!((&level["format"], &level["kind"], &level["seed"]), (&1.into(), &"dungeon".into(), &7.into()));
    assert!(
        level["params"]["steps.0.tile"].is_string()
            && level["params"]["layout_seed"].is_u64()
            && level["metrics"]["path_length"].is_u64()
    );
    let content = &level["content"];
    for at in [&content["entrance"], &content["exit"], &content["objects"][0]["at"], &content["enemies"][0]["at"]] {
        let [x, y] = [0, 1].map(|axis| at[axis].as_u64().unwrap() as usize);
        assert_eq!(content["tiles"][y].as_str().unwrap().as_bytes()[x], b'.');
    }
    assert!(content["objects"][0]["kind"].is_string() && content["enemies"][0]["species"].is_string());
}

#[test]
fn several_levels_go_to_a_folder_unless_they_are_json() {
    let scratch = Scratch::new();
    refuses(2, &["generate", "dungeon", "--count", "2"], &["-o DIR"]);
    stdout(&["generate", "dungeon", "--seed", "5", "--count", "2", "-o", &scratch.path("a/b")]);
    assert_eq!(file_names(scratch.path("a/b")), ["dungeon-5.ron", "dungeon-6.ron"]);
    assert_eq!(Level::load(scratch.path("a/b/dungeon-6.ron")).unwrap().seed(), 6);
    stdout(&["generate", "dungeon", "--count", "4", "-o", &scratch.path("all.json")]);
    assert_eq!(std::fs::read_to_string(scratch.path("all.json")).unwrap().lines().count(), 4);
    stdout(&["check", &scratch.path("all.json")]);
}

#[test]
fn a_failed_command_leaves_the_old_file_as_it_was() {
    let scratch = Scratch::new();
    let path = scratch.write("level.ron", "precious");
    refuses(1, &["generate", "dungeon", "--set", "min_floor=100", "-o", &path], &["min_floor"]);
    assert_eq!(
        (std::fs::read_to_string(&path).unwrap().as_str(), file_names(scratch.path(""))),
        ("precious", vec!["level.ron".to_owned()])
    );
}

#[test]
fn sample_has_a_row_a_seed_and_fails_only_when_no_level_builds() {
    let text = stdout(&[
        "sample",
        "dungeon",
        "--seed",
        "3",
        "--count",
        "40",
        "--set",
        "min_floor=72",
        "--set",
        "steps.0.tile=floor,empty",
    ]);
    assert!(text.starts_with("seed,width,") && text.lines().next().unwrap().ends_with(",failure"));
    let rows = csv_rows(&text);
    assert_eq!(rows.iter().map(|row| row["seed"].parse().unwrap()).collect::<Vec<u32>>(), (3..43).collect::<Vec<_>>());
    let (built, failed): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row["failure"].is_empty());
    assert!(!built.is_empty() && built.iter().all(|row| row["floor_percent"].parse::<f64>().unwrap() >= 72.0));
    assert!(
        !failed.is_empty()
            && failed.iter().all(|row| row["floor_percent"].is_empty() && row["failure"].contains("min_floor"))
    );
    refuses(1, &["sample", "dungeon", "--count", "3", "--set", "min_floor=90"], &["floor share", "min_floor"]);
}

#[test]
fn new_writes_a_project_that_checks_and_generates_and_is_never_overwritten() {
    let scratch = Scratch::new();
    let project = scratch.path("game.ron");
    stdout(&["new", &project]);
    assert_eq!(json_lines(&["check", &project, "--json"])[0]["ok"], true);
    assert_eq!(stdout(&["generate", &project, "--recipe", "crypt"]), stdout(&["generate", "dungeon/catacombs"]));
    refuses(1, &["new", &project], &["exists"]);

    let kept = file_names(scratch.path("game.levels")).into_iter().find(|name| name.starts_with("dungeon-")).unwrap();
    assert!(Level::load(scratch.path(&format!("game.levels/{kept}"))).unwrap().name().is_some());
    scratch.write(&format!("game.levels/{kept}"), "(format: 1, kind");
    refuses(1, &["check", &project], &[&kept, "cut short"]);
}

#[test]
fn recipe_writes_only_what_differs_and_input_replaces_a_table() {
    let scratch = Scratch::new();
    let table = scratch.write(
        "props.ron",
        r#"(format: 1, kind: "dungeon", table: "objects", rows: [(name: "=trap", icon: "spikes")])"#,
    );
    let flags =
        ["--input", &format!("objects={table}"), "--set", "objects.=trap.tiles_per_object=20..25", "--set", "width=40"];
    stdout(&[&["recipe", "dungeon", "-o", &scratch.path("mine.ron")], &flags[..]].concat());
    let written = std::fs::read_to_string(scratch.path("mine.ron")).unwrap();
    assert!(
        written.contains("tiles_per_object: (20, 25)")
            && written.contains("\"width\": 40")
            && !written.contains("height"),
        "{written}"
    );
    let sample = stdout(&["sample", &scratch.path("mine.ron")]);
    assert_eq!(sample, stdout(&[&["sample", "dungeon"], &flags[..]].concat()));
    assert!(csv_rows(&sample).iter().all(|row| row["objects.=trap.count"] != "0"));
    refuses(1, &["generate", "dungeon", "--input", &format!("species={table}")], &["props.ron", "`objects`"]);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut child = command(&["sample", "dungeon", "--count", "4000000000"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()), (Some(0), ""));
}

#[test]
fn wrong_usage_exits_with_2() {
    refuses(2, &["generat"], &["generate"]);
    refuses(2, &["genrate", "dungeon"], &["did you mean `generate`"]);
    refuses(2, &["new", "game.json"], &["game.ron"]);
    refuses(2, &["generate"], &["RECIPE"]);
    refuses(2, &["generate", "dungeon", "--seed", "4294967296"], &["--seed"]);
    refuses(2, &["generate", "dungeon", "--set", "width"], &["equals sign"]);
    refuses(2, &["sample", "dungeon", "--threads", "0"], &["--threads"]);
    assert!(run(&["--help"]).status.success());
}

#[test]
fn output_never_destroys_a_project_or_a_recipe() {
    let scratch = Scratch::new();
    let (project, recipe) = (scratch.path("game.ron"), scratch.path("recipe.ron"));
    stdout(&["new", &project]);
    stdout(&["recipe", "dungeon", "-o", &recipe]);
    refuses(1, &["generate", "dungeon", "-o", &project], &["is a project"]);
    refuses(1, &["recipe", "dungeon", "-o", &project], &["is a project"]);
    refuses(1, &["sample", "dungeon", "-o", &recipe], &["is a recipe"]);
    refuses(1, &["recipe", &recipe, "--set", "width=40", "-o", &recipe], &["own input"]);
    stdout(&["recipe", "dungeon", "--set", "width=40", "-o", &recipe]);
    refuses(0, &["generate", &recipe, "-o", &scratch.path("level.jpg")], &["will hold RON"]);
}

#[test]
fn the_params_of_a_level_that_fails_a_check_rebuild_it_with_its_warning() {
    let mut recipe = Recipe::preset("dungeon").unwrap();
    let level = recipe.generate(0).unwrap();
    level.params().for_each(|(key, value)| recipe.set(key, &value.to_string()).unwrap());
    recipe.set("min_floor", "89").unwrap();
    let tweaked = recipe.generate(0).unwrap();
    assert!(tweaked.content() == level.content() && tweaked.warnings()[0].contains("89%"));
}
