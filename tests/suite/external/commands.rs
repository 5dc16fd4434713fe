//! The three uses of a program, through the commands.

use levelwright::{Kind, Level, Pack, Recipe};
use serde_json::{Value, json};

use super::{project_of, texts};
use crate::support::{Mines, csv_rows, json, refuses, replace, run, stdout};

fn verdicts(report: &Value) -> Vec<&str> {
    report["rows"].as_array().unwrap().iter().map(|row| row["verdict"].as_str().unwrap()).collect()
}

#[test]
fn every_command_that_takes_a_recipe_works_on_a_generator_and_on_a_game_to_balance() {
    for (describe, metric) in [(json!({}), "open"), (json!({"metrics": []}), "bots.dug")] {
        let Some(mines) = Mines::connect(json!({"describe": describe})) else { return };
        let (page, target) = (mines.scratch.path("report.html"), format!("mean:{metric}=60..200"));
        let commands: &[&[&str]] = &[
            &["params"],
            &["recipe", "--set", "picks.iron.power=7"],
            &["table", "picks"],
            &["generate"],
            &["sample", "--count", "5", "--playtest", "--metric", "twice=2*bots.dug", "--require", "length>12"],
            &["select", "--count", "20", "--keep", "3"],
            &["playtest", "--runs", "2", "--bot", "keen"],
            &["tune", "--target", &target],
            &["balance", "--count", "8"],
            &["rebalance", "--count", "8"],
            &["compare", &mines.recipe, "--set", "rubble=0.8", "--count", "20"],
            &["matters", "--metric", metric],
            &["matters", "--param", "picks.drill.power"],
            &["suggest"],
            &["map", "--count", "120"],
            &["report", "--count", "10", "-o", &page],
            &["check"],
        ];
        for command in commands {
            let written = stdout(&[&command[..1], &[&mines.recipe], &command[1..]].concat());
            assert!(
                !written.is_empty() || command[0] == "report" || command[0] == "suggest" && metric != "open",
                "{command:?}"
            );
        }
        assert!(std::fs::read_to_string(page).unwrap().contains("drill is 2."));
        for command in [&["campaign"][..], &["wave"], &["grammar"], &["train", "waves"], &["train", "director"]] {
            let output = run(&[command, &[&mines.recipe]].concat());
            assert!(
                matches!(output.status.code(), Some(1 | 2)) && output.stderr.starts_with(b"error: "),
                "{command:?}"
            );
        }
    }
}

#[test]
fn a_request_has_the_levels_values_and_the_designers_tables_and_a_level_has_the_answer() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    let flags = [
        "--set=game_seed=41",
        "--set=style=salt",
        "--set=lit=on",
        "--set=length=6",
        "--set=rubble=0",
        "--set=picks.iron.power=7",
    ];
    let level = json(&[&["generate", &mines.recipe, "--format", "json"][..], &flags].concat());
    let request: Value = serde_json::from_str(&mines.take("requests")[0]).unwrap();
    assert_eq!(request["seed"], 41);
    assert_eq!(request["params"], json!({"length": 6, "rubble": 0, "depth": -3, "style": "salt", "lit": true}));
    assert_eq!(request["tables"]["picks"][0], json!({"name": "bone", "power": 100, "art": "bone.png"}));
    assert_eq!(request["tables"]["picks"][1], json!({"name": "iron", "power": 7}));
    assert_eq!((&level["kind"], &level["content"]["tiles"]), (&json!("external"), &json!(["S......E"])));
    assert_eq!(
        (&level["content"]["data"]["row"], &level["metrics"]),
        (&json!("......"), &json!({"rock": 0, "open": 100}))
    );

    for format in ["csv", "ron"] {
        let table = mines.scratch.path(&format!("picks.{format}"));
        stdout(&["table", &mines.recipe, "picks", "--set=picks.iron.power=7", "-o", &table]);
        assert_eq!(
            stdout(&["recipe", &mines.recipe, "--input", &format!("picks={table}")]),
            stdout(&["recipe", &mines.recipe, "--set=picks.iron.power=7"])
        );
    }
}

#[test]
fn a_planted_row_is_dominant_plays_no_more_once_that_is_clear_and_is_levelled() {
    let Some(mines) = Mines::connect(json!({"describe": {"metrics": []}})) else { return };
    let fair = mines.scratch.path("elsewhere/fair.ron");
    assert_eq!(verdicts(&json(&["balance", &mines.recipe, "--json"])), ["fair", "fair", "fair", "fair", "dominant"]);
    assert!(mines.take("requests").len() < 400 * 22 / 2, "clear verdicts need half of the 400 rounds at most");
    let changes =
        json(&["rebalance", &mines.recipe, "--count", "40", "--target", "mean:bots.dug=1..", "--json", "-o", &fair]);
    assert_eq!(changes["changes"].as_object().unwrap().keys().collect::<Vec<_>>(), ["picks.drill.power"]);
    // The new recipe lies in another folder, and still finds the program.
    assert_eq!(verdicts(&json(&["balance", &fair, "--seed", "9000", "--json"])), ["fair"; 5]);
}

