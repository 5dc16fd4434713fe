//! A bot's attempt at one jump, with the errors of its skill.

use glam::{DVec2, Vec3Swizzles};
use levelwright_core::{Stream, VectorMath};

use super::body::touches;
use super::skill::Skill;
use super::{Input, Run, TICK};
use crate::course::{Course, Way};
use crate::jump_arc::JumpArc;
use crate::solid::Solid;

/// How far in from the edge the bot means to land, in character radii.
const INSET: f64 = 4.0;
/// A hidden platform is seen late, which multiplies the aim error.
const HIDDEN_ERROR: f64 = 1.3;

pub(super) struct Attempt {
    arc: JumpArc,
    from: usize,
    to: usize,
    ready_at: f64,
    /// Where the bot waits, measured with its platform at the end that the jump starts from.
    stance: DVec2,
    /// The seconds that the bot runs on from `stance` before it presses jump.
    lateness: f64,
    /// The bot's timing errors in seconds: one for a moving platform, and one for jumps in the air.
    timing_errors: [f64; 2],
    /// The points that the bot steers for: first the edge, and then a point further in.
    aims: [DVec2; 2],
    phase: Phase,
}

#[derive(Clone, Copy)]
enum Phase {
    Approach,
    RunUp { until: f64 },
    Air { since: f64, jumps: u32, is_past_edge: bool },
}

/// Draws a number that is close to a standard normal, and always from -3 to 3.
fn noise(stream: &mut Stream) -> f64 {
    f64::from(stream.signed() + stream.signed() + stream.signed())
}

impl Attempt {
    pub fn new(course: &Course, way: Way, arc: &JumpArc, skill: Skill, ready_at: f64, stream: &mut Stream) -> Self {
        let character = &course.jumper.character;
        let (here, there) = (course.solids[way.from].footing(arc.ends[0]), course.solids[way.to].footing(arc.ends[1]));
        // With time to spare the bot means to jump before the edge, by as much as its timing error needs.
        let spare = arc.flight.seconds() - arc.length / character.run_speed;
        let caution = ((spare - character.coyote_time) / 2.0).clamp(0.0, 2.0 * skill.timing_error);
        let offset = skill.timing_error * noise(stream) - caution;

        let edge = arc.landing.xz();
        let inner = edge.step_towards(there.centre, INSET * character.radius);
        // The inner point can be under another platform, which the bot would then land on.
        let covers = |other: &Solid| {
            other.heights.high > arc.landing.y
                && other.heights.low < arc.takeoff.y + character.greatest_rise() + character.height
                && other.hull.nearest(inner).distance(inner) < 2.0 * character.radius
        };
        let is_covered = course.hulls.any(there.centre, there.bound + 2.0 * character.radius, |other| {
            let solid = &course.solids[other];
            other != way.to && solid.hull.may_be_within(there, 2.0 * character.radius) && covers(solid)
        });
        let inner = if is_covered { edge } else { inner };
        let unseen = if course.site(way.to).is_hidden { HIDDEN_ERROR } else { 1.0 };
        // The bot aims anew with each jump in the air.
        let distance = inner.distance(arc.takeoff.xz()) / f64::from(arc.flight.jumps);
        let miss = DVec2::new(noise(stream), noise(stream)) * skill.aim_error * unseen * distance;
        Self {
            arc: *arc,
            from: way.from,
            to: way.to,
            ready_at,
            stance: here.nearest(arc.takeoff.xz() + arc.heading * character.run_speed * offset.min(0.0)),
            lateness: offset.max(0.0),
            timing_errors: [(); 2].map(|()| skill.timing_error * noise(stream)),
            aims: [edge + miss, inner + miss],
            phase: Phase::Approach,
        }
    }

    #[inline]
    pub fn act(&mut self, course: &Course, run: &Run) -> Input {
        let now = run.seconds();
        if let Phase::Approach = self.phase {
            if run.body.ground.is_some()
                && let Some(input) = self.approach(course, run)
            {
                return input;
            }
            self.phase = Phase::RunUp { until: now + self.lateness - TICK / 2.0 };
        }
        match self.phase {
            Phase::RunUp { until } if now < until => Input::running(self.arc.heading),
            Phase::Air { since, jumps, is_past_edge } => self.fly(course, run, since, jumps, is_past_edge),
            _ => self.fly(course, run, now, 0, false),
        }
    }

    /// Walks to the take-off and waits there. Returns `None` when it is time to jump.
    fn approach(&self, course: &Course, run: &Run) -> Option<Input> {
        let (character, now, from) = (&course.jumper.character, run.seconds(), &course.solids[self.from]);
        let way = self.stance + (from.offset(now) - from.offset_at(self.arc.ends[0])).xz() - run.body.at.xz();
        if now < self.ready_at {
            // The bot hesitates where it landed, but on a rotating platform it moves away from the edge.
            return Some(if from.overhang() > 0.0 {
                Input::running(from.outline.centre - run.body.at.xz())
            } else {
                Input::default()
            });
        }
        let is_there = way.length_squared() < 0.01 * character.radius * character.radius
            || from.overhang() > 0.0 && way.length() < character.run_speed * TICK;
        if !is_there {
            return Some(Input::running(way / (character.run_speed * TICK)));
        }
        let (moment, flight) = (now + self.timing_errors[0], self.arc.flight.seconds());
        let can_leave =
            from.shuttle().is_none_or(|shuttle| shuttle.since_arrival(self.arc.ends[0], moment) <= shuttle.pause);
        let can_land = course.solids[self.to].shuttle().is_none_or(|shuttle| {
            let waited = shuttle.since_arrival(self.arc.ends[1], moment + flight);
            (flight.min(shuttle.pause / 2.0)..=shuttle.pause).contains(&waited)
        });
        (!(can_leave && can_land)).then(Input::default)
    }

    #[inline]
    fn fly(&mut self, course: &Course, run: &Run, since: f64, jumps: u32, mut is_past_edge: bool) -> Input {
        let (character, body, arc, now) = (&course.jumper.character, &run.body, &self.arc, run.seconds());
        let (here, stride) = (body.at.xz(), character.run_speed * TICK);
        is_past_edge |= (self.aims[0] - here).dot(arc.heading) < stride;
        let mut way = (self.aims[usize::from(is_past_edge)] - here).no_longer_than(stride);
        let is_below = body.at.y < arc.landing.y;
        if is_below {
            let room = (arc.hold - (here - arc.takeoff.xz()).dot(arc.heading)).max(0.0);
            way *= (room / stride).min(1.0);
        }
        let is_due = match jumps < arc.flight.jumps {
            true => now + TICK > since + f64::from(jumps) * arc.flight.hop_seconds + self.timing_errors[1],
            // An unplanned jump in the air can still save the bot.
            false => is_below && body.rising < 0.0 && body.air_jumps_left > 0,
        };
        let presses =
            jumps == 0 || is_due && (is_below || !touches(&course.solids[self.to], here, character.radius / 2.0, now));
        self.phase = Phase::Air { since, jumps: jumps + u32::from(presses), is_past_edge };
        Input::running(way / stride).jumping(presses)
    }
}
