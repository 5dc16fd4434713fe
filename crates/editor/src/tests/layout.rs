//! The workbench as a fresh install has it: the level is large, and nothing moves under the pointer.

use egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use levelwright_runtime::Kind;

use super::driver::Editor;
use crate::model::Tab;

fn sample() -> Editor {
    let mut editor = Editor::fresh();
    editor.click("Tour the sample project");
    editor.press(Modifiers::NONE, Key::Escape);
    editor.click("Dungeon");
    editor
}

#[test]
fn the_level_has_half_of_the_window_and_a_topic_opens_and_closes_its_panel_from_one_place() {
    let mut editor = sample();
    // The level's view reaches from the toolbar's first button to its last, with its tools and its legend.
    let share = |editor: &Editor| {
        let [first, last, level] = ["Reroll", "Fit", "Level"].map(|label| editor.0.get_by_label(label).rect());
        (last.right() - first.left()) * level.height() / (1280.0 * 720.0)
    };
    assert!(share(&editor) >= 0.5, "{}", share(&editor));
    let button = editor.centre_of("How varied is it?");
    editor.click_at(button);
    assert!(editor.shows("Expressive range") && editor.shows("Diverse") && !editor.shows("Sensitivity"));
    editor.click_at(button);
    assert!(!editor.shows("Expressive range") && share(&editor) >= 0.5);
}

#[test]
fn parameters_and_metrics_are_found_by_a_search_and_stay_once_they_are_starred() {
    let mut editor = sample();
    assert!(editor.shows("Width value") && !editor.shows("Safe start value") && !editor.shows("Symmetry histogram"));
    editor.enter("Search parameters", "SAFE");
    assert!(!editor.shows("Width value"));
    editor.click("Star Safe start");
    editor.enter("Search parameters", " ");
    editor.enter("Search metrics", "symm");
    editor.click("Star Symmetry");
    editor.enter("Search metrics", " ");
    assert!(editor.shows("Width value") && editor.shows("Safe start value") && editor.shows("Symmetry histogram"));

    editor.click("All parameters");
    editor.click("Unstar Width");
    editor.click("All parameters");
    assert!(!editor.shows("Width value") && !editor.has_unsaved_work());
}

#[test]
fn a_project_shows_only_its_own_pages_and_can_gain_and_lose_one() {
    let mut editor = Editor::fresh();
    editor.click("Start: RPG monsters");
    let has_page = |editor: &Editor, label| editor.0.query_by_label(label).is_some();
    assert!(has_page(&editor, "NPCs") && !has_page(&editor, "Guns") && !has_page(&editor, "Director"));
    editor.click("Add a page");
    editor.click("Guns");
    assert!(editor.recipe().kind() == Kind::Gun && has_page(&editor, "Guns") && editor.shows("this gun among"));
    editor.click("Rename, copy or delete this recipe");
    editor.click("Delete this recipe");
    assert!(editor.recipe().kind() == Kind::Npc && !has_page(&editor, "Guns"));
}

#[test]
fn a_table_lies_under_the_level_with_a_row_to_a_line_and_its_columns_can_be_searched() {
    let mut editor = sample();
    editor.click("Tables");
    editor.click_containing("Species (");
    let [name, health, other] =
        ["Name of hitman", "Health of hitman, least", "Name of dodger"].map(|label| editor.centre_of(label));
    assert!((name.y - health.y).abs() < 2.0 && name.x == other.x);
    assert!(editor.0.get_by_label("Level").rect().bottom() < other.y.min(name.y));
    editor.enter("Search columns", "vision");
    assert!(editor.centre_of("Vision of hitman, least").x < 1280.0 && !editor.shows("Health of hitman"));
}

#[test]
fn a_problem_is_listed_without_moving_or_covering_anything() {
    let mut editor = sample();
    let places = |editor: &Editor| ["Level", "Tables", "Width value"].map(|label| editor.0.get_by_label(label).rect());
    let before = places(&editor);
    editor.click("All parameters");
    editor.enter("Least floor value", "89");
    editor.click("All parameters");
    assert!(editor.shows("fails a check") && places(&editor) == before);
    editor.click_containing("Problems (");
    editor.click_containing("Show all parameters");
    assert!(editor.shows("Least floor value"));
}

#[test]
fn an_error_takes_the_status_line_and_no_other_room() {
    let mut editor = sample();
    editor.click("Tables");
    let places =
        |editor: &Editor| ["Level", "Tables", "Name of dodger"].map(|label| editor.0.get_by_label(label).rect());
    let before = places(&editor);
    editor.enter("Name of dodger", "hitman");
    let error = editor.0.get_by_label("Dismiss").rect();
    assert!(places(&editor) == before && before.iter().all(|place| place.bottom() <= error.top()));
    editor.click("Dismiss");
    assert!(places(&editor) == before && !editor.shows("Dismiss"));
}

#[test]
fn a_kept_card_stays_in_its_place_through_a_rename_and_is_sorted_when_the_panel_opens_again() {
    let mut editor = Editor::fresh();
    editor.click("Start: RPG monsters");
    for key in [Key::K, Key::R, Key::K] {
        editor.press(Modifiers::NONE, key);
    }
    editor.click("Kept (2)");
    let names = [0, 1].map(|index| editor.project().kept.levels()[index].name.clone());
    let [first, second] = names.each_ref().map(|name| editor.centre_of(&format!("Open {name}")));
    editor.enter(&format!("Name of {}", names[0]), "Zombies");
    assert_eq!(editor.centre_of("Open Zombies"), first);
    (0..2).for_each(|_| editor.click("Kept (2)"));
    assert_eq!(editor.centre_of("Open Zombies"), second);
}

#[test]
fn no_panel_calls_a_gun_a_level() {
    let mut editor = sample();
    editor.click("Guns");
    let recipe = editor.recipe();
    for tab in Tab::of(&recipe, &[]) {
        editor.show(&tab.label(&recipe));
        let said = Vec::from_iter(editor.0.query_all_by_label_contains("evel").filter_map(|node| {
            let node = node.accesskit_node();
            node.label().or(node.value()).filter(|text| text != "Levelwright")
        }));
        assert!(said.is_empty(), "{tab:?}: {said:?}");
    }
}
