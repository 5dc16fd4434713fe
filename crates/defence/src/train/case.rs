//! The cases that a director is trained and judged on: a layout, a budget, and perhaps a target.

use std::collections::HashMap;
use std::sync::Arc;

use levelwright_core::{Key, Row, Stream};

use crate::defender::{Defender, Habits};
use crate::director::View;
use crate::spawn_options::{allocate, line_up};
use crate::training_config::{LanesFrom, TRAINING, TrainingConfig};
use crate::{Battle, DefenderState, Direction, Layout, Params, Tally, TowerCoverage, WavesGenerator, World};

/// A defender that keeps wanting what it cannot afford is asked this many times.
const SHOPPING_TRIPS: usize = 12;

#[derive(Clone)]
pub(crate) struct Case {
    pub layout: Layout,
    /// What its towers could cost.
    pub worth: u32,
    pub budget: u32,
    pub prices: Vec<Option<u32>>,
    direction: Direction,
    battery: Arc<TowerCoverage>,
    pub view: View,
    luck: Stream,
    /// By a hash of a wave's counts. A battle's luck is the case's, so a wave always gives the same.
    known: HashMap<u64, Tally>,
    most_known: usize,
}

impl Case {
    pub fn world(&self) -> &Arc<World> {
        &self.battery.world
    }

    pub fn with_layout(&self, layout: Layout) -> Self {
        let (battery, view) = (TowerCoverage::new(self.world(), &layout), View::of(&layout, self.world()));
        Self { layout, battery, view, known: HashMap::new(), prices: self.prices.clone(), ..*self }
    }

    pub fn buy(&self, priorities: &[f32]) -> Vec<u32> {
        allocate(self.budget, &self.prices, priorities)
    }

    /// Of the `nth` run. Training sees only the run 0.
    pub fn battle(&self, counts: &[u32], nth: usize) -> Battle {
        let arrivals = line_up(&self.world().offers, counts, self.direction.order, self.direction.spacing);
        Battle::new(&self.battery, arrivals, self.luck.nth(nth))
    }

    pub fn tally(&mut self, priorities: &[f32]) -> Tally {
        let counts = self.buy(priorities);
        let key = key_of(&counts);
        if let Some(&tally) = self.known.get(&key) {
            return tally;
        }
        if self.known.len() >= self.most_known {
            self.known.clear();
        }
        let tally = self.battle(&counts, 0).finish();
        self.known.insert(key, tally);
        tally
    }

    /// For each offer that is for sale, the priorities that buy as much of it as they can.
    pub fn single_minded(&self) -> Vec<Vec<f32>> {
        let for_sale = (0..self.prices.len()).filter(|&offer| self.prices[offer].is_some());
        for_sale.map(|offer| only(offer, self.prices.len())).collect()
    }

    /// From 0 to 100.
    pub fn closeness(&self, tally: &Tally, target: f64) -> f64 {
        (100.0 - (tally.completion - target).abs() - self.direction.leak_penalty * f64::from(tally.leaks)).max(0.0)
    }
}

pub(super) fn only(offer: usize, offers: usize) -> Vec<f32> {
    (0..offers).map(|other| (other == offer).into()).collect()
}

pub(super) fn key_of(counts: &[u32]) -> u64 {
    counts.iter().fold(Stream::new(0), |stream, &count| stream.nth(count as usize)).bits()
}

/// Where cases come from.
pub(super) struct Casebook<'a> {
    pub generator: &'a WavesGenerator,
    /// Draws of the recipe's values, which cases take in turn.
    pub draws: &'a [Params],
    /// Of the training table.
    pub row: &'a Row,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Hardest,
    /// These follow the schedule, whatever the table says.
    Following,
    /// From the later waves, with everything unlocked.
    Balance,
}

impl Casebook<'_> {
    /// The results that all the cases of one purpose keep, at about 70 bytes each.
    const MOST_KNOWN: usize = 1_500_000;

    pub fn cases(&self, count: usize, purpose: Purpose, stream: Stream) -> Vec<Case> {
        (0..count).map(|place| self.case(place, count, purpose, stream.nth(place))).collect()
    }

    fn case(&self, place: usize, count: usize, purpose: Purpose, mut stream: Stream) -> Case {
        let (generator, params) = (self.generator, &self.draws[place % self.draws.len()]);
        let (world, training_config) =
            (&generator.world, TrainingConfig::read(&mut self.row.draw(&TRAINING, 0, stream)));
        let progress = (place as f64 + stream.unit()) / count as f64;
        let progress = if purpose == Purpose::Balance { progress.midpoint(1.0) } else { progress };
        let wave = 1 + (progress * f64::from(params.pacing.waves)) as u32;
        let budget_of = |wave| generator.brief(params, wave, 0).budget;
        let (budget, worth, unlocked) = match training_config.lanes_from {
            LanesFrom::Table if purpose != Purpose::Following => {
                (training_config.budget, training_config.worth, u32::MAX)
            }
            _ => {
                let earned: f64 = (1..wave).map(|earlier| f64::from(world.rules.pay(budget_of(earlier).into()))).sum();
                let worth = f64::from(world.rules.starting_money) + earned * (0.7 + 0.3 * stream.unit());
                (budget_of(wave), worth as u32, if purpose == Purpose::Balance { u32::MAX } else { wave })
            }
        };
        let layout = self.layout(worth, stream.branch(const { Key::new("towers") }));
        Case {
            worth,
            budget,
            prices: world.offers.iter().map(|offer| offer.price_in(unlocked)).collect(),
            direction: params.direction,
            battery: TowerCoverage::new(world, &layout),
            view: View::of(&layout, world),
            layout,
            luck: stream.branch(const { Key::new("luck") }),
            known: HashMap::new(),
            most_known: Self::MOST_KNOWN / count,
        }
    }

    /// A third are built by the bots. The rest are by defenders with strong tastes of their own, as players have.
    fn layout(&self, worth: u32, mut stream: Stream) -> Layout {
        let WavesGenerator { world, bots, .. } = self.generator;
        let mut defender = Defender::new(bots[stream.below(bots.len() as u64) as usize].habits, world, stream.nth(0));
        if stream.chance(2.0 / 3.0) {
            defender.habits =
                Habits { variety: 0.0, carelessness: stream.unit(), earliness: stream.unit(), ..defender.habits };
            defender.tastes.fill_with(|| libm::pow(stream.unit(), 4.0));
        }
        let mut stand = DefenderState { money: worth, ..DefenderState::new(world) };
        (0..SHOPPING_TRIPS).for_each(|_| drop(defender.shop(&mut stand, world)));
        stand.layout
    }
}
