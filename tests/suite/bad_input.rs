//! Wrong input gets exit 1 and its cause. Untidy input just loads.

use levelwright::{ErrorKind, Level, Recipe};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Scratch, refuses, stdout};

#[test]
fn wrong_settings_are_refused_by_name() {
    for (settings, words) in [
        (
            &["min_floor=89", "step_count=1", "steps.0.count=1"][..],
            &["floor share", "min_floor locked at 89", "steps.0.count locked at 1"][..],
        ),
        (&["min_floor=60", "max_floor=30"], &["most floor that is allowed is 30%", "min_floor", "max_floor"]),
        (&["door_distance=4-9"], &["`4..9`"]),
        (&["tiles_per_obstacle=2", "tiles_per_buff=2"], &["objects that fit", "tiles_per_obstacle"]),
        (&["width=100000"], &["`width`", "100000", "12 to 512"]),
        (&["width=30.5"], &["`width`", "whole number"]),
        (&["widht=40"], &["`widht`", "did you mean `width`"]),
        (&["min_floor=NaN"], &["`min_floor`", "NaN"]),
        (&["min_floor=20,5"], &["`min_floor`", "20,5"]),
        (&["door_distance=9..4"], &["`door_distance`", "reversed"]),
        (&["steps.0.tile=wall"], &["`steps.0.tile`", "floor, empty"]),
    ] {
        let sets = settings.iter().flat_map(|setting| ["--set", setting]);
        refuses(1, &["generate", "dungeon"].into_iter().chain(sets).collect::<Vec<_>>(), words);
    }
    refuses(1, &["generate", "dungeon/papr"], &["did you mean `dungeon/paper`"]);
    refuses(1, &["generate", "dungeon", "--lock-layer", "enemy"], &["layer", "enemies"]);
    refuses(1, &["generate", "missing.ron"], &["missing.ron", "cannot read"]);
}

