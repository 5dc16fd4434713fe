use levelwright_core::Cancel;

use super::super::{Adjustment, Bot, ClimbRequest, Curve, Easing, Logs, Npc, NpcInputs, Standing, Tally, player};
use super::{Fixture, fighter};

fn standing(fixture: &Fixture, bot: Bot, runs: u32, curve: impl Fn(Adjustment) -> Curve) -> Standing {
    let mut tally = Tally::default();
    for params in (0..runs).map(|seed| fixture.params(seed)) {
        let ascent = ClimbRequest { params: &params, pins: &[], bot, curve: curve(params.adjustment) };
        tally.add(&fixture.generator.climb(&ascent, &Cancel::default()), 5);
    }
    tally.standing(20)
}

#[test]
fn losses_take_from_effort_values_until_they_are_spent_and_then_from_base_stats() {
    let after = |easing, easing_base, losses| {
        let mut npc =
            Npc { evs: [120, 8, 0, 0, 0, 0].into(), base: [300, 20, 20, 20, 20, 20].into(), ..fighter(Vec::new()) };
        let logs = Logs { results: [vec![false, true], vec![false; losses]].concat(), ..Logs::default() };
        Adjustment { target_win_rate: 0, easing, easing_base }.apply(&mut npc, &logs);
        [npc.evs.hp, npc.evs.atk, npc.base.hp, npc.base.atk]
    };
    let paper = [0, 1, 2, 3, 4, 5, 40].map(|losses| after(Easing::Paper, 10, losses));
    let expected = [
        [120, 8, 300, 20],
        [119, 7, 300, 20],
        [109, 0, 300, 20],
        [9, 0, 300, 20],
        [0, 0, 300, 20],
        [0, 0, 1, 1],
        [0, 0, 1, 1],
    ];
    assert_eq!(paper, expected);
    // 50 and 100 spend the effort, and 150 comes off the base stats.
    assert_eq!(after(Easing::Linear, 50, 3), [0, 0, 150, 1]);
    assert_eq!(after(Easing::Power, 3, 3), [120 - 3 - 9 - 27, 0, 300, 20]);
}

fn nobody_is_stuck_in(runs: u32) {
    let fixture = Fixture::new(NpcInputs::default());
    let [novice, greedy, adaptive] =
        [Bot::Novice, Bot::Greedy, Bot::Adaptive].map(|bot| standing(&fixture, bot, runs, Curve::Adjusted));
    for standing in [&novice, &greedy, &adaptive] {
        assert!(standing.never_stuck >= 0.99 && standing.fights.len() == 20, "{standing:?}");
    }
    assert!(novice.retries < standing(&fixture, Bot::Novice, runs / 5, |_| Curve::Fixed).retries);
    // The better the player, the harder its last fight.
    assert!([novice, greedy, adaptive].map(|standing| standing.fights[19].difficulty).is_sorted());
}

fn targets_are_met_in(runs: u32, targets: &[u32]) {
    let fixture = Fixture::new(NpcInputs::default());
    for (&bot, &target_win_rate) in Bot::ALL.iter().flat_map(|bot| targets.iter().map(move |target| (bot, target))) {
        let standing = standing(&fixture, bot, runs, |own| Curve::Adjusted(Adjustment { target_win_rate, ..own }));
        assert!(
            (100.0 * standing.late_win_rate - f64::from(target_win_rate)).abs() <= 10.0,
            "{bot:?} {target_win_rate}: {standing:?}"
        );
    }
}

#[test]
fn with_adjustment_no_bot_is_stuck_and_novices_retry_less_than_on_the_fixed_curve() {
    nobody_is_stuck_in(100);
}

#[test]
fn each_bots_late_win_rate_is_within_ten_points_of_the_target() {
    targets_are_met_in(12, &[40, 80]);
}

#[test]
#[ignore = "it is slow"]
fn no_bot_is_stuck_in_a_thousand_runs() {
    nobody_is_stuck_in(1000);
}

#[test]
#[ignore = "it is slow"]
fn late_win_rates_are_within_ten_points_of_four_targets_in_a_thousand_runs() {
    targets_are_met_in(1000, &[30, 50, 70, 90]);
}

#[test]
fn a_respec_changes_at_most_one_move_and_one_type_and_keeps_the_sum_of_the_stats() {
    let (fixture, mut changes) = (Fixture::new(NpcInputs::default()), [0; 3]);
    for seed in 0..30 {
        let encounter = fixture.generator.encounter(&fixture.params(seed), &[]).unwrap();
        let before = *encounter.player.unwrap();
        let mut after = before.clone();
        player::respec(
            &mut after,
            &encounter.npcs,
            &fixture.generator.compiled().unwrap().game_data,
            &Default::default(),
        );
        let moves = after.moves.iter().filter(|one| !before.moves.contains(one)).count();
        let types = after.types.iter().filter(|one| !before.types.contains(one)).count();
        assert!(
            moves <= 1 && types <= 1 && after.base.total() == before.base.total() && after.clone().validate().is_ok()
        );
        changes = [changes[0] + moves, changes[1] + types, changes[2] + usize::from(after.base != before.base)];
    }
    assert!(changes.iter().all(|&count| count > 10), "{changes:?}");
}
