//! Where each rule may place, and where rules forbid, among the things that a level has so far.

use std::sync::Arc;

use super::rule::{Place, Rule, Selection, Sort};
use super::table::{ANY_DISTANCE, ANY_SIZE, Landmark, Route, Spot};
use super::terrain::Terrain;
use crate::dungeon::mask::Mask;
use crate::dungeon::{Dungeon, Enemy, Object, PlacedPiece, Position, rectangle};

/// A level, or as much of one as is placed.
#[derive(Clone, Copy)]
pub(super) struct Furnished<'a> {
    pub terrain: &'a Terrain,
    pub objects: &'a [Object],
    pub enemies: &'a [Enemy],
    pub pieces: &'a [PlacedPiece],
}

#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub id: u32,
    pub sort: Sort<'a>,
    pub at: Position,
    pub rule: Option<&'a Arc<str>>,
}

/// One of the things that a rule can ask of a tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Condition {
    Rooms,
    RoomSize,
    Depth,
    Route,
    Spot,
    Distance,
}

impl Condition {
    /// The key of the column that sets it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Rooms => "rooms",
            Self::RoomSize => "room_size",
            Self::Depth => "depth",
            Self::Route => "route",
            Self::Spot => "spot",
            Self::Distance => "distance",
        }
    }
}

impl Rule {
    /// The conditions that the rule sets.
    pub fn conditions(&self) -> impl Iterator<Item = Condition> + use<> {
        let all = [
            (Condition::Rooms, !self.rooms.is_empty() || !self.not_rooms.is_empty()),
            (Condition::RoomSize, self.room_size.low > 0.0 || self.room_size.high < ANY_SIZE.into()),
            (Condition::Depth, self.depth.low > 0.0 || self.depth.high < 100.0),
            (Condition::Route, self.cells.route != Route::Anywhere),
            (Condition::Spot, self.cells.spot != Spot::Anywhere),
            (Condition::Distance, self.has_distance()),
        ];
        all.into_iter().filter_map(|(condition, is_set)| is_set.then_some(condition))
    }
}

/// Tiles from which a rule keeps some sorts of thing.
pub(super) struct Ban<'r> {
    pub rule: &'r Rule,
    pub whom: &'r Selection,
    pub tiles: Mask,
}

#[derive(Default)]
pub(super) struct Bans<'r>(pub Vec<Ban<'r>>);

impl Bans<'_> {
    pub fn allow(&self, sort: Sort, at: Position) -> bool {
        !self.0.iter().any(|ban| ban.tiles.has(at) && ban.whom.has(sort))
    }

    /// Returns the tiles from which every one of these sorts is kept, or `None` if one of them may go anywhere.
    pub fn barring<'s>(&self, sorts: impl IntoIterator<Item = Sort<'s>>) -> Option<Mask> {
        let of_sort = |sort| {
            let bans = self.0.iter().filter(|ban| ban.whom.has(sort));
            bans.map(|ban| ban.tiles.clone()).reduce(|all, tiles| all.or(&tiles))
        };
        sorts.into_iter().map(of_sort).reduce(|all, tiles| Some(all?.and(&tiles?)))?
    }
}

impl<'a> Furnished<'a> {
    pub fn of(dungeon: &'a Dungeon, terrain: &'a Terrain) -> Self {
        Self { terrain, objects: &dungeon.objects, enemies: &dungeon.enemies, pieces: &dungeon.pieces }
    }

