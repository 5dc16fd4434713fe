//! The `sample` and `select` commands write CSV with a row for each level.

use std::collections::BTreeMap;

use levelwright_core::{Error, PlayInfo};
use levelwright_runtime::{Level, Recipe};
use levelwright_tools::explore::{Front, Means, MetricSet, Seeds, Selection, play_rounds, refuse_unmet_rules};
use levelwright_tools::files::CsvResult;
use levelwright_tools::files::csv::{LevelColumns, Line};

use super::args::{BatchArgs, PlayArgs};
use super::directed::Levels;
use super::generate::each_seed;
use super::output::{Output, Writes};
use super::{Stop, load, log, run};

/// Extra columns that follow a level's parameters and metrics.
enum Extra<'a> {
    BotMeans { play_info: &'a PlayInfo, bots: Vec<usize>, runs: u32 },
    Beaten(Front),
}

impl<'a> Extra<'a> {
    fn keys(&self, recipe: &Recipe) -> Vec<String> {
        match self {
            Self::BotMeans { play_info, bots, .. } => {
                let formulas = recipe.schema().played_formulas.iter().map(|formula| formula.metric.clone());
                Means::metrics(play_info, bots).into_iter().chain(formulas).map(|metric| metric.key).collect()
            }
            Self::Beaten(_) => vec!["beaten".to_owned()],
        }
    }

    fn values(&self, recipe: &Recipe, level: &Level) -> Result<Vec<f64>, Error> {
        Ok(match self {
            Self::BotMeans { play_info, bots, runs } => {
                let mut means = Means::new(play_info);
                means.add(&play_rounds(recipe, level, bots, *runs, run::cancel())?);
                [means.values(play_info, bots), means.formulas(recipe, level)].concat()
            }
            Self::Beaten(front) => vec![front.beats(&level.merits()).into()],
        })
    }

    fn of_plays(recipe: &'a Recipe, play: Option<&PlayArgs>) -> Result<Vec<Self>, Stop> {
        // A formula over the bots' plays would otherwise be left out without a word.
        let every_bot_once = PlayArgs { bots: Vec::new(), runs: None };
        // A game to balance has nothing else to show.
        let needs_plays =
            !recipe.schema().played_formulas.is_empty() || MetricSet::usual_for(recipe, false).plays() > 0;
        let Some(play) = play.or(needs_plays.then_some(&every_bot_once)) else {
            return Ok(Vec::new());
        };
        let play_info = recipe.schema().played()?;
        Ok(vec![Self::BotMeans { play_info, bots: play.chosen(play_info)?, runs: play.runs() }])
    }
}

pub(crate) fn sample(
    levels: &Levels,
    batch: &BatchArgs,
    play: Option<&PlayArgs>,
    marks_beaten: bool,
) -> Result<(), Stop> {
    let (seeds, mut extras) = (batch.seeds(100), Extra::of_plays(levels.recipe, play)?);
    batch.threads.run(|| refuse_unmet_rules(levels.recipe, seeds, run::cancel()))??;
    if marks_beaten {
        extras.push(Extra::Beaten(front_of(levels.recipe, batch, seeds)?));
    }
    write_rows(levels.recipe, batch, seeds, &extras, |seed| levels.get(seed))
}

pub(crate) fn select(recipe: &Recipe, batch: &BatchArgs, keep: u32, play: Option<&PlayArgs>) -> Result<(), Stop> {
    let (seeds, extras, cancel) =
        (batch.seeds(recipe.schema().info.plot_sample.max(keep)), Extra::of_plays(recipe, play)?, run::cancel());
    if keep > seeds.count {
        return Err(Error::invalid(format!("--keep {keep} is more than the {} levels of --count", seeds.count)).into());
    }
    batch.threads.run(|| refuse_unmet_rules(recipe, seeds, cancel))??;
    let (mut selection, mut first_failure) = (Selection::new(recipe.schema(), keep as usize), None);
    let metric_set = MetricSet::usual_for(recipe, false);
    each_seed(
        batch,
        seeds,
        |seed| Ok::<_, Error>((seed, metric_set.read(recipe, &load::generate(recipe, seed)?, cancel)?)),
        |drawn| {
            match drawn {
                Ok((seed, metrics)) => selection.offer(seed, metrics, cancel),
                Err(error) => drop(first_failure.get_or_insert(error)),
            }
            Ok(())
        },
    )?;
    let picked = batch.threads.run(|| selection.into_seeds(cancel))?;
    match first_failure {
        Some(error) if picked.is_empty() => return Err(error.into()),
        _ if picked.len() < keep as usize => {
            log(format_args!("warning: only {} of the levels differ in their metrics", picked.len()))
        }
        _ => {}
    }
    write_rows(recipe, batch, Seeds { first: 0, count: picked.len() as u32 }, &extras, |index| {
        load::generate(recipe, picked[index as usize])
    })
}

