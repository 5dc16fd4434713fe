//! Converting between cells and tiles. A cell is a square of floor, with a line of tiles round it for walls.

use std::collections::BTreeMap;

use super::fitness::RoomGraph;
use super::params::Layout;
use super::plan::Plan;
use crate::dungeon::{LayoutFigures, Patch, Position, Rooms, Tile, Tiles, rectangle};

#[derive(Clone, Copy)]
pub struct Grid {
    across: usize,
    down: usize,
    /// From one cell to the next, in tiles.
    pitch: usize,
}

impl Grid {
    pub fn of(layout: &Layout) -> Self {
        Self { across: layout.cells_across, down: layout.cells_down, pitch: layout.cell_size + 1 }
    }

    fn cells(self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.down).flat_map(move |y| (0..self.across).map(move |x| [x, y]))
    }

    fn blank(self) -> Tiles {
        Tiles::empty(self.across * self.pitch + 1, self.down * self.pitch + 1)
    }

    /// The top left and the bottom right of a cell's floor.
    fn corners(self, cell: [usize; 2]) -> [Position; 2] {
        [1, self.pitch - 1].map(|inset| Position::from_indices(cell.map(|cells| cells * self.pitch + inset)))
    }

    /// For each room, the cells whose first tile is in it.
    fn cells_of(self, rooms: &Rooms) -> Vec<Vec<[usize; 2]>> {
        let mut cells = vec![Vec::new(); rooms.count()];
        for cell in self.cells() {
            rooms.at(self.corners(cell)[0]).into_iter().for_each(|room| cells[room].push(cell));
        }
        cells
    }

    /// Floor of four whole cells or more that is pinned with its contents is a room.
    pub fn plan_round(self, pins: &[Patch]) -> Plan {
        let mut plan = Plan::new(self.down);
        for patch in pins {
            let mut floor = self.blank();
            for at in patch.full_floor() {
                if floor.contains(at) {
                    floor.set(at, Tile::Floor);
                }
            }
            for mut cells in self.cells_of(&Rooms::of(&floor)) {
                cells.retain(|&cell| rectangle(self.corners(cell)).into_iter().all(|at| floor.get(at) == Tile::Floor));
                if cells.len() >= 4 {
                    plan.pin(&cells);
                }
            }
        }
        plan
    }

    /// The tiles of these rooms of a plan, with one door midway along the wall between any two.
    pub fn tiles(self, plan: &Plan, rooms: &[usize]) -> Tiles {
        let mut owners = vec![None; self.across * self.down];
        for &room in rooms {
            let cells = self.cells().filter(|&[x, y]| plan.rows(room)[y] >> x & 1 == 1);
            cells.for_each(|[x, y]| owners[y * self.across + x] = Some(room));
        }
        // A tile on a line lies between two cells, and belongs to a room if both do.
        let sides = |tile: u16| [usize::from(tile).wrapping_sub(1) / self.pitch, usize::from(tile) / self.pitch];
        let of_cell = |x: usize, y: usize| (x < self.across && y < self.down).then(|| owners[y * self.across + x])?;
        let owner = |at: Position| {
            let ([left, right], [above, below]) = (sides(at.x), sides(at.y));
            let room = of_cell(left, above)?;
            [[right, above], [left, below], [right, below]]
                .into_iter()
                .all(|[x, y]| of_cell(x, y) == Some(room))
                .then_some(room)
        };
        let (mut tiles, mut walls) = (self.blank(), BTreeMap::<[usize; 2], Vec<Position>>::new());
        for at in rectangle([Position::new(1, 1), Position::new(tiles.width() - 2, tiles.height() - 2)]) {
            if owner(at).is_some() {
                tiles.set(at, Tile::Floor);
            } else if (usize::from(at.x).is_multiple_of(self.pitch) || usize::from(at.y).is_multiple_of(self.pitch))
                && let [Some(a), None, Some(b), None] | [None, Some(a), None, Some(b)] = at.neighbours().map(owner)
            {
                walls.entry([a.min(b), a.max(b)]).or_default().push(at);
            }
        }
        for (_, wall) in walls.into_iter().filter(|([a, b], _)| a != b) {
            tiles.set(middle_of_longest_stretch(wall), Tile::Door);
        }
        tiles.close_walls();
        tiles
    }

    /// Measures a finished level, whose rooms are joined by their doors. A room smaller than a cell is left out.
    pub fn figures(self, rooms: &Rooms, layout: &Layout) -> LayoutFigures {
        let (mut plan, mut indices) = (Plan::new(self.down), Vec::new());
        for cells in self.cells_of(rooms) {
            indices.push((!cells.is_empty()).then_some(plan.count()));
            if !cells.is_empty() {
                plan.pin(&cells);
            }
        }
        let mut graph = RoomGraph::default();
        graph.rooms.extend((0..plan.count()).map(|room| plan.shape(room)));
        graph
            .links
            .extend(rooms.links.iter().filter(|[a, b]| a != b).filter_map(|&[a, b]| Some([indices[a]?, indices[b]?])));
        graph.figures(layout, || plan.symmetry(0..plan.count()))
    }
}

/// `wall` must not be empty, and must be in reading order.
fn middle_of_longest_stretch(wall: Vec<Position>) -> Position {
    let mut by_column = wall.clone();
    by_column.sort();
    let across = wall.chunk_by(|a, b| a.offset(1, 0) == *b);
    let stretches = across.chain(by_column.chunk_by(|a, b| a.offset(0, 1) == *b));
    stretches.max_by_key(|stretch| stretch.len()).map_or(wall[0], |stretch| stretch[stretch.len() / 2])
}
