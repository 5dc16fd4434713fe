//! Lanes that split and merge. The first is straight and 40 tiles long, and the gun is that of the battle's own cases.

use levelwright_core::Stream;

use super::battle::{PLAIN, assert_near};
use super::{Recipe, recipe};
use crate::spawn_options::Arrival;
use crate::{Battle, Built, Lane, Layout, Tally, TowerCoverage};

/// This lane walks 10 tiles of its own, and joins the first one 20 tiles before the exit.
const MERGING: &str = "(path: [(20, 10), (20, 0)])";

fn with_lanes(settings: &str, slot: [f64; 2], branches: &str) -> Recipe {
    let (mut recipe, [x, y]) = (recipe(&format!("{PLAIN} {settings}")), slot);
    recipe.read(&format!("(lane: (path: [(0, 0), (40, 0)], slots: [({x}, {y})], branches: [{branches}]))")).unwrap();
    recipe
}

/// Sends a transport down each of these lanes at its time.
fn fight(recipe: &Recipe, units: &[(usize, f64)]) -> Tally {
    let coverage = TowerCoverage::new(&recipe.generator.world, &Layout(vec![Some(Built { tower: 0, upgrades: 0 })]));
    let arrivals = units.iter().map(|&(lane, time)| Arrival { unit: 0, lane, time }).collect();
    Battle::new(&coverage, arrivals, 1, Stream::new(1)).finish()
}

#[test]
fn a_route_follows_the_lane_that_it_splits_from_or_merges_into() {
    let branches = format!("{MERGING}, (path: [(5, 0), (5, 5), (20, 5)]), (path: [(30, 0), (30, -5)], exit: true)");
    let routes = with_lanes("", [0.0, 1.0], &branches).own.lane.routes();
    assert_eq!(routes[1], [[20.0, 10.0], [20.0, 0.0], [40.0, 0.0]]);
    assert_eq!(routes[2], [[0.0, 0.0], [5.0, 0.0], [5.0, 5.0], [20.0, 5.0], [20.0, 0.0], [40.0, 0.0]]);
    assert_eq!(routes[3], [[0.0, 0.0], [30.0, 0.0], [30.0, -5.0]]);
}

#[test]
fn each_unit_covers_a_share_of_its_own_lane_and_a_tower_reaches_every_lane_in_range() {
    // The gun reaches from 27.95 to 32.05 on the shared road, and its fifth shot kills at 32, 8 tiles from the exit.
    let shared = with_lanes("towers.machine_gun.range=2.05", [30.0, 0.0], MERGING);
    assert_near(fight(&shared, &[(0, 0.0)]).completion, 100.0 * 32.0 / 40.0);
    assert_near(fight(&shared, &[(1, 0.0)]).completion, 100.0 * 22.0 / 30.0);
    let own = with_lanes("towers.machine_gun.range=2.05", [20.0, 5.0], MERGING);
    let tally = fight(&own, &[(0, 0.0), (1, 0.0)]);
    assert_near(tally.completion, 100.0 * (1.0_f64).midpoint(7.0 / 30.0));
    assert_eq!(tally.leaks, 1);
}

#[test]
fn splash_reaches_across_lanes_only_where_they_share_a_road() {
    let settings = "towers.machine_gun.splash=1 towers.machine_gun.cooldown=100 units.transport.health=10 towers.machine_gun.range=0.5";
    // The two reach the junction together.
    let together = [(0, 0.0), (1, 10.0)];
    assert_eq!(fight(&with_lanes(settings, [30.0, 0.0], MERGING), &together).leaks, 0);
    assert_eq!(fight(&with_lanes(settings, [15.0, 0.0], MERGING), &together).leaks, 1);
}

#[test]
fn a_lane_with_no_exit_and_a_ninth_lane_are_named() {
    let error = with_lanes("", [0.0, 1.0], "(path: [(20, 10), (20, 3)])").generate(0).unwrap_err().to_string();
    assert!(error.contains("lane 2 has no exit"), "{error}");
    let nine = format!("(lane: (path: [(0, 0), (40, 0)], branches: [{}]))", [MERGING; 8].join(","));
    assert!(recipe("").read(&nine).unwrap_err().to_string().contains("9 lanes, past the limit of 8"));
}

#[test]
fn a_redrawn_lane_merges_where_it_ends_on_another_and_takes_its_junctions_along() {
    let straight = Lane::along(vec![[0.0, 0.0], [40.0, 0.0]]);
    assert!(straight.redrawn(1, Some(vec![[20.0, 10.0], [20.0, 3.0]])).branches[0].exit);
    let merged = straight.redrawn(1, Some(vec![[20.0, 10.0], [20.0, 0.0]]));
    let moved = merged.redrawn(0, Some(vec![[0.0, 2.0], [40.0, 2.0]]));
    assert_eq!((&moved.branches[0].path[..], moved.branches[0].exit), (&[[20.0, 10.0], [20.0, 2.0]][..], false));
    let without_second = merged.redrawn(2, Some(vec![[30.0, 5.0], [20.0, 5.0]])).redrawn(1, None);
    assert_eq!(without_second.routes()[1], [[30.0, 5.0], [20.0, 0.0], [40.0, 0.0]]);
}
