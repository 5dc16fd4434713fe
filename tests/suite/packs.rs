//! `export`, `refresh`, and loading a pack.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use levelwright::{Kind, Level, Pack, Recipe};
use serde_json::Value;

use crate::support::{
    Mines, Scratch, command, file_names, json_lines, noise, refuses, replace, run, sample, skip_without, stdout, tree,
};

/// A project of one recipe, with a kept level for each name.
fn small_project(scratch: &Scratch, kind: &str, recipe: &str, names: &[&str]) -> String {
    std::fs::create_dir_all(scratch.path("game.levels")).unwrap();
    for (seed, name) in (0..).zip(names) {
        let level = Recipe::preset(kind).unwrap().generate(seed).unwrap();
        let named = level.to_ron().replacen(
            "    seed:",
            &format!("    name: {name:?},\n    recipe: {recipe:?},\n    seed:"),
            1,
        );
        scratch.write(&format!("game.levels/{seed}.ron"), named);
    }
    scratch.write("game.ron", format!("(format: 1, recipes: {{{recipe:?}: (kind: {kind:?}, ranges: {{}})}})"))
}

#[test]
fn a_pack_has_every_kind_gives_the_same_bytes_and_is_read_by_the_c_sharp_file() {
    let (scratch, project, folder) = sample();
    for (folder, threads) in [(&folder, "1"), (&scratch.path("again"), "2")] {
        stdout(&[
            "export",
            &project,
            "-o",
            folder,
            "--with-json",
            "--with-maps",
            "--name=Depths",
            "--threads",
            threads,
        ]);
    }
    assert!(tree(&folder) == tree(scratch.path("again")));
    stdout(&["check", &folder]);
    let pack = Pack::load(&folder).unwrap();
    assert!(
        pack.name() == "Depths" && Kind::ALL.iter().all(|&kind| pack.levels().iter().any(|level| level.kind() == kind))
    );
    for level in pack.levels() {
        let stem = format!("{folder}/levels/{}-{}", level.kind().name(), level.id());
        assert!(Level::load(format!("{stem}.json")).unwrap() == *level && Path::new(&format!("{stem}.png")).is_file());
    }
    let fresh = pack.recipe("Crypt").unwrap().generate(5).unwrap().to_ron();
    assert_eq!(fresh, stdout(&["generate", &project, "--recipe=Crypt", "--seed=5"]));
    assert_eq!(pack.campaign("Dungeon").unwrap().stage(0).unwrap().dungeons.len(), 3);
    assert!(pack.recipe("crypts").unwrap_err().to_string().contains("did you mean `Crypt`"));

    let (library, program) = ("/usr/lib/cli/Newtonsoft.Json-5.0", scratch.path("vectors.exe"));
    if !Path::new(library).is_dir() {
        return skip_without("mono-mcs and libnewtonsoft-json5.0-cil");
    }
    let mut compile = Command::new("mcs");
    compile.args([
        &format!("-r:{library}/Newtonsoft.Json.dll"),
        &format!("-out:{program}"),
        "engines/Levelwright.cs",
        "tests/engines/Vectors.cs",
    ]);
    assert!(compile.status().unwrap().success());
    let check = || Command::new("mono").env("MONO_PATH", library).args([&program, &folder]).output().unwrap();
    // Twenty cases for each of four directors and two networks, five levels, and one purchase.
    assert_eq!(String::from_utf8_lossy(&check().stdout).trim(), "126", "{}", String::from_utf8_lossy(&check().stderr));
    replace(&format!("{folder}/directors/waves-waves.json"), "tank", "tonk");
    assert!(String::from_utf8_lossy(&check().stderr).contains("waves-waves.json is not as it was exported"));
}

