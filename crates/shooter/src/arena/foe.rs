//! The controller that moves all enemies. Species differ in the stats that drive it.

use crate::species::Phase;
use std::f32::consts::PI;
use std::sync::Arc;

use glam::Vec2;
use levelwright_core::{PlaneMath, Stream, VectorMath};

use super::attack::WindUp;
use super::body::Body;
use super::bullets::Bullets;
use super::ledger::{Blow, Cause};
use super::map::centre_of;
use super::pursuit::{Particle, Pursuer, Pursuit};
use super::rules::ArenaRules;
use super::{LootKind, Paths, Route, Scenery, Walker};
use crate::dungeon::{Enemy, Movement};
use crate::gun::Trigger;
use crate::{BODY_RADIUS, TICK};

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
    /// The attack that it is visibly about to make.
    pub wind_up: Option<WindUp>,
    /// Whether the goal asks for its death by its tag.
    pub is_quarry: bool,
    pub is_in_second_phase: bool,
    /// The id of the enemy that summoned it.
    pub summoner: Option<u32>,
    /// How long it has seen the player since it last summoned.
    pub(super) summoning_seconds: f32,
    pub(super) cause: Cause,
    pub(super) last_saw_player: Option<Vec2>,
    last_saw_pack: Option<Vec2>,
    cycle_seconds_left: f32,
    pub(super) stream: Stream,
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
    /// The blows that enemies have struck during this tick.
    pub blows: Vec<Blow>,
    pub player: &'a Body,
    pub rules: &'a ArenaRules,
    pub difficulty: f32,
    pub tick: u32,
}

impl Foe {
    /// The foe's own copy of the enemy has its strength worked in.
    pub(super) fn new(id: u32, mut enemy: Enemy, cause: Cause, difficulty: f32, stream: Stream) -> Self {
        let trigger = enemy.gun.as_ref().map_or(Trigger::EMPTY, Trigger::endless);
        let mut body =
            Body::new(centre_of(enemy.at), (enemy.stats.health * enemy.strength) as f32 * difficulty, trigger);
        body.extra_radius = enemy.traits().size as f32 / 2.0 - BODY_RADIUS;
        let strength = enemy.strength;
        scale_damage(&mut enemy, strength);
        // With no gun it must come well within the reach of its blow, whatever its row says.
        if let Some(reach) = enemy.strike_range().filter(|_| enemy.gun.is_none()) {
            enemy.stats.approach_distance =
                enemy.stats.approach_distance.min((reach - 2.0 * f64::from(SLACK)).max(0.0));
        }
        if enemy.traits().stands_still {
            enemy.stats.flee_health = 0.0;
        }
        Self {
            id,
            body,
            cause,
            wind_up: None,
            is_quarry: false,
            is_in_second_phase: false,
            summoner: None,
            summoning_seconds: 0.0,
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
        if self.is_rooted() {
            self.doing = if self.watching_seconds.is_some() { EnemyAction::Attacking } else { EnemyAction::Standing };
            self.body.was_at = self.body.at;
            return self.attack(world);
        } else if world.pursuit.rules.movement != Movement::Cycle {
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

    fn is_rooted(&self) -> bool {
        self.wind_up.is_some_and(|wind_up| wind_up.is_blow) || self.enemy.traits().stands_still
    }

    /// Changes its stats, once its health has fallen below its species' share.
    pub(super) fn enter_phase_if_due(&mut self) {
        let is_due =
            |phase: &Phase| !self.is_in_second_phase && f64::from(self.body.health_share()) * 100.0 < phase.health;
        let Some(Phase { speed, damage, rate, .. }) = self.enemy.traits().phase.filter(is_due) else { return };
        let enemy = Arc::make_mut(&mut self.enemy);
        self.is_in_second_phase = true;
        enemy.stats.move_speed *= speed;
        scale_damage(enemy, damage);
        let traits = Arc::make_mut(enemy.traits.as_mut().expect("the phase is among them"));
        let of_gun =
            enemy.gun.iter_mut().flat_map(|gun| [&mut gun.fire_delay, &mut gun.burst_delay, &mut gun.reload_delay]);
        let of_strike = enemy.strike.iter_mut().flat_map(|strike| [&mut strike.wind_up, &mut strike.delay]);
        let of_summons = traits.summons.iter_mut().map(|summons| &mut summons.delay);
        of_gun
            .chain(of_strike)
            .chain(of_summons)
            .chain([&mut traits.shot_wind_up])
            .for_each(|seconds| *seconds /= rate);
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
}

fn scale_damage(enemy: &mut Enemy, factor: f64) {
    enemy.gun.iter_mut().for_each(|gun| gun.damage *= factor);
    enemy.strike.iter_mut().for_each(|strike| strike.damage *= factor);
}
