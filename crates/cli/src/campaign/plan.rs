//! The flags that change a campaign's plan.

use std::path::PathBuf;

use clap::Args;
use levelwright_core::{Error, Problem, is_same_name};
use levelwright_runtime::{Intensity, Kind, Level, Method, Plan, Recipe, StagePlan, StageSource};
use levelwright_tools::directing::usual_span;
use levelwright_tools::project::Project;

use crate::args::{BatchArgs, intensity};
use crate::directed::method;
use crate::{Stop, log, run};

#[derive(Args, Default, PartialEq)]
pub(crate) struct PlanArgs {
    /// The intensities to repeat. The default is low,medium,high
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true, value_parser = intensity())]
    rhythm: Vec<Intensity>,
    /// What the first stages multiply the recipe's difficulty by. After the last it rises by a ninth every third stage
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    difficulty: Vec<f64>,
    /// Follow a curve of any metric, as in novice.deaths=1..8 or novice.deaths=1,2,4,3,8. A key alone rises over what the recipe usually gives
    #[arg(long, value_name = "KEY[=POINTS]", conflicts_with = "rhythm", value_parser = parse_curve)]
    pub curve: Option<Curve>,
    /// The recipe that guns are drawn from. The default is the project's, or else the preset `gun`
    #[arg(long, value_name = "RECIPE", conflicts_with = "save")]
    pub guns: Option<PathBuf>,
    /// How many levels the director picks each one from. The default is 25
    #[arg(long, value_name = "N")]
    pool: Option<u32>,
    /// How many levels a stage offers. The default is 3 for a rhythm, and 1 for a curve
    #[arg(long, value_name = "N")]
    offers: Option<u32>,
    /// Pick for an intensity by letting the bots play, or by the learned model alone
    #[arg(long = "pick-by", ignore_case = true, value_parser = method())]
    method: Option<Method>,
    /// Pick for one bot, for all whose names have a word such as novice, or for all `bots`
    #[arg(long = "for", value_name = "BOT")]
    bot: Option<String>,
    /// Draw a stage from another of the project's recipes, or make it a kept level, as in 3=Crypt
    #[arg(long, value_name = "STAGE=NAME", value_parser = parse_for_stage)]
    stage: Vec<ForStage>,
    /// Offer kept guns at a stage, as in 3=Hornet,Mule. With no name it draws its guns again
    #[arg(long, value_name = "STAGE=A,B", value_parser = parse_for_stage)]
    stage_guns: Vec<ForStage>,
    /// Draw these stages again
    #[arg(long, value_name = "STAGE", value_delimiter = ',')]
    reroll: Vec<usize>,
    /// Move a stage with its levels, as in 5=2. This comes after the flags above, and before --lock
    #[arg(long = "move", value_name = "FROM=TO", value_parser = parse_for_stage)]
    moves: Vec<ForStage>,
    /// Lock these stages, so that nothing changes them
    #[arg(long, value_name = "STAGE", value_delimiter = ',', requires = "save")]
    pub lock: Vec<usize>,
    /// Unlock these stages, before anything else
    #[arg(long, value_name = "STAGE", value_delimiter = ',')]
    unlock: Vec<usize>,
    /// Store the campaign in the project
    #[arg(long)]
    pub save: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Curve {
    key: String,
    points: Vec<f64>,
    /// Whether there is a point for each stage, unless the number of stages is given.
    is_list: bool,
}

#[derive(Clone, PartialEq)]
struct ForStage {
    /// The number of the stage, counting from 1.
    number: usize,
    value: String,
}

fn parse_curve(text: &str) -> Result<Curve, String> {
    let Some((key, points)) = text.split_once('=') else {
        return Ok(Curve { key: text.to_owned(), points: Vec::new(), is_list: false });
    };
    let number = |word: &str| {
        word.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or(format!("`{word}` is no number"))
    };
    let is_list = !points.contains("..") && points.contains(',');
    let points = points.split(if is_list { "," } else { ".." }).map(number).collect::<Result<_, _>>()?;
    Ok(Curve { key: key.to_owned(), points, is_list })
}

fn parse_for_stage(text: &str) -> Result<ForStage, &'static str> {
    let parsed = text.split_once('=').and_then(|(number, value)| Some((number.trim().parse().ok()?, value.trim())));
    parsed
        .map(|(number, value)| ForStage { number, value: value.to_owned() })
        .ok_or("it needs a stage's number and an equals sign")
}

/// Returns the index of the stage with this number.
pub(super) fn index_of(plan: &Plan, number: usize) -> Result<usize, Problem> {
    let allowed = format!("a number from 1 to {}", plan.stages.len());
    let index = number.checked_sub(1).filter(|&index| index < plan.stages.len());
    index.ok_or_else(|| Problem::NotAllowed { key: "stage".to_owned(), found: number.to_string(), allowed })
}

fn unlocked(plan: &mut Plan, number: usize) -> Result<&mut StagePlan, Problem> {
    let index = index_of(plan, number)?;
    let locked = || Problem::Invalid(format!("stage {number} is locked: add `--unlock {number}` to change it"));
    Some(&mut plan.stages[index]).filter(|stage| stage.locked.is_none()).ok_or_else(locked)
}

