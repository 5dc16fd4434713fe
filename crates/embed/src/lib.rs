//! The runtime with JSON in and out. The C interface, the WebAssembly and the Godot extension only pass these calls
//! on, so every engine gets the same answers. `docs/engines.md` describes each answer.

pub mod director;
pub mod pack;
pub mod recipe;
#[cfg(test)]
mod types;

pub use levelwright_core::{Error, ErrorKind};
pub use levelwright_runtime::pack::{MANIFEST, Pack};
pub use levelwright_runtime::{LiveDirector, Recipe};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("an answer is plain data")
}

/// Reads an argument. `what` names it in an error.
fn parse<T: DeserializeOwned>(what: &str, json: &str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|error| Error::invalid(format!("cannot read the {what}: {error}")))
}
