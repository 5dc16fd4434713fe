//! The parameters of a flow recipe.

use levelwright_core::{Declaration, Scope, Source, parameters};

use super::FlowGenerator;
use super::graph::{Graph, Node};
use super::layout::Style;
use crate::dungeon::placement::Stage;
use crate::dungeon::{Enemies, Furnishing, Terms};

pub struct Params {
    pub(super) drawing: Drawing,
    /// There is one for each room of the recipe's own graph.
    pub(super) nodes: Vec<NodeDraw>,
    pub(super) layout: Layout,
    pub(super) furnishing: Furnishing,
    pub(super) enemies: Enemies,
    /// The amount of each placement rule that runs with the enemies.
    pub(super) amounts: Vec<f64>,
    pub(super) terms: Terms,
}

pub(super) struct NodeDraw {
    pub count: u32,
    pub chance: f64,
}

impl Params {
    pub(super) fn read(source: &mut impl Source, flow: &FlowGenerator) -> Self {
        let drawing = Drawing::read(source);
        let nodes = flow.graph.iter().flat_map(|graph| &graph.rooms).map(|node| NodeDraw::read(source, node)).collect();
        let (layout, furnishing) = (Layout::read(source), Furnishing::read(source, &flow.dungeons));
        source.within(
            || Scope::layer(2),
            |source| {
                let (amounts, enemies) =
                    (flow.dungeons.placement.read_amounts(Stage::Enemies, source), Enemies::read(source));
                Self {
                    drawing,
                    nodes,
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

impl NodeDraw {
    /// Only a chain has a count, and only an optional room a chance.
    fn read(source: &mut impl Source, Node { id, count, chance, .. }: &Node) -> Self {
        let of_count = || {
            let whole = Declaration::whole(&format!("{id}: Count"), 0, Graph::MAX_ROOMS as u32);
            whole.range(count.least, count.most).track_to((2 * count.most).clamp(6, Graph::MAX_ROOMS as u32))
        };
        let of_chance = || Declaration::real(&format!("{id}: Chance"), 0, 1).at(*chance).constant();
        source.within(
            || Scope::prefixed(format!("rooms.{id}")),
            |source| Self {
                count: match count.is_once() {
                    true => 1,
                    false => source.next("count", "The number of rooms in this chain.", of_count).as_f64() as u32,
                },
                chance: match *chance < 1.0 {
                    true => source.next("chance", "The chance that a level has this room.", of_chance).as_f64(),
                    false => 1.0,
                },
            },
        )
    }
}

fn some(label: &'static str, most: u32, [low, high]: [u32; 2]) -> Declaration {
    Declaration::whole(label, 0, most).range(low, high).track_to(most.min(6))
}

parameters! {
    /// What a recipe with no graph of its own draws one from.
    pub(super) struct Drawing {
        /// The rooms from the start to the boss, both included. It grows if the locks need more doors.
        main_path: usize = Declaration::whole("Main path", 2, 150).unit("rooms").range(6, 8).track_to(20),
        /// The side branches that end in treasure, besides those that hold keys.
        branches: usize = some("Branches", 60, [1, 2]),
        /// The most rooms in a side branch, its end included.
        branch_length: usize = Declaration::whole("Branch length", 1, 20).unit("rooms").range(2, 3).track_to(6),
        /// The branches that come back to the main path by a one-way door.
        return_loops: usize = some("Loops", 40, [1, 1]),
        /// The locks on the main path that each have a key of their own. The last is on the boss's door.
        locks: usize = some("Locks", 15, [1, 1]),
        /// The locks on the main path that each use up a small key.
        small_locks: usize = some("Small locks", 15, [0, 0]),
        /// The shops beside the main path.
        shops: usize = some("Shops", 20, [1, 1]),
        /// The rooms of the main path that have no fight, from the one before the boss backwards.
        rests: usize = some("Rests", 40, [1, 1]),
        /// The rooms behind secret doors.
        secrets: usize = some("Secrets", 40, [1, 1]),
    }
}

impl Drawing {
    pub const KEYS: [&str; 9] =
        ["main_path", "branches", "branch_length", "return_loops", "locks", "small_locks", "shops", "rests", "secrets"];
}

fn percent(label: &'static str, default: i32) -> Declaration {
    Declaration::real(label, 0, 100).unit("%").at(default)
}

parameters! {
    pub(super) struct Layout {
        /// Picks the drawn graph, or the optional rooms of your own.
        graph_seed: u32 = Declaration::seed("Graph seed"),
        /// The share of links that get a corridor even where their rooms could share a wall.
        corridor_share: f32 = percent("Corridors", 40),
        /// The longest that such a corridor is. One that closes a loop is as long as it must be.
        corridor_length: u32 = Declaration::whole("Corridor length", 1, 20).unit("tiles").at(4).track_to(10),
        /// How freely doors leave the middles of walls. At 0, rooms of one size line up in a grid.
        stagger: f32 = percent("Stagger", 60),
        /// How strongly rooms are drawn together.
        compactness: f32 = percent("Compactness", 60),
        /// Picks the rooms' sizes, pieces and places.
        layout_seed: u32 = Declaration::seed("Layout seed"),
        /// Picks the shape of each room within its walls.
        shapes_seed: u32 = Declaration::seed("Shapes seed"),
    }
}

impl Layout {
    pub fn style(&self) -> Style {
        let [corridor_share, stagger, compactness] =
            [self.corridor_share, self.stagger, self.compactness].map(|percent| percent / 100.0);
        Style { corridor_share, corridor_length: self.corridor_length, stagger, compactness }
    }
}
