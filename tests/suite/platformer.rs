//! Platformer levels, checked by geometry that shares no code with the generator, and played by its bots.

use std::collections::BTreeSet;

use levelwright::platformer::{LinkKind, Platform, PlatformKind, Platformer};
use levelwright::{ErrorKind, Level, Recipe};
use rayon::prelude::*;

use crate::support::{Scratch, csv_rows, json_lines, refuses, stdout};

type Point = [f64; 2];

fn recipe(preset: &str, settings: &[(&str, &str)]) -> Recipe {
    let mut recipe = Recipe::preset(preset).unwrap();
    settings.iter().for_each(|(key, value)| recipe.set(key, value).unwrap());
    recipe
}

fn content(level: &Level) -> &Platformer {
    level.content().as_platformer().unwrap()
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|part| part * part).sum::<f64>().sqrt()
}

fn edges(outline: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    (0..outline.len()).map(|corner| (outline[corner], outline[(corner + 1) % outline.len()]))
}

fn to_edges(point: Point, outline: &[Point]) -> f64 {
    let to_edge = |(a, b): (Point, Point)| {
        let (along, offset) = ([b[0] - a[0], b[1] - a[1]], [point[0] - a[0], point[1] - a[1]]);
        let share = ((offset[0] * along[0] + offset[1] * along[1]) / (along[0] * along[0] + along[1] * along[1]))
            .clamp(0.0, 1.0);
        length(&[offset[0] - share * along[0], offset[1] - share * along[1]])
    };
    edges(outline).map(to_edge).fold(f64::MAX, f64::min)
}

/// 0 if no edge of either parts them.
fn gap(one: &[Point], other: &[Point]) -> f64 {
    let parts = |(a, b): (Point, Point)| {
        let span = |outline: &[Point]| {
            outline
                .iter()
                .map(|p| p[0] * (b[1] - a[1]) - p[1] * (b[0] - a[0]))
                .fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)])
        };
        span(one)[1] < span(other)[0] || span(other)[1] < span(one)[0]
    };
    let distances =
        one.iter().map(|&point| to_edges(point, other)).chain(other.iter().map(|&point| to_edges(point, one)));
    if edges(one).chain(edges(other)).any(parts) { distances.fold(f64::MAX, f64::min) } else { 0.0 }
}

fn middle(outline: &[Point]) -> Point {
    [0, 1].map(|axis| outline.iter().map(|point| point[axis]).sum::<f64>() / outline.len() as f64)
}

/// Its outline and its top at `count` moments from one end of its trip to the other, or through a turn.
fn poses(platform: &Platform, count: u32) -> Vec<(Vec<Point>, f64)> {
    let [cx, cz] = middle(&platform.outline);
    let pose = |moment: u32| {
        let share = f64::from(moment) / f64::from(count - 1);
        let [dx, dy, dz] = platform.travel.unwrap_or_default().map(|part| part * share);
        let (sin, cos) = libm::sincos(if platform.kind == PlatformKind::Rotating { 5.5 * share } else { 0.0 });
        let moved =
            |&[x, z]: &Point| [cx + dx + cos * (x - cx) - sin * (z - cz), cz + dz + sin * (x - cx) + cos * (z - cz)];
        (platform.outline.iter().map(moved).collect(), platform.top + dy)
    };
    (0..if platform.period.is_some() { count } else { 1 }).map(pose).collect()
}

