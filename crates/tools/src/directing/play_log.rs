//! People's plays, each with its level, from a studio's sheet or from the editor.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use levelwright_core::{Cancel, Error, Problem, find_name, is_same_name};
use levelwright_runtime::{Inputs, Level, LevelId, LiveDirector, Recipe};
use rayon::prelude::*;

use super::Choices;
use crate::project::{KnownLevels, LoggedPlay, listed};
use crate::sheet::{Sheet, key_of};

/// Of a longer log only the plays of the first this many levels are used, and at most this many plays.
const MAX_LEVELS: usize = 300;
const MAX_PLAYS: usize = 100_000;

#[derive(Default)]
pub struct PlayLog {
    pub(super) plays: Vec<Play>,
    /// Notes for the designer, each a sentence.
    pub notes: Vec<String>,
}

pub(super) struct Play<L = Arc<Level>> {
    pub player: String,
    pub level: L,
    /// There is an entry for each column of the recipe's plays.
    pub results: Vec<Option<f64>>,
}

/// How a row of a sheet names its level.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LevelName {
    /// This is a level's id or its name.
    pub text: String,
    pub seed: Option<u32>,
}

impl LevelName {
    /// Finds the level among the known ones, or else draws it from its seed. It must then have the id, if one is given.
    pub fn find(&self, known: &KnownLevels, recipe: &Recipe, cancel: &Cancel) -> Option<Arc<Level>> {
        let has_id = |level: &Level| !self.text.parse::<LevelId>().is_ok_and(|id| id != level.id);
        let drawn = || recipe.roll(self.seed?, cancel).level.ok().filter(has_id).map(Arc::new);
        let is_playable = |level: &Arc<Level>| {
            level.kind == recipe.kind() || level.content.as_dungeon().is_some() && recipe.director().is_some()
        };
        known.get(&self.text).or_else(|| known.named(&self.text)).cloned().or_else(drawn).filter(is_playable)
    }
}

/// Reads each row that names a player. With no column of players, all the rows are those of "everyone".
fn for_each_play(
    sheet: &Sheet,
    choices: &Choices,
    recipe: &Recipe,
    mut take: impl FnMut(Play<LevelName>),
) -> Result<(), Error> {
    let info = recipe.schema().played()?;
    // A level's difficulty is among a play's columns, and says nothing of the player.
    let is_given = |key: &&str| *key != "difficulty" && sheet.has(&key_of(key));
    let columns =
        info.columns.iter().map(|column| Some(&*column.key).filter(is_given).map(|key| sheet.find(key)).transpose());
    let columns: Vec<Option<usize>> = columns.collect::<Result<_, _>>()?;
    if columns.iter().all(Option::is_none) {
        let keys: Vec<String> = info.columns.iter().map(|column| format!("`{}`", column.key)).collect();
        return Err(sheet.error(Problem::Invalid(format!(
            "no column is a result of playing: it needs some of {}",
            listed(&keys, usize::MAX)
        ))));
    }
    let find = |key: Option<String>| key.map(|key| sheet.find(&key)).transpose();
    let (player, level, seed) =
        (find(choices.player_key(sheet))?, find(choices.level_key(sheet))?, sheet.find("seed").ok());
    sheet.for_each_row(|row| {
        let results = columns.iter().map(|column| column.map_or(Ok(None), |column| row.number(column)));
        let results: Vec<Option<f64>> = results.collect::<Result<_, _>>()?;
        let text = level.filter(|&level| Some(level) != seed).map_or("", |column| row.text(column)).to_owned();
        let level = LevelName {
            text,
            seed: seed.and_then(|column| {
                row.number(column)
                    .ok()
                    .flatten()
                    .filter(|seed| f64::from(*seed as u32) == *seed)
                    .map(|seed| seed as u32)
            }),
        };
        let player = player.map_or("everyone", |column| row.text(column)).to_owned();
        if !player.is_empty() && results.iter().any(Option::is_some) {
            take(Play { player, level, results });
        }
        Ok(())
    })
}

/// Returns the plays that people made in the editor under a recipe's rules. Its bots make no difference to them.
pub fn plays_under(plays: &[Arc<LoggedPlay>], recipe: &Recipe) -> Vec<Arc<LoggedPlay>> {
    let has_same_rules = |play: &&Arc<LoggedPlay>| {
        let mut inputs = Inputs::clone(play.recipe.inputs());
        if let (Ok(theirs), Ok(ours)) = (inputs.tables.find_table("bots"), recipe.tables().find_table("bots")) {
            inputs.tables[theirs] = recipe.tables()[ours].clone();
        }
        inputs == *recipe.inputs()
    };
    plays.iter().filter(has_same_rules).cloned().collect()
}

/// In a game with endless lives, a player who leaves after dying has given up, as a bot may.
fn is_finished(play: &LoggedPlay) -> bool {
    !play.was_abandoned() || play.results.get("deaths").is_some_and(|&deaths| deaths > 0.0)
}

impl PlayLog {
    /// Returns a director that has observed as many of a player's plays as it remembers.
    pub fn director_like(&self, player: &str, recipe: &Recipe, cancel: &Cancel) -> Result<LiveDirector, Error> {
        let (mut director, own) =
            (LiveDirector::new(recipe.clone()), Vec::from_iter(self.plays.iter().filter(|play| play.player == player)));
        if own.is_empty() {
            return Err(Error::invalid(format!("{player} has played no level to its end under this recipe's tables")));
        }
        for play in &own[own.len().saturating_sub(LiveDirector::MEMORY)..] {
            director.observe_until(Some(&play.level), &play.results, cancel)?;
        }
        Ok(director)
    }

