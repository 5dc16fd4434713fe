//! A placement rule, with the names in its row looked up.

use std::sync::Arc;

use levelwright_core::{Hint, Range, Row, Span, is_same_name, listed_names, without_not};

use super::table::{ANY_ENEMY, Landmark, Measure, NEAR, ROOMS, Role, RuleCells, TABLE, THING_WORDS, WHAT};
use crate::dungeon::own_objects::OwnKind;
use crate::dungeon::{Enemy, Object, ObjectKind, Piece};
use crate::species::Bestiary;

/// All that a rule can name.
#[derive(Clone, Copy)]
pub(crate) struct Kit<'a> {
    pub bestiary: &'a Bestiary,
    pub own_kinds: &'a [OwnKind],
    pub pieces: &'a [Piece],
    pub roles: &'a [String],
}

/// A kind of object, or a species by its name.
#[derive(Clone, Copy)]
pub(crate) enum Sort<'a> {
    Object(&'a ObjectKind),
    Enemy(&'a str),
}

/// Some sorts of thing.
#[derive(Default)]
pub(super) struct Selection {
    pub objects: Vec<ObjectKind>,
    /// The species that are named, or that have a tag which is.
    pub species: Vec<Arc<str>>,
    pub every_enemy: bool,
}

/// When a rule runs. An object that depends on the enemies is placed with them, since no layer changes an earlier one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Objects = 1,
    Enemies = 2,
}

pub(super) enum Place {
    Role(Role),
    /// The rooms with this role of a flow graph.
    OwnRole(String),
    Piece(String),
    /// The rooms in which the rule of this name has put something.
    Rule(Arc<str>),
}

pub(super) struct Rule {
    pub name: Arc<str>,
    pub cells: RuleCells,
    pub amount: Span,
    pub room_size: Span,
    pub depth: Span,
    pub distance: Span,
    pub group: Span,
    pub what: Selection,
    pub rooms: Vec<Place>,
    pub not_rooms: Vec<Place>,
    pub near: Selection,
    pub landmarks: Vec<Landmark>,
    pub stage: Stage,
}

impl Selection {
    pub fn has(&self, sort: Sort) -> bool {
        match sort {
            Sort::Object(kind) => self.objects.contains(kind),
            Sort::Enemy(name) => self.every_enemy || self.species.iter().any(|own| **own == *name),
        }
    }

    fn covers(&self, other: &Self) -> bool {
        let mut sorts =
            other.objects.iter().map(Sort::Object).chain(other.species.iter().map(|name| Sort::Enemy(name)));
        sorts.all(|sort| self.has(sort)) && (self.every_enemy || !other.every_enemy)
    }

    pub fn has_enemies(&self) -> bool {
        self.every_enemy || !self.species.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.objects.is_empty() && !self.has_enemies()
    }

    /// The error is a clause that says what is wrong with the name.
    fn add(&mut self, name: &str, kit: Kit) -> Result<(), String> {
        let own_kinds = kit.own_kinds.iter().map(|own| own.kind.clone());
        let object = ObjectKind::BUILT_IN.into_iter().chain(own_kinds).find(|kind| is_same_name(kind.name(), name));
        let species = kit.bestiary.all().iter();
        let species: Vec<Arc<str>> = species
            .filter(|species| is_same_name(&species.name, name) || species.traits().has_tag(name))
            .map(|species| species.name.clone())
            .collect();
        match object {
            Some(_) if !species.is_empty() => return Err(format!("`{name}` is both an object and a species or a tag")),
            Some(kind) => self.objects.push(kind),
            None if !species.is_empty() => self.species.extend(species),
            None if is_same_name(name, ANY_ENEMY) => self.every_enemy = true,
            None => {
                let tags = kit.bestiary.all().iter().flat_map(|species| &species.traits().tags).map(String::as_str);
                let objects = kit.own_kinds.iter().map(|own| own.kind.name());
                let known = THING_WORDS.iter().copied().chain(objects).chain(kit.bestiary.names()).chain(tags);
                return Err(format!("`{name}` is no object, species or tag{}", Hint::new(name, known)));
            }
        }
        Ok(())
    }
}

impl<'a> From<&'a Object> for Sort<'a> {
    fn from(object: &'a Object) -> Self {
        Self::Object(&object.kind)
    }
}

impl<'a> From<&'a Enemy> for Sort<'a> {
    fn from(enemy: &'a Enemy) -> Self {
        Self::Enemy(&enemy.species)
    }
}

/// Finds a word among the names of a choice. A space may stand for the underscore.
pub(super) fn word_among<T: Copy>(all: &[T], names: &[&str], word: &str) -> Option<T> {
    Some(all[names.iter().position(|name| is_same_name(name, &word.replace(' ', "_")))?])
}

impl Rule {
    pub fn has_whole_amount(&self) -> bool {
        self.amount.low.fract() == 0.0 && self.amount.high.fract() == 0.0
    }

    /// Returns the amounts that keep the rule's meaning. What is always there, such as a boss or a shop's stall, must
    /// not become a matter of chance, and what is one of a kind must not be doubled.
    pub fn faithful_amounts(&self) -> Option<Span> {
        let is_counted = matches!(self.cells.how_many, Measure::Count | Measure::PerRoom);
        (is_counted && self.amount.low >= 1.0)
            .then(|| if self.amount.high == 1.0 { self.amount } else { Span::at_least(1.0) })
    }

