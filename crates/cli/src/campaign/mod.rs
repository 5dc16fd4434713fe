//! The `campaign` command builds a directed run of stages, and lets the bots play it.

mod plan;

use std::path::Path;

use clap::Args;
use levelwright_core::{Error, Named, rounded};
use levelwright_learn::stats::Summary;
use levelwright_runtime::{Campaign, Kind, Level, Plan, Recipe, Stage};
use levelwright_shooter::director::{Intensity, Source};
use levelwright_tools::directing::{CampaignRunner, Choice, CurveCheck, Preferences, Runs, StagePlay};
use levelwright_tools::explore::play_round;
use levelwright_tools::files::csv::{Line, PlayRows};
use levelwright_tools::files::{self, CsvResult, LevelFormat, Opened};
use levelwright_tools::project::{OpenedProject, Project};
use serde::Serialize;

pub(crate) use self::plan::PlanArgs;
use super::args::{BatchArgs, PlayArgs, RecipeArgs, ReportArgs, level_format};
use super::output::{Output, Writes, check_write};
use super::{Stop, directed, generate, load, log, run};

#[derive(Args)]
pub(crate) struct CampaignArgs {
    #[command(flatten)]
    pub recipe: RecipeArgs,
    #[command(flatten)]
    pub batch: BatchArgs,
    #[command(flatten)]
    pub plan: PlanArgs,
    /// Write each stage's levels in this format to the folder after -o, in files that are numbered in order
    #[arg(long, ignore_case = true, value_parser = level_format(), requires = "output", conflicts_with_all = ["playtest", "json"])]
    pub format: Option<LevelFormat>,
    /// Let the bots play it through, and write CSV with a row for each play. With --json, add their statistics
    #[arg(long)]
    pub playtest: bool,
    #[command(flatten)]
    pub play: PlayArgs,
    /// For NPCs: also climb with each of the three easings, to compare the losses that they take
    #[arg(long)]
    pub easings: bool,
    /// Write JSON, with every level in full
    #[arg(long)]
    pub json: bool,
}

#[derive(Serialize)]
struct Report<'a, L> {
    seed: u32,
    pool: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    director: Option<&'a Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metric: Option<&'a str>,
    stages: Vec<StageReport<L>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    curve: Option<&'a CurveCheck>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bot_played: Option<BotPlayed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    peoples_preferences: Option<Preferences>,
}

