//! Playing a platformer level: the character, and the bots that drive it.

mod attempt;
mod body;
mod bot;
mod input;
mod run;
mod skill;

use std::borrow::Borrow;

use levelwright_core::{Pace, PlayInfo, PlaySeed, Playable, Policy, Simulation, Stream, Table, Trail};

pub use self::body::touches;
use self::bot::Bot;
pub use self::input::Input;
use self::run::Report;
pub use self::run::{Run, Spot};
use self::skill::Skill;
pub(super) use self::skill::TABLE;
use super::Platformer;
use super::course::Course;
use super::guide::Guide;

pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;
const TICKS_PER_VISIT: u32 = 4;

pub(super) struct Players(Vec<(String, Skill)>);

impl Players {
    pub fn of(table: &Table) -> Self {
        Self(table.rows.iter().map(|row| (row.name.clone(), Skill::read(&mut row.values()))).collect())
    }
}

/// A level prepared for play: its graph and solids, and the best next move from each state.
pub struct GuidedCourse {
    pub course: Course,
    pub guide: Guide,
}

impl GuidedCourse {
    pub fn of(level: &Platformer) -> Self {
        let course = Course::of(level);
        Self { guide: Guide::of(&course), course }
    }
}

/// The share of the best route that a bot with no errors gets through.
pub(super) fn perfect_progress(course: &Course, guide: &Guide) -> f64 {
    let moves_left = |state| guide.advice(state).map_or(u32::MAX, |advice| advice.moves_left);
    let (mut run, mut bot) = (Run::new(course), Bot::new(course, guide, Skill::PERFECT, Stream::new(0)));
    let all = moves_left(course.beginning());
    let mut least = all;
    while let Some(input) = (!run.is_complete).then(|| bot.act(&run)).flatten() {
        run.step(course, guide, input);
        least = least.min(moves_left(run.state));
    }
    1.0 - f64::from(least) / f64::from(all)
}

impl Playable for Players {
    type Content = Platformer;
    type Simulation = Run;

    fn info(&self) -> PlayInfo {
        PlayInfo {
            bots: self.0.iter().map(|(name, _)| name.clone()).collect(),
            quickest: None,
            columns: Report::declare(),
            headlines: &["completed", "deaths", "time", "explored", "idle_time", "fallback"],
        }
    }

    fn prepare<'a>(&self, level: &'a Platformer) -> impl Borrow<GuidedCourse> + use<'a> {
        GuidedCourse::of(level)
    }

    fn start(&self, level: &GuidedCourse, _: PlaySeed) -> Option<Run> {
        Some(Run::new(&level.course))
    }

    fn policy<'a>(
        &self,
        bot: usize,
        level: &'a GuidedCourse,
        _: &Run,
        play_seed: PlaySeed,
        _: Pace,
    ) -> impl Policy<Run> + use<'a> {
        Bot::new(&level.course, &level.guide, self.0[bot].1, play_seed.stream())
    }
}

impl Policy<Run> for Bot<'_> {
    #[inline]
    fn act(&mut self, run: &Run) -> Option<u32> {
        Some(Bot::act(self, run)?.0)
    }
}

impl Simulation for Run {
    type Level = GuidedCourse;

    #[inline]
    fn step(&mut self, level: &GuidedCourse, input: u32) {
        Run::step(self, &level.course, &level.guide, Input(input));
    }

    fn outcome(&self) -> Option<&'static str> {
        self.is_complete.then_some("reached the goal")
    }

    fn results(&self, level: &GuidedCourse) -> Vec<f64> {
        self.report(&level.course).to_vec()
    }

    #[inline]
    fn extend_trail(&self, level: &GuidedCourse, trail: &mut Trail) {
        if self.tick.is_multiple_of(TICKS_PER_VISIT) {
            trail.visits.extend(self.spot(&level.course).map(Spot::pack));
        }
        trail.deaths.extend(self.falls[trail.deaths.len()..].iter().map(|fall| fall.pack()));
    }
}
