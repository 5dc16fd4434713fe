//! Imports and exports CSV surveys that name their levels by id or seed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use levelwright_core::{Cancel, Error, Problem};
use levelwright_runtime::{Level, LevelId, Recipe};
use rayon::prelude::*;

use super::{RATING, left_out};
use crate::files::csv::Line;
use crate::project::{KnownLevels, RATING_SCALE, RatedLevel, Rating};
use crate::sheet::{PLAYER_KEYS, Row, Sheet};

/// There is a limit because each rated level is held in memory, and becomes a file in a project.
const MAX_LEVELS: usize = 10_000;

/// Finds a survey's levels. An id is looked up among the known levels, and then among the recipe's plotted ones.
#[derive(Clone)]
pub struct LevelSource {
    pub recipe: Recipe,
    pub known: KnownLevels,
    /// Whether a seed is drawn from the recipe. Otherwise it is looked up among the known levels.
    pub draws: bool,
}

pub struct Imported {
    pub levels: Vec<RatedLevel>,
    /// Notes on the rows that were left out, each a sentence.
    pub notes: Vec<String>,
}

/// The id or the seed by which a row names its level.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Name {
    id: Option<String>,
    seed: Option<u32>,
}

/// The columns that say whether a player tried a level.
pub(super) struct AttemptColumns {
    skipped: Option<usize>,
    attempts: Option<usize>,
}

impl AttemptColumns {
    pub const KEYS: [&str; 2] = ["skipped", "attempts"];

    pub fn find(sheet: &Sheet) -> Result<Self, Error> {
        let [skipped, attempts] = Self::KEYS.map(|key| sheet.has(key).then(|| sheet.find(key)).transpose());
        Ok(Self { skipped: skipped?, attempts: attempts? })
    }

    pub fn is_skipped(&self, row: &Row) -> Result<bool, Error> {
        let [skipped, attempts] =
            [self.skipped, self.attempts].map(|column| column.map_or(Ok(None), |column| row.number(column)));
        Ok(attempts?.map_or(skipped?.is_some_and(|skipped| skipped != 0.0), |attempts| attempts == 0.0))
    }
}

/// Imports a survey. If a player rated a level twice, the later row counts.
pub fn import(sheet: &Sheet, source: &LevelSource, cancel: &Cancel) -> Result<Imported, Error> {
    let (rows, mut notes) = read_rows(sheet)?;
    let names: BTreeSet<&Name> = rows.iter().map(|(name, ..)| name).collect();
    if names.len() > MAX_LEVELS {
        return Err(sheet.error(Problem::Invalid(format!("it is past the limit of {MAX_LEVELS} rated levels"))));
    }
    let found = source.find_all(names, cancel);
    let (mut levels, mut unknown, mut repeats) =
        (BTreeMap::<LevelId, (Arc<Level>, BTreeMap<String, Rating>)>::new(), Vec::new(), 0);
    for (name, rating) in &rows {
        let Some(level) = &found[name] else {
            unknown.push(name);
            continue;
        };
        let by_player = &mut levels.entry(level.id).or_insert_with(|| (level.clone(), BTreeMap::new())).1;
        let order = by_player.get(&rating.player.to_lowercase()).map_or(rating.order, |first| first.order);
        repeats +=
            usize::from(by_player.insert(rating.player.to_lowercase(), Rating { order, ..rating.clone() }).is_some());
    }
    if let Some(first) = unknown.first() {
        let name = first
            .id
            .as_ref()
            .map_or_else(|| format!("the seed {}", first.seed.unwrap_or(0)), |id| format!("the id `{id}`"));
        notes.push(format!(
            "{} of the rows name no {} level of this recipe or project, the first with {name}",
            unknown.len(),
            source.recipe.kind().name()
        ));
    }
    notes.extend(
        (repeats > 0)
            .then(|| format!("{repeats} of the rows rate a level again, and replace that player's earlier rating")),
    );
    if levels.is_empty() {
        return Err(
            sheet.error(Problem::Invalid([vec!["there is no rating to import".to_owned()], notes].concat().join("; ")))
        );
    }
    let levels =
        levels.into_values().map(|(level, ratings)| RatedLevel { level, ratings: ratings.into_values().collect() });
    Ok(Imported { levels: levels.collect(), notes })
}

type Rows = Vec<(Name, Rating)>;

