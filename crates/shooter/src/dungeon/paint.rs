//! A designer's strokes on a dungeon. Each pins what it changed, so that a reroll keeps it.

use levelwright_core::Problem;

use super::faults::free_ids;
use super::patch::{Held, Patch};
use super::things::{Thing, Things};
use super::{Dungeon, Enemy, Object, Position, Tile};

#[derive(Clone, Debug, PartialEq)]
pub enum Stroke {
    /// Paints tiles. Removing floor removes what stands on it, but the entrance and the exit keep their floor.
    Lay {
        tile: Tile,
        area: Vec<Position>,
    },
    /// Paints floor with a wall round it, between two corners.
    Room([Position; 2]),
    /// Puts a thing on a tile, in place of any object or enemy there.
    Put {
        thing: Thing,
        at: Position,
    },
    Move {
        from: Position,
        to: Position,
    },
    /// Takes the objects and the enemies off these tiles.
    Clear(Vec<Position>),
}

/// Every tile between two corners.
pub fn rectangle([a, b]: [Position; 2]) -> Vec<Position> {
    let row = |y| (a.x.min(b.x)..=a.x.max(b.x)).map(move |x| Position::new(x, y));
    (a.y.min(b.y)..=a.y.max(b.y)).flat_map(row).collect()
}

impl Dungeon {
    /// Applies a stroke and pins what it changed. After an error the dungeon and the pins are unchanged.
    #[doc(hidden)]
    pub fn paint(&mut self, stroke: Stroke, pins: &mut Patch) -> Result<(), Problem> {
        match stroke {
            Stroke::Lay { tile: Tile::Door, area } => area.into_iter().for_each(|at| self.hang_door(at, pins)),
            Stroke::Lay { tile, area } => self.lay(area.into_iter().map(|at| (at, tile)), pins),
            Stroke::Room(corners @ [a, b]) => {
                let is_edge = |at: Position| [a.x, b.x].contains(&at.x) || [a.y, b.y].contains(&at.y);
                self.lay(
                    rectangle(corners).into_iter().map(|at| (at, if is_edge(at) { Tile::Wall } else { Tile::Floor })),
                    pins,
                );
            }
            Stroke::Put { thing, at } => {
                self.check_position(at, &thing)?;
                let id = free_ids(Things::of(self).ids().chain(pins.things.ids()).collect()).next().unwrap_or_default();
                self.remove_things(|other| other == at);
                self.put(thing, id, at, pins);
            }
            Stroke::Move { from, to } => {
                let Some((thing, id)) = self.thing_at(from).filter(|_| from != to) else { return Ok(()) };
                self.check_position(to, &thing)?;
                if self.thing_at(to).is_some() {
                    return Err(Problem::Invalid(format!("something stands at [{}, {}] already", to.x, to.y)));
                }
                self.remove_things(|other| other == from);
                pins.things = std::mem::take(&mut pins.things).filtered(|at| at != from);
                self.put(thing, id, to, pins);
            }
            Stroke::Clear(mut area) => {
                area.retain(|&at| matches!(self.thing_at(at), Some((Thing::Object(_) | Thing::Enemy(_), _))));
                self.remove_things(|at| area.contains(&at));
                pins.cover(Patch::cut(self, &area));
            }
        }
        Ok(())
    }

    /// The thing on a tile and its id, which for the entrance and the exit is 0.
    #[doc(hidden)]
    pub fn thing_at(&self, at: Position) -> Option<(Thing, u32)> {
        let enemy = self
            .enemies
            .iter()
            .find(|enemy| enemy.at == at)
            .map(|enemy| (Thing::Enemy(enemy.clone().into()), enemy.id));
        let object = || {
            self.objects.iter().find(|object| object.at == at).map(|object| (Thing::Object(object.clone()), object.id))
        };
        let end =
            || [(self.entrance, Thing::Entrance), (self.exit, Thing::Exit)].into_iter().find(|(other, _)| *other == at);
        enemy.or_else(object).or_else(|| Some((end()?.1, 0)))
    }

    fn check_position(&self, at: Position, thing: &Thing) -> Result<(), Problem> {
        let fault = if self.tiles.get(at) != Tile::Floor {
            "is not floor"
        } else if at == self.entrance && *thing != Thing::Entrance {
            "is the entrance"
        } else if at == self.exit && *thing != Thing::Exit {
            "is the exit"
        } else {
            return Ok(());
        };
        Err(Problem::Invalid(format!("nothing can be put on [{}, {}], which {fault}", at.x, at.y)))
    }

    fn put(&mut self, thing: Thing, id: u32, at: Position, pins: &mut Patch) {
        match thing {
            Thing::Entrance => self.entrance = at,
            Thing::Exit => self.exit = at,
            Thing::Object(object) => self.objects.push(Object { id, at, ..object }),
            Thing::Enemy(enemy) => self.enemies.push(Enemy { id, at, ..*enemy }),
        }
        pins.cover(Patch::cut(self, &[at]));
    }

    fn remove_things(&mut self, goes: impl Fn(Position) -> bool) {
        self.objects.retain(|object| !goes(object.at));
        self.enemies.retain(|enemy| !goes(enemy.at));
    }

    /// Floor stays off the border, and walls close round it.
    fn lay(&mut self, tiles: impl Iterator<Item = (Position, Tile)>, pins: &mut Patch) {
        let may_lie = |&(at, tile): &(Position, Tile)| {
            (tile == Tile::Floor || at != self.entrance && at != self.exit) && self.tiles.can_take(at, tile)
        };
        let held = |tile| if tile == Tile::Floor { Held::OpenFloor } else { Held::of(tile) };
        let laid =
            Patch { tiles: tiles.filter(may_lie).map(|(at, tile)| (at, held(tile))).collect(), ..Patch::default() };
        // A wall that touches no floor was painted, and stays.
        let mut painted = self.tiles.walls.without(&self.tiles.walkable.outline());
        laid.tiles.iter().for_each(|(&at, held)| {
            self.tiles.set(at, held.tile());
            painted.put(at, *held == Held::Wall);
        });
        self.remove_things(|at| laid.tiles.get(&at).is_some_and(|held| held.tile() != Tile::Floor));
        pins.cover(laid);
        for (&at, _) in pins.tiles.iter().filter(|&(&at, held)| *held == Held::Wall && self.tiles.get(at) == Tile::Wall)
        {
            painted.put(at, true);
        }
        self.tiles.walls = self.tiles.walkable.outline().or(&painted);
    }

    /// A door in a wall opens the floor on both its sides, so that it always leads somewhere.
    fn hang_door(&mut self, at: Position, pins: &mut Patch) {
        let [right, below, left, above] = at.neighbours();
        let count = |pair: [Position; 2]| pair.into_iter().filter(|&at| self.tiles.get(at).is_walkable()).count();
        let (through, jambs) = if count([left, right]) > count([above, below]) {
            ([left, right], [above, below])
        } else {
            ([above, below], [left, right])
        };
        if !self.tiles.can_take(at, Tile::Door) || at == self.entrance || at == self.exit {
            return;
        }
        let floor = through.into_iter().filter(|&at| self.tiles.get(at) != Tile::Door).map(|at| (at, Tile::Floor));
        let walls = jambs.into_iter().filter(|&at| !self.tiles.get(at).is_walkable()).map(|at| (at, Tile::Wall));
        let tiles: Vec<_> = floor.chain(walls).chain([(at, Tile::Door)]).collect();
        self.lay(tiles.into_iter(), pins);
    }
}
