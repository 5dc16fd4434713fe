//! The `npc` kind: a grammar of enemies, a battle, bots that fight it, and difficulty that follows the player.

mod adjust;
mod battle;
mod build;
mod content;
mod contest;
mod directed;
pub mod files;
mod game_data;
pub mod grammar;
mod inputs;
mod ladder;
mod logs;
mod metrics;
mod moves;
mod names;
mod params;
mod patch;
mod picks;
mod pin;
mod player;
mod players;
mod reading;
mod record_tables;
mod rulebook;
mod stats;
#[cfg(test)]
mod tests;
mod trace;
mod tree;

use std::sync::Arc;

use levelwright_core::{
    Bots, BuildError, Checks, ContestInfo, Error, Generator, KindInfo, KindInputs, Layer, LevelContent, Metric,
    NameVisitor, Problem, Round, Scores, Source, TableSchema, Tables,
};

pub use self::battle::{Action, Battle, Bot, DamageFormula, Event, Fighter, PLAYER};
pub use self::content::{Affix, Encounter, MAX_MOVES, MAX_NPCS, Npc};
use self::contest::Removals;
pub use self::directed::LiveEncounterDirector;
use self::grammar::Finding;
pub use self::inputs::NpcInputs;
pub use self::ladder::{Climb, ClimbRequest, Curve, FightMeans, Standing, Tally};
pub use self::logs::{LogKey, Logs};
use self::metrics::{Measures, Sums};
pub use self::moves::{Ailment, Boost, Category, Infliction, Move, Target};
use self::params::READABLE;
pub use self::params::{Adjustment, Easing, LadderRules, Params};
use self::params::{LADDER, NUMBERS, RULES, Rules};
pub use self::picks::{Picks, RulePicks};
pub use self::pin::{Part, Pin};
use self::players::BOT_STREAM;
pub use self::players::TICKS_PER_SECOND;
pub use self::record_tables::RecordTable;
pub use self::rulebook::{Rulebook, TableText};
pub use self::stats::{MAX_BASE, Nature, Stat, Stats};
pub use self::trace::{Step, Trace};
pub use self::tree::Tree;

pub struct NpcGenerator {
    pub own: NpcInputs,
    pub rules: Rules,
    pub damage: DamageFormula,
    pub ladder: LadderRules,
    own_numbers: Vec<String>,
    /// An error for each key that the grammar reads and that the logs or the parameters lack.
    input_errors: Vec<Finding>,
    /// The player that the logs describe, if the grammar is one of enemies.
    player: Option<Npc>,
    /// The metrics of the tree, if the grammar is for another game.
    sums: Option<Sums>,
    removals: Removals,
}

impl Generator for NpcGenerator {
    const INFO: &'static KindInfo = &KindInfo {
        name: "npc",
        label: "NPCs",
        presets: levelwright_presets::NPC,
        layers: &[
            Layer { key: "encounter", label: "Encounter" },
            Layer { key: "individuals", label: "Individuals" },
            Layer { key: "adjustment", label: "Adjustment" },
        ],
        rules_layer: None,
        // A derivation redraws by itself, and names what it could not meet.
        attempts: 1,
        plot_sample: 1000,
        tuning_sample: 12_000,
        map_axes: ["difficulty", "threat"],
        merits: &[],
        is_directed: false,
        checks_beatable: false,
    };
    const PATCHED_LAYERS: &'static [usize] = &[];
    type Params = Params;
    type Content = Encounter;
    type Inputs = NpcInputs;
    type Pin = Pin;

    fn tables() -> Vec<Arc<TableSchema>> {
        [&*NUMBERS, &RULES, &LADDER].into_iter().chain(RecordTable::ALL.map(RecordTable::schema)).cloned().collect()
    }

    fn new(tables: &Tables, own: &NpcInputs) -> Result<Self, Problem> {
        own.logs.validate()?;
        let followed = own.following(tables)?;
        let own = followed.as_ref().unwrap_or(own);
        let own_numbers: Vec<String> = tables.table(&NUMBERS).rows.iter().map(|row| row.name.clone()).collect();
        let (compiled, params) =
            (own.rulebook.compiled(), READABLE.iter().chain(&own_numbers).map(|key| (key, 0)).collect());
        Ok(Self {
            rules: Rules::read(&mut tables.table(&RULES).rows[0].values()),
            damage: DamageFormula::parse(&tables.table(&RULES).rows[0].texts[0])?,
            ladder: LadderRules::read(&mut tables.table(&LADDER).rows[0].values()),
            input_errors: compiled
                .map(|compiled| compiled.grammar.check_inputs(&own.logs.to_value(), &params))
                .unwrap_or_default(),
            player: Self::starting_player(own),
            sums: compiled.filter(|compiled| compiled.npc_rules.is_none()).map(|compiled| Sums::of(&compiled.grammar)),
            own_numbers,
            own: own.clone(),
            removals: Removals::new(tables),
        })
    }

    fn params(&self, source: &mut impl Source) -> Params {
        Params::read(source, self.own_numbers.len())
    }

    fn build(&self, params: &Params, pins: &[Pin], checks: &mut Checks) -> Result<Encounter, BuildError> {
        Ok(self
            .encounter(params, pins)
            .map_err(|error| checks.refuse(self.own.rulebook.describe(&error)))
            .unwrap_or_default())
    }

    fn patch(&self, _: &Params, encounter: &Encounter) -> Encounter {
        self.patched(encounter)
    }

    fn derive(&self, _: &Params, mut encounter: Encounter, checks: &mut Checks) -> Encounter {
        encounter.npcs.iter_mut().chain(encounter.player.as_deref_mut()).for_each(Npc::refresh);
        encounter.faults().into_iter().for_each(|fault| checks.warn(fault));
        encounter
    }

    fn visit_table_names(tables: &mut Tables, visitor: &mut NameVisitor) {
        names::visit_tables(tables, visitor);
    }

    fn metrics(&self) -> Vec<Metric> {
        self.sums.iter().flat_map(Sums::declare).chain(Measures::declare()).collect()
    }

    fn measure(&self, encounter: &Encounter) -> Vec<f64> {
        self.sums
            .iter()
            .flat_map(|sums| sums.measure(encounter.tree.as_ref()))
            .chain(Measures::of(encounter, &self.damage).to_vec())
            .collect()
    }

    fn advice(&self, _: &Tables) -> Vec<String> {
        let of_inputs = self.own.rulebook.warnings().chain(self.own.unknown_name_warnings());
        of_inputs.chain(self.own.table_warnings()).chain(self.damage.advice()).collect()
    }

    fn why_unused(&self, key: &str) -> Option<String> {
        if let Some(table) = key.split_once('.').and_then(|(table, _)| RecordTable::of_key(table)) {
            return self.own.why_unused(table);
        }
        self.own.ignores(key).then(|| format!("`{key}` has no effect, because the grammar does not read it"))
    }

    fn bots(&self) -> Option<&dyn Bots<Encounter>> {
        self.sums.is_none().then_some(self)
    }

    fn contests(&self, tables: &Tables, params: &Params) -> Vec<ContestInfo> {
        contest::describe_all(self, tables, params)
    }

    fn play_contest(&self, round: &Round<Self>) -> Result<Scores, Error> {
        contest::play(self, round)
    }
}
