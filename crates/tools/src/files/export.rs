//! The formats that a level can be exported in. The editor and the command line share this list.

use std::collections::BTreeMap;
use std::path::Path;

use levelwright_core::Error;
use levelwright_runtime::{Content, Kind, Level};

use super::{Change, glb, stamp};
use crate::art::{Art, Image};
use crate::{map, picture};

/// An exported file, with the images that it refers to.
pub struct Encoded {
    pub bytes: Vec<u8>,
    pub companions: Vec<Companion>,
}

/// An image that must lie beside an exported file. One that is there already is left as it is.
#[derive(Clone)]
pub struct Companion {
    /// Its path from the exported file's folder.
    pub name: String,
    pub image: Image,
}

impl Companion {
    pub(crate) fn of(name: String, image: &Image) -> Self {
        Self { name, image: image.clone() }
    }

    /// The name has a hash of the pixels in it, so new art never changes a map that was exported earlier.
    pub(crate) fn of_art(name: &str, image: &Image) -> Self {
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(4);
        let stem: String = words.map(|word| format!("{word:.16}-").to_lowercase()).collect();
        Self::of(format!("levelwright-art/{stem}{:010x}.png", image.fingerprint() >> 24), image)
    }

    /// Returns the writes that a folder needs to have all of the images.
    pub fn missing_in<'a>(folder: &Path, all: impl IntoIterator<Item = &'a Self>) -> Vec<Change> {
        let by_path: BTreeMap<_, _> = all.into_iter().map(|one| (folder.join(&one.name), &one.image)).collect();
        by_path
            .into_iter()
            .filter(|(path, _)| !path.exists())
            .map(|(path, image)| Change::write(path, image.png()))
            .collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LevelFormat {
    #[default]
    Ron,
    Json,
    Png,
    Tmx,
    Ldtk,
    Glb,
}

impl LevelFormat {
    pub const ALL: &[Self] = &[Self::Ron, Self::Json, Self::Png, Self::Tmx, Self::Ldtk, Self::Glb];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Ron => "ron",
            Self::Json => "json",
            Self::Png => "png",
            Self::Tmx => "tmx",
            Self::Ldtk => "ldtk",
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
            Self::Tmx | Self::Ldtk => matches!(kind, Kind::Dungeon | Kind::Rooms | Kind::Flow),
            Self::Glb => kind == Kind::Platformer,
        }
    }

    pub fn encode(self, level: &Level, art: &Art) -> Result<Encoded, Error> {
        let (level, alone) = (&*level.with_kept_name(), |bytes| Encoded { bytes, companions: Vec::new() });
        let Encoded { bytes, companions } = match (self, &level.content) {
            (Self::Ron, _) => alone(level.to_ron().into_bytes()),
            (Self::Json, _) => alone((level.to_json() + "\n").into_bytes()),
            (Self::Png, _) => alone(picture::png(level, art)),
            (Self::Tmx, Content::Dungeon(dungeon)) => map::tmx(level, dungeon, art),
            (Self::Ldtk, Content::Dungeon(dungeon)) => map::ldtk(&[(level, dungeon)], art),
            (Self::Glb, Content::Platformer(platformer)) => alone(glb::write(level, platformer)),
            (Self::Tmx | Self::Ldtk | Self::Glb, _) => {
                let kind = level.kind.name();
                return Err(Error::invalid(format!(
                    "TMX and LDtk are for dungeons and glb for platformer levels, and this is of the kind `{kind}`"
                )));
            }
        };
        Ok(Encoded { bytes: stamp::stamped(self, bytes), companions })
    }

    /// Returns one LDtk project with those of the levels that are dungeons, or `None` if none is.
    pub fn ldtk_project<'a>(levels: impl IntoIterator<Item = &'a Level>, art: &Art) -> Option<Encoded> {
        let dungeons =
            Vec::from_iter(levels.into_iter().filter_map(|level| Some((level, level.content.as_dungeon()?))));
        let Encoded { bytes, companions } = (!dungeons.is_empty()).then(|| map::ldtk(&dungeons, art))?;
        Some(Encoded { bytes: stamp::stamped(Self::Ldtk, bytes), companions })
    }
}

/// Returns a file name that is safe everywhere, and that stays the same when the level is renamed.
pub fn file_stem(level: &Level) -> String {
    format!("{}-{}", level.kind.name(), level.id)
}
