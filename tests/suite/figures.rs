//! Figures follow from content, whatever a file says of them, and a refresh respects what a person set.

use levelwright::{Kind, Level, Pack, Recipe};
use serde_json::Value;

use crate::support::{
    Scratch, csv_rows, fixture, json, kept_file, quick_recipe, refuses, released, replace, run, sample, stdout,
};

fn says_stale(args: &[&str]) -> bool {
    let output = run(args);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stderr).contains("stale")
}

#[test]
fn a_schedule_that_was_edited_to_be_unbeatable_fails_its_check_and_is_not_exported() {
    let path = fixture("faults/waves_200_tanks.json");
    refuses(1, &["check", &path], &["no bot defender survives wave 1"]);
    let level = Level::load(&path).unwrap();
    assert_eq!(level.metric("survivable_waves"), Some(0.0));

    let (scratch, project, folder) = sample();
    let text = level.to_ron().replacen("    seed:", "    name: \"Tanks\",\n    recipe: \"Waves\",\n    seed:", 1);
    scratch.write("game.levels/tanks.ron", text);
    refuses(1, &["export", &project, "-o", &folder], &["Tanks", "no bot defender survives wave 1"]);
}

#[test]
fn a_gun_whose_damage_was_multiplied_by_ten_has_ten_times_the_dps() {
    let path = fixture("faults/gun_x10.json");
    assert!((Level::load(&path).unwrap().metric("dps").unwrap() - 200.0).abs() < 0.1);
    refuses(0, &["check", &path], &["is 18.8, and its content gives 188"]);
}

#[test]
fn the_measured_metrics_in_a_level_file_of_any_kind_are_never_trusted() {
    for &kind in Kind::ALL {
        let level = quick_recipe(kind).generate(3).unwrap();
        let mut file: Value = serde_json::from_str(&level.to_json()).unwrap();
        let is_measured = |key: &str| !key.starts_with("p_");
        let metrics = file["metrics"].as_object_mut().unwrap();
        metrics.iter_mut().filter(|(key, _)| is_measured(key)).for_each(|(_, value)| *value = 12345.into());
        let misreported = Level::from_json(file.to_string()).unwrap();
        file.as_object_mut().unwrap().remove("metrics");
        let bare = Level::from_json(file.to_string()).unwrap();
        for (key, value) in level.metrics().filter(|(key, _)| is_measured(key)) {
            assert_eq!(misreported.metric(key), Some(value), "{kind:?} {key}");
            // Only its recipe, or its own list of metrics, says which of the designer's objects a level counts.
            assert!(bare.metric(key) == Some(value) || key.starts_with("objects."), "{kind:?} {key}");
        }
    }
}

#[test]
fn a_level_that_any_preset_has_just_drawn_is_not_stale_and_ships_as_it_is() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("game.levels")).unwrap();
    let (mut recipes, mut levels) = (String::new(), Vec::new());
    for (seed, name) in (0..).zip(Recipe::preset_names()) {
        let recipe = Recipe::preset(name).unwrap();
        let level = recipe.generate(seed).unwrap();
        let named = level.to_ron().replacen("    seed:", &format!("    recipe: {name:?},\n    seed:"), 1);
        scratch.write(&format!("game.levels/{seed}.ron"), named);
        recipes += &format!("{name:?}: {},", recipe.to_ron());
        levels.push(level);
    }
    let project = scratch.write("game.ron", format!("(format: 1, recipes: {{{recipes}}})"));
    assert_eq!(json(&["refresh", &project, "--json"])["levels"], serde_json::json!([]));
    stdout(&["export", &project, "-o", &scratch.path("pack"), "--allow-faults"]);
    let pack = Pack::load(scratch.path("pack")).unwrap();
    for level in levels {
        let shipped = pack.level_by_id(level.id()).unwrap();
        assert!(
            shipped.content() == level.content() && shipped.metrics().eq(level.metrics()),
            "{:?}",
            shipped.recipe()
        );
    }
}

