//! Refuses the Tiled files on which the `tiled` crate would panic, or run out of memory or stack.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{GzDecoder, ZlibDecoder};
use levelwright_core::Error;
use resvg::usvg::roxmltree::{Document, Node, ParsingOptions};

use super::validate_size;

const DEEPEST: usize = 32;
const MAX_TILES_IN_SETS: u64 = 1 << 20;

/// Validates a map, and returns the first id of each tile set, which `tiled` does not expose.
pub(super) fn map(text: &str) -> Result<Vec<u32>, Error> {
    let document = parse(text)?;
    let root = document.root_element();
    if root.attribute("infinite") == Some("1") {
        return Err(Error::invalid("an infinite map cannot be imported: turn that off in the map's properties"));
    }
    for node in root.descendants().filter(|node| ["map", "layer", "group"].contains(&node.tag_name().name())) {
        if node.ancestors().count() > DEEPEST {
            return Err(Error::invalid(format!("its groups are nested past the limit of {DEEPEST}")));
        } else if !node.has_tag_name("group") {
            validate_size(number(node, "width") as usize, number(node, "height") as usize)?;
        }
    }
    root.descendants().filter(|node| node.has_tag_name("layer")).try_for_each(validate_layer)?;
    Ok(root.children().filter(|node| node.has_tag_name("tileset")).map(|node| number(node, "firstgid")).collect())
}

/// Validates a tile set or a template that a map refers to.
pub(super) fn part(text: &str) -> Result<(), Error> {
    match parse(text)?.descendants().any(|node| node.has_attribute("template")) {
        true => Err(Error::invalid("only the map itself can use templates: detach those that this file uses")),
        false => Ok(()),
    }
}

fn parse(text: &str) -> Result<Document<'_>, Error> {
    let document = Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() })
        .map_err(|error| Error::invalid(format!("this is not XML: {error}")))?;
    match document.descendants().map(|node| u64::from(number(node, "tilecount"))).sum::<u64>() > MAX_TILES_IN_SETS {
        true => Err(Error::invalid(format!("its tile sets are past the limit of {MAX_TILES_IN_SETS} tiles"))),
        false => Ok(document),
    }
}

fn number(node: Node, key: &str) -> u32 {
    node.attribute(key).and_then(|text| text.parse().ok()).unwrap_or(0)
}

fn validate_layer(layer: Node) -> Result<(), Error> {
    let [width, height] = ["width", "height"].map(|key| u64::from(number(layer, key)));
    let mut data = layer.children().filter(|node| node.has_tag_name("data")).peekable();
    // Data that cannot be decoded is left to `tiled`, which says why.
    if data.peek().is_some()
        && data.all(|data| tiles_in(data, width * height).is_none_or(|tiles| tiles == width * height))
    {
        return Ok(());
    }
    let name = layer.attribute("name").unwrap_or_default();
    Err(Error::invalid(format!("the layer `{name}` is {width} by {height}, and has more or fewer tiles than that")))
}

/// Counts the tiles in a layer's data. Decompression stops soon after `enough` tiles.
fn tiles_in(data: Node, enough: u64) -> Option<u64> {
    const BYTES_A_TILE: u64 = 4;
    let text = data.text().unwrap_or_default().trim();
    if data.attribute("encoding")? == "csv" {
        return Some(text.split(',').count() as u64);
    }
    let bytes = BASE64_STANDARD.decode(text).ok()?;
    let inflated: Box<dyn Read> = match data.attribute("compression") {
        None => Box::new(&bytes[..]),
        Some("zlib") => Box::new(ZlibDecoder::new(&bytes[..])),
        Some("gzip") => Box::new(GzDecoder::new(&bytes[..])),
        Some(_) => return None,
    };
    Some(io::copy(&mut inflated.take((enough + 1) * BYTES_A_TILE), &mut io::sink()).ok()? / BYTES_A_TILE)
}
