//! The director's card and its training page.

use egui::{Key, Modifiers};
use levelwright_shooter::director::{Director, Intensity};

use super::driver::Editor;

fn shown_prediction(editor: &Editor) -> bool {
    let prediction = editor.recipe().director().unwrap().predict(&editor.level()).unwrap();
    let label = |&intensity: &Intensity| {
        format!("Predicted {}: {:.0}%", intensity.name(), 100.0 * prediction.probability(intensity))
    };
    Intensity::ALL.iter().all(|intensity| editor.shows(&label(intensity)))
}

#[test]
fn the_prediction_follows_the_sliders_and_says_why_from_what_and_when_not_to_trust_it() {
    let mut editor = Editor::start();
    assert!(shown_prediction(&editor) && editor.shows("bot-trained") && editor.shows("Predicted high histogram"));
    assert!(
        editor.shows("Because of: floor ")
            && editor.shows(" one enemy in ")
            && !editor.shows("Stale")
            && !editor.shows("Outside its")
    );
    let before = editor.level().prediction();
    editor.enter("Tiles per enemy value", "400");
    assert!(
        editor.level().prediction() != before
            && shown_prediction(&editor)
            && editor.shows("Outside its experience: tiles per enemy")
    );

    assert!(editor.shows("Bots scored "));
    editor.click("Pick for");
    editor.click("Pick for: the model, with no plays");
    for &intensity in Intensity::ALL {
        editor.click_containing(&format!("Predicted {}: ", intensity.name()));
        assert_eq!(editor.level().prediction().unwrap().intensity(), intensity);
    }
    editor.command("edit species");
    editor.enter("Health of hitman, most", "500");
    assert!(editor.shows("Stale") && editor.shows("Bots") && !editor.shows("Because of"));
}

#[test]
fn the_director_picks_by_play_for_a_bot_and_aims_at_any_metric() {
    let mut editor = Editor::start();
    let mut director = levelwright_runtime::LiveDirector::new(editor.recipe());
    director.play_for("rusher").unwrap();
    let expected = director.generate(editor.level().seed, Intensity::Low).unwrap();
    editor.click("Pick for");
    editor.click("Pick for: rusher");
    editor.click_containing("Predicted low: ");
    assert_eq!(editor.level().id, expected.id);

    editor.command("pick for any metric");
    editor.click("Metric to aim at");
    editor.click("Metric to aim at: Rooms");
    editor.enter("Value to aim at", "500");
    editor.click("Pick a level");
    assert!(editor.shows("None of the pool came near") && editor.level().id != expected.id);
}

#[test]
fn the_bots_are_fitted_to_a_dropped_log_and_too_few_plays_are_named() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    editor.click("Platformer");
    editor.command("fit the bots");
    editor.click("Fit the bots");
    assert!(editor.shows("There is too little data"));

    let (before, mut slow) = (editor.recipe(), editor.recipe());
    slow.set("bots.expert.hesitation", "2").unwrap();
    let (info, cancel) = (slow.schema().played().unwrap(), levelwright_core::Cancel::default());
    let (expert, time) = (info.bots.iter().position(|bot| bot == "expert").unwrap(), info.find_column("time").unwrap());
    let row = |seed| {
        let results = slow.play(&slow.generate(seed).unwrap(), expert, 0, &cancel).unwrap().results;
        format!("ann,{seed},{},{}\n", results[1], results[time])
    };
    let path = folder.path().join("log.csv");
    std::fs::write(&path, "player,seed,deaths,time\n".to_owned() + &(0..30).map(row).collect::<String>()).unwrap();
    editor.drop_file(&path);
    editor.click("Fit the bots");
    assert!(editor.shows("On 10 held-out levels its error is") && editor.recipe() == before);
    editor.click("Use these bots");
    assert!(editor.shows("In use") && editor.recipe() != before);
    editor.undo();
    assert_eq!(editor.recipe(), before);
}

#[test]
fn one_button_plays_and_retrains_and_the_director_is_saved_exported_and_undone() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    editor.command("edit weights");
    editor.enter("Reload of weights", "0");
    editor.click("Train…");
    assert!(
        editor.shows("Stale")
            && editor.shows("Played low, predicted high")
            && editor.shows("Predicted chances against how often they came true")
            && editor.shows("Importance of floor share: 100")
    );
    editor.enter("Levels to play", "40");
    editor.click("Target column");
    editor.click("Target: damage_taken");
    editor.click("enemy threat");
    editor.click("Include failed plays");
    editor.click("Play and retrain");
    let director = editor.recipe().director().unwrap().clone();
    assert_eq!((director.0.inputs.len(), director.0.source.plays, &*director.0.target), (15, 360, "damage_taken"));
    assert!(editor.shows("trained on 360 plays by bots, of the recipe Dungeon") && !editor.shows("Stale"));
    assert!(editor.shows(&format!("{:.1}% right on held-out levels", 100.0 * director.0.quality.accuracy())));

    editor.click("Export director…");
    editor.enter("File path", folder.path().join("model").to_str().unwrap());
    assert_eq!(Director::load(folder.path().join("model.ron")).unwrap(), director);
    editor.save_as(&folder.path().join("game.ron"));
    editor.undo();
    assert_eq!(editor.recipe().director(), Some(&Director::default()));
    editor.drop_file(&folder.path().join("model.ron"));
    assert_eq!(editor.recipe().director(), Some(&director));

    let mut editor = Editor::start();
    editor.open(&folder.path().join("game.ron"));
    editor.command("use the preset halls");
    assert!(editor.recipe().director() == Some(&director) && shown_prediction(&editor));
}

#[test]
fn a_dropped_csv_is_previewed_and_trained_on_and_held_against_the_bots() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    let levels = (0..30).map(|seed| editor.recipe().generate(seed).unwrap());
    let rows = levels.map(|level| {
        let [floor, enemies] = ["floor_percent", "enemies"].map(|key| level.metric(key).unwrap());
        format!("{};{};tester;{floor:.2};{};{}\n", level.id(), level.seed(), level.seed() % 7, enemies * 100.0)
            .replace('.', ",")
    });
    let path = folder.path().join("log.csv");
    std::fs::write(
        &path,
        format!(
            "Week 12\nID;Seed;Player;Floor Percent;Mood;Intensity Score\n{}x;;tester;;1;5\n",
            rows.collect::<String>()
        ),
    )
    .unwrap();
    editor.drop_file(&path);
    assert!(
        editor.shows("floor_percent (input)")
            && editor.shows("intensity_score (target)")
            && editor.shows("levels that both played: 30")
    );
    editor.click("Retrain");
    assert!(editor.shows("this recipe cannot use it") && editor.shows("`mood`") && !editor.has_unsaved_work());
    editor.click("mood");
    editor.click("Retrain");
    assert!(
        editor.shows("1 row was left out because `floor_percent` is empty, first in row 33")
            && editor.shows("30 plays by people")
    );
    editor.click("Dungeon");
    assert!(editor.shows("trained on people") && shown_prediction(&editor));

    editor.click("Director");
    editor.click("People (0)");
    editor.click("Retrain");
    assert!(editor.shows("Nobody has played a level yet"));
    editor.press(Modifiers::NONE, Key::K);
    assert_eq!(editor.project().kept.levels().len(), 10, "the workbench's keys do nothing here");
}
