//! Writes dungeons as an LDtk project, with an IntGrid layer, baked tiles and typed entities.

use std::collections::{BTreeMap, BTreeSet};

use levelwright_core::Properties;
use levelwright_runtime::Level;
use levelwright_shooter::dungeon::{Dungeon, Position, Tile};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use super::APP_NAME;
use super::exported::{self, Entity};
use crate::art::{Art, Image, Layer, Stamps, TileSet, Tiler, pixels, schematic};
use crate::files::{Companion, Encoded};
use crate::picture::dungeon::tile_colour;
use crate::picture::{Palette, Rgb, blank};

/// The tags that say what an entity is, when its identifier is only its name.
pub(super) const CLASS_TAGS: [&str; 2] = ["enemy", "object"];
/// The field that holds a name which LDtk would not take as an identifier.
pub(super) const NAME_FIELD: &str = "levelwright_name";
pub(super) const STAT_PREFIX: &str = "stat_";

const TILE_SET_UID: u32 = 1;
const SPRITES_UID: u32 = 2;
/// The layers from the top down, whose uids count from this.
const FIRST_LAYER_UID: u32 = 3;
const LAYERS: [Sort; 5] =
    [Sort::Entities, Sort::Art(Layer::Doors), Sort::Art(Layer::Terrain), Sort::Art(Layer::Ground), Sort::IntGrid];
const SPRITE_COLUMNS: u32 = 16;
const BACKGROUND: &str = "#15131F";

#[derive(Clone, Copy)]
enum Sort {
    Entities,
    Art(Layer),
    IntGrid,
}

impl Sort {
    fn name_and_type(self) -> [&'static str; 2] {
        match self {
            Self::Entities => ["entities", "Entities"],
            Self::Art(layer) => [layer.name(), "Tiles"],
            Self::IntGrid => ["tiles", "IntGrid"],
        }
    }
}

/// The fields of one sort of entity, or of the levels, by their identifiers.
#[derive(Default)]
struct Fields(BTreeMap<String, FieldDefinition>);

struct FieldDefinition {
    uid: u32,
    is_number: bool,
}

struct EntityDefinition {
    uid: u32,
    identifier: String,
    tags: Vec<String>,
    colour: String,
    sprite: Image,
    fields: Fields,
}

struct Writer<'a> {
    set: &'a TileSet,
    stamps: Stamps<'a>,
    /// The definitions, with the class and the name of the things that each is for.
    entities: Vec<([String; 2], EntityDefinition)>,
    level_fields: Fields,
    level_names: BTreeSet<String>,
    next_uid: u32,
}

pub(crate) fn ldtk(levels: &[(&Level, &Dungeon)], art: &Art) -> Encoded {
    let set = art.tiles.as_deref().unwrap_or(schematic::tile_set());
    let (side, (entities, level_fields, level_names)) = (set.grid.side, Default::default());
    let stamps = Stamps::new(art, &Palette::DARK, side);
    let mut writer =
        Writer { set, stamps, entities, level_fields, level_names, next_uid: FIRST_LAYER_UID + LAYERS.len() as u32 };
    let written = Vec::from_iter(levels.iter().map(|&(level, dungeon)| writer.level(level, dungeon)));
    let sprites = writer.sprite_sheet();
    let companions = vec![Companion::of_art(&set.name, &set.image), Companion::of_art("sprites", &sprites)];
    let seed: String = levels.iter().map(|(level, _)| level.id.to_string()).collect();
    let settings = json!({
        "appBuildId": 473703, "identifierStyle": "Free", "toc": [], "worlds": [], "worldLayout": "LinearHorizontal",
        "worldGridWidth": 256, "worldGridHeight": 256, "defaultLevelWidth": 256, "defaultLevelHeight": 256,
        "defaultPivotX": 0, "defaultPivotY": 0, "defaultGridSize": side, "defaultEntityWidth": side, "defaultEntityHeight": side,
        "bgColor": "#40465B", "defaultLevelBgColor": BACKGROUND, "minifyJson": true, "externalLevels": false,
        "exportTiled": false, "simplifiedExport": false, "imageExportMode": "None", "exportLevelBg": true,
        "backupOnSave": false, "backupLimit": 10, "levelNamePattern": "Level_%idx", "customCommands": [], "flags": [],
    });
    let project = json!({
        "__header__": {
            "fileType": "LDtk Project JSON", "app": "LDtk", "doc": "https://ldtk.io/json",
            "schema": "https://ldtk.io/files/JSON_SCHEMA.json", "appAuthor": "Sebastien 'deepnight' Benard",
            "appVersion": "1.5.3", "url": "https://ldtk.io",
        },
        "iid": iid(&seed, 0), "dummyWorldIid": iid(&seed, 1), "jsonVersion": "1.5.3", "nextUid": writer.next_uid,
        "defs": {
            "layers": Vec::from_iter((FIRST_LAYER_UID..).zip(LAYERS).map(|(uid, sort)| writer.layer_definition(uid, sort))),
            "entities": Vec::from_iter((0..writer.entities.len()).map(|index| writer.entity_definition(index))),
            "tilesets": [
                tile_set_definition(TILE_SET_UID, "tiles", &companions[0], set),
                tile_set_definition(SPRITES_UID, "sprites", &companions[1], &TileSet::bare("sprites", sprites, side)),
            ],
            "enums": [], "externalEnums": [], "levelFields": writer.level_fields.definitions(),
        },
        "levels": written,
    });
    Encoded { bytes: (merged(project, settings).to_string() + "\n").into_bytes(), companions }
}

