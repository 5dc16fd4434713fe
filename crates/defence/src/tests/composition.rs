//! The rules of composition, which hold whatever the priorities are.

use super::{Recipe, warnings};
use crate::{Role, Schedule, Wave};

fn schedules(preset: &str, settings: &str) -> impl Iterator<Item = Schedule> {
    ["neat", "even", "random"].into_iter().zip(0..).map(move |(strategy, seed)| {
        Recipe::of(preset, &format!("{settings} strategy={strategy} bots.planner.foresight=0"))
            .generate(seed)
            .unwrap()
            .content
    })
}

/// Returns the percentage of a wave's spending that goes to these units.
fn share(schedule: &Schedule, wave: &Wave, names: &[&str]) -> f64 {
    let spending = wave.spending(&schedule.units);
    let own = schedule.units.iter().zip(&spending).filter(|(unit, _)| names.contains(&&*unit.name));
    100.0 * own.map(|(_, spent)| spent).sum::<f64>() / spending.iter().sum::<f64>()
}

#[test]
fn no_unit_takes_too_much_or_leads_for_too_long() {
    for schedule in schedules("waves", "max_share=50 max_lead=2 max_types=3") {
        for (unit, name) in schedule.units.iter().map(|unit| &*unit.name).enumerate() {
            let later = &schedule.waves[7..];
            assert!(later.iter().all(|wave| share(&schedule, wave, &[name]) <= 50.0 + 1e-9), "{name}");
            let leads = |wave: &Wave| {
                wave.spending(&schedule.units).iter().all(|&other| other <= wave.spending(&schedule.units)[unit])
            };
            assert!(!later.windows(3).any(|run| run.iter().all(leads)), "{name}");
        }
        for wave in &schedule.waves {
            assert!(wave.counts(&schedule.units).iter().filter(|&&count| count > 0).count() <= 3);
            assert!(wave.spending(&schedule.units).iter().sum::<f64>() <= wave.budget.into());
        }
    }
}

#[test]
fn a_new_unit_is_first_shown_gently_last_in_its_wave_and_apart_from_the_others() {
    for schedule in schedules("waves", "") {
        let mut firsts = Vec::new();
        for unit in &schedule.units[1..] {
            let first = schedule.waves.iter().position(|wave| share(&schedule, wave, &[&unit.name]) > 0.0).unwrap();
            let wave = &schedule.waves[first];
            assert_eq!((wave.role, wave.subject.as_ref()), (Role::Debut, Some(&unit.name)));
            let own = wave.groups.iter().find(|group| group.unit == unit.name).unwrap();
            assert!(f64::from(own.count * unit.cost) <= 0.3 * f64::from(wave.budget));
            assert!(first as u32 + 1 >= unit.unlock_wave && (unit.is_escort() || wave.groups.last() == Some(own)));
            firsts.push(first);
        }
        firsts.sort_unstable();
        assert!(firsts.windows(2).all(|pair| pair[1] - pair[0] >= 2), "{firsts:?}");
    }
}

#[test]
fn a_theme_gets_its_share_in_its_own_waves() {
    for schedule in schedules("waves", "themes.air.share=55 themes.swarm.share=55 themes.armour.share=55") {
        for (name, first, members) in
            [("air", 8, &["drone"][..]), ("swarm", 11, &["transport", "speeder"]), ("armour", 14, &["carrier", "tank"])]
        {
            for wave in schedule.waves.iter().skip(first - 1).step_by(9) {
                assert_eq!((wave.role, wave.subject.as_deref()), (Role::Theme, Some(name)));
                assert!(share(&schedule, wave, members) >= 53.0, "{wave:?}");
            }
        }
    }
}

#[test]
fn one_boss_comes_in_every_tenth_wave_and_a_breather_follows() {
    for schedule in schedules("waves/crossing", "waves=21") {
        let bosses = |wave: &Wave| wave.counts(&schedule.units)[6..].to_vec();
        for (number, wave) in (1..).zip(&schedule.waves) {
            assert_eq!(bosses(wave), [u32::from(number == 10), u32::from(number == 20)]);
            assert_eq!(
                (wave.role == Role::Boss, wave.role == Role::Breather),
                (number % 10 == 0, number == 11 || number == 21)
            );
        }
        // Wave 19 has 24 + 18 × 11, of which a breather gets 70%. The curve stays at 49.
        assert_eq!((schedule.waves[20].budget, schedule.waves[20].target), (155, 39.0));
        assert!(
            schedule.waves[..9]
                .iter()
                .all(|wave| [1, 2].iter().all(|lane| wave.groups.iter().any(|group| group.lane == *lane)))
        );
    }
}

