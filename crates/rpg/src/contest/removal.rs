//! What changes in the recipe's own battles when a species or a move is taken away.

use std::sync::OnceLock;

use levelwright_core::{Generator, Key, Metric, Round, Scores, Stream, Tables};

use crate::{Battle, Bot, Encounter, NpcGenerator, RecordTable};

const PLAYS: usize = 4;

/// For each row of each [`RecordTable`], the generator that lacks it, which is made when a round first needs it.
pub(crate) struct Removals([Vec<OnceLock<Option<Box<NpcGenerator>>>>; 3]);

pub(super) fn outcome() -> Metric {
    let help = "The share of its HP that the greedy bot has left after the recipe's encounter. An encounter in which \
        the row takes part is drawn again without it, from the same seed.";
    Metric::bot_played("hp_left", "HP left", "%", help)
}

impl Removals {
    pub fn new(tables: &Tables) -> Self {
        Self(RecordTable::ALL.map(|table| tables.table(table.schema()).rows.iter().map(|_| OnceLock::new()).collect()))
    }

    /// Sets each row's `when_removed`. It stays `None` for a row that the grammar cannot do without.
    pub(super) fn measure(
        &self,
        generator: &NpcGenerator,
        table: RecordTable,
        round: &Round<NpcGenerator>,
        scores: &mut Scores,
    ) {
        // A seed that gives no level says nothing about any row.
        let Ok(level) = (round.level)() else { return };
        let (with, rows) = (hp_left(generator, &level, round.seed), generator.own.rulebook.rows(table));
        scores.plays += PLAYS;
        for (index, (row, score)) in rows.iter().zip(&mut scores.rows).enumerate() {
            if !takes_part(&level, table, &row.name) {
                score.when_removed = Some(0.0);
                continue;
            }
            let without = self.0[table as usize][index].get_or_init(|| {
                let mut tables = round.tables.clone();
                tables.table_mut(table.schema()).rows.remove(index);
                NpcGenerator::new(&tables, &generator.own).ok().map(Box::new)
            });
            if let Some(Ok(level)) = without.as_ref().map(|without| without.encounter(round.params, round.pins)) {
                score.when_removed = Some(hp_left(generator, &level, round.seed) - with);
                scores.plays += PLAYS;
            }
        }
    }
}

fn takes_part(level: &Encounter, table: RecordTable, name: &str) -> bool {
    match table {
        RecordTable::Species => level.npcs.iter().any(|npc| npc.name.contains(name)),
        _ => level.fighters().iter().flat_map(|npc| &npc.moves).any(|one| one.name == name),
    }
}

fn hp_left(generator: &NpcGenerator, level: &Encounter, seed: u32) -> f64 {
    let play = |run: usize| {
        let stream = Stream::new(seed).branch(const { Key::new("removal") }).nth(run);
        let mut battle = Battle::new(level, generator.rules, &generator.damage, stream)?;
        Bot::Greedy.fight(&mut battle, stream, |_| ());
        Some(battle.report().hp_left)
    };
    (0..PLAYS).filter_map(play).sum::<f64>() / PLAYS as f64
}
