//! A toy kind: a corridor of hazards, which a player walks down. It has a table, pins and bots.

use std::borrow::Borrow;
use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Bots, BuildError, Checks, Declaration, DefaultRow, Generator, Icon, KindInfo, KindPin, Layer,
    LevelContent, Metric, NameVisitor, Pace, PatchedFields, PlayInfo, PlaySeed, Playable, Policy, PresetFile, Problem,
    Range, Reference, Rows, Simulation, Source, Stream, TableSchema, Tables, metrics, parameters,
};
use serde::{Deserialize, Serialize};

const HEALTH: u32 = 10;
const LONGEST: usize = 40;
const HAZARD: Reference = Reference::required(&["hazards"]);

/// The inputs of a play. A dodge is slower than a step, and takes no damage.
pub const STEP: u32 = 1;
pub const DODGE: u32 = 2;

parameters! {
    pub struct Params {
        /// The number of tiles from the entrance to the exit.
        length: usize = Declaration::whole("Length", 1, LONGEST as u32).unit("tiles").range(16, 24),
        /// Picks where the hazards are.
        layout_seed: u32 = Declaration::seed("Layout seed"),
        /// The chance that a tile has a hazard.
        density: f64 = Declaration::real("Density", 0, 1).range(0.3, 0.5),
    }
}

parameters! {
    struct HazardRow {
        /// How it is drawn.
        icon: Icon = Declaration::choice("Icon", Icon::NAMES).at(Icon::Spikes).constant(),
        /// What it takes from a player who steps on it.
        damage: u32 = Declaration::whole("Damage", 0, 100).at(1).constant(),
    }
}

static HAZARDS: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    Arc::new(TableSchema {
        key: "hazards".into(),
        label: "Hazards".into(),
        row_noun: "hazard".into(),
        help: "What can stand in a corridor.".into(),
        rows: Rows::AtLeastOne,
        affects: Affects::Content { from_row: 0 },
        reserved: &[],
        columns: TableSchema::columns_of(|source| HazardRow::read(source)),
        texts: &[],
        defaults: DefaultRow::all([
            ("spikes", Vec::new()),
            ("mine", vec![("icon", Range::only(Icon::Bomb.into())), ("damage", Range::only(4.into()))]),
        ]),
    })
});

metrics! {
    struct Measures {
        /// The tiles that have a hazard.
        hazard_count: ("Hazards", "hazards"),
        /// The damage of all the hazards together.
        total_damage: ("Total damage", "health"),
    }
}

metrics! {
    struct Report {
        /// Whether the player reached the exit.
        completed: ("Completed", "of 1"),
        /// A step takes one second, and a dodge takes two.
        time: ("Time", "s"),
    }
}

/// A row of tiles, from the entrance to the exit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Corridor {
    pub length: usize,
    pub hazards: Vec<Hazard>,
}

/// A hazard on a tile. As a pin, it stands there in every corridor that is long enough.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hazard {
    /// The index of its tile.
    pub id: usize,
    pub kind: String,
    pub icon: Icon,
    pub damage: u32,
}

impl Corridor {
    pub fn hazard_at(&self, tile: usize) -> Option<&Hazard> {
        self.hazards.iter().find(|hazard| hazard.id == tile)
    }
}

impl KindPin for Hazard {
    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        visitor.visit(HAZARD, &mut self.kind);
    }
}

impl LevelContent for Corridor {
    const PATCHED_FIELDS: PatchedFields = PatchedFields { by_value: &["icon", "damage"], whole: &[] };

    fn validate(self) -> Result<Self, Problem> {
        match self.length {
            1..=LONGEST => Ok(self),
            _ => Err(Problem::Invalid(format!("a corridor has 1 to {LONGEST} tiles"))),
        }
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        self.hazards.iter_mut().for_each(|hazard| hazard.visit_names(visitor));
    }

    fn icon_rows(&self) -> Vec<Vec<Icon>> {
        vec![(0..self.length).map(|tile| self.hazard_at(tile).map_or(Icon::Arch, |hazard| hazard.icon)).collect()]
    }
}

pub struct CorridorGenerator {
    /// One of each row of the table, on tile 0.
    hazards: Vec<Hazard>,
}

