//! The table of enemy species.

use std::sync::{Arc, LazyLock};

use crate::recipe::{Declaration, Icon, Problem, Properties, Range, Rows, Stream, Table, TableSchema, parameters};

parameters! {
    struct Spawning {
        /// How it is drawn.
        icon: Icon = Declaration::choice("Icon", Icon::NAMES).at(Icon::Skull).constant(),
        /// How often it appears, against the other species. At 0 it never does.
        weight: f64 = Declaration::real("Spawn weight", 0, 1000).at(1).constant(),
    }
}

pub(crate) static TABLE: LazyLock<TableSchema> = LazyLock::new(|| {
    let species = |name, icon: Icon| (name, vec![("icon", Range::only(icon.into()))]);
    TableSchema {
        key: "species",
        label: "Species",
        row_noun: "species",
        help: "The enemies that a level can hold.",
        rows: Rows::AtLeastOne,
        reserved: &[],
        columns: TableSchema::columns_of(|source| Spawning::read(source)),
        defaults: vec![
            species("dive_bomber", Icon::Dart),
            species("dodger", Icon::Bat),
            species("shy_inquisitor", Icon::Eye),
            species("hitman", Icon::Hat),
        ],
    }
});

pub(crate) struct Species {
    pub name: Arc<str>,
    pub icon: Icon,
    pub properties: Properties,
    weight: f64,
}

/// The species table, ready to draw from.
pub(crate) struct Bestiary(Vec<Species>);

impl Bestiary {
    pub fn new(table: &Table) -> Result<Self, Problem> {
        let species = table.rows.iter().map(|row| {
            let Spawning { icon, weight } = Spawning::read(&mut row.values());
            Species { name: row.name.as_str().into(), icon, properties: row.properties.clone(), weight }
        });
        let species: Vec<Species> = species.collect();
        if species.iter().all(|species| species.weight == 0.0) {
            return Err(Problem::Invalid("no species can appear: give at least one a `weight` above 0".to_owned()));
        }
        Ok(Self(species))
    }

    pub fn pick(&self, stream: &mut Stream) -> &Species {
        &self.0[stream.weighted(self.0.iter().map(|species| species.weight)).unwrap_or_default()]
    }
}
