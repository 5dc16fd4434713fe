//! Writes a dungeon as a Tiled map, with layers of tiles and layers of objects.

use levelwright_core::Properties;
use levelwright_runtime::Level;
use levelwright_shooter::dungeon::{Dungeon, Position};
use serde_json::Value;

use super::APP_NAME;
use super::exported::{self, Entity};
use crate::art::{Art, Image, Layer, Shape, Stamps, TileSet, Tiler, schematic};
use crate::files::{Companion, Encoded};
use crate::picture::Palette;
use crate::picture::dungeon::gate_marks;
use crate::tiled::escaped;

/// The value of our property on a layer that only shows what other layers say.
pub(super) const DERIVED: &str = "art";

struct Writer<'a> {
    dungeon: &'a Dungeon,
    /// The side of a tile in pixels.
    side: u32,
    tile_sets: String,
    layers: String,
    companions: Vec<Companion>,
    next_tile: u32,
    layer_count: u32,
    object_count: u32,
}

pub(crate) fn tmx(level: &Level, dungeon: &Dungeon, art: &Art) -> Encoded {
    let (tile_sets, layers, companions) = Default::default();
    let side = art.tiles.as_ref().map_or(schematic::SIDE, |set| set.grid.side);
    let mut writer =
        Writer { dungeon, side, tile_sets, layers, companions, next_tile: 1, layer_count: 0, object_count: 0 };
    let ours = schematic::tile_set();
    writer.tile_set(ours, Companion::of(schematic::FILE.to_owned(), &ours.image), "");
    let hidden = if art.tiles.is_some() { " visible=\"0\"" } else { "" };
    writer.tile_layer("tiles", hidden, "", |at| schematic::id_of(dungeon.tiles.get(at)));
    art.tiles.iter().for_each(|set| writer.art_layers(set));
    writer.object_layers(art);

    let Writer { tile_sets, layers, companions, layer_count, object_count, .. } = writer;
    let (width, height) = (dungeon.tiles.width(), dungeon.tiles.height());
    let (own, [next_layer, next_object]) =
        (properties(&dungeon.properties, Some(&exported::rest_of(level))), [layer_count + 1, object_count + 1]);
    let text = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="{width}" height="{height}" tilewidth="{side}" tileheight="{side}" infinite="0" nextlayerid="{next_layer}" nextobjectid="{next_object}">
 {own}
{tile_sets}{layers}</map>
"#
    );
    Encoded { bytes: text.into_bytes(), companions }
}

