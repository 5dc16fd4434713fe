//! An encounter: the enemies, and the player that they were made for.

use std::collections::BTreeMap;

use levelwright_core::{LevelContent, NameVisitor, PatchedFields, Problem, Properties, choices};
use serde::{Deserialize, Serialize};

use super::stats::{MAX_BASE, MAX_EFFORT, MAX_EFFORT_IN_ALL, MAX_INDIVIDUAL, StatModifiers, out_of_range};
use super::{Move, Nature, Stat, Stats, Tree, names};

pub const MAX_NPCS: usize = 4;
pub const MAX_MOVES: usize = 4;
pub(super) const MAX_LEVEL: u32 = 200;
/// The string that a grammar gives for an NPC with no affix.
pub(super) const NO_AFFIXES: &str = "NoAffixes";

/// The content that a grammar made. It holds all that a battle needs, so it plays without the grammar's tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Encounter {
    /// The one to four enemies. There are none if the grammar is for another game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub npcs: Vec<Npc>,
    /// The player that the logs describe, as the bots play it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<Box<Npc>>,
    /// The derivation, when the grammar is for another game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tree: Option<Tree>,
}

/// A fighter, which is an enemy or the player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Npc {
    /// The fighter's name, which is its species unless the grammar has a `NAME` rule.
    pub name: String,
    /// The fighter's level, from 1 to 200.
    pub level: u32,
    /// The fighter's one or two types, which differ from each other.
    pub types: Vec<String>,
    /// The nature raises one stat and lowers another.
    pub nature: Nature,
    /// The base stats, from which `stats` are calculated.
    pub base: Stats,
    /// The effort values, in whole points: at most 252 each, and 510 in all.
    pub evs: Stats,
    /// The individual values, from 0 to 31.
    pub ivs: Stats,
    /// The stats used in battle, which are calculated from `level`, `nature`, `base`, `evs` and `ivs`.
    #[serde(default)]
    pub stats: Stats,
    /// The fighter's one to four different moves, of which at least one deals damage.
    pub moves: Vec<Move>,
    /// The fighter's passive abilities, of which there are at most two different ones.
    #[serde(default)]
    pub affixes: Vec<Affix>,
    /// The type chart's factor for each attacking type that is not neutral against the fighter, before any affix.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub damage_taken: BTreeMap<String, f64>,
    /// The designer's own notes, from the record of the species.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

choices! {
    /// A passive ability.
    #[non_exhaustive]
    pub enum Affix {
        /// The NPCs that have this affix share each hit equally.
        HealthLink = "HealthLink",
        /// Strong hits on the NPC become neutral, and its side's moves of its types deal half as much again.
        Domain = "Domain",
        /// The NPC's drain also heals its allies.
        Medic = "Medic",
        /// The NPC's drain heals a further half of the damage.
        Lifesteal = "Lifesteal",
        /// The first time that an ally falls, the NPC's HP and speed rise by half.
        Avenger = "Avenger",
        /// The first time that the NPC is down to half HP, its base stats rise and its HP return to three quarters.
        Evolve = "Evolve",
        /// The NPC survives one lethal hit with 1 HP.
        Sturdy = "Sturdy",
        /// An attacker who misses the NPC takes half of the damage that it would have dealt.
        CounterAttack = "CounterAttack",
        /// The NPC's weaknesses and resistances swap.
        ReverseWeakness = "ReverseWeakness",
        /// An ailment that is aimed at the NPC goes back to its sender.
        ReverseAilment = "ReverseAilment",
    }
}

impl Affix {
    /// Returns the affix's name, as a grammar and a level's file spell it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    #[doc(hidden)]
    pub fn effect(self) -> &'static str {
        match self {
            Self::HealthLink => "Linked NPCs share each hit equally.",
            Self::Domain => "Strong hits on it become neutral, and its side's moves of its types deal ×1.5.",
            Self::Medic => "Its drain also heals its allies.",
            Self::Lifesteal => "Its drain heals a further half of the damage.",
            Self::Avenger => "Once, when an ally falls: HP and speed ×1.5.",
            Self::Evolve => "Once, at half HP: stronger base stats, and back to 75% HP.",
            Self::Sturdy => "It survives one lethal hit with 1 HP.",
            Self::CounterAttack => "An attacker who misses takes half of the damage it would have dealt.",
            Self::ReverseWeakness => "Its weaknesses and resistances swap.",
            Self::ReverseAilment => "An ailment goes back to its sender.",
        }
    }
}

impl Encounter {
    /// Returns the sum of the enemies' base stats and effort values.
    pub fn difficulty(&self) -> u32 {
        self.npcs.iter().map(Npc::difficulty).sum()
    }
}

impl Npc {
    /// Returns the sum of the fighter's base stats and effort values.
    pub fn difficulty(&self) -> u32 {
        self.base.total() + self.evs.total()
    }

    /// Returns the factor by which a hit of this type on the fighter is multiplied, with its affixes applied.
    pub fn factor_against(&self, element: &str) -> f64 {
        let entry = self.damage_taken.iter().find(|(name, _)| name.eq_ignore_ascii_case(element));
        let factor = entry.map_or(1.0, |(_, &factor)| factor);
        let factor = if self.has(Affix::ReverseWeakness) && factor > 0.0 { 1.0 / factor } else { factor };
        if self.has(Affix::Domain) { factor.min(1.0) } else { factor }
    }

    pub(crate) fn has(&self, affix: Affix) -> bool {
        self.affixes.contains(&affix)
    }

