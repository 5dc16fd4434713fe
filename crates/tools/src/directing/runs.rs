//! Bots playing a campaign through, and what their plays say about it.

use std::sync::Arc;

use levelwright_core::{Cancel, Error, Key, PlayInfo, PlaySeed, Stream, Table};
use levelwright_learn::stats::correlation;
use levelwright_runtime::{Campaign, Level, Recipe, Stage};
use levelwright_shooter::arena::{Arena, Outcome, PLAYER_TABLE};
use levelwright_shooter::armoury;
use levelwright_shooter::bots::{Character, Style};
use levelwright_shooter::director::ranks_within;
use levelwright_shooter::game::Game;
use levelwright_shooter::gun::Gun;
use rayon::prelude::*;

#[derive(Clone)]
pub struct StagePlay {
    pub stage: usize,
    pub bot: usize,
    pub run: u32,
    /// Places among the stage's offers.
    pub dungeon: usize,
    pub gun: usize,
    /// Whether the bot had completed every stage before this one.
    pub is_first_life: bool,
    /// With the gun and the upgrades that it was played with.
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

/// The recipe with its player holding `gun`.
pub fn equipped(recipe: &Recipe, gun: Option<&Gun>) -> Result<Recipe, Error> {
    recipe.tables().find_table(&armoury::TABLE.key)?;
    with_table(recipe, armoury::with_chosen_gun(recipe.tables().table(&armoury::TABLE), gun))
}

/// The recipe with its player as `arena` left them.
pub fn carried_over(recipe: &Recipe, arena: &Arena) -> Result<Recipe, Error> {
    with_table(recipe, arena.carry_over(recipe.tables().table(&PLAYER_TABLE)))
}

/// A campaign with its stages built. The command line and the editor both run a campaign through this.
#[derive(Clone)]
pub struct CampaignRunner {
    pub campaign: Arc<Campaign>,
    pub stages: Vec<Arc<Stage>>,
}

impl CampaignRunner {
    /// Builds every planned stage. An error is that of the first stage which has one.
    pub fn build(campaign: Arc<Campaign>, cancel: &Cancel) -> Result<Self, Error> {
        let build = |index| campaign.build_stage(index, cancel).map(Arc::new);
        let built: Vec<_> = (0..campaign.plan.stages.len()).into_par_iter().map(build).collect();
        Ok(Self { stages: built.into_iter().collect::<Result<_, _>>()?, campaign })
    }

    /// Lets each of `bots` play the campaign through once.
    pub fn play_round(&self, bots: &[usize], run: u32, cancel: &Cancel) -> Result<Vec<StagePlay>, Error> {
        let play = |&bot| play_through(&self.campaign.dungeons, &self.stages, bot, run, cancel);
        Ok(bots.par_iter().map(play).collect::<Result<Vec<_>, _>>()?.concat())
    }

    pub fn runs<'a>(&'a self, plays: &'a [StagePlay]) -> Runs<'a> {
        let about = self.campaign.dungeons.schema().play.as_ref().expect("a campaign's dungeons are played");
        Runs { about, stages: &self.stages, plays }
    }
}

/// One bot's way through the stages. A death would end a campaign; so that the late stages are played
/// too, the bot then starts the next one afresh.
fn play_through(
    recipe: &Recipe,
    stages: &[Arc<Stage>],
    bot: usize,
    run: u32,
    cancel: &Cancel,
) -> Result<Vec<StagePlay>, Error> {
    let character = Game::new(recipe.tables())?.character(bot);
    let (mut carried, mut is_first_life, mut plays) = (recipe.clone(), true, Vec::new());
    for (place, stage) in stages.iter().enumerate().take_while(|_| !cancel.is_cancelled()) {
        let stream = Stream::new(run).branch(const { Key::new("picks") }).nth(place).nth(bot);
        let [dungeon, gun] = pick(character, stage, stream);
        let (level, armed) = (&stage.dungeons[dungeon], equipped(&carried, stage.guns[gun].content.as_gun())?);
        let content = level.content.as_dungeon().expect("a stage offers dungeons");
        let end = Game::new(armed.tables())?.run(content, bot, PlaySeed { seed: level.seed, run }, cancel, |_, _| {});
        let goes_on = end.outcome == Some(Outcome::Completed);
        carried = if goes_on { carried_over(&armed, &end)? } else { recipe.clone() };
        plays.push(StagePlay {
            stage: place,
            bot,
            run,
            dungeon,
            gun,
            is_first_life,
            recipe: armed.into(),
            results: end.report().to_vec(),
        });
        is_first_life &= goes_on;
    }
    Ok(plays)
}

/// As often as it leads a target, a bot picks the dungeon that suits its style and the gun that lands
/// the most at five tiles. Otherwise it picks at random.
fn pick(character: Character, stage: &Stage, mut stream: Stream) -> [usize; 2] {
    let (liking, sign) = match character.style {
        Style::Rusher => ("path_length", -1.0),
        Style::Explorer => ("floor_percent", 1.0),
        Style::Fighter => ("enemies", 1.0),
    };
    [(&stage.dungeons, liking, sign), (&stage.guns, "effective_dps_mid", 1.0)].map(
        |(offers, key, sign): (&Vec<Level>, _, f64)| {
            let worth = |&place: &usize| sign * offers[place].metric(key).unwrap_or(0.0);
            let best = (0..offers.len()).max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or(0);
            if stream.chance(character.leading) { best } else { stream.below(offers.len() as u64) as usize }
        },
    )
}

/// The bots' plays of a campaign.
#[derive(Clone, Copy)]
pub struct Runs<'a> {
    pub about: &'a PlayInfo,
    pub stages: &'a [Arc<Stage>],
    pub plays: &'a [StagePlay],
}

impl Runs<'_> {
    /// For each stage, the rank of each completed play's intensity score among that bot's, from 0 to 1.
    pub fn ranks(self) -> Vec<Vec<f64>> {
        let column = self.about.find_column("intensity_score").unwrap_or(0);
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

    /// For each stage, the share of runs that completed it and every stage before it.
    pub fn survival(self) -> Vec<f64> {
        let at = |stage: usize| self.plays.iter().filter(move |play| play.stage == stage);
        let alive = |stage| {
            at(stage).filter(|play| play.is_first_life && play.is_completed()).count() as f64
                / at(stage).count().max(1) as f64
        };
        (0..self.stages.len()).map(alive).collect()
    }

    /// Pearson's r of a column with something about the stage, over all the plays.
    pub fn correlation(self, column: usize, of_stage: fn(&Stage) -> f64) -> Option<f64> {
        correlation(self.plays.iter().map(|play| [of_stage(&self.stages[play.stage]), play.results[column]]))
    }
}
