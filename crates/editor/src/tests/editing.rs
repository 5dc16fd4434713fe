//! Parameters, plots, overlays, tables and undo.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use levelwright_core::{Range, Stream};
use levelwright_runtime::Recipe;

use super::driver::Editor;
use crate::model::{Edit, Effort};

#[test]
fn one_drag_is_one_undo_step_and_quick_rerolls_are_one_each() {
    let mut editor = Editor::start();
    let (first, project) = (editor.level(), editor.project());
    editor.drag("Door distance slider", &[10.0, 30.0, 50.0]);
    let dragged = editor.level();
    assert_ne!(dragged, first);
    for _ in 0..2 {
        editor.0.key_press(Key::R);
        editor.0.step();
    }
    editor.undo();
    assert_eq!(editor.level().seed(), first.seed() + 1);
    editor.undo();
    assert_eq!(editor.level(), dragged);
    editor.undo();
    assert_eq!((editor.level(), editor.project(), editor.has_unsaved_work()), (first, project, false));
    editor.click("Redo");
    assert_eq!(editor.level(), dragged);
}

#[test]
fn random_edits_undo_and_redo_exactly() {
    let (mut editor, mut stream) = (Editor::sized(vec2(1280.0, 720.0)), Stream::new(4));
    let mut history = vec![(editor.project(), editor.level().id())];
    for step in 0..40 {
        let (recipe, kept) = (editor.recipe(), editor.project().kept);
        let param = stream.below(recipe.schema().params.len() as u64) as usize;
        let value = recipe.schema().params[param].draw(recipe.settings().ranges[param], stream.nth(step));
        let id = kept.levels().get(stream.below(6) as usize).map_or(editor.level().id(), |level| level.id());
        let edit = match stream.below(13) {
            0 => Edit::Tweak { param, value },
            1 => Edit::SetRange { param, range: Range::only(value) },
            2 => Edit::SetLocked { param, locked: true },
            3 => Edit::SetLayerLocked {
                layer: stream.below(recipe.schema().info.layers.len() as u64) as usize,
                locked: stream.below(2) == 0,
            },
            4 => Edit::UsePreset("dungeon/paper"),
            5 => Edit::Keep,
            6 => Edit::ShowKept(id),
            7 => Edit::RemoveKept(id),
            8 => Edit::RenameRecipe(format!("Recipe {step}")),
            9 => Edit::AddRecipe { name: "Copy".to_owned(), recipe },
            10 | 11 => Edit::UsePreset(["gun", "platformer", "npc"][step % 3]),
            _ => Edit::ShowSeed(editor.level().seed + 1),
        };
        editor.0.state_mut().edit(edit);
        editor.settle();
        // Opening another recipe slot is not an undo step, and undo returns to the slot of the next edit.
        history.pop_if(|(project, _)| *project == editor.project());
        history.push((editor.project(), editor.level().id()));
    }
    assert!(history.len() > 24);
    for earlier in history.iter().rev().skip(1) {
        editor.undo();
        assert!((editor.project(), editor.level().id()) == *earlier);
    }
    for later in &history[1..] {
        editor.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert!((editor.project(), editor.level().id()) == *later);
    }
}

#[test]
fn a_range_pushes_the_value_and_bounds_the_rerolls() {
    let mut editor = Editor::start();
    let tiles = editor.dungeon().tiles;
    editor.enter("Tiles per chest most", "40");
    assert_eq!((editor.param("tiles_per_chest"), editor.dungeon().tiles), ("40".to_owned(), tiles));
    editor.drag("Tiles per chest range start", &[-4.0, -8.0]);
    let index = editor.recipe().schema().find_param("tiles_per_chest").unwrap();
    let Range::Span(span) = editor.recipe().settings().ranges[index] else { panic!() };
    assert!(span.low < 35.0 && span.high == 40.0, "{span:?}");
    editor.click("Reroll");
    assert!(span.contains(editor.param("tiles_per_chest").parse().unwrap()));
}

#[test]
fn a_typed_value_outside_the_limits_is_refused_by_name_and_a_fixed_value_survives_a_reroll() {
    let mut editor = Editor::start();
    for (typed, expected) in [("NaN", "30"), ("100000", "30"), ("41", "41")] {
        editor.enter("Width value", typed);
        assert_eq!(
            editor.shows(&format!("Width value cannot be {typed}: it takes a whole number from 12 to 512")),
            typed != expected
        );
        assert_eq!(editor.param("width"), expected);
    }
    editor.click("Reroll");
    assert_eq!(editor.dungeon().tiles.width(), 41);
}

