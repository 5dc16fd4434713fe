//! The formats that a level can be exported in. The editor and the command line share this list.

use std::path::Path;

use levelwright_core::Error;
use levelwright_runtime::{Content, Kind, Level};

use super::{glb, stamp};
use crate::{map, picture};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LevelFormat {
    #[default]
    Ron,
    Json,
    Png,
    Tmx,
    Glb,
}

impl LevelFormat {
    pub const ALL: &[Self] = &[Self::Ron, Self::Json, Self::Png, Self::Tmx, Self::Glb];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Ron => "ron",
            Self::Json => "json",
            Self::Png => "png",
            Self::Tmx => "tmx",
            Self::Glb => "glb",
        }
    }

    /// Returns the format that the file's extension stands for.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        Self::ALL.iter().copied().find(|format| format.extension() == extension.replace("jsonl", "json"))
    }

    pub fn suits(self, kind: Kind) -> bool {
        match self {
            Self::Ron | Self::Json | Self::Png => true,
            Self::Tmx => matches!(kind, Kind::Dungeon | Kind::Rooms | Kind::Flow),
            Self::Glb => kind == Kind::Platformer,
        }
    }

    pub fn encode(self, level: &Level) -> Result<Vec<u8>, Error> {
        let level = &*level.with_kept_name();
        let bytes = match (self, &level.content) {
            (Self::Ron, _) => level.to_ron().into_bytes(),
            (Self::Json, _) => (level.to_json() + "\n").into_bytes(),
            (Self::Png, _) => picture::png(level),
            (Self::Tmx, Content::Dungeon(dungeon)) => map::tmx(level, dungeon).into_bytes(),
            (Self::Glb, Content::Platformer(platformer)) => glb::write(level, platformer),
            (Self::Tmx | Self::Glb, _) => {
                let kind = level.kind.name();
                return Err(Error::invalid(format!(
                    "TMX is for dungeons and glb for platformer levels, and this is of the kind `{kind}`"
                )));
            }
        };
        Ok(stamp::stamped(self, bytes))
    }

    /// Returns the name and the bytes of a file that must lie beside a file of this format.
    pub fn companion(self) -> Option<(&'static str, Vec<u8>)> {
        (self == Self::Tmx).then(|| (map::TILE_PICTURE, map::tile_picture()))
    }
}

/// Returns a file name that is safe everywhere, and that stays the same when the level is renamed.
pub fn file_stem(level: &Level) -> String {
    format!("{}-{}", level.kind.name(), level.id)
}
