use levelwright_core::Stream;
use serde_json::json;

use super::super::stats::StatModifiers;
use super::super::{Action, Ailment, Bot, Event, Nature, Npc, PLAYER, Stat};
use super::{a_move, battle, fighter, hp, idle, losses, strike, turn};

fn inflicting(code: &str) -> super::Move {
    a_move(json!({"category": "Status", "basePower": 0, "secondary": {"status": {"chance": 100, "status": code}}}))
}

#[test]
fn stats_match_a_case_worked_out_on_paper() {
    let stat_modifiers = StatModifiers {
        level: 78,
        nature: Nature { plus: Stat::Atk, minus: Stat::Spa },
        evs: [74, 190, 91, 48, 84, 23].into(),
        ivs: [24, 12, 30, 16, 23, 5].into(),
    };
    // HP: (216 + 24 + 18) × 0.78 = 201, + 88. ATK: (260 + 12 + 47) × 0.78 = 248, + 5, × 1.1.
    // SPA: (160 + 16 + 12) × 0.78 = 146, + 5, × 0.9.
    assert_eq!(stat_modifiers.stats([108, 130, 95, 80, 85, 102].into()), [289, 278, 193, 135, 171, 171].into());
}

#[test]
fn damage_matches_cases_worked_out_on_paper() {
    let (plain, dummy) = (fighter(vec![a_move(json!({}))]), fighter(vec![idle()]));
    let against = |factor: f64| [Npc { damage_taken: [("ember".to_owned(), factor)].into(), ..dummy.clone() }];
    // 24 × 0.85 = 20.4, and the roll stays below 1.
    assert_eq!(losses(&plain, &against(1.0), 1), [20, 23]);
    assert_eq!(losses(&plain, &against(0.5), 1), [10, 11]);
    assert_eq!(losses(&plain, &against(0.0), 1), [0, 0]);
    // 24 × 2 × 1.5 = 72, × 0.85 = 61.2.
    assert_eq!(losses(&Npc { types: vec!["Ember".to_owned()], ..plain }, &against(2.0), 1), [61, 71]);
    // Level 12: (6.8 × 150/100 × 90/50 + 2) = 20.36, × 0.85 = 17.3.
    let special = fighter(vec![a_move(json!({"category": "special", "basePower": 90}))]);
    assert_eq!(
        losses(&Npc { level: 12, stats: [100, 1, 100, 150, 100, 100].into(), ..special }, &against(1.0), 1),
        [17, 20]
    );
}

#[test]
fn a_move_hits_as_often_as_its_accuracy_says() {
    let hits = |accuracy: u32| {
        let player = fighter(vec![a_move(json!({"accuracy": accuracy}))]);
        (0..2000)
            .filter(|&seed| {
                !strike(&mut battle(player.clone(), vec![fighter(vec![idle()])], seed), 0)
                    .contains(&(PLAYER, Event::Missed))
            })
            .count()
    };
    assert!(hits(70).abs_diff(1400) < 70 && hits(1000) == 2000);
}

#[test]
fn stages_multiply_a_stat_by_halves_and_stop_at_six() {
    let raise =
        a_move(json!({"category": "Status", "basePower": 0, "target": "self", "secondary": {"boosts": {"atk": 2}}}));
    let lower = a_move(json!({"category": "Status", "basePower": 0, "secondary": {"boosts": {"def": -1}}}));
    let mut battle = battle(fighter(vec![a_move(json!({})), raise, lower]), vec![fighter(vec![idle()])], 0);
    let mut after = |slot| {
        strike(&mut battle, slot);
        (battle.expected_damage(PLAYER, 0, 1) / 0.925).round()
    };
    // 22 × 2 + 2, 22 × 2 × 1.5 + 2, and then attack × 3, × 4 and × 4.
    assert_eq!([after(1), after(2), after(1), after(1), after(1)], [46.0, 68.0, 101.0, 134.0, 134.0]);
}

