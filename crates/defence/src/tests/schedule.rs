use levelwright_core::{Bots, Cancel, Generator, PlaySeed};

use super::{Recipe, recipe};
use crate::{LiveWaveDirector, Pin, Schedule, Situation, Spawn, Wave, WavesGenerator, World};

fn schedule(recipe: &Recipe, seed: u32) -> Schedule {
    recipe.generate(seed).unwrap().content
}

fn next_wave(recipe: &Recipe, situation: &Situation, seed: u32) -> Wave {
    let generator = WavesGenerator::new(&recipe.tables, &recipe.own).unwrap();
    LiveWaveDirector::new(generator, recipe.params(&recipe.first_draw(seed)), &recipe.pins)
        .next_wave(situation)
        .unwrap()
}

fn spawns(written: &[(&str, f64)]) -> Vec<Spawn> {
    written.iter().map(|&(unit, time)| Spawn { unit: unit.into(), time, lane: 1 }).collect()
}

#[test]
fn a_wave_answers_the_towers_that_the_reference_defender_could_pay_for_by_then() {
    let recipe = recipe("waves=12");
    let schedule = schedule(&recipe, 3);
    let (world, mut income) = (World::of(&schedule), 100);
    for (index, wave) in schedule.waves.iter().enumerate() {
        let layout = schedule.layout_at(index, &world);
        income += u64::from(wave.outcome().earned);
        assert_eq!(layout.worth(&world) + u64::from(wave.outcome().money), income);
        let situation = layout.towers().fold(Situation::before_wave(index as u32 + 1), |situation, (slot, built)| {
            situation.with_tower_in(slot, &world.towers[built.tower].name, built.upgrades)
        });
        assert_eq!(next_wave(&recipe, &situation, 3).spawns, wave.spawns);
    }
}

#[test]
fn a_pinned_wave_survives_100_rerolls_and_pinning_one_changes_no_other() {
    let mut recipe = recipe("waves=6");
    let free = schedule(&recipe, 0);
    recipe.pins = vec![Pin::of_wave(3, &free.waves[2])];
    let all_spawns = |schedule: &Schedule| schedule.waves.iter().map(|wave| wave.spawns.clone()).collect::<Vec<_>>();
    assert_eq!(all_spawns(&schedule(&recipe, 0)), all_spawns(&free));

    let own = spawns(&[("tank", 0.0), ("drone", 7.25)]);
    recipe.pins = vec![Pin::of_spawns(3, own.clone())];
    recipe.assert_reloads();
    let rerolled: Vec<Schedule> = (1..=100).map(|seed| schedule(&recipe, seed)).collect();
    assert!(rerolled.iter().all(|schedule| schedule.waves[2].pinned && schedule.waves[2].spawns == own));
    assert!(rerolled.iter().any(|schedule| schedule.waves[5].spawns != rerolled[0].waves[5].spawns));
    assert_eq!(next_wave(&recipe, &Situation::before_wave(3), 0).spawns, own);
}

#[test]
fn changing_a_count_keeps_the_other_units_and_their_gaps() {
    let (schedule, before) =
        (schedule(&recipe("waves=1"), 0), spawns(&[("tank", 0.0), ("drone", 0.5), ("drone", 3.0)]));
    let wave = Wave { spawns: before.clone(), ..schedule.waves[0].clone() };
    let recounted = |unit, count| schedule.recounted(1, &wave, unit, count).spawns;
    assert_eq!(recounted(3, 1), spawns(&[("tank", 0.0), ("carrier", 0.5), ("drone", 1.5), ("drone", 4.0)]));
    assert_eq!(recounted(4, 0), spawns(&[("drone", 0.0), ("drone", 2.5)]));
    assert_eq!(recounted(5, 3), [before.clone(), spawns(&[("drone", 4.0)])].concat());
}

#[test]
fn a_bots_tape_replays_to_its_results_whoever_it_faces() {
    for answered in ["off", "on"] {
        let recipe = recipe(&format!("waves=8 bots.splash.answered={answered}"));
        let (level, cancel) = (recipe.generate(1).unwrap(), Cancel::default());
        for bot in 0..4 {
            let (played, play_seed) = (recipe.play(&level, bot, 2), PlaySeed { seed: 1, run: 2 });
            let tape = recipe.generator.record(&level.content, bot, play_seed, &cancel).unwrap();
            assert_eq!(recipe.generator.replay(&level.content, play_seed, &tape).unwrap(), played.results);
            assert_eq!(played.results[6] > 0.0, answered == "on" && bot == 2);
        }
    }
}

#[test]
fn each_bot_builds_after_its_own_taste() {
    let recipe = recipe("waves=12 rules.lives=1000");
    let (generator, schedule) = (&recipe.generator, schedule(&recipe, 0));
    let share = |bot: usize, tower: usize| {
        let counts = |run| {
            let game =
                generator.game_of(&schedule, bot, levelwright_core::PlaySeed { seed: 0, run }, &Cancel::default());
            game.defender_state.layout.counts(&generator.world)
        };
        let all: Vec<Vec<u32>> = (0..10).map(counts).collect();
        f64::from(all.iter().map(|counts| counts[tower]).sum::<u32>()) / f64::from(all.iter().flatten().sum::<u32>())
    };
    assert!(share(1, 0) > 0.7 && share(2, 3) > 0.5, "cheap-spam builds machine guns, and splash cannons");
    assert!((0..4).all(|tower| (0.12..0.35).contains(&share(0, tower))), "balanced builds every gun");
}

#[cfg(feature = "training")]
#[test]
fn a_training_that_is_stopped_and_resumed_ends_as_one_that_was_not() {
    use crate::train::{Training, TrainingRequest};
    let recipe = recipe("waves=6 training.population=10 training.lanes=4");
    let wish = TrainingRequest { seed: 1, resumes: false, follows: true, generations: Some(12) };
    let draws: Vec<_> = (0..16).map(|seed| recipe.params(&recipe.first_draw(seed))).collect();
    let (go, stop) = (Cancel::default(), Cancel::default());
    stop.cancel();
    let [plain, stopped] = [false, true].map(|stops| {
        let mut training = Training::new(&recipe.generator, &recipe.tables, &draws, String::new(), wish).unwrap();
        while training.advance(&go).is_some() {
            assert!(!stops || training.advance(&stop).is_none());
        }
        assert_eq!((training.progress(), training.history.towers.len()), ([24, 24], 12));
        training.director(training.balance(&go).unwrap())
    });
    assert_eq!(plain, stopped);
}
