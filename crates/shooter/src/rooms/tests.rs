//! Evolved rooms against plain, slow methods and against random search.

use std::collections::BTreeSet;

use levelwright_core::testing::{TestLevel, TestRecipe};
use levelwright_core::{LevelContent, Stream};
use levelwright_learn::genetic::{GeneticConfig, GeneticProblem, evolve, random_search};

use super::duels::{self, Duels, SHIPPED};
use super::layout::Layouts;
use super::params::Params;
use super::placement::{Assignment, RoomTarget};
use super::plan::{Gene, Plan};
use super::threat::interpolated;
use super::{RoomsGenerator, studies};
use crate::dungeon::{Dungeon, DungeonInputs, Movement, Patch, Piece, PlayRules, Position, Stroke, Tile, rectangle};
use crate::game::Game;

type Level = TestLevel<Dungeon>;
type Recipe = TestRecipe<RoomsGenerator>;

const QUICK: &str = "population=30 generations=30";

fn recipe(settings: &str) -> Recipe {
    Recipe::of("rooms/paper", settings)
}

fn params(recipe: &Recipe, level: &Level) -> Params {
    recipe.params(&level.values)
}

fn dungeon(level: &Level) -> &Dungeon {
    &level.content
}

type Cells = BTreeSet<[i32; 2]>;

fn sides([x, y]: [i32; 2]) -> [[i32; 2]; 4] {
    [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]
}

fn is_whole(room: &Cells) -> bool {
    let (mut left, mut front) = (room.clone(), Vec::from_iter(room.first().copied()));
    while let Some(cell) = front.pop() {
        front.extend(left.remove(&cell).then(|| sides(cell)).into_iter().flatten());
    }
    left.is_empty() && !room.is_empty()
}

#[test]
fn genes_are_painted_as_with_plain_sets_of_cells() {
    let recipe = recipe(&format!("{QUICK} cells_across=64 cells_down=9 largest_room=30"));
    let (layouts, mut stream) =
        (Layouts::new(params(&recipe, &recipe.generate(0).unwrap()).layout, &[]), Stream::new(2));
    for _ in 0..100 {
        let genes: Vec<Gene> = (0..10).map(|_| layouts.draw_gene(&mut stream)).collect();
        let mut rooms: Vec<Cells> = Vec::new();
        for Gene { x, y, width, height, is_over } in genes.iter().copied() {
            let cells = (x..x + width).flat_map(|x| (y..y + height).map(move |y| [x.into(), y.into()]));
            let new: Cells = cells.filter(|cell| is_over || rooms.iter().all(|room| !room.contains(cell))).collect();
            let after: Vec<Cells> = rooms.iter().map(|room| room - &new).chain([new.clone()]).collect();
            rooms = if after.iter().all(is_whole) { after } else { rooms };
        }
        let mut plan = Plan::new(9);
        plan.paint(&genes);
        assert_eq!(plan.count(), rooms.len());
        for (index, room) in rooms.iter().enumerate() {
            let shape = plan.shape(index);
            assert!(
                room.iter().all(|&[x, y]| plan.rows(index)[y as usize] >> x & 1 == 1)
                    && shape.cells as usize == room.len()
            );
            let is_narrow =
                |cell: &&[i32; 2]| sides(**cell).chunks(2).any(|pair| pair.iter().all(|side| !room.contains(side)));
            assert_eq!(shape.narrow as usize, room.iter().filter(is_narrow).count());
            assert!(
                (shape.centre.x - room.iter().map(|cell| cell[0] as f32 + 0.5).sum::<f32>() / room.len() as f32).abs()
                    < 1e-3
            );
            for (earlier, other) in rooms[..index].iter().enumerate() {
                assert_eq!(
                    plan.touch(earlier, index),
                    room.iter().flat_map(|&cell| sides(cell)).any(|side| other.contains(&side))
                );
            }
        }
    }
}

