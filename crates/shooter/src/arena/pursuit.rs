//! The two ways of moving that do not follow an enemy's own stats: the chase and the swarm.

use std::f32::consts::PI;

use glam::Vec2;
use levelwright_core::{PlaneMath, Stream, VectorMath};
use levelwright_learn::swarm::{Best, Motion};

use super::body::Body;
use super::{Cell, Ground, Map, Paths, STEP_COST, Walker};
use crate::TICK;
use crate::dungeon::{Movement, PlayRules};

/// The particle swarm's coefficients, as in the paper by So et al.
const MOTION: Motion = Motion { inertia: 0.8, own_pull: 1.0, shared_pull: 1.0 };
const TICKS_PER_STEP: u32 = 6;
const STEP_SECONDS: f32 = TICKS_PER_STEP as f32 * TICK;
/// The swarm's shared best position attracts only enemies within this many tiles of the player.
const HERDING_DISTANCE: f32 = 10.0;
/// A particle that moves at less than this share of its speed has stalled.
const STALL: f32 = 0.3;
/// The most cells that are searched for paths to the player, and for a path to a best position.
const CHASE_CELLS: usize = 1500;
const PULL_CELLS: usize = 400;

/// What a level's enemies share.
#[derive(Clone, Debug)]
pub struct Pursuit {
    pub rules: PlayRules,
    pub best: Best<Vec2>,
    to_player: Paths,
    /// The cell that the paths in `to_player` lead to, and the tick in which they were found.
    found: Option<(Cell, u32)>,
}

/// An enemy as a member of the swarm.
#[derive(Clone, Debug, PartialEq)]
pub struct Particle {
    pub best: Best<Vec2>,
    /// The velocity, in tiles for each step of the swarm.
    velocity: Vec2,
}

impl Default for Particle {
    fn default() -> Self {
        Self { best: Best::NONE, velocity: Vec2::ZERO }
    }
}

/// An enemy that wants a heading, and what it has to go on.
pub(super) struct Pursuer<'a> {
    pub body: &'a Body,
    pub particle: &'a mut Particle,
    pub stream: &'a mut Stream,
    /// The enemy's speed, in tiles a second.
    pub speed: f32,
    pub sees_player: bool,
    pub player: &'a Body,
    pub map: &'a Map,
    pub paths: &'a mut Paths,
    pub tick: u32,
}

impl Pursuit {
    pub(super) fn new(rules: PlayRules) -> Self {
        Self { rules, best: Best::NONE, to_player: Paths::default(), found: None }
    }

    /// This must be called once in each tick, before any enemy moves.
    pub(super) fn begin_tick(&mut self, map: &Map, player: &Body, tick: u32) {
        let cell = map.cell_at(player.at);
        match self.rules.movement {
            Movement::Swarm => self.best.fade(self.rules.decay as f32 * TICK),
            // Paths are also refreshed after 15 ticks, because a door may have opened.
            Movement::Chase if self.found.is_none_or(|(known, since)| known != cell || tick - since > 15) => {
                self.to_player.search(map, Walker::Enemy, cell, CHASE_CELLS, |_| false);
                self.found = Some((cell, tick));
            }
            Movement::Chase | Movement::Cycle => {}
        }
    }

    /// The direction to move in, as a vector no longer than 1.
    pub(super) fn heading(&mut self, pursuer: Pursuer) -> Vec2 {
        if self.rules.movement == Movement::Swarm {
            return self.swarm(pursuer);
        }
        let (at, map) = (pursuer.body.at, pursuer.map);
        let next = || self.to_player.way_back(map.cell_at(at)).nth(1).map(|cell| map.centre(cell));
        self.ahead_of_player(&pursuer).or_else(next).map_or(Vec2::ZERO, |goal| (goal - at).unit_or_zero())
    }

    /// Predicts where a visible player will be after the lead time, or after the pursuer's travel time if that is less.
    fn ahead_of_player(&self, Pursuer { body, player, map, speed, sees_player, .. }: &Pursuer) -> Option<Vec2> {
        (*sees_player && self.rules.lead > 0.0).then(|| {
            let seconds = (self.rules.lead as f32).min(body.at.distance(player.at) / speed.max(0.1));
            let ahead = map.slide(player.at, player.velocity() * seconds);
            if map.is_clear(body.at, ahead) { ahead } else { player.at }
        })
    }

    fn swarm(&mut self, pursuer: Pursuer) -> Vec2 {
        let (at, longest) = (pursuer.body.at, (pursuer.speed * STEP_SECONDS).max(1e-3));
        pursuer.particle.best.fade(self.rules.decay as f32 * TICK);
        if pursuer.tick % TICKS_PER_STEP == 1 {
            let (fitness, position) =
                (fitness(pursuer.map, at, pursuer.player), self.ahead_of_player(&pursuer).unwrap_or(at));
            if fitness > 0.0 {
                [&mut pursuer.particle.best, &mut self.best].into_iter().for_each(|best| best.offer(position, fitness));
            }
            let shared = self.best.at().filter(|_| at.distance(pursuer.player.at) <= HERDING_DISTANCE);
            let [to_own, to_shared] = [pursuer.particle.best.at(), shared]
                .map(|best| best.and_then(|best| way(pursuer.map, pursuer.paths, at, best)).unwrap_or_default());
            let is_stuck = pursuer.body.velocity().length() < STALL * pursuer.speed && to_own + to_shared == Vec2::ZERO;
            let velocity = MOTION.steer(pursuer.particle.velocity, to_own, to_shared, pursuer.stream);
            pursuer.particle.velocity = if is_stuck || velocity.length() < STALL * longest {
                Vec2::at_angle(pursuer.stream.signed() * PI) * longest
            } else {
                velocity.no_longer_than(longest)
            };
        }
        pursuer.particle.velocity / longest
    }
}

/// The paper's fitness of a position, from sight and sound. Its distances are in half tiles.
pub(super) fn fitness(map: &Map, at: Vec2, player: &Body) -> f32 {
    let distance = 2.0 * at.distance(player.at);
    if distance >= 50.0 {
        return 0.0;
    }
    let loudness = if player.velocity() == Vec2::ZERO { 20.0 } else { 50.0 };
    if map.is_clear(at, player.at) {
        return 50.0 - distance + (loudness - distance).max(0.0);
    }
    let steps = 2 * distance as usize + 1;
    let is_solid = |step: usize| map.ground(map.cell_at(at.mix(player.at, step as f32 / steps as f32))) != Ground::Open;
    let walls = (1..=steps).filter(|&step| is_solid(step) && !is_solid(step - 1)).count().max(1);
    (loudness - distance - 10.0 * walls as f32).max(0.0)
}

/// A vector that is as long as the path round the walls, and points along its first step.
fn way(map: &Map, paths: &mut Paths, from: Vec2, to: Vec2) -> Option<Vec2> {
    if map.is_clear(from, to) {
        return Some(to - from);
    }
    let here = map.cell_at(from);
    paths.search(map, Walker::Enemy, map.cell_at(to), PULL_CELLS, |cell| cell == here)?;
    let length = paths.cost(here)? as f32 / STEP_COST as f32;
    Some((map.centre(paths.way_back(here).nth(1)?) - from).unit_or_zero() * length)
}
