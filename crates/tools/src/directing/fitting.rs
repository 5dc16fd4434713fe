//! Fits the Bots table to people: each player is given to the nearest bot, whose skills then move to match them.

use std::collections::BTreeMap;
use std::sync::Arc;

use levelwright_core::{Cancel, Cell, Domain, Error, Range, Span, Table, Value, rounded};
use levelwright_learn::stats::Summary;
use levelwright_runtime::{CellLimit, Level, LevelId, Recipe};
use rayon::prelude::*;
use serde::Serialize;

use super::PlayLog;
use super::play_log::Play;
use crate::project::listed;

/// A bot is fitted only to this many plays of this many levels.
const MIN_PLAYS: usize = 24;
const MIN_LEVELS: usize = 9;
/// One level in this many is held out.
const HELD_OUT_EVERY: usize = 3;
/// A bot makes about this many plays to find its players, to try some skills, and to be judged on held-out levels.
const PLAYS_TO_MATCH: usize = 150;
const PLAYS_TO_TRY: usize = 200;
const PLAYS_TO_JUDGE: usize = 800;
/// The bots' plays are numbered from here, so that they share no luck with the plays that they are fitted to.
const FIRST_RUN: u32 = 0xE000_0000;
/// Each round of Gauss and Newton's method measures slopes over this share of a skill's slider, to either side.
const REACHES: [f64; 5] = [0.2, 0.15, 0.12, 0.1, 0.1];
/// This holds back a skill that hardly shows in the results.
const DAMPING: f64 = 0.05;
/// A bot whose error is under this many times that of chance cannot be told from its players.
const CHANCE_FACTOR: f64 = 1.5;

#[derive(Clone, Serialize)]
pub struct BotsFit {
    /// The Bots table, with each bot that was fitted changed.
    #[serde(skip)]
    pub table: Table,
    /// There is an entry for each bot that is the nearest to some player.
    pub bots: Vec<BotFit>,
    pub notes: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct BotFit {
    pub bot: String,
    pub players: Vec<String>,
    pub plays: usize,
    pub levels: usize,
    pub verdict: Verdict,
    /// This is `None` if there are too few plays.
    pub held_out: Option<HeldOut>,
    /// The skills that were changed.
    pub skills: Vec<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Fitted,
    AlreadyAlike,
    NoBetter,
    TooLittleData,
}

/// An error is the root mean square, over the results, of the gap between the players' mean and the bot's. Each gap is
/// in standard deviations of single plays.
#[derive(Clone, Serialize)]
pub struct HeldOut {
    pub levels: usize,
    pub error_before: f64,
    pub error_after: f64,
    /// The error that luck alone would give to a bot that plays just as the people do.
    pub error_of_chance: f64,
    pub results: Vec<ResultMeans>,
}

#[derive(Clone, Serialize)]
pub struct ResultMeans {
    pub key: String,
    pub label: String,
    pub people: f64,
    pub before: f64,
    pub after: f64,
}

#[derive(Clone, Serialize)]
pub struct Change {
    pub key: String,
    pub label: String,
    pub before: f64,
    pub after: f64,
}

/// The mean of each column of results, which is NaN where there is none.
type Results = Vec<f64>;

/// A level, with the means of some people's plays of it.
#[derive(Clone)]
struct Played {
    level: Arc<Level>,
    people: Results,
}

/// A cell of the Bots table that may move.
struct Skill {
    cell: Cell,
    bounds: Span,
    /// The width of the skill's slider, which is the unit of its steps.
    scale: f64,
    is_whole: bool,
}

struct Fitter<'a> {
    recipe: &'a Recipe,
    /// The index of the Bots table.
    table: usize,
    /// The standard deviation of each result over single plays, which is 0 for one that says nothing.
    spreads: Vec<f64>,
    cancel: &'a Cancel,
}

/// Returns the index of the recipe's Bots table, if its bots can be fitted.
pub fn bots_table(recipe: &Recipe) -> Result<usize, Error> {
    if recipe.simulator().is_some() {
        return Err(Error::invalid("this recipe's levels are played by a simulator, and not by the Bots table"));
    }
    let no_table =
        |_| Error::invalid(format!("a recipe of the kind `{}` has no Bots table to fit", recipe.kind().name()));
    recipe.tables().find_table("bots").map_err(no_table)
}

