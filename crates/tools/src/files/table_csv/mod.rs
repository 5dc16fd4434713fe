//! Reads and writes tables as CSV, for designers who keep them in a spreadsheet.

mod cell;
mod field;
mod own_fields;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use levelwright_core::{Error, Problem, Properties, Row, Table, TableSchema};

use self::field::Field;
use self::own_fields::OwnColumn;
use super::csv::Line;
use crate::sheet::{self, DecimalMarks, Reading, Sheet};

const SUM_NAMES: [&str; 5] = ["total", "totals", "grand total", "subtotal", "sum"];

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
                Field::Text(index) => line.exact_text(Some(row.texts[*index].as_str()).filter(|text| !text.is_empty())),
                Field::Own(key) => {
                    OwnColumn::of(&schema).expect("only such a table has own fields").write(&mut line, row, key)
                }
                Field::Property(key) => line.exact_text(row.properties.get(key)),
            };
        }
        bytes.extend(line.finish());
    }
    // Excel takes a file with no byte-order mark for a legacy encoding.
    if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() }
}

pub(super) fn load(path: &Path, schema: &Arc<TableSchema>) -> Result<Table, Error> {
    table_of(Sheet::load_headed_by(path, |heading| Field::named(schema, heading).is_some())?, schema)
}

pub(super) fn read(text: String, schema: &Arc<TableSchema>) -> Result<Table, Error> {
    table_of(Sheet::read_headed_by(text, |heading| Field::named(schema, heading).is_some())?, schema)
}

fn table_of(sheet: Option<Sheet>, schema: &Arc<TableSchema>) -> Result<Table, Error> {
    let sheet = sheet.ok_or_else(|| field::no_header(schema))?;
    let fields = Field::all_in(&sheet, schema)?;
    let reader = Reader { schema, headings: &sheet.headings, marks: marks_of(&sheet, &fields)?, fields };

    let (mut table, mut names) = (Table { schema: schema.clone(), rows: Vec::new() }, BTreeSet::new());
    sheet.for_each_row(|line| {
        if reader.is_code_fence(&line) {
            return Ok(());
        }
        reader.refuse_totals(&line, &table.rows)?;
        let row = reader.row(&line)?;
        table
            .validate_name(&row.name, &mut names)
            .map_err(|problem| reader.error(&line, reader.name_column(), problem))?;
        table.rows.push(row);
        if table.rows.len() > Table::MAX_ROWS { Ok(table.validate()?) } else { Ok(()) }
    })?;
    table.complete();
    table.validate()?;
    Ok(table)
}

/// Infers the decimal marks from the numeric cells only, since `1,5` in a name or a note says nothing about them.
fn marks_of(sheet: &Sheet, fields: &[Option<Field>]) -> Result<DecimalMarks, Error> {
    let mut marks = DecimalMarks::new(sheet);
    sheet.for_each_row(|line| {
        let columns =
            (0..fields.len()).filter(|&column| matches!(fields[column], Some(Field::Cell(_) | Field::Own(_))));
        columns.flat_map(|column| cell::ends(line.unescaped_text(column))).for_each(|number| marks.learn(number));
        Ok(())
    })?;
    Ok(marks)
}

struct Reader<'a> {
    schema: &'a Arc<TableSchema>,
    headings: &'a [String],
    /// The field of each of the sheet's columns, or `None` where it has no heading.
    fields: Vec<Option<Field>>,
    marks: DecimalMarks,
}

