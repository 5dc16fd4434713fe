//! Reads and cleans people's ratings of any kind of level, and fits a model to them.

mod cleaning;
mod columns;
mod import;
mod study;

pub use cleaning::Rule;
pub use import::{Imported, LevelSource, import, to_csv};
pub use study::{Findings, LevelMean, Options, Study};

/// The column that holds ratings. Any other target is neither cleaned nor normalised.
pub const RATING: &str = "rating";

/// One row of a survey.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Response {
    /// Players and levels are numbered from 0.
    player: u32,
    level: u32,
    /// The index of the row of inputs that goes with this response.
    case: u32,
    value: f64,
    is_skipped: bool,
}

/// Assigns numbers from 0 to names in order of first appearance, ignoring letter case.
#[derive(Default)]
struct Numbering(std::collections::HashMap<String, u32>);

impl Numbering {
    fn of(&mut self, name: &str) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(name.to_lowercase()).or_insert(next)
    }
}

/// Formats a note such as "3 rows were left out because …, first in row 7".
fn left_out(rows: usize, cause: &str, first: usize) -> String {
    format!("{rows} {} left out because {cause}, first in row {first}", if rows == 1 { "row was" } else { "rows were" })
}
