//! What a person made stays through presets, tuning and Keep, or the editor asks first.

use std::sync::Arc;

use egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId, vec2};
use levelwright_core::Cancel;
use levelwright_platformer::Change;
use levelwright_rpg::{NpcInputs, TableText};
use levelwright_runtime::{Kind, Plan, Recipe};
use levelwright_shooter::dungeon::{Position, Stroke, rectangle};
use levelwright_tools::files::grammar_folder::GrammarFile;
use levelwright_tools::project::{AbandonedWork, presets_of};

use super::driver::Editor;
use crate::kinds::platformer::edit::PlatformEdit;
use crate::kinds::rpg::edit::NpcEdit;
use crate::kinds::shooter::dungeon::edit::TileEdit;
use crate::model::Edit;

fn editor() -> Editor {
    Editor::sized(vec2(1280.0, 720.0))
}

fn erase_an_enemy(editor: &mut Editor) {
    editor.edit(Edit::from(TileEdit::Paint(Stroke::Clear(vec![editor.dungeon().enemies[0].at]))));
}

#[test]
fn an_imported_bestiary_stays_through_every_npc_preset() {
    let mut editor = editor();
    editor.add_recipe("npc", &[["ladder.fights", "2"]]);
    let game_data = |recipe: &Recipe| recipe.own::<NpcInputs>().unwrap().rulebook.table("species.json").cloned();
    let own = Arc::new(TableText::new(&game_data(&editor.recipe()).unwrap().text.replace("Sleetpaw", "Frostling")));
    editor.edit(Edit::from(NpcEdit::Set(GrammarFile::Table { name: "species.json".to_owned(), table: own.clone() })));
    for preset in ["npc/paper", "npc/loot", "npc/pack"] {
        editor.edit(Edit::UsePreset(preset));
    }
    assert!(
        game_data(&editor.recipe()) == Some(own) && editor.recipe().about == Recipe::preset("npc/pack").unwrap().about
    );
}

#[test]
fn a_designers_tables_stay_through_every_preset_of_every_kind_or_it_is_refused() {
    let editor = editor();
    let screen = editor.0.state().on_screen();
    for &kind in Kind::ALL {
        let mut state = editor.0.state().document.now.clone();
        state.open = state.project.slots.iter().position(|slot| slot.recipe.kind() == kind).unwrap();
        for (index, mut table) in state.slot().recipe.tables().to_vec().into_iter().enumerate() {
            let note = levelwright_core::Properties::from_entries([("note".to_owned(), "mine".to_owned())]);
            table.rows.iter_mut().for_each(|row| row.properties = note.clone());
            state.slot_mut().recipe.set_table(index, table).unwrap();
        }
        for (name, _) in presets_of(kind) {
            let mut after = state.clone();
            let _refusal_changes_nothing = Edit::UsePreset(name).apply(&mut after, &screen);
            let tables = after.project.slots[state.open].recipe.tables().iter();
            let mut pairs = state.slot().recipe.tables().iter().zip(tables);
            // A preset adds the rows that its placement rules need.
            assert!(pairs.all(|(own, now)| now.rows.starts_with(&own.rows)), "{name}");
        }
    }
}

#[test]
fn pins_stay_through_a_preset() {
    let mut editor = editor();
    editor.edit(Edit::from(TileEdit::Pin(vec![editor.dungeon().exit])));
    let (pins, exit) = (editor.recipe().pins.clone(), editor.dungeon().exit);
    editor.command("use the preset caverns");
    assert!(editor.recipe().pins == pins && editor.dungeon().exit == exit);
}

#[test]
fn an_edited_level_stays_on_screen_when_a_tuning_is_accepted() {
    let mut editor = editor();
    editor.click("Platformer");
    editor.edit(PlatformEdit::Change { id: 2, change: Change::SetThickness(2.5) });
    let (edited, recipe) = (editor.level(), editor.recipe());
    let param = recipe.schema().find_param("path_length").unwrap();
    let mut tuned = recipe.clone();
    tuned.set_range(param, levelwright_core::Range::between(9.0, 11.0));
    editor.edit(Edit::UseTuned(tuned.into()));
    assert!(editor.recipe() != recipe && editor.level().content == edited.content);

    editor.press(Modifiers::NONE, Key::R);
    editor.click("Keep it first");
    assert!(editor.level().content != edited.content && editor.kept("Platformer 2").content == edited.content);
}

#[test]
fn keeping_a_redraw_of_a_kept_and_edited_level_leaves_the_edits() {
    let mut editor = editor();
    let first = editor.kept("Dungeon 1");
    editor.edit(Edit::ShowKept(first.id));
    erase_an_enemy(&mut editor);
    editor.click("Update");
    let edited = editor.kept("Dungeon 1");
    editor.edit(Edit::ShowSeed(first.seed));
    assert!(editor.level().content == first.content && edited.content != first.content);
    editor.press(Modifiers::NONE, Key::K);
    assert!(editor.kept("Dungeon 1") == edited && editor.kept("Dungeon 3").content == first.content);
}

