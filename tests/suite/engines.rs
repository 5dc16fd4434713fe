//! The engine packages in real engines. `.ci/run` lays them out with `packaging/archive.sh`, and names the folder in
//! `LEVELWRIGHT_ARCHIVE`. Each host's program is in `tests/engines/`, and checks its own errors.

use std::process::Command;
use std::sync::LazyLock;

use levelwright::waves::Situation;
use levelwright::{Intensity, Kind, Level, LiveDirector, Pack, Recipe};
use serde_json::{Value, json};

use crate::support::{Scratch, file_names, fixture, replace, sample, skip_without, stdout, tree};

const RECIPES: [&str; 7] = ["Dungeon", "Rooms", "Flow", "Guns", "Platformer", "Waves", "NPCs"];

/// Rust's answers to the questions that each host asks about the sample pack, in order.
static ANSWERS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let (_scratch, project, folder) = sample();
    stdout(&["export", &project, "-o", &folder, "--with-json"]);
    let (pack, parse) = (Pack::load(&folder).unwrap(), |text: &str| serde_json::from_str::<Value>(text).unwrap());
    let (recipe, written) = (|name| pack.recipe(name).unwrap().clone(), |level: &Level| parse(&level.to_json()));
    let recipes = RECIPES.map(recipe);
    assert!(Kind::ALL.iter().all(|&kind| kind == Kind::External || recipes.iter().any(|recipe| recipe.kind() == kind)));
    let levels = recipes.iter().flat_map(|recipe| (0..20).map(|seed| written(&recipe.generate(seed).unwrap())));

    let mut dungeons = recipe("Dungeon");
    dungeons.set_value("width", 40).unwrap();
    let mut director = LiveDirector::new(dungeons.clone());
    director.set_pool(4);
    director.set_plays(60);
    let first = director.generate(1, Intensity::High).unwrap();
    director.observe(&first, [("completed", 1.0), ("time_in_level", 14.0)]).unwrap();
    let situation = Situation::before_wave(12).with_towers("cannon", 6).with_tower_in(2, "laser", 0);
    let npcs = recipe("NPCs");
    let mut logs = npcs.logs().unwrap().clone();
    logs.record_win(&npcs.next_encounter(&logs, 7).unwrap());
    let stage = pack.campaign("Dungeon").unwrap().stage(1).unwrap();
    let others = [
        written(pack.level("Dungeon 1").unwrap()),
        parse(&std::fs::read_to_string(format!("{folder}/tables/dungeon-dungeon/species.json")).unwrap()),
        written(&first),
        parse(&levelwright_embed::pack::tiles(&pack, &first.to_json()).unwrap()),
        director.bots().into_iter().collect(),
        written(&director.generate(2, Intensity::Low).unwrap()),
        written(&dungeons.generate_directed(3, Intensity::Medium).unwrap()),
        json!(recipe("Waves").next_wave(&situation, 7).unwrap()),
        json!({"encounter": npcs.next_encounter(&logs, 7).unwrap()}),
        json!({"levels": Value::from_iter(stage.levels().iter().map(written)), "guns": Value::from_iter(stage.guns.iter().map(written))}),
    ];
    levels.chain(others).collect()
});

/// Returns the path of the first value that a host lacks or has otherwise. Typed classes write out defaults too.
fn difference(wanted: &Value, found: &Value) -> Option<String> {
    match (wanted, found) {
        (Value::Object(fields), _) => {
            fields.iter().find_map(|(key, field)| Some(format!(".{key}{}", difference(field, &found[key])?)))
        }
        (Value::Array(wanted), Value::Array(found)) if wanted.len() == found.len() => {
            (0..wanted.len()).find_map(|index| Some(format!("[{index}]{}", difference(&wanted[index], &found[index])?)))
        }
        _ => (wanted != found && (wanted.as_f64().is_none() || wanted.as_f64() != found.as_f64()))
            .then(|| format!(" is {found}, and not {wanted}")),
    }
}

#[track_caller]
fn assert_same_answers(printed: &str) {
    let found = printed
        .lines()
        .filter_map(|line| line.strip_prefix("= "))
        .map(|json| serde_json::from_str::<Value>(json).unwrap());
    assert_eq!(difference(&ANSWERS.clone().into(), &found.collect()), None);
}

/// A copy of one package, with the sample project and its pack in it.
struct Package {
    scratch: Scratch,
}

