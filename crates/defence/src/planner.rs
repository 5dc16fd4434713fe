//! Choosing a wave for a layout: by a strategy, and for a target by simulating proposals.

use std::sync::Arc;

use levelwright_core::{Key, Stream};

use super::battle::{Battle, Tally};
use super::director::{BoundDirector, Features};
use super::params::{Direction, Strategy};
use super::{Layout, Objective, Spawn, Wave, World, to_hundredths};
use crate::coverage::TowerCoverage;
use crate::spawn_options::{Arrival, allocate, line_up};

/// Very large waves get fewer proposals, so that a wave's proposals have about this many units in all.
const UNITS_SIMULATED: usize = 4000;
/// The network's target is moved by these amounts in turn, until a proposal falls on the other side of the true one.
const NUDGES: [f64; 3] = [8.0, 20.0, 45.0];
/// When lives are the target, the network is asked for this completion if no life should be lost, or else the next.
const SAFE_COMPLETION: f64 = 45.0;
const LEAKING_COMPLETION: f64 = 70.0;

#[derive(Clone, Debug)]
pub struct WavePlanner {
    pub world: Arc<World>,
    /// Without a director, the `Neat` strategy starts from equal priorities.
    pub director: Option<BoundDirector>,
    pub direction: Direction,
}

/// The budget and the target for which a wave is chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaveRequest {
    /// The number of the wave, counting from 1.
    pub wave: u32,
    pub budget: u32,
    pub target: f64,
    pub lives_lost: u32,
}

#[derive(Clone, Debug)]
pub struct Answer {
    /// The priority of each spawn option. The priorities of those for sale add up to 1.
    pub priorities: Vec<f32>,
    pub counts: Vec<u32>,
    pub arrivals: Vec<Arrival>,
    /// The simulated result in the same terms as the target, if the wave was simulated.
    pub predicted: Option<f64>,
    /// The lowest and highest results of the proposals, if the target lay beyond them.
    pub in_reach: Option<[f64; 2]>,
}

impl Answer {
    pub fn to_wave(&self, request: WaveRequest, world: &World) -> Wave {
        Wave {
            budget: request.budget,
            target: request.target,
            predicted: self.predicted.map(to_hundredths),
            in_reach: self.in_reach.map(|reach| reach.map(to_hundredths)),
            pinned: false,
            spawns: Spawn::all(&self.arrivals, world),
            reference: None,
        }
    }
}

impl WavePlanner {
    pub fn answer(&self, request: WaveRequest, layout: &Layout, stream: Stream) -> Answer {
        self.answer_with(request, layout, &Features::of(layout, &self.world), stream)
    }

    pub(super) fn answer_with(
        &self,
        request: WaveRequest,
        layout: &Layout,
        features: &Features,
        mut stream: Stream,
    ) -> Answer {
        let prices: Vec<Option<u32>> =
            self.world.spawn_options.iter().map(|option| option.price_in(request.wave)).collect();
        let priorities = match self.direction.strategy {
            Strategy::Random => prices.iter().map(|_| stream.unit() as f32).collect(),
            Strategy::Even => vec![1.0; prices.len()],
            Strategy::Neat if self.direction.objective == Objective::Hardest => self.hardest(features),
            Strategy::Neat => {
                let (coverage, rolls) =
                    (TowerCoverage::new(&self.world, layout), stream.branch(const { Key::new("luck") }));
                return Search { planner: self, features, request, prices, coverage, rolls, stream, tried: Vec::new() }
                    .run();
            }
        };
        let counts = allocate(request.budget, &prices, &priorities);
        Answer {
            priorities: shares(priorities, &prices),
            arrivals: self.line_up(&counts),
            counts,
            predicted: None,
            in_reach: None,
        }
    }

    /// Returns whether the planner has a director, or has a strategy that needs none.
    pub fn can_answer(&self) -> bool {
        self.direction.strategy != Strategy::Neat || self.director.is_some()
    }

    fn hardest(&self, features: &Features) -> Vec<f32> {
        self.director
            .as_ref()
            .map_or_else(|| vec![1.0; self.world.spawn_options.len()], |director| director.hardest(features))
    }

    fn line_up(&self, counts: &[u32]) -> Vec<Arrival> {
        line_up(&self.world.spawn_options, counts, self.direction.order, self.direction.spacing)
    }

    /// Returns a wave's result in the same terms as its target.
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

    features: &'a Features,
    request: WaveRequest,
    prices: Vec<Option<u32>>,
    coverage: Arc<TowerCoverage>,
    /// Every proposal is simulated with this same stream.
    rolls: Stream,
    stream: Stream,
    tried: Vec<Proposal>,
}

struct Proposal {
    /// The target that the network was given.
    network_target: f64,
    priorities: Vec<f32>,
    counts: Vec<u32>,
    tally: Tally,
    /// The result minus the target, which is above zero if the wave is too hard.
    excess: f64,
    /// The search keeps the proposal with the lowest cost.
    cost: f64,
}

