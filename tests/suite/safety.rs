//! Damaged files of every type, and writes that fail.

use std::process::{Output, Stdio};
use std::time::Duration;

use levelwright::{Kind, Pack};

use crate::support::{
    Scratch, command, file_names, joined, json_lines, noise, planted_plays, quick_flags, refuses, run, stdout,
};

/// `bytes` with one fault, of the kinds that a bad merge, a slip of the hand or a cut-off copy leaves.
fn damaged(bytes: &[u8], round: usize) -> Vec<u8> {
    const SLIPS: [&str; 10] = ["0", "-1", "1e308", "4294967296", "NaN", "(", "]", "\"", ",", "é\0"];
    let pick = |column, count: usize| (noise(round, column) * count as f64) as usize;
    let at = pick(0, bytes.len());
    let end = (at + 1 + pick(1, 40)).min(bytes.len());
    let slip = SLIPS[pick(2, SLIPS.len())].as_bytes();
    match round % 8 {
        0 => bytes[..at].to_vec(),
        1 => [&bytes[..at], &bytes[end..]].concat(),
        2 => [&bytes[..end], &bytes[at..]].concat(),
        3 => [&bytes[..at], slip, &bytes[at..]].concat(),
        // Another number mostly leaves a file that parses, so it reaches the checks behind the parser.
        _ => {
            let start = (at..bytes.len()).find(|&index| bytes[index].is_ascii_digit()).unwrap_or(at);
            let digits = bytes[start..].iter().take_while(|byte| b"0123456789.".contains(byte)).count();
            [&bytes[..start], SLIPS[pick(2, 5)].as_bytes(), &bytes[start + digits..]].concat()
        }
    }
}

/// Runs `reader`, with `{}` for the file, on damaged copies of `original`.
fn survives_damage(original: &str, reader: &[&str]) {
    let scratch = Scratch::new();
    let name = format!("damaged.{}", original.rsplit('.').next().unwrap());
    survives_damage_in_place(&scratch.write(&name, std::fs::read(original).unwrap()), reader);
}

