//! The dungeon's parameters. The default ranges are the paper's wherever it gives one.

use levelwright_core::{Declaration, Range, Scope, Source, Span, choices, parameters};

use super::placement::Stage;
use super::tiles::Tiles;
use super::{DungeonGenerator, OBJECTS_TABLE, Terms};

const MAX_STEPS: usize = 8;
pub const DIFFICULTIES: Span = Span::new(0.1, 10.0);

pub struct Params {
    pub grid: Grid,
    /// All steps are drawn, even unused ones, so that raising `step_count` needs no reroll.
    pub steps: [Step; MAX_STEPS],
    pub layout: Layout,
    pub furnishing: Furnishing,
    pub enemies: Enemies,
    /// The amount of each placement rule that runs with the enemies.
    pub amounts: Vec<f64>,
    pub terms: Terms,
}

/// The parameters of the objects layer.
pub struct Furnishing {
    pub objects: Objects,
    /// The density of each of the designer's own object kinds.
    pub own_objects: Vec<OwnDensity>,
    /// The amount of each placement rule that runs with the objects.
    pub amounts: Vec<f64>,
    pub rules: ObjectRules,
}

impl Furnishing {
    pub(crate) fn read(source: &mut impl Source, dungeons: &DungeonGenerator) -> Self {
        source.within(
            || Scope::layer(1),
            |source| {
                let objects = Objects::read(source);
                let own = (0..dungeons.own_kinds().len())
                    .map(|row| source.within(|| Scope::row(OBJECTS_TABLE, row), OwnDensity::read));
                let (own_objects, amounts) = (own.collect(), dungeons.placement.read_amounts(Stage::Objects, source));
                Self { objects, own_objects, amounts, rules: ObjectRules::read(source) }
            },
        )
    }
}

impl Params {
    pub(super) fn read(source: &mut impl Source, dungeons: &DungeonGenerator) -> Self {
        let grid = Grid::read(source);
        let steps = std::array::from_fn(|index| {
            let enough_steps = || Range::between(index as f64 + 1.0, MAX_STEPS as f64);
            source.within(|| Scope::indexed("steps", "Step", index).used_when("step_count", enough_steps()), Step::read)
        });
        let layout = Layout::read(source);
        let furnishing = Furnishing::read(source, dungeons);
        source.within(
            || Scope::layer(2),
            |source| {
                let (amounts, enemies) =
                    (dungeons.placement.read_amounts(Stage::Enemies, source), Enemies::read(source));
                Self {
                    grid,
                    steps,
                    layout,
                    furnishing,
                    amounts,
                    terms: Terms::read(source, enemies.difficulty),
                    enemies,
                }
            },
        )
    }
}

choices! {
    pub(crate) enum Stamp {
        Floor = "floor",
        Empty = "empty",
    }
}

fn side(label: &'static str) -> Declaration {
    Declaration::whole(label, 12, Tiles::LONGEST_SIDE as u32).unit("tiles").at(30).track_to(128).constant()
}

/// At the upper limit even the largest grid gets none.
fn tiles_per(label: &'static str) -> Declaration {
    Declaration::whole(label, 2, 1_000_000).track_to(400)
}

parameters! {
    pub struct Grid {
        /// Columns in the grid, the border included.
        width: usize = side("Width"),
        /// Rows in the grid, the border included.
        height: usize = side("Height"),
        /// How many construction steps run. Each stamps rectangles over what the earlier ones left.
        step_count: usize = Declaration::whole("Construction steps", 1, MAX_STEPS as u32).range(2, 5),
    }
}

parameters! {
    pub struct Step {
        /// Rectangles that the step stamps, for every 900 tiles of grid.
        count: usize = Declaration::whole("Rectangles", 0, 100).range(1, 25).track_to(50),
        /// What the step stamps: floor adds space, and empty cuts it away.
        tile: Stamp = Declaration::choice("Stamps", Stamp::NAMES),
        /// The width of the narrowest rectangle.
        min_width: usize = Declaration::whole("Least width", 1, 32).unit("tiles").range(1, 5).track_to(16),
        /// The height of the lowest rectangle.
        min_height: usize = Declaration::whole("Least height", 1, 32).unit("tiles").range(1, 5).track_to(16),
        /// How much wider than the least a rectangle can be.
        extra_width: usize = Declaration::whole("Extra width", 0, 32).unit("tiles").range(0, 5).track_to(16),
        /// How much higher than the least a rectangle can be.
        extra_height: usize = Declaration::whole("Extra height", 0, 32).unit("tiles").range(0, 5).track_to(16),
    }
}

parameters! {
    pub struct Layout {
        /// The least straight-line distance between two doors. More gives fewer, larger rooms.
        door_distance: usize = Declaration::whole("Door distance", 1, 1000).unit("tiles").range(4, 12).track_to(40),
        /// Floor that a door needs on each side. At 1, doors can open on closets.
        min_room_depth: usize = Declaration::whole("Room depth", 1, 16).unit("tiles").at(2).track_to(8),
        /// A level with a smaller walkable share of the grid is rejected.
        min_floor: f64 = Declaration::real("Least floor", 0, 100).unit("%").at(20).constant(),
        /// A level with a larger walkable share of the grid is rejected.
        max_floor: f64 = Declaration::real("Most floor", 0, 100).unit("%").at(90).constant(),
        /// The exit is at least this share of the longest walk from the entrance, and at least a
        /// third of the grid's shorter side.
        min_exit_distance: usize = Declaration::whole("Exit distance", 0, 100).unit("%").at(70).constant(),
        /// Picks the rectangles, the doors, the entrance and the exit.
        layout_seed: u32 = Declaration::seed("Layout seed"),
    }
}

parameters! {
    pub struct Objects {
        /// Walkable tiles for each piece of destructible cover. Fewer tiles mean more cover.
        tiles_per_obstacle: usize = tiles_per("Tiles per obstacle").range(15, 35).track_to(100),
        /// Walkable tiles for each upgrade chest.
        tiles_per_chest: usize = tiles_per("Tiles per chest").range(75, 300),
        /// Walkable tiles for each health or ammo pack.
        tiles_per_buff: usize = tiles_per("Tiles per buff").range(50, 300),
        /// Walkable tiles for each nest, which spawns enemies until it is destroyed.
        tiles_per_nest: usize = tiles_per("Tiles per nest").range(75, 300),
    }
}

parameters! {
    pub struct OwnDensity {
        /// Walkable tiles for each object of this kind.
        tiles_per_object: usize = tiles_per("Tiles per object").range(40, 80),
    }
}

parameters! {
    pub struct ObjectRules {
        /// The share of buffs that are health packs. The others are ammo.
        health_share: usize = Declaration::whole("Health packs", 0, 100).unit("%").at(50),
        /// No enemy or nest stands within this many steps of the entrance.
        safe_distance: usize = Declaration::whole("Safe start", 0, 100).unit("steps").at(4).track_to(20).constant(),
        /// Picks where the objects stand.
        objects_seed: u32 = Declaration::seed("Objects seed"),
    }
}

parameters! {
    pub struct Enemies {
        /// Walkable tiles for each enemy. Fewer tiles mean more enemies.
        tiles_per_enemy: usize = tiles_per("Tiles per enemy").range(50, 150).track_to(250),
        /// Multiplies the enemies' health, speed and damage, and the price of chests. It never
        /// changes their number.
        difficulty: f64 = Declaration::real("Difficulty", DIFFICULTIES.low, DIFFICULTIES.high).at(1).track_to(3).constant(),
        /// Picks the enemies and where they stand.
        enemies_seed: u32 = Declaration::seed("Enemies seed"),
    }
}
