//! No verdict is given on answers that cannot carry it.

use serde_json::json;

use super::texts;
use crate::support::{Mines, json, run, stdout};

fn refusal(args: &[&str]) -> String {
    let output = run(args);
    assert!(!output.status.success(), "{args:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_row_whose_plays_fail_is_not_judged_and_the_others_are() {
    let Some(mines) = Mines::connect(json!({"describe": {"metrics": []}})) else { return };
    mines.set_up(json!({"describe": {"metrics": []}, "broken": "steel"}));
    let [said, _] = texts(&["balance", &mines.recipe, "--count", "40"]);
    assert!(said.contains("steel is not judged") && said.contains("dominant"), "{said}");
}

#[test]
fn a_strength_below_zero_is_refused_since_it_has_no_ratio_to_the_median() {
    let Some(mines) = Mines::connect(json!({"describe": {"metrics": []}, "toll": 1000})) else { return };
    let said = refusal(&["balance", &mines.recipe, "--count", "10"]);
    assert!(said.contains("`dug`"), "{said}");
}

#[test]
fn an_edit_of_a_module_beside_the_script_is_never_answered_from_the_cache() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    let asked = || {
        stdout(&["sample", &mines.recipe, "--count", "5"]);
        mines.take("requests").len()
    };
    asked();
    assert_eq!(asked(), 0);
    mines.scratch.write("rules.py", "GOLD = 2");
    assert_eq!(asked(), 5);
}

#[test]
fn scattered_failures_end_neither_a_run_nor_its_repeat_from_the_cache() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    mines.set_up(json!({"fault": "omit", "every": 9}));
    let sample = || json(&["compare", &mines.recipe, &mines.recipe, "--count", "120", "--json"]);
    let first = sample();
    assert!(first["failed_requests"].as_u64().unwrap() > 5, "{first}");
    assert_eq!(sample()["failed_requests"], first["failed_requests"]);
}

#[test]
fn a_program_that_does_not_repeat_only_now_and_then_is_found_out() {
    let Some(mines) = Mines::connect(json!({"fault": "random", "every": 4})) else { return };
    assert!(std::fs::read_to_string(&mines.recipe).unwrap().contains("repeatable: false"));
}

#[test]
fn a_report_names_the_version_that_it_measured() {
    let Some(mines) = Mines::connect(json!({"describe": {"version": "build 412"}})) else { return };
    let page = mines.scratch.path("report.html");
    stdout(&["report", &mines.recipe, "--budget", "300", "-o", &page]);
    let page = std::fs::read_to_string(page).unwrap();
    assert!(page.contains("mines, version build 412") && !page.contains("cached"));
}
