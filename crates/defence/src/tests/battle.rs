//! On a straight lane of 40 tiles, at 10 ticks a second.
//!
//! A `transport` has 50 health and walks a tile a second. A `machine_gun` reaches the whole lane, and does
//! 10 damage once a second from the first tick. So its nth shot meets the unit at 0.1 + (n − 1) tiles.

use levelwright_core::Stream;

use crate::spawn_options::Arrival;
use crate::{Battle, Built, DefenderState, Lane, Layout, TowerCoverage, Walker, WaveInputs, World};

pub(super) const PLAIN: &str = "units.transport.health=50 units.transport.speed=1 towers.machine_gun.damage_min=10
    towers.machine_gun.damage_max=10 towers.machine_gun.cooldown=1 towers.machine_gun.range=100
    towers.machine_gun.critical_chance=0";
pub(super) const GUN: (&str, f64) = ("machine_gun", 10.0);
pub(super) const ONE: &[(&str, f64)] = &[("transport", 0.0)];

pub(super) struct Fought {
    pub battle: Battle,
    /// In the order of their deaths.
    pub fallen: Vec<Walker>,
    pub world: std::sync::Arc<World>,
}

/// Each tower stands on the path, so many tiles along it, and a `+` upgrades it. Each unit sets out at its time.
pub(super) fn start(settings: &str, towers: &[(&str, f64)], units: &[(&str, f64)]) -> Fought {
    let mut recipe = super::recipe(&format!("{PLAIN} {settings}"));
    let lane = Lane {
        slots: towers.iter().map(|&(_, along)| [along, 0.0]).collect(),
        ..Lane::along(vec![[0.0, 0.0], [40.0, 0.0]])
    };
    recipe.set_kind_inputs(WaveInputs { lane, ..WaveInputs::default() }).unwrap();
    let world = recipe.generator.world.clone();
    let built = |&(name, _): &(&str, f64)| {
        Some(Built {
            tower: world.find_tower(name.trim_end_matches('+')).unwrap(),
            upgrades: name.matches('+').count(),
        })
    };
    let arrivals =
        units.iter().map(|&(name, time)| Arrival { unit: world.find_unit(name).unwrap(), lane: 0, time }).collect();
    let battle = Battle::new(
        &TowerCoverage::new(&world, &Layout(towers.iter().map(built).collect())),
        arrivals,
        1,
        Stream::new(1),
    );
    Fought { battle, fallen: Vec::new(), world }
}

pub(super) fn fight(settings: &str, towers: &[(&str, f64)], units: &[(&str, f64)]) -> Fought {
    let mut fought = start(settings, towers, units);
    let at_once = fought.battle.clone().finish();
    while !fought.battle.is_over() {
        fought.battle.step();
        fought.fallen.extend(&fought.battle.fallen);
    }
    assert_eq!(fought.battle.tally(), at_once);
    fought
}

#[track_caller]
pub(super) fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
}

/// Where the first unit to die does so.
#[track_caller]
pub(super) fn dies_at(tiles: f64, settings: &str, towers: &[(&str, f64)], units: &[(&str, f64)]) {
    assert_near(fight(settings, towers, units).fallen[0].along, tiles);
}

pub(super) fn damage(fought: &Fought) -> f64 {
    fought.battle.damage().map(|(_, dealt)| dealt).sum()
}

#[test]
fn completion_is_the_mean_share_of_the_lane_and_a_kill_pays_the_units_cost() {
    let fought = fight("units.transport.cost=7 units.tank.health=1e6", &[GUN], &[("transport", 0.0), ("tank", 20.0)]);
    let (tally, mut defender_state) = (fought.battle.tally(), DefenderState::new(&fought.world));
    assert_near(tally.completion, 100.0 * (4.1 + 40.0) / 80.0);
    defender_state.settle(&tally);
    assert_eq!((defender_state.money, defender_state.lives_left(&fought.world)), (107, 19));
    assert_eq!(fight("", &[GUN], &[]).battle.tally().completion, 0.0);
}

