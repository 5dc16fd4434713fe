//! The controller that all enemies share. Species differ in the fourteen stats that drive it.

use std::f32::consts::{FRAC_PI_6, PI};
use std::sync::Arc;

use glam::Vec2;
use levelwright_core::{PlaneMath, Stream, VectorMath};

use super::body::Body;
use super::bullets::{Bullets, Side, Volley};
use super::map::centre_of;
use super::pursuit::{Particle, Pursuer, Pursuit};
use super::rules::ArenaRules;
use super::{LootKind, Paths, Route, Scenery, Walker, ticks_in};
use crate::TICK;
use crate::dungeon::{Enemy, Movement};
use crate::gun::{BULLET_RADIUS, Shot, Trigger};
use crate::melee::Attributes;

/// An enemy stops closing in or backing off within this many tiles of its approach distance.
const SLACK: f32 = 0.25;
/// An enemy that chases or swarms goes straight at a player whom it sees this near.
const LUNGE: f32 = 1.5;
/// An enemy gives up on a path search after this many cells.
const MAX_CELLS_SEARCHED: usize = 900;
/// An enemy takes a health pack that is within this many tiles.
const PACK_DISTANCE: f32 = 0.6;
const LOOKS_FOR_PACKS_EVERY_TICKS: u32 = 10;

/// An enemy in play.
#[derive(Clone, Debug, PartialEq)]
pub struct Foe {
    /// An id that is unique in the arena.
    pub id: u32,
    pub enemy: Arc<Enemy>,
    pub body: Body,
    pub doing: EnemyAction,
    /// How long the enemy has had the player in sight.
    pub watching_seconds: Option<f32>,
    pub particle: Particle,
    pub last_blow: Option<u32>,
    pub(super) last_saw_player: Option<Vec2>,
    last_saw_pack: Option<Vec2>,
    cycle_seconds_left: f32,
    stream: Stream,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EnemyAction {
    Standing,
    Wandering(Vec2),
    /// The enemy is on its way to where it last saw the player.
    Hunting(Route),
    Attacking,
    /// The enemy moves to its left (1) or its right (-1) while it attacks.
    Strafing(f32),
    Fleeing,
    /// The enemy flees towards a health pack.
    Fetching(Route),
    /// The enemy moves by the level's chase or swarm rule.
    Pursuing,
}

/// The parts of the arena that an enemy can read and change when it acts.
pub(super) struct Surroundings<'a> {
    pub scenery: &'a mut Scenery,
    pub bullets: &'a mut Bullets,
    pub paths: &'a mut Paths,
    pub pursuit: &'a mut Pursuit,
    /// The damage of this tick's blows.
    pub blows: f32,
    pub player: &'a Body,
    pub rules: &'a ArenaRules,
    pub difficulty: f32,
    pub tick: u32,
}

impl Foe {
    pub(super) fn new(id: u32, enemy: Enemy, difficulty: f32, stream: Stream) -> Self {
        Self {
            id,
            body: Body::new(
                centre_of(enemy.at),
                enemy.stats.health as f32 * difficulty,
                enemy.gun.as_ref().map_or(Trigger::EMPTY, Trigger::endless),
            ),
            enemy: enemy.into(),
            doing: EnemyAction::Standing,
            watching_seconds: None,
            particle: Particle::default(),
            last_blow: None,
            last_saw_player: None,
            last_saw_pack: None,
            cycle_seconds_left: 0.0,
            stream,
        }
    }

    pub(super) fn act(&mut self, world: &mut Surroundings) {
        let was_watching = self.watching_seconds.is_some();
        self.look(world);
        if world.pursuit.rules.movement != Movement::Cycle {
            return self.pursue(world);
        }
        let is_afraid = self.body.health_share() * 100.0 < self.enemy.stats.flee_health as f32;
        self.cycle_seconds_left -= TICK;
        let is_alerted = was_watching != self.watching_seconds.is_some()
            || self.body.last_hit == Some(world.tick - 1) && !was_watching;
        let starts_fleeing =
            is_afraid && was_watching && !matches!(self.doing, EnemyAction::Fleeing | EnemyAction::Fetching(_));
        if self.cycle_seconds_left <= 0.0 || is_alerted || starts_fleeing {
            self.choose(world, is_afraid);
        }

        let velocity = self.heading(world) * self.enemy.stats.move_speed as f32 * world.difficulty;
        self.body.walk(&world.scenery.map, velocity);
        if velocity != Vec2::ZERO && self.body.velocity().length_squared() < velocity.length_squared() / 4.0 {
            self.bump();
        }
        if is_afraid {
            self.take_pack(world);
        }
        self.attack(world);
    }

