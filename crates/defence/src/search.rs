//! Searching among the network's proposals, by simulating them, for the wave that comes closest to its target.

use std::sync::Arc;

use levelwright_core::{Key, Stream};

use crate::battle::{Battle, Tally};
use crate::composition::Brief;
use crate::coverage::TowerCoverage;
use crate::director::Features;
use crate::formation::Formation;
use crate::planner::{Answer, WavePlanner, WaveRequest, shares};
use crate::{Direction, Layout, Objective};

/// Very large waves get fewer proposals, so that a wave's proposals have about this many units in all.
const UNITS_SIMULATED: usize = 4000;
/// The network's target is moved by these amounts in turn, until a proposal falls on the other side of the true one.
const NUDGES: [f64; 3] = [8.0, 20.0, 45.0];
/// When lives are the target, the network is asked for this completion if no life should be lost, or else the next.
const SAFE_COMPLETION: f64 = 45.0;
const LEAKING_COMPLETION: f64 = 70.0;
/// The same units are tried with this many spacings at most.
const SPACINGS_TRIED: usize = 4;
/// The first guess is that each point by which a wave is too hard calls for this much more of the spacing's logarithm.
const STRETCH_PER_POINT: f64 = 0.06;
/// Each unit of the spacing's logarithm costs this many points, so that the designer's spacing stays unless another helps.
const STRETCH_COST: f64 = 0.7;

pub(super) struct Search<'a> {
    planner: &'a WavePlanner,
    features: &'a Features,
    request: WaveRequest,
    brief: &'a Brief,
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
    /// What the spacing is multiplied by.
    stretch: f64,
    tally: Tally,
    /// The result minus the target, which is above zero if the wave is too hard.
    excess: f64,
    /// The search keeps the proposal with the lowest cost.
    cost: f64,
}

impl<'a> Search<'a> {
    pub fn new(
        planner: &'a WavePlanner,
        request: WaveRequest,
        brief: &'a Brief,
        layout: &Layout,
        features: &'a Features,
        stream: Stream,
    ) -> Self {
        let (coverage, rolls) = (TowerCoverage::new(&planner.world, layout), stream.branch(const { Key::new("luck") }));
        Self { planner, features, request, brief, coverage, rolls, stream, tried: Vec::new() }
    }

    pub fn run(mut self) -> Answer {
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
        let mut step = skipped;
        for _ in 0..more {
            if self.best().cost <= enough {
                break;
            }
            if let Some(stretch) = self.next_stretch() {
                let Proposal { network_target, priorities, counts, .. } = self.best();
                self.simulate_counts(*network_target, priorities.clone(), counts.clone(), stretch);
                continue;
            }
            match self.bracket() {
                Some([easier, harder]) => self.try_between(easier, harder, step),
                None => self.try_further(first, step),
            }
            step += 1;
        }
        let reading = |proposal: &Proposal| self.planner.reading(&proposal.tally, self.request.lives_lost);
        let (best, readings) = (self.best(), self.tried.iter().map(reading));
        let is_out_of_reach = self.bracket().is_none() && best.excess.abs() > enough;
        Answer {
            priorities: best.priorities.clone(),
            counts: best.counts.clone(),
            formation: Formation::of(&best.counts, self.brief, &self.planner.direction, best.stretch),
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

    /// Returns the spacing to try next for the best proposal's units, by the secant method on its logarithm.
    fn next_stretch(&self) -> Option<f64> {
        let (best, leeway) = (self.best(), self.planner.direction.leeway);
        let alike = || self.tried.iter().filter(|other| other.counts == best.counts);
        if leeway == 1.0 || alike().count() >= SPACINGS_TRIED {
            return None;
        }
        let others = || alike().filter(|other| other.stretch != best.stretch && other.excess != best.excess);
        let nearest = |a: &&Proposal, b: &&Proposal| a.excess.abs().total_cmp(&b.excess.abs());
        let opposite = others().filter(|other| (other.excess > 0.0) != (best.excess > 0.0)).min_by(nearest);
        let change = match opposite.or_else(|| others().min_by(nearest)) {
            Some(other) => libm::log(other.stretch / best.stretch) * best.excess / (best.excess - other.excess),
            None if self.planner.direction.objective == Objective::Lives => {
                best.excess.signum() * libm::log(leeway) / 2.0
            }
            None => STRETCH_PER_POINT * best.excess,
        };
        let stretch =
            crate::to_hundredths(best.stretch * libm::exp(change.clamp(-10.0, 10.0))).clamp(1.0 / leeway, leeway);
        alike().all(|other| other.stretch != stretch).then_some(stretch)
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
        let for_sale: Vec<usize> =
            (0..self.brief.prices.len()).filter(|&option| self.brief.prices[option].is_some()).collect();
        match step.checked_sub(NUDGES.len()) {
            None => self.ask_network((first + sign * NUDGES[step]).clamp(0.0, 100.0), step + 1 < NUDGES.len()),
            Some(0) => self.simulate(100.0, self.planner.hardest(self.features)),
            Some(nth) if nth <= for_sale.len() => {
                self.simulate(
                    end,
                    (0..self.brief.prices.len()).map(|option| (option == for_sale[nth - 1]).into()).collect(),
                );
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
        let noise = self.brief.prices.iter().map(|_| self.stream.unit() as f32).map(|draw| draw * draw * draw * draw);
        let noise = shares(noise.collect(), &self.brief.prices);
        let surprise = if with_surprise { self.planner.direction.surprise as f32 } else { 0.0 };
        let mixed =
            shares(answer, &self.brief.prices).into_iter().zip(noise).map(|(own, draw)| own + surprise * (draw - own));
        self.simulate(network_target, mixed.collect());
    }

    /// New units are tried with the spacing that has done best so far.
    fn simulate(&mut self, network_target: f64, priorities: Vec<f32>) {
        let (counts, stretch) =
            (self.brief.buy(&priorities), if self.tried.is_empty() { 1.0 } else { self.best().stretch });
        self.simulate_counts(network_target, priorities, counts, stretch);
    }

    fn simulate_counts(&mut self, network_target: f64, priorities: Vec<f32>, counts: Vec<u32>, stretch: f64) {
        let direction = &self.planner.direction;
        let known = self.tried.iter().find(|proposal| proposal.counts == counts && proposal.stretch == stretch);
        let tally = known.map(|proposal| proposal.tally).unwrap_or_else(|| {
            let arrivals = Formation::of(&counts, self.brief, direction, stretch).arrivals;
            Battle::new(&self.coverage, arrivals, self.request.wave, self.rolls).finish()
        });
        let leaks = f64::from(tally.lives_lost);
        let (excess, penalty) = match direction.objective {
            // Among waves that take equally many lives, this prefers one with a moderate completion.
            Objective::Lives => (leaks - self.wanted_leaks(), (tally.completion - SAFE_COMPLETION).abs() / 1000.0),
            Objective::Hardest | Objective::Completion => {
                (tally.completion - self.request.target, direction.leak_penalty * leaks)
            }
        };
        let unit = if direction.objective == Objective::Lives { 0.01 } else { 1.0 };
        let cost = excess.abs() + penalty + unit * STRETCH_COST * libm::log(stretch).abs();
        let priorities = shares(priorities, &self.brief.prices);
        self.tried.push(Proposal { network_target, priorities, counts, stretch, tally, excess, cost });
    }
}
