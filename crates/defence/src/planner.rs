//! Choosing a wave for a layout: by a strategy, and for a target by simulating proposals.

use std::sync::Arc;

use levelwright_core::{Key, Stream};

use super::battle::{Battle, Tally};
use super::director::{Seat, View};
use super::params::{Direction, Strategy};
use super::{Layout, Objective, Spawn, Wave, World, tidy};
use crate::coverage::TowerCoverage;
use crate::spawn_options::{Arrival, allocate, line_up};

/// Very large waves get fewer proposals, so that a wave's proposals have about this many units in all.
const UNITS_SIMULATED: usize = 4000;
/// How far the target that the network is given moves, until a proposal falls on the other side of the true one.
const NUDGES: [f64; 3] = [8.0, 20.0, 45.0];
/// The completion that is asked for when lives are the target: for a wave that should take none, and some.
const TENSE: f64 = 45.0;
const LEAKING: f64 = 70.0;

#[derive(Clone, Debug)]
pub struct WavePlanner {
    pub world: Arc<World>,
    /// With none, priorities are equal.
    pub seat: Option<Seat>,
    pub direction: Direction,
}

/// What is asked of a wave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brief {
    /// From 1.
    pub wave: u32,
    pub budget: u32,
    pub target: f64,
    /// Before it.
    pub lives_lost: u32,
}

#[derive(Clone, Debug)]
pub struct Answer {
    /// For each offer. Those for sale add up to 1.
    pub priorities: Vec<f32>,
    /// How many of each it bought.
    pub counts: Vec<u32>,
    pub arrivals: Vec<Arrival>,
    /// In the target's terms, if it was simulated.
    pub predicted: Option<f64>,
    /// The least and the most that proposals gave, if the target lay beyond them.
    pub in_reach: Option<[f64; 2]>,
}

impl Answer {
    pub fn to_wave(&self, brief: Brief, world: &World) -> Wave {
        Wave {
            budget: brief.budget,
            target: brief.target,
            predicted: self.predicted.map(tidy),
            in_reach: self.in_reach.map(|reach| reach.map(tidy)),
            pinned: false,
            spawns: Spawn::all(&self.arrivals, world),
            reference: None,
        }
    }
}

impl WavePlanner {
    pub fn answer(&self, brief: Brief, layout: &Layout, stream: Stream) -> Answer {
        self.answer_view(brief, layout, &View::of(layout, &self.world), stream)
    }

    /// `view` is what the networks are told of the layout.
    pub(super) fn answer_view(&self, brief: Brief, layout: &Layout, view: &View, mut stream: Stream) -> Answer {
        let prices: Vec<Option<u32>> = self.world.offers.iter().map(|offer| offer.price_in(brief.wave)).collect();
        let priorities = match (self.direction.strategy, &self.seat) {
            (Strategy::Random, _) => prices.iter().map(|_| stream.unit() as f32).collect(),
            (Strategy::Even, _) | (Strategy::Neat, None) => vec![1.0; prices.len()],
            (Strategy::Neat, Some(seat)) if self.direction.objective == Objective::Hardest => seat.hardest(view),
            (Strategy::Neat, Some(seat)) => {
                let (battery, luck) =
                    (TowerCoverage::new(&self.world, layout), stream.branch(const { Key::new("luck") }));
                return Search { planner: self, seat, view, brief, prices, battery, luck, stream, tried: Vec::new() }
                    .run();
            }
        };
        let counts = allocate(brief.budget, &prices, &priorities);
        Answer {
            priorities: shares(priorities, &prices),
            arrivals: self.line_up(&counts),
            counts,
            predicted: None,
            in_reach: None,
        }
    }

    /// Whether it has what its strategy needs.
    pub fn can_answer(&self) -> bool {
        self.direction.strategy != Strategy::Neat || self.seat.is_some()
    }

    fn line_up(&self, counts: &[u32]) -> Vec<Arrival> {
        line_up(&self.world.offers, counts, self.direction.order, self.direction.spacing)
    }

    /// What a wave did, in the terms of its target.
    pub fn reading(&self, tally: &Tally, lives_lost: u32) -> f64 {
        match self.direction.objective {
            Objective::Lives => {
                100.0 * (f64::from(lives_lost) + f64::from(tally.leaks)) / f64::from(self.world.rules.lives)
            }
            Objective::Hardest | Objective::Completion => tally.completion,
        }
    }
}

fn shares(mut priorities: Vec<f32>, prices: &[Option<u32>]) -> Vec<f32> {
    let is_blank = priorities.iter().zip(prices).all(|(&priority, price)| price.is_none() || priority <= 0.0);
    for (priority, price) in priorities.iter_mut().zip(prices) {
        *priority = price.map_or(0.0, |_| if is_blank { 1.0 } else { *priority });
    }
    let total = priorities.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    priorities.into_iter().map(|priority| priority / total).collect()
}

struct Search<'a> {
    planner: &'a WavePlanner,
    seat: &'a Seat,
    view: &'a View,
    brief: Brief,
    prices: Vec<Option<u32>>,
    battery: Arc<TowerCoverage>,
    luck: Stream,
    stream: Stream,
    tried: Vec<Proposal>,
}

struct Proposal {
    /// The target that the network was given.
    dial: f64,
    priorities: Vec<f32>,
    counts: Vec<u32>,
    tally: Tally,
    /// Above zero if it is too hard.
    excess: f64,
    /// Less is better.
    cost: f64,
}

