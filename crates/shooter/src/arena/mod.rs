//! The game itself: a top-down shooter on a dungeon's grid, at a fixed tick. It draws nothing.
//!
//! A play seed and the inputs replay a play exactly. Positions are in tiles, with y downwards.

mod body;
mod bullets;
mod foe;
mod input;
mod map;
mod paths;
mod player;
mod pursuit;
mod report;
mod rules;
mod scenery;
mod sight;
#[cfg(test)]
mod tests;
mod upgrades;
mod waking;

use std::sync::Arc;

use levelwright_core::{Key, PlaySeed, Stream};

pub use self::body::Body;
use self::bullets::Bullets;
pub use self::bullets::Side;
use self::foe::Surroundings;
pub use self::foe::{EnemyAction, Foe};
pub use self::input::{Button, Input};
pub use self::map::{Cell, Ground, Map, centre_of};
pub(crate) use self::paths::{Paths, Route, STEP_COST, Walker};
pub use self::player::{ARMS_LENGTH, Player};
use self::pursuit::Pursuit;
pub(crate) use self::report::Report;
use self::report::Tally;
pub use self::rules::{ARENA_TABLE, PLAYER_TABLE, Rules, WEIGHTS_TABLE};
pub use self::scenery::{Loot, LootKind, Scenery};
pub(crate) use self::sight::{Sight, Sighting};
pub use self::upgrades::Upgrade;
use self::waking::Waking;
use super::dungeon::{Dungeon, Goal, Position};
use super::{TICK, TICKS_PER_SECOND};

/// Nests pause while this many more enemies are alive than the dungeon began with.
const MAX_SPAWNED: usize = 200;

#[derive(Clone)]
pub struct Arena {
    pub player: Player,
    pub scenery: Scenery,
    pub foes: Vec<Foe>,
    pub bullets: Bullets,
    pub pursuit: Pursuit,
    /// The ticks that have run.
    pub tick: u32,
    pub outcome: Option<Outcome>,
    rules: Arc<Rules>,
    difficulty: f64,
    tally: Tally,
    waking: Waking,
    most_foes: usize,
    next_foe_id: u32,
    /// This stream is only branched, never advanced, so its draws do not depend on what the player did before.
    root_stream: Stream,
    spread: Stream,
    paths: Paths,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Completed,
    Died,
    TimedOut,
}

impl Arena {
    pub fn new(dungeon: &Dungeon, rules: Arc<Rules>, play_seed: PlaySeed) -> Self {
        let root_stream = play_seed.stream();
        let mut arena = Self {
            player: Player::new(centre_of(dungeon.entrance), rules.player_guns.draw(root_stream), &rules.player),
            scenery: Scenery::of(dungeon),
            foes: Vec::with_capacity(dungeon.enemies.len()),
            bullets: Bullets::default(),
            pursuit: Pursuit::new(dungeon.rules),
            tick: 0,
            outcome: None,
            rules,
            difficulty: dungeon.difficulty,
            tally: Tally::default(),
            waking: Waking::default(),
            most_foes: dungeon.enemies.len() + MAX_SPAWNED,
            next_foe_id: 0,
            root_stream,
            spread: root_stream.branch(const { Key::new("spread") }),
            paths: Paths::default(),
        };
        dungeon.enemies.iter().for_each(|enemy| arena.add_foe(enemy.clone()));
        arena.waking.update(&arena.foes, arena.player.body.at);
        arena
    }

    /// Runs one tick, unless the play is over.
    pub fn step(&mut self, input: Input) {
        if self.outcome.is_some() {
            return;
        }
        self.tick += 1;
        let killed = self.tally.enemies_killed;
        self.move_player(input);
        self.move_foes();
        self.fly_bullets();
        if self.tally.enemies_killed > killed {
            self.foes.retain(|foe| foe.body.health > 0.0);
            self.waking.forget();
        }
        if self.goal() == Goal::KillAll && self.foes.is_empty() {
            self.outcome.get_or_insert(Outcome::Completed);
        }
        self.spawn_from_nests();
        self.waking.update(&self.foes, self.player.body.at);
        if self.tick >= ticks_in(self.rules.arena.time_limit) {
            self.outcome.get_or_insert(Outcome::TimedOut);
        }
    }

