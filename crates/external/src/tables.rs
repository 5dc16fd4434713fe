//! A program's tables: writing them for a request, and carrying the designer's edits over to a new description.

use levelwright_core::{OwnFields, Problem, Row, Table, TableSchema, Tables, is_same_name};
use serde_json::{Map, Value as Json};

use crate::Description;

/// Returns the `tables` of a request, in which each table is a list of rows.
pub(crate) fn to_json(tables: &[Table]) -> Result<String, Problem> {
    let row = |schema: &TableSchema, row: &Row| {
        let mut fields = Map::new();
        for (column, text) in schema.texts.iter().zip(&row.texts) {
            fields.extend(OwnFields::parse(column.key, text)?.0);
        }
        fields.insert("name".to_owned(), row.name.clone().into());
        let cells = schema.columns.iter().zip(row.values());
        fields.extend(cells.map(|(column, value)| (column.key.clone(), serde_json::json!(column.write(value)))));
        Ok(Json::Object(fields))
    };
    let table = |Table { schema, rows }: &Table| {
        Ok((schema.key.clone(), rows.iter().map(|one| row(schema, one)).collect::<Result<Json, Problem>>()?))
    };
    let mut all = Json::Object(tables.iter().map(table).collect::<Result<_, Problem>>()?);
    all.sort_all_objects();
    Ok(all.to_string())
}

/// Returns the description's tables. What the designer changed in `old` stays, and the rest follows the description.
pub(crate) fn carried(old: &Tables, description: &Description) -> Tables {
    let mut tables = Tables::shipped(description.tables.iter().map(|table| table.schema.clone()));
    for table in tables.iter_mut() {
        match old.iter().find(|old| old.schema.key == table.schema.key) {
            Some(old) if old.schema == table.schema => table.rows.clone_from(&old.rows),
            Some(old) if *old != old.schema.default_table() => table.rows = carried_rows(old, table),
            _ => {}
        }
    }
    tables
}

fn carried_rows(old: &Table, shipped: &Table) -> Vec<Row> {
    let has = |rows: &[Row], name: &str| rows.iter().any(|row| is_same_name(&row.name, name));
    let once_shipped = old.schema.default_table().rows;
    let is_dropped = |row: &&Row| once_shipped.contains(row) && !has(&shipped.rows, &row.name);
    let carry = |row: &Row| {
        let (mut new, earlier) = (shipped.schema.new_row(&row.name), old.schema.new_row(&row.name));
        let is_own = !has(&once_shipped, &row.name) || !has(&shipped.rows, &row.name);
        for (cell, column) in new.cells.iter_mut().zip(&shipped.schema.columns) {
            let edited =
                old.schema.column(&column.key).ok().filter(|&index| is_own || row.cells[index] != earlier.cells[index]);
            *cell =
                edited.and_then(|index| column.carried(&old.schema.columns[index], row.cells[index])).unwrap_or(*cell);
        }
        if new.texts.len() == row.texts.len() && (is_own || row.texts != earlier.texts) {
            new.texts.clone_from(&row.texts);
        }
        Row { properties: row.properties.clone(), ..new }
    };
    let added = shipped.rows.iter().filter(|row| !has(&once_shipped, &row.name) && !has(&old.rows, &row.name));
    old.rows.iter().filter(|row| !is_dropped(row)).map(carry).chain(added.cloned()).collect()
}
