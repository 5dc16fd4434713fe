//! What placement rules ask of a level's floor: how deep a tile is, what its room is, and what is round it.

use super::table::{Role, Spot};
use crate::dungeon::mask::Mask;
use crate::dungeon::{Dungeon, Position, Rooms, Tiles, Walk};

/// A tile is on the route if going by way of it adds at most this many steps.
const ROUTE_DETOUR: u32 = 4;

pub(super) struct Terrain {
    pub entrance: Position,
    pub exit: Position,
    pub walkable: Mask,
    pub doors: Mask,
    /// The walkable tiles that are no doors, and that the entrance leads to.
    pub floor: Mask,
    pub rooms: Vec<RoomFacts>,
    regions: Rooms,
    from_entrance: Walk,
    from_exit: Walk,
    longest_walk: u32,
    /// In a level of a graph, the tiles near the walk that fetches the keys and wins.
    route: Option<Mask>,
}

#[derive(Clone, Default)]
pub(super) struct RoomFacts {
    pub tiles: Vec<Position>,
    doors: usize,
    /// The steps from the entrance to its nearest tile.
    steps: u32,
    /// These three are known only in a level of a graph. The depth is from 0 to 1.
    name: Option<String>,
    pub role: Option<String>,
    depth: Option<f64>,
}

impl Terrain {
    pub fn of(tiles: &Tiles, entrance: Position, exit: Position) -> Self {
        let (regions, from_entrance) = (Rooms::of(tiles), Walk::from(tiles, entrance));
        let (mut floor, mut longest_walk) = (tiles.walkable.without(&tiles.doors), 1);
        let mut rooms = vec![RoomFacts::default(); regions.count()];
        for at in floor.clone().positions() {
            let Some((room, steps)) = regions.at(at).map(|room| &mut rooms[room]).zip(from_entrance.steps_to(at))
            else {
                floor.put(at, false);
                continue;
            };
            room.steps = if room.tiles.is_empty() { steps } else { room.steps.min(steps) };
            room.tiles.push(at);
            longest_walk = longest_walk.max(steps);
        }
        regions.links.as_flattened().iter().for_each(|&room| rooms[room].doors += 1);
        let (walkable, doors, from_exit) = (tiles.walkable.clone(), tiles.doors.clone(), Walk::from(tiles, exit));
        Self {
            entrance,
            exit,
            walkable,
            doors,
            floor,
            rooms,
            regions,
            from_entrance,
            from_exit,
            longest_walk,
            route: None,
        }
    }

    /// In a level of a graph the corridors are no floor to place on, and a tile is as deep as its room.
    pub fn of_level(dungeon: &Dungeon) -> Self {
        let mut terrain = Self::of(&dungeon.tiles, dungeon.entrance, dungeon.exit);
        if !dungeon.is_planned() {
            return terrain;
        }
        let deepest = dungeon.rooms.iter().filter_map(|room| room.depth).max().unwrap_or(0).max(1);
        for (facts, listed) in terrain.rooms.iter_mut().zip(dungeon.listed_rooms(&terrain.regions)) {
            let Some(room) = listed.map(|room| &dungeon.rooms[room]) else {
                facts.tiles.drain(..).for_each(|at| terrain.floor.put(at, false));
                continue;
            };
            (facts.name, facts.role) = (room.name(), room.role.clone());
            facts.depth = room.depth.map(|depth| f64::from(depth) / f64::from(deepest));
        }
        let walk = dungeon.winning_walk().tiles;
        let entered = Vec::from_iter(
            walk.iter().filter_map(|&at| terrain.room_at(at)).collect::<std::collections::BTreeSet<_>>(),
        );
        let route = terrain.within(walk, ROUTE_DETOUR / 2).and(&terrain.floor_of_rooms(|room| entered.contains(&room)));
        Self { route: Some(route), ..terrain }
    }

    pub fn name_of(&self, room: usize) -> String {
        self.rooms[room].name.as_ref().map_or_else(|| format!("room {}", room + 1), |name| format!("`{name}`"))
    }

    pub fn room_at(&self, at: Position) -> Option<usize> {
        self.regions.at(at)
    }

    /// The walk to a tile as a share of the longest, from 0 to 1.
    pub fn depth(&self, at: Position) -> f64 {
        let of_room = self.route.as_ref().and_then(|_| self.rooms[self.room_at(at)?].depth);
        of_room
            .unwrap_or_else(|| f64::from(self.from_entrance.steps_to(at).unwrap_or(0)) / f64::from(self.longest_walk))
    }

    /// The walk to each room as a share of that to the farthest room.
    pub fn room_depths(&self) -> Vec<f64> {
        let farthest = self.rooms.iter().map(|room| room.steps).max().unwrap_or(0).max(1);
        self.rooms.iter().map(|room| room.depth.unwrap_or(f64::from(room.steps) / f64::from(farthest))).collect()
    }

