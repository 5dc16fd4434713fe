//! The `train rating` command fits a rating model, and `ratings` lists a project's ratings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use clap::builder::PossibleValue;
use levelwright_core::{Cancel, Error, Named, Problem, find_name};
use levelwright_learn::Method;
use levelwright_runtime::Recipe;
use levelwright_tools::files::{CsvResult, Opened};
use levelwright_tools::project::{KnownLevels, Project};
use levelwright_tools::rating::{self, LevelMean, LevelSource, Options, RATING, Rule, Study};
use levelwright_tools::sheet::key_of;
use serde::Serialize;

use super::args::{ReportArgs, Threads};
use super::output::{Output, Writes, check_write};
use super::{Stop, load, log};
use crate::args::one_of;

#[derive(Args)]
pub(crate) struct RatingArgs {
    /// A CSV file with a row for each rating, or a project with ratings of its own
    #[arg(value_name = "CSV|PROJECT")]
    source: PathBuf,
    /// The column to predict
    #[arg(long, value_name = "COLUMN", default_value = RATING)]
    target: String,
    /// The columns to predict from. The default is the other columns of numbers
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "levels")]
    columns: Vec<String>,
    /// Where the levels that the CSV names by `id` or `seed` are: a recipe, a project or a file of levels. Their metrics are the inputs
    #[arg(long, value_name = "RECIPE")]
    levels: Option<PathBuf>,
    /// Which of a project's recipes to use. The default is the first whose kind has ratings
    #[arg(long = "recipe", value_name = "NAME")]
    name: Option<String>,
    /// Clean the survey by these rules, or with none named by all four
    #[arg(long, value_name = "A,B", value_delimiter = ',', num_args = 0..=1, require_equals = true, ignore_case = true, value_parser = one_of(Rule::ALL, describe_rule))]
    clean: Option<Vec<Rule>>,
    /// Leave each player's ratings as given. Otherwise their lowest and highest become the ends of the scale
    #[arg(long)]
    raw: bool,
    /// Keep the fit that also reads the bots' behaviour. `predict` can use it, and a recipe cannot
    #[arg(long)]
    with_bots: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    /// Write the model to this file
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(Serialize)]
struct Report<'a> {
    /// The held-out R² of the model that is kept.
    held_out_r2: f64,
    method: Method,
    rows: usize,
    levels: usize,
    players: usize,
    target: &'a str,
    inputs: &'a [String],
    /// The held-out R² of each method.
    fits: Named<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fits_with_bots: Option<Named<f64>>,
    /// The number of rows that each cleaning rule dropped.
    dropped: Named<usize>,
    level_means: &'a [LevelMean],
    notes: &'a [String],
}

pub(crate) fn train(args: &RatingArgs) -> Result<(), Stop> {
    let (output, cancel) = (args.output.as_deref(), Cancel::default());
    output.map(|output| check_write(output, Writes::RatingModel, None)).transpose()?;
    let study = args.study(&cancel)?;
    if args.clean.is_some() && !study.can_be_cleaned() {
        return Err(Error::invalid("--clean needs the columns `player` and `rating`").in_file(&args.source).into());
    }
    let rules = args.clean.as_deref().map_or(&[][..], |rules| if rules.is_empty() { Rule::ALL } else { rules });
    let findings = study.analyse(&Options { rules: rules.to_vec(), is_raw: args.raw }, &cancel);
    let mut notes = study.notes;
    let fits = findings.fits.map_err(|problem| {
        let dropped = findings
            .dropped
            .iter()
            .filter(|(_, rows)| *rows > 0)
            .map(|(rule, rows)| format!("{rows} were dropped as {}", rule.description()));
        let causes: Vec<String> =
            [problem.to_string()].into_iter().chain(notes.iter().cloned()).chain(dropped).collect();
        Error::invalid(causes.join("; ")).in_file(&args.source)
    })?;
    let no_bots = || {
        Error::invalid(
            "--with-bots needs the bots' behaviour: the columns of `sample --playtest`, or --levels of a kind that they play",
        )
    };
    let kept = fits.get(usize::from(args.with_bots)).ok_or_else(no_bots)?;
    notes.extend(kept.caution().map(str::to_owned));
    notes.iter().for_each(|note| log(format_args!("note: {note}")));
    match output {
        Some(_) => Output::write_whole(output, Writes::RatingModel, kept.model.to_ron())?,
        None => log("note: the model is not saved; add `-o MODEL` to keep it"),
    }
    if output.is_some_and(|output| output == "-") {
        return Ok(());
    }
    let mut scores =
        fits.iter().map(|fit| fit.scores.iter().map(|&(method, r2)| (Method::NAMES[method as usize], r2)).collect());
    let report = Report {
        held_out_r2: kept.model.held_out_r2,
        method: kept.model.method,
        rows: findings.source.rows,
        levels: findings.source.levels,
        players: findings.source.players,
        target: &kept.model.target,
        inputs: &kept.model.inputs,
        fits: scores.next().unwrap_or_default(),
        fits_with_bots: scores.next(),
        dropped: findings.dropped.iter().map(|&(rule, rows)| (Rule::NAMES[rule as usize], rows)).collect(),
        level_means: &findings.means,
        notes: &notes,
    };
    ReportArgs { json: args.json, output: None }.write(&report, Report::lines)
}

