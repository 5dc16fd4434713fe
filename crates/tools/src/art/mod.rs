//! The designer's own tiles and sprites. They change how levels look, and never what they are.

mod draw;
mod file;
mod image;
mod layout;
mod painter;
pub mod pixels;
pub(crate) mod schematic;
mod tile_set;
mod wang;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use levelwright_core::Error;
pub use levelwright_runtime::art::{Grid, Layer, Shape, Terrain, TileUse, Tiler, Tiling, Use};
use serde::{Deserialize, Serialize};

pub(crate) use self::draw::{Stamps, draw};
pub use self::image::Image;
pub use self::layout::Layout;
pub use self::painter::{Area, TilePainter};
pub use self::tile_set::TileSet;
use crate::files::has_extension;
use crate::project::folder_entries;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Art {
    pub tiles: Option<Arc<TileSet>>,
    /// The sprites that have files of their own, by the names of their rows in lower case.
    pub sprites: BTreeMap<String, Sprite>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sprite {
    /// The file that it follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<PathBuf>,
    pub image: Image,
}

impl Art {
    /// Returns our own tile set, which the sample project uses.
    pub fn built_in() -> Self {
        static KEEP: LazyLock<Arc<TileSet>> = LazyLock::new(|| {
            let image = Image::decode(levelwright_presets::KEEP_IMAGE.to_vec()).expect("it is a PNG file");
            wang::of_text(levelwright_presets::KEEP_TILE_SET, image).expect("it is a tile set").into()
        });
        Self { tiles: Some(KEEP.clone()), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_none() && self.sprites.is_empty()
    }

    /// Returns the picture of a row or a thing: its own file's, or else the tile that the tile set has for it.
    pub fn sprite(&self, name: &str) -> Option<Image> {
        let own = self.sprites.get(&name.trim().to_lowercase()).map(|sprite| sprite.image.clone());
        own.or_else(|| {
            let set = self.tiles.as_ref()?;
            set.tile_image(set.uses.iter().find(|one| one.what.is_sprite_of(name))?.tile)
        })
    }

    /// Returns the size at which a sprite is drawn, in tiles. One that is more than twice a tile's is fitted into a tile.
    pub fn size_in_tiles(&self, sprite: &Image) -> [f32; 2] {
        let longer = sprite.size().into_iter().max().unwrap_or(1);
        let side = self.tiles.as_ref().map(|set| set.grid.side).filter(|side| longer <= 2 * side).unwrap_or(longer);
        sprite.size().map(|pixels| pixels as f32 / side as f32)
    }

    pub fn set_sprite(&mut self, name: &str, path: &Path) -> Result<(), Error> {
        self.sprites
            .insert(name.trim().to_lowercase(), Sprite { image: Image::load(path)?, source: Some(absolute(path)) });
        Ok(())
    }

    /// Replaces the tile set. The old one's sprites stay, at the new one's scale, unless the new one has its own.
    pub fn set_tiles(&mut self, new: Arc<TileSet>) {
        let has_own = |name: &str| new.uses.iter().any(|one| one.what.is_sprite_of(name));
        for name in self.sprite_names().into_iter().filter(|name| !has_own(name)) {
            let Some(image) = self.sprite(&name).filter(|_| !self.sprites.contains_key(&name)) else { continue };
            let image = Image::of(pixels::resized(image.pixmap(), [new.grid.side; 2]));
            self.sprites.insert(name, Sprite { source: None, image });
        }
        self.sprites.retain(|name, sprite| sprite.source.is_some() || !has_own(name));
        self.tiles = Some(new);
    }

    pub fn remove_sprite(&mut self, name: &str) {
        self.sprites.remove(&name.trim().to_lowercase());
        self.tiles.iter_mut().for_each(|set| Arc::make_mut(set).uses.retain(|one| !one.what.is_sprite_of(name)));
    }

    /// Takes each PNG file of a folder as the sprite of the row that it is named after, and returns those names.
    pub fn add_sprites(&mut self, folder: &Path) -> Result<Vec<String>, Error> {
        let files = Vec::from_iter(folder_entries(folder)?.into_iter().filter(|path| has_extension(path, &["png"])));
        if files.is_empty() {
            return Err(Error::invalid("this is no folder with PNG files").in_file(folder));
        }
        let add = |path: &PathBuf| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            self.set_sprite(&name, path).map(|()| name)
        };
        files.iter().map(add).collect()
    }

    /// Gives a renamed row the sprite that it had. The old name keeps it, since another table may have a row of that name.
    pub fn follow_rename(&mut self, from: &str, to: &str) {
        if let Some(image) = self.sprite(from).filter(|_| self.sprite(to).is_none()) {
            let source = self.sprites.get(&from.trim().to_lowercase()).and_then(|sprite| sprite.source.clone());
            self.sprites.insert(to.trim().to_lowercase(), Sprite { source, image });
        }
    }

    /// Lists the files that the art follows.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        let of_tiles = self.tiles.iter().flat_map(|set| set.source.iter().chain(&set.image_source));
        of_tiles.chain(self.sprites.values().filter_map(|sprite| sprite.source.as_ref()))
    }

    /// Reads the sources again. A file that is gone is passed over, and one that is damaged gives an error and changes nothing.
    pub(crate) fn reload(&mut self) -> Vec<Error> {
        let mut errors = Vec::new();
        if let Some(set) = &mut self.tiles {
            match set.reloaded() {
                Ok(fresh) => *set = fresh.filter(|fresh| *fresh != **set).map_or_else(|| set.clone(), Arc::new),
                Err(error) => errors.push(error),
            }
        }
        for Sprite { source, image } in self.sprites.values_mut() {
            match source.as_deref().filter(|path| path.is_file()).map(Image::load) {
                Some(Ok(fresh)) => *image = fresh,
                Some(Err(error)) => errors.push(error),
                None => {}
            }
        }
        errors
    }
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