impl Writer<'_> {
    /// Returns the set's first global id.
    fn tile_set(&mut self, set: &TileSet, image: Companion, extra: &str) -> u32 {
        let (first, count, columns, grid) = (self.next_tile, set.tile_count(), set.columns(), set.grid);
        let ([width, height], side) = (set.image.size(), grid.side);
        let gaps = [("spacing", grid.spacing), ("margin", grid.margin)].into_iter().filter(|&(_, pixels)| pixels > 0);
        let gaps: String = gaps.map(|(key, pixels)| format!(" {key}=\"{pixels}\"")).collect();
        self.tile_sets += &format!(
            " <tileset firstgid=\"{first}\" name=\"{}\" tilewidth=\"{side}\" tileheight=\"{side}\"{gaps} tilecount=\"{count}\" columns=\"{columns}\">\n{extra}  <image source=\"{}\" width=\"{width}\" height=\"{height}\"/>\n{} </tileset>\n",
            escaped(&set.name),
            image.name,
            set.tiled_details
        );
        self.next_tile += count;
        self.companions.push(image);
        first
    }

    fn art_layers(&mut self, set: &TileSet) {
        let tiler = Tiler::new(set.tiling(), &self.dungeon.tiles, &self.dungeon.rooms);
        let image = Companion::of_art(&set.name, &set.image);
        let first = self.tile_set(set, image.clone(), "");
        // Tiled would enlarge its picture of a map for a shifted layer, so the shift is a second tile set's.
        let shift = format!("  <tileoffset x=\"{0}\" y=\"{0}\"/>\n", self.side / 2);
        let of_terrain = if set.shape == Shape::Corner { self.tile_set(set, image, &shift) } else { first };
        for layer in Layer::ALL {
            let first = if layer == Layer::Terrain { of_terrain } else { first };
            self.tile_layer(layer.name(), "", &derived(), |at| tiler.tile(layer, at).map_or(0, |tile| first + tile));
        }
    }

    fn tile_layer(&mut self, name: &str, attributes: &str, properties: &str, id: impl Fn(Position) -> u32) {
        let (width, height) = (self.dungeon.tiles.width(), self.dungeon.tiles.height());
        let row = |y| Vec::from_iter((0..width).map(|x| id(Position::new(x, y)).to_string())).join(",");
        self.layer_count += 1;
        self.layers += &format!(
            " <layer id=\"{}\" name=\"{name}\" width=\"{width}\" height=\"{height}\"{attributes}>{properties}\n  <data encoding=\"csv\">\n{}\n</data>\n </layer>\n",
            self.layer_count,
            Vec::from_iter((0..height).map(row)).join(",\n")
        );
    }

    fn object_layers(&mut self, art: &Art) {
        let (mut stamps, mut images, first) = (Stamps::new(art, &Palette::DARK, self.side), Vec::new(), self.next_tile);
        let mut id_of = |name: &str, image: Image| {
            let index = images.iter().position(|(_, known)| *known == image).unwrap_or_else(|| {
                images.push((name.to_owned(), image.clone()));
                images.len() - 1
            });
            (first + index as u32, image.size())
        };
        let [mut leaves, mut objects, mut enemies, mut gates] = [(); 4].map(|()| String::new());
        for (at, image) in stamps.of_doors(&self.dungeon.tiles).into_iter().filter(|_| art.tiles.is_some()) {
            leaves += &self.object("", "", id_of("door", image), at, "");
        }
        for Entity { mark, class, name, properties: own, rest } in exported::entities(self.dungeon) {
            let tile = match art.tiles.is_some() || art.sprite(mark.name).is_some() {
                true => id_of(mark.name, stamps.of(&mark)),
                false => (schematic::id_of_class(class), [self.side; 2]),
            };
            let line = self.object(name, class, tile, mark.at, &properties(&own, rest.as_ref()));
            *(if class == "enemy" { &mut enemies } else { &mut objects }) += &line;
        }
        for mark in gate_marks(self.dungeon, &Palette::DARK).filter(|_| art.tiles.is_some()) {
            gates += &self.object(mark.name, "", id_of(mark.name, stamps.of(&mark)), mark.at, "");
        }
        for (name, lines, is_derived) in
            [("leaves", leaves, true), ("objects", objects, false), ("enemies", enemies, false), ("gates", gates, true)]
        {
            if !(is_derived && lines.is_empty()) {
                self.layer_count += 1;
                let (id, own) = (self.layer_count, if is_derived { derived() } else { String::new() });
                self.layers += &format!(
                    " <objectgroup id=\"{id}\" name=\"{name}\" draworder=\"index\">{own}\n{lines} </objectgroup>\n"
                );
            }
        }
        self.sprite_set(&images);
    }

    fn sprite_set(&mut self, images: &[(String, Image)]) {
        let Some(side) = images.iter().flat_map(|(_, image)| image.size()).max() else { return };
        let (first, count) = (self.next_tile, images.len());
        self.tile_sets += &format!(
            " <tileset firstgid=\"{first}\" name=\"sprites\" tilewidth=\"{side}\" tileheight=\"{side}\" tilecount=\"{count}\" columns=\"0\">\n"
        );
        for (id, (name, image)) in images.iter().enumerate() {
            let (file, [width, height]) = (Companion::of_art(name, image), image.size());
            self.tile_sets += &format!(
                "  <tile id=\"{id}\" type=\"{}\"><image source=\"{}\" width=\"{width}\" height=\"{height}\"/></tile>\n",
                escaped(name),
                file.name
            );
            self.companions.push(file);
        }
        self.tile_sets += " </tileset>\n";
    }

    fn object(
        &mut self,
        name: &str,
        class: &str,
        (tile, [width, height]): (u32, [u32; 2]),
        at: Position,
        properties: &str,
    ) -> String {
        self.object_count += 1;
        let ([x, top], id, name) = (Stamps::corner(at, self.side, [width, height]), self.object_count, escaped(name));
        let y = top + height as i32;
        format!(
            "  <object id=\"{id}\" name=\"{name}\" type=\"{class}\" gid=\"{tile}\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\">{properties}</object>\n"
        )
    }
}

fn derived() -> String {
    format!("<properties><property name=\"{APP_NAME}\" value=\"{DERIVED}\"/></properties>")
}

/// Writes the designer's own properties, and one more that holds `ours` as JSON.
fn properties(own: &Properties, ours: Option<&Value>) -> String {
    let ours = ours.map(Value::to_string);
    let all = own.iter().chain(ours.as_deref().map(|ours| (APP_NAME, ours)));
    let all: String =
        all.map(|(key, text)| format!("<property name=\"{}\" value=\"{}\"/>", escaped(key), escaped(text))).collect();
    if all.is_empty() { all } else { format!("<properties>{all}</properties>") }
}
