//! The designer's tile sets and sprites, in pictures, maps, projects and packs.

use std::collections::BTreeMap;
use std::process::Command;

use resvg::tiny_skia::{Color, Pixmap};

use crate::support::{Scratch, file_names, json, outside_data, refuses, sample, skip_without, stdout, tree};

/// Writes a sheet in which each tile has another colour.
fn sheet(scratch: &Scratch, name: &str, [columns, rows]: [u32; 2]) -> String {
    let mut image = Pixmap::new(columns * 8, rows * 8).unwrap();
    for (index, pixel) in (0..).zip(image.data_mut().chunks_mut(4)) {
        pixel.copy_from_slice(&[
            (index % (columns * 8) / 8 * 20) as u8,
            (index / (columns * 64) * 30) as u8,
            (index % 8 * 30) as u8,
            255,
        ]);
    }
    image.save_png(scratch.path(name)).unwrap();
    scratch.path(name)
}

/// Writes a Wang set of two colours that has a tile for each of the masks.
fn wang_set(scratch: &Scratch, kind: &str, masks: &[u8]) -> String {
    sheet(scratch, "wang.png", [4, 4]);
    let looked_at = if kind == "corner" { 0b1010_1010 } else { 0b0101_0101 };
    let tile = |(id, mask): (usize, &u8)| {
        let colours = (0..8).map(|bit| {
            if looked_at >> bit & 1 == 0 {
                "0"
            } else if mask >> bit & 1 == 1 {
                "1"
            } else {
                "2"
            }
        });
        format!(r#"<wangtile tileid="{id}" wangid="{}"/>"#, Vec::from_iter(colours).join(","))
    };
    let tiles: String = masks.iter().enumerate().map(tile).collect();
    let colours = r##"<wangcolor name="Floor" color="#ff0000" tile="-1" probability="1"/><wangcolor name="Rock" color="#0000ff" tile="-1" probability="1"/>"##;
    let text = format!(
        r#"<tileset name="{kind}" tilewidth="8" tileheight="8"><image source="wang.png" width="32" height="32"/><wangsets><wangset name="a" type="{kind}" tile="-1">{colours}{tiles}</wangset></wangsets></tileset>"#
    );
    scratch.write(&format!("{kind}.tsx"), text)
}

fn masks(bits: u8) -> Vec<u8> {
    (0..=255).filter(|mask| mask & !bits == 0).collect()
}

/// Reads a map with the `tiled` crate, and returns how many pairs of neighbours it found to agree on their Wang colours.
fn agreeing_pairs(path: &str, layers: &[&str]) -> usize {
    let (map, mut colours) = (tiled::Loader::new().load_tmx_map(path).unwrap(), BTreeMap::new());
    for layer in map.layers().filter(|layer| layers.contains(&&*layer.name)) {
        for (x, y) in (0..map.height as i32).flat_map(|y| (0..map.width as i32).map(move |x| (x, y))) {
            let Some(tile) = layer.as_tile_layer().unwrap().get_tile(x, y) else { continue };
            colours.insert((x, y), tile.get_tileset().wang_sets[0].wang_tiles[&tile.id()].wang_id.0);
        }
    }
    let mut pairs = 0;
    for (&(x, y), own) in &colours {
        for (next, mine, theirs) in [((x + 1, y), [1, 2, 3], [7, 6, 5]), ((x, y + 1), [3, 4, 5], [1, 0, 7])] {
            let Some(other) = colours.get(&next) else { continue };
            assert_eq!(mine.map(|side| own[side]), theirs.map(|side| other[side]), "{path} at {x}, {y}");
            pairs += 1;
        }
    }
    pairs
}

fn assert_tiled_draws_our_picture(map: &str, picture: &str) {
    let drawn = format!("{map}.png");
    let Ok(status) = Command::new("tmxrasterizer").env("QT_QPA_PLATFORM", "offscreen").args([map, &drawn]).status()
    else {
        return skip_without("tiled");
    };
    assert!(status.success() && Pixmap::load_png(drawn).unwrap() == Pixmap::load_png(picture).unwrap(), "{map}");
}

fn assert_drawn_well(recipe: &str, art: &str, count: usize, layers: &[&str]) {
    let scratch = Scratch::new();
    for format in ["tmx", "png"] {
        stdout(&[
            "generate",
            recipe,
            "--art",
            art,
            "--count",
            &count.to_string(),
            "--format",
            format,
            "-o",
            &scratch.path("out/"),
        ]);
    }
    let maps = Vec::from_iter(file_names(scratch.path("out")).into_iter().filter(|name| name.ends_with(".tmx")));
    assert_eq!(maps.len(), count);
    for map in maps.iter().map(|name| scratch.path(&format!("out/{name}"))) {
        assert!(layers.is_empty() || agreeing_pairs(&map, layers) > 50);
        assert_tiled_draws_our_picture(&map, &map.replace(".tmx", ".png"));
    }
}

#[test]
fn neighbours_agree_on_their_wang_colours_and_tiled_draws_our_picture() {
    let (scratch, project, _) = sample();
    assert_drawn_well("dungeon", &wang_set(&scratch, "corner", &masks(0b1010_1010)), 3, &["terrain"]);
    assert_drawn_well("dungeon", &wang_set(&scratch, "edge", &masks(0b0101_0101)), 3, &["ground", "terrain"]);
    assert_drawn_well("flow", &project, 2, &[]);
    outside_data("tilesets/wangblob.tsx")
        .iter()
        .for_each(|set| assert_drawn_well("dungeon", set, 5, &["ground", "terrain"]));
}

#[test]
fn a_map_with_art_comes_back_the_same_and_a_role_has_its_own_floor() {
    let (scratch, project, _) = sample();
    let path = scratch.path("floor.tmx");
    stdout(&["generate", &project, "-o", &path]);
    assert_eq!(stdout(&["import", &path]), stdout(&["generate", &project]));
    let (map, level) =
        (tiled::Loader::new().load_tmx_map(&path).unwrap(), json(&["generate", &project, "--format=json"]));
    let ground = map.layers().find(|layer| layer.name == "ground").unwrap().as_tile_layer().unwrap();
    for room in level["content"]["rooms"].as_array().unwrap() {
        let [x, y] = [0, 1].map(|axis| room["at"][axis].as_i64().unwrap() as i32);
        assert_eq!(
            (63..=65).contains(&ground.get_tile(x, y).unwrap().id()),
            room["role"] == "boss",
            "{}",
            room["role"]
        );
    }
}

#[test]
fn a_set_says_which_tile_it_lacks_and_a_bad_file_leaves_the_project_as_it_was() {
    let (scratch, project, _) = sample();
    assert_eq!(json(&["art", &project, "--json"])["tiles"]["gaps"], serde_json::json!([]));
    let set = wang_set(&scratch, "edge", &masks(0b0101_0101)[..15]);
    let said = stdout(&["art", &project, "--tiles", &set]);
    assert!(said.contains("no floor joined at the top, right, bottom, left (85), so the one joined at the"), "{said}");

    let mut huge = std::fs::read(scratch.path("wang.png")).unwrap();
    huge[17] = 1;
    let (huge, cut) = (
        scratch.write("huge.png", &huge),
        scratch.write("cut.png", &std::fs::read(scratch.path("wang.png")).unwrap()[..60]),
    );
    let lost = scratch.write("lost.tsx", std::fs::read_to_string(&set).unwrap().replace("wang.png", "gone.png"));
    let before = tree(scratch.path(""));
    for (file, cause) in [(huge, "past the limit"), (cut, "damaged"), (lost, "gone.png")] {
        refuses(1, &["art", &project, "--tiles", &file], &[cause]);
    }
    assert!(before == tree(scratch.path("")));
}

#[test]
fn art_lives_in_the_project_follows_its_files_and_goes_into_the_pack() {
    let (scratch, project, pack) = sample();
    let (tiles, sprite) = (sheet(&scratch, "walls.png", [12, 4]), sheet(&scratch, "hero.png", [1, 1]));
    let said =
        stdout(&["art", &project, "--tiles", &tiles, "--tile=22=floor", "--sprite", &format!("entrance={sprite}")]);
    assert!(
        said.contains("walls from blob tiles") && said.contains("dodger, entrance") && !said.contains("joined"),
        "{said}"
    );
    let before = crate::support::run(&["generate", &project, "--format=png"]).stdout;
    sheet(&scratch, "walls.png", [13, 4]);
    assert!(
        before == crate::support::run(&["generate", &project, "--format=png"]).stdout,
        "a wider sheet moves no tile"
    );
    let mut red = Pixmap::new(8, 8).unwrap();
    red.fill(Color::from_rgba8(255, 0, 0, 255));
    red.save_png(&sprite).unwrap();
    std::fs::remove_file(tiles).unwrap();
    stdout(&["generate", &project, "-o", &scratch.path("level.png")]);
    let picture = Pixmap::load_png(scratch.path("level.png")).unwrap();
    assert_eq!(picture.pixels().iter().filter(|&&pixel| pixel == red.pixels()[0]).count(), 64);

    stdout(&["export", &project, "-o", &pack, "--with-json", "--with-maps"]);
    let index: serde_json::Value = serde_json::from_slice(&std::fs::read(format!("{pack}/art.json")).unwrap()).unwrap();
    assert!(Pixmap::load_png(format!("{pack}/{}", index["sprites"]["entrance"].as_str().unwrap())).unwrap() == red);
    assert_eq!(ldtk2::Ldtk::from_path(format!("{pack}/levels/dungeons.ldtk")).unwrap().levels.len(), 5);
    stdout(&["check", &pack]);
}