#[test]
fn a_refresh_keeps_what_was_set_by_hand_and_lists_every_change() {
    let (scratch, project, folder) = released();
    let file = kept_file(&scratch, "Dungeon 1");
    let before = Level::load(&file).unwrap().content().as_dungeon().unwrap().clone();
    let enemy = &before.enemies[0];
    replace(&file, "props/torch", "props/brazier");
    replace(&file, &format!("health: {:?},", enemy.stats.health), "health: 777.0,");
    replace(&project, "\"prefab\": \"props/torch\"", "\"prefab\": \"props/lamp\"");

    let report = stdout(&["refresh", &project]);
    assert!(report.contains("stays 777, as set by hand") && report.contains("stays \"props/brazier\""), "{report}");
    assert!(report.contains(r#""props/torch" to "props/lamp""#), "{report}");
    stdout(&["export", &project, "-o", &folder]);
    let pack = Pack::load(&folder).unwrap();
    let after = pack.level("Dungeon 1").unwrap().content().as_dungeon().unwrap();
    let prefabs: Vec<_> = after.objects.iter().filter_map(|object| object.properties.get("prefab")).collect();
    assert!(
        prefabs.len() > 1 && prefabs[0] == "props/brazier" && prefabs[1..].iter().all(|&prefab| prefab == "props/lamp")
    );
    assert_eq!(after.enemies[0].stats.health, 777.0);
}

#[test]
fn a_kept_levels_file_is_played_under_its_projects_tables() {
    let (scratch, project, _) = released();
    replace(&project, "health: 120", "health: 5");
    let (file, loose) = (kept_file(&scratch, "Dungeon 1"), scratch.path("loose.ron"));
    std::fs::copy(&file, &loose).unwrap();
    let completed = |args: &[&str]| {
        let plays = csv_rows(&stdout(&[&["playtest", "--runs", "5"], args].concat()));
        plays.iter().filter(|play| play["completed"] == "1").count()
    };
    assert_eq!(completed(&[&file]), completed(&[&loose, "--rules", &project]));
    assert!(2 * completed(&[&file]) < completed(&[&loose]));
}

#[test]
fn a_director_that_was_trained_on_a_playtests_csv_goes_stale_with_a_species() {
    let scratch = Scratch::new();
    let (plays, model) =
        (scratch.write("plays.csv", stdout(&["playtest", "dungeon", "--count", "20"])), scratch.path("model.ron"));
    stdout(&["train", "director", &plays, "-o", &model]);
    let direct = ["generate", "dungeon", "--intensity", "high", "--model", &model];
    assert!(!says_stale(&direct) && says_stale(&[&direct[..], &["--set=species.hitman.health=500"]].concat()));
}

#[test]
fn a_wave_director_goes_stale_with_the_spacing_or_the_budget() {
    assert!(!says_stale(&["generate", "waves"]));
    for setting in ["--set=spacing=0.3", "--set=base_budget=40", "--set=budget_growth=2"] {
        assert!(says_stale(&["generate", "waves", setting]), "{setting}");
    }
}

#[test]
fn measured_threat_comes_from_duels_under_the_recipes_own_player() {
    let threat = |power: &str| {
        let mut recipe = quick_recipe(Kind::Rooms);
        recipe.set("player.power", power).unwrap();
        let level = recipe.generate(0).unwrap();
        let dungeon = level.content().as_dungeon().unwrap();
        dungeon.rooms.iter().map(|room| room.threat).sum::<f64>() / dungeon.enemies.len() as f64
    };
    assert!(threat("50") < threat("1") / 4.0);
}

#[test]
fn a_jump_that_is_given_by_height_and_time_shows_its_real_speed_and_gravity() {
    let level = json(&["generate", "platformer/double-jump", "--format", "json"]);
    let param = |key: &str| level["params"][key].as_f64().unwrap();
    let (height, time) = (param("jump_height"), param("time_to_apex"));
    assert!((param("jump_speed") - 2.0 * height / time).abs() < 1e-9);
    assert!((param("gravity") - 2.0 * height / (time * time)).abs() < 1e-9);
}

/// Gives a recipe of a project a table that is changed by one setting.
fn change_table(project: &str, kind: &str, table: &str, setting: &str) {
    let recipe = stdout(&["recipe", kind, "--set", setting]);
    let (tables, kind) =
        (&recipe[recipe.find("tables:").unwrap()..recipe.rfind(')').unwrap()], format!("kind: {kind:?},"));
    assert!(tables.contains(table));
    let text = std::fs::read_to_string(project).unwrap();
    std::fs::write(project, text.replacen(&kind, &format!("{kind} {tables}"), 1)).unwrap();
}

#[test]
fn a_row_that_was_deleted_from_a_level_by_hand_does_not_stop_its_refresh() {
    let (scratch, project, folder) = sample();
    let file = kept_file(&scratch, "Waves 1");
    let text = std::fs::read_to_string(&file).unwrap();
    let row = text
        .lines()
        .skip_while(|line| !line.contains("upgrades: ["))
        .find(|line| line.trim().starts_with("(name: "))
        .unwrap();
    replace(&file, row, "");
    replace(&project, "health: 22)", "health: 5)");
    refuses(1, &["export", &project, "-o", &folder], &["stale"]);
    stdout(&["refresh", &project]);
    let refreshed = Level::load(&file).unwrap();
    assert_eq!(refreshed.content().as_schedule().unwrap().units[0].health, 5.0);
    assert!(!refreshed.to_ron().contains(row.trim()));
}

#[test]
fn a_level_that_was_generated_into_a_project_follows_the_recipe_that_drew_it() {
    let (scratch, project, folder) = sample();
    let file = scratch.path("game.levels/loose.ron");
    stdout(&["generate", &project, "--recipe", "Dungeon", "--seed", "50", "-o", &file]);
    let id = Level::load(&file).unwrap().id();
    change_table(&project, "dungeon", "species", "species.hitman.health=201");
    refuses(1, &["export", &project, "-o", &folder], &[&format!("level {id} is stale")]);
    stdout(&["refresh", &project]);
    stdout(&["export", &project, "-o", &folder, "--allow-faults"]);
    let pack = Pack::load(&folder).unwrap();
    let enemies = &pack.level_by_id(id).unwrap().content().as_dungeon().unwrap().enemies;
    let healths: Vec<_> =
        enemies.iter().filter(|enemy| &*enemy.species == "hitman").map(|enemy| enemy.stats.health).collect();
    assert!(!healths.is_empty() && healths.iter().all(|&health| health == 201.0), "{healths:?}");
}

#[test]
fn ordinary_draws_in_an_old_edited_level_are_not_taken_for_hand_edits() {
    let (scratch, project, _) = released();
    let file = kept_file(&scratch, "Dungeon 1");
    let text = std::fs::read_to_string(&project).unwrap();
    let (before, after) = text.split_once("(name: \"dive_bomber\"").unwrap();
    let after = after.replacen("strafe_preference: (0, 0.1)", "strafe_preference: (0.8, 0.9)", 1);
    std::fs::write(&project, format!("{before}(name: \"dive_bomber\"{after}")).unwrap();
    stdout(&["refresh", &project]);
    let level = Level::load(&file).unwrap();
    let bombers = level.content().as_dungeon().unwrap().enemies.iter().filter(|enemy| &*enemy.species == "dive_bomber");
    let preferences: Vec<_> = bombers.map(|enemy| enemy.stats.strafe_preference).collect();
    assert!(preferences.len() > 1 && preferences.iter().all(|&preference| preference >= 0.8), "{preferences:?}");
}

#[test]
fn an_edit_to_stats_that_follow_from_other_fields_is_named_and_does_not_ship() {
    for (name, old, new, source) in [
        ("Rooms 1", "stats: (health: ", "stats: (health: 1", "`attributes`"),
        ("Sleetpaw", "stats: (hp: ", "stats: (hp: 1", "`base`"),
    ] {
        let (scratch, project, folder) = sample();
        replace(&kept_file(&scratch, name), old, new);
        refuses(1, &["export", &project, "-o", &folder], &[name, "no effect", source]);
    }
}

#[test]
fn a_level_whose_waves_were_edited_in_its_file_is_simulated_anew() {
    let mut recipe = Recipe::preset("waves").unwrap();
    recipe.set("waves", "2").unwrap();
    let mut json: Value = serde_json::from_str(&recipe.generate(0).unwrap().to_json()).unwrap();
    let tanks: Vec<_> = (0..30).map(|time| serde_json::json!({"unit": "TANK", "time": 29 - time})).collect();
    json["content"]["waves"][1] = serde_json::json!({"budget": 15, "target": 50, "spawns": tanks});
    let edited = Level::from_json(json.to_string()).unwrap();
    assert!(edited.is_edited() && edited.metric("leaks").unwrap() >= 20.0);
    assert_eq!(edited.content().as_schedule().unwrap().fatal_wave, Some(2));
    let mut misreported = json.clone();
    misreported["content"]["waves"][0]["reference"]["builds"][0]["slot"] = 20.into();
    let outcome = |level: &Level| serde_json::to_value(level.content()).unwrap()["waves"][0]["reference"].clone();
    assert_eq!(outcome(&Level::from_json(misreported.to_string()).unwrap()), outcome(&edited));
    for (path, wrong, cause) in [
        ("/content/waves/1/spawns/0/unit", serde_json::json!("tnak"), "in wave 2: unknown unit"),
        ("/content/units/0/speed", serde_json::json!(0), "`speed` cannot be 0"),
        ("/content/lane/path", serde_json::json!([]), "the lane is empty"),
    ] {
        let mut broken = json.clone();
        *broken.pointer_mut(path).unwrap() = wrong;
        let error = Level::from_json(broken.to_string()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
