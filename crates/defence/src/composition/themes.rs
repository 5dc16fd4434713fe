//! The table of themes: waves that are mostly of flyers, of a swarm, of armour or of units that the designer lists.

use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Declaration, Hint, Problem, Properties, Row, Rows, TableSchema, TextColumn, TextKind, ToValues,
    is_same_name, listed_names, parameters, without_not,
};
use serde::{Deserialize, Serialize};

use crate::params::MAX_WAVES;
use crate::world::find_unit;
use crate::{Armour, DamageType, Unit};

/// A unit belongs to a swarm if it costs at most this many times what the cheapest does.
const SWARM_COST: u32 = 2;

parameters! {
    /// A kind of wave that returns at a fixed interval.
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    pub struct Theme {
        /// As in the table.
        name: Arc<str>,
        /// As the designer wrote them.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        units: String,
        /// The designer's own notes.
        #[serde(default, skip_serializing_if = "Properties::is_empty")]
        properties: Properties,
        /// The first wave that has this theme.
        first_wave: u32 = Declaration::whole("First wave", 1, MAX_WAVES as u32).at(7).track_to(30).constant(),
        /// The theme returns after this many waves.
        every: u32 = Declaration::whole("Every", 0, MAX_WAVES as u32).unit("waves").at(10).track_to(20).lowest_means("once").constant(),
        /// The least that the theme's units get of the wave's budget.
        share: f64 = Declaration::real("Share", 1, 100).unit("%").at(60).constant(),
        /// It multiplies the spacing in the theme's waves.
        spacing: f64 = Declaration::real("Spacing", 0.05, 10).at(1).track_to(2).constant(),
    }
}

pub(crate) static THEMES: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    Arc::new(TableSchema {
        key: "themes".into(),
        label: "Themes".into(),
        row_noun: "theme".into(),
        help: "Waves that are mostly of one sort of unit. A boss or a breather takes a wave first, and then the upper row.".into(),
        rows: Rows::AnyNumber,
        affects: Affects::Content { from_row: 0 },
        reserved: &[],
        columns: TableSchema::columns_of(|source| Theme::read(source)),
        texts: &[TextColumn {
            key: "units",
            label: "Units",
            help: "Names of units, or `air`, `swarm` (the cheapest units) or `armour`, each perhaps after `not`. With nothing here, the row's name is used.",
            shipped: &[],
            holds: TextKind::Names { words: &["air", "swarm", "armour"], lists: &["units"] },
        }],
        defaults: Vec::new(),
    })
});

/// What a theme can ask of its units, in place of naming them.
#[derive(Clone, Copy)]
enum Trait {
    Air,
    Swarm,
    Armour,
}

impl Trait {
    const WORDS: [(&str, Self); 8] = [
        ("air", Self::Air),
        ("flying", Self::Air),
        ("flyers", Self::Air),
        ("swarm", Self::Swarm),
        ("armour", Self::Armour),
        ("armor", Self::Armour),
        ("armoured", Self::Armour),
        ("armored", Self::Armour),
    ];

    fn named(word: &str) -> Option<Self> {
        Self::WORDS.iter().find(|(known, _)| is_same_name(known, word)).map(|&(_, found)| found)
    }

    fn holds_for(self, unit: &Unit, units: &[Unit]) -> bool {
        match self {
            Self::Air => unit.flies,
            Self::Swarm => {
                units.iter().filter(|other| other.is_regular()).all(|other| unit.cost <= SWARM_COST * other.cost)
            }
            Self::Armour => unit.armour != Armour::None || unit.resistance(DamageType::Physical) > 0.0,
        }
    }
}

pub(crate) fn is_trait(word: &str) -> bool {
    Trait::named(word).is_some()
}

impl Theme {
    pub(crate) fn of(row: &Row) -> Self {
        let (name, units) = (row.name.as_str().into(), row.texts[0].clone());
        Self { name, units, properties: row.properties.clone(), ..Self::read(&mut row.values()) }
    }

    pub(crate) fn validate(&self) -> Result<(), Problem> {
        THEMES.validate_values(0, &self.to_values())
    }

    pub(crate) fn falls_on(&self, wave: u32) -> bool {
        wave.checked_sub(self.first_wave).is_some_and(|since| since.is_multiple_of(self.every))
    }

    /// Returns the indices of the theme's units. A unit's name goes before a trait of the same name.
    pub(crate) fn members(&self, units: &[Unit], faults: &mut Vec<String>) -> Vec<usize> {
        let list = if self.units.trim().is_empty() { &*self.name } else { &self.units };
        let mut meant_by = |word: &str| match (find_unit(units, word), Trait::named(word)) {
            (Ok(unit), _) => vec![unit],
            (_, Some(wanted)) => (0..units.len()).filter(|&unit| wanted.holds_for(&units[unit], units)).collect(),
            _ => {
                let hint = Hint::new(word, units.iter().map(|unit| &*unit.name).chain(["air", "swarm", "armour"]));
                faults.push(format!(
                    "in `themes.{}.units`: `{word}` is no unit, so list the theme's units or write air, swarm or armour{hint}",
                    self.name
                ));
                Vec::new()
            }
        };
        let (mut wanted, mut unwanted) = (None::<Vec<usize>>, Vec::new());
        for entry in listed_names(list) {
            match without_not(entry).filter(|_| find_unit(units, entry).is_err()) {
                Some(word) => unwanted.extend(meant_by(word)),
                None => wanted.get_or_insert_default().extend(meant_by(entry)),
            }
        }
        let is_member =
            |unit: &usize| wanted.as_ref().is_none_or(|wanted| wanted.contains(unit)) && !unwanted.contains(unit);
        (0..units.len()).filter(is_member).collect()
    }
}
