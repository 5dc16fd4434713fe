//! The C interface. Each function checks its arguments, and passes the call on to `levelwright-embed`.
//!
//! A function is `unsafe` for one reason, which the header states: a pointer must be null or valid.

#![expect(clippy::missing_safety_doc, unsafe_op_in_unsafe_fn, reason = "each function only hands its pointers on")]

mod arguments;
mod status;
/// cbindgen:ignore
#[cfg(target_family = "wasm")]
mod wasm;

use std::ffi::{CString, c_char};

use levelwright_embed::{LiveDirector, Pack, Recipe, director, pack, recipe};

use self::arguments::{LwFile, fill, given, items, json_or_null, text};
use self::status::{Failure, LwStatus, guarded};

/// All that a designer exported.
pub struct LwPack(Pack);

/// What levels are generated from. It does not depend on the pack that it came from.
pub struct LwRecipe(Recipe);

/// Picks levels from a pool, and can adapt to a player.
pub struct LwDirector(LiveDirector);

/// Returns the message of this thread's last failure. It lasts until the next one, and must not be freed.
#[unsafe(no_mangle)]
pub extern "C" fn lw_last_error() -> *const c_char {
    status::last_message()
}

/// Lists the paths that lw_pack_load needs beside `pack.ron`, given the bytes of that file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_pack_paths(manifest: *const u8, length: usize, json: *mut *mut c_char) -> LwStatus {
    fill(json, || answer(pack::paths(items("manifest", manifest, length)?)))
}

/// Loads a pack from `pack.ron` and the files that lw_pack_paths lists. It keeps no pointer to them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_pack_load(files: *const LwFile, count: usize, pack: *mut *mut LwPack) -> LwStatus {
    fill(pack, || {
        let files = items("files", files, count)?.iter().map(|file| file.read()).collect::<Result<_, _>>()?;
        Ok(object(LwPack(pack::load(&files)?)))
    })
}

/// Lists the pack's levels, recipes, tables, campaigns and sprites.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_pack_contents(pack: Option<&LwPack>, json: *mut *mut c_char) -> LwStatus {
    fill(json, || answer(Ok(pack::contents(&given("pack", pack)?.0))))
}

/// Reads a kept level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_pack_level(
    pack: Option<&LwPack>,
    name_or_id: *const c_char,
    json: *mut *mut c_char,
) -> LwStatus {
    fill(json, || answer(pack::level(&given("pack", pack)?.0, text("name_or_id", name_or_id)?)))
}

/// Builds a stage of the campaign that belongs to the recipe of this name. Stages count from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_pack_stage(
    pack: Option<&LwPack>,
    campaign: *const c_char,
    index: u32,
    json: *mut *mut c_char,
) -> LwStatus {
    fill(json, || answer(pack::stage(&given("pack", pack)?.0, text("campaign", campaign)?, index)))
}

/// Picks the tile of each cell of a dungeon from the pack's tile set. The answer is `null` if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_pack_tiles(
    pack: Option<&LwPack>,
    level_json: *const c_char,
    json: *mut *mut c_char,
) -> LwStatus {
    fill(json, || answer(pack::tiles(&given("pack", pack)?.0, text("level_json", level_json)?)))
}

/// Makes a copy of one of the pack's recipes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_pack_recipe(
    pack: Option<&LwPack>,
    name: *const c_char,
    recipe: *mut *mut LwRecipe,
) -> LwStatus {
    fill(recipe, || Ok(object(LwRecipe(given("pack", pack)?.0.recipe(text("name", name)?)?.clone()))))
}

/// Loads a recipe from the bytes of its RON file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_load(ron: *const u8, length: usize, recipe: *mut *mut LwRecipe) -> LwStatus {
    fill(recipe, || Ok(object(LwRecipe(Recipe::from_ron(items("ron", ron, length)?)?))))
}

/// Lists a recipe's parameters, with their limits and ranges.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_parameters(recipe: Option<&LwRecipe>, json: *mut *mut c_char) -> LwStatus {
    fill(json, || answer(Ok(recipe::parameters(&given("recipe", recipe)?.0))))
}

/// Reads one of a recipe's tables.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_table(
    recipe: Option<&LwRecipe>,
    key: *const c_char,
    json: *mut *mut c_char,
) -> LwStatus {
    fill(json, || answer(recipe::table(&given("recipe", recipe)?.0, text("key", key)?)))
}

