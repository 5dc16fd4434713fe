//! The designer's own art, maps and spreadsheets.

use std::fs;

use egui::{Key, Modifiers, vec2};
use levelwright_runtime::Kind;
use levelwright_tools::art::{Terrain, Use};
use levelwright_tools::picture::Pixmap;

use super::driver::Editor;
use crate::ui::art;

#[test]
fn a_dropped_sheet_finds_its_table_gets_suggested_columns_and_is_followed() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    let path = folder.path().join("monsters.csv");
    let write = |health: u32| fs::write(&path, format!("Id,Name,MaxHP,Accuracy\n1,mole,{health},50%\n")).unwrap();
    let health = |editor: &Editor| {
        let recipe = editor.recipe();
        let table = &recipe.tables()[recipe.tables().find_table("species").unwrap()];
        table.row("mole").map(|row| row.cells[table.schema.column("health").unwrap()].lowest().as_f64())
    };
    write(12);
    editor.drop_file(&path);
    editor.click("Column for Id");
    editor.click("Leave it out");
    editor.click("Follow the file when it changes");
    editor.click("Use this table");
    assert!(health(&editor) == Some(12.0) && editor.shows("Follow monsters.csv"));
    write(400);
    for _ in 0..600 {
        if health(&editor) == Some(400.0) {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
        editor.settle();
    }
    assert_eq!(health(&editor), Some(400.0));
    editor.undo();
    assert_eq!(health(&editor), Some(12.0));
}

#[test]
fn a_species_sheet_that_is_dropped_on_the_npc_page_is_that_pages_table() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    let path = folder.path().join("beasts.csv");
    fs::write(&path, "name,hp,atk,def,spa,spd,spe\nBat,9,9,9,9,9,9\n").unwrap();
    editor.command("go to the npc workbench");
    editor.drop_file(&path);
    assert!(editor.recipe().kind() == Kind::Npc && editor.shows("Name of Bat"));
}

#[test]
fn a_legend_is_made_by_clicking_the_map_and_kept_for_the_next() {
    let (mut editor, folder) = (Editor::sized(vec2(1280.0, 720.0)), tempfile::tempdir().unwrap());
    let open = |editor: &mut Editor, name: &str, grid: &str| {
        fs::write(folder.path().join(name), grid).unwrap();
        editor.command("import a map");
        editor.enter("File path", folder.path().join(name).to_str().unwrap());
    };
    open(&mut editor, "hall.txt", "#######\n#.....#\n#..X..#\n#.....#\n#######\n");
    editor.click_at(editor.centre_of("The map in its file"));
    editor.click("Import the map");
    assert_eq!(editor.level().metric("floor_percent"), Some(40.0));
    open(&mut editor, "cell.txt", "X+XX\nX..X\nXXXX\n");
    editor.click("Import as a piece");
    assert_eq!(editor.recipe().pieces().unwrap()[0].name, "cell");
}

#[test]
fn a_sheet_is_imported_given_a_floor_by_clicking_and_switched_off_by_a_key() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    let path = folder.path().join("cave.png");
    Pixmap::new(56, 56).unwrap().save_png(&path).unwrap();
    editor.command("art: tiles");
    editor.click("Import tiles…");
    editor.enter("File path", path.to_str().unwrap());
    assert!(editor.shows("2 missing"));
    editor.click("Picture for floor");
    editor.click_at(editor.centre_of("Tile sheet"));
    let set = editor.project().art.tiles.clone().unwrap();
    assert!(
        set.uses.iter().any(|one| one.tile == 24 && one.what == Use::Plain(Terrain::Floor))
            && editor.shows("1 missing")
    );
    assert!(editor.has_unsaved_work() && !art::current(&editor.0.ctx).is_empty());
    editor.press(Modifiers::NONE, Key::T);
    assert!(art::current(&editor.0.ctx).is_empty());
}
