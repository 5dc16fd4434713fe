//! What every kind must do. A kind joins these tests by being in the catalogue, and an outside program stands for `external`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use levelwright::{ErrorKind, Kind, Level, Recipe};
use serde_json::{Value, json};

use crate::support::{self, Mines, Scratch, json_lines, open_connected, quick_flags, stdout};

fn presets() -> impl Iterator<Item = (&'static str, Recipe)> {
    Recipe::preset_names().map(|name| (name, Recipe::preset(name).unwrap()))
}

/// The connected outside program, with its recipe's path, unless there is no Python.
fn outside() -> Option<(&'static str, Recipe)> {
    static MINES: LazyLock<Option<Mines>> = LazyLock::new(|| Mines::connect(json!({})));
    MINES.as_ref().map(|mines| (mines.recipe.as_str(), open_connected(&mines.recipe)))
}

fn recipes() -> impl Iterator<Item = (&'static str, Recipe)> {
    presets().chain(outside())
}

fn kinds() -> impl Iterator<Item = Kind> {
    Kind::ALL.iter().copied().chain(outside().map(|_| Kind::External))
}

/// What the command line calls the kind's default recipe.
fn name_of(kind: Kind) -> &'static str {
    if kind == Kind::External { outside().unwrap().0 } else { kind.name() }
}

fn default_recipe(kind: Kind) -> Recipe {
    if kind == Kind::External { outside().unwrap().1 } else { Recipe::preset(kind.name()).unwrap() }
}

fn quick_recipe(kind: Kind) -> Recipe {
    if kind == Kind::External { default_recipe(kind) } else { support::quick_recipe(kind) }
}

