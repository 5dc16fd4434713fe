//! Reads a program's answers to `generate` and `play`. An error is a clause that says what is wrong with the answer.

use std::collections::BTreeMap;

use levelwright_core::Metric;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::{Description, External, Method};

/// Our files can hold JSON up to this depth.
const MAX_NESTING: usize = 32;
/// Sums and squares of larger numbers would overflow.
const MAX_SIZE: f64 = 1e30;
const MAX_TILES_ACROSS: usize = 2048;

pub enum Generated {
    /// The content has no origin yet.
    Level(External),
    Rejected(String),
}

impl Description {
    pub fn validate(&self, method: Method, result: &Json) -> Result<(), String> {
        match method {
            Method::Generate => self.read_generated(result).map(drop),
            Method::Play { .. } => self.read_results(result).map(drop),
        }
    }

    pub fn read_generated(&self, result: &Json) -> Result<Generated, String> {
        match &result["rejected"] {
            _ if !result.is_object() => return Err("its `result` is no object".to_owned()),
            Json::Null | Json::Bool(false) => {}
            Json::String(reason) => return Ok(Generated::Rejected(reason.replace(char::is_control, " "))),
            _ => return Ok(Generated::Rejected("it gives no reason".to_owned())),
        }
        let metrics = read_numbers(result, "metrics", &self.metrics)?;
        let tiles = Option::<Vec<String>>::deserialize(&result["tiles"]);
        let image = Option::<String>::deserialize(&result["image"]);
        let content = External {
            data: result["content"].clone(),
            tiles: tiles.map_err(|_| "its `tiles` must be a list with a string for each row")?.unwrap_or_default(),
            image: image
                .map_err(|_| "its `image` must be a string, with a PNG in base64")?
                .filter(|text| !text.is_empty()),
            measured: self.metrics.iter().map(|metric| metric.key.clone()).zip(metrics).collect::<BTreeMap<_, _>>(),
            ..External::default()
        };
        content.within_limits().map(Generated::Level)
    }

    /// Returns one number for each of the described results.
    pub fn read_results(&self, result: &Json) -> Result<Vec<f64>, String> {
        read_numbers(result, "results", &self.results)
    }
}

fn read_numbers(result: &Json, field: &str, wanted: &[Metric]) -> Result<Vec<f64>, String> {
    let read = |Metric { key, .. }: &Metric| match result[field].get(key) {
        None if !result[field].is_object() => Err(format!("it has no object `{field}`")),
        None => Err(format!("its `{field}` lack `{key}`")),
        Some(&Json::Bool(flag)) => Ok(f64::from(flag)),
        Some(Json::Null) => {
            Err(format!("`{key}` is null, which is how some languages write NaN, where a number is needed"))
        }
        Some(other) if other.as_f64().is_some_and(|number| number.abs() > MAX_SIZE) => {
            Err(format!("`{key}` is past the limit of {MAX_SIZE:e}"))
        }
        // Adding zero turns -0 into 0, which is what a file would give back.
        Some(other) => other
            .as_f64()
            .map(|number| number + 0.0)
            .ok_or_else(|| format!("`{key}` is {:.40}, where a number is needed", other.to_string())),
    };
    wanted.iter().map(read).collect()
}

impl External {
    pub(crate) fn within_limits(mut self) -> Result<Self, String> {
        validate_nesting("its content", &self.data)?;
        if self.tiles.len() > MAX_TILES_ACROSS || self.tiles.iter().any(|row| row.chars().count() > MAX_TILES_ACROSS) {
            return Err(format!("its `tiles` are past the limit of {MAX_TILES_ACROSS} across or down"));
        }
        // A level's id must not depend on whether some crate has made serde_json keep the order of fields.
        self.data.sort_all_objects();
        Ok(self)
    }
}

pub(crate) fn validate_nesting(what: &str, json: &Json) -> Result<(), String> {
    fn depth(json: &Json) -> usize {
        match json {
            Json::Array(entries) => 1 + entries.iter().map(depth).max().unwrap_or(0),
            Json::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }
    if depth(json) > MAX_NESTING {
        Err(format!("{what} is past the limit of {MAX_NESTING} levels of nesting"))
    } else {
        Ok(())
    }
}
