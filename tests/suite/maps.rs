//! TMX and glTF as their real readers see them, and hand-made maps.

use std::process::Command;

use levelwright::dungeon::Tile;
use levelwright::{Level, Recipe};
use resvg::tiny_skia::Pixmap;
use serde_json::Value;

use crate::support::{Scratch, csv_rows, json_lines, noise, outside_data, refuses, run, skip_without, stdout};

#[test]
fn a_dungeon_comes_back_the_same_from_tmx_and_tiled_draws_it() {
    let scratch = Scratch::new();
    let map = scratch.path("map.tmx");
    for preset in ["rooms/hive", "dungeon/catacombs"] {
        stdout(&["generate", preset, "--seed=4", "-o", &map]);
        assert_eq!(stdout(&["import", &map]), Recipe::preset(preset).unwrap().generate(4).unwrap().to_ron());
    }
    let level = Recipe::preset("dungeon/catacombs").unwrap().generate(4).unwrap();
    let mut draw = Command::new("tmxrasterizer");
    let Ok(status) = draw.env("QT_QPA_PLATFORM", "offscreen").args([&map, &scratch.path("map.png")]).status() else {
        return skip_without("tiled");
    };
    let (picture, dungeon) =
        (Pixmap::load_png(scratch.path("map.png")).unwrap(), level.content().as_dungeon().unwrap());
    assert!(status.success() && (picture.width(), picture.height()) == (42 * 32, 36 * 32));
    let colour =
        |at: levelwright::dungeon::Position| picture.pixel(u32::from(at.x) * 32 + 1, u32::from(at.y) * 32 + 1).unwrap();
    let wall = colour(dungeon.tiles.iter().find(|&(_, tile)| tile == Tile::Wall).unwrap().0);
    assert!(
        dungeon.tiles.iter().all(
            |(at, tile)| (colour(at) == wall, colour(at).alpha() == 0) == (tile == Tile::Wall, tile == Tile::Empty)
        )
    );
    assert!(colour(dungeon.entrance) != colour(dungeon.exit) && colour(dungeon.exit) != colour(dungeon.objects[0].at));
}

#[test]
fn a_map_that_was_changed_in_tiled_is_measured_again() {
    let scratch = Scratch::new();
    let text = stdout(&["generate", "dungeon", "--format=tmx"]);
    let enemy = text.lines().find(|line| line.contains("<object") && line.contains("type=\"enemy\"")).unwrap();
    let copied = scratch.write("copied.tmx", text.replace(enemy, &format!("{enemy}\n{enemy}")));
    let (before, after) = (
        Recipe::preset("dungeon").unwrap().generate(0).unwrap(),
        Level::from_ron(stdout(&["import", &copied])).unwrap(),
    );
    assert!(after.is_edited() && after.metric("enemies").unwrap() == before.metric("enemies").unwrap() + 1.0);
    assert!(after.warnings()[0].contains("shares its tile"));
}

#[test]
fn the_gltf_crate_reads_each_platform_as_a_closed_solid_with_its_extras() {
    let level = Recipe::preset("platformer/clockwork").unwrap().generate(2).unwrap();
    let bytes = run(&["generate", "platformer/clockwork", "--seed=2", "--format=glb"]).stdout;
    let (file, platforms) =
        (gltf::Gltf::from_slice(&bytes).unwrap(), &level.content().as_platformer().unwrap().platforms);
    let root = file.default_scene().unwrap().nodes().next().unwrap();
    assert_eq!(root.children().count(), platforms.len());
    assert_eq!(file.animations().count(), platforms.iter().filter(|platform| platform.period.is_some()).count());
    for (node, platform) in root.children().zip(platforms) {
        let extras: Value = serde_json::from_str(node.extras().as_ref().unwrap().get()).unwrap();
        assert!(
            extras["id"] == platform.id && extras["period"].as_f64() == platform.period && extras["kind"].is_string()
        );
        let primitive = node.children().find_map(|part| part.mesh()).unwrap().primitives().next().unwrap();
        let corners: Vec<glam::Vec3> =
            primitive.reader(|_| file.blob.as_deref()).read_positions().unwrap().map(Into::into).collect();
        let volume: f32 = corners.chunks(3).map(|face| face[0].dot(face[1].cross(face[2])) / 6.0).sum();
        let edges = platform.outline.iter().zip(platform.outline.iter().cycle().skip(1));
        let area = edges.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>().abs() / 2.0;
        assert!((f64::from(volume) / (area * platform.thickness) - 1.0).abs() < 1e-3);
        assert_eq!(node.transform().decomposed().0[1], platform.top as f32);
    }
    refuses(1, &["generate", "gun", "--format=glb"], &["glb for platformer levels"]);
}

