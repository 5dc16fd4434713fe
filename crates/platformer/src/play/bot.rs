//! A bot's choices: where to go next, and when to give up.

use glam::DVec2;
use levelwright_core::{PlaneMath, Stream};
use petgraph::Direction::Outgoing;
use petgraph::graph::EdgeIndex;

use super::attempt::Attempt;
use super::skill::Skill;
use super::{Input, Run};
use crate::course::{Course, Keys, Move};
use crate::guide::Guide;

/// The limit on the length of a play, in ticks. It is six hours.
const LONGEST_PLAY: u32 = 6 * 3600 * super::TICKS_PER_SECOND;
/// A bot that is this late for its next landing is stuck.
const GRACE_SECONDS: f64 = 20.0;
/// A bot may take one link this many times more than its deaths and detours explain. Then it is going in circles.
const SPARE_TRIES: u32 = 12;

pub(super) struct Bot<'a> {
    course: &'a Course,
    guide: &'a Guide,
    skill: Skill,
    stream: Stream,
    /// The platforms whose rewards the bot wants, with the next one last.
    detours: Vec<usize>,
    /// The moves ahead, the next one last.
    plan: Vec<EdgeIndex>,
    task: Task,
    deadline: f64,
    arrivals_seen: u32,
    /// The number of tries of each link. The last entry counts deliberate falls.
    tries: Vec<u32>,
    most_tries: u32,
}

enum Task {
    Teleport {
        at_seconds: f64,
    },
    Jump(Box<Attempt>),
    /// The bot falls on purpose, because the goal can be reached from its checkpoint but not from here.
    Fall(DVec2),
}

impl<'a> Bot<'a> {
    pub fn new(course: &'a Course, guide: &'a Guide, skill: Skill, mut stream: Stream) -> Self {
        let rewards = (0..course.solids.len()).filter(|&platform| course.site(platform).has_reward);
        let mut detours: Vec<usize> = rewards.filter(|_| stream.chance(skill.exploring)).collect();
        if !detours.is_empty() {
            let moves = course.move_counts(course.start, Outgoing, Keys::ALL);
            detours.sort_by_key(|&platform| std::cmp::Reverse(moves[platform]));
        }
        Self {
            most_tries: skill.patience + detours.len() as u32 + SPARE_TRIES,
            tries: vec![0; course.ways().len() + 1],
            course,
            guide,
            skill,
            stream,
            detours,
            plan: Vec::new(),
            task: Task::Teleport { at_seconds: f64::MAX },
            deadline: 0.0,
            arrivals_seen: 0,
        }
    }

    /// Returns the bot's input for this tick, or `None` once it has given up.
    #[inline]
    pub fn act(&mut self, run: &Run) -> Option<Input> {
        if run.arrivals != self.arrivals_seen {
            self.arrivals_seen = run.arrivals;
            self.task = self.choose(run)?;
        }
        (run.seconds() < self.deadline && run.tick < LONGEST_PLAY).then(|| match &mut self.task {
            Task::Teleport { at_seconds } => Input::default().teleporting(run.seconds() >= *at_seconds),
            Task::Jump(attempt) => attempt.act(self.course, run),
            Task::Fall(heading) => Input::running(*heading),
        })
    }

    fn choose(&mut self, run: &Run) -> Option<Task> {
        let (course, here) = (self.course, run.state);
        if run.falls.len() as u32 >= self.skill.patience {
            return None;
        }
        if self.plan.last().is_none_or(|&next| course.way(next).from != here.platform) {
            self.plan = self.make_plan(run).unwrap_or_default();
            self.plan.reverse();
        }
        let next = self.plan.pop().map(|id| course.way(id));
        let tries = &mut self.tries[next.map_or(course.ways().len(), |way| way.id.index())];
        *tries += 1;
        if *tries > self.most_tries {
            return None;
        }
        let ready = run.seconds() + self.skill.hesitation * (0.5 + self.stream.unit());
        let crossing = 2.0 * course.solids[here.platform].hull.bound / course.jumper.character.run_speed;
        self.deadline = ready + crossing + GRACE_SECONDS;
        let Some(way) = next else {
            self.guide.advice(course.arrive(run.checkpoint, here.keys))?;
            return Some(Task::Fall(DVec2::at_angle(std::f64::consts::TAU * self.stream.unit())));
        };
        Some(match way.by {
            Move::Teleport { .. } => Task::Teleport { at_seconds: ready },
            Move::Jump(arc) => {
                let periods = [way.from, way.to]
                    .into_iter()
                    .filter_map(|end| course.solids[end].shuttle())
                    .map(|shuttle| shuttle.period);
                self.deadline += 2.0 * (arc.flight.seconds() + periods.sum::<f64>());
                Task::Jump(Attempt::new(course, way, arc, self.skill, ready, &mut self.stream).into())
            }
        })
    }

    /// Plans the moves to the next reachable reward from which the bot can still win, or else to the goal.
    fn make_plan(&mut self, run: &Run) -> Option<Vec<EdgeIndex>> {
        let course = self.course;
        while let Some(&detour) = self.detours.last() {
            let wins_after = |ways: &Vec<EdgeIndex>| {
                let state = ways.iter().fold(run.state, |state, &id| course.arrive(course.way(id).to, state.keys));
                self.guide.advice(state).is_some()
            };
            match (!run.touched[detour]).then(|| course.solve(run.state, detour)).flatten().filter(wins_after) {
                Some(ways) => return Some(ways),
                None => self.detours.pop(),
            };
        }
        course.solve(run.state, course.goal)
    }
}