    fn pursue(&mut self, world: &mut Surroundings) {
        let (stats, sees_player) = (&self.enemy.stats, self.watching_seconds.is_some());
        let speed = stats.move_speed as f32 * world.difficulty;
        let is_there =
            sees_player && self.body.at.distance(world.player.at) <= (stats.approach_distance as f32).max(LUNGE);
        let heading = world.pursuit.heading(Pursuer {
            body: &self.body,
            particle: &mut self.particle,
            stream: &mut self.stream,
            speed,
            sees_player,
            player: world.player,
            map: &world.scenery.map,
            paths: world.paths,
            tick: world.tick,
        });
        self.doing = if is_there { EnemyAction::Attacking } else { EnemyAction::Pursuing };
        let heading = if is_there { self.heading(world) } else { heading };
        self.body.walk(&world.scenery.map, heading * speed);
        self.attack(world);
    }

    fn look(&mut self, world: &Surroundings) {
        let (at, vision) = (self.body.at, self.enemy.stats.vision as f32);
        let sees = |there: Vec2| at.distance_squared(there) <= vision * vision && world.scenery.map.is_clear(at, there);
        self.watching_seconds =
            sees(world.player.at).then(|| self.watching_seconds.map_or(0.0, |seconds| seconds + TICK));
        if self.watching_seconds.is_some() {
            self.last_saw_player = Some(world.player.at);
        }
        if self.enemy.stats.flee_health > 0.0 && (world.tick + self.id).is_multiple_of(LOOKS_FOR_PACKS_EVERY_TICKS) {
            let packs =
                world.scenery.loot_near(at, vision).filter(|(_, loot)| loot.kind == LootKind::Health && sees(loot.at));
            let packs = packs.map(|(index, pack)| (at.distance(pack.at), index, pack.at));
            let nearest = packs.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(.., pack)| pack);
            // The enemy learns that a pack is gone only by seeing where it lay.
            self.last_saw_pack = nearest.or(self.last_saw_pack.filter(|&pack| !sees(pack)));
        }
    }

    /// Chooses what to do for the next idle or attack cycle.
    fn choose(&mut self, world: &mut Surroundings, is_afraid: bool) {
        let (stats, is_watching, map) = (self.enemy.stats, self.watching_seconds.is_some(), &world.scenery.map);
        self.cycle_seconds_left = if is_watching { stats.attack_cycle } else { stats.idle_cycle } as f32;
        let mut route_to = |target: Option<Vec2>| {
            let (start, goal) = (map.cell_at(self.body.at), map.cell_at(target?));
            world.paths.search(map, Walker::Enemy, start, MAX_CELLS_SEARCHED, |cell| cell == goal)?;
            Some(world.paths.route_to(goal))
        };
        self.doing = if let Some(route) = route_to(self.last_saw_pack.filter(|_| is_afraid)) {
            EnemyAction::Fetching(route)
        } else if is_watching && is_afraid {
            EnemyAction::Fleeing
        } else if is_watching && self.stream.chance(stats.strafe_preference) {
            EnemyAction::Strafing(self.stream.signed().signum())
        } else if is_watching {
            EnemyAction::Attacking
        } else if self.stream.chance(stats.stand_still_preference) {
            EnemyAction::Standing
        } else {
            let wants_to_hunt = !is_afraid && self.stream.chance(stats.find_player_preference);
            let route = route_to(self.last_saw_player.filter(|_| wants_to_hunt));
            route
                .map_or_else(|| EnemyAction::Wandering(Vec2::at_angle(self.stream.signed() * PI)), EnemyAction::Hunting)
        };
    }

    /// The direction to move in, as a vector no longer than 1.
    fn heading(&mut self, world: &Surroundings) -> Vec2 {
        let (stats, map, at) = (&self.enemy.stats, &world.scenery.map, self.body.at);
        let bearings = || {
            let (to_player, distance) = (world.player.at - at).unit_and_length();
            let excess = distance - stats.approach_distance as f32;
            (to_player, if excess.abs() > SLACK { to_player * excess.signum() } else { Vec2::ZERO })
        };
        match &mut self.doing {
            EnemyAction::Standing | EnemyAction::Pursuing => Vec2::ZERO,
            EnemyAction::Wandering(heading) => *heading,
            EnemyAction::Attacking => bearings().1,
            EnemyAction::Strafing(side) => {
                let (to_player, closing) = bearings();
                let blend = closing.mix(to_player.perp() * *side, stats.strafe_strength as f32);
                if closing == Vec2::ZERO { blend } else { blend.unit_or_zero() }
            }
            EnemyAction::Fleeing => {
                let away = -bearings().0;
                let turn = |eighths: f32| Vec2::at_angle(eighths * PI / 4.0).turned_by(away);
                [0.0, 1.0, -1.0, 2.0, -2.0]
                    .into_iter()
                    .map(turn)
                    .find(|&way| map.is_clear(at, at + way))
                    .unwrap_or(away)
            }
            EnemyAction::Hunting(route) | EnemyAction::Fetching(route) => {
                match route.next(map, at).map(|next| map.centre(next) - at) {
                    Some(way) if way.length() > SLACK => way.unit_or_zero(),
                    arrival => {
                        if arrival.is_some() && matches!(self.doing, EnemyAction::Hunting(_)) {
                            self.last_saw_player = None;
                        }
                        self.doing = EnemyAction::Standing;
                        Vec2::ZERO
                    }
                }
            }
        }
    }

    fn bump(&mut self) {
        match &mut self.doing {
            EnemyAction::Strafing(side) => *side = -*side,
            EnemyAction::Wandering(heading) => *heading = Vec2::at_angle(self.stream.signed() * PI),
            _ => {}
        }
    }

    fn take_pack(&mut self, world: &mut Surroundings) {
        let near = world.scenery.loot_near(self.body.at, PACK_DISTANCE);
        let packs =
            near.filter(|(_, loot)| loot.kind == LootKind::Health && loot.at.distance(self.body.at) < PACK_DISTANCE);
        if let Some(pack) = packs.map(|(index, _)| index).min() {
            world.scenery.remove_loot(pack);
            self.body.heal(world.rules.health_pack);
            (self.last_saw_pack, self.cycle_seconds_left) = (None, 0.0);
        }
    }

    fn attack(&mut self, world: &mut Surroundings) {
        let (Enemy { stats, gun, attributes, .. }, player) = (&*self.enemy, world.player);
        let wants_to = matches!(self.doing, EnemyAction::Attacking | EnemyAction::Strafing(_) | EnemyAction::Pursuing)
            && self.watching_seconds.is_some_and(|seconds| seconds >= world.rules.enemy_reaction)
            && self.body.at.distance(player.at) <= stats.attack_distance as f32;
        let Some(gun) = gun else {
            let is_ready = |attributes: &Attributes| {
                self.last_blow.is_none_or(|tick| world.tick - tick >= ticks_in(attributes.seconds_per_blow() as f32))
            };
            if let Some(attributes) = attributes.filter(|attributes| wants_to && is_ready(attributes)) {
                world.blows += attributes.blow() as f32 * world.difficulty;
                self.last_blow = Some(world.tick);
            }
            return;
        };
        let mut trigger = self.body.trigger;
        trigger.tick(gun, wants_to, |shot| {
            let (Shot::Volley { age }, Some(seen)) = (shot, self.last_saw_player) else { return };
            let leads = self.watching_seconds.is_some() && self.stream.chance(stats.accuracy);
            let lead = if leads { player.velocity() / gun.bullet_speed as f32 } else { Vec2::ZERO };
            let error = Vec2::at_angle(self.stream.signed() * (1.0 - stats.accuracy as f32) * FRAC_PI_6);
            // The second guess allows for how much nearer or further the player will be by then.
            let ahead = |guess: Vec2| seen + lead * guess.distance(self.body.at);
            let aim = (ahead((ahead(seen) + seen) * 0.5) - self.body.at).unit_or(Vec2::X).turned_by(error);
            let volley = Volley { gun, side: Side::Enemies, aim, power: world.difficulty, radius: BULLET_RADIUS, age };
            world.bullets.fire(&mut self.body, volley, &mut self.stream);
        });
        self.body.trigger = trigger;
    }
}