    /// Reads a sheet's plays of the levels that are known, or that the recipe draws from a row's `seed`.
    pub fn read(
        sheet: &Sheet,
        choices: &Choices,
        known: &KnownLevels,
        recipe: &Recipe,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let mut verdicts = BTreeMap::new();
        let mut is_known = |text: &str| {
            *verdicts.entry(text.to_owned()).or_insert_with(|| known.get(text).or_else(|| known.named(text)).is_some())
        };
        let (mut rows, mut names, mut surplus) = (Vec::new(), BTreeSet::new(), 0);
        for_each_play(sheet, choices, recipe, |mut play| {
            // Beside a known level, a `seed` is the play's own.
            play.level.seed.take_if(|_| is_known(&play.level.text));
            if rows.len() < MAX_PLAYS && (names.len() < MAX_LEVELS || names.contains(&play.level)) {
                names.insert(play.level.clone());
                rows.push(play);
            } else {
                surplus += 1;
            }
        })?;
        let found =
            names.into_par_iter().filter_map(|name| name.find(known, recipe, cancel).map(|level| (name, level)));
        let (levels, count): (BTreeMap<_, _>, _) = (found.collect(), rows.len());
        let placed =
            |Play { player, level, results }| Some(Play { player, level: levels.get(&level)?.clone(), results });
        let mut log = Self { plays: rows.into_iter().filter_map(placed).collect(), notes: Vec::new() };
        log.note(
            count - log.plays.len(),
            "the level is neither kept in the project nor drawn by the recipe from the row's `seed`",
        );
        // Only an id proves that a seed gave the level that was played.
        let guessed = levels
            .keys()
            .filter(|name| name.seed.is_some() && !name.text.is_empty() && name.text.parse::<LevelId>().is_err());
        let guessed: BTreeSet<String> = guessed.map(|name| format!("`{}`", name.text)).collect();
        log.notes.extend((!guessed.is_empty()).then(|| {
            format!("no kept level is called {}, so those were drawn from their `seed`. If that is not the level's seed, keep the levels under those names", listed(&Vec::from_iter(guessed), 5))
        }));
        log.note(surplus, &format!("{MAX_LEVELS} levels and {MAX_PLAYS} plays are enough"));
        Ok(log)
    }

    /// Takes the plays that people made in the editor under the recipe's rules, and did not abandon.
    pub fn of_editor(plays: &[Arc<LoggedPlay>], recipe: &Recipe) -> Result<Self, Error> {
        let (info, current) = (recipe.schema().played()?, plays_under(plays, recipe));
        let finished = current.iter().filter(|play| is_finished(play)).map(|play| Play {
            player: play.player.clone(),
            level: play.level.clone(),
            results: info.columns.iter().map(|column| play.results.get(&column.key).copied()).collect(),
        });
        let mut log = Self { plays: finished.collect(), notes: Vec::new() };
        log.note(plays.len() - current.len(), "of other tables or another gun than the recipe has now");
        log.note(current.len() - log.plays.len(), "the player did not play to the end");
        Ok(log)
    }

    fn note(&mut self, plays: usize, cause: &str) {
        let left_out = if plays == 1 { "play was left out" } else { "plays were left out" };
        self.notes.extend((plays > 0).then(|| format!("{plays} {left_out} because {cause}")));
    }

    /// Returns a director that has observed a player's last rows of a sheet. One of several players must be named.
    /// The note says how many of those levels were not found.
    pub fn director_for(
        sheet: &Sheet,
        player: Option<&str>,
        known: &KnownLevels,
        recipe: &Recipe,
        cancel: &Cancel,
    ) -> Result<(LiveDirector, Option<String>), Error> {
        let (mut latest, mut players) = (VecDeque::new(), BTreeSet::new());
        for_each_play(sheet, &Choices::default(), recipe, |play| {
            players.insert(play.player.to_lowercase());
            if player.is_none_or(|player| is_same_name(player, &play.player)) {
                latest.push_back(play);
                latest.drain(..latest.len().saturating_sub(LiveDirector::MEMORY));
            }
        })?;
        let refuse = |cause: String| Err(sheet.error(Problem::Invalid(cause)));
        match player {
            _ if players.is_empty() => return refuse("there is no play under the header".to_owned()),
            Some(name) => drop(
                find_name("player", &name.to_lowercase(), players.iter().map(String::as_str))
                    .map_err(|problem| sheet.error(problem))?,
            ),
            None if players.len() > 1 => {
                return refuse(format!(
                    "it has the plays of {}: name one with `--player`",
                    listed(&Vec::from_iter(players), 5)
                ));
            }
            None => {}
        }
        let (mut director, count, mut unknown) = (LiveDirector::new(recipe.clone()), latest.len(), 0);
        for Play { level, results, .. } in latest {
            let level = level.find(known, recipe, cancel);
            unknown += usize::from(level.is_none());
            director.observe_until(level.as_deref(), &results, cancel)?;
        }
        let note = format!(
            "the levels of {unknown} of those {count} plays are neither kept nor drawn by this recipe, so they were taken for typical ones of it. Plays of other sorts of level will mislead"
        );
        Ok((director, (unknown > 0).then_some(note)))
    }
}
