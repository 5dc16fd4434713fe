//! The parameters of evolved rooms. The defaults are the paper's wherever it gives one.

use levelwright_core::{Declaration, Range, Scope, Source, choices, parameters};
use levelwright_learn::genetic::GeneticConfig;

use crate::dungeon::placement::Stage;
use crate::dungeon::{DIFFICULTIES, DungeonGenerator, Furnishing, Terms};

/// The limit on a side of the grid, because a row of cells must fit in one 64-bit word.
pub(super) const MAX_CELLS: u32 = 64;

pub struct Params {
    pub layout: Layout,
    pub search: Search,
    pub ends: Ends,
    pub furnishing: Furnishing,
    pub enemies: Enemies,
    /// The amount of each placement rule that runs with the enemies.
    pub amounts: Vec<f64>,
    pub terms: Terms,
}

impl Params {
    pub(super) fn read(source: &mut impl Source, dungeons: &DungeonGenerator) -> Self {
        let (layout, search) =
            (Layout::read(source), source.within(|| Scope::default().group("Evolution"), Search::read));
        let (ends, furnishing) = (Ends::read(source), Furnishing::read(source, dungeons));
        source.within(
            || Scope::layer(2),
            |source| {
                let (amounts, enemies) =
                    (dungeons.placement.read_amounts(Stage::Enemies, source), Enemies::read(source));
                Self {
                    layout,
                    search,
                    ends,
                    furnishing,
                    amounts,
                    terms: Terms::read(source, enemies.difficulty),
                    enemies,
                }
            },
        )
    }
}

fn cells(label: &'static str) -> Declaration {
    Declaration::whole(label, 4, MAX_CELLS).unit("cells").at(20).constant()
}

parameters! {
    #[derive(Copy)]
    pub struct Layout {
        /// The genes of a layout. A room that would split or erase another is left out, so there can be fewer.
        room_count: usize = Declaration::whole("Rooms", 2, 40).at(10).track_to(24),
        /// The longest side of a room.
        largest_room: usize = Declaration::whole("Largest room", 2, MAX_CELLS).unit("cells").at(7).track_to(16),
        /// How much a long way from room to room counts against a layout. The paper has no such term.
        corridor_weight: f64 = Declaration::real("Corridor weight", 0, 5).at(0).track_to(2),
        /// How much mirror symmetry counts for a layout. The paper has no such term.
        symmetry_weight: f64 = Declaration::real("Symmetry weight", 0, 10).at(0).track_to(4),
        /// Columns in the grid of cells.
        cells_across: usize = cells("Width"),
        /// Rows in the grid of cells.
        cells_down: usize = cells("Height"),
        /// The side of a cell's floor. A line of tiles for walls lies between the cells.
        cell_size: usize = Declaration::whole("Cell size", 1, 6).unit("tiles").at(2).constant(),
    }
}

fn chance(label: &'static str, default: f64) -> Declaration {
    Declaration::real(label, 0, 1).at(default).constant()
}

parameters! {
    #[derive(Copy)]
    pub struct Search {
        /// Layouts in each generation. Placing the enemies uses half as many.
        population: usize = Declaration::whole("Population", 4, 1000).at(200).track_to(400).constant(),
        /// The most generations that run.
        generations: usize = Declaration::whole("Generations", 1, 1000).at(300).track_to(500).constant(),
        /// Evolution stops after this many generations in a row without gain.
        patience: usize = Declaration::whole("Patience", 1, 1000).at(50).track_to(200).constant(),
        /// The chance that a layout has two parents.
        crossover: f64 = chance("Crossover", 0.9),
        /// The chance that a layout has about a fifth of its rooms drawn anew.
        mutation: f64 = chance("Mutation", 0.3),
    }
}

impl Search {
    pub(super) fn for_layout(&self) -> GeneticConfig {
        let Self { population, generations, patience, crossover, mutation } = *self;
        GeneticConfig { population, generations, patience, crossover, mutation, redrawn: 0.2 }
    }

    /// A room's total is upset by a single enemy, so a mutation moves about one and a half.
    pub(super) fn for_enemies(&self, pool: usize) -> GeneticConfig {
        let redrawn = (1.5 / pool.max(1) as f64).min(1.0);
        GeneticConfig { population: self.population / 2, crossover: 0.9, mutation: 0.8, redrawn, ..self.for_layout() }
    }
}

parameters! {
    pub struct Ends {
        /// The exit is at least this share of the longest walk from the entrance.
        min_exit_distance: usize = Declaration::whole("Exit distance", 0, 100).unit("%").at(70).constant(),
        /// Picks the evolution's chances, the entrance and the exit.
        layout_seed: u32 = Declaration::seed("Layout seed"),
    }
}

choices! {
    pub(crate) enum Threat {
        Sum = "sum",
        Measured = "measured",
    }
}

choices! {
    pub(crate) enum Fill {
        Pool = "pool",
        Species = "species",
    }
}

parameters! {
    pub struct Enemies {
        /// What the rooms are filled from. `pool`: the paper's enemies, each at most once. `species`: the Species table,
        /// by weight and with repeats.
        fill: Fill = Declaration::choice("Fill from", Fill::NAMES).at(Fill::Pool).constant(),
        /// The threat that each room's enemies should add up to. An average enemy has about 200.
        room_threshold: f64 = Declaration::whole("Room threshold", 1, 10_000).at(400).track_to(1000),
        /// How much higher the threshold is in the farthest room than beside the entrance.
        threshold_rise: f64 = Declaration::whole("Threshold rise", 0, 1000).unit("%").at(0).track_to(200),
        /// An enemy's threat. `sum`: its four attributes added up, as in the paper. `measured`: the damage
        /// that a bot takes from it in duels, on the same scale.
        threat: Threat = Declaration::choice("Threat", Threat::NAMES).at(Threat::Sum).constant()
            .within(Scope::default().used_when("fill", Range::only(Fill::Pool.into()))),
        /// Multiplies the enemies' health, speed and damage, and the price of chests. It never
        /// changes their number.
        difficulty: f64 = Declaration::real("Difficulty", DIFFICULTIES.low, DIFFICULTIES.high).at(1).track_to(3).constant(),
        /// Picks the enemies and where they stand.
        enemies_seed: u32 = Declaration::seed("Enemies seed"),
    }
}
