//! Files that the first release wrote, in `tests/released/`. They open whole, and give what they gave then.
//!
//! Neither the files nor the ids and predictions beside them may ever be written anew.

use levelwright::waves::WaveDirector;
use levelwright::{Director, Kind, Level, Pack, Recipe};
use serde_json::Value;

use crate::support::{csv_rows, file_names, fixture, json, json_lines, released, stdout, tree};

fn path(name: &str) -> String {
    fixture(&format!("released/format-1/{name}"))
}

/// The words of each line of a list.
fn listed(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(path(name)).unwrap();
    text.lines().map(|line| line.split(' ').map(str::to_owned).collect()).collect()
}

fn first_ids(recipe: &Recipe) -> Vec<String> {
    (0..3).map(|seed| recipe.generate(seed).unwrap().id().to_string()).collect()
}

#[test]
fn every_released_preset_gives_the_same_levels() {
    let lines = listed("recipe-levels.txt");
    assert_eq!(lines.len(), file_names(path("recipes")).len());
    for line in lines {
        let recipe = Recipe::load(path(&format!("recipes/{}.ron", line[0]))).unwrap();
        assert_eq!(first_ids(&recipe), line[1..], "{}", line[0]);
    }
}

#[test]
fn the_released_projects_recipes_and_campaign_give_the_same_levels_from_the_project_and_from_its_pack() {
    let (project, pack) = (path("project/game.ron"), Pack::load(path("pack")).unwrap());
    let ids =
        |levels: &[Value]| levels.iter().map(|level| level["id"].as_str().unwrap().to_owned()).collect::<Vec<_>>();
    for line in listed("project-levels.txt") {
        let levels = json_lines(&["generate", &project, "--recipe", &line[0], "--count=3", "--format=json"]);
        assert_eq!(ids(&levels), line[1..], "{}", line[0]);
        assert_eq!(first_ids(pack.recipe(&line[0]).unwrap()), line[1..], "{}", line[0]);
    }

    let report = json(&["campaign", &project, "--json"]);
    for (index, line) in listed("campaign-levels.txt").into_iter().enumerate() {
        let offers = ["dungeons", "guns"].map(|key| ids(report["stages"][index][key].as_array().unwrap()));
        assert_eq!(offers.concat(), line);
        let stage = pack.campaign("Dungeon").unwrap().stage(index).unwrap();
        let packed: Vec<_> = stage.dungeons.iter().chain(&stage.guns).map(|level| level.id().to_string()).collect();
        assert_eq!(packed, line);
    }
}

#[test]
fn the_released_project_opens_whole_and_its_plays_replay() {
    let (scratch, project, folder) = released();
    let before = tree(scratch.path(""));
    // `check` replays each play, and fails on any file that it skips.
    stdout(&["check", &project, &path("pack")]);
    assert_eq!(json(&["refresh", &project, "--json"])["levels"], serde_json::json!([]));
    assert_eq!(stdout(&["ratings", &project]), std::fs::read_to_string(path("ratings.csv")).unwrap());
    for kind in Kind::ALL.iter().filter(|&&kind| ![Kind::Gun, Kind::Flow].contains(&kind)) {
        assert_eq!(csv_rows(&stdout(&["plays", &project, "--kind", kind.name()])).len(), 1, "{kind:?}");
    }
    assert!(tree(scratch.path("")) == before);

    stdout(&["export", &project, "-o", &folder]);
    let (old, new) = (Pack::load(path("pack")).unwrap(), Pack::load(&folder).unwrap());
    assert!(old.recipes().eq(new.recipes()) && old.levels().len() == 11 && new.levels().len() == 11);
    // That gun now ships under the name that its designer gave it.
    for level in old.levels().iter().filter(|level| level.name() != Some("Old Faithful")) {
        assert_eq!(new.level_by_id(level.id()).unwrap().content(), level.content());
    }
}

#[test]
fn each_released_level_is_written_back_as_it_was() {
    for (name, bytes) in tree(path("pack/levels")).into_iter().filter(|(name, _)| name.ends_with(".ron")) {
        let written = Level::from_ron(&bytes).unwrap().to_ron();
        let lines = written.lines().filter(|line| !line.starts_with("    checksum:"));
        assert!(lines.eq(String::from_utf8(bytes).unwrap().lines()), "{name}");
    }
}

#[test]
fn the_released_models_predict_as_they_did() {
    for line in listed("models/predictions.txt") {
        let rows =
            csv_rows(&stdout(&["predict", &path(&format!("models/{}.ron", line[0])), &path("models/inputs.csv")]));
        let column = if line[0] == "rating" { "prediction" } else { "p_high" };
        assert_eq!(rows.iter().map(|row| &*row[column]).collect::<Vec<_>>(), line[1..]);
    }
    let text = |name: &str| std::fs::read_to_string(path(&format!("models/{name}.ron"))).unwrap();
    assert_eq!(Director::from_ron(text("forest")).unwrap().to_ron(), text("forest"));
    assert_eq!(WaveDirector::from_ron(text("wave-director")).unwrap().to_ron(), text("wave-director"));
}
