//! Reading NPCs from a derivation: which rules a grammar of enemies has, and what each gives.

use levelwright_core::{Problem, find_name};

use super::content::{
    MAX_LEVEL, MAX_NPCS, NO_AFFIXES, validate_affixes, validate_effort, validate_moves, validate_nature, validate_types,
};
use super::grammar::{Derivation, Finding, Grammar, Scalar, field, whole};
use super::moves::properties_of;
use super::rulebook::Compiled;
use super::stats::{MAX_BASE, MAX_EFFORT, out_of_range};
use super::{Affix, Move, Nature, Npc, Pin, Stat, Stats};

/// The indices of the rules that an NPC is read from.
pub struct NpcRules {
    pub npc: usize,
    pub types: usize,
    pub base: usize,
    pub moves: usize,
    pub affixes: Option<usize>,
    pub nature: Option<usize>,
    pub plus: Option<usize>,
    pub minus: Option<usize>,
    pub effort: Option<usize>,
    pub species: Option<usize>,
    pub name: Option<usize>,
    pub level: Option<usize>,
    /// `stats` and `evs` have a rule for each stat.
    pub stats: [Option<usize>; 6],
    pub evs: [Option<usize>; 6],
}

impl NpcRules {
    /// Fails for another game's grammar. The error holds a warning if the grammar has only some of the needed rules.
    pub(super) fn of(grammar: &Grammar) -> Result<Self, Option<Finding>> {
        let npc = grammar.npc_rule.ok_or(None)?;
        let find = |name: &str| grammar.find_below(npc, name);
        let needed = ["TYPES", "BASE", "MOVES"];
        let [Some(types), Some(base), Some(moves)] = needed.map(find) else {
            let missing: Vec<&str> = needed.into_iter().filter(|name| find(name).is_none()).collect();
            let message =
                format!("`NPC` leads to no `{}`, so the content is a tree, with no battle", missing.join("` and no `"));
            return Err((missing.len() < needed.len()).then(|| Finding::warning(grammar.rules()[npc].at, message)));
        };
        let by_stat = |suffix| std::array::from_fn(|index| find(&format!("{}{suffix}", Stat::ALL[index].label())));
        let [affixes, nature, plus, minus, effort, species, name, level] =
            ["AFFIXES", "NATURE", "PLUS", "MINUS", "EVS", "SPECIES", "NAME", "LEVEL"].map(find);
        Ok(Self {
            npc,
            types,
            base,
            moves,
            affixes,
            nature,
            plus,
            minus,
            effort,
            species,
            name,
            level,
            stats: by_stat(""),
            evs: by_stat("EV"),
        })
    }

    /// Warns of the strings that would be read as affixes but name none. They refuse only the levels that draw them.
    pub(super) fn unknown_affixes(&self, grammar: &Grammar) -> Vec<Finding> {
        let rules =
            self.affixes.into_iter().flat_map(|top| grammar.below(top).filter(move |&rule| rule != top).chain([top]));
        let texts = rules.flat_map(|rule| &grammar.rules()[rule].alternatives).flat_map(|way| way.texts());
        let named = texts.filter(|(_, name)| !name.eq_ignore_ascii_case(NO_AFFIXES));
        named.filter_map(|(at, name)| Some(Finding::warning(at, find_affix(name).err()?))).collect()
    }
}

fn find_affix(name: &str) -> Result<Affix, Problem> {
    find_name("affix", name, Affix::NAMES.iter().copied()).map(|index| Affix::ALL[index])
}

/// Reads the NPCs of one derivation.
pub(super) struct Reader<'a> {
    pub compiled: &'a Compiled,
    pub npc_rules: &'a NpcRules,
    pub tree: &'a Derivation<'a>,
}

/// The values of an NPC that come from outside the grammar.
pub(super) struct GivenValues<'a> {
    pub level: u32,
    pub ivs: Stats,
    pub pin: &'a Pin,
}

impl<'a> Reader<'a> {
    pub fn npcs(&self) -> Result<Vec<usize>, Finding> {
        let nodes: Vec<usize> =
            (0..self.tree.nodes.len()).filter(|&node| self.tree.nodes[node].rule == Some(self.npc_rules.npc)).collect();
        let message = || format!("an encounter has 1 to {MAX_NPCS} NPCs, and this derivation gave {}", nodes.len());
        if (1..=MAX_NPCS).contains(&nodes.len()) { Ok(nodes) } else { Err(self.refuse(0, Problem::Invalid(message()))) }
    }