#[test]
fn three_rooms_in_a_row_have_the_fitness_that_the_formula_gives() {
    let recipe = recipe(QUICK);
    let layout = params(&recipe, &recipe.generate(0).unwrap()).layout;
    let room = |x, y, width, height| Gene { x, y, width, height, is_over: true };
    // Their centres are 4 and 3.5 apart. The last is a strip of two cells, and the fourth touches none.
    let genes = [room(0, 0, 3, 3), room(3, 0, 5, 3), room(8, 1, 2, 1), room(15, 15, 4, 4)];
    let expected = libm::exp(-4.0 / 9.0) * 3.0 * libm::log(7.5) / libm::log(std::f64::consts::E + 2.0);
    assert!((Layouts::new(layout, &[]).fitness(&genes) - expected).abs() < 1e-9);
    let weighted = super::params::Layout { corridor_weight: 2.0, symmetry_weight: 3.0, ..layout };
    // They are their own mirror image from top to bottom.
    assert!((Layouts::new(weighted, &[]).fitness(&genes) - expected * libm::exp(-2.0 * 0.375)).abs() < 1e-9);
    assert_eq!(Layouts::new(layout, &[]).fitness(&genes[3..]), 0.0);
}

#[test]
fn a_levels_fitness_is_that_of_its_last_champion() {
    for size in 1..4 {
        let recipe = recipe(&format!("{QUICK} cell_size={size} symmetry_weight=1 corridor_weight=0.5"));
        for level in (0..15).map(|seed| recipe.generate(seed).unwrap()) {
            let history = recipe.generator.history(&level.values, &[], &Default::default());
            assert_eq!(history.champions.last(), Some(&dungeon(&level).tiles));
            assert!((history.generations.last().unwrap().best - level.metric("fitness").unwrap()).abs() < 1e-4);
        }
    }
}

#[test]
fn with_equal_evaluations_both_evolutions_beat_random_search() {
    let recipe = recipe("population=60 generations=60");
    let params = params(&recipe, &recipe.generate(0).unwrap());
    fn margin(breed: &mut impl GeneticProblem, regime: &GeneticConfig, seed: u32) -> f64 {
        let evolution = evolve(breed, regime, Stream::new(seed), || false);
        evolution.generations.last().unwrap().best - random_search(breed, evolution.evaluations, Stream::new(seed))
    }
    let target = RoomTarget { threshold: 400.0, threat: 0.0, tiles: vec![Position::new(0, 0); 9] };
    let mut assignment = Assignment::new(vec![target; 9], (0..40).map(|nth| f64::from(90 + 6 * nth)).collect());
    let mut layouts = Layouts::new(params.layout, &[]);
    assert!((0..10).map(|seed| margin(&mut layouts, &params.search.for_layout(), seed)).sum::<f64>() > 10.0);
    assert!((0..10).all(|seed| margin(&mut assignment, &params.search.for_enemies(40), seed) > 0.05));
}

#[test]
fn a_pinned_room_a_pinned_enemy_and_a_piece_survive_100_rerolls() {
    let mut recipe = recipe(QUICK);
    let first = dungeon(&recipe.generate(0).unwrap()).clone();
    let is_plain = |tiles: &[Position]| !tiles.contains(&first.entrance) && !tiles.contains(&first.exit);
    let room = first.rooms.iter().find(|room| room.threat > 0.0 && is_plain(&room.tiles)).unwrap();
    let enemy = first.enemies.iter().find(|enemy| enemy.room != Some(room.id)).unwrap();
    recipe.pins = Patch::cut(&first, &[&room.tiles[..], &[enemy.at]].concat()).into_pins();
    let (mut shop, corners) = (first.clone(), [Position::new(1, 1), Position::new(5, 5)]);
    for stroke in [Stroke::Room(corners), Stroke::Lay { tile: Tile::Door, area: vec![Position::new(3, 5)] }] {
        shop.paint(stroke, &mut Patch::default()).unwrap();
    }
    recipe.set_kind_inputs(DungeonInputs { pieces: vec![Piece::cut("shop", &shop, &rectangle(corners))] }).unwrap();
    let mut as_it_was = 0;
    for level in (1..=100).map(|seed| recipe.generate(seed).unwrap()) {
        let level = dungeon(&level);
        assert!(
            level.faults().is_empty()
                && level.pieces.len() == 1
                && room.tiles.iter().all(|&at| level.tiles.get(at) == Tile::Floor)
        );
        assert_eq!(
            level
                .enemies
                .iter()
                .filter(|other| other.species == enemy.species)
                .map(|other| other.at)
                .collect::<Vec<_>>(),
            [enemy.at]
        );
        as_it_was +=
            usize::from(level.rooms.iter().any(|other| (&other.tiles, other.threat) == (&room.tiles, room.threat)));
    }
    assert!(as_it_was > 70, "{as_it_was}");
}

