//! Training a director, predicting with it, and directing levels.

use std::collections::BTreeMap;

use levelwright::{Director, ErrorKind, Intensity, Level, Recipe};
use serde_json::Value;

use crate::support::{Scratch, csv_rows, joined, json_lines, noise, planted_plays, refuses, stdout};

fn train(scratch: &Scratch, csv: &str, flags: &[&str]) -> Value {
    let (plays, model) = (scratch.write("plays.csv", csv), scratch.path("model.ron"));
    json_lines(&[&["train", "director", &plays, "-o", &model, "--json"], flags].concat()).remove(0)
}

fn number(report: &Value, key: &str) -> f64 {
    report[key].as_f64().unwrap()
}

#[test]
fn a_planted_rule_is_recovered() {
    let scratch = Scratch::new();
    for flags in [&[][..], &["--forest"]] {
        let report = train(&scratch, &joined(&planted_plays(1500), ","), flags);
        assert!(number(&report, "held_out_accuracy") > 0.93 && number(&report, "baseline_accuracy") < 0.35, "{report}");
        assert!(
            report["importance"]["traps"] == 100.0
                && report["rows"] == 1500
                && report["source"]["played_by"] == "people"
        );
        let asked = scratch.write("asked.csv", "coins,traps,ramp_height\n9,19,3.8\n9,19,4.2\n9,20,1\n9,,1\n");
        let rows = csv_rows(&stdout(&["predict", &scratch.path("model.ron"), &asked]));
        assert_eq!(
            rows.iter().map(|row| &row["prediction"]).collect::<Vec<_>>(),
            ["low", "medium", "high", ""],
            "{flags:?}"
        );
    }
    refuses(1, &["generate", "dungeon", "--model", &scratch.path("model.ron")], &["model.ron", "needs `coins`"]);
}

#[test]
fn with_scores_shuffled_accuracy_falls_to_the_baseline() {
    let scratch = Scratch::new();
    let text = stdout(&["playtest", "dungeon", "--count", "300"]);
    let real = train(&scratch, &text, &[]);
    assert!(number(&real, "held_out_accuracy") > number(&real, "baseline_accuracy") + 0.06, "{real}");
    assert!(real["source"]["played_by"] == "bots" && real["importance"].as_object().unwrap().len() == 16);
    assert_eq!(number(&real, "rows") + number(&real, "rows_left_out"), 2700.0);

    let mut rows: Vec<Vec<String>> = text.lines().map(|line| line.split(',').map(str::to_owned).collect()).collect();
    let column = rows[0].iter().position(|key| key == "intensity_score").unwrap();
    for row in (2..rows.len()).rev() {
        let other = 1 + (noise(row, 0) * row as f64) as usize;
        (rows[row][column], rows[other][column]) = (rows[other][column].clone(), rows[row][column].clone());
    }
    for flags in [&[][..], &["--forest"]] {
        let shuffled = train(&scratch, &joined(&rows, ","), flags);
        assert!(
            (number(&shuffled, "held_out_accuracy") - number(&shuffled, "baseline_accuracy")).abs() < 0.04,
            "{shuffled}"
        );
    }
}

#[test]
fn scaling_one_players_scores_by_ten_changes_no_label() {
    let (scratch, mut plays) = (Scratch::new(), planted_plays(300));
    let trained = |plays: &[Vec<String>]| {
        let confusion = train(&scratch, &joined(plays, ","), &[])["confusion"].clone();
        let model = std::fs::read_to_string(scratch.path("model.ron")).unwrap();
        (confusion, model[model.find("quality").unwrap()..].to_owned())
    };
    let before = trained(&plays);
    for play in plays.iter_mut().filter(|play| play[0] == "Zoë") {
        play[5] = (play[5].parse::<f64>().unwrap() * 10.0).to_string();
    }
    assert_eq!(trained(&plays), before);
}

