//! The files that a project's pack consists of. Their bytes follow from the project alone.

use std::collections::BTreeSet;

use levelwright_core::Cancel;
use levelwright_core::files::header::FORMAT;
use levelwright_core::files::text::{pretty_ron, ron_options};
use levelwright_runtime::art::ART;
use levelwright_runtime::files::table::TableFile;
use levelwright_runtime::pack::CampaignFile;
use levelwright_runtime::pack::manifest::{Entry, Manifest, Part, checksum};
use levelwright_runtime::{Kind, Level, Plan, Recipe};
use levelwright_schemas::SCHEMAS;
use rayon::prelude::*;
use serde::Serialize;

use super::vectors;
use crate::art::Art;
use crate::files::{Companion, Encoded, LevelFormat, file_stem};
use crate::picture::{self, Palette};
use crate::project::{PackSettings, Project, RecipeSlot};

const LEVELS: &str = "levels";
const PREVIEW_PIXELS: u32 = 384;

pub(super) struct File {
    pub entry: Entry,
    pub bytes: Vec<u8>,
}

impl File {
    fn of_image(Companion { name, image }: &Companion) -> Self {
        Self::new(format!("{LEVELS}/{name}"), Part::Other, None, image.png())
    }

    fn new(path: String, holds: Part, owner: Option<(Kind, &str)>, bytes: impl Into<Vec<u8>>) -> Self {
        let (bytes, name) = (bytes.into(), owner.map_or("", |(_, name)| name).to_owned());
        let kind = owner.map(|(kind, _)| kind);
        Self { entry: Entry { path, holds, kind, id: None, name, sha256: checksum(&bytes) }, bytes }
    }
}

/// Lists the files. `only_ron` keeps just those that show what has changed. If cancelled, it leaves levels out.
pub(super) fn files(project: &Project, only_ron: bool, cancel: &Cancel) -> Vec<File> {
    let plain = PackSettings::default();
    let settings = if only_ron { &plain } else { &*project.pack };
    let levels = project.kept.levels().par_iter().filter(|level| project.ships(level) && !cancel.is_cancelled());
    let (art, shipped) =
        (&*project.art, levels.map(|level| (project.shipped(level), file_stem(level))).collect::<Vec<_>>());
    let each = shipped.par_iter().filter(|_| !cancel.is_cancelled());
    let mut files: Vec<File> =
        each.flat_map_iter(|(level, stem)| of_level(level, stem, art, settings, !only_ron)).collect();
    files.extend(project.slots.iter().filter(|slot| slot.is_ticked).flat_map(|slot| of_slot(slot, settings.json)));
    let planned = project.slots.iter().filter(|slot| project.ships_campaign(slot));
    files.extend(planned.flat_map(|slot| of_campaign(project, slot, settings, cancel)));
    if !art.is_empty() {
        let (index, images) = art.for_pack(LEVELS);
        files.push(File::new(ART.to_owned(), Part::Other, None, pretty_ron(&index, 3)));
        files.extend(settings.json.then(|| File::new("art.json".to_owned(), Part::Other, None, json(&index))));
        files.extend(images.iter().filter(|_| !only_ron).map(File::of_image));
    }
    if only_ron {
        return files;
    }
    let dungeons = shipped.iter().map(|(level, _)| level).filter(|_| settings.maps && !cancel.is_cancelled());
    if let Some(Encoded { bytes, companions }) = LevelFormat::ldtk_project(dungeons, art) {
        files.push(File::new(format!("{LEVELS}/dungeons.ldtk"), Part::Other, None, bytes));
        files.extend(companions.iter().map(File::of_image));
    }
    // Many maps refer to the same image.
    let mut paths = BTreeSet::new();
    files.retain(|file| paths.insert(file.entry.path.clone()));
    // Git would otherwise change the line ends on some systems, and with them the checksums.
    files.push(File::new(".gitattributes".to_owned(), Part::Other, None, "* -text\n"));
    if settings.json {
        files.extend(SCHEMAS.iter().map(|&(path, text)| File::new(path.to_owned(), Part::Schema, None, text)));
        let listed = files.iter().map(|file| &file.entry).filter(|entry| !entry.path.ends_with(".ron"));
        files.push(File::new("pack.json".to_owned(), Part::Other, None, json(&manifest(settings, listed))));
    }
    files
}

pub(super) fn manifest<'a>(settings: &PackSettings, files: impl Iterator<Item = &'a Entry>) -> Manifest {
    Manifest {
        format: FORMAT,
        name: settings.name.clone(),
        version: settings.version.clone(),
        files: files.cloned().collect(),
    }
}

