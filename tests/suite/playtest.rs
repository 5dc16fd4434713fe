//! Bots playing dungeons, through `playtest` and `sample --playtest`.

use std::collections::HashMap;

use crate::support::{Scratch, csv_rows, json_lines, refuses, stdout};

type Row = HashMap<String, String>;

/// The mean of a column over the plays of the players whose names have `part`.
fn mean(rows: &[Row], part: &str, column: &str) -> f64 {
    let values: Vec<f64> =
        rows.iter().filter(|row| row["player"].contains(part)).map(|row| row[column].parse().unwrap()).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn on_1000_default_dungeons_skill_style_and_difficulty_show() {
    let rows = csv_rows(&stdout(&["playtest", "dungeon", "--count", "1000"]));
    assert_eq!(rows.len(), 9000);
    assert!(mean(&rows, "", "timed_out") < 0.01);
    for style in ["rusher", "explorer", "fighter"] {
        let [novice, average, expert] =
            ["novice", "average", "expert"].map(|skill| mean(&rows, &format!("{style}-{skill}"), "completed"));
        assert!(
            expert >= 0.9 && expert > average && average > novice && novice <= 0.8,
            "{style}: {novice} {average} {expert}"
        );
    }
    let [rusher, explorer, fighter] =
        ["rusher", "explorer", "fighter"].map(|style| mean(&rows, style, "intensity_score"));
    assert!(explorer > rusher && fighter > rusher);

    let harder = csv_rows(&stdout(&["playtest", "dungeon", "--count", "200", "--set", "difficulty=1.5"]));
    for skill in ["novice", "average", "expert"] {
        assert!(mean(&harder, skill, "damage_taken") > mean(&rows[..1800], skill, "damage_taken"), "{skill}");
    }
    assert_eq!(
        (mean(&harder, "", "difficulty"), mean(&harder, "", "enemies")),
        (1.5, mean(&rows[..1800], "", "enemies"))
    );
}

#[test]
fn a_row_has_the_documented_columns_and_does_not_depend_on_threads_or_on_other_plays() {
    let args = ["playtest", "dungeon/halls", "--seed", "4", "--count", "3", "--runs", "2"];
    let [one, two, eight] = ["1", "2", "8"].map(|threads| stdout(&[&args[..], &["--threads", threads]].concat()));
    assert!(one == two && one == eight && one.lines().count() == 1 + 3 * 2 * 9);
    assert!(one.starts_with(
        "id,seed,player,run,completed,timed_out,difficulty,intensity_score,time_in_level,time_in_combat,enemies_killed,damage_taken,"
    ));
    let weights = [
        ("movement_keys", 1),
        ("trigger_pulls", 5),
        ("doors_opened", 20),
        ("ammo_packs", 20),
        ("reloads", 50),
        ("gems_collected", 50),
        ("health_packs", 75),
        ("chests_opened", 200),
    ];
    let rows = csv_rows(&one);
    assert_eq!(rows[0].len(), one.lines().next().unwrap().split(',').count(), "a heading stands twice");
    for row in &rows {
        let score: u32 = weights.iter().map(|(action, weight)| row[*action].parse::<u32>().unwrap() * weight).sum();
        assert_eq!(row["intensity_score"], score.to_string());
    }
    let alone =
        csv_rows(&stdout(&["playtest", "dungeon/halls", "--seed", "5", "--bot", "Fighter-Expert", "--runs", "2"]));
    assert!(alone.len() == 2 && alone[0] != alone[1] && alone.iter().all(|row| rows.contains(row)));
}

#[test]
fn sample_gives_the_means_of_the_same_plays() {
    let flags = ["dungeon", "--count", "4", "--runs", "3"];
    let plays = csv_rows(&stdout(&[&["playtest"], &flags[..]].concat()));
    let levels = csv_rows(&stdout(&[&["sample", "--playtest"], &flags[..]].concat()));
    for (level, plays) in levels.iter().zip(plays.chunks(27)) {
        for (key, part, column) in
            [("bots.completed", "", "completed"), ("rusher-novice.damage_taken", "rusher-novice", "damage_taken")]
        {
            assert!((level[key].parse::<f64>().unwrap() - mean(plays, part, column)).abs() < 1e-9, "{key}");
        }
    }
    assert_eq!(levels.len(), 4);
}

#[test]
fn a_level_file_plays_as_its_recipe_does_under_the_rules_and_the_gun_that_are_given() {
    let scratch = Scratch::new();
    let [level, rules, gun] = ["level.json", "rules.ron", "gun.ron"].map(|name| scratch.path(name));
    stdout(&["generate", "dungeon", "--seed", "9", "-o", &level]);
    assert_eq!(stdout(&["playtest", &level]), stdout(&["playtest", "dungeon", "--seed", "9"]));
    stdout(&["recipe", "dungeon", "--set", "player.health=5", "-o", &rules]);
    assert_eq!(stdout(&["playtest", &level, "--rules", &rules]), stdout(&["playtest", &rules, "--seed", "9"]));
    refuses(2, &["playtest", &level, "--set", "difficulty=2"], &["--set difficulty needs a recipe"]);

    stdout(&["generate", "gun/own", "--set", "damage=0", "-o", &gun]);
    let kills = |gun: &[&str]| {
        mean(&csv_rows(&stdout(&[&["playtest", "dungeon", "--count", "10"], gun].concat())), "", "enemies_killed")
    };
    assert!(kills(&["--gun", &gun]) < kills(&[]) / 3.0);
    refuses(1, &["playtest", "dungeon", "--gun", &level], &["level.json", "needs a gun"]);
}

#[test]
fn a_designers_own_species_gun_and_bot_are_used_and_their_names_stay_text() {
    let scratch = Scratch::new();
    let recipe = scratch.write(
        "own.ron",
        r#"(format: 1, kind: "dungeon", tables: {
            "species": [(name: "ogre", health: (300, 400)), (name: "Dodger", weight: 0)],
            "guns": [(name: "ogre", balance: "none", damage: 33)],
            "player": [(health: 250)],
            "bots": [(name: "=cmd()", style: "rusher")],
        })"#,
    );
    let level = json_lines(&["generate", &recipe, "--format", "json"]).remove(0);
    for enemy in level["content"]["enemies"].as_array().unwrap() {
        assert!(
            enemy["species"] == "ogre"
                && enemy["stats"]["health"].as_f64().unwrap() >= 300.0
                && enemy["gun"]["damage"] == 33.0
        );
        assert_eq!(enemy["stats"].as_object().unwrap().len(), 14);
    }
    assert_eq!(csv_rows(&stdout(&["playtest", &recipe]))[0]["player"], "'=cmd()");
    assert!(stdout(&["sample", &recipe, "--playtest", "--count", "1"]).contains(",'=cmd().completed,"));
}

