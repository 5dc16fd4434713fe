//! A program that changes after it was connected.

use serde_json::json;

use super::{project_of, texts};
use crate::support::{Mines, json, kept_file, refuses, stdout};

#[test]
fn connecting_again_lists_the_differences_and_keeps_the_designers_work() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    let edited =
        stdout(&["recipe", &mines.recipe, "--set=length=40..60", "--set=style=salt", "--set=picks.iron.power=7"]);
    mines.scratch.write(
        "mines.ron",
        edited.lines().filter(|line| !line.contains("folder:")).map(|line| format!("{line}\n")).collect::<String>(),
    );
    let params = json!([
        {"key": "style", "type": "choice", "options": ["salt", "gold"]},
        {"key": "length", "type": "int", "min": 4, "max": 50},
        {"key": "rubble", "type": "float", "min": 0, "max": 0.9, "default": 0.2},
    ]);
    let columns = json!([{"key": "power", "type": "int", "min": 1, "max": 900}]);
    let rows = json!([{"name": "bone", "power": 55}, {"name": "iron", "power": 104}, {"name": "laser", "power": 400}]);
    mines.set_up(json!({"describe": {"version": "2", "params": params, "tables": [{"key": "picks", "columns": columns, "rows": rows}]}}));

    let [_, said] = texts(&["connect", "-o", &mines.recipe, "--", "python3", "mines.py"]);
    for line in [
        r#"version: from "1" to "2""#,
        "params.length.max: from 60 to 50",
        "params.lit: removed",
        "tables.picks.rows.laser: added",
    ] {
        assert!(said.contains(line), "{line} in {said}");
    }
    let params = &json(&["params", &mines.recipe, "--json"])["params"];
    assert_eq!(
        [&params[0]["locked"], &params[1]["range"], &params[2]["range"]],
        [&json!("salt"), &json!([40, 50]), &json!([0.2, 0.2])]
    );
    assert_eq!(
        stdout(&["table", &mines.recipe, "picks"]).lines().skip(1).collect::<Vec<_>>(),
        ["bone,55", "iron,7", "laser,400"]
    );

    mines.set_up(json!({"describe": {"name": "quarry"}}));
    refuses(
        1,
        &["connect", "-o", &mines.recipe, "--", "python3", "mines.py"],
        &["the recipe of `mines`", "--overwrite"],
    );
}

#[test]
fn a_new_version_is_never_answered_from_the_old_cache_and_makes_kept_levels_stale() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    let project = project_of(&mines);
    let made_by = || json(&["generate", &mines.recipe, "--format", "json"])["content"]["data"]["by"].clone();
    assert_eq!(made_by(), "1");
    mines.set_up(json!({"describe": {"version": "2"}}));
    assert_eq!(made_by(), "2");

    let before = kept_file(&mines.scratch, "Mines 1");
    assert!(stdout(&["refresh", &project, "--dry-run"]).contains("1 stale"));
    mines.set_up(json!({"describe": {"version": "2"}, "fault": "crash"}));
    mines.scratch.write("mines.py", std::fs::read_to_string(mines.scratch.path("mines.py")).unwrap() + "\n");
    refuses(1, &["refresh", &project], &["`Mines 1`", "stays stale", "caved in"]);
    assert!(std::fs::read_to_string(&before).unwrap().contains(r#""by": "1""#));
    refuses(1, &["export", &project, "-o", &mines.scratch.path("pack")], &["is stale"]);

    mines.set_up(json!({"describe": {"version": "2"}}));
    assert!(stdout(&["refresh", &project]).contains("1 refreshed"));
    assert!(
        kept_file(&mines.scratch, "Mines 1") == before
            && std::fs::read_to_string(&before).unwrap().contains(r#""by": "2""#)
    );
    assert!(!texts(&["check", &project])[1].contains("stale"));
}

#[test]
fn answers_are_cached_unless_the_code_changes_or_has_no_version_or_does_not_repeat() {
    let asked = |mines: &Mines| {
        stdout(&["sample", &mines.recipe, "--count", "6"]);
        mines.take("requests").len()
    };
    let Some(mines) = Mines::connect(json!({})) else { return };
    assert_eq!([asked(&mines), asked(&mines)], [6, 0]);
    mines.scratch.write("mines.py", std::fs::read_to_string(mines.scratch.path("mines.py")).unwrap() + "\n");
    assert_eq!(asked(&mines), 6);

    let unversioned = Mines::connect(json!({"describe": {"version": null}})).unwrap();
    assert_eq!([asked(&unversioned), asked(&unversioned)], [6, 6]);

    mines.set_up(json!({"fault": "random"}));
    assert!(texts(&["connect", "-o", &mines.recipe, "--", "python3", "mines.py"])[1].contains("two different answers"));
    mines.take("requests");
    assert_eq!([asked(&mines), asked(&mines)], [6, 6]);
    assert_eq!(json(&["compare", &mines.recipe, &mines.recipe, "--paired", "--count", "9", "--json"])["test"], "welch");
}

#[test]
fn a_faulty_description_is_refused_with_its_place_and_nothing_is_written() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    let number = |min: f64, default| json!([{"key": "size", "type": "int", "min": min, "max": 5, "default": default}]);
    for (describe, words) in [
        (json!({"protocol": 2}), "protocol 2"),
        (json!({"name": ""}), "needs a `name`"),
        (json!({"params": number(9.0, json!(null))}), "`size`: its `min` of 9 is above"),
        (json!({"params": number(1.0, json!(7))}), "`size` cannot be 7"),
        (json!({"params": number(1.0, json!([]))}), "an empty list"),
        (json!({"params": [{"key": "size", "type": "text"}]}), "none of float, int, bool and choice"),
        (json!({"params": [{"key": "mode", "type": "choice"}]}), "1 to 64 `options`"),
        (json!({"metrics": ["floor"]}), "in `metrics`, entry 1"),
        (json!({"metrics": [{"key": "a"}, {"key": "A"}]}), "stands twice"),
        (json!({"metrics": [{"key": "seed"}]}), "uses the name `seed` itself"),
        (json!({"tables": [{"key": "a b"}]}), "a key starts with a letter"),
        (json!({"tables": [{"key": "t", "strength": "luck"}]}), "unknown result `luck`"),
        (json!({"results": []}), "`strength`"),
        (json!({"players": []}), "go together"),
        (json!({"concurrency": 0}), "from 1 to 1024"),
    ] {
        mines.set_up(json!({"describe": describe}));
        refuses(1, &["connect", "-o", &mines.scratch.path("new.ron"), "--", "python3", "mines.py"], &[words]);
        assert!(!std::fs::exists(mines.scratch.path("new.ron")).unwrap());
    }
}
