//! What an exported map carries besides its tiles, so that it comes back as the same level.

use levelwright_core::{Error, Properties, is_same_name};
use levelwright_runtime::{ContentHash, Level};
use levelwright_shooter::dungeon::{Dungeon, Enemy, ObjectKind, Position, Thing};
use serde_json::{Value, json};

use super::{APP_NAME, MapObject, Meaning, Texts};
use crate::picture::Palette;
use crate::picture::dungeon::{Mark, marks};

/// The fields of a dungeon that a map editor shows and changes.
const DRAWN: [&str; 6] = ["tiles", "entrance", "exit", "objects", "enemies", "properties"];

/// Says whose stats an enemy gets if its name and its stored stats may not belong together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    File,
    Tables,
}

/// An entrance, an exit, an object or an enemy, as a map has it.
pub(super) struct Entity<'a> {
    pub mark: Mark<'a>,
    pub class: &'a str,
    pub name: &'a str,
    pub properties: Properties,
    /// The fields for which the map has no place.
    pub rest: Option<Value>,
}

pub(super) fn entities(dungeon: &Dungeon) -> Vec<Entity<'_>> {
    let ends = ["entrance", "exit"].map(|end| (end, end, None));
    let objects = dungeon.objects.iter().map(|object| {
        let class = if matches!(object.kind, ObjectKind::Own(_)) { "object" } else { object.kind.name() };
        (class, object.kind.name(), Some(json!(object)))
    });
    let enemies = dungeon.enemies.iter().map(|enemy| ("enemy", &*enemy.species, Some(json!(enemy))));
    let all = marks(dungeon, &Palette::DARK).zip(ends.into_iter().chain(objects).chain(enemies));
    all.map(|(mark, (class, name, rest))| Entity {
        properties: mark.properties.cloned().unwrap_or_default(),
        mark,
        class,
        name,
        rest: rest.map(|rest| without(rest, &["at", "properties"])),
    })
    .collect()
}

/// Returns the level without what a map editor shows.
pub(super) fn rest_of(level: &Level) -> Value {
    let mut whole = json!(level.to_file());
    whole["content"] = without(whole["content"].take(), &DRAWN);
    // These are stored as text, since a JSON object would lose the order of their keys.
    whole["params"] = json!(serde_json::to_string(&level.params).unwrap_or_default());
    whole["metrics"] = json!(serde_json::to_string(&level.metrics).unwrap_or_default());
    whole["hash"] = json!(level.content_hash.to_string());
    whole
}

fn without(mut fields: Value, keys: &[&str]) -> Value {
    fields.as_object_mut().into_iter().for_each(|fields| fields.retain(|key, _| !keys.contains(&key.as_str())));
    fields
}

/// Takes our own property out of a map's or an object's. Those that the map had no place for are put back among them.
pub(super) fn take_ours(properties: &mut Texts) -> Result<Option<Value>, Error> {
    let Some(text) = properties.remove(APP_NAME) else { return Ok(None) };
    let mut fields: serde_json::Map<String, Value> = serde_json::from_str(&text)
        .map_err(|error| Error::invalid(format!("the property `{APP_NAME}` is damaged, so delete it: {error}")))?;
    properties.extend(
        fields.remove("properties").and_then(|rest| serde_json::from_value::<Texts>(rest).ok()).unwrap_or_default(),
    );
    Ok(Some(fields.into()))
}

/// Puts a dungeon into its stored level. Returns that, and whether it is as it was exported.
pub(super) fn level(stored: &Value, dungeon: &Dungeon) -> Result<(Level, bool), Error> {
    let (mut level, drawn) = (stored.clone(), json!(dungeon));
    let content = level.get_mut("content").and_then(Value::as_object_mut);
    let content =
        content.ok_or_else(|| Error::invalid(format!("the map's property `{APP_NAME}` is damaged: delete it")))?;
    content.extend(DRAWN.iter().filter_map(|&key| Some((key.to_owned(), drawn.get(key)?.clone()))));
    let [hash, params, metrics] = ["hash", "params", "metrics"].map(|key| level.as_object_mut()?.remove(key));
    let [params, metrics] = [&params, &metrics].map(|text| text.as_ref().and_then(Value::as_str).unwrap_or("{}"));
    let level = Level::from_json(format!(r#"{{"params":{params},"metrics":{metrics},{}"#, &level.to_string()[1..]))?;
    let is_unchanged = hash == Some(json!(ContentHash::of(&level.content).to_string()));
    Ok((level, is_unchanged))
}

/// Returns the thing that was exported as this object. Returns `None` if it was not, or has been made another since.
pub(super) fn thing(
    object: &MapObject,
    meaning: &Meaning,
    at: Position,
    species: &[Enemy],
    trust: Trust,
) -> serde_json::Result<Option<Thing>> {
    let Some(mut fields) = object.ours.clone() else { return Ok(None) };
    let (key, name) = match meaning {
        Meaning::Enemy => ("species", &*object.name),
        Meaning::Object => ("kind", &*object.name),
        Meaning::Row(kind) if ObjectKind::BUILT_IN.iter().any(|own| own.name() == kind) => ("kind", &**kind),
        _ => return Ok(None),
    };
    let row = species.iter().find(|enemy| is_same_name(&enemy.species, name));
    let is_another = match fields[key].as_str() {
        // Stats are all that an enemy in no table has, so it keeps them under any name.
        Some(before) => !is_same_name(before, name) && (row.is_some() || *meaning != Meaning::Enemy),
        // A map of format 1 does not store the name, and only the icon shows whose stats these are.
        None => trust == Trust::Tables && row.is_some_and(|row| json!(row.icon) != fields["icon"]),
    };
    if is_another || name.is_empty() || (*meaning == Meaning::Enemy) != fields.get("stats").is_some() {
        return Ok(None);
    }
    (fields[key], fields["at"], fields["properties"]) = (json!(name), json!(at), json!(object.properties));
    Ok(Some(match meaning {
        Meaning::Enemy => Thing::Enemy(serde_json::from_value(fields)?),
        _ => Thing::Object(serde_json::from_value(fields)?),
    }))
}
