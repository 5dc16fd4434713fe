//! A tile set: an image, its grid, and what each tile is used for.

use std::path::{Path, PathBuf};

use levelwright_core::Error;
use serde::{Deserialize, Serialize};

use super::{Grid, Image, Layout, Shape, Terrain, TileUse, Tiling, Use, absolute, pixels, wang};
use crate::files::has_extension;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TileSet {
    pub name: String,
    /// The Tiled tile set that it follows. Its uses come from there, apart from those that were changed here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image_source: Option<PathBuf>,
    /// The uses that `source` gave when it was last read, which tell those that were changed here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) source_uses: Vec<TileUse>,
    pub grid: Grid,
    pub shape: Shape,
    /// The terrain whose tiles join up. The other is drawn from plain tiles.
    pub joins: Terrain,
    pub uses: Vec<TileUse>,
    /// The XML in which Tiled describes its tiles, which an exported map has too.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) tiled_details: String,
    pub image: Image,
}

impl TileSet {
    pub const SIDES: std::ops::RangeInclusive<u32> = 4..=256;
    pub const TILED_EXTENSIONS: [&str; 2] = ["tsx", "tsj"];

    /// Makes a set in which no tile has a use yet.
    pub(crate) fn bare(name: &str, image: Image, side: u32) -> Self {
        let (source, image_source, source_uses, uses, tiled_details) = Default::default();
        let (name, grid) = (name.to_owned(), Grid { side, margin: 0, spacing: 0 });
        Self {
            name,
            source,
            image_source,
            source_uses,
            grid,
            shape: Shape::Plain,
            joins: Terrain::Wall,
            uses,
            tiled_details,
            image,
        }
    }

    /// Loads a Tiled tile set, or a PNG sheet. A sheet that has the proportions of a known layout is cut as that.
    pub fn load(path: &Path) -> Result<Self, Error> {
        if !has_extension(path, &["png"]) {
            return wang::load(&absolute(path));
        }
        let (name, image) = (path.file_stem().unwrap_or_default().to_string_lossy(), Image::load(path)?);
        let side = image.size().into_iter().min().unwrap_or(0).min(16);
        let mut set = Self { image_source: Some(absolute(path)), ..Self::bare(&name, image, side) };
        if let Some((layout, side)) = Layout::guess(set.image.size()) {
            set.grid.side = side;
            set.lay_out(layout, 0, None)?;
        }
        set.validated().map_err(|error| error.in_file(path))
    }

    pub fn validated(self) -> Result<Self, Error> {
        let (Grid { side, margin, spacing }, [width, height]) = (self.grid, self.image.size());
        let cause = if !Self::SIDES.contains(&side) || margin.max(spacing) > *Self::SIDES.end() {
            format!(
                "a tile takes {} to {} pixels a side, and no gap can be wider",
                Self::SIDES.start(),
                Self::SIDES.end()
            )
        } else if self.tile_count() == 0 {
            format!("no tile of {side} pixels fits the image, which is {width} by {height}")
        } else if let Some(one) = self.uses.iter().find(|one| one.tile >= self.tile_count()) {
            format!("the tile for `{}` lies outside the image, which has {} tiles", one.what, self.tile_count())
        } else if let Some(one) = self.uses.iter().find(|one| !(0.0..=1e6).contains(&one.weight)) {
            format!("the weight of the tile {} must be from 0 to a million", one.tile)
        } else {
            return Ok(self);
        };
        Err(Error::invalid(cause))
    }

    /// Returns the set as its files have it now, or `None` if they are gone.
    pub(super) fn reloaded(&self) -> Result<Option<Self>, Error> {
        let fresh = match (&self.source, &self.image_source) {
            (Some(source), _) if source.is_file() => self.over(wang::load(source)?),
            (None, Some(image)) if image.is_file() => self.with_image(Image::load(image)?),
            _ => return Ok(None),
        };
        fresh
            .validated()
            .map(Some)
            .map_err(|error| self.image_source.iter().fold(error, |error, path| error.in_file(path)))
    }

