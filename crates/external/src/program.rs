//! What a recipe stores of its program, and the interface through which that program is asked.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use levelwright_core::files::text::Text;
use levelwright_core::{Cancel, Error, KindInputs, Problem, Tables};
use ron::value::RawValue;
use serde::Deserialize;
use serde::ser::SerializeStruct;
use serde_json::Value as Json;

use crate::{Description, tables};

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// The executable and its arguments. No shell reads them.
    pub command: Vec<String>,
    /// The path from the recipe's own folder to the one that the command runs in. It is empty if they are the same.
    pub folder: String,
    /// How long an answer may take.
    pub timeout: Duration,
    /// Whether the same request always gets the same answer. If not, nothing is cached or paired.
    pub is_repeatable: bool,
    pub description: Arc<Description>,
    /// This is `None` in a game, which can therefore run nothing.
    pub site: Option<Site>,
}

/// Where a recipe was read from, and what runs its program.
#[derive(Clone)]
pub struct Site {
    /// The folder of the recipe's file.
    pub home: PathBuf,
    pub host: &'static dyn Host,
}

pub trait Host: Sync {
    /// Returns the result of a request, which [`Description::validate`] has passed.
    fn ask(&self, program: &Program, request: &Request, cancel: &Cancel) -> Result<Json, Problem>;
}

pub struct Request {
    pub method: Method,
    /// The request's `params`, as the text of a JSON object.
    pub params: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Generate,
    /// `player` is an index into the description's players.
    Play {
        player: usize,
    },
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Generate => "generate",
            Self::Play { .. } => "play",
        }
    }
}

impl Program {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
    const MAX_TIMEOUT_SECONDS: f64 = 86_400.0;

    pub fn timeout_of(seconds: f64) -> Result<Duration, Problem> {
        match seconds > 0.0 && seconds <= Self::MAX_TIMEOUT_SECONDS {
            true => Ok(Duration::from_secs_f64(seconds)),
            false => Err(Problem::NotAllowed {
                key: "timeout".into(),
                found: seconds.to_string(),
                allowed: format!("a number of seconds above 0, up to {}", Self::MAX_TIMEOUT_SECONDS),
            }),
        }
    }

    pub(crate) fn ask(&self, request: &Request, cancel: &Cancel) -> Result<Json, Problem> {
        let no_host = || {
            Problem::Invalid(format!(
                "this needs the program `{}`, and only Levelwright's editor and command line run programs",
                self.description.name
            ))
        };
        self.site.as_ref().ok_or_else(no_host)?.host.ask(self, request, cancel)
    }
}

impl Default for Program {
    fn default() -> Self {
        Self {
            command: Vec::new(),
            folder: String::new(),
            timeout: Self::DEFAULT_TIMEOUT,
            is_repeatable: true,
            description: Arc::default(),
            site: None,
        }
    }
}

impl KindInputs for Program {
    const KEYS: &'static [&'static str] = &["command", "folder", "timeout", "repeatable", "description"];
    const DECLARES_SCHEMA: bool = true;

    fn read(&mut self, key: &str, text: &Text, value: &RawValue) -> Result<(), Error> {
        fn part<'de, T: Deserialize<'de>>(text: &Text, value: &'de RawValue) -> Result<T, Error> {
            text.ron_part(value, |part| T::deserialize(part))
        }
        match key {
            "command" => {
                let no_list = r#"`command` takes a list of arguments, as in ["node", "caves.js"]"#;
                self.command = part(text, value).map_err(|_| Error::invalid(no_list))?;
            }
            "folder" => self.folder = part(text, value)?,
            "timeout" => self.timeout = Self::timeout_of(part(text, value)?)?,
            "repeatable" => self.is_repeatable = part(text, value)?,
            _ => self.description = Description::read(part(text, value)?).map_err(Error::invalid)?.into(),
        }
        Ok(())
    }

    fn write<S: SerializeStruct>(&self, fields: &mut S) -> Result<(), S::Error> {
        if !self.command.is_empty() {
            fields.serialize_field("command", &self.command)?;
        }
        if !self.folder.is_empty() {
            fields.serialize_field("folder", &self.folder)?;
        }
        if self.timeout != Self::DEFAULT_TIMEOUT {
            fields.serialize_field("timeout", &self.timeout.as_secs_f64())?;
        }
        if !self.is_repeatable {
            fields.serialize_field("repeatable", &false)?;
        }
        if !self.description.json.is_null() {
            fields.serialize_field("description", &self.description.json)?;
        }
        Ok(())
    }

    fn move_into_tables(&mut self, tables: &mut Tables) {
        *tables = tables::carried(tables, &self.description);
    }
}

impl PartialEq for Site {
    fn eq(&self, other: &Self) -> bool {
        self.home == other.home
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.home.fmt(f)
    }
}