    /// A pinned part is taken as it is, whatever the tables now hold.
    pub fn npc(&self, node: usize, GivenValues { level, ivs, pin }: GivenValues) -> Result<Npc, Finding> {
        fn pinned<T: Clone>(pin: &Option<T>, read: impl FnOnce() -> Result<T, Finding>) -> Result<T, Finding> {
            pin.clone().map_or_else(read, Ok)
        }
        let npc_rules = self.npc_rules;
        let level = match self.find(node, npc_rules.level) {
            Some(own) => self.number(own, "LEVEL", 1, MAX_LEVEL)?,
            None => level,
        };
        let species = [npc_rules.species, Some(npc_rules.base)].into_iter().find_map(|rule| self.find(node, rule));
        let types = pinned(&pin.types, || self.types(node))?;
        let mut npc = Npc {
            name: pin.name.clone().unwrap_or_else(|| self.name(node)),
            level,
            damage_taken: self.compiled.game_data.damage_taken(&types),
            types,
            nature: pinned(&pin.nature, || self.nature(node))?,
            base: pinned(&pin.base, || self.base(node))?,
            evs: pinned(&pin.evs, || self.evs(node))?,
            ivs: pin.ivs.unwrap_or(ivs),
            stats: Stats::default(),
            moves: pinned(&pin.moves, || self.moves(node))?,
            affixes: pinned(&pin.affixes, || self.affixes(node))?,
            properties: species.and_then(|species| self.tree.record(species)).map(properties_of).unwrap_or_default(),
        };
        npc.refresh();
        Ok(npc)
    }

    fn find(&self, top: usize, rule: Option<usize>) -> Option<usize> {
        rule.and_then(|rule| self.tree.below(top).find(|&node| self.tree.nodes[node].rule == Some(rule)))
    }

    /// Returns the members of every list of that rule below `top`.
    fn members(&self, top: usize, rule: Option<usize>) -> Vec<usize> {
        let lists = self.tree.below(top).filter(|&node| rule.is_some() && self.tree.nodes[node].rule == rule);
        let mut members: Vec<usize> = Vec::new();
        for list in lists {
            if members.last().is_none_or(|&last| last < list) {
                members.extend(self.tree.members(list));
            }
        }
        members
    }

    fn texts(&self, top: usize, rule: Option<usize>) -> impl Iterator<Item = String> {
        self.members(top, rule)
            .into_iter()
            .filter_map(|node| self.tree.nodes[node].value)
            .map(|value| value.to_string())
    }

    fn name(&self, node: usize) -> String {
        let of_record = || self.find(node, Some(self.npc_rules.base)).and_then(|base| self.tree.nodes[base].value);
        let mut own = [self.npc_rules.name, self.npc_rules.species]
            .into_iter()
            .map(|rule| self.texts(node, rule).collect::<Vec<_>>());
        let own = own.find(|words| !words.is_empty()).map(|words| words.join(" "));
        own.or_else(|| of_record().map(|name| name.to_string())).unwrap_or_else(|| "Enemy".to_owned())
    }

    fn types(&self, node: usize) -> Result<Vec<String>, Finding> {
        let types: Vec<String> = self.texts(node, Some(self.npc_rules.types)).collect();
        validate_types(&types).map(|()| types).map_err(|problem| self.refuse(self.npc_rules.types, problem))
    }

    fn nature(&self, node: usize) -> Result<Nature, Finding> {
        let record = self.find(node, self.npc_rules.nature).and_then(|nature| self.tree.record(nature));
        let blamed = self.npc_rules.nature.unwrap_or(self.npc_rules.npc);
        let stat = |rule, key| {
            let name = self.texts(node, rule).next().or_else(|| Some(field(record?, key)?.as_str()?.to_owned()));
            name.map(|name| find_name("stat", &name, Stat::NAMES.iter().copied()).map(|index| Stat::ALL[index]))
                .transpose()
        };
        let read = || match (stat(self.npc_rules.plus, "plus")?, stat(self.npc_rules.minus, "minus")?) {
            (Some(plus), Some(minus)) => validate_nature(Nature { plus, minus }).map(|()| Nature { plus, minus }),
            _ => Ok(Nature::NEUTRAL),
        };
        read().map_err(|problem| self.refuse(blamed, problem))
    }

