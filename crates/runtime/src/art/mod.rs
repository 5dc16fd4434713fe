//! A pack's art, and the choice of a tile for each cell. A game tiles a level as the editor does.

mod tiler;
mod tiling;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::tiler::{Layer, Tiler};
pub use self::tiling::{CORNERS, EDGES, Grid, Shape, Terrain, TileUse, Tiling, Use};

/// The path of a [`PackArt`] in its pack.
pub const ART: &str = "art.ron";

/// What a pack says of its art. Images are named by their paths in the pack.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PackArt {
    pub format: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tiles: Option<PackTiles>,
    /// The image of each name that has one. The names are in lower case.
    pub sprites: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PackTiles {
    pub image: String,
    pub grid: Grid,
    pub shape: Shape,
    /// The terrain whose tiles join up.
    pub joins: Terrain,
    pub uses: Vec<TileUse>,
}

impl PackTiles {
    pub fn tiling(&self) -> Tiling<'_> {
        Tiling { shape: self.shape, joins: self.joins, uses: &self.uses }
    }
}
