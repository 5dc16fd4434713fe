//! Rooms that keep their doors shut until the enemies in them are dead.
//!
//! A seal never traps a player who cannot win. It breaks for good when they have no ammo and the room has none to
//! take, or when no enemy has been hurt for the arena's `seal_limit`.

use std::sync::Arc;

use glam::Vec2;

use super::{Arena, Cell, Foe, Ground, LootKind, Map};
use crate::dungeon::{Dungeon, EffectKind, Rooms, Seal, Tile};
use crate::species::BOSS_TAG;

const TICKS_PER_LOOK: u32 = 4;
/// The doors shut once the player is this far from the middle of each, along one axis, and so is clear of them.
const CLEAR_OF_DOOR: f32 = 0.9;

#[derive(Clone)]
pub(super) struct Seals {
    seals_bosses: bool,
    plan: Arc<FloorPlan>,
    /// For each room, whether it has been sealed already.
    is_done: Vec<bool>,
    pub shut: Option<Shut>,
}

struct FloorPlan {
    /// The index of each cell's room.
    room_of: Vec<Option<u32>>,
    rooms: Vec<RoomPlan>,
}

#[derive(Clone, Default)]
struct RoomPlan {
    cells: Vec<Cell>,
    doors: Vec<Doorway>,
    /// Whether any enemy in it seals it, and not only a boss.
    seals_any_fight: bool,
}

#[derive(Clone, Copy)]
struct Doorway {
    door: Cell,
    /// The room's cell before the door.
    inside: Cell,
}

/// The room that is sealed now.
#[derive(Clone)]
pub(super) struct Shut {
    room: usize,
    /// Each door as it was.
    doors: Vec<(Cell, Ground)>,
    pub last_hit: u32,
}

impl Seals {
    pub fn of(dungeon: &Dungeon, map: &Map) -> Option<Self> {
        let regions = (dungeon.seal != Seal::None || dungeon.rooms.iter().any(|room| room.seals))
            .then(|| Rooms::of(&dungeon.tiles))?;
        let mut plan =
            FloorPlan { room_of: vec![None; map.cell_count()], rooms: vec![RoomPlan::default(); regions.count()] };
        dungeon.tiles.for_each_walkable(|at, tile| {
            let cell = map.cell_of(at);
            if let Some(room) = regions.at(at) {
                plan.room_of[cell.index()] = Some(room as u32);
                plan.rooms[room].cells.push(cell);
            }
            for next in at.neighbours().into_iter().filter(|_| tile == Tile::Door) {
                let doorway =
                    |room: usize| plan.rooms[room].doors.push(Doorway { door: cell, inside: map.cell_of(next) });
                regions.at(next).into_iter().for_each(doorway);
            }
        });
        for (room, listed) in plan.rooms.iter_mut().zip(dungeon.listed_rooms(&regions)) {
            let is_room = listed.is_some() || !dungeon.is_planned();
            room.seals_any_fight =
                is_room && dungeon.seal == Seal::Fights || listed.is_some_and(|own| dungeon.rooms[own].seals);
        }
        Some(Self {
            seals_bosses: dungeon.seal != Seal::None,
            is_done: vec![false; plan.rooms.len()],
            plan: plan.into(),
            shut: None,
        })
    }

    fn room_at(&self, map: &Map, at: Vec2) -> Option<usize> {
        self.plan.room_of[map.cell_at(at).index()].map(|room| room as usize)
    }
}

impl Arena {
    /// The cells of the sealed room, in ascending order.
    pub fn sealed_cells(&self) -> Option<&[Cell]> {
        let seals = self.seals.as_ref()?;
        Some(&seals.plan.rooms[seals.shut.as_ref()?.room].cells)
    }

    pub fn sealed_doors(&self) -> impl Iterator<Item = Cell> {
        self.seals.iter().flat_map(|seals| &seals.shut).flat_map(|shut| &shut.doors).map(|&(door, _)| door)
    }

