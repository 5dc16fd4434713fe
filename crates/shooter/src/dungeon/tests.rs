//! Painting, pins and pieces, held against a flood fill of their own.

use std::collections::BTreeMap;

use levelwright_core::testing::TestRecipe;
use levelwright_core::{LevelContent, Stream};

use super::patch::Held;
use super::{Bounds, Dungeon, Object, ObjectKind, Patch, Piece, Position, Stroke, Thing, Tile, rectangle};
use crate::dungeon::DungeonInputs;

type Recipe = TestRecipe<super::DungeonGenerator>;

fn at(x: u16, y: u16) -> Position {
    Position::new(x, y)
}

fn built(recipe: &Recipe, seed: u32) -> Dungeon {
    recipe.generate(seed).unwrap().content
}

fn steps_from_entrance(dungeon: &Dungeon) -> BTreeMap<Position, u32> {
    let (mut steps, mut front) = (BTreeMap::new(), vec![dungeon.entrance]);
    for distance in 0.. {
        front.retain(|&at| dungeon.tiles.get(at).is_walkable() && *steps.entry(at).or_insert(distance) == distance);
        front.sort();
        front.dedup();
        front = front.into_iter().flat_map(Position::neighbours).collect();
        if front.is_empty() {
            break;
        }
    }
    steps
}

#[track_caller]
fn assert_whole(dungeon: &Dungeon) {
    let walkable = dungeon.tiles.iter().filter(|(_, tile)| tile.is_walkable()).count();
    assert_eq!((steps_from_entrance(dungeon).len(), dungeon.faults()), (walkable, vec![]));
    assert_eq!(dungeon.clone().validate().as_ref().ok(), Some(dungeon), "its ids differ");
}

#[track_caller]
fn assert_holds(dungeon: &Dungeon, patch: &Patch) {
    for (&at, &held) in &patch.tiles {
        let tile = dungeon.tiles.get(at);
        assert!(tile == held.tile() || (held, tile) == (Held::Empty, Tile::Wall), "{at:?}: {tile:?} for {held:?}");
    }
    let full: Vec<Position> = patch.tiles.iter().filter(|(_, held)| **held == Held::Floor).map(|(&at, _)| at).collect();
    let found = Patch::cut(dungeon, &full).things;
    assert_eq!((found.entrance, found.exit), (patch.things.entrance, patch.things.exit));
    assert!(
        found.positions().count() == patch.things.positions().count()
            && patch.things.positions().all(|at| dungeon.thing_at(at).is_some())
    );
}

/// A level with a walled room of 5 by 4 at its top left, which holds a chest.
fn with_vault(recipe: &Recipe, has_door: bool) -> (Dungeon, Patch) {
    let is_clear = |dungeon: &Dungeon| dungeon.entrance.y.min(dungeon.exit.y) > 9;
    let (mut dungeon, mut pins) = ((0..).map(|seed| built(recipe, seed)).find(is_clear).unwrap(), Patch::default());
    let chest = Thing::Object(Object::plain(ObjectKind::Chest, at(0, 0)));
    let door = Stroke::Lay { tile: Tile::Door, area: if has_door { vec![at(5, 7)] } else { vec![] } };
    for stroke in [
        Stroke::Room([at(2, 2), at(8, 7)]),
        Stroke::Clear(rectangle([at(2, 2), at(8, 7)])),
        door,
        Stroke::Put { thing: chest, at: at(3, 3) },
    ] {
        dungeon.paint(stroke, &mut pins).unwrap();
    }
    (dungeon, pins)
}

