//! The jobs of the manual's guides, each from the start screen of a fresh install.

use egui::{Key, Modifiers};
use levelwright_runtime::Kind;
use levelwright_runtime::pack::Pack;

use super::driver::Editor;

fn begin(job: &str) -> (Editor, tempfile::TempDir) {
    let mut editor = Editor::fresh();
    editor.click(&format!("Start: {job}"));
    (editor, tempfile::tempdir().unwrap())
}

fn export(editor: &mut Editor, folder: &std::path::Path) -> Pack {
    editor.save_as(&folder.join("game.ron"));
    editor.click("Pack");
    editor.click("Export the pack");
    Pack::load(folder.join("pack")).unwrap()
}

#[test]
fn a_roguelike_floor_has_its_rooms_and_its_target_and_ships_with_its_art() {
    let (mut editor, folder) = begin("A roguelike floor");
    let mut roles = Vec::from_iter(editor.dungeon().rooms.iter().filter_map(|room| room.role.clone()));
    roles.sort();
    assert_eq!(roles, ["boss", "fight", "fight", "fight", "secret", "shop", "start"]);
    assert!(editor.dungeon().doors.iter().any(|door| door.lock.is_some()));
    editor.click("Is it balanced?");
    editor.click("Tune");
    assert!(editor.shows("Tune the ranges") && editor.project().slots[0].goal.targets[0].key == "average.completed");
    for _ in 0..2 {
        editor.press(Modifiers::NONE, Key::R);
        editor.press(Modifiers::NONE, Key::K);
    }
    let pack = export(&mut editor, folder.path());
    assert!(pack.levels().len() == 2 && pack.art.is_some());
}

#[test]
fn twenty_waves_have_two_bosses_and_their_units_are_one_click_away() {
    let (mut editor, _folder) = begin("Tower-defence waves");
    let level = editor.level();
    let waves = &level.content.as_schedule().unwrap().waves;
    let bosses = (1..).zip(waves).filter(|(_, wave)| wave.role == levelwright_defence::Role::Boss);
    assert_eq!((waves.len(), Vec::from_iter(bosses.map(|(number, _)| number))), (20, vec![10, 20]));
    editor.click("Tables");
    assert!(editor.shows("Add unit") && editor.shows("Import…"));
}

#[test]
fn ten_platformer_levels_rise_in_difficulty_and_ship_in_order() {
    let (mut editor, folder) = begin("Ten platformer levels");
    assert!(editor.shows("curve"));
    let pack = export(&mut editor, folder.path());
    let campaign = pack.campaign("World 1").unwrap();
    let targets =
        Vec::from_iter((0..campaign.planned_stages()).map(|index| campaign.stage(index).unwrap().target.unwrap()));
    assert!(targets.len() == 10 && targets.is_sorted_by(|a, b| a < b), "{targets:?}");
}

#[test]
fn a_monster_is_added_and_the_ladder_is_one_question_away() {
    let (mut editor, _folder) = begin("RPG monsters");
    editor.click("Tables");
    editor.click_containing("Species (");
    let count =
        |editor: &Editor| editor.recipe().tables()[editor.recipe().tables().find_table("species").unwrap()].rows.len();
    let before = count(&editor);
    editor.click("Add species");
    assert_eq!(count(&editor), before + 1);
    editor.click("How does it play?");
    assert!(editor.shows("Ladder runs"));
}

#[test]
fn a_project_for_an_outside_game_asks_for_its_command_and_has_no_other_page() {
    let (editor, _folder) = begin("Your own game");
    assert!(
        editor.shows("Run and connect")
            && editor.shows("Problems (0)")
            && editor.project().slots.iter().all(|slot| slot.recipe.kind() == Kind::External)
    );
}

#[test]
fn the_start_screen_offers_the_last_project_and_asks_before_it_drops_work() {
    let (mut editor, folder) = begin("RPG monsters");
    editor.save_as(&folder.path().join("game.ron"));
    editor.press(Modifiers::NONE, Key::K);
    editor.command("start from a template");
    editor.click("Start: A roguelike floor");
    assert!(editor.recipe().kind() == Kind::Npc && editor.0.state().files.has_dialog());
    editor.click("Cancel");

    let effort = editor.0.state().panels.effort;
    *editor.0.state_mut() = crate::shell::app::App::at_start();
    editor.0.state_mut().panels.effort = effort;
    editor.settle();
    editor.click_containing("Reopen game.ron");
    assert!(editor.recipe().kind() == Kind::Npc && editor.shows("Reroll"));
}
