//! Directing by play, for a bot or a player, and fitting the bots to people.

use levelwright::{Aim, Intensity, LiveDirector, Recipe};
use levelwright_core::Cancel;

use crate::support::{Scratch, csv_rows, json, refuses, run, stdout};

fn said(args: &[&str]) -> String {
    String::from_utf8(run(args).stderr).unwrap()
}

#[test]
fn most_of_one_bots_plays_land_in_the_intended_third_on_any_number_of_threads() {
    let flags = ["playtest", "dungeon", "--for=explorer-expert", "--bot=explorer-expert", "--plays=75", "--runs=4"];
    let plays =
        |third: &str, threads: &str| stdout(&[&flags[..], &["--intensity", third, "--count=8", threads]].concat());
    let texts = ["low", "medium", "high"].map(|third| plays(third, "--threads=2"));
    assert_eq!(plays("low", "--threads=1"), texts[0]);
    let mut scores = Vec::new();
    for (intended, text) in texts.iter().enumerate() {
        let completed = csv_rows(text).into_iter().filter(|play| play["completed"] == "1");
        scores.extend(completed.map(|play| (play["intensity_score"].parse::<f64>().unwrap(), intended)));
    }
    scores.sort_by(|a, b| a.0.total_cmp(&b.0));
    let right = scores.iter().enumerate().filter(|(rank, (_, intended))| 3 * rank / scores.len() == *intended).count();
    assert!(scores.len() > 70 && right * 100 >= 75 * scores.len(), "{right} of {}", scores.len());
}

#[test]
fn a_pick_keeps_to_its_budget_and_its_seed_draws_it_again() {
    let recipe = Recipe::preset("dungeon").unwrap();
    for (budget, least) in [(300, 290), (1, 225)] {
        let (mut director, cancel) = (LiveDirector::new(recipe.clone()), Cancel::default());
        director.set_plays(budget);
        let level = director.direct(4, &Intensity::Medium.into(), None, &cancel).unwrap().level;
        assert!((least..=225.max(budget as usize)).contains(&cancel.spending().plays), "{budget}");
        assert_eq!(recipe.generate(level.seed()).unwrap(), level);
    }
}

#[test]
fn any_metric_of_any_kind_can_be_aimed_at_and_one_out_of_reach_is_named() {
    let mut director = LiveDirector::new(Recipe::preset("dungeon").unwrap());
    director.set_pool(100);
    let enemies = |aim: Aim| director.generate(0, aim).unwrap().metric("enemies").unwrap();
    let thirds =
        [Intensity::Low, Intensity::Medium, Intensity::High].map(|third| enemies(Aim::third("Enemies", third)));
    assert!(thirds[0] < thirds[1] && thirds[1] < thirds[2] && enemies(Aim::value("enemies", thirds[1])) == thirds[1]);
    assert!(director.generate(0, Aim::value("enemies", f64::NAN)).is_err());

    let flags = ["playtest", "platformer", "--for=novice", "--bot=novice", "--runs=40", "--aim"];
    let plays = csv_rows(&stdout(&[&flags[..], &["deaths=2"]].concat()));
    let deaths = plays.iter().map(|play| play["deaths"].parse::<f64>().unwrap()).sum::<f64>() / 40.0;
    assert!((1.0..3.0).contains(&deaths), "{deaths}");
    assert!(
        said(&["generate", "dungeon", "--aim", "path_length=9000"]).contains("no level came near `path_length=9000`")
    );
    refuses(1, &["generate", "dungeon", "--intensity=low", "--for=novise"], &["`novice`"]);
    refuses(2, &["generate", "dungeon", "--aim=enemies=4", "--for=novice"], &["does not depend on"]);
    refuses(2, &["generate", "dungeon", "--aim=enemies"], &["is no aim"]);
}

