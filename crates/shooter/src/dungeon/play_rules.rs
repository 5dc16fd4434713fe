//! How a dungeon is won, and how its enemies move.

use std::sync::LazyLock;

use levelwright_core::{
    Declaration, Param, Problem, Range, Scope, Source, Subset, TableSchema, ToValues, choices, parameters,
};
use serde::{Deserialize, Serialize};

choices! {
    /// How a dungeon is won.
    #[non_exhaustive]
    pub enum Goal {
        /// The player wins by reaching the exit.
        Exit = "exit",
        /// The player wins by killing every enemy. The exit does nothing.
        KillAll = "kill_all",
        /// The player wins by killing every enemy that has the tag `boss`. The exit does nothing.
        KillBoss = "kill_boss",
        /// The player wins by killing every enemy that has the dungeon's `goal_tag`. The exit does nothing.
        KillTagged = "kill_tagged",
    }
}

choices! {
    /// Which rooms shut their doors when the player enters, until the enemies in them are dead.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Seal {
        /// No room seals its doors.
        #[default]
        None = "none",
        /// A room does if it holds a boss, or an enemy that the goal asks for by its tag.
        Boss = "boss",
        /// A room does if it holds any enemy.
        Fights = "fights",
    }
}

impl Seal {
    pub(super) fn is_none(&self) -> bool {
        *self == Self::None
    }
}

parameters! {
    pub struct Doors {
        /// Which rooms shut their doors behind the player until they are cleared: `none`, those with a `boss`, or all `fights`.
        seal: Seal = Declaration::choice("Sealed rooms", Seal::NAMES).at(Seal::None).constant(),
    }
}

/// The parameters that say how a dungeon is played, and that reach a kept one too.
#[derive(Clone, Copy)]
pub struct Terms {
    pub difficulty: f64,
    pub rules: PlayRules,
    pub seal: Seal,
}

impl Terms {
    pub(crate) fn read(source: &mut impl Source, difficulty: f64) -> Self {
        Self { difficulty, rules: PlayRules::read(source), seal: Doors::read(source).seal }
    }
}

choices! {
    /// How a dungeon's enemies move.
    #[non_exhaustive]
    pub enum Movement {
        /// Each enemy moves by its own stats: it stands, wanders, hunts, strafes and flees.
        Cycle = "cycle",
        /// Enemies take the shortest open path to the player, seen or not.
        Chase = "chase",
        /// Enemies move as a particle swarm that searches for the player by sight and sound.
        Swarm = "swarm",
    }
}

fn moving_by(modes: &[Movement]) -> Scope {
    let subset = Subset::of(modes.iter().map(|&mode| mode as u8)).expect("it lists at least one");
    Scope::default().used_when("movement", Range::Among(subset))
}

parameters! {
    /// How a dungeon is played.
    #[derive(Copy, Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(default, deny_unknown_fields)]
    #[non_exhaustive]
    pub struct PlayRules {
        /// How the level is won: by reaching the `exit`, or by killing every enemy (`kill_all`), those with the tag `boss`
        /// (`kill_boss`), or those with the Arena table's goal tag (`kill_tagged`).
        goal: Goal = Declaration::choice("Goal", Goal::NAMES).at(Goal::Exit).constant(),
        /// How enemies move. `cycle`: each by its own stats. `chase`: by the shortest open way to the
        /// player. `swarm`: as particles that search by sight and sound, and share what they find.
        movement: Movement = Declaration::choice("Enemies move by", Movement::NAMES).at(Movement::Cycle).constant(),
        /// An enemy that sees the player heads for where the player will be this much later. At 0 a
        /// swarm knows only where its own members have been, as in the paper.
        lead: f64 = Declaration::real("Lead", 0, 3).unit("s").at(0).constant().within(moving_by(&[Movement::Chase, Movement::Swarm])),
        /// The fitness that a swarm's remembered bests lose in a second. At 0 it never forgets.
        decay: f64 = Declaration::real("Decay", 0, 200).unit("/s").at(50).constant().within(moving_by(&[Movement::Swarm])),
        /// The chance that a kill drops a power-up: more bullets, less spread, faster fire or larger bullets.
        drop_chance: f64 = Declaration::real("Power-up drops", 0, 100).unit("%").at(0).constant(),
    }
}

static DECLARED: LazyLock<Vec<Param>> = LazyLock::new(|| TableSchema::columns_of(|source| PlayRules::read(source)));

impl Default for PlayRules {
    fn default() -> Self {
        Self::read(&mut DECLARED.iter().map(|param| param.default.lowest()))
    }
}

impl PlayRules {
    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn validate(&self) -> Result<(), Problem> {
        Param::validate_all(&DECLARED, &self.to_values())
    }
}