pub fn fit_bots(log: &PlayLog, recipe: &Recipe, cancel: &Cancel) -> Result<BotsFit, Error> {
    let (table, info) = (bots_table(recipe)?, recipe.schema().played()?);
    let all: Vec<&Play> = log.plays.iter().collect();
    let levels = by_level(&all);
    if all.len() < MIN_PLAYS || levels.len() < MIN_LEVELS {
        let shortage = format!("there is too little data: {}", shortage(all.len(), levels.len()));
        return Err(Error::invalid([&[shortage], &log.notes[..]].concat().join("; ")));
    }
    let mut fitter = Fitter { recipe, table, spreads: Vec::new(), cancel };
    let play = |bot| fitter.play(recipe, bot, &levels, PLAYS_TO_MATCH);
    let of_bots: Vec<Vec<Results>> = info.every_bot().into_iter().map(play).collect::<Result<_, _>>()?;
    let spread = |column: usize| {
        let people = Summary::of(all.iter().filter_map(|play| play.results[column]));
        // Where people always get the same result, as when they always finish, the bots' spread is the unit.
        let bots = || Summary::of(of_bots.iter().flatten().map(|results| results[column])).deviation();
        people.deviation().map_or(0.0, |own| own.max(bots().unwrap_or(0.0) / 2.0))
    };
    fitter.spreads = (0..info.columns.len()).map(spread).collect();

    let (mut fitted, mut bots) = (recipe.clone(), Vec::new());
    for (bot, plays) in fitter.by_nearest_bot(&all, &levels, &of_bots) {
        let (report, cells) = fitter.fit(bot, &plays)?;
        fitted = fitted.with_cells(cells)?;
        bots.push(report);
    }
    Ok(BotsFit { table: fitted.tables()[table].clone(), bots, notes: log.notes.clone() })
}

fn shortage(plays: usize, levels: usize) -> String {
    format!(
        "fitting a bot takes {MIN_PLAYS} plays of {MIN_LEVELS} levels, and the plays here number {plays} and their levels {levels}"
    )
}

/// Returns the levels in the order of their ids, which has nothing to do with when or how they were played.
fn by_level(plays: &[&Play]) -> Vec<Played> {
    let mut levels: BTreeMap<LevelId, Vec<&Play>> = BTreeMap::new();
    plays.iter().for_each(|&play| levels.entry(play.level.rated_id()).or_default().push(play));
    let played = |plays: Vec<&Play>| {
        let mean_of = |column| mean(plays.iter().filter_map(|play| play.results[column]));
        Played { level: plays[0].level.clone(), people: (0..plays[0].results.len()).map(mean_of).collect() }
    };
    levels.into_values().map(played).collect()
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    Summary::of(values).mean().unwrap_or(f64::NAN)
}

fn root_mean_square(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len().max(1) as f64).sqrt()
}

