//! Damaged files of every type, and writes that fail.

use std::process::Stdio;
use std::time::Duration;

use crate::support::{Scratch, command, file_names, joined, noise, planted_plays, quick_flags, stdout};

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
    let (scratch, bytes) = (Scratch::new(), std::fs::read(original).unwrap());
    let name = format!("damaged.{}", original.rsplit('.').next().unwrap());
    let file = scratch.write(&name, &bytes);
    let args: Vec<String> = reader.iter().map(|arg| arg.replace("{}", &file)).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    stdout(&args);
    let mut refused = 0;
    for round in 0..24 {
        scratch.write(&name, damaged(&bytes, round));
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
        assert!(matches!(code, Some(0 | 1)), "{original}, round {round}: {code:?}");
        refused += usize::from(code == Some(1));
    }
    assert!(refused > 0, "no damage to {original} was noticed");
}

#[test]
fn no_damaged_level_or_recipe_of_any_kind_panics_or_hangs() {
    let scratch = Scratch::new();
    for kind in levelwright::Kind::ALL {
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

/// A limit on the size of files fails a write as a full disk does, also for root.
#[cfg(unix)]
#[test]
fn a_write_that_fails_part_way_says_so_and_leaves_the_old_file() {
    let scratch = Scratch::new();
    let file = scratch.path("cave.ron");
    stdout(&["generate", "dungeon", "-o", &file]);
    let before = std::fs::read(&file).unwrap();
    let output = std::process::Command::new("sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_levelwright")])
        .args(["generate", "dungeon", "--seed", "1", "-o", &file])
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("cave.ron"), "{message}");
    assert!(std::fs::read(&file).unwrap() == before);
    assert_eq!(file_names(scratch.path("")), ["cave.ron"]);
}
