//! A program's answer to `describe`, checked and turned into parameters, tables and metrics.

mod differences;
mod field;
mod table;

use std::fmt;

use levelwright_core::{Basis, Metric, PlayInfo, is_same_name};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use self::field::Described;
pub(crate) use self::field::Field;
pub(crate) use self::table::DescribedTable;
use crate::answer::validate_nesting;

const PROTOCOL: f64 = 1.0;
const MAX_CONCURRENCY: f64 = 1024.0;
/// The most entries in any one list of a description, apart from a table's rows.
const MAX_ENTRIES: usize = 500;
/// The parameter that Levelwright adds, and sends as each request's `seed`.
pub(crate) const GAME_SEED: &str = "game_seed";
/// Our CSV files have these columns beside a program's parameters, metrics and results.
const RESERVED: [&str; 6] = [GAME_SEED, "seed", "id", "player", "run", "failure"];
/// The fields that a recipe stores. `concurrency` is not among them, as it belongs to the machine.
const STORED: [&str; 9] = ["protocol", "name", "version", "params", "tables", "metrics", "players", "results", "plays"];

#[derive(Default)]
pub struct Description {
    /// The stored fields, as the program wrote them.
    pub(crate) json: Json,
    pub name: String,
    /// The version is empty if the program gives none.
    pub version: String,
    pub concurrency: usize,
    pub(crate) params: Vec<Field>,
    pub(crate) tables: Vec<DescribedTable>,
    pub(crate) metrics: Vec<Metric>,
    pub players: Vec<String>,
    pub(crate) results: Vec<Metric>,
    /// The kinds of level that the program is a simulator for.
    pub plays: Vec<String>,
}

impl Description {
    /// Reads a description. The error is a clause that says what is wrong with it.
    pub fn read(mut json: Json) -> Result<Self, String> {
        validate_nesting("the description", &json)?;
        if !json.is_object() {
            return Err("the description must be an object with `protocol` and `name`".to_owned());
        }
        match json["protocol"].as_f64() {
            Some(PROTOCOL) => {}
            Some(other) => return Err(format!("it speaks protocol {other}, and this release speaks {PROTOCOL}")),
            None => return Err(format!("the description needs `\"protocol\": {PROTOCOL}`")),
        }
        let name = json["name"].as_str().filter(|name| is_one_line(name));
        let name = name.ok_or("the description needs a `name`, on one line")?.to_owned();
        let version = match &json["version"] {
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            other => other.to_string(),
        };
        let concurrency = Some(&json["concurrency"]).filter(|given| !given.is_null()).map_or(Some(1.0), Json::as_f64);
        let concurrency = concurrency.filter(|count| (1.0..=MAX_CONCURRENCY).contains(count));
        let concurrency = concurrency.ok_or(format!("`concurrency` must be a number from 1 to {MAX_CONCURRENCY}"))?;

        let metrics = |list, basis| entries(&json, list, |described: Described| described.into_metric(basis));
        let results = metrics("results", Basis::BotPlayed)?;
        let mut description = Self {
            params: entries(&json, "params", Field::param)?,
            tables: entries(&json, "tables", |table| DescribedTable::read(table, &results))?,
            metrics: metrics("metrics", Basis::Measured)?,
            players: entries(&json, "players", Ok)?,
            plays: entries(&json, "plays", Ok)?,
            concurrency: concurrency as usize,
            json: Json::Null,
            name,
            version,
            results,
        };
        description.validate_names()?;

        json.as_object_mut().into_iter().for_each(|fields| fields.retain(|key, _| STORED.contains(&key.as_str())));
        json.sort_all_objects();
        description.json = json;
        Ok(description)
    }

    fn validate_names(&self) -> Result<(), String> {
        let keys = |metrics: &[Metric]| metrics.iter().map(|metric| metric.key.clone()).collect::<Vec<_>>();
        validate_keys("params", self.params.iter().map(|param| &param.key), &RESERVED)?;
        validate_keys("metrics", &keys(&self.metrics), &RESERVED)?;
        validate_keys("results", &keys(&self.results), &RESERVED)?;
        validate_keys("tables", self.tables.iter().map(|table| &table.schema.key), &[])?;
        validate_keys("players", &self.players, &[PlayInfo::ALL_BOTS])?;
        if self.players.is_empty() != self.results.is_empty() {
            Err("`players` and `results` go together, and the description has only one of them".to_owned())
        } else if !self.plays.is_empty() && self.players.is_empty() {
            Err("a description with `plays` needs `players` and `results`".to_owned())
        } else {
            Ok(())
        }
    }