impl Fitter<'_> {
    /// Lets a bot make about `plays` plays in all, and returns its means on each level.
    fn play(&self, recipe: &Recipe, bot: usize, levels: &[Played], plays: usize) -> Result<Vec<Results>, Error> {
        let runs = FIRST_RUN..FIRST_RUN + plays.div_ceil(levels.len()) as u32;
        let on_level = |Played { level, people }: &Played| {
            let plays =
                runs.clone().map(|run| recipe.play(level, bot, run, self.cancel)).collect::<Result<Vec<_>, _>>()?;
            self.cancel.check()?;
            Ok((0..people.len()).map(|column| mean(plays.iter().map(|play| play.results[column]))).collect())
        };
        levels.par_iter().map(on_level).collect()
    }

    /// Returns, for each result that says something, the gaps between the people and the bot on the levels.
    fn gaps<'a>(&self, pairs: impl Iterator<Item = (&'a Results, &'a Results)> + Clone) -> Vec<Summary> {
        let columns = self.spreads.iter().enumerate().filter(|&(_, &spread)| spread > 0.0);
        columns
            .map(|(column, spread)| {
                Summary::of(pairs.clone().map(|(people, bot)| (bot[column] - people[column]) / spread))
            })
            .collect()
    }

    fn mean_gaps<'a>(&self, pairs: impl Iterator<Item = (&'a Results, &'a Results)> + Clone) -> Vec<f64> {
        self.gaps(pairs).iter().map(|gaps| gaps.mean().unwrap_or(0.0)).collect()
    }

    fn by_nearest_bot<'p>(
        &self,
        plays: &[&'p Play],
        levels: &[Played],
        of_bots: &[Vec<Results>],
    ) -> BTreeMap<usize, Vec<&'p Play>> {
        let (mut players, mut groups) = (BTreeMap::<String, Vec<&Play>>::new(), BTreeMap::<usize, Vec<&Play>>::new());
        plays.iter().for_each(|&play| players.entry(play.player.to_lowercase()).or_default().push(play));
        for plays in players.into_values() {
            let own = by_level(&plays);
            let index_of =
                |played: &Played| levels.partition_point(|other| other.level.rated_id() < played.level.rated_id());
            let error = |bot: usize| {
                root_mean_square(
                    &self.mean_gaps(own.iter().map(|played| (&played.people, &of_bots[bot][index_of(played)]))),
                )
            };
            let errors: Vec<f64> = (0..of_bots.len()).map(error).collect();
            groups
                .entry((0..errors.len()).min_by(|&a, &b| errors[a].total_cmp(&errors[b])).unwrap_or(0))
                .or_default()
                .extend(plays);
        }
        groups
    }

    /// A locked cell stays, and so does one that turns a behaviour off.
    fn skills(&self, bot: usize) -> Vec<Skill> {
        let columns = self.recipe.tables()[self.table].schema.columns.iter().enumerate();
        let skills = columns.filter(|(_, param)| param.lowest_means.is_none()).filter_map(|(column, param)| {
            let Domain::Number { whole, limits, track } = param.domain else { return None };
            let cell = Cell { table: self.table, row: bot, column };
            let bounds = match self.recipe.cell_limit(cell) {
                Some(CellLimit::Locked) => return None,
                Some(CellLimit::Within(range)) => Span::new(range.lowest().as_f64(), range.highest().as_f64()),
                None => limits,
            };
            Some(Skill { cell, bounds, scale: track.width(), is_whole: whole })
        });
        skills.collect()
    }

    /// Returns what to report of a bot, and the cells that change.
    fn fit(&self, bot: usize, plays: &[&Play]) -> Result<(BotFit, Vec<(Cell, Range)>), Error> {
        let (levels, table) = (by_level(plays), &self.recipe.tables()[self.table]);
        let mut players: Vec<String> = plays.iter().map(|play| play.player.clone()).collect();
        players.dedup_by(|one, other| one.to_lowercase() == other.to_lowercase());
        let name = table.rows[bot].name.clone();
        let report = BotFit {
            bot: name,
            players,
            plays: plays.len(),
            levels: levels.len(),
            verdict: Verdict::TooLittleData,
            held_out: None,
            skills: Vec::new(),
        };
        if report.plays < MIN_PLAYS || report.levels < MIN_LEVELS {
            return Ok((report, Vec::new()));
        }
        let part = |is_held_out: bool| -> Vec<Played> {
            let chosen = levels.iter().enumerate().filter(|(index, _)| (index % HELD_OUT_EVERY == 0) == is_held_out);
            chosen.map(|(_, played)| played.clone()).collect()
        };
        let skills = self.skills(bot);
        let start: Vec<f64> = skills.iter().map(|skill| table.rows[bot].cells[skill.cell.column].middle()).collect();
        let found = self.descend(bot, &skills, &start, &part(false))?;
        let held_out = self.judge(bot, &self.recipe.with_cells(cells(&skills, &found))?, &part(true))?;
        let verdict = match held_out.error_before {
            before if before <= CHANCE_FACTOR * held_out.error_of_chance => Verdict::AlreadyAlike,
            before if held_out.error_after >= before => Verdict::NoBetter,
            _ => Verdict::Fitted,
        };
        let kept = if verdict == Verdict::Fitted { &found } else { &start };
        let changed = skills.iter().zip(start.iter().zip(kept)).filter(|(_, (before, after))| before != after);
        let changes = changed.map(|(skill, (&before, &after))| {
            let column = &table.schema.columns[skill.cell.column];
            Change { key: column.key.clone(), label: column.label.clone(), before, after }
        });
        Ok((BotFit { verdict, held_out: Some(held_out), skills: changes.collect(), ..report }, cells(&skills, kept)))
    }

    fn descend(&self, bot: usize, skills: &[Skill], start: &[f64], levels: &[Played]) -> Result<Vec<f64>, Error> {
        let gaps_at = |values: &[f64]| -> Result<Vec<f64>, Error> {
            let played = self.play(&self.recipe.with_cells(cells(skills, values))?, bot, levels, PLAYS_TO_TRY)?;
            Ok(self.mean_gaps(levels.iter().map(|level| &level.people).zip(&played)))
        };
        let (mut values, mut gaps) = (start.to_vec(), gaps_at(start)?);
        for reach in REACHES {
            let mut slopes = Vec::new();
            for (index, skill) in skills.iter().enumerate() {
                let [mut low, mut high] = [values.clone(), values.clone()];
                [low[index], high[index]] = [-reach, reach].map(|step| skill.moved(values[index], step));
                let width = ((high[index] - low[index]) / skill.scale).max(f64::EPSILON);
                slopes
                    .push(gaps_at(&high)?.iter().zip(gaps_at(&low)?).map(|(high, low)| (high - low) / width).collect());
            }
            let room = |(skill, &value): (&Skill, &f64)| {
                let [low, high] =
                    [-2.0 * reach, 2.0 * reach].map(|step| (skill.moved(value, step) - value) / skill.scale);
                Span::new(low, high)
            };
            let steps = least_squares(&gaps, &slopes, &skills.iter().zip(&values).map(room).collect::<Vec<_>>());
            for share in [1.0, 0.5] {
                let moved = skills
                    .iter()
                    .zip(&values)
                    .zip(&steps)
                    .map(|((skill, &value), step)| skill.moved(value, share * step));
                let tried: Vec<f64> = moved.collect();
                let found = gaps_at(&tried)?;
                if root_mean_square(&found) < root_mean_square(&gaps) {
                    (values, gaps) = (tried, found);
                    break;
                }
            }
        }
        Ok(values)
    }

    fn judge(&self, bot: usize, fitted: &Recipe, levels: &[Played]) -> Result<HeldOut, Error> {
        let (before, after) =
            (self.play(self.recipe, bot, levels, PLAYS_TO_JUDGE)?, self.play(fitted, bot, levels, PLAYS_TO_JUDGE)?);
        let people = || levels.iter().map(|level| &level.people);
        let standard_error =
            |gaps: &Summary| gaps.deviation().map_or(0.0, |deviation| deviation / (gaps.count() as f64).sqrt());
        let columns =
            self.recipe.schema().played()?.columns.iter().enumerate().filter(|&(column, _)| self.spreads[column] > 0.0);
        let results = columns.map(|(column, metric)| {
            let given = || (0..levels.len()).filter(|&level| levels[level].people[column].is_finite());
            let [before, after] = [&before, &after].map(|bot| mean(given().map(|level| bot[level][column])));
            ResultMeans {
                key: metric.key.clone(),
                label: metric.label.clone(),
                people: mean(people().map(|results| results[column])),
                before,
                after,
            }
        });
        Ok(HeldOut {
            levels: levels.len(),
            error_before: root_mean_square(&self.mean_gaps(people().zip(&before))),
            error_after: root_mean_square(&self.mean_gaps(people().zip(&after))),
            error_of_chance: root_mean_square(
                &self.gaps(people().zip(&after)).iter().map(standard_error).collect::<Vec<_>>(),
            ),
            results: results.filter(|result| result.people.is_finite()).collect(),
        })
    }
}

