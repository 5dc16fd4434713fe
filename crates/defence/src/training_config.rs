//! The table that says how a director is trained.

use std::sync::{Arc, LazyLock};

use levelwright_core::{Declaration, Range, Scope, TableSchema, choices, parameters};

choices! {
    pub(crate) enum LanesFrom {
        Schedule = "schedule",
        Table = "table",
    }
}

fn when_from_table() -> Scope {
    Scope::default().used_when("lanes_from", Range::only(LanesFrom::Table.into()))
}

parameters! {
    pub(crate) struct TrainingConfig {
        /// For the network that makes the hardest waves.
        generations: u32 = Declaration::whole("Generations", 1, 1_000_000).at(200).track_to(5000).constant(),
        /// For the network that follows a curve. It is trained only if the objective can be a curve.
        curve_generations: u32 = Declaration::whole("Curve generations", 1, 1_000_000).at(100).track_to(1000).constant(),
        /// The networks in each generation.
        population: usize = Declaration::whole("Population", 4, 2000).at(100).track_to(300).constant(),
        /// The layouts of towers that the hardest waves are trained on.
        lanes: usize = Declaration::whole("Lanes", 1, 1000).at(120).track_to(200).constant(),
        /// The cases of layout, budget and target that following a curve is trained on.
        cases: usize = Declaration::whole("Curve cases", 100, 2000).at(120).track_to(400).constant(),
        /// Whether a second population learns to build towers against the director, and adds its layouts to the lanes.
        curriculum: bool = Declaration::flag("Curriculum").at(true).constant(),
        /// A lane has the budget, the unlocks and the towers' worth of one of the schedule's waves, or the two ranges below.
        lanes_from: LanesFrom = Declaration::choice("Lanes from", LanesFrom::NAMES).at(LanesFrom::Schedule).constant(),
        /// What the director can spend on a lane.
        budget: u32 = Declaration::whole("Budget", 1, 1_000_000_000).at(100).track_to(500).within(when_from_table()),
        /// What a lane's towers cost.
        worth: u32 = Declaration::whole("Towers' worth", 0, 1_000_000_000).range(400, 600).track_to(2000).within(when_from_table()),
    }
}

pub static TRAINING: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let columns = TableSchema::columns_of(|source| TrainingConfig::read(source));
    Arc::new(TableSchema::one_row("training", "Training options", "How the wave director is trained.", columns))
});
