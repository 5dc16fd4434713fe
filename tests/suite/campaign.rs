//! Directed campaigns, on the command line and in a game.

use levelwright::{Campaign, Intensity, Pack, Recipe};
use serde_json::Value;

use crate::support::{
    Scratch, csv_rows, file_names, json, json_lines, refuses, released, replace, run, sample, stdout,
};

fn stages(flags: &[&str]) -> Vec<Value> {
    json_lines(&[&["campaign", "dungeon", "--json", "--pick-by=model"], flags].concat())[0]["stages"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn the_default_campaign_follows_the_papers_rhythm_and_curve_and_a_game_gets_the_same_stages() {
    let listed = stages(&["--seed", "7", "--count", "14"]);
    let campaign = Campaign::new(Recipe::preset("dungeon").unwrap(), Recipe::preset("gun").unwrap(), 7).unwrap();
    for (index, listed) in listed.iter().enumerate().rev() {
        let stage = campaign.stage(index).unwrap();
        assert_eq!(stage.intensity, [Intensity::Low, Intensity::Medium, Intensity::High][index % 3]);
        assert!(
            (stage.difficulty - (1.0 + (index / 3) as f64 / 9.0)).abs() < 1e-12
                && listed["intensity"] == stage.intensity.name()
        );
        for (key, levels) in [("dungeons", &stage.dungeons), ("guns", &stage.guns)] {
            let json: Vec<Value> = levels.iter().map(|level| serde_json::from_str(&level.to_json()).unwrap()).collect();
            assert!(
                json.len() == 3 && json[0] != json[1] && listed[key] == Value::Array(json),
                "{key} of stage {index}"
            );
        }
        for level in &stage.dungeons {
            assert_eq!(level.content().as_dungeon().unwrap().difficulty, stage.difficulty);
            assert_eq!(level.prediction().unwrap().intensity(), stage.intensity);
        }
    }
    assert_eq!(listed.len(), 14);
}

#[test]
fn the_rhythm_and_the_curve_can_be_given() {
    let stages = stages(&["--rhythm", "high,Low", "--difficulty", "0.5,2", "--count", "5", "--guns", "gun/shotguns"]);
    assert_eq!(
        stages.iter().map(|stage| &stage["intensity"]).collect::<Vec<_>>(),
        ["high", "low", "high", "low", "high"]
    );
    assert_eq!(
        stages.iter().map(|stage| stage["difficulty"].as_f64().unwrap()).collect::<Vec<_>>(),
        [0.5, 2.0, 2.0, 2.0 + 1.0 / 9.0, 2.0 + 1.0 / 9.0]
    );
    assert!(stages[0]["guns"][0]["content"]["bullets_per_shot"].as_u64().unwrap() >= 5);

    let mut campaign = Campaign::new(Recipe::preset("dungeon").unwrap(), Recipe::preset("gun").unwrap(), 0).unwrap();
    let rhythm = [
        Intensity::Low,
        Intensity::High,
        Intensity::Low,
        Intensity::Medium,
        Intensity::Low,
        Intensity::High,
        Intensity::High,
    ];
    campaign.set_rhythm(&rhythm);
    assert!((0..30).all(|index| campaign.stage(index).unwrap().intensity == rhythm[index % 7]));

    let long = self::stages(&["--rhythm", &format!("{}high", "low,".repeat(10)), "--pool", "1"]);
    assert!(long.len() == 11 && long[10]["intensity"] == "high");

    refuses(1, &["campaign", "dungeon", "--difficulty", "1,NaN"], &["`difficulty`"]);
    refuses(1, &["campaign", "dungeon", "--pool", "0"], &["`pool`"]);
    refuses(1, &["campaign", "dungeon", "--count", "5000"], &["limit of 200"]);
    refuses(1, &["campaign", "gun"], &["no director"]);
    refuses(1, &["campaign", "dungeon", "--set", "min_floor=90"], &["min_floor"]);
}

#[test]
fn bots_play_it_through_and_a_death_ends_their_first_life() {
    let flags = ["campaign", "dungeon", "--playtest", "--runs", "4", "--pick-by=model"];
    let text = stdout(&[&flags[..], &["--threads", "1"]].concat());
    assert_eq!(text, stdout(&flags));
    let plays = csv_rows(&text);
    assert_eq!(plays.len(), 4 * 9 * 9);
    for run in plays.chunks(9) {
        let survived = run.iter().take_while(|play| play["completed"] == "1").count();
        assert!(run.iter().enumerate().all(|(stage, play)| (play["first_life"] == "1") == (stage <= survived)));
    }
    let carries_gems = |play: &std::collections::HashMap<String, String>| {
        play["chests_opened"] != "0" && play["gems_collected"] == "0"
    };
    assert!(plays.iter().any(carries_gems) && !plays.iter().filter(|play| play["stage"] == "1").any(carries_gems));

    let played = json_lines(&[&flags[..], &["--json"]].concat()).remove(0)["bot_played"].clone();
    assert!(played["correlation_with_intensity"]["time_in_combat"].as_f64().unwrap() > 0.2, "{played}");
    assert!(
        played["plays"] == 324
            && played["preferences"]["picks"] == 324
            && played["survival"].as_array().unwrap().len() == 9
    );
}

/// Lists the ids of each stage's levels and guns.
fn ids(report: &Value) -> Vec<Vec<String>> {
    let of_stage = |stage: &Value| {
        let offers = ["dungeons", "levels", "guns"].into_iter().filter_map(|key| stage[key].as_array()).flatten();
        offers.map(|level| level["id"].as_str().unwrap().to_owned()).collect()
    };
    report["stages"].as_array().unwrap().iter().map(of_stage).collect()
}

#[test]
fn ten_platformer_levels_follow_a_rising_curve_of_novice_deaths_and_are_written_in_order() {
    let scratch = Scratch::new();
    let folder = scratch.path("run");
    let flags = ["--curve", "novice.deaths=1..9", "--count", "10", "--seed", "31", "--format", "ron", "-o", &folder];
    stdout(&[&["campaign", "platformer"], &flags[..]].concat());
    let deaths = |name: String| {
        let plays = csv_rows(&stdout(&["playtest", &format!("{folder}/{name}"), "--bot", "novice", "--runs", "40"]));
        plays.iter().map(|play| play["deaths"].parse::<f64>().unwrap()).sum::<f64>() / 40.0
    };
    let means: Vec<f64> = file_names(&folder).into_iter().map(deaths).collect();
    // Spearman's formula for ten values that all differ.
    let shift = |index: usize| means.iter().filter(|&&other| other < means[index]).count() as f64 - index as f64;
    let correlation = 1.0 - 6.0 * (0..10).map(|index| shift(index) * shift(index)).sum::<f64>() / 990.0;
    assert!(means.len() == 10 && correlation >= 0.9 && means[0] < 2.5 && means[9] > 7.5, "{means:?}");
}

#[test]
fn a_curve_that_is_out_of_reach_names_its_stages_and_neighbours_on_a_level_one_differ() {
    let output = run(&["campaign", "dungeon", "--curve", "path_length=40,5000,45,9000"]);
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("out of reach at stages 2 (") && said.contains(" for 5000) and 4 ("), "{said}");
    refuses(1, &["campaign", "platformer", "--curve", "novice.deths=1..2"], &["novice.deaths"]);

    // Every dungeon has the same chance of being picked for a metric that is always 0.
    let report = json(&["campaign", "dungeon", "--metric", "flat=0", "--curve", "flat=0", "--count", "4", "--json"]);
    let axis = Recipe::preset("dungeon").unwrap().kind().info().map_axes[0];
    let values: Vec<f64> = report["stages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|stage| stage["levels"][0]["metrics"][axis].as_f64().unwrap())
        .collect();
    assert!(values[0] > values[1] && values[1] < values[2] && values[2] > values[3], "{values:?}");
}

#[test]
fn a_stage_is_a_kept_level_or_of_another_recipe_offers_kept_guns_and_ships_in_order() {
    let (_scratch, project, folder) = sample();
    let campaign = |flags: &[&str]| json(&[&["campaign", &project, "--recipe", "Dungeon", "--json"], flags].concat());
    stdout(&["export", &project, "-o", &folder]);
    let pack = Pack::load(&folder).unwrap();
    let gun = pack.levels().iter().find(|level| level.content().as_gun().is_some()).unwrap();
    let guns = format!("1={}", gun.name().unwrap());
    let layout = [
        "--count=4",
        "--pool=2",
        "--stage=2=dungeon 1",
        "--stage=3=Crypt",
        "--stage=4=Platformer",
        "--stage-guns",
        &guns,
    ];
    let before = ids(&campaign(&[&layout[..], &["--save"]].concat()));
    assert_eq!(before[1][0], pack.level("Dungeon 1").unwrap().id().to_string());
    assert_eq!((before[0].len(), &before[0][3], before[3].len()), (4, &gun.id().to_string(), 3));

    let moved = ids(&campaign(&["--move", "3=1", "--save"]));
    assert_eq!(moved, [2, 0, 1, 3].map(|index| before[index].clone()));
    stdout(&["rename", &project, "recipe", "Crypt", "Tomb"]);
    stdout(&["export", &project, "-o", &folder]);
    let pack = Pack::load(&folder).unwrap();
    let shipped = pack.campaign("Dungeon").unwrap();
    for (index, listed) in moved.iter().enumerate() {
        let stage = shipped.stage(index).unwrap();
        assert_eq!(
            &Vec::from_iter(stage.levels().iter().chain(&stage.guns).map(|level| level.id().to_string())),
            listed
        );
    }
    assert_eq!((shipped.planned_stages(), shipped.stage(0).unwrap().levels()[0].recipe()), (4, Some("Tomb")));

    refuses(1, &["campaign", &project, "--stage", "1=Tombb"], &["`Tomb`"]);
    replace(&project, "Recipe(\"Tomb\")", "Recipe(\"Gone\")");
    refuses(1, &["check", &project], &["stage 1", "`Gone` is not in the project"]);
}

#[test]
fn a_locked_stage_never_changes_whatever_else_is_edited() {
    let (_scratch, project, folder) = sample();
    let flags = ["campaign", &project, "--recipe", "Dungeon", "--json"];
    let campaign = |more: &[&str]| json(&[&flags[..], more].concat())["stages"].clone();
    let before = campaign(&["--count=2", "--pool=2", "--lock=2", "--save"]);
    for edits in [
        &["--seed=9", "--pool=3", "--offers=1", "--for=novice", "--pick-by=play"][..],
        &["--rhythm=high", "--difficulty=2,2", "--guns=gun/shotguns"],
        &["--set=width=30", "--set=species.hitman.health=500", "--set=difficulty=1.5"],
    ] {
        let after = campaign(edits);
        assert!(after[1] == before[1] && after[0] != before[0], "{edits:?}");
    }
    assert_eq!(campaign(&["--curve=enemies=5..50"])[1]["levels"], before[1]["dungeons"]);
    for (change, cause) in
        [("--reroll=2", "is locked"), ("--stage=2=Crypt", "is locked"), ("--count=1", "leave out stage 2")]
    {
        refuses(1, &[&flags[..], &[change, "--save"]].concat(), &[cause, "--unlock 2"]);
    }

    stdout(&["export", &project, "-o", &folder]);
    let shipped = Pack::load(&folder).unwrap().campaign("Dungeon").unwrap().stage(1).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&shipped.dungeons[2].to_json()).unwrap(), before[1]["dungeons"][2]);
    assert!(!String::from_utf8(run(&["check", &project]).stderr).unwrap().contains("locked stage"));
    stdout(&["rename", &project, "species", "hitman", "sniper"]);
    let renamed = campaign(&[])[1].clone();
    assert_eq!(renamed["dungeons"][0]["metrics"], before[1]["dungeons"][0]["metrics"]);
    let renamed = renamed.to_string();
    assert!(
        renamed.contains("sniper")
            && !renamed.contains("\"hitman\"")
            && renamed.contains(before[1]["dungeons"][0]["id"].as_str().unwrap())
    );
}

