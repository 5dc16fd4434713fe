//! The table of the roles that a flow graph's rooms have.

use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Colour, Declaration, DefaultRow, Icon, Range, Row, Rows, Stream, Subset, TableSchema, choices, parameters,
};

pub const START: &str = "start";
pub const FIGHT: &str = "fight";

choices! {
    /// The form of a generated room's floor.
    pub enum Shape {
        Hall = "hall",
        Pillared = "pillared",
        Cross = "cross",
        Round = "round",
        Cave = "cave",
    }
}

fn side(label: &'static str) -> Declaration {
    Declaration::whole(label, 3, 60).unit("tiles").range(7, 11).track_to(24)
}

parameters! {
    /// What one room draws from its role's row.
    pub struct RoleCells {
        /// The floor from wall to wall. A room with many links is made larger if it must be.
        width: u32 = side("Width"),
        /// The floor from wall to wall, downwards.
        height: u32 = side("Height"),
        /// The shapes that its rooms may have, unless they are pieces.
        shapes: Shape = Declaration::choice("Shapes", Shape::NAMES),
        /// Whether its doors shut behind the player until the enemies in it are dead.
        seals: bool = Declaration::flag("Seals").at(false).constant(),
        /// How the graph shows it.
        icon: Icon = Declaration::choice("Icon", Icon::NAMES).at(Icon::Star).constant(),
        /// The colour in which the graph shows it.
        colour: Colour = Declaration::choice("Colour", Colour::NAMES).at(Colour::Usual).constant(),
    }
}

impl RoleCells {
    pub fn drawn(row: &Row, stream: Stream) -> Self {
        Self::read(&mut row.draw(&TABLE, 0, stream))
    }
}

pub static TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    use Shape::{Cave, Cross, Hall, Pillared, Round};
    let role = |name, [width, height]: [[u8; 2]; 2], shapes: &[Shape], seals: bool, icon: Icon, colour: Colour| {
        let side = |[low, high]: [u8; 2]| Range::between(low.into(), high.into());
        let shapes = Range::Among(Subset::of(shapes.iter().map(|&shape| shape as u8)).expect("each has a shape"));
        let fixed = [("seals", seals.into()), ("icon", icon.into()), ("colour", colour.into())];
        let cells = [("width", side(width)), ("height", side(height)), ("shapes", shapes)];
        (name, cells.into_iter().chain(fixed.map(|(key, value)| (key, Range::only(value)))).collect())
    };
    Arc::new(TableSchema {
        key: "roles".into(),
        label: "Roles".into(),
        row_noun: "role".into(),
        help: "What a room of the graph can be. Placement rules fill rooms by these names.".into(),
        // The start and the drawn graphs know our roles by their names.
        rows: Rows::ShippedAndMore,
        affects: Affects::Content { from_row: 0 },
        reserved: &["exit", "dead_end", "route", "largest"],
        columns: TableSchema::columns_of(|source| RoleCells::read(source)),
        texts: &[],
        defaults: DefaultRow::all([
            role(START, [[5, 7], [5, 7]], &[Hall, Round], false, Icon::Arch, Colour::Teal),
            role(FIGHT, [[8, 13], [7, 10]], &[Hall, Pillared, Cross, Round], true, Icon::Skull, Colour::Orange),
            role("hub", [[11, 13], [9, 11]], &[Pillared, Cross, Round], false, Icon::Pillar, Colour::Grey),
            role("rest", [[5, 7], [5, 5]], &[Hall, Round], false, Icon::Cross, Colour::Green),
            role("shop", [[7, 9], [5, 6]], &[Hall], false, Icon::Stall, Colour::Blue),
            role("treasure", [[5, 7], [5, 7]], &[Hall, Cross], false, Icon::Chest, Colour::Yellow),
            role("secret", [[5, 6], [4, 5]], &[Cave], false, Icon::Eye, Colour::Purple),
            role("boss", [[13, 15], [11, 13]], &[Pillared, Cross, Round], true, Icon::Crown, Colour::Red),
        ]),
    })
});
