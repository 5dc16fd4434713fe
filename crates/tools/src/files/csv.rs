//! Writes CSV a line at a time, so that threads can format lines in parallel.

use std::fmt::{Display, Write};

use levelwright_core::{ParamValue, PlayInfo, Problem, Schema};
use levelwright_runtime::{Level, Recipe};
use levelwright_shooter::game::Game;

use crate::project::LoggedPlay;

pub(crate) const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// Escapes `text` so that a spreadsheet leaves it alone, and so that [`unescape_cell`] gives it back exactly.
pub(super) fn escape_cell(text: &str) -> String {
    format!("{}{text}", if needs_escape(text) { "'" } else { "" })
}

/// Reverses [`escape_cell`]. A blank cell is `None`, and a lone apostrophe is an empty text.
pub(crate) fn unescape_cell(cell: &str) -> Option<&str> {
    let escaped = cell.trim_start().strip_prefix('\'').filter(|text| needs_escape(text));
    escaped.or(Some(cell.trim()).filter(|text| !text.is_empty()))
}

fn needs_escape(text: &str) -> bool {
    // A text that already looks escaped is escaped again.
    let text = text.trim_start_matches('\'');
    // A spreadsheet turns `1-2` into a date and `007` into 7, and keeps only 15 digits.
    let looks_numeric = text.starts_with(|letter: char| letter.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_digit() || "-/:.,%eE ".contains(letter));
    let is_plain_number = text.len() <= 15 && text.parse::<f64>().is_ok_and(|number| number.to_string() == text);
    text.is_empty() || text != text.trim() || text.starts_with(FORMULA_STARTS) || looks_numeric && !is_plain_number
}

/// One CSV record that is being written.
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
    /// Writes a number, or a word that needs no escaping.
    pub fn value(&mut self, value: impl Display) -> &mut Self {
        self.field.clear();
        write!(self.field, "{value}").expect("writing to memory cannot fail");
        self.writer.write_field(&self.field).expect("writing to memory cannot fail");
        self
    }

    /// Writes text that a designer may have typed. An apostrophe keeps a spreadsheet from running it as a formula.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let guard = if text.trim_start().starts_with(FORMULA_STARTS) { "'" } else { "" };
        self.value(format_args!("{guard}{text}"))
    }

    /// Writes text that must come back from a spreadsheet unchanged. `None` is an empty cell.
    pub fn exact_text(&mut self, text: Option<&str>) -> &mut Self {
        self.value(text.map(escape_cell).unwrap_or_default())
    }

    /// Writes a number, or an empty cell if it is not finite.
    pub fn number(&mut self, number: f64) -> &mut Self {
        // A sum such as 12.79999999999997 is off by the rounding of its terms, and stands for the short number beside it.
        let short = (number * 1e6).round() / 1e6;
        let number = if (short - number).abs() <= 1e-13 * number.abs() { short } else { number };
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
    /// Each parameter's index in the schema, and its key.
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

    /// Writes the level's cells. A level from a file may lack some values, whose cells stay empty.
    pub fn cells<'l>(&self, line: &'l mut Line, level: &Level) -> &'l mut Line {
        for &(index, key) in &self.params {
            match level.params.get_with_hint(index, key) {
                Some(ParamValue::Choice(name)) => line.text(name),
                Some(value) => line.value(value),
                None => line.value(""),
            };
        }
        let metric =
            |&(index, key): &(usize, &str)| level.metrics.get_with_hint(index, key).copied().unwrap_or(f64::NAN);
        self.metrics.iter().map(metric).fold(line, Line::number)
    }
}

/// A writer of CSV with a row for each play, by a bot or a person.
pub struct PlayRows<'a> {
    info: &'a PlayInfo,
    level: LevelColumns<'a>,
    /// The value of the `rules` column, which only a recipe with a director has.
    rules: Option<String>,
}

impl<'a> PlayRows<'a> {
    /// The column that says which tables a play was under, so that a director that learns from it can go stale.
    pub const RULES: &'static str = "rules";
    /// This prefix keeps a spreadsheet from reading a fingerprint as a number.
    pub const RULES_PREFIX: &'static str = "rules-";

    pub fn new(recipe: &'a Recipe, info: &'a PlayInfo) -> Self {
        let level = LevelColumns::new(recipe.schema(), |key| info.find_column(key).is_some());
        Self {
            info,
            level,
            rules: recipe.director().map(|_| format!("{}{}", Self::RULES_PREFIX, recipe.rules_fingerprint())),
        }
    }

    /// Creates a writer for plays of the kind's own game, as people and campaigns make them in spite of a simulator.
    pub fn of_own_game(recipe: &'a Recipe) -> Result<Self, Problem> {
        let info = recipe.schema().own_play().ok_or_else(|| recipe.schema().not_played())?;
        Ok(Self { rules: Self::rules_of(recipe), ..Self::new(recipe, info) })
    }

    fn rules_of(recipe: &Recipe) -> Option<String> {
        recipe.director().map(|_| format!("{}{}", Self::RULES_PREFIX, Game::fingerprint(recipe.tables())))
    }

    pub fn header(&self) -> Vec<u8> {
        self.header_after(Line::default())
    }

    /// Appends the headings to those that the caller has put in `line`.
    pub fn header_after(&self, mut line: Line) -> Vec<u8> {
        let keys =
            ["id", "seed", "player", "run"].into_iter().chain(self.info.columns.iter().map(|column| &*column.key));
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
        let line = self.cells(Line::default(), &play.level, &play.player, play.run, &play.results_for(self.info));
        // In a campaign the tables hold the gun and the upgrades that the player had by then.
        let rules = Self::rules_of(&play.recipe).map(|rules| if play.pick.is_none() { rules } else { String::new() });
        Self::finish(line, rules.as_deref())
    }
}

/// The numbers behind a plot, as CSV.
#[derive(Clone)]
pub struct PlotData(pub Vec<u8>);

impl PlotData {
    pub fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut line = Line::default();
        headings.into_iter().fold(&mut line, |line, heading| line.text(heading.as_ref()));
        Self(line.finish())
    }

    /// Appends a row that has `names` and then `numbers`.
    pub fn and(mut self, names: &[&str], numbers: impl IntoIterator<Item = f64>) -> Self {
        let mut line = Line::default();
        numbers.into_iter().fold(names.iter().copied().fold(&mut line, Line::text), Line::number);
        self.0.extend(line.finish());
        self
    }
}
