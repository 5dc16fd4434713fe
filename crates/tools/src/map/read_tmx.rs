//! Reads a Tiled map: the topmost visible tile in each cell, and the objects of the classes that we know.

use std::io::{self, Cursor};
use std::path::Path;

use levelwright_core::Error;
use levelwright_core::files::text;
use levelwright_shooter::dungeon::{Position, Things};
use serde_json::{Value, json};
use tiled::{Layer, LayerType, Loader, Orientation, PropertyValue};

use super::{APP_NAME, Legend, Map, MapSymbol, Meaning, validate_tmx};

pub(super) fn read(name: String, text: &str, path: &Path) -> Result<Map, Error> {
    let first_ids = validate_tmx::map(text)?;
    let open = |wanted: &Path| match wanted == path {
        true => Ok(Cursor::new(text.as_bytes().to_vec())),
        false => {
            let screened = text::read(wanted, |part| validate_tmx::part(part.as_str()).map(|()| part.as_str().into()));
            screened.map(Cursor::<Vec<u8>>::new).map_err(|error| io::Error::other(error.to_string()))
        }
    };
    let tmx = Loader::with_reader(open)
        .load_tmx_map(path)
        .map_err(|error| Error::invalid(format!("this is no map that can be read: {error}")))?;
    if tmx.orientation != Orientation::Orthogonal {
        return Err(Error::invalid("only orthogonal maps can be imported"));
    }
    let mut known = Legend::from([(MapSymbol::Tile(0), Meaning::Empty)]);
    for (_, first) in tmx.tilesets().iter().zip(&first_ids).filter(|(tileset, _)| tileset.name == APP_NAME) {
        known.extend(
            (0..)
                .zip(&Meaning::ALL[1..])
                .map(|(index, &meaning)| (MapSymbol::Tile(first.saturating_add(index)), meaning)),
        );
    }
    let level = ours(&tmx.properties)?;
    if level.as_ref().is_some_and(|level| !level["content"].is_object()) {
        return Err(Error::invalid(format!("the map's property `{APP_NAME}` is damaged: delete it")));
    }
    let rows = vec![vec![MapSymbol::Tile(0); tmx.width as usize]; tmx.height as usize];
    let mut map = Map { name, joins_doors: false, rows, known, things: Things::default(), level };
    tmx.layers().try_for_each(|layer| read_layer(&mut map, layer, &first_ids))?;
    Ok(map)
}

fn read_layer(map: &mut Map, layer: Layer, first_ids: &[u32]) -> Result<(), Error> {
    match layer.layer_type() {
        _ if !layer.visible => {}
        LayerType::Group(group) => group.layers().try_for_each(|layer| read_layer(map, layer, first_ids))?,
        LayerType::Tiles(tiles) => {
            for (y, row) in (0..).zip(&mut map.rows) {
                for (sign, tile) in (0..).zip(row).filter_map(|(x, sign)| Some((sign, tiles.get_tile(x, y)?))) {
                    *sign =
                        MapSymbol::Tile(first_ids.get(tile.tileset_index()).unwrap_or(&1).saturating_add(tile.id()));
                }
            }
        }
        LayerType::Objects(objects) => objects.objects().try_for_each(|object| read_object(map, &object))?,
        LayerType::Image(_) => {}
    }
    Ok(())
}

/// Adds an object to the map, unless neither its class, its tile's class nor its name is a class that we know.
fn read_object(map: &mut Map, object: &tiled::Object) -> Result<(), Error> {
    let of_tile = object.get_tile().and_then(|tile| Some(tile.get_tile()?.user_type.clone())).unwrap_or_default();
    let class = [&object.user_type, &of_tile, &object.name].into_iter().find_map(|class| {
        Meaning::NAMES[Meaning::Entrance as usize..]
            .iter()
            .copied()
            .chain(["object"])
            .find(|known| known.eq_ignore_ascii_case(class.trim()))
    });
    let Some(class) = class else { return Ok(()) };
    let [width, height] =
        if let tiled::ObjectShape::Rect { width, height } = object.shape { [width, height] } else { [0.0; 2] };
    // A tile object is anchored at its lower left corner.
    let down = if object.tile_data().is_some() { -height } else { height };
    let [x, y] = [
        (object.x + width / 2.0) / object.map().tile_width as f32,
        (object.y + down / 2.0) / object.map().tile_height as f32,
    ];
    let refuse = |cause: &dyn std::fmt::Display| {
        Error::invalid(format!("the {class} with the object id {}: {cause}", object.id()))
    };
    if !((0.0..map.rows[0].len() as f32).contains(&x) && (0.0..map.rows.len() as f32).contains(&y)) {
        return Err(refuse(&"it is off the map"));
    }
    let at = Position::new(x as u16, y as u16);
    let mut fields = ours(&object.properties)?.filter(Value::is_object).unwrap_or_else(|| json!({}));
    fields["at"] = json!(at);
    let texts = object
        .properties
        .iter()
        .filter(|(key, _)| *key != APP_NAME)
        .filter_map(|(key, value)| Some((key.clone(), text_of(value)?)));
    fields["properties"] = texts.collect();
    match class {
        "entrance" => map.things.entrance = Some(at),
        "exit" => map.things.exit = Some(at),
        "enemy" => {
            fields["species"] = json!(Some(&*object.name).filter(|name| !name.is_empty()).unwrap_or(class));
            map.things.enemies.push(serde_json::from_value(fields).map_err(|error| refuse(&error))?);
        }
        _ => {
            fields["kind"] = json!(if class == "object" && !object.name.is_empty() { &object.name } else { class });
            map.things.objects.push(serde_json::from_value(fields).map_err(|error| refuse(&error))?);
        }
    }
    Ok(())
}

fn text_of(value: &PropertyValue) -> Option<String> {
    Some(match value {
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => text.clone(),
        PropertyValue::BoolValue(flag) => flag.to_string(),
        PropertyValue::IntValue(number) => number.to_string(),
        PropertyValue::FloatValue(number) => number.to_string(),
        _ => return None,
    })
}

fn ours(properties: &tiled::Properties) -> Result<Option<Value>, Error> {
    let parsed = properties.get(APP_NAME).and_then(text_of).map(|text| serde_json::from_str(&text)).transpose();
    parsed.map_err(|error| Error::invalid(format!("the property `{APP_NAME}` is damaged, so delete it: {error}")))
}