#[test]
fn painted_tiles_and_a_pinned_region_survive_100_rerolls_and_the_level_stays_connected() {
    let mut recipe = Recipe::of("dungeon", "");
    let (dungeon, mut pins) = with_vault(&recipe, true);
    let Position { x, y } = dungeon.exit;
    pins.cover(Patch::cut(&dungeon, &rectangle([at(x.saturating_sub(1), y - 1), at(x + 1, y + 1)])));
    recipe.pins = pins.clone().into_pins();
    recipe.assert_reloads();
    let levels: Vec<Dungeon> = (100..200).map(|seed| built(&recipe, seed)).collect();
    for level in &levels {
        assert_holds(level, &pins);
        assert_whole(level);
        assert!(level.exit == dungeon.exit && level.objects.contains(&pins.things.objects[0]));
    }
    assert!(levels.windows(2).all(|pair| pair[0].tiles != pair[1].tiles));
}

#[test]
fn a_level_that_is_pinned_whole_comes_back_from_any_seed() {
    let mut recipe = Recipe::of("dungeon", "");
    let first = built(&recipe, 5);
    recipe.pins = Patch::cut(&first, &rectangle([at(0, 0), at(29, 29)])).into_pins();
    assert!((6..16).all(|seed| built(&recipe, seed) == first));
}

#[test]
fn a_moved_enemy_is_not_generated_again() {
    let mut recipe = Recipe::of("dungeon", "");
    let (level, mut pins) = (recipe.generate(3).unwrap(), Patch::default());
    let mut dungeon = level.content.clone();
    let to = dungeon.tiles.iter().find(|&(at, tile)| tile == Tile::Floor && dungeon.thing_at(at).is_none()).unwrap().0;
    let enemy = dungeon.enemies[0].clone();
    dungeon.paint(Stroke::Move { from: enemy.at, to }, &mut pins).unwrap();
    recipe.pins = pins.into_pins();
    let rebuilt = recipe.build(&level.values);
    let enemies = &rebuilt.enemies;
    assert!(enemies.len() == dungeon.enemies.len() && enemies.contains(&super::Enemy { at: to, ..enemy }));
}

#[test]
fn pins_that_are_shut_in_or_off_the_grid_get_a_named_error() {
    let mut recipe = Recipe::of("dungeon", "");
    let (dungeon, pins) = with_vault(&recipe, false);
    assert!(dungeon.faults()[0].contains("separate parts"));
    recipe.pins = pins.into_pins();
    assert!(recipe.generate(1).unwrap_err().to_string().contains("pinned floor at [3, 3] cannot be reached"));
    recipe.pins = Patch::cut(&dungeon, &[at(20, 20)]).into_pins();
    recipe.set("width", "14").unwrap();
    assert!(recipe.generate(1).unwrap_err().to_string().contains("[20, 20] does not fit inside the 14 by 30 grid"));
}

