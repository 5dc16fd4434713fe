use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Recipe;
use crate::formation::{SpawnOrder, line_up};
use crate::spawn_options::allocate;

const PRICES: [Option<u32>; 6] = [Some(1), Some(3), Some(5), Some(7), Some(25), Some(3)];

#[test]
fn each_type_gets_its_share_and_the_rest_goes_down_the_priorities() {
    assert_eq!(allocate(100, &PRICES, &[0.0, 0.0, 0.5, 0.0, 0.5, 0.0]), [0, 0, 10, 0, 2, 0]);
    // 60, 30 and 10 buy 2 tanks, 4 carriers and 3 speeders. The 13 left buy a carrier, and then 2 speeders.
    assert_eq!(allocate(100, &PRICES, &[0.0, 0.1, 0.0, 0.3, 0.6, 0.0]), [0, 5, 0, 5, 2, 0]);
    // A sixth each leaves 25, and a tie goes to the first row.
    assert_eq!(allocate(100, &PRICES, &[0.0; 6]), [41, 5, 3, 2, 0, 5]);
    assert_eq!(allocate(100, &PRICES, &[0.7; 6]), [41, 5, 3, 2, 0, 5]);
    // What is locked takes no share.
    assert_eq!(allocate(9, &[Some(3), None, Some(3), Some(3)], &[0.1, 0.9, 0.1, 0.1]), [1, 0, 1, 1]);
    assert_eq!(allocate(2, &[Some(3), None], &[1.0, 1.0]), [0, 0]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_wave_overspends_or_leaves_what_would_buy_a_unit(
        budget in prop_oneof![0..200_u32, 0..1_000_000_000_u32],
        types in prop::collection::vec((prop::option::weighted(0.8, 1..60_u32), prop_oneof![Just(0.0), 0.0..=1.0_f32, Just(1e-30)]), 1..10),
    ) {
        let (prices, priorities): (Vec<_>, Vec<_>) = types.into_iter().unzip();
        let counts = allocate(budget, &prices, &priorities);
        let spent: u64 = counts.iter().zip(&prices).map(|(&count, price)| u64::from(count) * u64::from(price.unwrap_or(u32::MAX))).sum();
        prop_assert!(spent <= budget.into());
        prop_assert!(prices.iter().flatten().all(|&price| u64::from(budget) - spent < price.into()));
    }
}

fn lined_up(recipe: &Recipe, counts: &[u32], order: SpawnOrder) -> String {
    let world = recipe.generator.world.clone();
    let arrivals = line_up(&world.spawn_options, counts, order, 1.0, 1);
    arrivals
        .iter()
        .map(|arrival| format!("{} {}", world.units[arrival.unit].name, arrival.time))
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn units_set_out_a_second_apart_in_the_order_asked_for() {
    let (recipe, counts) = (super::recipe(""), [2, 0, 0, 0, 1, 0]);
    assert_eq!(lined_up(&recipe, &counts, SpawnOrder::Dearest), "tank 0, transport 1, transport 2");
    assert_eq!(lined_up(&recipe, &counts, SpawnOrder::Cheapest), "transport 0, transport 1, tank 2");
    assert_eq!(lined_up(&recipe, &counts, SpawnOrder::Mixed), "transport 0, tank 1, transport 2");
}

#[test]
fn a_subwave_keeps_its_own_timing_and_costs_what_its_members_do() {
    let mut recipe = Recipe::of("waves/squads", "");
    recipe.set("subwaves.convoy.members", "Tank; 2x support AT 1.5s, drone").unwrap();
    assert_eq!(recipe.generator.world.spawn_options[6].cost, 20 + 2 * 5 + 3);
    assert_eq!(
        lined_up(&recipe, &[1, 0, 0, 0, 0, 0, 1, 0, 0], SpawnOrder::Dearest),
        "tank 0, support 1.5, support 2, drone 2.5, transport 3.5"
    );
    for (members, cause) in [
        ("2 tnak", "did you mean `tank`"),
        ("tank at soon", "the time `soon`"),
        ("", "no members"),
        ("999 drone", "limit"),
    ] {
        recipe.set("subwaves.convoy.members", members).unwrap();
        let error = recipe.generate(0).unwrap_err().to_string();
        assert!(error.contains("subwaves.convoy.members") && error.contains(cause), "{error}");
    }
}