#[test]
fn a_glb_turns_each_kit_piece_by_its_node_and_marks_the_ends_keys_and_rewards() {
    let scratch = Scratch::new();
    let kit = r#"(format: 1, kind: "platformer", locks: {"keys": 2}, tables: {"footprints": [(name: "plank", width: 5, depth: 3)]})"#;
    let level = Recipe::from_ron(kit).unwrap().generate(1).unwrap();
    let bytes = run(&["generate", &scratch.write("kit.ron", kit), "--seed=1", "--format=glb"]).stdout;
    let (file, content) = (gltf::Gltf::from_slice(&bytes).unwrap(), level.content().as_platformer().unwrap());
    assert!(
        content
            .platforms
            .iter()
            .any(|platform| platform.footprint.as_ref().is_some_and(|piece| piece.facing % 90.0 != 0.0))
    );
    for (node, platform) in file.nodes().zip(&content.platforms).filter(|(_, platform)| platform.footprint.is_some()) {
        let primitive = node.children().find_map(|part| part.mesh()).unwrap().primitives().next().unwrap();
        let to_level = glam::Mat4::from_cols_array_2d(&node.transform().matrix());
        for corner in primitive.reader(|_| file.blob.as_deref()).read_positions().unwrap() {
            assert!((corner[0].abs() - 2.5).abs() < 0.01 && (corner[2].abs() - 1.5).abs() < 0.01, "{corner:?}");
            let at = to_level.transform_point3(corner.into()).as_dvec3();
            assert!(platform.outline.iter().any(|[x, z]| (at.x - x).abs() + (at.z - z).abs() < 1e-3));
        }
    }
    let holder = |name: &str| file.nodes().position(|node| node.children().any(|part| part.name() == Some(name)));
    let wanted = [content.start, content.goal, content.keys[1], content.rewards[0]];
    assert_eq!(["start", "goal", "key 1", "reward 0"].map(holder), wanted.map(Some));
}

