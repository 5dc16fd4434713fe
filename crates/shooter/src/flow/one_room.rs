//! Pinning one room of a level, and giving one a new inside.

use glam::IVec2;
use levelwright_core::{Checks, Generator, Problem, Stream, Value};

use super::layout::Socket;
use super::roles::RoleCells;
use super::template::{point, position};
use super::{FlowGenerator, RoomPin, interior};
use crate::dungeon::{Dungeon, Held, Patch, PlacedPiece, Position, Room, Things, Tile, rectangle};

/// The most insides that are drawn for a room, in search of one that differs.
const MAX_INSIDES: usize = 24;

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
}

impl FlowGenerator {
    /// Returns a level with a new shape and new things in one of its rooms. `values` are the level's own.
    pub fn reroll_room(&self, values: &[Value], level: &Dungeon, room: &Room, luck: u32) -> Result<Dungeon, Problem> {
        let name = room.name().unwrap_or_default();
        let is_round_it = |piece: &PlacedPiece| {
            room.at.is_some_and(|at| {
                (piece.at.x..piece.at.x + piece.width).contains(&at.x)
                    && (piece.at.y..piece.at.y + piece.height).contains(&at.y)
            })
        };
        if let Some(piece) = level.pieces.iter().find(|piece| is_round_it(piece)) {
            return Err(Problem::Invalid(format!("`{name}` is the piece `{}`, so it has no other inside", piece.name)));
        }
        let (mut params, mut stream) = (self.params(&mut values.iter().copied()), Stream::new(luck));
        let inside = |level: &Dungeon| level.pin_of(level.room_named(&name)?).map(|pin| pin.patch);
        for _ in 0..MAX_INSIDES {
            (params.furnishing.rules.objects_seed, params.enemies.enemies_seed) =
                (stream.bits() as u32, stream.bits() as u32);
            let (bare, held) = self.emptied(level, room, Stream::new(stream.bits() as u32));
            let floor = bare.room_named(&name).map(|room| room.tiles.clone()).unwrap_or_default();
            let Ok(filled) = self.fill(bare, held, &params, &mut Checks::warning()) else { continue };
            // The other rooms keep their things as they are, even where the tables have changed since.
            let mut things = Things::of(level).filtered(|at| !room.tiles.contains(&at));
            things.add(Things::of(&filled).filtered(|at| floor.contains(&at)));
            let rerolled = Dungeon { objects: things.objects, enemies: things.enemies, ..filled }.with_rooms_listed();
            if inside(&rerolled) != inside(level) {
                return Ok(rerolled);
            }
        }
        Err(Problem::Invalid(format!("the role and the placement rules of `{name}` allow no other inside")))
    }

    /// Returns the level with a new floor in one room, and a patch that holds all the rest and that room's keys and ends.
    fn emptied(&self, level: &Dungeon, room: &Room, stream: Stream) -> (Dungeon, Patch) {
        let (mut bare, is_own) = (level.clone(), |at: Position| room.tiles.contains(&at));
        let floor = self.new_floor(level, room, stream).unwrap_or_else(|| room.tiles.clone());
        room.tiles.iter().for_each(|&at| bare.tiles.set(at, Tile::Empty));
        floor.iter().for_each(|&at| bare.tiles.set(at, Tile::Floor));
        bare.tiles.close_walls();
        bare.objects.retain(|object| !is_own(object.at) || object.key.is_some());
        bare.enemies.retain(|enemy| !is_own(enemy.at));

        let mut free = floor.clone();
        let keys = bare.objects.iter_mut().map(|object| &mut object.at);
        for at in keys.chain([&mut bare.entrance, &mut bare.exit]).filter(|at| is_own(**at)) {
            let nearest = (0..free.len()).min_by_key(|&index| (point(free[index]) - point(*at)).length_squared());
            *at = nearest.map_or(*at, |index| free.remove(index));
        }
        let middle = room.at.filter(|at| floor.contains(at)).or(floor.get(floor.len() / 2).copied());
        bare.rooms.iter_mut().filter(|other| other.id == room.id).for_each(|own| own.at = middle);
        let full = bare.tiles.iter().filter(|&(at, tile)| tile == Tile::Floor && !free.contains(&at));
        let held = Patch { tiles: full.map(|(at, _)| (at, Held::Floor)).collect(), things: Things::of(&bare) };
        (bare.with_rooms_listed(), held)
    }

    /// Draws a shape within the box round a room's floor. It is `None` if painting has put something else in that box.
    fn new_floor(&self, level: &Dungeon, room: &Room, stream: Stream) -> Option<Vec<Position>> {
        let tiles = || room.tiles.iter().copied().map(point);
        let (corner, last) = (tiles().reduce(IVec2::min)?, tiles().reduce(IVec2::max)?);
        let (size, mut sockets) = (last - corner + 1, Vec::new());
        let walls = [corner - 1, last + 1].map(|at| position(at.max(IVec2::ZERO)));
        for at in
            rectangle(walls).into_iter().filter(|at| level.tiles.get(*at).is_walkable() && !room.tiles.contains(at))
        {
            let (door, is_own) = (point(at) - corner, at.neighbours().iter().any(|next| room.tiles.contains(next)));
            let out = door - door.clamp(IVec2::ZERO, size - 1);
            (level.tiles.get(at) == Tile::Door && is_own && out.abs().element_sum() == 1).then_some(())?;
            sockets.push(Socket { door, out });
        }
        let graph = level.graph.as_ref()?;
        let (node, row) = (&graph.rooms[graph.find(room.node.as_ref()?)?], self.roles.row(room.role.as_ref()?)?);
        let shape = node.shape.unwrap_or_else(|| RoleCells::drawn(row, stream).shapes);
        let floor = (size.min_element() >= 3).then(|| interior::floor_of(shape, size, &sockets, stream))?;
        Some(floor.into_iter().map(|at| position(corner + IVec2::from(at))).collect())
    }
}
