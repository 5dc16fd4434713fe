//! Hand edits and pins.

use glam::{DVec2, DVec3};
use levelwright_core::{ErrorKind, KindPin, LevelContent, Stream};

use super::{Recipe, judged, params, slab};
use crate::{Change, Pin, PlatformKind, Platformer};

fn drawn(recipe: &Recipe, seed: u32) -> Platformer {
    recipe.generate(seed).unwrap_or_else(|error| panic!("{error}")).content
}

#[test]
fn any_run_of_edits_leaves_a_level_and_pins_that_load() {
    let (recipe, params, mut stream) = (Recipe::of("platformer/keys", ""), params(), Stream::new(0));
    let mut done = 0;
    for seed in 0..8 {
        let (mut level, mut pins) = (drawn(&recipe, seed), Vec::new());
        for _ in 0..60 {
            let index = stream.below(level.platforms.len() as u64) as usize;
            let offset = DVec3::new(stream.unit(), stream.unit(), stream.unit()) * 8.0 - 4.0;
            let change = match stream.below(12) {
                0 => Change::AddBeside(None),
                1 | 2 => Change::Delete,
                3 => Change::MoveTo(level.platforms[index].centre() + offset),
                4 => Change::Resize(DVec2::new(offset.x, offset.z).abs()),
                5 => Change::SetTravel(offset),
                6 => Change::SetLocked(stream.chance(0.6)),
                7 => Change::TakeKey(stream.below(3) as usize),
                8 => Change::MakeStart,
                _ => Change::SetKind(PlatformKind::ALL[stream.below(7) as usize]),
            };
            if stream.chance(0.2) {
                pins = level.with_pinned(index, true, &pins);
            }
            if let Ok((changed, moved_pins)) = level.changed(level.platforms[index].id, change, &params, &pins) {
                assert!(changed.clone().validate().is_ok(), "a draft is saved like this");
                (level, pins, done) = (judged(changed).0, moved_pins, done + 1);
                assert_eq!(level.clone().validate().unwrap(), level);
                assert!(Pin::validate_all(&mut pins.clone()).is_ok() && level.split_pins(&pins).1.is_empty());
            }
        }
    }
    assert!(done > 400);
}

#[test]
fn pins_survive_100_rerolls_and_can_be_reached_in_each() {
    let plain = Recipe::of("platformer", "");
    for seed in 0..12 {
        let (level, mut recipe, mut stream) = (drawn(&plain, seed), Recipe::of("platformer", ""), Stream::new(seed));
        let indices = [0; 3].map(|_| stream.below(level.platforms.len() as u64) as usize);
        let ends = [level.start, level.goal].into_iter().filter(|_| seed % 3 == 0);
        let level = crate::Platformer {
            rewards: indices[..1].iter().copied().filter(|&index| index != level.goal).collect(),
            ..level.clone()
        };
        let pins =
            indices.into_iter().chain(ends).fold(Vec::new(), |pins, index| level.with_pinned(index, true, &pins));
        recipe.pins = pins.clone();
        recipe.assert_reloads();
        for rerolled in (100..200).map(|seed| drawn(&recipe, seed)) {
            let (indices, _) = rerolled.split_pins(&pins);
            let arrivals = crate::course::Course::of(&rerolled).arrivals();
            assert!(indices.len() == pins.len() && indices.iter().all(|&index| arrivals[index].is_some()), "{seed}");
            assert!(indices.iter().zip(&pins).all(|(&index, pin)| rerolled.platforms[index].kind == pin.platform.kind));
            assert!(indices.iter().zip(&pins).all(|(index, pin)| rerolled.rewards.contains(index) || !pin.has_reward));
            assert!(rerolled.platforms != level.platforms && rerolled.clone().validate().is_ok());
        }
    }
}

#[test]
fn pins_that_cannot_be_joined_are_named() {
    let pin = |id, platform| Pin {
        is_start: false,
        has_reward: false,
        partner: None,
        platform: crate::Platform { id, ..platform },
    };
    let lid = crate::Platform {
        outline: vec![[0.0, -30.0], [60.0, -30.0], [60.0, 30.0], [0.0, 30.0]],
        ..slab(0.0, 2.4, 0.0)
    };
    for pins in [
        vec![pin(0, slab(5000.0, 0.0, 0.0))],
        vec![pin(0, slab(0.0, 900.0, 0.0))],
        vec![pin(0, slab(30.0, 0.0, 0.0)), pin(1, lid)],
    ] {
        let mut recipe = Recipe::of("platformer", "");
        recipe.pins = pins;
        let error = recipe.generate(0).unwrap_err();
        assert!(
            error.kind() == ErrorKind::NoLevel && error.to_string().contains("pins that no path can join"),
            "{error}"
        );
    }
}
