//! The arena's map and its objects: packs, gems, chests, obstacles and nests.

use std::collections::BTreeMap;

use glam::Vec2;

use super::map::centre_of;
use super::rules::ArenaRules;
use super::{Cell, Ground, Map, Prop, Upgrade};
use crate::dungeon::{Dungeon, ObjectKind};

#[derive(Clone, Debug, PartialEq)]
pub struct Scenery {
    pub map: Map,
    pub exit: Vec2,
    /// Loot blocks nobody. Only this type's methods may add or remove it, to keep `loot_downwards` in step.
    pub loot: Vec<Loot>,
    /// Each item's position and its index in `loot`, sorted from the top of the map down.
    loot_downwards: Vec<(Vec2, usize)>,
    /// The nests that are not destroyed yet.
    pub nests: Vec<Cell>,
    /// The designer's objects that have an effect. One that is used up stays, with no stock.
    pub props: Vec<Prop>,
    /// The indices in `props` of the traps on each cell that has any.
    pub(super) traps: BTreeMap<Cell, Vec<usize>>,
    /// The health left to each obstacle or nest that was hit.
    damaged: BTreeMap<Cell, f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loot {
    pub at: Vec2,
    pub kind: LootKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LootKind {
    Health,
    Ammo,
    Gems(u32),
    Chest,
    PowerUp(Upgrade),
    /// One of the designer's objects that helps, by its index in [`Scenery::props`].
    Ware(usize),
    /// A key, by the index of its kind in [`Keyring::kinds`](super::Keyring::kinds).
    Key(usize),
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
        let mut loot_downwards: Vec<(Vec2, usize)> = loot.iter().map(|loot| loot.at).zip(0..).collect();
        loot_downwards.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        let (props, traps, damaged) = Default::default();
        let mut scenery =
            Self { map, exit: centre_of(dungeon.exit), loot, loot_downwards, nests, props, traps, damaged };
        dungeon
            .objects
            .iter()
            .filter(|object| object.effect.is_some())
            .for_each(|object| scenery.add_prop(object.clone()));
        scenery
    }

    /// The loot within `distance`, and some that is a little further, with its indices in `loot`, in no order.
    #[inline]
    pub fn loot_near(&self, at: Vec2, distance: f32) -> impl Iterator<Item = (usize, Loot)> {
        let reach = distance + 0.01;
        let first = self.loot_downwards.partition_point(|(there, _)| there.y < at.y - reach);
        let band = self.loot_downwards[first..].iter().take_while(move |(there, _)| there.y <= at.y + reach);
        band.filter(move |(there, _)| (there.x - at.x).abs() <= reach).map(|&(_, index)| (index, self.loot[index]))
    }

    pub(super) fn add_loot(&mut self, loot: Loot) {
        let above = self.loot_downwards.partition_point(|(there, _)| there.y <= loot.at.y);
        self.loot_downwards.insert(above, (loot.at, self.loot.len()));
        self.loot.push(loot);
    }

    pub(super) fn remove_loot(&mut self, index: usize) {
        self.loot.remove(index);
        self.loot_downwards.retain(|&(_, other)| other != index);
        self.loot_downwards.iter_mut().for_each(|(_, other)| *other -= usize::from(*other > index));
    }

    /// Nothing happens to ground that cannot be broken.
    pub(super) fn damage_cell(&mut self, cell: Cell, damage: f32, rules: &ArenaRules) {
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