#[test]
fn painting_or_pinning_a_room_of_a_level_does_not_move_its_other_rooms() {
    let mut recipe = recipe(QUICK);
    let level = recipe.generate(1).unwrap();
    let (mut painted, mut pins) =
        (dungeon(&level).clone(), Patch::cut(dungeon(&level), &dungeon(&level).rooms[2].tiles));
    let bare = painted.rooms[0].tiles.iter().copied().find(|&at| painted.thing_at(at).is_none()).unwrap();
    painted.paint(Stroke::Lay { tile: Tile::Wall, area: vec![bare] }, &mut pins).unwrap();
    recipe.pins = pins.into_pins();
    assert_eq!(recipe.build(&level.values).tiles, painted.tiles);
}

#[test]
fn a_cancelled_evolution_ends_at_once_and_is_not_remembered() {
    let (recipe, cancel) = (recipe("population=31 generations=30"), levelwright_core::Cancel::default());
    let values = recipe.first_draw(0);
    let generations = |cancel: &_| recipe.generator.history(&values, &[], cancel).generations.len();
    cancel.cancel();
    assert_eq!([generations(&cancel), generations(&Default::default())], [1, 30]);
}

#[test]
fn the_shipped_duels_are_those_of_the_arena_and_are_interpolated_straight() {
    let game = Game::new(&recipe("").tables).unwrap();
    for mix in [63, 170, 255] {
        assert_eq!(duels::duel(&game, mix), SHIPPED[mix], "presets/duels.ron is out of date");
    }
    assert_eq!(interpolated(&Duels::default(), 0, &[67, 67, 67, 67]), SHIPPED[170]);
    assert!(
        (interpolated(&Duels::default(), 0, &[100, 100, 100, 78]) - (2.0 * SHIPPED[254] + SHIPPED[255]) / 3.0).abs()
            < 1e-9
    );
}

#[test]
fn measured_threat_predicts_the_damage_in_a_room_better_than_the_sum() {
    let recipe =
        recipe(&format!("{QUICK} movement=cycle room_threshold=100..600 cells_across=14 cells_down=14 largest_room=5"));
    let game = Game::new(&recipe.tables).unwrap();
    let rooms: Vec<_> = (0..16)
        .flat_map(|seed| studies::damage_by_room(&game, dungeon(&recipe.generate(seed).unwrap()), seed))
        .collect();
    let with_damage = |total: fn(&studies::Visited) -> f64| {
        levelwright_learn::stats::correlation(rooms.iter().map(|room| [total(room), room.damage])).unwrap()
    };
    let [sum, measured] = [with_damage(|room| room.sum), with_damage(|room| room.measured)];
    assert!(measured > sum, "{measured} {sum}");
}

#[test]
fn a_chase_is_quickest_and_a_lead_helps_the_swarm_to_a_moving_player() {
    let game = Game::new(&recipe("").tables).unwrap();
    let seconds = |movement, lead, moves| {
        let rules = PlayRules { movement, lead, ..PlayRules::default() };
        (0..30).map(|seed| studies::pursuit_seconds(&game, rules, moves, seed)).sum::<f32>() / 30.0
    };
    // The nearest starts 14 to 20 tiles away, at 2.86 tiles a second.
    let chase = seconds(Movement::Chase, 0.0, false);
    assert!((4.4..7.0).contains(&chase) && chase < seconds(Movement::Swarm, 0.0, false), "{chase}");
    assert!(seconds(Movement::Swarm, 1.0, true) < seconds(Movement::Swarm, 0.0, true));
}
