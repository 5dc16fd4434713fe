//! `select`, `train rating` and `predict`.

use std::collections::BTreeSet;

use levelwright::{Kind, Recipe};
use serde_json::Value;

use crate::support::{Scratch, csv_rows, joined, json_lines, noise, quick_flags, quick_recipe, refuses, stdout};

fn report(args: &[&str]) -> Value {
    json_lines(&[&["train", "rating", "--json"], args].concat()).remove(0)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Six inputs from 0 to 1, and `score`.
fn planted(rows: usize, score: impl Fn(usize, [f64; 6]) -> f64) -> String {
    let row = |row| {
        let inputs = [0, 1, 2, 3, 4, 5].map(|column| (noise(row, column) * 1000.0).round() / 1000.0);
        inputs.into_iter().chain([score(row, inputs)]).map(|number| number.to_string()).collect()
    };
    joined(
        &[["a", "b", "c", "d", "e", "f", "score"].map(str::to_owned).to_vec()]
            .into_iter()
            .chain((0..rows).map(row))
            .collect::<Vec<_>>(),
        ",",
    )
}

#[test]
fn the_selected_30_cover_the_metrics_better_than_any_of_20_random_sets() {
    for &kind in Kind::ALL {
        let (recipe, flags) = (quick_recipe(kind), quick_flags(kind));
        let metrics = |seed| {
            recipe
                .generate(seed)
                .unwrap()
                .metrics()
                .filter(|(key, _)| !key.starts_with("p_"))
                .map(|(_, value)| value)
                .collect()
        };
        let mut points: Vec<Vec<f64>> = (0..400).map(metrics).collect();
        for column in 0..points[0].len() {
            let mean = points.iter().map(|point| point[column]).sum::<f64>() / 400.0;
            let deviation = (points.iter().map(|point| (point[column] - mean) * (point[column] - mean)).sum::<f64>()
                / 400.0)
                .sqrt();
            points.iter_mut().for_each(|point| point[column] = (point[column] - mean) / deviation.max(1e-6));
        }
        let distance = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt();
        let remoteness = |set: &BTreeSet<usize>| {
            points
                .iter()
                .map(|point| set.iter().map(|&seed| distance(point, &points[seed])).fold(f64::MAX, f64::min))
                .sum::<f64>()
        };

        let select = |threads| {
            stdout(&[&["select", kind.name(), "--keep", "30", "--count", "400", "--threads", threads], flags].concat())
        };
        let (selected, sample) = (select("1"), stdout(&[&["sample", kind.name(), "--count", "400"], flags].concat()));
        assert!(
            selected == select("3") && selected.lines().all(|line| sample.lines().any(|row| row == line)),
            "{kind:?}"
        );
        let selected: BTreeSet<usize> = csv_rows(&selected).iter().map(|row| row["seed"].parse().unwrap()).collect();
        assert_eq!(selected.len(), 30);
        assert!(
            (0..20)
                .all(|set| remoteness(&selected)
                    < remoteness(&(0..30).map(|place| (set * 19 + place * 13) % 400).collect())),
            "{kind:?}"
        );
    }
    refuses(1, &["select", "gun", "--keep", "50", "--count", "20"], &["--keep 50"]);
    assert_eq!(stdout(&["select", "platformer/calibration", "--keep", "5", "--count", "20"]).lines().count(), 2);
}

#[test]
fn the_regressions_recover_planted_functions_and_a_saved_model_predicts_them() {
    let scratch = Scratch::new();
    let (line, model) =
        (scratch.write("line.csv", planted(300, |_, [a, b, ..]| 40.0 + 3.0 * a - 2.0 * b)), scratch.path("model.ron"));
    let fitted = report(&[&line, "--target", "score", "-o", &model]);
    assert!(
        fitted["method"] == "linear" && number(&fitted["held_out_r2"]) > 0.9999 && fitted["rows"] == 300,
        "{fitted}"
    );
    assert!(number(&fitted["fits"]["forest"]) > 0.8 && number(&fitted["fits"]["boosted"]) > 0.9, "{fitted}");
    let unseen = scratch.write("unseen.csv", "F;E;D;C;B;A\n0;0;0;0;0,5;2\n");
    assert!(
        (csv_rows(&stdout(&["predict", &model, &unseen]))[0]["prediction"].parse::<f64>().unwrap() - 45.0).abs() < 1e-3
    );

    let curve = planted(800, |row, [a, b, c, ..]| {
        8.0 * (a - 0.5) * (a - 0.5) + f64::from(b > 0.6 && c > 0.4) + 0.2 * noise(row, 9)
    });
    let curve = scratch.write("curve.csv", curve);
    let fitted = report(&[&curve, "--target", "score", "-o", &model]);
    assert!(
        number(&fitted["fits"]["linear"]) < 0.3
            && number(&fitted["fits"]["forest"]) > 0.8
            && number(&fitted["fits"]["boosted"]) > 0.93,
        "{fitted}"
    );
    let errors = csv_rows(&stdout(&["predict", &model, &curve]))
        .into_iter()
        .map(|row| (row["prediction"].parse::<f64>().unwrap() - row["score"].parse::<f64>().unwrap()).abs());
    assert!(errors.sum::<f64>() / 800.0 < 0.1);
    assert_eq!(report(&[&curve, "--target", "score", "--threads", "1"]), fitted);
}

#[test]
fn shuffled_ratings_explain_nothing_even_when_each_level_has_many_rows() {
    let scratch = Scratch::new();
    for shuffle in 0..5 {
        let csv = planted(200, |row, _| (1.0 + 6.0 * noise(row, 10 + shuffle)).floor());
        let repeated = csv.clone() + &csv.split_once('\n').unwrap().1.repeat(4);
        let fitted = report(&[&scratch.write("shuffled.csv", repeated), "--target", "score"]);
        assert!(
            number(&fitted["held_out_r2"]) < 0.05
                && fitted["levels"] == 200
                && fitted["notes"].to_string().contains("do not trust"),
            "{fitted}"
        );
    }
}

#[test]
fn each_cleaning_rule_is_optional_and_counted_and_levels_get_their_t_interval() {
    let mut csv = "player,seed,rating,skipped,size\n".to_owned();
    let mut add = |player: &str, levels: usize, rating: fn(usize) -> usize| {
        csv.extend(
            (0..levels)
                .map(|seed| format!("{player},{seed},{},{},{seed}\n", rating(seed), player == "kind" && seed == 15)),
        );
    };
    add("harsh", 16, |seed| 1 + seed % 3);
    add("kind", 16, |seed| 4 + seed % 3);
    add("bored", 16, |_| 3);
    add("brief", 4, |seed| 1 + seed);
    let (scratch, dropped) = (Scratch::new(), |report: &Value| {
        report["dropped"].as_object().unwrap().values().map(number).collect::<Vec<_>>()
    });
    let survey = scratch.write("survey.csv", csv);

    let cleaned = report(&[&survey, "--clean"]);
    assert_eq!(
        (dropped(&cleaned), &cleaned["rows"], &cleaned["players"]),
        (vec![4.0, 1.0, 16.0, 6.0], &25.into(), &2.into())
    );
    // Normalised, the harsh and the kind player agree.
    assert_eq!(
        cleaned["level_means"][1],
        serde_json::json!({"level": "4", "ratings": 2, "mean": 3.5, "interval": [3.5, 3.5]})
    );
    assert_eq!(dropped(&report(&[&survey, "--clean=warm-up"])), [12.0]);

    // 1, 4, 3 and 1 have a deviation of 1.5, and t is 3.182 with three degrees of freedom.
    let raw = report(&[&survey, "--raw"]);
    assert!(
        raw["rows"] == 52
            && raw["level_means"][0]["mean"] == 2.25
            && (number(&raw["level_means"][0]["interval"][1]) - 2.25 - 3.182 * 0.75).abs() < 1e-3
    );
}

#[test]
fn ratings_join_levels_by_seed_or_id_and_become_a_metric_of_the_recipe() {
    let (scratch, recipe) = (Scratch::new(), Recipe::preset("platformer").unwrap());
    let levels: Vec<_> = (0..40).map(|seed| recipe.generate(seed).unwrap()).collect();
    let taste = |level: &levelwright::Level| (1.0 + 25.0 * level.metric("moving_ratio").unwrap()).round().min(6.0);
    let by_seed = scratch.write(
        "seeds.csv",
        levels.iter().fold("Seed;Player;Rating\n".to_owned(), |csv, level| {
            csv + &format!("{};a;{}\n", level.seed(), taste(level))
        }),
    );
    let by_id = levels.iter().fold("id,player,rating\n000000000000,a,1\n".to_owned(), |csv, level| {
        csv + &format!("{},a,{}\n", level.id(), taste(level))
    });
    let model = scratch.path("rating.ron");
    let fitted = report(&[&by_seed, "--levels", "platformer", "-o", &model]);
    assert!(number(&fitted["held_out_r2"]) > 0.8 && number(&fitted["fits_with_bots"]["linear"]) > 0.6, "{fitted}");
    let joined_by_id = report(&[&scratch.write("ids.csv", by_id), "--levels", "platformer"]);
    assert!(joined_by_id["fits"] == fitted["fits"] && joined_by_id["notes"].to_string().contains("`000000000000`"));

    assert!(!stdout(&["sample", "platformer", "--count", "1"]).contains("predicted_rating"));
    let rated = scratch.write("rated.ron", stdout(&["recipe", "platformer", "--model", &model]));
    let sample = scratch.write("sample.csv", stdout(&["sample", &rated, "--seed", "500", "--count", "40"]));
    let mut error = 0.0;
    for row in csv_rows(&stdout(&["predict", &model, &sample])) {
        assert_eq!(row["prediction"], row["predicted_rating"]);
        error += (row["prediction"].parse::<f64>().unwrap()
            - taste(&recipe.generate(row["seed"].parse().unwrap()).unwrap()))
        .abs()
            / 40.0;
    }
    assert!(error < 0.6, "{error}");

    refuses(1, &["sample", "gun", "--model", &model], &["no measured metric of this gun"]);
    refuses(1, &["train", "rating", &by_seed], &["--levels"]);
    refuses(
        1,
        &["train", "rating", &scratch.write("seven.csv", "seed,rating\n1,7\n"), "--levels", "gun"],
        &["row 2", "not from 1 to 6"],
    );
    refuses(1, &["train", "rating", &scratch.write("few.csv", "x,rating\n1,2\n2,3\n")], &["too few levels"]);
}
