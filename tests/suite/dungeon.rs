//! Dungeons against their rules, checked tile by tile with none of the generator's code.

use std::collections::{BTreeSet, VecDeque};

use levelwright::dungeon::{Dungeon, ObjectKind, Position, Tile};
use levelwright::{Kind, Level, ParamValue, Recipe};
use rayon::prelude::*;

type Cell = (i32, i32);
const SIDES: [Cell; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

fn cell(at: Position) -> Cell {
    (at.x.into(), at.y.into())
}

struct Grid {
    width: i32,
    height: i32,
    tiles: Vec<Tile>,
}

impl Grid {
    fn of(dungeon: &Dungeon) -> Self {
        let tiles = dungeon.tiles.iter().map(|(_, tile)| tile).collect();
        Self { width: dungeon.tiles.width().into(), height: dungeon.tiles.height().into(), tiles }
    }

    fn index(&self, (x, y): Cell) -> Option<usize> {
        (x >= 0 && y >= 0 && x < self.width && y < self.height).then(|| (y * self.width + x) as usize)
    }

    fn at(&self, cell: Cell) -> Tile {
        self.index(cell).map_or(Tile::Empty, |index| self.tiles[index])
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.at(cell).is_walkable()
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)))
    }

    fn count(&self, counts: impl Fn(Tile) -> bool) -> usize {
        self.tiles.iter().filter(|&&tile| counts(tile)).count()
    }

    /// Steps from `start` to each cell, through the cells that `passes`.
    fn flood(&self, start: Cell, passes: impl Fn(Cell) -> bool) -> Vec<Option<usize>> {
        let mut steps = vec![None; self.tiles.len()];
        let mut queue = VecDeque::from([(start, 0)]);
        steps[self.index(start).unwrap()] = Some(0);
        while let Some(((x, y), distance)) = queue.pop_front() {
            for next in SIDES.map(|(dx, dy)| (x + dx, y + dy)) {
                if let Some(index) = self.index(next).filter(|&index| steps[index].is_none() && passes(next)) {
                    steps[index] = Some(distance + 1);
                    queue.push_back((next, distance + 1));
                }
            }
        }
        steps
    }
}

fn number(level: &Level, key: &str) -> f64 {
    match level.params().find(|(other, _)| *other == key) {
        Some((_, ParamValue::Number(number))) => *number,
        other => panic!("{key} is {other:?}"),
    }
}

fn dungeon(level: &Level) -> &Dungeon {
    level.content().as_dungeon().unwrap()
}

fn recipe_with(settings: &[(&str, &str)]) -> Recipe {
    let mut recipe = Recipe::preset("dungeon").unwrap();
    settings.iter().for_each(|(key, value)| recipe.set(key, value).unwrap());
    recipe
}

/// Grids on either side of each machine word's edge.
fn odd_sizes() -> impl Iterator<Item = Level> {
    ["12", "32", "33", "63", "64", "65", "127", "128", "200"].into_iter().flat_map(|width| {
        let recipe = recipe_with(&[("width", width), ("height", "12..70")]);
        (0..25).map(move |seed| recipe.generate(seed).unwrap())
    })
}

