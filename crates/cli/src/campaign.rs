//! The `campaign` command builds a directed run of stages, and lets the bots play it.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use levelwright_core::{Error, Named};
use levelwright_learn::stats::Summary;
use levelwright_runtime::{Campaign, Kind, Level, Plan, Recipe, Stage};
use levelwright_shooter::director::{Intensity, Source};
use levelwright_tools::directing::{CampaignRunner, Choice, Preferences, Runs, StagePlay};
use levelwright_tools::files::csv::{Line, PlayRows};
use levelwright_tools::files::{CsvResult, Opened};
use levelwright_tools::project::Project;
use serde::Serialize;

use super::args::{BatchArgs, PlayArgs, RecipeArgs, ReportArgs};
use super::output::{Output, Writes};
use super::{Stop, load, log};

#[derive(Args)]
pub(crate) struct CampaignArgs {
    #[command(flatten)]
    pub recipe: RecipeArgs,
    #[command(flatten)]
    pub batch: BatchArgs,
    /// The intensities to repeat. The default is low,medium,high
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true, value_parser = crate::args::intensity())]
    pub rhythm: Vec<Intensity>,
    /// What the first stages multiply the recipe's difficulty by. After the last it rises by a ninth every third stage
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub difficulty: Vec<f64>,
    /// The recipe that guns are drawn from. The default is the project's, or else the preset `gun`
    #[arg(long, value_name = "RECIPE")]
    pub guns: Option<PathBuf>,
    /// How many dungeons the director picks each one from. The default is 25
    #[arg(long, value_name = "N")]
    pub pool: Option<u32>,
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
    director: &'a Source,
    stages: Vec<StageReport<L>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bot_played: Option<BotPlayed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    peoples_preferences: Option<Preferences>,
}

#[derive(Serialize)]
struct StageReport<L> {
    /// The number of the stage, counting from 1.
    stage: usize,
    intensity: Intensity,
    difficulty: f64,
    dungeons: Vec<L>,
    guns: Vec<L>,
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
    let is_ladder = match &opened {
        Opened::Project(opened) => args.recipe.pick(&opened.project, "")?.recipe.kind() == Kind::Npc,
        Opened::Recipe(recipe) => recipe.kind() == Kind::Npc,
        other => matches!(other, Opened::Grammar(_)),
    };
    if is_ladder {
        let recipe = args.recipe.apply(args.recipe.recipe_in(opened, path, "")?, args.batch.first_seed())?;
        return super::ladder::ladder(recipe, args);
    }
    if args.easings {
        return Err(Stop::Usage("--easings is for a recipe of NPCs".to_owned()));
    }
    if !args.playtest && (args.play.runs.is_some() || !args.play.bots.is_empty()) {
        return Err(Stop::Usage("--bot and --runs need --playtest".to_owned()));
    }
    let (campaign, project) = args.load(opened)?;
    load::log_director_source(&campaign.dungeons)?;
    let runner = CampaignRunner::build(campaign.into(), crate::run::cancel())?;
    let CampaignRunner { campaign, stages } = &runner;
    for (number, stage) in (1..).zip(stages).filter(|(_, stage)| stage.misses() > 0) {
        let (misses, wanted) = (stage.misses(), stage.intensity.name());
        log(format_args!(
            "warning: stage {number}: {misses} of its pools had no dungeon predicted {wanted}, so the nearest was taken"
        ));
    }

    let (recipe, output) = (&campaign.dungeons, args.batch.output.as_deref());
    let info = recipe.schema().own_play().ok_or_else(|| recipe.schema().not_played())?;
    if args.playtest && recipe.simulator().is_some() {
        log(
            "note: our own bots play a campaign, and not the simulator, since they carry guns and upgrades from stage to stage",
        );
    }
    let bots = if args.playtest { args.play.chosen(info)? } else { Vec::new() };
    let round = |run| runner.play_round(&bots, run, crate::run::cancel());
    if args.playtest && !args.json {
        let (rows, mut output) =
            (PlayRows::of_own_game(recipe)?, Output::open(output, Writes::Csv(CsvResult::CampaignPlays))?);
        let mut header = Line::default();
        ["stage", "intended", "first_life", "gun_id"].into_iter().fold(&mut header, Line::value);
        output.write(&rows.header_after(header))?;
        for run in 0..args.play.runs() {
            for StagePlay { stage: stage_index, bot, dungeon, gun, is_first_life, results, .. } in round(run)? {
                let (stage, mut line) = (&stages[stage_index], Line::default());
                line.value(stage_index + 1)
                    .value(stage.intensity.name())
                    .value(u8::from(is_first_life))
                    .value(stage.guns[gun].id);
                output.write(&rows.row_after(line, &stage.dungeons[dungeon], &info.bots[bot], run, &results))?;
            }
        }
        return output.finish();
    }

