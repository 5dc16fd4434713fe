//! An NPC, or some parts of one, that stays while the rest reroll.

use levelwright_core::{KindPin, NameVisitor, Problem, Reference};
use serde::{Deserialize, Serialize};

use super::content::{
    MOST_NPCS, NO_AFFIXES, validate_affixes, validate_effort, validate_moves, validate_nature, validate_types,
};
use super::grammar::{Graft, Grammar, Plain};
use super::reading::Anatomy;
use super::stats::{MOST_BASE, MOST_INDIVIDUAL, outside};
use super::{Affix, Move, Nature, Npc, Stat, Stats};
use crate::names::{SPECIES, TYPES, visit_distinct, visit_moves};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// From 1. A pin beyond the last NPC waits until there are more.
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

/// What the editor pins at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Its name and its types.
    Species,
    /// All that its stats follow from, but its level.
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

    /// A pin spells out what it holds, so it needs no table to have it.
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
        if !(1..=MOST_NPCS).contains(&self.npc) {
            return Err(outside("npc", self.npc, 1, MOST_NPCS as u32));
        }
        let parts = [
            self.types.as_deref().map(validate_types),
            self.base.map(|base| base.validate("base", 1, MOST_BASE)),
            self.nature.map(validate_nature),
            self.evs.map(validate_effort),
            self.ivs.map(|ivs| ivs.validate("ivs", 0, MOST_INDIVIDUAL)),
            self.moves.as_deref().map(validate_moves),
            self.affixes.as_deref().map(validate_affixes),
        ];
        parts.into_iter().flatten().collect()
    }

    /// The pin of the NPC at `place`, which counts from 0.
    pub fn at(pins: &[Self], place: usize) -> Option<&Self> {
        pins.iter().find(|pin| pin.npc == place + 1)
    }

    pub fn holds(&self, part: Part) -> bool {
        match part {
            Part::Species => self.name.is_some() || self.types.is_some(),
            Part::Stats => self.base.is_some() || self.nature.is_some() || self.evs.is_some() || self.ivs.is_some(),
            Part::Moves => self.moves.is_some(),
            Part::Affixes => self.affixes.is_some(),
        }
    }

    /// `pins` with these parts of the NPC at `place` pinned to what `npc` has, or with none freed.
    pub fn replaced(pins: &[Self], place: usize, parts: &[Part], npc: Option<&Npc>) -> Vec<Self> {
        let mut pin = Self::at(pins, place).cloned().unwrap_or(Self { npc: place + 1, ..Self::default() });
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

    /// What it puts in a derivation, so that the free parts are drawn to fit it.
    pub(super) fn grafts<'a>(&'a self, anatomy: &Anatomy, grammar: &Grammar) -> Vec<Graft<'a>> {
        let leaf = |rule, value| Graft { rule, value: Some(value), children: Vec::new() };
        let branch = |rule, children| Graft { rule, value: None, children };
        let list = |rule, names: Vec<&'a str>| {
            branch(rule, names.into_iter().map(|name| leaf(None, Plain::Text(name))).collect())
        };
        let numbers = |rules: [Option<usize>; 6], stats: Stats, unit: u32| {
            let pairs = rules.into_iter().zip(Stat::ALL).filter(|(rule, _)| rule.is_some());
            pairs.map(|(rule, &stat)| leaf(rule, Plain::Number((stats[stat] / unit).into()))).collect()
        };
        let name = self.name.as_deref().map(Plain::Text);
        let is_named_by_base = anatomy.species.is_none() && anatomy.name.is_none() && grammar.is_sourced(anatomy.base);
        let grafts = [
            name.map(|name| leaf(anatomy.name, name)),
            name.map(|name| leaf(anatomy.species, name)),
            self.types.as_ref().map(|types| list(Some(anatomy.types), types.iter().map(String::as_str).collect())),
            match (self.base, name.filter(|_| is_named_by_base)) {
                (Some(base), value) => {
                    Some(Graft { value, ..branch(Some(anatomy.base), numbers(anatomy.stats, base, 1)) })
                }
                // Its stats are those of the record of that name.
                (None, name) => name.map(|name| leaf(Some(anatomy.base), name)),
            },
            self.nature.map(|nature| {
                let sides = [(anatomy.plus, nature.plus), (anatomy.minus, nature.minus)];
                branch(
                    anatomy.nature,
                    sides.map(|(rule, stat)| leaf(rule, Plain::Text(Stat::NAMES[stat as usize]))).into(),
                )
            }),
            self.evs.map(|evs| branch(anatomy.effort, numbers(anatomy.evs, evs, 4))),
            self.moves
                .as_ref()
                .map(|moves| list(Some(anatomy.moves), moves.iter().map(|one| one.name.as_str()).collect())),
            self.affixes.as_ref().map(|affixes| {
                let names = affixes.iter().map(|affix| affix.name()).chain(affixes.is_empty().then_some(NO_AFFIXES));
                list(anatomy.affixes, names.collect())
            }),
        ];
        grafts.into_iter().flatten().filter(|graft| graft.rule.is_some()).collect()
    }
}
