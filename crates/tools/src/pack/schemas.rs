//! `LEVELWRIGHT_BLESS=1 cargo test --workspace generated` rewrites `schemas/`.

use std::collections::BTreeSet;

use levelwright_core::files::range::WrittenRange;
use levelwright_core::files::rows::WrittenRows;
use levelwright_core::generated::assert_committed;
use levelwright_core::{Named, ParamValue};
use levelwright_platformer::Platformer;
use levelwright_rpg::files::WrittenGrammar;
use levelwright_rpg::{Encounter, Logs};
use levelwright_runtime::art::PackArt;
use levelwright_runtime::files::level::LevelFile;
use levelwright_runtime::files::table::Fields;
use levelwright_runtime::pack::CampaignFile;
use levelwright_runtime::pack::manifest::Manifest;
use levelwright_runtime::{Kind, RatingModel};
use levelwright_shooter::director;
use levelwright_shooter::dungeon::{Dungeon, Patch, Piece};
use levelwright_shooter::gun::Gun;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RestrictFormats;
use serde::Serialize;

use super::vectors;

#[test]
fn the_generated_schemas_are_those_of_the_types() {
    let schemas = [
        of::<PackArt>("A pack's art"),
        of::<CampaignFile>("A campaign"),
        of::<director::Model>("An intensity director"),
        of::<Vec<vectors::Intensity>>("An intensity director's test vectors"),
        of::<LevelFile<Dungeon>>("A dungeon"),
        of::<LevelFile<levelwright_external::External>>("A level of an outside program"),
        of::<LevelFile<Dungeon>>("A dungeon from a flow graph"),
        of::<LevelFile<Gun>>("A gun"),
        of::<LevelFile<Encounter>>("An encounter"),
        of::<LevelFile<Platformer>>("A platformer level"),
        of::<LevelFile<Dungeon>>("A dungeon of evolved rooms"),
        of::<LevelFile<levelwright_defence::Schedule>>("A schedule of waves"),
        of::<Manifest>("A pack's manifest"),
        of::<RecipeFile>("A recipe"),
        of::<Fields<WrittenRows>>("A table"),
        of::<levelwright_defence::Model>("A wave director"),
        of::<Vec<vectors::Priorities>>("A wave director's test vectors"),
    ];
    assert_eq!(schemas.len(), levelwright_schemas::SCHEMAS.len());
    levelwright_schemas::SCHEMAS.iter().zip(schemas).for_each(|((path, _), text)| assert_committed(path, &text));
}

#[test]
fn the_recipe_schema_has_every_field_that_a_recipe_file_can_have() {
    let schema: serde_json::Value = serde_json::from_str(&of::<RecipeFile>("")).unwrap();
    let described: BTreeSet<&str> = schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
    let is_for_projects = |field: &&str| ["overrides", "without"].contains(field);
    let fields = levelwright_runtime::files::recipe::FIELDS.iter().copied().filter(|field| !is_for_projects(field));
    assert_eq!(described, fields.collect());
}

/// Draft 7, which most code generators read.
fn of<T: JsonSchema>(title: &str) -> String {
    // Formats such as `uint32` are no part of the standard, and Ajv refuses a schema that has them.
    let mut schema = SchemaSettings::draft07()
        .with_transform(RestrictFormats::default())
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>();
    schema.insert("title".to_owned(), title.into());
    serde_json::to_string_pretty(&schema).unwrap() + "\n"
}

#[derive(Serialize, JsonSchema)]
#[serde(rename = "WrittenRecipe")]
struct RecipeFile<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<u64>,
    kind: Kind,
    #[serde(skip_serializing_if = "str::is_empty")]
    about: &'a str,
    #[serde(skip_serializing_if = "Named::is_empty")]
    ranges: Named<WrittenRange<'a>>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    locks: Named<ParamValue>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    layer_locks: Named<ParamValue>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    tables: Named<WrittenRows<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    locked_cells: Vec<String>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    cell_ranges: Named<WrittenRange<'a>>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    metrics: Named<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    require: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    simulator: Option<Box<RecipeFile<'a>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    command: Vec<String>,
    #[serde(skip_serializing_if = "str::is_empty")]
    folder: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeatable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<serde_json::Map<String, serde_json::Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pins: Option<Pins>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pieces: Vec<Piece>,
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<levelwright_shooter::flow::Graph>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lane: Option<levelwright_defence::Lane>,
    #[serde(skip_serializing_if = "Option::is_none")]
    curves: Option<levelwright_defence::Curves>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wave_director: Option<levelwright_defence::WrittenWaveDirector<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    logs: Option<Logs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grammar: Option<WrittenGrammar<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    director: Option<director::Model>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rating: Option<RatingModel>,
}

/// Each kind has its own sort, and sees no other.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Pins {
    Tiles(Box<Patch>),
    Rooms(Vec<levelwright_shooter::flow::RoomPin>),
    Platforms(Vec<levelwright_platformer::Pin>),
    Waves(Vec<levelwright_defence::Pin>),
    Npcs(Vec<levelwright_rpg::Pin>),
}
