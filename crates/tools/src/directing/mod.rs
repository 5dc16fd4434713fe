//! The director's tasks that the editor and the command line share: gathering plays, training on a sheet of them,
//! comparing bots with people, and playing campaigns through.

mod against;
mod columns;
mod ladders;
mod plays;
mod preference;
mod runs;
mod training;

pub use against::{BotAgreement, against_people};
pub use columns::{Choices, default_inputs};
pub use ladders::{BotReport, LadderReport, Ladders, count_picks};
pub use plays::{sheet_of_bot_plays, sheet_of_logged_plays};
pub use preference::{Choice, Preference, Preferences};
pub use runs::{CampaignRunner, Runs, StagePlay, carried_over, equipped};
pub use training::{Origin, Trained, train};
