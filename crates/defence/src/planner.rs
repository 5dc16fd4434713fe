//! Choosing a wave for a layout, by a strategy and within the designer's rules and pins.

use std::sync::Arc;

use levelwright_core::Stream;

use super::battle::Tally;
use super::director::{BoundDirector, Features};
use super::params::{Direction, Strategy};
use super::{ArrivalGroup, Layout, Objective, Pin, Wave, World, to_hundredths};
use crate::composition::{Brief, Outline};
use crate::formation::{Formation, Timing};
use crate::search::Search;

#[derive(Clone, Debug)]
pub struct WavePlanner {
    pub world: Arc<World>,
    /// Without a director, the `Neat` strategy starts from equal priorities.
    pub director: Option<BoundDirector>,
    pub direction: Direction,
    pub outline: Arc<Outline>,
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
    pub formation: Formation,
    /// The simulated result in the same terms as the target, if the wave was simulated.
    pub predicted: Option<f64>,
    /// The lowest and highest results of the proposals, if the target lay beyond them.
    pub in_reach: Option<[f64; 2]>,
}

impl WavePlanner {
    /// Returns the wave that is sent, and the director's answer. If the whole wave is pinned the director is not asked.
    pub(super) fn wave(&self, request: WaveRequest, pin: Option<&Pin>, answer: impl FnOnce(&Brief) -> Answer) -> Wave {
        let brief = self.brief(request, pin);
        match pin.filter(|pin| !pin.fill).map(|pin| pin.formation(&self.world)) {
            Some(formation) => {
                let has_groups = self.direction.timing == Timing::Groups || self.world.lane_count() > 1;
                let formation = if has_groups { formation.with_groups() } else { formation };
                Wave { pinned: true, ..Wave::new(request, &formation, &brief) }
            }
            None => {
                let Answer { formation, predicted, in_reach, .. } = answer(&brief);
                Wave {
                    predicted: predicted.map(to_hundredths),
                    in_reach: in_reach.map(|reach| reach.map(to_hundredths)),
                    ..Wave::new(request, &formation, &brief)
                }
            }
        }
    }

    /// Returns what the director may buy. A pin of the whole wave leaves that as it is.
    pub(super) fn brief(&self, request: WaveRequest, pin: Option<&Pin>) -> Brief {
        let pinned = pin.filter(|pin| pin.fill).map(|pin| pin.pinned(&self.world).groups).unwrap_or_default();
        self.outline.brief(request.wave, request.budget, &pinned)
    }

    /// Chooses the groups that go beside the `pinned` ones.
    pub fn answer(&self, request: WaveRequest, pinned: &[ArrivalGroup], layout: &Layout, stream: Stream) -> Answer {
        let brief = self.outline.brief(request.wave, request.budget, pinned);
        self.answer_with(request, &brief, layout, &Features::of(layout, &self.world), stream)
    }

    pub(super) fn answer_with(
        &self,
        request: WaveRequest,
        brief: &Brief,
        layout: &Layout,
        features: &Features,
        mut stream: Stream,
    ) -> Answer {
        let priorities = match self.direction.strategy {
            Strategy::Random => brief.prices.iter().map(|_| stream.unit() as f32).collect(),
            Strategy::Even => vec![1.0; brief.prices.len()],
            Strategy::Neat if self.direction.objective == Objective::Hardest => self.hardest(features),
            Strategy::Neat => return Search::new(self, request, brief, layout, features, stream).run(),
        };
        let counts = brief.buy(&priorities);
        Answer {
            priorities: shares(priorities, &brief.prices),
            formation: Formation::of(&counts, brief, &self.direction, 1.0),
            counts,
            predicted: None,
            in_reach: None,
        }
    }

    /// Returns whether the planner has a director, or has a strategy that needs none.
    pub fn can_answer(&self) -> bool {
        self.direction.strategy != Strategy::Neat || self.director.is_some()
    }

    pub(super) fn hardest(&self, features: &Features) -> Vec<f32> {
        self.director
            .as_ref()
            .map_or_else(|| vec![1.0; self.world.spawn_options.len()], |director| director.hardest(features))
    }

    /// Returns a wave's result in the same terms as its target.
    pub fn reading(&self, tally: &Tally, lives_lost: u32) -> f64 {
        match self.direction.objective {
            Objective::Lives => {
                100.0 * (f64::from(lives_lost) + f64::from(tally.lives_lost)) / f64::from(self.world.rules.lives)
            }
            Objective::Hardest | Objective::Completion => tally.completion,
        }
    }
}

/// Scales the priorities of the options that are for sale so that they add up to 1.
pub(super) fn shares(mut priorities: Vec<f32>, prices: &[Option<u32>]) -> Vec<f32> {
    let is_blank = priorities.iter().zip(prices).all(|(&priority, price)| price.is_none() || priority <= 0.0);
    for (priority, price) in priorities.iter_mut().zip(prices) {
        *priority = price.map_or(0.0, |_| if is_blank { 1.0 } else { *priority });
    }
    let total = priorities.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    priorities.into_iter().map(|priority| priority / total).collect()
}
