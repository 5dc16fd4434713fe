//! Simulates bots on a recipe's ladder of NPC fights, and counts how often its grammar picks each alternative.

use levelwright_core::{Cancel, Error, Problem};
use levelwright_rpg::{Adjustment, Bot, Climb, ClimbRequest, Curve, Easing, NpcGenerator, Picks, Pin, Standing, Tally};
use levelwright_runtime::Recipe;
use serde::Serialize;

use crate::explore::{Seeds, sweep};

/// The difficulty curve under which a bot climbs a ladder. Each bot climbs them in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CurveKind {
    Adjusted,
    Fixed,
    /// The curve is adjusted with this easing instead of the recipe's own.
    Eased(Easing),
}

pub struct Ladders<'a> {
    recipe: &'a Recipe,
    pub generator: NpcGenerator,
    bots: Vec<Bot>,
    curve_kinds: Vec<CurveKind>,
}

/// The statistics of the bots' climbs. No figure in it comes from people.
#[derive(Clone, Debug, Serialize)]
pub struct LadderReport {
    pub seed: u32,
    pub runs: usize,
    pub fights: u32,
    pub patience: u32,
    /// The target win rate is in percent, and 0 means that there is no target.
    pub target_win_rate: u32,
    pub bot_played: Vec<BotReport>,
}

#[derive(Clone, Debug, Serialize)]
pub struct BotReport {
    pub bot: Bot,
    pub adjusted: Standing,
    pub fixed: Standing,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub easings: Vec<EasingReport>,
}

#[derive(Clone, Debug, Serialize)]
pub struct EasingReport {
    pub easing: Easing,
    pub formula: String,
    #[serde(flatten)]
    pub standing: Standing,
}

impl CurveKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Adjusted => "adjusted",
            Self::Fixed => "fixed",
            Self::Eased(easing) => Easing::NAMES[easing as usize],
        }
    }
}

impl<'a> Ladders<'a> {
    pub fn new(recipe: &'a Recipe, bots: Vec<Bot>, compares_easings: bool) -> Result<Self, Error> {
        let generator = recipe.generator::<NpcGenerator>()?;
        generator.compiled().map_err(|error| Error::invalid(generator.own.rulebook.describe(&error)))?;
        if recipe.schema().play.is_none() {
            return Err(Error::invalid("this grammar makes no NPCs, so it has no battle and no ladder"));
        }
        let easings = Easing::ALL.iter().filter(|_| compares_easings).copied().map(CurveKind::Eased);
        Ok(Self {
            recipe,
            generator,
            bots,
            curve_kinds: [CurveKind::Adjusted, CurveKind::Fixed].into_iter().chain(easings).collect(),
        })
    }

    pub fn tracks(&self) -> impl Iterator<Item = (Bot, CurveKind)> {
        self.bots.iter().flat_map(|&bot| self.curve_kinds.iter().map(move |&curve_kind| (bot, curve_kind)))
    }

    /// Returns one climb for each of [`Self::tracks`], using the parameter values that `seed` draws.
    pub fn climbs(&self, seed: u32, cancel: &Cancel) -> Vec<Climb> {
        let (params, pins) = (&self.recipe.npc_params(&self.generator, seed), self.recipe.pins.of::<Pin>());
        let climb = |(bot, curve_kind)| {
            let curve = match curve_kind {
                CurveKind::Adjusted => Curve::Adjusted(params.adjustment),
                CurveKind::Fixed => Curve::Fixed,
                CurveKind::Eased(easing) => {
                    Curve::Adjusted(Adjustment { easing, target_win_rate: 0, ..params.adjustment })
                }
            };
            self.generator.climb(&ClimbRequest { params, pins, bot, curve }, cancel)
        };
        self.tracks().map(climb).collect()
    }

    /// Climbs the ladders for every seed. `progress` receives the report so far after each batch.
    pub fn survey(
        &self,
        seeds: Seeds,
        cancel: &Cancel,
        mut progress: impl FnMut(&LadderReport),
    ) -> Result<LadderReport, Problem> {
        let mut tallies = vec![Tally::default(); self.tracks().count()];
        let take = |runs: Vec<Vec<Climb>>| {
            if cancel.is_cancelled() {
                return Err(Problem::Cancelled);
            }
            for climbs in runs {
                tallies
                    .iter_mut()
                    .zip(&climbs)
                    .for_each(|(tally, climb)| tally.add(climb, self.generator.ladder.patience));
            }
            progress(&self.report(seeds.first, &tallies));
            Ok(())
        };
        sweep(seeds, cancel, |seed| self.climbs(seed, cancel), take)?;
        Ok(self.report(seeds.first, &tallies))
    }

    fn report(&self, seed: u32, tallies: &[Tally]) -> LadderReport {
        let (ladder, adjustment) = (self.generator.ladder, self.recipe.npc_params(&self.generator, seed).adjustment);
        let bots = self.bots.iter().zip(tallies.chunks(self.curve_kinds.len())).map(|(&bot, tallies)| {
            let easings = Easing::ALL.iter().zip(&tallies[2..]).map(|(&easing, tally)| EasingReport {
                easing,
                formula: easing.formula(adjustment.easing_base),
                standing: tally.standing(ladder.fights),
            });
            let [adjusted, fixed] = [0, 1].map(|curve_kind| tallies[curve_kind].standing(ladder.fights));
            BotReport { bot, adjusted, fixed, easings: easings.collect() }
        });
        let bot_played: Vec<BotReport> = bots.collect();
        let runs = bot_played.first().map_or(0, |bot| bot.adjusted.runs);
        LadderReport {
            seed,
            runs,
            fights: ladder.fights,
            patience: ladder.patience,
            target_win_rate: adjustment.target_win_rate,
            bot_played,
        }
    }
}

/// Counts how often each alternative of the grammar is picked in the derivations of `seeds`.
pub fn count_picks(recipe: &Recipe, seeds: Seeds, cancel: &Cancel) -> Result<Picks, Error> {
    let generator = recipe.generator::<NpcGenerator>()?;
    let describe = |error| generator.own.rulebook.describe(&error);
    let mut picks = Picks::new(&generator.compiled().map_err(|error| Error::invalid(describe(error)))?.grammar);
    // A grammar that always fails may be slow to fail, so counting gives up early.
    const MAX_INITIAL_FAILURES: usize = 10;
    for seed in (0..seeds.count).map(|index| seeds.first.wrapping_add(index)) {
        if cancel.is_cancelled() || picks.derivations == 0 && picks.failures == MAX_INITIAL_FAILURES {
            break;
        }
        let params = recipe.npc_params(&generator, seed);
        if let Err(error) =
            generator.draw(&params, recipe.pins.of::<Pin>(), &generator.own.logs, |tree| picks.add(tree))
        {
            picks.failures += 1;
            picks.failure.get_or_insert_with(|| describe(error));
        }
    }
    Ok(picks)
}