fn check(level: &Level) {
    let (seed, Platformer { character, platforms, links, route, start, goal, keys, rewards, guidance, .. }) =
        (level.seed(), content(level));
    let margin = serde_json::to_value(content(level)).unwrap()["margin"].as_f64().unwrap();
    let sweeps: Vec<_> = platforms.iter().map(|platform| poses(platform, 8)).collect();
    for (one, other) in (0..platforms.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
        for ((a, a_top), (b, b_top)) in sweeps[one].iter().flat_map(|a| sweeps[other].iter().map(move |b| (a, b))) {
            let is_apart = a_top - platforms[one].thickness > *b_top
                || b_top - platforms[other].thickness > *a_top
                || length(&[a[0][0] - b[0][0], a[0][1] - b[0][1]]) > 22.0;
            assert!(is_apart || gap(a, b) > 0.0, "seed {seed}: {one} and {other} overlap");
        }
    }

    let (v, g, jumps) = (character.jump_speed, character.gravity, f64::from(character.air_jumps + 1));
    let reach = |rise: f64| {
        jumps * character.run_speed * (v + ((v * v - 2.0 * g * rise / jumps) / character.fall_gravity).sqrt()) / g
    };
    for link in links.iter().filter(|link| link.kind == LinkKind::Jump) {
        // A rotating platform must be within reach however it is turned.
        let [from, to] = [link.from, link.to].map(|end| poses(&platforms[end], 2));
        let shares =
            from.iter().flat_map(|(a, a_top)| to.iter().map(move |(b, b_top)| gap(a, b) / reach(b_top - a_top)));
        let has_ends = [link.from, link.to].iter().any(|&end| platforms[end].travel.is_some());
        let share = if has_ends { shares.fold(f64::MAX, f64::min) } else { shares.fold(f64::NAN, f64::max) };
        assert!(
            share <= if link.expert { 1.0 } else { 1.0 - margin } + 1e-8 && share < link.tightness + 2e-4,
            "seed {seed}: {link:?} has {share}"
        );
    }

    let (mut seen, mut pending) = (BTreeSet::new(), vec![(*start, 0_u8)]);
    while let Some((here, held)) = pending.pop() {
        let held = (0..).zip(keys).fold(held, |held, (key, &lies_on)| held | u8::from(lies_on == here) << key);
        if seen.insert((here, held)) && here != *goal {
            let open = links
                .iter()
                .filter(|link| link.from == here && !link.expert && link.key.is_none_or(|key| held >> key & 1 == 1));
            pending.extend(open.map(|link| (link.to, held)));
        }
    }
    assert!(
        keys.iter().chain(rewards).chain([goal]).all(|&wanted| seen.iter().any(|&(platform, _)| platform == wanted)),
        "seed {seed}"
    );
    assert!(
        (route.first(), route.last()) == (Some(start), Some(goal)) && platforms[*start].kind == PlatformKind::Static
    );
    assert!(
        route.windows(2).all(|leg| links.iter().any(|link| [link.from, link.to] == leg && !link.expert)),
        "seed {seed}"
    );

    for (platform, hint) in platforms.iter().zip(guidance) {
        for subject in [platform, &platforms[hint.target]] {
            let [x, z] = middle(&subject.outline);
            let [sight, axis] =
                [[x, subject.top, z], hint.look_at].map(|point| [0, 1, 2].map(|axis| point[axis] - hint.camera[axis]));
            let cosine = (0..3).map(|part| sight[part] * axis[part]).sum::<f64>() / length(&sight) / length(&axis);
            assert!(cosine > 0.866, "seed {seed}: a camera misses its subject");
        }
    }
}

#[test]
fn ten_thousand_levels_pass_an_independent_check() {
    let usual = recipe("platformer", &[]);
    let kinds = |seed| {
        let level = usual.generate(seed).unwrap();
        check(&level);
        content(&level).platforms.iter().fold(0, |kinds, platform| kinds | 1 << platform.kind as u8)
    };
    assert_eq!((0..10_000).into_par_iter().map(kinds).reduce(|| 0, |a, b| a | b), 0b111_1111);
    for name in Recipe::preset_names().filter(|name| name.starts_with("platformer/")) {
        let preset = recipe(name, &[]);
        (0..100).into_par_iter().for_each(|seed| check(&preset.generate(seed).unwrap()));
    }
    check(
        &recipe("platformer", &[("path_length", "300"), ("keys", "8"), ("branch_length", "0.1")]).generate(0).unwrap(),
    );
}

fn mean_of(column: &str, bot: &str, count: &str, setting: &str) -> f64 {
    let plays = csv_rows(&stdout(&["playtest", "platformer", "--bot", bot, "--count", count, "--set", setting]));
    assert_eq!(plays.len().to_string(), count);
    plays.iter().map(|play| play[column].parse::<f64>().unwrap()).sum::<f64>() / plays.len() as f64
}

#[test]
fn the_perfect_bot_finishes_99_in_100_also_with_heavier_falling_and_a_double_jump() {
    for setting in ["air_jumps=0", "fall_gravity=2.5", "air_jumps=1"] {
        assert!(mean_of("completed", "perfect", "1000", setting) >= 0.99, "{setting}");
    }
}

#[test]
fn novices_die_more_as_the_margin_falls_and_more_than_better_bots() {
    let by_margin = ["margin=0.5", "margin=0.35", "margin=0.2", "margin=0.05"]
        .map(|setting| mean_of("deaths", "novice", "150", setting));
    assert!(by_margin.windows(2).all(|pair| pair[1] > pair[0] + 0.5), "{by_margin:?}");
    let by_skill = ["perfect", "expert", "average", "novice"].map(|bot| mean_of("deaths", bot, "150", "margin=0.05"));
    assert!(by_skill.is_sorted_by(|a, b| a < b), "{by_skill:?}");
}

#[test]
fn a_jump_given_by_height_and_time_gives_the_same_level_as_by_speed_and_gravity() {
    let by_height = recipe("platformer", &[("jump_from", "height"), ("jump_height", "3"), ("time_to_apex", "0.5")])
        .generate(4)
        .unwrap();
    assert_eq!(
        by_height.content(),
        recipe("platformer", &[("jump_speed", "12"), ("gravity", "24")]).generate(4).unwrap().content()
    );
}

