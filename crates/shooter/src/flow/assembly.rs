//! Turns a layout into tiles, with the doors, the keys, the entrance, the exit and all that hand-made rooms hold.

use glam::IVec2;
use levelwright_core::{Checks, Key, Stream};

use super::FlowGenerator;
use super::casting::Part;
use super::graph::Graph;
use super::interior::{self, Floor};
use super::layout::{LaidRoom, Layout, Socket, corridor_of};
use super::plan::Plan;
use super::template::{point, position};
use crate::dungeon::{Door, Dungeon, Held, Object, Patch, PlacedPiece, Position, Room, Things, Tile, Tiles};

pub(super) struct Assembly<'a> {
    pub flow: &'a FlowGenerator,
    pub graph: &'a Graph,
    pub plan: &'a Plan,
    pub parts: &'a [Part<'a>],
    pub layout: &'a Layout,
    pub shapes_seed: u32,
}

impl Assembly<'_> {
    /// Returns the dungeon before anything is placed by rule, and the tiles on which nothing may be.
    pub fn run(&self, checks: &mut Checks) -> (Dungeon, Patch) {
        let (Layout { size, rooms, ways }, mut held) = (self.layout, Patch::default());
        let nowhere = Position::new(0, 0);
        let mut dungeon = Dungeon::bare(Tiles::empty(size.x as usize, size.y as usize), nowhere, nowhere);
        for (index, way) in ways.iter().enumerate() {
            for at in corridor_of(way).iter().copied().map(position) {
                dungeon.tiles.set(at, Tile::Floor);
                held.tiles.insert(at, Held::Floor);
            }
            dungeon.doors.extend(self.doors_of(index));
        }
        dungeon.doors.iter().for_each(|door| dungeon.tiles.set(door.at, Tile::Door));
        for (room, laid) in rooms.iter().enumerate() {
            let (sockets, on_grid) = (self.sockets_of(room), |at: IVec2| position(laid.corner + at));
            let (floor, full, things) = self.inside(room, &sockets, &mut dungeon);
            floor.iter().for_each(|&at| dungeon.tiles.set(on_grid(at.into()), Tile::Floor));
            let things = self.with_own_things(room, things, &floor, &sockets, checks);
            let taken = full.into_iter().map(IVec2::from).chain(things.positions().map(point));
            held.tiles.extend(taken.map(|at| (on_grid(at), Held::Floor)));
            held.things.add(things.moved(|at| on_grid(point(at))));

            let (node, nth) = self.plan.origins[room];
            let middle = floor.iter().min_by_key(|&&at| off_centre(at.into(), laid)).expect("a room has floor");
            let (id, role) = (
                &self.graph.rooms[node].id,
                &self.flow.roles.row(&self.graph.rooms[node].role).expect("it is checked").name,
            );
            dungeon.rooms.push(Room::planned(room as u32 + 1, id, nth, role, on_grid((*middle).into())));
        }
        dungeon.tiles.close_walls();
        held.things.ids_mut().zip(1..).for_each(|(id, free)| *id = free);
        (dungeon.entrance, dungeon.exit) =
            (held.things.entrance.unwrap_or(nowhere), held.things.exit.unwrap_or(nowhere));
        dungeon.objects.clone_from(&held.things.objects);
        let mut graph = self.graph.clone();
        graph.rooms.iter_mut().for_each(|node| node.at = None);
        (Dungeon { graph: Some(graph), ..dungeon }, held)
    }

    /// Of a corridor's two doors, the one that a player comes to first has the lock or the secret.
    fn doors_of(&self, index: usize) -> Vec<Door> {
        let (passage, way) = (self.plan.maze.passages[index], &self.layout.ways[index]);
        let [from, to] = passage.ends;
        let mut ends = [way[0], way[way.len() - 1]].map(|at| Door::plain(position(at), self.plan.links[index] as u32));
        let gate = &mut ends
            [usize::from(way.len() > 1 && !passage.is_one_way && self.plan.depths[to] < self.plan.depths[from])];
        gate.lock = passage.lock.map(|key| self.plan.maze.keys[key].0.clone());
        (gate.secret, gate.one_way_from) = (passage.is_secret, passage.is_one_way.then_some(from as u32 + 1));
        ends.into_iter().take(way.len()).collect()
    }

    fn sockets_of(&self, room: usize) -> Vec<Socket> {
        let LaidRoom { corner, size, .. } = self.layout.rooms[room];
        let socket = |(way, passage): (&Vec<IVec2>, &crate::dungeon::maze::Passage)| {
            let end = passage.ends.iter().position(|&end| end == room)?;
            let door = way[end * (way.len() - 1)] - corner;
            Some(Socket { door, out: door - door.clamp(IVec2::ZERO, size - 1) })
        };
        self.layout.ways.iter().zip(&self.plan.maze.passages).filter_map(socket).collect()
    }

    /// Returns a room's floor, the part of it that is full, and what it holds. A piece is noted in the dungeon.
    fn inside(&self, room: usize, sockets: &[Socket], dungeon: &mut Dungeon) -> (Floor, Floor, Things) {
        let (part, &LaidRoom { corner, size, pose }) = (&self.parts[room], &self.layout.rooms[room]);
        let Some(template) = part.templates.get(pose) else {
            let node = &self.graph.rooms[self.plan.origins[room].0];
            let stream = Stream::new(self.shapes_seed).branch(Key::new(&self.plan.maze.names[room]));
            let shape = node.shape.unwrap_or_else(|| self.flow.role_of(node, stream).shapes);
            return (interior::floor_of(shape, size, sockets, stream), Floor::new(), Things::default());
        };
        dungeon.pieces.extend(part.piece.map(|name| PlacedPiece {
            name: name.to_owned(),
            at: position(corner - 1),
            width: size.x as u16 + 2,
            height: size.y as u16 + 2,
            turns: template.turns,
            mirrored: template.mirrored,
        }));
        let floor = interior::with_doorways(template.floor.clone(), size, sockets);
        let doorways = floor.difference(&template.floor).copied();
        (floor.clone(), template.full.iter().copied().chain(doorways).collect(), template.things.clone())
    }

    /// Gives a room the entrance, the exit and the keys that the plan has for it. Where it holds them already, they stay.
    fn with_own_things(
        &self,
        room: usize,
        mut things: Things,
        floor: &Floor,
        sockets: &[Socket],
        checks: &mut Checks,
    ) -> Things {
        let (maze, laid) = (&self.plan.maze, &self.layout.rooms[room]);
        let mut places: Vec<Position> =
            things.objects.extract_if(.., |object| object.key.is_some()).map(|key| key.at).collect();
        let (entrance, exit) = (things.entrance.take(), things.exit.take());
        let mut free = |things: &Things, held: Option<Position>, cost: &dyn Fn(IVec2) -> i32| {
            let taken = Vec::from_iter(things.positions());
            let tiles = floor.iter().map(|&at| position(at.into())).filter(|at| !taken.contains(at));
            let found = tiles.min_by_key(|&at| (Some(at) != held, cost(point(at))));
            if found.is_none() {
                checks
                    .refuse(format!("`{}` has too little free floor for its keys, entrance or exit", maze.names[room]));
            }
            found
        };
        let central = |at: IVec2| off_centre(at, laid);
        // The exit lies far from the doors, on one of the room's axes.
        let far = |at: IVec2| {
            let to_door = sockets.iter().map(|socket| (socket.door - at).abs().element_sum()).min().unwrap_or(0);
            2 * (2 * at + 1 - laid.size).abs().min_element() - to_door
        };
        things.entrance = (room == maze.start).then(|| free(&things, entrance, &central)).flatten();
        things.exit = (room == self.plan.exit).then(|| free(&things, exit, &far)).flatten();
        for &(_, key) in maze.lying.iter().filter(|&&(holder, _)| holder == room) {
            let at = free(&things, places.pop(), &central);
            things.objects.extend(at.map(|at| Object::key_at(&maze.keys[key].0, at)));
        }
        things
    }
}

fn off_centre(at: IVec2, room: &LaidRoom) -> i32 {
    (2 * at + 1 - room.size).length_squared()
}
