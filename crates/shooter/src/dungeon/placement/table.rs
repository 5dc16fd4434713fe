//! The table of placement rules.

use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Declaration, DefaultRow, Range, Rows, Scope, Span, Subset, TableSchema, TextColumn, TextKind, choices,
    parameters,
};

pub const MAX_RULES: usize = 100;
/// The upper end of a distance that stands for no limit.
pub const ANY_DISTANCE: u32 = 999;
/// The same for the size of a room.
pub(super) const ANY_SIZE: u32 = 9999;
pub(crate) const STRENGTHS: Span = Span::new(0.1, 10.0);

choices! {
    /// What a rule's amount counts.
    pub enum Measure {
        Count = "count",
        PerRoom = "per_room",
        Density = "density",
        Threat = "threat",
        ThreatPerRoom = "threat_per_room",
        None = "none",
    }
}

impl Measure {
    pub(super) fn is_budget(self) -> bool {
        matches!(self, Self::Threat | Self::ThreatPerRoom)
    }

    pub(super) fn is_by_room(self) -> bool {
        matches!(self, Self::PerRoom | Self::Density | Self::ThreatPerRoom)
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Count | Self::None => "",
            Self::PerRoom => "a room",
            Self::Density => "per 100",
            Self::Threat => "threat",
            Self::ThreatPerRoom => "threat a room",
        }
    }
}

choices! {
    pub(super) enum Route {
        Anywhere = "anywhere",
        On = "on",
        Off = "off",
    }
}

choices! {
    pub(super) enum Spot {
        Anywhere = "anywhere",
        Wall = "wall",
        Corner = "corner",
        DeadEnd = "dead_end",
        Open = "open",
        Centre = "centre",
    }
}

choices! {
    /// What a room is to a level.
    pub(super) enum Role {
        Start = "start",
        Exit = "exit",
        DeadEnd = "dead_end",
        Route = "route",
        Largest = "largest",
    }
}

choices! {
    pub(super) enum Landmark {
        Entrance = "entrance",
        Exit = "exit",
        Door = "door",
    }
}

fn if_placing() -> Scope {
    let placing = Subset::of(0..Measure::None as u8).expect("it lists several");
    Scope::default().used_when("how_many", Range::Among(placing))
}

pub(super) const AMOUNT_HELP: &str = "How many the rule places, in its own unit. A fraction is the chance of one more.";

pub(super) fn amount(label: &'static str, is_whole: bool) -> Declaration {
    if is_whole { Declaration::whole(label, 0, 10_000) } else { Declaration::real(label, 0, 10_000) }
}