#[test]
fn burn_and_poison_take_their_share_each_turn_and_burn_halves_physical_damage() {
    for (code, left, damage) in [("brn", 100 - 2 * 6, 12.0), ("psn", 100 - 2 * 12, 24.0)] {
        let mut battle = battle(fighter(vec![a_move(json!({})), idle()]), vec![fighter(vec![inflicting(code)])], 0);
        (0..2).for_each(|_| drop(strike(&mut battle, 1)));
        assert_eq!((hp(&battle)[PLAYER], (battle.expected_damage(PLAYER, 0, 1) / 0.925).round()), (left, damage));
    }
}

#[test]
fn the_quicker_moves_first_until_it_is_paralysed() {
    let mut battle = battle(fighter(vec![idle()]), vec![fighter(vec![inflicting("par")])], 0);
    assert_eq!([strike(&mut battle, 0)[0].0, strike(&mut battle, 0)[0].0], [PLAYER, 1]);
}

#[test]
fn sleep_costs_one_to_three_moves() {
    let naps = (0..60).map(|seed| {
        let mut battle = battle(fighter(vec![inflicting("slp"), idle()]), vec![fighter(vec![idle()])], seed);
        [0, 1, 1, 1, 1].into_iter().filter(|&slot| strike(&mut battle, slot).contains(&(1, Event::Slept))).count()
    });
    assert_eq!(naps.collect::<std::collections::BTreeSet<_>>(), [1, 2, 3].into());
}

#[test]
fn heal_gives_back_half_and_cure_ends_an_ailment_before_any_enemy_moves() {
    let quick = Npc { stats: [100, 100, 100, 100, 100, 999].into(), ..fighter(vec![inflicting("psn")]) };
    let mut battle = battle(fighter(vec![idle()]), vec![quick], 0);
    assert!(!battle.allows(Action::Heal) && !battle.allows(Action::Cure));
    (0..5).for_each(|_| drop(strike(&mut battle, 0)));
    assert_eq!(turn(&mut battle, Action::Heal)[0], (PLAYER, Event::Healed { points: 50 }));
    let events = turn(&mut battle, Action::Cure);
    assert_eq!([events[0], events[2]], [(PLAYER, Event::Cured), (PLAYER, Event::Afflicted(Ailment::Poison))]);
    assert_eq!((hp(&battle)[PLAYER], battle.report().distinct_actions), (100 - 7 * 12 + 50, 3.0));
}

#[test]
fn drain_heals_half_or_three_quarters_of_the_damage() {
    for (code, quarters) in [(1, 2), (3, 3)] {
        let leech = fighter(vec![a_move(json!({"secondary": {"drain": code}}))]);
        let mut battle = battle(fighter(vec![a_move(json!({"basePower": 100}))]), vec![leech], 0);
        let events = strike(&mut battle, 0);
        assert_eq!(events.last(), Some(&(1, Event::Healed { points: (100 - hp(&battle)[PLAYER]) * quarters / 4 })));
    }
}

#[test]
fn a_battle_that_nobody_can_win_is_lost_at_the_turn_limit() {
    let mut battle = battle(fighter(vec![idle()]), vec![fighter(vec![idle()])], 0);
    Bot::Adaptive.fight(&mut battle, Stream::new(0), |_| ());
    assert_eq!((battle.turns, battle.is_won()), (30, false));
}

#[test]
fn greedy_takes_the_most_damage_now_and_adaptive_sets_up_first() {
    let raise =
        a_move(json!({"category": "Status", "basePower": 0, "target": "self", "secondary": {"boosts": {"atk": 2}}}));
    let wall = Npc { stats: [300, 100, 100, 100, 100, 100].into(), ..fighter(vec![a_move(json!({"basePower": 10}))]) };
    let battle = battle(
        fighter(vec![a_move(json!({"basePower": 80, "accuracy": 50})), a_move(json!({})), raise]),
        vec![wall],
        0,
    );
    let choices = [Bot::Greedy, Bot::Adaptive].map(|bot| bot.choose(&battle, &mut Stream::new(0)));
    assert_eq!(choices, [1, 2].map(|slot| Action::Move { slot, target: 1 }));
}
