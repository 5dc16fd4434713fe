//! The player's turn in a tick: walking, firing, striking and picking things up.

use std::sync::Arc;

use glam::{Vec2, vec2};
use levelwright_core::{Range, Table, ToValues, VectorMath};

use super::body::Body;
use super::bullets::{Side, Volley};
use super::ledger::Cause;
use super::rules::PlayerStats;
use super::{Arena, Button, Ground, Input, Loot, LootKind, Outcome, Upgrade};
use crate::dungeon::Goal;
use crate::gun::{BULLET_RADIUS, Gun, Shot, Trigger, touch_with};
use crate::{BODY_RADIUS, TICK};

/// The reach for striking and for opening a chest, in tiles from the player's centre.
pub const ARMS_LENGTH: f32 = 1.1;
pub(super) const STRIKE_SECONDS: f32 = 0.4;
const PICKUP_DISTANCE: f32 = 0.8;
const EXIT_DISTANCE: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub body: Body,
    pub gun: Arc<Gun>,
    pub gems: u32,
    /// The walking speed with upgrades, in tiles a second.
    pub speed: f32,
    pub input: Input,
    pub last_strike: Option<u32>,
    pub last_upgrade: Option<(u32, Upgrade)>,
    pub(super) power: f32,
    pub(super) bullet_radius: f32,
    roll: Roll,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Roll {
    Ready,
    Rolling { heading: Vec2, seconds_left: f32 },
    Resting { seconds_left: f32 },
}

impl Player {
    pub(super) fn new(at: Vec2, gun: Gun, stats: &PlayerStats) -> Self {
        let mut trigger = Trigger::loaded(&gun, stats.ammo);
        trigger.reload_speed = stats.reload_speed.into();
        Self {
            body: Body::new(at, stats.health, trigger),
            gun: gun.into(),
            gems: stats.gems,
            speed: stats.move_speed,
            input: Input::default(),
            last_strike: None,
            last_upgrade: None,
            power: stats.power,
            bullet_radius: BULLET_RADIUS,
            roll: Roll::Ready,
        }
    }

    pub fn is_rolling(&self) -> bool {
        matches!(self.roll, Roll::Rolling { .. })
    }

    pub fn can_roll(&self, stats: &PlayerStats) -> bool {
        stats.dodge_roll && self.roll == Roll::Ready
    }

    /// Moves the roll on by a tick, and gives the velocity that the player wants.
    fn steer(&mut self, stats: &PlayerStats) -> Vec2 {
        let heading = self.input.heading();
        self.roll = match self.roll {
            _ if self.can_roll(stats) && self.input.holds(Button::Roll) && heading != Vec2::ZERO => {
                Roll::Rolling { heading, seconds_left: stats.roll_time }
            }
            Roll::Rolling { seconds_left: ..=TICK, .. } => Roll::Resting { seconds_left: stats.roll_delay },
            Roll::Rolling { heading, seconds_left } => Roll::Rolling { heading, seconds_left: seconds_left - TICK },
            Roll::Ready | Roll::Resting { seconds_left: ..=TICK } => Roll::Ready,
            Roll::Resting { seconds_left } => Roll::Resting { seconds_left: seconds_left - TICK },
        };
        match self.roll {
            Roll::Rolling { heading, .. } => heading * stats.roll_speed,
            _ => heading * self.speed,
        }
    }
}

impl Arena {
    /// The player's table for the next stage of a campaign: upgrades and gems carry over.
    pub fn carry_over(&self, table: &Table) -> Table {
        let Player { body, gems, speed, power, .. } = self.player.clone();
        let (health, reload_speed) = (body.full_health, body.trigger.reload_speed as f32);
        let stats = PlayerStats { health, move_speed: speed, power, reload_speed, gems, ..self.rules.player.clone() };
        let mut table = table.clone();
        let cells = stats.to_values().into_iter().zip(&table.schema.columns);
        table.rows[0].cells = cells.map(|(value, column)| Range::only(column.domain.limits().clamp(value))).collect();
        table
    }

    pub(super) fn move_player(&mut self, input: Input) {
        self.tally.movement_keys += input.movement_keys_pressed_since(self.player.input);
        self.player.input = input;
        let (mut velocity, has_traps) = (self.player.steer(&self.rules.player), !self.scenery.traps.is_empty());
        if has_traps && !self.player.is_rolling() {
            velocity *= self.scenery.speed_kept(self.player.body.at);
        }
        if self.keyring.has_gates() {
            self.work_gates(input, velocity);
        }
        self.open_doors(velocity);
        self.player.body.walk(&self.scenery.map, velocity);
        if has_traps {
            self.spring_traps();
        }
        self.fire(input);
        if input.holds(Button::Strike) || input.holds(Button::Fire) && self.player.body.trigger.is_spent() {
            self.strike(input.aim());
        }
        if self.outcome.is_none() {
            self.pick_up(input);
        }
        if self.goal() == Goal::Exit
            && self.player.body.at.distance(self.scenery.exit) < EXIT_DISTANCE
            && !self.is_exit_barred()
        {
            self.outcome.get_or_insert(Outcome::Completed);
        }
    }