fn write_rows(
    recipe: &Recipe,
    batch: &BatchArgs,
    seeds: Seeds,
    extras: &[Extra],
    level_of: impl Fn(u32) -> Result<Level, Error> + Send + Sync,
) -> Result<(), Stop> {
    let schema = recipe.schema();
    let (columns, extra_keys) =
        (LevelColumns::new(schema, |_| false), extras.iter().flat_map(|extra| extra.keys(recipe)).collect::<Vec<_>>());

    let mut output = Output::open(batch.output.as_deref(), Writes::Csv(CsvResult::Samples))?;
    let mut header = Line::default();
    extra_keys.iter().fold(columns.headings(header.value("seed")), |line, key| line.text(key)).value("failure");
    output.write(&header.finish())?;

    let row = |seed| {
        let mut line = Line::default();
        let level = level_of(seed).and_then(|level| {
            let values = extras.iter().map(|extra| extra.values(recipe, &level)).collect::<Result<Vec<_>, _>>()?;
            Ok((level, values.concat()))
        });
        match &level {
            Ok((level, values)) => {
                values.iter().copied().fold(columns.cells(line.value(level.seed), level), Line::number).value("")
            }
            Err(error) => line.value(seed).blanks(columns.count() + extra_keys.len()).text(&error.to_string()),
        };
        let missing = level.iter().flat_map(|(level, values)| {
            let readings = level.metrics.iter().chain(extra_keys.iter().map(String::as_str).zip(values));
            readings.filter(|(_, value)| value.is_nan()).map(|(key, _)| key.to_owned())
        });
        (line.finish(), missing.collect::<Vec<_>>(), level.err())
    };
    let (mut failed, mut first_failure, mut missing) = (0, None::<Error>, BTreeMap::<String, u32>::new());
    let mut count = 0;
    each_seed(batch, seeds, row, |(line, keys, failure)| {
        count += 1;
        keys.into_iter().for_each(|key| *missing.entry(key).or_default() += 1);
        failed += u32::from(failure.is_some());
        first_failure = first_failure.take().or(failure);
        output.write(&line)
    })?;
    // A run that gave up with nothing to show leaves an earlier file as it was.
    if failed == count {
        run::cancel().check()?;
    }
    output.finish()?;
    for (key, empty) in missing {
        log(format_args!(
            "warning: `{key}` has no value for {empty} of {} levels, so those cells are empty",
            count - failed
        ));
    }
    match first_failure {
        Some(error) if failed == count => return Err(error.into()),
        Some(_) => log(format_args!("{failed} of {count} seeds gave no level; the `failure` column says why")),
        None => {}
    }
    Ok(())
}

/// Finds the Pareto front in a first pass over the seeds, so that the rows can still be streamed.
fn front_of(recipe: &Recipe, batch: &BatchArgs, seeds: Seeds) -> Result<Front, Stop> {
    if recipe.schema().info.merits.is_empty() {
        return Err(Error::invalid(format!(
            "--beaten is for guns: no {} is plainly better than another",
            recipe.kind().name()
        ))
        .into());
    }
    let mut front = Front::default();
    each_seed(
        batch,
        seeds,
        |seed| load::generate(recipe, seed).map(|level| level.merits()),
        |merits| {
            merits.into_iter().for_each(|merits| front.offer(merits));
            Ok(())
        },
    )?;
    Ok(front)
}