#[test]
fn the_json_of_every_preset_and_of_own_models_and_pins_is_valid_under_the_packs_schemas() {
    let (scratch, project, folder) = sample();
    let plays = scratch.write("plays.csv", stdout(&["playtest", "dungeon", "--count=30"]));
    stdout(&["train", "director", &plays, "-o", &scratch.path("model.ron")]);
    let own = stdout(&["recipe", "dungeon", "--model", &scratch.path("model.ron")]);
    let pinned =
        r#"(kind: "dungeon", pins: (at: (3, 3), tiles: [".."]), pieces: [(name: "nook", patch: (tiles: ["..+"]))])"#;
    let presets = Recipe::preset_names().map(|name| Recipe::preset(name).unwrap().to_ron());
    let Some(mines) = Mines::connect(serde_json::json!({})) else { return };
    let level = stdout(&["generate", &mines.recipe]).replacen(
        "    seed:",
        "    name: \"shaft\",\n    recipe: \"r0\",\n    seed:",
        1,
    );
    std::fs::write(Path::new(&project).with_extension("levels").join("shaft.ron"), level).unwrap();
    let all =
        [std::fs::read_to_string(&mines.recipe).unwrap()].into_iter().chain(presets).chain([own, pinned.to_owned()]);
    let recipes = (0..).zip(all).map(|(nth, ron)| format!("\"r{nth}\": {ron},"));
    replace(&project, "recipes: {", &format!("recipes: {{{}", recipes.collect::<String>()));
    stdout(&["export", &project, "-o", &folder, "--with-json", "--allow-faults"]);

    let python = || Command::new("/usr/bin/python3");
    if !python().args(["-c", "import jsonschema"]).output().is_ok_and(|output| output.status.success()) {
        return skip_without("python3-jsonschema");
    }
    let output = python().args(["tests/engines/validate.py", &folder]).output().unwrap();
    let used = String::from_utf8_lossy(&output.stdout);
    let schemas = file_names("schemas").iter().filter(|name| name.ends_with(".json")).count();
    assert_eq!(used.trim(), schemas.to_string(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_pack_loads_from_memory_and_two_levels_of_one_name_are_told_apart_by_id() {
    let scratch = Scratch::new();
    let (project, folder) = (small_project(&scratch, "gun", "Guns", &["twin", "twin"]), scratch.path("pack"));
    refuses(1, &["export", &project, "-o", &folder], &["more than one kept level is called `twin`"]);
    stdout(&["export", &project, "-o", &folder, "--allow-faults"]);
    let mut files = tree(&folder);
    let load = |files: &BTreeMap<String, Vec<u8>>| {
        Pack::from_files(|path| files.get(path).cloned().ok_or(std::io::ErrorKind::NotFound.into()))
    };
    let (pack, second) = (load(&files).unwrap(), Recipe::preset("gun").unwrap().generate(1).unwrap());
    assert!(pack.level("twin").unwrap_err().to_string().contains("`twin`"));
    assert!(pack.level_by_id(second.id().to_string().parse().unwrap()).unwrap().params().eq(second.params()));
    files.remove("recipes/gun-guns.ron");
    assert!(load(&files).unwrap_err().to_string().contains("gun-guns.ron"));
}

#[test]
fn a_refresh_keeps_the_spawns_of_a_unit_that_is_gone_and_follows_an_npcs_moves() {
    let (scratch, project, folder) = sample();
    stdout(&["export", &project, "-o", &folder]);
    let before = Pack::load(&folder).unwrap();
    let known = &before.level("Sleetpaw").unwrap().content().as_encounter().unwrap().npcs[0].moves[0];
    stdout(&["grammar", "npc", "--export", &scratch.path("grammar")]);
    let table =
        file_names(scratch.path("grammar")).into_iter().find(|name| name.to_lowercase().contains("moves")).unwrap();
    let mut moves: Value = serde_json::from_slice(&tree(scratch.path("grammar"))[&table]).unwrap();
    let named = moves.as_array_mut().unwrap().iter_mut().find(|record| record["name"] == *known.name).unwrap();
    named["accuracy"] = 37.into();
    let input = format!("{table}={}", scratch.write("mine.json", moves.to_string()));
    let npcs = stdout(&["recipe", "npc", "--input", &input]);
    let waves = r#"(kind: "waves", tables: {"units": [(name: "stranger")]})"#;
    scratch.write("game.ron", format!("(format: 1, recipes: {{\"NPCs\": {npcs}, \"Waves\": {waves}}})"));

    refuses(0, &["refresh", &project], &["level `Waves 1`", "unit `tank`"]);
    refuses(1, &["export", &project, "-o", &folder], &["level `Waves 1`", "unit `tank`"]);
    stdout(&["export", &project, "-o", &folder, "--allow-faults"]);
    let after = Pack::load(&folder).unwrap();
    assert_eq!(after.level("Waves 1").unwrap().content(), before.level("Waves 1").unwrap().content());
    assert_eq!(after.level("Sleetpaw").unwrap().content().as_encounter().unwrap().npcs[0].moves[0].accuracy, 37);
}

#[test]
fn a_patch_makes_levels_stale_and_a_refresh_keeps_their_geometry_and_lists_what_changed() {
    let (_scratch, project, folder) = sample();
    stdout(&["export", &project, "-o", &folder]);
    let before = Pack::load(&folder).unwrap();
    assert!(stdout(&["refresh", &project]).starts_with("0 refreshed"));
    let species = before.level("Dungeon 1").unwrap().content().as_dungeon().unwrap().enemies[0].species.clone();
    let patches = [
        ("dungeon", format!(r#"tables: {{"species": [(name: "{species}", health: (2, 3))]}},"#)),
        ("rooms", r#"locks: {"difficulty": 2},"#.to_owned()),
        ("gun", r#"locks: {"target_dps": 30},"#.to_owned()),
        ("platformer", r#"locks: {"gravity": 200},"#.to_owned()),
        ("waves", r#"tables: {"rules": [(lives: 1, starting_money: 0)]},"#.to_owned()),
    ];
    for (kind, patch) in patches {
        replace(&project, &format!("kind: \"{kind}\","), &format!("kind: \"{kind}\", {patch}"));
    }
    refuses(1, &["export", &project, "-o", &folder], &["nothing was exported", "is stale"]);

    let report = json_lines(&["refresh", &project, "--json"]).remove(0);
    let level = |name: &str| report["levels"].as_array().unwrap().iter().find(|level| level["name"] == name).unwrap();
    let shift = |name, key: &str| {
        let metric = level(name)["metrics"].as_array().unwrap().iter().find(|metric| metric["key"] == key).unwrap();
        ["before", "after"].map(|side| metric[side].as_f64().unwrap())
    };
    assert!(matches!(shift("Dungeon 1", "enemy_threat"), [before, after] if after < before));
    assert!(matches!(shift("Rooms 1", "enemy_threat"), [before, after] if (after / before - 4.0).abs() < 0.01));
    assert_eq!(shift("Platformer 1", "beatable"), [1.0, 0.0]);
    assert!(
        ["Platformer 1", "Waves 1"].iter().all(|name| level(name)["troubles"] != Value::Array(Vec::new())),
        "{report}"
    );
    assert!(stdout(&["refresh", &project]).starts_with("0 refreshed"));

    refuses(1, &["export", &project, "-o", &folder], &["Platformer 1"]);
    let changes = stdout(&["export", &project, "-o", &folder, "--allow-faults"]);
    assert!(
        changes.contains("changed: level Dungeon 1")
            && changes.contains("changed: table species of Dungeon")
            && !changes.contains("Crypt")
    );
    refuses(1, &["check", &folder], &["Platformer 1"]);
    for (old, new) in before.levels().iter().zip(Pack::load(&folder).unwrap().levels()) {
        let [old, new] = [old, new].map(|level| serde_json::from_str::<Value>(&level.to_json()).unwrap());
        assert!(
            old["id"] == new["id"]
                && ["tiles", "objects", "platforms", "lane"]
                    .iter()
                    .all(|key| old["content"][key] == new["content"][key])
        );
        assert!(new["kind"] != "gun" || (new["metrics"]["dps"].as_f64().unwrap() - 30.0).abs() < 1e-6);
    }
}

#[test]
fn awkward_names_stay_text_and_an_export_touches_no_file_that_it_did_not_write() {
    let (scratch, names) = (Scratch::new(), ["../x", "CON", "=1+1", "<a & \"b\">", "crypt", "Crypt"]);
    let (project, folder) = (small_project(&scratch, "dungeon", "../CON", &names), scratch.path("pack"));
    let export = ["export", &project, "-o", &folder, "--with-json", "--with-maps"];
    stdout(&export);
    let (files, pack) = (tree(&folder), Pack::load(&folder).unwrap());
    assert_eq!(files.keys().map(|path| path.to_lowercase()).collect::<BTreeSet<_>>().len(), files.len());
    assert_eq!(file_names(scratch.path("")), ["game.levels", "game.ron", "pack"]);
    for name in names {
        let map = format!("{folder}/levels/dungeon-{}.tmx", pack.level(name).unwrap().id());
        assert_eq!(json_lines(&["import", &map, "--format=json"])[0]["name"], name);
    }

    let gone = format!("levels/dungeon-{}", pack.level("CON").unwrap().id());
    scratch.write("pack/levels/notes.txt", "mine");
    scratch.write(&format!("pack/{gone}.png"), "my own picture");
    std::fs::remove_file(scratch.path("game.levels/1.ron")).unwrap();
    replace(&scratch.path("game.levels/0.ron"), "../x", "renamed");
    assert!(stdout(&export).ends_with("changed: level renamed\nremoved: level CON\n0 added, 1 changed, 1 removed\n"));
    let after = tree(&folder);
    let lost: Vec<&String> =
        files.keys().filter(|path| !after.contains_key(*path) && !path.contains("levelwright-art")).collect();
    assert_eq!(lost, ["json", "ron", "tmx"].map(|ending| format!("{gone}.{ending}")).iter().collect::<Vec<_>>());
    assert_eq!(after["levels/notes.txt"], b"mine");

    scratch.write("pack/levels/levelwright-tiles.png", "my own art");
    refuses(1, &export, &["levelwright-tiles.png", "--overwrite"]);
    assert_eq!(tree(&folder)["levels/levelwright-tiles.png"], b"my own art");

    std::fs::create_dir(scratch.path("other")).unwrap();
    scratch.write("other/.gitattributes", "theirs");
    refuses(1, &["export", &project, "-o", &scratch.path("other")], &[".gitattributes", "--overwrite"]);
    assert_eq!(file_names(scratch.path("other")).len(), 1);
}

#[test]
fn a_damaged_pack_is_refused_by_name_and_no_manifest_leads_outside_it() {
    let scratch = Scratch::new();
    let (project, folder) = (small_project(&scratch, "gun", "Guns", &["one"]), scratch.path("pack"));
    stdout(&["export", &project, "-o", &folder]);
    let (manifest, recipe) = (scratch.path("pack/pack.ron"), scratch.path("pack/recipes/gun-guns.ron"));
    std::fs::copy(&recipe, scratch.path("outside.ron")).unwrap();
    replace(&recipe, "gun", "gnu");
    refuses(1, &["check", &folder], &["gun-guns.ron", "checksum"]);
    #[cfg(unix)]
    {
        std::fs::remove_file(&recipe).unwrap();
        std::os::unix::fs::symlink(scratch.path("outside.ron"), &recipe).unwrap();
        assert!(Pack::load(&folder).unwrap_err().to_string().contains("no plain file inside the pack"));
    }
    let whole = std::fs::read_to_string(&manifest).unwrap();
    for path in ["../outside.ron", &scratch.path("outside.ron"), "..\\\\outside.ron", "C:outside.ron"] {
        std::fs::write(&manifest, whole.replace("recipes/gun-guns.ron", path)).unwrap();
        assert!(Pack::load(&folder).unwrap_err().to_string().contains("not a plain one"), "{path}");
    }
}

/// Runs a command whole once for its time, and then kills it at random moments. `after` is told of each run.
fn kill_often(args: &[&str], kills: usize, mut before: impl FnMut(usize), mut after: impl FnMut()) {
    before(1);
    let started = Instant::now();
    assert!(run(args).status.success());
    let whole = started.elapsed();
    for kill in 0..kills {
        before(kill);
        let mut child = command(args).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole.mul_f64(0.2 + noise(kill, 0)));
        child.kill().and_then(|()| child.wait()).unwrap();
        after();
    }
}

#[test]
fn two_hundred_kills_during_a_save_lose_no_level() {
    let scratch = Scratch::new();
    let project = small_project(&scratch, "gun", "Guns", &["a", "b", "c", "d", "e", "f", "g", "h"]);
    let patch = |round: usize| {
        scratch.write(
            "game.ron",
            format!(r#"(format: 1, recipes: {{"Guns": (kind: "gun", ranges: {{"target_dps": {}}})}})"#, 30 + round),
        );
    };
    let mut mixed = 0;
    kill_often(&["refresh", &project], 200, patch, || {
        stdout(&["check", &project]);
        let levels = (0..8).map(|seed| Level::load(scratch.path(&format!("game.levels/{seed}.ron"))).unwrap());
        mixed += usize::from(
            levels.map(|level| level.metric("dps").unwrap().round() as u32).collect::<BTreeSet<_>>().len() > 1,
        );
    });
    println!("{mixed} kills left some levels saved and some not");
}

#[test]
fn a_killed_export_leaves_no_mix_that_loads_and_the_next_mends_it() {
    let scratch = Scratch::new();
    let (project, folder) =
        (small_project(&scratch, "gun", "Guns", &["a0", "b0", "c0", "d0", "e0", "f0"]), scratch.path("pack"));
    let export = ["export", &project, "-o", &folder, "--with-json"];
    let rename = |round: usize| {
        let names = ["a", "b", "c", "d", "e", "f"].map(|name| format!("{name}{round}"));
        std::fs::remove_dir_all(scratch.path("game.levels")).unwrap();
        small_project(&scratch, "gun", "Guns", &names.each_ref().map(String::as_str)[..4 + round % 3]);
    };
    kill_often(&export, 30, rename, || {
        let rounds = Pack::load(&folder)
            .iter()
            .flat_map(Pack::levels)
            .map(|level| level.name().unwrap()[1..].to_owned())
            .collect::<BTreeSet<_>>();
        assert!(rounds.len() <= 1, "{rounds:?}");
    });
    stdout(&export);
    stdout(&["export", &project, "-o", &scratch.path("clean"), "--with-json"]);
    // A kill can leave a hidden file that was never renamed.
    let [mended, clean] = [&folder, &scratch.path("clean")].map(|folder| {
        tree(folder)
            .into_iter()
            .filter(|(path, _)| !path.rsplit('/').next().unwrap().starts_with('.'))
            .collect::<Vec<_>>()
    });
    assert!(mended == clean);
}

fn names_in(folder: &str) -> [Vec<String>; 3] {
    let pack = Pack::load(folder).unwrap();
    [
        pack.recipes().map(|(name, _)| name.to_owned()).collect(),
        pack.levels().iter().map(|level| level.name.clone()).collect(),
        pack.campaigns().map(|(name, _)| name.to_owned()).collect(),
    ]
}

#[test]
fn a_pack_holds_only_the_ticked_recipes_with_their_levels_and_the_faults_of_others_do_not_count() {
    let (scratch, project, folder) = sample();
    std::fs::create_dir(scratch.path("game")).unwrap();
    scratch.write("game/project.godot", "");
    refuses(1, &["export", &project, "-o", &scratch.path("game")], &["a game's own"]);
    replace(
        &project,
        "recipes: {",
        r#"unticked: ["broken"], recipes: {"Broken": (kind: "gun", require: ["magazine < 0"]),"#,
    );
    stdout(&["export", &project, "-o", &folder]);
    assert!(names_in(&folder)[0].contains(&"Waves".to_owned()) && !names_in(&folder)[0].contains(&"Broken".to_owned()));
    refuses(1, &["export", &project, "-o", &folder, "--recipe=Broken"], &["recipe `Broken`"]);
    refuses(1, &["export", &project, "-o", &folder, "--recipe=Cript"], &["did you mean `Crypt`"]);

    // The campaign would offer other guns than it does in the editor, so it is left out with them.
    let said = run(&["export", &project, "-o", &folder, "--recipe=crypt"]).stderr;
    assert!(String::from_utf8_lossy(&said).contains("its campaign only if you tick `Broken`"));
    assert_eq!(names_in(&folder), [vec!["Crypt"], vec!["Crypt 1"], vec![]]);
    assert!(!tree(&folder).keys().any(|path| path.contains("waves") || path.contains("gun-")));
    stdout(&["check", &folder]);
    replace(
        &project,
        r#"unticked: ["broken"], recipes: {"Broken": (kind: "gun", require: ["magazine < 0"]),"#,
        "recipes: {",
    );
    stdout(&["export", &project, "-o", &folder, "--recipe=Crypt", "--recipe=Guns"]);
    assert_eq!(names_in(&folder)[2], ["Crypt"]);
}

#[test]
fn a_watched_project_is_exported_again_after_each_change_that_has_no_fault() {
    use std::io::{BufRead, BufReader};
    let (scratch, recipe) = (Scratch::new(), r#"ranges: {}"#);
    let (project, folder) = (small_project(&scratch, "gun", "Guns", &[]), scratch.path("pack"));
    let mut watch = command(&["export", &project, "-o", &folder, "--watch"]);
    let mut child = watch.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut reports = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut errors = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let has_exported = reports.any(|line| line.ends_with("0 removed"));
    replace(&project, recipe, r#"require: ["magazine < 0"]"#);
    let has_refused = errors.any(|line| line.contains("nothing was exported"));
    replace(&project, r#"require: ["magazine < 0"]"#, "oops(");
    let has_named_the_typo = errors.any(|line| line.contains("game.ron:1:"));
    replace(&project, "oops(", r#"locks: {"magazine": 13}"#);
    let has_followed = reports.any(|line| line == "changed: recipe Guns");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(has_exported && has_refused && has_named_the_typo && has_followed);
    assert_eq!(
        Pack::load(&folder).unwrap().recipe("Guns").unwrap().generate(1).unwrap().content().as_gun().unwrap().magazine,
        13
    );
}

#[test]
fn every_template_passes_its_check_and_overrides_nothing() {
    let scratch = Scratch::new();
    for name in ["roguelike", "tower-defence", "monsters"] {
        let project = scratch.path(&format!("{name}.ron"));
        stdout(&["new", &project, "--template", name]);
        let checked = run(&["check", &project]);
        assert!(
            checked.status.success() && !String::from_utf8_lossy(&checked.stderr).contains("warning"),
            "{checked:?}"
        );
        assert!(!std::fs::read_to_string(project).unwrap().contains("overrides"), "{name}");
    }
    refuses(2, &["new", &scratch.path("other.ron"), "--template=rouglike"], &["did you mean `roguelike`"]);
}

#[test]
fn one_recipe_of_the_same_name_does_not_make_a_pack_the_projects_own() {
    let (scratch, project, folder) = sample();
    stdout(&["export", &project, "-o", &folder]);
    let (floor, before) = (scratch.path("floor.ron"), tree(&folder));
    stdout(&["new", &floor, "--template", "roguelike"]);
    stdout(&["generate", &floor, "-o", &scratch.path("floor.levels/first.ron")]);
    refuses(1, &["export", &floor, "-o", &folder], &["pack.ron", "--overwrite"]);
    assert!(tree(&folder) == before);
    let changes = stdout(&["export", &floor, "-o", &folder, "--overwrite"]);
    assert!(changes.contains("removed: recipe Dungeon") && !changes.contains("recipe Guns"), "{changes}");
}
