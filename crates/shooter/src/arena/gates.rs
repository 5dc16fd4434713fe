//! Keys, and the doors that are locked, secret or one-way.
//!
//! A gate's ground is a shut door while the player could open it, and wall while they could not. So a search for a way
//! needs to know nothing of keys.

use glam::{Vec2, vec2};

use super::{Arena, Button, Cell, Ground, Input, Loot, LootKind, Map, centre_of};
use crate::BODY_RADIUS;
use crate::dungeon::{Dungeon, Gate, Gates, Rooms};

/// A one-way door falls shut once the player is this far from its middle, along one axis.
const CLEAR_OF_DOOR: f32 = 0.9;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keyring {
    /// The name of each kind of key, and whether it is consumed.
    pub kinds: Vec<(String, bool)>,
    /// How many of each kind the player holds.
    pub held: Vec<u32>,
    pub doors: Vec<GateState>,
    /// The keys that are not taken yet.
    lying: Vec<LyingKey>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GateState {
    /// Its lock and its secret are cleared once they are overcome.
    pub gate: Gate,
    pub cell: Cell,
    is_open: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct LyingKey {
    loot: Loot,
    /// The cells of its room, in ascending order, until the player has been there.
    room: Vec<Cell>,
}

impl Keyring {
    pub(super) fn of(dungeon: &Dungeon, map: &mut Map) -> Self {
        let Gates { gates, keys, lying } = dungeon.gates();
        let regions = (!lying.is_empty()).then(|| Rooms::of(&dungeon.tiles));
        let lying_key = |(at, key)| {
            let region = |at| regions.as_ref().and_then(|regions| regions.at(at));
            let mut room = Vec::new();
            dungeon
                .tiles
                .for_each_walkable(|other, _| room.extend((region(other) == region(at)).then(|| map.cell_of(other))));
            room.sort();
            LyingKey { loot: Loot { at: centre_of(at), kind: LootKind::Key(key) }, room }
        };
        let lying = lying.into_iter().map(lying_key).collect();
        map.one_ways.extend(
            gates.iter().filter_map(|gate| Some([map.cell_of(gate.at), map.cell_of(gate.from?)])).collect::<Vec<_>>(),
        );
        let doors =
            gates.into_iter().map(|gate| GateState { gate, cell: map.cell_of(gate.at), is_open: false }).collect();
        Self { held: vec![0; keys.len()], kinds: keys, doors, lying }
    }

    pub(super) fn loot(&self) -> impl Iterator<Item = Loot> {
        self.lying.iter().map(|key| key.loot)
    }

    pub fn has_gates(&self) -> bool {
        !self.doors.is_empty()
    }

    fn can_open(&self, gate: &Gate) -> bool {
        gate.lock.is_none_or(|key| self.held[key] > 0)
    }
}

impl Arena {
    /// Brings the ground of each gate that no seal holds in line with the keys.
    pub(super) fn refresh_gates(&mut self) {
        let sealed: Vec<Cell> = self.sealed_doors().collect();
        for door in self.keyring.doors.iter().filter(|door| !sealed.contains(&door.cell)) {
            let ground = match door.is_open {
                true => Ground::Open,
                false if !door.gate.is_secret && self.keyring.can_open(&door.gate) => Ground::ShutDoor,
                false => Ground::Wall,
            };
            self.scenery.map.set(door.cell, ground);
        }
    }

    pub(super) fn take_key(&mut self, loot: Loot, key: usize) {
        self.keyring.lying.retain(|other| other.loot != loot);
        self.keyring.held[key] += 1;
        self.refresh_gates();
    }

    /// The cells that the player pushes against when heading some way.
    pub(super) fn cells_ahead(&self, heading: Vec2) -> [Cell; 2] {
        let (map, at) = (&self.scenery.map, self.player.body.at);
        let sign = |along: f32| if along == 0.0 { 0.0 } else { along.signum() };
        [vec2(sign(heading.x), 0.0), vec2(0.0, sign(heading.y))]
            .map(|push| map.cell_at(at + push * (BODY_RADIUS + 0.2)))
    }

    /// Opens the gates that the player pushes against and can open. A secret one needs the key for chests as well.
    pub(super) fn work_gates(&mut self, input: Input, velocity: Vec2) {
        let (ahead, at, mut has_changed) = (self.cells_ahead(velocity), self.player.body.at, false);
        let here = self.scenery.map.cell_at(at);
        self.keyring
            .lying
            .iter_mut()
            .filter(|key| key.room.binary_search(&here).is_ok())
            .for_each(|key| key.room.clear());
        for index in 0..self.keyring.doors.len() {
            let GateState { gate, cell, is_open } = self.keyring.doors[index];
            let away = (centre_of(gate.at) - at).abs().max_element();
            if is_open && gate.from.is_some() && away >= CLEAR_OF_DOOR {
                self.shut_behind(index);
                has_changed = true;
            }
            let is_on_its_side =
                gate.from.is_none_or(|from| (centre_of(from) - centre_of(gate.at)).dot(at - centre_of(gate.at)) > 0.0);
            let is_pushed = !is_open && ahead.contains(&cell) && (!gate.is_secret || input.holds(Button::OpenChest));
            if is_pushed
                && is_on_its_side
                && self.keyring.can_open(&gate)
                && self.sealed_doors().all(|door| door != cell)
            {
                gate.lock
                    .filter(|&key| self.keyring.kinds[key].1)
                    .into_iter()
                    .for_each(|key| self.keyring.held[key] -= 1);
                self.keyring.doors[index] =
                    GateState { gate: Gate { lock: None, is_secret: false, ..gate }, cell, is_open: true };
                self.tally.doors_opened += 1;
                has_changed = true;
                if gate.from.is_some() {
                    self.hand_over_keys();
                }
            }
        }
        if has_changed {
            self.refresh_gates();
        }
    }

    /// An enemy in the doorway stays on the side from which the door opens.
    fn shut_behind(&mut self, index: usize) {
        let (door, map) = (&mut self.keyring.doors[index], &self.scenery.map);
        door.is_open = false;
        for (foe, from) in
            self.foes.iter_mut().filter(|foe| map.cell_at(foe.body.at) == door.cell).zip(door.gate.from.iter().cycle())
        {
            (foe.body.at, foe.body.was_at) = (centre_of(*from), centre_of(*from));
        }
    }

    /// The proof takes it that a player has the keys of every room that they have entered, so none is left behind.
    fn hand_over_keys(&mut self) {
        for LyingKey { loot, .. } in self.keyring.lying.extract_if(.., |key| key.room.is_empty()) {
            if let (LootKind::Key(key), Some(index)) =
                (loot.kind, self.scenery.loot.iter().position(|other| *other == loot))
            {
                self.keyring.held[key] += 1;
                self.scenery.remove_loot(index);
            }
        }
    }
}
