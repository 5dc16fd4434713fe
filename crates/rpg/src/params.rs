//! The parameters of an encounter, and the tables of numbers beside a grammar.

use std::sync::{Arc, LazyLock};

use levelwright_core::{Affects, Declaration, Rows, Scope, Source, TableSchema, ToValues, choices, parameters};
use serde_json::Value as Json;

use super::battle::DAMAGE_COLUMN;
use super::content::MAX_NPCS;
use super::stats::MAX_EFFORT_IN_ALL;

parameters! {
    /// A grammar reads each as `PARAMS.key`.
    pub struct EnemyParams {
        /// The enemies' level, unless the grammar has a `LEVEL` rule.
        level: u32 = Declaration::whole("Level", 1, 100).range(20, 40),
        /// How many enemies the player faces.
        enemy_count: u32 = Declaration::whole("Enemies", 1, MAX_NPCS as u32).at(2),
        /// The sum of an enemy's base stats grows from the last enemies', or from this share of the player's if that is more. After the first fight the share is halved.
        opening: u32 = Declaration::whole("Opening strength", 0, 200).unit("%").range(25, 45).track_to(120),
        /// The most that this sum grows from one fight to the next.
        upper_bound: u32 = Declaration::whole("Upper bound", 6, 300).unit("points").range(20, 40).track_to(120),
        /// The most effort points that an enemy has. Weak enemies have a share of them.
        effort: u32 = Declaration::whole("Effort", 0, MAX_EFFORT_IN_ALL).unit("points").range(100, 300),
        /// The chance that an enemy is of a type that the player is weak to. It also favours species that suit the player's attack and defence.
        counter: u32 = Declaration::whole("Counters player", 0, 100).unit("%").range(10, 40),
        /// The chance of an affix in the first fight, and then of a second. It grows with each fight.
        affix_chance: u32 = Declaration::whole("Affix chance", 0, 100).unit("%").range(25, 55),
    }
}

fn weight(label: &'static str, usual: u32) -> Declaration {
    Declaration::whole(label, 0, 1000).at(usual).track_to(50)
}

parameters! {
    pub(crate) struct AffixWeights {
        /// The weight of HealthLink: linked NPCs share each hit equally.
        health_link: u32 = weight("HealthLink", 10),
        /// The weight of Domain: strong hits on it become neutral, and its side's moves of its types deal half as much again.
        domain: u32 = weight("Domain", 6),
        /// The weight of Medic, for an NPC with a draining move: its drain also heals its allies.
        medic: u32 = weight("Medic", 20),
        /// The weight of Lifesteal, for an NPC with a draining move: its drain heals a further half of the damage.
        lifesteal: u32 = weight("Lifesteal", 20),
        /// The weight of Avenger: when an ally falls, its HP and speed rise by half.
        avenger: u32 = weight("Avenger", 10),
        /// The weight of Evolve: at half HP its base stats rise, and it heals.
        evolve: u32 = weight("Evolve", 10),
        /// The weight of Sturdy: it survives one lethal hit.
        sturdy: u32 = weight("Sturdy", 10),
        /// The weight of CounterAttack: an attacker who misses is hurt.
        counter_attack: u32 = weight("CounterAttack", 10),
        /// The weight of ReverseWeakness, doubled for an NPC that is weak to the player: weaknesses and resistances swap.
        reverse_weakness: u32 = weight("ReverseWeakness", 8),
        /// The weight of ReverseAilment, doubled when the player inflicts ailments: they go back to their sender.
        reverse_ailment: u32 = weight("ReverseAilment", 6),
    }
}

parameters! {
    struct OwnNumber {
        /// A number of your own, which the grammar reads as `PARAMS.` and the row's name.
        value: f64 = Declaration::whole("Value", 0, 1_000_000_000).at(1).track_to(100),
    }
}

parameters! {
    struct GrammarSeed {
        /// The seed of all that the grammar draws.
        grammar_seed: u32 = Declaration::seed("Grammar seed"),
    }
}

parameters! {
    struct IndividualSeed {
        /// The seed of the individual values, which are drawn outside the grammar.
        individual_seed: u32 = Declaration::seed("Individual seed"),
    }
}

choices! {
    /// The formula for what each stat loses after the n-th loss in a row.
    pub enum Easing {
        Paper = "paper",
        Linear = "linear",
        Power = "power",
    }
}

