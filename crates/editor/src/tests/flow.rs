//! Drawing a floor as a graph, seeing its faults, and working on single rooms.

use egui::{Key, Modifiers, vec2};
use levelwright_shooter::dungeon::{Dungeon, Patch, Position};

use super::driver::Editor;

fn open_flow() -> Editor {
    let mut editor = Editor::sized(vec2(1600.0, 1000.0));
    editor.click("Flow");
    editor
}

/// A room's floor and things, wherever it lies.
fn inside(dungeon: &Dungeon, name: &str) -> (Vec<Position>, Vec<Position>) {
    let Patch { tiles, things } = dungeon.pin_of(dungeon.room_named(name).unwrap()).unwrap().patch;
    let mut things = Vec::from_iter(things.positions());
    things.sort();
    (tiles.into_keys().collect(), things)
}

#[test]
fn a_drawn_graph_is_taken_and_edited_and_the_map_follows_each_edit() {
    let mut editor = open_flow();
    let before = editor.dungeon();
    editor.click("Room start");
    editor.click("Add a room");
    assert!(editor.recipe().graph().is_some() && editor.dungeon().rooms.len() == before.rooms.len() + 1);
    editor.enter("Name of the room", "armoury");
    editor.choose("Role of the room", "Role of the room: treasure");
    assert_eq!(editor.dungeon().room_named("armoury").unwrap().role.as_deref(), Some("treasure"));

    editor.click("Link from start to armoury");
    editor.enter("Lock of the link", "iron");
    assert!(editor.shows("no room gives it"));
    editor.click("Room armoury");
    editor.enter("Keys of the room", "iron");
    assert!(editor.shows("itself out of reach"));
    editor.undo();
    editor.click("Room shop");
    editor.enter("Keys of the room", "iron");
    assert!(
        !editor.shows("can never be entered")
            && editor.dungeon().doors.iter().any(|door| door.lock.as_deref() == Some("iron"))
    );

    editor.click("Room fight_1");
    editor.enter("Count of the room, least", "3");
    assert!(editor.dungeon().room_named("fight_1#3").is_some());
    let loops = editor.level().metric("loops").unwrap();
    editor.click("Room armoury");
    editor.drag_between(editor.centre_of("Lead on from the room"), editor.centre_of("Room fight_1"));
    assert_eq!(editor.level().metric("loops"), Some(loops + 1.0));
    editor.click("Delete the link");

    let (level, from) = (editor.level().id(), editor.centre_of("Room armoury"));
    editor.drag_between(from, from + vec2(0.0, 12.0));
    assert!(editor.level().id() == level && editor.centre_of("Room armoury").y > from.y + 6.0);
    let (folder, recipe) = (tempfile::tempdir().unwrap(), editor.recipe());
    editor.save_as(&folder.path().join("game.ron"));
    editor.open(&folder.path().join("game.ron"));
    assert!(editor.recipe() == recipe && editor.level().id() == level);
}

#[test]
fn a_room_is_picked_on_the_map_rerolled_alone_and_pinned_through_a_reroll() {
    let mut editor = open_flow();
    let before = editor.dungeon();
    let at = before.room_named("fight_6").unwrap().at.unwrap();
    editor.click_at(editor.tile(at.x, at.y));
    editor.click("Reroll inside");
    let after = editor.dungeon();
    for name in before.rooms.iter().filter_map(|room| room.name()) {
        assert_eq!(inside(&after, &name) == inside(&before, &name), name != "fight_6", "{name}");
    }
    editor.click("Pin the room");
    editor.press(Modifiers::NONE, Key::R);
    assert!(editor.dungeon().tiles != after.tiles && inside(&editor.dungeon(), "fight_6") == inside(&after, "fight_6"));
}

#[test]
fn painting_in_a_room_pins_that_room() {
    let mut editor = open_flow();
    editor.click("Place things tool");
    editor.click("Place hitman");
    let dungeon = editor.dungeon();
    let at = *dungeon.room_named("shop").unwrap().tiles.iter().find(|&&at| dungeon.thing_at(at).is_none()).unwrap();
    editor.click_at(editor.tile(at.x, at.y));
    let painted = inside(&editor.dungeon(), "shop");
    assert_ne!(painted, inside(&dungeon, "shop"));
    editor.click("Room boss");
    editor.click("Reroll inside");
    assert_ne!(inside(&editor.dungeon(), "boss"), inside(&dungeon, "boss"));
    assert_eq!(inside(&editor.dungeon(), "shop"), painted);
    editor.press(Modifiers::NONE, Key::R);
    let after = editor.dungeon();
    assert!(after.entrance != dungeon.entrance, "the level was not rerolled");
    assert_eq!(inside(&after, "shop"), painted);
}

#[test]
fn the_walk_has_a_step_for_each_room_of_the_route() {
    let mut editor = open_flow();
    editor.show("Walk");
    let steps = editor.dungeon().route.len();
    assert!(editor.shows("Step 1: start") && editor.shows(&format!("Step {steps}: boss has a threat")));
}

#[test]
fn a_start_three_fights_a_shop_a_key_a_secret_and_a_boss_are_drawn_from_nothing() {
    let mut editor = open_flow();
    editor.click("Start a new graph");
    editor.click("Link from start to boss");
    editor.enter("Lock of the link", "gold");
    editor.click("Room between");
    editor.enter("Count of the room, least", "3");
    for role in ["shop", "treasure", "secret"] {
        editor.click("Room room_1");
        editor.click("Add a room");
        editor.choose("Role of the room", &format!("Role of the room: {role}"));
    }
    editor.click("Room room_3");
    editor.enter("Keys of the room", "gold");
    editor.click("Link from room_1 to room_4");
    editor.click("The link is secret");
    let dungeon = editor.dungeon();
    let route = dungeon.route.iter().map(|&id| dungeon.rooms[id as usize - 1].role.clone().unwrap());
    assert_eq!(Vec::from_iter(route), ["start", "fight", "fight", "fight", "treasure", "fight", "boss"]);
    assert!(dungeon.rooms.len() == 8 && dungeon.doors.iter().any(|door| door.secret));
}
