//! A grammar with its tables, and logs: as files in a folder, and inside a recipe.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use levelwright_core::files::text::{self, Text};
use levelwright_core::{Error, Named};
use ron::value::RawValue;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::grammar::{Grammar, Severity, SourceLine};
use crate::{Logs, Rulebook, TableText};

/// Loads a grammar with its tables. Errors in the grammar's text are kept as findings, for the editor to show.
pub fn load(path: &Path) -> Result<Rulebook, Error> {
    text::read(path, |text| read(path, text))
}

pub fn read(path: &Path, text: &Text) -> Result<Rulebook, Error> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let plain = Rulebook::new(&name, text.as_str(), BTreeMap::new());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut tables = BTreeMap::new();
    for SourceLine { file, at } in Grammar::sources_in(plain.text()) {
        let refuse = |why: &str| Error::invalid(format!("the table `{file}` {why}")).at(at.location(plain.text()));
        let found = folder.join(&file).canonicalize().ok().filter(|found| found.is_file());
        match found {
            _ if tables.contains_key(&file) => {}
            None => return Err(refuse("is missing from the grammar's folder")),
            Some(found) if !folder.canonicalize().is_ok_and(|folder| found.starts_with(folder)) => {
                return Err(refuse("is a link that leaves the grammar's folder"));
            }
            Some(_) => drop(tables.insert(file.clone(), load_table(&folder.join(&file))?)),
        }
    }
    Ok(Rulebook::new(&name, plain.text(), tables))
}

pub fn errors_of(rulebook: &Rulebook, path: &Path) -> impl Iterator<Item = Error> {
    let errors = rulebook.findings().iter().filter(|finding| finding.severity == Severity::Error);
    errors.map(|error| Error::invalid(&error.message).at(error.at.location(rulebook.text())).in_file(path))
}

pub fn load_table(path: &Path) -> Result<Arc<TableText>, Error> {
    text::read(path, |text| {
        let table = TableText::new(text.as_str());
        table.error().map_or(Ok(table.into()), Err)
    })
}

impl Logs {
    /// Loads logs from a JSON file.
    ///
    /// # Errors
    /// Fails if the file cannot be read, or a key or a value is wrong.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        text::read(path.as_ref(), read_logs)
    }

    /// Reads logs from the text or bytes of a JSON file. A key that is left out has its default, and a key that
    /// Levelwright does not know is kept for the grammar to read.
    ///
    /// # Errors
    /// Fails if a key or a value is wrong.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        read_logs(&Text::decode(json.as_ref())?)
    }

    /// Returns the logs as the text of a JSON file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("logs are plain data") + "\n"
    }
}

pub fn read_logs(text: &Text) -> Result<Logs, Error> {
    let [entries] = <[Named<Json>; 1]>::try_from(text.json_values()?)
        .map_err(|all| Error::invalid(format!("there are {} JSON values here, where logs are one", all.len())))?;
    Logs::read(&entries).map_err(|fault| {
        let offset = text.as_str().find(&format!("\"{}\"", fault.key)).unwrap_or(0);
        text.error_at(&text.as_str()[offset..], fault.problem)
    })
}

/// A recipe's `grammar`: the name of one that ships, or its text with the tables that differ from the shipped ones.
#[derive(Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum WrittenGrammar<'a> {
    Shipped(&'static str),
    Own {
        name: &'a str,
        #[cfg_attr(feature = "schemars", schemars(with = "String"))]
        text: Box<RawValue>,
        #[serde(skip_serializing_if = "Named::is_empty")]
        #[cfg_attr(feature = "schemars", schemars(with = "Named<String>"))]
        tables: Named<Box<RawValue>>,
    },
}

#[derive(Deserialize)]
#[serde(rename = "Grammar", deny_unknown_fields)]
struct GrammarFields {
    name: Option<String>,
    text: String,
    #[serde(default)]
    tables: Named<String>,
}

impl<'a> WrittenGrammar<'a> {
    pub fn of(rulebook: &'a Rulebook) -> Self {
        rulebook.shipped_name().map_or_else(
            || Self::Own {
                name: rulebook.name(),
                text: raw_string(rulebook.text()),
                tables: rulebook.own_tables().iter().map(|(file, table)| (file, raw_string(&table.text))).collect(),
            },
            Self::Shipped,
        )
    }

    pub fn read(text: &Text, raw: &RawValue) -> Result<Rulebook, Error> {
        if let Ok(name) = raw.into_rust::<String>() {
            return Ok(Rulebook::shipped(&name)?);
        }
        let fields = text.ron_part(raw, |part| GrammarFields::deserialize(part))?;
        let tables = fields.tables.iter().map(|(file, text)| (file.to_owned(), TableText::new(text).into()));
        Ok(Rulebook::new(fields.name.as_deref().unwrap_or("grammar"), &fields.text, tables.collect()))
    }
}

/// Writes a RON raw string, which keeps lines and quotes as they are so that the file can be read and merged.
fn raw_string(text: &str) -> Box<RawValue> {
    let longest_run = text.split('"').skip(1).map(|after| after.len() - after.trim_start_matches('#').len()).max();
    let fence = "#".repeat(longest_run.unwrap_or(0) + 1);
    RawValue::from_boxed_ron(format!("r{fence}\"{text}\"{fence}").into()).expect("the fence is longer than any within")
}
