//! Padlocks and ranges on cells, far moves, trade-offs, and tuning kept levels.

use egui::{Key, Modifiers};
use levelwright_core::Range;
use levelwright_runtime::CellLimit;
use levelwright_tools::explore::tune::{Goal, Target};

use super::driver::Editor;
use crate::model::Edit;

fn aim(editor: &mut Editor, targets: &[&str], only_free: Option<&[&str]>) {
    let targets = targets.iter().map(|text| Target::parse(text).unwrap()).collect();
    let free = only_free.unwrap_or_default().iter().map(|&key| key.to_owned()).collect();
    editor.edit(Edit::SetGoal(Goal { targets, free, only_free: only_free.is_some() }));
    editor.show("Tune");
}

fn limit(editor: &Editor, key: &str) -> Option<CellLimit> {
    editor.recipe().cell_limit(editor.recipe().find_cells(key).unwrap()[0])
}

#[test]
fn a_padlock_and_a_columns_range_decide_what_is_tuned_and_each_is_one_undo_step() {
    let mut editor = Editor::start();
    editor.command("edit species");
    editor.click("Padlock: Health of dodger");
    editor.click("Locked");
    editor.press(Modifiers::NONE, Key::Escape);
    editor.click("Padlock: Health of every species");
    editor.click("Free within a range");
    editor.enter("Lowest allowed", "5");
    editor.enter("Highest allowed", "300");
    editor.enter("Highest allowed", "900");
    editor.undo();
    assert_eq!(limit(&editor, "species.hitman.health"), Some(CellLimit::Within(Range::between(5.0, 300.0))));
    assert_eq!(limit(&editor, "species.dodger.health"), Some(CellLimit::Locked));
    (0..2).for_each(|_| editor.press(Modifiers::NONE, Key::Escape));

    aim(&mut editor, &["mean:enemy_threat=6..7"], Some(&[]));
    let before = editor.recipe();
    editor.click("Tune the ranges");
    assert!(editor.shows("with the director trained again"));
    editor.click("Accept");
    let (after, dodger) = (editor.recipe(), before.find_cells("species.dodger.health").unwrap()[0]);
    assert!(after.tables() != before.tables() && after.settings() == before.settings() && !after.has_stale_director());
    assert_eq!(after.tables().range_of(dodger), before.tables().range_of(dodger));
    editor.show("Compare");
    assert!(editor.shows(": Health from "));
    editor.undo();
    assert_eq!(editor.recipe(), before);
}

#[test]
fn a_far_move_is_shown_only_when_asked_for() {
    let mut editor = Editor::start();
    aim(&mut editor, &["mean:enemies=25..35"], Some(&["tiles_per_enemy"]));
    editor.click("Tune the ranges");
    assert!(editor.shows("The targets need a far move") && editor.shows("Accept anyway") && !editor.shows("(far)"));
    editor.click("Go that far");
    assert!(editor.shows("(far)") && editor.shows("Tuned sample 1: Typical") && editor.shows("Highest enemies"));
    editor.click("Accept");
    let recipe = editor.recipe();
    assert!(recipe.settings().ranges[recipe.schema().find_param("tiles_per_enemy").unwrap()].lowest().as_f64() < 25.0);
}

#[test]
fn a_point_of_a_trade_off_is_picked_and_accepted() {
    let mut editor = Editor::start();
    editor.click("Guns");
    aim(&mut editor, &["hit_rate_far=0.5..1", "hit_rate_far=0..0.3"], None);
    editor.click("Tune the ranges");
    assert!(editor.shows("The targets conflict") && editor.shows("Point 2"));
    editor.click("Point 1");
    editor.click_containing("Accept");
    let recipe = editor.recipe();
    let hits = (0..100).filter(|&seed| recipe.generate(seed).unwrap().metric("hit_rate_far").unwrap() >= 0.5).count();
    assert!(hits >= 85, "{hits}");
}

#[test]
fn the_kept_levels_that_are_ticked_are_tuned_in_one_undo_step() {
    let mut editor = Editor::start();
    let (before, recipe) = (["Dungeon 1", "Dungeon 2"].map(|name| editor.kept(name)), editor.recipe());
    let least = before.iter().map(|level| level.metric("enemies").unwrap()).fold(0.0, f64::max) + 1.0;
    aim(&mut editor, &[&format!("enemies={least}..")], None);
    editor.click("Tune kept levels");
    editor.click("Change Dungeon 2");
    editor.click("Change 1 level");
    let tuned = editor.kept("Dungeon 1");
    assert!(tuned.id == before[0].id && tuned.metric("enemies").unwrap() >= least);
    assert!(editor.kept("Dungeon 2") == before[1] && editor.recipe() == recipe);
    editor.undo();
    assert_eq!(editor.kept("Dungeon 1"), before[0]);
}

#[test]
fn a_suggestion_that_changes_a_cell_is_adopted_in_one_undo_step() {
    let mut editor = Editor::start();
    let cells = editor.recipe().find_cells("species.*.health").unwrap();
    editor.edit(Edit::SetCellLimit { cells, limit: Some(CellLimit::Within(Range::between(5.0, 300.0))) });
    editor.edit(Edit::SetLayerLocked { layer: 2, locked: true });
    let (recipe, level) = (editor.recipe(), editor.level());
    editor.press(Modifiers::NONE, Key::I);
    editor.click_containing("Suggestion: ");
    assert!(editor.recipe().tables() != recipe.tables() && editor.level().content != level.content);
    editor.undo();
    assert!(editor.recipe() == recipe && editor.level().content == level.content);
}

#[test]
fn a_tuned_recipe_waits_while_another_workbench_is_open() {
    let mut editor = Editor::start();
    aim(&mut editor, &["mean:floor_percent=62..85"], None);
    editor.click("Tune the ranges");
    let open = editor.0.state().document.now.open;
    editor.click("NPCs");
    editor.show("Tune");
    assert!(!editor.shows("Mean of Floor"));
    editor.0.state_mut().document.now.open = open;
    editor.settle();
    assert!(editor.shows("Mean of Floor") && editor.shows(", met"));
}
