//! What bots can know, and that their plays replay.

use levelwright_core::{Bots, Cancel};

use super::*;
use crate::arena::Outcome;

#[test]
fn a_replay_ends_in_the_same_state_as_its_play() {
    let recipe = recipe("player.dodge_roll=on arena.nest_interval=10");
    let (game, cancel) = (Game::new(&recipe.tables).unwrap(), Cancel::default());
    for seed in 0..45 {
        let (level, play_seed, bot) = (recipe.generate(seed).unwrap(), PlaySeed { seed, run: 3 }, seed as usize % 9);
        let dungeon = &level.content;
        let played = game.run(dungeon, bot, play_seed, &cancel, |_, _| {});
        let replayed = game.run_tape(dungeon, play_seed, &game.record(dungeon, bot, play_seed, &cancel).unwrap());
        let state =
            |arena: Arena| (arena.report(), arena.outcome, arena.player, arena.foes, arena.bullets, arena.scenery);
        assert!(played.outcome.is_some() && state(played) == state(replayed), "seed {seed}");
    }
}

#[test]
fn a_bot_acts_the_same_whatever_is_behind_a_door_until_it_opens() {
    let recipe = recipe("");
    let game = Game::new(&recipe.tables).unwrap();
    for bot in 0..9 {
        let [empty, crowded] = ["......", "e.e.e."].map(|room| {
            let rows = ["@.....#......", &format!("......+{room}"), "......#.....>"];
            let mut until_open = Vec::new();
            let end = game.run(
                &dungeon(&rows, &recipe, 0),
                bot,
                PlaySeed { seed: 1, run: 0 },
                &Cancel::default(),
                |input, arena| {
                    until_open.extend((arena.tally.doors_opened == 0).then_some(input));
                },
            );
            (until_open, end.tally.trigger_pulls)
        });
        assert!(empty.0.len() > 30 && empty.0 == crowded.0 && empty.1 == 0, "bot {bot}");
    }
}

#[test]
fn a_bot_holds_its_fire_for_its_reaction_time() {
    let recipe = recipe(&format!("{DUMMY} bots.fighter-novice.reaction_time=1 player.move_speed=0.5"));
    let (game, mut first_pull) = (Game::new(&recipe.tables).unwrap(), None);
    game.run(
        &dungeon(&["@.e...>"], &recipe, 0),
        6,
        PlaySeed { seed: 0, run: 0 },
        &Cancel::default(),
        |input, arena| {
            first_pull = first_pull.or(input.holds(Button::Fire).then(|| arena.seconds_since(0)));
        },
    );
    assert!((1.0..1.2).contains(&first_pull.unwrap()), "{first_pull:?}");
}

#[test]
fn bots_roll_when_the_player_can_and_are_hit_less_for_it() {
    let [walking, rolling] = ["off", "on"].map(|roll| {
        let recipe = recipe(&format!("player.dodge_roll={roll}"));
        let (game, mut rolls, mut damage) = (Game::new(&recipe.tables).unwrap(), 0, 0.0);
        for seed in 0..100 {
            let level = recipe.generate(seed).unwrap();
            let watch = |_, arena: &Arena| rolls += u32::from(arena.player.is_rolling());
            damage +=
                game.run(&level.content, 8, PlaySeed { seed, run: 0 }, &Cancel::default(), watch).tally.damage_taken;
        }
        (rolls, damage)
    });
    assert!(walking.0 == 0 && rolling.0 > 0 && rolling.1 < walking.1, "{walking:?} {rolling:?}");
}

#[test]
fn every_bot_finds_the_exit_of_every_preset_when_nothing_shoots_at_any_speed() {
    // The presets with placement rules have traps and blows, which taking the guns away does not stop.
    for name in levelwright_presets::DUNGEON
        .iter()
        .filter(|preset| !preset.text.contains("\"placement\""))
        .map(|preset| preset.name)
    {
        for (seed, speed) in (0..).zip(["1", "3.6", "7", "12"].repeat(3)) {
            let mut recipe = Recipe::of(name, "");
            [("guns.enemy.target_dps", "0"), ("player.move_speed", speed)]
                .iter()
                .for_each(|(key, value)| recipe.set(key, value).unwrap());
            let (game, level) = (Game::new(&recipe.tables).unwrap(), recipe.generate(seed).unwrap());
            for bot in [0, 4, 8] {
                let end = game.run(&level.content, bot, PlaySeed { seed, run: 0 }, &Cancel::default(), |_, _| {});
                assert_eq!(end.outcome, Some(Outcome::Completed), "{name}, seed {seed}, bot {bot}, speed {speed}");
            }
        }
    }
}

#[test]
fn splitting_a_volley_into_pellets_that_fly_together_changes_nothing_for_a_bot() {
    let [whole, pellets] = [1, 24].map(|bullets| {
        let recipe = recipe(&format!("guns.enemy.spread=0 guns.enemy.star=off guns.enemy.bullets_per_shot={bullets}"));
        let play = |seed| recipe.play(&recipe.generate(seed).unwrap(), 5, 0).results[0];
        (0..60).map(play).sum::<f64>()
    });
    assert!((whole - pellets).abs() <= 5.0, "{whole} against {pellets} of 60 completed");
}

#[test]
fn a_bot_goes_round_an_obstacle_that_would_take_longer_to_break() {
    let pulls = ["1", "100000"].map(|health| {
        let recipe = recipe(&format!("arena.obstacle_health={health}"));
        let dungeon = dungeon(&["@o>", ".#.", ".#.", ".#.", ".#.", ".#.", "..."], &recipe, 0);
        let end = Game::new(&recipe.tables).unwrap().run(
            &dungeon,
            2,
            PlaySeed { seed: 0, run: 0 },
            &Cancel::default(),
            |_, _| {},
        );
        assert_eq!(end.outcome, Some(Outcome::Completed));
        end.tally.trigger_pulls
    });
    assert!(pulls[0] > 0 && pulls[1] == 0, "{pulls:?}");
}
