//! The `flow` kind: a dungeon that has exactly the rooms, links, keys and locks of a graph.

mod assembly;
mod casting;
mod drawing;
mod faults;
mod graph;
mod inputs;
mod interior;
mod layout;
mod metrics;
mod one_room;
pub mod pacing;
mod params;
mod plan;
mod planar;
pub mod roles;
mod rules;
mod template;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use levelwright_core::{
    Bots, BuildError, Check, Checks, ContestInfo, Error, Generator, Key, KindInfo, Metric, NameVisitor, Problem,
    Rejected, Round, Scores, Source, Span, Stream, Table, TableSchema, Tables,
};

use self::assembly::Assembly;
pub use self::graph::{Graph, KeyKind, Link, Node};
pub use self::inputs::{FlowInputs, RoomPin};
use self::layout::Task;
use self::metrics::Measures;
use self::params::{Drawing, Params};
pub use self::plan::{Fault, room_name};
use self::template::Template;
use crate::dungeon::placement::{Layer, Stage};
use crate::dungeon::{Dungeon, DungeonGenerator, Patch, Site, Tiles};

static ROOMS: Check = Check {
    subject: "the number of rooms",
    unit: "",
    bears_on: &["main_path", "branches", "branch_length", "return_loops", "shops", "secrets", "rooms"],
};
static GOAL_IN_REACH: Check = Check {
    subject: "the number of enemies that the goal asks for and a player can lose the way to",
    unit: "",
    bears_on: &["goal"],
};

pub struct FlowGenerator {
    dungeons: DungeonGenerator,
    graph: Option<Graph>,
    roles: Table,
    templates: OnceLock<Vec<Vec<Template>>>,
    fault: OnceLock<Option<Fault>>,
}

impl Generator for FlowGenerator {
    const INFO: &'static KindInfo = &KindInfo {
        name: "flow",
        label: "Flow",
        presets: levelwright_presets::FLOW,
        attempts: 40,
        plot_sample: 400,
        tuning_sample: 12_000,
        map_axes: ["rooms", "path_length"],
        ..*DungeonGenerator::INFO
    };
    const PATCHED_LAYERS: &'static [usize] = &[2];
    type Params = Params;
    type Content = Dungeon;
    type Inputs = FlowInputs;
    type Pin = RoomPin;

    fn tables() -> Vec<Arc<TableSchema>> {
        let with_rules =
            |table: Arc<TableSchema>| if table.key == rules::TABLE.key { rules::TABLE.clone() } else { table };
        DungeonGenerator::tables().into_iter().map(with_rules).chain([roles::TABLE.clone()]).collect()
    }

    fn new(tables: &Tables, own: &FlowInputs) -> Result<Self, Problem> {
        own.graph.iter().try_for_each(Graph::validate)?;
        let (dungeons, roles) = (DungeonGenerator::new(tables, &own.dungeons)?, tables.table(&roles::TABLE).clone());
        Ok(Self { dungeons, graph: own.graph.clone(), roles, templates: OnceLock::new(), fault: OnceLock::new() })
    }

    fn params(&self, source: &mut impl Source) -> Params {
        Params::read(source, self)
    }

    fn build(&self, params: &Params, pins: &[RoomPin], checks: &mut Checks) -> Result<Dungeon, BuildError> {
        let refused = |fault: &Fault| Problem::Invalid(fault.sentence.clone());
        self.graph_fault().map_or(Ok(()), |fault| Err(refused(fault)))?;
        let layout = &params.layout;
        let graph = self
            .graph
            .as_ref()
            .map_or_else(|| Cow::Owned(drawing::draw(&params.drawing, layout.graph_seed)), Cow::Borrowed);
        let count = |(index, node): (usize, &Node)| {
            let mut luck = Stream::new(layout.graph_seed).branch(Key::new(&node.id));
            params.nodes.get(index).map_or(1, |drawn| if luck.chance(drawn.chance) { drawn.count } else { 0 })
        };
        let counts: Vec<u32> = graph.rooms.iter().enumerate().map(count).collect();
        checks.reject_early(&ROOMS, counts.iter().sum::<u32>().into(), Span::new(0.0, Graph::MAX_ROOMS as f64))?;
        let plan = self.planned(&graph, &counts).map_err(|fault| refused(&fault))?;

        for pin in pins.iter().filter(|pin| self.graph.is_some() && graph.find(&pin.node).is_none()) {
            checks.remark(format!("the pinned room `{}` is not in the graph", pin.node));
        }
        let streams =
            Vec::from_iter(plan.maze.names.iter().map(|name| Stream::new(layout.layout_seed).branch(Key::new(name))));
        let (parts, edges) = (self.cast(&graph, &plan, pins, &streams, checks), plan.edges());
        let footprints = parts.iter().map(|part| part.footprint.clone()).collect();
        let task = Task { footprints, edges: &edges, start: plan.maze.start, style: layout.style(), streams };
        let Some(laid) = task.lay_out() else {
            let too_large = format!(
                "the graph's rooms and corridors need a grid past the limit of {} tiles a side",
                Tiles::LONGEST_SIDE
            );
            return Err(Problem::Invalid(faults::crossing(&plan).map_or(too_large, |fault| fault.sentence)).into());
        };
        let assembly = Assembly {
            flow: self,
            graph: &graph,
            plan: &plan,
            parts: &parts,
            layout: &laid,
            shapes_seed: layout.shapes_seed,
        };
        let (bare, held) = assembly.run(checks);

        Ok(self.fill(self.with_roles(bare.with_rooms_listed()), held, params, checks)?)
    }

    fn patch(&self, params: &Params, dungeon: &Dungeon) -> Dungeon {
        self.with_roles(self.dungeons.patched(dungeon, params.terms))
    }

    fn derive(&self, _: &Params, dungeon: Dungeon, checks: &mut Checks) -> Dungeon {
        let dungeon = dungeon.with_rooms_listed();
        DungeonGenerator::warn_of_faults(&dungeon, checks);
        dungeon.strays_from_graph().into_iter().for_each(|sentence| checks.remark(sentence));
        dungeon
    }

    fn visit_table_names(tables: &mut Tables, visitor: &mut NameVisitor) {
        DungeonGenerator::visit_table_names(tables, visitor);
    }

    fn why_unused(&self, key: &str) -> Option<String> {
        let is_drawn = self.graph.is_some() && Drawing::KEYS.contains(&key);
        is_drawn
            .then(|| format!("`{key}` has no effect, since the recipe has a graph of its own"))
            .or_else(|| self.dungeons.why_unused(key))
    }

    fn counted_params(&self, dungeon: &Dungeon) -> Vec<(String, f64)> {
        self.dungeons.counted_params(dungeon)
    }

    fn metrics(&self) -> Vec<Metric> {
        Measures::declare().into_iter().chain(self.dungeons.metrics()).collect()
    }

    fn measure(&self, dungeon: &Dungeon) -> Vec<f64> {
        let walk = dungeon.winning_walk();
        [Measures::of(dungeon, &walk).to_vec(), self.dungeons.measure_along(dungeon, &walk)].concat()
    }

    fn advice(&self, tables: &Tables) -> Vec<String> {
        let is_named = |name: &str| {
            self.graph.iter().flat_map(|graph| &graph.rooms).any(|node| node.piece.as_deref() == Some(name))
        };
        let idle = self.dungeons.pieces().iter().filter(|piece| piece.role.is_none() && !is_named(&piece.name));
        let idle = idle.map(|piece| format!("the piece `{}` has no `role`, so no room is made of it", piece.name));
        self.dungeons
            .advice(tables)
            .into_iter()
            .chain(idle)
            .chain(self.key_advice())
            .chain(self.unused_keys())
            .collect()
    }

    fn bots(&self) -> Option<&dyn Bots<Dungeon>> {
        self.dungeons.bots()
    }

    fn contests(&self, tables: &Tables, params: &Params) -> Vec<ContestInfo> {
        self.dungeons.contests_under(params.terms).describe(tables)
    }

    fn play_contest(&self, round: &Round<Self>) -> Result<Scores, Error> {
        self.dungeons.contests_under(round.params.terms).play(round)
    }
}