fn check_rules(level: &Level) {
    let (dungeon, seed) = (dungeon(level), level.seed());
    let grid = Grid::of(dungeon);
    assert_eq!([f64::from(grid.width), f64::from(grid.height)], [number(level, "width"), number(level, "height")]);
    let walkable = grid.count(Tile::is_walkable);
    let steps = grid.flood(cell(dungeon.entrance), |cell| grid.is_open(cell));
    let steps_to = |at: Position| steps[grid.index(cell(at)).unwrap()].unwrap();
    assert_eq!(steps.iter().flatten().count(), walkable, "seed {seed}: not one region");

    let share = 100.0 * walkable as f64 / grid.tiles.len() as f64;
    assert!(number(level, "min_floor") <= share && share <= number(level, "max_floor"), "seed {seed}: {share}% floor");

    let mut doors = Vec::new();
    for (x, y) in grid.cells() {
        if grid.is_open((x, y)) {
            assert!(x > 0 && y > 0 && x < grid.width - 1 && y < grid.height - 1, "seed {seed}: floor on the border");
        } else {
            let touches_floor = (-1..=1).any(|dy| (-1..=1).any(|dx| grid.is_open((x + dx, y + dy))));
            assert_eq!(grid.at((x, y)) == Tile::Wall, touches_floor, "seed {seed}: wall at {x}, {y}");
        }
        if grid.at((x, y)) == Tile::Door {
            let around = SIDES.map(|(dx, dy)| grid.at((x + dx, y + dy)));
            assert!(
                matches!(
                    around,
                    [Tile::Floor, Tile::Wall, Tile::Floor, Tile::Wall]
                        | [Tile::Wall, Tile::Floor, Tile::Wall, Tile::Floor]
                ),
                "seed {seed}"
            );
            let apart =
                |&(a, b): &Cell| f64::from((a - x).pow(2) + (b - y).pow(2)).sqrt() >= number(level, "door_distance");
            assert!(doors.iter().all(apart), "seed {seed}: doors too close");
            doors.push((x, y));
        }
    }

    let (path, longest) = (steps_to(dungeon.exit), *steps.iter().flatten().max().unwrap());
    assert!(
        100 * path >= number(level, "min_exit_distance") as usize * longest,
        "seed {seed}: exit at {path} of {longest}"
    );
    assert!(3 * path as i32 >= grid.width.min(grid.height), "seed {seed}: exit at {path}");

    let wanted = |key: &str| walkable / number(level, key) as usize;
    let of_kind = |name: &'static str| dungeon.objects.iter().filter(move |object| object.kind.name() == name);
    assert_eq!(dungeon.enemies.len(), wanted("tiles_per_enemy"), "seed {seed}");
    assert_eq!(of_kind("health").count() + of_kind("ammo").count(), wanted("tiles_per_buff"), "seed {seed}");
    for name in ["obstacle", "chest", "nest"] {
        assert_eq!(of_kind(name).count(), wanted(&format!("tiles_per_{name}")), "seed {seed}");
    }
    if level.metric("objects.torch.count").is_some() {
        assert_eq!(of_kind("torch").count(), wanted("objects.torch.tiles_per_object"), "seed {seed}");
    }

    let enemies = || dungeon.enemies.iter().map(|enemy| enemy.at);
    let things: Vec<Cell> = dungeon
        .objects
        .iter()
        .map(|object| object.at)
        .chain(enemies())
        .chain([dungeon.entrance, dungeon.exit])
        .map(cell)
        .collect();
    assert!(things.iter().all(|&cell| grid.at(cell) == Tile::Floor), "seed {seed}: something is off the floor");
    assert_eq!(things.iter().collect::<BTreeSet<_>>().len(), things.len(), "seed {seed}: two things share a tile");
    assert!(
        enemies().chain(of_kind("nest").map(|nest| nest.at)).all(|at| steps_to(at) > 4),
        "seed {seed}: unsafe start"
    );

    let solid: Vec<Cell> = of_kind("chest").chain(of_kind("statue")).map(|chest| cell(chest.at)).collect();
    let round_solids = grid.flood(cell(dungeon.entrance), |cell| grid.is_open(cell) && !solid.contains(&cell));
    assert_eq!(round_solids.iter().flatten().count(), walkable - solid.len(), "seed {seed}: a chest blocks a way");
    let can_be_reached =
        |&(x, y): &Cell| SIDES.iter().any(|(dx, dy)| round_solids[grid.index((x + dx, y + dy)).unwrap()].is_some());
    assert!(solid.iter().all(can_be_reached), "seed {seed}: a chest is shut in");
}

