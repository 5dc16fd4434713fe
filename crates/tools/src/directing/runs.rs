//! Lets bots play a campaign through, and summarises their plays.

use std::sync::{Arc, Mutex, PoisonError};

use levelwright_core::{Cancel, Error, Key, PlayInfo, PlaySeed, Stream, Table};
use levelwright_learn::stats::correlation;
use levelwright_runtime::{Campaign, Level, Recipe, Stage};
use levelwright_shooter::arena::{Arena, Outcome, PLAYER_TABLE};
use levelwright_shooter::bots::{Character, Style};
use levelwright_shooter::director::ranks_within;
use levelwright_shooter::game::Game;
use levelwright_shooter::gun::Gun;
use levelwright_shooter::gun_table;
use rayon::prelude::*;

#[derive(Clone)]
pub struct StagePlay {
    pub stage: usize,
    pub bot: usize,
    pub run: u32,
    /// `dungeon` and `gun` are indices into the stage's dungeons and guns.
    pub dungeon: usize,
    pub gun: usize,
    /// Whether the bot had completed every stage before this one.
    pub is_first_life: bool,
    /// The recipe, including the gun and the upgrades that the stage was played with.
    pub recipe: Arc<Recipe>,
    pub results: Vec<f64>,
}

impl StagePlay {
    pub fn is_completed(&self) -> bool {
        self.results[0] == 1.0
    }
}

fn with_table(recipe: &Recipe, table: Table) -> Result<Recipe, Error> {
    let mut recipe = recipe.clone();
    recipe.set_table(recipe.tables().find_table(&table.schema.key)?, table)?;
    Ok(recipe)
}

/// Returns the recipe with its player holding `gun`.
pub fn equipped(recipe: &Recipe, gun: Option<&Gun>) -> Result<Recipe, Error> {
    recipe.tables().find_table(&gun_table::TABLE.key)?;
    with_table(recipe, gun_table::with_chosen_gun(recipe.tables().table(&gun_table::TABLE), gun))
}

/// Returns the recipe with its player in the state in which `arena` ended.
pub fn carried_over(recipe: &Recipe, arena: &Arena) -> Result<Recipe, Error> {
    with_table(recipe, arena.carry_over(recipe.tables().table(&PLAYER_TABLE)))
}

/// Returns a stage's recipe with the player and the bots of `carried`, which is the recipe of the stage before.
pub fn with_player_of(recipe: &Recipe, carried: &Recipe) -> Result<Recipe, Error> {
    let tables = carried.tables().iter().filter(|table| [&*PLAYER_TABLE.key, "bots"].contains(&&*table.schema.key));
    let mut others = tables.filter(|table| !recipe.tables().iter().any(|own| own == *table));
    others.try_fold(recipe.clone(), |recipe, table| with_table(&recipe, table.clone()))
}

/// A campaign with its stages built. The command line and the editor both run a campaign through this.
#[derive(Clone)]
pub struct CampaignRunner {
    pub campaign: Arc<Campaign>,
    pub stages: Vec<Arc<Stage>>,
}

/// A campaign with those of its stages that are built so far.
#[derive(Clone)]
pub struct PartlyBuilt {
    pub campaign: Arc<Campaign>,
    pub stages: Vec<Option<Arc<Stage>>>,
}

/// A stage takes hundreds of plays, and the Campaign page, the review and the export all ask for it. The latest is first.
static RECENT: Mutex<Vec<PartlyBuilt>> = Mutex::new(Vec::new());

fn remember(built: PartlyBuilt) {
    const MOST: usize = 6;
    let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    recent.retain(|known| known.campaign != built.campaign);
    recent.insert(0, built);
    recent.truncate(MOST);
}

impl PartlyBuilt {
    /// Takes from the campaigns that were built last each stage that is sure to be the same.
    pub fn new(campaign: Arc<Campaign>) -> Self {
        let recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let known_to = |Self { campaign: old, stages }: &Self, index: usize| {
            let mut others = std::iter::once(index).chain(0..stages.len());
            others.find_map(|other| stages.get(other)?.clone().filter(|_| campaign.has_same_stage(index, old, other)))
        };
        let known = |index| recent.iter().find_map(|earlier| known_to(earlier, index));
        Self { stages: (0..campaign.planned_stages()).map(known).collect(), campaign }
    }

    /// Builds the other stages, and calls `progress` after each. If several fail, it returns the error of the first.
    pub fn finish(self, cancel: &Cancel, progress: impl Fn(&Self) + Sync) -> Result<CampaignRunner, Error> {
        let so_far = Mutex::new(self.clone());
        let build = |(index, known): (usize, &Option<Arc<Stage>>)| {
            known.clone().map(Ok).unwrap_or_else(|| {
                let stage = Arc::new(self.campaign.build_stage(index, cancel)?);
                cancel.check()?;
                let mut so_far = so_far.lock().unwrap_or_else(PoisonError::into_inner);
                so_far.stages[index] = Some(stage.clone());
                progress(&so_far);
                Ok(stage)
            })
        };
        let built: Vec<Result<_, Error>> = self.stages.par_iter().with_max_len(1).enumerate().map(build).collect();
        remember(so_far.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok(CampaignRunner { stages: built.into_iter().collect::<Result<_, _>>()?, campaign: self.campaign })
    }
}

impl CampaignRunner {
    /// Builds every planned stage.
    pub fn build(campaign: Arc<Campaign>, cancel: &Cancel) -> Result<Self, Error> {
        PartlyBuilt::new(campaign).finish(cancel, |_| {})
    }

