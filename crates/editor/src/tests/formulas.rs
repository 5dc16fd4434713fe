//! The Formulas panel.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use levelwright_core::Span;

use super::driver::Editor;
use crate::model::Edit;
use crate::panels::explore::with_target;

fn type_on(editor: &mut Editor, label: &str, text: &str) {
    editor.0.get_by_label(label).type_text(text);
    editor.settle();
}

#[test]
fn a_metric_is_typed_with_completion_plotted_and_renamed_everywhere() {
    let mut editor = Editor::start();
    editor.show("Formulas");
    editor.click("Add a metric");
    type_on(&mut editor, "Formula of metric_1", "enemi");
    editor.press(Modifiers::NONE, Key::Tab);
    type_on(&mut editor, "Formula of metric_1", " / roo");
    editor.click("Complete as rooms");
    editor.press(Modifiers::NONE, Key::Enter);
    let level = editor.level();
    assert_eq!(level.metric("metric_1"), Some(level.metric("enemies").unwrap() / level.metric("rooms").unwrap()));
    assert!(editor.shows("metric_1 histogram"));

    editor.click("Add a rule");
    editor.enter("Rule 1", "metric_1 <= 1");
    assert!(editor.level().metric("metric_1").unwrap() <= 1.0 && editor.shows("% of draws"));
    editor.edit(Edit::SetGoal(with_target(
        &Default::default(),
        editor.recipe().schema(),
        "metric_1".into(),
        Span::new(0.0, 1.0),
    )));
    editor.enter("Name of metric_1", "per_room");
    assert_eq!(editor.recipe().formulas().rules, ["per_room <= 1"]);
    assert_eq!(editor.0.state().document.now.slot().goal.targets[0].key, "per_room");

    editor.edit(Edit::UsePreset("dungeon/halls"));
    assert_eq!(editor.recipe().formulas().metrics[0].text, "enemies / rooms");
}

#[test]
fn a_faulty_formula_is_kept_and_shows_where_it_is_wrong() {
    let mut editor = Editor::start();
    editor.show("Formulas");
    editor.click("Add a rule");
    editor.enter("Rule 1", "1 + chets < 3");
    assert!(editor.shows("Column 5: unknown name chets; did you mean chests?"));
    assert_eq!(editor.recipe().formulas().rules, ["1 + chets < 3"]);
    editor.click("Delete rule 1");

    editor.click("Add a metric");
    editor.enter("Formula of metric_1", "1 / (chests - 1)");
    assert!(editor.shows("no value in ") && editor.recipe().formula_faults().is_empty());
}

#[test]
fn the_battles_damage_is_edited_with_its_own_variables_and_a_faulty_text_is_not_lost() {
    let mut editor = Editor::start();
    editor.click("NPCs");
    editor.show("Formulas");
    let before = editor.recipe();
    editor.enter("Formula of damage", "power * (attack / defence");
    assert!(editor.shows("Column 9: this bracket is never closed") && editor.recipe() == before);
    editor.enter("Formula of damage", "power * (attack / defence)");
    assert!(editor.recipe().to_ron().contains("power * (attack / defence)"));
    editor.click("Use the default");
    assert_eq!(editor.recipe(), before);

    editor.command("edit battle");
    let row = before.tables()[before.tables().find_table("battle").unwrap()].rows[0].name.clone();
    editor.enter(&format!("Damage of {row}"), "2 * (power");
    assert!(editor.shows("Column 5: this bracket is never closed") && editor.recipe() == before);
}
