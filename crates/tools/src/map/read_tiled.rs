//! Reads a Tiled map's layers, and places its objects where Tiled draws them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use glam::{DVec2, I64Vec2};
use levelwright_core::Error;
use serde_json::Value;

use super::exported::take_ours;
use super::preview::TileSource;
use super::write_tmx::DERIVED;
use super::{APP_NAME, Map, MapLayer, MapObject, Shape, TileFacts, validate_layer_count, validate_size};
use crate::art::schematic;
use crate::tiled::{self, FLIP_BITS, LayerKind, Template, TileSet};

const MAX_TILES: usize = 8_000_000;

struct Reader<'a> {
    path: &'a Path,
    file: &'a tiled::Map,
    sets: Vec<TileSet>,
    templates: BTreeMap<PathBuf, Template>,
    layers: Vec<MapLayer>,
    tile_count: usize,
}

pub(super) fn read(blank: Map, text: &str) -> Result<Map, Error> {
    let file: tiled::Map = tiled::parse(text)?;
    if file.orientation.as_ref().is_some_and(|orientation| orientation != "orthogonal") {
        return Err(Error::invalid("only orthogonal maps can be imported"));
    }
    if !file.infinite {
        validate_size(file.width, file.height)?;
    }
    if file.tilewidth.min(file.tileheight) < 1.0 {
        return Err(Error::invalid("its tiles must be at least a pixel wide and high"));
    }
    let sets = file.tilesets.iter().map(|set| set.clone().resolved(&blank.path)).collect::<Result<_, _>>()?;
    let (templates, layers, tile_count) = Default::default();
    let mut reader = Reader { path: &blank.path, file: &file, sets, templates, layers, tile_count };
    reader.read_layers(&file.layers, DVec2::ZERO, &[])?;

    let (Reader { sets, layers, .. }, mut tiles) = (reader, BTreeMap::new());
    for layer in &layers {
        for id in layer.placed.iter().map(|&(_, id)| id).chain(layer.objects.iter().filter_map(|object| object.tile)) {
            tiles.entry(id).or_insert_with(|| facts_of(&sets, id));
        }
    }
    let (mut properties, [width, height]) = (file.properties.0, [file.width, file.height]);
    let level = take_ours(&mut properties)?;
    let mut map = Map { width, height, is_infinite: file.infinite, layers, tiles, level, properties, ..blank };
    map.lay_out_cells();
    Ok(map)
}

impl Map {
    /// Fills the layers' cells from their placed tiles. An infinite map reaches as far as the layers that count do.
    pub(super) fn lay_out_cells(&mut self) {
        if self.is_infinite {
            let places = || self.counted_layers().flat_map(|layer| &layer.placed).map(|&(at, _)| at);
            let [low, high] = [I64Vec2::min, I64Vec2::max].map(|extreme| places().reduce(extreme).unwrap_or_default());
            let [width, height] = (high - low + 1).to_array().map(|side| side as usize);
            self.size_fault = validate_size(width, height).err().map(|error| error.to_string());
            [self.width, self.height] = if self.size_fault.is_some() { [1, 1] } else { [width, height] };
            let shift = (std::mem::replace(&mut self.corner, low) - low).as_dvec2();
            self.layers.iter_mut().flat_map(|layer| &mut layer.objects).for_each(|object| object.shape.shift(shift));
        }
        for layer in self.layers.iter_mut().filter(|layer| !layer.placed.is_empty()) {
            layer.cells = vec![0; self.width * self.height];
            for (I64Vec2 { x, y }, id) in layer.placed.iter().map(|&(at, id)| (at - self.corner, id)) {
                if (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y) {
                    layer.cells[y as usize * self.width + x as usize] = id;
                }
            }
        }
    }
}

fn set_of(sets: &[TileSet], id: u32) -> Option<&TileSet> {
    sets.iter().filter(|set| set.firstgid <= id).max_by_key(|set| set.firstgid)
}

fn facts_of(sets: &[TileSet], id: u32) -> TileFacts {
    let Some(set) = set_of(sets, id) else { return TileFacts::default() };
    let (index, tile) = (id - set.firstgid, set.tile(id - set.firstgid));
    let ours = schematic::CLASSES.get(index as usize).filter(|_| set.name == APP_NAME).copied();
    let own_image = tile.and_then(|tile| tile.image.clone()).map(TileSource::whole);
    let in_sheet =
        |image| TileSource { image, grid: Some([set.tilewidth, set.tileheight, set.margin, set.spacing]), index };
    TileFacts {
        class: ours.or(tile.map(|tile| &*tile.class)).unwrap_or_default().to_owned(),
        properties: tile.map(|tile| tile.properties.0.clone()).unwrap_or_default(),
        picture: own_image.or(set.image.clone().map(in_sheet)),
    }
}