impl FlowGenerator {
    /// Places the objects and the enemies on all the floor that is not `held`.
    fn fill(&self, bare: Dungeon, held: Patch, params: &Params, checks: &mut Checks) -> Result<Dungeon, Rejected> {
        let Params { furnishing, enemies, amounts, terms, .. } = params;
        let mut site = Site::planned(bare, held, furnishing.rules.safe_distance, checks)?;
        self.dungeons.place_objects(&mut site, furnishing, checks)?;
        self.dungeons.warn_of_unknown_enemies(&site.enemies, &[], checks);
        let layer = Layer { stage: Stage::Enemies, seed: enemies.enemies_seed, amounts };
        let dungeon = self.dungeons.finish(site, &layer, *terms, checks, |site, guide, checks| {
            self.dungeons.scatter_enemies(site, enemies, guide, checks)
        })?;
        if let Some(sentence) = dungeon.quarry_out_of_reach() {
            checks
                .reject_early(&GOAL_IN_REACH, 1.0, Span::new(0.0, 0.0))
                .map_err(|rejected| rejected.blaming(sentence.clone()))?;
            checks.warn(sentence);
        }
        Ok(dungeon.with_threats())
    }

    /// Gives each room what its role's row says of play.
    fn with_roles(&self, mut dungeon: Dungeon) -> Dungeon {
        for room in &mut dungeon.rooms {
            if let Some(row) = room.role.as_ref().and_then(|role| self.roles.row(role)) {
                room.seals = roles::RoleCells::read(&mut row.values()).seals;
                room.properties = room.properties.overlaid(&row.properties);
            }
        }
        dungeon
    }
}

impl Graph {
    /// Returns a place for each room, in a picture in which a link is about 1 long.
    #[doc(hidden)]
    pub fn sketch(&self) -> Vec<glam::Vec2> {
        let ends = self.links.iter().filter_map(|link| Some([self.find(&link.from)?, self.find(&link.to)?]));
        let mut edges: Vec<[usize; 2]> = ends.collect();
        // A loose room is drawn beside the first.
        let loose = (1..self.rooms.len()).filter(|room| !edges.as_flattened().contains(room)).map(|room| [0, room]);
        edges.extend(loose.collect::<Vec<_>>());
        layout::sketch(&vec![1.0; self.rooms.len()], &edges, Stream::new(0))
    }
}
