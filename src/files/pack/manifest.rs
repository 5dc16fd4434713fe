//! The list of a pack's files, with a checksum for each.

use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::catalog::Kind;
use crate::files::header::{Header, Holds};
use crate::files::text::{self, read_bytes};
use crate::recipe::{Error, Problem, choices};

pub(in crate::files) const MANIFEST: &str = "pack.ron";

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pack", deny_unknown_fields)]
pub(super) struct Manifest {
    pub format: u64,
    pub name: String,
    pub version: String,
    pub files: Vec<Entry>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename = "File", deny_unknown_fields)]
pub(super) struct Entry {
    /// From the pack's folder, with `/` between its parts.
    pub path: String,
    pub holds: Part,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// Of the level, or of the recipe that it belongs to.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub sha256: String,
}

choices! {
    pub(super) enum Part {
        Level = "level",
        Preview = "preview",
        Map = "map",
        Recipe = "recipe",
        Table = "table",
        Director = "director",
        WaveDirector = "wave_director",
        Vectors = "vectors",
        Campaign = "campaign",
        Other = "other",
    }
}

pub(super) fn checksum(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

impl Manifest {
    pub fn load(path: &Path) -> Result<Self, Error> {
        text::read(path, |text| {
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
        })
    }
}

impl Entry {
    /// Refuses a file that a link puts outside the pack.
    pub fn stays_in(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(&self.path);
        let real = |path: &Path| path.canonicalize().map_err(|error| Error::from(Problem::Read(error)).in_file(path));
        match real(&path)?.starts_with(real(&folder.join("."))?) && path.is_file() {
            true => Ok(()),
            false => Err(Error::invalid("this is no plain file inside the pack").in_file(&path)),
        }
    }

    pub fn read(&self, folder: &Path) -> Result<Vec<u8>, Error> {
        self.stays_in(folder)?;
        let path = folder.join(&self.path);
        Some(read_bytes(&path)?).filter(|bytes| checksum(bytes) == self.sha256).ok_or_else(|| {
            Error::invalid(
                "its checksum is not the manifest's: it was changed, or an export was cut short. Export the pack again",
            )
            .in_file(&path)
        })
    }
}