    /// Makes a rule that has the row's numbers, and that names nothing and so does nothing.
    pub fn idle(row: &Row) -> Self {
        let span = |key| match row.cells[TABLE.column(key).expect("it is declared")] {
            Range::Span(span) => span,
            Range::Among(_) => unreachable!("the column holds numbers"),
        };
        Self {
            name: row.name.as_str().into(),
            cells: RuleCells::read(&mut row.values()),
            amount: span("amount"),
            room_size: span("room_size"),
            depth: span("depth"),
            distance: span("distance"),
            group: span("group"),
            what: Selection::default(),
            rooms: Vec::new(),
            not_rooms: Vec::new(),
            near: Selection::default(),
            landmarks: Vec::new(),
            stage: Stage::Objects,
        }
    }

    /// The error is a clause that says what is wrong with the row. `later` are the rows below it.
    pub fn read(row: &Row, above: &[Self], later: &[Row], kit: Kit) -> Result<Self, String> {
        let mut rule = Self::idle(row);
        listed_names(&row.texts[WHAT]).try_for_each(|name| rule.what.add(name, kit))?;
        for name in listed_names(&row.texts[NEAR]) {
            match word_among(Landmark::ALL, Landmark::NAMES, name) {
                Some(landmark) => rule.landmarks.push(landmark),
                None => rule.near.add(name, kit)?,
            }
        }
        let mut follows_enemies = None;
        for entry in listed_names(&row.texts[ROOMS]) {
            let place = Place::named(without_not(entry).unwrap_or(entry), above, later, kit)?;
            if let Place::Rule(name) = &place {
                let is_late = |other: &&Self| other.name == *name && other.stage == Stage::Enemies;
                follows_enemies = follows_enemies.or(above.iter().find(is_late));
            }
            if without_not(entry).is_some() { rule.not_rooms.push(place) } else { rule.rooms.push(place) }
        }
        if rule.what.has_enemies() || rule.near.has_enemies() || follows_enemies.is_some() {
            rule.stage = Stage::Enemies;
        }
        if rule.forbids() && !rule.what.is_empty() && rule.near.covers(&rule.what) {
            return Err("it keeps things away from themselves: give the rule that places them a `spacing`".to_owned());
        }
        // A nest brings enemies, and it is placed before any rule for them has run.
        if rule.forbids() && rule.what.every_enemy && follows_enemies.is_none() && !rule.near.has_enemies() {
            rule.what.objects.push(ObjectKind::Nest);
        }
        match (rule.what.objects.first(), follows_enemies) {
            (Some(object), _) if rule.cells.how_many.is_budget() => {
                Err(format!("a budget of threat buys only enemies, and `{}` is an object", object.name()))
            }
            (Some(_), Some(late)) if rule.forbids() => Err(format!(
                "objects are placed before `{}` has picked its rooms, so name those rooms by their role",
                late.name
            )),
            _ => Ok(rule),
        }
    }

    pub fn forbids(&self) -> bool {
        self.cells.how_many == Measure::None
    }

    /// Says what is allowed in the row, but is probably not what was meant.
    pub fn advice(&self, row: &Row) -> Option<&'static str> {
        let [amount, distance] = ["amount", "distance"].map(|key| TABLE.column(key).expect("it is declared"));
        if !self.forbids() && row.cells[amount].highest().as_f64() == 0.0 && self.conditions().next().is_some() {
            Some(
                "an amount of 0 leaves none in the whole level. To keep things out of one place, set `how_many` to `none`",
            )
        } else if !self.has_distance() && row.cells[distance] != TABLE.columns[distance].default {
            Some("`distance` has no effect until `near` says what it is measured from")
        } else {
            None
        }
    }

    pub fn has_distance(&self) -> bool {
        !(self.near.is_empty() && self.landmarks.is_empty())
    }
}

impl Place {
    fn named(name: &str, above: &[Rule], later: &[Row], kit: Kit) -> Result<Self, String> {
        let above = above.iter().filter(|rule| !rule.forbids());
        if let Some(role) = word_among(Role::ALL, Role::NAMES, name) {
            Ok(Self::Role(role))
        } else if let Some(role) = kit.roles.iter().find(|role| is_same_name(role, name)) {
            Ok(Self::OwnRole(role.clone()))
        } else if let Some(piece) = kit.pieces.iter().find(|piece| is_same_name(&piece.name, name)) {
            Ok(Self::Piece(piece.name.clone()))
        } else if let Some(rule) = above.clone().find(|rule| is_same_name(&rule.name, name)) {
            Ok(Self::Rule(rule.name.clone()))
        } else if later.iter().any(|row| is_same_name(&row.name, name)) {
            Err(format!("it names the rooms of `{name}`, so it must come after that rule"))
        } else {
            let pieces = kit.roles.iter().chain(kit.pieces.iter().map(|piece| &piece.name)).map(String::as_str);
            let known = Role::NAMES.iter().copied().chain(pieces).chain(above.map(|rule| &*rule.name));
            Err(format!("`{name}` is no role of a room, piece or rule that places things{}", Hint::new(name, known)))
        }
    }
}