#[test]
fn shares_keys_and_kits_do_what_they_say_and_features_move_no_platform() {
    let settings = [
        ("path_length", "60"),
        ("keys", "3"),
        ("teleporter_share", "0.2"),
        ("moving_share", "0.3"),
        ("hidden_share", "0.1"),
        ("checkpoint_share", "0.15"),
    ];
    let levels: Vec<Level> = (0..30).map(|seed| recipe("platformer", &settings).generate(seed).unwrap()).collect();
    for (key, share) in
        [("moving_ratio", 0.3), ("hidden_ratio", 0.1), ("forgivingness", 0.15), ("teleporter_ratio", 0.2)]
    {
        let mean = levels.iter().map(|level| level.metric(key).unwrap()).sum::<f64>() / 30.0;
        assert!((mean - share).abs() < 0.25 * share, "{key} is {mean}");
    }
    assert!(
        levels
            .iter()
            .map(content)
            .all(|level| level.keys.len() == 3 && level.keys.iter().all(|key| level.route.contains(key)))
    );

    let outlines = |level: &serde_json::Value| {
        level["content"]["platforms"]
            .as_array()
            .unwrap()
            .iter()
            .map(|platform| platform["outline"].to_string())
            .collect::<String>()
    };
    let levels =
        json_lines(&["generate", "platformer/kit", "--lock-layer", "layout", "--count", "10", "--format", "json"]);
    assert!(levels.iter().all(|level| outlines(level) == outlines(&levels[0])) && levels[0]["id"] != levels[1]["id"]);
    for platform in &content(&recipe("platformer/kit", &[]).generate(0).unwrap()).platforms {
        let footprint = platform.footprint.as_ref().unwrap();
        assert!(
            footprint.facing % 90.0 == 0.0
                && platform.properties.get("prefab") == Some(&format!("kit/{}", footprint.name))
        );
    }
}

#[test]
fn the_calibration_course_links_its_gaps_up_to_the_reach_and_no_further() {
    let level = recipe("platformer/calibration", &[("jump_speed", "13"), ("fall_gravity", "1.7")]).generate(0).unwrap();
    let level = content(&level);
    let landings = level.platforms.iter().enumerate().filter_map(|(place, platform)| {
        Some((place, platform.properties.get("label")?.trim_end_matches('%').parse::<f64>().unwrap()))
    });
    assert_eq!(landings.clone().count(), 18);
    for (place, percent) in landings {
        let easiest = level
            .links
            .iter()
            .filter(|link| link.to == place && level.platforms[link.from].branch == 0)
            .map(|link| link.tightness)
            .reduce(f64::min);
        assert_eq!(
            easiest.map(|tightness| (100.0 * tightness).round()),
            Some(percent).filter(|&percent| percent <= 100.0)
        );
    }
}

#[test]
fn impossible_settings_get_a_named_error() {
    refuses(1, &["generate", "platformer", "--set", "gravity=0"], &["`gravity` cannot be 0"]);
    refuses(
        1,
        &["generate", "platformer", "--set", "jump_speed=0.5"],
        &["the widest level gap", "jump_speed locked at 0.5"],
    );
    refuses(
        1,
        &["generate", "platformer", "--set", "path_length=5000"],
        &["the number of platforms", "maximum of 5000"],
    );
    refuses(
        1,
        &["generate", "platformer", "--set", "keys=8", "--set", "path_length=6"],
        &["teleporter pairs", "keys locked at 8"],
    );
    let pinned = |top| {
        format!(
            r#"(format: 1, kind: "platformer", pins: [(platform: (id: 1, kind: "static", top: {top}, thickness: 1, outline: [(20, 0), (24, 0), (20, 4)]))])"#
        )
    };
    let scratch = Scratch::new();
    refuses(1, &["generate", &scratch.write("high.ron", pinned("500"))], &["pins that no path can join"]);
    refuses(1, &["generate", &scratch.write("nan.ron", pinned("NaN"))], &["nan.ron:1:", "`top` cannot be NaN"]);
    assert!(
        stdout(&["generate", &scratch.write("low.ron", pinned("1"))]).contains("(20.0, 0.0), (24.0, 0.0), (20.0, 4.0)")
    );
}

#[test]
fn a_level_file_that_was_changed_by_hand_is_refused_or_judged_anew() {
    let (level, scratch) = (json_lines(&["generate", "platformer", "--format", "json"]).remove(0), Scratch::new());
    let with = |pointer: &str, value: serde_json::Value| {
        let mut changed = level.clone();
        *changed["content"].pointer_mut(pointer).unwrap() = value;
        changed.to_string()
    };
    for (pointer, value, word) in [
        ("/goal", 900.into(), "`goal`"),
        ("/character/gravity", 0.into(), "`gravity`"),
        ("/platforms/0/outline", serde_json::json!([[0, 0], [2, 2], [2, 0], [0, 3]]), "convex"),
        ("/platforms/0/kind", "moving".into(), "`travel`"),
    ] {
        let error = Level::from_json(with(pointer, value)).unwrap_err();
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(word), "{error}");
    }
    let relinked = Level::from_json(with("/links/0/to", 900.into())).unwrap();
    assert_eq!(relinked.content(), Level::from_json(level.to_string()).unwrap().content());
    let revised = Level::from_json(with("/character/jump_speed", 3.into())).unwrap();
    assert!(revised.metric("beatable") == Some(0.0) && revised.is_edited() && !revised.warnings().is_empty());

    let weak = scratch.write("weak.json", with("/character/jump_speed", 3.into()));
    refuses(1, &["check", &weak], &["routes to the goal within the margin is 0"]);
    assert!(csv_rows(&stdout(&["playtest", &weak])).iter().all(|play| play["completed"] == "0"));
}
