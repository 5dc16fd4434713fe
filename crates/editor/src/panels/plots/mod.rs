//! Plots of many levels of the open recipe, with the level on screen marked.

mod histograms;
mod range_map;
mod scatter;

pub(crate) use histograms::ui as histograms_ui;
pub(crate) use range_map::RangeMap;
pub(crate) use scatter::ui as scatter_ui;

/// Returns the seed that a click on `seeds` opens. Repeated clicks cycle through them.
fn next_seed(seeds: &[u32], shown: u32) -> Option<u32> {
    let next = seeds.iter().position(|&seed| seed == shown).map_or(0, |index| index + 1);
    seeds.get(next).or(seeds.first()).copied()
}
