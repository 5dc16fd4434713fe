//! The kind `rooms`, through the public face and the command line.

use std::collections::BTreeSet;

use levelwright::dungeon::{Position, Tile};
use levelwright::{Kind, Level, Recipe};
use rayon::prelude::*;

use crate::support::{Scratch, csv_rows, json_lines, quick_flags, quick_recipe, refuses, stdout};

fn round(at: Position, reach: &[[i16; 2]]) -> impl Iterator<Item = Position> {
    reach.iter().map(move |&[dx, dy]| Position::new(at.x.wrapping_add_signed(dx), at.y.wrapping_add_signed(dy)))
}

const SIDES: [[i16; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];
const CORNERS: [[i16; 2]; 4] = [[1, 1], [-1, 1], [1, -1], [-1, -1]];

fn check_rules(level: &Level) {
    let (dungeon, seed) = (level.content().as_dungeon().unwrap(), level.seed());
    let (tile, width) = (|at| dungeon.tiles.get(at), usize::from(dungeon.tiles.width()));
    let index = |at: Position| usize::from(at.y) * width + usize::from(at.x);
    let (mut reached, mut front) = (vec![false; width * usize::from(dungeon.tiles.height())], vec![dungeon.entrance]);
    while let Some(at) = front.pop() {
        assert!(
            round(at, &SIDES).chain(round(at, &CORNERS)).all(|next| tile(next) != Tile::Empty),
            "seed {seed} is not sealed"
        );
        front.extend(
            round(at, &SIDES)
                .filter(|&next| tile(next).is_walkable() && !std::mem::replace(&mut reached[index(next)], true)),
        );
    }
    assert!(
        dungeon.tiles.iter().all(|(at, tile)| tile.is_walkable() == reached[index(at)]),
        "seed {seed} is not connected"
    );

    let room_of = |at| dungeon.rooms.iter().find(|room| room.tiles.contains(&at)).map(|room| room.id);
    let mut joined = BTreeSet::new();
    for (door, _) in dungeon.tiles.iter().filter(|&(_, tile)| tile == Tile::Door) {
        let sides: BTreeSet<u32> = round(door, &SIDES).filter_map(room_of).collect();
        assert!(sides.len() == 2 && joined.insert(sides), "seed {seed}: a door joins two rooms, once");
    }
    let floor = dungeon.tiles.iter().filter(|&(_, tile)| tile == Tile::Floor).count();
    assert_eq!(dungeon.rooms.iter().map(|room| room.tiles.len()).sum::<usize>(), floor);
    assert!(
        dungeon.rooms.iter().all(|room| joined.iter().any(|sides| sides.contains(&room.id))),
        "seed {seed}: no door"
    );
    assert!(
        dungeon.enemies.iter().all(|enemy| enemy.room == room_of(enemy.at) && enemy.room != room_of(dungeon.entrance))
    );
    assert_eq!(
        dungeon.enemies.iter().map(|enemy| &enemy.species).collect::<BTreeSet<_>>().len(),
        dungeon.enemies.len()
    );
}

#[test]
fn a_thousand_seeds_are_connected_and_sealed_and_every_room_has_a_door() {
    let mut recipe = quick_recipe(Kind::Rooms);
    recipe.set("cell_size", "1..3").unwrap();
    (0..1000).into_par_iter().for_each(|seed| check_rules(&recipe.generate(seed).unwrap()));
}

#[test]
fn ten_thousand_layouts_that_have_barely_evolved_are_connected_too() {
    let mut recipe = Recipe::preset("rooms").unwrap();
    for (key, value) in [("cell_size", "1..3"), ("population", "4"), ("generations", "2")] {
        recipe.set(key, value).unwrap();
    }
    (0..10_000).into_par_iter().for_each(|seed| check_rules(&recipe.generate(seed).unwrap()));
}

#[test]
fn the_papers_rooms_meet_their_thresholds_by_the_sum_of_their_enemies_attributes() {
    let recipe = Recipe::preset("rooms/paper").unwrap();
    let error = |seed| {
        let level = recipe.generate(seed).unwrap();
        let dungeon = level.content().as_dungeon().unwrap();
        let sum = |room| {
            let attributes =
                dungeon.enemies.iter().filter(|enemy| enemy.room == Some(room)).map(|enemy| enemy.attributes.unwrap());
            f64::from(attributes.map(|own| own.health + own.damage + own.velocity + own.attack_cooldown).sum::<u32>())
        };
        let filled = dungeon.rooms.iter().filter(|room| !room.tiles.contains(&dungeon.entrance));
        let error =
            filled.map(|room| (sum(room.id) - 400.0).abs() / 400.0).sum::<f64>() / (dungeon.rooms.len() - 1) as f64;
        assert!((error - level.metric("threat_error").unwrap()).abs() < 1e-9);
        error
    };
    assert!((0..12).map(error).filter(|&error| error < 0.1).count() > 6);
}

#[test]
fn each_weight_moves_its_metric_and_thresholds_rise_with_the_distance() {
    let sample = |set: &str| {
        csv_rows(&stdout(&["sample", "rooms/paper", "--count=16", "--set=population=50", "--set=generations=50", set]))
    };
    let [plain, short, mirrored] =
        ["--set=symmetry_weight=0", "--set=corridor_weight=2", "--set=symmetry_weight=4"].map(sample);
    let mean = |rows: &[std::collections::HashMap<String, String>], key: &str| {
        rows.iter().map(|row| row[key].parse::<f64>().unwrap()).sum::<f64>() / rows.len() as f64
    };
    assert!(mean(&short, "corridor_length") < 0.85 * mean(&plain, "corridor_length"));
    assert!(mean(&mirrored, "symmetry") > mean(&plain, "symmetry") + 0.1);

    let level = json_lines(&["generate", "rooms/paper", "--set=threshold_rise=50", "--format=json"]).remove(0);
    let rooms = level["content"]["rooms"].as_array().unwrap().iter();
    let thresholds: BTreeSet<u64> = rooms.filter_map(|room| Some(room["threshold"].as_f64()? as u64)).collect();
    assert_eq!((thresholds.first(), thresholds.last()), (Some(&400), Some(&600)));
}

#[test]
fn too_many_rooms_an_empty_pool_and_an_impossible_threshold_are_named() {
    let generate =
        |flags: &[&'static str]| [&["generate", "rooms", "--format=json"], quick_flags(Kind::Rooms), flags].concat();
    let warnings = |flags| json_lines(&generate(flags))[0]["warnings"].to_string();
    assert!(
        warnings(&["--set=room_count=40", "--set=cells_across=4", "--set=cells_down=4"]).contains("rooms that fit")
    );
    assert!(warnings(&["--set=room_threshold=10000"]).contains("miss of the rooms' thresholds"));
    refuses(1, &generate(&["--set=room_threshold=0"]), &["`room_threshold` cannot be"]);
    let scratch = Scratch::new();
    let empty = scratch.write("empty.ron", r#"(format: 1, kind: "rooms", tables: {"pool": []})"#);
    refuses(1, &["generate", &empty], &["`pool` has no rows"]);
}

#[test]
fn the_three_movements_are_played_on_the_same_levels_and_a_director_is_trained_on_rooms() {
    let quick = quick_flags(Kind::Rooms);
    let [cycle, chase, swarm] = ["cycle", "chase", "swarm"].map(|movement| {
        let flags =
            ["playtest", "rooms/paper", "--count=6", "--bot=fighter-expert", &format!("--set=movement={movement}")];
        csv_rows(&stdout(&[&flags, quick].concat()))
    });
    for (first, other) in cycle.iter().zip(&chase).chain(cycle.iter().zip(&swarm)) {
        assert!(
            ["path_length", "enemies"].iter().all(|&key| first[key] == other[key])
                && first["time_in_level"] != other["time_in_level"]
        );
        assert_eq!(other["completed"] == "1", other["enemies_killed"] == other["enemies"]);
    }
    let scratch = Scratch::new();
    stdout(&[&["train", "director", "rooms", "--count=30", "-o", &scratch.path("director.ron")], quick].concat());
    let directed = ["generate", "rooms", "--model", &scratch.path("director.ron"), "--intensity=high", "--format=json"];
    assert!(json_lines(&[&directed, quick].concat())[0]["metrics"]["p_high"].as_f64().unwrap() > 0.34);
}
