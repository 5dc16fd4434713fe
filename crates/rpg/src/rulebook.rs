//! A grammar's text and tables, as a project holds them. They may be half-typed, so errors are kept and not raised.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use levelwright_core::{Error, Location, Named, Problem, Row, Tables, find_name};
use levelwright_presets::{File, GRAMMAR_TABLES, GRAMMARS};
use serde_json::Value as Json;

use super::Category;
use super::grammar::{Finding, Grammar, Records, Severity};
use super::reading::NpcRules;
use crate::RecordTable;
use crate::game_data::GameData;

static TABLES: LazyLock<BTreeMap<&str, Arc<TableText>>> = LazyLock::new(|| {
    GRAMMAR_TABLES.into_iter().map(|File { name, text }| (name, TableText::new(text).into())).collect()
});

static SHIPPED_ROWS: LazyLock<[Arc<TableRows>; 3]> = LazyLock::new(|| {
    RecordTable::ALL
        .map(|table| TableRows { rows: table.schema().default_table().rows, text: TABLES[table.file()].clone() }.into())
});

static SHIPPED: [LazyLock<Rulebook>; GRAMMARS.len()] = [
    LazyLock::new(|| Rulebook::nth(0)),
    LazyLock::new(|| Rulebook::nth(1)),
    LazyLock::new(|| Rulebook::nth(2)),
    LazyLock::new(|| Rulebook::nth(3)),
];

/// A grammar's text and tables, with the result of checking them. It is cheap to clone.
#[derive(Clone)]
pub struct Rulebook(Arc<Contents>);

struct Contents {
    /// The name of the grammar's file, for messages.
    name: String,
    text: Arc<str>,
    /// The JSON tables that differ from the shipped ones, or have no shipped counterpart. One under the name of a
    /// [`RecordTable`] stays here only if its records cannot be rows.
    own_tables: BTreeMap<String, Arc<TableText>>,
    /// The recipe's rows of each [`RecordTable`] when the grammar was checked. They are neither saved nor compared.
    rows: [Arc<TableRows>; 3],
    /// The tables that the text names, each once.
    files: Vec<String>,
    findings: Vec<Finding>,
    compiled: Option<Compiled>,
}

/// The rows of a table, and the same as records.
struct TableRows {
    rows: Vec<Row>,
    text: Arc<TableText>,
}

pub struct Compiled {
    pub grammar: Grammar,
    /// This is `None` for another game's grammar.
    pub npc_rules: Option<NpcRules>,
    pub game_data: GameData,
}

/// A table as it was typed, and what could be read of it.
pub struct TableText {
    pub text: Arc<str>,
    pub records: Result<Arc<Records>, TableFault>,
}

#[derive(Clone, Debug)]
pub struct TableFault {
    pub at: Location,
    pub message: String,
}

impl TableText {
    pub fn new(text: &str) -> Self {
        let text = with_plain_line_ends(text);
        let stripped = std::io::BufReader::new(json_comments::StripComments::new(text.as_bytes()));
        let rows = serde_json::from_reader::<_, Vec<Named<Json>>>(stripped).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            let hint = if error.is_data() { "; a table is a JSON array of records" } else { "" };
            TableFault {
                at: Location { line: error.line().max(1), column: error.column().max(1) },
                message: format!("{cause}{hint}"),
            }
        });
        let records = rows.and_then(|rows| {
            let rows = rows.iter().map(|row| row.iter().map(|(key, value)| (key, value.clone())).collect());
            Records::new(rows.collect()).map_err(|message| TableFault { at: Location { line: 1, column: 1 }, message })
        });
        Self { records: records.map(Arc::new), text }
    }

    pub fn error(&self) -> Option<Error> {
        self.records.as_ref().err().map(|fault| Error::invalid(&fault.message).at(fault.at))
    }
}

pub(crate) fn shipped_table(file: &str) -> Option<&'static Arc<TableText>> {
    TABLES.get(file)
}

fn with_plain_line_ends(text: &str) -> Arc<str> {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").into()
}

impl Rulebook {
    /// The grammar draws from the shipped rows until it is [given a recipe's](Self::following).
    pub fn new(name: &str, text: &str, own_tables: BTreeMap<String, Arc<TableText>>) -> Self {
        Self::check(name, text, own_tables, SHIPPED_ROWS.clone())
    }