fn merged(mut fields: Value, more: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (fields.as_object_mut(), more) {
        fields.extend(more);
    }
    fields
}

/// Returns an id in the form of a UUID, which is the same in every export.
fn iid(owner: &str, number: usize) -> String {
    let hex = format!("{:032x}", xxh3_128(format!("{owner} {number}").as_bytes()));
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

fn identifier(name: &str) -> String {
    let words =
        Vec::from_iter(name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()))
            .join("_");
    if words.starts_with(|letter: char| letter.is_ascii_alphabetic()) { words } else { format!("_{words}") }
}

fn free_identifier(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut all =
        [identifier(name)].into_iter().chain((2..).map(|number: u64| format!("{}_{number}", identifier(name))));
    all.find(|one| !is_taken(one)).unwrap_or_default()
}

fn hex(colour: Rgb) -> String {
    format!("#{:06X}", colour.0)
}

impl Fields {
    fn instance(&mut self, name: &str, value: Value, next_uid: &mut u32) -> Value {
        let FieldDefinition { uid, is_number } = self.0.entry(name.to_owned()).or_insert_with(|| {
            *next_uid += 1;
            FieldDefinition { uid: *next_uid - 1, is_number: value.is_number() }
        });
        // LDtk loads a field from its editor value, in which a text has its backslashes and line breaks escaped.
        let stored =
            value.as_str().map_or_else(|| value.clone(), |text| text.replace('\\', "\\\\").replace('\n', "\\n").into());
        let sort = if *is_number { "Float" } else { "String" };
        json!({
            "__identifier": name, "__type": sort, "__value": value, "__tile": null, "defUid": uid,
            "realEditorValues": [{"id": format!("V_{sort}"), "params": [stored]}],
        })
    }

    /// Gives each property a field, if its key is an identifier that we do not use. The rest join `ours`.
    fn instances(&mut self, own: &Properties, ours: Option<Value>, next_uid: &mut u32) -> Vec<Value> {
        let is_plain =
            |key: &str| identifier(key) == key && !key.starts_with(APP_NAME) && !key.starts_with(STAT_PREFIX);
        let (plain, others): (BTreeMap<_, _>, BTreeMap<_, _>) = own.iter().partition(|(key, _)| is_plain(key));
        let ours = ours.map(|ours| if others.is_empty() { ours } else { merged(ours, json!({"properties": others})) });
        let stats =
            ours.iter().filter_map(|ours| ours.get("stats")?.as_object()).flatten().filter(|(_, value)| value.is_f64());
        let all = stats.map(|(key, value)| (format!("{STAT_PREFIX}{key}"), value.clone()));
        let all = all.chain(plain.into_iter().map(|(key, text)| (key.to_owned(), json!(text))));
        let all = all.chain(ours.iter().map(|ours| (APP_NAME.to_owned(), json!(ours.to_string()))));
        all.map(|(name, value)| self.instance(&name, value, next_uid)).collect()
    }

    fn definitions(&self) -> Vec<Value> {
        let definition = |(name, FieldDefinition { uid, is_number }): (&String, &FieldDefinition)| {
            let sort = if *is_number { "Float" } else { "String" };
            json!({
                "identifier": name, "uid": uid, "__type": sort, "type": format!("F_{sort}"), "isArray": false, "canBeNull": true,
                "editorDisplayMode": "Hidden", "editorDisplayScale": 1, "editorDisplayPos": "Above", "editorLinkStyle": "StraightArrow",
                "editorAlwaysShow": false, "editorShowInWorld": false, "editorCutLongValues": true, "useForSmartColor": false,
                "exportToToc": false, "searchable": false, "symmetricalRef": false, "autoChainRef": true,
                "allowOutOfLevelRef": true, "allowedRefs": "OnlySame", "allowedRefTags": [],
            })
        };
        self.0.iter().map(definition).collect()
    }
}

