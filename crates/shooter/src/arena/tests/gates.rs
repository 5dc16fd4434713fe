//! Keys, and doors that are locked, secret or one-way.

use super::{dungeon, hold, recipe, start};
use crate::arena::{Arena, Button, Outcome};
use crate::dungeon::{Door, Object, Position, Room};
use crate::flow::Graph;

/// `k` is a key, `L` a door that needs it, `S` a secret one, and `)` and `(` one-way doors that lead right and left.
fn arena(rows: &[&str], is_consumed: bool) -> Arena {
    let (wall, recipe) = ("#".repeat(rows[0].len()), recipe(""));
    let rows = [&[&*wall], rows, &[&*wall]].concat();
    let mut level = dungeon(&Vec::from_iter(rows.iter().map(|row| row.replace(['L', 'S', ')', '('], "+"))), &recipe, 0);
    for (y, row) in rows.iter().enumerate() {
        for (x, symbol) in row.chars().enumerate() {
            let (at, id) = (Position::from_indices([x, y]), level.rooms.len() as u32 + 1);
            let door = Door::plain(at, 0);
            match symbol {
                'k' => level.objects.push(Object::key_at("gold", at)),
                'L' => level.doors.push(Door { lock: Some("Gold".to_owned()), ..door }),
                'S' => level.doors.push(Door { secret: true, ..door }),
                ')' | '(' => {
                    level.rooms.push(Room::planned(
                        id,
                        "room",
                        id,
                        "fight",
                        at.offset(if symbol == ')' { -1 } else { 1 }, 0),
                    ));
                    level.doors.push(Door { one_way_from: Some(id), ..door });
                }
                _ => {}
            }
        }
    }
    level.graph.insert(Graph::default()).set_consumed("gold", is_consumed);
    start(&level, &recipe, 0)
}

/// The column in which the player ends up.
fn walk(arena: &mut Arena, buttons: &[Button]) -> u32 {
    hold(arena, buttons, 4.0);
    arena.player.body.at.x as u32
}

#[test]
fn a_locked_door_needs_its_key_and_a_small_key_opens_only_one() {
    let [mut kept, mut small] = [false, true].map(|is_consumed| arena(&["#k..@.L..L..>#"], is_consumed));
    for arena in [&mut kept, &mut small] {
        assert_eq!([walk(arena, &[Button::Right]), walk(arena, &[Button::Left])], [5, 1]);
    }
    assert_eq!((walk(&mut small, &[Button::Right]), &small.keyring.held[..]), (8, &[0][..]));
    walk(&mut kept, &[Button::Right]);
    assert_eq!(kept.outcome, Some(Outcome::Completed));
}

#[test]
fn a_one_way_door_opens_from_one_side_and_falls_shut() {
    assert_eq!(walk(&mut arena(&["#@..(...#>#"], false), &[Button::Right]), 3);
    let mut arena = arena(&["#@..)...#>#"], false);
    assert_eq!([walk(&mut arena, &[Button::Right]), walk(&mut arena, &[Button::Left])], [7, 5]);
}

#[test]
fn no_key_of_a_room_that_was_entered_is_left_behind_a_one_way_door() {
    let mut arena = arena(&["#k#k..@.)..L.>#"], false);
    walk(&mut arena, &[Button::Right]);
    assert_eq!((arena.outcome, &arena.keyring.held[..]), (Some(Outcome::Completed), &[1][..]));
}

#[test]
fn a_secret_door_is_wall_until_it_is_pushed_with_the_key_for_chests() {
    let mut arena = arena(&["#@..S...#>#"], false);
    assert_eq!([walk(&mut arena, &[Button::Right]), walk(&mut arena, &[Button::Right, Button::OpenChest])], [3, 7]);
    assert_eq!(walk(&mut arena, &[Button::Left]), 1);
}
