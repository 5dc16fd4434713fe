//! Directed campaigns, on the command line and in a game.

use levelwright::{Campaign, Intensity, Recipe};
use serde_json::Value;

use crate::support::{csv_rows, json_lines, refuses, stdout};

fn stages(flags: &[&str]) -> Vec<Value> {
    json_lines(&[&["campaign", "dungeon", "--json"], flags].concat())[0]["stages"].as_array().unwrap().clone()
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
    let flags = ["campaign", "dungeon", "--playtest", "--runs", "4"];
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
