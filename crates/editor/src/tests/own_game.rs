//! Connecting a studio's own program, and working on it.

use std::path::Path;

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use levelwright_runtime::Kind;
use levelwright_tools::explore::tune::{Goal, Target};
use tempfile::TempDir;

use super::driver::Editor;
use crate::model::Edit;

/// Returns a folder with the test program in it, or `None` if there is no Python.
pub(super) fn program(setup: &str) -> Option<TempDir> {
    if std::process::Command::new("python3").arg("--version").output().is_err() {
        assert!(std::env::var_os("LEVELWRIGHT_NEEDS_CLIENTS").is_none(), "install python3");
        eprintln!("SKIPPED: install python3");
        return None;
    }
    levelwright_tools::external::use_home(std::env::temp_dir().join("levelwright-editor-tests"));
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/programs/mines.py"),
        folder.path().join("mines.py"),
    )
    .unwrap();
    set_up(folder.path(), setup);
    Some(folder)
}

fn set_up(folder: &Path, setup: &str) {
    std::fs::write(folder.join("setup.json"), setup).unwrap();
}

fn connected(folder: &Path) -> Editor {
    let mut editor = Editor::start();
    editor.command("own game's workbench");
    editor.type_into("The program's folder", folder.to_str().unwrap());
    editor.enter("The program's command", "python3 absent.py");
    assert!(editor.shows("absent.py") && editor.shows("The end of its log"));
    editor.enter("The program's command", "python3 mines.py");
    assert_eq!(editor.recipe().kind(), Kind::External);
    editor
}

