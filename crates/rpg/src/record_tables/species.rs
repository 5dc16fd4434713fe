//! The table of species.

use levelwright_core::{Declaration, ParamValue, Problem, Row, TableSchema, TextKind, parameters};

use super::{Layout, Record, RowValues, own_fields, words};
use crate::{MAX_BASE, Stat};

/// The key of the first text column.
pub(crate) const ELEMENT: &str = "element";
const TEXTS: [&str; 4] = [ELEMENT, "rank", "style", "guard"];

fn stat(label: &str) -> Declaration {
    Declaration::whole(label, 1, MAX_BASE).at(60).track_to(200).constant()
}

parameters! {
    struct Columns {
        /// The base hit points.
        hp: u32 = stat("HP"),
        /// The base physical attack.
        atk: u32 = stat("Attack"),
        /// The base physical defence.
        def: u32 = stat("Defence"),
        /// The base special attack.
        spa: u32 = stat("Special attack"),
        /// The base special defence.
        spd: u32 = stat("Special defence"),
        /// The base speed.
        spe: u32 = stat("Speed"),
    }
}

pub(super) fn layout() -> Layout {
    Layout {
        label: "Species",
        help: "The species that enemies can be.",
        columns: TableSchema::columns_of(|source| Columns::read(source)),
        texts: vec![
            words(TEXTS[0], "Element", "The species' type. The shipped grammar makes it an enemy's first."),
            words(TEXTS[1], "Rank", "When the shipped grammar draws the species: young, grown or ancient."),
            words(TEXTS[2], "Style", "How it attacks, for the shipped grammar: physical or special."),
            words(TEXTS[3], "Guard", "Its better defence, for the shipped grammar: def or spd."),
            own_fields(TextKind::OwnFields { required: Stat::NAMES }),
        ],
    }
}

pub(super) fn write(row: &Row, record: &mut Record) {
    let texts = TEXTS.iter().zip(&row.texts).filter(|(_, text)| !text.is_empty());
    texts.for_each(|(key, text)| record.add(key, text.as_str()));
    Stat::NAMES.iter().zip(row.values()).for_each(|(key, value)| record.add(key, value.as_f64() as u32));
}

pub(super) fn read(record: &mut Record) -> Result<RowValues, Problem> {
    let cells = Stat::NAMES.iter().map(|key| {
        let number = record.take_with(key, |json| json.as_f64()).map(ParamValue::Number);
        number.ok_or_else(|| Problem::Invalid(format!("there is no number for `{key}`")))
    });
    Ok(RowValues { cells: cells.collect::<Result<_, _>>()?, texts: TEXTS.map(|key| record.take_text(key)).into() })
}
