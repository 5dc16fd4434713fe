//! A designer's first visit, from the opening window to a level in a game.

use egui::{Key, Modifiers};
use levelwright_runtime::{Level, Recipe};

use super::driver::Editor;

#[test]
fn a_designer_previews_locks_tweaks_plots_keeps_saves_reopens_and_exports() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Editor::start();
    assert!(!editor.dungeon().enemies.is_empty(), "it opens on a dungeon");
    editor.fill_plots();
    editor.command("new project");

    editor.click("Choose a preset");
    editor.click("dungeon/halls");
    let halls = Recipe::preset("dungeon/halls").unwrap();
    assert_eq!(*editor.level(), halls.generate(0).unwrap());

    // The level follows the slider while the button is still down, and nothing else jumps.
    let before = editor.dungeon();
    let seen = editor.drag("Tiles per enemy slider", &[20.0, -30.0, -60.0]);
    let enemies: Vec<f64> = seen.iter().map(|level| level.metric("enemies").unwrap()).collect();
    assert!(enemies[0] < enemies[1] && enemies[1] < enemies[2], "{enemies:?}");
    assert_eq!((editor.dungeon().tiles, editor.dungeon().objects), (before.tiles, before.objects));
    editor.click("Keep");

    let tweaked = editor.dungeon();
    editor.click("Lock Layout");
    assert_eq!(editor.dungeon(), tweaked, "locking changes nothing on screen");
    editor.click("Reroll");
    assert_eq!((editor.dungeon().tiles, editor.dungeon().exit), (tweaked.tiles, tweaked.exit));
    assert_ne!(editor.dungeon().enemies, tweaked.enemies);
    editor.click("Keep");
    editor.click("Unlock Layout");

    editor.show("Range");
    for text in ["among 1,000", "% of draws rejected", "Path histogram"] {
        assert!(editor.shows(text), "{text}");
    }
    editor.click("Open the outlier: Highest path");
    let longest =
        (0..1000).map(|seed| halls.generate(seed).unwrap().metric("path_length").unwrap()).fold(0.0, f64::max);
    assert_eq!(editor.level().metric("path_length"), Some(longest));
    editor.press(Modifiers::NONE, Key::K);

    editor.click("Kept (3)");
    editor.enter("Name of Dungeon 3", "The long way");
    let (project, outlier) = (editor.project(), editor.level());
    editor.press(Modifiers::COMMAND, Key::S);
    editor.enter("File path", folder.path().join("game").to_str().unwrap());
    assert!(!editor.has_unsaved_work());

    let mut editor = Editor::start();
    editor.open(&folder.path().join("game.ron"));
    assert_eq!((editor.project(), editor.level()), (project, outlier));
    editor.click("Kept (3)");
    editor.click("Open Dungeon 1");
    editor.click("Export");
    editor.enter("File path", folder.path().join("first.ron").to_str().unwrap());

    let loaded = Level::load(folder.path().join("first.ron")).unwrap();
    assert_eq!((loaded.name(), loaded.content()), (Some("Dungeon 1"), seen[2].content()));
}
