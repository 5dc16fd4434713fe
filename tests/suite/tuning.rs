//! Tuning cells and kept levels, far moves, trade-offs, and cells in `matters`, `suggest` and `compare`.

use std::path::Path;

use levelwright::{Level, Recipe};
use levelwright_core::Cancel;
use levelwright_runtime::CellLimit;
use levelwright_tools::explore::Seeds;
use levelwright_tools::explore::tune::{Goal, KeptOutcome, Request, Target, score, tune_kept};
use levelwright_tools::files::{Opened, Overwrite, open};
use serde_json::Value;

use crate::support::{Scratch, csv_rows, json, kept_file, refuses, replace, run, sample, stdout, tree};

/// Runs a command whose words hold no spaces, followed by `more`, and reads its report even if it fails.
fn report(words: &str, more: &[&str]) -> Value {
    let output = run(&[&words.split_whitespace().collect::<Vec<_>>(), more, &["--json"]].concat());
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn moved_keys(report: &Value) -> Vec<&str> {
    list(&report["moved"]).iter().map(|step| step["key"].as_str().unwrap()).collect()
}

/// Returns the ends of the range that `key` was moved to.
fn moved_to(report: &Value, key: &str) -> Option<[f64; 2]> {
    let text = list(&report["moved"]).iter().find(|step| step["key"] == key)?["to"].as_str()?;
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    Some([low, high].map(|end| end.parse().unwrap()))
}

/// Returns a metric of each of a recipe's first levels, as `sample` measures it.
fn sampled(recipe: &str, key: &str, count: &Value) -> Vec<f64> {
    let rows = csv_rows(&stdout(&["sample", recipe, &format!("--count={count}")]));
    rows.iter().map(|row| row[key].parse().unwrap()).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// A recipe with torches, whose density is a cell and a parameter at once.
const TORCHES: &str = "name,tiles_per_object\ntorch,40..80\n";

#[test]
fn cells_that_hold_ranges_are_tuned_in_round_numbers_and_the_director_follows() {
    let (scratch, before) = (Scratch::new(), mean(&sampled("dungeon", "enemy_threat", &500.into())));
    let (path, target) =
        (scratch.path("tuned.ron"), format!("--target=mean:enemy_threat={}..{}", 1.3 * before, 1.5 * before));
    let tuned = report(
        "tune dungeon --only-free --free species.*.health --free species.*.reward --lock species.dodger.health",
        &[&target, "-o", &path],
    );
    let keys = moved_keys(&tuned);
    assert!(tuned["reached"] == true && tuned["retrained"] == true, "{tuned}");
    assert!(keys.iter().all(|key| key.ends_with(".health") && !key.contains("dodger")), "{keys:?}");
    assert!(keys.iter().flat_map(|key| moved_to(&tuned, key).unwrap()).all(|end| end.fract() == 0.0), "{tuned}");

    let after = mean(&sampled(&path, "enemy_threat", &tuned["levels"]));
    assert!((after - tuned["targets"][0]["mean_after"].as_f64().unwrap()).abs() < 1e-3, "{after} {tuned}");
    assert_eq!(Recipe::load(&path).unwrap().stale_director_warning(), None);
}

#[test]
#[ignore = "it takes a minute"]
fn the_cell_of_a_table_with_one_row_is_tuned_to_a_mean_of_plays_within_its_range() {
    let tuned =
        report("tune dungeon --target mean:novice.completed=0.7..0.8 --only-free --free player.health=90..400", &[]);
    let [health, _] = moved_to(&tuned, "player.health").unwrap();
    assert!(tuned["reached"] == true && (101.0..=400.0).contains(&health) && health % 10.0 == 0.0, "{tuned}");
}

#[test]
#[ignore = "it takes minutes"]
fn a_wave_director_follows_the_tuned_units_and_the_figures_are_those_of_the_written_recipe() {
    let scratch = Scratch::new();
    let (base, path) = (scratch.path("base.ron"), scratch.path("tuned.ron"));
    stdout(&["recipe", "waves/plain", "--set=waves=6", "-o", &base]);
    let before = mean(&sampled(&base, "total_units", &80.into()));
    let target = format!("--target=mean:total_units={}..{}", 0.55 * before, 0.8 * before);
    let tuned = report("tune --only-free --free units.*.cost", &[&base, &target, "-o", &path]);
    assert!(tuned["reached"] == true && tuned["retrained"] == true, "{tuned}");
    assert_eq!(Recipe::load(&path).unwrap().stale_director_warning(), None);
    let after = mean(&sampled(&path, "total_units", &tuned["levels"]));
    assert!((after - tuned["targets"][0]["mean_after"].as_f64().unwrap()).abs() < 1e-3, "{after} {tuned}");
}

#[test]
fn with_every_cell_locked_nothing_changes() {
    let scratch = Scratch::new();
    let (locked, path) = (scratch.path("locked.ron"), scratch.path("tuned.ron"));
    let mut recipe = Recipe::preset("dungeon").unwrap();
    for cell in recipe.tables().cells().collect::<Vec<_>>() {
        recipe.set_cell_limit(cell, Some(CellLimit::Locked));
    }
    scratch.write("locked.ron", recipe.to_ron());
    let flags = ["tune", &locked, "--target=mean:enemy_threat=6..7", "--free=species.*.health=1..999", "-o", &path];
    refuses(1, &[&flags[..], &["--only-free"]].concat(), &["are locked", "nothing to tune"]);
    assert!(!Path::new(&path).exists());

    stdout(&flags);
    let tuned = Recipe::load(&path).unwrap();
    assert!(tuned != recipe && tuned.tables() == recipe.tables() && tuned.director() == recipe.director());
}

#[test]
fn a_parameter_stays_within_the_range_that_it_is_given_even_if_it_is_a_cell() {
    let scratch = Scratch::new();
    let tuned = report("tune dungeon --target mean:enemies=8..9 --only-free --free tiles_per_enemy=35..45", &[]);
    let [low, high] = moved_to(&tuned, "tiles_per_enemy").unwrap();
    assert!(moved_keys(&tuned).len() == 1 && low >= 35.0 && high <= 45.0 && tuned["far"].is_null(), "{tuned}");

    let input = format!("--input=objects={}", scratch.write("objects.csv", TORCHES));
    let effects = report(
        "matters dungeon --metric floor_percent --only-free --free objects.*.tiles_per_object=10..20",
        &[&input],
    );
    assert!(list(&effects["params"]).len() == 1 && effects["params"][0]["range"] == "10..20", "{effects}");
}

#[test]
fn a_recipe_that_meets_its_targets_is_left_as_it_is() {
    let tuned = report("tune dungeon --target mean:enemies=3..9 --free species.*.health", &[]);
    assert!(tuned["reached"] == true && moved_keys(&tuned).is_empty() && tuned["retrained"] == false, "{tuned}");
}

#[test]
fn a_far_move_is_asked_for_and_the_extreme_levels_show_it() {
    let scratch = Scratch::new();
    let path = scratch.path("tuned.ron");
    let flags =
        ["tune", "dungeon", "--target=mean:enemies=25..35", "--only-free", "--free=tiles_per_enemy", "-o", &path];
    refuses(1, &flags, &["need a far move", "`tiles_per_enemy`", "--far", "No recipe was written"]);
    assert!(!Path::new(&path).exists());

    let tuned = json(&[&flags[..], &["--far", "--json"]].concat());
    assert!(tuned["reached"] == true && tuned["moved"][0]["far"] == true, "{tuned}");
    let enemies = sampled(&path, "enemies", &tuned["levels"]);
    let shown = |example: &Value| enemies[example["seed"].as_u64().unwrap() as usize];
    let most = enemies.iter().copied().fold(0.0, f64::max);
    assert!(
        tuned["examples"][0]["why"] == "typical" && list(&tuned["examples"]).iter().any(|level| shown(level) == most),
        "{tuned}"
    );
}

#[test]
fn targets_that_conflict_give_a_trade_off_of_which_a_point_is_picked() {
    let scratch = Scratch::new();
    let (words, path) =
        ("tune gun --target hit_rate_far=0.5..1 --target hit_rate_far=0..0.3", scratch.path("picked.ron"));
    refuses(1, &words.split(' ').collect::<Vec<_>>(), &["conflict", "--pick"]);
    let offered = report(words, &[]);
    let rates = |point: &Value| [0, 1].map(|index| point["targets"][index]["hit_rate_after"].as_f64().unwrap());
    let points: Vec<[f64; 2]> = list(&offered["trade_offs"]).iter().map(rates).collect();
    assert!(points.is_sorted_by(|a, b| a[0] > b[0] && a[1] <= b[1]), "{points:?}");
    assert!(points[0][0] >= 0.9 && points[points.len() - 1][1] >= 0.9, "{points:?}");

    let picked = report(words, &["--pick=1", "-o", &path]);
    let hits = sampled(&path, "hit_rate_far", &picked["levels"]).into_iter().map(|rate| f64::from(rate >= 0.5));
    assert!(rates(&picked) == points[0] && (mean(&hits.collect::<Vec<_>>()) - points[0][0]).abs() < 0.01);
    refuses(1, &[&words.split(' ').collect::<Vec<_>>()[..], &["--pick=99"]].concat(), &["no point 99"]);
}

#[test]
#[ignore = "it takes a minute"]
fn a_completion_target_is_not_met_by_flooding_the_levels_with_pickups_or_obstacles() {
    // With the enemies held, an unbounded search ends at one pickup or obstacle in every two tiles.
    for flags in ["", "--set=tiles_per_enemy=40..80 --lock=tiles_per_enemy"] {
        let tuned = report(&format!("tune dungeon --target=mean:novice.completed=0.7..0.8 {flags}"), &[]);
        for (key, least) in [("tiles_per_buff", 25.0), ("tiles_per_obstacle", 7.0), ("tiles_per_chest", 37.0)] {
            assert!(moved_to(&tuned, key).is_none_or(|[low, _]| low >= least), "{tuned}");
        }
        assert!(tuned["reached"] == true || !flags.is_empty(), "{tuned}");
    }
}

#[test]
#[ignore = "it takes a minute"]
fn the_novices_deaths_are_reached_under_a_high_jump_beside_a_band_on_the_time() {
    let jump =
        "--set jump_from=height --set jump_height=3.5 --set time_to_apex=0.42 --set run_speed=9 --set fall_gravity=1.8";
    let tuned =
        report(&format!("tune platformer {jump} --target mean:novice.deaths=2..3 --target estimated_time=25..45"), &[]);
    let time = &tuned["targets"][1];
    assert!(tuned["targets"][0]["met"] == true && moved_to(&tuned, "margin").unwrap()[0] > 0.1, "{tuned}");
    assert!(time["hit_rate_after"].as_f64().unwrap() > 0.5, "{tuned}");
}

#[test]
fn kept_levels_are_tuned_in_place_and_keep_their_ids_names_and_layouts() {
    let (scratch, project, _) = sample();
    let level = |name: &str| Level::load(kept_file(&scratch, name)).unwrap();
    let (before, other, files) = (level("Dungeon 1"), level("Crypt 1"), tree(scratch.path("")));
    let enemies = before.metric("enemies").unwrap() + 2.0;
    let target = format!("--target=enemies={enemies}");
    let dry = report("tune --dry-run", &[&project, &target, "--level=Dungeon 1"]);
    assert!(dry["levels"][0]["outcome"] == "tuned" && tree(scratch.path("")) == files, "{dry}");

    assert_eq!(report("tune", &[&project, &target, "--level=Dungeon 1"]), dry);
    let after = level("Dungeon 1");
    assert!(after.id() == before.id() && after.metric("enemies") == Some(enemies) && level("Crypt 1") == other);
    let [old, new] = [&before, &after].map(|level| level.content().as_dungeon().unwrap());
    assert!(old.tiles == new.tiles && moved_keys(&dry["levels"][0]) == ["tiles_per_enemy"]);
    stdout(&["check", &project]);
    let all = report("tune --kept --dry-run --recipe=Dungeon", &[&project, &target]);
    assert!(list(&all["levels"]).len() == 2 && all["levels"][0]["outcome"] == "met", "{all}");
    refuses(1, &["tune", &project, &target, "--level=Dungeon 9"], &["Dungeon 9"]);
    refuses(2, &["tune", &project, &target, "--kept", "--set=difficulty=2"], &["project's own recipe"]);
}

#[test]
fn a_kept_level_with_a_hand_edit_is_left_alone() {
    let (scratch, project, _) = sample();
    let path = kept_file(&scratch, "Dungeon 1");
    let text = std::fs::read_to_string(&path).unwrap();
    let stats = text.split_once("health: ").unwrap().1;
    replace(&path, &format!("health: {}", stats.split_once(',').unwrap().0), "health: 777");
    let files = tree(scratch.path(""));
    let tuned = report("tune --target=enemies=12..", &[&project, "--level=Dungeon 1"]);
    assert!(
        tuned["levels"][0]["outcome"] == "left alone"
            && tuned["levels"][0]["reason"].as_str().unwrap().contains("by hand"),
        "{tuned}"
    );
    assert!(tree(scratch.path("")) == files);
}

#[test]
fn cells_are_ranked_and_stepped_through_like_parameters() {
    let effects =
        report("matters dungeon --metric enemy_threat --only-free --free species.*.health --free player.health", &[]);
    let rows = list(&effects["params"]);
    assert!(rows.len() == 5 && rows[0]["direction"].as_f64().unwrap() > 0.35, "{effects}");
    assert!(rows[4]["key"] == "player.health" && rows[4]["effect"] == 0.0, "{effects}");

    let response = report("matters dungeon --param species.hitman.health --metric enemy_threat", &[]);
    let means: Vec<f64> =
        list(&response["metrics"]["enemy_threat"]).iter().map(|band| band["mean"].as_f64().unwrap()).collect();
    assert!(means.len() == 9 && means.is_sorted_by(|a, b| a < b), "{response}");
    refuses(1, &["matters", "dungeon", "--param=species.*.health"], &["4 cells"]);
    refuses(1, &["matters", "dungeon", "--metric=rooms", "--free=species.*.helth"], &["did you mean `health`"]);
    refuses(1, &["matters", "dungeon", "--metric=rooms", "--free=player.health=9..3"], &["player.health"]);
}

#[test]
fn a_suggestion_may_change_a_free_cell_and_that_cell_rebuilds_it() {
    let found = report("suggest dungeon --seed 3 --only-free --free species.*.health", &[]);
    let (first, mut recipe) = (&found["suggestions"][0], Recipe::preset("dungeon").unwrap());
    let (key, value) = first["cells"].as_object().unwrap().iter().next().unwrap();
    let before = recipe.generate(3).unwrap().metric("enemy_threat");
    recipe.set(key, value.as_str().unwrap()).unwrap();
    let after = recipe.generate(3).unwrap().metric("enemy_threat");
    assert!(after != before && after == first["metrics"]["enemy_threat"].as_f64(), "{first}");
}

#[test]
fn a_comparison_lists_the_parameters_cells_and_rows_that_differ() {
    let scratch = Scratch::new();
    let input = format!("--input=objects={}", scratch.write("objects.csv", TORCHES));
    let words = "compare dungeon dungeon --count 20 --set step_count=3 --set door_distance=5..9 --set player.health=80 --set guns.enemy.gun_name=Rex";
    let compared = report(words, &[&input]);
    let line = |change: &Value| ["key", "from", "to"].map(|field| change[field].as_str().unwrap()).join(" | ");
    assert_eq!(
        list(&compared["changes"]).iter().map(line).collect::<Vec<_>>(),
        [
            "step_count | 2..5 | 3 (locked)",
            "door_distance | 4..12 | 5..9",
            "objects.torch | absent | added",
            "guns.enemy.gun_name | \"\" | \"Rex\"",
            "player.health | 100 | 80",
        ]
    );
}

#[test]
fn the_share_of_seeds_with_no_level_is_counted_even_if_the_first_ones_fail() {
    let recipe = Recipe::from_ron(stdout(&["recipe", "gun", "--set=red=0..1", "--require=red<0.0005"])).unwrap();
    let fails: Vec<bool> = (0..24).map(|seed| recipe.generate(seed).is_err()).collect();
    let failed = |seeds: usize| fails[..seeds].iter().filter(|&&fails| fails).count();
    assert!(failed(12) > 6 && failed(24) - failed(12) < 12, "{fails:?}");
    let targets = [Target::parse("dps=0..").unwrap()];
    let scored = score(&recipe, &targets, Seeds { first: 0, count: 24 }, 1, &Cancel::default()).unwrap();
    assert_eq!((24.0 * scored.failure_rate).round() as usize, failed(24));
}

#[test]
fn what_a_project_lets_move_holds_for_other_targets_too() {
    let (scratch, project, _) = sample();
    let Ok(Opened::Project(mut opened)) = open(Path::new(&project)) else { panic!("it is a project") };
    opened.project.slots[0].goal = Goal { only_free: true, ..Goal::default() }.into();
    opened.on_disk.save(&opened.project, 0, Overwrite::OnlyOurs).unwrap();
    refuses(1, &["tune", &project, "--target=enemies=9..30", "-o", &scratch.path("tuned.ron")], &["nothing to tune"]);
}

#[test]
fn a_kept_level_with_a_warning_does_not_count_as_met() {
    let mut recipe = Recipe::preset("waves").unwrap();
    for [key, value] in [["waves", "3"], ["base_budget", "1"], ["budget_growth", "0"]] {
        recipe.set(key, value).unwrap();
    }
    let request = Request { targets: vec![Target::parse("total_units=0..").unwrap()], ..Request::default() };
    let tuned = tune_kept(&recipe, &recipe.generate(0).unwrap().into(), &request, &Cancel::default()).unwrap();
    assert!(matches!(tuned.outcome, KeptOutcome::LeftAlone(reason) if reason.contains("has a warning")));
}
