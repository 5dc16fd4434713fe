//! Resistances, flyers, healing, bounties, lives and growth, on the straight lane of the battle's own cases.

use levelwright_core::Stream;

use super::battle::{GUN, ONE, assert_near, damage, dies_at, fight, start};
use super::recipe;
use crate::spawn_options::Arrival;
use crate::{Battle, Built, DefenderState, Layout, TowerCoverage, Work};

/// The second unit walks a second behind the first, at the same speed.
const ESCORTED: &[(&str, f64)] = &[("transport", 0.0), ("support", 1.0)];
const HEALER: &str = "units.support.speed=1 units.support.aura=0 units.support.health=1e6 units.support.heal=5";

#[test]
fn a_resistance_lessens_only_its_own_type_and_a_weakness_adds() {
    // Shots of 2.5, 10, 25 and, behind armour too, 2.5 take 20, 5, 2 and 20 to do 50.
    for (unit, damage_type, tiles) in [
        ("resistances=magic:75%", "Magic", 19.1),
        ("resistances=magic:75%", "physical", 4.1),
        ("resistances=fire:-1.5,magic:1", "fire", 1.1),
        ("resistances=physical:0.5 units.transport.armour=physical", "physical", 19.1),
    ] {
        dies_at(tiles, &format!("units.transport.{unit} towers.machine_gun.damage_type={damage_type}"), &[GUN], ONE);
    }
    assert_eq!(damage(&fight("units.transport.resistances=physical:100%", &[GUN], ONE)), 0.0);
}

#[test]
fn a_tower_and_its_splash_reach_only_what_it_hits() {
    for (hits, flies, leaks) in
        [("ground", "off", 0), ("ground", "on", 1), ("air", "off", 1), ("air", "on", 0), ("both", "on", 0)]
    {
        let fought = fight(&format!("towers.machine_gun.hits={hits} units.transport.flies={flies}"), &[GUN], ONE);
        assert_eq!(fought.battle.tally().leaks, leaks, "{hits} {flies}");
    }
    let side_by_side = [("transport", 0.0), ("drone", 0.0)];
    let fought =
        fight("towers.machine_gun.hits=ground towers.machine_gun.splash=5 units.drone.speed=1", &[GUN], &side_by_side);
    assert_eq!((damage(&fought), fought.battle.tally().leaks), (50.0, 1));
}

#[test]
fn a_healer_gives_back_health_to_others_in_range_and_does_not_stack() {
    // Two shots land before the healer's first full second. Then a shot takes 10 and a second gives 5: after 30.5 at
    // the second shot, seven more are needed.
    dies_at(8.1, HEALER, &[GUN], ESCORTED);
    dies_at(8.1, HEALER, &[GUN], &[("transport", 0.0), ("support", 1.0), ("support", 1.0)]);
    dies_at(4.1, &format!("{HEALER} units.support.heal_range=0.9"), &[GUN], ESCORTED);
    dies_at(4.1, "units.transport.heal=5", &[GUN], ONE);
}

#[test]
fn regeneration_gives_back_health_up_to_the_full_and_never_shield() {
    // After the nth shot it has 50 - 10n + 4(n - 1), which is below zero from the eighth on.
    dies_at(7.1, "units.transport.regeneration=4", &[GUN], ONE);
    let settings = "units.transport.regeneration=99 units.transport.shield=5 towers.machine_gun.cooldown=100";
    let mut fought = start(settings, &[GUN], ONE);
    (0..20).for_each(|_| fought.battle.step());
    assert_eq!((fought.battle.walkers[0].shield, fought.battle.walkers[0].health), (0.0, 50.0));
}

#[test]
fn a_kill_pays_its_own_bounty_and_a_leak_takes_its_own_lives() {
    let settings =
        "units.transport.bounty=11 rules.bounty=2 units.tank.health=1e6 units.tank.lives=7 units.tank.bounty=99";
    let fought = fight(settings, &[GUN], &[("transport", 0.0), ("tank", 20.0)]);
    let (tally, mut state) = (fought.battle.tally(), DefenderState::new(&fought.world));
    state.settle(&tally);
    assert_eq!((tally.leaks, state.lives_left(&fought.world), state.money), (1, 13, 122));
}

#[test]
fn health_and_bounty_grow_by_wave_simply_or_compounded() {
    // In wave 3 the factors are 2 and 1.2, or 2.25 and 1.21. So 100 health takes 10 shots, and 112.5 takes 12.
    for (compounds, tiles, earned) in [("off", 9.1, 120), ("on", 11.1, 121)] {
        let growth = "rules.health_growth=50 rules.bounty_growth=10 units.transport.bounty=100";
        let world = start(&format!("{growth} rules.compounds={compounds}"), &[GUN], &[]).world;
        let coverage = TowerCoverage::new(&world, &Layout(vec![Some(Built { tower: 0, upgrades: 0 })]));
        let tally = Battle::new(&coverage, vec![Arrival { unit: 0, lane: 0, time: 0.0 }], 3, Stream::new(1)).finish();
        assert_near(tally.completion, 100.0 * tiles / 40.0);
        assert_eq!(tally.earned, earned);
    }
}

#[test]
fn upgrades_multiply_in_turn_and_a_sale_refunds_a_share_of_all_that_was_paid() {
    let mut recipe = recipe("");
    recipe.read(r#"(tables: {"upgrades": [(name: "a", price: 1, effect: 2), (name: "b", price: 3, effect: 1.5, rate: 2)]})"#).unwrap();
    let (world, slot) = (&recipe.generator.world, 0);
    let mut state = DefenderState::new(world);
    for work in [Work::Build { slot, tower: 0 }, Work::Upgrade { slot }, Work::Upgrade { slot }] {
        assert!(state.pay_for(work, world));
    }
    // A machine gun costs 10, so 10 + 10 + 30 are paid, and half of that comes back.
    assert!(!state.pay_for(Work::Upgrade { slot }, world) && state.money == 50);
    assert_near(world.tiers[0][2].damage_per_second(), 6.0 * world.towers[0].damage_per_second());
    assert!(state.pay_for(Work::Sell { slot }, world) && state.money == 75);
}

#[test]
fn a_unit_that_no_tower_can_hurt_and_a_resistance_to_nothing_are_named() {
    let grounded =
        ["machine_gun", "zapper", "laser", "cannon"].map(|tower| format!("towers.{tower}.hits=ground")).join(" ");
    for (settings, sentence) in [
        (&*grounded, "`drone` flies, and no tower can hit it"),
        ("units.tank.resistances=physical:1,electric:1", "no tower can hurt `tank`"),
        ("units.tank.resistances=magik:0.5", "`tank` resists `magik` damage, which no tower does"),
    ] {
        let warnings = super::warnings(&recipe(&format!("waves=3 {settings}")), 0);
        assert!(warnings.iter().any(|warning| warning.contains(sentence)), "{warnings:?}");
    }
    let error = recipe("units.tank.resistances=magic:30").generate(0).unwrap_err().to_string();
    assert!(error.contains("units.tank.resistances") && error.contains("`30%`"), "{error}");
}
