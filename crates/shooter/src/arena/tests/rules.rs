//! Doors, obstacles, packs, gems, chests, nests, difficulty and the clock.

use super::Button::{Fire, OpenChest, Reload, Right, Roll};
use super::*;
use crate::arena::{EnemyAction, Outcome};

#[test]
fn a_shut_door_stops_sight_and_bullets_until_the_player_walks_into_it() {
    let mut arena = corridor("#@.+..e.>#", &format!("{DUMMY} {PISTOL} species.dive_bomber.health=1000"));
    hold(&mut arena, &[Fire], 1.0);
    hold(&mut arena, &[], 1.0);
    assert_eq!(
        (arena.sight().foes().count(), arena.foes[0].body.health, arena.report().time_in_combat),
        (0, 1000.0, 0.0)
    );
    hold(&mut arena, &[Right], 0.5);
    hold(&mut arena, &[Fire], 1.0);
    assert_eq!((arena.sight().foes().count(), arena.report().doors_opened), (1, 1.0));
    assert!(arena.foes[0].body.health < 1000.0 && arena.report().time_in_combat > 1.0);
}

#[test]
fn an_obstacle_shelters_an_enemy_until_it_is_shot_away() {
    let mut arena =
        corridor("#@.o.e.>#", &format!("{DUMMY} {PISTOL} species.dive_bomber.health=1000 arena.obstacle_health=25"));
    hold(&mut arena, &[Fire], 0.9);
    hold(&mut arena, &[], 2.0);
    assert_eq!((arena.report().trigger_pulls, arena.foes[0].body.health), (5.0, 980.0));
}

#[test]
fn a_player_out_of_ammo_still_breaks_through() {
    let mut arena = corridor("#@..o.n.>#", "player.ammo=0 guns.player.balance=none guns.player.damage=0");
    hold(&mut arena, &[Fire, Right], 30.0);
    assert!(arena.player.body.trigger.is_spent());
    assert_eq!(arena.outcome, Some(Outcome::Completed));
}

#[test]
fn a_kill_drops_gems_that_buy_an_upgrade_and_the_actions_add_up_to_the_intensity() {
    let settings = "species.dive_bomber.health=10 species.dive_bomber.reward=5 player.ammo=50 weights.reloads=7";
    let mut arena = corridor("#@.e.a.h.c#>#", &format!("{DUMMY} {PISTOL} {settings}"));
    hold(&mut arena, &[Fire], 0.03);
    hold(&mut arena, &[Reload], 4.0);
    arena.player.body.health = 50.0;
    hold(&mut arena, &[Right], 3.0);
    assert_eq!((arena.player.gems, arena.player.body.health, arena.player.body.trigger.spare), (5, 80.0, 89));
    hold(&mut arena, &[OpenChest], 0.1);
    assert!(arena.player.gems == 1 && arena.player.last_upgrade.is_some() && arena.scenery.loot.is_empty());
    let report = arena.report();
    assert_eq!((report.enemies_killed, report.intensity_score), (1.0, f64::from(1 + 5 + 7 + 5 * 50 + 20 + 75 + 200)));
}

#[test]
fn a_nest_spawns_each_minute_until_it_is_destroyed_and_the_clock_ends_the_play() {
    let mut arena = corridor("#@..n.#>#", &format!("{DUMMY} {PISTOL}"));
    hold(&mut arena, &[], 59.9);
    assert_eq!(arena.foes.len(), 0);
    hold(&mut arena, &[], 60.2);
    assert_eq!(arena.foes.len(), 2);
    hold(&mut arena, &[Fire], 15.0);
    hold(&mut arena, &[], 400.0);
    let report = arena.report();
    assert_eq!((arena.foes.len(), report.enemies_killed), (0, 2.0));
    assert_eq!((report.timed_out, report.completed, report.died, report.time_in_level), (1.0, 0.0, 0.0, 300.0));
}

#[test]
fn difficulty_scales_health_speed_damage_and_prices() {
    let enemy = "species.dive_bomber.move_speed=1 species.dive_bomber.attack_distance=20 species.dive_bomber.vision=20 \
        species.dive_bomber.accuracy=1 species.dive_bomber.strafe_preference=0 guns.enemy.balance=none guns.enemy.damage=3 \
        guns.enemy.bullets_per_shot=1 guns.enemy.star=off guns.enemy.spread=0 guns.enemy.recoil=0";
    let recipe = recipe(&format!("{DUMMY} {enemy}"));
    let [plain, double] = [1.0, 2.0].map(|difficulty| {
        let mut arena = start(&Dungeon { difficulty, ..dungeon(&[">@........e"], &recipe, 0) }, &recipe, 0);
        hold(&mut arena, &[], 0.5);
        let speed = arena.foes[0].body.velocity().length();
        while arena.player.body.health == 100.0 {
            arena.step(Input::default());
        }
        [arena.foes[0].body.health, speed, 100.0 - arena.player.body.health, arena.chest_price() as f32]
    });
    assert!(
        plain.iter().zip(double).all(|(plain, double)| (double / plain - 2.0).abs() < 1e-3),
        "{plain:?} {double:?}"
    );
}

#[test]
fn a_wounded_enemy_fetches_the_pack_that_it_saw_and_then_fights_again() {
    let coward = "species.dive_bomber.move_speed=3 species.dive_bomber.flee_health=60 species.dive_bomber.health=40";
    let mut arena = corridor(">@...e...h.", &format!("{DUMMY} {coward}"));
    hold(&mut arena, &[], 0.4);
    arena.foes[0].body.health = 10.0;
    hold(&mut arena, &[], 0.3);
    assert!(matches!(arena.foes[0].doing, EnemyAction::Fetching(_)));
    while arena.foes[0].body.health == 10.0 && arena.tick < 200 {
        arena.step(Input::default());
    }
    assert!(arena.foes[0].body.health == 40.0 && arena.scenery.loot.is_empty());
    hold(&mut arena, &[], 10.0);
    assert!(arena.foes[0].body.at.distance(arena.player.body.at) < 2.0);
}

#[test]
fn a_roll_needs_the_players_table_and_lets_bullets_pass() {
    let shooter = "species.dive_bomber.attack_distance=20 species.dive_bomber.accuracy=1 guns.enemy.star=off guns.enemy.spread=0 \
        guns.enemy.burst=off guns.enemy.fire_delay=5 guns.enemy.bullet_speed=5 player.roll_time=1.2 player.roll_speed=3.6";
    let damage = ["off", "on"].map(|roll| {
        let mut arena = corridor(">@......e", &format!("{DUMMY} {shooter} player.dodge_roll={roll}"));
        hold(&mut arena, &[Right, Roll], 1.5);
        arena.report().damage_taken
    });
    assert!(damage[0] > 0.0 && damage[1] == 0.0, "{damage:?}");
}

#[test]
fn a_strike_hits_an_enemy_that_stands_against_a_wall() {
    let mut arena = corridor(">@e#", &format!("{DUMMY} species.dive_bomber.health=100"));
    hold(&mut arena, &[Right], 0.2);
    hold(&mut arena, &[Button::Strike], 0.1);
    assert_eq!(arena.foes[0].body.health, 92.0);
}