impl Writer<'_> {
    fn level(&mut self, level: &Level, dungeon: &Dungeon) -> Value {
        let wanted = level.name().map_or_else(|| format!("{}_{}", level.kind.name(), level.seed), str::to_owned);
        let (name, uid, side) =
            (free_identifier(&wanted, |name| self.level_names.contains(name)), self.next_uid, self.set.grid.side);
        self.level_names.insert(name.clone());
        self.next_uid += 1;
        let (owner, tiles) = (format!("{name} {}", level.id), &dungeon.tiles);
        let entities = exported::entities(dungeon).into_iter().enumerate();
        let mut entities = Vec::from_iter(entities.map(|(nth, entity)| self.entity(entity, iid(&owner, 100 + nth))));
        let tiler = Tiler::new(self.set.tiling(), tiles, &dungeon.rooms);
        let baked = |layer, at: Position| {
            let tile = tiler.tile(layer, at)?;
            let (px, index) = (
                [at.x, at.y].map(|cell| u32::from(cell) * side),
                u32::from(at.y) * u32::from(tiles.width()) + u32::from(at.x),
            );
            Some(json!({"px": px, "src": self.set.corner_of(tile), "f": 0, "t": tile, "d": [index], "a": 1}))
        };
        let layer = |(layer_uid, sort): (u32, Sort)| {
            let ([name, kind], shift) = (sort.name_and_type(), self.shift_of(sort));
            let common = json!({
                "__identifier": name, "__type": kind, "__cWid": tiles.width(), "__cHei": tiles.height(), "__gridSize": side,
                "__opacity": 1, "__pxTotalOffsetX": shift, "__pxTotalOffsetY": shift, "iid": iid(&owner, layer_uid as usize),
                "levelId": uid, "layerDefUid": layer_uid, "pxOffsetX": 0, "pxOffsetY": 0, "visible": true, "optionalRules": [],
                "seed": 0, "intGridCsv": [], "autoLayerTiles": [], "gridTiles": [], "entityInstances": [],
            });
            merged(
                common,
                match sort {
                    Sort::Entities => json!({"entityInstances": std::mem::take(&mut entities)}),
                    Sort::IntGrid => {
                        json!({"intGridCsv": Vec::from_iter(tiles.iter().map(|(_, tile)| schematic::id_of(tile)))})
                    }
                    Sort::Art(layer) => json!({
                        "gridTiles": Vec::from_iter(tiles.iter().filter_map(|(at, _)| baked(layer, at))),
                        "__tilesetDefUid": TILE_SET_UID, "__tilesetRelPath": Companion::of_art(&self.set.name, &self.set.image).name,
                    }),
                },
            )
        };
        let layers = Vec::from_iter((FIRST_LAYER_UID..).zip(LAYERS).map(layer));
        json!({
            "identifier": name, "iid": iid(&owner, 0), "uid": uid, "worldX": -1, "worldY": -1, "worldDepth": 0,
            "pxWid": u32::from(tiles.width()) * side, "pxHei": u32::from(tiles.height()) * side, "__bgColor": BACKGROUND,
            "useAutoIdentifier": false, "bgPivotX": 0.5, "bgPivotY": 0.5, "__smartColor": "#ADADB5", "__neighbours": [],
            "fieldInstances": self.level_fields.instances(&dungeon.properties, Some(exported::rest_of(level)), &mut self.next_uid),
            "layerInstances": layers,
        })
    }

    fn shift_of(&self, sort: Sort) -> u32 {
        if let Sort::Art(layer) = sort { self.set.tiling().shift_of(layer, self.set.grid.side) } else { 0 }
    }

    fn entity(&mut self, Entity { mark, class, name, properties, rest }: Entity, iid: String) -> Value {
        let (key, side) = ([class, name].map(str::to_owned), self.set.grid.side);
        let index = self.entities.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            let definition = EntityDefinition {
                uid: self.next_uid,
                identifier: free_identifier(name, |name| {
                    self.entities.iter().any(|(_, other)| other.identifier == name)
                }),
                tags: Vec::from_iter(CLASS_TAGS.contains(&class).then(|| class.to_owned())),
                colour: hex(mark.colour),
                sprite: self.stamps.of(&mark),
                fields: Fields::default(),
            };
            self.next_uid += 1;
            self.entities.push((key, definition));
            self.entities.len() - 1
        });
        let (tile, definition) = (self.sprite_rectangle(index), &mut self.entities[index].1);
        let mut fields = definition.fields.instances(&properties, rest, &mut self.next_uid);
        fields.extend(
            (definition.identifier != name)
                .then(|| definition.fields.instance(NAME_FIELD, json!(name), &mut self.next_uid)),
        );
        json!({
            "__identifier": definition.identifier, "__grid": [mark.at.x, mark.at.y], "__pivot": [0, 0], "__tags": definition.tags,
            "__tile": tile, "__smartColor": definition.colour, "iid": iid, "width": side, "height": side, "defUid": definition.uid,
            "px": ([mark.at.x, mark.at.y].map(|cell| u32::from(cell) * side)), "fieldInstances": fields,
        })
    }

    fn sprite_corner(&self, index: usize) -> [u32; 2] {
        [index as u32 % SPRITE_COLUMNS, index as u32 / SPRITE_COLUMNS].map(|cell| cell * self.set.grid.side)
    }

    fn sprite_rectangle(&self, index: usize) -> Value {
        let ([x, y], side) = (self.sprite_corner(index), self.set.grid.side);
        json!({"tilesetUid": SPRITES_UID, "x": x, "y": y, "w": side, "h": side})
    }

    fn sprite_sheet(&self) -> Image {
        let side = self.set.grid.side;
        let mut sheet = blank(SPRITE_COLUMNS * side, (self.entities.len() as u32).div_ceil(SPRITE_COLUMNS) * side);
        for (index, (_, EntityDefinition { sprite, .. })) in self.entities.iter().enumerate() {
            let (size, corner) = (pixels::fitted(sprite.size(), side), self.sprite_corner(index));
            let corner = [0, 1].map(|axis| (corner[axis] + (side - size[axis]) / 2) as i32);
            pixels::blend(&mut sheet, &pixels::resized(sprite.pixmap(), size), corner);
        }
        Image::of(sheet)
    }

    fn entity_definition(&self, index: usize) -> Value {
        let (EntityDefinition { uid, identifier, tags, colour, fields, .. }, side) =
            (&self.entities[index].1, self.set.grid.side);
        json!({
            "identifier": identifier, "uid": uid, "tags": tags, "exportToToc": false, "allowOutOfBounds": false, "width": side,
            "height": side, "resizableX": false, "resizableY": false, "keepAspectRatio": false, "tileOpacity": 1, "fillOpacity": 0,
            "lineOpacity": 0, "hollow": false, "color": colour, "renderMode": "Tile", "showName": false, "tilesetId": SPRITES_UID,
            "tileRenderMode": "FitInside", "tileRect": self.sprite_rectangle(index), "nineSliceBorders": [], "maxCount": 0,
            "limitScope": "PerLevel", "limitBehavior": "MoveLastOne", "pivotX": 0, "pivotY": 0, "fieldDefs": fields.definitions(),
        })
    }

    fn layer_definition(&self, uid: u32, sort: Sort) -> Value {
        let ([name, kind], shift) = (sort.name_and_type(), self.shift_of(sort));
        let value = |tile: Tile| {
            let id = schematic::id_of(tile);
            json!({"value": id, "identifier": schematic::CLASSES[id as usize - 1], "color": hex(tile_colour(tile, &Palette::DARK)), "groupUid": 0})
        };
        let values = Vec::from_iter(
            [Tile::Wall, Tile::Floor, Tile::Door].map(value).into_iter().filter(|_| matches!(sort, Sort::IntGrid)),
        );
        json!({
            "__type": kind, "type": kind, "identifier": name, "uid": uid, "gridSize": self.set.grid.side, "guideGridWid": 0,
            "guideGridHei": 0, "displayOpacity": 1, "inactiveOpacity": 1, "hideInList": false, "hideFieldsWhenInactive": true,
            "canSelectWhenInactive": true, "renderInWorldView": true, "pxOffsetX": shift, "pxOffsetY": shift, "parallaxFactorX": 0,
            "parallaxFactorY": 0, "parallaxScaling": true, "requiredTags": [], "excludedTags": [], "uiFilterTags": [],
            "useAsyncRender": false, "intGridValues": values, "intGridValuesGroups": [], "autoRuleGroups": [], "tilePivotX": 0,
            "tilePivotY": 0, "tilesetDefUid": matches!(sort, Sort::Art(_)).then_some(TILE_SET_UID),
        })
    }
}

fn tile_set_definition(uid: u32, name: &str, file: &Companion, set: &TileSet) -> Value {
    let ([width, height], grid) = (set.image.size(), set.grid);
    json!({
        "__cWid": set.columns(), "__cHei": set.tile_count() / set.columns().max(1), "identifier": name, "uid": uid, "relPath": file.name,
        "pxWid": width, "pxHei": height, "tileGridSize": grid.side, "spacing": grid.spacing, "padding": grid.margin, "tags": [],
        "enumTags": [], "customData": [], "savedSelections": [],
    })
}
