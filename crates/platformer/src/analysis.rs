//! Computing a level's links, route and guidance from its platforms, and checking that it is playable.

use levelwright_core::{Check, Checks, Rejected, Span};

use super::course::{Course, Keys};
use super::guide::Guide;
use super::params::{GEOMETRY_KEYS, JUMP_KEYS};
use super::{Platformer, play};

const NONE: Span = Span::new(0.0, 0.0);

static OVERLAPS: Check =
    Check { subject: "the number of platforms that run into another", unit: "", bears_on: GEOMETRY_KEYS };
static ROUTES: Check =
    Check { subject: "the number of routes to the goal within the margin", unit: "", bears_on: GEOMETRY_KEYS };
static OUT_OF_REACH: Check =
    Check { subject: "the number of keys and rewards out of reach", unit: "", bears_on: GEOMETRY_KEYS };
static STRANDING: Check = Check {
    subject: "the number of checkpoints that strand the player",
    unit: "",
    bears_on: &["checkpoint_share", "climb"],
};
static PERFECT_PLAY: Check =
    Check { subject: "the share of the route that the perfect bot manages", unit: "%", bears_on: JUMP_KEYS };

impl Platformer {
    /// Computes the links, route and guidance, and runs the checks. `course` must be built from this level.
    pub(super) fn analyse(&mut self, course: &Course, checks: &mut Checks) -> Result<(), Rejected> {
        let (guide, mut arrivals) = (Guide::of(course), course.arrivals());
        self.links = course.links();
        self.route.clear();
        if let Some(ways) = course.solve(course.beginning(), course.goal) {
            self.route.extend(std::iter::once(self.start).chain(ways.into_iter().map(|id| course.way(id).to)));
        }
        let is_safe = |platform| guide.advice(course.arrive(platform, Keys::default())).is_some();
        let has_doubtful =
            (0..self.platforms.len()).any(|platform| course.site(platform).is_checkpoint && !is_safe(platform));
        self.stranded =
            if has_doubtful && !self.route.is_empty() { course.stranding_checkpoints() } else { Vec::new() };

        let missed = self.keys.iter().chain(&self.rewards).filter(|&&platform| arrivals[platform].is_none()).count();
        checks.require(&OVERLAPS, course.overlaps().len() as f64, NONE)?;
        checks.require(&ROUTES, f64::from(!self.route.is_empty()), Span::at_least(1.0))?;
        checks.require(&OUT_OF_REACH, missed as f64, NONE)?;
        checks.require(&STRANDING, self.stranded.len() as f64, NONE)?;

        // A platform on the route gets the guidance for the keys that the player holds on the first visit.
        let held = self.route.iter().scan(Keys::default(), |keys, &platform| {
            *keys = course.arrive(platform, *keys).keys;
            Some((platform, *keys))
        });
        held.collect::<Vec<_>>().into_iter().rev().for_each(|(platform, keys)| arrivals[platform] = Some(keys));
        let guidance = |(platform, keys): (usize, Option<Keys>)| {
            guide.guidance(course, course.arrive(platform, keys.unwrap_or_default()))
        };
        self.guidance = arrivals.into_iter().enumerate().map(guidance).collect();

        // This never rejects a draw, or a better bot would change the level that a seed gives.
        if !self.route.is_empty() {
            checks.flag(&PERFECT_PLAY, 100.0 * play::perfect_progress(course, &guide), Span::at_least(100.0));
        }
        Ok(())
    }

    /// Returns the level with its links, route and guidance recomputed.
    pub(super) fn revised(mut self, checks: &mut Checks) -> Result<Self, Rejected> {
        self.analyse(&Course::of(&self), checks)?;
        Ok(self)
    }
}
