//! The list of a pack's files, with a checksum for each.

use std::path::Path;

use levelwright_core::files::header::{Header, Holds};
use levelwright_core::files::text::{self, Text, read_bytes};
use levelwright_core::{Error, Problem, choices};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Kind, LevelId};

pub const MANIFEST: &str = "pack.ron";

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Pack", deny_unknown_fields)]
pub struct Manifest {
    pub format: u64,
    pub name: String,
    pub version: String,
    pub files: Vec<Entry>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "File", deny_unknown_fields)]
pub struct Entry {
    /// The path from the pack's folder, with `/` between its parts.
    pub path: String,
    pub holds: Part,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// The level's id, which unlike its name never changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<LevelId>,
    /// The name of the level, or of the recipe that the file belongs to.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub sha256: String,
}

choices! {
    pub enum Part {
        Level = "level",
        Preview = "preview",
        Map = "map",
        Recipe = "recipe",
        Table = "table",
        Director = "director",
        WaveDirector = "wave_director",
        Vectors = "vectors",
        Campaign = "campaign",
        Schema = "schema",
        Other = "other",
    }
}

pub fn checksum(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

impl Manifest {
    pub fn load(path: &Path) -> Result<Self, Error> {
        text::read(path, Self::read)
    }

    pub fn read(text: &Text) -> Result<Self, Error> {
        text.ron::<Header>()?.expect(Holds::Pack)?;
        let manifest: Self = text.ron()?;
        let is_plain = |part: &str| {
            part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
                && !part.is_empty()
                && !part.ends_with('.')
        };
        match manifest.files.iter().find(|entry| !entry.path.split('/').all(is_plain)) {
            Some(Entry { path, .. }) => {
                Err(Error::invalid(format!("the path `{path}` is not a plain one inside the pack")))
            }
            None => Ok(manifest),
        }
    }
}

/// Reads a file of the pack, and refuses one that a symbolic link puts outside the pack.
pub fn read_inside(folder: &Path, path: &str) -> Result<Vec<u8>, Error> {
    let path = folder.join(path);
    let real = |path: &Path| path.canonicalize().map_err(|error| Error::from(Problem::Read(error)).in_file(path));
    match real(&path)?.starts_with(real(&folder.join("."))?) && path.is_file() {
        true => read_bytes(&path),
        false => Err(Error::invalid("this is no plain file inside the pack").in_file(&path)),
    }
}

impl Entry {
    pub fn read(&self, folder: &Path) -> Result<Vec<u8>, Error> {
        self.validate(read_inside(folder, &self.path)?).map_err(|error| error.in_file(&folder.join(&self.path)))
    }

    /// Refuses bytes other than those that were exported.
    pub fn validate(&self, bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
        Some(bytes).filter(|bytes| checksum(bytes) == self.sha256).ok_or_else(|| {
            Error::invalid(
                "its checksum is not the manifest's: it was changed, or an export was cut short. Export the pack again",
            )
        })
    }
}
