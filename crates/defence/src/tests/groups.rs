//! Groups, the spawns that they give, and pinning one.

use levelwright_core::LevelContent;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Recipe;
use crate::{ArrivalGroup, Group, Pin};

const PIN: &str =
    r#"(pins: [(wave: 6, fill: true, groups: [(unit: "Troll", count: 2, lane: 2, start: 1.5, interval: 4)])])"#;

fn pinned() -> Recipe {
    let mut recipe = Recipe::of("waves/crossing", "waves=7");
    recipe.read(PIN).unwrap();
    recipe
}

#[test]
fn a_pinned_group_stays_and_the_director_spends_the_rest() {
    let mut recipe = pinned();
    recipe.assert_reloads();
    let waves: Vec<_> = (0..8)
        .map(|seed| recipe.generate(seed).unwrap().content)
        .map(|schedule| {
            let wave = schedule.waves[5].clone();
            let own: Vec<_> = wave
                .spawns
                .iter()
                .filter(|spawn| &*spawn.unit == "troll")
                .map(|spawn| (spawn.time, spawn.lane))
                .collect();
            assert_eq!(own, [(1.5, 2), (5.5, 2)]);
            assert!((70.0..=79.0).contains(&wave.spending(&schedule.units).iter().sum::<f64>()) && !wave.pinned);
            assert_eq!(wave.groups.iter().filter(|group| group.pinned).count(), 1);
            wave
        })
        .collect();
    assert!(waves.iter().any(|wave| wave.groups != waves[0].groups));
}

#[test]
fn a_pin_follows_the_deletion_of_a_lane_and_one_on_a_missing_lane_is_named() {
    let mut recipe = pinned();
    recipe.pins[0].groups[0].lane = 3;
    let error = recipe.generate(0).unwrap_err().to_string();
    assert!(error.contains("pinned wave 6") && error.contains("from 1 to 2"), "{error}");
    let lane_after = |deleted| {
        let mut pin: Pin = recipe.pins[0].clone();
        pin.leave_lane(deleted);
        pin.groups[0].lane
    };
    assert_eq!([2, 3, 4].map(lane_after), [2, 1, 3]);
}

#[test]
fn a_file_may_give_a_wave_as_groups_alone_and_its_spawns_decide_where_it_has_both() {
    let schedule = pinned().generate(0).unwrap().content;
    let mut edited = schedule.clone();
    edited.waves[5].spawns.clear();
    assert_eq!(edited.validate().unwrap(), schedule);

    let mut edited = schedule.clone();
    edited.waves[0].spawns.pop();
    assert!(edited.overruled_stats()[0].contains("`groups` of wave 1"));
    let count = |groups: &[Group]| groups.iter().map(|group| group.count).sum::<u32>();
    assert_eq!(count(&edited.validate().unwrap().waves[0].groups) + 1, count(&schedule.waves[0].groups));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 300, failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_groups_that_cover_any_spawns_give_them_back(drawn in prop::collection::vec((0..3_usize, 1..9_u32, 0..2_usize, 0.0..20.0, 0.0..3.0), 0..6)) {
        let group = |(unit, count, lane, start, interval)| ArrivalGroup { unit, count, lane, start, interval, pinned: false };
        let arrivals = ArrivalGroup::arrivals(&drawn.into_iter().map(group).collect::<Vec<_>>());
        prop_assert!(ArrivalGroup::give(&ArrivalGroup::covering(&arrivals), &arrivals));
    }
}
