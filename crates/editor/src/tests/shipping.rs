//! Imported maps, and work that is not lost.

use egui::{Event, Key, Modifiers, vec2};

use super::driver::Editor;

fn editor() -> Editor {
    Editor::sized(vec2(1280.0, 720.0))
}

#[test]
fn a_text_grid_is_imported_with_a_legend_and_played() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), editor());
    let path = folder.path().join("cellar.txt");
    std::fs::write(&path, "WWWWWWWWW\nW.......W\nW..M....W\nWWWWWWWWW\n").unwrap();
    editor.command("import a map");
    editor.enter("File path", path.to_str().unwrap());
    assert!(editor.shows("2 to go"));
    editor.click("Meaning of 'M'");
    editor.click("enemy");
    editor.click("Meaning of 'W'");
    editor.click("empty");
    editor.click("Import the map");
    let level = editor.level();
    assert!(level.name() == Some("cellar") && level.metric("enemies") == Some(1.0) && level.warnings().is_empty());
    assert!(level.prediction().is_some() && editor.shows("Kept (4)"));
}

#[test]
fn unsaved_work_is_offered_after_a_crash_and_not_after_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let copies = folder.path().join("unsaved");
    let start = || {
        let mut editor = editor();
        let ctx = editor.0.ctx.clone();
        editor.0.state_mut().files.start_autosave(&ctx, copies.clone());
        editor.settle();
        editor
    };
    let mut first = start();
    first.save_as(&folder.path().join("game.ron"));
    first.click("Keep");
    first.0.run_steps(105);
    first.settle();
    assert!(!start().shows("Recover unsaved work?"), "its editor is still running");
    let work = first.project();
    drop(first);

    let mut second = start();
    second.click("Recover it");
    assert!(second.project().kept == work.kept && second.has_unsaved_work());
    second.press(Modifiers::COMMAND, Key::S);
    assert!(!second.has_unsaved_work() && second.0.state().document.name() == "game");
    assert!(copies.join("1/unsaved.levels").is_dir(), "the next copy need not write every level again");
    second.press(Modifiers::NONE, Key::R);
    second.click("Keep");
    second.0.run_steps(105);
    second.settle();
    let work = second.project();
    drop(second);

    let mut third = start();
    third.click("Recover it");
    assert!(third.project().kept == work.kept);
    third.press(Modifiers::COMMAND, Key::S);
    drop(third);
    assert!(!start().shows("Recover unsaved work?"));
    assert_eq!(std::fs::read_dir(&copies).unwrap().count(), 0, "what nobody needs is cleared away");
}

#[test]
fn a_change_on_disk_is_offered_on_coming_back_and_the_save_before_is_backed_up() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), editor());
    let path = folder.path().join("game.ron");
    editor.save_as(&path);
    editor.click("Keep");
    editor.press(Modifiers::COMMAND, Key::S);
    let come_back = |editor: &mut Editor| {
        for focused in [false, true] {
            editor.0.input_mut().focused = focused;
            editor.0.event(Event::WindowFocused(focused));
            editor.settle();
        }
    };
    come_back(&mut editor);
    assert!(!editor.shows("changed on disk"));
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace("\"Crypt\"", "\"Vault\"")).unwrap();
    come_back(&mut editor);
    editor.click("Reload");
    assert!(editor.project().find_slot("Vault").is_some() && editor.project().kept.levels().len() == 11);

    editor.open(&folder.path().join("game.levels/.backup/game.ron"));
    assert!(editor.project().kept.levels().len() == 10 && editor.0.state().document.path().is_none());
    editor.click("File");
    editor.click_containing(&format!("Reopen game.ron, in {}", folder.path().file_name().unwrap().display()));
    assert_eq!(editor.project().kept.levels().len(), 11);
}

#[test]
fn every_save_exports_the_ticked_recipes_and_the_ticks_are_saved() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    let has_waves =
        || levelwright_runtime::pack::Pack::load(folder.path().join("pack")).unwrap().recipe("Waves").is_ok();
    editor.click("Pack");
    editor.click("Export whenever the project is saved");
    editor.save_as(&folder.path().join("game.ron"));
    assert!(has_waves());

    editor.click("Pack Waves");
    assert!(editor.has_unsaved_work() && editor.shows("It holds 9 kept levels"));
    editor.press(egui::Modifiers::COMMAND, egui::Key::S);
    assert!(!has_waves());
    editor.open(&folder.path().join("game.ron"));
    let unticked =
        Vec::from_iter(editor.project().slots.into_iter().filter(|slot| !slot.is_ticked).map(|slot| slot.name));
    assert_eq!(unticked, ["Waves"]);

    let manifest = || std::fs::read(folder.path().join("pack/pack.ron")).unwrap();
    let (before, level) =
        (manifest(), folder.path().join(format!("game.levels/gun-{}.ron", editor.kept("Coral Swift Pinwheel").id)));
    std::fs::write(level, "<<<<<<< ours").unwrap();
    editor.open(&folder.path().join("game.ron"));
    editor.press(Modifiers::COMMAND, Key::S);
    assert!(editor.shows("the pack was not exported") && manifest() == before);
}
