//! Copies and pastes cells as a spreadsheet does: a line for each row, with tabs between the cells.

use levelwright_core::{Error, Table};

use super::cell;
use super::field::Field;
use crate::files::csv::unescape_cell;
use crate::sheet::DecimalMarks;

pub(crate) fn copy(table: &Table) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    let fields = Field::all_of(table);
    for record in super::records(table) {
        let cells = record.iter().zip(&fields).map(|(cell, field)| {
            // Between tabs, 1.125 could be taken for thousands.
            let is_doubtful = matches!(field, Field::Cell(_) | Field::Own(_))
                && cell.parse::<f64>().is_ok()
                && cell.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
            format!("{cell}{}", if is_doubtful { "0" } else { "" })
        });
        writer.write_record(cells).expect("writing to memory cannot fail");
    }
    String::from_utf8(writer.into_inner().expect("writing to memory cannot fail")).expect("the cells are text")
}

/// Returns the table with a block of cells put in, from a row and a column on. An empty cell changes nothing.
pub(crate) fn paste(text: &str, table: &Table, first_row: usize, first_column: usize) -> Result<Table, Error> {
    // A line with nothing on it is an empty cell, so it must keep its row.
    let block = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split('\t').map(unescape_cell))));
    let (mut marks, mut pasted) = (DecimalMarks::of_clipboard(), table.clone());
    block.iter().flatten().flatten().flat_map(|text| cell::ends(text)).for_each(|number| marks.learn(number));
    for (row, line) in (first_row..).zip(&block) {
        for (column, text) in (first_column..).zip(line).filter_map(|(column, text)| Some((column, (*text)?))) {
            let (Some(row), Some(param)) = (pasted.rows.get_mut(row), table.schema.columns.get(column)) else {
                return Err(Error::invalid("the cells reach past the end of the table"));
            };
            let range = cell::read(param, text, marks);
            row.cells[column] = range.map_err(|problem| Error::invalid(format!("{}: {problem}", row.name)))?;
        }
    }
    pasted.validate()?;
    Ok(pasted)
}
