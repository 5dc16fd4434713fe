//! `sample`: CSV with a row for each level.

use super::args::{BatchArgs, PlayArgs};
use super::generate::each_seed;
use super::load::Levels;
use super::output::{Output, Writes};
use super::{Stop, say};
use crate::catalog::{Level, Recipe};
use crate::explore::{Front, Means, Seeds, play_round};
use crate::files::csv::{LevelColumns, Line};
use crate::recipe::{Cancel, Error, PlayAbout};

/// Columns that follow a level's own.
enum Extra<'a> {
    BotMeans { about: &'a PlayAbout, bots: Vec<usize>, runs: u32 },
    Beaten(Front),
}

impl Extra<'_> {
    fn keys(&self) -> Vec<String> {
        match self {
            Self::BotMeans { about, bots, .. } => {
                Means::metrics(about, bots).into_iter().map(|metric| metric.key).collect()
            }
            Self::Beaten(_) => vec!["beaten".to_owned()],
        }
    }

    fn values(&self, recipe: &Recipe, level: &Level) -> Vec<f64> {
        match self {
            Self::BotMeans { about, bots, runs } => {
                let mut means = Means::new(about);
                for run in 0..*runs {
                    means.add(&play_round(recipe, level, bots, run, &Cancel::default()));
                }
                means.values(about, bots)
            }
            Self::Beaten(front) => vec![front.beats(&level.merits()).into()],
        }
    }
}

pub(super) fn sample(
    levels: &Levels,
    batch: &BatchArgs,
    play: Option<&PlayArgs>,
    marks_beaten: bool,
) -> Result<(), Stop> {
    let (seeds, recipe, schema) = (batch.seeds(100), levels.recipe, levels.recipe.schema());
    let mut extras = Vec::new();
    if let Some(play) = play {
        let about = schema.played()?;
        extras.push(Extra::BotMeans { about, bots: play.chosen(about)?, runs: play.runs() });
    }
    if marks_beaten {
        extras.push(Extra::Beaten(front_of(recipe, batch, seeds)?));
    }
    let (columns, extra_keys) =
        (LevelColumns::new(schema, |_| false), extras.iter().flat_map(Extra::keys).collect::<Vec<_>>());

    let mut output = Output::open(batch.output.as_deref(), Writes::Csv)?;
    let mut header = Line::new();
    extra_keys.iter().fold(columns.headings(header.value("seed")), |line, key| line.text(key)).value("failure");
    output.write(&header.finish())?;

    let row = |seed| {
        let mut line = Line::new();
        let level = levels.get(seed);
        match &level {
            Ok(level) => {
                let values = extras.iter().flat_map(|extra| extra.values(recipe, level));
                values.fold(columns.cells(line.value(level.seed), level), Line::number).value("")
            }
            Err(error) => line.value(seed).blanks(columns.count() + extra_keys.len()).text(&error.to_string()),
        };
        (line.finish(), level.err())
    };
    let (mut failed, mut first_failure) = (0, None::<Error>);
    each_seed(batch, seeds, row, |(line, failure)| {
        failed += u32::from(failure.is_some());
        first_failure = first_failure.take().or(failure);
        output.write(&line)
    })?;
    output.finish()?;
    match first_failure {
        Some(error) if failed == seeds.count => return Err(error.into()),
        Some(_) => say(format_args!("{failed} of {} seeds gave no level; the `failure` column says why", seeds.count)),
        None => {}
    }
    Ok(())
}

/// A first pass over the seeds, so that the rows can still be streamed.
fn front_of(recipe: &Recipe, batch: &BatchArgs, seeds: Seeds) -> Result<Front, Stop> {
    if recipe.schema().about.merits.is_empty() {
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
        |seed| recipe.generate(seed).map(|level| level.merits()),
        |merits| {
            merits.into_iter().for_each(|merits| front.offer(merits));
            Ok(())
        },
    )?;
    Ok(front)
}
