//! The bot that reads the next wave, and the one that forgets to spend.

use levelwright_core::Stream;

use super::{Recipe, warnings};
use crate::defender::{BOTS, Bot, Defender};
use crate::lookahead::Coming;
use crate::spawn_options::Arrival;
use crate::{Built, DefenderState, Work};

const MORTAR: usize = 2;
const HARPY: usize = 2;

/// Returns what a bot does before twelve of one unit come.
fn prepares(recipe: &Recipe, bot: &str, state: &mut DefenderState, unit: usize, seed: u32) -> Vec<Work> {
    let habits = Bot::all(recipe.tables.table(&BOTS)).into_iter().find(|known| known.name == bot).unwrap().habits;
    let arrivals: Vec<Arrival> = (0..12).map(|nth| Arrival { unit, lane: nth % 2, time: nth as f64 }).collect();
    let (world, coming) = (&recipe.generator.world, Coming { wave: 8, arrivals: &arrivals, is_last: false });
    Defender::new(habits, world, Stream::new(seed)).prepare(state, world, coming)
}

#[test]
fn the_planner_buys_what_hurts_the_coming_wave() {
    let recipe = Recipe::of("waves/crossing", "units.knight.resistances=physical:1,fire:1");
    let built = |unit| {
        let mut state = DefenderState::new(&recipe.generator.world);
        prepares(&recipe, "planner", &mut state, unit, 0);
        state.layout.counts(&recipe.generator.world)
    };
    let (against_harpies, against_knights) = (built(HARPY), built(3));
    assert!(against_harpies[MORTAR] == 0 && against_harpies.iter().sum::<u32>() >= 4, "{against_harpies:?}");
    assert!(
        against_knights[1] > 0 && [0, MORTAR, 3].iter().all(|&tower| against_knights[tower] == 0),
        "{against_knights:?}"
    );
}

#[test]
fn the_planner_sells_a_tower_that_is_of_no_use_when_it_has_no_room() {
    let recipe = Recipe::of("waves/crossing", "");
    let mut state = DefenderState::new(&recipe.generator.world);
    state.layout.0.fill(Some(Built { tower: MORTAR, upgrades: 2 }));
    assert_eq!(prepares(&recipe, "balanced", &mut state.clone(), HARPY, 0), []);
    let works = prepares(&recipe, "planner", &mut state, HARPY, 0);
    assert!(
        matches!(works[..], [Work::Sell { slot }, Work::Build { slot: same, tower }, ..] if slot == same && tower != MORTAR),
        "{works:?}"
    );
}

#[test]
fn the_careless_bot_forgets_to_spend_as_often_as_its_row_says() {
    let recipe = Recipe::of("waves/crossing", "");
    let mut state = DefenderState::new(&recipe.generator.world);
    state.layout.0[0] = Some(Built { tower: 0, upgrades: 0 });
    let idle = (0..200).filter(|&seed| prepares(&recipe, "careless", &mut state.clone(), 0, seed).is_empty()).count();
    assert!((60..100).contains(&idle), "{idle}");
}

#[test]
fn money_that_cannot_be_spent_is_a_warning() {
    let has_warning = |settings| {
        warnings(&super::recipe(settings), 1).iter().any(|warning| warning.starts_with("money cannot be spent"))
    };
    assert!(has_warning("") && !has_warning("max_unspent=90") && !has_warning("waves=10"));
}