impl Search<'_> {
    fn run(mut self) -> Answer {
        let Direction { objective, proposals, tolerance, .. } = self.planner.direction;
        let (first, enough) = match objective {
            Objective::Lives => (if self.wanted_leaks() > 0.0 { LEAKING_COMPLETION } else { SAFE_COMPLETION }, 0.5),
            Objective::Hardest | Objective::Completion => (self.request.target, tolerance),
        };
        self.ask_network(first, true);
        let units = self.tried[0].counts.iter().sum::<u32>().max(1) as usize;
        let more = (proposals as usize).min((UNITS_SIMULATED / units).max(3)) - 1;
        // With few proposals left, the search starts at the largest nudge.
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
        let reading = |proposal: &Proposal| self.planner.reading(&proposal.tally, self.request.lives_lost);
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
        let by_now = (self.request.target / 100.0 * f64::from(self.planner.world.rules.lives)).round();
        (by_now - f64::from(self.request.lives_lost)).max(0.0)
    }

    fn best(&self) -> &Proposal {
        self.tried.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).expect("a search starts with a proposal")
    }

    /// Returns the indices of the best proposal that is too easy and of the best that is too hard.
    fn bracket(&self) -> Option<[usize; 2]> {
        let best = |is_harder: bool| {
            let side = (0..self.tried.len()).filter(|&index| (self.tried[index].excess > 0.0) == is_harder);
            side.min_by(|&a, &b| self.tried[a].cost.total_cmp(&self.tried[b].cost))
        };
        Some([best(false)?, best(true)?])
    }

    /// Alternates between a blend of the two proposals and the network's answer to a target between theirs.
    fn try_between(&mut self, easier: usize, harder: usize, step: usize) {
        let (easier, harder) = (&self.tried[easier], &self.tried[harder]);
        let share =
            (easier.excess / (easier.excess - harder.excess) + 0.15 * f64::from(self.stream.signed())).clamp(0.1, 0.9);
        let network_target = easier.network_target + share * (harder.network_target - easier.network_target);
        if step.is_multiple_of(2) {
            return self.ask_network(network_target, true);
        }
        let blend =
            easier.priorities.iter().zip(&harder.priorities).map(|(easy, hard)| easy + share as f32 * (hard - easy));
        self.simulate(network_target, blend.collect());
    }

    /// While all proposals err the same way, this tries larger nudges, then the hardest wave, then each unit alone.
    fn try_further(&mut self, first: f64, step: usize) {
        let (sign, end) = if self.tried[0].excess > 0.0 { (-1.0, 0.0) } else { (1.0, 100.0) };
        let for_sale: Vec<usize> = (0..self.prices.len()).filter(|&option| self.prices[option].is_some()).collect();
        match step.checked_sub(NUDGES.len()) {
            None => self.ask_network((first + sign * NUDGES[step]).clamp(0.0, 100.0), step + 1 < NUDGES.len()),
            Some(0) => self.simulate(100.0, self.planner.hardest(self.features)),
            Some(nth) if nth <= for_sale.len() => {
                self.simulate(end, (0..self.prices.len()).map(|option| (option == for_sale[nth - 1]).into()).collect());
            }
            Some(_) => self.ask_network(end, true),
        }
    }

    fn ask_network(&mut self, network_target: f64, with_surprise: bool) {
        let followed = self
            .planner
            .director
            .as_ref()
            .and_then(|director| director.follow(self.features, self.request.budget, network_target));
        let answer = followed.unwrap_or_else(|| self.planner.hardest(self.features));
        // A high power puts most of the chance on one or two units.
        let noise = self.prices.iter().map(|_| self.stream.unit() as f32).map(|draw| draw * draw * draw * draw);
        let noise = shares(noise.collect(), &self.prices);
        let surprise = if with_surprise { self.planner.direction.surprise as f32 } else { 0.0 };
        let mixed =
            shares(answer, &self.prices).into_iter().zip(noise).map(|(own, draw)| own + surprise * (draw - own));
        self.simulate(network_target, mixed.collect());
    }

    fn simulate(&mut self, network_target: f64, priorities: Vec<f32>) {
        let counts = allocate(self.request.budget, &self.prices, &priorities);
        let known = self.tried.iter().find(|proposal| proposal.counts == counts).map(|proposal| proposal.tally);
        let tally =
            known.unwrap_or_else(|| Battle::new(&self.coverage, self.planner.line_up(&counts), self.rolls).finish());
        let (leaks, direction) = (f64::from(tally.leaks), &self.planner.direction);
        let (excess, penalty) = match direction.objective {
            // Among waves that take equally many lives, this prefers one with a moderate completion.
            Objective::Lives => (leaks - self.wanted_leaks(), (tally.completion - SAFE_COMPLETION).abs() / 1000.0),
            Objective::Hardest | Objective::Completion => {
                (tally.completion - self.request.target, direction.leak_penalty * leaks)
            }
        };
        let (priorities, cost) = (shares(priorities, &self.prices), excess.abs() + penalty);
        self.tried.push(Proposal { network_target, priorities, counts, tally, excess, cost });
    }
}