    fn detour(&self, at: Position) -> Option<u32> {
        Some(self.from_entrance.steps_to(at)? + self.from_exit.steps_to(at)? - self.from_entrance.steps_to(self.exit)?)
    }

    pub fn is_on_route(&self, at: Position) -> bool {
        self.route
            .as_ref()
            .map_or_else(|| self.detour(at).is_some_and(|detour| detour <= ROUTE_DETOUR), |route| route.has(at))
    }

    pub fn mask_of(&self, tiles: impl IntoIterator<Item = Position>) -> Mask {
        let mut mask = Mask::new(self.floor.width(), self.floor.height());
        tiles.into_iter().for_each(|at| mask.put(at, true));
        mask
    }

    pub fn floor_where(&self, holds: impl Fn(Position) -> bool) -> Mask {
        self.mask_of(self.floor.positions().filter(|&at| holds(at)))
    }

    pub fn floor_of_rooms(&self, holds: impl Fn(usize) -> bool) -> Mask {
        let rooms = self.rooms.iter().enumerate().filter(|&(index, _)| holds(index));
        self.mask_of(rooms.flat_map(|(_, room)| room.tiles.iter().copied()))
    }

    pub fn rooms_with(&self, role: Role) -> Mask {
        let [start, exit] = [self.entrance, self.exit].map(|at| self.room_at(at));
        let others = (0..self.rooms.len()).filter(|&room| Some(room) != start);
        let largest = others.min_by_key(|&room| std::cmp::Reverse(self.rooms[room].tiles.len()));
        self.floor_of_rooms(|room| match role {
            Role::Start => Some(room) == start,
            Role::Exit => Some(room) == exit,
            Role::DeadEnd => self.rooms[room].doors == 1 && ![start, exit].contains(&Some(room)),
            Role::Route => self.rooms[room]
                .tiles
                .iter()
                .any(|&at| self.route.as_ref().map_or_else(|| self.detour(at) == Some(0), |route| route.has(at))),
            Role::Largest => Some(room) == largest,
        })
    }

    pub fn spots(&self, spot: Spot) -> Mask {
        // Right, below, left and above.
        let walls = |at: Position| at.neighbours().map(|next| !self.walkable.has(next));
        let count = |at| walls(at).into_iter().filter(|&is_wall| is_wall).count();
        match spot {
            Spot::Anywhere => self.floor.clone(),
            Spot::Wall => self.floor_where(|at| count(at) == 1 || count(at) == 2 && walls(at)[0] == walls(at)[2]),
            Spot::Corner => self.floor_where(|at| count(at) == 2 && walls(at)[0] != walls(at)[2]),
            Spot::DeadEnd => self.floor_where(|at| count(at) == 3),
            Spot::Open => inner(&self.floor),
            Spot::Centre => self.centres(),
        }
    }

    /// The floor of each room is peeled from its edge, and its centre is what the last two peelings leave.
    fn centres(&self) -> Mask {
        let mut cores = vec![self.floor.clone()];
        let mut deepest = vec![0; self.rooms.len()];
        while let Some(core) = cores.last().map(inner).filter(|core| core.count() > 0) {
            core.positions().filter_map(|at| self.room_at(at)).for_each(|room| deepest[room] = cores.len());
            cores.push(core);
        }
        let core_of = |room: usize| &cores[deepest[room].saturating_sub(1).max(deepest[room].min(1))];
        self.floor_where(|at| self.room_at(at).is_some_and(|room| core_of(room).has(at)))
    }

    /// The mean position of a room's tiles.
    pub fn middle_of(&self, room: usize) -> glam::DVec2 {
        let tiles = &self.rooms[room].tiles;
        tiles.iter().map(|at| glam::dvec2(at.x.into(), at.y.into())).sum::<glam::DVec2>() / tiles.len() as f64
    }

    /// The tiles that are at most `steps` from one of `sources`.
    pub fn within(&self, sources: impl IntoIterator<Item = Position>, steps: u32) -> Mask {
        let mut front: Vec<Position> = sources.into_iter().collect();
        let mut reached = self.mask_of(front.iter().copied());
        for _ in 0..steps {
            if front.is_empty() {
                break;
            }
            for next in std::mem::take(&mut front).into_iter().flat_map(Position::neighbours) {
                if self.walkable.has(next) && !reached.has(next) {
                    reached.put(next, true);
                    front.push(next);
                }
            }
        }
        reached
    }
}

/// The set tiles whose eight neighbours are all set.
fn inner(mask: &Mask) -> Mask {
    mask.without(&mask.outline().outline())
}
