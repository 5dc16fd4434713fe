//! Tuning, comparing, suggestions, the grid and the effects.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use levelwright_tools::explore::tune::Target;

use super::driver::Editor;

#[test]
fn a_band_dragged_on_a_histogram_is_tuned_to_and_accepted_as_one_undo_step() {
    let mut editor = Editor::start();
    editor.enter("Search metrics", "enemies");
    let (before, histogram) = (editor.recipe(), editor.0.get_by_label("Enemies histogram").rect());
    editor.drag_between(histogram.center(), histogram.right_center() + vec2(40.0, 0.0));
    assert!(editor.shows("Enemies, lowest target"));
    editor.enter("Enemies, highest target", "40");
    editor.enter("Enemies, lowest target", "8");
    editor.click("Tune the ranges");
    assert!(editor.shows("% met them, and now") && editor.recipe() == before);
    editor.click("Accept");
    assert!(editor.recipe() != before && editor.level().metric("enemies").unwrap() >= 8.0);

    editor.show("Compare");
    assert!(editor.shows("Enemies rose from") && editor.shows("on both sides"));
    editor.undo();
    assert_eq!(editor.recipe(), before);
}

#[test]
fn targets_are_undone_and_saved_and_those_typed_into_the_file_stay_as_typed() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    editor.enter("Search metrics", "enemies");
    let (path, histogram) = (folder.path().join("game.ron"), editor.0.get_by_label("Enemies histogram").rect());
    editor.drag_between(histogram.center(), histogram.right_center());
    assert!(editor.has_unsaved_work());
    editor.enter("Enemies, highest target", "40");
    editor.enter("Enemies, lowest target", "8");
    editor.click("Delete the target on Enemies");
    editor.undo();
    editor.save_as(&path);

    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, text.replace("\"enemies=8..40\"", "\"enemies=8..\", \"mean:gone.completed=0.6..0.8\""))
        .unwrap();
    let mut editor = Editor::start();
    editor.open(&path);
    editor.show("Tune");
    assert!(editor.shows("Enemies, lowest target") && editor.shows("has no metric gone.completed"));
    assert!(!editor.has_unsaved_work());
    editor.click("Delete the target on gone.completed");
    assert_eq!(editor.project().slots[0].goal.targets, [Target::parse("enemies=8..").unwrap()]);
}

#[test]
fn two_dropped_files_are_compared() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    editor.show("Compare");
    for (name, first) in [("old.csv", 10), ("new.csv", 50)] {
        let rows: String = (0..20).map(|row| format!("{},{}\n", first + row, row % 3)).collect();
        std::fs::write(folder.path().join(name), format!("Time,Deaths\n{rows}")).unwrap();
        editor.drop_file(&folder.path().join(name));
    }
    assert!(editor.shows("Time rose from 19.5 to 59.5. The other metric differs by no more than noise."));
}

#[test]
fn a_suggestion_or_an_elite_is_adopted_with_a_click_and_the_recipe_stays() {
    let mut editor = Editor::start();
    let (recipe, level) = (editor.recipe(), editor.level());
    editor.press(Modifiers::NONE, Key::I);
    assert_eq!(editor.0.query_all_by_label_contains("Suggestion: ").count(), 6);
    editor.click_containing("Suggestion: ");
    assert!(
        editor.level().content != level.content
            && editor.param("layout_seed") == level.params.get("layout_seed").unwrap().to_string()
    );
    editor.undo();
    editor.show("Grid");
    editor.click_containing("Elite with");
    assert!(editor.level().content != level.content && editor.recipe() == recipe);
}

#[test]
fn the_effects_panel_ranks_parameters_and_shows_the_response_to_one() {
    let mut editor = Editor::start();
    editor.show("Sensitivity");
    editor.click("Metric to explain");
    editor.click("Metric to explain: Enemies");
    let label =
        editor.recipe().schema().params.iter().find(|param| param.key == "tiles_per_enemy").unwrap().full_label();
    editor.click_containing(&format!("Effect of {label}: lowers"));
    assert!(editor.shows(&format!("Enemies against {label}")) && !editor.has_unsaved_work());
}