fn check_metrics(level: &Level) {
    let dungeon = dungeon(level);
    let grid = Grid::of(dungeon);
    let percent = |counts: fn(Tile) -> bool| 100.0 * grid.count(counts) as f64 / grid.tiles.len() as f64;
    let longest = |counts: fn(Tile) -> bool, (dx, dy): Cell| {
        grid.cells()
            .map(|(x, y)| (0..).take_while(|n| counts(grid.at((x + n * dx, y + n * dy)))).count())
            .max()
            .unwrap() as f64
    };
    let square_at = |(x, y): Cell| {
        (0..).take_while(|&n| (0..=n).all(|k| grid.is_open((x + k, y + n)) && grid.is_open((x + n, y + k)))).count()
    };

    let (mut room_of, mut rooms) = (vec![None; grid.tiles.len()], 0);
    for start in grid.cells().filter(|&cell| grid.at(cell) == Tile::Floor) {
        if room_of[grid.index(start).unwrap()].is_none() {
            let reached = grid.flood(start, |cell| grid.at(cell) == Tile::Floor);
            room_of
                .iter_mut()
                .zip(reached)
                .filter(|(_, steps)| steps.is_some())
                .for_each(|(room, _)| *room = Some(rooms));
            rooms += 1;
        }
    }
    let doors: Vec<Cell> = grid.cells().filter(|&cell| grid.at(cell) == Tile::Door).collect();
    let door_sides: Vec<usize> = doors
        .iter()
        .flat_map(|(x, y)| SIDES.map(|(dx, dy)| room_of[grid.index((x + dx, y + dy)).unwrap()]))
        .flatten()
        .collect();

    let open: Vec<Cell> = grid.cells().filter(|&cell| grid.is_open(cell)).collect();
    let ends = |axis: fn(&Cell) -> i32| open.iter().map(axis).min().unwrap() + open.iter().map(axis).max().unwrap();
    let (across, down) = (ends(|cell| cell.0), ends(|cell| cell.1));
    let mirrored = |mirror: &dyn Fn(Cell) -> Cell| open.iter().filter(|&&cell| grid.is_open(mirror(cell))).count();
    let count =
        |names: &[&str]| dungeon.objects.iter().filter(|object| names.contains(&object.kind.name())).count() as f64;
    let path = grid.flood(cell(dungeon.entrance), |cell| grid.is_open(cell))[grid.index(cell(dungeon.exit)).unwrap()];

    for (key, expected) in [
        ("floor_percent", percent(Tile::is_walkable)),
        ("wall_percent", percent(|tile| tile == Tile::Wall)),
        ("empty_percent", percent(|tile| tile == Tile::Empty)),
        ("longest_horizontal_floor", longest(Tile::is_walkable, (1, 0))),
        ("longest_vertical_floor", longest(Tile::is_walkable, (0, 1))),
        ("longest_horizontal_wall", longest(|tile| tile == Tile::Wall, (1, 0))),
        ("longest_vertical_wall", longest(|tile| tile == Tile::Wall, (0, 1))),
        ("largest_square", grid.cells().map(square_at).max().unwrap() as f64),
        ("path_length", path.unwrap() as f64),
        ("doors", doors.len() as f64),
        ("rooms", rooms as f64),
        ("loops", (doors.len() + 1 - rooms) as f64),
        (
            "dead_ends",
            (0..rooms).filter(|room| door_sides.iter().filter(|side| *side == room).count() == 1).count() as f64,
        ),
        (
            "symmetry",
            mirrored(&|(x, y)| (across - x, y)).max(mirrored(&|(x, y)| (x, down - y))) as f64 / open.len() as f64,
        ),
        ("enemies", dungeon.enemies.len() as f64),
        ("obstacles", count(&["obstacle"])),
        ("chests", count(&["chest"])),
        ("buffs", count(&["health", "ammo"])),
        ("nests", count(&["nest"])),
    ] {
        assert_eq!(level.metric(key), Some(expected), "{key} of seed {} at width {}", level.seed(), grid.width);
    }
}

fn dungeon_presets() -> impl Iterator<Item = Recipe> {
    Recipe::preset_names().map(|name| Recipe::preset(name).unwrap()).filter(|recipe| recipe.kind() == Kind::Dungeon)
}

#[test]
fn ten_thousand_seeds_of_each_preset_keep_every_rule() {
    // `placement` checks the presets that have rules in place of densities.
    for recipe in dungeon_presets().filter(|recipe| recipe.placement_rules().is_some_and(<[_]>::is_empty)) {
        (0..10_000).into_par_iter().for_each(|seed| check_rules(&recipe.generate(seed).unwrap()));
    }
}

