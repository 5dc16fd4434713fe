//! The `gun` kind, checked against the formula and the geometry.

use levelwright::Recipe;

use crate::support::{csv_rows, json_lines, refuses, stdout};

fn number(row: &std::collections::HashMap<String, String>, key: &str) -> f64 {
    row[key].parse().unwrap()
}

#[test]
fn for_10_000_guns_the_formula_gives_the_same_damage_a_second() {
    let guns = json_lines(&["generate", "gun/paper", "--count", "10000", "--format", "json"]);
    assert_eq!(guns.len(), 10_000);
    for level in guns {
        let gun = &level["content"];
        let field = |key: &str| gun[key].as_f64().unwrap();
        let volleys = if gun["burst"] == true { field("burst_shots") } else { 1.0 };
        let cycle =
            field("magazine") * (field("fire_delay") + (volleys - 1.0) * field("burst_delay")) + field("reload_delay");
        let dps = field("damage") * field("magazine") * volleys * field("bullets_per_shot") / cycle;
        assert!((dps - 20.0).abs() < 1e-9 && level["metrics"]["dps"] == 20, "{gun}");
        assert!(gun["name"].as_str().unwrap().split(' ').count() >= 3, "{gun}");
    }
}

#[test]
fn a_gun_with_its_own_damage_has_the_figures_worked_out_on_paper() {
    let mut recipe = Recipe::preset("gun/own").unwrap();
    let settings =
        [("damage", "7"), ("bullet_speed", "200"), ("spread", "0"), ("magazine", "4"), ("fire_delay", "0.3")];
    let burst = [("burst", "on"), ("burst_shots", "2"), ("burst_delay", "0.1"), ("reload_delay", "2.4")];
    settings.iter().chain(&burst).for_each(|(key, value)| recipe.set(key, value).unwrap());
    let level = recipe.generate(0).unwrap();
    // Eight bullets in each 4 s. Volleys leave at 0, 0.1, 0.4, 0.5, 0.8 and 0.9 s. The fifteenth kills,
    // and leaves 1.2 s into the second magazine.
    let expected = [
        ("dps", 14.0),
        ("bullets_per_second", 2.0),
        ("first_second_damage", 42.0),
        ("hit_rate_far", 1.0),
        ("time_to_kill", 5.225),
    ];
    for (key, value) in expected {
        assert!((level.metric(key).unwrap() - value).abs() < 1e-9, "{key}: {:?}", level.metric(key));
    }

    // A target with a radius of 0.4, the bullet's included, fills ±2.29° at ten tiles.
    recipe.set("spread", "10").unwrap();
    assert!((recipe.generate(0).unwrap().metric("hit_rate_far").unwrap() - 0.229).abs() < 0.02);
}

#[test]
fn effective_balance_makes_guns_equal_at_the_chosen_distance() {
    let rows = csv_rows(&stdout(&["sample", "gun/even", "--set", "balance_distance=10", "--set", "target_dps=30"]));
    assert!(rows.iter().all(|row| (number(row, "effective_dps_far") - 30.0).abs() < 1e-6 && number(row, "dps") > 30.0));
    let hopeless =
        ["--set", "star=on", "--set", "star_rotates=off", "--set", "star_separation=20", "--set", "bullets_per_shot=2"];
    refuses(1, &[&["generate", "gun/even"][..], &hopeless].concat(), &["hit rate", "star_separation"]);
}

#[test]
fn a_gun_is_marked_beaten_exactly_when_another_outdoes_it_at_every_distance() {
    let rows = csv_rows(&stdout(&["sample", "gun", "--count", "300", "--beaten"]));
    let lands = |row| ["near", "mid", "far"].map(|distance| number(row, &format!("effective_dps_{distance}")));
    for row in &rows {
        let outdoes =
            |other| lands(other) != lands(row) && (0..3).all(|place| lands(other)[place] >= lands(row)[place]);
        assert_eq!(row["beaten"] == "1", rows.iter().any(outdoes));
    }
    assert!(rows.iter().any(|row| row["beaten"] == "0") && rows.iter().any(|row| row["beaten"] == "1"));
}