fn read_rows(sheet: &Sheet) -> Result<(Rows, Vec<String>), Error> {
    let find = |keys: &[&str]| sheet.first_of(keys).map(|key| sheet.find(key)).transpose();
    let (target, attempts) = (sheet.find(RATING)?, AttemptColumns::find(sheet)?);
    let (id, seed, player) = (find(&["level_id", "id"])?, find(&["seed"])?, find(&PLAYER_KEYS)?);
    if id.or(seed).is_none() {
        return Err(
            sheet.error(Problem::Invalid("ratings need a column `id` or `seed` that names the level".to_owned()))
        );
    }
    let (mut rows, mut omitted) = (Rows::new(), BTreeMap::new());
    sheet.for_each_row(|row| {
        let seed = seed.map_or(Ok(None), |column| row.number(column))?;
        if seed.is_some_and(|seed| f64::from(seed as u32) != seed) {
            return Err(row.error(format!(": a seed is a whole number from 0 to {}", u32::MAX)));
        }
        // If there is a seed, an `id` that does not look like a level's is taken for the row's own.
        let id = id
            .map(|column| row.text(column).to_lowercase())
            .filter(|id| !id.is_empty() && (seed.is_none() || LevelId::is_valid_text(id)));
        let (name, player) = (
            Name { id, seed: seed.map(|seed| seed as u32) },
            // Without a player column, each row counts as a different person's.
            player.map_or_else(|| format!("row {}", row.line()), |column| row.person(column)),
        );
        let cause = match row.number(target)? {
            Some(rating) if !RATING_SCALE.contains(rating) => {
                return Err(row.error(format!(": the rating {rating} is not from 1 to 6")));
            }
            None => "the rating is empty",
            _ if player.is_empty() => "the player is empty",
            _ if name.id.is_none() && name.seed.is_none() => "the level is empty",
            Some(rating) => {
                let rating = Rating { player, rating, order: rows.len() as u32, skipped: attempts.is_skipped(&row)? };
                rows.push((name, rating));
                return Ok(());
            }
        };
        omitted.entry(cause).or_insert_with(|| (0, row.line())).0 += 1;
        Ok(())
    })?;
    Ok((rows, omitted.into_iter().map(|(cause, (count, first))| left_out(count, cause, first)).collect()))
}

impl LevelSource {
    fn find_all<'n>(&self, names: BTreeSet<&'n Name>, cancel: &Cancel) -> BTreeMap<&'n Name, Option<Arc<Level>>> {
        let draw = |seed| {
            if self.draws {
                self.recipe.roll(seed, cancel).level.ok().map(Arc::new)
            } else {
                self.known.with_seed(seed).cloned()
            }
        };
        let known =
            |name: &Name| self.known.get(name.id.as_ref()?).filter(|level| level.kind == self.recipe.kind()).cloned();
        let sought: BTreeSet<&String> = names
            .iter()
            .filter(|name| name.seed.is_none() && known(name).is_none())
            .flat_map(|name| &name.id)
            .collect();
        let seeds = 0..if sought.is_empty() { 0 } else { self.recipe.schema().info.plot_sample };
        let plotted: Vec<_> =
            seeds.into_par_iter().filter_map(draw).filter(|level| sought.contains(&level.id.to_string())).collect();
        let plotted: KnownLevels = plotted.into_iter().collect();
        let find = |name: &Name| match name.seed {
            _ if known(name).is_some() => known(name),
            // If a row has both a seed and an id, the id tells whether the recipe still draws the rated level.
            Some(seed) => draw(seed).filter(|level| name.id.as_ref().is_none_or(|id| *id == level.id.to_string())),
            None => plotted.get(name.id.as_ref()?).cloned(),
        };
        names.into_par_iter().map(|name| (name, find(name))).collect()
    }
}

/// Writes the ratings as the CSV that [`import`] reads, in the order in which they were given.
pub fn to_csv(levels: &[Arc<RatedLevel>]) -> Vec<u8> {
    let mut rows: Vec<_> =
        levels.iter().flat_map(|rated| rated.ratings.iter().map(|rating| (&rated.level, rating))).collect();
    rows.sort_by_key(|(_, rating)| rating.order);
    let line = |(level, rating): (&Arc<Level>, &Rating)| {
        let mut line = Line::default();
        line.value(level.id)
            .value(level.seed)
            .text(&rating.player)
            .number(rating.rating)
            .value(u8::from(rating.skipped));
        line.finish()
    };
    b"id,seed,player,rating,skipped\n".iter().copied().chain(rows.into_iter().flat_map(line)).collect()
}
