//! The firing range: what a gun really lands on a target.
//!
//! A braced shooter stands at the origin and the target lies along the x axis. Spreads and target
//! phases come from evenly spread sequences and not from chance, so the figures are the same for the
//! same gun, and move smoothly with its parameters.

use glam::{Vec2, vec2};
use levelwright_core::{VectorMath, metrics};

use super::flight::{BULLET_RADIUS, touch};
use super::{Flight, Gun};
use crate::{BODY_RADIUS, TICK};

/// The near, mid and far distances of the targets, in tiles.
pub const DISTANCES: [f32; 3] = [2.0, 5.0, 10.0];
/// A gun that takes longer to kill is given this time.
pub const LONGEST_KILL_SECONDS: f64 = 60.0;
const TARGET_HEALTH: f64 = 100.0;
const STRAFE_SPEED: f32 = 2.0;
const STRAFE_TURN_SECONDS: f32 = 1.5;
const VOLLEYS: u32 = 96;

metrics! {
    pub(crate) struct Measures {
        /// Damage a second that hits at 2 tiles: the mean for a still and a strafing target.
        effective_dps_near: ("Effective near", "damage/s"),
        /// Damage a second that hits at 5 tiles: the mean for a still and a strafing target.
        effective_dps_mid: ("Effective mid", "damage/s"),
        /// Damage a second that hits at 10 tiles: the mean for a still and a strafing target.
        effective_dps_far: ("Effective far", "damage/s"),
        /// From the first shot until 100 damage has landed at 5 tiles, at the mean hit rate. At most 60.
        time_to_kill: ("Time to kill", "s"),
        /// The share of bullets that hit at 2 tiles.
        hit_rate_near: ("Hits near", "of 1"),
        /// The share of bullets that hit at 5 tiles.
        hit_rate_mid: ("Hits mid", "of 1"),
        /// The share of bullets that hit at 10 tiles.
        hit_rate_far: ("Hits far", "of 1"),
        /// Damage a second in the long run if every bullet hits, reloads included.
        dps: ("On paper", "damage/s"),
        /// The damage of one bullet.
        damage: ("Damage", "a bullet"),
        /// Bullets a second in the long run, reloads included.
        bullets_per_second: ("Bullets", "a second"),
        /// The damage of the bullets that leave in the first second, from a full magazine.
        first_second_damage: ("First second", "damage"),
    }
}

impl Measures {
    pub fn of(gun: &Gun) -> Self {
        let [near, mid, far] = DISTANCES.map(|distance| Trial::at(gun, distance));
        let first_volleys = (0..).take_while(|&volley| gun.volley_seconds(volley) < 1.0).count();
        Self {
            effective_dps_near: near.effective_dps,
            effective_dps_mid: mid.effective_dps,
            effective_dps_far: far.effective_dps,
            time_to_kill: mid.seconds_to_kill,
            hit_rate_near: near.hit_rate,
            hit_rate_mid: mid.hit_rate,
            hit_rate_far: far.hit_rate,
            dps: round9(gun.damage * gun.bullets_per_second()),
            damage: gun.damage,
            bullets_per_second: gun.bullets_per_second(),
            first_second_damage: first_volleys as f64 * f64::from(gun.bullets_per_shot) * gun.damage,
        }
    }
}

/// Rounds to nine decimals, so that guns which were balanced to be equal do not differ by floating-point error.
fn round9(dps: f64) -> f64 {
    (dps * 1e9).round() / 1e9
}

/// A gun's figures at one distance.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub distance: f32,
    pub hit_rate: f64,
    pub effective_dps: f64,
    pub seconds_to_kill: f64,
}

impl Trial {
    pub fn at(gun: &Gun, distance: f32) -> Self {
        let rates = [Motion::Still, Motion::Strafing].map(|motion| Target { distance, motion }.hit_rate(gun));
        let hit_rate = (rates[0] + rates[1]) / 2.0;
        let volleys = (TARGET_HEALTH / (gun.damage * f64::from(gun.bullets_per_shot) * hit_rate)).ceil();
        let seconds = gun.volley_seconds((volleys as u32).saturating_sub(1)) + f64::from(distance) / gun.bullet_speed;
        Self {
            distance,
            hit_rate,
            effective_dps: round9(gun.damage * gun.bullets_per_second() * hit_rate),
            seconds_to_kill: seconds.min(LONGEST_KILL_SECONDS),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub distance: f32,
    pub motion: Motion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Still,
    /// The target moves from side to side, at an even speed.
    Strafing,
}

impl Target {
    pub fn at(self, seconds: f32) -> Vec2 {
        self.state(seconds).0
    }

    /// The target's position and its sideways speed.
    fn state(self, seconds: f32) -> (Vec2, f32) {
        if self.motion == Motion::Still {
            return (vec2(self.distance, 0.0), 0.0);
        }
        let turns = seconds / STRAFE_TURN_SECONDS;
        let speed = if (turns as u32).is_multiple_of(2) { STRAFE_SPEED } else { -STRAFE_SPEED };
        (vec2(self.distance, (turns - (turns as u32) as f32 - 0.5) * STRAFE_TURN_SECONDS * speed), speed)
    }

    /// Leads the target as if it would never turn.
    pub fn aim(self, gun: &Gun, from: Vec2, seconds: f32) -> Vec2 {
        let (at, speed) = self.state(seconds);
        let ahead = |aim: Vec2| at + vec2(0.0, speed * aim.distance(from) / gun.bullet_speed as f32);
        (ahead(ahead(at)) - from).unit_or(Vec2::X)
    }

    pub fn hit_rate(self, gun: &Gun) -> f64 {
        let (mut hits, mut stray) = (0, 0.5_f32);
        for volley in 0..VOLLEYS {
            let fired = (volley as f32 + 0.5) / VOLLEYS as f32 * 2.0 * STRAFE_TURN_SECONDS;
            // Steps of the golden ratio fill the interval evenly however many are taken.
            let stray = || {
                stray += if stray < 0.381_966 { 0.618_034 } else { -0.381_966 };
                2.0 * stray - 1.0
            };
            let flights = Flight::volley(gun, Vec2::ZERO, self.aim(gun, Vec2::ZERO, fired), stray);
            hits += flights.filter(|flight| self.is_hit(flight, fired)).count();
        }
        hits as f64 / f64::from(VOLLEYS * gun.bullets_per_shot)
    }

    /// Tests for a hit tick by tick as the arena does, over the ticks in which one is possible.
    fn is_hit(self, flight: &Flight, fired: f32) -> bool {
        let [first, last] = flight.ages_near(self.distance, BODY_RADIUS + BULLET_RADIUS).map(|age| (age / TICK) as u32);
        let mut from = flight.at(first as f32 * TICK);
        (first..=last).any(|tick| {
            let age = (tick + 1) as f32 * TICK;
            let to = flight.at(age.min(flight.lifetime));
            touch(std::mem::replace(&mut from, to), to, self.at(fired + age)).is_some()
        })
    }
}
