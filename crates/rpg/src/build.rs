//! Building an encounter from parameters and logs.

use levelwright_core::Stream;

use super::grammar::{Derivation, DerivationRequest, Finding, Graft, Severity};
use super::reading::{GivenValues, Reader};
use super::rulebook::Compiled;
use super::stats::MAX_INDIVIDUAL;
use super::{Encounter, Logs, Npc, NpcGenerator, Params, Part, Pin, Stats, Tree, player};

/// An unpinned NPC can be drawn before a pinned one and take its name, so the encounter is drawn up to this often.
const NAME_ATTEMPTS: usize = 8;

impl NpcGenerator {
    /// Returns what the player meets next: the grammar's draw, adjusted to the results in the logs.
    pub fn encounter(&self, params: &Params, pins: &[Pin]) -> Result<Encounter, Finding> {
        Ok(self.adjusted(self.draw(params, pins, &self.own.logs, |_| ())?, params, pins))
    }

    pub(super) fn adjusted(&self, mut encounter: Encounter, params: &Params, pins: &[Pin]) -> Encounter {
        let logs = &self.own.logs;
        for (index, npc) in encounter.npcs.iter_mut().enumerate() {
            // Pinned stats are adjusted too once there are results, or else the player could be stuck.
            if !(logs.results.is_empty() && Pin::at(pins, index).is_some_and(|pin| pin.holds(Part::Stats))) {
                params.adjustment.apply(npc, logs);
            }
        }
        self.player.iter().for_each(|player| self.add_player(player, &mut encounter));
        encounter
    }

    /// Puts the player in an encounter, `level_gap` levels above its highest enemy.
    pub(super) fn add_player(&self, player: &Npc, encounter: &mut Encounter) {
        encounter.player = encounter.npcs.iter().map(|npc| npc.level).max().map(|level| {
            let mut player =
                Npc { level: (level + self.rules.level_gap).min(super::content::MAX_LEVEL), ..player.clone() };
            player.refresh();
            player.into()
        });
    }

    /// Draws an encounter with no player. `inspect` sees each derivation that succeeds, and the last is the one used.
    pub fn draw(
        &self,
        params: &Params,
        pins: &[Pin],
        logs: &Logs,
        inspect: impl FnMut(&Derivation),
    ) -> Result<Encounter, Finding> {
        self.draw_up_to(NAME_ATTEMPTS, params, pins, logs, inspect)
    }

    /// Draws again, up to `attempts` times in all, while an unpinned NPC has a pinned one's name.
    pub(super) fn draw_up_to(
        &self,
        attempts: usize,
        params: &Params,
        pins: &[Pin],
        logs: &Logs,
        mut inspect: impl FnMut(&Derivation),
    ) -> Result<Encounter, Finding> {
        let compiled = self.compiled()?;
        let grafts: Vec<Vec<Graft>> = (0..pins.last().map_or(0, |pin| pin.npc))
            .map(|index| Pin::at(pins, index).zip(compiled.npc_rules.as_ref()))
            .map(|pinned| pinned.map(|(pin, npc_rules)| pin.grafts(npc_rules, &compiled.grammar)).unwrap_or_default())
            .collect();
        let (logs_value, params_value) = (logs.to_value(), params.to_value(&self.own_numbers));
        let stream = Stream::new(params.grammar_seed).nth(logs.current_level as usize);
        let mut attempt = |nth| {
            let request = DerivationRequest {
                logs: &logs_value,
                params: &params_value,
                grafts: &grafts,
                stream: stream.nth(nth),
            };
            let derivation = compiled.grammar.derive(request).map_err(|error| with_species_hint(compiled, error))?;
            inspect(&derivation);
            read(compiled, &derivation, params, pins, logs)
        };
        let steals_a_name = |encounter: &Encounter| {
            let is_free = |index: usize| Pin::at(pins, index).is_none_or(|pin| pin.name.is_none());
            let is_taken = |npc: &Npc| {
                pins.iter().any(|pin| pin.npc <= encounter.npcs.len() && pin.name.as_ref() == Some(&npc.name))
            };
            encounter.npcs.iter().enumerate().any(|(index, npc)| is_free(index) && is_taken(npc))
        };
        let mut encounter = attempt(0)?;
        for nth in 1..attempts {
            if steals_a_name(&encounter) {
                encounter = attempt(nth)?;
            }
        }
        Ok(encounter)
    }

    pub fn compiled(&self) -> Result<&Compiled, Finding> {
        let error = self.findings().find(|finding| finding.severity == Severity::Error);
        error
            .cloned()
            .map_or_else(|| Ok(self.own.rulebook.compiled().expect("only an error keeps it from compiling")), Err)
    }

    /// Returns the checker's findings, starting with those that depend on the logs and the parameters.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.input_errors.iter().chain(self.own.rulebook.findings())
    }

    pub(super) fn starting_player(own: &super::NpcInputs) -> Option<Npc> {
        let compiled = own.rulebook.compiled().filter(|compiled| compiled.npc_rules.is_some())?;
        Some(player::of_logs(&own.logs, &compiled.game_data))
    }
}

/// Adds a hint to the error when a grammar that takes its base stats from a table has run out of species.
fn with_species_hint(compiled: &Compiled, mut error: Finding) -> Finding {
    let base = compiled.npc_rules.as_ref().map(|rules| rules.base).filter(|&base| compiled.grammar.is_sourced(base));
    if base.is_some() && error.dead_end == base {
        error.message += "; after these logs no stronger species is left";
    }
    error
}

fn read(
    compiled: &Compiled,
    tree: &Derivation,
    params: &Params,
    pins: &[Pin],
    logs: &Logs,
) -> Result<Encounter, Finding> {
    let Some(npc_rules) = &compiled.npc_rules else {
        return Ok(Encounter { tree: Some(Tree::of(tree)), ..Encounter::default() });
    };
    let (reader, unpinned) = (Reader { compiled, npc_rules, tree }, Pin::default());
    let npcs = reader.npcs()?.into_iter().enumerate().map(|(index, node)| {
        let mut stream = Stream::new(params.individual_seed).nth(logs.current_level as usize).nth(index);
        let ivs = Stats::each(|_| stream.below(u64::from(MAX_INDIVIDUAL) + 1) as u32);
        reader
            .npc(node, GivenValues { level: params.enemies.level, ivs, pin: Pin::at(pins, index).unwrap_or(&unpinned) })
    });
    Ok(Encounter { npcs: npcs.collect::<Result<_, _>>()?, ..Encounter::default() })
}