/// For a file that is read through another. It is whole again afterwards.
fn survives_damage_in_place(file: &str, reader: &[&str]) {
    let bytes = std::fs::read(file).unwrap();
    let args: Vec<String> = reader.iter().map(|arg| arg.replace("{}", file)).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    stdout(&args);
    let mut refused = 0;
    for round in 0..24 {
        std::fs::write(file, damaged(&bytes, round)).unwrap();
        let mut child = command(&args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // Not a measure of speed: it turns a hang into a failure that names the file.
        let ended = (0..60_000).any(|_| {
            std::thread::sleep(Duration::from_millis(2));
            child.try_wait().unwrap().is_some()
        });
        if !ended {
            child.kill().unwrap();
        }
        let code = child.wait().unwrap().code();
        assert!(matches!(code, Some(0 | 1)), "{file} for {reader:?}, round {round}: {code:?}");
        refused += usize::from(code == Some(1));
    }
    std::fs::write(file, bytes).unwrap();
    assert!(refused > 0, "no damage to {file} was noticed by {reader:?}");
}

#[test]
fn no_damaged_level_or_recipe_of_any_kind_panics_or_hangs() {
    let scratch = Scratch::new();
    for kind in Kind::ALL {
        for (verb, format) in [("generate", "ron"), ("generate", "json"), ("recipe", "ron")] {
            let file = scratch.path(&format!("{verb}-{}.{format}", kind.name()));
            stdout(&[&[verb, kind.name(), "-o", &file], quick_flags(*kind)].concat());
            survives_damage(&file, &["check", "{}"]);
        }
    }
}

#[test]
fn no_damaged_table_sheet_grid_or_model_panics_or_hangs() {
    let scratch = Scratch::new();
    for name in ["species.csv", "species.ron"] {
        stdout(&["table", "dungeon", "species", "-o", &scratch.path(name)]);
        survives_damage(&scratch.path(name), &["generate", "dungeon", "--input", "species={}"]);
    }
    let plays = scratch.write("plays.csv", joined(&planted_plays(120), ","));
    let model = scratch.path("model.ron");
    stdout(&["train", "director", &plays, "-o", &model]);
    survives_damage(&plays, &["train", "director", "{}", "-o", &scratch.path("other.ron")]);
    survives_damage(&model, &["predict", "{}", &plays]);
    let grid = scratch.write("grid.txt", format!("WWWWWWWWWW\n{}WWWWWWWWWW\n", "WFFFFFFFFW\n".repeat(8)));
    survives_damage(&grid, &["import", "{}", "--legend", "F=floor", "--legend", "W=wall"]);
    survives_damage(concat!(env!("CARGO_MANIFEST_DIR"), "/presets/directors/rooms.ron"), &["check", "{}"]);
}

#[test]
fn no_damaged_file_of_a_project_or_a_pack_panics_or_hangs() {
    let scratch = Scratch::new();
    let level = stdout(&["generate", "gun"]);
    let pinned = r#"pins: (at: (3, 3), tiles: [".."]), pieces: [(name: "nook", patch: (tiles: ["..+"]))]"#;
    let stage = r#"(seed: 1, pool: 4, stages: [(intensity: "low", difficulty: 1.5)])"#;
    let text = format!(r#"(format: 1, recipes: {{"D": (kind: "dungeon", {pinned})}}, campaigns: {{"D": {stage}}})"#);
    let project = scratch.write("game.ron", text);
    std::fs::create_dir_all(scratch.path("game.levels/ratings")).unwrap();
    let rated = format!(r#"(format: 1, ratings: [(player: "a", rating: 4, order: 1)], level: {level})"#);
    let screen = r#"(format: 1, open: "D", previews: {"D": Held(seed: 4, tweaked: true, params: {"width": 40})})"#;
    let [rated, screen] =
        [scratch.write("game.levels/ratings/a.ron", rated), scratch.write("game.levels/.screen.ron", screen)];
    for file in [&project, &rated, &screen] {
        survives_damage_in_place(file, &["check", &project]);
    }
    stdout(&["export", &project, "-o", &scratch.path("pack")]);
    survives_damage_in_place(&scratch.path("pack/pack.ron"), &["check", &scratch.path("pack")]);
}

#[test]
fn no_damaged_play_of_any_kind_panics_or_hangs() {
    let scratch = Scratch::new();
    let tape: Vec<u32> = (0..300).map(|tick| (noise(tick, 0) * f64::from(u32::MAX)) as u32).collect();
    // A gun is played only as part of a dungeon's rules.
    for &kind in Kind::ALL.iter().filter(|&&kind| kind != Kind::Gun) {
        let (name, level) = (kind.name(), stdout(&[&["generate", kind.name()], quick_flags(kind)].concat()));
        let fields = format!(r#"player: "a", run: 0, results: {{}}, recipe: (kind: "{name}"), tape: {tape:?}"#);
        let play = scratch.write(&format!("{name}.ron"), format!("(format: 1, {fields}, level: {level})"));
        survives_damage_in_place(&play, &["check", "{}"]);
    }
}

#[test]
fn no_damaged_survey_model_log_or_map_panics_or_hangs() {
    let scratch = Scratch::new();
    let (survey, model) = (scratch.write("survey.csv", joined(&planted_plays(60), ",")), scratch.path("rating.ron"));
    stdout(&["train", "rating", &survey, "--target=coins", "-o", &model]);
    survives_damage(&survey, &["train", "rating", "{}", "--target=coins", "-o", &scratch.path("other.ron")]);
    survives_damage(&survey, &["compare", "{}", &survey]);
    survives_damage(&survey, &["predict", &model, "{}"]);
    survives_damage(&model, &["predict", "{}", &survey]);
    survives_damage("presets/directors/waves.ron", &["wave", "waves", "--model", "{}"]);

    stdout(&["grammar", "npc", "--export", &scratch.path("grammar")]);
    for name in file_names(scratch.path("grammar")).into_iter().filter(|name| name.ends_with(".json")) {
        let key = if name.starts_with("logs") { "logs" } else { &name };
        survives_damage(
            &scratch.path(&format!("grammar/{name}")),
            &["generate", "npc", "--input", &format!("{key}={{}}")],
        );
    }

    let tiles = r#"<tileset name="t" tilewidth="8" tileheight="8" tilecount="4" columns="2"><image source="t.png" width="16" height="16"/></tileset>"#;
    let (tiles, template) =
        (scratch.write("t.tsx", tiles), r#"<template><object type="chest" width="8" height="8"/></template>"#);
    let template = scratch.write("chest.tx", template);
    let map = |data: &str| {
        let start =
            r#"<map version="1.10" orientation="orthogonal" width="3" height="3" tilewidth="8" tileheight="8">"#;
        let things = r#"<objectgroup><object id="1" template="chest.tx" x="8" y="8"/></objectgroup>"#;
        format!(
            r#"{start}<tileset firstgid="1" source="t.tsx"/><layer name="l" width="3" height="3">{data}</layer>{things}</map>"#
        )
    };
    let csv = scratch.write("csv.tmx", map(r#"<data encoding="csv">1,1,1,1,1,1,1,1,1</data>"#));
    let base64 = scratch
        .write("base64.tmx", map(&format!(r#"<data encoding="base64">{}</data>"#, "AQAAAAEAAAABAAAA".repeat(3))));
    for (file, map) in [(&csv, &csv), (&base64, &base64), (&tiles, &csv), (&template, &csv)] {
        survives_damage_in_place(file, &["import", map, "--legend=1..4=floor"]);
    }
    let short = scratch.write("short.tmx", map(r#"<data encoding="csv">1,1,1</data>"#));
    refuses(1, &["import", &short], &["the layer `l` is 3 by 3"]);
    scratch.write("chest.tx", r#"<template><object template="chest.tx"/></template>"#);
    refuses(1, &["import", &csv], &["chest.tx", "templates"]);
}

#[test]
fn files_past_a_limit_are_refused_by_its_name() {
    let scratch = Scratch::new();
    let rows = scratch.write("rows.csv", format!("a,intensity_score\n{}", "1,2\n".repeat(2_000_001)));
    refuses(1, &["train", "director", &rows, "-o", &scratch.path("model.ron")], &["2 million rows"]);
    let wide = r#"<map width="513" height="2"/>"#;
    refuses(1, &["import", &scratch.write("wide.tmx", wide)], &["513 by 2", "512"]);
    let layers =
        format!(r#"<map width="2" height="2" tilewidth="8" tileheight="8">{}</map>"#, "<objectgroup/>".repeat(257));
    refuses(1, &["import", &scratch.write("layers.tmx", layers)], &["limit of 256 layers"]);

    let repeated = |kind: Kind, list: &str, count: usize| {
        let mut level =
            json_lines(&[&["generate", kind.name(), "--format=json"], quick_flags(kind)].concat()).remove(0);
        let items = level.pointer_mut(&format!("/content/{list}")).unwrap();
        *items = vec![items.get(0).cloned().unwrap_or(0.into()); count].into();
        scratch.write("large.json", level.to_string())
    };
    for (kind, list, limit, named) in [
        (Kind::Dungeon, "tiles", 512, "512"),
        (Kind::Platformer, "keys", 8, "8"),
        (Kind::Platformer, "platforms", 5000, "5000"),
        (Kind::Waves, "waves", 1000, "1000"),
        (Kind::Waves, "waves/0/spawns", 10_000, "10000"),
    ] {
        let output = run(&["check", &repeated(kind, list, limit + 1)]);
        let message = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).replace(',', "");
        assert!(output.status.code() == Some(1) && message.contains(named), "{list}: {message}");
    }
}

/// A limit on the size of files fails a write as a full disk does, also for root.
#[cfg(unix)]
fn with_a_full_disk(args: &[&str]) -> String {
    let Output { status, stderr, .. } = std::process::Command::new("sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_levelwright")])
        .args(args)
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&stderr).into_owned();
    assert!(status.code() == Some(1) && message.contains("cannot write"), "{message}");
    message
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_part_way_says_so_and_leaves_the_old_file_project_or_pack() {
    let scratch = Scratch::new();
    let file = scratch.path("cave.ron");
    stdout(&["generate", "dungeon", "-o", &file]);
    let before = std::fs::read(&file).unwrap();
    assert!(with_a_full_disk(&["generate", "dungeon", "--seed", "1", "-o", &file]).contains("cave.ron"));
    assert!(std::fs::read(&file).unwrap() == before);
    assert_eq!(file_names(scratch.path("")), ["cave.ron"]);

    let (project, pack) = (scratch.path("game.ron"), scratch.path("pack"));
    stdout(&["new", &project]);
    stdout(&["export", &project, "-o", &pack]);
    scratch.write("game.ron", r#"(format: 1, recipes: {"Guns": (kind: "gun", locks: {"target_dps": 30})})"#);
    assert!(with_a_full_disk(&["refresh", &project]).contains("gun-"));
    assert!(stdout(&["refresh", &project]).contains("2 refreshed"));
    with_a_full_disk(&["export", &project, "-o", &pack, "--pack-version=2", "--allow-faults"]);
    assert_eq!(Pack::load(&pack).unwrap().version(), "1.0");
}
