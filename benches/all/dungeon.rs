//! Dungeons a second beside the mapgen crate, and how the cost grows with the grid.
//! Everything runs on one thread.

use std::hint::black_box;

use levelwright::Recipe;
use mapgen::{
    AreaStartingPosition, CullUnreachable, DistantExit, MapBuilder, NearestCorridors, SimpleRooms, XStart, YStart,
};
use mapgen_rand::SeedableRng;

use crate::timing::median_rates;
use crate::{Outcome, internals};

pub fn run() -> Outcome {
    let paper = Recipe::preset("dungeon/paper")?;
    let mut peer = MapBuilder::new(30, 30);
    peer.with(SimpleRooms::new())
        .with(NearestCorridors::new())
        .with(AreaStartingPosition::new(XStart::CENTER, YStart::CENTER))
        .with(CullUnreachable::new())
        .with(DistantExit::new());
    let mut rng = mapgen_rand::rngs::StdRng::seed_from_u64(0);
    let [ours, theirs] = median_rates([&mut |seed| usize::from(black_box(paper.generate(seed)).is_ok()), &mut |_| {
        usize::from(black_box(peer.build_with_rng(&mut rng)).exit_point.is_some())
    }]);
    println!("30x30, accepted levels with objects, metrics and id: {ours:.0} a second");
    println!("30x30, mapgen: {theirs:.0} a second");
    println!("ratio: {:.1}", ours / theirs);

    let mut large = paper.clone();
    large.set("width", "300")?;
    large.set("height", "300")?;
    let [small_ns, large_ns] = median_rates([&mut |seed| internals::draws(&paper, seed) * 30 * 30, &mut |seed| {
        internals::draws(&large, seed) * 300 * 300
    }])
    .map(|tiles_a_second| 1e9 / tiles_a_second);
    println!("ns a tile and attempt: {small_ns:.2} at 30x30, {large_ns:.2} at 300x300");
    println!("ratio: {:.2}", large_ns / small_ns);
    Ok(())
}