#[test]
fn a_wrong_recipe_file_is_refused_with_its_line_and_column() {
    let scratch = Scratch::new();
    for (third_line, words) in [
        (r#"ranges: {"widht": 40}"#, &[":3:11:", "did you mean `width`"][..]),
        (r#"ranges: {"width": 100000}"#, &[":3:19:", "`width`", "12 to 512"]),
        (r#"ranges: {"min_floor": NaN}"#, &[":3:23:", "`min_floor`", "NaN"]),
        (r#"ranges: {"min_floor": (1, inf)}"#, &[":3:23:", "`min_floor`"]),
        (r#"ranges: {"door_distance": (9, 4)}"#, &[":3:27:", "reversed"]),
        (r#"ranges: {"width": 20, "Width": 40}"#, &[":3:24:", "twice"]),
        (r#"locks: {"width": (20, 30)}"#, &[":3:18:", "one value"]),
        (r#"rnages: {}"#, &[":3:1:", "did you mean `ranges`"]),
        (r#"kind: "dungeon""#, &[":3:", "`kind` stands twice"]),
        (r#"tables: {"objects": [(name: "chest")]}"#, &[":3:23:", "built in"]),
        (r#"tables: {"objects": [(name: "a"), (name: "A")]}"#, &[":3:36:", "twice"]),
        (r#"tables: {"objects": [(name: "a", icn: "star")]}"#, &[":3:34:", "did you mean `icon`"]),
        (r#"tables: {"species": []}"#, &[":3:11:", "`species`", "at least one"]),
        (r#"tables: {"species": [(name: "a", weight: 0)]}"#, &[":3:11:", "weight"]),
    ] {
        let path = scratch.write("recipe.ron", format!("(\nformat: 1, kind: \"dungeon\",\n{third_line}\n)"));
        refuses(1, &["generate", &path], &[&["recipe.ron"], words].concat());
        refuses(1, &["check", &path], words);
    }
}

#[test]
fn truncated_newer_and_foreign_files_are_refused_by_name() {
    let scratch = Scratch::new();
    stdout(&["new", &scratch.path("whole.ron")]);
    let project = std::fs::read_to_string(scratch.path("whole.ron")).unwrap();
    let level = Recipe::preset("dungeon").unwrap().generate(0).unwrap();
    for (name, text) in [
        ("project.ron", project),
        ("recipe.ron", stdout(&["recipe", "dungeon/halls"])),
        ("level.ron", level.to_ron()),
        ("level.json", level.to_json()),
    ] {
        refuses(1, &["check", &scratch.write(name, &text[..text.len() / 2])], &[name, "cut short"]);
        let newer = text.replacen("format: 1,", "format: 2, novelty: [],", 1).replacen(
            "\"format\":1",
            "\"format\":2,\"novelty\":[]",
            1,
        );
        refuses(
            1,
            &["check", &scratch.write(name, newer.replace("\"dungeon\"", "\"castle\""))],
            &[name, "format 2", "newer"],
        );
        // The editor refuses it too, before it needs a display.
        refuses(1, &[&scratch.path(name)], &["format 2"]);
        refuses(1, &["check", &scratch.write(name, "")], &[name, "empty"]);
    }
    refuses(1, &["check", &scratch.write("latin.ron", b"(format: 1,\nabout: \"caf\xe9\")")], &[":2:12:", "UTF-8"]);
    refuses(1, &["generate", &scratch.write("level.ron", level.to_ron())], &["this is a level"]);
    assert_eq!(Level::from_ron("(format: 9, id: 1)").unwrap_err().kind(), ErrorKind::NewerFormat);

    let huge = scratch.write("huge.ron", "");
    std::fs::File::options().write(true).open(&huge).unwrap().set_len(257 << 20).unwrap();
    refuses(1, &["check", &huge], &["256 MiB"]);
}

#[test]
fn every_prefix_of_a_file_is_refused_as_cut_short() {
    let (recipe, level) =
        (Recipe::preset("dungeon/catacombs").unwrap(), Recipe::preset("dungeon").unwrap().generate(0).unwrap());
    let check = |text: String, read: &dyn Fn(&str) -> String| {
        for end in (1..text.trim_end().len()).step_by(3) {
            let message = read(&text[..end]);
            assert!(message.contains("cut short"), "at {:?}: {message}", &text[end.saturating_sub(30)..end]);
        }
    };
    check(recipe.to_ron(), &|text| Recipe::from_ron(text).unwrap_err().to_string());
    check(level.to_ron(), &|text| Level::from_ron(text).unwrap_err().to_string());
    check(level.to_json(), &|text| Level::from_json(text).unwrap_err().to_string());
}

#[test]
fn check_finds_what_would_spoil_a_level() {
    let scratch = Scratch::new();
    let level = |tiles: &str, exit: &str| {
        let content =
            format!(r#"{{"tiles": {tiles}, "entrance": [1, 1], "exit": {exit}, "objects": [], "enemies": []}}"#);
        let header = r#""format": 1, "kind": "dungeon", "id": "3fa9c1d27b04", "seed": 7, "params": {}, "metrics": {}"#;
        scratch.write("level.json", format!(r#"{{{header}, "content": {content}}}"#))
    };
    stdout(&["check", &level(r######"["#####", "#.+.#", "#####"]"######, "[3, 1]")]);
    for (tiles, exit, word) in [
        (r######"["#####", "#.#.#", "#####"]"######, "[3, 1]", "2 separate parts"),
        (r######"["#####", "#.+.#", "### #"]"######, "[3, 1]", "wall is missing"),
        (r######"["#####", "#.+.#", "#####"]"######, "[4, 1]", "not on floor"),
        (r######"["#####", "#.+.#", "#####"]"######, "[9, 1]", "off the 5 by 3 grid"),
        (r######"["#####", "#.x.#", "#####"]"######, "[3, 1]", "[2, 1] is 'x'"),
    ] {
        refuses(1, &["check", &level(tiles, exit)], &[word]);
    }
}

#[test]
fn hand_edited_files_just_load() {
    let clean = Recipe::from_ron(
        r#"(format: 1, kind: "dungeon", ranges: {"width": 40, "step_count": (2, 3), "steps.0.tile": "floor"})"#,
    )
    .unwrap();
    let typed = "// My crypt\nRecipe(\n  kind: \"Dungeon\", /* new */ format: 1,\n  ranges: {\n    \"WIDTH\": 40.0, // wide\n\n    \"step_count\": 2..=3,\n    \"steps.0.tile\": Floor // last\n  },\n)\n// end";
    let level = clean.generate(0).unwrap();
    let as_saved = |text: &str| {
        let crlf = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        [text.as_bytes().to_vec(), crlf.as_bytes().to_vec(), crlf.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    };
    as_saved(typed).iter().for_each(|bytes| assert_eq!(Recipe::from_ron(bytes).unwrap(), clean));
    as_saved(&format!("// Boss room\n{}", level.to_ron()))
        .iter()
        .for_each(|bytes| assert_eq!(Level::from_ron(bytes).unwrap(), level));
    as_saved(&format!("// Boss room\n{}\n\n", level.to_json()))
        .iter()
        .for_each(|bytes| assert_eq!(Level::from_json(bytes).unwrap(), level));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_else_loads_as_something_that_saves_again(
        damage in prop::collection::vec((any::<prop::sample::Index>(), 0..4_usize, r#"[-0-9a-z.,:()\[\]{}"/*# é\n]{0,3}"#), 1..3),
    ) {
        let damaged = |text: String| damage.iter().fold(text.into_bytes(), |mut bytes, (place, cut, pasted)| {
            let start = place.index(bytes.len());
            bytes.splice(start..(start + cut).min(bytes.len()), pasted.bytes());
            bytes
        });
        let recipe = Recipe::preset("dungeon/catacombs").unwrap();
        let level = recipe.generate(0).unwrap();
        if let Ok(loaded) = Recipe::from_ron(damaged(recipe.to_ron())) {
            prop_assert_eq!(Recipe::from_ron(loaded.to_ron()).unwrap(), loaded);
        }
        for loaded in [Level::from_ron(damaged(level.to_ron())), Level::from_json(damaged(level.to_json()))].into_iter().flatten() {
            prop_assert_eq!(Level::from_ron(loaded.to_ron()).unwrap(), loaded);
        }
    }
}
