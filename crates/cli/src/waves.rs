//! The `train waves` command trains a wave director, and `wave` asks it for one wave.

use std::path::PathBuf;

use clap::Args;
use levelwright_core::{Cancel, Named, Problem, rounded};
use levelwright_defence::train::{TrainingRequest, Trial};
use levelwright_defence::{Balance, Group, Situation, Wave, WavesGenerator};
use levelwright_learn::neat::GenerationStats;
use serde::Serialize;

use super::args::{Assignment, RecipeArgs, ReportArgs, Threads, parse_setting};
use super::output::{Output, Writes, progress_bar};
use super::{Stop, log, run};

#[derive(Args)]
pub(crate) struct TrainWavesArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// For each network. The default is what the table `training` says, or with --resume a fifth of that
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    generations: Option<u32>,
    /// Start from the recipe's director, or from the one after --model
    #[arg(long)]
    resume: bool,
    /// It picks the lanes and the mutations
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    pub threads: Threads,
    /// Write the model to this file
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    generations: usize,
    /// The best network's fitness after each generation.
    fitness: Vec<f64>,
    mean_fitness: Vec<f64>,
    species: Vec<usize>,
    /// The best fitness of the network that follows a curve, and then of the curriculum's towers.
    curve_fitness: Vec<f64>,
    tower_fitness: Vec<f64>,
    held_out: HeldOut,
    balance: BalanceReport<'a>,
    /// The balance that the recipe's existing director found, under the tables that it was trained on.
    balance_before: BalanceReport<'a>,
}

#[derive(Serialize)]
struct HeldOut {
    #[serde(flatten)]
    trial: Trial,
    gap_closed: Option<f64>,
}

#[derive(Serialize)]
struct BalanceReport<'a> {
    #[serde(flatten)]
    figures: &'a Balance,
    dominant: Vec<&'a str>,
    never_picked: Vec<&'a str>,
    findings: Vec<String>,
}

impl<'a> BalanceReport<'a> {
    fn of(figures: &'a Balance) -> Self {
        let dominant = figures.dominant().map(|unit| unit.name.as_str()).collect();
        let never_picked = figures.never_picked().map(|unit| unit.name.as_str()).collect();
        Self { figures, dominant, never_picked, findings: figures.findings() }
    }
}

pub(crate) fn train(args: &TrainWavesArgs) -> Result<(), Stop> {
    if run::cancel().left().is_some() {
        return Err(Stop::Usage(
            "a wave director cannot be trained in part, so give --generations and not --budget".to_owned(),
        ));
    }
    let recipe = args.recipe.load_for_training()?;
    let output = args.output.as_deref().map(|path| Output::open(Some(path), Writes::WaveDirector)).transpose()?;
    let request =
        TrainingRequest { seed: args.seed, resumes: args.resume, follows: false, generations: args.generations };
    let (mut training, cancel) = (recipe.train_waves(request)?, Cancel::default());
    let bar = progress_bar(training.progress()[1] as u32, Some(&args.recipe.recipe));
    while training.advance(&cancel).is_some() {
        bar.inc(1);
    }
    drop(bar);
    let (balance, trial) = training.balance(&cancel).zip(training.trial(&cancel)).ok_or(Problem::Cancelled)?;
    let (director, history, before) =
        (training.director(balance), &training.history, recipe.generator::<WavesGenerator>()?.own.director);
    match output {
        Some(mut output) => output.write(director.to_ron().as_bytes()).and_then(|()| output.finish())?,
        None => log("note: the model is not saved. Give -o FILE to keep it"),
    }
    let best = |censuses: &[GenerationStats]| censuses.iter().map(|census| census.best).collect();
    let report = Report {
        generations: history.hardest.len(),
        fitness: best(&history.hardest),
        mean_fitness: history.hardest.iter().map(|census| census.mean).collect(),
        species: history.hardest.iter().map(|census| census.species.len()).collect(),
        curve_fitness: best(&history.follower),
        tower_fitness: best(&history.towers),
        held_out: HeldOut { trial, gap_closed: trial.gap_closed() },
        balance: BalanceReport::of(&director.0.balance),
        balance_before: BalanceReport::of(&before.0.balance),
    };
    ReportArgs { json: args.json, output: None }.write(&report, Report::lines)
}