    /// The enemies that must die before the sealed room opens.
    pub fn sealed_foes(&self) -> impl Iterator<Item = &Foe> {
        self.seals.iter().flat_map(|seals| seals.shut.iter().flat_map(|shut| self.foes_in(seals, shut.room)))
    }

    fn foes_in<'a>(&'a self, seals: &'a Seals, room: usize) -> impl Iterator<Item = &'a Foe> {
        self.foes.iter().filter(move |foe| seals.room_at(&self.scenery.map, foe.body.at) == Some(room))
    }

    /// Returns the player's room, if it is to be sealed.
    fn room_to_seal(&self) -> Option<usize> {
        let seals = self.seals.as_ref()?;
        let room = seals.room_at(&self.scenery.map, self.player.body.at).filter(|&room| !seals.is_done[room])?;
        let counts = |foe: &Foe| {
            seals.plan.rooms[room].seals_any_fight
                || seals.seals_bosses && (foe.is_quarry || foe.enemy.traits().has_tag(BOSS_TAG))
        };
        (self.foes_in(seals, room).any(counts) && !self.is_unarmed_in(seals, room)).then_some(room)
    }

    /// Whether the exit is closed to the player, because its room is sealed or is about to be.
    pub(super) fn is_exit_barred(&self) -> bool {
        self.sealed_cells().is_some() || self.room_to_seal().is_some()
    }

    fn is_unarmed_in(&self, seals: &Seals, room: usize) -> bool {
        let gives_ammo = |kind| match kind {
            LootKind::Ammo => self.rules.arena.ammo_pack > 0,
            LootKind::Ware(index) => {
                let effect = self.scenery.props[index].effect;
                effect.kind == EffectKind::Ammo && effect.amount >= 1.0 && effect.price <= self.player.gems
            }
            _ => false,
        };
        let mut in_room =
            self.scenery.loot.iter().filter(|loot| seals.room_at(&self.scenery.map, loot.at) == Some(room));
        self.player.body.trigger.is_spent()
            && !(self.rules.player.max_ammo > 0 && in_room.any(|loot| gives_ammo(loot.kind)))
    }

    pub(super) fn update_seals(&mut self) {
        let Some(seals) = self.seals.as_ref().filter(|_| self.tick.is_multiple_of(TICKS_PER_LOOK)) else { return };
        let Some(Shut { room, last_hit, .. }) = seals.shut else {
            return self.room_to_seal().into_iter().for_each(|room| self.seal(room));
        };
        let is_stalemate = self.seconds_since(last_hit) >= self.rules.arena.seal_limit;
        if is_stalemate || self.foes_in(seals, room).next().is_none() || self.is_unarmed_in(seals, room) {
            let doors = self.seals.iter_mut().filter_map(|seals| seals.shut.take()).flat_map(|shut| shut.doors);
            doors.for_each(|(door, ground)| self.scenery.map.set(door, ground));
            self.refresh_gates();
        }
    }

    fn seal(&mut self, room: usize) {
        let (Some(seals), map) = (&mut self.seals, &mut self.scenery.map) else { return };
        let doorways = &seals.plan.rooms[room].doors;
        if doorways.iter().any(|way| (map.centre(way.door) - self.player.body.at).abs().max_element() < CLEAR_OF_DOOR) {
            return;
        }
        let doors = doorways.iter().map(|way| (way.door, map.ground(way.door))).collect();
        for &Doorway { door, inside } in doorways {
            // An enemy in the doorway is shut in, and anything that stood in its way is crushed.
            for foe in self.foes.iter_mut().filter(|foe| map.cell_at(foe.body.at) == door).collect::<Vec<_>>() {
                (foe.body.at, foe.body.was_at) = (map.centre(inside), map.centre(inside));
                map.set(inside, Ground::Open);
                self.scenery.nests.retain(|&nest| nest != inside);
            }
            map.set(door, Ground::Wall);
        }
        (seals.is_done[room], seals.shut) = (true, Some(Shut { room, doors, last_hit: self.tick }));
    }
}