impl Reader<'_> {
    /// Reads a row. An empty or missing cell takes the value of the shipped row of that name, or else the default.
    fn row(&self, line: &sheet::Row) -> Result<Row, Error> {
        let schema = self.schema;
        let name = self.name_column().and_then(|column| line.exact_text(column));
        let mut row =
            schema.new_row(name.or(schema.is_one_row().then(|| &*schema.defaults[0].name)).unwrap_or("").trim());
        let (mut properties, mut own_values) = (Vec::new(), Vec::new());
        // Columns of own fields replace all of the shipped row's.
        let own =
            OwnColumn::of(schema).filter(|_| self.fields.iter().any(|field| matches!(field, Some(Field::Own(_)))));
        own.iter().for_each(|own| row.texts[own.text].clear());
        for (column, field) in self.fields.iter().enumerate() {
            // An empty text cell stays empty, whatever the shipped row says.
            let blank = matches!(field, Some(Field::Text(_))).then_some("");
            let Some(text) = line.exact_text(column).or(blank) else { continue };
            match field {
                Some(Field::Name) => {}
                Some(Field::Cell(index)) => {
                    let range = cell::read(&schema.columns[*index], text.trim(), self.marks);
                    row.cells[*index] = range.map_err(|problem| self.error(line, Some(column), problem))?;
                }
                Some(Field::Text(index)) => text.trim().clone_into(&mut row.texts[*index]),
                Some(Field::Own(key)) => {
                    let value = own_fields::read(text.trim(), self.marks);
                    own_values.push((key.clone(), value.map_err(|problem| self.error(line, Some(column), problem))?));
                }
                Some(Field::Property(key)) => properties.push((key.clone(), text.to_owned())),
                None => return Err(line.error(format!(", column {}: `{text}` has no heading above it", column + 1))),
            }
        }
        own.map_or(Ok(()), |own| own.gather(&mut row, own_values))
            .map_err(|problem| self.error(line, None, problem))?;
        row.properties = Properties::from_entries(properties);
        Ok(row)
    }

    /// A Markdown code fence comes along with a table that was copied from a chat or a wiki.
    fn is_code_fence(&self, line: &sheet::Row) -> bool {
        line.text(0) == "```" && (1..self.fields.len()).all(|column| line.text(column).is_empty())
    }

    /// Refuses a line of totals, which would pass for a row. It has empty cells, which the rows that we write lack.
    fn refuse_totals(&self, line: &sheet::Row, above: &[Row]) -> Result<(), Error> {
        let name = self.name_column().map_or("", |column| line.text(column));
        let is_gap =
            |column: usize| matches!(self.fields[column], Some(Field::Cell(_))) && line.text(column).is_empty();
        let is_sum = SUM_NAMES.iter().any(|sum| name.trim_end_matches(':').eq_ignore_ascii_case(sum));
        if is_sum && ((0..self.fields.len()).any(is_gap) || self.adds_up_records(line, above)) {
            let noun = self.schema.row_noun.clone();
            return Err(line.error(format!(
                ": `{name}` looks like a line of sums. Delete it, or fill in every cell if it is your {noun}'s name"
            )));
        }
        Ok(())
    }

    /// In a table of records a line of sums can fill every cell, so its first number is compared with the rows above.
    fn adds_up_records(&self, line: &sheet::Row, above: &[Row]) -> bool {
        let mut columns = self.fields.iter().enumerate().filter(|&(column, _)| !line.text(column).is_empty());
        let first = columns.find_map(|(column, field)| match (field.as_ref()?, OwnColumn::of(self.schema)?) {
            (&Field::Cell(index), _) => {
                Some((column, above.iter().map(|row| row.cells[index].lowest().as_f64()).sum()))
            }
            (Field::Own(key), own) => Some((column, above.iter().filter_map(|row| own.number(row, key)).sum::<f64>())),
            _ => None,
        });
        first.is_some_and(|(column, sum)| {
            matches!(self.marks.read(line.text(column), false), Reading::Number(number) if (number - sum).abs() < 1e-6)
        })
    }

    fn name_column(&self) -> Option<usize> {
        self.fields.iter().position(|field| *field == Some(Field::Name))
    }

    fn error(&self, line: &sheet::Row, column: Option<usize>, problem: Problem) -> Error {
        let column = column.map(|column| format!(", column `{}`", self.headings[column]));
        line.error(format!("{}: {problem}", column.unwrap_or_default()))
    }
}