impl Report<'_> {
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (title, fitness) in [
            ("Hardest waves: completion", &self.fitness),
            ("Curriculum's towers: the share of the lane held", &self.tower_fitness),
            ("Following a curve: 100 less the miss", &self.curve_fitness),
        ] {
            let step = fitness.len().div_ceil(8).max(1);
            let shown =
                (1..=fitness.len()).filter(|&number| number == 1 || number % step == 0 || number == fitness.len());
            let points: Vec<String> = shown.map(|number| format!("{number}: {:.1}", fitness[number - 1])).collect();
            lines.extend((!points.is_empty()).then(|| format!("{title}, by generation\n  {}", points.join("   "))));
        }
        let Trial { layouts, director, even, random, best_fixed, search } = self.held_out.trial;
        lines.push(format!("\nCompletion on {layouts} layouts that it was not trained on"));
        let baselines = [
            ("director", director),
            ("even", even),
            ("random", random),
            ("best fixed priorities", best_fixed),
            ("search for each layout", search),
        ];
        lines.extend(baselines.map(|(name, completion)| format!("  {name:<24}{completion:>6.1}")));
        lines.extend(self.held_out.gap_closed.map(|share| match share > 0.0 {
            true => format!("  It closes {share:.0}% of the gap between the last two."),
            false => "  It does no better than the fixed priorities that suit these layouts best.".to_owned(),
        }));

        let (now, before) = (self.balance.figures, self.balance_before.figures);
        let was = |figure: Option<f64>| figure.map_or("-".to_owned(), rounded);
        lines.push(format!(
            "
{:<26}{:>13}{:>10}",
            "Its hardest waves", "% of spending", "before"
        ));
        lines.extend(now.units.iter().map(|unit| {
            let old = was(before.units.iter().find(|old| old.name == unit.name).map(|old| old.share));
            format!("  {:<24}{:>13}{old:>10}", unit.name, rounded(unit.share))
        }));
        lines.push(format!(
            "
{}
For what each unit and tower is worth, run `levelwright balance`.",
            self.balance.findings.join(
                "
"
            )
        ));
        lines
    }
}

#[derive(Args)]
pub(crate) struct WaveArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// Which wave, counting from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    wave: u32,
    /// So many towers of a type, an upgraded one counting twice
    #[arg(long = "towers", value_name = "NAME=COUNT", value_parser = parse_setting)]
    counted: Vec<Assignment>,
    /// A tower in a slot, which count from 0. NAME+ has had an upgrade
    #[arg(long = "slot", value_name = "SLOT=NAME", value_parser = parse_setting)]
    placed: Vec<Assignment>,
    /// The lives that the defender has lost so far
    #[arg(long, value_name = "N", default_value_t = 0)]
    lives_lost: u32,
    /// The seed that draws the recipe's values
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(Serialize)]
struct WaveReport {
    #[serde(flatten)]
    wave: Wave,
    priorities: Named<f32>,
}

pub(crate) fn wave(args: &WaveArgs) -> Result<(), Stop> {
    let recipe = args.recipe.load(args.seed)?;
    let whole = |flag: &str, text: &str| {
        text.trim().parse::<u32>().map_err(|_| Stop::Usage(format!("`{text}` after {flag} must be a whole number")))
    };
    let mut situation = Situation::before_wave(args.wave).with_lives_lost(args.lives_lost);
    for Assignment { key, value } in &args.counted {
        situation = situation.with_towers(key, whole("--towers", value)?);
    }
    for Assignment { key, value } in &args.placed {
        let name = value.trim_end_matches('+');
        situation = situation.with_tower_in(whole("--slot", key)? as usize, name, value.len() - name.len());
    }
    let ((wave, answer), generator) =
        (recipe.direct_waves(args.seed)?.answer(&situation)?, recipe.generator::<WavesGenerator>()?);
    let priorities = generator.world.spawn_options.iter().map(|option| &*option.name).zip(answer.priorities).collect();
    args.report.write(&WaveReport { wave, priorities }, |WaveReport { wave, priorities }| {
        let mut lines = vec![format!(
            "Wave {} has a budget of {} and a target of {}%.",
            args.wave,
            wave.budget,
            rounded(wave.target)
        )];
        lines.extend(wave.caption().map(|caption| format!("It brings {caption}.")));
        lines.extend(wave.predicted.map(|predicted| format!("The director predicts {}%.", rounded(predicted))));
        lines.extend(wave.in_reach.map(|[least, most]| {
            format!("That misses: its proposals give {}% to {}%.", rounded(least), rounded(most))
        }));
        lines.extend(wave.pinned.then(|| "It is pinned, so the priorities are not used.".to_owned()));
        lines.push(format!("{:<26}{:>10}{:>8}", "", "priority", "count"));
        let sent = wave.counts(&generator.world.units);
        lines.extend(priorities.iter().enumerate().map(|(option, (name, priority))| {
            let bought = if wave.pinned { 0 } else { answer.counts[option] };
            let count = if wave.has_pin() { sent.get(option).copied().unwrap_or(bought) } else { bought };
            format!("  {name:<24}{priority:>10.2}{count:>8}")
        }));
        if !wave.groups.is_empty() {
            lines.push(format!("\n{:<26}{:>10}{:>8}{:>8}{:>10}", "Groups", "count", "lane", "start", "interval"));
            lines.extend(wave.groups.iter().map(|Group { unit, count, lane, start, interval, .. }| {
                format!("  {unit:<24}{count:>10}{lane:>8}{:>8}{:>10}", rounded(*start), rounded(*interval))
            }));
        }
        lines
    })
}
