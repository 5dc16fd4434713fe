//! Levels made by hand, with the default character: it jumps 2 m high and 5.6 m far, in 0.8 s.

mod body;
mod editing;
mod geometry;
mod solver;

use glam::DVec2;
use levelwright_core::Checks;
use levelwright_core::testing::TestRecipe;

use super::footprints::rectangle;
use super::{Params, Platform, PlatformKind, Platformer};

type Recipe = TestRecipe<crate::PlatformerGenerator>;

fn params() -> Params {
    let recipe = Recipe::of("platformer", "");
    recipe.params(&recipe.generate(0).unwrap().values)
}

/// 2 m square.
fn slab(x: f64, top: f64, z: f64) -> Platform {
    Platform::new(rectangle(DVec2::new(x, z), DVec2::splat(2.0)), top, 0.5)
}

/// From the first platform to the last, with no margin and nothing worked out.
fn plain(mut platforms: Vec<Platform>) -> Platformer {
    static CHARACTER: std::sync::LazyLock<super::Character> = std::sync::LazyLock::new(|| params().jumper.character);
    (0..).zip(&mut platforms).for_each(|(id, platform)| platform.id = id);
    let goal = platforms.len() - 1;
    platforms[goal].kind = PlatformKind::Goal;
    Platformer::new(*CHARACTER, 0.0, platforms, [0, goal])
}

/// With its warnings.
fn judged(level: Platformer) -> (Platformer, String) {
    let mut checks = Checks::warning();
    (level.revised(&mut checks).unwrap(), checks.into_warnings().join("; "))
}

fn tightness(level: &Platformer, from: usize, to: usize) -> Option<f64> {
    judged(level.clone()).0.links.iter().find(|link| (link.from, link.to) == (from, to)).map(|link| link.tightness)
}
