//! The placement rules that a flow recipe starts with, which fill each of our roles with the shipped things.

use std::sync::{Arc, LazyLock};

use levelwright_core::{DefaultRow, TableSchema};

use crate::dungeon::placement;

/// Each has a name, its `what`, `rooms` and `near`, and its other cells.
const RULES: [(&str, [&str; 3], &str); 9] = [
    ("no nests", ["nest", "", ""], "how_many=none"),
    ("rewards", ["chest", "treasure, secret, shop", ""], "how_many=per_room spot=centre"),
    ("first aid", ["health", "rest, shop", ""], "how_many=per_room amount=2 spot=wall"),
    ("spare health", ["health", "fight, secret, boss", ""], "how_many=per_room amount=0.6 spot=corner deep_amount=1.6"),
    ("spare ammo", ["ammo", "fight, rest, shop, boss", ""], "how_many=per_room amount=0.6 spot=wall deep_amount=1.6"),
    ("champion", ["enemy", "boss", ""], "how_many=per_room spot=centre deep_strength=1.6"),
    ("guards", ["enemy", "fight, boss", "door"], "how_many=per_room amount=1 distance=3..999 deep_amount=1.6"),
    ("cover", ["obstacle", "fight, boss", ""], "how_many=density amount=4 spot=open group=1..2 spacing=4"),
    ("stores", ["obstacle", "shop, rest", ""], "how_many=per_room amount=2 spot=corner"),
];

pub(super) static TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let cell = |setting: &str| {
        let (key, value) = setting.split_once('=')?;
        Some((key.to_owned(), placement::TABLE.columns[placement::TABLE.column(key).ok()?].parse_range(value).ok()?))
    };
    let row = |(name, texts, cells): (&str, [&str; 3], &str)| DefaultRow {
        name: name.to_owned(),
        // A graph need not have a room of every role.
        cells: cells.split(' ').chain(["required=no"]).map(|setting| cell(setting).expect("it is valid")).collect(),
        texts: texts.map(str::to_owned).into(),
    };
    Arc::new(placement::table_with(RULES.map(row).into()))
});