/// Sets a parameter or a table's cell to a value such as `12`, or to a range such as `30..60`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_set(
    recipe: Option<&mut LwRecipe>,
    key: *const c_char,
    value: *const c_char,
) -> LwStatus {
    guarded(|| Ok(given("recipe", recipe)?.0.set(text("key", key)?, text("value", value)?)?))
}

/// Generates a level. The same recipe and seed always give the same one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_generate(recipe: Option<&LwRecipe>, seed: u32, json: *mut *mut c_char) -> LwStatus {
    fill(json, || answer(recipe::generate(&given("recipe", recipe)?.0, seed)))
}

/// Asks for the wave that answers a situation such as `{"wave": 12, "towers": {"cannon": 6}}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_next_wave(
    recipe: Option<&LwRecipe>,
    situation_json: *const c_char,
    seed: u32,
    json: *mut *mut c_char,
) -> LwStatus {
    fill(json, || answer(recipe::next_wave(&given("recipe", recipe)?.0, text("situation_json", situation_json)?, seed)))
}

/// Asks for the next encounter. The logs are optional at the start, and after that come from the last answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_recipe_next_encounter(
    recipe: Option<&LwRecipe>,
    logs_json: *const c_char,
    seed: u32,
    json: *mut *mut c_char,
) -> LwStatus {
    fill(json, || {
        answer(recipe::next_encounter(&given("recipe", recipe)?.0, json_or_null("logs_json", logs_json)?, seed))
    })
}

/// Creates a director for a copy of a recipe. The options, such as `{"bot": "novice"}`, are optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_director_new(
    recipe: Option<&LwRecipe>,
    options_json: *const c_char,
    director: *mut *mut LwDirector,
) -> LwStatus {
    fill(director, || {
        Ok(object(LwDirector(director::new(&given("recipe", recipe)?.0, json_or_null("options_json", options_json)?)?)))
    })
}

/// Picks a level for an aim such as `intensity=high` or `novice.deaths=3`. It may take some tenths of a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_director_generate(
    director: Option<&LwDirector>,
    aim: *const c_char,
    seed: u32,
    json: *mut *mut c_char,
) -> LwStatus {
    fill(json, || answer(director::generate(&given("director", director)?.0, text("aim", aim)?, seed)))
}

/// Takes in the player's results on a level, such as `{"completed": true}`, and gives the bots that they resemble.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_director_observe(
    director: Option<&mut LwDirector>,
    level_json: *const c_char,
    results_json: *const c_char,
    json: *mut *mut c_char,
) -> LwStatus {
    fill(json, || {
        let (level, results) = (text("level_json", level_json)?, text("results_json", results_json)?);
        answer(director::observe(&mut given("director", director)?.0, level, results))
    })
}

/// Frees an answer. Like the other three, it does nothing with NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_json_free(json: *mut c_char) {
    if !json.is_null() {
        drop(CString::from_raw(json));
    }
}

/// Frees a pack.
#[unsafe(no_mangle)]
pub extern "C" fn lw_pack_free(pack: Option<Box<LwPack>>) {
    drop(pack);
}

/// Frees a recipe.
#[unsafe(no_mangle)]
pub extern "C" fn lw_recipe_free(recipe: Option<Box<LwRecipe>>) {
    drop(recipe);
}

/// Frees a director.
#[unsafe(no_mangle)]
pub extern "C" fn lw_director_free(director: Option<Box<LwDirector>>) {
    drop(director);
}

fn answer(json: Result<String, levelwright_embed::Error>) -> Result<*mut c_char, Failure> {
    Ok(CString::new(json?).expect("JSON escapes a zero byte").into_raw())
}

fn object<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

#[test]
fn the_generated_header_is_that_of_the_functions() {
    let (folder, mut text) = (std::path::Path::new(env!("CARGO_MANIFEST_DIR")), Vec::new());
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut text);
    let path = folder.join("include/levelwright.h");
    if std::env::var_os("LEVELWRIGHT_BLESS").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(std::fs::read(path).unwrap() == text, "the header is out of date: run this test with LEVELWRIGHT_BLESS=1");
}