    pub fn things(self) -> impl Iterator<Item = Placed<'a>> {
        let objects =
            self.objects.iter().map(|own| Placed { id: own.id, sort: own.into(), at: own.at, rule: own.rule.as_ref() });
        objects.chain(self.enemies.iter().map(|own| Placed {
            id: own.id,
            sort: own.into(),
            at: own.at,
            rule: own.rule.as_ref(),
        }))
    }

    pub fn placed_by(self, rule: &Arc<str>) -> impl Iterator<Item = Position> {
        self.things().filter(move |thing| thing.rule == Some(rule)).map(|thing| thing.at)
    }

    /// The floor that meets those of a rule's conditions that `counts`.
    pub fn area(self, rule: &Rule, counts: impl Fn(Condition) -> bool) -> Mask {
        let conditions = rule.conditions().filter(|&condition| counts(condition));
        conditions.fold(self.terrain.floor.clone(), |area, condition| area.and(&self.meeting(rule, condition)))
    }

    pub fn meeting(self, rule: &Rule, condition: Condition) -> Mask {
        let terrain = self.terrain;
        match condition {
            Condition::Rooms => {
                let named = rule.rooms.iter().map(|place| self.tiles_of(place)).reduce(|all, tiles| all.or(&tiles));
                let named = named.unwrap_or_else(|| terrain.floor.clone());
                rule.not_rooms.iter().fold(named, |left, place| left.without(&self.tiles_of(place)))
            }
            Condition::RoomSize => {
                let size = |room: usize| terrain.rooms[room].tiles.len().min(ANY_SIZE as usize) as f64;
                terrain.floor_of_rooms(|room| rule.room_size.contains(size(room)))
            }
            Condition::Depth => terrain.floor_where(|at| rule.depth.contains(100.0 * terrain.depth(at))),
            Condition::Route => terrain.floor_where(|at| terrain.is_on_route(at) == (rule.cells.route == Route::On)),
            Condition::Spot => terrain.spots(rule.cells.spot),
            Condition::Distance => {
                let landmarks = rule.landmarks.iter().flat_map(|landmark| match landmark {
                    Landmark::Entrance => vec![terrain.entrance],
                    Landmark::Exit => vec![terrain.exit],
                    Landmark::Door => terrain.doors.positions().collect(),
                });
                let others = self.things().filter(|thing| rule.near.has(thing.sort) && thing.rule != Some(&rule.name));
                self.at_distance(rule, &landmarks.chain(others.map(|thing| thing.at)).collect::<Vec<_>>())
            }
        }
    }

    /// The floor whose nearest source lies at the rule's distance.
    fn at_distance(self, rule: &Rule, sources: &[Position]) -> Mask {
        let within = |steps| self.terrain.within(sources.iter().copied(), steps);
        let (least, most) = (rule.distance.low as u32, rule.distance.high as u32);
        let near_enough = if most < ANY_DISTANCE { within(most) } else { self.terrain.floor.clone() };
        least.checked_sub(1).into_iter().fold(near_enough, |ring, too_near| ring.without(&within(too_near)))
    }

    fn tiles_of(self, place: &Place) -> Mask {
        match place {
            Place::Role(role) => self.terrain.rooms_with(*role),
            Place::OwnRole(role) => {
                self.terrain.floor_of_rooms(|room| self.terrain.rooms[room].role.as_ref() == Some(role))
            }
            Place::Piece(name) => {
                let corners = |copy: &PlacedPiece| {
                    [
                        copy.at,
                        Position::new(
                            copy.at.x.saturating_add(copy.width.max(1) - 1),
                            copy.at.y.saturating_add(copy.height.max(1) - 1),
                        ),
                    ]
                };
                let copies = self.pieces.iter().filter(|copy| copy.name == *name);
                self.terrain.mask_of(copies.map(corners).flat_map(rectangle).filter(|&at| self.terrain.floor.has(at)))
            }
            Place::Rule(name) => {
                let mut is_used = vec![false; self.terrain.rooms.len()];
                self.placed_by(name).filter_map(|at| self.terrain.room_at(at)).for_each(|room| is_used[room] = true);
                self.terrain.floor_of_rooms(|room| is_used[room])
            }
        }
    }

    /// Lists what the rules forbid to the things that `concerns` selects. A distance binds both ways, so that a thing
    /// which is placed later cannot break the rule of one that is there.
    pub fn bans<'r>(self, rules: impl Iterator<Item = &'r Rule>, concerns: impl Fn(&Selection) -> bool) -> Bans<'r> {
        let mut bans = Vec::new();
        for rule in rules {
            if rule.forbids() && concerns(&rule.what) {
                bans.push(Ban { rule, whom: &rule.what, tiles: self.area(rule, |_| true) });
            }
            if !concerns(&rule.near) {
                continue;
            }
            let tiles = if rule.forbids() {
                let area = self.area(rule, |condition| condition != Condition::Distance);
                let kept_away = self.things().filter(|thing| rule.what.has(thing.sort) && area.has(thing.at));
                let sources: Vec<Position> = kept_away.map(|thing| thing.at).collect();
                (rule.distance.high < ANY_DISTANCE.into()).then(|| self.at_distance(rule, &sources))
            } else {
                (rule.distance.low as u32)
                    .checked_sub(1)
                    .map(|steps| self.terrain.within(self.placed_by(&rule.name), steps))
            };
            bans.extend(tiles.map(|tiles| Ban { rule, whom: &rule.near, tiles }));
        }
        Bans(bans)
    }
}