    let plays = (0..args.play.runs()).map(round).collect::<Result<Vec<_>, _>>()?.concat();
    let picks = project.iter().flat_map(|project| project.plays.iter()).filter_map(|play| Choice::of_person(play));
    let report = Report {
        seed: campaign.plan.seed,
        pool: campaign.plan.pool,
        director: &recipe.directed()?.0.source,
        stages: (1..)
            .zip(stages)
            .map(|(number, stage)| StageReport {
                stage: number,
                intensity: stage.intensity,
                difficulty: stage.difficulty,
                dungeons: stage.dungeons.iter().map(Level::to_file).collect(),
                guns: stage.guns.iter().map(Level::to_file).collect(),
            })
            .collect(),
        bot_played: args.playtest.then(|| BotPlayed::of(runner.runs(&plays))),
        peoples_preferences: Some(Preferences::of(picks)).filter(|preferences| preferences.picks > 0),
    };
    ReportArgs { json: args.json, output: args.batch.output.clone() }.write(&report, |_| lines(stages))
}

impl CampaignArgs {
    /// Loads the project's campaign or the default one, and applies the flags.
    fn load(&self, opened: Opened) -> Result<(Campaign, Option<Project>), Error> {
        let path = &self.recipe.recipe;
        let project = if let Opened::Project(opened) = &opened { Some(opened.project.clone()) } else { None };
        let planned = project
            .as_ref()
            .map(|project| self.recipe.pick(project, "").map(|slot| project.campaign_of(slot)))
            .transpose()?;
        let guns = match &self.guns {
            Some(path) => match load::open(path)? {
                Opened::Recipe(recipe) => recipe,
                other => {
                    return Err(Error::invalid(format!("this is a {}, where --guns needs a recipe", other.noun()))
                        .in_file(path));
                }
            },
            None => planned.as_ref().map_or_else(|| Recipe::new(Kind::Gun), |planned| planned.guns.clone()),
        };
        let dungeons = self.recipe.apply(self.recipe.recipe_in(opened, path, "")?, self.batch.first_seed())?;
        let mut campaign = Campaign::new(dungeons, guns, 0)?;
        let plan = planned.map(|planned| planned.plan).unwrap_or_default();
        let count = self
            .batch
            .count
            .map_or(plan.stages.len().max(self.difficulty.len()).max(self.rhythm.len()), |count| count as usize);
        if count > Plan::MAX_STAGES {
            return Err(Error::invalid(format!("{count} stages are past the limit of {}", Plan::MAX_STAGES)));
        }
        campaign.plan =
            Plan { seed: self.batch.seed.unwrap_or(plan.seed), pool: self.pool.unwrap_or(plan.pool), ..plan };
        campaign.set_rhythm(&self.rhythm);
        campaign.plan.resize(count);

        let mut curve = campaign.plan.clone();
        curve.resize(self.difficulty.len());
        curve.stages.iter_mut().zip(&self.difficulty).for_each(|(stage, &difficulty)| stage.difficulty = difficulty);
        for (index, stage) in campaign.plan.stages.iter_mut().enumerate().filter(|_| !self.difficulty.is_empty()) {
            stage.difficulty = curve.stage(index).difficulty;
        }
        campaign.plan.validate()?;
        Ok((campaign, project))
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

fn lines(stages: &[Arc<Stage>]) -> Vec<String> {
    let mut lines = Vec::new();
    for (number, stage) in (1..).zip(stages) {
        lines.push(format!("Stage {number}: {} intensity, difficulty {:.2}", stage.intensity.name(), stage.difficulty));
        for level in &stage.dungeons {
            let chance = level.prediction().map_or(0.0, |prediction| 100.0 * prediction.probability(stage.intensity));
            lines.push(format!("  dungeon {}, seed {}: {chance:.0}% {}", level.id, level.seed, stage.intensity.name()));
        }
        lines.extend(stage.guns.iter().map(|level| {
            format!("  gun     {}, seed {}: {}", level.id, level.seed, level.content.own_name().unwrap_or(""))
        }));
    }
    lines
}
