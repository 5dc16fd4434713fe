//! Writes a dungeon as a Tiled map, with a layer of tiles and layers of objects.

use levelwright_core::{Properties, Stream};
use levelwright_runtime::Level;
use levelwright_shooter::dungeon::{Dungeon, Object, ObjectKind, Position, Tiles};
use levelwright_shooter::species::Species;
use serde_json::{Value, json};

use super::{APP_NAME, Meaning};
use crate::picture::{self, Palette};

pub(crate) const TILE_PICTURE: &str = "levelwright-tiles.png";
const PIXELS: u32 = 32;
/// The tile after the meanings is for the designer's own objects.
const CUSTOM_TILE: usize = Meaning::ALL.len();

pub(crate) fn tile_picture() -> Vec<u8> {
    let at = |meaning: Meaning| Position::from_indices([meaning as usize - 1, 0]);
    let mut sheet = Dungeon::bare(Tiles::empty(CUSTOM_TILE, 1), at(Meaning::Entrance), at(Meaning::Exit));
    for &meaning in &Meaning::ALL[1..] {
        sheet.tiles.set(at(meaning), meaning.tile());
        sheet.objects.extend(meaning.object().map(|kind| Object::plain(kind, at(meaning))));
    }
    let last = Position::from_indices([CUSTOM_TILE - 1, 0]);
    sheet.tiles.set(last, Meaning::Floor.tile());
    sheet.objects.push(Object::plain(ObjectKind::Own("own".into()), last));
    sheet.enemies.push(Species::shipped("enemy").spawn(0, at(Meaning::Enemy), Stream::new(0)));
    picture::dungeon::draw(&sheet, &Palette::DARK, PIXELS * CUSTOM_TILE as u32)
        .encode_png()
        .expect("writing to memory cannot fail")
}

pub(crate) fn tmx(level: &Level, dungeon: &Dungeon) -> String {
    let (width, height) = (dungeon.tiles.width(), dungeon.tiles.height());
    let mut whole = json!(level.to_file());
    whole["content"] = without(whole["content"].take(), &["tiles", "entrance", "exit", "objects", "enemies"]);
    // These are stored as text, since a JSON object would lose the order of their keys.
    whole["params"] = json!(serde_json::to_string(&level.params).unwrap_or_default());
    whole["metrics"] = json!(serde_json::to_string(&level.metrics).unwrap_or_default());
    whole["hash"] = json!(level.content_hash.to_string());
    let classes = Meaning::NAMES[1..].iter().chain(&["object"]).enumerate();
    let classes: String = classes.map(|(id, class)| format!("  <tile id=\"{id}\" type=\"{class}\"/>\n")).collect();
    let row = |y| {
        (0..width)
            .map(|x| (Meaning::of(dungeon.tiles.get(Position::new(x, y))) as usize).to_string())
            .collect::<Vec<_>>()
            .join(",")
    };
    let rows = (0..height).map(row).collect::<Vec<_>>().join(",\n");

    let mut count = 0;
    let mut object = |tile: usize, name: &str, at: Position, properties: String| {
        count += 1;
        let (class, [x, y]) =
            (Meaning::NAMES.get(tile).unwrap_or(&"object"), [at.x, at.y + 1].map(|tiles| u32::from(tiles) * PIXELS));
        let name = escaped(name);
        format!(
            "  <object id=\"{count}\" name=\"{name}\" type=\"{class}\" gid=\"{tile}\" x=\"{x}\" y=\"{y}\" width=\"{PIXELS}\" height=\"{PIXELS}\">{properties}</object>\n"
        )
    };
    let ends = [(Meaning::Entrance, dungeon.entrance), (Meaning::Exit, dungeon.exit)];
    let mut objects = ends.map(|(end, at)| object(end as usize, end.name(), at, String::new())).concat();
    objects.extend(dungeon.objects.iter().map(|thing| {
        let tile = Meaning::ALL
            .iter()
            .position(|meaning| meaning.object().as_ref() == Some(&thing.kind))
            .unwrap_or(CUSTOM_TILE);
        object(
            tile,
            thing.kind.name(),
            thing.at,
            properties(&thing.properties, without(json!(thing), &["kind", "at", "properties"])),
        )
    }));
    let enemies = dungeon.enemies.iter().map(|enemy| {
        let rest = without(json!(enemy), &["species", "at", "properties"]);
        object(Meaning::Enemy as usize, &enemy.species, enemy.at, properties(&enemy.properties, rest))
    });
    let enemies: String = enemies.collect();
    let (whole, next, picture_width) =
        (properties(&Properties::default(), whole), count + 1, PIXELS * CUSTOM_TILE as u32);
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="{width}" height="{height}" tilewidth="{PIXELS}" tileheight="{PIXELS}" infinite="0" nextlayerid="4" nextobjectid="{next}">
 {whole}
 <tileset firstgid="1" name="{APP_NAME}" tilewidth="{PIXELS}" tileheight="{PIXELS}" tilecount="{CUSTOM_TILE}" columns="{CUSTOM_TILE}">
  <image source="{TILE_PICTURE}" width="{picture_width}" height="{PIXELS}"/>
{classes} </tileset>
 <layer id="1" name="tiles" width="{width}" height="{height}">
  <data encoding="csv">
{rows}
</data>
 </layer>
 <objectgroup id="2" name="objects">
{objects} </objectgroup>
 <objectgroup id="3" name="enemies">
{enemies} </objectgroup>
</map>
"#
    )
}

fn without(mut fields: Value, keys: &[&str]) -> Value {
    fields.as_object_mut().into_iter().for_each(|fields| fields.retain(|key, _| !keys.contains(&key.as_str())));
    fields
}

/// Writes the designer's own properties, and one more that holds `ours` as JSON.
fn properties(own: &Properties, ours: Value) -> String {
    let ours = ours.to_string();
    let all = own.iter().chain([(APP_NAME, ours.as_str())]);
    let all: String =
        all.map(|(key, text)| format!("<property name=\"{}\" value=\"{}\"/>", escaped(key), escaped(text))).collect();
    format!("<properties>{all}</properties>")
}

/// Escapes text for an XML attribute. Control characters that XML cannot hold in any form are replaced.
fn escaped(text: &str) -> String {
    let letter = |letter| match letter {
        '&' | '<' | '>' | '"' | '\n' | '\r' | '\t' => format!("&#{};", u32::from(letter)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => letter.to_string(),
    };
    text.chars().map(letter).collect()
}
