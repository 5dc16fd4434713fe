//! Nothing crosses a wall, however fast it goes.

use std::collections::BTreeSet;

use levelwright_core::{PlaneMath, VectorMath};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::BODY_RADIUS;

const SIDE: usize = 14;

/// Each with its least and its most.
const SPEEDS: [(&str, f64, f64); 12] = [
    ("player.move_speed", 0.5, 12.0),
    ("player.roll_speed", 0.5, 60.0),
    ("species.dive_bomber.move_speed", 0.0, 30.0),
    ("species.dodger.move_speed", 0.0, 30.0),
    ("guns.player.bullet_speed", 1.0, 200.0),
    ("guns.player.recoil", 0.0, 30.0),
    ("guns.player.star_separation", 0.0, 20.0),
    ("guns.player.wave_amplitude", 0.0, 5.0),
    ("guns.player.wave_frequency", 0.0, 10.0),
    ("guns.enemy.bullet_speed", 1.0, 200.0),
    ("guns.enemy.recoil", 0.0, 30.0),
    ("guns.enemy.star_rotation", 0.0, 1440.0),
];

fn tile_of(at: Vec2) -> [i32; 2] {
    [at.x.floor() as i32, at.y.floor() as i32]
}

/// The tiles that can be walked to from `start` without passing between two corners.
fn pocket(open: &BTreeSet<[i32; 2]>, start: Vec2) -> BTreeSet<[i32; 2]> {
    let (mut reached, mut edge) = (BTreeSet::new(), vec![tile_of(start)]);
    while let Some([x, y]) = edge.pop() {
        if open.contains(&[x, y]) && reached.insert([x, y]) {
            edge.extend([[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]);
        }
    }
    reached
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Default::default() })]

    /// The grid is noise with no border, so it is full of thin walls and diagonal seams.
    #[test]
    fn no_body_or_bullet_crosses_a_wall_at_any_allowed_speed(
        seed in any::<u32>(),
        shares in prop::array::uniform12(prop_oneof![Just(1.0), 0.0..1.0]),
        difficulty in prop_oneof![Just(10.0), 0.1..10.0],
    ) {
        let speeds = SPEEDS.iter().zip(shares).map(|((key, least, most), share)| format!("{key}={} ", least + (most - least) * share));
        let harmless = "player.dodge_roll=on player.ammo=9999 guns.enemy.target_dps=0 guns.player.target_dps=0 guns.player.fire_delay=0.02..0.3";
        let (recipe, mut stream) = (recipe(&(speeds.collect::<String>() + harmless)), Stream::new(seed));
        let mut tile = || char::from(b"#######...........e"[stream.below(19) as usize]);
        let mut rows: Vec<String> = (0..SIDE).map(|_| (0..SIDE).map(|_| tile()).collect()).collect();
        rows[7].replace_range(7..8, "@");
        rows.extend(["#".repeat(SIDE), ">".to_owned()]);
        let dungeon = Dungeon { difficulty, ..dungeon(&rows, &recipe, seed) };
        let open = dungeon.tiles.iter().filter(|(_, tile)| tile.is_walkable()).map(|(at, _)| [at.x.into(), at.y.into()]).collect();

        let mut arena = start(&dungeon, &recipe, seed);
        let bodies = |arena: &Arena| arena.foes.iter().map(|foe| foe.body.at).chain([arena.player.body.at]).collect::<Vec<_>>();
        let pockets: Vec<_> = bodies(&arena).into_iter().map(|at| pocket(&open, at)).collect();
        let mut input = Input::default();
        for tick in 0..200 {
            if tick % 7 == 0 {
                input = Input(stream.bits() as u32).with(Button::Strike, false).with(Button::Reload, false);
            }
            arena.step(input);
            for (at, pocket) in bodies(&arena).into_iter().zip(&pockets) {
                let rim = (0..16).map(|step| at + Vec2::at_angle(step as f32 * std::f32::consts::TAU / 16.0) * (BODY_RADIUS - 0.001));
                prop_assert!(rim.map(tile_of).all(|tile| pocket.contains(&tile)), "a body at {at} in tick {tick}");
            }
            for bullet in &arena.bullets.flying {
                let pocket = pockets.last().unwrap();
                // The margin is for a bullet that only grazes a wall's edge.
                let is_inside = |at: Vec2| [Vec2::ONE, -Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)].iter().any(|&way| pocket.contains(&tile_of(at + way * 1e-4)));
                let mut path = (0..=100).map(|step| bullet.was_at.mix(bullet.at, step as f32 / 100.0));
                prop_assert!(path.all(is_inside), "a bullet from {} to {}", bullet.was_at, bullet.at);
            }
        }
        prop_assert!(arena.tally.trigger_pulls > 0);
    }
}