    fn base(&self, node: usize) -> Result<Stats, Finding> {
        let (mut base, rule) = (Stats::default(), self.npc_rules.base);
        let record = self.find(node, Some(rule)).and_then(|base| self.tree.record(base));
        for &stat in Stat::ALL {
            let label = stat.label();
            base[stat] = match (
                self.find(node, self.npc_rules.stats[stat as usize]),
                record.and_then(|record| field(record, label)),
            ) {
                (Some(own), _) => self.number(own, label, 1, MAX_BASE)?,
                (None, Some(json)) => within(whole(json), 1, MAX_BASE)
                    .ok_or_else(|| self.refuse(rule, out_of_range(label, json, 1, MAX_BASE)))?,
                (None, None) => return Err(self.refuse(rule, Problem::Invalid(format!("it gave no `{label}`")))),
            };
        }
        Ok(base)
    }

    /// A grammar draws effort values in units of four points.
    fn evs(&self, node: usize) -> Result<Stats, Finding> {
        let mut evs = Stats::default();
        for &stat in Stat::ALL {
            if let Some(own) = self.find(node, self.npc_rules.evs[stat as usize]) {
                evs[stat] = 4 * self.number(own, self.tree.name(own), 0, MAX_EFFORT / 4)?;
            }
        }
        validate_effort(evs)
            .map(|()| evs)
            .map_err(|problem| self.refuse(self.npc_rules.effort.unwrap_or(self.npc_rules.npc), problem))
    }

    fn moves(&self, node: usize) -> Result<Vec<Move>, Finding> {
        let game_data = &self.compiled.game_data;
        let read = |member: usize| {
            let name = || self.tree.nodes[member].value.map(|name| name.to_string()).unwrap_or_default();
            match self.tree.nodes[member].row {
                Some(row) => {
                    game_data.move_at(row).map_err(|why| Problem::Invalid(format!("the move `{}`: {why}", name())))
                }
                None => game_data.find_move(&name()).ok_or_else(|| {
                    Problem::unknown("move", &name(), game_data.moves().map(|known| known.name.as_str()))
                }),
            }
        };
        let moves = self
            .members(node, Some(self.npc_rules.moves))
            .into_iter()
            .map(|member| read(member).cloned())
            .collect::<Result<Vec<_>, _>>();
        moves
            .and_then(|moves| validate_moves(&moves).map(|()| moves))
            .map_err(|problem| self.refuse(self.npc_rules.moves, problem))
    }

    fn affixes(&self, node: usize) -> Result<Vec<Affix>, Finding> {
        let names = self.texts(node, self.npc_rules.affixes).filter(|name| !name.eq_ignore_ascii_case(NO_AFFIXES));
        let affixes = names.map(|name| find_affix(&name));
        let validated =
            affixes.collect::<Result<Vec<_>, _>>().and_then(|affixes| validate_affixes(&affixes).map(|()| affixes));
        validated.map_err(|problem| self.refuse(self.npc_rules.affixes.unwrap_or(self.npc_rules.npc), problem))
    }

    fn number(&self, node: usize, key: &str, least: u32, most: u32) -> Result<u32, Finding> {
        let value = self.tree.members(node).next().and_then(|member| self.tree.nodes[member].value);
        let number = if let Some(Scalar::Number(number)) = value { Some(number) } else { None };
        within(number, least, most).ok_or_else(|| {
            let found = value.map_or_else(|| "empty".to_owned(), |value| value.to_string());
            self.refuse(self.tree.nodes[node].rule.unwrap_or(0), out_of_range(key, found, least, most))
        })
    }

    fn refuse(&self, rule: usize, problem: Problem) -> Finding {
        let grammar = self.tree.grammar;
        Finding::error(grammar.rules()[rule].at, format!("in the rule `{}`: {problem}", grammar.name_of(rule)))
    }
}

fn within(number: Option<i64>, least: u32, most: u32) -> Option<u32> {
    u32::try_from(number?).ok().filter(|number| (least..=most).contains(number))
}
