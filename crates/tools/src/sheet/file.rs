//! A spreadsheet's file, and the choices that say how to read it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use levelwright_core::files::text::read_bytes;
use levelwright_core::{Error, Problem, is_same_name};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::workbook::{self, Worksheet};
use super::{Sheet, key_of};
use crate::files::has_extension;

/// The target of a mapping that leaves a column out.
pub const IGNORE: &str = "ignore";

/// How to read a studio's file as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SheetOptions {
    /// The worksheets that may be meant. One command can read several, so a workbook needs to have only one of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sheets: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// The column that each of the file's headings stands for, or [`IGNORE`].
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub map: BTreeMap<String, String>,
}

impl SheetOptions {
    pub fn target_of(&self, heading: &str) -> Option<&str> {
        self.map.iter().find(|(known, _)| key_of(known) == key_of(heading)).map(|(_, target)| target.trim())
    }

    pub fn set_target(&mut self, heading: &str, target: &str) {
        self.map.retain(|known, _| key_of(known) != key_of(heading));
        self.map.insert(heading.to_owned(), target.to_owned());
    }

    /// Returns these options, with whatever `newer` chooses in their place.
    #[must_use]
    pub fn overlaid(mut self, newer: &Self) -> Self {
        newer.map.iter().for_each(|(heading, target)| self.set_target(heading, target));
        let sheets = if newer.sheets.is_empty() { self.sheets } else { newer.sheets.clone() };
        Self { sheets, encoding: newer.encoding.clone().or(self.encoding), map: self.map }
    }
}

/// A CSV file, a workbook or pasted cells.
#[derive(Clone)]
pub struct SheetFile {
    pub path: Option<PathBuf>,
    pub checksum: u64,
    content: Arc<Content>,
}

enum Content {
    Text(Vec<u8>),
    Workbook(Vec<Worksheet>),
}

/// The cells of a file or of one worksheet, as CSV.
pub(super) struct Page {
    pub text: String,
    /// The worksheet's name. Its cells are separated by commas, and its numbers have a decimal point.
    pub worksheet: Option<String>,
    pub notes: Vec<String>,
}

impl Page {
    pub fn of_text(text: String) -> Self {
        Self { text, worksheet: None, notes: Vec::new() }
    }
}

impl SheetFile {
    pub const EXTENSIONS: [&str; 6] = ["csv", "tsv", "txt", "xlsx", "xlsm", "ods"];
    const UNREAD_EXTENSIONS: [&str; 3] = ["xls", "xlsb", "numbers"];

    pub fn is_named_like_one(path: &Path) -> bool {
        has_extension(path, &Self::EXTENSIONS) || has_extension(path, &Self::UNREAD_EXTENSIONS)
    }

    pub fn load(path: &Path) -> Result<Self, Error> {
        let bytes = read_bytes(path)?;
        let checksum = xxh3_64(&bytes);
        let content = if has_extension(path, &["xlsx", "xlsm"]) {
            workbook::read_xlsx(&bytes).map(Content::Workbook)
        } else if has_extension(path, &["ods"]) {
            workbook::read_ods(&bytes).map(Content::Workbook)
        } else if has_extension(path, &Self::UNREAD_EXTENSIONS) {
            Err(Error::invalid("this sort of workbook cannot be read: save it as xlsx, ods or CSV"))
        } else {
            Ok(Content::Text(bytes))
        };
        Ok(Self {
            path: Some(path.to_owned()),
            checksum,
            content: content.map_err(|error| error.in_file(path))?.into(),
        })
    }

    pub fn pasted(text: String) -> Self {
        Self { path: None, checksum: 0, content: Content::Text(text.into_bytes()).into() }
    }

    /// Lists the worksheets that have cells and are not hidden. A text has none.
    pub fn worksheet_names(&self) -> Vec<&str> {
        let Content::Workbook(all) = &*self.content else { return Vec::new() };
        all.iter().filter(|sheet| sheet.is_offered()).map(|sheet| &*sheet.name).collect()
    }

    /// Reads the one sheet that is meant, and finds its header by the look of its rows.
    pub fn sheet(&self, options: &SheetOptions) -> Result<Sheet, Error> {
        let read = || match &self.candidates(options)?[..] {
            &[only] => Sheet::sniffed(self.page(only, options)?, options),
            several => Err(ambiguous(several)),
        };
        self.located(read, &[])
    }