#[test]
fn unlocking_a_layer_leaves_the_locks_that_were_set_one_by_one() {
    let mut editor = Editor::start();
    editor.click("Lock Door distance");
    editor.click("Lock Objects");
    let before = editor.dungeon();
    assert!(editor.shows("Unlock Layout"));
    editor.click("Reroll");
    assert_eq!((editor.dungeon().tiles, editor.dungeon().objects), (before.tiles, before.objects));
    editor.click("Unlock Layout");
    assert!(editor.shows("Unlock Door distance") && editor.shows("Lock Objects") && editor.shows("Lock Layout seed"));
}

#[test]
fn impossible_settings_say_why_and_leave_the_level_on_screen() {
    let mut editor = Editor::start();
    let tiles = editor.dungeon().tiles;
    editor.enter("Least floor value", "89");
    assert!(editor.shows("This level fails a check") && editor.shows("This recipe gives no levels"));
    editor.click("Reroll");
    assert!(editor.shows("Least floor = 89") && editor.shows("The last level stays on screen"));
    assert_eq!(editor.dungeon().tiles, tiles);
    editor.enter("Least floor value", "20");
    assert!(!editor.shows("stays on screen") && !editor.shows("fails a check"));
}

#[test]
fn a_level_with_no_floor_is_drawn_with_every_overlay() {
    let mut editor = Editor::start();
    editor.enter("Construction steps value", "1");
    editor.click("Unfold Step 1");
    editor.enter("Step 1: Rectangles value", "0");
    ["Route", "Rooms", "Steps"].into_iter().for_each(|overlay| editor.command(&format!("show {overlay}")));
    assert_eq!(editor.level().metric("floor_percent"), Some(0.0));
    assert!(editor.shows("floor share is 0%"));
}

#[test]
fn a_cell_of_the_map_and_a_bar_of_a_histogram_open_a_level_that_lies_in_them() {
    let mut editor = Editor::start();
    editor.fill_plots();
    editor.click("Metric up");
    editor.click("Up: Doors");
    let cell = editor.0.get_all_by_label_contains("Cell Floor").last().unwrap();
    let label = cell.accesskit_node().label().unwrap();
    cell.click();
    editor.settle();
    let numbers: Vec<f64> =
        label.split(|c: char| !c.is_ascii_digit() && c != '.').filter_map(|part| part.parse().ok()).collect();
    assert!((numbers[0]..numbers[1]).contains(&editor.level().metric("floor_percent").unwrap()), "{label}");
    assert_eq!(editor.level().metric("doors"), Some(numbers[2]), "{label}");

    editor.enter("Search metrics", "loops");
    let first_bar = editor.0.get_by_label("Loops histogram").rect().left_center() + vec2(3.0, 0.0);
    let seeds = [(); 2].map(|()| {
        editor.click_at(first_bar);
        assert_eq!(editor.level().metric("loops"), Some(0.0));
        editor.level().seed()
    });
    assert_ne!(seeds[0], seeds[1]);
}

#[test]
fn hovering_describes_the_tile_and_the_steps_go_from_the_first_stamp_to_the_end() {
    let mut editor = Editor::start();
    editor.command("use the preset arena");
    editor.0.hover_at(editor.centre_of("Level") + vec2(2.0, 2.0));
    editor.0.run_steps(10);
    assert!(editor.shows(" at [14, 14]"));

    editor.click("Steps");
    for said in ["Step 1 stamps", "Step 2 stamps", "Doors and their walls", "cannot reach", "Walls go round"] {
        assert!(editor.shows(said), "{said}");
        editor.click("Next step");
    }
    assert!(editor.shows("enemies are placed"));
}