parameters! {
    /// Where a cell is a range, this has its low end.
    pub(super) struct RuleCells {
        /// What the amount is: a `count` for the level, a number `per_room`, a `density` for 100 tiles of floor, or a budget of
        /// `threat` for the level or for each room. With `none` the rule keeps these things out, whatever places them.
        how_many: Measure = Declaration::choice("How many", Measure::NAMES).at(Measure::Count).constant(),
        /// How many the rule places. Each level draws its own from this range, and a fraction is the chance of one more.
        amount: f64 = amount("Amount", false).at(1).track_to(20).within(if_placing()),
        /// It uses at most this many of the rooms that suit it. At 0 it uses them all.
        room_count: usize = Declaration::whole("At most rooms", 0, 1000).at(0).track_to(20).constant().within(if_placing()),
        /// Only rooms with this much floor count. 9999 stands for no limit.
        room_size: u32 = Declaration::whole("Room size", 0, ANY_SIZE).unit("tiles").range(0, ANY_SIZE).track_to(200).ranged_constant(),
        /// The walk from the entrance, as a share of the level's longest.
        depth: f64 = Declaration::real("Depth", 0, 100).unit("%").range(0, 100).ranged_constant(),
        /// A tile is `on` the route if the walk from the entrance to the exit is at most 4 steps longer by way of it.
        route: Route = Declaration::choice("Route", Route::NAMES).at(Route::Anywhere).constant(),
        /// Along a `wall`, in a `corner`, in a `dead_end` with walls on three sides, in the `open` with floor all round, or at the room's `centre`.
        spot: Spot = Declaration::choice("Spot", Spot::NAMES).at(Spot::Anywhere).constant(),
        /// The steps to the nearest of what Near names. 999 stands for no limit.
        distance: u32 = Declaration::whole("Distance", 0, ANY_DISTANCE).unit("steps").range(1, 3).track_to(40).ranged_constant(),
        /// How many of one sort stand side by side. At 1 each stands alone.
        group: u32 = Declaration::whole("Group", 1, 30).at(1).track_to(10).ranged_constant().within(if_placing()),
        /// The least walk between two of the rule's own things, or groups.
        spacing: u32 = Declaration::whole("Spacing", 0, ANY_DISTANCE).unit("steps").at(0).track_to(30).constant().within(if_placing()),
        /// How much more of the amount the far end gets than the entrance.
        deep_amount: f64 = Declaration::real("Amount when deep", 0, 20).unit("times").at(1).track_to(4).constant().within(if_placing()),
        /// Multiplies the health and the damage of an enemy at the far end. At the entrance the factor is 1.
        deep_strength: f64 = Declaration::real("Strength when deep", STRENGTHS.low, STRENGTHS.high)
            .unit("times").at(1).track_to(3).constant().within(if_placing()),
        /// A level in which the amount does not fit is drawn again. Turn it off to take as many as fit.
        required: bool = Declaration::flag("Required").at(true).constant().within(if_placing()),
    }
}

/// The indices of the text columns.
pub const WHAT: usize = 0;
pub const ROOMS: usize = 1;
pub const NEAR: usize = 2;
/// This word stands for every species.
pub(super) const ANY_ENEMY: &str = "enemy";
pub(super) const THING_LISTS: &[&str] = &["species", "objects"];
pub(super) const ROOM_LISTS: &[&str] = &["placement", "pieces", "roles"];
pub(super) const LISTS_AND_TAGS: &[&str] = &["species", "tags", "objects"];
pub(super) const NEAR_WORDS: &[&str] =
    &["entrance", "exit", "door", ANY_ENEMY, "obstacle", "chest", "health", "ammo", "nest"];
pub(super) const THING_WORDS: &[&str] = NEAR_WORDS.split_at(Landmark::ALL.len()).1;

const TEXTS: &[TextColumn] = &[
    TextColumn {
        key: "what",
        label: "What",
        help: "Objects, species or tags, with commas between them. `enemy` stands for every species, by its weight.",
        shipped: &[],
        holds: TextKind::Names { words: THING_WORDS, lists: LISTS_AND_TAGS },
    },
    TextColumn {
        key: "rooms",
        label: "Rooms",
        help: "The rooms that it may use, or nothing for all: start, exit, dead_end, route, largest, a role, a piece, or the rooms of a rule above. Put `not` before one to leave it out.",
        shipped: &[],
        holds: TextKind::Names {
            words: &[
                "start",
                "exit",
                "dead_end",
                "route",
                "largest",
                "not start",
                "not exit",
                "not dead_end",
                "not route",
            ],
            lists: ROOM_LISTS,
        },
    },
    TextColumn {
        key: "near",
        label: "Near",
        help: "What Distance is measured from: entrance, exit, door, or objects, species or tags.",
        shipped: &[],
        holds: TextKind::Names { words: NEAR_WORDS, lists: LISTS_AND_TAGS },
    },
];

pub static TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| Arc::new(table_with(Vec::new())));

pub(crate) fn table_with(defaults: Vec<DefaultRow>) -> TableSchema {
    TableSchema {
        key: "placement".into(),
        label: "Placement".into(),
        row_noun: "rule".into(),
        help: "What goes where in this recipe's levels. The rules run from the top down, and one that places a thing replaces that thing's density."
            .into(),
        rows: Rows::AnyNumber,
        affects: Affects::Placement,
        reserved: &[],
        columns: TableSchema::columns_of(|source| RuleCells::read(source)),
        texts: TEXTS,
        defaults,
    }
}
