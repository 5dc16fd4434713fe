//! Decodes a tile layer's cells, in every encoding and compression that Tiled has.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{GzDecoder, ZlibDecoder};
use levelwright_core::Error;
use ruzstd::decoding::StreamingDecoder;
use serde::Deserialize;

use super::Layer;
use crate::map::validate_size;

/// The bits of a global tile id that say how the tile is flipped.
pub(crate) const FLIP_BITS: u32 = 0xf000_0000;

#[derive(Deserialize)]
#[serde(untagged, expecting = "a layer's data must be tile ids or Base64")]
pub(super) enum Data {
    Ids(Vec<u32>),
    Base64(String),
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    x: i32,
    y: i32,
    width: usize,
    height: usize,
    data: Data,
}

impl Layer {
    /// Visits the column, the row and the global id of each cell that has a tile.
    pub fn for_each_tile(
        &self,
        is_infinite: bool,
        mut visit: impl FnMut([i64; 2], u32) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let chunks =
            self.chunks.iter().map(|chunk| ([chunk.x, chunk.y], [chunk.width, chunk.height], Some(&chunk.data)));
        let whole = (!is_infinite).then_some(([0, 0], [self.width, self.height], self.data.as_ref()));
        for ([left, top], [width, height], data) in chunks.chain(whole) {
            validate_size(width, height)?;
            let ids = self
                .decode(data, [width, height])
                .map_err(|cause| Error::invalid(format!("the layer `{}` {cause}", self.name)))?;
            for (index, id) in ids.into_iter().map(|id| id & !FLIP_BITS).enumerate().filter(|&(_, id)| id != 0) {
                visit([i64::from(left) + (index % width) as i64, i64::from(top) + (index / width) as i64], id)?;
            }
        }
        Ok(())
    }

    fn decode(&self, data: Option<&Data>, [width, height]: [usize; 2]) -> Result<Vec<u32>, String> {
        let count = width * height;
        let damaged = |cause: &dyn std::fmt::Display| format!("is damaged: {cause}");
        let ids = match data {
            None => Vec::new(),
            Some(Data::Ids(ids)) => ids.clone(),
            Some(Data::Base64(text)) => {
                let packed = BASE64_STANDARD
                    .decode(text.split_whitespace().collect::<String>())
                    .map_err(|error| damaged(&error))?;
                let reader: Box<dyn Read> = match &*self.compression {
                    "" => Box::new(&packed[..]),
                    "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
                    "gzip" => Box::new(GzDecoder::new(&packed[..])),
                    "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(|error| damaged(&error))?),
                    other => return Err(format!("has the unknown compression `{other}`")),
                };
                let mut bytes = Vec::new();
                reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
                bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
            }
        };
        if ids.len() == count {
            Ok(ids)
        } else {
            Err(format!("is {width} by {height}, and has more or fewer tiles than that"))
        }
    }
}
