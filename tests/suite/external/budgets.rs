//! Every tool keeps to a budget, says so, and goes on from the cache.

use std::collections::BTreeSet;

use levelwright_tools::explore::tune::{Goal, Target};
use levelwright_tools::files::Overwrite;
use levelwright_tools::project::{OnDisk, Project, RecipeSlot};
use serde_json::json;

use super::texts;
use crate::support::{Mines, csv_rows, json, open_connected, refuses, run, stdout};

#[test]
fn every_tool_keeps_to_a_budget_of_plays_and_says_that_it_ran_out() {
    const BUDGET: usize = 300;
    let Some(mines) = Mines::connect(json!({"describe": {"version": null}})) else { return };
    let page = mines.scratch.path("report.html");
    let commands: &[(&[&str], usize)] = &[
        (&["generate", "--count", "5000", "--format", "json"], BUDGET),
        (&["sample", "--count", "5000", "--playtest"], BUDGET),
        (&["playtest", "--count", "5000"], BUDGET),
        (&["select", "--keep", "3"], BUDGET),
        (&["compare", &mines.recipe, "--set", "rubble=0.8"], BUDGET),
        (&["matters", "--metric", "open"], BUDGET),
        (&["matters", "--param", "rubble"], BUDGET),
        (&["suggest"], 40),
        (&["map"], BUDGET),
        (&["balance"], BUDGET),
        (&["rebalance"], 10 * BUDGET),
        (&["report", "-o", &page], BUDGET),
    ];
    for &(command, budget) in commands {
        let [_, said] =
            texts(&[&command[..1], &[&mines.recipe, "--budget", &budget.to_string()], &command[1..]].concat());
        let asked = mines.take("requests").len();
        // What is under way is finished, which may go a little over.
        assert!(
            (budget / 5..=budget + budget / 20).contains(&asked) && said.contains("the budget ran out"),
            "{command:?} asked {asked}: {said}"
        );
    }
    assert!(std::fs::read_to_string(page).unwrap().contains("the budget ran out"));
    refuses(
        1,
        &["tune", &mines.recipe, "--target", "open=1..2", "--budget", "10"],
        &["too small", "at least 48 plays"],
    );
    refuses(2, &["sample", &mines.recipe, "--budget", "soon"], &["a time such as 90s"]);
}

#[test]
fn stopped_work_goes_on_from_the_cache_and_ends_as_one_long_run_does() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    let sample = |flags: &[&str]| csv_rows(&stdout(&[&["sample", &mines.recipe, "--count", "100"], flags].concat()));
    let (first, second) = (sample(&["--budget", "40"]), sample(&["--budget", "40 plays"]));
    assert_eq!((first.len(), second.len(), &second[..]), (40, 80, &sample(&[])[..80]));
    mines.take("requests");

    let tune = ["tune", &mines.recipe, "--target", "open=25..55", "--far", "--json"];
    let mut asked = BTreeSet::new();
    let finished = (0..20).find_map(|_| {
        let (report, requests) = (json(&[&tune[..], &["--budget", "1500"]].concat()), mines.take("requests"));
        assert!(requests.len() <= 1500 && requests.iter().all(|request| !asked.contains(request)));
        asked.extend(requests);
        report.get("budget_ran_out").is_none().then_some(report)
    });
    assert!(asked.len() > 1500, "the tuning took several runs");
    assert_eq!((finished.unwrap(), mines.take("requests").len()), (json(&tune), 0));
}

#[test]
fn a_budget_holds_for_our_own_bots_too() {
    let [plays, said] = texts(&["playtest", "dungeon", "--count", "500", "--budget", "90"]);
    assert!(csv_rows(&plays).len() == 90 && said.contains("the budget ran out"));
}

#[test]
fn a_rebalancing_spends_what_its_search_left_on_confirming_and_a_second_run_confirms_further() {
    let Some(mines) = Mines::connect(json!({"describe": {"metrics": []}})) else { return };
    let rounds = || {
        let [said, _] = texts(&["rebalance", &mines.recipe, "--budget", "2000"]);
        let asked = mines.take("requests").len();
        assert!((1500..=2100).contains(&asked), "it asked {asked}");
        let before = said.split(" rounds").next().unwrap();
        before.rsplit(' ').next().unwrap().parse::<u32>().unwrap_or_else(|_| panic!("{said}"))
    };
    let (first, second) = (rounds(), rounds());
    assert!(second > first, "{first}, then {second}");
}

#[test]
fn a_target_that_the_budget_leaves_undecided_fails_the_check() {
    let Some(mines) = Mines::connect(json!({})) else { return };
    let slot = RecipeSlot::new("mines", open_connected(&mines.recipe));
    let goal = Goal { targets: vec![Target::parse("open=0..100").unwrap()], ..Goal::default() };
    let (mut project, path) = (Project::blank(), mines.scratch.path("game.ron"));
    project.slots = vec![RecipeSlot { goal: goal.into(), ..slot }];
    OnDisk::new(path.as_ref()).save(&project, 0, Overwrite::OnlyOurs).map_err(|_| "it is saved").unwrap();

    let short = run(&["check", &path, "--targets", "--budget", "5"]);
    let said = String::from_utf8([short.stdout, short.stderr].concat()).unwrap();
    assert!(!short.status.success() && said.contains("too few levels to decide"), "{said}");
    stdout(&["check", &path, "--targets"]);
}

#[test]
fn a_wave_director_takes_no_budget() {
    refuses(2, &["train", "waves", "waves", "--budget", "5s"], &["--generations"]);
}
