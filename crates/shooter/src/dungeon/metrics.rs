//! Measuring a dungeon. This reads the content alone, so it works on any level.

use levelwright_core::metrics;

use super::flood_fill::FloodFill;
use super::mask::Shape;
use super::regions::Regions;
use super::{Dungeon, ObjectKind, Position, Tiles};

metrics! {
    pub(crate) struct Measures {
        /// The walkable share of the grid. Doors count as floor.
        floor_percent: ("Floor", "%"),
        /// The shortest walk from the entrance to the exit, with obstacles ignored. In `flow` it fetches the keys.
        path_length: ("Path", "steps"),
        /// Regions of floor between doors, apart from the corridors of `flow`.
        rooms: ("Rooms", "rooms"),
        /// Door tiles.
        doors: ("Doors", "doors"),
        /// Independent cycles of the room graph: doors that could be shut without cutting off a room.
        loops: ("Loops", "loops"),
        /// Rooms with one door.
        dead_ends: ("Dead ends", "rooms"),
        /// Enemies at the start.
        enemies: ("Enemies", "enemies"),
        /// Each enemy's health times its damage a second, with the difficulty, summed and divided by 1,000.
        enemy_threat: ("Enemy threat", "points"),
        /// Pieces of destructible cover.
        obstacles: ("Obstacles", "objects"),
        /// Upgrade chests.
        chests: ("Chests", "objects"),
        /// Health and ammo packs together.
        buffs: ("Buffs", "objects"),
        /// Nests that spawn enemies.
        nests: ("Nests", "objects"),
        /// The share of walkable tiles whose mirror image is walkable too, left to right or top to
        /// bottom, whichever is higher. At 1 the dungeon is its own mirror image.
        symmetry: ("Symmetry", "of 1"),
        /// The side of the largest square of walkable tiles.
        largest_square: ("Largest square", "tiles"),
        /// The share of the grid that is wall.
        wall_percent: ("Wall", "%"),
        /// The share of the grid that is outside the dungeon.
        empty_percent: ("Empty", "%"),
        /// The longest unbroken row of walkable tiles.
        longest_horizontal_floor: ("Floor run across", "tiles"),
        /// The longest unbroken column of walkable tiles.
        longest_vertical_floor: ("Floor run down", "tiles"),
        /// The longest unbroken row of wall.
        longest_horizontal_wall: ("Wall run across", "tiles"),
        /// The longest unbroken column of wall.
        longest_vertical_wall: ("Wall run down", "tiles"),
    }
}

impl Measures {
    pub fn of(dungeon: &Dungeon) -> Self {
        let Tiles { walkable, walls, .. } = &dungeon.tiles;
        let (area, floor, wall) = (walkable.width() * walkable.height(), walkable.count(), walls.count());
        let percent = |tiles: usize| 100.0 * tiles as f64 / area as f64;
        let count = |is_counted: fn(&ObjectKind) -> bool| {
            dungeon.objects.iter().filter(|object| is_counted(&object.kind)).count() as f64
        };
        let rooms = Rooms::of(&dungeon.tiles);
        let threats = dungeon.enemies.iter().map(|enemy| enemy.health_times_damage());
        let threat = threats.fold(0.0, |sum, threat| sum + threat);
        Self {
            floor_percent: percent(floor),
            path_length: FloodFill::new(walkable, dungeon.entrance).spread_until(dungeon.exit).unwrap_or(0) as f64,
            rooms: rooms.count() as f64,
            doors: dungeon.tiles.doors.count() as f64,
            loops: rooms.loops() as f64,
            dead_ends: rooms.dead_ends() as f64,
            enemies: dungeon.enemies.len() as f64,
            enemy_threat: (threat * dungeon.difficulty * dungeon.difficulty).round() / 1000.0,
            obstacles: count(|kind| matches!(kind, ObjectKind::Obstacle)),
            chests: count(|kind| matches!(kind, ObjectKind::Chest)),
            buffs: count(|kind| matches!(kind, ObjectKind::Health | ObjectKind::Ammo)),
            nests: count(|kind| matches!(kind, ObjectKind::Nest)),
            symmetry: walkable.symmetry(),
            largest_square: walkable.largest(Shape::Square) as f64,
            wall_percent: percent(wall),
            empty_percent: percent(area - floor - wall),
            longest_horizontal_floor: walkable.largest(Shape::Across) as f64,
            longest_vertical_floor: walkable.largest(Shape::Down) as f64,
            longest_horizontal_wall: walls.largest(Shape::Across) as f64,
            longest_vertical_wall: walls.largest(Shape::Down) as f64,
        }
    }
}

/// The room graph: regions of floor, joined by doors.
pub struct Rooms {
    regions: Regions,
    /// The rooms on the two sides of each door. They can be the same room.
    pub links: Vec<[usize; 2]>,
}

impl Rooms {
    pub fn of(tiles: &Tiles) -> Self {
        let mut rooms = Self {
            regions: Regions::of(&tiles.walkable.without(&tiles.doors)),
            links: Vec::with_capacity(tiles.doors.count()),
        };
        for y in 0..tiles.doors.height() {
            tiles.doors.for_each_run(y, |run| {
                for door in (run.start..run.end).map(|x| Position::from_indices([x, y])) {
                    if let [Some(a), Some(b)] = tiles.sides_of_door(door).map(|side| rooms.at(side)) {
                        rooms.links.push([a, b]);
                    }
                }
            });
        }
        rooms
    }

    pub fn count(&self) -> usize {
        self.regions.count()
    }

    /// The room that a floor tile is in, from 0.
    pub fn at(&self, at: Position) -> Option<usize> {
        self.regions.at(at.x.into(), at.y.into())
    }

    /// Counts the doors that join rooms which earlier doors had already connected, by union-find.
    fn loops(&self) -> usize {
        let mut joined_to: Vec<usize> = (0..self.count()).collect();
        let closes_loop = |link: &&[usize; 2]| {
            let [a, b] = link.map(|mut room| {
                while joined_to[room] != room {
                    joined_to[room] = joined_to[joined_to[room]];
                    room = joined_to[room];
                }
                room
            });
            joined_to[a] = b;
            a == b
        };
        self.links.iter().filter(closes_loop).count()
    }

    fn dead_ends(&self) -> usize {
        let mut doors = vec![0_u32; self.count()];
        self.links.as_flattened().iter().for_each(|&room| doors[room] += 1);
        doors.into_iter().filter(|&doors| doors == 1).count()
    }
}
