//! CSV output, a line at a time, so that threads can write lines side by side.

use std::fmt::{Display, Write};

use levelwright_core::{ParamValue, PlayInfo, Schema};
use levelwright_runtime::{Level, Recipe};
use levelwright_shooter::game::Game;

use crate::project::LoggedPlay;

pub(crate) const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// `text` as a cell that a spreadsheet leaves alone, and that [`unguarded`] gives back exactly.
pub(super) fn guarded(text: &str) -> String {
    format!("{}{text}", if needs_guard(text) { "'" } else { "" })
}

/// `None` for a blank cell. A lone apostrophe is an empty text.
pub(crate) fn unguarded(cell: &str) -> Option<&str> {
    let guarded = cell.trim_start().strip_prefix('\'').filter(|text| needs_guard(text));
    guarded.or(Some(cell.trim()).filter(|text| !text.is_empty()))
}

fn needs_guard(text: &str) -> bool {
    // A text that looks guarded already is guarded again.
    let text = text.trim_start_matches('\'');
    // A spreadsheet makes a date of `1-2` and 7 of `007`, and keeps 15 digits.
    let looks_numeric = text.starts_with(|letter: char| letter.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_digit() || "-/:.,%eE ".contains(letter));
    let is_plain_number = text.len() <= 15 && text.parse::<f64>().is_ok_and(|number| number.to_string() == text);
    text.is_empty() || text != text.trim() || text.starts_with(FORMULA_STARTS) || looks_numeric && !is_plain_number
}

/// One record.
pub struct Line {
    writer: csv::Writer<Vec<u8>>,
    field: String,
}

impl Default for Line {
    fn default() -> Self {
        let writer = csv::WriterBuilder::new().buffer_capacity(1024).from_writer(Vec::new());
        Self { writer, field: String::new() }
    }
}

impl Line {
    /// A number, or a word of our own.
    pub fn value(&mut self, value: impl Display) -> &mut Self {
        self.field.clear();
        write!(self.field, "{value}").expect("writing to memory cannot fail");
        self.writer.write_field(&self.field).expect("writing to memory cannot fail");
        self
    }

    /// Text that a designer may have typed. An apostrophe keeps a spreadsheet from running it.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let guard = if text.trim_start().starts_with(FORMULA_STARTS) { "'" } else { "" };
        self.value(format_args!("{guard}{text}"))
    }

    /// Text that must come back from a spreadsheet as it went in. `None` is an empty cell.
    pub fn exact_text(&mut self, text: Option<&str>) -> &mut Self {
        self.value(text.map(guarded).unwrap_or_default())
    }

    /// One that is not finite is an empty cell.
    pub fn number(&mut self, number: f64) -> &mut Self {
        if number.is_finite() { self.value(ParamValue::Number(number)) } else { self.value("") }
    }

    pub fn blanks(&mut self, count: usize) -> &mut Self {
        (0..count).fold(self, |line, _| line.value(""))
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.writer.write_record(None::<&[u8]>).expect("writing to memory cannot fail");
        self.writer.into_inner().expect("writing to memory cannot fail")
    }
}

/// The columns that a level fills: its parameters, then its metrics. No heading stands twice, so a
/// parameter gives way to a metric with its key, such as a gun's `damage`.
pub struct LevelColumns<'a> {
    /// Each key with its place in the schema.
    params: Vec<(usize, &'a str)>,
    metrics: Vec<(usize, &'a str)>,
}

impl<'a> LevelColumns<'a> {
    /// Leaves out the keys that are `taken` by other columns.
    pub fn new(schema: &'a Schema, taken: impl Fn(&str) -> bool) -> Self {
        let metrics = schema.metrics.iter().map(|metric| metric.key.as_str()).enumerate();
        let metrics: Vec<_> = metrics.filter(|(_, key)| !taken(key)).collect();
        let params = schema.params.iter().map(|param| param.key.as_str()).enumerate();
        let params = params.filter(|(_, key)| !taken(key) && metrics.iter().all(|(_, metric)| metric != key)).collect();
        Self { params, metrics }
    }

    pub fn count(&self) -> usize {
        self.params.len() + self.metrics.len()
    }

    pub fn headings<'l>(&self, line: &'l mut Line) -> &'l mut Line {
        self.params.iter().chain(&self.metrics).fold(line, |line, (_, key)| line.text(key))
    }

    /// A level from a file may lack some, which are left empty.
    pub fn cells<'l>(&self, line: &'l mut Line, level: &Level) -> &'l mut Line {
        for &(place, key) in &self.params {
            match level.params.get_near(place, key) {
                Some(ParamValue::Choice(name)) => line.text(name),
                Some(value) => line.value(value),
                None => line.value(""),
            };
        }
        let metric = |&(place, key): &(usize, &str)| level.metrics.get_near(place, key).copied().unwrap_or(f64::NAN);
        self.metrics.iter().map(metric).fold(line, Line::number)
    }
}

