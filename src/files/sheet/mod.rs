//! CSV as spreadsheets really save it.

mod number;

use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::StringRecord;
use csv_nose::{Quote, Sniffer};

use self::number::{Decimal, Reading};
use super::text::read_bytes;
use crate::learn::stats::Summary;
use crate::recipe::{Error, Hint, Problem};

/// The usual names of the column that says whose row it is, and of the one that says of which level.
pub(crate) const PLAYER_KEYS: [&str; 3] = ["player", "player_id", "player_name"];
/// In a studio's log, `id` may be the row's own.
pub(crate) const LEVEL_KEYS: [&str; 5] = ["level_id", "level_name", "level", "id", "seed"];

const MOST_ROWS: usize = 2_000_000;
/// The dialect, the header and the columns' types are judged from the top of the file.
const SAMPLE_ROWS: usize = 400;

/// A header and rows. It keeps the text and reads the rows when asked, so it is no larger than its file.
pub(crate) struct Sheet {
    path: Option<PathBuf>,
    text: String,
    delimiter: u8,
    /// For each column.
    decimals: Vec<Decimal>,
    /// The number of the header's row, counting from 0 those that are not blank.
    header_place: usize,
    pub headings: Vec<String>,
    /// The headings in lower case, with underscores between their words.
    pub keys: Vec<String>,
    /// The first rows.
    pub head: Vec<StringRecord>,
}

pub(crate) struct Row<'a> {
    sheet: &'a Sheet,
    record: &'a StringRecord,
}

/// "Intensity Score" and "intensity-score" are `intensity_score`.
pub(crate) fn key_of(heading: &str) -> String {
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

/// The fullest row above the data, which start at the first row with about the usual cells and numbers.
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
    let fullest = (0..above.len()).max_by_key(|&place| filled(&above[place]));
    fullest.ok_or_else(|| Error::invalid("there is no header: a row above the numbers must name the columns"))
}

impl Sheet {
    pub fn is_named_like_one(path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| ["csv", "tsv", "txt"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
    }

    pub fn load(path: &Path) -> Result<Self, Error> {
        let bytes = read_bytes(path)?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let sample = &bytes[..bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(&bytes) + 100_000)];
        detector.feed(sample, sample.len() == bytes.len());
        let text = detector.guess(None, Utf8Detection::Allow).decode(&bytes).0.into_owned();
        drop(bytes);
        Ok(Self { path: Some(path.to_owned()), ..Self::read(text).map_err(|error| error.in_file(path))? })
    }

    pub fn read(text: String) -> Result<Self, Error> {
        let top: Vec<&str> =
            text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(SAMPLE_ROWS / 4).collect();
        if top.iter().any(|line| line.contains('\0')) {
            return Err(Error::invalid("this is not CSV text: save it from the spreadsheet as CSV"));
        }
        // A column of decimal commas would pass for a separator as regular as the real one.
        let has_other_separator = top.iter().any(|line| line.matches([';', '\t']).count() > line.matches(',').count());
        // The sniffer is thrown by a title, so it starts below any.
        let top = top[(top.len() / 2).min(10)..]
            .iter()
            .copied()
            .map(|line| if has_other_separator { line.replace(',', ".") } else { line.to_owned() });
        let dialect =
            Sniffer::new().quote(Quote::Some(b'"')).sniff_bytes(top.collect::<Vec<_>>().join("\n").as_bytes());
        let delimiter = dialect.map_err(|_| Error::invalid("the file is empty"))?.dialect.delimiter;
        let mut sheet = Self {
            path: None,
            text,
            delimiter,
            decimals: Vec::new(),
            header_place: 0,
            headings: Vec::new(),
            keys: Vec::new(),
            head: Vec::new(),
        };

        let mut top: Vec<StringRecord> =
            sheet.reader().into_records().flatten().filter(|record| filled(record) > 0).take(SAMPLE_ROWS).collect();
        sheet.header_place = header_among(&top)?;
        sheet.head = top.split_off(sheet.header_place + 1);
        sheet.headings = top[sheet.header_place].iter().map(|heading| heading.trim().to_owned()).collect();
        while sheet.headings.pop_if(|heading| heading.is_empty()).is_some() {}
        sheet.keys = sheet.headings.iter().map(|heading| key_of(heading)).collect();
        sheet.decimals = number::marks(&sheet.head, sheet.keys.len(), delimiter);
        Ok(sheet)
    }

