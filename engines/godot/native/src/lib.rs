//! The classes of the Godot addon that need the runtime. Each method passes its call on to `levelwright-embed`.

mod variants;

use std::cell::RefCell;
use std::io;

use godot::classes::FileAccess;
use godot::global::Error as GodotError;
use godot::prelude::*;
use levelwright_embed::{Error, LiveDirector, Pack, Recipe, director, pack, recipe};

use self::variants::{from_json, to_json};

struct Extension;

// SAFETY: The extension has no `unsafe` code of its own, and shares no object between threads by itself.
#[gdextension]
unsafe impl ExtensionLibrary for Extension {}

thread_local! {
    static LAST_ERROR: RefCell<String> = RefCell::default();
}

/// Reports an error as Godot does: it is logged, and the call gives nothing.
fn reported<T>(work: impl FnOnce() -> Result<T, Error>) -> Option<T> {
    let report = |error: &Error| {
        godot_error!("Levelwright: {error}");
        LAST_ERROR.set(error.to_string());
    };
    work().inspect_err(report).ok()
}

/// Turns an answer into a dictionary or an array, which is empty after an error.
fn answer<T: FromGodot + Default>(work: impl FnOnce() -> Result<String, Error>) -> T {
    reported(work).and_then(|json| from_json(&json).try_to().ok()).unwrap_or_default()
}

/// Godot's integers have 64 bits, and one that does not fit is refused so that it never stands for another.
fn whole(name: &str, number: i64) -> Result<u32, Error> {
    number.try_into().map_err(|_| Error::invalid(format!("the {name} cannot be {number}: it takes 0 to {}", u32::MAX)))
}

/// All that a designer exported. After an error a method returns null or something empty.
#[derive(GodotClass)]
#[class(no_init, tool)]
struct LevelwrightPack {
    pack: Pack,
    /// The folder that the pack was loaded from.
    #[var(no_set)]
    folder: GString,
}

#[godot_api]
impl LevelwrightPack {
    /// Loads the pack in a folder such as `res://pack`.
    #[func]
    fn open(folder: GString) -> Option<Gd<Self>> {
        let read = |path: &str| match folder.path_join(path) {
            path if FileAccess::file_exists(&path) => Ok(FileAccess::get_file_as_bytes(&path).to_vec()),
            path => Err(io::Error::new(io::ErrorKind::NotFound, format!("there is no {path}"))),
        };
        reported(|| Pack::from_files(read)).map(|pack| Gd::from_object(Self { pack, folder }))
    }

    /// Returns the message of this thread's last error, from any of Levelwright's classes.
    #[func]
    fn get_last_error() -> GString {
        LAST_ERROR.with_borrow(|message| message.into())
    }

    /// Lists the `levels`, `recipes`, `campaigns` and `sprites`.
    #[func]
    fn get_contents(&self) -> VarDictionary {
        answer(|| Ok(pack::contents(&self.pack)))
    }

    /// Reads a kept level.
    #[func]
    fn get_level(&self, name_or_id: String) -> VarDictionary {
        answer(|| pack::level(&self.pack, &name_or_id))
    }

    /// Builds a stage of the campaign that belongs to the recipe of this name. Stages count from 0.
    #[func]
    fn get_stage(&self, campaign: String, index: i64) -> VarDictionary {
        answer(|| pack::stage(&self.pack, &campaign, whole("stage", index)?))
    }

    /// Picks the tile of each of a dungeon's cells. The answer is empty if the pack has no tile set.
    #[func]
    fn get_tiles(&self, level: AnyDictionary) -> VarDictionary {
        answer(|| pack::tiles(&self.pack, &to_json(&level)?))
    }

    /// Makes a copy of one of the recipes.
    #[func]
    fn get_recipe(&self, name: String) -> Option<Gd<LevelwrightRecipe>> {
        reported(|| self.pack.recipe(&name)).map(|recipe| Gd::from_object(LevelwrightRecipe { recipe: recipe.clone() }))
    }
}

/// What levels are generated from.
#[derive(GodotClass)]
#[class(no_init, tool)]
struct LevelwrightRecipe {
    recipe: Recipe,
}

#[godot_api]
impl LevelwrightRecipe {
    /// Lists the parameters, with their limits and ranges.
    #[func]
    fn get_parameters(&self) -> VarArray {
        answer(|| Ok(recipe::parameters(&self.recipe)))
    }

    /// Reads one of the tables.
    #[func]
    fn get_table(&self, key: String) -> VarDictionary {
        answer(|| recipe::table(&self.recipe, &key))
    }

    /// Sets a parameter or a table's cell to a value, or to a range such as `"30..60"`.
    #[func]
    fn set_value(&mut self, key: String, value: Variant) -> GodotError {
        let text = value.try_to::<f64>().map_or_else(|_| value.to_string(), |number| number.to_string());
        reported(|| self.recipe.set(&key, &text)).map_or(GodotError::ERR_INVALID_PARAMETER, |()| GodotError::OK)
    }

    /// Generates a level. The same recipe and seed always give the same one.
    #[func]
    fn generate(&self, seed: i64) -> VarDictionary {
        answer(|| recipe::generate(&self.recipe, whole("seed", seed)?))
    }

    /// Asks for the wave that answers a situation such as `{"wave": 12, "towers": {"cannon": 6}}`.
    #[func]
    fn next_wave(&self, situation: AnyDictionary, seed: i64) -> VarDictionary {
        answer(|| recipe::next_wave(&self.recipe, &to_json(&situation)?, whole("seed", seed)?))
    }

    /// Asks for the next `encounter`. The logs are empty at the start, and then the last `after_win` or `after_loss`.
    #[func]
    fn next_encounter(&self, logs: AnyDictionary, seed: i64) -> VarDictionary {
        answer(|| {
            let logs = if logs.is_empty() { "null".to_owned() } else { to_json(&logs)? };
            recipe::next_encounter(&self.recipe, &logs, whole("seed", seed)?)
        })
    }

    /// Creates a director for a copy of the recipe, with options such as `{"bot": "novice"}`.
    #[func]
    fn create_director(&self, options: AnyDictionary) -> Option<Gd<LevelwrightDirector>> {
        let director = reported(|| director::new(&self.recipe, &to_json(&options)?))?;
        Some(Gd::from_object(LevelwrightDirector { director }))
    }
}

/// Picks levels from a pool, and can adapt to a player.
#[derive(GodotClass)]
#[class(no_init, tool)]
struct LevelwrightDirector {
    director: LiveDirector,
}

#[godot_api]
impl LevelwrightDirector {
    /// Picks a level for an aim such as `intensity=high`. It may take some tenths of a second, so use a thread.
    #[func]
    fn generate(&self, aim: String, seed: i64) -> VarDictionary {
        answer(|| director::generate(&self.director, &aim, whole("seed", seed)?))
    }

    /// Takes in the player's results on a level, and returns the share of each bot that they resemble.
    #[func]
    fn observe(&mut self, level: AnyDictionary, results: AnyDictionary) -> VarDictionary {
        answer(|| director::observe(&mut self.director, &to_json(&level)?, &to_json(&results)?))
    }
}
