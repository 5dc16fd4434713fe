//! Blows, the goal of killing everything, power-ups, and what a swarm senses.

use glam::vec2;

use super::{PISTOL, dungeon, hold, recipe, start};
use crate::arena::pursuit::fitness;
use crate::arena::{Arena, Button, LootKind, Outcome};
use crate::dungeon::{Goal, Movement, PlayRules};
use crate::rooms::duels::melee_enemy;

fn with_strikers(rows: &[&str], attributes: [u32; 4], rules: PlayRules, seed: u32) -> Arena {
    let recipe = recipe(PISTOL);
    let mut level = dungeon(rows, &recipe, 0);
    level.enemies.iter_mut().for_each(|enemy| *enemy = melee_enemy(attributes, enemy.at));
    level.rules = rules;
    start(&level, &recipe, seed)
}

#[test]
fn a_striker_deals_its_blow_once_in_each_cooldown() {
    let mut arena = with_strikers(&["######", "#@e.>#", "######"], [1, 1, 50, 100], PlayRules::default(), 0);
    // The first comes after the reaction time of 0.2 s, and then one in every 0.4 s.
    hold(&mut arena, &[], 4.1);
    assert_eq!(arena.report().damage_taken, 10.0);
}

#[test]
fn with_every_enemy_to_kill_the_exit_does_nothing_and_the_last_kill_wins() {
    let rules = PlayRules { goal: Goal::KillAll, ..PlayRules::default() };
    let mut arena = with_strikers(&["################", "#@>...........e#", "################"], [1; 4], rules, 0);
    hold(&mut arena, &[Button::Right], 1.0);
    assert_eq!(arena.outcome, None);
    hold(&mut arena, &[Button::Fire], 5.0);
    assert_eq!((arena.outcome, arena.report().enemies_killed), (Some(Outcome::Completed), 1.0));
}

#[test]
fn kills_drop_all_four_power_ups_as_often_as_asked_and_each_changes_the_gun() {
    let mut changes = [0; 4];
    for seed in 0..120 {
        let rules = PlayRules { drop_chance: 50.0, ..PlayRules::default() };
        let mut arena = with_strikers(&["############", "#@..e.....>#", "############"], [1; 4], rules, seed);
        std::sync::Arc::make_mut(&mut arena.player.gun).spread = 1.0;
        let before = arena.player.clone();
        hold(&mut arena, &[Button::Fire], 1.0);
        hold(&mut arena, &[Button::Right], 1.2);
        assert!(arena.scenery.loot.iter().all(|loot| !matches!(loot.kind, LootKind::PowerUp(_))));
        let (old, new) = (&before.gun, &arena.player.gun);
        let is_larger = arena.player.bullet_radius > before.bullet_radius;
        let changed = [
            new.bullets_per_shot > old.bullets_per_shot,
            new.spread < old.spread,
            new.fire_delay < old.fire_delay,
            is_larger,
        ];
        changes.iter_mut().zip(changed).for_each(|(count, changed)| *count += i32::from(changed));
    }
    assert!(changes.iter().all(|&count| count > 5) && (changes.iter().sum::<i32>() - 60).abs() < 17, "{changes:?}");
}

#[test]
fn a_chaser_comes_round_a_wall_but_not_through_a_shut_door() {
    let rules = PlayRules { movement: Movement::Chase, ..PlayRules::default() };
    let mut arena =
        with_strikers(&["#########", "#e+@#..e#", "###.#.###", "#>....###", "#########"], [50; 4], rules, 0);
    hold(&mut arena, &[], 3.0);
    assert_eq!(arena.foes.iter().map(|foe| foe.last_blow.is_some()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_particles_fitness_is_the_papers_sight_and_sound() {
    let mut arena =
        with_strikers(&["##############", "#@....#.#...>#", "##############"], [1; 4], PlayRules::default(), 0);
    let sensed = |arena: &Arena| [4.5, 7.5, 9.5].map(|x| fitness(&arena.scenery.map, vec2(x, 1.5), &arena.player.body));
    assert_eq!(sensed(&arena), [44.0 + 14.0, 0.0, 0.0]);
    arena.player.body.was_at.y += 0.1;
    assert_eq!(sensed(&arena), [44.0 + 44.0, 50.0 - 12.0 - 10.0, 50.0 - 16.0 - 20.0]);
}
