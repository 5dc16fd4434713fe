//! The workbench of evolved rooms.

use egui::{Key, Modifiers, vec2};
use levelwright_runtime::Recipe;

use super::driver::Editor;
use crate::model::Edit;

#[test]
fn the_evolution_is_scrubbed_and_a_room_is_pinned_through_a_reroll() {
    let (mut editor, mut recipe) = (Editor::start(), Recipe::preset("rooms/hive").unwrap());
    ["population", "generations"].into_iter().for_each(|key| recipe.set(key, "24").unwrap());
    editor.0.state_mut().edit(Edit::AddRecipe { name: "Quick".to_owned(), recipe });
    editor.settle();
    assert!(editor.shows("Generation 24 of 24") && editor.shows("Threat by room"));
    editor.drag("Generation", &[-400.0]);
    assert!(editor.shows("Generation 1 of 24"));
    editor.click("Watch the evolution");
    editor.0.run_steps(20);
    assert!(editor.shows("Generation 24 of 24") && editor.shows("Watch the evolution"));

    let before = editor.dungeon();
    let room = before.rooms.iter().filter(|room| room.threat > 0.0).max_by_key(|room| room.tiles.len()).unwrap();
    let bare = room.tiles.iter().find(|&&at| before.thing_at(at).is_none()).unwrap();
    editor.press(Modifiers::NONE, Key::S);
    editor.click_at(editor.tile(bare.x, bare.y) + vec2(1.0, 1.0));
    editor.click("Pin");
    assert_eq!((editor.recipe().pins.count(), editor.dungeon()), (room.tiles.len(), before.clone()));
    editor.click("Reroll");
    let after = editor.dungeon();
    let stays = |enemy: &levelwright_shooter::dungeon::Enemy| {
        after.enemies.iter().any(|other| (other.id, other.at) == (enemy.id, enemy.at))
    };
    assert!(
        after.tiles != before.tiles && before.enemies.iter().filter(|enemy| enemy.room == Some(room.id)).all(stays)
    );
}
