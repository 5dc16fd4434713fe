//! A first look at a file: what it holds, and whether this release can read it.

use std::fmt;

use serde::de::{Error as _, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{Error, Problem};

/// The version of every file that this release writes, and the newest that it reads.
pub const FORMAT: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Recipe,
    Level,
    Project,
    Table,
    Play,
    Model,
    RatingModel,
    WaveDirector,
    Ratings,
    Pack,
    Campaign,
}

impl fmt::Display for Holds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Recipe => "a recipe",
            Self::Level => "a level",
            Self::Project => "a project",
            Self::Table => "a table",
            Self::Play => "a play",
            Self::Model => "a director's model",
            Self::RatingModel => "a rating model",
            Self::WaveDirector => "a wave director",
            Self::Ratings => "a level's ratings",
            Self::Pack => "a pack's manifest",
            Self::Campaign => "a pack's campaign",
        })
    }
}

/// The header is read before the rest, since a newer file may have fields and kinds that this release lacks.
pub struct Header {
    format: Option<u64>,
    pub kind: Option<String>,
    pub holds: Holds,
}

impl Header {
    /// A missing `format` is left to the full reading, which can tell it from a misspelt one.
    pub fn check_format(&self) -> Result<(), Error> {
        match self.format {
            Some(0) => {
                Err(Problem::NotAllowed { key: "format".into(), found: "0".into(), allowed: FORMAT.to_string() }.into())
            }
            Some(found) if found > FORMAT => Err(Problem::NewerFormat { found, supported: FORMAT }.into()),
            _ => Ok(()),
        }
    }

    pub fn expect(&self, wanted: Holds) -> Result<(), Error> {
        self.check_format()?;
        if self.holds != wanted {
            return Err(Error::invalid(format!("this is {}, where {wanted} is needed", self.holds)));
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Header {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Fields;
        impl<'de> Visitor<'de> for Fields {
            type Value = Header;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a Levelwright file, which has a `format` field")
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Header, A::Error> {
                let mut header = Header { format: None, kind: None, holds: Holds::Recipe };
                while let Some(key) = map.next_key::<String>()? {
                    header.holds = match key.as_str() {
                        "content" | "id" => Holds::Level,
                        "files" => Holds::Pack,
                        "campaign" => Holds::Campaign,
                        "tape" => Holds::Play,
                        "ratings" => Holds::Ratings,
                        "recipes" => Holds::Project,
                        "rows" | "table" => Holds::Table,
                        _ => header.holds,
                    };
                    let in_field = |error| A::Error::custom(format!("`{key}`: {error}"));
                    match key.as_str() {
                        "format" => header.format = Some(map.next_value().map_err(in_field)?),
                        "kind" => header.kind = Some(map.next_value().map_err(in_field)?),
                        "model" => {
                            header.holds = match map.next_value::<String>().map_err(in_field)?.to_lowercase().as_str() {
                                "rating" => Holds::RatingModel,
                                "waves" => Holds::WaveDirector,
                                _ => Holds::Model,
                            };
                        }
                        _ => drop(map.next_value::<IgnoredAny>()?),
                    }
                }
                Ok(header)
            }
        }
        deserializer.deserialize_any(Fields)
    }
}
