//! The Playtest panel, replays, and playing a dungeon.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use levelwright_core::{Cancel, PlaySeed};
use levelwright_tools::explore::play_round;

use super::driver::Editor;
use crate::kinds;

fn playtest() -> Editor {
    let mut editor = Editor::start();
    editor.show("Playtest");
    editor
}

fn exported_plays(editor: &mut Editor) -> Vec<std::collections::HashMap<String, String>> {
    let folder = tempfile::tempdir().unwrap();
    editor.click("Export plays");
    editor.enter("File path", folder.path().join("plays").to_str().unwrap());
    csv::Reader::from_path(folder.path().join("plays.csv")).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_panel_follows_an_edit_to_a_table_and_its_undo() {
    let mut editor = playtest();
    assert!(
        editor.shows("27 plays, bot-played")
            && editor.shows("Intensity of fighter-expert")
            && editor.shows("Completed (bots) histogram")
    );
    let before = exported_plays(&mut editor);
    let first = &play_round(&editor.recipe(), &editor.level(), &[0], 0, &Cancel::default()).unwrap()[0];
    assert_eq!((before.len(), before[0]["intensity_score"].parse().unwrap()), (27, first.played.results[3]));

    editor.command("edit player");
    editor.enter("Health of player", "1");
    editor.press(Modifiers::NONE, Key::Escape);
    assert!(exported_plays(&mut editor).iter().all(|play| play["damage_taken"] == "1" || play["completed"] == "1"));
    editor.undo();
    assert_eq!(exported_plays(&mut editor), before);

    editor.command("edit bots");
    editor.click("Copy rusher-novice");
    editor.click("Delete fighter-expert");
    editor.press(Modifiers::NONE, Key::Escape);
    assert!(editor.shows("Time of rusher-novice_2") && !editor.shows("Time of fighter-expert"));
    editor.click("Whole recipe");
    assert!(editor.shows("36 plays, bot-played"));
}

#[test]
fn the_heat_maps_say_whose_plays_they_show() {
    let mut editor = playtest();
    editor.click("Movement");
    editor.click("Deaths");
    let deaths = exported_plays(&mut editor).iter().filter(|play| play["died"] == "1").count();
    assert!(
        deaths > 0 && editor.shows("Bot-played: 27 plays by every bot") && editor.shows(&format!("deaths: {deaths}"))
    );
    editor.click("Plays of explorer-novice");
    assert!(editor.shows("Bot-played: 3 plays by explorer-novice"));
}

#[test]
fn a_play_is_replayed_paused_scrubbed_and_closed_by_an_edit() {
    let mut editor = playtest();
    editor.click("Whole recipe");
    editor.click("Time of explorer-expert");
    assert!(editor.shows("Replay of explorer-expert, bot-played, seed ") && !editor.has_unsaved_work());
    editor.click("Pause");
    editor.0.run();
    let scrubber = editor.0.get_by_label("Replay position").rect();
    editor.click_at(scrubber.right_center() - vec2(1.0, 0.0));
    assert!(editor.shows("run 0: reached the exit") || editor.shows("run 0: died"));
    editor.click_at(scrubber.left_center() + vec2(1.0, 0.0));
    assert!(editor.shows("0:00 of") && editor.shows("Health 100") && editor.shows("Ammo 10 + 90"));

    editor.click("Replay speed");
    editor.click("8×");
    editor.press(Modifiers::NONE, Key::Space);
    editor.0.run_steps(400);
    assert!(editor.shows("run 0: "));
    editor.click("Reroll");
    assert!(!editor.shows("Replay of"));
}

#[test]
fn a_person_plays_is_logged_under_their_name_and_the_saved_play_replays_to_the_same_results() {
    let (mut editor, folder) = (playtest(), tempfile::tempdir().unwrap());
    editor.enter("Your name", "=tester");
    let level = editor.level();
    editor.press(Modifiers::NONE, Key::P);
    assert!(editor.shows("It starts with your first input") && editor.shows("Health 100") && !editor.shows("Reroll"));
    editor.press(Modifiers::NONE, Key::Escape);
    assert!(editor.project().plays.is_empty() && editor.shows("Reroll"), "a play that never began is not logged");

    editor.press(Modifiers::NONE, Key::P);
    editor.click_at(editor.centre_of("Game"));
    assert!(editor.shows("Ammo 9 + 90"));
    editor.0.key_down(Key::A);
    editor.0.run_steps(3);
    editor.0.key_up(Key::A);
    editor.press(Modifiers::NONE, Key::R);
    editor.press(Modifiers::NONE, Key::Escape);
    assert_eq!(editor.level(), level, "R reloads, and does not reroll");
    let mine = exported_plays(&mut editor).pop().unwrap();
    let counts = ["player", "id", "trigger_pulls", "movement_keys", "reloads"].map(|column| mine[column].as_str());
    assert_eq!(counts, ["'=tester", &level.id().to_string(), "1", "1", "1"]);

    let (project, path) = (editor.project(), folder.path().join("game.ron"));
    editor.save_as(&path);
    let mut editor = playtest();
    editor.open(&path);
    assert_eq!(editor.project(), project);
    let play = &project.plays[0];
    let mut replayed =
        kinds::shooter::dungeon::start_play(&play.recipe, &play.level, PlaySeed { seed: level.seed(), run: play.run })
            .unwrap();
    play.tape.0.iter().for_each(|&input| replayed.step(input));
    assert_eq!(replayed.results(), play.results.values());
    editor.click("Time of =tester");
    assert!(editor.shows("Replay of =tester, a person"));

    editor.click("Pause");
    editor.click("Delete this play");
    editor.click("Delete it for good");
    assert!(!editor.shows("=tester, a person") && !editor.shows("Time of =tester") && editor.has_unsaved_work());
    editor.press(Modifiers::COMMAND, Key::S);
    assert_eq!(std::fs::read_dir(folder.path().join("game.levels/plays")).unwrap().count(), 0);
}

#[test]
fn a_play_that_ends_says_how_and_can_be_played_again() {
    let mut editor = playtest();
    editor.command("edit arena");
    editor.enter("Time limit of arena", "1");
    editor.press(Modifiers::NONE, Key::P);
    for _ in 0..2 {
        editor.press(Modifiers::NONE, Key::D);
        editor.0.run_steps(15);
        assert!(editor.shows("You ran out of time"));
        editor.press(Modifiers::NONE, Key::Enter);
    }
    assert_eq!(editor.project().plays.iter().map(|play| play.run).collect::<Vec<_>>(), [0, 1]);

    editor.press(Modifiers::NONE, Key::Escape);
    assert!(editor.shows("Plays of") && !editor.shows("(old rules)"));
    editor.undo();
    assert!(editor.project().plays.len() == 2 && editor.shows("(old rules)"), "undo takes the edit, and never a play");
}