#[test]
fn a_text_grid_gets_its_ends_and_its_walls_and_unnamed_characters_are_listed() {
    let scratch = Scratch::new();
    let grid = "-------------\n-FFFFF-FFFM--\n-FFCFFDFFFF--\n-FFFFF-FFFF--\n-------------\n";
    let import = |path: &str| {
        [
            "import",
            path,
            "--legend",
            "-=empty",
            "--legend=F=floor",
            "--legend=D=Door",
            "--legend=M=enemy",
            "--legend=C=chest",
        ]
        .map(str::to_owned)
    };
    let read = |path: String| stdout(&import(&path).each_ref().map(String::as_str));
    let level = Level::from_ron(read(scratch.write("hall.txt", grid))).unwrap();
    assert_eq!(["rooms", "doors", "enemies", "chests"].map(|key| level.metric(key).unwrap()), [2.0, 1.0, 1.0, 1.0]);
    assert!(level.warnings().is_empty() && level.metric("path_length").unwrap() >= 5.0 && level.prediction().is_some());
    assert_eq!(
        read(scratch.write("hall.txt", format!("\u{feff}\r\n{}\r\n", grid.replace('\n', " \r\n")))),
        level.to_ron()
    );
    assert_eq!(read(scratch.write("hall.txt", grid.replace('\n', "\r"))), level.to_ron());
    let own = scratch.write("own.ron", r#"(format: 1, kind: "dungeon", tables: {"species": [(name: "ogre")]})"#);
    let args = import(&scratch.path("hall.txt"));
    assert!(stdout(&[&args.each_ref().map(String::as_str)[..], &["--rules", &own]].concat()).contains("ogre"));
    assert_eq!(csv_rows(&stdout(&["playtest", &scratch.write("hall.ron", level.to_ron())])).len(), 9);

    let cut = Level::from_ron(read(scratch.write("cut.txt", grid.replace('D', "-")))).unwrap();
    assert!(cut.warnings()[0].contains("2 separate parts"));
    refuses(1, &["import", &scratch.path("hall.txt"), "--legend=F=floor"], &["'-', 'C', 'D', 'M'"]);
    refuses(1, &["import", &scratch.path("hall.txt"), "--legend=F=flor"], &["did you mean `floor`"]);
    refuses(1, &["import", &scratch.write("wide.txt", ".".repeat(513))], &["513 by 1"]);
}

#[test]
fn the_zelda_and_tiled_maps_are_read() {
    let (Some(zelda), Some(tiled)) = (outside_data("zelda"), outside_data("tiled")) else { return };
    for name in ["tloz1_1", "tloz1_2", "tloz4_1", "tloz9_1"] {
        let path = format!("{zelda}/{name}.txt");
        let level = json_lines(&[
            "import",
            &path,
            "--legend=FMDSO=floor",
            "--legend=WBPI=wall",
            "--legend=-=empty",
            "--format=json",
        ])
        .remove(0);
        let floor = std::fs::read_to_string(path).unwrap().matches(['F', 'M', 'D', 'S', 'O']).count();
        assert_eq!(level["content"]["tiles"].to_string().matches('.').count(), floor);
    }
    let tiles = |name: &str, legend: &str| {
        json_lines(&["import", &format!("{tiled}/{name}.tmx"), "--legend", legend, "--format=json"]).remove(0)["content"]["tiles"].clone()
    };
    assert_eq!(tiles("tiled_flipped", "3=floor"), serde_json::json!(["..", ".."]));
    assert_eq!(tiles("tiled_csv", "1..84=floor"), tiles("tiled_base64_zlib", "1-84=floor"));
    assert!(tiles("tiled_group_layers", "1..84=floor").to_string().matches('.').count() > 9);
    refuses(1, &["import", &format!("{tiled}/tiled_flipped.tmx")], &["tile 3"]);
    refuses(1, &["import", &format!("{tiled}/tiled_object_groups.tmx")], &["no floor"]);
}

#[test]
fn a_damaged_map_gets_an_error_or_a_level() {
    let (scratch, whole) =
        (Scratch::new(), stdout(&["generate", "dungeon", "--format=tmx", "--set=width=14", "--set=height=14"]));
    let numbers: Vec<usize> = whole.match_indices("=\"").map(|(place, _)| place + 2).collect();
    for case in 0..120 {
        let (start, mut text) = (numbers[(noise(case, 0) * numbers.len() as f64) as usize], whole.clone());
        let end = start + whole[start..].find('"').unwrap();
        text.replace_range(start..end, ["0", "-1", "4294967295", "", "1e30", "NaN", "[]", "3"][case % 8]);
        let output = run(&["import", &scratch.write("damaged.tmx", text)]);
        assert!(
            matches!(output.status.code(), Some(0 | 1)),
            "case {case}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
fn doors_that_face_each_other_through_a_wall_are_joined_when_asked() {
    let scratch = Scratch::new();
    let map = scratch.write("rooms.txt", "############\n#...+##+...#\n#...####...#\n############\n");
    let import = |more: &[&str]| Level::from_ron(stdout(&[&["import", &map], more].concat())).unwrap();
    assert!(import(&[]).warnings()[0].contains("2 separate parts"));
    let joined = import(&["--join-doors"]);
    assert!(joined.warnings().is_empty() && joined.to_ron().contains("#...+..+...#"));
}
