//! What a game can ask of the library beside generating and loading.

use std::error::Error as _;

use levelwright::npc::Logs;
use levelwright::waves::Situation;
use levelwright::{Kind, ParamRange, ParamValue, Recipe};
use rand::Rng;

use crate::support::{Scratch, quick_recipe};

#[test]
fn every_kinds_parameters_are_listed_with_ranges_that_hold_a_levels_values() {
    for &kind in Kind::ALL {
        let recipe = quick_recipe(kind);
        let level = recipe.generate(1).unwrap();
        assert!(recipe.parameters().map(|param| param.key()).eq(level.params().map(|(key, _)| key)), "{kind:?}");
        for param in recipe.parameters() {
            let is_allowed = match (param.limits(), level.param(param.key()).unwrap()) {
                (ParamRange::Numbers(limits), ParamValue::Number(number)) => limits.contains(number),
                (ParamRange::Options(options), value) => options.contains(value),
                _ => false,
            };
            assert!(is_allowed && !param.label().is_empty(), "{kind:?} {}", param.key());
        }
    }
}

#[test]
fn typed_values_set_what_their_texts_do() {
    let [mut typed, mut written] = [0; 2].map(|_| Recipe::preset("gun").unwrap());
    typed.set_value("magazine", 12).unwrap();
    typed.set_value("burst", true).unwrap();
    typed.set_value("balance", "none").unwrap();
    typed.set_between("spread", 0.5..=4.0).unwrap();
    for (key, text) in [("magazine", "12"), ("burst", "on"), ("balance", "none"), ("spread", "0.5..4")] {
        written.set(key, text).unwrap();
    }
    assert_eq!(typed, written);
    assert_eq!(
        typed.parameters().find(|param| param.key() == "spread").unwrap().range(),
        ParamRange::Numbers(0.5..=4.0)
    );
    typed.set_value("spread", 0.1_f32).unwrap();
    written.set("spread", "0.1").unwrap();
    assert_eq!(typed, written);
    assert!(typed.set_value("magazine", 1.5).unwrap_err().to_string().contains("`magazine` cannot be"));
}

#[test]
fn a_director_that_is_got_once_answers_as_the_recipe_does_each_time() {
    let (waves, npcs) = (Recipe::preset("waves").unwrap(), Recipe::preset("npc").unwrap());
    let (lane, dojo, mut logs) = (waves.direct_waves(7).unwrap(), npcs.direct_encounters(7).unwrap(), Logs::default());
    for round in 1..=5 {
        let situation = Situation::before_wave(round).with_towers("cannon", round);
        assert_eq!(lane.next_wave(&situation).unwrap(), waves.next_wave(&situation, 7).unwrap());
        let encounter = dojo.next_encounter(&logs).unwrap();
        assert_eq!(encounter, npcs.next_encounter(&logs, 7).unwrap());
        logs.record_win(&encounter);
    }
    assert!(waves.direct_encounters(7).is_err() && npcs.direct_waves(7).is_err());
}

#[test]
fn a_plain_bullet_flies_straight_at_its_speed_and_a_star_opens_evenly() {
    let mut recipe = Recipe::preset("gun").unwrap();
    for (key, value) in
        [("bullet_speed", 10), ("spread", 0), ("wave_amplitude", 0), ("bullets_per_shot", 4), ("star_separation", 2)]
    {
        recipe.set_value(key, value).unwrap();
    }
    recipe.set_value("star_rotates", false).unwrap();
    for (is_star, radius) in [(false, 0.0), (true, 0.5)] {
        recipe.set_value("star", is_star).unwrap();
        let bullets = recipe.generate(0).unwrap().content().as_gun().unwrap().volley([1.0, 2.0], [0.0, 3.0], 5);
        assert_eq!(bullets.len(), 4);
        for bullet in bullets {
            let [x, y] = bullet.position(0.5);
            let miss = ((x - 1.0) * (x - 1.0) + (y - 7.0) * (y - 7.0)).sqrt();
            assert!((miss - radius).abs() < 1e-5 && bullet.lifetime_seconds() == 3.0, "{x} {y}");
        }
    }
}

#[test]
fn an_error_gives_its_file_its_line_and_the_systems_cause() {
    let scratch = Scratch::new();
    let path = scratch.write("gun.ron", "(\n    format: 1,\n    kind: \"gun\",\n    ranges: {\"sprad\": 1},\n)");
    let error = Recipe::load(&path).unwrap_err();
    assert_eq!((error.file(), error.line(), error.column()), (Some(path.as_ref()), Some(4), Some(15)));
    let error = Recipe::load(scratch.path("missing.ron")).unwrap_err();
    assert_eq!(error.source().unwrap().downcast_ref::<std::io::Error>().unwrap().kind(), std::io::ErrorKind::NotFound);
}

#[test]
fn a_games_own_generator_picks_the_seed() {
    let (recipe, mut rng) = (Recipe::preset("gun").unwrap(), levelwright_core::Stream::new(3));
    let seed = rng.clone().next_u32();
    assert_eq!(recipe.generate_with(&mut rng).unwrap(), recipe.generate(seed).unwrap());
    assert_ne!(recipe.generate_with(&mut rng).unwrap().seed(), seed);
}