#[test]
fn a_row_that_never_wins_in_a_few_rounds_is_not_called_useless() {
    let columns = json!([{"key": "power", "type": "int", "min": 1, "max": 900}]);
    let rows = json!([{"name": "a", "power": 80}, {"name": "b", "power": 110}, {"name": "c", "power": 110}]);
    let tables = json!([{"key": "picks", "columns": columns, "rows": rows}]);
    let Some(mines) = Mines::connect(json!({"describe": {"metrics": [], "tables": tables}})) else { return };
    assert_eq!(verdicts(&json(&["balance", &mines.recipe, "--count", "3", "--json"]))[0], "too close to call");
    assert!(stdout(&["balance", &mines.recipe]).contains("More of `won` counts as stronger"));
}

#[test]
fn a_simulator_plays_our_levels_and_its_plays_train_the_director() {
    let Some(mines) = Mines::connect(json!({"describe": {"metrics": [], "plays": ["dungeon"]}})) else { return };
    let plays = csv_rows(&stdout(&["playtest", "dungeon", "--seed", "4", "--simulator", &mines.recipe]));
    assert_eq!(plays.iter().map(|play| play["player"].as_str()).collect::<Vec<_>>(), ["idle", "keen"]);
    let request: Value = serde_json::from_str(&mines.take("requests")[0]).unwrap();
    let level = json(&["generate", "dungeon", "--seed", "4", "--format", "json"]);
    assert_eq!((&request["seed"], &request["content"]), (&json!(4), &level["content"]));

    let [model, held, by_path] = ["model.ron", "deep/held.ron", "by-path.ron"].map(|name| mines.scratch.path(name));
    stdout(&["recipe", "dungeon", "--simulator", &mines.recipe, "-o", &held]);
    mines.scratch.write("by-path.ron", r#"(format: 1, kind: "dungeon", simulator: "mines.ron")"#);
    for recipe in [&held, &by_path] {
        assert_eq!(csv_rows(&stdout(&["playtest", recipe, "--seed", "4"])), plays);
    }
    assert!(texts(&["check", &held])[1].contains("did not learn from this simulator"));
    let report = json(&[
        "train",
        "director",
        &held,
        "--target",
        "dug",
        "--count",
        "30",
        "--include-failed",
        "--json",
        "-o",
        &model,
    ]);
    assert_eq!((&report["rows"], &report["target"]), (&json!(60), &json!("dug")));
    assert!(!texts(&["generate", &held, "--model", &model, "--intensity", "high"])[1].contains("stale"));

    // A game loads such a recipe, and generates from it as ever.
    assert_eq!(Recipe::load(&held).unwrap().generate(4).unwrap().id().to_string(), level["id"]);
    assert!(
        stdout(&["campaign", &held, "--count", "2", "--playtest", "--bot", "rusher-novice"]).contains("rusher-novice")
    );
    refuses(1, &["playtest", "platformer", "--simulator", &mines.recipe], &["does not play platformer levels"]);
}

#[test]
fn kept_levels_ship_in_a_pack_that_a_game_loads_and_cannot_run() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    let (project, pack) = (project_of(&mines), mines.scratch.path("pack"));
    stdout(&["tune", &project, "--kept", "--target", "open=90..100"]);
    mines.take("pids");
    stdout(&["export", &project, "-o", &pack, "--with-json"]);
    stdout(&["check", &pack, &project]);

    let pack = Pack::load(pack).unwrap();
    let level = pack.level("Mines 1").unwrap();
    assert!(level.kind() == Kind::External && level.metric("open").unwrap() >= 90.0);
    assert_eq!(level.content().as_external().unwrap().data["ore"][3], 1_u64 << 40);
    let error = pack.recipe("Mines").unwrap().generate(1).unwrap_err();
    assert!(error.to_string().contains("only Levelwright's editor and command line run programs"));
    assert!(Recipe::load(&mines.recipe).unwrap().generate(1).is_err() && mines.take("pids").is_empty());
}

#[test]
fn content_is_stored_up_to_its_limit_of_nesting() {
    let Some(mines) = Mines::connect(json!({"fault": "deep"})) else { return };
    let level = Level::from_ron(stdout(&["generate", &mines.recipe])).unwrap();
    assert_eq!(Level::from_json(level.to_json()).unwrap(), level);
    stdout(&["check", &project_of(&mines)]);
    mines.set_up(json!({"fault": "deeper"}));
    refuses(1, &["generate", &mines.recipe, "--seed", "1"], &["32 levels of nesting"]);
    replace(&mines.recipe, "[\n        \"python3\",\n        \"mines.py\",\n    ]", "\"python3 mines.py\"");
    refuses(1, &["params", &mines.recipe], &["mines.ron:4", "a list of arguments"]);
}
