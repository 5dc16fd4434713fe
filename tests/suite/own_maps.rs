//! Maps as Tiled and LDtk really write them.

use std::process::Command;

use resvg::tiny_skia::{Color, Pixmap};
use serde_json::{Value, json};

use crate::support::{Scratch, file_names, json_lines, outside_data, refuses, run, sample, skip_without, stdout};

const SET: &str = r#"<tileset firstgid="1" name="art" tilewidth="16" tileheight="16"><image source="art.png"/><tile id="0" type="wall"/><tile id="1" type="floor"/></tileset>"#;
const ROOM: [&str; 4] = ["######", "#....#", "#....#", "######"];

fn ids(wall: u32, floor: u32) -> Vec<u32> {
    ROOM.concat().chars().map(|tile| if tile == '#' { wall } else { floor }).collect()
}

fn layer(attributes: &str, ids: &[u32]) -> String {
    let cells = Vec::from_iter(ids.iter().map(u32::to_string)).join(",");
    format!(r#"<layer {attributes} width="6" height="4"><data encoding="csv">{cells}</data></layer>"#)
}

fn map(body: &str) -> String {
    format!(r#"<map orientation="orthogonal" width="6" height="4" tilewidth="16" tileheight="16">{SET}{body}</map>"#)
}

fn with_objects(objects: &str) -> String {
    map(&format!(r#"{}<objectgroup name="things">{objects}</objectgroup>"#, layer(r#"name="room""#, &ids(1, 2))))
}

/// Returns the content, and what was said on standard error.
fn import(path: &str, flags: &[&str]) -> (Value, String) {
    let output = run(&[&["import", path, "--format=json"], flags].concat());
    let said = String::from_utf8(output.stderr).unwrap();
    (serde_json::from_slice::<Value>(&output.stdout).expect(&said)["content"].take(), said)
}

fn places(things: &Value) -> Value {
    things.as_array().unwrap().iter().map(|thing| thing["at"].clone()).collect()
}

#[test]
fn every_encoding_of_a_room_gives_that_room() {
    let (scratch, room) = (Scratch::new(), ids(1, 2));
    let data = |attributes: &str, text: &str| {
        map(&format!(r#"<layer name="a" width="6" height="4"><data {attributes}>{text}</data></layer>"#))
    };
    let cells = Vec::from_iter(room.iter().map(u32::to_string)).join(",");
    let chunk = format!(r#"<chunk x="-3" y="-20" width="6" height="4">{cells}</chunk>"#);
    let tiles = json!([{"id": 0, "type": "wall"}, {"id": 1, "class": "floor"}]);
    let tmj = json!({
        "orientation": "orthogonal", "width": 6, "height": 4, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "tiles": tiles}], "layers": [{"type": "tilelayer", "width": 6, "height": 4, "data": room}],
    });
    for (name, text) in [
        ("csv.tmx", map(&layer("", &ids(1 | 1 << 31, 2)))),
        ("tags.tmx", data("", &room.iter().map(|id| format!(r#"<tile gid="{id}"/>"#)).collect::<String>())),
        ("zlib.tmx", data(r#"encoding="base64" compression="zlib""#, "eJxjZGBgYMSBmdAwIXFsGAAGoAAh")),
        ("gzip.tmx", data(r#"encoding="base64" compression="gzip""#, "H4sIAAAAAAACA2NkYGBgxIGZ0DAhcWwYADfxcNZgAAAA")),
        (
            "zstd.tmx",
            data(
                r#"encoding="base64" compression="zstd""#,
                "KLUv/SBgAQMAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAAAQAAAAIAAAACAAAAAgAAAAIAAAABAAAAAQAAAAIAAAACAAAAAgAAAAIAAAABAAAAAQAAAAEAAAABAAAAAQAAAAEAAAABAAAA",
            ),
        ),
        ("infinite.tmx", data(r#"encoding="csv""#, &chunk).replace("<map ", r#"<map infinite="1" "#)),
        ("json.tmj", tmj.to_string()),
    ] {
        assert_eq!(import(&scratch.write(name, text), &[]).0["tiles"], json!(ROOM), "{name}");
    }
}

#[test]
fn hidden_layers_count_and_a_legend_or_a_choice_of_layers_drops_decoration() {
    let scratch = Scratch::new();
    let layers = [
        layer(r#"name="Ground""#, &[7; 24]),
        layer(r#"name="Collision" visible="0""#, &ids(9, 0)),
        layer(r#"name="Moss""#, &ids(3, 0)),
    ];
    let path = scratch.write("cave.tmx", map(&layers.concat()));
    assert_eq!(import(&path, &["--legend=3=ignore", "--legend=7=floor", "--legend=9=wall"]).0["tiles"], json!(ROOM));
    let (content, said) = import(&path, &["--layer=collision", "--legend=none=floor", "--legend=other=wall"]);
    assert!(content["tiles"] == json!(ROOM) && said.contains("left out: `Ground`, `Moss`"), "{said}");
    refuses(1, &["import", &path, "--layer=Colision"], &["did you mean `Collision`"]);
    refuses(1, &["import", &path], &["tile 3", "--layer"]);
}

#[test]
fn shapes_cover_tiles_and_names_and_properties_are_kept_or_listed() {
    let scratch = Scratch::new();
    scratch.write("guard.tx", r#"<template><object name="hitman" type="enemy" width="16" height="16"><properties><property name="level" value="3"/></properties></object></template>"#);
    let objects = r##"<object id="1" type="wall" x="32" y="16" width="16" height="16"/><object id="2" type="obstacle" x="16" y="32" width="32" height="16"/>
        <object id="3" name="zombie" x="56" y="24"><point/></object><object id="4" type="exit" x="20" y="20"/><object id="5" type="exit" x="70" y="40"/>
        <object id="6" template="guard.tx" x="64" y="16"><properties><property name="tint" type="color" value="#ff112233"/></properties></object>"##;
    let text = with_objects(objects)
        .replace("</map>", r#"<properties><property name="music" value="cave"/></properties></map>"#);
    let path = scratch.write("hall.tmx", text);
    let (content, said) = import(&path, &[]);
    assert_eq!(
        (&content["tiles"][1], places(&content["objects"]), &content["exit"]),
        (&json!("#.#..#"), json!([[1, 2], [2, 2]]), &json!([1, 1]))
    );
    assert_eq!(
        (&content["enemies"][0]["properties"], &content["properties"]),
        (&json!({"level": "3", "tint": "#ff112233"}), &json!({"music": "cave"}))
    );
    assert!(
        content["enemies"][0]["species"] == "hitman"
            && said.contains("`zombie` (1)")
            && said.contains("more than one exit"),
        "{said}"
    );
    let (content, said) = import(&path, &["--legend=zombie=enemy"]);
    assert!(places(&content["enemies"]) == json!([[3, 1], [4, 1]]) && said.contains("no `zombie`, so"), "{said}");
    refuses(
        1,
        &["import", &scratch.write("vault.txt", "####\n#$$#\n####"), "--legend=$=chest"],
        &["no room for the entrance"],
    );
}

#[test]
fn an_enemy_that_was_renamed_in_tiled_gets_the_stats_of_its_new_species() {
    let scratch = Scratch::new();
    let made = |species: &str| {
        scratch.write("made.tmx", with_objects(&format!(r#"<object id="1" name="{species}" x="20" y="20"/>"#)))
    };
    let renamed = stdout(&["import", &made("dodger"), "--format=tmx"]).replace(r#"name="dodger""#, r#"name="hitman""#);
    assert_eq!(
        import(&scratch.write("renamed.tmx", renamed), &[]).0["enemies"],
        import(&made("hitman"), &[]).0["enemies"]
    );
}

#[test]
fn a_tile_object_lands_where_tiled_draws_it_under_each_alignment_rotation_and_offset() {
    let scratch = Scratch::new();
    let alignments =
        ["unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
    let (mut sets, mut objects) = (String::new(), String::new());
    for (row, alignment) in (0..).zip(alignments) {
        let mut dot = Pixmap::new(8, 8).unwrap();
        dot.fill(Color::WHITE);
        dot.save_png(scratch.path("dot.png")).unwrap();
        let (id, offset) = (row + 1, row % 3 * 4);
        sets += &format!(
            r#"<tileset firstgid="{id}" name="{alignment}" tilewidth="8" tileheight="8" objectalignment="{alignment}"><tileoffset x="{offset}" y="-{offset}"/><image source="dot.png" width="8" height="8"/></tileset>"#
        );
        for (column, rotation) in (0..).zip([0, 90, 180, 270, 30]) {
            let [x, y] = [column, row].map(|cell| 160 * cell + 75);
            objects += &format!(
                r#"<object id="{}" type="chest" gid="{id}" x="{x}" y="{y}" width="24" height="16" rotation="{rotation}"/>"#,
                row * 5 + column + 1
            );
        }
    }
    assert_lands_where_drawn(&scratch, &sets, &objects, 50, 0.6);
}

#[test]
fn a_shape_lands_where_tiled_draws_its_middle_under_each_rotation() {
    let shapes = [
        "",
        "<ellipse/>",
        r#"<polygon points="0,0 30,-14 60,0 30,14"/>"#,
        r#"<polygon points="-20,10 -60,10 -50,40 -10,40"/>"#,
        r#"<polyline points="10,10 50,-40"/>"#,
    ];
    let mut objects = String::new();
    for (row, shape) in (0..).zip(shapes) {
        let size = if shape.contains("points") { "" } else { r#"width="60" height="28""# };
        for (column, rotation) in (0..).zip([0, 90, 180, 270, 30]) {
            let [id, x, y] = [row * 5 + column + 1, 160 * column + 72, 160 * row + 77];
            objects += &format!(
                r#"<object id="{id}" type="chest" x="{x}" y="{y}" {size} rotation="{rotation}">{shape}</object>"#
            );
        }
    }
    // Tiled adds a shadow to a shape, and a dot to its first point.
    assert_lands_where_drawn(&Scratch::new(), "", &objects, 25, 2.5);
}

/// The objects lie in rows of five, each in its own block of 160 pixels.
fn assert_lands_where_drawn(scratch: &Scratch, sets: &str, objects: &str, count: usize, slack_pixels: f64) {
    let path = scratch.write("turned.tmx", format!(r#"<map orientation="orthogonal" width="50" height="100" tilewidth="16" tileheight="16">{sets}<group offsetx="7"><objectgroup offsety="3">{objects}</objectgroup></group></map>"#));
    let found = places(&import(&path, &["--legend=none=floor"]).0["objects"]);
    let Ok(status) = Command::new("tmxrasterizer")
        .env("QT_QPA_PLATFORM", "offscreen")
        .args([&path, &scratch.path("turned.png")])
        .status()
    else {
        return skip_without("tiled");
    };
    assert!(status.success());
    let picture = Pixmap::load_png(scratch.path("turned.png")).unwrap();
    for (index, at) in (0..).zip(found.as_array().unwrap()) {
        let block = (0..160 * 160).map(|pixel| [index % 5 * 160 + pixel % 160, index / 5 * 160 + pixel / 160]);
        let drawn = Vec::from_iter(block.filter(|&[x, y]| picture.pixel(x, y).unwrap().alpha() > 127));
        for axis in 0..2 {
            let along = || drawn.iter().map(|pixel| pixel[axis]);
            let middle = f64::from(along().min().unwrap() + along().max().unwrap() + 1) / 2.0;
            assert!(
                (middle - 16.0 * at[axis].as_f64().unwrap() - 8.0).abs() < 8.0 + slack_pixels,
                "object {index} is at {at}, and drawn at {middle}"
            );
        }
    }
    assert_eq!(found.as_array().unwrap().len(), count);
}

#[test]
fn a_folder_is_imported_into_a_project_as_levels_or_pieces_and_a_bad_map_is_named() {
    let (scratch, project, _) = sample();
    let door = r#"<object type="door" x="40" y="8"/>"#;
    std::fs::create_dir(scratch.path("maps")).unwrap();
    scratch.write("maps/vault.tmx", with_objects(&format!(r#"{door}<object type="chest" x="20" y="20"/>"#)));
    scratch.write("maps/cell.tmx", with_objects(door));
    stdout(&["import", &scratch.path("maps"), "--into", &project, "--piece"]);
    let recipe = stdout(&["recipe", &project, "--recipe=Dungeon"]);
    assert!(
        recipe.contains(r#"name: "vault""#) && recipe.contains(r#"name: "cell""#) && !recipe.contains("entrance"),
        "{recipe}"
    );
    scratch.write("maps/bad.tmx", "<map");
    refuses(1, &["import", &scratch.path("maps"), "-o", &scratch.path("out")], &["bad.tmx", "1 of 3 maps"]);
    assert_eq!(file_names(scratch.path("out")), ["cell.ron", "vault.ron"]);
}

#[test]
fn the_ldtk_samples_give_the_cells_and_the_entities_that_their_files_hold() {
    let Some(folder) = outside_data("ldtk") else { return };
    let load =
        |file: &str| serde_json::from_slice::<Value>(&std::fs::read(format!("{folder}/{file}")).unwrap()).unwrap();
    for file in ["Typical_TopDown_example.ldtk", "SeparateLevelFiles.ldtk"] {
        let imported = json_lines(&["import", &format!("{folder}/{file}"), "--legend=door=object", "--format=json"]);
        let stored = load(file)["levels"].as_array().unwrap().clone();
        assert_eq!(imported.len(), stored.len());
        for (level, stored) in imported.iter().zip(stored) {
            let stored = stored["externalRelPath"].as_str().map_or(stored.clone(), load);
            let all = |key| {
                stored["layerInstances"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .flat_map(move |layer| layer[key].as_array().unwrap())
            };
            let tiles: String =
                level["content"]["tiles"].as_array().unwrap().iter().map(|row| row.as_str().unwrap()).collect();
            assert_eq!(tiles, all("intGridCsv").map(|value| if value == 1 { '#' } else { '.' }).collect::<String>());
            let kinds = level["content"]["objects"].as_array().unwrap().iter().map(|object| &object["kind"]);
            assert!(
                kinds.eq(all("entityInstances").map(|entity| &entity["__identifier"]).filter(|name| *name != "Player"))
            );
        }
    }
}

#[test]
fn an_ldtk_export_passes_its_schema_loads_in_ldtk2_and_comes_back_the_same() {
    let (scratch, project, _) = sample();
    let (path, own) = (
        scratch.path("out.ldtk"),
        r#"(format: 1, kind: "dungeon", tables: {"species": [(name: "Rat King", properties: {"a b": "c\nd", "prefab": "rat"})]})"#,
    );
    for recipe in [&project, "rooms/hive", &scratch.write("own.ron", own)] {
        stdout(&["generate", recipe, "--count=2", "-o", &path]);
        assert_eq!(
            stdout(&["import", &path, "--format=json"]),
            stdout(&["generate", recipe, "--count=2", "--format=json"])
        );
        assert_eq!(ldtk2::Ldtk::from_path(&path).unwrap().levels.len(), 2);
    }
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace("#40465B", "#000000")).unwrap();
    refuses(1, &["generate", &project, "-o", &path], &["--overwrite"]);
    stdout(&["generate", &project, "-o", &path, "--overwrite"]);
    let Some(schema) = outside_data("ldtk/JSON_SCHEMA.json") else { return };
    let check = "import json, sys, jsonschema; jsonschema.Draft7Validator(json.load(open(sys.argv[1]))).validate(json.load(open(sys.argv[2])))";
    let Ok(output) = Command::new("/usr/bin/python3").args(["-c", check, &schema, &path]).output() else {
        return skip_without("python3-jsonschema");
    };
    assert!(output.status.success(), "{:.2000}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn an_infinite_map_is_as_large_as_the_layers_that_count() {
    let cells = Vec::from_iter(ids(9, 0).iter().map(u32::to_string)).join(",");
    let layers = format!(
        r#"<layer name="Collision"><data encoding="csv"><chunk x="-2" y="5" width="6" height="4">{cells}</chunk></data></layer>
        <layer name="Sky"><data encoding="csv"><chunk x="900" y="0" width="1" height="1">3</chunk></data></layer>"#
    );
    let scratch = Scratch::new();
    let path = scratch.write("far.tmx", map(&layers).replace("<map ", r#"<map infinite="1" "#));
    assert_eq!(
        import(&path, &["--layer=Collision", "--legend=none=floor", "--legend=other=wall"]).0["tiles"],
        json!(ROOM)
    );
    refuses(1, &["import", &path, "--legend=other=wall"], &["903 by 9"]);
}
