//! The `train director` command trains an intensity director.

use std::path::PathBuf;

use clap::Args;
use levelwright_core::{Named, rounded};
use levelwright_learn::Learner;
use levelwright_shooter::director::{CalibrationBin, Intensity, PlayedBy, Source, THREAT_INPUT};
use levelwright_tools::directing::{self, BotAgreement, Choices, Origin, Trained};
use levelwright_tools::files::Opened;
use levelwright_tools::project::KnownLevels;
use levelwright_tools::sheet::Sheet;
use serde::Serialize;

use super::args::{BatchArgs, RecipeArgs, ReportArgs};
use super::output::{Output, Writes, check_write, progress_bar};
use super::{Stop, load, log, run};

#[derive(Args)]
pub(crate) struct TrainArgs {
    #[command(flatten)]
    pub source: RecipeArgs,
    #[command(flatten)]
    pub batch: BatchArgs,
    /// The column whose thirds are predicted
    #[arg(long, value_name = "COLUMN", default_value = "intensity_score")]
    pub target: String,
    /// The columns to predict from. The default is the paper's 14 with the route and the threat, or another game's numeric columns
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// Add the level's total enemy threat to --columns
    #[arg(long)]
    pub threat: bool,
    /// Also learn from plays that were not completed
    #[arg(long)]
    pub include_failed: bool,
    /// A random forest, in place of one tree
    #[arg(long)]
    pub forest: bool,
    /// The column that names the player, if it is not `player`
    #[arg(long, value_name = "COLUMN")]
    pub player_column: Option<String>,
    /// The column that names the level, if it is not `id`
    #[arg(long, value_name = "COLUMN")]
    pub level_column: Option<String>,
    /// A project whose levels the CSV names by id. They fill in missing inputs, and its bots are held against the people
    #[arg(long, value_name = "FILE")]
    pub project: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    held_out_accuracy: f64,
    baseline_accuracy: f64,
    held_out_r2: f64,
    rows: usize,
    rows_left_out: usize,
    levels: usize,
    target: &'a str,
    learner: &'static str,
    source: &'a Source,
    classes: &'static [&'static str],
    /// The scores at which the low class ends and the high class begins, for the median player.
    class_bounds: [f64; 2],
    /// The confusion matrix has a row for each played class, and a column for each predicted one.
    confusion: [[u32; 3]; 3],
    /// The mean gap between a predicted chance and how often it came true.
    calibration_error: Option<f64>,
    calibration: &'a [CalibrationBin],
    #[serde(skip)]
    calibration_verdict: String,
    importance: Named<f64>,
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    bots_against_people: Option<BotAgreement>,
}

pub(crate) fn director(args: &TrainArgs) -> Result<(), Stop> {
    let (path, output, cancel) = (&args.source.recipe, args.batch.output.as_deref(), run::cancel());
    output.map(|output| check_write(output, Writes::Model, None)).transpose()?;
    let project = args.project.as_deref().map(load::open_project).transpose()?;
    let known = project.as_ref().map(KnownLevels::of).unwrap_or_default();
    let slot = project.as_ref().map(|project| args.source.pick(project, "")).transpose()?;

    let is_ours = path.extension().map_or(!path.exists(), |extension| extension.eq_ignore_ascii_case("ron"));
    let (recipe, name);
    let (sheet, origin) = match if is_ours { load::open(path)? } else { Opened::Sheet(crate::own_files::sheet(path)?) }
    {
        Opened::Sheet(sheet) => (
            sheet,
            Origin::Imported { recipe: slot.map(|slot| &slot.recipe).filter(|recipe| recipe.director().is_some()) },
        ),
        opened => {
            name = match &opened {
                Opened::Project(opened) => args.source.pick(&opened.project, "")?.name.clone(),
                _ if path.exists() => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                _ => path.to_string_lossy().into_owned(),
            };
            recipe = args.source.apply(args.source.recipe_in(opened, path, "")?, args.batch.first_seed())?;
            recipe.directed()?;
            let seeds = args.batch.seeds(600);
            let progress = progress_bar(seeds.count, output);
            let sheet = directing::sheet_of_bot_plays(&recipe, seeds, cancel, |done| progress.inc(done as u64))?;
            (sheet, Origin::Played { by: PlayedBy::Bots, recipe: &recipe, name: &name })
        }
    };

    let choices = args.choices(&sheet, &known);
    let trained = directing::train(&sheet, &choices, &known, origin, cancel)?;
    let against =
        slot.map(|slot| directing::against_people(&sheet, &choices, &known, &slot.recipe, cancel)).transpose()?;
    trained.notes.iter().for_each(|note| log(format_args!("note: {note}")));
    match output {
        Some(_) => Output::write_whole(output, Writes::Model, trained.director.to_ron())?,
        None => log("note: the model is not saved; add `-o MODEL` to keep it"),
    }
    if output.is_some_and(|output| output == "-") {
        return Ok(());
    }
    ReportArgs { json: args.json, output: None }.write(&Report::of(&trained, against), Report::lines)
}

