//! Which secret doors a bot finds. Its luck is drawn once for each, and it must still come by and see the place.

use glam::Vec2;
use levelwright_core::Stream;

use crate::arena::{Cell, GateState, Ground, Sight, centre_of};

/// A bot notices a secret from this many tiles away.
const NOTICE_DISTANCE: f32 = 5.0;

pub(super) struct Secrets {
    /// The secret doors that the bot will notice if it sees them.
    lucky: Vec<Cell>,
    /// Each that it has noticed, with the cell before it.
    found: Vec<[Cell; 2]>,
}

impl Secrets {
    pub fn new(sight: Sight, chance: f32, stream: Stream) -> Self {
        let hidden = sight.keyring().doors.iter().filter(|door| door.gate.is_secret).map(|door| door.cell);
        Self { lucky: hidden.filter(|cell| stream.nth(cell.index()).chance(chance)).collect(), found: Vec::new() }
    }

    pub fn look(&mut self, sight: Sight) {
        let (map, at, keyring) = (&sight.scenery().map, sight.player().body.at, sight.keyring());
        self.found.retain(|&[cell, _]| keyring.doors.iter().any(|door| door.cell == cell && door.gate.is_secret));
        for &GateState { gate, cell, .. } in keyring.doors.iter().filter(|door| door.gate.is_secret) {
            let can_open = gate.lock.is_none_or(|key| keyring.held[key] > 0);
            let is_seen = |side: &_| {
                map.ground(map.cell_of(*side)) == Ground::Open
                    && gate.from.is_none_or(|from| from == *side)
                    && sight.sees(centre_of(*side))
            };
            if can_open
                && self.lucky.contains(&cell)
                && centre_of(gate.at).distance(at) < NOTICE_DISTANCE
                && let Some(side) = gate.at.neighbours().into_iter().find(is_seen)
            {
                self.lucky.retain(|&other| other != cell);
                self.found.push([cell, map.cell_of(side)]);
            }
        }
        let is_within_means = |&[cell, _]: &[Cell; 2]| {
            keyring.doors.iter().any(|door| door.cell == cell && door.gate.lock.is_none_or(|key| keyring.held[key] > 0))
        };
        self.found.retain(is_within_means);
    }

    /// The cells before the secret doors that it has found and not opened.
    pub fn spots(&self) -> impl Iterator<Item = Cell> {
        self.found.iter().map(|&[_, before]| before)
    }

    /// The way to push, if the bot stands before such a door.
    pub fn at_hand(&self, sight: Sight) -> Option<Vec2> {
        let (map, at) = (&sight.scenery().map, sight.player().body.at);
        let &[door, before] =
            self.found.iter().find(|&&[_, before]| before == map.cell_at(at) && sight.sealed_cells().is_none())?;
        Some(map.centre(door) - map.centre(before))
    }

    /// Whether pressing the key for chests while heading this way would open a secret door by accident.
    pub fn would_stumble(&self, sight: Sight, heading: Vec2) -> bool {
        let is_unfound =
            |door: &&GateState| door.gate.is_secret && self.found.iter().all(|&[cell, _]| cell != door.cell);
        sight.keyring().doors.iter().filter(is_unfound).any(|door| sight.cells_ahead(heading).contains(&door.cell))
    }
}
