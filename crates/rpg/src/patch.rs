//! Carrying a change to the grammar's tables to an encounter that was kept.

use serde_json::Value as Json;

use super::grammar::{field, name_of, whole};
use super::moves::properties_of;
use super::rulebook::Compiled;
use super::stats::MAX_BASE;
use super::{Encounter, NpcGenerator, Stat, Stats};

impl NpcGenerator {
    /// Returns the encounter with what the tables now say of its species, types, moves and records.
    pub(super) fn patched(&self, encounter: &Encounter) -> Encounter {
        let mut fresh = encounter.clone();
        let Ok(compiled) = self.compiled() else { return fresh };
        // With results in the logs, base stats may have been adjusted to them.
        let takes_base = self.own.logs.results.is_empty()
            && compiled.npc_rules.as_ref().is_some_and(|npc_rules| compiled.grammar.is_sourced(npc_rules.base));
        for npc in &mut fresh.npcs {
            if let Some((base, record)) = species(&npc.name, compiled) {
                npc.base = if takes_base { base } else { npc.base };
                npc.properties = npc.properties.overlaid(&properties_of(record));
            }
        }
        for npc in fresh.npcs.iter_mut().chain(fresh.player.as_deref_mut()) {
            for own in &mut npc.moves {
                *own = compiled.game_data.find_move(&own.name).unwrap_or(own).clone();
            }
            if npc.types.iter().all(|name| compiled.game_data.find_element(name).is_some()) {
                npc.damage_taken = compiled.game_data.damage_taken(&npc.types);
            }
            npc.refresh();
        }
        fresh.tree.iter_mut().for_each(|tree| tree.patch(&compiled.grammar));
        fresh
    }
}

/// Finds the record of this name that has all six stats, and returns its stats with it.
fn species<'a>(name: &str, compiled: &'a Compiled) -> Option<(Stats, &'a Json)> {
    let records = compiled.grammar.tables.iter().flat_map(|table| &table.rows);
    records.filter(|record| name_of(record) == Some(name)).find_map(|record| {
        let mut base = Stats::default();
        for &stat in Stat::ALL {
            base[stat] = u32::try_from(whole(field(record, stat.label())?)?)
                .ok()
                .filter(|value| (1..=MAX_BASE).contains(value))?;
        }
        Some((base, record))
    })
}
