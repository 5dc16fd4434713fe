//! The platformer workbench.

use egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use glam::{DVec2, DVec3};
use levelwright_platformer::course::Course;
use levelwright_platformer::{PlatformKind, Platformer};
use levelwright_runtime::Level;
use levelwright_tools::picture::platformer::{Angle, Framing, Projection};

use super::driver::Editor;

/// Opens the platformer workbench, with the level seen from the top and standing still.
fn workbench() -> Editor {
    let mut editor = Editor::sized(vec2(1280.0, 720.0));
    editor.click("Platformer");
    editor.enter("Seed", "2");
    editor.click("Pause the platforms");
    editor.click("Top");
    editor
}

fn content(editor: &Editor) -> Platformer {
    editor.level().content().as_platformer().unwrap().clone()
}

/// Where a point is drawn while all of `level` is framed.
fn point(editor: &Editor, level: &Platformer, at: DVec3) -> Pos2 {
    let canvas = editor.0.get_by_label("Level").rect();
    let size = DVec2::new(canvas.width().into(), canvas.height().into());
    let pixel =
        Projection::new(Framing::of(&Course::of(level), Angle::Top, size), Angle::Top, size).project(at).unwrap();
    canvas.min + vec2(pixel.x as f32, pixel.y as f32)
}

fn select_goal(editor: &mut Editor) -> Platformer {
    let level = content(editor);
    editor.click_at(point(editor, &level, level.platforms[level.goal].centre()));
    assert!(editor.shows(&format!("Platform {}", level.platforms[level.goal].id)));
    level
}

#[test]
fn a_drag_moves_a_platform_as_one_undo_step_and_the_verdict_follows() {
    let mut editor = workbench();
    assert!(editor.shows("Beatable") && editor.shows("The jump is 2 m high and 5.6 m long"));
    let before = select_goal(&mut editor);
    let centre = before.platforms[before.goal].centre();
    editor.drag_between(point(&editor, &before, centre), point(&editor, &before, centre + DVec3::X * 4.0));
    assert!(
        content(&editor).platforms[before.goal].centre().distance(centre + DVec3::X * 4.0) < 0.05
            && editor.level().is_edited()
    );
    editor.undo();
    assert_eq!(content(&editor), before);

    let platform = &before.platforms[before.goal];
    let corner = platform.corners().fold(DVec2::MIN, DVec2::max);
    let [from, to] = [corner, corner + 2.0].map(|at| point(&editor, &before, DVec3::new(at.x, platform.top, at.y)));
    editor.drag_between(from, to);
    assert!(content(&editor).platforms[before.goal].size().distance(platform.size() + 4.0) < 0.1);

    editor.enter("Platform y", "300");
    assert!(editor.shows("Not beatable") && editor.shows("No route within the margin leads here"));
    assert_eq!(editor.level().metric("beatable"), Some(0.0));
    editor.click("Graph");
    assert!(editor.shows("Platform y"), "the views share one selection");
}

#[test]
fn on_a_mac_backspace_deletes_and_shortcuts_say_cmd() {
    let mut editor = workbench();
    select_goal(&mut editor);
    editor.0.ctx.set_os(egui::os::OperatingSystem::Windows);
    editor.press(Modifiers::NONE, Key::Backspace);
    assert!(!editor.shows("A level needs its start and its goal"));
    editor.0.ctx.set_os(egui::os::OperatingSystem::Mac);
    editor.press(Modifiers::NONE, Key::Backspace);
    assert!(editor.shows("A level needs its start and its goal"));
    editor.click("File");
    assert!(editor.shows("Cmd+S") && !editor.shows("Ctrl"));
}

#[test]
fn platforms_are_added_changed_and_deleted_and_the_draft_is_saved_with_the_project() {
    let (mut editor, folder) = (workbench(), tempfile::tempdir().unwrap());
    let before = select_goal(&mut editor);
    editor.press(Modifiers::NONE, Key::Delete);
    assert!(editor.shows("A level needs its start and its goal") && content(&editor) == before);

    editor.click("Add");
    editor.click("Platform kind");
    editor.click("goal");
    let level = content(&editor);
    assert_eq!(
        (level.goal, level.route.last(), level.platforms[before.goal].kind),
        (before.platforms.len(), Some(&level.goal), PlatformKind::Static)
    );

    editor.save_as(&folder.path().join("game.ron"));
    let mut reopened = Editor::start();
    reopened.open(&folder.path().join("game.ron"));
    assert_eq!(content(&reopened), level);

    editor.click("Add");
    editor.click("Platform kind");
    editor.click("moving");
    assert!(editor.shows("Travel x"));
    editor.click("Delete this platform");
    assert_eq!(content(&editor), level);
    editor.click("Reroll");
    assert!(editor.shows("Keep your edits to this level?") && content(&editor) == level);
    editor.click("Discard the edits");
    assert_ne!(content(&editor), level);
}

#[test]
fn pinning_changes_nothing_on_screen_and_rerolls_keep_the_platform() {
    let mut editor = workbench();
    let before = select_goal(&mut editor);
    editor.click("Pin this platform");
    assert_eq!(content(&editor), before);
    editor.enter("Platform width", "7");
    let pinned = content(&editor).platforms[before.goal].clone();
    editor.click("Reroll");
    let level = content(&editor);
    assert!(
        level.platforms[level.goal] == pinned
            && level.platforms.len() > 10
            && level.route != before.route
            && editor.shows("Beatable")
    );
    editor.click("Unpin 1 platform");
    assert!(editor.recipe().pins.count() == 0 && content(&editor) == level);
}

