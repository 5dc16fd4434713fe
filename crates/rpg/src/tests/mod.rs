//! Expected values here are worked out by hand from the rules in `docs/npc.md`.

mod affixes;
mod battle;
mod checker;
mod contest;
mod damage;
mod ladder;
mod language;
mod record_tables;

use std::collections::BTreeMap;

use levelwright_core::{Generator, Schema, Settings, Stream, Tables};
use serde_json::{Value as Json, json};

use super::grammar::DerivationRequest;
use super::params::Rules;
use super::{
    Action, Affix, Battle, Encounter, Event, Logs, Move, Nature, Npc, NpcGenerator, NpcInputs, Params, Rulebook, Stats,
    TableText,
};

const THINGS: &str = r#"[
    {"name": "Axe", "Weight": 5, "kind": "tool", "beats": {"Rope": 1, "Gem": 2}},
    {"name": "Rope", "weight": 2.0, "kind": " tool ", "beats": {"Gem": 1}},
    {"name": "Gem", "weight": 1, "kind": ["prize", "stone"]}
]"#;

fn rulebook(text: &str) -> Rulebook {
    Rulebook::new("g", text, BTreeMap::from([("things.json".to_owned(), TableText::new(THINGS).into())]))
}

/// The values of a derivation with a space between them, or its first error.
fn derive(rulebook: &Rulebook, seed: u32) -> Result<String, String> {
    let compiled = rulebook.compiled().ok_or_else(|| rulebook.describe(&rulebook.findings()[0]))?;
    let (logs, params) = (Logs::default().to_value(), json!({"level": 7}));
    let request = DerivationRequest { logs: &logs, params: &params, grafts: &[], stream: Stream::new(seed) };
    let tree = compiled.grammar.derive(request).map_err(|error| rulebook.describe(&error))?;
    let values = (0..tree.nodes.len())
        .filter(|&node| tree.nodes[node].parent.is_none_or(|parent| tree.nodes[parent].row.is_none()));
    Ok(values.filter_map(|node| tree.nodes[node].value).map(|value| value.to_string()).collect::<Vec<_>>().join(" "))
}

fn shipped_tables() -> Tables {
    Tables::shipped(NpcGenerator::tables())
}

fn set(tables: &mut Tables, key: &str, value: &str) {
    tables.set_entry(tables.find_entry(key).unwrap().unwrap(), key, value).unwrap();
}

struct Fixture {
    tables: Tables,
    generator: NpcGenerator,
    schema: Schema,
}

impl Fixture {
    fn new(own: NpcInputs) -> Self {
        Self::with_tables(shipped_tables(), own)
    }

    fn with_tables(tables: Tables, own: NpcInputs) -> Self {
        let generator = NpcGenerator::new(&tables, &own).unwrap();
        Self { schema: Schema::of(&generator, &tables, std::iter::empty()), generator, tables }
    }

    fn params(&self, seed: u32) -> Params {
        let mut values = Vec::new();
        Settings::defaults(&self.schema).draw(&self.schema, seed, 0, &mut values);
        self.generator.params(&mut values.into_iter())
    }
}

/// A physical move of type Ember and power 50 that never misses, but for `changes`.
fn a_move(changes: Json) -> Move {
    let mut record = json!({"name": "Jab", "movetype": "Ember", "category": "Physical", "basePower": 50});
    record.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Move::of_record(&record).unwrap()
}

fn idle() -> Move {
    a_move(json!({"category": "Status", "basePower": 0, "target": "self"}))
}

/// At level 50 with every stat at 100, a move of power 50 deals (22 × 50/50 + 2) × U = 20 to 23.
fn fighter(moves: Vec<Move>) -> Npc {
    Npc {
        name: "Dummy".to_owned(),
        level: 50,
        types: vec!["Plain".to_owned()],
        nature: Nature::NEUTRAL,
        base: [40, 95, 95, 95, 95, 95].into(),
        evs: Stats::default(),
        ivs: Stats::default(),
        stats: [100; 6].into(),
        moves,
        affixes: Vec::new(),
        damage_taken: BTreeMap::new(),
        properties: Default::default(),
    }
}

fn with(affix: Option<Affix>, npc: Npc) -> Npc {
    Npc { affixes: affix.into_iter().collect(), ..npc }
}

/// The player is quicker than an enemy whose speed is 100.
fn battle(mut player: Npc, npcs: Vec<Npc>, seed: u32) -> Battle {
    player.stats.spe += 20;
    let rules = Rules { level_gap: 0, heals: 2, enemy_focus: 0, evolution: 25, turn_limit: 30 };
    Battle::new(
        &Encounter { npcs, player: Some(player.into()), tree: None },
        rules,
        &Default::default(),
        Stream::new(seed),
    )
    .unwrap()
}

fn turn(battle: &mut Battle, action: Action) -> Vec<(usize, Event)> {
    let mut events = Vec::new();
    battle.step(action, &mut |who, event| events.push((who, event)));
    events
}

fn strike(battle: &mut Battle, slot: usize) -> Vec<(usize, Event)> {
    turn(battle, Action::Move { slot, target: 1 })
}

fn hp(battle: &Battle) -> Vec<u32> {
    battle.fighters().iter().map(|fighter| fighter.hp).collect()
}

/// The least and the most that a fighter loses in the first turn, over 300 battles.
fn losses(player: &Npc, npcs: &[Npc], index: usize) -> [u32; 2] {
    let lost = (0..300).map(|seed| {
        let mut battle = battle(player.clone(), npcs.to_vec(), seed);
        strike(&mut battle, 0);
        battle.fighters()[index].stats.hp - hp(&battle)[index]
    });
    [lost.clone().min().unwrap(), lost.max().unwrap()]
}