#[test]
fn a_hand_written_level_needs_only_species_and_places() {
    let scratch = Scratch::new();
    let level = |enemy: &str| {
        let content = r######""tiles": ["#####", "#.+.#", "#...#", "#####"], "entrance": [1, 1], "exit": [3, 1], "objects": [{"kind": "chest", "at": [1, 2]}]"######;
        let header = r#""format": 1, "kind": "dungeon", "id": "3fa9c1d27b04", "seed": 7, "params": {}, "metrics": {}"#;
        scratch.write("level.json", format!(r#"{{{header}, "content": {{{content}, "enemies": [{enemy}]}}}}"#))
    };
    let rows = csv_rows(&stdout(&["playtest", &level(r#"{"species": "dodger", "at": [3, 2]}"#)]));
    assert!(rows.len() == 9 && rows[0]["id"] == "3fa9c1d27b04" && mean(&rows, "", "time_in_combat") > 0.0);

    let enemy = json_lines(&["generate", "dungeon", "--format", "json"])[0]["content"]["enemies"][0].clone();
    for (part, key, value) in [("stats", "move_speed", -1), ("gun", "fire_delay", 0)] {
        let mut enemy = enemy.clone();
        (enemy["at"], enemy[part][key]) = (serde_json::json!([3, 2]), value.into());
        refuses(1, &["playtest", &level(&enemy.to_string())], &["at [3, 2]", key]);
    }
}

#[test]
fn a_table_with_no_species_a_negative_stat_or_a_zero_delay_is_refused_by_name() {
    let scratch = Scratch::new();
    for (table, rows, words) in [
        ("species", "", &["`species`", "at least one"][..]),
        ("species", r#"(name: "imp", health: -5)"#, &["`health`", "-5"]),
        ("species", r#"(name: "imp", idle_cycle: 0)"#, &["`idle_cycle`"]),
        ("guns", r#"(name: "enemy", fire_delay: 0)"#, &["`fire_delay`"]),
        ("player", "(move_speed: -1)", &["`move_speed`"]),
        ("player", r#"(name: "hero")"#, &["`hero`", "player"]),
        ("bots", r#"(name: "bots")"#, &["built in"]),
        ("weights", "(relaods: 3)", &["did you mean `reloads`"]),
    ] {
        let path =
            scratch.write("table.ron", format!(r#"(format: 1, kind: "dungeon", table: "{table}", rows: [{rows}])"#));
        refuses(1, &["playtest", "dungeon", "--input", &format!("{table}={path}")], words);
    }
    refuses(1, &["playtest", "dungeon", "--set", "species.dodger.vision=-2"], &["`species.dodger.vision`"]);
    refuses(1, &["playtest", "dungeon", "--set", "species.doger.vision=2"], &["did you mean `dodger`"]);
    refuses(1, &["generate", "gun", "--set", "reload_delay=0"], &["`reload_delay`"]);
    refuses(1, &["playtest", "dungeon", "--bot", "rusher-novise"], &["did you mean `rusher-novice`"]);
    refuses(1, &["playtest", "gun"], &["not a level that bots can play"]);
    refuses(2, &["sample", "dungeon", "--runs", "2"], &["--playtest"]);
}

#[test]
fn a_setting_that_can_have_no_effect_gets_a_warning() {
    refuses(0, &["generate", "gun", "--set", "damage=50"], &["`damage` has no effect unless `balance` is none"]);
    refuses(0, &["generate", "dungeon", "--set", "guns.player.damage=50"], &["`guns.player.damage` has no effect"]);
    let scratch = Scratch::new();
    let recipe = scratch.write("r.ron", r#"(format: 1, kind: "dungeon", tables: {"guns": [(name: "hitmen")]})"#);
    refuses(0, &["generate", &recipe], &["arms nobody", "did you mean `hitman`"]);
}
