//! The designer's own metrics and rules.

use levelwright::{Kind, Level, Recipe};

use crate::support::{Scratch, csv_rows, json, quick_recipe, refuses, run, stdout};

#[test]
fn a_formula_is_a_metric_of_every_kind_and_a_rule_on_it_holds_through_a_file() {
    for &kind in Kind::ALL {
        let (mut recipe, key) = (quick_recipe(kind), kind.info().map_axes[0]);
        let plain: Vec<Level> = (0..9).map(|seed| recipe.generate(seed).unwrap()).collect();
        let mut values: Vec<f64> = plain.iter().map(|level| level.metric(key).unwrap()).collect();
        values.sort_by(f64::total_cmp);
        recipe.define_metric("doubled", &format!("2 * {key}")).unwrap();
        recipe.require(&format!("doubled <= {}", 2.0 * values[4])).unwrap();

        let loaded = Recipe::from_ron(recipe.to_ron()).unwrap();
        assert_eq!(loaded, recipe);
        for old in &plain {
            let level = loaded.generate(old.seed()).unwrap();
            assert!(
                level.metric(key).unwrap() <= values[4]
                    && level.metric("doubled") == level.metric(key).map(|value| 2.0 * value)
            );
            // A seed whose level meets the rule keeps it.
            assert_eq!(level.id() == old.id(), old.metric(key).unwrap() <= values[4], "{kind:?}");
        }
    }
}

#[test]
fn a_formula_reads_parameters_cells_predictions_plays_and_other_formulas() {
    let flags = [
        "--metric=total=area + player.health",
        "--metric=area=width*height",
        "--metric=sure=max(p_low, p_high)",
        "--metric=gap=fighter-expert.damage_taken-novice.damage_taken",
    ];
    let rows = csv_rows(&stdout(&[&["sample", "dungeon", "--count=4"], &flags[..]].concat()));
    for row in &rows {
        let number = |key: &str| row[key].parse::<f64>().unwrap();
        let novices = ["rusher", "explorer", "fighter"].map(|style| number(&format!("{style}-novice.damage_taken")));
        assert_eq!(number("total"), number("width") * number("height") + 100.0);
        assert_eq!(number("sure"), number("p_low").max(number("p_high")));
        assert!(
            (number("gap") - number("fighter-expert.damage_taken") + novices.iter().sum::<f64>() / 3.0).abs() < 1e-9
        );
    }
    assert_eq!(rows.len(), 4);
}

#[test]
fn a_formula_works_wherever_a_built_in_metric_does() {
    let metric = "--metric=per_room=enemies/rooms";
    assert_eq!(json(&["matters", "dungeon", metric, "--json"])["metric"], "per_room");
    assert_eq!(json(&["tune", "dungeon", metric, "--target=mean:per_room=..1", "--json"])["reached"], true);

    let scratch = Scratch::new();
    let path = scratch.write("own.ron", stdout(&["recipe", "dungeon", metric]));
    let compared = json(&["compare", &path, &path, "--set=tiles_per_enemy=20", "--count=40", "--json"]);
    assert!(
        compared["metrics"]
            .as_array()
            .unwrap()
            .iter()
            .any(|metric| metric["key"] == "per_room" && metric["changed"] == true)
    );
    assert_eq!(csv_rows(&stdout(&["select", "dungeon", "--metric=z=1/(chests-1)", "--count=60", "--keep=9"])).len(), 9);
    assert!(stdout(&["map", &path, "--across=per_room", "--count=1"]).lines().count() > 3);
}

#[test]
fn a_rule_on_the_bots_plays_rejects_draws() {
    let rows = csv_rows(&stdout(&[
        "playtest",
        "dungeon",
        "--require=rusher-novice.died=1",
        "--bot=rusher-novice",
        "--count=8",
    ]));
    assert!(rows.len() == 8 && rows.iter().all(|row| row["died"] == "1"));
}

#[test]
fn a_faulty_formula_gets_a_located_error_and_a_rule_that_nothing_meets_is_named() {
    let deep = format!("--metric=a={}1{}", "(".repeat(70), ")".repeat(70));
    for (flags, words) in [
        (&["--metric=a=1+enemeis"][..], &["the metric `a`, at column 3", "did you mean `enemies`"][..]),
        (&["--metric=a=1+b", "--metric=b=a"], &["column 3", "`a` depends on itself, through `b`"]),
        (&[&deep], &["column 66", "limit of 64"]),
        (&["--metric=enemies=1"], &["the name `enemies` is taken"]),
        (&["--metric=a b=1"], &["cannot name a metric"]),
        (&["--require=chests+1"], &["rule 1", "must compare"]),
        (&["--require=rooms>0", "--require=chests>900"], &["met the rule `chests>900` in 1000 draws"]),
        (
            &["--require=chests>1", "--require=chests<1"],
            &["every rule at once", "broke `chests>1`", "broke `chests<1`"],
        ),
    ] {
        refuses(1, &[&["generate", "dungeon"], flags].concat(), words);
    }

    let path = Scratch::new();
    let path = path.write("typed.ron", r#"(format: 1, kind: "dungeon", require: ["chets <= 2"])"#);
    assert!(Recipe::load(&path).unwrap().to_ron().contains("chets <= 2"));
    refuses(1, &["check", &path], &["did you mean `chests`"]);
}

#[test]
fn division_by_zero_is_a_missing_value_that_is_counted_and_never_written() {
    let metric = "--metric=per_chest=enemies/(chests-1)";
    let output = run(&["sample", "dungeon", metric, "--count=40"]);
    let rows = csv_rows(&String::from_utf8_lossy(&output.stdout));
    let missing = rows.iter().filter(|row| row["chests"] == "1").count();
    assert!(missing > 0 && rows.iter().all(|row| row["per_chest"].is_empty() == (row["chests"] == "1")));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("`per_chest` has no value for {missing} of 40")));

    let mut recipe = Recipe::preset("dungeon").unwrap();
    recipe.define_metric("never", "1 / 0").unwrap();
    let level = recipe.generate(0).unwrap();
    assert!(level.metric("never").is_none() && !(level.to_ron() + &level.to_json()).contains("never"));
    assert!(Level::from_ron(level.to_ron()).unwrap() == level && level == level.clone());
}

#[test]
fn formulas_and_cell_locks_follow_a_rename() {
    let mut recipe = Recipe::preset("dungeon").unwrap();
    recipe.define_metric("tough", "species.hitman.health + rusher-novice.died").unwrap();
    recipe.set_cell_limit(
        recipe.find_cells("species.hitman.health").unwrap()[0],
        Some(levelwright_runtime::CellLimit::Locked),
    );
    for (list, from, to) in [("species", "hitman", "Dark Knight"), ("bots", "rusher-novice", "rookie")] {
        recipe = recipe.renamed(&recipe.plan_rename(list, from, to).unwrap()).unwrap();
    }
    assert_eq!(recipe.formulas().metrics[0].text, "[species.Dark Knight.health] + rookie.died");
    assert!(recipe.formula_faults().is_empty() && recipe.to_ron().contains("\"species.Dark Knight.health\""));
}
