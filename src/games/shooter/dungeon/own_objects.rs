//! The table of the designer's own object kinds.

use std::sync::LazyLock;

use super::ObjectKind;
use super::params::OwnDensity;
use crate::recipe::{Declaration, Icon, Key, Metric, Properties, Row, Rows, TableSchema, parameters};

parameters! {
    struct Look {
        /// How it is drawn.
        icon: Icon = Declaration::choice("Icon", Icon::NAMES).at(Icon::Star).constant(),
        /// Whether it stops the player in your game. A solid object is never put where it would
        /// block a way.
        solid: bool = Declaration::flag("Solid").at(true).constant(),
    }
}

pub(super) static TABLE: LazyLock<TableSchema> = LazyLock::new(|| TableSchema {
    key: "objects",
    label: "Own objects",
    row_noun: "object kind",
    help: "Things of your own game, such as torches or traps. They are placed, drawn and exported, and play ignores them.",
    rows: Rows::AnyNumber,
    reserved: ObjectKind::BUILT_IN_NAMES,
    columns: TableSchema::columns_of(|source| (Look::read(source), OwnDensity::read(source))),
    defaults: Vec::new(),
});

pub(super) struct OwnKind {
    pub kind: ObjectKind,
    pub icon: Icon,
    pub solid: bool,
    pub properties: Properties,
    /// From its name, so that the order of the rows does not pick its places.
    pub stream: Key,
}

impl OwnKind {
    pub fn new(row: &Row) -> Self {
        let Look { icon, solid } = Look::read(&mut row.values());
        let kind = ObjectKind::Own(row.name.as_str().into());
        Self { kind, icon, solid, properties: row.properties.clone(), stream: Key::new(&format!("own.{}", row.name)) }
    }

    pub fn metric(&self) -> Metric {
        let name = self.kind.name();
        Metric {
            key: format!("{}.{name}.count", TABLE.key),
            label: name.to_owned(),
            unit: "objects",
            help: format!("Objects of your own kind \"{name}\"."),
        }
    }
}
