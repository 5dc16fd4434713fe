//! Guns in the arena deal what their figures say.

use rayon::prelude::*;

use super::*;
use crate::gun::{Motion, Target};

const TARGET: &str = "species.dive_bomber.health=40000 player.ammo=100000 arena.time_limit=3600";

/// The damage a second over 100 magazines, of the gun that each of `seeds` draws.
fn check_rates(seeds: u32, ranges: &str) {
    let recipe = recipe(&format!("{DUMMY} {TARGET} {ranges}"));
    let mut closet = dungeon(&["#####", "#e#>#", "#####"], &recipe, 0);
    closet.entrance = closet.enemies[0].at;
    (0..seeds).into_par_iter().for_each(|seed| {
        let mut arena = start(&closet, &recipe, seed);
        let (pulls, mut health) = (100 * arena.player.gun.magazine, 0.0);
        while arena.tally.trigger_pulls <= pulls {
            health = arena.foes[0].body.health;
            arena.step(Input::default().with(Button::Fire, true));
        }
        let rate = (40_000.0 - health) / arena.seconds_since(0);
        assert!((rate / 20.0 - 1.0).abs() < 0.01, "{rate} from {:?}", arena.player.gun);
    });
}

#[test]
fn firing_100_magazines_matches_the_formula_within_1_percent() {
    check_rates(300, "");
    // Several shots fall within one tick.
    check_rates(30, "guns.player.fire_delay=0.02..0.05 guns.player.burst_delay=0.01..0.03 guns.player.magazine=1..30");
}

#[test]
#[ignore = "fires a million magazines"]
fn firing_100_magazines_matches_the_formula_for_10_000_guns() {
    check_rates(10_000, "");
}

#[test]
fn the_firing_range_predicts_the_hits_on_a_still_target_in_the_arena() {
    let recipe = recipe(&format!("{DUMMY} {TARGET} guns.player.recoil=0"));
    let mut rows = vec![".".repeat(12); 9];
    rows[4] = ".@....e....>".to_owned();
    let square_room = dungeon(&rows, &recipe, 0);
    for seed in 0..25 {
        let mut arena = start(&square_room, &recipe, seed);
        let gun = arena.player.gun.clone();
        hold(&mut arena, &[Button::Fire], 400.0);
        hold(&mut arena, &[], 3.0);
        let bullets = arena.tally.trigger_pulls * gun.volleys() * gun.bullets_per_shot;
        let hits = f64::from(40_000.0 - arena.foes[0].body.health) / gun.damage / f64::from(bullets);
        let predicted = Target { distance: 5.0, motion: Motion::Still }.hit_rate(&gun);
        assert!((hits - predicted).abs() < 0.07, "{hits} against {predicted} for {gun:?}");
    }
}

#[test]
fn a_star_stands_evenly_on_a_circle_whose_diameter_grows_by_its_separation() {
    let star =
        "guns.player.star=on guns.player.bullets_per_shot=4 guns.player.star_separation=2 guns.player.bullet_speed=5";
    let recipe = recipe(&format!("{PISTOL} {star} guns.player.star_rotates=on"));
    let mut rows = vec![".".repeat(12); 9];
    rows[4] = ".@.........>".to_owned();
    let mut arena = start(&dungeon(&rows, &recipe, 0), &recipe, 0);
    hold(&mut arena, &[Button::Fire], 0.03);
    hold(&mut arena, &[], 0.97);
    let bullets: Vec<Vec2> = arena.bullets.flying.iter().map(|bullet| bullet.at - Vec2::new(6.5, 4.5)).collect();
    assert_eq!(bullets.len(), 4);
    for (bullet, next) in bullets.iter().zip(&bullets[1..]) {
        assert!((bullet.length() - 1.0).abs() < 1e-3 && bullet.dot(*next).abs() < 1e-3, "{bullets:?}");
    }
}

#[test]
fn recoil_pushes_the_shooter_back() {
    let mut arena = corridor("#....@....>#", &format!("{PISTOL} guns.player.recoil=3"));
    hold(&mut arena, &[Button::Fire], 0.03);
    hold(&mut arena, &[], 1.0);
    // Three tiles a second for a tick, and then three quarters of that each tick.
    assert!((arena.player.body.at.x - (5.5 - 3.0 / 30.0 * 4.0)).abs() < 0.01, "{}", arena.player.body.at);
}
