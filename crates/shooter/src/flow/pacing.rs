//! The walk of a level: threat, damage and rest, room by room along its route.

use levelwright_core::Tables;
use serde::Serialize;

use crate::arena::ARENA_TABLE;
use crate::breakdown::Breakdown;
use crate::dungeon::{Dungeon, EffectKind, Object, ObjectKind, Rooms};

/// One room of the route. Where the route comes back to a room, all its figures are 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Visit {
    pub id: u32,
    pub room: String,
    pub role: String,
    pub is_return: bool,
    pub threat: f64,
    /// The mean health that the plays which enter it lose there, and their mean time in it.
    pub damage: f64,
    pub seconds: f64,
    /// The health that its packs and its healing objects can give.
    pub rest: f64,
    /// The names of the keys that lie in it.
    pub keys: Vec<String>,
}

pub fn visits(dungeon: &Dungeon, tables: &Tables, plays: &Breakdown) -> Vec<Visit> {
    let (regions, arena) = (Rooms::of(&dungeon.tiles), tables.table(&ARENA_TABLE));
    let pack = arena.rows[0].cells[ARENA_TABLE.column("health_pack").expect("it is declared")].lowest().as_f64();
    let healing = |object: &Object| match object.effect.filter(|effect| effect.kind == EffectKind::Heal) {
        Some(effect) => effect.amount * f64::from(effect.stock),
        None => {
            if object.kind == ObjectKind::Health {
                pack
            } else {
                0.0
            }
        }
    };
    let visit = |(step, &id): (usize, &u32)| {
        let room = dungeon.rooms.iter().find(|room| room.id == id)?;
        let named = Visit { id, room: room.name()?, role: room.role.clone()?, ..Visit::default() };
        if dungeon.route[..step].contains(&id) {
            return Some(Visit { is_return: true, ..named });
        }
        let region = regions.at(room.at?)?;
        let (share, objects) = (plays.rooms.get(region).copied().unwrap_or_default(), dungeon.objects.iter());
        let (objects, entered) =
            (objects.filter(|object| regions.at(object.at) == Some(region)), f64::from(share.count.max(1)));
        Some(Visit {
            threat: room.threat,
            damage: share.damage / entered,
            seconds: share.seconds / entered,
            rest: objects.clone().map(healing).fold(0.0, |sum, health| sum + health),
            keys: objects.filter_map(|object| object.key.clone()).collect(),
            ..named
        })
    };
    dungeon.route.iter().enumerate().filter_map(visit).collect()
}
