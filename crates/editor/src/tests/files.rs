//! Saving, opening and exporting, and the ways in which work could be lost.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use egui::{Key, Modifiers};
use levelwright_runtime::{Level, Recipe};

use super::driver::Editor;

fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| !path.ends_with(".backup"))
        .flat_map(
            |path| if path.is_dir() { files_under(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() },
        )
        .collect()
}

fn saved_editor() -> (Editor, tempfile::TempDir, PathBuf) {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    let path = folder.path().join("game.ron");
    editor.save_as(&path);
    (editor, folder, path)
}

#[test]
fn edit_undo_save_changes_no_byte_even_of_a_hand_edited_project() {
    let (mut editor, folder, path) = saved_editor();
    fs::write(&path, format!("\u{feff}// Ours\r\n{}", fs::read_to_string(&path).unwrap().replace('\n', "\r\n")))
        .unwrap();
    let before = files_under(folder.path());
    editor.open(&path);
    editor.enter("Width value", "50");
    editor.undo();
    editor.press(Modifiers::COMMAND, Key::S);
    assert!(editor.shows("Saved "));
    assert_eq!(files_under(folder.path()), before);
}

#[test]
fn a_colleagues_change_is_overwritten_only_when_asked() {
    let (mut editor, _folder, path) = saved_editor();
    let theirs = fs::read_to_string(&path).unwrap().replace("Crypt", "Their crypt");
    fs::write(&path, &theirs).unwrap();
    editor.enter("Width value", "50");
    editor.press(Modifiers::COMMAND, Key::S);
    assert!(editor.shows("changed on disk"));
    editor.click("Cancel");
    assert!(fs::read_to_string(&path).unwrap() == theirs && editor.has_unsaved_work());
    editor.press(Modifiers::COMMAND, Key::S);
    editor.click("Overwrite");
    assert!(fs::read_to_string(&path).unwrap().contains("\"width\": 50") && !editor.has_unsaved_work());
}

#[test]
fn two_branches_that_each_keep_a_level_merge_in_git_and_open() {
    let (mut editor, folder, path) = saved_editor();
    let git = |args: &str| {
        let mut git = std::process::Command::new("git");
        git.current_dir(&folder).args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ]);
        let output = git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").args(args.split(' ')).output().unwrap();
        assert!(output.status.success(), "git {args}: {output:?}");
    };
    ["init -b base", "add -A", "commit -m base"].into_iter().for_each(git);
    for (branch, seed) in [("left", "100"), ("right", "200")] {
        git(&format!("checkout -b {branch} base"));
        editor.open(&path);
        editor.enter("Seed", seed);
        editor.enter("Tiles per enemy value", "33");
        editor.click("Keep");
        editor.press(Modifiers::COMMAND, Key::S);
        ["add -A", "commit -m keep"].into_iter().for_each(git);
    }
    git("merge left -m merge");
    editor.open(&path);
    let seeds: Vec<u32> = editor.project().kept.levels().iter().map(|level| level.seed()).collect();
    assert!(seeds.len() == 12 && seeds.contains(&100) && seeds.contains(&200), "{seeds:?}");
}

#[test]
fn a_bad_file_or_path_is_explained_and_the_work_stays() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    editor.click("Reroll");
    let project = editor.project();
    for (text, cause) in [("(format: 1, recipes: {\"A\": (ki", "cut short"), ("(format: 7, recipes: {})", "newer")] {
        fs::write(folder.path().join("bad.ron"), text).unwrap();
        editor.open(&folder.path().join("bad.ron"));
        assert!(editor.shows(cause) && editor.shows("File path"), "the dialog stays, so the path can be mended");
        editor.click("Cancel");
        editor.drop_file(&folder.path().join("bad.ron"));
        assert!(editor.shows(cause));
        editor.click("Dismiss");
    }
    editor.save_as(&folder.path().join("bad.ron/game.ron"));
    assert!(editor.shows("cannot write"));
    assert!(editor.project() == project && editor.has_unsaved_work());
}

#[test]
fn unsaved_work_is_asked_about_before_opening_or_closing() {
    let (mut editor, _folder, path) = saved_editor();
    editor.enter("Width value", "50");
    editor.drop_file(&path);
    editor.click("Cancel");
    assert_eq!(editor.param("width"), "50");
    editor.drop_file(&path);
    editor.click("Discard changes");
    assert_eq!(editor.param("width"), "30");

    editor.enter("Width value", "60");
    editor.0.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default().events.push(egui::ViewportEvent::Close);
    editor.0.step();
    assert!(
        editor.0.output().viewport_output[&egui::ViewportId::ROOT]
            .commands
            .contains(&egui::ViewportCommand::CancelClose)
    );
    editor.settle();
    editor.click("Save changes");
    assert!(fs::read_to_string(&path).unwrap().contains("\"width\": 60"));
}

#[test]
fn saving_and_then_opening_the_same_project_shows_what_was_just_saved() {
    let (mut editor, _folder, path) = saved_editor();
    editor.enter("Width value", "50");
    editor.drop_file(&path);
    editor.click("Save changes");
    assert!(editor.param("width") == "50" && !editor.has_unsaved_work());
}