impl PlanArgs {
    /// Applies the flags to the plan of `recipe`, which in a project is called `name`.
    pub(super) fn apply(
        &self,
        mut plan: Plan,
        recipe: &Recipe,
        name: &str,
        project: Option<&Project>,
        batch: &BatchArgs,
    ) -> Result<Plan, Stop> {
        for &number in &self.unlock {
            let index = index_of(&plan, number)?;
            plan.stages[index].locked = None;
        }
        (plan.seed, plan.pool) = (batch.seed.unwrap_or(plan.seed), self.pool.unwrap_or(plan.pool));
        plan.by = self.method.unwrap_or(plan.by);
        if let Some(bot) = &self.bot {
            plan.player = if is_same_name(bot, "bots") { String::new() } else { bot.clone() };
        }
        self.shape(&mut plan, recipe, batch)?;
        if self.method == Some(Method::Model) && (plan.has_curve() || !plan.player.is_empty()) {
            return Err(Stop::Usage(
                "the model knows only intensity, so --pick-by model cannot go with a curve or a bot".to_owned(),
            ));
        }
        let names_its_bots = plan.has_curve() && !recipe.find_aimed_metric(&plan.metric)?.is_of_any_bot();
        if names_its_bots && self.bot.is_some() && !plan.player.is_empty() {
            return Err(Stop::Usage(format!("`{}` does not depend on who is given by --for", plan.metric)));
        }
        plan.offers = self.offers.unwrap_or(plan.offers);

        let project = || {
            project.ok_or_else(|| {
                Stop::Usage("--stage and --stage-guns name what a project holds, so they need one".to_owned())
            })
        };
        for ForStage { number, value } in &self.stage {
            let is_own = is_same_name(value, name);
            unlocked(&mut plan, *number)?.source =
                if is_own { StageSource::Own } else { find_source(project()?, value)? };
        }
        for ForStage { number, value } in &self.stage_guns {
            let guns: Vec<&Level> = project()?.kept.of_kind(Kind::Gun).map(|gun| &**gun).collect();
            let find = |name| {
                let unknown = || Problem::unknown("kept gun", name, guns.iter().map(|gun| &*gun.name));
                guns.iter().find(|gun| is_called(gun, name)).map(|gun| gun.id).ok_or_else(unknown)
            };
            unlocked(&mut plan, *number)?.guns =
                levelwright_core::listed_names(value).map(find).collect::<Result<_, _>>()?;
        }
        for &number in &self.reroll {
            let stage = unlocked(&mut plan, number)?;
            stage.rerolls = stage.rerolls.wrapping_add(1);
        }
        for ForStage { number, value } in &self.moves {
            let to =
                value.parse().map_err(|_| Stop::Usage(format!("--move needs two numbers, and `{value}` is none")))?;
            plan.move_stage(index_of(&plan, *number)?, index_of(&plan, to)?);
        }
        plan.validate()?;
        Ok(plan)
    }

    /// Sets the number of stages, and their rhythm or curve and their difficulty.
    fn shape(&self, plan: &mut Plan, recipe: &Recipe, batch: &BatchArgs) -> Result<(), Error> {
        let listed = self.curve.as_ref().filter(|curve| curve.is_list).map(|curve| curve.points.len());
        let least = plan.stages.len().max(self.difficulty.len()).max(self.rhythm.len());
        let count = batch.count.map(|count| count as usize).or(listed).unwrap_or(least);
        if count > Plan::MAX_STAGES {
            return Err(Error::invalid(format!("{count} stages are past the limit of {}", Plan::MAX_STAGES)));
        }
        if self.save && count < plan.fewest_stages() {
            let number = plan.fewest_stages();
            return Err(Error::invalid(format!(
                "{count} stages would leave out stage {number}, which is locked: add `--unlock {number}`"
            )));
        }
        plan.set_rhythm(&self.rhythm);
        plan.resize(count);
        if let Some(Curve { key, points, .. }) = &self.curve {
            plan.set_metric(&recipe.find_aimed_metric(key)?.metric.key);
            plan.set_curve(points);
            if points.is_empty() {
                let span = usual_span(recipe, key, &plan.player, run::cancel())?;
                plan.set_rising_curve(span);
                let [low, high] = [span.low, span.high].map(levelwright_core::rounded);
                log(format_args!("Eight in ten of the recipe's levels have a `{}` from {low} to {high}.", plan.metric));
            }
        }
        let mut given = plan.clone();
        given.resize(self.difficulty.len());
        given.stages.iter_mut().zip(&self.difficulty).for_each(|(stage, &difficulty)| stage.difficulty = difficulty);
        for (index, stage) in plan
            .stages
            .iter_mut()
            .enumerate()
            .filter(|(_, stage)| !self.difficulty.is_empty() && stage.locked.is_none())
        {
            stage.difficulty = given.stage(index).difficulty;
        }
        Ok(())
    }
}

fn is_called(level: &Level, name: &str) -> bool {
    is_same_name(&level.name, name) || name.parse().is_ok_and(|id| level.id == id)
}

/// A recipe goes before a kept level of the same name, which can be given by its id.
fn find_source(project: &Project, name: &str) -> Result<StageSource, Problem> {
    let (recipes, levels) = (project.slots.iter().map(|slot| &*slot.name), project.kept.levels());
    let recipe = project.find_slot(name).map(|slot| StageSource::Recipe(project.slots[slot].name.clone()));
    let kept = || levels.iter().find(|level| is_called(level, name)).map(|level| StageSource::Kept(level.id));
    let unknown =
        || Problem::unknown("recipe or kept level", name, recipes.chain(levels.iter().map(|level| &*level.name)));
    recipe.or_else(kept).ok_or_else(unknown)
}
