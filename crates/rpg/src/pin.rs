//! An NPC, or some parts of one, that stays while the rest reroll.

use levelwright_core::{KindPin, NameVisitor, Problem, Reference};
use serde::{Deserialize, Serialize};

use super::content::{
    MAX_NPCS, NO_AFFIXES, validate_affixes, validate_effort, validate_moves, validate_nature, validate_types,
};
use super::grammar::{Graft, Grammar, Scalar};
use super::reading::NpcRules;
use super::stats::{MAX_BASE, MAX_INDIVIDUAL, out_of_range};
use super::{Affix, Move, Nature, Npc, Stat, Stats};
use crate::names::{SPECIES, TYPES, visit_distinct, visit_moves};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// The number of the NPC, counting from 1. A pin beyond the last NPC has no effect until there are more NPCs.
    pub npc: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub types: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<Stats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nature: Option<Nature>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evs: Option<Stats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ivs: Option<Stats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<Move>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub affixes: Option<Vec<Affix>>,
}

/// A group of an NPC's fields that the editor pins together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The NPC's name and types.
    Species,
    /// The NPC's base stats, nature, effort values and individual values.
    Stats,
    Moves,
    Affixes,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Species, Self::Stats, Self::Moves, Self::Affixes];
}

impl KindPin for Pin {
    fn validate_all(pins: &mut [Self]) -> Result<(), Problem> {
        pins.sort_by_key(|pin| pin.npc);
        if let Some(pair) = pins.windows(2).find(|pair| pair[0].npc == pair[1].npc) {
            return Err(Problem::duplicate("pinned NPC", pair[0].npc.to_string()));
        }
        pins.iter().try_for_each(|pin| {
            pin.validate().map_err(|problem| Problem::Invalid(format!("in the pinned NPC {}: {problem}", pin.npc)))
        })
    }

    /// A pin holds its values in full, so the tables need not have its names.
    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        self.name.iter_mut().for_each(|name| visitor.visit(Reference::optional(&[SPECIES]), name));
        self.types
            .iter_mut()
            .for_each(|types| visit_distinct(types, |name| name, Reference::optional(&[TYPES]), visitor));
        self.moves.iter_mut().for_each(|moves| visit_moves(moves, false, visitor));
    }
}

impl Pin {
    fn validate(&self) -> Result<(), Problem> {
        if !(1..=MAX_NPCS).contains(&self.npc) {
            return Err(out_of_range("npc", self.npc, 1, MAX_NPCS as u32));
        }
        let parts = [
            self.types.as_deref().map(validate_types),
            self.base.map(|base| base.validate("base", 1, MAX_BASE)),
            self.nature.map(validate_nature),
            self.evs.map(validate_effort),
            self.ivs.map(|ivs| ivs.validate("ivs", 0, MAX_INDIVIDUAL)),
            self.moves.as_deref().map(validate_moves),
            self.affixes.as_deref().map(validate_affixes),
        ];
        parts.into_iter().flatten().collect()
    }

    /// Returns the pin of the NPC at `index`, which counts from 0.
    pub fn at(pins: &[Self], index: usize) -> Option<&Self> {
        pins.iter().find(|pin| pin.npc == index + 1)
    }

    pub fn holds(&self, part: Part) -> bool {
        match part {
            Part::Species => self.name.is_some() || self.types.is_some(),
            Part::Stats => self.base.is_some() || self.nature.is_some() || self.evs.is_some() || self.ivs.is_some(),
            Part::Moves => self.moves.is_some(),
            Part::Affixes => self.affixes.is_some(),
        }
    }

    /// Returns `pins` with these parts of the NPC at `index` pinned to those of `npc`, or unpinned if that is `None`.
    pub fn replaced(pins: &[Self], index: usize, parts: &[Part], npc: Option<&Npc>) -> Vec<Self> {
        let mut pin = Self::at(pins, index).cloned().unwrap_or(Self { npc: index + 1, ..Self::default() });
        for part in parts {
            match part {
                Part::Species => (pin.name, pin.types) = npc.map(|npc| (npc.name.clone(), npc.types.clone())).unzip(),
                Part::Stats => {
                    (pin.base, pin.nature) = npc.map(|npc| (npc.base, npc.nature)).unzip();
                    (pin.evs, pin.ivs) = npc.map(|npc| (npc.evs, npc.ivs)).unzip();
                }
                Part::Moves => pin.moves = npc.map(|npc| npc.moves.clone()),
                Part::Affixes => pin.affixes = npc.map(|npc| npc.affixes.clone()),
            }
        }
        let mut pins: Vec<Self> = pins.iter().filter(|other| other.npc != pin.npc).cloned().collect();
        pins.extend(Part::ALL.iter().any(|&part| pin.holds(part)).then_some(pin));
        pins.sort_by_key(|pin| pin.npc);
        pins
    }

    /// Returns the subtrees that the pin puts in a derivation, so that the unpinned parts are drawn to fit them.
    pub(super) fn grafts<'a>(&'a self, npc_rules: &NpcRules, grammar: &Grammar) -> Vec<Graft<'a>> {
        let leaf = |rule, value| Graft { rule, value: Some(value), children: Vec::new() };
        let branch = |rule, children| Graft { rule, value: None, children };
        let list = |rule, names: Vec<&'a str>| {
            branch(rule, names.into_iter().map(|name| leaf(None, Scalar::Text(name))).collect())
        };
        let numbers = |rules: [Option<usize>; 6], stats: Stats, unit: u32| {
            let pairs = rules.into_iter().zip(Stat::ALL).filter(|(rule, _)| rule.is_some());
            pairs.map(|(rule, &stat)| leaf(rule, Scalar::Number((stats[stat] / unit).into()))).collect()
        };
        let name = self.name.as_deref().map(Scalar::Text);
        let is_named_by_base =
            npc_rules.species.is_none() && npc_rules.name.is_none() && grammar.is_sourced(npc_rules.base);
        let grafts = [
            name.map(|name| leaf(npc_rules.name, name)),
            name.map(|name| leaf(npc_rules.species, name)),
            self.types.as_ref().map(|types| list(Some(npc_rules.types), types.iter().map(String::as_str).collect())),
            match (self.base, name.filter(|_| is_named_by_base)) {
                (Some(base), value) => {
                    Some(Graft { value, ..branch(Some(npc_rules.base), numbers(npc_rules.stats, base, 1)) })
                }
                // The base stats come from the record of that name.
                (None, name) => name.map(|name| leaf(Some(npc_rules.base), name)),
            },
            self.nature.map(|nature| {
                let sides = [(npc_rules.plus, nature.plus), (npc_rules.minus, nature.minus)];
                branch(
                    npc_rules.nature,
                    sides.map(|(rule, stat)| leaf(rule, Scalar::Text(Stat::NAMES[stat as usize]))).into(),
                )
            }),
            self.evs.map(|evs| branch(npc_rules.effort, numbers(npc_rules.evs, evs, 4))),
            self.moves
                .as_ref()
                .map(|moves| list(Some(npc_rules.moves), moves.iter().map(|one| one.name.as_str()).collect())),
            self.affixes.as_ref().map(|affixes| {
                let names = affixes.iter().map(|affix| affix.name()).chain(affixes.is_empty().then_some(NO_AFFIXES));
                list(npc_rules.affixes, names.collect())
            }),
        ];
        grafts.into_iter().flatten().filter(|graft| graft.rule.is_some()).collect()
    }
}
