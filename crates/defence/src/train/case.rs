//! The cases that a director is trained and judged on, each with a layout and a budget.

use std::collections::HashMap;
use std::sync::Arc;

use levelwright_core::{Key, Row, Stream};

use crate::composition::Brief;
use crate::defender::{Defender, Habits};
use crate::director::Features;
use crate::formation::Formation;
use crate::training_config::{LanesFrom, TRAINING, TrainingConfig};
use crate::{Battle, Direction, Layout, Params, Tally, TowerCoverage, WavesGenerator, World};

#[derive(Clone)]
pub(crate) struct Case {
    pub layout: Layout,
    /// The money that the defender had for the layout's towers.
    pub worth: u32,
    pub budget: u32,
    pub brief: Brief,
    direction: Direction,
    coverage: Arc<TowerCoverage>,
    pub features: Features,
    rolls: Stream,
    /// The results, by a hash of the wave's counts. The case fixes the rolls, so a wave always gives the same result.
    cache: HashMap<u64, Tally>,
    cache_limit: usize,
}

impl Case {
    pub fn world(&self) -> &Arc<World> {
        &self.coverage.world
    }

    pub fn with_layout(&self, layout: Layout) -> Self {
        let (coverage, features) = (TowerCoverage::new(self.world(), &layout), Features::of(&layout, self.world()));
        Self { layout, coverage, features, cache: HashMap::new(), brief: self.brief.clone(), ..*self }
    }

    pub fn buy(&self, priorities: &[f32]) -> Vec<u32> {
        self.brief.buy(priorities)
    }

    /// Sets up the `nth` run of a wave with these counts. Training sees only run 0.
    pub fn battle(&self, counts: &[u32], nth: usize) -> Battle {
        let arrivals = Formation::of(counts, &self.brief, &self.direction, 1.0).arrivals;
        Battle::new(&self.coverage, arrivals, self.brief.wave, self.rolls.nth(nth))
    }

    pub fn tally(&mut self, priorities: &[f32]) -> Tally {
        let counts = self.buy(priorities);
        let key = key_of(&counts);
        if let Some(&tally) = self.cache.get(&key) {
            return tally;
        }
        if self.cache.len() >= self.cache_limit {
            self.cache.clear();
        }
        let tally = self.battle(&counts, 0).finish();
        self.cache.insert(key, tally);
        tally
    }

    /// Returns, for each spawn option that is for sale, the priorities that buy as much of it as they can.
    pub fn one_hot_priorities(&self) -> Vec<Vec<f32>> {
        let for_sale = (0..self.brief.prices.len()).filter(|&option| self.brief.prices[option].is_some());
        for_sale.map(|option| one_hot(option, self.brief.prices.len())).collect()
    }

    /// Scores how close a result is to the target, from 0 to 100, with a penalty for leaks.
    pub fn closeness(&self, tally: &Tally, target: f64) -> f64 {
        (100.0 - (tally.completion - target).abs() - self.direction.leak_penalty * f64::from(tally.lives_lost)).max(0.0)
    }
}

pub(super) fn one_hot(option: usize, option_count: usize) -> Vec<f32> {
    (0..option_count).map(|other| (other == option).into()).collect()
}

pub(super) fn key_of(counts: &[u32]) -> u64 {
    counts.iter().fold(Stream::new(0), |stream, &count| stream.nth(count as usize)).bits()
}

pub(super) struct CaseSampler<'a> {
    pub generator: &'a WavesGenerator,
    /// Draws of the recipe's values, which cases take in turn.
    pub draws: &'a [Params],
    pub row: &'a Row,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Hardest,
    /// Cases for following a curve always come from the schedule, whatever the training table says.
    Following,
    /// Cases for the balance report come from the later waves, with everything unlocked and no rule of composition.
    Balance,
}

impl CaseSampler<'_> {
    /// The number of results that the cases of one purpose cache in all, at about 70 bytes each.
    const MAX_CACHED: usize = 1_500_000;

    pub fn cases(&self, count: usize, purpose: Purpose, stream: Stream) -> Vec<Case> {
        (0..count).map(|index| self.case(index, count, purpose, stream.nth(index))).collect()
    }

    fn case(&self, index: usize, count: usize, purpose: Purpose, mut stream: Stream) -> Case {
        let (generator, params) = (self.generator, &self.draws[index % self.draws.len()]);
        let (world, training_config) =
            (&generator.world, TrainingConfig::read(&mut self.row.draw(&TRAINING, 0, stream)));
        let progress = (index as f64 + stream.unit()) / count as f64;
        let progress = if purpose == Purpose::Balance { progress.midpoint(1.0) } else { progress };
        let wave = 1 + (progress * f64::from(params.pacing.waves)) as u32;
        let budget_of = |wave| generator.request(params, wave, 0).budget;
        let unlocked = |budget| {
            Brief::free(
                world,
                wave,
                budget,
                world.spawn_options.iter().map(|option| option.price_in(u32::MAX)).collect(),
            )
        };
        let (brief, worth) = match training_config.lanes_from {
            LanesFrom::Table if purpose != Purpose::Following => {
                (unlocked(training_config.budget), training_config.worth)
            }
            _ => {
                let earned: f64 = (1..wave).map(|earlier| f64::from(world.pay_for(budget_of(earlier), earlier))).sum();
                let worth = f64::from(world.rules.starting_money) + earned * (0.7 + 0.3 * stream.unit());
                let ruled = |budget| generator.planner(params, &[], wave).outline.brief(wave, budget, &[]);
                (
                    if purpose == Purpose::Balance { unlocked(budget_of(wave)) } else { ruled(budget_of(wave)) },
                    worth as u32,
                )
            }
        };
        let layout = self.layout(worth, stream.branch(const { Key::new("towers") }));
        Case {
            worth,
            budget: brief.budget,
            brief,
            direction: params.direction,
            coverage: TowerCoverage::new(world, &layout),
            features: Features::of(&layout, world),
            layout,
            rolls: stream.branch(const { Key::new("luck") }),
            cache: HashMap::new(),
            cache_limit: Self::MAX_CACHED / count,
        }
    }

    /// The bots build a third of the layouts. The rest come from strong random preferences, as players have.
    fn layout(&self, worth: u32, mut stream: Stream) -> Layout {
        let WavesGenerator { world, bots, .. } = self.generator;
        let mut defender = Defender::new(bots[stream.below(bots.len() as u64) as usize].habits, world, stream.nth(0));
        if stream.chance(2.0 / 3.0) {
            defender.habits =
                Habits { variety: 0.0, carelessness: stream.unit(), earliness: stream.unit(), ..defender.habits };
            defender.preferences.fill_with(|| libm::pow(stream.unit(), 4.0));
        }
        defender.layout_worth(worth, world)
    }
}
