//! Reads spreadsheets: workbooks, and CSV in the dialects and encodings that people really save.

mod file;
mod known;
mod number;
mod totals;
mod workbook;

use std::path::{Path, PathBuf};

use csv::StringRecord;
use csv_nose::{Quote, Sniffer};
use levelwright_core::{Error, Hint, Problem};
use levelwright_learn::stats::Summary;
use unicode_normalization::UnicodeNormalization;

use self::file::Page;
pub use self::file::{IGNORE, SheetFile, SheetOptions};
pub(super) use self::known::DecimalMarks;
use self::number::Decimal;
pub(super) use self::number::Reading;
pub(super) use self::workbook::missing_result;

/// The usual names of the column that identifies the player.
pub(crate) const PLAYER_KEYS: [&str; 3] = ["player", "player_id", "player_name"];
/// The usual names of the column that identifies the level. `id` comes late, since it may be the row's own.
pub(crate) const LEVEL_KEYS: [&str; 5] = ["level_id", "level_name", "level", "id", "seed"];

const MAX_ROWS: usize = 2_000_000;
/// The dialect, the header and the columns' types are judged from the top of the file.
const SAMPLE_ROWS: usize = 400;

/// A header and rows. It keeps the text and reads the rows when asked, so it is no larger than its file.
pub struct Sheet {
    path: Option<PathBuf>,
    text: String,
    delimiter: u8,
    decimals: Vec<Decimal>,
    /// The index of the header among the rows that are not blank.
    header_index: usize,
    header: StringRecord,
    /// Where each row of totals starts in the text, in order.
    total_starts: Vec<usize>,
    pub worksheet: Option<String>,
    /// What was guessed or left out in reading it.
    notes: Vec<String>,
    pub headings: Vec<String>,
    /// What the mapping puts in place of each heading.
    targets: Vec<Option<String>>,
    /// The mapped headings in lower case, with underscores between their words. An ignored column's key is empty.
    pub keys: Vec<String>,
    /// The first rows below the header.
    pub head: Vec<StringRecord>,
}

pub struct Row<'a> {
    sheet: &'a Sheet,
    record: &'a StringRecord,
}

/// Normalises a heading: "Intensity Score" and "intensity-score" both become `intensity_score`.
pub fn key_of(heading: &str) -> String {
    let (heading, is_gap) =
        (heading.to_lowercase(), |letter: char| letter.is_whitespace() || letter == '-' || letter == '\u{feff}');
    // A bot's or an object's name in a dotted key is left as it is.
    if heading.contains('.') {
        heading.trim().to_owned()
    } else {
        heading.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
    }
}

fn filled(record: &StringRecord) -> usize {
    record.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// Finds the header: the fullest row above the first row that has about the usual count of cells and numbers.
fn header_among(rows: &[StringRecord]) -> Result<usize, Error> {
    let numbers = |row: &StringRecord| row.iter().filter(|cell| number::is_number(cell)).count();
    let usual =
        |count: &dyn Fn(&StringRecord) -> usize| Summary::of(rows.iter().map(|row| count(row) as f64)).quantile(0.75);
    let (Some(cells), Some(usual_numbers)) = (usual(&filled), usual(&numbers)) else {
        return Err(Error::invalid("the file is empty"));
    };
    let is_data =
        |row: &StringRecord| 2.0 * filled(row) as f64 > cells && 2.0 * numbers(row) as f64 >= usual_numbers.max(1.0);
    let above = &rows[..rows.iter().position(is_data).unwrap_or(rows.len().min(1))];
    let fullest = (0..above.len()).max_by_key(|&index| filled(&above[index]));
    fullest.ok_or_else(|| Error::invalid("there is no header: a row above the numbers must name the columns"))
}

/// Returns the top of a text from its header on, which is the last early line with no digit. A title would mislead the sniffer.
fn from_header(text: &str) -> &str {
    let start_of = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let is_words =
        |line: &&str| line.contains(char::is_alphabetic) && !line.contains(|letter: char| letter.is_ascii_digit());
    let start = top_lines(text).take(12).filter(is_words).last().map_or(0, start_of);
    &text[start..top_lines(text).last().map_or(0, |line| start_of(line) + line.len())]
}

fn top_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(SAMPLE_ROWS / 4)
}

