//! What a play adds up to: its row of results.

use levelwright_core::metrics;

use super::{Arena, Outcome};
use crate::TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub movement_keys: u32,
    pub trigger_pulls: u32,
    pub doors_opened: u32,
    pub ammo_packs: u32,
    pub reloads: u32,
    pub gems_collected: u32,
    pub health_packs: u32,
    pub chests_opened: u32,
    pub enemies_killed: u32,
    pub damage_taken: f64,
    /// The ticks in which an enemy saw the player, summed over the enemies.
    pub combat_ticks: u32,
}

metrics! {
    pub struct Report {
        /// Whether the player reached the exit or, where that is the goal, killed every enemy that it names.
        completed: ("Completed", "of 1"),
        /// Whether the play ended at the time limit.
        timed_out: ("Timed out", "of 1"),
        /// The dungeon's difficulty.
        difficulty: ("Difficulty", "times"),
        /// The weighted sum of the player's actions.
        intensity_score: ("Intensity", "score"),
        /// From the start to the win, death or the time limit.
        time_in_level: ("Time", "s"),
        /// Time in an enemy's sight, summed over the enemies, so it can exceed the time in the level.
        time_in_combat: ("Combat time", "s"),
        /// Enemies killed.
        enemies_killed: ("Kills", "enemies"),
        /// Health lost.
        damage_taken: ("Damage", "health"),
        /// Presses of a movement key.
        movement_keys: ("Movement keys", "actions"),
        /// Trigger pulls and strikes.
        trigger_pulls: ("Trigger pulls", "actions"),
        /// Doors opened.
        doors_opened: ("Doors opened", "actions"),
        /// Ammo packs taken.
        ammo_packs: ("Ammo packs", "actions"),
        /// Reloads, asked for or not.
        reloads: ("Reloads", "actions"),
        /// Gems collected.
        gems_collected: ("Gems collected", "actions"),
        /// Health packs taken.
        health_packs: ("Health packs", "actions"),
        /// Chests opened.
        chests_opened: ("Chests opened", "actions"),
        /// Whether the player died.
        died: ("Died", "of 1"),
    }
}

impl Arena {
    /// The results so far.
    pub fn report(&self) -> Report {
        let (tally, weights) = (&self.tally, &self.rules.weights);
        let ended = |outcome| f64::from(self.outcome == Some(outcome));
        let hundredths = |number: f64| (number * 100.0).round() / 100.0;
        let seconds = |ticks: u32| hundredths(f64::from(ticks) / f64::from(TICKS_PER_SECOND));
        let actions = [
            (tally.movement_keys, weights.movement_keys),
            (tally.trigger_pulls, weights.trigger_pulls),
            (tally.doors_opened, weights.doors_opened),
            (tally.ammo_packs, weights.ammo_packs),
            (tally.reloads, weights.reloads),
            (tally.gems_collected, weights.gems_collected),
            (tally.health_packs, weights.health_packs),
            (tally.chests_opened, weights.chests_opened),
        ];
        Report {
            completed: ended(Outcome::Completed),
            timed_out: ended(Outcome::TimedOut),
            difficulty: self.difficulty,
            intensity_score: actions.into_iter().map(|(count, weight)| f64::from(count) * weight).sum(),
            time_in_level: seconds(self.tick),
            time_in_combat: seconds(tally.combat_ticks),
            enemies_killed: tally.enemies_killed.into(),
            damage_taken: hundredths(tally.damage_taken),
            movement_keys: tally.movement_keys.into(),
            trigger_pulls: tally.trigger_pulls.into(),
            doors_opened: tally.doors_opened.into(),
            ammo_packs: tally.ammo_packs.into(),
            reloads: tally.reloads.into(),
            gems_collected: tally.gems_collected.into(),
            health_packs: tally.health_packs.into(),
            chests_opened: tally.chests_opened.into(),
            died: ended(Outcome::Died),
        }
    }
}