impl TrainArgs {
    fn choices(&self, sheet: &Sheet, known: &KnownLevels) -> Choices {
        let choices = Choices {
            target: self.target.clone(),
            inputs: None,
            player: self.player_column.clone(),
            level: self.level_column.clone(),
            includes_failed: self.include_failed,
            learner: if self.forest { Learner::Forest } else { Learner::Tree },
        };
        let mut inputs = if self.columns.is_empty() {
            directing::default_inputs(sheet, &choices, known)
        } else {
            self.columns.clone()
        };
        inputs.extend(self.threat.then(|| THREAT_INPUT.to_owned()));
        Choices { inputs: Some(inputs), ..choices }
    }
}

impl<'a> Report<'a> {
    fn of(trained: &'a Trained, bots_against_people: Option<BotAgreement>) -> Self {
        let model = &*trained.director.0;
        let mut inputs: Vec<_> = model.inputs.iter().map(|input| (&input.key, input.importance)).collect();
        inputs.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self {
            held_out_accuracy: model.quality.accuracy(),
            baseline_accuracy: model.quality.baseline(),
            held_out_r2: model.quality.r2,
            rows: model.source.plays,
            rows_left_out: trained.rows_left_out,
            levels: model.source.levels,
            target: &model.target,
            learner: if model.forest.is_empty() { "tree" } else { "forest" },
            source: &model.source,
            classes: Intensity::NAMES,
            class_bounds: model.bounds,
            confusion: model.quality.confusion,
            calibration_error: model.quality.calibration_error(),
            calibration: &model.quality.calibration,
            calibration_verdict: model.quality.calibration_verdict(),
            importance: inputs.into_iter().collect(),
            notes: &trained.notes,
            bots_against_people,
        }
    }

    fn lines(&self) -> Vec<String> {
        let [low, high] = self.class_bounds.map(rounded);
        let mut lines = vec![
            format!("A {} for the thirds of {}, {}.", self.learner, self.target, self.source.describe()),
            format!("For the median player, low is up to {low}, and high is above {high}.\n"),
            format!("held_out_accuracy: {:.3}", self.held_out_accuracy),
            format!("baseline_accuracy: {:.3}", self.baseline_accuracy),
            format!("held_out_r2: {:.3}", self.held_out_r2),
            format!("rows: {}\nrows_left_out: {}\nlevels: {}", self.rows, self.rows_left_out, self.levels),
            format!("\n{:>14}{:>9}{:>9}{:>9}", "predicted:", "low", "medium", "high"),
        ];
        for (name, [low, medium, high]) in self.classes.iter().zip(self.confusion) {
            lines.push(format!("played {name:<7}{low:>9}{medium:>9}{high:>9}"));
        }
        lines.push(format!("\nOn held-out levels {}.\npredicted  came true   chances", self.calibration_verdict));
        lines.extend(
            self.calibration
                .iter()
                .map(|bin| format!("{:>8.0}%{:>10.0}%{:>10}", 100.0 * bin.predicted, 100.0 * bin.observed, bin.count)),
        );
        lines.push("\nimportance".to_owned());
        lines.extend(self.importance.iter().map(|(key, importance)| format!("{importance:>7.1}  {key}")));
        lines.extend(self.bots_against_people.as_ref().map(|against| match against.correlation {
            Some(r) => format!(
                "\nOver the {} levels that both played, bots and people correlate at {r:.2}{}.",
                against.levels.len(),
                against.caveats()
            ),
            None => {
                format!("\nBots and people both played {} levels, which is too few to compare.", against.levels.len())
            }
        }));
        lines
    }
}