    /// Reads the sheet that is called `name`, or else that has the most known headings. Returns `None` if none has any.
    /// `rows` are the names of rows that are never taken for totals.
    pub fn sheet_headed_by(
        &self,
        name: &str,
        rows: &[&str],
        options: &SheetOptions,
        is_known: impl Fn(&str) -> bool,
    ) -> Result<Option<Sheet>, Error> {
        let is_known = |heading: &str| is_known(options.target_of(heading).unwrap_or(heading));
        let read = || {
            let mut candidates = self.candidates(options)?;
            if let Some(&named) = candidates.iter().find(|own| own.is_some_and(|own| is_same_name(&own.name, name))) {
                candidates = vec![named];
            }
            let mut scored = Vec::new();
            for worksheet in candidates {
                let sheet = Sheet::headed_by(self.page(worksheet, options)?, options, is_known)?;
                let score = |sheet: &Sheet| sheet.headings.iter().filter(|heading| is_known(heading)).count();
                scored.extend(sheet.map(|sheet| (score(&sheet), worksheet, sheet)));
            }
            let best = scored.iter().map(|&(score, ..)| score).max();
            scored.retain(|&(score, ..)| Some(score) == best);
            match scored.len() {
                0 | 1 => Ok(scored.pop().map(|(.., sheet)| sheet)),
                _ => Err(ambiguous(&Vec::from_iter(scored.iter().map(|&(_, worksheet, _)| worksheet)))),
            }
        };
        read().map_err(|error| self.error(error))?.map(|sheet| self.located(|| Ok(sheet), rows)).transpose()
    }

    pub fn error(&self, error: Error) -> Error {
        self.path.iter().fold(error, |error, path| error.in_file(path))
    }

    fn located(&self, read: impl FnOnce() -> Result<Sheet, Error>, rows: &[&str]) -> Result<Sheet, Error> {
        let sheet = read().and_then(|sheet| sheet.without_totals(rows)).map_err(|error| self.error(error))?;
        Ok(Sheet { path: self.path.clone(), ..sheet })
    }

    /// Lists the worksheets that may be meant. `None` stands for a text.
    fn candidates(&self, options: &SheetOptions) -> Result<Vec<Option<&Worksheet>>, Error> {
        let Content::Workbook(all) = &*self.content else { return Ok(vec![None]) };
        let is_meant = |sheet: &&Worksheet| match &options.sheets[..] {
            [] => sheet.is_offered(),
            named => named.iter().any(|name| is_same_name(name, &sheet.name)),
        };
        match (Vec::from_iter(all.iter().filter(is_meant).map(Some)), options.sheets.first()) {
            (found, _) if !found.is_empty() => Ok(found),
            (_, Some(name)) => Err(Problem::unknown("sheet", name, all.iter().map(|sheet| &*sheet.name)).into()),
            (_, None) => Err(Error::invalid("the workbook is empty")),
        }
    }

    fn page(&self, worksheet: Option<&Worksheet>, options: &SheetOptions) -> Result<Page, Error> {
        let Content::Text(bytes) = &*self.content else {
            let Worksheet { name, text, .. } = worksheet.expect("a workbook's candidates are worksheets");
            let is_guessed = options.sheets.is_empty() && self.worksheet_names().len() > 1;
            let notes = Vec::from_iter(is_guessed.then(|| format!("the sheet `{name}` was read")));
            return Ok(Page { text: text.clone(), worksheet: Some(name.clone()), notes });
        };
        let named = options.encoding.as_ref().filter(|_| self.path.is_some()).map(|label| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                Error::invalid(format!("unknown encoding `{label}`; give one such as utf-8, windows-1252 or shift_jis"))
            })
        });
        let named = named.transpose()?;
        let (text, used, has_faults) = named.unwrap_or_else(|| guess_encoding(bytes)).decode(bytes);
        if has_faults && named.is_some() {
            return Err(Error::invalid(format!("this is not text in the encoding {}", used.name())));
        }
        let is_guessed = named.is_none() && used != UTF_8 && Encoding::for_bom(bytes).is_none();
        let note =
            || format!("it is not UTF-8, and was read as {}. If letters are wrong, name its encoding", used.name());
        Ok(Page { notes: Vec::from_iter(is_guessed.then(note)), ..Page::of_text(text.into_owned()) })
    }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + 100_000)];
    detector.feed(sample, sample.len() == bytes.len());
    // A western domain settles a text that is too short to tell for Windows-1252, which most such files are in.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

fn ambiguous(worksheets: &[Option<&Worksheet>]) -> Error {
    let names = Vec::from_iter(worksheets.iter().flatten().map(|sheet| &*sheet.name));
    Error::invalid(format!("any of the sheets `{}` could be meant: pick one with --sheet", names.join("`, `")))
}
