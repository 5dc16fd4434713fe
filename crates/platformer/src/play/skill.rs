//! The table of bots.

use std::sync::{Arc, LazyLock};

use levelwright_core::{Affects, Declaration, DefaultRow, PlayInfo, Range, Rows, TableSchema, parameters};

parameters! {
    #[derive(Copy)]
    pub(super) struct Skill {
        /// The standard deviation of when it presses jump.
        timing_error: f64 = Declaration::real("Timing error", 0, 2).unit("s").at(0.08).track_to(0.3).constant(),
        /// The standard deviation of where it steers to land, sideways and in depth, as a share of the distance.
        aim_error: f64 = Declaration::real("Aim error", 0, 2).at(0.1).track_to(0.4).constant(),
        /// How long it looks before each jump, on average.
        hesitation: f64 = Declaration::real("Hesitation", 0, 10).unit("s").at(0.3).track_to(2).constant(),
        /// The share of the rewards that it goes out of its way for.
        exploring: f64 = Declaration::real("Exploring", 0, 1).at(0.4).constant(),
        /// It gives up at this many deaths.
        patience: u32 = Declaration::whole("Patience", 1, 200).unit("deaths").at(10).track_to(50).constant(),
    }
}

impl Skill {
    pub const PERFECT: Self = Self { timing_error: 0.0, aim_error: 0.0, hesitation: 0.0, exploring: 0.0, patience: 10 };
}

pub(crate) static TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let row = |name, cells: [f64; 4]| {
        let keys = ["timing_error", "aim_error", "hesitation", "exploring"];
        (name, keys.into_iter().zip(cells.map(|cell| Range::between(cell, cell))).collect())
    };
    Arc::new(TableSchema {
        key: "bots".into(),
        label: "Bots".into(),
        row_noun: "bot".into(),
        help:
            "Who plays your levels. A bot knows the links within the margin, and drives the same character as a person."
                .into(),
        rows: Rows::AtLeastOne,
        affects: Affects::Play,
        reserved: &[PlayInfo::ALL_BOTS],
        columns: TableSchema::columns_of(|source| Skill::read(source)),
        texts: &[],
        defaults: DefaultRow::all([
            row("perfect", [0.0; 4]),
            row("expert", [0.04, 0.05, 0.1, 0.2]),
            row("average", [0.08, 0.1, 0.3, 0.4]),
            row("novice", [0.13, 0.15, 0.7, 0.6]),
        ]),
    })
});
