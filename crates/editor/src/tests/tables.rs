//! Exporting a table to a spreadsheet and importing it again.

use std::fs;

use super::driver::Editor;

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
