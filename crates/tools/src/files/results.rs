//! Tells a command's earlier result from a file that a person made.
//!
//! A script that runs twice must be able to replace its own results, and nothing else.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use levelwright_core::files::header::Holds;
use levelwright_core::files::text::{self, read_bytes};
use levelwright_runtime::files::level::{self, StoredLevel, Syntax};
use levelwright_runtime::files::table::TableFile;
use levelwright_runtime::{Kind, Level};

use super::{LevelFormat, Opened, TableFormat, WantedTable, holds, open, stamp};
use crate::sheet::SheetOptions;

#[derive(Clone)]
pub enum Writes {
    Levels(LevelFormat),
    Recipe(Kind),
    Table(WantedTable, TableFormat),
    Graph { as_json: bool },
    Model,
    RatingModel,
    WaveDirector,
    Csv(CsvResult),
    Json,
    Text,
    Report,
    JUnit,
}

#[derive(Clone, Copy)]
pub enum CsvResult {
    Samples,
    Plays,
    CampaignPlays,
    Ladder,
    Elites,
    Ratings,
    Predictions,
}

impl CsvResult {
    fn has_header(self, header: &str) -> bool {
        match self {
            Self::Samples => header.starts_with("seed,") && header.ends_with(",failure"),
            Self::Plays => header.starts_with("id,seed,player,run,"),
            Self::CampaignPlays => header.starts_with("stage,intended,first_life,"),
            Self::Ladder => header.starts_with("seed,player,run,curve,"),
            Self::Elites => header.starts_with("column,row,across,up,"),
            Self::Ratings => header.starts_with("id,seed,player,rating,skipped"),
            Self::Predictions => header.ends_with(",prediction"),
        }
    }
}

impl Writes {
    pub fn extension(&self) -> &'static str {
        match self {
            Self::Levels(format) => format.extension(),
            Self::Table(_, format) => format.extension(),
            Self::Recipe(_) | Self::Model | Self::RatingModel | Self::WaveDirector | Self::Graph { as_json: false } => {
                "ron"
            }
            Self::Csv(_) => "csv",
            Self::Json | Self::Graph { as_json: true } => "json",
            Self::Text => "txt",
            Self::Report => "html",
            Self::JUnit => "xml",
        }
    }

    /// Returns whether the file is an earlier result of this sort. `new` holds the bytes to write, if they are known.
    pub fn is_earlier_result(&self, path: &Path, new: Option<&[u8]>) -> bool {
        let found = || read_bytes(path).unwrap_or_default();
        let is_same_sort = match *self {
            Self::Levels(LevelFormat::Ron) => are_generated_levels(path, Syntax::Ron),
            Self::Levels(LevelFormat::Json) => are_generated_levels(path, Syntax::Json),
            Self::Levels(format) => stamp::is_untouched(format, &found(), new),
            // A comment or a different layout shows that a person has edited a recipe or a table.
            Self::Recipe(kind) => {
                matches!(open(path), Ok(Opened::Recipe(old)) if old.kind() == kind && found() == old.to_ron().as_bytes())
            }
            Self::Table(ref wanted, format) => {
                let blank = WantedTable { current: wanted.current.schema.default_table(), ..*wanted };
                let old = blank.load(path, &SheetOptions::default());
                old.and_then(|old| format.encode(&TableFile { kind: wanted.kind, table: old.table }))
                    .is_ok_and(|old| found() == old)
            }
            // A graph is written out to be edited.
            Self::Graph { .. } => false,
            Self::Model => holds(path) == Some(Holds::Model),
            Self::RatingModel => holds(path) == Some(Holds::RatingModel),
            Self::WaveDirector => holds(path) == Some(Holds::WaveDirector),
            Self::Csv(result) => result.has_header(&first_line(path)),
            Self::Json => new.is_some_and(|new| are_alike(fields(&found()), fields(new))),
            Self::Report => stamp::is_untouched_markup(&found(), "<html"),
            Self::JUnit => stamp::is_untouched_markup(&found(), "<testsuites"),
            Self::Text => new.is_some_and(|new| are_alike(words(&found()), words(new))),
        };
        is_same_sort || new.is_some_and(|new| found() == new)
    }
}

/// Returns whether no level in the file was kept, or edited after it was generated or imported.
fn are_generated_levels(path: &Path, syntax: Syntax) -> bool {
    let is_generated = |StoredLevel { unverified, is_intact, .. }: &StoredLevel| {
        let Level { recipe, name, is_edited, params, .. } = unverified;
        *is_intact && recipe.is_empty() && (name.is_empty() && !is_edited || params.is_empty())
    };
    text::read(path, |text| level::read_all(text, syntax)).is_ok_and(|levels| levels.iter().all(is_generated))
}

fn first_line(path: &Path) -> String {
    const LONGEST: u64 = 1 << 20;
    let lines = std::fs::File::open(path).map(|file| BufReader::new(file.take(LONGEST)).lines());
    lines.ok().and_then(|mut lines| lines.next()?.ok()).unwrap_or_default()
}

fn fields(json: &[u8]) -> BTreeSet<String> {
    let object: serde_json::Map<_, _> = serde_json::from_slice(json).unwrap_or_default();
    object.into_iter().map(|(key, _)| key).collect()
}

fn words(text: &[u8]) -> BTreeSet<String> {
    let text = String::from_utf8_lossy(text);
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| word.len() > 1);
    words.filter(|word| word.chars().all(char::is_alphabetic)).map(str::to_owned).collect()
}

/// Two reports of one command share most of their words, whatever their figures.
fn are_alike(found: BTreeSet<String>, new: BTreeSet<String>) -> bool {
    2 * found.intersection(&new).count() > found.len()
}
