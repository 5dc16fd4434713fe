//! The recipe's tables that a grammar draws from: each row is a record, and a JSON file of records can become rows.

mod moves;
mod species;
mod types;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, DefaultRow, OwnFields, Param, ParamValue, Problem, Properties, Range, Row, Rows, Table, TableSchema,
    TextColumn, TextKind,
};
use serde_json::Value as Json;

pub(crate) use self::moves::POWER;
pub(crate) use self::species::ELEMENT;
pub(crate) use self::types::{CODES, MULTIPLIER_LIMITS, MULTIPLIERS, multiplier_of_code, rename_attackers};
use crate::grammar::{Records, field};
use crate::rulebook::{TableText, shipped_table};

/// The key of the last text column, which holds the fields that no other column does.
const OWN_FIELDS: &str = "fields";
const PROPERTIES: &str = "properties";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordTable {
    Species,
    Moves,
    Types,
}

/// A record's fields, in the order in which they are written.
#[derive(Default)]
struct Record(Vec<(String, Json)>);

/// What a record gives a row: a value for each cell, and a text for each text column before the own fields.
struct RowValues {
    cells: Vec<ParamValue>,
    texts: Vec<String>,
}

/// The parts in which the three schemas differ.
struct Layout {
    label: &'static str,
    help: &'static str,
    columns: Vec<Param>,
    texts: Vec<TextColumn>,
}

static SCHEMAS: LazyLock<[Arc<TableSchema>; 3]> = LazyLock::new(|| RecordTable::ALL.map(RecordTable::declare));

impl RecordTable {
    pub const ALL: [Self; 3] = [Self::Species, Self::Moves, Self::Types];

    pub const fn key(self) -> &'static str {
        ["species", "moves", "types"][self as usize]
    }

    pub(crate) fn noun(self) -> &'static str {
        ["species", "move", "type"][self as usize]
    }

    /// Returns the name by which a grammar's `from:` line draws from the table.
    pub fn file(self) -> &'static str {
        ["species.json", "moves.json", "elements.json"][self as usize]
    }

    pub fn of_file(file: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|table| table.file() == file)
    }

    pub fn of_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|table| table.key().eq_ignore_ascii_case(key))
    }

    pub fn schema(self) -> &'static Arc<TableSchema> {
        &SCHEMAS[self as usize]
    }

    /// Declares the table, whose shipped rows are the records of the shipped file.
    fn declare(self) -> Arc<TableSchema> {
        let Layout { label, help, columns, mut texts } = match self {
            Self::Species => species::layout(),
            Self::Moves => moves::layout(),
            Self::Types => types::layout(),
        };
        let records = shipped_table(self.file()).and_then(|table| table.records.as_ref().ok());
        let records = &records.expect("the shipped tables are valid").rows;
        let rows: Vec<Row> =
            records.iter().map(|record| self.row_of(&columns, record).expect("the shipped records fit")).collect();
        for (index, column) in texts.iter_mut().enumerate() {
            let written = rows.iter().filter(|row| !row.texts[index].is_empty());
            let pairs = written.map(|row| [&row.name, &row.texts[index]].map(|text| &*text.clone().leak()));
            column.shipped = pairs.collect::<Vec<_>>().leak();
        }
        let defaults = DefaultRow::all(rows.iter().map(|row| {
            (row.name.as_str(), columns.iter().map(|column| column.key.as_str()).zip(row.cells.clone()).collect())
        }));
        Arc::new(TableSchema {
            key: self.key().into(),
            label: label.into(),
            row_noun: self.noun().into(),
            help: format!("{help} A grammar draws from it as {}.", self.file()),
            rows: Rows::AnyNumber,
            affects: Affects::Content { from_row: 0 },
            reserved: &[],
            columns,
            texts: texts.leak(),
            defaults,
        })
    }

    /// Writes the rows as the JSON file that a grammar reads.
    pub(crate) fn text_of(self, rows: &[Row]) -> Result<TableText, Problem> {
        let line = |row: &Row| {
            let in_row = |problem| Problem::Invalid(format!("in the {} `{}`: {problem}", self.noun(), row.name));
            let Record(fields) = self.record_of(row).map_err(in_row)?;
            let fields: Vec<String> =
                fields.iter().map(|(key, value)| format!("{}: {value}", Json::from(&**key))).collect();
            Ok(format!("  {{{}}}", fields.join(", ")))
        };
        let lines = rows.iter().map(line).collect::<Result<Vec<_>, Problem>>()?;
        Ok(TableText::new(&format!("[\n{}\n]\n", lines.join(",\n"))))
    }

    fn record_of(self, row: &Row) -> Result<Record, Problem> {
        let mut record = Record::default();
        record.add("name", row.name.as_str());
        match self {
            Self::Species => species::write(row, &mut record),
            Self::Moves => moves::write(row, &mut record)?,
            Self::Types => types::write(row, &mut record)?,
        }
        if !row.properties.is_empty() {
            record.add(PROPERTIES, Json::from_iter(row.properties.iter()));
        }
        for (key, value) in OwnFields::parse(OWN_FIELDS, &row.texts[row.texts.len() - 1])?.0 {
            record.merge(key, value)?;
        }
        Ok(record)
    }

    /// Returns the table that holds these records, or the reason why none can. `can_tell` says whether the grammar would
    /// notice a change to a field, or, given `None`, a change to how a record is spelled.
    pub(crate) fn table_of(self, records: &Records, can_tell: impl Fn(Option<&str>) -> bool) -> Result<Table, String> {
        let (mut table, mut names) = (Table { schema: self.schema().clone(), rows: Vec::new() }, BTreeSet::new());
        if records.rows.len() > Table::MAX_ROWS {
            return Err(format!(
                "it has {} records, and a table has at most {} rows",
                records.rows.len(),
                Table::MAX_ROWS
            ));
        }
        for (number, record) in (1..).zip(&records.rows) {
            let read = self.row_of(&table.schema.columns, record).and_then(|row| {
                table.validate_name(&row.name, &mut names)?;
                self.check_same(record, &self.record_of(&row)?.0.into_iter().collect(), &can_tell).map(|()| row)
            });
            table.rows.push(read.map_err(|problem| format!("in record {number}, {problem}"))?);
        }
        Ok(table)
    }

    fn row_of(self, columns: &[Param], json: &Json) -> Result<Row, Problem> {
        let mut record =
            Record(json.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value.clone())).collect());
        let name = record.take_text("name");
        let RowValues { cells, mut texts } = match self {
            Self::Species => species::read(&mut record)?,
            Self::Moves => moves::read(json, &mut record)?,
            Self::Types => types::read(&mut record)?,
        };
        let properties = record.take_with(PROPERTIES, |json| {
            let entries = json.as_object().filter(|entries| !entries.is_empty())?.iter();
            entries.map(|(key, text)| Some((key.clone(), text.as_str()?.to_owned()))).collect::<Option<Vec<_>>>()
        });
        texts.push(OwnFields(record.0.into_iter().collect()).to_string());
        let cells = columns.iter().zip(&cells).map(|(column, value)| column.read(value).map(Range::only));
        let properties = Properties::from_entries(properties.unwrap_or_default());
        Ok(Row { name, cells: cells.collect::<Result<_, _>>()?, texts, properties })
    }

    /// Refuses a record that would give other levels once it is a row.
    fn check_same(self, given: &Json, written: &Json, can_tell: impl Fn(Option<&str>) -> bool) -> Result<(), Problem> {
        if given == written {
            return Ok(());
        }
        if can_tell(None) {
            return Err(Problem::Invalid("a row would spell out its fields in another way".to_owned()));
        }
        let is_restated = |key: &str| self == Self::Types && types::is_restated(given, key);
        let differs = |key: &&String| match (field(given, key), field(written, key)) {
            (Some(Json::String(one)), Some(Json::String(other))) => !one.eq_ignore_ascii_case(other),
            (one, other) => one != other,
        };
        let keys = [given, written].into_iter().filter_map(Json::as_object).flat_map(|record| record.keys());
        keys.filter(differs).find(|key| !is_restated(key) && can_tell(Some(key))).map_or(Ok(()), |key| {
            Err(Problem::Invalid(format!("a row would change the field `{key}`, which the grammar reads")))
        })
    }
}

