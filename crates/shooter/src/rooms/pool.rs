//! The table of the enemies that a level of rooms is filled from. Each row stands in a level at most once.

use std::sync::{Arc, LazyLock};

use levelwright_core::{Affects, Declaration, DefaultRow, Icon, Range, Rows, Table, TableSchema, parameters};

use crate::dungeon::{Enemy, IDS_PER_BATCH, Position};
use crate::melee::Attributes;

parameters! {
    struct Appearance {
        /// How it is drawn.
        icon: Icon = Declaration::choice("Icon", Icon::NAMES).at(Icon::Skull).constant(),
    }
}

const KEYS: [&str; 4] = ["health", "damage", "velocity", "attack_cooldown"];

#[rustfmt::skip]
const SHIPPED: [(&str, [u32; 4]); 40] = [
    ("gnat", [5, 6, 70, 55]),          ("mite", [8, 10, 40, 30]),         ("skitter", [12, 14, 92, 60]),
    ("nipper", [15, 22, 62, 85]),      ("wisp", [6, 30, 84, 20]),         ("tick", [24, 8, 30, 72]),
    ("scuttler", [28, 18, 76, 44]),    ("leech", [33, 12, 18, 95]),       ("grub", [40, 16, 8, 22]),
    ("maggot", [20, 36, 14, 48]),      ("sprite", [10, 44, 97, 76]),      ("imp", [26, 48, 66, 34]),
    ("ferret", [22, 28, 88, 92]),      ("jackal", [38, 40, 80, 58]),      ("stalker", [46, 62, 72, 16]),
    ("prowler", [52, 34, 58, 40]),     ("lasher", [30, 56, 50, 98]),      ("ripper", [18, 86, 74, 52]),
    ("hornet", [14, 68, 100, 88]),     ("fury", [42, 74, 90, 82]),        ("slug", [66, 20, 3, 38]),
    ("toad", [60, 42, 26, 10]),        ("husk", [74, 10, 44, 64]),        ("drudge", [56, 32, 34, 80]),
    ("mauler", [48, 92, 22, 28]),      ("bruiser", [68, 64, 46, 46]),     ("lurker", [36, 98, 6, 68]),
    ("gnasher", [58, 54, 64, 74]),     ("brute", [80, 78, 28, 36]),       ("ogre", [88, 90, 12, 14]),
    ("bulwark", [100, 24, 20, 56]),    ("hulk", [94, 58, 38, 6]),         ("golem", [97, 72, 2, 42]),
    ("crusher", [72, 100, 32, 62]),    ("reaver", [64, 82, 68, 26]),      ("ravager", [78, 52, 82, 66]),
    ("wraith", [44, 38, 95, 3]),       ("tyrant", [86, 80, 56, 90]),      ("juggernaut", [91, 46, 54, 100]),
    ("horror", [83, 95, 86, 70]),
];

pub(super) static TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let row = |(name, attributes): (&'static str, [u32; 4])| {
        let strongest = (0..4).max_by_key(|&index| attributes[index]).unwrap_or_default();
        let icon = [Icon::Shield, Icon::Skull, Icon::Bat, Icon::Spider][strongest];
        let cells = KEYS.into_iter().zip(attributes.map(|attribute| Range::only(attribute.into())));
        (name, cells.chain([("icon", Range::only(icon.into()))]).collect())
    };
    Arc::new(TableSchema {
        key: "pool".into(),
        label: "Enemy pool".into(),
        row_noun: "enemy".into(),
        help: "The enemies that the rooms are filled from. They strike at arm's length, and each stands in a level at most once.".into(),
        rows: Rows::AtLeastOne,
        affects: Affects::Content { from_row: 0 },
        reserved: &[],
        columns: TableSchema::columns_of(|source| (Appearance::read(source), Attributes::read(source))),
        texts: &[],
        defaults: DefaultRow::all(SHIPPED.map(row)),
    })
});

/// The pool's enemies, each with its id but with no position yet.
pub(super) fn enemies(table: &Table) -> Vec<Enemy> {
    let enemies = (IDS_PER_BATCH..).zip(&table.rows).map(|(id, row)| {
        let mut values = row.values();
        let (Appearance { icon }, attributes) = (Appearance::read(&mut values), Attributes::read(&mut values));
        Enemy {
            id,
            species: row.name.as_str().into(),
            at: Position::new(0, 0),
            icon,
            properties: row.properties.clone(),
            stats: attributes.stats(),
            gun: None,
            attributes: Some(attributes),
            room: None,
            strike: None,
            traits: None,
            strength: 1.0,
            rule: None,
        }
    });
    enemies.collect()
}