#[test]
fn a_stored_campaign_goes_by_the_model_and_a_new_one_by_play() {
    let said = |project: &str| {
        String::from_utf8(run(&["campaign", project, "--recipe=Dungeon", "--count=1", "--pool=2"]).stderr).unwrap()
    };
    let (old, new) = (released(), sample());
    assert!(said(&old.1).contains("The director predicts") && said(&new.1).contains("lets the bots play"));
}

#[test]
fn a_laid_out_campaign_that_cannot_be_built_does_not_ship_and_a_lock_keeps_its_difficulty() {
    let scratch = Scratch::new();
    let recipe = r#"(kind: "dungeon", ranges: {"difficulty": (0.6, 1.0)}, require: ["difficulty < 1.1"])"#;
    let project = scratch.write("game.ron", format!("(format: 1, recipes: {{\"D\": {recipe}}})"));
    let flags = ["campaign", &project, "--json", "--save"];
    json(&[&flags[..], &["--curve=enemies=3,4", "--pool=2", "--lock=1"]].concat());
    let folder = scratch.path("pack");
    stdout(&["export", &project, "-o", &folder]);
    assert_eq!(Pack::load(&folder).unwrap().campaign("D").unwrap().stage(0).unwrap().difficulty, 0.8);
    let text = std::fs::read_to_string(&project).unwrap();
    let (before, after) = text.rsplit_once("difficulty: 1.0").unwrap();
    scratch.write("game.ron", format!("{before}difficulty: 2.0{after}"));
    refuses(1, &["export", &project, "-o", &folder], &["in its campaign, stage 2"]);
}
