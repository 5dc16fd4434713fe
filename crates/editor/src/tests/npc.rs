use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use levelwright_rpg::{Encounter, NpcInputs, Rulebook};
use levelwright_runtime::Recipe;

use super::driver::Editor;
use crate::model::Edit;

/// The ladder is short, since every step waits for the bots.
fn workbench() -> Editor {
    let (mut editor, mut recipe) = (Editor::sized(vec2(1280.0, 900.0)), Recipe::preset("npc").unwrap());
    recipe.set("ladder.fights", "2").unwrap();
    editor.0.state_mut().edit(Edit::AddRecipe { name: "Enemies".to_owned(), recipe });
    editor.settle();
    editor
}

fn encounter(editor: &Editor) -> Encounter {
    editor.level().content().as_encounter().unwrap().clone()
}

fn rulebook(editor: &Editor) -> Rulebook {
    editor.recipe().own::<NpcInputs>().unwrap().rulebook.clone()
}

#[test]
fn typing_a_grammar_shows_its_errors_and_then_its_content_and_a_project_keeps_it_half_typed() {
    let (mut editor, folder) = (workbench(), tempfile::tempdir().unwrap());
    let before = encounter(&editor);
    editor.click("Edit the grammar");
    editor.type_into("Grammar text", "CHEST := \"gold\" ~ ");
    editor.settle();
    assert!(editor.shows("Line 1, column 17: expected a rule's name") && editor.shows(&before.npcs[0].name));

    editor.0.get_by_label("Grammar text").type_text("[1..");
    editor.settle();
    editor.save_as(&folder.path().join("game.ron"));
    editor.undo();
    assert_eq!((rulebook(&editor), encounter(&editor)), (Rulebook::default(), before));

    let mut editor = workbench();
    editor.open(&folder.path().join("game.ron"));
    editor.click_containing("Discard");
    editor.click("Edit the grammar");
    assert!(rulebook(&editor).text() == "CHEST := \"gold\" ~ [1.." && editor.shows("1 error"));
    editor.type_into("Grammar text", "CHEST := [7..7]\nSPARE := \"x\"");
    editor.settle();
    assert!(encounter(&editor).tree.unwrap().number() == Some(7) && editor.shows("`SPARE` is unreachable"));
}

#[test]
fn pins_logs_and_the_derivation_follow_the_cards_and_the_panels_change_nothing() {
    let mut editor = workbench();
    let (first, project) = (encounter(&editor), editor.project());
    editor.click(&first.npcs[0].moves[0].name);
    assert!(editor.shows("SIGNATURE := CATEGORY ~ BASEPOWER"));
    editor.show("Picks");
    assert!(editor.shows("NPCS picks NPC: 50%"));
    editor.show("Ladder");
    editor.click("Compare easings");
    assert!(editor.shows("50 runs, bot-played") && editor.shows("10·n"));
    editor.show("Derivation");
    editor.click("Show in the grammar");
    assert!(editor.0.get_by_label("Grammar text").is_focused() && editor.project() == project);

    editor.click("Edit the logs");
    editor.click("Was lost");
    assert!(
        encounter(&editor).difficulty() < first.difficulty() && encounter(&editor).npcs[0].name == first.npcs[0].name
    );
    editor.undo();
    editor.click("Show the encounter");
    editor.click("Pin all of NPC 2");
    editor.click("Pin the moves of NPC 1");
    assert_eq!(encounter(&editor).npcs[1], first.npcs[1]);
    editor.press(Modifiers::NONE, Key::R);
    let [free, pinned] = <[_; 2]>::try_from(encounter(&editor).npcs).unwrap();
    assert_eq!(
        (&pinned.name, pinned.base, &pinned.moves),
        (&first.npcs[1].name, first.npcs[1].base, &first.npcs[1].moves)
    );
    assert!(free.moves == first.npcs[0].moves && free.ivs != first.npcs[0].ivs);
}

#[test]
fn a_designer_fights_the_battle_and_its_logged_tape_replays_to_the_same_end() {
    let mut editor = workbench();
    editor.press(Modifiers::NONE, Key::P);
    editor.click("Aim at enemy 2");
    while editor.project().plays.is_empty() {
        editor.press(Modifiers::NONE, Key::Num1);
    }
    let play = editor.project().plays[0].clone();
    assert!(
        editor.shows("Turn 1") && editor.shows("Player uses") && play.results.get("distinct_actions") == Some(&1.0)
    );
    assert_eq!(play.recipe.replay(&play.level, play.run, &play.tape).unwrap(), play.results.values());
    for bot in 0..3 {
        let (recipe, cancel) = (editor.recipe(), Default::default());
        let tape = recipe.record(&play.level, bot, 0, &cancel).unwrap();
        assert_eq!(
            recipe.replay(&play.level, 0, &tape).unwrap(),
            recipe.play(&play.level, bot, 0, &cancel).unwrap().results
        );
    }
}
