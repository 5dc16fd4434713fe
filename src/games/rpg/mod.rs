//! The `npc` kind: a grammar of enemies, a battle, bots that fight it, and difficulty that follows the player.

mod adjust;
mod battle;
mod bestiary;
mod build;
mod content;
pub(crate) mod grammar;
mod ladder;
mod logs;
mod metrics;
mod moves;
mod names;
mod outline;
mod params;
mod patch;
mod picks;
mod pin;
mod player;
mod reading;
mod rulebook;
mod stats;
#[cfg(test)]
mod tests;
mod trace;

use self::battle::Report;
pub(crate) use self::battle::{Action, Battle, Bot, Event, Fighter, PLAYER};
pub use self::content::{Affix, Encounter, Npc};
pub(crate) use self::content::{MOST_MOVES, MOST_NPCS};
use self::grammar::Finding;
pub(crate) use self::ladder::{Ascent, Climb, Curve, FightMeans, Standing, Tally};
pub(crate) use self::logs::LogKey;
pub use self::logs::Logs;
use self::metrics::{Measures, Sums};
pub use self::moves::{Ailment, Boost, Category, Infliction, Move, Target};
pub use self::outline::Tree;
pub(crate) use self::params::{Adjustment, Easing, LadderRules, Params, READABLE};
use self::params::{LADDER, NUMBERS, RULES, Rules};
pub(crate) use self::picks::{Picks, RulePicks};
pub(crate) use self::pin::{Part, Pin};
pub(crate) use self::rulebook::{Rulebook, TableText};
pub(crate) use self::stats::MOST_BASE;
pub use self::stats::{Nature, Stat, Stats};
pub(crate) use self::trace::{Step, Trace};
use crate::recipe::{
    About, Bots, Cancel, Checks, Generator, Inputs, Key, Layer, LevelContent, Metric, NameList, NameVisitor, OwnInputs,
    PlayAbout, Played, Problem, Rejected, Rename, Source, TableSchema, Tape, Trail, Turn,
};

/// A battle has no clock, but a tape has: a person's holds the time that they took to think.
pub(crate) const TICKS_PER_SECOND: u32 = 20;
/// What a bot's tape gives each turn, so that a replay can be read.
const TICKS_PER_TURN: usize = 30;
/// Names a bot's own luck.
const WHIM: Key = Key::new("whim");

/// A recipe's inputs beside its tables of numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NpcInputs {
    pub rulebook: Rulebook,
    pub logs: Logs,
}

pub(crate) struct NpcGenerator {
    pub own: NpcInputs,
    pub rules: Rules,
    pub ladder: LadderRules,
    own_numbers: Vec<String>,
    /// Where the grammar reads what the logs or the parameters lack.
    input_errors: Vec<Finding>,
    /// Of the logs, for a grammar of enemies.
    player: Option<Npc>,
    /// For another game's grammar.
    sums: Option<Sums>,
}

impl Generator for NpcGenerator {
    const ABOUT: &'static About = &About {
        name: "npc",
        label: "NPCs",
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
    type Pin = Pin;

    fn tables() -> Vec<&'static TableSchema> {
        vec![&NUMBERS, &RULES, &LADDER]
    }

    fn own_inputs() -> OwnInputs {
        OwnInputs::new(NpcInputs::default())
    }

    fn new(inputs: &Inputs) -> Result<Self, Problem> {
        let own = inputs
            .own
            .get::<NpcInputs>()
            .ok_or_else(|| Problem::Invalid("this is no recipe of the kind `npc`".to_owned()))?;
        own.logs.admit()?;
        let own_numbers: Vec<String> = inputs.table(&NUMBERS).rows.iter().map(|row| row.name.clone()).collect();
        let (compiled, params) =
            (own.rulebook.compiled(), READABLE.iter().chain(&own_numbers).map(|key| (key, 0)).collect());
        Ok(Self {
            rules: Rules::read(&mut inputs.table(&RULES).rows[0].values()),
            ladder: LadderRules::read(&mut inputs.table(&LADDER).rows[0].values()),
            input_errors: compiled
                .map(|compiled| compiled.grammar.check_inputs(&own.logs.to_value(), &params))
                .unwrap_or_default(),
            player: Self::starting_player(own),
            sums: compiled.filter(|compiled| compiled.anatomy.is_none()).map(|compiled| Sums::of(&compiled.grammar)),
            own_numbers,
            own: own.clone(),
        })
    }

    fn params(&self, source: &mut impl Source) -> Params {
        Params::read(source, self.own_numbers.len())
    }

    fn build(&self, params: &Params, pins: &[Pin], checks: &mut Checks) -> Result<Encounter, Rejected> {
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

    fn name_lists(inputs: &Inputs) -> Vec<NameList> {
        inputs.own.get::<NpcInputs>().map(NpcInputs::name_lists).unwrap_or_default()
    }

    fn visit_names(inputs: &mut Inputs, visitor: &mut NameVisitor) {
        NpcInputs::change(inputs, |own| own.logs.visit_names(visitor));
    }

    fn rename_in_text(inputs: &mut Inputs, rename: &Rename) {
        NpcInputs::change(inputs, |own| own.rulebook = own.rulebook.renamed(rename));
    }

    fn metrics(&self) -> Vec<Metric> {
        self.sums.iter().flat_map(Sums::declare).chain(Measures::declare()).collect()
    }

    fn measure(&self, encounter: &Encounter) -> Vec<f64> {
        self.sums
            .iter()
            .flat_map(|sums| sums.measure(encounter.tree.as_ref()))
            .chain(Measures::of(encounter).to_vec())
            .collect()
    }

    fn advice(inputs: &Inputs) -> Vec<String> {
        inputs
            .own
            .get::<NpcInputs>()
            .map(|own| own.rulebook.warnings().chain(own.strangers()).collect())
            .unwrap_or_default()
    }

    fn bots(&self) -> Option<&dyn Bots<Encounter>> {
        self.sums.is_none().then_some(self)
    }
}

