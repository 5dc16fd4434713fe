//! Pinning one room of a level, and giving one a new inside.

use super::RoomPin;
use crate::dungeon::{Dungeon, Patch, Position, Room, Things, Tile};

impl Dungeon {
    /// Finds a room of a graph by its name, such as `halls` or `halls#2`.
    #[doc(hidden)]
    pub fn room_named(&self, name: &str) -> Option<&Room> {
        self.rooms.iter().find(|room| room.name().is_some_and(|own| levelwright_core::is_same_name(&own, name)))
    }

    #[doc(hidden)]
    pub fn pin_of(&self, room: &Room) -> Option<RoomPin> {
        let patch = Patch::cut(self, &room.tiles).moved_to(Position::new(0, 0));
        Some(RoomPin { node: room.node.clone()?, nth: room.nth, patch })
    }

    /// Whether a pin of one room would hold all that differs between this level and an earlier state of it.
    #[doc(hidden)]
    pub fn differs_only_in(&self, before: &Self, name: &str) -> bool {
        let rest = |level: &Self| {
            let own: std::collections::BTreeSet<Position> = level.room_named(name)?.tiles.iter().copied().collect();
            let tiles = Vec::from_iter(level.tiles.iter().filter(|(at, tile)| tile.is_walkable() && !own.contains(at)));
            let keys = level.objects.iter().filter(|object| object.key.is_some()).count();
            Some((tiles, keys, Things::of(level).filtered(|at| !own.contains(&at))))
        };
        rest(self).is_some_and(|now| Some(now) == rest(before))
    }

    /// Returns the level with one room's floor and things as they are in `other`. That is `None` unless the two have
    /// the same layout, and differ in that room.
    #[doc(hidden)]
    pub fn with_room_of(&self, other: &Self, name: &str) -> Option<Self> {
        let (old, new) = (self.room_named(name)?, other.room_named(name)?);
        let is_in = |room: &Room, at: Position| room.tiles.contains(&at);
        let mut level = self.clone();
        old.tiles.iter().for_each(|&at| level.tiles.set(at, Tile::Empty));
        let is_clear = |at: &Position| {
            let near = crate::dungeon::rectangle([at.offset(-1, -1), at.offset(1, 1)]);
            level.tiles.can_take(*at, Tile::Floor) && near.into_iter().all(|next| level.tiles.get(next) != Tile::Floor)
        };
        let doors = |level: &Self| Vec::from_iter(level.doors.iter().map(|door| door.at));
        (doors(self).iter().all(|at| doors(other).contains(at)) && new.tiles.iter().all(is_clear)).then_some(())?;
        new.tiles.iter().for_each(|&at| level.tiles.set(at, Tile::Floor));
        level.tiles.close_walls();

        let (mut things, mut brought) =
            (Things::of(self).filtered(|at| !is_in(old, at)), Things::of(other).filtered(|at| is_in(new, at)));
        let free = crate::dungeon::free_ids(things.ids().collect());
        let has_changed = new.tiles != old.tiles
            || !Things::of(self).filtered(|at| is_in(old, at)).positions().eq(brought.positions());
        brought.ids_mut().zip(free).for_each(|(id, free)| *id = free);
        things.add(brought);
        level.rooms.iter_mut().filter(|room| room.id == old.id).for_each(|room| room.at = new.at);
        let (Things { objects, enemies, .. }, ends) = (things.clone(), things.entrance.zip(things.exit)?);
        has_changed.then_some(Self { objects, enemies, entrance: ends.0, exit: ends.1, ..level })
    }
}