#[test]
fn grids_of_any_size_keep_every_rule() {
    odd_sizes().for_each(|level| check_rules(&level));
    check_rules(&recipe_with(&[("width", "512"), ("height", "512"), ("tiles_per_chest", "5000")]).generate(0).unwrap());
}

#[test]
fn metrics_equal_a_plain_count() {
    dungeon_presets().for_each(|recipe| (0..100).for_each(|seed| check_metrics(&recipe.generate(seed).unwrap())));
    odd_sizes().for_each(|level| check_metrics(&level));
}

#[test]
fn the_papers_ranges_give_the_papers_counts_and_the_prototypes_figures() {
    let recipe = Recipe::preset("dungeon/paper").unwrap();
    let levels: Vec<Level> = (0..2000).map(|seed| recipe.generate(seed).unwrap()).collect();
    let values = |key: &'static str| levels.iter().map(move |level| level.metric(key).unwrap());
    for (key, bounds) in [
        ("obstacles", 5.0..=54.0),
        ("chests", 0.0..=10.0),
        ("enemies", 1.0..=16.0),
        ("buffs", 0.0..=16.0),
        ("nests", 0.0..=10.0),
    ] {
        assert!(values(key).all(|count| bounds.contains(&count)), "{key}");
    }
    let under_39_percent = values("floor_percent").filter(|&share| share < 39.0).count();
    assert!((900..1100).contains(&under_39_percent), "{under_39_percent}");
    assert!((4.5..5.5).contains(&(values("doors").sum::<f64>() / 2000.0)));
}

#[test]
fn changing_a_later_layer_never_moves_an_earlier_one() {
    for seed in 0..50 {
        let level = recipe_with(&[]).generate(seed).unwrap();
        let changed = |key: &str, value: &str| {
            let mut recipe = recipe_with(&[]);
            level.params().for_each(|(key, value)| recipe.set(key, &value.to_string()).unwrap());
            recipe.set(key, value).unwrap();
            dungeon(&recipe.generate(0).unwrap()).clone()
        };
        let before = dungeon(&level);
        let more_enemies = changed("tiles_per_enemy", "20");
        assert_eq!((&more_enemies.tiles, &more_enemies.objects), (&before.tiles, &before.objects));
        assert!(more_enemies.enemies.len() > before.enemies.len() && more_enemies.enemies.starts_with(&before.enemies));

        let more_cover = changed("tiles_per_obstacle", "8");
        assert_eq!(
            (&more_cover.tiles, more_cover.entrance, more_cover.exit),
            (&before.tiles, before.entrance, before.exit)
        );
        assert!(more_cover.objects.len() > before.objects.len() && more_cover.objects.starts_with(&before.objects));
    }
}

#[test]
fn own_objects_are_placed_with_their_properties_and_move_no_wall() {
    let own = Recipe::from_ron(
        r#"(format: 1, kind: "dungeon", tables: {"objects": [
            (name: "statue", icon: "pillar", tiles_per_object: 12, properties: {"prefab": "props/Statue \"A\".tscn"}),
        ]})"#,
    )
    .unwrap();
    for seed in 0..200 {
        let (level, plain) = (
            Level::from_json(own.generate(seed).unwrap().to_json()).unwrap(),
            recipe_with(&[]).generate(seed).unwrap(),
        );
        check_rules(&level);
        assert_eq!(dungeon(&level).tiles, dungeon(&plain).tiles);
        let statues: Vec<_> =
            dungeon(&level).objects.iter().filter(|object| object.kind == ObjectKind::Own("statue".into())).collect();
        assert_eq!(statues.len(), Grid::of(dungeon(&level)).count(Tile::is_walkable) / 12);
        assert_eq!(level.metric("objects.statue.count"), Some(statues.len() as f64));
        assert!(statues.iter().all(|statue| statue.properties.get("prefab") == Some("props/Statue \"A\".tscn")));
    }
}
