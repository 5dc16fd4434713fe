//! A file's text, and errors that point into it.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;
use std::marker::PhantomData;
use std::path::Path;

use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::de::{DeserializeOwned, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Error, Location, Problem};

pub const MAX_FILE_BYTES: u64 = 256 << 20;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || {
        let file = std::fs::File::open(path).map_err(Problem::Read)?;
        let mut bytes = Vec::new();
        // A pipe or a device has no length, so the limit holds while reading too.
        let length = file.metadata().map_err(Problem::Read)?.len();
        if length > MAX_FILE_BYTES
            || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(Problem::Read)? as u64 > MAX_FILE_BYTES
        {
            return Err(Problem::Invalid(format!("the file is past the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        Ok(bytes)
    };
    read().map_err(|problem| Error::from(problem).in_file(path))
}

/// Reads the file at `path` with `parse`, and names the file in any error.
pub fn read<T>(path: &Path, parse: impl FnOnce(&Text) -> Result<T, Error>) -> Result<T, Error> {
    parse_bytes(&read_bytes(path)?, path, parse)
}

pub fn parse_bytes<T>(bytes: &[u8], path: &Path, parse: impl FnOnce(&Text) -> Result<T, Error>) -> Result<T, Error> {
    Text::decode(bytes).and_then(|text| parse(&text)).map_err(|error| error.in_file(path))
}

pub struct Text<'a>(Cow<'a, str>);

impl<'a> Text<'a> {
    /// Decodes the bytes as UTF-8, unless a byte-order mark names another encoding.
    pub fn decode(bytes: &'a [u8]) -> Result<Self, Error> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let text = Self(text);
        match text.0.find(char::REPLACEMENT_CHARACTER) {
            Some(offset) if malformed => {
                Err(text.error_at(&text.0[offset..], Error::invalid("this is not UTF-8 text; save the file as UTF-8")))
            }
            _ if text.0.trim().is_empty() => Err(Error::invalid("the file is empty")),
            _ => Ok(text),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn ron<'de, T: Deserialize<'de>>(&'de self) -> Result<T, Error> {
        ron_options().from_str(&self.0).map_err(|error| {
            // A syntax error is the real cause, wherever the typed parse happened to stop.
            let syntax = ron_options().from_str::<IgnoredAny>(&self.0).err();
            let end = self.location(self.0.len());
            let problem = match syntax.as_ref().unwrap_or(&error).code.clone() {
                ron::Error::Eof => return cut_short().at(end),
                _ if syntax.as_ref().is_some_and(|syntax| location(syntax.span.end) == end) => {
                    return cut_short().at(end);
                }
                ron::Error::ExpectedStringEnd => {
                    Problem::Invalid("a text has no closing quote; the file may be cut short".to_owned())
                }
                other => problem_of(other),
            };
            Error::from(problem).at(location(syntax.unwrap_or(error).span.start))
        })
    }

    /// Reads a part of this text whose type was not known at the first reading.
    pub fn ron_part<'de, T>(
        &self,
        part: &'de RawValue,
        read: impl FnOnce(&mut ron::Deserializer<'de>) -> ron::Result<T>,
    ) -> Result<T, Error> {
        let written = part.trim().get_ron();
        let refuse = |rest: &str, error: ron::Error| self.error_at(rest, problem_of(error));
        let mut deserializer = ron::Deserializer::from_str_with_options(written, &ron_options())
            .map_err(|error| refuse(written, error.code))?;
        read(&mut deserializer).map_err(|error| {
            refuse(Some(deserializer.remainder()).filter(|rest| !rest.is_empty()).unwrap_or(written), error)
        })
    }

    /// Parses every JSON value in the text, one after another.
    pub fn json_values<T: DeserializeOwned>(&self) -> Result<Vec<T>, Error> {
        self.parse_json().map_err(|error| {
            let error = self.parse_json::<IgnoredAny>().err().unwrap_or(error);
            let end = self.location(self.0.len());
            if error.is_eof()
                || error.is_io()
                || error.is_syntax() && error.line() == end.line && error.column() + 1 >= end.column
            {
                return cut_short().at(end);
            }
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            Error::invalid(cause).at(Location { line: error.line(), column: error.column().max(1) })
        })
    }

    fn parse_json<T: DeserializeOwned>(&self) -> serde_json::Result<Vec<T>> {
        let stripped = std::io::BufReader::new(json_comments::StripComments::new(self.0.as_bytes()));
        serde_json::Deserializer::from_reader(stripped).into_iter().collect()
    }

    /// Gives an error the location of `part`, if `part` is a slice of this text.
    pub fn error_at(&self, part: &str, error: impl Into<Error>) -> Error {
        match part.as_ptr().addr().checked_sub(self.0.as_ptr().addr()) {
            Some(offset) if offset < self.0.len() => error.into().at(self.location(offset)),
            _ => error.into(),
        }
    }

    fn location(&self, offset: usize) -> Location {
        Location::of(&self.0, offset)
    }
}

fn location(at: ron::error::Position) -> Location {
    Location { line: at.line, column: at.col }
}

fn problem_of(error: ron::Error) -> Problem {
    match error {
        ron::Error::NoSuchStructField { expected, found, .. } => {
            Problem::unknown("field", &found, expected.iter().copied())
        }
        ron::Error::DuplicateStructField { field, .. } => Problem::duplicate("field", field),
        ron::Error::MissingStructField { field, .. } => Problem::Invalid(format!("the field `{field}` is missing")),
        ron::Error::Message(message) => Problem::Invalid(message),
        other => Problem::Invalid(format!("not valid here: {other}")),
    }
}

fn cut_short() -> Error {
    Error::invalid("the file ends too soon: it is cut short, or a bracket is not closed")
}

pub fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Writes RON with one item on each line, down to `depth` levels of nesting.
pub fn pretty_ron(value: &impl Serialize, depth: usize) -> String {
    let config = ron::ser::PrettyConfig::new().depth_limit(depth).new_line("\n");
    ron_options().to_string_pretty(value, config).expect("our files are plain data") + "\n"
}

/// A RON map or struct whose keys depend on the kind, with its keys as slices of the text, so that
/// an error found later can still point at its line.
pub struct Entries<'a, T = &'a RawValue>(pub Vec<(Cow<'a, str>, T)>);

impl<T> Default for Entries<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Entries<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

        struct AnyMap<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for AnyMap<T> {
            type Value = Vec<(Cow<'de, str>, T)>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("keys with their values, as in {\"key\": 1}")
            }
            fn visit_unit<E>(self) -> Result<Self::Value, E> {
                Ok(Vec::new())
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut entries = Vec::new();
                while let Some((Key(key), value)) = map.next_entry()? {
                    entries.push((key, value));
                }
                Ok(entries)
            }
        }
        deserializer.deserialize_any(AnyMap(PhantomData)).map(Self)
    }
}

impl<T> Entries<'_, T> {
    /// Pairs each value with the index that `find` gives its key. Two keys with the same index are an error.
    pub fn resolve(
        &self,
        text: &Text,
        find: impl Fn(&str) -> Result<usize, Problem>,
    ) -> Result<Vec<(usize, &T)>, Error> {
        let mut resolved: Vec<(usize, &T)> = Vec::new();
        for (key, value) in &self.0 {
            let index = find(key).map_err(|problem| text.error_at(key, problem))?;
            if resolved.iter().any(|&(earlier, _)| earlier == index) {
                return Err(text.error_at(key, Problem::duplicate("key", key.to_string())));
            }
            resolved.push((index, value));
        }
        Ok(resolved)
    }
}
