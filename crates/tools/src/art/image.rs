//! A PNG image, which is cheap to clone and to compare.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use levelwright_core::Error;
use levelwright_core::files::text::read_bytes;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::picture::Pixmap;

const LONGEST_SIDE: u32 = 8192;
const LARGEST_FILE: usize = 32 << 20;

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Image(Arc<Content>);

struct Content {
    pixmap: Pixmap,
    fingerprint: u64,
    /// The file as the artist saved it. An image of our own is encoded when it is first written.
    png: OnceLock<Vec<u8>>,
}

impl Image {
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::decode(read_bytes(path)?).map_err(|error| error.in_file(path))
    }

    pub(super) fn decode(png: Vec<u8>) -> Result<Self, Error> {
        let header = png
            .strip_prefix(b"\x89PNG")
            .and_then(|_| png.get(16..24))
            .ok_or_else(|| Error::invalid("this is no PNG image"))?;
        if header.as_chunks().0.iter().any(|&side| u32::from_be_bytes(side) > LONGEST_SIDE) || png.len() > LARGEST_FILE
        {
            return Err(Error::invalid(format!(
                "the image is past the limit of {LONGEST_SIDE} pixels a side, or of {} MiB",
                LARGEST_FILE >> 20
            )));
        }
        let image = Self::of(
            Pixmap::decode_png(&png).map_err(|error| Error::invalid(format!("the image is damaged: {error}")))?,
        );
        image.0.png.get_or_init(|| png);
        Ok(image)
    }

    pub(crate) fn of(pixmap: Pixmap) -> Self {
        Self(
            Content {
                fingerprint: xxh3_64_with_seed(pixmap.data(), pixmap.width().into()),
                pixmap,
                png: OnceLock::new(),
            }
            .into(),
        )
    }

    pub fn pixmap(&self) -> &Pixmap {
        &self.0.pixmap
    }

    pub fn size(&self) -> [u32; 2] {
        [self.0.pixmap.width(), self.0.pixmap.height()]
    }

    /// Returns a hash of the pixels.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    pub fn png(&self) -> &[u8] {
        self.0.png.get_or_init(|| self.0.pixmap.encode_png().expect("writing to memory cannot fail"))
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({:?}, {:x})", self.size(), self.fingerprint())
    }
}

impl TryFrom<String> for Image {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        Self::decode(
            BASE64_STANDARD.decode(text).map_err(|error| Error::invalid(format!("the image is damaged: {error}")))?,
        )
    }
}

impl From<Image> for String {
    fn from(image: Image) -> Self {
        BASE64_STANDARD.encode(image.png())
    }
}
