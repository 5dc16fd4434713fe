//! The character, driven by hand.

use glam::DVec2;

use super::{plain, slab};
use crate::course::Course;
use crate::guide::Guide;
use crate::play::{Input, Run};
use crate::{Platform, PlatformKind, Platformer, Teleporter};

/// The play after each tick.
fn drive(level: &Platformer, ticks: u32, input_at: impl Fn(u32) -> Input) -> Vec<Run> {
    let course = Course::of(level);
    let (guide, mut run) = (Guide::of(&course), Run::new(&course));
    let step = |tick| {
        run.step(&course, &guide, input_at(tick));
        run.clone()
    };
    (0..ticks).map(step).collect()
}

fn ahead() -> Input {
    Input::running(DVec2::X)
}

fn alone() -> Platformer {
    plain(vec![slab(0.0, 0.0, 0.0), slab(100.0, 0.0, 50.0)])
}

fn highest(runs: &[Run]) -> f64 {
    runs.iter().map(|run| run.body.at.y).fold(f64::MIN, f64::max)
}

#[test]
fn a_jump_is_as_high_and_as_long_as_the_reach_says() {
    // The second jump comes as the first gets back to the ground's height, after 36 or 48 ticks.
    for (fall_gravity, air_jumps, ticks) in [(1.0, 0, 48), (4.0, 0, 36), (1.0, 1, 96)] {
        let mut level = alone();
        (level.character.fall_gravity, level.character.air_jumps) = (fall_gravity, air_jumps);
        let runs = drive(&level, ticks, |tick| ahead().jumping(tick % 48 == 0));
        let end = runs[runs.len() - 1].body.at;
        assert!(
            (highest(&runs) - 2.0).abs() < 1e-9
                && end.y.abs() < 1e-9
                && (end.x - level.character.reach(0.0).unwrap()).abs() < 1e-9
        );
    }
}

#[test]
fn coyote_time_and_the_jump_buffer_forgive_six_ticks_and_no_more() {
    let off = drive(&alone(), 30, |_| ahead()).iter().position(|run| run.body.ground.is_none()).unwrap() as u32;
    let jumps_late = |late: u32| highest(&drive(&alone(), 50, |tick| ahead().jumping(tick == off + late))) > 1.0;
    assert_eq!([1, 6, 7].map(jumps_late), [true, true, false]);

    let landed = drive(&alone(), 60, |tick| Input::default().jumping(tick == 0))
        .iter()
        .position(|run| run.body.ground.is_some())
        .unwrap() as u32;
    let jumps_early = |early: u32| {
        highest(&drive(&alone(), 80, |tick| Input::default().jumping(tick == 0 || tick + early == landed + 1))[55..])
            > 1.0
    };
    assert_eq!([1, 6, 7].map(jumps_early), [true, true, false]);
}

#[test]
fn nothing_is_passed_through_at_any_speed() {
    let mut wall = Platform { thickness: 20.0, ..slab(1.0, 10.0, 0.0) };
    wall.outline.iter_mut().for_each(|corner| corner[0] = 1.0 + corner[0] / 100.0);
    let mut level = plain(vec![
        slab(0.0, 0.0, 0.0),
        wall,
        Platform { thickness: 0.05, ..slab(0.0, 30.0, 0.0) },
        slab(50.0, 0.0, 0.0),
    ]);
    (level.character.run_speed, level.character.jump_speed, level.character.gravity) = (200.0, 200.0, 100.0);
    assert!(drive(&level, 30, |_| ahead()).iter().all(|run| run.body.at.x <= 0.65));
    let runs = drive(&level, 90, |tick| Input::default().jumping(tick == 0));
    // It meets the ceiling within a tick, and falls for the rest of that.
    let (ceiling, ticks_fall) = (30.0 - 0.05 - 1.7, 50.0 / 3600.0);
    assert!((ceiling - ticks_fall..=ceiling).contains(&highest(&runs)));
    assert!(runs[89].body.ground == Some(0) && runs[89].falls.is_empty());
}

#[test]
fn moving_and_rotating_platforms_carry_the_character() {
    let mut level = alone();
    level.platforms[0] = Platform {
        kind: PlatformKind::Moving,
        travel: Some([6.0, -3.0, 0.0]),
        period: Some(4.0),
        pause: Some(0.5),
        ..slab(0.0, 0.0, 0.0)
    };
    let runs = drive(&level, 240, |_| Input::default());
    assert!(runs[134].body.at.distance([6.0, -3.0, 0.0].into()) < 1e-9 && runs[239].body.at.length() < 1e-9);
    assert!(runs.iter().all(|run| run.body.ground == Some(0)));

    level.platforms[0] = Platform { kind: PlatformKind::Rotating, period: Some(4.0), ..slab(0.0, 0.0, 0.0) };
    let runs = drive(&level, 66, |tick| if tick < 6 { ahead() } else { Input::default() });
    let (before, after) = (runs[5].body.at, runs[65].body.at);
    assert!(before.x > 0.6 && after.distance([-before.z, 0.0, before.x].into()) < 1e-9);
}

#[test]
fn a_fall_respawns_at_the_last_checkpoint_and_counts_the_progress_lost() {
    let mut level = plain([0.0, 5.6, 11.2, 16.8, 22.4].map(|x| slab(x, 0.0, 0.0)).to_vec());
    level.platforms[1].kind = PlatformKind::Checkpoint;
    let runs =
        drive(
            &level,
            300,
            |tick| if tick < 200 { ahead().jumping(tick < 140 && tick % 49 == 0) } else { Input::default() },
        );
    let report = runs[299].report(&Course::of(&level));
    assert_eq!(
        (runs[299].state.platform, report.deaths, report.fallback, report.explored, report.completed),
        (1, 1.0, 2.0, 0.8, 0.0)
    );
}

#[test]
fn a_locked_teleporter_opens_only_with_its_key() {
    let mut level = plain([0.0, 40.0, 80.0].map(|x| slab(x, 0.0, 0.0)).to_vec());
    level.teleporters = vec![Teleporter { ends: [0, 1], key: Some(0) }];
    for (key_on, ends_on) in [(1, 0), (0, 1)] {
        level.keys = vec![key_on];
        assert_eq!(drive(&level, 1, |_| Input::default().teleporting(true))[0].state.platform, ends_on);
    }
}