#[test]
fn three_results_show_which_bot_a_player_resembles() {
    let scratch = Scratch::new();
    for bot in ["rusher-novice", "fighter-expert", "explorer-expert"] {
        let log = stdout(&["playtest", "dungeon", "--count=3", "--seed=70", "--bot", bot]).replace(bot, "Ann");
        let found =
            said(&["generate", "dungeon", "--intensity=low", "--pool=2", "--like", &scratch.write("ann.csv", log)]);
        let resembled = found.lines().next().unwrap().strip_prefix("Those plays resemble ").unwrap();
        let share = resembled
            .split([',', '.'])
            .find_map(|part| part.trim().strip_prefix(bot)?.trim().strip_suffix('%')?.parse::<u32>().ok());
        // Three plays cannot always tell a bot from the next in skill, so it needs three times its even share.
        assert!(share >= Some(33), "{bot}: {found}");
    }
    let two = scratch.write("two.csv", "Player;Time in level\nann;12,5\nbo;80,25\n");
    refuses(1, &["generate", "dungeon", "--intensity=low", "--like", &two], &["ann and bo", "--player"]);
    assert!(
        said(&["generate", "dungeon", "--intensity=low", "--pool=2", "--like", &two, "--player=Ann"])
            .contains("typical ones of it. Plays of other sorts of level will mislead\nThose plays resemble rusher")
    );

    let mut director = LiveDirector::new(Recipe::preset("dungeon").unwrap());
    let level = Recipe::preset("dungeon").unwrap().generate(0).unwrap();
    assert!(
        director.observe(&level, [("kills", 1.0)]).is_err() && director.observe(&level, [("died", f64::NAN)]).is_err()
    );
    director.observe(&level, [("time_in_level", f64::MAX)]).unwrap();
    assert!((director.bots().iter().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
fn fitting_to_a_bot_with_hidden_skills_halves_the_held_out_error_and_too_few_plays_are_refused() {
    let scratch = Scratch::new();
    let hidden = [
        "--set=bots.average.timing_error=0.13",
        "--set=bots.average.hesitation=1.4",
        "--set=bots.average.exploring=0.1",
    ];
    let log = |count: &str| {
        let plays = stdout(&[&["playtest", "platformer", "--bot=average", "--runs=4", count], &hidden[..]].concat());
        scratch.write("plays.csv", plays.replace(",average,", ",Ann,"))
    };
    let table = scratch.path("bots.csv");
    let report = json(&["train", "bots", "platformer", &log("--count=60"), "--json", "-o", &table]);
    let (fit, held_out) = (&report["bots"][0], &report["bots"][0]["held_out"]);
    assert!(fit["verdict"] == "fitted" && fit["players"][0] == "Ann" && held_out["levels"] == 20, "{fit}");
    assert!(2.0 * held_out["error_after"].as_f64().unwrap() < held_out["error_before"].as_f64().unwrap(), "{fit}");
    let rows = csv_rows(&stdout(&["table", "platformer", "bots", "--input", &format!("bots={table}")]));
    let hesitation: f64 = rows.iter().find(|row| row["name"] == fit["bot"]).unwrap()["hesitation"].parse().unwrap();
    assert!((1.0..1.8).contains(&hesitation), "{fit}");

    refuses(
        1,
        &["train", "bots", "platformer", &log("--count=5")],
        &["too little data", "number 20 and their levels 5"],
    );
    refuses(
        1,
        &["train", "bots", "platformer", &log("--count=20"), "--set=path_length=5"],
        &["too little data", "neither kept"],
    );
    refuses(1, &["train", "bots", "gun", &log("--count=1")], &["no Bots table"]);
}

#[test]
fn a_new_model_reads_the_route_and_the_threat_and_reports_its_calibration() {
    let report = json(&["train", "director", "dungeon", "--count=60", "--json"]);
    assert!(report["importance"]["path_length"].is_number() && report["importance"]["enemy_threat"].is_number());
    let chances: u64 = report["calibration"].as_array().unwrap().iter().map(|bin| bin["count"].as_u64().unwrap()).sum();
    assert_eq!(chances, 3 * report["rows"].as_u64().unwrap());
}