impl NpcInputs {
    /// The names in the logs that the tables lack, each as a sentence.
    pub fn strangers(&self) -> Vec<String> {
        let Some(compiled) = self.rulebook.compiled().filter(|compiled| compiled.anatomy.is_some()) else {
            return Vec::new();
        };
        let types = self.logs.player_types.iter().filter(|name| compiled.bestiary.find_element(name).is_none());
        let moves = self.logs.player_moves_used.iter().filter(|name| compiled.bestiary.find_move(name).is_none());
        (types.map(|name| format!("the player's type `{name}` is not in the type chart, so it is neutral")))
            .chain(moves.map(|name| format!("the player's move `{name}` is in no table, so the bots play without it")))
            .collect()
    }

    /// Whether this is a parameter that only a grammar could use, and this grammar does not.
    pub fn ignores(&self, key: &str) -> bool {
        let own_number = key.strip_prefix("numbers.").and_then(|rest| rest.strip_suffix(".value"));
        let name = own_number.or(READABLE.iter().any(|known| known.eq_ignore_ascii_case(key)).then_some(key));
        self.rulebook.compiled().zip(name).is_some_and(|(compiled, name)| {
            let is_level = name.eq_ignore_ascii_case("level")
                && compiled.anatomy.as_ref().is_some_and(|anatomy| anatomy.level.is_none());
            !is_level && !compiled.grammar.reads_param(name)
        })
    }
}

impl NpcGenerator {
    pub fn battle(&self, encounter: &Encounter, turn: Turn) -> Option<Battle> {
        Battle::new(encounter, self.rules, turn.stream())
    }

    fn results(&self, encounter: &Encounter, turn: Turn, fight: impl FnOnce(&mut Battle)) -> Vec<f64> {
        let Some(mut battle) = self.battle(encounter, turn) else { return vec![0.0; Report::declare().len()] };
        fight(&mut battle);
        battle.report().to_vec()
    }
}

impl Bots<Encounter> for NpcGenerator {
    fn about(&self) -> PlayAbout {
        PlayAbout {
            bots: Bot::NAMES.iter().map(|&name| name.to_owned()).collect(),
            columns: Report::declare(),
            headlines: &["completed", "turns", "hp_left", "distinct_actions"],
        }
    }

    fn play(&self, encounter: &Encounter, bot: usize, turn: Turn, _: &Cancel) -> Played {
        let results =
            self.results(encounter, turn, |battle| Bot::ALL[bot].fight(battle, turn.stream().branch(WHIM), |_| ()));
        Played { results, trail: Trail::default() }
    }

    fn record(&self, encounter: &Encounter, bot: usize, turn: Turn, _: &Cancel) -> Tape {
        let mut tape = Vec::new();
        let note =
            |action: Action| tape.extend(std::iter::repeat_n(Action::WAIT, TICKS_PER_TURN - 1).chain([action.pack()]));
        self.results(encounter, turn, |battle| Bot::ALL[bot].fight(battle, turn.stream().branch(WHIM), note));
        Tape(tape)
    }

    fn replay(&self, encounter: &Encounter, turn: Turn, tape: &Tape) -> Vec<f64> {
        let actions = tape.0.iter().filter_map(|&bits| Action::unpack(bits));
        self.results(encounter, turn, |battle| actions.for_each(|action| battle.step(action, &mut |_, _| ())))
    }
}