impl Package {
    fn of(name: &str) -> Option<Self> {
        let Ok(archive) = std::env::var("LEVELWRIGHT_ARCHIVE") else {
            skip_without("the engine packages, as .ci/run does");
            return None;
        };
        let package = Self { scratch: sample().0 };
        package.run("cp", &["-r", &format!("{archive}/{name}/."), "."]);
        package.run("cp", &["-r", &fixture("engines"), "checks"]);
        package.export();
        Some(package)
    }

    fn export(&self) {
        stdout(&[
            "export",
            &self.scratch.path("game.ron"),
            "-o",
            &self.scratch.path("pack"),
            "--with-json",
            "--with-maps",
        ]);
    }

    #[track_caller]
    fn run(&self, program: &str, args: &[&str]) -> String {
        let mut command = Command::new("timeout");
        command.args(["900", program]).args(args).current_dir(self.scratch.path(""));
        let output = command.env("LD_LIBRARY_PATH", "lib:Runtime/Plugins").env("MONO_PATH", JSON_NET).output().unwrap();
        let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            output.status.success() && !errors.contains("SCRIPT ERROR"),
            "{program} {args:?}: {errors}\n{printed:.2000}"
        );
        printed
    }

    fn link_node_modules(&self) {
        self.run("ln", &["-s", &std::env::var("LEVELWRIGHT_NODE_MODULES").unwrap(), "node_modules"]);
    }

    #[track_caller]
    fn godot(&self, check: &str, args: &[&str]) -> String {
        let script = format!("checks/godot/{check}.gd");
        self.run("godot", &[&["--headless", "--fixed-fps", "60", "--script", &script, "--"], args].concat())
    }

    fn add_recipe(&self, name: &str, recipe: &Recipe) {
        replace(&self.scratch.path("game.ron"), "recipes: {", &format!("recipes: {{{name:?}: {},", recipe.to_ron()));
    }
}

const JSON_NET: &str = "/usr/lib/cli/Newtonsoft.Json-5.0";

#[test]
#[ignore = "it needs the engine packages"]
fn c_gets_rusts_answers_and_errors_and_ten_thousand_calls_leak_nothing() {
    let Some(c) = Package::of("c") else { return };
    let flags = ["-Wall", "-Wextra", "-Werror", "-fsanitize=address", "-Iinclude", "-Llib", "-llevelwright_c", "-o"];
    c.run("cc", &[&["checks/answers.c"], &flags[..], &["answers"]].concat());
    assert_same_answers(&c.run("./answers", &[&["pack"], &RECIPES[..]].concat()));
    c.run("cc", &[&["example.c"], &flags[..], &["example"]].concat());
    let level = Level::from_json(c.run("./example", &["pack", "Dungeon"])).unwrap();
    assert_eq!(level.id().to_string(), ANSWERS[7]["id"]);
}

#[test]
#[ignore = "it needs the engine packages and Mono"]
fn c_sharp_gets_rusts_answers_as_typed_classes() {
    let Some(unity) = Package::of("unity") else { return };
    let library = format!("-r:{JSON_NET}/Newtonsoft.Json.dll");
    unity.run(
        "mcs",
        &[
            &library,
            "-r:System.Runtime.Serialization",
            "-warnaserror",
            "-out:answers.exe",
            "-recurse:Runtime/*.cs",
            "checks/Answers.cs",
        ],
    );
    assert_same_answers(&unity.run("mono", &[&["answers.exe", "pack"], &RECIPES[..]].concat()));
}

#[test]
#[ignore = "it needs the engine packages, Node and Chromium"]
fn node_gets_rusts_answers_and_the_example_draws_a_dungeon_in_chromium() {
    let Some(web) = Package::of("web") else { return };
    web.link_node_modules();
    // At the package's top, the program imports the package by its name.
    web.run("mv", &["checks/answers.mts", "."]);
    web.run(
        "node_modules/.bin/tsc",
        &["--strict", "--module", "nodenext", "--target", "es2022", "--types", "node", "answers.mts"],
    );
    assert_same_answers(&web.run("node", &[&["answers.mjs", "pack"], &RECIPES[..]].concat()));

    let chromium = web.run("which", &["chromium"]);
    let printed = web.run("node", &["checks/browser.js", ".", chromium.trim()]);
    let (status, drawn) = printed.split_once('\n').unwrap();
    let (level, drawn) = (&ANSWERS[2 * 20 + 7], serde_json::from_str::<Value>(drawn).unwrap());
    assert!(status.contains(level["id"].as_str().unwrap()), "{status}");
    assert!(
        drawn["width"] == 16 * level["content"]["tiles"][0].as_str().unwrap().len()
            && drawn["colours"].as_u64() > Some(20),
        "{drawn}"
    );
}

