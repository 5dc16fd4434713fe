//! The paired plays in which a kind measures what each row of a table is worth.
//!
//! A contest is played in rounds, one for each seed. Within a round every row meets the same situations with the same
//! luck, and rounds are independent, so they are the samples that the statistics rest on.

use super::{Cancel, Error, Generator, Metric, Span, Tables};

/// A table whose rows can be weighed against each other, and what the figures mean.
#[derive(Clone, Debug)]
pub struct ContestInfo {
    /// The key of the table.
    pub table: String,
    /// A row's strength for its cost. Its mean is about 0 for a row that does nothing. Its help says how
    /// it is measured.
    pub strength: Metric,
    /// The most that a strength can be, if there is such a limit.
    pub ceiling: Option<f64>,
    /// The result of play whose change is reported when a row is taken away. Its help says how.
    pub outcome: Metric,
    /// The column that holds a row's cost, or `None` if every row costs the same.
    pub cost_column: Option<&'static str>,
    /// What each row is also measured against, one at a time, to find what counters it.
    pub opponents: Vec<String>,
    /// The noun for one opponent, such as "tower".
    pub opponent_noun: &'static str,
    /// How each row of the table takes part.
    pub entries: Vec<Entrant>,
    /// The columns that rebalancing moves unless the designer picks others.
    pub levers: Vec<String>,
    /// The bounds that rebalancing keeps within, because a row past them would drop out of the game.
    pub bounds: Vec<ColumnBounds>,
    /// The number of rounds that is played by default.
    pub rounds: u32,
    /// Sentences about what stands in for something that the recipe lacks.
    pub notes: Vec<String>,
}

/// How a row takes part in a contest. A reason is a clause such as "its weight is 0".
#[derive(Clone, Debug, PartialEq)]
pub enum Entrant {
    Plays,
    /// The row is measured, but cannot come up in the recipe's levels.
    NeverAppears(String),
    /// The row is not meant to be level with the others, so it is neither judged nor rebalanced.
    SitsOut(String),
}

#[derive(Clone, Copy, Debug)]
pub struct ColumnBounds {
    pub column: &'static str,
    pub within: Span,
}

/// What a generator is given to play one round.
pub struct Round<'a, G: Generator> {
    /// The key of the table whose rows are measured.
    pub table: &'a str,
    /// The tables that the generator was made from.
    pub tables: &'a Tables,
    pub seed: u32,
    /// The first values that the seed draws from the recipe.
    pub params: &'a G::Params,
    pub pins: &'a [G::Pin],
    /// Generates the recipe's level for the seed.
    pub level: &'a dyn Fn() -> Result<G::Content, Error>,
    pub depth: Depth,
    /// The rows whose verdicts are settled. A kind whose plays are costly may give them a strength of NaN, unplayed.
    pub settled: &'a [usize],
    pub cancel: &'a Cancel,
}

/// How much a round measures. The strengths are the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    StrengthOnly,
    Full,
}

/// The results of one round.
#[derive(Clone, Debug, Default)]
pub struct Scores {
    /// There is one for each row of the table.
    pub rows: Vec<RowScore>,
    /// The number of battles or plays that the round took.
    pub plays: usize,
    /// Whether every strength is a share of plays that were either won or lost.
    pub are_win_rates: bool,
}

#[derive(Clone, Debug, Default)]
pub struct RowScore {
    pub strength: f64,
    /// The outcome without the row less the outcome with it, or `None` if that was not measured.
    pub when_removed: Option<f64>,
    /// The row's strength against each of [`ContestInfo::opponents`]. It is empty unless the depth is full.
    pub against: Vec<f64>,
    /// Why the row could not be played in this round. Its strength is then NaN.
    pub failure: Option<String>,
}
