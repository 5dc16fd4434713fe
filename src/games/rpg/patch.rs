//! Carrying a change to the grammar's tables to an encounter that was kept.

use super::grammar::{field, name_of, whole};
use super::moves::properties_of;
use super::rulebook::Compiled;
use super::stats::MOST_BASE;
use super::{Encounter, Npc, NpcGenerator, Stat};

impl NpcGenerator {
    /// The same NPCs, with what the tables now say of their species, types and moves. `None` if nothing differs.
    pub(super) fn patched(&self, encounter: &Encounter) -> Option<Encounter> {
        let (compiled, mut fresh) = (self.compiled().ok()?, encounter.clone());
        for npc in &mut fresh.npcs {
            // With results in the logs, base stats may have been adjusted to them.
            if self.own.logs.results.is_empty()
                && compiled.anatomy.as_ref().is_some_and(|anatomy| compiled.grammar.is_sourced(anatomy.base))
            {
                take_species(npc, compiled);
            }
        }
        for npc in fresh.npcs.iter_mut().chain(fresh.player.as_deref_mut()) {
            for own in &mut npc.moves {
                *own = compiled.bestiary.find_move(&own.name).unwrap_or(own).clone();
            }
            if npc.types.iter().all(|name| compiled.bestiary.find_element(name).is_some()) {
                npc.damage_taken = compiled.bestiary.damage_taken(&npc.types);
            }
            npc.refresh();
        }
        (fresh != *encounter).then_some(fresh)
    }
}

/// From the record of its name that has all six stats, if there is one.
fn take_species(npc: &mut Npc, compiled: &Compiled) {
    let records = compiled.grammar.tables.iter().flat_map(|table| &table.rows);
    let species = records.filter(|record| name_of(record) == Some(&npc.name)).find_map(|record| {
        let mut base = npc.base;
        for &stat in Stat::ALL {
            base[stat] = u32::try_from(whole(field(record, stat.label())?)?)
                .ok()
                .filter(|value| (1..=MOST_BASE).contains(value))?;
        }
        Some((base, properties_of(record)))
    });
    if let Some((base, properties)) = species {
        (npc.base, npc.properties) = (base, npc.properties.overlaid(&properties));
    }
}