impl Search<'_> {
    fn run(mut self) -> Answer {
        let Direction { objective, proposals, tolerance, .. } = self.planner.direction;
        let (first, enough) = match objective {
            Objective::Lives => (if self.wanted_leaks() > 0.0 { LEAKING } else { TENSE }, 0.5),
            Objective::Hardest | Objective::Completion => (self.brief.target, tolerance),
        };
        self.ask_network(first, true);
        let units = self.tried[0].counts.iter().sum::<u32>().max(1) as usize;
        let more = (proposals as usize).min((UNITS_SIMULATED / units).max(3)) - 1;
        // With few to spare, it goes straight to the boldest.
        let skipped = if more <= NUDGES.len() { NUDGES.len() - 1 } else { 0 };
        for step in skipped..skipped + more {
            if self.best().cost <= enough {
                break;
            }
            match self.bracket() {
                Some([easier, harder]) => self.try_between(easier, harder, step),
                None => self.try_further(first, step),
            }
        }
        let reading = |proposal: &Proposal| self.planner.reading(&proposal.tally, self.brief.lives_lost);
        let (best, readings) = (self.best(), self.tried.iter().map(reading));
        let is_out_of_reach = self.bracket().is_none() && best.excess.abs() > enough;
        Answer {
            priorities: best.priorities.clone(),
            counts: best.counts.clone(),
            arrivals: self.planner.line_up(&best.counts),
            predicted: Some(reading(best)),
            in_reach: is_out_of_reach
                .then(|| [readings.clone().fold(f64::MAX, f64::min), readings.fold(0.0, f64::max)]),
        }
    }

    fn wanted_leaks(&self) -> f64 {
        let by_now = (self.brief.target / 100.0 * f64::from(self.planner.world.rules.lives)).round();
        (by_now - f64::from(self.brief.lives_lost)).max(0.0)
    }

    fn best(&self) -> &Proposal {
        self.tried.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).expect("a search starts with a proposal")
    }

    /// The places of the best proposal that is too easy, and of the best that is too hard.
    fn bracket(&self) -> Option<[usize; 2]> {
        let best = |is_harder: bool| {
            let side = (0..self.tried.len()).filter(|&place| (self.tried[place].excess > 0.0) == is_harder);
            side.min_by(|&a, &b| self.tried[a].cost.total_cmp(&self.tried[b].cost))
        };
        Some([best(false)?, best(true)?])
    }

    /// In turn: a blend of the two, and the network's answer to a target between theirs.
    fn try_between(&mut self, easier: usize, harder: usize, step: usize) {
        let (easier, harder) = (&self.tried[easier], &self.tried[harder]);
        let share =
            (easier.excess / (easier.excess - harder.excess) + 0.15 * f64::from(self.stream.signed())).clamp(0.1, 0.9);
        let dial = easier.dial + share * (harder.dial - easier.dial);
        if step.is_multiple_of(2) {
            return self.ask_network(dial, true);
        }
        let blend =
            easier.priorities.iter().zip(&harder.priorities).map(|(easy, hard)| easy + share as f32 * (hard - easy));
        self.simulate(dial, blend.collect());
    }

    /// While every proposal errs the same way: ever bolder targets, the hardest wave, and each unit by itself.
    fn try_further(&mut self, first: f64, step: usize) {
        let (sign, end) = if self.tried[0].excess > 0.0 { (-1.0, 0.0) } else { (1.0, 100.0) };
        let for_sale: Vec<usize> = (0..self.prices.len()).filter(|&offer| self.prices[offer].is_some()).collect();
        match step.checked_sub(NUDGES.len()) {
            None => self.ask_network((first + sign * NUDGES[step]).clamp(0.0, 100.0), step + 1 < NUDGES.len()),
            Some(0) => self.simulate(100.0, self.seat.hardest(self.view)),
            Some(nth) if nth <= for_sale.len() => {
                self.simulate(end, (0..self.prices.len()).map(|offer| (offer == for_sale[nth - 1]).into()).collect());
            }
            Some(_) => self.ask_network(end, true),
        }
    }

    fn ask_network(&mut self, dial: f64, with_surprise: bool) {
        let answer =
            self.seat.follow(self.view, self.brief.budget, dial).unwrap_or_else(|| self.seat.hardest(self.view));
        // A high power puts most of the chance on one or two units.
        let whims = self.prices.iter().map(|_| self.stream.unit() as f32).map(|whim| whim * whim * whim * whim);
        let whims = shares(whims.collect(), &self.prices);
        let surprise = if with_surprise { self.planner.direction.surprise as f32 } else { 0.0 };
        let mixed =
            shares(answer, &self.prices).into_iter().zip(whims).map(|(own, whim)| own + surprise * (whim - own));
        self.simulate(dial, mixed.collect());
    }

    fn simulate(&mut self, dial: f64, priorities: Vec<f32>) {
        let counts = allocate(self.brief.budget, &self.prices, &priorities);
        let known = self.tried.iter().find(|proposal| proposal.counts == counts).map(|proposal| proposal.tally);
        let tally =
            known.unwrap_or_else(|| Battle::new(&self.battery, self.planner.line_up(&counts), self.luck).finish());
        let (leaks, direction) = (f64::from(tally.leaks), &self.planner.direction);
        let (excess, penalty) = match direction.objective {
            // Among waves that take as many lives, the one that is neither a walkover nor a near thing.
            Objective::Lives => (leaks - self.wanted_leaks(), (tally.completion - TENSE).abs() / 1000.0),
            Objective::Hardest | Objective::Completion => {
                (tally.completion - self.brief.target, direction.leak_penalty * leaks)
            }
        };
        let (priorities, cost) = (shares(priorities, &self.prices), excess.abs() + penalty);
        self.tried.push(Proposal { dial, priorities, counts, tally, excess, cost });
    }
}
