//! From values and logs to an encounter.

use levelwright_core::Stream;

use super::grammar::{Derivation, DerivationRequest, Finding, Graft, Severity};
use super::reading::{Givens, Reader};
use super::rulebook::Compiled;
use super::stats::MOST_INDIVIDUAL;
use super::{Encounter, Logs, Npc, NpcGenerator, Params, Part, Pin, Stats, Tree, player};

/// A free NPC is drawn before a later pinned one, so the grammar cannot keep it from taking that name.
const TRIES_FOR_A_NAME: usize = 8;

impl NpcGenerator {
    /// What the player meets next: the grammar's draw, adjusted to the results in the logs.
    pub fn encounter(&self, params: &Params, pins: &[Pin]) -> Result<Encounter, Finding> {
        Ok(self.adjusted(self.draw(params, pins, &self.own.logs, |_| ())?, params, pins))
    }

    pub(super) fn adjusted(&self, mut encounter: Encounter, params: &Params, pins: &[Pin]) -> Encounter {
        let logs = &self.own.logs;
        for (place, npc) in encounter.npcs.iter_mut().enumerate() {
            // Pinned stats give way once there are results, or the player could be stuck.
            if !(logs.results.is_empty() && Pin::at(pins, place).is_some_and(|pin| pin.holds(Part::Stats))) {
                params.adjustment.apply(npc, logs);
            }
        }
        self.player.iter().for_each(|player| self.cast(player, &mut encounter));
        encounter
    }

    /// Puts a player in an encounter, above its highest level.
    pub(super) fn cast(&self, player: &Npc, encounter: &mut Encounter) {
        encounter.player = encounter.npcs.iter().map(|npc| npc.level).max().map(|level| {
            let mut player =
                Npc { level: (level + self.rules.level_gap).min(super::content::MOST_LEVEL), ..player.clone() };
            player.refresh();
            player.into()
        });
    }

    /// The grammar's own draw, with no player. `inspect` sees each derivation that succeeds, and the last is the one used.
    pub fn draw(
        &self,
        params: &Params,
        pins: &[Pin],
        logs: &Logs,
        mut inspect: impl FnMut(&Derivation),
    ) -> Result<Encounter, Finding> {
        let compiled = self.compiled()?;
        let grafts: Vec<Vec<Graft>> = (0..pins.last().map_or(0, |pin| pin.npc))
            .map(|place| Pin::at(pins, place).zip(compiled.anatomy.as_ref()))
            .map(|pinned| pinned.map(|(pin, anatomy)| pin.grafts(anatomy, &compiled.grammar)).unwrap_or_default())
            .collect();
        let (logs_value, params_value) = (logs.to_value(), params.to_value(&self.own_numbers));
        let stream = Stream::new(params.grammar_seed).nth(logs.current_level as usize);
        let mut attempt = |nth| {
            let question = DerivationRequest {
                logs: &logs_value,
                params: &params_value,
                grafts: &grafts,
                stream: stream.nth(nth),
            };
            let derivation = compiled.grammar.derive(question).map_err(|error| explained(compiled, error))?;
            inspect(&derivation);
            read(compiled, &derivation, params, pins, logs)
        };
        let steals_a_name = |encounter: &Encounter| {
            let is_free = |place: usize| Pin::at(pins, place).is_none_or(|pin| pin.name.is_none());
            let is_taken = |npc: &Npc| {
                pins.iter().any(|pin| pin.npc <= encounter.npcs.len() && pin.name.as_ref() == Some(&npc.name))
            };
            encounter.npcs.iter().enumerate().any(|(place, npc)| is_free(place) && is_taken(npc))
        };
        let mut encounter = attempt(0)?;
        for nth in 1..TRIES_FOR_A_NAME {
            if steals_a_name(&encounter) {
                encounter = attempt(nth)?;
            }
        }
        Ok(encounter)
    }

    /// Or the first error in the grammar.
    pub fn compiled(&self) -> Result<&Compiled, Finding> {
        let error = self.findings().find(|finding| finding.severity == Severity::Error);
        error
            .cloned()
            .map_or_else(|| Ok(self.own.rulebook.compiled().expect("only an error keeps it from compiling")), Err)
    }

    /// The checker's, with those that depend on the logs and the parameters first.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.input_errors.iter().chain(self.own.rulebook.findings())
    }

    pub(super) fn starting_player(own: &super::NpcInputs) -> Option<Npc> {
        let compiled = own.rulebook.compiled().filter(|compiled| compiled.anatomy.is_some())?;
        Some(player::of_logs(&own.logs, &compiled.bestiary))
    }
}

/// A grammar that takes its base stats from a table can run out of them.
fn explained(compiled: &Compiled, mut error: Finding) -> Finding {
    let base = compiled.anatomy.as_ref().map(|anatomy| anatomy.base).filter(|&base| compiled.grammar.is_sourced(base));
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
    let Some(anatomy) = &compiled.anatomy else {
        return Ok(Encounter { tree: Some(Tree::of(tree)), ..Encounter::default() });
    };
    let (reader, unpinned) = (Reader { compiled, anatomy, tree }, Pin::default());
    let npcs = reader.npcs()?.into_iter().enumerate().map(|(place, node)| {
        let mut stream = Stream::new(params.individual_seed).nth(logs.current_level as usize).nth(place);
        let ivs = Stats::each(|_| stream.below(u64::from(MOST_INDIVIDUAL) + 1) as u32);
        reader.npc(node, Givens { level: params.dials.level, ivs, pin: Pin::at(pins, place).unwrap_or(&unpinned) })
    });
    Ok(Encounter { npcs: npcs.collect::<Result<_, _>>()?, ..Encounter::default() })
}