impl Record {
    fn add(&mut self, key: &str, value: impl Into<Json>) {
        self.0.push((key.to_owned(), value.into()));
    }

    /// Adds one of the designer's own fields. If a column gave a map under its key, the two maps are joined.
    fn merge(&mut self, key: String, value: Json) -> Result<(), Problem> {
        match (self.0.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(&key)), value) {
            (None, value) => self.0.push((key, value)),
            (Some((_, Json::Object(known))), Json::Object(own)) if own.keys().all(|key| !known.contains_key(key)) => {
                known.extend(own);
            }
            _ => {
                return Err(Problem::Invalid(format!("`{key}` is in `{OWN_FIELDS}` and also has a column: clear one")));
            }
        }
        Ok(())
    }

    /// Removes a field and returns what `read` makes of it. A field that `read` refuses stays.
    fn take_with<T>(&mut self, key: &str, read: impl FnOnce(&Json) -> Option<T>) -> Option<T> {
        let index = self.0.iter().position(|(known, _)| known.eq_ignore_ascii_case(key))?;
        read(&self.0[index].1).inspect(|_| drop(self.0.remove(index)))
    }

    fn take_text(&mut self, key: &str) -> String {
        self.take_with(key, |json| json.as_str().filter(|text| !text.is_empty()).map(str::to_owned)).unwrap_or_default()
    }
}

fn words(key: &'static str, label: &'static str, help: &'static str) -> TextColumn {
    TextColumn { key, label, help, shipped: &[], holds: TextKind::Words }
}

fn own_fields(holds: TextKind) -> TextColumn {
    let help = r#"Any other fields for your grammar to read, such as `"habitat": "cave", "cost": 3`."#;
    TextColumn { holds, ..words(OWN_FIELDS, "Own fields", help) }
}