#[test]
fn a_removed_level_loses_its_file_and_a_broken_one_is_left_alone() {
    let (mut editor, folder, path) = saved_editor();
    let broken = folder.path().join("game.levels/broken.ron");
    fs::write(&broken, "(format: 1, id").unwrap();
    editor.open(&path);
    assert!(editor.shows("broken.ron"));
    editor.click("Dismiss");
    editor.click("Pack");
    assert!(editor.shows("broken.ron") && editor.shows("Export despite the faults"));
    editor.click("Dungeon");
    let before = files_under(folder.path()).len();
    editor.click("Kept (3)");
    editor.click("Delete Dungeon 1");
    editor.press(Modifiers::COMMAND, Key::S);
    assert!(files_under(folder.path()).len() == before - 1 && broken.exists());
    editor.undo();
    editor.press(Modifiers::COMMAND, Key::S);
    assert_eq!(files_under(folder.path()).len(), before);
}

#[test]
fn exports_come_back_when_they_are_dropped_on_the_window() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    let at = |name: &str| folder.path().join(name);
    editor.command("use the preset gauntlet");
    let level = editor.level();
    editor.click("Export");
    editor.enter("File path", at("level.json").to_str().unwrap());
    editor.click("File");
    editor.click_containing("Export recipe");
    editor.enter("File path", at("run").to_str().unwrap());
    editor.command("export kept");
    editor.click("PNG");
    editor.drop_file(&at("pictures"));
    editor.click("Write export");
    assert_eq!(files_under(&at("pictures")).values().filter(|bytes| bytes.starts_with(b"\x89PNG")).count(), 10);

    editor.click("Reroll");
    editor.click("Export");
    editor.enter("File path", at("level.json").to_str().unwrap());
    assert!(editor.shows("Overwrite what is there?"));
    assert_eq!(Level::load(at("level.json")).unwrap(), *level);

    let mut editor = Editor::start();
    editor.drop_file(&at("run.ron"));
    assert_eq!(editor.recipe(), Recipe::preset("dungeon/gauntlet").unwrap());
    editor.drop_file(&at("level.json"));
    assert!(editor.level().content() == level.content() && editor.shows("Kept (4)"));
}

#[test]
fn saving_takes_in_the_field_that_is_being_typed() {
    let (mut editor, _folder, path) = saved_editor();
    editor.type_into("Width value", "47");
    editor.press(Modifiers::COMMAND, Key::S);
    assert!(fs::read_to_string(&path).unwrap().contains("\"width\": 47") && !editor.has_unsaved_work());
}

#[test]
fn a_save_that_is_still_running_never_attaches_to_the_next_project() {
    let (mut editor, folder, _path) = saved_editor();
    let before = files_under(folder.path());
    for key in [Key::S, Key::N] {
        editor.0.key_press_modifiers(Modifiers::COMMAND, key);
    }
    editor.settle();
    assert!(editor.project().kept.levels().is_empty() && editor.0.state().document.path().is_none());
    assert_eq!(files_under(folder.path()), before);
}

#[test]
fn the_level_left_on_screen_by_a_failed_reroll_is_saved() {
    let (mut editor, _folder, path) = saved_editor();
    editor.enter("Least floor value", "89");
    let dungeon = editor.dungeon();
    editor.click("Reroll");
    editor.press(Modifiers::COMMAND, Key::S);
    let mut editor = Editor::start();
    editor.open(&path);
    assert_eq!(editor.dungeon(), dungeon);
}

#[test]
fn a_level_that_a_colleague_deleted_comes_back_only_when_asked() {
    let (mut editor, folder, _path) = saved_editor();
    let kept = files_under(&folder.path().join("game.levels")).pop_last().unwrap().0;
    fs::remove_file(&kept).unwrap();
    editor.press(Modifiers::COMMAND, Key::S);
    assert!(editor.shows("changed or deleted") && !kept.exists());
    editor.click("Overwrite");
    assert!(kept.exists());
}

#[test]
fn saving_over_another_project_does_not_adopt_its_levels() {
    let (mut editor, _folder, path) = saved_editor();
    editor.command("new project");
    editor.click("Keep");
    editor.save_as(&path);
    editor.click("Overwrite");
    editor.open(&path);
    assert!(editor.shows("Kept (1)"));
}

#[test]
fn a_hand_edited_level_replaces_the_kept_one_and_undo_brings_that_back() {
    let (mut editor, folder) = (Editor::start(), tempfile::tempdir().unwrap());
    let kept = editor.project().kept;
    let path = folder.path().join("edited.ron");
    fs::write(
        &path,
        kept.of_kind(levelwright_runtime::Kind::Dungeon).next().unwrap().to_ron().replace("\"obstacle\"", "\"barrel\""),
    )
    .unwrap();
    editor.drop_file(&path);
    assert!(editor.shows("replaced the kept level") && editor.shows("barrel") && editor.shows("Kept (3)"));
    editor.undo();
    assert_eq!(editor.project().kept, kept);
}

#[test]
fn a_save_that_cannot_write_says_so_and_leaves_the_file_and_the_work() {
    let (mut editor, _folder, path) = saved_editor();
    let (before, mut permissions) = (fs::read(&path).unwrap(), fs::metadata(&path).unwrap().permissions());
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    editor.enter("Width value", "50");
    editor.press(Modifiers::COMMAND, Key::S);
    assert!(editor.shows("read-only") && editor.has_unsaved_work() && editor.param("width") == "50");
    assert_eq!(fs::read(&path).unwrap(), before);
}
