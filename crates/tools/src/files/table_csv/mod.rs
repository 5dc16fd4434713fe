//! Reads and writes tables as CSV and xlsx, for designers who keep them in a spreadsheet.

mod cell;
pub(super) mod clipboard;
mod field;
pub(super) mod mapping;
mod own_fields;
mod shares;
#[cfg(test)]
mod tests;
pub(super) mod xlsx;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use levelwright_core::{Error, Problem, Properties, Row, Table, TableSchema, TextKind, is_same_name, listed_names};

use self::field::Field;
use self::own_fields::OwnColumn;
use super::csv::Line;
use crate::sheet::{self, DecimalMarks, Sheet, SheetFile, SheetOptions};

pub(super) fn write(table: &Table) -> Vec<u8> {
    let (schema, fields) = (table.schema.clone(), Field::all_of(table));
    let mut header = Line::default();
    fields.iter().fold(&mut header, |line, field| line.value(field.heading(&schema)));
    let mut bytes = header.finish();
    for row in &table.rows {
        let mut line = Line::default();
        for field in &fields {
            match field {
                Field::Name => line.exact_text(Some(&row.name)),
                Field::Cell(index) => cell::write(&mut line, &schema.columns[*index], row.cells[*index]),
                Field::Text(index) => line.exact_text(match (&*row.texts[*index], schema.texts[*index].holds) {
                    ("", TextKind::Name { default }) if !schema.new_row(&row.name).texts[*index].is_empty() => {
                        Some(default)
                    }
                    ("", _) => None,
                    (text, _) => Some(text),
                }),
                Field::Own(key) => {
                    OwnColumn::of(&schema).expect("only such a table has own fields").write(&mut line, row, key)
                }
                Field::Share(_) => unreachable!("shares are written as one list"),
                Field::Property(key) => line.exact_text(row.properties.get(key)),
            };
        }
        bytes.extend(line.finish());
    }
    // Excel takes a file with no byte-order mark for a legacy encoding.
    if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() }
}

/// Returns the header and the rows, with their cells as [`write()`] gives them.
fn records(table: &Table) -> Vec<csv::StringRecord> {
    let bytes = write(table);
    csv::ReaderBuilder::new().has_headers(false).from_reader(&bytes[..]).into_records().flatten().collect()
}

/// Finds the table's header, and in a workbook its sheet.
pub(super) fn sheet_in(file: &SheetFile, options: &SheetOptions, schema: &TableSchema) -> Result<Sheet, Error> {
    let rows = Vec::from_iter(schema.defaults.iter().map(|row| &*row.name));
    let found = file.sheet_headed_by(&schema.key, &rows, options, |heading| Field::named(schema, heading).is_some())?;
    found.ok_or_else(|| file.error(field::no_header(schema)))
}

/// Reads the table that replaces `current`.
pub(super) fn read(sheet: &Sheet, current: &Table) -> Result<Table, Error> {
    let schema = &current.schema;
    let fields = Field::all_in(sheet, schema)?;
    let reader = Reader { schema, current, sheet, marks: marks_of(sheet, &fields)?, fields };

    let (mut table, mut names) = (Table { schema: schema.clone(), rows: Vec::new() }, BTreeSet::new());
    let mut unfilled = vec![Vec::new(); schema.columns.len()];
    sheet.for_each_row(|line| {
        if reader.is_code_fence(&line) {
            return Ok(());
        }
        let row = reader.row(&line)?;
        table
            .validate_name(&row.name, &mut names)
            .map_err(|problem| reader.error(&line, reader.name_column(), problem))?;
        if reader.current_row(&row.name).is_none() {
            reader.unfilled(&line, &row).for_each(|column| unfilled[column].push(table.rows.len()));
        }
        table.rows.push(row);
        if table.rows.len() > Table::MAX_ROWS { Ok(table.validate()?) } else { Ok(()) }
    })?;
    if table.rows.iter().any(|row| schema.defaults.iter().all(|shipped| !is_same_name(&shipped.name, &row.name))) {
        unfilled.iter().enumerate().for_each(|(column, rows)| table.distinguish(column, rows));
    }
    table.complete();
    table.validate()?;
    Ok(table)
}

/// Infers the decimal marks from the numeric cells only, since `1,5` in a name or a note says nothing about them.
fn marks_of(sheet: &Sheet, fields: &[Option<Field>]) -> Result<DecimalMarks, Error> {
    let mut marks = DecimalMarks::new(sheet);
    sheet.for_each_row(|line| {
        let columns = (0..fields.len())
            .filter(|&column| matches!(fields[column], Some(Field::Cell(_) | Field::Share(_) | Field::Own(_))));
        columns.flat_map(|column| cell::ends(line.unescaped_text(column))).for_each(|number| marks.learn(number));
        Ok(())
    })?;
    Ok(marks)
}

struct Reader<'a> {
    schema: &'a Arc<TableSchema>,
    current: &'a Table,
    sheet: &'a Sheet,
    /// The field of each of the sheet's columns, or `None` where it has no heading or is ignored.
    fields: Vec<Option<Field>>,
    marks: DecimalMarks,
}