#[test]
fn too_little_to_learn_from_is_explained() {
    let scratch = Scratch::new();
    let refused = |rows: &[Vec<String>], flags: &[&str], code, words: &[&str]| {
        let plays = scratch.write("plays.csv", joined(rows, ","));
        refuses(code, &[&["train", "director", &plays, "-o", &scratch.path("model.ron")], flags].concat(), words);
    };
    let with = |columns: &[usize], cell: &str| {
        let mut plays = planted_plays(90);
        plays[1..].iter_mut().for_each(|play| columns.iter().for_each(|&column| play[column] = cell.to_owned()));
        plays
    };
    refused(&planted_plays(12), &[], 1, &["plays.csv", "too few rows", "12", "20"]);
    refused(&planted_plays(0), &[], 1, &["too few rows"]);
    refused(&with(&[1], "L1"), &[], 1, &["too few levels"]);
    refused(&with(&[5], "7"), &[], 1, &["only one class", "`intensity_score`"]);
    refused(&with(&[2, 3, 4], "7"), &[], 1, &["every input column is constant"]);
    assert!(!std::path::Path::new(&scratch.path("model.ron")).exists());
    refused(&with(&[4], "7"), &[], 0, &["`coins` is constant"]);
    refused(
        &planted_plays(90),
        &["--target", "intensity_scor"],
        1,
        &["`intensity_scor` is missing", "did you mean `intensity_score`"],
    );
    refused(&planted_plays(90), &["--columns", "traps,lava"], 1, &["`lava` is missing"]);

    let ours = stdout(&["playtest", "dungeon", "--count", "20"]).replace("door_distance", "doors_apart");
    refuses(1, &["train", "director", &scratch.write("ours.csv", ours)], &["`door_distance` is missing"]);
    refuses(1, &["train", "director", &scratch.path("ours.csv"), "-o", &scratch.path("ours.csv")], &["own input"]);
}

#[test]
fn training_on_a_recipe_is_training_on_its_playtest_whatever_the_threads() {
    let scratch = Scratch::new();
    let model = |source: &str, threads| {
        let flags = [
            "--forest",
            "--threat",
            "--include-failed",
            "--target",
            "damage_taken",
            "--count",
            "60",
            "--threads",
            threads,
            "-o",
            "-",
        ];
        let model = stdout(&[&["train", "director", source], &flags[..]].concat());
        model[model.find("inputs").unwrap()..].to_owned()
    };
    let plays = scratch.write("plays.csv", stdout(&["playtest", "dungeon/halls", "--count", "60"]));
    let played = model("dungeon/halls", "1");
    assert!(played.contains("enemy_threat") && played == model("dungeon/halls", "8") && played == model(&plays, "2"));
}

#[test]
fn a_reloaded_model_predicts_the_same_as_the_levels_metrics_to_the_bit() {
    let scratch = Scratch::new();
    let path = scratch.path("forest.ron");
    stdout(&["train", "director", "dungeon", "--count", "100", "--forest", "-o", &path]);
    stdout(&["check", &path]);
    let (director, mut recipe) = (Director::load(&path).unwrap(), Recipe::preset("dungeon").unwrap());
    let plain = recipe.generate(3).unwrap();
    recipe.set_director(Director::from_ron(director.to_ron()).unwrap()).unwrap();
    assert_eq!(Recipe::from_ron(recipe.to_ron()).unwrap(), recipe);
    let level = recipe.generate(3).unwrap();
    assert!(level.id() == plain.id() && level.prediction() != plain.prediction());
    assert_eq!(level.prediction(), Some(director.predict(&plain).unwrap()));

    let sample = stdout(&["sample", "dungeon", "--model", &path]);
    let predicted =
        csv_rows(&stdout(&["predict", &path, &scratch.write("sample.csv", stdout(&["sample", "dungeon"]))]));
    for (sampled, predicted) in csv_rows(&sample).iter().zip(&predicted) {
        let odds = ["p_low", "p_medium", "p_high"].map(|key| sampled[key].parse::<f64>().unwrap());
        assert!((odds.iter().sum::<f64>() - 1.0).abs() < 1e-12 && sampled["p_high"] == predicted["p_high"]);
    }
    assert_eq!(predicted.len(), 100);
}

#[test]
fn a_damaged_or_newer_model_is_refused() {
    let ron = Director::default().to_ron();
    assert_eq!(
        Director::from_ron(ron.replacen("format: 1", "format: 2", 1)).unwrap_err().kind(),
        ErrorKind::NewerFormat
    );
    for (from, to) in [
        ("above: ", "above: 9999"),
        ("input: ", "input: 9"),
        ("totals: [", "totals: [1.0, "),
        ("least: 20.0", "least: NaN"),
    ] {
        let error = Director::from_ron(ron.replacen(from, to, 1)).unwrap_err().to_string();
        assert!(error.contains("damaged") || error.contains("finite"), "{to}: {error}");
    }
    assert!(Director::from_ron(&ron[..ron.len() / 2]).unwrap_err().to_string().contains("cut short"));
}