fn refuse_binary(text: &str) -> Result<(), Error> {
    match top_lines(text).any(|line| line.contains('\0')) {
        true => Err(Error::invalid("this is not CSV text: save it from the spreadsheet as CSV")),
        false => Ok(()),
    }
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

fn top_rows(text: &str, delimiter: u8) -> Vec<StringRecord> {
    reader(text, delimiter).into_records().flatten().filter(|record| filled(record) > 0).take(SAMPLE_ROWS).collect()
}

impl Sheet {
    pub fn load(path: &Path, options: &SheetOptions) -> Result<Self, Error> {
        SheetFile::load(path)?.sheet(options)
    }

    pub fn read(text: String) -> Result<Self, Error> {
        Self::sniffed(Page::of_text(text), &SheetOptions::default())
    }

    fn sniffed(page: Page, options: &SheetOptions) -> Result<Self, Error> {
        refuse_binary(&page.text)?;
        let sniff = || Sniffer::new().quote(Quote::Some(b'"')).sniff_bytes(from_header(&page.text).as_bytes());
        let delimiter = match page.worksheet {
            Some(_) => b',',
            None => sniff().map_err(|_| Error::invalid("the file is empty"))?.dialect.delimiter,
        };
        let top = top_rows(&page.text, delimiter);
        let header_index = header_among(&top)?;
        let sheet = Self::new(page, delimiter, top, header_index, options);
        // A sheet past the row limit is refused here, before any work is spent on its rows.
        if sheet.text.bytes().filter(|&byte| byte == b'\n').count() > MAX_ROWS {
            sheet.for_each_row(|_| Ok(()))?;
        }
        Ok(sheet)
    }

    fn new(page: Page, delimiter: u8, mut top: Vec<StringRecord>, header_index: usize, options: &SheetOptions) -> Self {
        let Page { text, worksheet, notes } = page;
        let head = top.split_off(header_index + 1);
        let header = top.swap_remove(header_index);
        let mut headings: Vec<String> = header.iter().map(|heading| heading.trim().to_owned()).collect();
        while headings.pop_if(|heading| heading.is_empty()).is_some() {}
        let targets = Vec::from_iter(headings.iter().map(|heading| options.target_of(heading).map(str::to_owned)));
        let key = |(heading, target): (&String, &Option<String>)| match target {
            Some(target) if target.eq_ignore_ascii_case(IGNORE) => String::new(),
            _ => key_of(target.as_ref().unwrap_or(heading)),
        };
        let keys: Vec<String> = headings.iter().zip(&targets).map(key).collect();
        let decimals = match worksheet {
            Some(_) => vec![Decimal::Point; keys.len()],
            None => number::marks(&head, keys.len(), delimiter),
        };
        let (path, total_starts) = Default::default();
        Self {
            path,
            text,
            delimiter,
            decimals,
            header_index,
            header,
            total_starts,
            worksheet,
            notes,
            headings,
            targets,
            keys,
            head,
        }
    }

    /// Says what was guessed or left out, in sentences that name the file.
    pub fn notes(&self) -> Vec<String> {
        self.notes.iter().map(|note| self.error(Problem::Invalid(note.clone())).to_string()).collect()
    }

    /// Returns a column's heading under the mapping, or `None` if the mapping ignores the column.
    pub(crate) fn mapped_heading(&self, column: usize) -> Option<&str> {
        let Some(target) = &self.targets[column] else { return self.header.get(column) };
        (!target.eq_ignore_ascii_case(IGNORE)).then_some(target)
    }

    pub fn header(&self) -> Row<'_> {
        Row { sheet: self, record: &self.header }
    }

    pub fn error(&self, error: impl Into<Error>) -> Error {
        self.path.iter().fold(error.into(), |error, path| error.in_file(path))
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains(&key_of(key))
    }

    pub fn first_of<'k>(&self, keys: &[&'k str]) -> Option<&'k str> {
        keys.iter().copied().find(|key| self.has(key))
    }

    pub fn find(&self, name: &str) -> Result<usize, Error> {
        let key = key_of(name);
        let mut indices = (0..self.keys.len()).filter(|&index| self.keys[index] == key);
        match (indices.next(), indices.next()) {
            (Some(index), None) => Ok(index),
            (Some(_), Some(_)) => Err(self.error(Problem::duplicate("column", key))),
            (None, _) => {
                let hint = match Hint::new(&key, self.keys.iter().map(String::as_str)) {
                    Hint::OneOf(keys) => format!("; the file has: {keys}"),
                    hint => hint.to_string(),
                };
                Err(self.error(Problem::Invalid(format!("the column `{key}` is missing{hint}"))))
            }
        }
    }

    /// Returns the keys of the columns that are mostly numbers at the top of the file.
    pub fn numeric_keys(&self) -> impl Iterator<Item = &String> {
        self.keys_where(|numbers, texts| numbers > texts)
    }

    /// Returns those of the numeric keys whose columns hold too many words for them to be slips.
    pub fn mixed_keys(&self) -> impl Iterator<Item = &String> {
        self.keys_where(|numbers, texts| numbers > texts && 4 * texts >= numbers)
    }

    /// Returns the keys of the columns whose counts of numbers and of words pass the test.
    fn keys_where(&self, test: fn(usize, usize) -> bool) -> impl Iterator<Item = &String> {
        let passes = move |column: usize| {
            let readings =
                || self.head.iter().map(|record| number::read(record.get(column).unwrap_or(""), self.decimals[column]));
            test(
                readings().filter(|reading| matches!(reading, Reading::Number(_) | Reading::Ambiguous)).count(),
                readings().filter(|reading| *reading == Reading::Text).count(),
            )
        };
        self.keys.iter().enumerate().filter(move |(column, key)| !key.is_empty() && passes(*column)).map(|(_, key)| key)
    }

    /// Visits each data row. It skips blank rows, totals, and a header that repeats where two files were joined.
    pub fn for_each_row(&self, mut visit: impl FnMut(Row) -> Result<(), Error>) -> Result<(), Error> {
        let (mut reader, mut record, mut index) = (reader(&self.text, self.delimiter), StringRecord::new(), 0);
        let first_key = key_of(&self.headings[0]);
        while reader.read_record(&mut record).map_err(|error| self.error(Problem::Invalid(error.to_string())))? {
            if record.iter().all(|cell| cell.trim().is_empty()) {
                continue;
            }
            index += 1;
            let could_be_header = record
                .get(0)
                .is_some_and(|first| first.len() >= first_key.len() && !first.starts_with(char::is_numeric));
            if index <= self.header_index + 1
                || could_be_header
                    && record.iter().zip(&self.headings).all(|(cell, heading)| key_of(cell) == key_of(heading))
            {
                continue;
            }
            let row = Row { sheet: self, record: &record };
            if self.total_starts.binary_search(&row.start()).is_ok() {
                continue;
            }
            if index - self.header_index - 1 > MAX_ROWS {
                return Err(self.error(Problem::Invalid("it is past the limit of 2 million rows".to_owned())));
            }
            if let Some(column) = (self.keys.len()..record.len()).find(|&column| !row.text(column).is_empty()) {
                let (cells, keys) = (record.len(), self.keys.len());
                return Err(row.error(match column < self.header.len() || self.worksheet.is_some() {
                    true => format!(": column {} has no heading, and holds `{}`", column + 1, row.text(column)),
                    false => format!(
                        " has {cells} cells, and the header {keys}: a separator inside a cell needs quotes round it"
                    ),
                }));
            }
            // A cell of several lines is intended only if the file has it between a pair of quotes.
            let is_unclosed = |cell: &str| {
                let written = &self.text[row.start()..reader.position().byte() as usize];
                let is_quoted = |cell: &str| written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
                !is_quoted(cell) && !is_quoted(cell.trim_end_matches(' '))
            };
            if record.as_slice().contains('\n') && record.iter().filter(|cell| cell.contains('\n')).any(is_unclosed) {
                return Err(row.error(" opens a quote that is not closed, which swallows the rows after it".to_owned()));
            }
            visit(row)?;
        }
        Ok(())
    }
}