#[test]
fn a_lower_jump_rebuilds_a_drawn_level_but_breaks_the_links_of_a_kept_one() {
    let mut editor = workbench();
    editor.enter("Jump speed value", "12");
    assert!(editor.shows("The jump is 2.88 m high and 6.72 m long") && editor.shows("Beatable"));
    editor.click("Keep");
    let kept = editor.level();
    editor.press(Modifiers::ALT, Key::Num6);
    editor.enter("Jump speed value", "8");
    let (before, after) = (kept.content().as_platformer().unwrap(), content(&editor));
    let is_usable = |level: &Platformer, from, to| {
        level.links.iter().any(|link| (link.from, link.to) == (from, to) && !link.expert)
    };
    let broken = before.links.iter().filter(|link| !link.expert && !is_usable(&after, link.from, link.to)).count();
    assert!(
        after.platforms == before.platforms
            && editor.shows(&format!("{broken} links broke"))
            && editor.shows("Not beatable")
    );

    editor.press(Modifiers::ALT, Key::Num1);
    let ratings = editor.project().ratings;
    assert_eq!(
        [&kept, &editor.level()].map(|level| ratings.by(&ratings.levels()[0].ratings[0].player, level.rated_id())),
        [Some(6.0), Some(1.0)]
    );

    editor.click("Update");
    assert_eq!(editor.project().kept.get(kept.id()).unwrap().content(), editor.level().content());
    editor.command("use the preset tower");
    assert_eq!(editor.param("jump_speed"), "8", "the designer's own jump outlives a preset");
}

#[test]
fn the_calibration_course_is_for_the_typed_jump_and_leaves_the_recipe_alone() {
    let (mut editor, folder) = (workbench(), tempfile::tempdir().unwrap());
    editor.enter("Run speed value", "10");
    let recipe = editor.recipe();
    editor.click("Calibrate");
    editor.click("Export");
    editor.enter("File path", folder.path().join("course.ron").to_str().unwrap());
    let course = Level::load(folder.path().join("course.ron")).unwrap();
    let mut platforms = course.content().as_platformer().unwrap().platforms.iter();
    assert_eq!(
        platforms.find(|platform| platform.properties.get("label") == Some("100%")).unwrap().properties.get("gap"),
        Some("8")
    );
    assert_eq!(editor.recipe(), recipe);
}

#[test]
fn the_platforms_move_for_a_while_and_then_the_editor_rests() {
    let mut editor = Editor::sized(vec2(960.0, 600.0));
    editor.click("Platformer");
    assert!(editor.0.ctx.has_requested_repaint());
    editor.0.run_steps(220);
    editor.0.run();
    assert!(!editor.0.ctx.has_requested_repaint() && !editor.has_unsaved_work());
}

#[test]
fn a_novices_falls_are_mapped_and_replayed() {
    let mut editor = workbench();
    editor.enter("Margin value", "0.05");
    editor.show("Playtest");
    editor.press(Modifiers::NONE, Key::Num5);
    editor.click("Plays of novice");
    let plays = (0..3).map(|run| editor.recipe().play(&editor.level(), 3, run, &Default::default()).unwrap());
    let deaths: f64 = plays.map(|play| play.results[1]).sum();
    assert!(deaths > 0.0 && editor.shows("3 plays by novice") && editor.shows(&format!("deaths: {deaths}")));

    editor.click("Time of perfect");
    editor.click("Pause");
    editor.click_at(editor.0.get_by_label("Replay position").rect().right_center() - vec2(1.0, 0.0));
    assert!(editor.shows("reached the goal") && editor.shows("Deaths 0"));
}

#[test]
fn a_person_falls_then_jumps_to_the_goal_rates_it_and_the_play_checks_out() {
    let (mut editor, folder) = (Editor::sized(vec2(960.0, 600.0)), tempfile::tempdir().unwrap());
    let ranges = r#""path_length": 2, "branches": 0, "keys": 0, "margin": 0.6, "platform_size": 9, "climb": 0, "height_variation": 0, "triangles": 0"#;
    std::fs::write(folder.path().join("two.ron"), format!(r#"(format: 1, kind: "platformer", ranges: {{{ranges}}})"#))
        .unwrap();
    editor.open(&folder.path().join("two.ron"));
    editor.press(Modifiers::NONE, Key::P);
    assert!(editor.shows("Get to the goal"));
    editor.0.key_down(Key::S);
    while !editor.shows("Deaths 1") {
        editor.0.step();
    }
    editor.0.key_up(Key::S);
    editor.0.key_down(Key::W);
    editor.0.run_steps(6);
    editor.0.key_press(Key::Space);
    editor.0.run_steps(12);
    assert!(editor.shows("You reached the goal"));
    editor.click("Rate this level 5");
    editor.press(Modifiers::NONE, Key::Escape);

    let project = editor.project();
    assert_eq!(
        (project.plays[0].results.get("deaths"), project.ratings.levels()[0].ratings[0].rating),
        (Some(&1.0), 5.0)
    );
    editor.save_as(&folder.path().join("game.ron"));
    assert!(levelwright_tools::files::check(&folder.path().join("game.ron"))[0].faults.is_empty());
}
