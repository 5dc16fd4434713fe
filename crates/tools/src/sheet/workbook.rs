//! Reads the worksheets of xlsx and ods files as the CSV that a spreadsheet would save, with no digit lost.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::io::{Cursor, Read};
use std::ops::RangeInclusive;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use levelwright_core::Error;
use levelwright_core::files::text::MAX_FILE_BYTES;
use resvg::usvg::roxmltree::{Document, Node};
use zip::ZipArchive;

use super::MAX_ROWS;

const MAX_COLUMNS: u64 = 16_384;
/// What a formula reads as if the program that wrote it did not work it out. No column takes it for a number.
const NO_RESULT: &str = "#UNCALCULATED";

pub(super) struct Worksheet {
    pub name: String,
    pub text: String,
    is_hidden: bool,
}

impl Worksheet {
    pub fn is_offered(&self) -> bool {
        !self.is_hidden && !self.text.is_empty()
    }
}

/// Says why a cell has no value, if it is a formula with no result.
pub(crate) fn missing_result(cell: &str) -> Option<&'static str> {
    (cell == NO_RESULT)
        .then_some("it is a formula with no saved result: open the workbook in a spreadsheet and save it")
}

/// A worksheet's cells, by row and column.
#[derive(Default)]
struct Cells {
    texts: BTreeMap<[u64; 2], String>,
    /// The size of these cells and of the workbook's earlier sheets.
    bytes: u64,
}

impl Cells {
    fn after(earlier: &[Worksheet]) -> Self {
        Self { bytes: earlier.iter().map(|sheet| sheet.text.len() as u64).sum(), ..Self::default() }
    }

    fn put(&mut self, row: u64, column: u64, cell: &str) -> Result<(), Error> {
        const BYTES_A_CELL: u64 = 16;
        self.bytes += BYTES_A_CELL + cell.len() as u64;
        if row > MAX_ROWS as u64 || column >= MAX_COLUMNS || self.bytes > MAX_FILE_BYTES {
            return Err(too_large());
        }
        self.texts.insert([row, column], cell.to_owned());
        Ok(())
    }

    /// A cell that is merged over several rows holds for each of them.
    fn fill_down(&mut self, rows: RangeInclusive<u64>, column: u64) -> Result<(), Error> {
        let Some(text) = self.texts.get(&[*rows.start(), column]).cloned() else { return Ok(()) };
        rows.skip(1).try_for_each(|row| self.put(row, column, &text))
    }

    /// Joins the cells so that each keeps its row and its column.
    fn into_csv(self) -> Result<String, Error> {
        let (mut csv, mut last) = (String::new(), [0, 0]);
        for ([row, column], cell) in self.texts {
            csv.extend(std::iter::repeat_n('\n', (row - last[0]) as usize));
            csv.extend(std::iter::repeat_n(',', if row == last[0] { column - last[1] } else { column } as usize));
            csv.extend(["\"", &cell.replace('"', "\"\""), "\""]);
            last = [row, column];
            if csv.len() as u64 > MAX_FILE_BYTES {
                return Err(too_large());
            }
        }
        Ok(csv)
    }
}

fn damaged(cause: impl Display) -> Error {
    Error::invalid(format!("the workbook is damaged, or has a password: {cause}"))
}

fn too_large() -> Error {
    Error::invalid(format!(
        "the workbook is past the limit of {} MiB unpacked, or of 2 million rows",
        MAX_FILE_BYTES >> 20
    ))
}

fn archive(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>, Error> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let sizes = (0..archive.len()).map(|index| archive.by_index_raw(index).map_or(0, |file| u128::from(file.size())));
    if sizes.sum::<u128>() > u128::from(MAX_FILE_BYTES) { Err(too_large()) } else { Ok(archive) }
}

fn number_text(number: f64, is_result: bool, is_percentage: bool) -> String {
    // A spreadsheet shows 15 digits, which hides the rounding errors of its formulas.
    let number = if is_result { format!("{number:.14e}").parse().unwrap_or(number) } else { number };
    match is_percentage {
        true => format!("{}%", format!("{number}e2").parse().unwrap_or(f64::NAN)),
        false => number.to_string(),
    }
}

/// Returns whether a number format shows hundredths. A percent sign in quotes or after a backslash is only a label.
fn is_percent_format(code: &str) -> bool {
    code.replace("\\%", "").split('"').step_by(2).any(|part| part.contains('%'))
}

