//! Turns our own plays into a sheet, so that they train exactly as the same plays from a file do.

use std::sync::Arc;

use levelwright_core::{Cancel, Error};
use levelwright_runtime::Recipe;

use crate::explore::{Seeds, play_round, sweep};
use crate::files::csv::PlayRows;
use crate::project::LoggedPlay;
use crate::sheet::Sheet;

fn sheet_of(csv: Vec<u8>) -> Result<Sheet, Error> {
    Sheet::read(String::from_utf8(csv).expect("we write UTF-8"))
}

/// Lets every bot play each level once. `progress` is told how many more seeds are done.
pub fn sheet_of_bot_plays(
    recipe: &Recipe,
    seeds: Seeds,
    cancel: &Cancel,
    mut progress: impl FnMut(usize),
) -> Result<Sheet, Error> {
    /// A recipe that fails this often before it gives a level is not worth waiting for.
    const MAX_FAILURES_AT_FIRST: usize = 20;
    let info = recipe.schema().played()?;
    let (rows, bots) = (PlayRows::new(recipe, info), info.every_bot());
    let round = |seed| {
        let level = recipe.roll(seed, cancel).level?;
        let plays = play_round(recipe, &level, &bots, 0, cancel)?;
        Ok(plays.iter().flat_map(|play| rows.row(&level, &info.bots[play.bot], 0, &play.played.results)).collect())
    };
    let (mut csv, mut done, mut built) = (rows.header(), 0, 0);
    sweep(seeds, cancel, round, |rounds: Vec<Result<Vec<u8>, Error>>| {
        progress(rounds.len());
        for round in rounds {
            (done, built) = (done + 1, built + usize::from(round.is_ok()));
            match round {
                Err(error) if built == 0 && done == MAX_FAILURES_AT_FIRST.min(seeds.count as usize) => {
                    return Err(error);
                }
                lines => csv.extend(lines.unwrap_or_default()),
            }
        }
        Ok(cancel.check()?)
    })?;
    sheet_of(csv)
}

/// Builds a sheet of people's plays, with the columns of the first play's recipe.
pub fn sheet_of_logged_plays(plays: &[Arc<LoggedPlay>]) -> Result<Sheet, Error> {
    let recipe =
        &plays.first().ok_or_else(|| Error::invalid("nobody has played a level yet: press P in the editor"))?.recipe;
    let rows = PlayRows::of_own_game(recipe)?;
    sheet_of(rows.header().into_iter().chain(plays.iter().flat_map(|play| rows.logged_row(play))).collect())
}