#[derive(Serialize)]
struct StageReport<L> {
    /// The number of the stage, counting from 1.
    stage: usize,
    #[serde(flatten)]
    offers: Offers<L>,
    guns: Vec<L>,
    locked: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Offers<L> {
    OfRhythm { intensity: Intensity, difficulty: f64, dungeons: Vec<L> },
    OfCurve { target: Option<f64>, levels: Vec<L> },
}

#[derive(Serialize)]
struct BotPlayed {
    plays: usize,
    /// The median rank of the intensity scores at each stage, from 0 to 1.
    median_intensity_rank: Vec<Option<f64>>,
    survival: Vec<f64>,
    correlation_with_intensity: Named<Option<f64>>,
    correlation_with_difficulty: Named<Option<f64>>,
    preferences: Preferences,
}

pub(crate) fn campaign(args: &CampaignArgs) -> Result<(), Stop> {
    let (path, opened) = (&args.recipe.recipe, load::open(&args.recipe.recipe)?);
    let project = if let Opened::Project(opened) = &opened { Some(opened.project.clone()) } else { None };
    let slot = project.as_ref().map(|project| args.recipe.pick(project, "")).transpose()?;
    let recipe = args.recipe.apply(args.recipe.recipe_in(opened, path, "")?, args.batch.first_seed())?;
    let has_curve = args.plan.curve.is_some() || slot.is_some_and(|slot| slot.campaign.has_curve());
    if recipe.kind() == Kind::Npc && !has_curve {
        return super::ladder::ladder(recipe, args);
    }
    if args.easings {
        return Err(Stop::Usage("--easings is for the ladder of a recipe of NPCs".to_owned()));
    }
    if !args.playtest && (args.play.runs.is_some() || !args.play.bots.is_empty()) {
        return Err(Stop::Usage("--bot and --runs need --playtest".to_owned()));
    }
    if args.plan.save && slot.is_none_or(|slot| slot.recipe != recipe) {
        return Err(Stop::Usage("--save needs a project, and no flag that changes its recipe".to_owned()));
    }
    if let Some(problem) = recipe.directed().err().filter(|_| !has_curve) {
        return Err(
            Error::invalid(format!("{problem}. Give its campaign a curve to follow, with `--curve METRIC`")).into()
        );
    }

    let planned = slot.map_or_else(Plan::by_play, |slot| Plan::clone(&slot.campaign));
    let plan = args.plan.apply(planned, &recipe, slot.map_or("", |slot| &slot.name), project.as_ref(), &args.batch)?;
    let locks = args.plan.lock.iter().map(|&number| plan::index_of(&plan, number)).collect::<Result<Vec<_>, _>>()?;
    let mut runner = CampaignRunner::build(args.assemble(recipe, plan, project.as_ref())?.into(), run::cancel())?;
    let check = runner.campaign.plan.has_curve().then(|| runner.check_curve(run::cancel())).transpose()?;
    log_warnings(&runner, check.as_ref())?;
    for index in locks {
        std::sync::Arc::make_mut(&mut runner.campaign).plan.stages[index].locked = Some(runner.stages[index].lock());
    }
    if let Some(slot) = slot.filter(|_| args.plan.save) {
        save(load::open_whole_project(path)?, &slot.name, &runner.campaign.plan)?;
    }
    match (args.format, args.batch.output.as_deref()) {
        (Some(format), Some(folder)) => write_levels(&runner, format, folder),
        _ if args.playtest && !args.json => args.write_plays(&runner),
        _ => args.write_report(&runner, check.as_ref(), project.as_ref()),
    }
}

fn log_warnings(runner: &CampaignRunner, check: Option<&CurveCheck>) -> Result<(), Error> {
    let campaign = &runner.campaign;
    match check {
        Some(check) => check.warnings().iter().for_each(|warning| log(format_args!("warning: {warning}"))),
        None => directed::log_method(&campaign.recipe, campaign.plan.goes_by_model(&campaign.recipe))?,
    }
    for (index, stage) in runner.stages.iter().enumerate() {
        let (number, wanted) = (index + 1, stage.intensity);
        campaign.caveat(index).iter().for_each(|caveat| log(format_args!("warning: stage {number}: {caveat}")));
        if let misses @ 1.. = stage.levels().iter().filter(|level| campaign.is_nearest(index, level)).count() {
            log(format_args!(
                "warning: stage {number}: {misses} of its pools had no dungeon predicted {wanted}, so the nearest was taken"
            ));
        }
        stage
            .levels()
            .iter()
            .flat_map(Level::warnings)
            .for_each(|warning| log(format_args!("warning: stage {number}: {warning}")));
    }
    Ok(())
}

fn save(mut opened: OpenedProject, name: &str, plan: &Plan) -> Result<(), Error> {
    let slot = opened
        .project
        .find_slot(name)
        .ok_or_else(|| Error::invalid("nothing was written, since the project changed meanwhile"))?;
    opened.project.slots[slot].campaign = plan.clone().into();
    load::save_project(&opened)?;
    log(format_args!("Saved the campaign of `{name}`."));
    Ok(())
}

/// Writes files such as `03-platformer.glb`, or `03-dungeon-2.ron` for one of several. Guns have no maps, so beside
/// those they are RON.
fn write_levels(runner: &CampaignRunner, format: LevelFormat, folder: &Path) -> Result<(), Stop> {
    let (digits, mut written) = (if runner.stages.len() < 100 { 2 } else { 3 }, Vec::new());
    let (art, mut images) = (crate::own_files::art()?, Vec::new());
    for (number, stage) in (1..).zip(&runner.stages) {
        let for_guns = if format.suits(Kind::Gun) { format } else { LevelFormat::Ron };
        for (levels, format) in [(stage.levels(), format), (&stage.guns[..], for_guns)] {
            for (nth, level) in (1..).zip(levels) {
                let which = if levels.len() > 1 { format!("-{nth}") } else { String::new() };
                let path =
                    folder.join(format!("{number:0digits$}-{}{which}.{}", level.kind.name(), format.extension()));
                let files::Encoded { bytes, companions } = format.encode(level, &art)?;
                images.extend(companions);
                check_write(&path, Writes::Levels(format), Some(&bytes))?;
                written.push((path, bytes));
            }
        }
    }
    written.iter().try_for_each(|(path, bytes)| files::save(path, bytes))?;
    let is_left_over = |path: &std::path::PathBuf| {
        let stage = path.file_name().and_then(|name| name.to_str()?.split_once('-')?.0.parse::<usize>().ok());
        stage.is_some() && LevelFormat::of(path) == Some(format) && written.iter().all(|(ours, _)| ours != path)
    };
    let found = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    if let Some(first) = found.filter(is_left_over).min() {
        log(format_args!(
            "warning: the folder also has numbered files that are not this campaign's, such as {}",
            first.display()
        ));
    }
    log(format_args!("Wrote {} files to {}.", written.len(), folder.display()));
    generate::write_companions(&images, Some(folder))
}

impl CampaignArgs {
    fn assemble(&self, recipe: Recipe, plan: Plan, project: Option<&Project>) -> Result<Campaign, Error> {
        let guns = match &self.plan.guns {
            Some(path) => match load::open(path)? {
                Opened::Recipe(recipe) => recipe,
                other => {
                    return Err(Error::invalid(format!("this is a {}, where --guns needs a recipe", other.noun()))
                        .in_file(path));
                }
            },
            None => project
                .and_then(|project| project.guns_of(&plan))
                .map_or_else(|| Recipe::new(Kind::Gun), |slot| slot.recipe.clone()),
        };
        let campaign = match project {
            Some(project) => project.campaign_with(&self.recipe.pick(project, "")?.name, recipe, guns, plan),
            None => Campaign::of(recipe, guns, plan, |_| None, |_| None),
        };
        campaign.validate_guns()?;
        Ok(campaign)
    }

