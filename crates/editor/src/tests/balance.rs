//! The Balance panel.

use egui::{Key, Modifiers, vec2};

use super::driver::Editor;

/// A short schedule with a short training, since every step waits for the plots and the director.
fn balance_panel() -> Editor {
    let mut editor = Editor::sized(vec2(1280.0, 720.0));
    let training = [["training.population", "8"], ["training.generations", "10"], ["training.curve_generations", "10"]];
    editor.add_recipe("waves/plain", &[&[["waves", "12"]][..], &training].concat());
    editor.show("Balance");
    editor
}

#[test]
fn a_designer_reads_the_verdicts_rebalances_in_one_undo_step_and_sends_the_report() {
    let (mut editor, folder) = (balance_panel(), tempfile::tempdir().unwrap());
    let before = editor.recipe();
    assert!(
        editor.shows("transport: weak")
            && editor.shows("as strong for its cost as the median")
            && editor.shows("Bot-played: ")
    );

    editor.click("Columns that may move");
    editor.click("Shield may move");
    editor.press(Modifiers::NONE, Key::Escape);
    editor.click("Rebalance");
    assert!(
        editor.shows("Proposed health of transport") && !editor.shows("Proposed shield") && editor.recipe() == before
    );
    editor.click("Accept");
    let after = editor.recipe();
    assert!(
        editor.shows("transport: fair")
            && after.tables() != before.tables()
            && after.stale_director_warning().is_none()
    );

    let page = folder.path().join("report.html");
    editor.click("Report");
    editor.click("On what the last edit changed…");
    editor.enter("File path", page.to_str().unwrap());
    let page = std::fs::read_to_string(page).unwrap();
    for part in ["Units, transport: Health</td><td>17</td>", "Newly fair: ", "Levels with a warning", "out of reach"] {
        assert!(page.contains(part), "{part}");
    }
    editor.undo();
    assert_eq!(editor.recipe(), before);
}

#[test]
fn a_proposal_outlasts_a_visit_to_another_workbench_but_not_an_edit() {
    let mut editor = balance_panel();
    editor.click("Weigh the towers");
    editor.click("Counters");
    assert!(editor.shows("slow against drone: 0"));

    editor.click("Rebalance");
    let open = editor.0.state().document.now.open;
    for slot in [0, open] {
        editor.0.state_mut().document.now.open = slot;
        editor.settle();
        assert_eq!(editor.shows("Proposed cost of"), slot == open);
    }
    editor.command("edit towers");
    editor.enter("Cost of cannon", "40");
    assert!(!editor.shows("Proposed cost of"));
}

#[test]
fn rows_copied_from_a_spreadsheet_replace_the_table_and_can_be_undone() {
    let mut editor = balance_panel();
    let before = editor.recipe();
    let paste = |editor: &mut Editor, text: &str| {
        editor.0.event(egui::Event::Paste(text.to_owned()));
        editor.settle();
    };
    editor.command("edit units");
    paste(&mut editor, "a shopping list");
    assert!(editor.shows("othing was pasted") && editor.recipe() == before);

    paste(&mut editor, "Name\tCost\tHealth\tSpeed\r\nWolf\t2\t20\t1,5\r\nOgre\t9\t150\t0,8\r\n");
    assert!(editor.shows("Pasted 2 rows") && editor.shows("Ogre: "));
    let recipe = editor.recipe();
    assert_eq!(recipe.tables().range_of(recipe.find_cells("units.Wolf.speed").unwrap()[0]).lowest().as_f64(), 1.5);
    // The director's retraining is a step of its own.
    (0..2).for_each(|_| editor.undo());
    assert_eq!(editor.recipe(), before);
}
