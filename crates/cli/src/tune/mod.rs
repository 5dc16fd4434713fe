//! The `tune` command moves a recipe's ranges and cells until its levels meet some targets.

mod kept;
mod report;

use std::path::PathBuf;

use clap::Args;
use levelwright_core::Error;
use levelwright_runtime::Recipe;
use levelwright_tools::explore::tune::{self, Goal, Request, Target, Tuned, Tuning};
use levelwright_tools::files::Opened;

use self::report::Report;
use super::args::{RecipeArgs, ReportArgs, Threads};
use super::freedom::FreedomArgs;
use super::output::{Output, Writes, progress_bar};
use super::{Stop, load, log};
use crate::output::recipe_text;
use crate::run;

#[derive(Args)]
pub(crate) struct TuneArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// A band for each level's metric, or with `mean:` for their mean. One end may be left out. For a project the default is its saved targets
    #[arg(long = "target", value_name = "[mean:]METRIC=LO..HI")]
    targets: Vec<String>,
    #[command(flatten)]
    freedom: FreedomArgs,
    /// Allow a move far from the recipe's ranges, if the targets need one
    #[arg(long, conflicts_with_all = ["pick", "kept_levels"])]
    far: bool,
    /// If the targets conflict, take this point of the trade-off that the report lists
    #[arg(long, value_name = "N", conflicts_with = "kept_levels", value_parser = clap::value_parser!(u32).range(1..))]
    pick: Option<u32>,
    /// Tune the recipe's kept levels in place of the recipe, and save the project
    #[arg(long, group = "kept_levels")]
    kept: bool,
    /// Tune the kept level that has this name or id, and save the project
    #[arg(long = "level", value_name = "NAME", group = "kept_levels")]
    levels: Vec<String>,
    /// Only say how the kept levels would change
    #[arg(long, requires = "kept_levels")]
    dry_run: bool,
    /// How many times each bot plays each level
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    runs: u32,
    /// The first of the seeds that confirm the result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    pub threads: Threads,
    /// Write the tuned recipe to this file
    #[arg(short, long, value_name = "FILE", conflicts_with = "kept_levels")]
    output: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn tune(args: &TuneArgs) -> Result<(), Stop> {
    if args.kept || !args.levels.is_empty() {
        return kept::tune(args);
    }
    let recipe = args.recipe.load(args.seed)?;
    let request = args.request(&recipe, || args.saved_goal())?;
    let output =
        args.output.as_deref().map(|path| Output::open(Some(path), Writes::Recipe(recipe.kind()))).transpose()?;
    let bar = progress_bar(100, Some(&args.recipe.recipe));
    let tuning =
        tune::tune(&recipe, &request, run::cancel(), |progress| bar.set_position((100.0 * progress.done) as u64))?;
    drop(bar);

    let tuned = args.choose(&tuning)?;
    ReportArgs { json: args.json, output: None }.write(&Report::of(&tuning, tuned), Report::lines)?;
    let (misses, questions) = (misses(&tuning, tuned), args.questions(&tuning));
    // A point that the designer picked is written even though it gives up a target.
    if tuned.is_hopeless() && args.pick.is_none() {
        return Err(
            Error::invalid(format!("{}. No recipe was written", [misses, questions].concat().join("; "))).into()
        );
    }
    misses.iter().chain(&tuned.caution()).for_each(|miss| log(format_args!("warning: {miss}")));
    questions.iter().for_each(|question| log(format_args!("note: {question}")));
    match output {
        Some(mut output) => {
            output.write(recipe_text(&tuned.recipe, args.output.as_deref()).as_bytes()).and_then(|()| output.finish())
        }
        None => {
            log("note: the recipe is not saved. Give -o FILE to keep it");
            Ok(())
        }
    }
}

/// Says what the recipe misses. A target that another point of the trade-off meets is given up, not out of reach.
fn misses(tuning: &Tuning, tuned: &Tuned) -> Vec<String> {
    let is_met = |tuned: &Tuned, index: usize| tuned.targets[index].is_met(&tuned.after.standings[index]);
    let missed: Vec<usize> = (0..tuned.targets.len()).filter(|&index| !is_met(tuned, index)).collect();
    if missed.is_empty() || !missed.iter().all(|&index| tuning.trade_offs.iter().any(|point| is_met(point, index))) {
        return tuned.misses();
    }
    missed.iter().map(|&index| format!("`{}` is given up for the other targets", tuned.targets[index])).collect()
}

impl TuneArgs {
    /// Returns the request that the flags give. They add to the goal that the project has saved, and `--target` replaces its targets.
    fn request(&self, recipe: &Recipe, saved: impl FnOnce() -> Result<Goal, Error>) -> Result<Request, Stop> {
        let targets: Vec<Target> = self.targets.iter().map(|text| Target::parse(text)).collect::<Result<_, _>>()?;
        let goal = if targets.is_empty() { saved()? } else { Goal { targets, ..saved()? } };
        if goal.targets.is_empty() {
            return Err(Stop::Usage("give --target, since this recipe has no saved targets".to_owned()));
        }
        let freedom = self.freedom.over(goal.freedom(recipe), recipe)?;
        Ok(Request { targets: goal.targets, freedom, seed: self.seed, runs: self.runs })
    }

    fn saved_goal(&self) -> Result<Goal, Error> {
        Ok(match load::open(&self.recipe.recipe)? {
            Opened::Project(opened) => Goal::clone(&self.recipe.pick(&opened.project, "")?.goal),
            _ => Goal::default(),
        })
    }

    fn choose<'t>(&self, tuning: &'t Tuning) -> Result<&'t Tuned, Error> {
        let Some(number) = self.pick else {
            return Ok(tuning.far.as_ref().filter(|_| self.far).unwrap_or(&tuning.near));
        };
        tuning.trade_offs.get(number as usize - 1).ok_or_else(|| match tuning.trade_offs.len() {
            0 => Error::invalid("there is no trade-off between these targets, so leave out --pick"),
            count => Error::invalid(format!("the trade-off has {count} points, so there is no point {number} to pick")),
        })
    }

    /// Returns a sentence for each choice that is left to the designer.
    fn questions(&self, tuning: &Tuning) -> Vec<String> {
        if self.pick.is_some() || self.far && tuning.far.is_some() {
            return Vec::new();
        }
        let far = tuning.far.iter().map(|far| {
            let moves = far.moves.iter().filter(|step| step.is_far);
            let moves: Vec<String> = moves.map(|step| format!("`{}` to {}", step.param.key, step.texts()[1])).collect();
            format!("the targets need a far move ({}), which --far allows", moves.join(", "))
        });
        let conflict = "the targets conflict, and --pick N takes a point of their trade-off";
        far.chain((!tuning.trade_offs.is_empty()).then(|| conflict.to_owned())).collect()
    }
}