    /// Each use stays with the tile at the same place, though a wider or narrower sheet gives that another index.
    fn with_image(&self, image: Image) -> Self {
        let mut set = Self { image, ..self.clone() };
        let (before, after) = (self.columns().max(1), set.columns());
        for one in set.uses.iter_mut().chain(&mut set.source_uses) {
            one.tile = if one.tile % before < after { one.tile / before * after + one.tile % before } else { u32::MAX };
        }
        set
    }

    /// Returns the set that its Tiled file gives now, with the changes that were made here.
    fn over(&self, fresh: Self) -> Self {
        let own = self.with_image(fresh.image.clone());
        if self.uses == self.source_uses
            && (self.grid != fresh.grid || self.shape != fresh.shape)
            && self.uses != fresh.uses
        {
            return fresh;
        } else if own.source_uses == fresh.uses || self.grid != fresh.grid || self.shape != fresh.shape {
            let tiled_details = if self.grid == fresh.grid { fresh.tiled_details } else { own.tiled_details.clone() };
            return Self { tiled_details, ..own };
        }
        let is_kept = |one: &&TileUse| own.uses.contains(one) || !own.source_uses.contains(one);
        let added = own.uses.iter().filter(|one| !own.source_uses.contains(one) && !fresh.uses.contains(one));
        Self { uses: fresh.uses.iter().filter(is_kept).chain(added).cloned().collect(), joins: self.joins, ..fresh }
    }

    /// Cuts the sheet in another way. If that gives another number of tiles, their uses no longer mean anything.
    pub fn set_grid(&mut self, grid: Grid) {
        let before = [self.columns(), self.tile_count()];
        self.grid = grid;
        if before != [self.columns(), self.tile_count()] {
            (self.uses, self.shape, self.tiled_details) = (Vec::new(), Shape::Plain, String::new());
        }
    }

    pub fn columns(&self) -> u32 {
        pixels::count_along(self.image.size()[0], self.grid.side, self.grid.margin, self.grid.spacing)
    }

    pub fn tile_count(&self) -> u32 {
        self.columns() * pixels::count_along(self.image.size()[1], self.grid.side, self.grid.margin, self.grid.spacing)
    }

    /// Returns a tile's top left pixel.
    pub fn corner_of(&self, tile: u32) -> Option<[u32; 2]> {
        pixels::corner_of(tile, self.image.size()[0], [self.grid.side; 2], self.grid.margin, self.grid.spacing)
    }

    pub fn tile_image(&self, tile: u32) -> Option<Image> {
        pixels::cut(self.image.pixmap(), self.corner_of(tile)?, [self.grid.side; 2]).map(Image::of)
    }

    pub fn tiling(&self) -> Tiling<'_> {
        Tiling { shape: self.shape, joins: self.joins, uses: &self.uses }
    }

    /// Says which tiles the set lacks, and what is drawn instead.
    pub fn gaps(&self) -> Vec<String> {
        let (terrain, tiling) = (Use::Plain(self.joins), self.tiling());
        let lacking = Vec::from_iter(tiling.needs().into_iter().filter(|what| tiling.lacks(what)));
        let sentence = |what: &Use| match what {
            &Use::Joined(mask) => Some(match tiling.nearest(mask) {
                Some(nearest) => {
                    format!("the set has no {terrain} {what} ({mask}), so the one {} is used", Use::Joined(nearest))
                }
                None => format!("the set has no {terrain} {what} ({mask})"),
            }),
            Use::Door if lacking.contains(&Use::DoorAcross) => {
                Some("the set has no door, so a plain bar is drawn".to_owned())
            }
            Use::DoorAcross if lacking.contains(&Use::Door) => None,
            Use::Door | Use::DoorAcross => Some("the set has one door, which is used for both directions".to_owned()),
            _ => Some(format!("the set has no {what} tile, so nothing is drawn there")),
        };
        lacking.iter().filter_map(sentence).collect()
    }
}