impl Row<'_> {
    fn start(&self) -> usize {
        self.record.position().map_or(0, |position| position.byte() as usize)
    }

    /// Returns the row's number as a spreadsheet shows it, counting from 1.
    pub fn line(&self) -> usize {
        // The reader's own count misses lines that end in a lone CR, and its start includes blank lines.
        let start = self.start();
        let start = self.sheet.text.len() - self.sheet.text[start..].trim_start_matches(['\r', '\n']).len();
        let before = &self.sheet.text[..start];
        1 + before.matches('\n').count().max(before.matches('\r').count())
    }

    /// Creates an error whose message is "row N" followed by `rest`.
    pub fn error(&self, rest: String) -> Error {
        self.sheet.error(Problem::Invalid(format!("row {}{rest}", self.line())))
    }

    pub fn text(&self, column: usize) -> &str {
        self.untrimmed_text(column).trim()
    }

    pub fn untrimmed_text(&self, column: usize) -> &str {
        self.record.get(column).unwrap_or("")
    }

    /// Returns the text that [`Line::exact_text`](crate::files::csv::Line::exact_text) was given.
    pub fn exact_text(&self, column: usize) -> Option<&str> {
        crate::files::csv::unescape_cell(self.untrimmed_text(column))
    }

    /// Returns the text without the apostrophe that keeps a spreadsheet from running it as a formula.
    pub fn unescaped_text(&self, column: usize) -> &str {
        let text = self.text(column);
        text.strip_prefix('\'')
            .filter(|rest| rest.trim_start().starts_with(crate::files::csv::FORMULA_STARTS))
            .unwrap_or(text)
    }

    /// Returns a person's name in its composed form, since systems differ in how they store an accent.
    pub fn person(&self, column: usize) -> String {
        self.unescaped_text(column).nfc().collect()
    }

    /// Reads a number. Returns `None` for a cell that is empty or says "n/a".
    pub fn number(&self, column: usize) -> Result<Option<f64>, Error> {
        let cell = self.text(column);
        let cause = match number::read(cell, self.sheet.decimals[column]) {
            Reading::Number(number) if number.abs() < 1e30 => return Ok(Some(number)),
            Reading::Missing => return Ok(None),
            Reading::Number(_) => "is too large",
            Reading::Ambiguous => "could be thousands or decimals; save the file without thousands separators",
            Reading::Text if number::evidence(cell).is_some() => "has another decimal mark than the rest of its column",
            Reading::Text => missing_result(cell).map_or("is not a number", |cause| cause.trim_start_matches("it ")),
        };
        Err(self.error(format!(", column `{}`: `{cell}` {cause}", self.sheet.keys[column])))
    }

    /// Formats the cell as a number for a comma-separated file. Returns `None` for anything that stays text.
    pub fn plain_number(&self, column: usize) -> Option<String> {
        let (cell, decimal) = (self.text(column), self.sheet.decimals[column]);
        let is_plain = cell.chars().all(|letter| letter.is_ascii_digit() || "-.,eE".contains(letter));
        match number::read(cell, decimal) {
            Reading::Number(number) if is_plain && decimal == Decimal::Comma && cell.contains(',') => {
                Some(number.to_string())
            }
            _ => cell.parse::<f64>().is_ok_and(f64::is_finite).then(|| cell.to_owned()),
        }
    }
}