#[test]
fn a_connected_generator_is_tweaked_tuned_weighed_and_kept_and_follows_a_new_version() {
    let Some(folder) = program(r#"{"fault": "noise"}"#) else { return };
    let mut editor = connected(folder.path());
    assert!(editor.shows("Open histogram") && editor.shows("The program's level"));
    editor.click("Show as data");
    assert!(editor.shows("ore"));

    editor.edit(Edit::SetGoal(Goal { targets: vec![Target::parse("open=80..100").unwrap()], ..Goal::default() }));
    editor.show("Tune");
    editor.click("Tune the ranges");
    // A result that waits to be accepted outlasts a new name for its recipe.
    editor.edit(Edit::RenameRecipe("Shafts".to_owned()));
    editor.click_containing("Accept");
    assert!(editor.recipe().settings().ranges[1].highest().as_f64() < 0.3);
    editor.show("Balance");
    assert!(editor.shows("drill is 2."));
    editor.click("Rebalance");
    editor.edit(Edit::RenameRecipe("Pits".to_owned()));
    assert!(editor.shows("Proposed power of drill"));
    editor.click("Keep");

    editor.show("Program");
    assert!(editor.shows("Engine 4.2"));
    set_up(folder.path(), r#"{"describe": {"version": "2"}}"#);
    editor.click("Restart");
    assert!(editor.shows(r#"version: from "1" to "2""#));
    editor.click_containing("Take the new description");
    assert_eq!(editor.level().content().as_external().unwrap().data["by"], "2");
    editor.click("Pack");
    assert!(editor.shows("1 stale level"));
    editor.click("Refresh");
    assert_eq!(editor.kept("Pits 1").content().as_external().unwrap().origin.version, "2");
}

#[test]
fn someone_elses_project_shows_its_kept_levels_and_runs_nothing_until_it_is_allowed() {
    let Some((mine, theirs)) = program("{}").zip(program("{}")) else { return };
    let mut editor = connected(mine.path());
    editor.click("Keep");
    editor.save_as(&mine.path().join("game.ron"));
    for name in ["game.ron", "game.levels"] {
        std::fs::rename(mine.path().join(name), theirs.path().join(name)).unwrap();
    }

    let mut editor = Editor::start();
    editor.open(&theirs.path().join("game.ron"));
    assert!(editor.shows("This recipe wants to run a program") && editor.shows("python3 mines.py"));
    for tab in ["Is it balanced?", "What matters?", "Kept (1)", "Open mines 1"] {
        editor.click(tab);
    }
    assert!(editor.shows("The program's level"));
    editor.click("Pack");
    assert!(editor.shows("No level is stale") && !theirs.path().join("pids").exists());

    editor.command("own game's workbench");
    editor.press(Modifiers::NONE, Key::R);
    editor.click("Allow and run");
    assert!(editor.0.state().on_screen().is_current && theirs.path().join("pids").exists());
}

#[test]
fn an_edit_of_the_code_is_noticed_and_running_it_drops_what_the_old_code_had_tuned() {
    let Some(folder) = program("{}") else { return };
    let mut editor = connected(folder.path());
    editor.edit(Edit::SetGoal(Goal { targets: vec![Target::parse("open=80..100").unwrap()], ..Goal::default() }));
    editor.show("Tune");
    editor.click("Tune the ranges");
    assert!(editor.shows("Accept"));

    let script = folder.path().join("mines.py");
    std::fs::write(&script, std::fs::read_to_string(&script).unwrap().replace("100 * row", "10 * row")).unwrap();
    // The files are looked at once a second.
    std::thread::sleep(std::time::Duration::from_millis(1100));
    editor.show("Tune");
    editor.click("Run the new code");
    assert!(!editor.shows("Accept") && !editor.shows("was edited"));
}

#[test]
fn a_panel_stops_at_its_budget_with_what_it_has_and_goes_on_from_the_cache() {
    let Some(folder) = program(r#"{"describe": {"metrics": []}}"#) else { return };
    let mut editor = connected(folder.path());
    editor.enter("Budget of each panel", "100");
    editor.show("Balance");
    assert!(editor.shows("The budget ran out") && editor.shows("in 4 rounds"));
    editor.click("Go on");
    assert!(editor.shows("more from the cache") && editor.shows("in 8 rounds"));
    for tab in ["Range", "Playtest", "Tune", "Formulas", "Compare", "Sensitivity", "Grid", "Diverse", "Ratings"] {
        editor.show(tab);
        assert!(editor.0.query_by_label("Dismiss").is_none(), "{tab}");
    }
}

#[test]
fn a_simulator_plays_a_dungeon_in_place_of_our_bots_and_follows_its_own_recipe() {
    let Some(folder) = program(r#"{"describe": {"metrics": [], "plays": ["dungeon"]}}"#) else { return };
    let mut editor = connected(folder.path());
    editor.command("go to the dungeon workbench");
    editor.show("Playtest");
    editor.click("Who plays");
    editor.click("Let mines play");
    assert!(editor.shows("Plays of keen") && !editor.shows("Plays of rusher"));

    editor.command("own game's workbench");
    editor.click("Lock Length");
    assert_eq!(editor.project().slots[0].recipe.simulator(), Some(&editor.recipe()));
    editor.edit(Edit::RemoveRecipe);
    assert!(
        editor.project().slots.iter().all(|slot| slot.recipe.kind() != Kind::External) && editor.shows("Plays of keen")
    );
}

#[test]
fn a_game_to_balance_asks_for_consent_on_its_canvas() {
    let setup = r#"{"describe": {"metrics": []}}"#;
    let Some((mine, theirs)) = program(setup).zip(program(setup)) else { return };
    connected(mine.path()).save_as(&mine.path().join("game.ron"));
    std::fs::rename(mine.path().join("game.ron"), theirs.path().join("game.ron")).unwrap();

    let mut editor = Editor::start();
    editor.open(&theirs.path().join("game.ron"));
    editor.command("own game's workbench");
    editor.click("Allow and run");
    assert!(editor.shows("A level of this game is its values"));
}

#[test]
fn a_weighing_can_be_stopped_and_goes_on() {
    let Some(folder) = program(r#"{"describe": {"metrics": []}}"#) else { return };
    let mut editor = connected(folder.path());
    editor.0.get_by_label("Is it balanced?").click();
    while editor.0.query_by_label_contains("and still playing").is_none() {
        editor.0.step();
    }
    editor.click("Stop");
    assert!(editor.shows("It was stopped") && editor.shows("times the median"));
    editor.click("Go on");
    assert!(editor.shows("drill is 2.") && !editor.shows("It was stopped"));
}

#[test]
fn a_target_on_a_programs_wins_is_for_their_rate() {
    let Some(folder) = program("{}") else { return };
    let mut editor = connected(folder.path());
    let (aim, ctx) = (
        crate::model::Action::Aim { key: "bots.won".into(), band: levelwright_core::Span::new(0.6, 0.8) },
        editor.0.ctx.clone(),
    );
    editor.0.state_mut().perform(aim, &ctx);
    assert!(editor.project().slots.iter().any(|slot| slot.goal.targets.first().is_some_and(|target| target.is_mean)));
}