    fn bots(&self, runner: &CampaignRunner) -> Result<Vec<usize>, Error> {
        let recipe = &runner.campaign.recipe;
        if recipe.simulator().is_some() {
            log(
                "note: our own bots play a campaign, and not the simulator, since they carry guns and upgrades from stage to stage",
            );
        }
        Ok(self.play.chosen(recipe.schema().own_play().ok_or_else(|| recipe.schema().not_played())?)?)
    }

    fn write_plays(&self, runner: &CampaignRunner) -> Result<(), Stop> {
        let (CampaignRunner { campaign, stages }, bots) = (runner, self.bots(runner)?);
        let (recipe, rows) = (&campaign.recipe, PlayRows::of_own_game(&campaign.recipe)?);
        let info = recipe.schema().own_play().ok_or_else(|| recipe.schema().not_played())?;
        let is_own = |level: &Level| {
            campaign.rules_of(level).schema().play.as_ref().is_some_and(|theirs| theirs.bots == info.bots)
        };
        if let Some(index) =
            stages.iter().position(|stage| !runner.is_of_dungeons() && !stage.levels().iter().all(is_own))
        {
            let cause = format!(
                "stage {} has other bots than the campaign's own recipe, so its plays do not fit in one file",
                index + 1
            );
            return Err(Error::invalid(cause).into());
        }
        let mut output = Output::open(self.batch.output.as_deref(), Writes::Csv(CsvResult::CampaignPlays))?;
        let mut header = Line::default();
        ["stage", "intended", "first_life", "gun_id"].into_iter().fold(&mut header, Line::value);
        output.write(&rows.header_after(header))?;
        let start = |index: usize| {
            let (stage, mut line) = (&stages[index], Line::default());
            line.value(index + 1);
            match campaign.plan.has_curve() {
                true => line.value(stage.target.map(|target| target.to_string()).unwrap_or_default()),
                false => line.value(stage.intensity),
            };
            line
        };
        for run in 0..self.play.runs() {
            if runner.is_of_dungeons() {
                for StagePlay { stage, bot, dungeon, gun, is_first_life, results, .. } in
                    runner.play_round(&bots, run, run::cancel())?
                {
                    let mut line = start(stage);
                    line.value(u8::from(is_first_life)).value(stages[stage].guns[gun].id);
                    output.write(&rows.row_after(
                        line,
                        &stages[stage].dungeons[dungeon],
                        &info.bots[bot],
                        run,
                        &results,
                    ))?;
                }
                continue;
            }
            for (index, level) in stages
                .iter()
                .enumerate()
                .flat_map(|(index, stage)| stage.levels().iter().map(move |level| (index, level)))
            {
                for play in play_round(&campaign.rules_of(level), level, &bots, run, run::cancel())? {
                    let mut line = start(index);
                    line.value("").value("");
                    output.write(&rows.row_after(line, level, &info.bots[play.bot], run, &play.played.results))?;
                }
            }
        }
        output.finish()
    }

