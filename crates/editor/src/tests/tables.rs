//! Exporting a table to a spreadsheet and importing it again.

use std::fs;

use levelwright_tools::project::TableScope;

use super::driver::Editor;
use crate::model::Edit;
use crate::panels::table_editor::sharing;

#[test]
fn a_table_is_exported_as_csv_changed_imported_and_undone() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    let (before, path) = (editor.recipe(), folder.path().join("species.csv"));
    editor.command("edit species");
    editor.click("Export table…");
    editor.enter("File path", folder.path().join("species").to_str().unwrap());
    let exported = fs::read_to_string(&path).unwrap();
    editor.click("Export table…");
    editor.click("RON");
    editor.click("Write export");

    fs::write(&path, exported.replace("12..18", "lots")).unwrap();
    editor.click("Import…");
    editor.enter("File path", path.to_str().unwrap());
    assert!(editor.shows("row 2, column `health`") && editor.recipe() == before);

    fs::write(&path, exported.replace("12..18", "20-22").replace("hitman", "sniper")).unwrap();
    editor.click("Import table");
    assert!(editor.shows("Name of sniper") && !editor.shows("Name of hitman") && !editor.shows("File path"));
    let imported = editor.recipe();
    editor.undo();
    assert_eq!(editor.recipe(), before);

    editor.drop_file(&path);
    assert_eq!(editor.recipe(), imported);
    editor.click("Import…");
    editor.drop_file(&path.with_extension("ron"));
    assert_eq!(editor.recipe(), before);
}

#[test]
fn edits_stay_with_one_recipe_through_its_rename_and_no_longer_than_the_table_is_open() {
    let mut editor = Editor::start();
    let scope = |editor: &Editor| {
        let table = editor.recipe().tables().find_table("species").unwrap();
        sharing::scope(&editor.0.ctx, &editor.0.state().document.now, table)
    };
    editor.command("edit species");
    editor.click("Only this recipe");
    editor.edit(Edit::RenameRecipe("Crypt".to_owned()));
    assert!(scope(&editor) == TableScope::Recipe);
    editor.click("Close the panel");
    editor.command("edit species");
    assert!(scope(&editor) == TableScope::Project);
}
