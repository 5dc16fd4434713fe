//! What each row of a table is worth, and the smallest changes that make the rows level. Nothing here knows a kind.

mod counters;
mod estimate;
mod keeper;
mod levelling;
mod lever;
mod ratios;
mod rebalance;
mod round_plan;
mod rounds;
#[cfg(test)]
mod tests;
mod verdict;
mod weigh;
mod worth;

pub use self::counters::Counter;
pub use self::estimate::{ERROR_RATE, Estimate};
pub use self::keeper::KeptTarget;
pub use self::rebalance::{CellChange, RebalanceRequest, Rebalanced, Stage, rebalance};
pub use self::rounds::find_contest;
pub use self::verdict::{FAIR_BAND, Verdict};
pub use self::worth::{RowWorth, Worth, WorthRequest};