    /// Whether the bots can play the campaign through with one character, which takes dungeons at every stage.
    pub fn is_of_dungeons(&self) -> bool {
        self.campaign.recipe.director().is_some() && self.stages.iter().all(|stage| !stage.guns.is_empty())
    }

    /// Lets each of `bots` play a campaign [of dungeons](Self::is_of_dungeons) through once.
    pub fn play_round(&self, bots: &[usize], run: u32, cancel: &Cancel) -> Result<Vec<StagePlay>, Error> {
        let play = |&bot| play_through(&self.campaign, &self.stages, bot, run, cancel);
        Ok(bots.par_iter().map(play).collect::<Result<Vec<_>, _>>()?.concat())
    }

    pub fn runs<'a>(&'a self, plays: &'a [StagePlay]) -> Runs<'a> {
        let info = self.campaign.recipe.schema().own_play().expect("a campaign's dungeons are played");
        Runs { info, stages: &self.stages, plays }
    }
}

/// Plays one bot through the stages. A death would end a real campaign, but here the bot starts the next stage afresh,
/// so that the late stages are played too.
fn play_through(
    campaign: &Campaign,
    stages: &[Arc<Stage>],
    bot: usize,
    run: u32,
    cancel: &Cancel,
) -> Result<Vec<StagePlay>, Error> {
    let recipe = &campaign.recipe;
    let character = Game::new(recipe.tables())?.character(bot);
    let (mut carried, mut is_first_life, mut plays) = (recipe.clone(), true, Vec::new());
    for (index, stage) in stages.iter().enumerate().take_while(|_| !cancel.is_cancelled()) {
        let stream = Stream::new(run).branch(const { Key::new("picks") }).nth(index).nth(bot);
        let [dungeon, gun] = pick(character, stage, stream);
        let level = &stage.dungeons[dungeon];
        let armed = equipped(&with_player_of(&campaign.rules_of(level), &carried)?, stage.guns[gun].content.as_gun())?;
        let content = level.content.as_dungeon().expect("a stage offers dungeons");
        let end = Game::new(armed.tables())?.run(content, bot, PlaySeed { seed: level.seed, run }, cancel, |_, _| {});
        let is_completed = end.outcome == Some(Outcome::Completed);
        carried = if is_completed { carried_over(&armed, &end)? } else { recipe.clone() };
        plays.push(StagePlay {
            stage: index,
            bot,
            run,
            dungeon,
            gun,
            is_first_life,
            recipe: armed.into(),
            results: end.report().to_vec(),
        });
        is_first_life &= is_completed;
    }
    Ok(plays)
}

/// Picks a dungeon and a gun. With the probability `character.leading`, the bot takes the dungeon that suits its style,
/// and likewise the gun that deals the most damage at five tiles. Otherwise it picks at random.
fn pick(character: Character, stage: &Stage, mut stream: Stream) -> [usize; 2] {
    let (preferred_metric, sign) = match character.style {
        Style::Rusher => ("path_length", -1.0),
        Style::Explorer => ("floor_percent", 1.0),
        Style::Fighter => ("enemies", 1.0),
    };
    [(&stage.dungeons, preferred_metric, sign), (&stage.guns, "effective_dps_mid", 1.0)].map(
        |(levels, key, sign): (&Vec<Level>, _, f64)| {
            let score = |&index: &usize| sign * levels[index].metric(key).unwrap_or(0.0);
            let best = (0..levels.len()).max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(0);
            if stream.chance(character.leading) { best } else { stream.below(levels.len() as u64) as usize }
        },
    )
}

/// The bots' plays of a campaign.
#[derive(Clone, Copy)]
pub struct Runs<'a> {
    pub info: &'a PlayInfo,
    pub stages: &'a [Arc<Stage>],
    pub plays: &'a [StagePlay],
}

impl Runs<'_> {
    /// Returns, for each stage, the rank from 0 to 1 of each completed play's intensity score among its bot's plays.
    pub fn ranks(self) -> Vec<Vec<f64>> {
        let column = self.info.find_column("intensity_score").unwrap_or(0);
        let completed: Vec<&StagePlay> = self.plays.iter().filter(|play| play.is_completed()).collect();
        let (bots, scores): (Vec<u32>, Vec<f64>) =
            completed.iter().map(|play| (play.bot as u32, play.results[column])).unzip();
        let mut ranks = vec![Vec::new(); self.stages.len()];
        completed
            .iter()
            .zip(ranks_within(&bots, &vec![1.0; bots.len()], &scores))
            .for_each(|(play, rank)| ranks[play.stage].push(rank));
        ranks
    }

    /// Returns, for each stage, the share of runs that completed it and every stage before it.
    pub fn survival(self) -> Vec<f64> {
        let at = |stage: usize| self.plays.iter().filter(move |play| play.stage == stage);
        let alive = |stage| {
            at(stage).filter(|play| play.is_first_life && play.is_completed()).count() as f64
                / at(stage).count().max(1) as f64
        };
        (0..self.stages.len()).map(alive).collect()
    }

    /// Returns Pearson's r between a result column and a property of the stage, over all the plays.
    pub fn correlation(self, column: usize, of_stage: fn(&Stage) -> f64) -> Option<f64> {
        correlation(self.plays.iter().map(|play| [of_stage(&self.stages[play.stage]), play.results[column]]))
    }
}
