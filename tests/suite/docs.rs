//! The manual's commands run, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Scratch, command, csv_rows, has_program, joined, noise, stdout};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let paths =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).map(|path| {
        let text = fs::read_to_string(&path).unwrap();
        (path, text)
    })
}

/// As the page has it, but with less of whatever takes long.
fn with_less_effort(typed: &[String]) -> Vec<&str> {
    let mut words: Vec<&str> = typed[1..].iter().map(String::as_str).collect();
    let usual: &[&str] = match words[..] {
        ["train", "waves", ..] => {
            &["--generations", "2", "--set=training.curve_generations=2", "--set=training.population=8"]
        }
        ["train", "director", "game.ron", ..] | ["select", ..] => &["--count", "40"],
        ["campaign", "npc", ..] => &["--runs", "2"],
        ["campaign", ..] => &["--pool", "2"],
        ["compare" | "playtest" | "report", ..] => &["--count", "20"],
        ["balance" | "rebalance", "waves", ..] => &[
            "--count",
            "4",
            "--set=training.generations=2",
            "--set=training.curve_generations=2",
            "--set=training.population=8",
        ],
        ["balance" | "rebalance", ..] => &["--count", "8"],
        _ => &[],
    };
    if let Some(place) = words.iter().position(|word| Some(word) == usual.first()) {
        words.drain(place..place + 2);
    }
    [&words, usual].concat()
}

/// The files that the manual takes a designer to have.
fn write_if_named(scratch: &Scratch, name: &str) {
    if Path::new(&scratch.path(name)).exists() {
        return;
    }
    let rating = |row: usize| {
        vec![(row % 20).to_string(), format!("p{}", row / 20), (1.0 + 6.0 * noise(row, 0)).floor().to_string()]
    };
    match name {
        "game.ron" => stdout(&["new", &scratch.path(name)]),
        "plays.csv" => scratch.write(name, stdout(&["playtest", "dungeon", "--count", "20"])),
        "jumps.csv" => scratch.write(name, stdout(&["playtest", "platformer", "--count=24", "--bot=expert"])),
        "mine.csv" => scratch.write(name, stdout(&["table", "waves", "units"]).replace("\ntank,", "\ngolem,")),
        "units.csv" => scratch.write(name, "Name,HP,Cost,Armor\nRat,20,3,0\nOrc,80,9,30%\nJuggernaut,900,90,0\n"),
        "towers.csv" => scratch.write(name, "name,cost,damage_min,damage_max\nArcher,70,9,14\n"),
        "temple.txt" => scratch.write(name, "-WWWWWWW\n-WFFMFFW\n-WFFBFDW\n-WWWWWWW\n"),
        "balance.xlsx" => {
            let mut book = rust_xlsxwriter::Workbook::new();
            let units = csv_rows(&stdout(&["table", "waves", "units"]));
            let sheet =
                book.add_worksheet().set_name("Creeps").unwrap().write_row(0, 0, ["Id", "Name", "Toughness"]).unwrap();
            sheet.write_row_matrix(1, 0, units.iter().map(|unit| ["7", &unit["name"], "50"])).unwrap();
            scratch.write(name, book.save_to_buffer().unwrap())
        }
        "cave.tmx" => scratch.write(
            name,
            stdout(&["generate", "dungeon", "--format=tmx"]).replace(r#"name="tiles""#, r#"name="Collision""#),
        ),
        "world.ldtk" => stdout(&["generate", "dungeon", "--count=2", "-o", &scratch.path(name)]),
        "vaults/" | "monsters/" => {
            fs::create_dir(scratch.path(name)).unwrap();
            stdout(&["generate", "gun", "-o", &scratch.path(&format!("{name}slime.png"))]);
            scratch.write(&format!("{name}vault.txt"), "##+##\n#...#\n#####\n")
        }
        "keep.tsx" => {
            let ours = |name: &str| fs::read(format!("{}/presets/art/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            scratch.write("keep.png", ours("keep.png"));
            scratch.write(name, ours(name))
        }
        "answers.csv" => scratch
            .write(name, "seed,player,rating\n".to_owned() + &joined(&(0..60).map(rating).collect::<Vec<_>>(), ",")),
        _ => String::new(),
    };
}

/// Writes the Python helper with its examples, and each program that the page prints under a comment with its name.
fn write_programs(scratch: &Scratch, page: &str) {
    for name in ["levelwright.py", "cards.py"] {
        scratch.write(name, fs::read(format!("{}/helpers/python/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    }
    for block in page.split("```python\n# ").skip(1) {
        let (name, code) = block.split("```").next().unwrap().split_once('\n').unwrap();
        scratch.write(name, code);
    }
}

#[test]
fn every_command_in_the_manual_runs() {
    let mut ran = 0;
    for (path, text) in pages() {
        let scratch = Scratch::new();
        if path.ends_with("own-game.md") {
            if !has_program("python3", &["--version"]) {
                continue;
            }
            write_programs(&scratch, &text);
        }
        fs::create_dir_all(scratch.path("presets/directors")).unwrap();
        for line in text.lines().filter(|line| line.starts_with("levelwright ")) {
            let typed = shlex::split(line).unwrap();
            let words = with_less_effort(&typed);
            for pair in words.windows(2).filter(|pair| pair[0] != "-o" && pair[0] != "new") {
                write_if_named(&scratch, pair[1].rsplit('=').next().unwrap());
            }
            let output = command(&words).current_dir(scratch.path("")).output().unwrap();
            assert!(output.status.success(), "{}: {line}\n{}", path.display(), String::from_utf8_lossy(&output.stderr));
            ran += 1;
        }
    }
    assert!(ran > 30);
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading
            .trim_start_matches('#')
            .trim()
            .chars()
            .filter(|letter| letter.is_alphanumeric() || " -_".contains(*letter));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for (path, text) in pages() {
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{}: {link}", path.display());
        }
    }
}
