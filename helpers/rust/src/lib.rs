//! Connects a Rust generator or game to Levelwright.
//!
//! ```no_run
//! use levelwright_connect::{Outcome, Request, json, serve};
//!
//! fn generate(request: Request) -> Outcome {
//!     let side: u32 = request.param("side")?;
//!     Ok(json!({"metrics": {"area": side * side}}))
//! }
//!
//! fn main() -> std::io::Result<()> {
//!     let description = json!({
//!         "name": "squares",
//!         "params": [{"key": "side", "type": "int", "min": 1, "max": 9}],
//!         "metrics": [{"key": "area"}],
//!     });
//!     serve(description, Some(&generate), None)
//! }
//! ```

use std::error::Error;
use std::io::{self, BufRead, Write};
use std::panic::{self, AssertUnwindSafe};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Map;
pub use serde_json::{Value, json};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const GAME_ERROR: i32 = -32000;

/// Answers Levelwright's requests until standard input closes.
///
/// `generate` returns `metrics` and perhaps `content`, `tiles` and `image`, or else `rejected`. `play` returns
/// `results`. An error or a panic fails only the request that caused it, unless the build aborts on panics.
///
/// # Errors
///
/// Fails if the description is not an object, or if standard input or output breaks.
pub fn serve(mut description: Value, generate: Option<Handler>, play: Option<Handler>) -> io::Result<()> {
    let fields = description.as_object_mut().ok_or_else(|| io::Error::other("the description must be an object"))?;
    fields.insert("protocol".into(), 1.into());

    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if line.is_empty() {
            continue;
        }
        if let Some(answer) = answer(line, &description, generate, play) {
            // The lock keeps other threads' prints out, and the first line feed ends any unfinished `print!`.
            let mut output = io::stdout().lock();
            output.write_all(format!("\n{answer}\n").as_bytes())?;
            output.flush()?;
        }
    }
    Ok(())
}

/// A function or closure that answers `generate` or `play`.
pub type Handler<'a> = &'a dyn Fn(Request) -> Outcome;

/// A handler's result, or the reason why it has none.
pub type Outcome = Result<Value, Box<dyn Error>>;

/// What Levelwright asks for. Only `play` is given `run`, `player` and `content`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// All of a level's randomness must come from this.
    pub seed: u32,
    /// The number of this play. All of a play's randomness must come from it and `seed`.
    pub run: u64,
    /// One of the description's `players`.
    pub player: String,
    /// A value for each of the description's `params`.
    pub params: Map<String, Value>,
    /// A list of rows for each of the description's `tables`.
    pub tables: Map<String, Value>,
    /// The level to play.
    pub content: Value,
}

impl Request {
    /// Reads a parameter, or says which one is missing or has the wrong type.
    pub fn param<T: DeserializeOwned>(&self, key: &str) -> Result<T, String> {
        read(&self.params, "parameter", key)
    }

    /// Reads a table's rows. Each has a `name` and a field for each column.
    pub fn table<Row: DeserializeOwned>(&self, key: &str) -> Result<Vec<Row>, String> {
        read(&self.tables, "table", key)
    }
}

fn read<T: DeserializeOwned>(values: &Map<String, Value>, noun: &str, key: &str) -> Result<T, String> {
    let value = values.get(key).ok_or_else(|| format!("the {noun} {key} is missing"))?;
    T::deserialize(value).map_err(|error| format!("the {noun} {key}: {error}"))
}

fn answer(line: &[u8], description: &Value, generate: Option<Handler>, play: Option<Handler>) -> Option<Value> {
    let request: Value = match serde_json::from_slice(line) {
        Ok(request) => request,
        Err(error) => return Some(failure(&Value::Null, PARSE_ERROR, &format!("the request is not JSON: {error}"))),
    };
    let Some(method) = request["method"].as_str() else {
        return Some(failure(&Value::Null, INVALID_REQUEST, "the request has no method"));
    };
    // JSON-RPC forbids an answer to a notification.
    let id = request.get("id")?;

    let outcome = match (method, generate, play) {
        ("describe", _, _) => Ok(description.clone()),
        ("generate", Some(handler), _) | ("play", _, Some(handler)) => call(handler, &request["params"]),
        _ => return Some(failure(id, METHOD_NOT_FOUND, &format!("this program has no method {method}"))),
    };
    Some(match outcome {
        Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
        Err(error) => {
            eprintln!("{method} failed: {error:?}");
            failure(id, GAME_ERROR, &error.to_string())
        }
    })
}

fn call(handler: Handler, params: &Value) -> Outcome {
    let request = Request::deserialize(params)?;
    let result = panic::catch_unwind(AssertUnwindSafe(|| handler(request))).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        format!("panicked: {}", message.unwrap_or("no message"))
    })??;
    if !result.is_object() {
        return Err("the result must be an object".into());
    }

    // By now serde_json has turned any NaN or infinity into null, which is never a valid measurement.
    for group in ["metrics", "results"] {
        if let Some((key, _)) = result[group].as_object().into_iter().flatten().find(|(_, value)| value.is_null()) {
            return Err(format!("{group}.{key} is NaN, infinite or None, and must be a finite number").into());
        }
    }
    Ok(result)
}

fn failure(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}
