//! Weighs the rows of a program's table, knowing nothing of its game.
//!
//! A row's strength is a result of play when the table holds only copies of that row. Copies keep the table's length,
//! so a game that deals a hand or fields one of each row still works.

use levelwright_core::{
    ContestInfo, Depth, Entrant, Error, Metric, Problem, Round, Row, RowScore, Scores, Table, Tables,
};

use crate::description::DescribedTable;
use crate::generator::SentTables;
use crate::{ExternalGenerator, Generated};

const ROUNDS: u32 = 400;

impl ExternalGenerator {
    pub(crate) fn describe_contests(&self, tables: &Tables) -> Vec<ContestInfo> {
        let description = &self.program.description;
        let describe = |(described, table): (&DescribedTable, &Table)| {
            let (measure, outcome) = (&description.results[described.strength.unwrap_or(0)], &description.results[0]);
            let help = format!("The mean of `{}` when every row of the table is a copy of this one.", measure.key);
            let guess = format!(
                "More of `{}` counts as stronger. If that is wrong for these rows, name another result as the table's `strength` in the program's description.",
                measure.key
            );
            let unpaired = "The program does not repeat its answers, so the rows did not have the same luck.";
            let notes =
                [described.strength.is_none().then_some(guess), (!self.program.is_repeatable).then(|| unpaired.into())];
            ContestInfo {
                table: table.schema.key.clone(),
                strength: Metric { label: format!("{} with only this row", measure.label), help, ..measure.clone() },
                ceiling: None,
                outcome: Metric {
                    help: "The same level is played with and without the row.".into(),
                    ..outcome.clone()
                },
                cost_column: None,
                opponents: if description.players.len() > 1 { description.players.clone() } else { Vec::new() },
                opponent_noun: "player",
                entries: vec![Entrant::Plays; table.rows.len()],
                levers: described.levers.clone(),
                bounds: Vec::new(),
                rounds: ROUNDS,
                notes: notes.into_iter().flatten().collect(),
            }
        };
        description
            .tables
            .iter()
            .zip(tables.iter())
            .filter(|(_, table)| self.is_played() && table.rows.len() > 1)
            .map(describe)
            .collect()
    }

    pub(crate) fn play_round(&self, round: &Round<Self>) -> Result<Scores, Error> {
        let (description, index) = (&self.program.description, round.tables.find_table(round.table)?);
        let (rows, strength) = (&round.tables[index].rows, description.tables[index].strength.unwrap_or(0));
        let (origin, players) = ((round.level)()?.origin, description.players.len());
        let mut scores = Scores { are_win_rates: true, ..Scores::default() };

        // The level is generated again, since it may be made of the rows. A locked seed would give every round the
        // same luck, so each round is another run too.
        let mut play = |rows: Vec<Row>, result: usize| -> Result<Vec<f64>, Problem> {
            let mut tables = round.tables.clone();
            tables[index].rows = rows;
            let tables = SentTables::of(&tables)?;
            let level = match self.generate(&origin, &tables, round.cancel)? {
                Generated::Level(level) => level,
                Generated::Rejected(reason) => {
                    return Err(Problem::Invalid(format!("the program rejects the level with these rows: {reason}")));
                }
            };
            scores.plays += players;
            let play = |player| self.play_under(&tables, &origin, &level.data, player, round.seed, round.cancel);
            (0..players).map(|player| Ok(play(player)?[result])).collect()
        };
        let mean = |results: &[f64]| results.iter().sum::<f64>() / results.len() as f64;

        let is_full = round.depth == Depth::Full;
        let with_all = is_full.then(|| play(rows.clone(), 0)).transpose()?;
        for (index, row) in rows.iter().enumerate() {
            if round.settled.contains(&index) {
                scores.rows.push(RowScore { strength: f64::NAN, ..RowScore::default() });
                continue;
            }
            let alone = match play(vec![row.clone(); rows.len()], strength) {
                Ok(alone) => alone,
                Err(problem) => {
                    scores.rows.push(RowScore {
                        strength: f64::NAN,
                        failure: Some(problem.to_string()),
                        ..RowScore::default()
                    });
                    continue;
                }
            };
            scores.are_win_rates &= alone.iter().all(|&result| result == 0.0 || result == 1.0);
            let when_removed = with_all.as_ref().and_then(|with_all| {
                Some(mean(&play([&rows[..index], &rows[index + 1..]].concat(), 0).ok()?) - mean(with_all))
            });
            let against = if is_full && players > 1 { alone.clone() } else { Vec::new() };
            scores.rows.push(RowScore { strength: mean(&alone), when_removed, against, failure: None });
        }
        Ok(scores)
    }
}