#[test]
fn a_shield_absorbs_first() {
    let mut fought = start("units.transport.health=25 units.transport.shield=25", &[GUN], ONE);
    (0..11).for_each(|_| fought.battle.step());
    assert_eq!((fought.battle.walkers[0].shield, fought.battle.walkers[0].health), (5.0, 25.0));
    (0..10).for_each(|_| fought.battle.step());
    assert_eq!((fought.battle.walkers[0].shield, fought.battle.walkers[0].health), (0.0, 20.0));
}

#[test]
fn armour_halves_only_its_own_type() {
    for (armour, damage_type, tiles) in [
        ("physical", "physical", 9.1),
        ("physical", "electric", 4.1),
        ("electric", "electric", 9.1),
        ("electric", "physical", 4.1),
    ] {
        dies_at(
            tiles,
            &format!("units.transport.armour={armour} towers.machine_gun.damage_type={damage_type}"),
            &[GUN],
            ONE,
        );
    }
}

#[test]
fn the_rate_of_fire_is_the_tables_whatever_the_ticks() {
    // The 41st shot comes 40 cooldowns in: after 30 s, and after 1.6 s.
    dies_at(30.1, "units.transport.health=410 towers.machine_gun.cooldown=0.75", &[GUN], ONE);
    dies_at(1.7, "units.transport.health=405 towers.machine_gun.cooldown=0.0399", &[GUN], ONE);
}

#[test]
fn a_tower_fires_only_within_its_range() {
    // It reaches from 7.95 to 12.05, so the first shot is at 8.
    dies_at(12.0, "towers.machine_gun.range=2.05", &[GUN], ONE);
    assert_eq!(fight("towers.machine_gun.range=2.05 units.transport.health=51", &[GUN], ONE).battle.tally().leaks, 1);
}

#[test]
fn rolls_and_critical_shots_average_to_the_shown_damage() {
    dies_at(1.1, "towers.machine_gun.critical_chance=1 towers.machine_gun.critical_factor=2.5", &[GUN], ONE);
    let settings = "units.transport.health=1e9 units.transport.speed=0.05 towers.machine_gun.cooldown=0.1
        towers.machine_gun.damage_max=20 towers.machine_gun.critical_chance=0.25 towers.machine_gun.critical_factor=3";
    // 15 a shot, half as much again for the critical ones, and 10 shots a second for 800 s.
    let fought = fight(settings, &[GUN], ONE);
    assert_near(fought.world.towers[0].damage_per_second(), 225.0);
    assert!((damage(&fought) / 800.0 - 225.0).abs() < 5.0, "{}", damage(&fought));
}

#[test]
fn a_stun_holds_a_unit_for_half_a_second_and_cannot_hold_a_wave_for_ever() {
    dies_at(2.1, "towers.machine_gun.stun_chance=1", &[GUN], ONE);
    let held = fight(
        "towers.machine_gun.stun_chance=1 towers.machine_gun.stun_time=2 units.transport.health=1e9",
        &[GUN],
        ONE,
    );
    assert_near(held.battle.tally().completion, 0.25);
    assert_eq!(held.battle.tally().leaks, 0);
}

#[test]
fn a_burn_does_its_damage_over_its_time_and_refreshes_without_stacking() {
    let burn = "towers.machine_gun.damage_min=0 towers.machine_gun.damage_max=0 towers.machine_gun.burn_damage=6";
    assert_near(damage(&fight(&format!("{burn} towers.machine_gun.cooldown=100"), &[GUN], ONE)), 6.0);
    // At 0.2 a tick from the second tick, 9.9 health lasts 50 more.
    for towers in [&[GUN][..], &[GUN, GUN]] {
        dies_at(5.1, &format!("{burn} units.transport.health=9.9"), towers, ONE);
    }
}

#[test]
fn splash_reaches_one_tile() {
    let settings = "towers.machine_gun.splash=1 towers.machine_gun.range=0.25 towers.machine_gun.cooldown=100 units.transport.health=10";
    let fought = fight(settings, &[GUN], &[("transport", 0.0), ("transport", 1.0), ("transport", 1.2)]);
    assert_eq!((fought.fallen.len(), fought.battle.tally().leaks), (2, 1));
}