impl Skill {
    /// Moves a value by a share of the slider, to a number that a designer might have typed.
    fn moved(&self, value: f64, step: f64) -> f64 {
        let steps_per_unit = if self.is_whole {
            1.0
        } else if self.scale >= 10.0 {
            10.0
        } else if self.scale >= 1.0 {
            100.0
        } else {
            1000.0
        };
        self.bounds.clamp(((value + step * self.scale) * steps_per_unit).round() / steps_per_unit)
    }
}

fn cells(skills: &[Skill], values: &[f64]) -> Vec<(Cell, Range)> {
    skills.iter().zip(values).map(|(skill, &value)| (skill.cell, Range::only(Value::Number(value)))).collect()
}

/// Finds the steps within `room` that would bring the gaps nearest to 0 if the slopes held, by coordinate descent.
fn least_squares(gaps: &[f64], slopes: &[Vec<f64>], room: &[Span]) -> Vec<f64> {
    const SWEEPS: usize = 200;
    let (mut steps, mut left) = (vec![0.0; slopes.len()], gaps.to_vec());
    for index in (0..slopes.len()).cycle().take(SWEEPS * slopes.len()) {
        let along = |other: &[f64]| slopes[index].iter().zip(other).map(|(slope, other)| slope * other).sum::<f64>();
        let best = steps[index] - (along(&left) + DAMPING * steps[index]) / (along(&slopes[index]) + DAMPING);
        let change = room[index].clamp(best) - steps[index];
        left.iter_mut().zip(&slopes[index]).for_each(|(gap, slope)| *gap += change * slope);
        steps[index] += change;
    }
    steps
}

impl BotsFit {
    pub fn has_changes(&self) -> bool {
        self.bots.iter().any(|bot| !bot.skills.is_empty())
    }
}

impl BotFit {
    /// Says whose plays the bot was held against, as in "ann and bo: 40 plays of 12 levels".
    pub fn whose(&self) -> String {
        format!("{}: {} plays of {} levels", listed(&self.players, 4), self.plays, self.levels)
    }

    /// Says what came of the fitting.
    pub fn sentence(&self) -> String {
        let Some(HeldOut { levels, error_before, error_after, error_of_chance, .. }) = self.held_out else {
            return format!("There is too little data, so it stays as it is: {}.", shortage(self.plays, self.levels));
        };
        let errors = format!(
            "On {levels} held-out levels its error is {error_before:.2} before and {error_after:.2} after, where luck alone gives {error_of_chance:.2}."
        );
        match self.verdict {
            Verdict::AlreadyAlike => {
                format!("These plays cannot tell it from its players, so it stays as it is. {errors}")
            }
            Verdict::NoBetter => format!("No skills were found that do better, so it stays as it is. {errors}"),
            Verdict::Fitted | Verdict::TooLittleData => errors,
        }
    }
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} from {} to {}", self.label, rounded(self.before), rounded(self.after))
    }
}