    fn reader(&self) -> csv::Reader<&[u8]> {
        csv::ReaderBuilder::new()
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(self.text.as_bytes())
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
        let mut places = (0..self.keys.len()).filter(|&place| self.keys[place] == key);
        match (places.next(), places.next()) {
            (Some(place), None) => Ok(place),
            (Some(_), Some(_)) => Err(self.error(Problem::Duplicate { what: "column", name: key })),
            (None, _) => {
                let hint = match Hint::new(&key, self.keys.iter().map(String::as_str)) {
                    Hint::OneOf(keys) => format!("; the file has: {keys}"),
                    hint => hint.to_string(),
                };
                Err(self.error(Problem::Invalid(format!("the column `{key}` is missing{hint}"))))
            }
        }
    }

    /// The keys of the columns that are mostly numbers at the top of the file.
    pub fn numeric_keys(&self) -> impl Iterator<Item = &String> {
        let is_numeric = |column: usize| {
            let readings =
                || self.head.iter().map(|record| number::read(record.get(column).unwrap_or(""), self.decimals[column]));
            readings().filter(|reading| matches!(reading, Reading::Number(_) | Reading::Ambiguous)).count()
                > readings().filter(|reading| *reading == Reading::Text).count()
        };
        self.keys
            .iter()
            .enumerate()
            .filter(move |(column, key)| !key.is_empty() && is_numeric(*column))
            .map(|(_, key)| key)
    }

    /// Skips blank rows, and the header where two files were joined.
    pub fn for_each_row(&self, mut visit: impl FnMut(Row) -> Result<(), Error>) -> Result<(), Error> {
        let (mut reader, mut record, mut place) = (self.reader(), StringRecord::new(), 0);
        while reader.read_record(&mut record).map_err(|error| self.error(Problem::Invalid(error.to_string())))? {
            if record.iter().all(|cell| cell.trim().is_empty()) {
                continue;
            }
            place += 1;
            let could_be_header = record
                .get(0)
                .is_some_and(|first| first.len() >= self.keys[0].len() && !first.starts_with(char::is_numeric));
            if place <= self.header_place + 1
                || could_be_header && record.iter().zip(&self.keys).all(|(cell, key)| key_of(cell) == *key)
            {
                continue;
            }
            let row = Row { sheet: self, record: &record };
            if place - self.header_place - 1 > MOST_ROWS {
                return Err(self.error(Problem::Invalid("it is past the limit of 2 million rows".to_owned())));
            }
            if record.iter().skip(self.keys.len()).any(|cell| !cell.trim().is_empty()) {
                let (cells, keys) = (record.len(), self.keys.len());
                return Err(row.error(format!(
                    " has {cells} cells, and the header {keys}: a separator inside a cell needs quotes round it"
                )));
            }
            let holds_rows = |cell: &str| {
                cell.lines()
                    .skip(1)
                    .any(|line| line.matches(char::from(self.delimiter)).count() + 1 >= self.keys.len().max(2))
            };
            if record.as_slice().contains('\n') && record.iter().any(holds_rows) {
                return Err(row.error(" opens a quote that is not closed, which swallows the rows after it".to_owned()));
            }
            visit(row)?;
        }
        Ok(())
    }
}

impl Row<'_> {
    /// As a spreadsheet numbers it.
    pub fn line(&self) -> usize {
        // The reader's own count misses lines that end in a lone CR, and its start includes blank lines.
        let start = self.record.position().map_or(0, |position| position.byte() as usize);
        let start = self.sheet.text.len() - self.sheet.text[start..].trim_start_matches(['\r', '\n']).len();
        let before = &self.sheet.text[..start];
        1 + before.matches('\n').count().max(before.matches('\r').count())
    }

    /// `rest` follows "row 3".
    pub fn error(&self, rest: String) -> Error {
        self.sheet.error(Problem::Invalid(format!("row {}{rest}", self.line())))
    }

    pub fn text(&self, column: usize) -> &str {
        self.record.get(column).unwrap_or("").trim()
    }

    /// Without the apostrophe that keeps a spreadsheet from running it.
    pub fn unguarded_text(&self, column: usize) -> &str {
        let text = self.text(column);
        text.strip_prefix('\'').filter(|rest| rest.trim_start().starts_with(super::csv::FORMULA_STARTS)).unwrap_or(text)
    }

    /// `None` for an empty cell, or one that says "n/a".
    pub fn number(&self, column: usize) -> Result<Option<f64>, Error> {
        let cell = self.text(column);
        let cause = match number::read(cell, self.sheet.decimals[column]) {
            Reading::Number(number) if number.abs() < 1e30 => return Ok(Some(number)),
            Reading::Missing => return Ok(None),
            Reading::Number(_) => "is too large",
            Reading::Ambiguous => "could be thousands or decimals; save the file without thousands separators",
            Reading::Text if number::evidence(cell).is_some() => "has another decimal mark than the rest of its column",
            Reading::Text => "is not a number",
        };
        Err(self.error(format!(", column `{}`: `{cell}` {cause}", self.sheet.keys[column])))
    }

    /// A number for a file with commas between its cells, or `None` for anything that stays text.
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
