//! What every kind is made of: parameters, values, metrics, tables, random streams and the
//! [`Generator`] trait. Nothing here knows a game.

mod cancel;
mod check;
mod colour;
mod contest;
mod declare;
mod error;
pub mod files;
pub mod formula;
#[cfg(feature = "schemars")]
pub mod generated;
mod generator;
mod icon;
mod inputs;
mod metric;
mod named;
mod names;
mod own_fields;
mod param;
mod play;
mod reroll;
mod schema;
mod settings;
mod simulation;
mod states;
mod stream;
mod table;
mod tables;
#[cfg(feature = "testing")]
pub mod testing;
mod value;
mod vector;

pub use cancel::{Budget, Cancel, Spending, Turn};
pub use check::{BuildError, Check, Checks, Rejected, Rejections};
pub use colour::Colour;
pub use contest::{ColumnBounds, ContestInfo, Depth, Entrant, Round, RowScore, Scores};
pub use declare::{Declaration, FromValue, Scope, Source, ToValues};
pub use error::{Error, ErrorKind, Hint, Location, Problem, find_name};
pub use generator::{Generator, KindInfo, LevelContent, PatchedFields};
pub use icon::Icon;
pub use inputs::{KindInputs, KindPin, NoPin, write_pins_and_inputs};
pub use levelwright_presets::File as PresetFile;
pub use metric::{Basis, Metric};
pub use named::Named;
pub use names::{NameList, NameVisitor, Reference, Rename, is_same_name, listed_names, without_not};
pub use own_fields::OwnFields;
pub use param::{Cell, Domain, Param, Suggestion};
pub use play::{Bots, Encounter, Harm, PlayInfo, PlaySeed, Played, PlayedMean, Tape, Team, Trail};
pub use reroll::reroll;
pub use schema::{Layer, PlayedFormula, Schema};
#[cfg(feature = "schemars")]
#[doc(hidden)]
pub use schemars;
pub use settings::{Lock, LockedBy, Settings};
pub use simulation::{Pace, Playable, Policy, Simulation, play_out};
pub use states::{Move, StateSpace};
pub use stream::{Key, Stream};
pub use table::{
    Affects, DefaultRow, FormulaVariable, Properties, Row, RowField, Rows, Table, TableSchema, TextColumn, TextKind,
};
pub use tables::{Entry, Tables};
pub use value::{ParamValue, Range, Span, Subset, Value, Values, rounded};
pub use vector::{PlaneMath, VectorMath, turn_towards};
