//! A described table, with its rows and the way in which they are weighed.

use std::sync::Arc;

use levelwright_core::{
    Affects, DefaultRow, Domain, Metric, OwnFields, Param, Range, Rows, TableSchema, TextColumn, TextKind, find_name,
};
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::field::{Described, Field, read_value};
use super::{entries, validate_keys};

/// The column that holds whatever a row has beside its declared columns.
const OWN_FIELDS: TextColumn = TextColumn {
    key: "fields",
    label: "Other fields",
    help: "The row's fields that are no column, such as text. The program gets them as they are.",
    shipped: &[],
    holds: TextKind::OwnFields { required: &[] },
};

pub(crate) struct DescribedTable {
    pub schema: Arc<TableSchema>,
    /// The index of the result that measures a row's strength, if the description names one.
    pub strength: Option<usize>,
    /// The keys of the columns that rebalancing moves by default.
    pub levers: Vec<String>,
}

impl DescribedTable {
    pub(super) fn read(json: Json, results: &[Metric]) -> Result<Self, String> {
        let described = Described::deserialize(&json).map_err(|error| error.to_string())?;
        described.validate_key()?;
        let columns = entries(&json, "columns", Field::column)?;
        validate_keys("columns", columns.iter().map(|column| &column.key), &["name", "properties", OWN_FIELDS.key])?;
        let mut defaults = entries(&json, "rows", |row| read_row(row, &columns))?;
        let has_own_fields = defaults.iter().any(|row| !row.texts[0].is_empty());
        defaults.iter_mut().filter(|_| !has_own_fields).for_each(|row| row.texts.clear());

        let numbers = || {
            let numbers = columns.iter().filter(|column| matches!(column.domain, Domain::Number { .. }));
            numbers.map(|column| column.key.as_str())
        };
        let lever = |key: String| find_name("column of numbers", &key, numbers()).map(|_| key);
        let mut levers = entries(&json, "levers", |key| lever(key).map_err(|problem| problem.to_string()))?;
        if levers.is_empty() {
            levers = numbers().map(str::to_owned).collect();
        }
        let strength = json.get("strength").filter(|key| !key.is_null()).map(|key| {
            find_name("result", key.as_str().unwrap_or_default(), results.iter().map(|result| result.key.as_str()))
        });
        let strength = strength.transpose().map_err(|problem| format!("in its `strength`: {problem}"))?;

        let schema = Arc::new(TableSchema {
            label: described.label(),
            key: described.key,
            row_noun: "row".to_owned(),
            help: described.help.unwrap_or_default(),
            rows: Rows::AnyNumber,
            affects: Affects::Content { from_row: 0 },
            reserved: &[],
            columns,
            texts: if has_own_fields { &[OWN_FIELDS] } else { &[] },
            defaults,
        });
        schema.default_table().validate().map_err(|problem| problem.to_string())?;
        Ok(Self { schema, strength, levers })
    }
}

fn read_row(mut fields: Map<String, Json>, columns: &[Param]) -> Result<DefaultRow, String> {
    let Some(Json::String(name)) = fields.remove("name") else { return Err("a row needs a `name`".to_owned()) };
    validate_keys("rows", [&name], &[])?;
    let mut cells = Vec::new();
    for column in columns {
        if let Some(value) = fields.remove(&column.key) {
            cells.push((column.key.clone(), Range::only(read_value(column, &value)?)));
        }
    }
    Ok(DefaultRow { name, cells, texts: vec![OwnFields(fields.into_iter().collect()).to_string()] })
}