impl Reader<'_> {
    fn current_row(&self, name: &str) -> Option<&Row> {
        self.current.rows.iter().find(|row| is_same_name(&row.name, name))
    }

    /// Returns the row whose cells stand where the sheet has none: the table's own of that name, or else a new one.
    fn base_row(&self, name: &str) -> Row {
        let new = self.schema.new_row(name);
        let Some(mut row) = self.current_row(name).cloned() else { return new };
        for field in self.fields.iter().flatten() {
            match field {
                Field::Text(index) => row.texts[*index].clone_from(&new.texts[*index]),
                Field::Share(share) => {
                    let is_other =
                        |entry: &&str| entry.rsplit_once(' ').is_none_or(|(name, _)| !is_same_name(name, &share.name));
                    row.texts[share.text] =
                        Vec::from_iter(listed_names(&row.texts[share.text]).filter(is_other)).join(", ");
                }
                _ => {}
            }
        }
        Row { name: new.name, ..row }
    }

    fn row(&self, line: &sheet::Row) -> Result<Row, Error> {
        let schema = self.schema;
        let name = self.name_column().and_then(|column| line.exact_text(column));
        let mut row =
            self.base_row(name.or(schema.is_one_row().then(|| &*schema.defaults[0].name)).unwrap_or("").trim());
        let has_column = |key: &str| self.fields.contains(&Some(Field::Property(key.to_owned())));
        let kept = row.properties.iter().filter(|(key, _)| !has_column(key));
        let mut properties: BTreeMap<String, String> =
            kept.map(|(key, text)| (key.to_owned(), text.to_owned())).collect();
        let (mut own_values, mut shares) = (Vec::new(), Vec::new());
        // Columns of own fields replace all of the shipped row's.
        let own =
            OwnColumn::of(schema).filter(|_| self.fields.iter().any(|field| matches!(field, Some(Field::Own(_)))));
        own.iter().for_each(|own| row.texts[own.text].clear());
        for (column, field) in self.fields.iter().enumerate() {
            // An empty cell clears any text but a name, whatever the shipped row says.
            let is_name = |index: usize| matches!(schema.texts[index].holds, TextKind::Name { .. });
            let blank = matches!(field, Some(Field::Text(index)) if !is_name(*index)).then_some("");
            let Some(text) = line.exact_text(column).or(blank) else { continue };
            if let Some(cause) = sheet::missing_result(text).filter(|_| field.is_some()) {
                return Err(self.error(line, Some(column), Problem::Invalid(cause.to_owned())));
            }
            match field {
                Some(Field::Name) => {}
                Some(Field::Cell(index)) => {
                    let range = cell::read(&schema.columns[*index], text.trim(), self.marks);
                    row.cells[*index] = range.map_err(|problem| self.error(line, Some(column), problem))?;
                }
                Some(Field::Text(index)) => text.trim().clone_into(&mut row.texts[*index]),
                Some(Field::Share(share)) => {
                    let entry = share.entry(text.trim(), &self.sheet.headings[column], self.marks);
                    let entry = entry.map_err(|problem| self.error(line, Some(column), problem))?;
                    shares.extend(entry.map(|entry| (share.text, entry)));
                }
                Some(Field::Own(key)) => {
                    let value = own_fields::read(text.trim(), self.marks);
                    own_values.push((key.clone(), value.map_err(|problem| self.error(line, Some(column), problem))?));
                }
                Some(Field::Property(key)) => drop(properties.insert(key.clone(), text.to_owned())),
                None if self.sheet.mapped_heading(column).is_none() => {}
                None => return Err(line.error(format!(": column {} has no heading, and holds `{text}`", column + 1))),
            }
        }
        for (text, entry) in shares {
            let list = &mut row.texts[text];
            *list = if list.is_empty() { entry } else { format!("{list}, {entry}") };
        }
        own.map_or(Ok(()), |own| own.gather(&mut row, own_values))
            .map_err(|problem| self.error(line, None, problem))?;
        row.properties = Properties::from_entries(properties);
        Ok(row)
    }

    /// Returns the columns, such as the icon, in which the row has nothing of its own to tell it from others.
    fn unfilled(&self, line: &sheet::Row, row: &Row) -> impl Iterator<Item = usize> {
        let is_given = |index| {
            let column = self.fields.iter().position(|field| *field == Some(Field::Cell(index)));
            column.is_some_and(|column| !line.text(column).is_empty())
        };
        let columns = self.schema.columns.iter().enumerate().filter(|(_, column)| !column.suggestions.is_empty());
        columns
            .filter(move |&(index, column)| row.cells[index] == column.default && !is_given(index))
            .map(|(index, _)| index)
    }

    /// A Markdown code fence comes along with a table that was copied from a chat or a wiki.
    fn is_code_fence(&self, line: &sheet::Row) -> bool {
        line.text(0) == "```" && (1..self.fields.len()).all(|column| line.text(column).is_empty())
    }

    fn name_column(&self) -> Option<usize> {
        self.fields.iter().position(|field| *field == Some(Field::Name))
    }

    fn error(&self, line: &sheet::Row, column: Option<usize>, problem: Problem) -> Error {
        let column = column.map(|column| format!(", column `{}`", self.sheet.headings[column]));
        line.error(format!("{}: {problem}", column.unwrap_or_default()))
    }
}