    fn write_report(
        &self,
        runner: &CampaignRunner,
        check: Option<&CurveCheck>,
        project: Option<&Project>,
    ) -> Result<(), Stop> {
        let (CampaignRunner { campaign, stages }, mut bot_played) = (runner, None);
        if self.playtest && !runner.is_of_dungeons() {
            return Err(Stop::Usage(
                "--playtest with --json is for a campaign of dungeons. Without --json it writes this one's plays"
                    .to_owned(),
            ));
        } else if self.playtest {
            let bots = self.bots(runner)?;
            let rounds = (0..self.play.runs()).map(|run| runner.play_round(&bots, run, run::cancel()));
            bot_played = Some(BotPlayed::of(runner.runs(&rounds.collect::<Result<Vec<_>, _>>()?.concat())));
        }
        let picks = project.iter().flat_map(|project| project.plays.iter()).filter_map(|play| Choice::of_person(play));
        let stages = (1..).zip(stages).zip(&campaign.plan.stages).map(|((number, stage), planned)| {
            let levels = stage.levels().iter().map(Level::to_file).collect();
            let offers = match check {
                Some(_) => Offers::OfCurve { target: stage.target, levels },
                None => Offers::OfRhythm { intensity: stage.intensity, difficulty: stage.difficulty, dungeons: levels },
            };
            StageReport {
                stage: number,
                offers,
                guns: stage.guns.iter().map(Level::to_file).collect(),
                locked: planned.locked.is_some(),
            }
        });
        let report = Report {
            seed: campaign.plan.seed,
            pool: campaign.plan.pool,
            director: campaign.recipe.director().map(|director| &director.0.source),
            metric: campaign.metric(),
            stages: stages.collect(),
            curve: check,
            bot_played,
            peoples_preferences: Some(Preferences::of(picks)).filter(|preferences| preferences.picks > 0),
        };
        ReportArgs { json: self.json, output: self.batch.output.clone() }.write(&report, |_| lines(runner, check))
    }
}

impl BotPlayed {
    fn of(runs: Runs) -> Self {
        let with = |of_stage| {
            let columns = runs.info.headline_columns().into_iter();
            columns.map(|column| (&runs.info.columns[column].key, runs.correlation(column, of_stage))).collect()
        };
        Self {
            plays: runs.plays.len(),
            median_intensity_rank: runs.ranks().into_iter().map(|ranks| Summary::of(ranks).quantile(0.5)).collect(),
            survival: runs.survival(),
            correlation_with_intensity: with(|stage| f64::from(stage.intensity as u8)),
            correlation_with_difficulty: with(|stage| stage.difficulty),
            preferences: Preferences::of(Choice::of_bots(runs)),
        }
    }
}

fn lines(CampaignRunner { campaign, stages }: &CampaignRunner, check: Option<&CurveCheck>) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, (stage, planned)) in stages.iter().zip(&campaign.plan.stages).enumerate() {
        let aim = check.map_or_else(
            || format!("{} intensity, difficulty {:.2}", stage.intensity, stage.difficulty),
            |check| check.describe(index),
        );
        lines.push(format!("Stage {}: {aim}{}", index + 1, if planned.locked.is_some() { ", locked" } else { "" }));
        let goes_by_model = |level| campaign.plan.goes_by_model(&campaign.rules_of(level));
        lines.extend(stage.levels().iter().chain(&stage.guns).map(|level| line(level, stage, goes_by_model(level))));
    }
    let correlation = check.and_then(|check| check.rank_correlation);
    lines
        .extend(correlation.map(|r| format!("The stages follow the curve with a rank correlation of {}.", rounded(r))));
    lines
}

fn line(level: &Level, stage: &Stage, goes_by_model: bool) -> String {
    let chance = level.prediction().filter(|_| goes_by_model).map(|prediction| prediction.probability(stage.intensity));
    let chance = chance.map(|chance| format!("{:.0}% {}", 100.0 * chance, stage.intensity));
    let origin = || level.recipe().map(|recipe| format!("from {recipe}"));
    let about = level.name().or(level.content.own_name()).map(str::to_owned).or(chance).or_else(origin);
    format!(
        "  {:<7} {}, seed {}{}",
        level.kind.name(),
        level.id,
        level.seed,
        about.map(|about| format!(": {about}")).unwrap_or_default()
    )
}