    fn check(
        name: &str,
        text: &str,
        mut own_tables: BTreeMap<String, Arc<TableText>>,
        rows: [Arc<TableRows>; 3],
    ) -> Self {
        // A copy of the shipped species, moves or types is kept, because it is to replace the recipe's rows.
        own_tables.retain(|file, own| {
            RecordTable::of_file(file).is_some() || shipped_table(file).is_none_or(|shipped| shipped.text != own.text)
        });
        let (text, mut files) = (with_plain_line_ends(text), Vec::new());
        for source in Grammar::sources_in(&text) {
            files.extend((!files.contains(&source.file)).then_some(source.file));
        }
        let mut contents =
            Contents { name: name.to_owned(), text, own_tables, rows, files, findings: Vec::new(), compiled: None };
        let checked = Grammar::check(contents.text.clone(), |file| {
            let known = contents.own_tables.keys().map(String::as_str).chain(TABLES.keys().copied());
            let table = contents.table(file).ok_or_else(|| Problem::unknown("table", file, known).to_string())?;
            table.records.clone().map_err(|TableFault { at, message }| contents.locate(file, at, &message))
        });
        contents.findings = checked.findings;
        contents.compiled = checked.grammar.map(|grammar| {
            let npc_rules = NpcRules::of(&grammar).map_err(|warning| contents.findings.extend(warning)).ok();
            contents.findings.extend(npc_rules.iter().flat_map(|npc_rules| npc_rules.unknown_affixes(&grammar)));
            Compiled { game_data: GameData::of(&grammar), npc_rules, grammar }
        });
        contents.findings.extend(contents.misspellings());
        Self(contents.into())
    }

    fn nth(index: usize) -> Self {
        Self::new(GRAMMARS[index].name, GRAMMARS[index].text, BTreeMap::new())
    }

    pub fn shipped(name: &str) -> Result<Self, Problem> {
        Ok(SHIPPED[find_name("grammar", name, GRAMMARS.map(|file| stem(file.name)))?].clone())
    }