pub(super) fn read_xlsx(bytes: &[u8]) -> Result<Vec<Worksheet>, Error> {
    archive(bytes)?;
    let (mut book, mut sheets) = (Xlsx::new(Cursor::new(bytes)).map_err(damaged)?, Vec::new());
    let listed = book.sheets_metadata().to_vec();
    for sheet in listed.into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let (mut formulas, mut cells) = (BTreeSet::new(), book.worksheet_cells_reader(&sheet.name).map_err(damaged)?);
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            formulas.extend(cell.formula.map(|_| cell.pos));
        }
        drop(cells);
        let (mut csv, mut cells) = (Cells::after(&sheets), book.worksheet_cells_reader(&sheet.name).map_err(damaged)?);
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let is_percentage = format.is_some_and(|format| is_percent_format(&format.format_code));
            let (at, is_result) = (cell.get_position(), formulas.contains(&cell.get_position()));
            let text = match cell.get_value() {
                DataRef::Empty if is_result => NO_RESULT.to_owned(),
                DataRef::Empty => continue,
                DataRef::Int(number) => number_text(*number as f64, is_result, is_percentage),
                DataRef::Float(number) => number_text(*number, is_result, is_percentage),
                DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
                DataRef::SharedString(text) => (*text).to_owned(),
                DataRef::Bool(flag) => flag.to_string(),
                DataRef::Error(error) => error.to_string(),
                DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
                    let seconds = (time.as_f64() * 86_400.0).round() as u64;
                    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
                }
                DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
                    (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
                    (year, month, day, hour, minute, second, _) => {
                        format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
                    }
                },
            };
            csv.put(at.0.into(), at.1.into(), &text)?;
        }
        drop(cells);
        for merged in book.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)? {
            csv.fill_down(merged.start.0.into()..=merged.end.0.into(), merged.start.1.into())?;
        }
        sheets.push(Worksheet {
            name: sheet.name,
            text: csv.into_csv()?,
            is_hidden: sheet.visible != SheetVisible::Visible,
        });
    }
    Ok(sheets)
}

/// Reads the XML itself, because calamine does not say which of an ods file's numbers are percentages.
pub(super) fn read_ods(bytes: &[u8]) -> Result<Vec<Worksheet>, Error> {
    let (mut archive, mut xml, mut sheets) = (archive(bytes)?, String::new(), Vec::new());
    archive.by_name("content.xml").map_err(damaged)?.take(MAX_FILE_BYTES).read_to_string(&mut xml).map_err(damaged)?;
    let document = Document::parse(&xml).map_err(damaged)?;
    let hidden = document
        .descendants()
        .filter(|node| is(node, "table-properties") && attribute(node, "display") == Some("false"));
    let hidden_styles: BTreeSet<&str> = hidden.filter_map(|node| attribute(&node.parent()?, "name")).collect();
    let repeats =
        |node: &Node, key| attribute(node, key).and_then(|count| count.parse::<u32>().ok()).map_or(1, u64::from);
    for table in document
        .descendants()
        .filter(|node| is(node, "table") && node.parent().is_some_and(|up| is(&up, "spreadsheet")))
    {
        let (mut csv, mut top) = (Cells::after(&sheets), 0);
        for row in table.descendants().filter(|node| is(node, "table-row")) {
            let (mut filled, mut left) = (Vec::new(), 0);
            for cell in row.children().filter(Node::is_element) {
                let (text, right) = (ods_cell(&cell), left + repeats(&cell, "number-columns-repeated"));
                filled.extend((!text.is_empty()).then_some((left..right, text, repeats(&cell, "number-rows-spanned"))));
                left = right;
            }
            let bottom = top + repeats(&row, "number-rows-repeated");
            if bottom > MAX_ROWS as u64 && !filled.is_empty() {
                return Err(too_large());
            }
            for row in (top..bottom).take_while(|_| !filled.is_empty()) {
                for (columns, text, rows) in &filled {
                    columns.clone().try_for_each(|column| csv.put(row, column, text))?;
                    csv.fill_down(row..=row + rows.saturating_sub(1), columns.start)?;
                }
            }
            top = bottom;
        }
        let is_hidden = attribute(&table, "style-name").is_some_and(|style| hidden_styles.contains(style));
        sheets.push(Worksheet {
            name: attribute(&table, "name").unwrap_or_default().to_owned(),
            text: csv.into_csv()?,
            is_hidden,
        });
    }
    Ok(sheets)
}

fn is(node: &Node, name: &str) -> bool {
    node.tag_name().name() == name
}

fn attribute<'a>(node: &Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

fn ods_cell(cell: &Node) -> String {
    let (is_result, kind) = (attribute(cell, "formula").is_some(), attribute(cell, "value-type"));
    if let Some(number) = attribute(cell, "value").and_then(|number| number.parse().ok()) {
        return number_text(number, is_result, kind == Some("percentage"));
    }
    if let Some(value) = attribute(cell, "boolean-value").or(attribute(cell, "date-value")) {
        return value.to_owned();
    }
    let part = |node: Node| match node.tag_name().name() {
        "s" => " ".repeat(attribute(&node, "c").and_then(|count| count.parse::<u8>().ok()).unwrap_or(1).into()),
        "tab" => "\t".to_owned(),
        "line-break" => "\n".to_owned(),
        _ => node.text().filter(|_| node.is_text()).unwrap_or_default().to_owned(),
    };
    let paragraphs = cell.children().filter(|node| is(node, "p"));
    match Vec::from_iter(paragraphs.map(|paragraph| paragraph.descendants().map(part).collect::<String>())) {
        none if none.is_empty() && is_result && kind.is_none() => NO_RESULT.to_owned(),
        paragraphs => paragraphs.join("\n"),
    }
}
