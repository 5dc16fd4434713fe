//! The files that hold art: the project's own, which has its images in it, and those of a pack.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use levelwright_core::Error;
use levelwright_core::files::header::{FORMAT, Header};
use levelwright_core::files::text::{Text, pretty_ron};
use levelwright_runtime::art::{PackArt, PackTiles};
use serde::{Deserialize, Serialize};

use super::{Art, Sprite, TileSet, Use};
use crate::files::Companion;
use crate::project::links::{from_project, to_project};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ArtFile {
    format: u64,
    tiles: Option<TileSet>,
    sprites: BTreeMap<String, Sprite>,
}

impl ArtFile {
    fn with_sources(mut self, change: impl Fn(&Path) -> PathBuf) -> Self {
        let of_tiles = self.tiles.iter_mut().flat_map(|set| [&mut set.source, &mut set.image_source]);
        of_tiles
            .chain(self.sprites.values_mut().map(|sprite| &mut sprite.source))
            .flatten()
            .for_each(|path| *path = change(path));
        self
    }
}

impl Art {
    /// Reads the art of the project whose file is `project`.
    pub(crate) fn read(text: &Text, project: &Path) -> Result<Self, Error> {
        text.ron::<Header>()?.check_format()?;
        let ArtFile { tiles, sprites, .. } = text.ron::<ArtFile>()?.with_sources(|path| from_project(path, project));
        Ok(Self { tiles: tiles.map(TileSet::validated).transpose()?.map(Into::into), sprites })
    }

    pub(crate) fn to_ron(&self, project: &Path) -> String {
        let file = ArtFile { format: FORMAT, tiles: self.tiles.as_deref().cloned(), sprites: self.sprites.clone() };
        pretty_ron(&file.with_sources(|path| to_project(path, project)), 3)
    }

    /// Returns the index and the images for a pack, in whose `folder` the images lie.
    pub(crate) fn for_pack(&self, folder: &str) -> (PackArt, Vec<Companion>) {
        let mut images = Vec::new();
        let mut add = |file: Companion| {
            let path = format!("{folder}/{}", file.name);
            images.push(file);
            path
        };
        let tiles = self.tiles.as_deref().map(|set| {
            let uses = set.uses.iter().filter(|one| !matches!(one.what, Use::Sprite(_))).cloned().collect();
            PackTiles {
                image: add(Companion::of_art(&set.name, &set.image)),
                grid: set.grid,
                shape: set.shape,
                joins: set.joins,
                uses,
            }
        });
        let sprite = |name: String| {
            Some((add(Companion::of_art(&name, &self.sprite(&name)?)), name)).map(|(path, name)| (name, path))
        };
        let sprites = self.sprite_names().into_iter().filter_map(sprite).collect();
        (PackArt { format: FORMAT, tiles, sprites }, images)
    }

    /// Lists the names that have a sprite, in order.
    pub fn sprite_names(&self) -> Vec<String> {
        let in_set = self
            .tiles
            .iter()
            .flat_map(|set| &set.uses)
            .filter_map(|one| if let Use::Sprite(name) = &one.what { Some(name) } else { None });
        Vec::from_iter(
            in_set
                .chain(self.sprites.keys())
                .map(|name| name.to_lowercase())
                .collect::<std::collections::BTreeSet<_>>(),
        )
    }
}