    /// Whether the program is asked to `generate`. If not, a level is just its values and tables.
    pub fn generates(&self) -> bool {
        !self.metrics.is_empty() || self.players.is_empty()
    }

    pub fn play_info(&self) -> Option<PlayInfo> {
        let info =
            || PlayInfo { bots: self.players.clone(), quickest: None, columns: self.results.clone(), headlines: &[] };
        (!self.players.is_empty()).then(info)
    }

    /// Returns the program's name with its version, as in "caves, version 3".
    pub fn title(&self) -> String {
        if self.version.is_empty() { self.name.clone() } else { format!("{}, version {}", self.name, self.version) }
    }

    /// Says what the program is and has, as in "a generator with 4 parameters and 3 metrics".
    pub fn summary(&self) -> String {
        let what = match &self.plays[..] {
            [] if self.generates() => "a generator".to_owned(),
            [] => "a game to balance".to_owned(),
            kinds => format!("a simulator for {} levels", kinds.join(" and ")),
        };
        let counts = [
            (self.params.len(), "parameter"),
            (self.tables.len(), "table"),
            (self.metrics.len(), "metric"),
            (self.players.len(), "player"),
            (self.results.len(), "result"),
        ];
        let counted = |(count, noun): (usize, &str)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let parts: Vec<String> = counts.into_iter().filter(|&(count, _)| count > 0).map(counted).collect();
        match &parts[..] {
            [] => what,
            [only] => format!("{what} with {only}"),
            [first @ .., last] => format!("{what} with {} and {last}", first.join(", ")),
        }
    }

    /// Returns the stored fields as JSON text, which is equal whenever two descriptions are.
    pub fn to_text(&self) -> String {
        self.json.to_string()
    }
}

impl PartialEq for Description {
    fn eq(&self, other: &Self) -> bool {
        self.json == other.json
    }
}

impl fmt::Debug for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.json, f)
    }
}

/// Reads each entry of one of an object's lists, which may be left out. An error names the entry.
fn entries<W: DeserializeOwned, T>(
    object: &Json,
    list: &str,
    read: impl Fn(W) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let entries = Option::<Vec<Json>>::deserialize(&object[list]).map_err(|_| format!("`{list}` must be a list"))?;
    let entries = entries.unwrap_or_default();
    if entries.len() > MAX_ENTRIES {
        return Err(format!("`{list}` is past the limit of {MAX_ENTRIES} entries"));
    }
    let read = |(index, entry): (usize, &Json)| {
        W::deserialize(entry).map_err(|error| error.to_string()).and_then(&read).map_err(|cause| {
            let name = entry.get("key").or(entry.get("name")).and_then(Json::as_str).filter(|name| is_one_line(name));
            format!("in `{list}`, {}: {cause}", name.map_or(format!("entry {}", index + 1), |name| format!("`{name}`")))
        })
    };
    entries.iter().enumerate().map(read).collect()
}

fn is_one_line(text: &str) -> bool {
    !text.trim().is_empty() && !text.contains(char::is_control)
}

fn validate_keys<'a>(list: &str, keys: impl IntoIterator<Item = &'a String>, reserved: &[&str]) -> Result<(), String> {
    let mut seen: Vec<&str> = Vec::new();
    for key in keys {
        if !is_one_line(key) || key.trim() != key {
            return Err(format!("in `{list}`, {key:?} is no name: it needs one line, with no space at either end"));
        } else if reserved.iter().any(|taken| is_same_name(taken, key)) {
            return Err(format!("in `{list}`, Levelwright uses the name `{key}` itself, so pick another"));
        } else if seen.iter().any(|earlier| is_same_name(earlier, key)) {
            return Err(format!("in `{list}`, `{key}` stands twice"));
        }
        seen.push(key);
    }
    Ok(())
}