impl RatingArgs {
    fn study(&self, cancel: &Cancel) -> Result<Study, Stop> {
        let is_project = self.source.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
        if (is_project || self.levels.is_some()) && key_of(&self.target) != RATING
            || is_project && (self.levels.is_some() || !self.columns.is_empty())
        {
            return Err(Stop::Usage("--target and --columns are for a CSV file that holds its own inputs, and --levels for one that does not".to_owned()));
        }
        if is_project {
            let project = load::open_project(&self.source)?;
            let recipe = self.recipe_in(&project)?;
            return Ok(Study::of_levels(&project.ratings.of_kind(recipe.kind()), &recipe, cancel)?);
        }
        let sheet = crate::own_files::sheet(&self.source)?;
        let Some(path) = &self.levels else { return Ok(Study::of_sheet(&sheet, &self.target, &self.columns)?) };
        let source = match load::open(path)? {
            Opened::Recipe(recipe) => LevelSource { recipe, known: KnownLevels::default(), draws: true },
            Opened::Project(opened) => LevelSource {
                recipe: self.recipe_in(&opened.project)?,
                known: KnownLevels::of(&opened.project),
                draws: true,
            },
            Opened::Levels(levels) => LevelSource {
                recipe: Recipe::new(levels[0].kind),
                known: levels.into_iter().map(Arc::new).collect(),
                draws: false,
            },
            other => {
                return Err(Error::invalid(format!(
                    "this is a {}, where --levels needs a recipe, a project or levels",
                    other.noun()
                ))
                .in_file(path)
                .into());
            }
        };
        let imported = rating::import(&sheet, &source, cancel)?;
        let mut study =
            Study::of_levels(&imported.levels.into_iter().map(Arc::new).collect::<Vec<_>>(), &source.recipe, cancel)?;
        study.notes = imported.notes;
        Ok(study)
    }

    fn recipe_in(&self, project: &Project) -> Result<Recipe, Problem> {
        let rated = project.slots.iter().position(|slot| !project.ratings.of_kind(slot.recipe.kind()).is_empty());
        let names = project.slots.iter().map(|slot| slot.name.as_str());
        let slot = &project.slots
            [self.name.as_ref().map_or(Ok(rated.unwrap_or(0)), |name| find_name("recipe", name, names))?];
        log(format_args!("The levels are those of the recipe {}. --recipe picks another.", slot.name));
        Ok(slot.recipe.clone())
    }
}

impl Report<'_> {
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![
            format!(
                "A {} fit of {} from {} inputs.\n",
                Method::NAMES[self.method as usize],
                self.target,
                self.inputs.len()
            ),
            format!("held_out_r2: {:.3}", self.held_out_r2),
            format!("rows: {}\nlevels: {}\nplayers: {}", self.rows, self.levels, self.players),
        ];
        lines.extend(self.dropped.iter().map(|(rule, rows)| format!("dropped as {rule}: {rows}")));
        lines.push(format!(
            "\nheld-out R²{:>9}{}",
            "alone",
            self.fits_with_bots.as_ref().map_or("", |_| "  with bots")
        ));
        for (method, r2) in self.fits.iter() {
            let with_bots =
                self.fits_with_bots.as_ref().and_then(|fits| fits.get(method)).map(|r2| format!("{r2:>11.3}"));
            lines.push(format!("{method:<11}{r2:>9.3}{}", with_bots.unwrap_or_default()));
        }
        if self.level_means.iter().any(|level| level.interval.is_some()) {
            lines.push("\n mean  95% interval  ratings  level".to_owned());
            lines.extend(self.level_means.iter().map(|LevelMean { level, ratings, mean, interval }| {
                let interval = interval.map(|[low, high]| format!("{low:.2} to {high:.2}")).unwrap_or_default();
                format!("{mean:>5.2}  {interval:>12}  {ratings:>7}  {level}")
            }));
        }
        lines
    }
}

pub(crate) fn list(path: &Path, output: Option<&Path>) -> Result<(), Stop> {
    Output::write_whole(
        output,
        Writes::Csv(CsvResult::Ratings),
        rating::to_csv(load::open_project(path)?.ratings.levels()),
    )
}

fn describe_rule(rule: Rule) -> PossibleValue {
    PossibleValue::new(Rule::NAMES[rule as usize]).help(format!("Drop {}", rule.description()))
}