fn of_level(level: &Level, stem: &str, art: &Art, settings: &PackSettings, has_preview: bool) -> Vec<File> {
    let file = |format: LevelFormat, holds, bytes: Vec<u8>| {
        let path = format!("{LEVELS}/{stem}.{}", format.extension());
        let mut file = File::new(path, holds, Some((level.kind, &level.name)), bytes);
        file.entry.id = Some(level.id);
        file
    };
    let wanted = [
        (LevelFormat::Ron, Part::Level, true),
        (LevelFormat::Json, Part::Level, settings.json),
        (LevelFormat::Tmx, Part::Map, settings.maps),
        (LevelFormat::Glb, Part::Map, settings.maps),
    ];
    let wanted = wanted.into_iter().filter(|&(format, _, is_wanted)| is_wanted && format.suits(level.kind));
    let files = wanted.flat_map(|(format, holds, _)| {
        let Encoded { bytes, companions } = format.encode(level, art).expect("the format suits it");
        [file(format, holds, bytes)].into_iter().chain(Vec::from_iter(companions.iter().map(File::of_image)))
    });
    let preview = has_preview.then(|| picture::quick_png(picture::draw(level, art, &Palette::DARK, PREVIEW_PIXELS)));
    files.chain(preview.map(|png| file(LevelFormat::Png, Part::Preview, png))).collect()
}

fn of_campaign(project: &Project, slot: &RecipeSlot, settings: &PackSettings, cancel: &Cancel) -> Vec<File> {
    let guns =
        project.guns_of(&slot.campaign).filter(|guns| guns.is_ticked).map(|guns| guns.name.clone()).unwrap_or_default();
    // The review names a campaign that cannot be built, which ships as a plan only if faults are allowed.
    let plan = Plan { guns, ..project.shipped_plan(slot, cancel).unwrap_or_else(|_| Plan::clone(&slot.campaign)) };
    let (locked, mut files) = (Vec::from_iter(plan.locked_levels().filter(|_| settings.maps)), Vec::new());
    for (nth, (stage, level)) in locked.chunk_by(|a, b| a.0 == b.0).flat_map(|offers| (1..).zip(offers)) {
        // A kept level may have changed since it was locked, so these maps are named by their stages and not by ids.
        let stem = format!("{}-stage-{}-{nth}", stem_of(slot), stage + 1);
        files.extend(
            of_level(level, &stem, &project.art, settings, false)
                .into_iter()
                .filter(|file| file.entry.holds != Part::Level),
        );
    }
    let (file, owner) =
        (CampaignFile { format: FORMAT, campaign: plan }, Some((slot.recipe.kind(), slot.name.as_str())));
    let texts = [("ron", Some(pretty_ron(&file, 3))), ("json", settings.json.then(|| json(&file)))];
    let path = |extension| format!("campaigns/{}.{extension}", stem_of(slot));
    files.extend(
        texts
            .into_iter()
            .filter_map(|(extension, text)| Some(File::new(path(extension), Part::Campaign, owner, text?))),
    );
    files
}

fn of_slot(slot: &RecipeSlot, has_json: bool) -> Vec<File> {
    let (recipe, stem, mut files) = (&slot.recipe, stem_of(slot), Vec::new());
    let owner = Some((recipe.kind(), slot.name.as_str()));
    let mut add = |path: String, holds: Part, ron: Option<String>, as_json: &dyn Fn(&str) -> String| {
        let text = has_json.then(|| as_json(ron.as_deref().unwrap_or_default()));
        files.extend(ron.map(|ron| File::new(format!("{path}.ron"), holds, owner, ron)));
        files.extend(text.map(|text| File::new(format!("{path}.json"), holds, owner, text)));
    };
    add(format!("recipes/{stem}"), Part::Recipe, Some(recipe.to_ron()), &|ron| recipe_json(recipe, ron));
    for table in recipe.tables().iter() {
        let file = TableFile { kind: recipe.kind(), table: table.clone() };
        add(format!("tables/{stem}/{}", table.schema.key), Part::Table, Some(file.to_ron()), &|_| {
            file.to_json() + "\n"
        });
    }
    let (model, tests) = (format!("directors/{stem}"), format!("directors/{stem}.vectors"));
    if let Some(director) = recipe.director() {
        add(model, Part::Director, Some(director.to_ron()), &|_| json(&*director.0));
        add(tests, Part::Vectors, None, &|_| json(&vectors::of_director(director)));
    } else if let Some(director) = recipe.wave_director() {
        add(model, Part::WaveDirector, Some(director.to_ron()), &|_| json(&*director.0));
        add(tests, Part::Vectors, None, &|_| json(&vectors::of_wave_director(director)));
    }
    files
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our files are plain data") + "\n"
}

/// Untyped RON has lost the names of a tree's nodes, so the models are written from their types.
fn recipe_json(recipe: &Recipe, ron: &str) -> String {
    let mut fields: serde_json::Value = ron_options().from_str(ron).expect("it was just written as RON");
    let director = recipe.director().map(|director| serde_json::json!(*director.0));
    for (key, model) in
        [("director", director), ("rating", recipe.rating_model().map(|model| serde_json::json!(**model)))]
    {
        if let Some((field, model)) = fields.get_mut(key).zip(model) {
            *field = model;
        }
    }
    json(&fields)
}

/// Returns a portable file stem that is unique to the name. The kind comes first, so it is never a device's name.
fn stem_of(slot: &RecipeSlot) -> String {
    let name = slot.name.to_ascii_lowercase();
    let words: Vec<&str> =
        name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let (mut slug, kind) = (words.join("-"), slot.recipe.kind().name());
    slug.truncate(40);
    match slug.replace('-', " ") == name && !slug.is_empty() {
        true => format!("{kind}-{slug}"),
        false => format!("{kind}-{slug}_{}", &checksum(name.as_bytes())[..8]),
    }
}