impl Reader<'_> {
    fn tile_size(&self) -> DVec2 {
        DVec2::new(self.file.tilewidth, self.file.tileheight)
    }

    fn read_layers(&mut self, layers: &[tiled::Layer], offset: DVec2, groups: &[String]) -> Result<(), Error> {
        for layer in layers {
            let offset = offset + DVec2::new(layer.offsetx, layer.offsety);
            let (mut placed, mut objects, mut properties) = (Vec::new(), Vec::new(), layer.properties.0.clone());
            let is_derived = properties.remove(APP_NAME).is_some_and(|mark| mark == DERIVED);
            match layer.kind {
                LayerKind::Group => {
                    self.read_layers(&layer.layers, offset, &[groups, std::slice::from_ref(&layer.name)].concat())?;
                    continue;
                }
                LayerKind::TileLayer => {
                    let shift = (offset / self.tile_size()).round().as_ivec2();
                    layer.for_each_tile(self.file.infinite, |[x, y], id| {
                        placed.push((I64Vec2::new(x, y) + shift.as_i64vec2(), id));
                        self.tile_count += 1;
                        match self.tile_count > MAX_TILES {
                            true => Err(Error::invalid(format!(
                                "the map is past the limit of {MAX_TILES} tiles in all of its layers"
                            ))),
                            false => Ok(()),
                        }
                    })?;
                }
                LayerKind::ObjectGroup => {
                    objects = layer
                        .objects
                        .iter()
                        .map(|fields| self.read_object(fields.clone(), offset))
                        .collect::<Result<_, _>>()?;
                }
                LayerKind::ImageLayer => {}
            }
            let (name, groups, counts) =
                (layer.name.clone(), groups.to_vec(), !is_derived && layer.kind != LayerKind::ImageLayer);
            self.layers.push(MapLayer {
                name,
                counts,
                groups,
                is_derived,
                cells: Vec::new(),
                placed,
                objects,
                properties,
            });
            validate_layer_count(self.layers.len())?;
        }
        Ok(())
    }

    fn template(&mut self, file: &str) -> Result<&Template, Error> {
        Ok(match self.templates.entry(self.path.with_file_name("").join(file)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mut template: Template = tiled::load(new.key())?;
                if template.object.contains_key("template") {
                    return Err(Error::invalid(
                        "only the map itself can use templates: detach the one that this file uses",
                    )
                    .in_file(new.key()));
                }
                template.tileset = template.tileset.map(|set| set.resolved(new.key())).transpose()?;
                new.insert(template)
            }
        })
    }

    fn read_object(&mut self, mut fields: serde_json::Map<String, Value>, offset: DVec2) -> Result<MapObject, Error> {
        let (mut inherited, mut template_set) = (BTreeMap::new(), None);
        if let Some(Value::String(file)) = fields.remove("template") {
            let template = self.template(&file)?;
            inherited = tiled::Properties::from(template.object.get("properties").cloned().unwrap_or_default()).0;
            template_set = template.tileset.clone().filter(|_| !fields.contains_key("gid"));
            let has_class = fields.contains_key("type") || fields.contains_key("class");
            let defaults = template
                .object
                .clone()
                .into_iter()
                .filter(|(key, _)| !(has_class && (key == "type" || key == "class")));
            fields = defaults.chain(fields).collect();
        }
        let object: tiled::Object = serde_json::from_value(fields.into())
            .map_err(|error| Error::invalid(format!("an object is damaged: {error}")))?;
        let id = object.gid.map(|id| id & !FLIP_BITS).filter(|&id| id != 0);
        let sets = template_set.as_ref().map_or(&self.sets[..], std::slice::from_ref);
        let facts = id.map(|id| facts_of(sets, id)).unwrap_or_default();
        let (sin, cos) = libm::sincos(object.rotation.to_radians());
        let origin = offset + DVec2::new(object.x, object.y);
        let place =
            |at: DVec2| (origin + DVec2::new(at.x * cos - at.y * sin, at.x * sin + at.y * cos)) / self.tile_size();
        let shape = Shape::of(
            &outline(&object, id.and_then(|id| Some((set_of(sets, id)?, id)))),
            object.polyline.is_none(),
            place,
        );
        let mut properties = facts.properties.into_iter().chain(inherited).chain(object.properties.0).collect();
        Ok(MapObject {
            label: format!("the object with the id {}", object.id),
            name: object.name,
            class: if object.class.is_empty() { facts.class } else { object.class },
            // A template counts its tiles in its own way, so its ids mean nothing in this map.
            tile: id.filter(|_| template_set.is_none()),
            shape,
            ours: take_ours(&mut properties)?,
            properties,
        })
    }
}

/// Returns an object's points in pixels from its origin, before it is turned.
fn outline(object: &tiled::Object, tile: Option<(&TileSet, u32)>) -> Vec<DVec2> {
    let size = DVec2::new(object.width, object.height);
    if let Some(points) = object.polygon.as_ref().or(object.polyline.as_ref()) {
        return points.iter().map(|point| DVec2::new(point.x, point.y)).collect();
    }
    let Some((set, id)) = tile else {
        return if object.ellipse { Shape::ellipse(size).into() } else { Shape::rectangle(DVec2::ZERO, size).into() };
    };
    let own_size = set.tile(id - set.firstgid).and_then(|tile| Some(DVec2::new(tile.imagewidth?, tile.imageheight?)));
    let natural = own_size.unwrap_or(DVec2::new(set.tilewidth.into(), set.tileheight.into())).max(DVec2::ONE);
    let size = DVec2::select(size.cmpgt(DVec2::ZERO), size, natural);
    let anchor = DVec2::from(match &*set.objectalignment {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ => [0.0, 1.0],
    });
    Shape::rectangle(DVec2::new(set.tileoffset.x, set.tileoffset.y) * size / natural - anchor * size, size).into()
}