    /// A door opens when the player walks into it, and stays open.
    fn open_doors(&mut self, velocity: Vec2) {
        let map = &mut self.scenery.map;
        for push in [vec2(velocity.x, 0.0), vec2(0.0, velocity.y)] {
            let ahead = map.cell_at(self.player.body.at + push.unit_or_zero() * (BODY_RADIUS + 0.2));
            if map.ground(ahead) == Ground::ShutDoor && self.keyring.doors.iter().all(|door| door.cell != ahead) {
                map.set(ahead, Ground::Open);
                self.tally.doors_opened += 1;
            }
        }
    }

    fn fire(&mut self, input: Input) {
        let Player { body, gun, power, bullet_radius, .. } = &mut self.player;
        let mut trigger = body.trigger;
        if input.holds(Button::Reload) {
            trigger.ask_for_reload(gun);
        }
        trigger.tick(gun, input.holds(Button::Fire), |shot| match shot {
            Shot::Pull => self.tally.trigger_pulls += 1,
            Shot::Reload => self.tally.reloads += 1,
            Shot::Volley { age } => {
                let volley = Volley {
                    gun,
                    side: Side::Player,
                    cause: Cause::default(),
                    aim: input.aim(),
                    power: *power,
                    radius: *bullet_radius,
                    age,
                };
                self.bullets.fire(body, volley, &mut self.spread);
            }
        });
        body.trigger = trigger;
    }

    fn strike(&mut self, aim: Vec2) {
        if self.player.last_strike.is_some_and(|tick| self.seconds_since(tick) < STRIKE_SECONDS) {
            return;
        }
        self.player.last_strike = Some(self.tick);
        self.tally.trigger_pulls += 1;
        let (from, damage) = (self.player.body.at, self.rules.player.strike_damage * self.player.power);
        let to = from + aim * ARMS_LENGTH;
        let stop = self.scenery.map.cast(from, to);
        let touches = |body: &Body| {
            touch_with(BULLET_RADIUS + body.extra_radius, from, to, body.at)
                .filter(|&share| stop.is_none_or(|stop| share < stop.share))
        };
        // What is in the way comes first, so that a crowd cannot keep the player from breaking out.
        match (stop.filter(|stop| self.scenery.map.ground(stop.cell).is_breakable()), self.first_foe(touches)) {
            (Some(stop), _) => self.scenery.damage_cell(stop.cell, damage, &self.rules.arena),
            (None, Some(foe)) => self.hurt_foe(foe, damage),
            (None, None) => {}
        }
    }

    /// Loot is taken in the order in which it was added, since gems can pay for a chest in the same tick.
    fn pick_up(&mut self, input: Input) {
        let (at, mut next) = (self.player.body.at, 0);
        while let Some(index) =
            self.scenery.loot_near(at, ARMS_LENGTH).map(|(index, _)| index).filter(|&index| index >= next).min()
        {
            next = index + 1;
            if self.take(self.scenery.loot[index], input) {
                self.scenery.remove_loot(index);
                next = index;
            }
        }
    }

    /// Takes the loot if the player can reach it and has a use for it, and returns whether that happened.
    fn take(&mut self, loot: Loot, input: Input) -> bool {
        let price = self.chest_price();
        let (player, rules, tally, map) = (&mut self.player, &*self.rules, &mut self.tally, &self.scenery.map);
        let reach = match loot.kind {
            LootKind::Chest => ARMS_LENGTH,
            LootKind::Ware(index) if self.scenery.props[index].effect.price > 0 => ARMS_LENGTH,
            _ => PICKUP_DISTANCE,
        };
        if player.body.at.distance_squared(loot.at) > reach * reach || !map.is_clear(player.body.at, loot.at) {
            return false;
        }
        let spare = &mut player.body.trigger.spare;
        match loot.kind {
            LootKind::Ammo if *spare < rules.player.max_ammo => {
                *spare = (*spare + rules.arena.ammo_pack).min(rules.player.max_ammo);
                tally.ammo_packs += 1;
            }
            LootKind::Health if player.body.health < player.body.full_health => {
                player.body.heal(rules.arena.health_pack);
                tally.health_packs += 1;
            }
            LootKind::Gems(gems) => {
                player.gems += gems;
                tally.gems_collected += gems;
            }
            LootKind::Chest if input.holds(Button::OpenChest) && player.gems >= price => {
                let upgrade = Upgrade::of_chest(self.root_stream.nth(map.cell_at(loot.at).index()));
                player.gems -= price;
                player.upgrade(upgrade, rules.arena.upgrade / 100.0, &rules.player, self.tick);
                tally.chests_opened += 1;
            }
            LootKind::PowerUp(upgrade) => player.upgrade(upgrade, 0.0, &rules.player, self.tick),
            LootKind::Ware(index) => return self.use_ware(index, input.holds(Button::OpenChest)),
            LootKind::Key(key) => self.take_key(loot, key),
            _ => return false,
        }
        true
    }
}
