//! The game itself: a top-down shooter on a dungeon's grid, at a fixed tick. It draws nothing.
//!
//! A play seed and the inputs replay a play exactly. Positions are in tiles, with y downwards.

mod attack;
mod body;
mod bullets;
mod foe;
mod gates;
mod input;
mod ledger;
mod map;
mod paths;
mod player;
mod props;
mod pursuit;
mod report;
mod rules;
mod scenery;
mod seals;
mod sight;
mod spawning;
#[cfg(test)]
mod tests;
mod upgrades;
mod waking;

use std::sync::Arc;

use levelwright_core::{Harm, Key, PlaySeed, Stream, Trail};

pub use self::attack::WindUp;
pub use self::body::Body;
use self::bullets::Bullets;
pub use self::bullets::Side;
use self::foe::Surroundings;
pub use self::foe::{EnemyAction, Foe};
pub use self::gates::{GateState, Keyring};
pub use self::input::{Button, Input};
use self::ledger::{Blow, Ledger};
pub use self::map::{Cell, Ground, Map, centre_of};
pub(crate) use self::paths::{Paths, Route, STEP_COST, Walker};
pub use self::player::{ARMS_LENGTH, Player};
pub use self::props::Prop;
use self::pursuit::Pursuit;
pub(crate) use self::report::Report;
use self::report::Tally;
pub use self::rules::{ARENA_TABLE, PLAYER_TABLE, Rules, WEIGHTS_TABLE};
pub use self::scenery::{Loot, LootKind, Scenery};
use self::seals::Seals;
pub(crate) use self::sight::{Sight, Sighting};
pub use self::upgrades::Upgrade;
use self::waking::Waking;
use super::dungeon::{Dungeon, Goal};
use super::{TICK, TICKS_PER_SECOND};

/// Nests and summoners pause while this many more enemies are alive than the dungeon began with.
const MAX_SPAWNED: usize = 200;

#[derive(Clone)]
pub struct Arena {
    pub player: Player,
    pub scenery: Scenery,
    pub foes: Vec<Foe>,
    pub bullets: Bullets,
    pub pursuit: Pursuit,
    pub keyring: Keyring,
    /// The ticks that have run.
    pub tick: u32,
    pub outcome: Option<Outcome>,
    rules: Arc<Rules>,
    difficulty: f64,
    goal: Goal,
    /// The tag of the enemies that the goal asks for.
    quarry_tag: Option<Arc<str>>,
    seals: Option<Seals>,
    has_summoners: bool,
    tally: Tally,
    ledger: Ledger,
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
        let (root_stream, mut scenery) = (play_seed.stream(), Scenery::of(dungeon));
        let keyring = Keyring::of(dungeon, &mut scenery.map);
        keyring.loot().for_each(|key| scenery.add_loot(key));
        let mut arena = Self {
            player: Player::new(centre_of(dungeon.entrance), rules.player_guns.draw(root_stream), &rules.player),
            seals: Seals::of(dungeon, &scenery.map),
            scenery,
            keyring,
            // A level that lacks the enemies of its goal has a fault, and must not be won at once.
            goal: if dungeon.lacks_quarry() { Goal::Exit } else { dungeon.rules.goal },
            quarry_tag: dungeon.tag_to_kill().map(Arc::from),
            has_summoners: false,
            ledger: Ledger::default(),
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
        arena.refresh_gates();
        for enemy in &dungeon.enemies {
            arena.add_foe(enemy.clone());
        }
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
        if self.goal != Goal::Exit && self.foes_to_kill().next().is_none() {
            self.outcome.get_or_insert(Outcome::Completed);
        }
        self.spawn_from_nests();
        if self.has_summoners {
            self.summon();
        }
        self.update_seals();
        self.waking.update(&self.foes, self.player.body.at);
        if self.tick >= ticks_in(self.rules.arena.time_limit) {
            self.outcome.get_or_insert(Outcome::TimedOut);
        }
    }

    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The living enemies that the goal asks for.
    pub fn foes_to_kill(&self) -> impl Iterator<Item = &Foe> {
        self.foes.iter().filter(|foe| self.goal == Goal::KillAll || foe.is_quarry)
    }

    /// The number of the player's tile, in reading order.
    pub(crate) fn location(&self) -> u32 {
        let at = self.player.body.at.as_uvec2();
        at.y * u32::from(self.scenery.map.size()[0]) + at.x
    }

    /// Adds to a trail where the player was hurt so far, and by what.
    pub(crate) fn account(&self, trail: &mut Trail) {
        trail.harms.clone_from(&self.ledger.harms);
        trail.encounters.clone_from(&self.ledger.encounters);
    }

    pub fn seconds_since(&self, tick: u32) -> f32 {
        (self.tick - tick) as f32 * TICK
    }

    fn chest_price(&self) -> u32 {
        (self.rules.arena.chest_price * self.difficulty as f32 + 0.5) as u32
    }

    pub fn awake_foes(&self) -> impl Iterator<Item = &Foe> {
        self.waking.awake.iter().map(|&index| &self.foes[index])
    }

    fn move_foes(&mut self) {
        self.pursuit.begin_tick(&self.scenery.map, &self.player.body, self.tick);
        let mut world = Surroundings {
            pursuit: &mut self.pursuit,
            blows: Vec::new(),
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
                if foe.watching_seconds.is_some() {
                    self.tally.combat_ticks += 1;
                    self.ledger.of(foe.cause).seconds += 1.0 / f64::from(TICKS_PER_SECOND);
                }
            }
        }
        let blows = world.blows;
        if !blows.is_empty() && !self.player.is_rolling() {
            self.hurt_player(&blows);
        }
    }

    fn hurt_player(&mut self, blows: &[Blow]) {
        let lost = self.player.body.hurt(blows.iter().map(|blow| blow.damage).sum(), self.tick);
        let is_fatal = self.player.body.health <= 0.0 && self.outcome.is_none();
        self.tally.damage_taken += f64::from(lost);
        self.ledger.note(blows, Harm { location: self.location(), damage: lost }, is_fatal);
        if is_fatal {
            self.outcome = Some(Outcome::Died);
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
        if foe.body.hurt(damage, self.tick) > 0.0 {
            self.seals.iter_mut().flat_map(|seals| &mut seals.shut).for_each(|shut| shut.last_hit = self.tick);
        }
        foe.last_saw_player = Some(self.player.body.at);
        if foe.body.health > 0.0 {
            return foe.enter_phase_if_due();
        }
        self.tally.enemies_killed += 1;
        self.ledger.of(foe.cause).count += 1;
        self.leave_remains(index);
    }
}

pub(crate) fn ticks_in(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32 + 0.5) as u32
}