#[test]
fn a_level_with_no_parameters_is_predicted_from_its_content() {
    let level = Recipe::preset("dungeon").unwrap().generate(0).unwrap();
    let mut json: Value = serde_json::from_str(&level.to_json()).unwrap();
    json["params"] = serde_json::json!({});
    let prediction = Director::default().predict(&Level::from_json(json.to_string()).unwrap()).unwrap();
    assert!(prediction.probability(prediction.intensity()) >= 1.0 / 3.0);
    assert!(Director::default().predict(&Recipe::preset("gun").unwrap().generate(0).unwrap()).is_err());
}

#[test]
fn the_shipped_director_is_fresh_until_a_table_changes_and_says_when_it_settles_for_the_nearest() {
    let said = |flags: &[&str]| {
        String::from_utf8(
            crate::support::run(&[&["generate", "dungeon", "--pick-by=model", "--intensity"], flags].concat()).stderr,
        )
        .unwrap()
    };
    assert!(said(&["low"]).contains("plays by bots") && !said(&["low"]).contains("warning"));
    assert!(said(&["low", "--set", "species.hitman.health=500"]).contains("stale"));
    assert!(said(&["high", "--set", "max_floor=22", "--set", "tiles_per_enemy=150"]).contains("nearest"));
    refuses(1, &["generate", "gun", "--intensity", "low"], &["no director"]);

    let level = Recipe::preset("dungeon").unwrap().generate_directed(5, Intensity::High).unwrap();
    assert_eq!(
        stdout(&["generate", "dungeon", "--seed", "5", "--intensity", "HIGH", "--pick-by", "model"]),
        level.to_ron()
    );
    assert_eq!(stdout(&["generate", "dungeon", "--seed", &level.seed().to_string()]), level.to_ron());
}

#[test]
fn a_log_of_level_ids_is_joined_with_the_kept_levels_and_held_against_the_bots() {
    let scratch = Scratch::new();
    let project = scratch.path("game.ron");
    stdout(&["new", &project]);
    stdout(&["generate", "dungeon", "--seed", "100", "--count", "30", "-o", &scratch.path("game.levels")]);
    let plays =
        csv_rows(&stdout(&["playtest", "dungeon", "--seed", "100", "--count", "30", "--bot", "fighter-expert"]));
    let rows = plays.iter().map(|play| format!("{},tester,{}\n", play["id"], play["intensity_score"]));
    let log = format!("Level ID,Player,Intensity Score\nffffffffffff,tester,1\n{}", rows.collect::<String>());
    let report = train(&scratch, &log, &["--project", &project]);
    assert!(
        report["rows"] == 30 && report["rows_left_out"] == 1 && report["importance"]["floor_percent"].is_number(),
        "{report}"
    );
    let against = &report["bots_against_people"];
    assert!(against["levels"].as_array().unwrap().len() == 30 && number(against, "correlation") > 0.3, "{against}");
}

#[test]
fn directed_levels_land_in_their_third_far_more_often_than_chance() {
    let mut plays = Vec::new();
    for (intended, name) in ["low", "medium", "high"].into_iter().enumerate() {
        let seed = (1_000_000 + 1000 * intended).to_string();
        let rows = csv_rows(&stdout(&[
            "playtest",
            "dungeon",
            "--pick-by=model",
            "--intensity",
            name,
            "--count",
            "300",
            "--seed",
            &seed,
        ]));
        let completed = rows.into_iter().filter(|row| row["completed"] == "1");
        plays.extend(
            completed.map(|row| (intended, row["player"].clone(), row["intensity_score"].parse::<f64>().unwrap())),
        );
    }
    let mut misses: BTreeMap<&str, [f64; 3]> = BTreeMap::new();
    for (intended, bot, score) in &plays {
        let own = || plays.iter().filter(|play| play.1 == *bot);
        let below = own().map(|play| f64::from(play.2 < *score) + f64::from(play.2 == *score) / 2.0).sum::<f64>();
        let off = ((3.0 * below / own().count() as f64) as usize).abs_diff(*intended);
        [bot, "all"].into_iter().for_each(|who| misses.entry(who).or_default()[off] += 1.0);
    }
    let shares = |who: &str| misses[who].map(|plays| 100.0 * plays / misses[who].iter().sum::<f64>());
    // By chance a third are right, and two ninths are two off.
    assert!(shares("all")[0] > 50.0 && shares("all")[2] < 10.0);
    assert!(
        ["explorer-expert", "fighter-expert"].map(shares).iter().all(|shares| shares[0] >= 70.0 && shares[2] <= 3.0)
    );
}