parameters! {
    #[derive(Copy)]
    pub struct Adjustment {
        /// Above 0, the enemies are scaled after every battle so that the player wins this share of them. With 0 they grow after a win, and are eased after a loss.
        target_win_rate: u32 = Declaration::whole("Target win rate", 0, 99).unit("%").at(0).constant(),
        /// What each stat loses after the n-th loss in a row: x^(n-1) for paper, x·n for linear and x^n for power.
        easing: Easing = Declaration::choice("Easing", Easing::NAMES).at(Easing::Paper).constant(),
        /// The x of the easing.
        easing_base: u32 = Declaration::whole("Easing x", 1, 100).at(10).track_to(20).constant(),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Params {
    pub enemies: EnemyParams,
    weights: AffixWeights,
    /// The value of each row of [`NUMBERS`].
    own: Vec<f64>,
    pub grammar_seed: u32,
    pub individual_seed: u32,
    pub adjustment: Adjustment,
}

/// The keys of the built-in parameters that a grammar can read.
pub(crate) static READABLE: LazyLock<Vec<String>> = LazyLock::new(|| {
    let params = TableSchema::columns_of(|source| (EnemyParams::read(source), AffixWeights::read(source)));
    params.into_iter().map(|param| param.key).collect()
});

impl Params {
    pub(super) fn read(source: &mut impl Source, own_numbers: usize) -> Self {
        Self {
            enemies: EnemyParams::read(source),
            weights: source.within(|| Scope::default().group("Affix weights"), AffixWeights::read),
            own: (0..own_numbers).map(|row| source.within(|| Scope::row(0, row), OwnNumber::read).value).collect(),
            grammar_seed: GrammarSeed::read(source).grammar_seed,
            individual_seed: source.within(|| Scope::layer(1), IndividualSeed::read).individual_seed,
            adjustment: source.within(|| Scope::layer(2), Adjustment::read),
        }
    }

    /// Returns the parameters as a grammar reads them.
    pub(super) fn to_value(&self, own_names: &[String]) -> Json {
        let built_in = self.enemies.to_values().into_iter().chain(self.weights.to_values()).map(|value| value.as_f64());
        let numbers = built_in.chain(self.own.iter().copied()).map(|number| number as i64);
        READABLE.iter().chain(own_names).zip(numbers).collect()
    }
}

/// This must be the first of the kind's tables, because [`Params::read`] refers to it by index.
pub(super) static NUMBERS: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    Arc::new(TableSchema {
        key: "numbers".into(),
        label: "Own numbers".into(),
        row_noun: "number".into(),
        help: "Each row is a parameter that you can lock and tune. A row called luck is PARAMS.luck in the grammar."
            .into(),
        rows: Rows::AnyNumber,
        affects: Affects::Content { from_row: 0 },
        reserved: READABLE.iter().map(String::as_str).collect::<Vec<_>>().leak(),
        columns: TableSchema::columns_of(|source| OwnNumber::read(source)),
        texts: &[],
        defaults: Vec::new(),
    })
});

parameters! {
    #[derive(Copy)]
    pub struct Rules {
        /// How many levels the player is above the enemies.
        level_gap: u32 = Declaration::whole("Level gap", 0, 50).unit("levels").at(2).track_to(10).constant(),
        /// How often the player can Heal in one battle.
        heals: u32 = Declaration::whole("Heals", 0, 1000).at(100).track_to(100).constant(),
        /// The share of its turns in which an enemy uses its most damaging move. In the others it picks any.
        enemy_focus: u32 = Declaration::whole("Enemy focus", 0, 100).unit("%").at(40).constant(),
        /// How much Evolve raises base stats.
        evolution: u32 = Declaration::whole("Evolution", 0, 500).unit("%").at(25).track_to(100).constant(),
        /// A battle that is not won after so many turns is lost.
        turn_limit: u32 = Declaration::whole("Turn limit", 1, 1000).unit("turns").at(100).track_to(200).constant(),
    }
}

pub(super) static RULES: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    Arc::new(TableSchema {
        affects: Affects::Content { from_row: 0 },
        texts: &[DAMAGE_COLUMN],
        ..TableSchema::one_row(
            "battle",
            "Battle rules",
            "The rules of a battle.",
            TableSchema::columns_of(|source| Rules::read(source)),
        )
    })
});

parameters! {
    #[derive(Copy)]
    pub struct LadderRules {
        /// How many fights a ladder has.
        fights: u32 = Declaration::whole("Fights", 1, 1000).at(20).track_to(60).constant(),
        /// A player who needs more retries than this in one fight counts as stuck.
        patience: u32 = Declaration::whole("Patience", 0, 100).unit("retries").at(5).track_to(20).constant(),
        /// After so many retries a bot gives up a fight, and goes on to the next.
        most_retries: u32 = Declaration::whole("Most retries", 0, 100).unit("retries").at(20).track_to(50).constant(),
        /// On the fixed curve, the sum of a first enemy's base stats as a share of the player's.
        fixed_start: f64 = Declaration::real("Fixed start", 1, 500).unit("%").at(35).track_to(150).constant(),
        /// The same for the last fight. The curve is a line between the two.
        fixed_end: f64 = Declaration::real("Fixed end", 1, 500).unit("%").at(70).track_to(150).constant(),
    }
}

pub(super) static LADDER: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let columns = TableSchema::columns_of(|source| LadderRules::read(source));
    Arc::new(TableSchema::one_row(
        "ladder",
        "Ladder rules",
        "The run of fights that the bots climb, and its fixed curve.",
        columns,
    ))
});