#[test]
fn an_own_object_kind_is_added_edited_placed_and_kept_through_a_change_of_preset() {
    let mut editor = Editor::start();
    editor.show("Own objects (0)");
    editor.click("Add object kind");
    editor.enter("Name of object_kind", "trap");
    editor.click("Icon of trap");
    editor.click("spikes");
    editor.enter("Tiles per object of trap, most", "10");
    editor.click("Properties of trap");
    editor.click("Add property");
    editor.enter("Value of key", "traps/spikes");
    let traps = |editor: &Editor| {
        editor.dungeon().objects.iter().filter(|object| object.properties.get("key") == Some("traps/spikes")).count()
    };
    assert_eq!(traps(&editor), (editor.level().metric("floor_percent").unwrap() * 9.0).round() as usize / 10);
    assert!(editor.shows("trap histogram") && editor.shows("Trap: Tiles per object"));

    editor.press(Modifiers::NONE, Key::Escape);
    editor.enter("Name of trap", "chest");
    assert!(editor.shows("`chest` is built in") && editor.shows("Name of trap"));
    editor.click("Copy trap");
    editor.click("Delete trap");
    editor.command("use the preset caverns");
    assert!(traps(&editor) > 0 && editor.shows("Name of trap_2"));
    assert_eq!(editor.recipe().settings().ranges[0], Recipe::preset("dungeon/caverns").unwrap().settings().ranges[0]);
}

#[test]
fn viewing_everything_in_both_themes_changes_nothing_and_then_the_editor_rests() {
    let mut editor = Editor::sized(vec2(1280.0, 720.0));
    editor.click("Unfold Step 1");
    for words in [
        "light theme",
        "show route",
        "show rooms",
        "show steps",
        "kept panel",
        "edit own",
        "edit species",
        "zoom in",
        "dark theme",
        "range panel",
        "words and",
    ] {
        editor.command(words);
    }
    editor.press(Modifiers::NONE, Key::Escape);
    for menu in ["File", "Edit", "View", "Help"] {
        editor.click(menu);
        editor.press(Modifiers::NONE, Key::Escape);
    }
    assert!(!editor.has_unsaved_work() && !editor.0.state().document.can_undo());
    editor.0.run();
    assert!(!editor.0.ctx.has_requested_repaint());
}

#[test]
fn looking_at_a_kept_level_moves_no_lock_and_is_no_unsaved_work() {
    let mut editor = Editor::start();
    editor.click("Kept (3)");
    editor.click("Open Dungeon 1");
    assert!(!editor.has_unsaved_work());
    editor.click("Lock Layout");
    let (recipe, tiles) = (editor.recipe(), editor.dungeon().tiles);
    editor.click("Open Dungeon 2");
    editor.click("Reroll");
    assert_eq!((editor.recipe(), editor.dungeon().tiles), (recipe, tiles));

    editor.enter("Name of Dungeon 2", "Dungeon 1");
    assert!(editor.shows("called `Dungeon 1` already"));
    editor.enter("Name of Dungeon 2", "Vault");
    assert!(!editor.shows("already"));
}

#[test]
fn panning_the_largest_dungeon_sends_no_texture_and_draws_no_shape_for_each_tile() {
    let mut editor = Editor::sized(vec2(1280.0, 720.0));
    editor.0.state_mut().panels.effort = Effort { plotted: 0.001, runs: 0, levels: 0, campaigns: 0 };
    editor.enter("Width value", "512");
    editor.enter("Height value", "512");
    for _ in 0..4 {
        let centre = editor.centre_of("Level");
        editor.0.drag_at(centre);
        for step in 1..6 {
            editor.0.hover_at(centre + vec2(9.0, 5.0) * step as f32);
            editor.0.step();
            let textures = &editor.0.output().textures_delta.set;
            assert!(textures.values().flatten().all(|delta| delta.image.resolution() != [512, 512]));
            assert!(editor.0.output().shapes.len() < 512 * 512 / 40, "{}", editor.0.output().shapes.len());
        }
        editor.0.drop_at(centre);
        (0..3).for_each(|_| editor.press(Modifiers::NONE, Key::Plus));
    }
    assert_eq!(editor.dungeon().tiles.width(), 512);
}

#[test]
fn rerolls_from_one_level_go_to_fresh_seeds() {
    let mut editor = Editor::sized(egui::vec2(1280.0, 720.0));
    editor.0.state_mut().fresh_seed = crate::shell::app::random_seed;
    let (first, mut seeds) = (editor.level().seed, std::collections::BTreeSet::new());
    for _ in 0..3 {
        editor.click("Reroll");
        seeds.insert(editor.level().seed);
        editor.undo();
    }
    assert!(seeds.len() > 1 && !seeds.contains(&first) && editor.level().seed == first, "{seeds:?}");
}
