//! Trains a director on a sheet of plays, and reports which rows were left out.

use std::collections::BTreeSet;

use levelwright_core::{Cancel, Error, Problem};
use levelwright_runtime::Recipe;
use levelwright_shooter::bots::Style;
use levelwright_shooter::director::{Director, PlayedBy};

use super::Choices;
use super::columns::{LeftOut, is_of_our_dungeons, read_plays};
use crate::files::csv::PlayRows;
use crate::project::KnownLevels;
use crate::sheet::{Sheet, key_of};

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// The plays were made in Levelwright under `recipe`, which is called `name`.
    Played { by: PlayedBy, recipe: &'a Recipe, name: &'a str },
    /// The plays came from a file. A player is a bot if it is named as one of `recipe`'s bots or starts with a style.
    /// Plays that do not say which tables they were made under count as made under `recipe`'s.
    Imported { recipe: Option<&'a Recipe> },
}

#[derive(Clone)]
pub struct Trained {
    pub director: Director,
    pub rows_left_out: usize,
    /// Notes for the designer, each a sentence.
    pub notes: Vec<String>,
}

pub(super) fn is_bot(player: &str, bots: &[String]) -> bool {
    let style = player.split_once('-').map_or("", |(style, _)| style);
    bots.iter().any(|bot| bot.eq_ignore_ascii_case(player))
        || Style::NAMES.iter().any(|name| name.eq_ignore_ascii_case(style))
}

pub fn train(
    sheet: &Sheet,
    choices: &Choices,
    known: &KnownLevels,
    origin: Origin,
    cancel: &Cancel,
) -> Result<Trained, Error> {
    let (mut data, mut omissions) = read_plays(sheet, choices, known, cancel)?;
    omissions.extend(
        Some(data.drop_rare_players()).filter(|&rows| rows > 0).map(|rows| (LeftOut::RarePlayer, (rows, None))),
    );
    let describe = |(cause, &(rows, first)): (&LeftOut, &(usize, Option<usize>))| {
        let cause = match cause {
            LeftOut::Failed => "the play was not completed".to_owned(),
            LeftOut::Empty(key) => format!("`{key}` is empty"),
            LeftOut::UnknownLevel => "the level is not one that the project has kept".to_owned(),
            LeftOut::RarePlayer => "the player has under three plays, and so no thirds".to_owned(),
        };
        let first = first.map(|row| format!(", first in row {row}")).unwrap_or_default();
        format!("{rows} {} left out because {cause}{first}", if rows == 1 { "row was" } else { "rows were" })
    };
    let mut notes: Vec<String> = omissions.iter().map(describe).collect();
    if let Some(shortage) = data.shortage() {
        return Err(sheet.error(Problem::Invalid([vec![shortage], notes].concat().join("; "))));
    }
    notes.extend(
        data.drop_constant_inputs().into_iter().map(|key| format!("the column `{key}` is constant, so it is not used")),
    );
    if choices.player_key(sheet).is_none() {
        notes.push("there is no `player` column, so all the plays count as one player's".to_owned());
    }

    if data.may_hide_repeated_levels() {
        notes.push("each row counts as a level of its own, though many have the same inputs; if they are plays of one level, name its column, or the accuracy is too high".to_owned());
    }
    let roles = [choices.player_key(sheet), choices.level_key(sheet)].map(|key| key.map(|key| key_of(&key)));
    let numeric: Vec<&String> = sheet.numeric_keys().collect();
    let is_skipped =
        |key: &&String| !key.is_empty() && !roles.contains(&Some((*key).clone())) && !numeric.contains(key);
    let skipped: Vec<String> = sheet
        .keys
        .iter()
        .filter(is_skipped)
        .filter(|key| !choices.inputs.iter().flatten().any(|input| input == *key))
        .map(|key| format!("`{key}`"))
        .collect();
    if !skipped.is_empty() && !is_of_our_dungeons(sheet, choices, known) {
        notes.push(format!("not used, for lack of plain numbers at the top of the file: {}", skipped.join(", ")));
    }

    let played_by = match origin {
        Origin::Played { by, .. } => by,
        Origin::Imported { recipe } => {
            let bots = recipe.and_then(|recipe| recipe.schema().play.as_ref()).map_or(&[][..], |info| &info.bots);
            match data.players().iter().partition::<Vec<&str>, _>(|player| is_bot(player, bots)) {
                (bots, _) if bots.is_empty() => PlayedBy::People,
                (_, people) if people.is_empty() => PlayedBy::Bots,
                _ => PlayedBy::Both,
            }
        }
    };
    let mut model = data.train(choices.learner, played_by, cancel).map_err(|problem| sheet.error(problem))?;
    match origin {
        Origin::Played { recipe, name, .. } => {
            (model.source.recipe, model.source.rules) = (name.to_owned(), recipe.rules_fingerprint());
            let simulator = recipe.program().filter(|_| played_by == PlayedBy::Bots);
            model.source.simulator = simulator.map(|program| program.description.title()).unwrap_or_default();
        }
        Origin::Imported { recipe } => {
            let mut rules = rules_in(sheet)?;
            if rules.len() > 1 {
                notes.push(format!("the plays were made under {} different sets of tables", rules.len()));
            }
            rules.extend(recipe.filter(|_| rules.is_empty()).map(|recipe| recipe.rules_fingerprint()));
            model.source.rules = Vec::from_iter(rules).join(",");
        }
    }
    if model.quality.is_near_chance() {
        notes.push(
            "it does little or no better than always naming the commonest intensity, so do not trust it".to_owned(),
        );
    }
    if model.quality.confusion.contains(&[0; 3]) {
        notes.push(format!("`{}` has too few different values to make three classes", model.target));
    }
    let rows_left_out = omissions.values().map(|(rows, _)| rows).sum();
    Ok(Trained { director: Director(model.into()), rows_left_out, notes })
}

/// Collects the table fingerprints in the `rules` column of a sheet that Levelwright wrote.
fn rules_in(sheet: &Sheet) -> Result<BTreeSet<String>, Error> {
    let mut found = BTreeSet::new();
    if let Ok(column) = sheet.find(PlayRows::RULES) {
        sheet.for_each_row(|row| {
            found.extend(row.text(column).strip_prefix(PlayRows::RULES_PREFIX).map(str::to_owned));
            Ok(())
        })?;
    }
    Ok(found)
}