/// CSV with a row for each play, whoever played it.
pub struct PlayRows<'a> {
    about: &'a PlayInfo,
    level: LevelColumns<'a>,
    /// What the last column holds, for a kind that is directed.
    rules: Option<String>,
}

impl<'a> PlayRows<'a> {
    /// The column that says which tables a play was under, so that a director that learns from it can go stale.
    pub const RULES: &'static str = "rules";
    /// It keeps a spreadsheet from taking a fingerprint for a number.
    pub const RULES_PREFIX: &'static str = "rules-";

    pub fn new(recipe: &'a Recipe, about: &'a PlayInfo) -> Self {
        let level = LevelColumns::new(recipe.schema(), |key| about.find_column(key).is_some());
        Self { about, level, rules: Self::rules_of(recipe) }
    }

    fn rules_of(recipe: &Recipe) -> Option<String> {
        recipe.director().map(|_| format!("{}{}", Self::RULES_PREFIX, Game::fingerprint(recipe.tables())))
    }

    pub fn header(&self) -> Vec<u8> {
        self.header_after(Line::default())
    }

    /// After some headings of the caller's own.
    pub fn header_after(&self, mut line: Line) -> Vec<u8> {
        let keys =
            ["id", "seed", "player", "run"].into_iter().chain(self.about.columns.iter().map(|column| &*column.key));
        self.level.headings(keys.fold(&mut line, Line::text));
        self.rules.iter().fold(&mut line, |line, _| line.value(Self::RULES));
        line.finish()
    }

    pub fn row(&self, level: &Level, player: &str, run: u32, results: &[f64]) -> Vec<u8> {
        self.row_after(Line::default(), level, player, run, results)
    }

    pub fn row_after(&self, line: Line, level: &Level, player: &str, run: u32, results: &[f64]) -> Vec<u8> {
        Self::finish(self.cells(line, level, player, run, results), self.rules.as_deref())
    }

    fn cells(&self, mut line: Line, level: &Level, player: &str, run: u32, results: &[f64]) -> Line {
        line.value(level.id).value(level.seed).text(player).value(run);
        self.level.cells(results.iter().copied().fold(&mut line, Line::number), level);
        line
    }

    fn finish(mut line: Line, rules: Option<&str>) -> Vec<u8> {
        rules.into_iter().fold(&mut line, Line::value);
        line.finish()
    }

    pub fn logged_row(&self, play: &LoggedPlay) -> Vec<u8> {
        let line = self.cells(Line::default(), &play.level, &play.player, play.run, &play.results_for(self.about));
        // In a campaign the tables hold the gun and the upgrades that the player had by then.
        let rules = Self::rules_of(&play.recipe).map(|rules| if play.pick.is_none() { rules } else { String::new() });
        Self::finish(line, rules.as_deref())
    }
}

/// The numbers behind a plot.
#[derive(Clone)]
pub struct PlotData(pub Vec<u8>);

impl PlotData {
    pub fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut line = Line::default();
        headings.into_iter().fold(&mut line, |line, heading| line.text(heading.as_ref()));
        Self(line.finish())
    }

    /// With one more row: its names, and then its numbers.
    pub fn and(mut self, names: &[&str], numbers: impl IntoIterator<Item = f64>) -> Self {
        let mut line = Line::default();
        numbers.into_iter().fold(names.iter().copied().fold(&mut line, Line::text), Line::number);
        self.0.extend(line.finish());
        self
    }
}
