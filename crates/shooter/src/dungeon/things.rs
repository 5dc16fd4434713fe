//! Whatever stands on some tiles: a level's, a pin's or a piece's.

use std::sync::Arc;

use levelwright_core::{NameVisitor, Reference};

use super::{Dungeon, Enemy, Object, ObjectKind, Position};
use crate::species::{Traits, is_drop_word};

const OF_RULE: Reference = Reference::optional(&["placement"]);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Things {
    pub entrance: Option<Position>,
    pub exit: Option<Position>,
    pub objects: Vec<Object>,
    pub enemies: Vec<Enemy>,
}

/// What a designer can put on a tile. An object or an enemy gets its id and position when it is put there.
#[derive(Clone, Debug, PartialEq)]
pub enum Thing {
    Entrance,
    Exit,
    Object(Object),
    Enemy(Box<Enemy>),
}

impl Things {
    pub fn of(dungeon: &Dungeon) -> Self {
        let Dungeon { entrance, exit, objects, enemies, .. } = dungeon;
        Self { entrance: Some(*entrance), exit: Some(*exit), objects: objects.clone(), enemies: enemies.clone() }
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let placed = self.objects.iter().map(|object| object.at).chain(self.enemies.iter().map(|enemy| enemy.at));
        self.entrance.into_iter().chain(self.exit).chain(placed)
    }

    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.objects.iter().map(|object| object.id).chain(self.enemies.iter().map(|enemy| enemy.id))
    }

    pub fn ids_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        let objects = self.objects.iter_mut().map(|object| &mut object.id);
        objects.chain(self.enemies.iter_mut().map(|enemy| &mut enemy.id))
    }

    pub fn visit_names(&mut self, visitor: &mut NameVisitor) {
        visit_names(&mut self.objects, &mut self.enemies, visitor);
    }

    #[must_use]
    pub fn filtered(mut self, stays: impl Fn(Position) -> bool) -> Self {
        self.objects.retain(|object| stays(object.at));
        self.enemies.retain(|enemy| stays(enemy.at));
        Self { entrance: self.entrance.filter(|&at| stays(at)), exit: self.exit.filter(|&at| stays(at)), ..self }
    }

    #[must_use]
    pub fn moved(mut self, to: impl Fn(Position) -> Position) -> Self {
        self.objects.iter_mut().for_each(|object| object.at = to(object.at));
        self.enemies.iter_mut().for_each(|enemy| enemy.at = to(enemy.at));
        Self { entrance: self.entrance.map(&to), exit: self.exit.map(&to), ..self }
    }

    /// The entrance and the exit of `others` take the place of its own.
    pub fn add(&mut self, others: Self) {
        (self.entrance, self.exit) = (others.entrance.or(self.entrance), others.exit.or(self.exit));
        self.objects.extend(others.objects);
        self.enemies.extend(others.enemies);
    }
}

pub(super) fn visit_names(objects: &mut [Object], enemies: &mut [Enemy], visitor: &mut NameVisitor) {
    for object in objects {
        if let ObjectKind::Own(name) = &mut object.kind {
            // An object without an icon came from an imported map, and never had a row in the table.
            visitor.visit(Reference { lists: &["objects"], is_required: object.icon.is_some() }, name);
        }
        object.rule.iter_mut().for_each(|rule| visitor.visit(OF_RULE, rule));
    }
    for enemy in enemies {
        let lists: &[&str] = if enemy.attributes.is_none() { &["species", "pool"] } else { &["pool"] };
        visitor.visit(Reference::required(lists), &mut enemy.species);
        enemy.rule.iter_mut().for_each(|rule| visitor.visit(OF_RULE, rule));
        if let Some(Traits { drops, summons, .. }) = enemy.traits.as_mut().map(Arc::make_mut) {
            let dropped = drops.iter_mut().flat_map(|drops| &mut drops.things).filter(|name| !is_drop_word(name));
            dropped.for_each(|name| visitor.visit(Reference::optional(&["objects"]), name));
            let summoned = summons.iter_mut().flat_map(|summons| &mut summons.species);
            summoned.for_each(|name| visitor.visit(Reference::optional(&["species"]), name));
        }
    }
}
