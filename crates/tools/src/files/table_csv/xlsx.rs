//! Writes a table as a workbook with one sheet.

use levelwright_core::{Error, Table};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::field::Field;
use crate::files::csv::unescape_cell;

const LONGEST_SHEET_NAME: usize = 31;

pub(crate) fn write(table: &Table) -> Result<Vec<u8>, Error> {
    workbook(table).map_err(|error| Error::invalid(format!("the table does not fit a workbook: {error}")))
}

fn workbook(table: &Table) -> Result<Vec<u8>, XlsxError> {
    let (mut book, fields, bold) = (Workbook::new(), Field::all_of(table), Format::new().set_bold());
    // With a fixed date the same table gives the same bytes.
    book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    let name = table.schema.key.replace(|letter: char| !letter.is_alphanumeric(), "_");
    let sheet = book.add_worksheet().set_name(String::from_iter(name.chars().take(LONGEST_SHEET_NAME)))?;
    for (row, record) in (0..).zip(super::records(table)) {
        for ((column, cell), field) in (0..).zip(&record).zip(&fields).filter(|((_, cell), _)| !cell.is_empty()) {
            // A workbook never runs or converts a text, so only one that would not come back keeps its apostrophe.
            let text = unescape_cell(cell).filter(|text| unescape_cell(text) == Some(text)).unwrap_or(cell);
            match (field, cell.parse::<f64>()) {
                _ if row == 0 => sheet.write_string_with_format(row, column, cell, &bold)?,
                (Field::Cell(_) | Field::Own(_), Ok(number)) if number.to_string() == cell => {
                    sheet.write_number(row, column, number)?
                }
                _ => sheet.write_string(row, column, text)?,
            };
        }
    }
    sheet.set_freeze_panes(1, 1)?.autofit();
    book.save_to_buffer()
}
