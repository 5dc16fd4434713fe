//! The `tune` command moves a recipe's ranges until its levels meet some targets.

use std::path::PathBuf;

use clap::Args;
use levelwright_core::{Cancel, Error, rounded};
use levelwright_tools::explore::tune::{self, Goal, Request, Target};
use levelwright_tools::files::Opened;
use serde::Serialize;

use super::args::{RecipeArgs, ReportArgs, Threads};
use super::output::{Output, Writes, progress_bar};
use super::{Stop, load, log};

#[derive(Args)]
pub(crate) struct TuneArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// A band for each level's metric, or with `mean:` for their mean. One end may be left out. For a project the default is its saved targets
    #[arg(long = "target", value_name = "[mean:]METRIC=LO..HI")]
    targets: Vec<String>,
    /// Leave this parameter's range as it is
    #[arg(long = "lock", value_name = "KEY")]
    frozen: Vec<String>,
    /// Let this game constant move
    #[arg(long = "free", value_name = "KEY")]
    freed: Vec<String>,
    /// How many times each bot plays each level
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    runs: u32,
    /// The first of the seeds that confirm the result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    pub threads: Threads,
    /// Write the tuned recipe to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    reached: bool,
    /// The hit rates are measured on fresh seeds, and cover the bands that are not for the mean.
    hit_rate_before: f64,
    hit_rate_after: f64,
    /// The 95% interval of `hit_rate_after`.
    hit_rate_interval: [f64; 2],
    /// The shares of the seeds that, after tuning, give no level or a level with a warning. Both are misses.
    failure_rate: f64,
    warning_rate: f64,
    levels: u32,
    evaluations: usize,
    targets: Vec<TargetReport>,
    moved: Vec<MoveReport>,
    misses: Vec<String>,
}

#[derive(Serialize)]
struct TargetReport {
    target: String,
    hit_rate_before: f64,
    hit_rate_after: f64,
    mean_before: f64,
    mean_after: f64,
    /// The half-width of the 95% interval of `mean_after`.
    mean_margin: f64,
}

#[derive(Serialize)]
struct MoveReport {
    key: String,
    from: String,
    to: String,
}

pub(crate) fn tune(args: &TuneArgs) -> Result<(), Stop> {
    let goal = args.goal()?;
    let recipe = args.recipe.load(args.seed)?;
    let indices = |keys: &[String]| keys.iter().map(|key| recipe.schema().find_param(key)).collect::<Result<_, _>>();
    let request = Request {
        targets: goal.targets.clone(),
        frozen: indices(&args.frozen)?,
        freed: [indices(&args.freed)?, goal.freed(recipe.schema())].concat(),
        seed: args.seed,
        runs: args.runs,
    };
    let output =
        args.output.as_deref().map(|path| Output::open(Some(path), Writes::Recipe(recipe.kind()))).transpose()?;
    let bar = progress_bar(100, Some(&args.recipe.recipe));
    let tuned =
        tune::tune(&recipe, &request, &Cancel::default(), |progress| bar.set_position((100.0 * progress.done) as u64))?;
    drop(bar);

    let standings = tuned.targets.iter().zip(tuned.before.standings.iter().zip(&tuned.after.standings));
    let target = |(target, (before, after)): (&Target, (&tune::Standing, &tune::Standing))| TargetReport {
        target: target.to_string(),
        hit_rate_before: before.hit_rate,
        hit_rate_after: after.hit_rate,
        mean_before: before.mean,
        mean_after: after.mean,
        mean_margin: after.margin,
    };
    let moved = tuned.moves.iter().map(|step| {
        let param = &recipe.schema().params[step.param];
        MoveReport { key: param.key.clone(), from: param.write_range(step.from), to: param.write_range(step.to) }
    });
    let report = Report {
        reached: tuned.misses().is_empty(),
        hit_rate_before: tuned.before.hit_rate,
        hit_rate_after: tuned.after.hit_rate,
        hit_rate_interval: tuned.hit_rate_interval(),
        failure_rate: tuned.after.failure_rate,
        warning_rate: tuned.after.flagged_rate,
        levels: tuned.confirmed_on,
        evaluations: tuned.evaluations,
        targets: standings.map(target).collect(),
        moved: moved.collect(),
        misses: tuned.misses(),
    };
    ReportArgs { json: args.json, output: None }.write(&report, Report::lines)?;
    if tuned.is_hopeless() {
        return Err(Error::invalid(format!("{}. No recipe was written", report.misses.join("; "))).into());
    }
    report.misses.iter().chain(&tuned.caution()).for_each(|miss| log(format_args!("warning: {miss}")));
    match output {
        Some(mut output) => output.write(tuned.recipe.to_ron().as_bytes()).and_then(|()| output.finish()),
        None => {
            log("note: the recipe is not saved. Give -o FILE to keep it");
            Ok(())
        }
    }
}

impl TuneArgs {
    /// Returns the goal that the flags give, or else the one that the project has saved.
    fn goal(&self) -> Result<Goal, Stop> {
        if !self.targets.is_empty() {
            let targets = self.targets.iter().map(|text| Target::parse(text)).collect::<Result<_, _>>()?;
            return Ok(Goal { targets, ..Goal::default() });
        }
        let saved = match load::open(&self.recipe.recipe)? {
            Opened::Project(opened) => Goal::clone(&self.recipe.pick(&opened.project, "")?.goal),
            _ => Goal::default(),
        };
        if saved.targets.is_empty() {
            return Err(Stop::Usage("give --target, since this recipe has no saved targets".to_owned()));
        }
        Ok(saved)
    }
}

impl Report {
    fn lines(&self) -> Vec<String> {
        let rates = |before: f64, after: f64| format!("{:.0}% before, {:.0}% after", 100.0 * before, 100.0 * after);
        let mut lines = vec![format!("On {} levels that the tuning never saw", self.levels)];
        for TargetReport { target, hit_rate_before, hit_rate_after, mean_before, mean_after, mean_margin } in
            &self.targets
        {
            let hits = if target.starts_with("mean:") {
                String::new()
            } else {
                format!("met by {}; ", rates(*hit_rate_before, *hit_rate_after))
            };
            lines.push(format!(
                "  {target}: {hits}mean {} before, {} ± {} after",
                rounded(*mean_before),
                rounded(*mean_after),
                rounded(*mean_margin)
            ));
        }
        lines.extend(
            (self.targets.len() > 1)
                .then(|| format!("  every band at once: {}", rates(self.hit_rate_before, self.hit_rate_after))),
        );
        let [low, high] = self.hit_rate_interval.map(|share| 100.0 * share);
        lines.extend(
            (self.targets.iter().any(|target| !target.target.starts_with("mean:")))
                .then(|| format!("  On all seeds, {low:.0}% to {high:.0}% would be hits (95% interval).")),
        );
        lines.push(if self.moved.is_empty() { "Nothing moved." } else { "Moved" }.to_owned());
        lines.extend(self.moved.iter().map(|MoveReport { key, from, to }| format!("  {key}: from {from} to {to}")));
        lines
    }
}