impl Generator for CorridorGenerator {
    const INFO: &'static KindInfo = &KindInfo {
        name: "corridor",
        label: "Corridor",
        presets: &[
            PresetFile { name: "corridor", text: include_str!("corridor.ron") },
            PresetFile { name: "corridor/paper", text: include_str!("paper.ron") },
        ],
        layers: &[Layer { key: "layout", label: "Layout" }],
        rules_layer: None,
        attempts: 1,
        plot_sample: 1000,
        tuning_sample: 10_000,
        map_axes: ["hazard_count", "total_damage"],
        merits: &[],
        is_directed: false,
        checks_beatable: false,
    };
    const PATCHED_LAYERS: &'static [usize] = &[];
    type Params = Params;
    type Content = Corridor;
    type Inputs = ();
    type Pin = Hazard;

    fn tables() -> Vec<Arc<TableSchema>> {
        vec![HAZARDS.clone()]
    }

    fn new(tables: &Tables, (): &()) -> Result<Self, Problem> {
        let hazards = tables.table(&HAZARDS).rows.iter().map(|row| {
            let HazardRow { icon, damage } = HazardRow::read(&mut row.values());
            Hazard { id: 0, kind: row.name.clone(), icon, damage }
        });
        Ok(Self { hazards: hazards.collect() })
    }

    fn params(&self, source: &mut impl Source) -> Params {
        Params::read(source)
    }

    fn build(&self, params: &Params, pins: &[Hazard], _: &mut Checks) -> Result<Corridor, BuildError> {
        let hazard_on = |tile: usize| {
            let mut stream = Stream::new(params.layout_seed).nth(tile);
            let drawn =
                stream.chance(params.density).then(|| &self.hazards[stream.below(self.hazards.len() as u64) as usize]);
            pins.iter().find(|pin| pin.id == tile).or(drawn).map(|hazard| Hazard { id: tile, ..hazard.clone() })
        };
        let corridor = Corridor { length: params.length, hazards: (0..params.length).filter_map(hazard_on).collect() };
        Ok(self.patch(params, &corridor))
    }

    fn patch(&self, _: &Params, corridor: &Corridor) -> Corridor {
        let under_table = |hazard: &Hazard| {
            let row = self.hazards.iter().find(|row| row.kind == hazard.kind);
            Hazard { id: hazard.id, ..row.unwrap_or(hazard).clone() }
        };
        Corridor { length: corridor.length, hazards: corridor.hazards.iter().map(under_table).collect() }
    }

    fn derive(&self, _: &Params, corridor: Corridor, _: &mut Checks) -> Corridor {
        corridor
    }

    fn metrics(&self) -> Vec<Metric> {
        Measures::declare()
    }

    fn measure(&self, Corridor { hazards, .. }: &Corridor) -> Vec<f64> {
        let total_damage = hazards.iter().fold(0.0, |sum, hazard| sum + f64::from(hazard.damage));
        Measures { hazard_count: hazards.len() as f64, total_damage }.to_vec()
    }

    fn bots(&self) -> Option<&dyn Bots<Corridor>> {
        Some(self)
    }
}

/// A play at one moment.
#[derive(Clone)]
pub struct Walk {
    pub tiles_walked: usize,
    pub health: u32,
    length: usize,
    seconds: u32,
}

impl Walk {
    pub fn new(corridor: &Corridor) -> Self {
        Self { tiles_walked: 0, health: HEALTH, length: corridor.length, seconds: 0 }
    }
}

impl Simulation for Walk {
    type Level = Corridor;

    fn step(&mut self, corridor: &Corridor, input: u32) {
        if self.outcome().is_none() && matches!(input, STEP | DODGE) {
            let hit = corridor.hazard_at(self.tiles_walked).filter(|_| input == STEP);
            self.health = self.health.saturating_sub(hit.map_or(0, |hazard| hazard.damage));
            self.tiles_walked += 1;
            self.seconds += if input == STEP { 1 } else { 2 };
        }
    }

    fn outcome(&self) -> Option<&'static str> {
        if self.health == 0 { Some("died") } else { (self.tiles_walked == self.length).then_some("reached the exit") }
    }

    fn results(&self, _: &Corridor) -> Vec<f64> {
        let is_completed = self.health > 0 && self.tiles_walked == self.length;
        Report { completed: is_completed.into(), time: self.seconds.into() }.to_vec()
    }
}

/// Each bot's name, and its chance of noticing a hazard.
const BOTS: [(&str, f64); 2] = [("novice", 0.4), ("expert", 0.95)];

struct Walker<'a> {
    corridor: &'a Corridor,
    attention: f64,
    luck: Stream,
}

impl Policy<Walk> for Walker<'_> {
    fn act(&mut self, walk: &Walk) -> Option<u32> {
        let notices = self.corridor.hazard_at(walk.tiles_walked).is_some() && self.luck.chance(self.attention);
        Some(if notices { DODGE } else { STEP })
    }
}

impl Playable for CorridorGenerator {
    type Content = Corridor;
    type Simulation = Walk;

    fn info(&self) -> PlayInfo {
        let bots = BOTS.map(|(name, _)| name.to_owned()).into();
        PlayInfo { bots, quickest: None, columns: Report::declare(), headlines: &["completed", "time"] }
    }

    fn prepare<'a>(&self, corridor: &'a Corridor) -> impl Borrow<Corridor> + use<'a> {
        corridor
    }

    fn start(&self, corridor: &Corridor, _: PlaySeed) -> Option<Walk> {
        Some(Walk::new(corridor))
    }

    fn policy<'a>(
        &self,
        bot: usize,
        corridor: &'a Corridor,
        _: &Walk,
        seed: PlaySeed,
        _: Pace,
    ) -> impl Policy<Walk> + use<'a> {
        Walker { corridor, attention: BOTS[bot].1, luck: seed.stream() }
    }
}