    pub fn goal(&self) -> Goal {
        self.pursuit.rules.goal
    }

    pub fn seconds_since(&self, tick: u32) -> f32 {
        (self.tick - tick) as f32 * TICK
    }

    fn chest_price(&self) -> u32 {
        (self.rules.arena.chest_price * self.difficulty as f32 + 0.5) as u32
    }

    fn add_foe(&mut self, enemy: super::dungeon::Enemy) {
        let stream = self.root_stream.branch(const { Key::new("foes") }).nth(self.next_foe_id as usize);
        self.foes.push(Foe::new(self.next_foe_id, enemy, self.difficulty as f32, stream));
        self.next_foe_id += 1;
        self.waking.forget();
    }

    pub fn awake_foes(&self) -> impl Iterator<Item = &Foe> {
        self.waking.awake.iter().map(|&index| &self.foes[index])
    }

    fn move_foes(&mut self) {
        self.pursuit.begin_tick(&self.scenery.map, &self.player.body, self.tick);
        let mut world = Surroundings {
            pursuit: &mut self.pursuit,
            blows: 0.0,
            scenery: &mut self.scenery,
            bullets: &mut self.bullets,
            paths: &mut self.paths,
            player: &self.player.body,
            rules: &self.rules.arena,
            difficulty: self.difficulty as f32,
            tick: self.tick,
        };
        for &index in &self.waking.awake {
            let foe = &mut self.foes[index];
            if foe.body.health > 0.0 {
                foe.act(&mut world);
                self.tally.combat_ticks += u32::from(foe.watching_seconds.is_some());
            }
        }
        let blows = world.blows;
        if blows > 0.0 && !self.player.is_rolling() {
            self.hurt_player(blows);
        }
    }

    fn hurt_player(&mut self, damage: f32) {
        self.tally.damage_taken += f64::from(self.player.body.hurt(damage, self.tick));
        if self.player.body.health <= 0.0 {
            self.outcome.get_or_insert(Outcome::Died);
        }
    }

    /// The index of the living enemy that is touched soonest.
    fn first_foe(&self, touches: impl Fn(&Body) -> Option<f32>) -> Option<usize> {
        let touched = self.waking.awake.iter().filter_map(|&index| Some((touches(&self.foes[index].body)?, index)));
        let living = touched.filter(|&(_, index)| self.foes[index].body.health > 0.0);
        living.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }

    /// An enemy that is hit learns where the player is.
    fn hurt_foe(&mut self, index: usize, damage: f32) {
        let foe = &mut self.foes[index];
        foe.body.hurt(damage, self.tick);
        foe.last_saw_player = Some(self.player.body.at);
        if foe.body.health <= 0.0 {
            self.tally.enemies_killed += 1;
            if foe.enemy.stats.reward > 0 {
                self.scenery.add_loot(Loot { at: foe.body.at, kind: LootKind::Gems(foe.enemy.stats.reward) });
            }
            let mut stream = self.root_stream.branch(const { Key::new("drops") }).nth(foe.id as usize);
            if stream.chance(self.pursuit.rules.drop_chance / 100.0) {
                self.scenery.add_loot(Loot { at: foe.body.at, kind: LootKind::PowerUp(Upgrade::of_kill(stream)) });
            }
        }
    }

    /// Each nest puts an enemy on open ground beside it.
    fn spawn_from_nests(&mut self) {
        if !self.tick.is_multiple_of(ticks_in(self.rules.arena.nest_interval)) {
            return;
        }
        for nest in self.scenery.nests.clone() {
            let (map, centre) = (&self.scenery.map, self.scenery.map.centre(nest));
            let beside = Position::new(centre.x as u16, centre.y as u16).neighbours().into_iter();
            // A neighbour past the top or left edge has wrapped round.
            let mut open =
                beside.filter(|at| at.x.max(at.y) < u16::MAX && map.ground(map.cell_of(*at)) == Ground::Open);
            if let Some(at) = open.next().filter(|_| self.foes.len() < self.most_foes) {
                let stream =
                    self.root_stream.branch(const { Key::new("nests") }).nth(nest.index()).nth(self.tick as usize);
                self.add_foe(self.rules.bestiary.spawn(0, at, stream));
            }
        }
    }
}

pub(crate) fn ticks_in(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32 + 0.5) as u32
}
