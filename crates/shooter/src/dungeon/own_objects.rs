//! The table of the designer's own object kinds.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Basis, Colour, Declaration, Icon, Key, Metric, Properties, Rows, Source, Stream, Table, TableSchema,
    parameters,
};

use super::effect::EffectCells;
use super::params::OwnDensity;
use super::{Effect, Object, ObjectKind, Position};

parameters! {
    struct Appearance {
        /// How it is drawn.
        icon: Icon = Declaration::choice("Icon", Icon::NAMES).at(Icon::Star).constant(),
        /// Whether it stops the player in your game. A solid object is never put where it would
        /// block a way.
        solid: bool = Declaration::flag("Solid").at(true).constant(),
    }
}

parameters! {
    struct Tint {
        /// The colour in which it is drawn.
        colour: Colour = Declaration::choice("Colour", Colour::NAMES).at(Colour::Usual).constant(),
    }
}

fn read_columns(source: &mut impl Source) -> (Appearance, Tint, EffectCells) {
    let (appearance, _) = (Appearance::read(source), OwnDensity::read(source));
    (appearance, Tint::read(source), EffectCells::read(source))
}

const HELP: &str =
    "Things of your own game, such as torches, traps and a shop's wares. Play ignores those that have no effect.";

pub(crate) static TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    Arc::new(TableSchema {
        key: "objects".into(),
        label: "Own objects".into(),
        row_noun: "object kind".into(),
        help: HELP.into(),
        rows: Rows::AnyNumber,
        affects: Affects::Content { from_row: 0 },
        reserved: ObjectKind::BUILT_IN_NAMES,
        columns: TableSchema::columns_of(|source| read_columns(source)),
        texts: &[],
        defaults: Vec::new(),
    })
});

pub(crate) struct OwnKind {
    pub kind: ObjectKind,
    pub icon: Icon,
    pub solid: bool,
    pub colour: Colour,
    pub effect: Option<Effect>,
    pub properties: Properties,
    /// The key of the kind's random stream. It comes from the name, so that reordering rows moves no object.
    pub stream: Key,
    /// The kind's block of ids, below [`Self::SLOTS`]. It also comes from the name.
    pub slot: u32,
}

impl OwnKind {
    const SLOTS: u32 = 4000;

    pub fn all(table: &Table) -> Vec<Self> {
        let mut taken = BTreeSet::new();
        let kinds = table.rows.iter().map(|row| {
            let (Appearance { icon, solid }, Tint { colour }, effect) = read_columns(&mut row.values());
            let effect = effect.into_effect();
            let stream = Key::new(&format!("own.{}", row.name));
            let mut slot = Stream::new(0).branch(stream).below(Self::SLOTS.into()) as u32;
            while !taken.insert(slot) {
                slot = (slot + 1) % Self::SLOTS;
            }
            let kind = ObjectKind::Own(row.name.as_str().into());
            Self {
                kind,
                icon,
                solid: solid && effect.is_none(),
                colour,
                effect,
                properties: row.properties.clone(),
                stream,
                slot,
            }
        });
        kinds.collect()
    }

    pub fn object(&self, at: Position) -> Object {
        let mut object = Object::plain(self.kind.clone(), at);
        self.patch(&mut object);
        object
    }

    pub fn patch(&self, object: &mut Object) {
        (object.kind, object.icon, object.colour, object.effect) =
            (self.kind.clone(), Some(self.icon), self.colour, self.effect);
        object.properties = if object.properties.is_empty() {
            self.properties.clone()
        } else {
            object.properties.overlaid(&self.properties)
        };
    }

    pub fn metric(&self) -> Metric {
        let name = self.kind.name();
        Metric {
            key: format!("{}.{name}.count", TABLE.key),
            label: name.to_owned(),
            unit: "objects".to_owned(),
            help: format!("Objects of your own kind \"{name}\"."),
            basis: Basis::Measured,
        }
    }
}