#[test]
fn painting_a_kept_level_changes_no_pin_and_no_pin_changes_a_locked_stage() {
    let mut editor = editor();
    let stage = |editor: &Editor| {
        let project = editor.project();
        project.campaign_of(&project.slots[0]).build_stage(0, &Cancel::default()).unwrap()
    };
    let (before, mut plan) = (stage(&editor), Plan::clone(&editor.project().slots[0].campaign));
    plan.resize(9);
    plan.stages[0].locked = Some(before.lock());
    editor.edit(Edit::SetPlan(plan));

    editor.edit(Edit::ShowKept(editor.kept("Dungeon 1").id));
    let recipe = editor.recipe();
    erase_an_enemy(&mut editor);
    editor.click("Update");
    assert_eq!(editor.recipe(), recipe);

    editor.edit(Edit::ShowSeed(5));
    editor.edit(Edit::from(TileEdit::Pin(rectangle([Position::new(8, 8), Position::new(20, 20)]))));
    assert!(editor.recipe().pins.count() > 0);
    assert!(stage(&editor).dungeons.iter().zip(&before.dungeons).all(|(now, then)| now.content == then.content));
}

#[test]
fn the_player_starts_in_a_piece_that_holds_the_entrance() {
    let mut editor = editor();
    editor.command("use the preset arena");
    let Position { x, y, .. } = editor.dungeon().entrance;
    let area = rectangle([Position::new(x - 1, y - 1), Position::new(x + 1, y + 1)]);
    editor.edit(Edit::from(TileEdit::AddPiece { name: "Porch".to_owned(), area }));
    for level in (0..20).map(|seed| editor.recipe().generate(seed).unwrap()) {
        let dungeon = level.content().as_dungeon().unwrap();
        let (porch, start) = (&dungeon.pieces[0], dungeon.entrance);
        assert!((porch.at.x..porch.at.x + porch.width).contains(&start.x));
        assert!((porch.at.y..porch.at.y + porch.height).contains(&start.y));
    }
}

#[test]
fn a_hidden_window_copies_unsaved_work_at_once_and_asks_before_it_closes() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), editor());
    let ctx = editor.0.ctx.clone();
    editor.0.state_mut().files.start_autosave(&ctx, folder.path().to_owned());
    editor.click("Keep");

    // eframe draws no frame of a hidden window, and calls only this.
    let mut input = egui::RawInput::default();
    let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
    (viewport.minimized, viewport.events) = (Some(true), vec![ViewportEvent::Close]);
    let hidden = egui::Context::default();
    let mut output = hidden.run_ui(input, |ui| editor.0.state_mut().update_if_hidden(ui.ctx()));
    output.textures_delta.clear();
    let commands = &output.viewport_output[&ViewportId::ROOT].commands;
    assert!(commands.contains(&ViewportCommand::CancelClose) && commands.contains(&ViewportCommand::Minimized(false)));

    editor.settle();
    assert!(editor.shows("Save the changes to"));
    drop(editor);
    assert!(AbandonedWork::find(folder.path()).into_iter().next().is_some());
}

#[test]
fn a_row_that_a_kept_level_uses_stays_through_a_preset() {
    let mut editor = editor();
    editor.edit(Edit::ShowKept(editor.kept("Crypt 1").id));
    editor.command("use the preset halls");
    assert!(editor.recipe().to_ron().contains("torch") && !editor.project().has_broken_references());
}

#[test]
fn the_pack_page_says_that_a_painted_level_has_edits_that_are_not_kept() {
    let mut editor = editor();
    editor.edit(Edit::ShowKept(editor.kept("Dungeon 1").id));
    erase_an_enemy(&mut editor);
    editor.click("Pack");
    assert!(editor.shows("Dungeon 1 has edits on screen"));
}

#[test]
fn a_painted_level_follows_the_tables_and_its_edits_still_count_as_not_kept() {
    let mut editor = editor();
    editor.edit(Edit::ShowKept(editor.kept("Dungeon 1").id));
    erase_an_enemy(&mut editor);
    let mut changed = editor.recipe();
    changed.set("species.hitman.health", "200").unwrap();
    let index = changed.tables().find_table("species").unwrap();
    editor.edit(Edit::SetTable { index, table: changed.tables()[index].clone() });
    let enemies = editor.dungeon().enemies;
    let healths: Vec<_> =
        enemies.iter().filter(|enemy| &*enemy.species == "hitman").map(|enemy| enemy.stats.health).collect();
    assert!(!healths.is_empty() && healths.iter().all(|&health| health == 200.0), "{healths:?}");
    assert_eq!(enemies.len() + 1, editor.kept("Dungeon 1").content.as_dungeon().unwrap().enemies.len());
    editor.click("Pack");
    assert!(editor.shows("Dungeon 1 has edits on screen"));
}
