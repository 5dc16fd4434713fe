//! What every kind is made of: parameters, values, metrics, tables, random streams and the
//! [`Generator`] trait. Nothing here knows a game.

mod check;
mod declare;
mod error;
mod generator;
mod icon;
mod inputs;
mod metric;
mod named;
mod names;
mod param;
mod play;
mod reroll;
mod schema;
mod settings;
mod stream;
mod table;
mod value;
mod vector;

pub(crate) use check::{Check, Checks, Rejected, Rejections};
pub(crate) use declare::{Declaration, FromValue, Scope, Source, ToValues, choices, parameters};
pub use error::{Error, ErrorKind};
pub(crate) use error::{Hint, Location, Problem, find_name};
pub(crate) use generator::{About, Generator, LevelContent, PatchedFields};
pub(crate) use icon::Icon;
pub(crate) use inputs::{Entry, Inputs, OwnInputs};
pub(crate) use metric::{Basis, Metric, metrics};
pub(crate) use named::Named;
pub(crate) use names::{NameList, NameVisitor, Reference, Rename, is_same_name};
pub(crate) use param::{Domain, Param};
pub(crate) use play::{Bots, PlayAbout, Played, Tape, Trail, Turn};
pub(crate) use reroll::{Cancel, reroll};
pub(crate) use schema::{Layer, Schema};
pub(crate) use settings::{Lock, LockedBy, Settings};
pub(crate) use stream::{Key, Stream};
pub use table::Properties;
pub(crate) use table::{Affects, Row, Rows, Table, TableSchema, TextColumn};
pub use value::ParamValue;
pub(crate) use value::{Range, Span, Subset, Value, Values, rounded};
pub(crate) use vector::{PlaneMath, VectorMath, turn_towards};
