//! The formats that a level can be exported in. The editor and the command line share this list.

use std::path::Path;

use super::picture;
use crate::catalog::Level;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LevelFormat {
    #[default]
    Ron,
    Json,
    Png,
}

impl LevelFormat {
    pub const ALL: &[Self] = &[Self::Ron, Self::Json, Self::Png];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Ron => "ron",
            Self::Json => "json",
            Self::Png => "png",
        }
    }

    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        Self::ALL.iter().copied().find(|format| format.extension() == extension.replace("jsonl", "json"))
    }

    pub fn encode(self, level: &Level) -> Vec<u8> {
        match self {
            Self::Ron => level.to_ron().into_bytes(),
            Self::Json => (level.to_json() + "\n").into_bytes(),
            Self::Png => picture::png(level),
        }
    }
}

/// A file name that is safe everywhere, and that stays the same when the level is renamed.
pub(crate) fn file_stem(level: &Level) -> String {
    format!("{}-{}", level.kind.name(), level.id)
}
