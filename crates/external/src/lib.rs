//! The kind `external`: a studio's own generator or game, whose program says which parameters, tables and metrics it has.
//!
//! This crate words the requests and reads the answers. It starts no process: that takes a [`Host`], which only the
//! tools have.

mod answer;
mod content;
mod contest;
mod description;
mod generator;
mod program;
mod tables;

pub use answer::Generated;
pub use content::{External, Origin};
pub use description::Description;
pub use generator::ExternalGenerator;
pub use program::{Host, Method, Program, Request, Site};
