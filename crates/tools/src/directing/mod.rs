//! The director's tasks that the editor and the command line share: gathering plays, training on a sheet of them,
//! comparing bots with people and fitting them, and playing campaigns through.

mod against;
mod columns;
mod curve;
mod fitting;
mod ladders;
mod play_log;
mod plays;
mod preference;
mod runs;
mod training;

pub use against::{BotAgreement, against_people};
pub use columns::{Choices, default_inputs};
pub use curve::{CurveCheck, StageCheck, usual_span};
pub use fitting::{BotFit, BotsFit, Verdict, bots_table, fit_bots};
pub use ladders::{BotReport, LadderReport, Ladders, count_picks};
pub use play_log::{PlayLog, plays_under};
pub use plays::{sheet_of_bot_plays, sheet_of_logged_plays};
pub use preference::{Choice, Preference, Preferences};
pub use runs::{CampaignRunner, PartlyBuilt, Runs, StagePlay, carried_over, equipped, with_player_of};
pub use training::{Origin, Trained, train};
