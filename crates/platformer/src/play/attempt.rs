//! A bot's hands: taking one leap, with the errors of its skill.

use glam::{DVec2, Vec3Swizzles};
use levelwright_core::{Stream, VectorMath};

use super::body::touches;
use super::skill::Skill;
use super::{Input, Run, TICK};
use crate::course::{Course, Way};
use crate::jump_arc::JumpArc;
use crate::solid::Solid;

/// How far in from the edge it means to land, in its own radii.
const INSET: f64 = 4.0;
/// A hidden platform is seen late, which multiplies the aim error.
const HIDDEN_ERROR: f64 = 1.3;

pub(super) struct Attempt {
    leap: JumpArc,
    from: usize,
    to: usize,
    ready_at: f64,
    /// Where it stands to wait, with its platform at the leap's end.
    stance: DVec2,
    /// The seconds that it runs on from there before it presses jump.
    lateness: f64,
    /// In seconds: for a moving platform, and for jumps in the air.
    misjudged: [f64; 2],
    /// Where it steers: for the edge, and once there further in.
    aims: [DVec2; 2],
    phase: Phase,
}

#[derive(Clone, Copy)]
enum Phase {
    Approach,
    RunUp { until: f64 },
    Air { since: f64, jumps: u32, is_past_edge: bool },
}

/// Close to a standard normal, and never past 3.
fn noise(stream: &mut Stream) -> f64 {
    f64::from(stream.signed() + stream.signed() + stream.signed())
}

impl Attempt {
    pub fn new(course: &Course, way: Way, leap: &JumpArc, skill: Skill, ready_at: f64, stream: &mut Stream) -> Self {
        let character = &course.jumper.character;
        let (here, there) =
            (course.solids[way.from].footing(leap.ends[0]), course.solids[way.to].footing(leap.ends[1]));
        // With time to spare it means to jump before the edge, by as much as its timing needs.
        let spare = leap.flight.seconds() - leap.length / character.run_speed;
        let caution = ((spare - character.coyote_time) / 2.0).clamp(0.0, 2.0 * skill.timing_error);
        let offset = skill.timing_error * noise(stream) - caution;

        let edge = leap.landing.xz();
        let inner = edge.step_towards(there.centre, INSET * character.radius);
        // Further in can be under another platform, which it would then land on.
        let covers = |other: &Solid| {
            other.heights.high > leap.landing.y
                && other.heights.low < leap.takeoff.y + character.greatest_rise() + character.height
                && other.hull.nearest(inner).distance(inner) < 2.0 * character.radius
        };
        let mut others = course
            .solids
            .iter()
            .enumerate()
            .filter(|&(other, solid)| other != way.to && solid.hull.may_be_within(there, 2.0 * character.radius));
        let inner = if others.any(|(_, solid)| covers(solid)) { edge } else { inner };
        let unseen = if course.site(way.to).is_hidden { HIDDEN_ERROR } else { 1.0 };
        // It aims anew with each jump in the air.
        let distance = inner.distance(leap.takeoff.xz()) / f64::from(leap.flight.jumps);
        let miss = DVec2::new(noise(stream), noise(stream)) * skill.aim_error * unseen * distance;
        Self {
            leap: *leap,
            from: way.from,
            to: way.to,
            ready_at,
            stance: here.nearest(leap.takeoff.xz() + leap.heading * character.run_speed * offset.min(0.0)),
            lateness: offset.max(0.0),
            misjudged: [(); 2].map(|()| skill.timing_error * noise(stream)),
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
            Phase::RunUp { until } if now < until => Input::running(self.leap.heading),
            Phase::Air { since, jumps, is_past_edge } => self.fly(course, run, since, jumps, is_past_edge),
            _ => self.fly(course, run, now, 0, false),
        }
    }

    /// `None` when it is time to go.
    fn approach(&self, course: &Course, run: &Run) -> Option<Input> {
        let (character, now, from) = (&course.jumper.character, run.seconds(), &course.solids[self.from]);
        let way = self.stance + (from.offset(now) - from.offset_at(self.leap.ends[0])).xz() - run.body.at.xz();
        if now < self.ready_at {
            // It looks from where it landed, unless that is on the very edge of something that turns.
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
        let (moment, flight) = (now + self.misjudged[0], self.leap.flight.seconds());
        let can_leave =
            from.shuttle().is_none_or(|shuttle| shuttle.since_arrival(self.leap.ends[0], moment) <= shuttle.pause);
        let can_land = course.solids[self.to].shuttle().is_none_or(|shuttle| {
            let waited = shuttle.since_arrival(self.leap.ends[1], moment + flight);
            (flight.min(shuttle.pause / 2.0)..=shuttle.pause).contains(&waited)
        });
        (!(can_leave && can_land)).then(Input::default)
    }

    #[inline]
    fn fly(&mut self, course: &Course, run: &Run, since: f64, jumps: u32, mut is_past_edge: bool) -> Input {
        let (character, body, leap, now) = (&course.jumper.character, &run.body, &self.leap, run.seconds());
        let (here, stride) = (body.at.xz(), character.run_speed * TICK);
        is_past_edge |= (self.aims[0] - here).dot(leap.heading) < stride;
        let mut way = (self.aims[usize::from(is_past_edge)] - here).no_longer_than(stride);
        let is_below = body.at.y < leap.landing.y;
        if is_below {
            let room = (leap.hold - (here - leap.takeoff.xz()).dot(leap.heading)).max(0.0);
            way *= (room / stride).min(1.0);
        }
        let is_due = match jumps < leap.flight.jumps {
            true => now + TICK > since + f64::from(jumps) * leap.flight.hop_seconds + self.misjudged[1],
            // One that it had not planned on can still save it.
            false => is_below && body.rising < 0.0 && body.air_jumps_left > 0,
        };
        let presses =
            jumps == 0 || is_due && (is_below || !touches(&course.solids[self.to], here, character.radius / 2.0, now));
        self.phase = Phase::Air { since, jumps: jumps + u32::from(presses), is_past_edge };
        Input::running(way / stride).jumping(presses)
    }
}