#[test]
fn a_piece_turns_and_mirrors_only_where_that_is_allowed() {
    let mut recipe = Recipe::of("dungeon", "");
    for (turn, mirror, poses) in [(false, false, 1), (false, true, 2), (true, false, 4), (true, true, 8)] {
        let patch =
            r######"(tiles: ["#####", "#...+", "#...#", "#####"], objects: [(kind: "chest", at: (1, 1))])"######;
        let piece = format!(r#"(name: "nook", turn: {turn}, mirror: {mirror}, patch: {patch})"#);
        recipe.read(&format!("(pieces: [{piece}])")).unwrap();
        let mut seen = std::collections::BTreeSet::new();
        for level in (0..80).map(|seed| built(&recipe, seed)) {
            let copy = &level.pieces[0];
            let place = |[x, y]: [u16; 2]| {
                let start = ([if copy.mirrored { 4 - x } else { x }, y], [5, 4]);
                let ([x, y], _) =
                    (0..copy.turns).fold(start, |([x, y], [wide, high]), _| ([high - 1 - y, x], [high, wide]));
                at(copy.at.x + x, copy.at.y + y)
            };
            assert_whole(&level);
            assert_eq!(level.tiles.get(place([4, 1])), Tile::Door);
            assert!(level.objects.iter().any(|object| object.kind == ObjectKind::Chest && object.at == place([1, 1])));
            seen.insert((copy.turns, copy.mirrored));
        }
        assert_eq!(seen.len(), poses);
    }
}

#[test]
fn a_piece_stands_in_every_level_as_often_and_as_far_away_as_asked() {
    let mut recipe = Recipe::of("dungeon", "");
    let area = rectangle([at(2, 2), at(8, 7)]);
    let shut = Piece::cut("vault", &with_vault(&recipe, false).0, &area);
    assert!(
        recipe
            .set_kind_inputs(DungeonInputs { pieces: vec![shut] })
            .unwrap_err()
            .to_string()
            .contains("`vault` has floor with no way in")
    );
    let (count, distance) = (Bounds { least: 1, most: 2 }, Bounds { least: 15, most: 25 });
    let piece = Piece { count, distance, ..Piece::cut("vault", &with_vault(&recipe, true).0, &area) };
    recipe.set_kind_inputs(DungeonInputs { pieces: vec![piece.clone()] }).unwrap();
    assert!(recipe.assert_reloads().lines().any(|line| line.trim() == "\"###+###\","));

    let mut counts = [0; 3];
    for level in (0..100).map(|seed| built(&recipe, seed)) {
        assert_whole(&level);
        counts[level.pieces.len()] += 1;
        let steps = steps_from_entrance(&level);
        for copy in level.pieces.iter().map(|placed| piece.patch.moved_to(placed.at)) {
            assert_holds(&level, &copy);
            assert!((15..=25).contains(&copy.walkable().map(|at| steps[&at]).min().unwrap()));
        }
    }
    assert!(counts[0] == 0 && counts[1] > 20 && counts[2] > 20, "{counts:?}");
    recipe
        .set_kind_inputs(DungeonInputs { pieces: vec![Piece { distance: Bounds { least: 900, most: 999 }, ..piece }] })
        .unwrap();
    assert!(recipe.generate(0).unwrap_err().to_string().contains("the piece `vault` does not fit 900 to 999 steps"));
}

#[test]
fn random_strokes_keep_a_level_sealed_and_give_pins_that_load_and_hold() {
    for seed in 0..60 {
        let (mut recipe, mut stream) = (Recipe::of("dungeon", ""), Stream::new(seed));
        let (mut dungeon, mut pins) = (built(&recipe, seed), Patch::default());
        for _ in 0..25 {
            let a = Position::from_indices(stream.pair_below(32, 32));
            let b = a.offset(stream.below(5) as i16, stream.below(5) as i16);
            let stroke = match stream.below(9) as usize {
                0 => Stroke::Lay { tile: Tile::Door, area: vec![a] },
                tile @ 1..4 => {
                    Stroke::Lay { tile: [Tile::Floor, Tile::Wall, Tile::Empty][tile - 1], area: rectangle([a, b]) }
                }
                4 => Stroke::Put { thing: [Thing::Entrance, Thing::Exit][seed as usize % 2].clone(), at: a },
                5 => Stroke::Put { thing: Thing::Object(Object::plain(ObjectKind::Ammo, a)), at: a },
                6 => Stroke::Move { from: dungeon.objects.first().map_or(b, |object| object.at), to: a },
                7 => Stroke::Clear(rectangle([a, b])),
                _ => {
                    pins.cover(Patch::cut(&dungeon, &rectangle([a, b])));
                    continue;
                }
            };
            let before = (dungeon.clone(), pins.clone());
            assert!(dungeon.paint(stroke, &mut pins).is_ok() || (&dungeon, &pins) == (&before.0, &before.1));
            assert!(dungeon.faults().iter().all(|fault| fault.contains("separate parts")), "{:?}", dungeon.faults());
        }
        recipe.pins = pins.clone().into_pins();
        recipe.assert_reloads();
        match recipe.generate(seed + 1) {
            Ok(level) => {
                assert_whole(&level.content);
                assert_holds(&level.content, &pins);
            }
            Err(error) => assert!(error.to_string().contains("cannot be reached"), "{error}"),
        }
    }
}
