//! An island generator that answers with a picture: layered noise is flooded, and shaded as a relief map.
//!
//! ```text
//! cargo build --release --example islands
//! levelwright connect -o islands.ron -- target/release/examples/islands
//! ```

use base64::prelude::{BASE64_STANDARD, Engine};
use levelwright_connect::{Outcome, Request, json, serve};

/// The map's width and height, in cells. A cell is one pixel of the picture.
const SIZE: usize = 128;
/// Smaller patches of land are rocks, and are not counted as islands.
const SMALLEST_ISLAND_CELLS: usize = 12;
const METRES_PER_NOISE_UNIT: f64 = 2000.0;

/// Each colour is used below its height, in metres above the sea.
const COLOURS: [(f64, [u8; 3]); 8] = [
    (-220.0, [24, 62, 112]),
    (-70.0, [34, 92, 148]),
    (0.0, [72, 148, 186]),
    (35.0, [226, 210, 156]),
    (190.0, [116, 168, 84]),
    (370.0, [62, 122, 70]),
    (520.0, [132, 124, 112]),
    (f64::INFINITY, [238, 240, 242]),
];

fn main() -> std::io::Result<()> {
    let description = json!({
        "name": "islands",
        "version": "1",
        "params": [
            {"key": "sea_level", "label": "Sea level", "type": "float", "min": 0.2, "max": 0.8, "default": [0.38, 0.52],
             "help": "How high the sea stands, from the lowest possible ground at 0 to the highest at 1."},
            {"key": "feature_size", "label": "Feature size", "type": "int", "min": 8, "max": 64, "default": [16, 40],
             "unit": "cells", "help": "The width of the largest hills and bays."},
            {"key": "roughness", "label": "Roughness", "type": "float", "min": 0.2, "max": 0.8, "default": [0.4, 0.6],
             "help": "The height of each finer layer of noise, as a share of the layer before it."},
            {"key": "falloff", "label": "Falloff", "type": "float", "min": 0.0, "max": 1.0, "default": [0.4, 0.7],
             "help": "How far the ground sinks towards the map's edge."},
        ],
        "metrics": [
            {"key": "land", "label": "Land", "unit": "%", "help": "The share of the map that is above the sea."},
            {"key": "islands", "label": "Islands", "unit": "islands", "help": "The patches of 12 cells or more."},
            {"key": "largest", "label": "Largest island", "unit": "%", "help": "Its share of all the land."},
            {"key": "peak", "label": "Highest peak", "unit": "m", "help": "Its height above the sea."},
        ],
    });
    serve(description, Some(&generate), None)
}

fn generate(request: Request) -> Outcome {
    let heights = heights_in_metres(&request)?;
    let mut islands = patches_of_land(&heights);
    let land_cells: usize = islands.iter().map(|island| island.cells).sum();
    islands.retain(|island| island.cells >= SMALLEST_ISLAND_CELLS);
    let Some(largest_cells) = islands.iter().map(|island| island.cells).max() else {
        return Ok(json!({"rejected": "the sea covers everything but rocks"}));
    };

    Ok(json!({
        "metrics": {
            "land": 100.0 * land_cells as f64 / heights.len() as f64,
            "islands": islands.len(),
            "largest": 100.0 * largest_cells as f64 / land_cells as f64,
            "peak": heights.iter().copied().fold(0.0, f64::max).round(),
        },
        "content": {"size": SIZE, "islands": islands},
        "image": BASE64_STANDARD.encode(relief_png(&heights)?),
    }))
}

#[derive(serde::Serialize)]
struct Island {
    cells: usize,
    /// The column and row of the highest cell.
    summit: [usize; 2],
}

/// Gives each cell's height above the sea, row by row.
fn heights_in_metres(request: &Request) -> Result<Vec<f64>, String> {
    let sea_level: f64 = request.param("sea_level")?;
    let feature_size: f64 = request.param("feature_size")?;
    let roughness: f64 = request.param("roughness")?;
    let falloff: f64 = request.param("falloff")?;

    let height = |cell: usize| {
        let (x, y) = ((cell % SIZE) as f64, (cell / SIZE) as f64);
        let (mut sum, mut total_weight, mut weight, mut size) = (0.0, 0.0, 1.0, feature_size);
        for layer in 0..5 {
            sum += weight * value_noise(u64::from(request.seed) << 8 | layer, x / size, y / size);
            total_weight += weight;
            weight *= roughness;
            size /= 2.0;
        }
        let (across, down) = (2.0 * x / SIZE as f64 - 1.0, 2.0 * y / SIZE as f64 - 1.0);
        let radius_squared = across * across + down * down;
        (sum / total_weight - falloff * radius_squared * radius_squared - sea_level) * METRES_PER_NOISE_UNIT
    };
    Ok((0..SIZE * SIZE).map(height).collect())
}

/// Blends smoothly between random values from 0 to 1 that stand on the whole coordinates.
fn value_noise(seed: u64, x: f64, y: f64) -> f64 {
    let corner = |right: u64, down: u64| {
        let position = (x as u64 + right) << 32 | (y as u64 + down);
        mix(mix(seed) ^ position) as f64 / u64::MAX as f64
    };
    let blend = |from: f64, to: f64, share: f64| from + (to - from) * share * share * (3.0 - 2.0 * share);
    blend(blend(corner(0, 0), corner(1, 0), x.fract()), blend(corner(0, 1), corner(1, 1), x.fract()), y.fract())
}

/// Scrambles a number as SplitMix64 does.
fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

fn patches_of_land(heights: &[f64]) -> Vec<Island> {
    let mut is_unvisited_land: Vec<bool> = heights.iter().map(|&height| height >= 0.0).collect();
    let mut patches = Vec::new();
    for first in 0..heights.len() {
        let (mut stack, mut cells, mut summit) = (vec![first], 0, first);
        while let Some(cell) = stack.pop() {
            if !std::mem::take(&mut is_unvisited_land[cell]) {
                continue;
            }
            cells += 1;
            if heights[cell] > heights[summit] {
                summit = cell;
            }
            let (x, y) = (cell % SIZE, cell / SIZE);
            let neighbours = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
            stack.extend(neighbours.into_iter().filter(|&(x, y)| x < SIZE && y < SIZE).map(|(x, y)| y * SIZE + x));
        }
        if cells > 0 {
            patches.push(Island { cells, summit: [summit % SIZE, summit / SIZE] });
        }
    }
    patches
}

fn relief_png(heights: &[f64]) -> Result<Vec<u8>, png::EncodingError> {
    let mut pixels = Vec::with_capacity(3 * heights.len());
    for (cell, &height) in heights.iter().enumerate() {
        let (_, colour) = COLOURS[COLOURS.partition_point(|&(limit, _)| limit <= height).min(COLOURS.len() - 1)];
        // The sun stands in the north, so ground that rises from the row above is lit.
        let rise = height - heights[cell.checked_sub(SIZE).unwrap_or(cell)];
        let light = if height < 0.0 { 1.0 } else { (1.0 + rise / 400.0).clamp(0.7, 1.25) };
        pixels.extend(colour.map(|channel| (f64::from(channel) * light) as u8));
    }

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIZE as u32, SIZE as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}
