//! Each shipped species shows its character in how it moves.
//!
//! `cargo test character -- --nocapture` prints the table that the docs give.

use levelwright_core::VectorMath;

use super::*;

const SPECIES: [&str; 4] = ["dive_bomber", "dodger", "shy_inquisitor", "hitman"];
const ENEMIES: u32 = 100;

/// All but the distance are shares of the time.
#[derive(Debug, Default)]
struct Behaviour {
    /// Facing a player who stands still.
    distance_held: f32,
    /// Moving across its line to that player at 0.5 tiles a second or more.
    strafing: f32,
    /// At half health: running from the player beyond its approach distance, or out of sight.
    fleeing: f32,
    /// Of the time that it moves once the player has vanished: heading for where they were, until it gets there.
    hunting: f32,
    /// With no player to be seen.
    still: f32,
}

fn observe(name: &str) -> Behaviour {
    let others: String =
        SPECIES.iter().filter(|&&other| other != name).map(|other| format!("species.{other}.weight=0 ")).collect();
    let recipe = recipe(&format!("{others} guns.enemy.target_dps=0 guns.enemy.recoil=0"));
    let mut rows = vec![".".repeat(41); 41];
    rows[20].replace_range(20..27, "@.....e");
    rows.extend(["#".repeat(41), ".#>".to_owned()]);
    let (post, hideout) = (Vec2::splat(20.5), Vec2::new(0.5, 42.5));

    let (mut total, mut moving) = (Behaviour::default(), 0.0);
    for seed in 0..ENEMIES {
        let fresh = start(&dungeon(&rows, &recipe, seed), &recipe, seed);
        let approach = fresh.foes[0].enemy.stats.approach_distance as f32;
        // The mean of what `measure` makes of the enemy's offset from the post and its velocity.
        let mean = |mut arena: Arena, seconds: u32, measure: &dyn Fn(Vec2, Vec2) -> Option<f32>| {
            let seen = (0..seconds * TICKS_PER_SECOND).map_while(|_| {
                arena.step(Input::default());
                measure(arena.foes[0].body.at - post, arena.foes[0].body.velocity())
            });
            let seen: Vec<f32> = seen.collect();
            seen.iter().sum::<f32>() / seen.len() as f32 / ENEMIES as f32
        };
        let mut settled = fresh.clone();
        hold(&mut settled, &[], 3.0);
        total.distance_held += mean(settled.clone(), 20, &|offset, _| Some(offset.length()));
        total.strafing += mean(settled.clone(), 20, &|offset, velocity| {
            Some(f32::from(offset.unit_or_zero().perp_dot(velocity).abs() >= 0.5))
        });
        settled.foes[0].body.health /= 2.0;
        total.fleeing += mean(settled, 3, &|offset, _| Some(f32::from(offset.length() > approach + 1.0)));

        let mut vanished = fresh.clone();
        vanished.step(Input::default());
        vanished.player.body.at = hideout;
        let heads_there =
            |offset: Vec2, velocity: Vec2| f32::from(velocity.unit_or_zero().dot(-offset.unit_or_zero()) > 0.8);
        moving += mean(vanished.clone(), 20, &|offset, velocity| {
            (offset.length() > 1.0).then(|| f32::from(velocity != Vec2::ZERO))
        });
        total.hunting +=
            mean(vanished, 20, &|offset, velocity| (offset.length() > 1.0).then(|| heads_there(offset, velocity)));
        let mut alone = fresh;
        alone.player.body.at = hideout;
        total.still += mean(alone, 20, &|_, velocity| Some(f32::from(velocity == Vec2::ZERO)));
    }
    total.hunting /= moving;
    println!("{name}: {total:.2?}");
    total
}

#[test]
fn each_species_shows_its_character() {
    let [bomber, dodger, shy, hitman] = SPECIES.map(observe);
    assert!(bomber.distance_held < 2.0 && bomber.fleeing == 0.0 && bomber.still < 0.15);
    assert!((3.0..5.5).contains(&dodger.distance_held) && dodger.strafing > 0.8);
    assert!(shy.distance_held > 6.5 && shy.fleeing > 0.6 && shy.still > 0.6 && shy.hunting > dodger.hunting);
    assert!(hitman.hunting > 0.8 && (0.1..0.45).contains(&hitman.strafing) && hitman.fleeing < 0.05);
}