fn declarations(kind: Kind) -> Value {
    json_lines(&["params", name_of(kind), "--json"]).remove(0)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn param(level: &Level, key: &str) -> String {
    level.params().find(|(other, _)| *other == key).unwrap().1.to_string()
}

#[test]
fn every_kind_has_a_default_and_a_paper_preset_and_every_preset_says_what_it_is_for() {
    for kind in Kind::ALL {
        assert_eq!(default_recipe(*kind).kind(), *kind);
        assert_eq!(Recipe::preset(&support::other_preset(*kind)).unwrap().kind(), *kind);
    }
    let report = json_lines(&["presets", "--json"]).remove(0);
    let lines: BTreeSet<String> = list(&report["presets"]).iter().map(|preset| text(&preset["about"])).collect();
    assert_eq!(lines.len(), presets().count(), "two presets share a line");
    assert!(lines.iter().all(|line| line.len() > 20));
}

#[test]
fn every_parameter_and_metric_has_one_column_a_label_and_help() {
    for kind in kinds() {
        let declared = declarations(kind);
        let all: Vec<&Value> = list(&declared["params"]).iter().chain(list(&declared["metrics"])).collect();
        let sample = stdout(&["sample", name_of(kind), "--count", "1"]);
        let headings: Vec<&str> = sample.lines().next().unwrap().split(',').collect();
        let keys: BTreeSet<String> = all.iter().map(|one| text(&one["key"])).collect();
        assert!(headings.len() == keys.len() + 2 && keys.iter().all(|key| headings.contains(&&**key)), "{kind:?}");
        assert!(all.iter().all(|one| one["label"] != "" && text(&one["help"]).ends_with('.')), "{kind:?}");
        assert!(list(&declared["metrics"]).iter().all(|metric| metric["unit"] != ""), "{kind:?}");
    }
}

#[test]
fn one_two_and_eight_threads_give_the_same_bytes() {
    for kind in kinds() {
        for command in [&["generate", "--format", "json"][..], &["sample"]] {
            let [one, two, eight] = ["1", "2", "8"].map(|threads| {
                stdout(&[command, &[name_of(kind), "--count", "150", "--threads", threads], quick_flags(kind)].concat())
            });
            assert!(one.lines().count() >= 150 && one == two && one == eight, "{kind:?} {command:?}");
        }
    }
}

#[test]
fn levels_come_back_whole_from_ron_and_json() {
    for (name, recipe) in recipes() {
        for level in (0..6).map(|seed| recipe.generate(seed).unwrap()) {
            let (ron, json) = (level.to_ron(), level.to_json());
            assert_eq!(Level::from_ron(&ron).unwrap(), level, "{name}");
            assert_eq!(Level::from_json(&json).unwrap().to_ron(), ron, "{name}");
            // Tools that rewrite JSON indent it and sort its keys.
            let rewritten = serde_json::to_string_pretty(&serde_json::from_str::<Value>(&json).unwrap()).unwrap();
            assert_eq!(Level::from_json(rewritten).unwrap().content(), level.content(), "{name}");
        }
    }
}

#[test]
fn recipes_come_back_whole_from_ron() {
    for (name, mut recipe) in recipes() {
        let level = recipe.generate(1).unwrap();
        for (key, value) in level.params().step_by(3) {
            recipe.set(key, &value.to_string()).unwrap();
        }
        // Only a file has a folder for a program to run in.
        recipe.change_program(|program| program.site = None).unwrap();
        assert_eq!(Recipe::from_ron(recipe.to_ron()).unwrap(), recipe, "{name}");
    }
}

#[test]
fn a_levels_own_params_rebuild_it_from_any_seed() {
    for (name, recipe) in recipes() {
        for level in (0..4).map(|seed| recipe.generate(seed).unwrap()) {
            let mut locked = recipe.clone();
            level.params().for_each(|(key, value)| locked.set(key, &value.to_string()).unwrap());
            let rebuilt = locked.generate(999).unwrap();
            assert_eq!((rebuilt.id(), rebuilt.content()), (level.id(), level.content()), "{name}");
        }
    }
    for kind in kinds() {
        let level = json_lines(&["generate", name_of(kind), "--seed", "5", "--format", "json"]).remove(0);
        let sets: Vec<String> = level["params"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| format!("--set={key}={}", text(value)))
            .collect();
        let args: Vec<&str> = ["generate", name_of(kind), "--format", "json"]
            .into_iter()
            .chain(sets.iter().map(String::as_str))
            .collect();
        assert_eq!(json_lines(&args)[0]["content"], level["content"], "{kind:?}");
    }
}

#[test]
fn locked_parameters_survive_100_rerolls_while_the_rest_change() {
    for kind in kinds() {
        let mut recipe = quick_recipe(kind);
        let first = recipe.generate(0).unwrap();
        let locks: Vec<(&str, String)> = first
            .params()
            .step_by(4)
            .filter(|(key, _)| recipe.why_unused(key).is_none())
            .map(|(key, value)| (key, value.to_string()))
            .collect();
        locks.iter().for_each(|(key, value)| recipe.set(key, value).unwrap());
        let levels: Vec<Level> = (1..=100).map(|seed| recipe.generate(seed).unwrap()).collect();
        assert!(levels.iter().all(|level| locks.iter().all(|(key, value)| param(level, key) == *value)), "{kind:?}");
        assert!(levels.iter().map(Level::id).collect::<BTreeSet<_>>().len() > 90, "{kind:?}");
    }
}

#[test]
fn a_locked_layer_and_those_before_it_survive_100_rerolls() {
    for kind in kinds() {
        let (declared, recipe) = (declarations(kind), default_recipe(kind));
        let generate = |flags: &[&str]| {
            json_lines(&[&["generate", name_of(kind), "--format", "json"], flags, quick_flags(kind)].concat())
        };
        let (layers, first) = (list(&declared["layers"]), generate(&[]).remove(0));
        for (place, layer) in layers.iter().enumerate() {
            let levels = generate(&["--lock-layer", &text(layer), "--count", "100"]);
            for param in list(&declared["params"]) {
                let key = text(&param["key"]);
                let stays = levels.iter().all(|level| level["params"][&key] == first["params"][&key]);
                // A density that a placement rule replaces shows what each level has.
                let is_locked = layers[..=place].contains(&param["layer"]) && recipe.why_unused(&key).is_none();
                assert!(if is_locked { stays } else { !stays || param["type"] != "seed" }, "{kind:?} {layer} {key}");
            }
        }
    }
}

#[test]
fn each_parameter_at_its_limits_builds_or_gives_a_named_error() {
    for kind in kinds() {
        for declared in list(&declarations(kind)["params"]) {
            let key = text(&declared["key"]);
            for limit in list(&declared["limits"]) {
                let mut recipe = quick_recipe(kind);
                recipe.set(&key, &text(limit)).unwrap();
                match recipe.generate(0) {
                    Ok(level) => {
                        // A value that other parameters replace shows as the one in use, and changes nothing.
                        let is_unused = || level.content() == quick_recipe(kind).generate(0).unwrap().content();
                        assert!(param(&level, &key) == text(limit) || is_unused(), "{key}={limit}");
                        assert!(level.metrics().all(|(_, value)| value.is_finite()), "{key}={limit}");
                    }
                    Err(error) => assert!(
                        error.kind() == ErrorKind::NoLevel && error.to_string().contains(&key),
                        "{key}={limit}: {error}"
                    ),
                }
            }
            let beyond = match list(&declared["limits"]) {
                [Value::Number(low), Value::Number(high)] => {
                    [low.as_f64().unwrap() - 1.0, high.as_f64().unwrap() + 1.0].map(|number| number.to_string())
                }
                _ => ["-1", "neither"].map(str::to_owned),
            };
            for wrong in beyond.iter().map(String::as_str).chain(["NaN", "inf", ""]) {
                let error = default_recipe(kind).set(&key, wrong).unwrap_err();
                assert!(
                    error.kind() == ErrorKind::Invalid && error.to_string().contains(&key),
                    "{key}={wrong}: {error}"
                );
            }
        }
    }
}

#[test]
fn every_preset_passes_check_and_every_kind_draws_as_a_png() {
    let scratch = Scratch::new();
    for (name, _) in recipes() {
        stdout(&["generate", name, "--count", "2", "-o", &scratch.path("levels")]);
        stdout(&["check", &scratch.path("levels")]);
        std::fs::remove_dir_all(scratch.path("levels")).unwrap();
        if name.contains('/') && !name.ends_with("/loot") && !name.ends_with(".ron") {
            continue;
        }
        stdout(&["generate", name, "-o", &scratch.path("level.png")]);
        let picture = resvg::tiny_skia::Pixmap::load_png(scratch.path("level.png")).unwrap();
        assert!(picture.data().chunks(4).collect::<BTreeSet<_>>().len() > 8, "{name} is blank");
    }
}

/// A change to generation shows here as a diff. After a release no line may change.
/// `LEVELWRIGHT_BLESS=1 cargo test catalogue` writes the files anew.
#[test]
fn the_seed_catalogue_is_unchanged() {
    for &kind in Kind::ALL {
        let mut catalogue = String::new();
        for (name, recipe) in presets().filter(|(_, recipe)| recipe.kind() == kind) {
            for seed in [0, 1, 2, 3, 1000, u32::MAX] {
                let level = recipe.generate(seed).unwrap();
                let metrics: Vec<String> =
                    level.metrics().take(6).map(|(key, value)| format!("{key} {value:.2}")).collect();
                let file = xxhash_rust::xxh3::xxh3_64(level.to_ron().as_bytes());
                catalogue +=
                    &format!("{name} seed {seed}: id {}, file {file:016x}, {}\n", level.id(), metrics.join(", "));
            }
        }
        catalogue += &format!("\n{}", default_recipe(kind).generate(0).unwrap().to_ron());
        let path = format!("{}/tests/catalogue/{}.txt", env!("CARGO_MANIFEST_DIR"), kind.name());
        if std::env::var_os("LEVELWRIGHT_BLESS").is_some() {
            std::fs::write(&path, &catalogue).unwrap();
        }
        let committed = std::fs::read_to_string(&path).unwrap();
        committed.lines().zip(catalogue.lines()).for_each(|(committed, now)| assert_eq!(committed, now, "{path}"));
        assert_eq!(committed.lines().count(), catalogue.lines().count(), "{path}");
    }
}