    /// Returns the name of the shipped grammar that this is, if its text and tables are unchanged.
    pub fn shipped_name(&self) -> Option<&'static str> {
        let found = GRAMMARS.iter().find(|file| (file.name, file.text) == (self.name(), self.text()));
        found.filter(|_| self.0.own_tables.is_empty()).map(|file| stem(file.name))
    }

    pub fn has_shipped_text(&self) -> bool {
        GRAMMARS.iter().any(|file| file.text == self.text())
    }

    pub fn with_text(&self, text: &str) -> Self {
        Self::check(self.name(), text, self.0.own_tables.clone(), self.0.rows.clone())
    }

    /// Returns the rulebook that draws from these tables' rows, or `None` if this one does.
    pub(crate) fn following(&self, tables: &Tables) -> Result<Option<Self>, Problem> {
        let mut rows = self.0.rows.clone();
        for (table, (own, shipped)) in RecordTable::ALL.into_iter().zip(rows.iter_mut().zip(&*SHIPPED_ROWS)) {
            match &tables.table(table.schema()).rows {
                rows if *rows == own.rows => {}
                rows if *rows == shipped.rows => *own = shipped.clone(),
                rows => *own = TableRows { text: table.text_of(rows)?.into(), rows: rows.clone() }.into(),
            }
        }
        let is_current = rows.iter().zip(&self.0.rows).all(|(new, old)| Arc::ptr_eq(new, old));
        Ok((!is_current).then(|| Self::check(self.name(), self.text(), self.0.own_tables.clone(), rows)))
    }

    pub(crate) fn rows(&self, table: RecordTable) -> &[Row] {
        &self.0.rows[table as usize].rows
    }

    /// Returns whether a table has rows, and they are not the shipped ones.
    pub(crate) fn has_own_rows(&self, table: RecordTable) -> bool {
        !self.rows(table).is_empty() && !Arc::ptr_eq(&self.0.rows[table as usize], &SHIPPED_ROWS[table as usize])
    }

    /// Returns the recipe's table that stands behind a file's name, unless the file is held as JSON.
    pub fn record_table(&self, file: &str) -> Option<RecordTable> {
        self.0.record_table(file)
    }

    /// Returns whether the grammar draws from the rows of this table.
    pub fn draws_from(&self, table: RecordTable) -> bool {
        self.files().iter().any(|file| self.record_table(file) == Some(table))
    }

    /// Returns whether the grammar's text has this word, in any letter case.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        self.text()
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .any(|own| own.eq_ignore_ascii_case(word))
    }

    pub fn without_table(&self, file: &str) -> Self {
        let mut tables = self.0.own_tables.clone();
        tables
            .remove(file)
            .map_or_else(|| self.clone(), |_| Self::check(self.name(), self.text(), tables, self.0.rows.clone()))
    }

    pub fn with_table(&self, file: &str, table: Arc<TableText>) -> Self {
        let mut tables = self.0.own_tables.clone();
        tables.insert(file.to_owned(), table);
        Self::check(self.name(), self.text(), tables, self.0.rows.clone())
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn own_tables(&self) -> &BTreeMap<String, Arc<TableText>> {
        &self.0.own_tables
    }

    /// Returns the names of the tables that the text draws from, including any that are missing.
    pub fn files(&self) -> &[String] {
        &self.0.files
    }

    /// Finds one of [`Self::files`] by its name, with or without `.json`.
    pub fn find_file(&self, name: &str) -> Option<&str> {
        self.files()
            .iter()
            .map(String::as_str)
            .find(|file| [*file, stem(file)].iter().any(|known| known.eq_ignore_ascii_case(name)))
    }

    pub fn table(&self, file: &str) -> Option<&Arc<TableText>> {
        self.0.table(file)
    }

    pub fn compiled(&self) -> Option<&Compiled> {
        self.0.compiled.as_ref()
    }

    pub fn findings(&self) -> &[Finding] {
        &self.0.findings
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.findings()
            .iter()
            .filter(|finding| finding.severity == Severity::Warning)
            .map(|finding| self.describe(finding))
    }

    pub fn describe(&self, finding: &Finding) -> String {
        let Location { line, column } = finding.at.location(self.text());
        format!("{}:{line}:{column}: {}", self.name(), finding.message)
    }
}

fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

impl Contents {
    /// A typo in a record is reported at the line that draws from its table, with its own location in the message.
    fn misspellings(&self) -> Vec<Finding> {
        const MOST: usize = 30;
        let Some(Compiled { grammar, .. }) = &self.compiled else { return Vec::new() };
        let in_records = grammar.misspelt_records().into_iter().filter_map(|typo| {
            let source = grammar.rules()[typo.rule].source.as_ref()?;
            let text = &self.table(&source.file)?.text;
            let at = Location::of(text, text.find(&format!("\"{}\"", typo.value)).unwrap_or(0));
            Some(Finding::warning(source.at, self.locate(&source.file, at, &typo.message)))
        });
        grammar.unmatched_strings(Category::NAMES).into_iter().chain(in_records).take(MOST).collect()
    }

    fn table(&self, file: &str) -> Option<&Arc<TableText>> {
        match self.record_table(file) {
            Some(table) => Some(&self.rows[table as usize].text),
            None => self.own_tables.get(file).or_else(|| shipped_table(file)),
        }
    }

    fn record_table(&self, file: &str) -> Option<RecordTable> {
        RecordTable::of_file(file).filter(|_| !self.own_tables.contains_key(file))
    }

    /// Puts a place before a message about a file. Rows have no lines that the designer could look up.
    fn locate(&self, file: &str, Location { line, column }: Location, message: &str) -> String {
        match self.record_table(file) {
            Some(table) => format!("in the table `{}`: {message}", table.key()),
            None => format!("{file}:{line}:{column}: {message}"),
        }
    }
}

impl Default for Rulebook {
    fn default() -> Self {
        SHIPPED[0].clone()
    }
}

impl PartialEq for TableText {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.text, &other.text) || self.text == other.text
    }
}

impl PartialEq for Rulebook {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.name(), self.text(), self.own_tables()) == (other.name(), other.text(), other.own_tables())
    }
}

impl fmt::Debug for TableText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableText").field("bytes", &self.text.len()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Rulebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rulebook").field("name", &self.name()).finish_non_exhaustive()
    }
}
