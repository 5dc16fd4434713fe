//! Renaming, dangling references, and verdicts that must not outlive their subject.

use std::sync::Arc;

use egui::{Key, Modifiers, vec2};
use levelwright_core::Cancel;
use levelwright_rpg::{NpcInputs, TableText};
use levelwright_runtime::Recipe;
use levelwright_shooter::gun_table;
use levelwright_tools::files::grammar_folder::GrammarFile;

use super::driver::Editor;
use crate::kinds::rpg::edit::NpcEdit;
use crate::kinds::shooter::dungeon::edit::TileEdit;
use crate::model::Edit;

fn editor() -> Editor {
    Editor::sized(vec2(1280.0, 720.0))
}

const SHORT_WAVES: [[&str; 2]; 4] =
    [["waves", "4"], ["training.population", "8"], ["training.generations", "5"], ["training.curve_generations", "5"]];

#[test]
fn a_species_is_renamed_in_its_pins_and_kept_levels_as_one_undo_step() {
    let mut editor = editor();
    editor.edit(Edit::ShowKept(editor.kept("Dungeon 1").id));
    let hitman = editor.dungeon().enemies.into_iter().find(|enemy| &*enemy.species == "hitman").unwrap();
    editor.edit(Edit::from(TileEdit::Pin(vec![hitman.at])));
    let before = editor.project();
    editor.command("edit species");
    editor.enter("Name of hitman", "assassin");
    for text in [editor.recipe().to_ron(), editor.kept("Dungeon 1").to_ron()] {
        assert!(text.contains("species: \"assassin\"") && !text.contains("hitman"));
    }
    assert!(
        editor.project().review(levelwright_tools::project::Scope::Everything, &Cancel::default()).faults.is_empty()
    );
    editor.undo();
    assert_eq!(editor.project(), before);
}

#[test]
fn the_pack_page_names_the_orphans_of_a_deleted_recipe_and_offers_another() {
    let mut editor = editor();
    editor.edit(Edit::ShowKept(editor.kept("Crypt 1").id));
    editor.edit(Edit::RemoveRecipe);
    assert!(editor.shows("Kept levels still use what you removed"));
    editor.click("Pack");
    assert!(editor.shows("no dungeon recipe Crypt") && editor.shows("Export despite the faults"));
    assert!(editor.shows("1 fault to mend") && !editor.shows("No level is stale"));
    editor.click("In place of Crypt, use…");
    editor.click("In place of Crypt, use Dungeon");
    assert!(editor.kept("Crypt 1").recipe == "Dungeon" && !editor.shows("no dungeon recipe Crypt"));
    assert!(editor.shows("torch is not in the table objects"), "the other recipe has no torches");
}

#[test]
fn after_a_refresh_is_undone_the_pack_page_says_that_it_is_checking() {
    let mut editor = editor();
    editor.command("edit species");
    editor.enter("Health of hitman, most", "51");
    editor.click("Pack");
    editor.click("Refresh");
    editor.0.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    while !editor.shows("what a refresh would do") {
        editor.0.step();
        assert!(!editor.shows("No level is stale"));
    }
}

#[test]
fn a_type_chart_without_the_players_types_gets_the_command_lines_warning() {
    let mut editor = editor();
    editor.add_recipe("npc", &[["ladder.fights", "2"]]);
    let chart = editor
        .recipe()
        .own::<NpcInputs>()
        .unwrap()
        .rulebook
        .table("elements.json")
        .unwrap()
        .text
        .replace("Ember", "Fire");
    let table = Arc::new(TableText::new(&chart));
    editor.edit(Edit::from(NpcEdit::Set(GrammarFile::Table { name: "elements.json".to_owned(), table })));
    assert!(editor.shows("is not in the type chart") && !editor.shows("No errors"));
}

#[test]
fn the_records_menu_opens_the_species_table_or_the_json_that_is_held_in_its_place() {
    let mut editor = editor();
    editor.add_recipe("npc", &[["ladder.fights", "2"]]);
    let before = editor.recipe();
    let table = Arc::new(TableText::new(r#"[{"name": "Rat"}]"#));
    editor.edit(Edit::from(NpcEdit::Set(GrammarFile::Table { name: "species.json".to_owned(), table })));
    editor.click("Edit a table of records");
    editor.click("species.json");
    assert!(editor.shows("is held as JSON"));
    editor.click("Discard, and use the table");
    assert_eq!(editor.recipe(), before);
    editor.click("Edit a table of records");
    editor.click("species.json");
    assert!(editor.shows("The species that enemies can be"));
}

#[test]
fn a_preset_that_needs_units_which_the_designer_lacks_says_which() {
    let mut editor = editor();
    editor.add_recipe("waves", &SHORT_WAVES);
    let slot = editor.0.state().document.now.open;
    editor.edit(Edit::Rename { slot, list: "units".to_owned(), from: "tank".to_owned(), to: "golem".to_owned() });
    let before = editor.recipe();
    editor.edit(Edit::UsePreset("waves/squads"));
    assert!(editor.shows("needs rows that your tables lack") && editor.shows("tank") && editor.recipe() == before);
}

#[test]
fn a_gun_is_equipped_played_and_exported_under_the_designers_name() {
    let mut editor = editor();
    let id = editor.kept("Coral Swift Pinwheel").id;
    editor.edit(Edit::RenameKept { id, name: "Old Faithful".to_owned() });
    editor.edit(Edit::ShowKept(id));
    assert!(editor.shows("Lane of Old Faithful"));
    editor.click("Equip");
    let saved = Recipe::from_ron(editor.recipe().to_ron()).unwrap();
    assert_eq!(gun_table::chosen_gun(saved.tables().table(&gun_table::TABLE)).unwrap().name, "Old Faithful");
    editor.press(Modifiers::NONE, Key::P);
    assert!(editor.shows("Old Faithful"));
}

#[test]
fn before_the_last_edit_is_before_the_designers_edit_and_not_before_the_retraining() {
    let mut editor = editor();
    editor.add_recipe("waves", &SHORT_WAVES);
    let before = editor.recipe();
    editor.command("edit units");
    editor.enter("Cost of speeder", "9");
    assert_ne!(editor.recipe().wave_director(), before.wave_director());
    assert_eq!(editor.0.state().document.earlier_recipe(), Some(&before));
}
