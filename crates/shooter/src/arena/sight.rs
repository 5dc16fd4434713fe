//! What a player can know. A bot gets this and never the arena, and a person's screen shows the same.

use glam::Vec2;

use super::player::STRIKE_SECONDS;
use super::rules::PlayerStats;
use super::{Arena, Cell, Keyring, Player, Prop, STEP_COST, Scenery, Side, Walker};
use crate::TICK;
use crate::dungeon::{EffectKind, Goal};

#[derive(Clone, Copy)]
pub struct Sight<'a>(&'a Arena);

/// An enemy or a bullet, as far as it can be seen.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    /// The id of the enemy, or of the bullet's volley.
    pub id: u32,
    pub at: Vec2,
    pub velocity: Vec2,
    /// Whether it is an enemy with no gun.
    pub strikes: bool,
    /// Whether the goal asks for this enemy by its tag, which the screen marks.
    pub is_quarry: bool,
    /// How far the blow that it is winding up will reach, as the screen shows it.
    pub coming_blow: Option<f32>,
}

impl Arena {
    pub fn sight(&self) -> Sight<'_> {
        Sight(self)
    }
}

impl<'a> Sight<'a> {
    pub fn player(self) -> &'a Player {
        &self.0.player
    }

    pub fn stats(self) -> &'a PlayerStats {
        &self.0.rules.player
    }

    /// The floor plan, with its loot and nests. Its tolls are only those of the traps that the player knows of.
    pub fn scenery(self) -> &'a Scenery {
        &self.0.scenery
    }

    /// The player's path costs, in which a breakable cell costs the time that breaking it takes.
    pub fn walker(self) -> Walker {
        let cost = |health: f32| {
            let seconds = (health / self.stats().strike_damage).ceil() * STRIKE_SECONDS;
            (seconds * self.player().speed + 2.0).min(2000.0) as u32 * STEP_COST
        };
        let exit = (!self.must_hunt()).then(|| self.scenery().map.cell_at(self.scenery().exit));
        Walker::Player {
            exit,
            obstacle: cost(self.0.rules.arena.obstacle_health),
            nest: cost(self.0.rules.arena.nest_health),
        }
    }

    /// Whether the exit is of no use, because the goal or a sealed room asks for enemies to be killed.
    pub fn must_hunt(self) -> bool {
        self.0.goal() != Goal::Exit || self.sealed_cells().is_some()
    }

    /// Whether the player faces particular enemies that cannot be left: those of a sealed room, or with the goal's tag.
    pub fn is_in_set_fight(self) -> bool {
        matches!(self.0.goal(), Goal::KillBoss | Goal::KillTagged) || self.sealed_cells().is_some()
    }

    /// The keys held and the gates. A bot may heed a secret one only after its luck has found it.
    pub fn keyring(self) -> &'a Keyring {
        &self.0.keyring
    }

    pub fn cells_ahead(self, heading: Vec2) -> [Cell; 2] {
        self.0.cells_ahead(heading)
    }

    pub fn sealed_cells(self) -> Option<&'a [Cell]> {
        self.0.sealed_cells()
    }

    /// Returns the effect of a ware, if the player could use it now.
    pub fn usable_ware(self, ware: &Prop) -> Option<EffectKind> {
        ware.helps(self.player(), self.stats(), self.tick()).then_some(ware.effect.kind)
    }

    pub fn tick(self) -> u32 {
        self.0.tick
    }

    pub fn seconds_left(self) -> f32 {
        self.0.rules.arena.time_limit - self.0.seconds_since(0)
    }

    pub fn chest_price(self) -> u32 {
        self.0.chest_price()
    }

    pub fn sees(self, there: Vec2) -> bool {
        let (at, vision) = (self.player().body.at, self.stats().vision);
        at.distance_squared(there) <= vision * vision && self.scenery().map.is_clear(at, there)
    }

    pub fn foes(self) -> impl Iterator<Item = Sighting> {
        let seen = self.0.awake_foes().filter(move |foe| self.sees(foe.body.at));
        seen.map(|foe| Sighting {
            id: foe.id,
            at: foe.body.at,
            velocity: foe.body.velocity(),
            strikes: foe.enemy.gun.is_none(),
            is_quarry: foe.is_quarry,
            coming_blow: foe
                .wind_up
                .filter(|wind_up| wind_up.is_blow)
                .and_then(|_| Some(foe.enemy.strike_range()? as f32)),
        })
    }

    /// The enemies' bullets that are coming nearer.
    pub fn incoming(self) -> impl Iterator<Item = Sighting> {
        let at = self.player().body.at;
        let hostile = self.0.bullets.flying.iter().filter(|bullet| bullet.side == Side::Enemies);
        let sightings = hostile.map(|bullet| Sighting {
            id: bullet.volley,
            at: bullet.at,
            velocity: (bullet.at - bullet.was_at) / TICK,
            strikes: false,
            is_quarry: false,
            coming_blow: None,
        });
        sightings.filter(move |bullet| bullet.velocity.dot(at - bullet.at) > 0.0 && self.sees(bullet.at))
    }
}
