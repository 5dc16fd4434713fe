//! An enemy's shots and blows, and the wind-up that gives them away.

use std::f32::consts::FRAC_PI_6;

use glam::Vec2;
use levelwright_core::{PlaneMath, VectorMath};

use super::bullets::{Side, Volley};
use super::foe::Surroundings;
use super::ledger::Blow;
use super::{EnemyAction, Foe, ticks_in};
use crate::dungeon::Enemy;
use crate::gun::{BULLET_RADIUS, Shot};
use crate::species::Strike;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindUp {
    /// Whether a blow is coming, and not a shot.
    pub is_blow: bool,
    started: u32,
    ends: u32,
}

impl WindUp {
    fn from(tick: u32, seconds: f64, is_blow: bool) -> Self {
        Self { is_blow, started: tick, ends: tick + ticks_in(seconds as f32) }
    }

    /// How far it has come, from 0 to 1.
    pub fn progress(&self, tick: u32) -> f32 {
        ((tick - self.started) as f32 / (self.ends - self.started).max(1) as f32).min(1.0)
    }
}

impl Foe {
    pub(super) fn attack(&mut self, world: &mut Surroundings) {
        let is_engaged =
            matches!(self.doing, EnemyAction::Attacking | EnemyAction::Strafing(_) | EnemyAction::Pursuing)
                && self.watching_seconds.is_some_and(|seconds| seconds >= world.rules.enemy_reaction);
        let is_in_range =
            is_engaged && self.body.at.distance(world.player.at) <= self.enemy.stats.attack_distance as f32;
        if let Some(strike) = self.enemy.strike {
            self.strike(strike, is_engaged, world);
        } else if let Some(attributes) = self.enemy.attributes.filter(|_| is_in_range)
            && self.has_rested(attributes.seconds_per_blow(), world.tick)
        {
            self.land_blow(attributes.blow(), world);
        }
        if self.enemy.gun.is_some() {
            let pulls = self.takes_aim(is_in_range, world.tick);
            self.shoot(pulls, world);
        }
    }

    fn has_rested(&self, seconds: f64, now: u32) -> bool {
        self.last_blow.is_none_or(|tick| now - tick >= ticks_in(seconds as f32))
    }

    fn land_blow(&mut self, damage: f64, world: &mut Surroundings) {
        world.blows.push(Blow { cause: self.cause, damage: damage as f32 * world.difficulty });
        self.last_blow = Some(world.tick);
    }

    /// A blow that has been wound up falls, whether or not the player is still there.
    fn strike(&mut self, strike: Strike, is_engaged: bool, world: &mut Surroundings) {
        let range = self.enemy.strike_range().unwrap_or_default() as f32;
        let is_in_reach = self.watching_seconds.is_some() && self.body.at.distance(world.player.at) <= range;
        let is_winding_up = self.wind_up.is_some_and(|wind_up| wind_up.is_blow);
        if !is_winding_up && is_engaged && is_in_reach && self.has_rested(strike.delay, world.tick) {
            self.wind_up = Some(WindUp::from(world.tick, strike.wind_up, true));
        }
        if self.wind_up.take_if(|wind_up| wind_up.is_blow && world.tick >= wind_up.ends).is_some() {
            self.last_blow = Some(world.tick);
            if is_in_reach {
                self.land_blow(strike.damage, world);
            }
        }
    }

    /// Returns whether to hold the trigger in this tick.
    fn takes_aim(&mut self, wants_to: bool, tick: u32) -> bool {
        let seconds = self.enemy.traits().shot_wind_up;
        match self.wind_up {
            Some(WindUp { is_blow: true, .. }) => false,
            _ if seconds == 0.0 => wants_to,
            _ if !wants_to || !self.body.trigger.is_ready() => {
                self.wind_up = None;
                false
            }
            _ => {
                self.wind_up.get_or_insert(WindUp::from(tick, seconds, false));
                self.wind_up.take_if(|wind_up| tick >= wind_up.ends).is_some()
            }
        }
    }

    fn shoot(&mut self, is_held: bool, world: &mut Surroundings) {
        let (Enemy { stats, gun: Some(gun), .. }, player) = (&*self.enemy, world.player) else { return };
        let mut trigger = self.body.trigger;
        trigger.tick(gun, is_held, |shot| {
            let (Shot::Volley { age }, Some(seen)) = (shot, self.last_saw_player) else { return };
            let leads = self.watching_seconds.is_some() && self.stream.chance(stats.accuracy);
            let lead = if leads { player.velocity() / gun.bullet_speed as f32 } else { Vec2::ZERO };
            let error = Vec2::at_angle(self.stream.signed() * (1.0 - stats.accuracy as f32) * FRAC_PI_6);
            // The second guess allows for how much nearer or further the player will be by then.
            let ahead = |guess: Vec2| seen + lead * guess.distance(self.body.at);
            let aim = (ahead((ahead(seen) + seen) * 0.5) - self.body.at).unit_or(Vec2::X).turned_by(error);
            let (cause, power) = (self.cause, world.difficulty);
            let volley = Volley { gun, side: Side::Enemies, cause, aim, power, radius: BULLET_RADIUS, age };
            world.bullets.fire(&mut self.body, volley, &mut self.stream);
        });
        self.body.trigger = trigger;
    }
}