#[test]
fn rules_that_contradict_each_other_are_named() {
    for (settings, sentence) in [
        ("max_share=30 max_types=3 feature_share=0", "`max_share` and `max_types` contradict each other"),
        ("max_share=10 max_types=0", "a wave needs 10 types, and the table has 6"),
        ("max_share=35", "`feature_share` and `max_share` contradict each other"),
        ("themes.air.share=80", "the theme `air` and `max_share` contradict each other"),
        ("themes.air.every=1", "the theme `air` and `max_lead` contradict each other"),
        ("units.drone.flies=off", "the theme `air` has no unit"),
        ("max_types=2", "`debut_share`, `max_share` and `max_types` contradict each other"),
        ("boss_every=5", "asks for a boss in wave 5"),
        ("units.tank.boss=on", "the boss `tank` never comes"),
        ("units.carrier.boss=on units.tank.boss=on boss_every=10", "the boss `tank` never comes, since cheaper"),
    ] {
        let found = warnings(&Recipe::of("waves", &format!("waves=12 {settings}")), 0);
        assert!(found.iter().any(|warning| warning.contains(sentence)), "{settings}: {found:?}");
    }
    assert_eq!(warnings(&Recipe::of("waves", ""), 0), [""; 0]);
}

#[test]
fn with_two_types_a_new_unit_gets_a_companion_that_can_fill_its_wave() {
    for schedule in schedules("waves", "waves=14 max_types=2 max_share=75 max_lead=1") {
        for wave in schedule.waves[4..].iter().filter(|wave| wave.role == Role::Debut) {
            let spent: f64 = wave.spending(&schedule.units).iter().sum();
            assert!(spent >= 0.75 * f64::from(wave.budget), "{wave:?}");
        }
    }
}

#[test]
fn each_rule_that_a_pin_breaks_is_named() {
    for (wave, units, sentence) in [
        (10, "hound", "the pinned wave 10 lacks its boss"),
        (4, "warlord", "the pinned wave 4 breaks `boss_every`"),
        (1, "troll", "the pinned wave 1 sends `troll` before its first showing"),
        (9, "hound", "the pinned wave 9 spends only 0% on its theme `air`"),
        (12, "goblin hound troll harpy witch", "the pinned wave 12 breaks `max_types`: it has 5 types"),
    ] {
        let mut recipe = Recipe::of("waves/crossing", "waves=12 bots.planner.foresight=0");
        let groups: Vec<String> = units.split(' ').map(|unit| format!("(unit: {unit:?}, count: 1)")).collect();
        recipe.read(&format!("(pins: [(wave: {wave}, groups: [{}])])", groups.join(", "))).unwrap();
        let found = warnings(&recipe, 0);
        assert!(found.iter().any(|warning| warning.contains(sentence)), "{sentence}: {found:?}");
    }
}

#[test]
fn the_director_buys_more_of_a_pinned_unit_where_the_rules_leave_no_other() {
    let wave_with = |settings: &str, wave: usize, unit: &str| {
        let mut recipe = Recipe::of("waves", &format!("waves=8 {settings}"));
        recipe.read(&format!("(pins: [(wave: {wave}, fill: true, groups: [(unit: {unit:?}, count: 1)])])")).unwrap();
        let schedule = recipe.generate(0).unwrap().content;
        (schedule.waves[wave - 1].clone(), schedule)
    };
    let (wave, schedule) = wave_with("", 8, "drone");
    assert!(share(&schedule, &wave, &["drone"]) >= 55.0, "{wave:?}");
    let (wave, schedule) = wave_with("max_types=1 max_share=100 feature_share=0 debut_gap=0", 6, "transport");
    assert!(wave.spending(&schedule.units)[0] + 2.0 > wave.budget.into(), "{wave:?}");
}

#[test]
fn a_boss_that_takes_most_lives_alone_and_a_wave_that_holds_back_are_named() {
    let settings = "waves=10 units.warlord.lives=20 units.warlord.health=1e5 bots.planner.foresight=0";
    let found = warnings(&Recipe::of("waves/crossing", settings), 0);
    assert!(
        found.iter().any(|warning| warning.starts_with("wave 10 takes 20 of the reference defender's 20")),
        "{found:?}"
    );
    let found = warnings(
        &Recipe::of("waves", "target_start=60 target_end=70 leak_penalty=100 max_miss=5 bots.planner.foresight=0"),
        0,
    );
    assert!(found.iter().any(|warning| warning.contains("without costing lives")), "{found:?}");
}