    pub(crate) fn is_of(&self, element: &str) -> bool {
        self.types.iter().any(|own| own.eq_ignore_ascii_case(element))
    }

    pub(super) fn stat_modifiers(&self) -> StatModifiers {
        StatModifiers { level: self.level, nature: self.nature, evs: self.evs, ivs: self.ivs }
    }

    /// Recalculates `stats`, which is needed after a change to any field that they depend on.
    pub(super) fn refresh(&mut self) {
        self.stats = self.stat_modifiers().stats(self.base);
    }

    /// Checks the fighter, and recalculates its stats.
    pub(super) fn validate(&mut self) -> Result<(), Problem> {
        if !(1..=MAX_LEVEL).contains(&self.level) {
            return Err(out_of_range("level", self.level, 1, MAX_LEVEL));
        }
        validate_types(&self.types).and(validate_nature(self.nature)).and(validate_effort(self.evs))?;
        self.base.validate("base", 1, MAX_BASE).and(self.ivs.validate("ivs", 0, MAX_INDIVIDUAL))?;
        validate_moves(&self.moves).and(validate_affixes(&self.affixes))?;
        let is_sane = |factor: &f64| *factor == 0.0 || (0.0001..=10_000.0).contains(factor);
        require(
            self.damage_taken.values().all(is_sane),
            "each factor of `damage_taken` is 0, or from 0.0001 to 10,000",
        )?;
        self.refresh();
        Ok(())
    }
}

fn require(holds: bool, rule: &str) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::Invalid(rule.to_owned())) }
}

fn validate_list<'a>(
    what: &'static str,
    names: impl Iterator<Item = &'a str> + Clone,
    least: usize,
    most: usize,
) -> Result<(), Problem> {
    let count = names.clone().count();
    if !(least..=most).contains(&count) {
        return Err(Problem::Invalid(format!("it has {count} of `{what}`, where {least} to {most} are allowed")));
    }
    let mut indexed = names.clone().enumerate();
    let repeated =
        indexed.find(|&(index, name)| names.clone().take(index).any(|other| other.eq_ignore_ascii_case(name)));
    repeated.map_or(Ok(()), |(_, name)| Err(Problem::duplicate(what, name)))
}

pub(super) fn validate_types(types: &[String]) -> Result<(), Problem> {
    validate_list("type", types.iter().map(String::as_str), 1, 2)
}

pub(super) fn validate_nature(nature: Nature) -> Result<(), Problem> {
    require(nature.plus != Stat::Hp && nature.minus != Stat::Hp, "a nature never changes HP")
}

pub(super) fn validate_effort(evs: Stats) -> Result<(), Problem> {
    evs.validate("evs", 0, MAX_EFFORT)?;
    match evs.total() {
        0..=MAX_EFFORT_IN_ALL => Ok(()),
        total => {
            Err(Problem::Invalid(format!("its effort values come to {total}, past the limit of {MAX_EFFORT_IN_ALL}")))
        }
    }
}

pub(super) fn validate_moves(moves: &[Move]) -> Result<(), Problem> {
    validate_list("move", moves.iter().map(|one| one.name.as_str()), 1, MAX_MOVES)?;
    moves.iter().try_for_each(Move::validate)?;
    require(moves.iter().any(Move::is_damaging), "none of its moves deals damage")
}

pub(super) fn validate_affixes(affixes: &[Affix]) -> Result<(), Problem> {
    validate_list("affix", affixes.iter().map(|affix| affix.name()), 0, 2)
}

impl LevelContent for Encounter {
    const PATCHED_FIELDS: PatchedFields =
        PatchedFields { by_value: &["base", "moves", "damage_taken", "properties", "record"], whole: &[] };

    fn validate(mut self) -> Result<Self, Problem> {
        require(self.npcs.len() <= MAX_NPCS, "an encounter has at most four NPCs")?;
        require(self.npcs.is_empty() || self.player.is_some(), "the field `player` is missing")?;
        for npc in self.npcs.iter_mut().chain(self.player.as_deref_mut()) {
            npc.validate().map_err(|problem| Problem::Invalid(format!("in `{}`: {problem}", npc.name)))?;
        }
        self.tree.iter_mut().for_each(Tree::sort_fields);
        Ok(self)
    }

    fn overruled_stats(&self) -> Vec<String> {
        let is_overruled = |npc: &&Npc| {
            let mut validated = Npc::clone(npc);
            npc.stats != Stats::default() && validated.validate().is_ok() && validated.stats != npc.stats
        };
        let overruled = self.npcs.iter().chain(self.player.as_deref()).filter(is_overruled);
        overruled.map(|npc| format!("the `stats` of `{}` follow from its `base` and `level`", npc.name)).collect()
    }

    fn metric(&self, key: &str) -> Option<f64> {
        let nodes = self.tree.as_ref()?.nodes();
        match key.strip_prefix("sum_") {
            Some(rule) => {
                let numbers = nodes.filter(|node| node.name.to_lowercase() == rule).filter_map(Tree::number);
                Some(numbers.fold(0.0, |sum, number| sum + number as f64))
            }
            None => (key == "tree_size").then(|| nodes.count() as f64),
        }
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        names::visit_encounter(self, visitor);
    }

    fn own_name(&self) -> Option<&str> {
        self.npcs.first().map(|npc| npc.name.as_str())
    }

    fn faults(&self) -> Vec<String> {
        let is_empty = self.npcs.is_empty() && self.tree.is_none();
        is_empty.then(|| "the encounter is empty".to_owned()).into_iter().collect()
    }
}