#[test]
#[ignore = "it needs the engine packages and Node"]
fn ajv_accepts_the_schemas_and_the_khronos_validator_the_glb_of_every_preset() {
    let Some(web) = Package::of("web") else { return };
    web.link_node_modules();
    let presets = Vec::from_iter(Recipe::preset_names().filter(|name| name.starts_with("platformer")));
    let files = Vec::from_iter(presets.iter().map(|preset| web.scratch.path(&(preset.replace('/', "-") + ".glb"))));
    presets.iter().zip(&files).for_each(|(preset, file)| drop(stdout(&["generate", preset, "--seed=2", "-o", file])));
    let args = Vec::from_iter(["checks/validators.js", "pack"].into_iter().chain(files.iter().map(String::as_str)));
    let schemas = file_names("schemas").iter().filter(|name| name.ends_with(".json")).count();
    assert_eq!(web.run("node", &args).trim(), format!("{schemas} {}", presets.len() + 1));
}

#[test]
#[ignore = "it needs the engine packages and Godot"]
fn godot_gets_rusts_answers_and_its_demo_plays_from_the_project_and_from_an_exported_game() {
    let Some(godot) = Package::of("godot") else { return };
    godot.run("godot", &["--headless", "--import"]);
    godot.godot("demo", &[]);
    godot.run("mv", &["checks/godot/export_presets.cfg", "."]);
    godot.run("mkdir", &["-p", "shipped/addons/levelwright"]);
    godot.run("godot", &["--headless", "--export-pack", "Linux", "shipped/game.pck"]);
    godot.run("cp", &["-r", "addons/levelwright/bin", "shipped/addons/levelwright"]);
    let shipped = ["--path", "shipped", "--main-pack", "game.pck", "--script", "res://checks/godot/demo.gd"];
    godot.run("godot", &[&["--headless", "--fixed-fps", "60"], &shipped[..]].concat());
    assert!(!tree(godot.scratch.path("shipped")).keys().any(|path| path.ends_with(".ron")));
    assert_same_answers(&godot.godot("answers", &[&["res://pack"], &RECIPES[..]].concat()));

    let project = godot
        .scratch
        .write("wide.ron", r#"(format: 1, recipes: {"Dungeon": (kind: "dungeon", locks: {"width": 77})})"#);
    godot.godot(
        "reload",
        &[
            env!("CARGO_BIN_EXE_levelwright"),
            "export",
            &project,
            "-o",
            &godot.scratch.path("pack"),
            "--allow-faults",
            "--overwrite",
        ],
    );
}

#[test]
#[ignore = "it needs the engine packages and Godot"]
fn a_floor_of_the_roguelike_template_is_walked_to_its_exit_in_the_godot_demo() {
    let Some(godot) = Package::of("godot") else { return };
    let project = godot.scratch.path("floor.ron");
    stdout(&["new", &project, "--template", "roguelike"]);
    stdout(&["generate", &project, "--count=20", "-o", &godot.scratch.path("floor.levels")]);
    stdout(&["export", &project, "-o", &godot.scratch.path("pack"), "--overwrite"]);
    godot.run("godot", &["--headless", "--import"]);
    godot.godot("walk", &[]);
}

#[test]
#[ignore = "it needs the engine packages and Godot"]
fn in_godot_the_jump_has_its_reach_and_the_platforms_of_a_glb_collide_and_move() {
    let Some(godot) = Package::of("godot") else { return };
    godot.add_recipe("Calibration", &Recipe::preset("platformer/calibration").unwrap());
    godot.add_recipe("Clockwork", &Recipe::preset("platformer/clockwork").unwrap());
    godot.export();
    stdout(&[
        "generate",
        &godot.scratch.path("game.ron"),
        "--recipe=Clockwork",
        "--seed=2",
        "-o",
        &godot.scratch.path("clockwork.glb"),
    ]);
    godot.run("godot", &["--headless", "--import"]);
    godot.godot("jumps", &[]);
    godot.godot("glb", &[]);
}