#[test]
fn slows_take_two_fifths_of_the_speed_do_not_stack_and_spare_what_flies() {
    let ticks =
        |settings, towers| f64::from(fight(&format!("towers.slow.range=3 {settings}"), towers, ONE).battle.tick);
    // 34 tiles at full speed, and 6 at 0.6 or, upgraded, at 0.2.
    assert!((ticks("", &[("slow", 10.0)]) - 440.0).abs() <= 1.0);
    assert_eq!(ticks("", &[("slow", 10.0), ("slow", 10.0)]), ticks("", &[("slow", 10.0)]));
    assert!((ticks("", &[("slow", 10.0), ("slow+", 10.0)]) - 640.0).abs() <= 5.0);
    assert_eq!(ticks("units.transport.flies=on", &[("slow", 10.0)]), 400.0);
}

#[test]
fn haste_is_a_quarter_within_its_range_and_does_not_stack() {
    dies_at(3.3, "", &[GUN, ("support", 13.0)], ONE);
    dies_at(3.3, "", &[GUN, ("support", 13.0), ("support", 8.0)], ONE);
    dies_at(4.1, "", &[GUN, ("support", 13.5)], ONE);
}

#[test]
fn an_aura_halves_the_damage_to_others_within_its_range_and_does_not_stack() {
    let escort = "units.support.speed=1 units.support.health=20 units.support.shield=30 units.support.armour=none";
    // The first shot comes before the escort does, and eight half shots follow.
    dies_at(8.1, escort, &[GUN], &[("transport", 0.0), ("support", 1.0)]);
    dies_at(8.1, escort, &[GUN], &[("transport", 0.0), ("support", 0.5), ("support", 1.0)]);
    dies_at(4.1, escort, &[GUN], &[("transport", 0.0), ("support", 1.6)]);
    dies_at(4.1, escort, &[GUN], &[("support", 0.0)]);
}

#[test]
fn what_comes_of_a_death_can_leak_but_neither_counts_nor_pays() {
    let settings = "units.transport.spawns=drone units.transport.spawn_count=3 units.drone.health=1e6";
    let mut fought = start(settings, &[GUN], ONE);
    (0..41).for_each(|_| fought.battle.step());
    assert_eq!(fought.battle.walkers.len(), 3);
    fought.battle.walkers.iter().for_each(|drone| assert_near(drone.along, 4.1));
    let tally = fought.battle.finish();
    assert_near(tally.completion, 100.0 * 4.1 / 40.0);
    assert_eq!((tally.leaks, tally.earned), (3, 3));
}

#[test]
fn each_targeting_rule_picks_its_own_unit() {
    // After one tick they are at 0.4, 0.3, 0.2 and 0.1, and the tower is at 0.
    let units = [("speeder", 4, 30), ("tank", 3, 5), ("drone", 2, 40), ("transport", 1, 20)];
    let stats = units.map(|(name, speed, health)| {
        format!(
            "units.{name}.speed={speed} units.{name}.health={health} units.{name}.shield=0 units.{name}.armour=none"
        )
    });
    for (rule, victim) in [("first", "speeder"), ("weakest", "tank"), ("strongest", "drone"), ("nearest", "transport")]
    {
        let settings = format!(
            "{} towers.machine_gun.targeting={rule} towers.machine_gun.damage_min=99 towers.machine_gun.damage_max=99",
            stats.join(" ")
        );
        let fought = fight(&settings, &[("machine_gun", 0.0)], &units.map(|(name, ..)| (name, 0.0)));
        assert_eq!(&*fought.world.units[fought.fallen[0].unit].name, victim, "{rule}");
    }
}

#[test]
fn an_upgrade_doubles_the_effect_and_the_count() {
    dies_at(2.1, "", &[("machine_gun+", 10.0)], ONE);
    let world = start("", &[GUN, GUN], &[]).world;
    let layout = Layout(vec![Some(Built { tower: 0, upgrades: 1 }), Some(Built { tower: 0, upgrades: 0 })]);
    assert_eq!((layout.counts(&world)[0], layout.worth(&world)), (3, 30));
}

#[test]
fn a_tower_at_a_bend_reaches_both_legs() {
    // A circle of 2.5 round a slot 1.5 from a line cuts a chord of 4, of which 3.5 lies before a corner 1.5 away.
    let track = crate::track::Track::of(&[vec![[0.0, 0.0], [10.0, 0.0], [10.0, 10.0]]]);
    assert_near(track.coverage([8.5, 1.5], 2.5), 7.0 / 20.0);
}
