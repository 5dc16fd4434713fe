//! What lies and stands about: packs, gems, chests, obstacles and nests.

use std::collections::BTreeMap;

use glam::Vec2;

use super::map::centre_of;
use super::rules::ArenaRules;
use super::{Cell, Ground, Map, Upgrade};
use crate::games::shooter::dungeon::{Dungeon, ObjectKind};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scenery {
    pub map: Map,
    pub exit: Vec2,
    /// None of it is in anyone's way.
    pub loot: Vec<Loot>,
    /// Those that still stand.
    pub nests: Vec<Cell>,
    /// What each obstacle or nest that was hit can still take.
    damaged: BTreeMap<Cell, f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Loot {
    pub at: Vec2,
    pub kind: LootKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LootKind {
    Health,
    Ammo,
    Gems(u32),
    Chest,
    PowerUp(Upgrade),
}

impl Scenery {
    pub(super) fn of(dungeon: &Dungeon) -> Self {
        let (mut map, mut loot, mut nests) = (Map::of(&dungeon.tiles), Vec::new(), Vec::new());
        for object in &dungeon.objects {
            let (cell, lying) = (map.cell_of(object.at), |kind| Loot { at: centre_of(object.at), kind });
            match object.kind {
                ObjectKind::Health => loot.push(lying(LootKind::Health)),
                ObjectKind::Ammo => loot.push(lying(LootKind::Ammo)),
                ObjectKind::Chest => loot.push(lying(LootKind::Chest)),
                ObjectKind::Obstacle => map.set(cell, Ground::Obstacle),
                ObjectKind::Nest => {
                    map.set(cell, Ground::Nest);
                    nests.push(cell);
                }
                ObjectKind::Own(_) => {}
            }
        }
        // A hand-edited level may start a body in a wall or on an object.
        for at in dungeon.enemies.iter().map(|enemy| enemy.at).chain([dungeon.entrance, dungeon.exit]) {
            map.set(map.cell_of(at), Ground::Open);
        }
        nests.retain(|&cell| map.ground(cell) == Ground::Nest);
        Self { map, exit: centre_of(dungeon.exit), loot, nests, damaged: BTreeMap::new() }
    }

    /// Nothing happens to ground that cannot be broken.
    pub(super) fn batter(&mut self, cell: Cell, damage: f32, rules: &ArenaRules) {
        let whole = match self.map.ground(cell) {
            Ground::Obstacle => rules.obstacle_health,
            Ground::Nest => rules.nest_health,
            _ => return,
        };
        let left = self.damaged.entry(cell).or_insert(whole);
        *left -= damage;
        if *left <= 0.0 {
            self.map.set(cell, Ground::Open);
            self.nests.retain(|&nest| nest != cell);
        }
    }

    pub fn is_damaged(&self, cell: Cell) -> bool {
        self.damaged.contains_key(&cell)
    }
}
