//! From RECIPE and its flags to a recipe.

use std::path::Path;

use super::args::{Assignment, RecipeArgs};
use crate::catalog::{Kind, Level, Recipe};
use crate::files::project::Project;
use crate::files::{self, Opened};
use crate::games::shooter::armoury;
use crate::recipe::{Error, Problem, find_name};

/// A preset's name comes before a file's.
pub(super) fn open(path: &Path) -> Result<Opened, Error> {
    let name = path.to_string_lossy();
    let is_preset = find_name("preset", &name, Recipe::preset_names()).is_ok();
    match is_preset || (path.extension().is_none() && !path.exists()) {
        true => Recipe::preset(&name).map(Opened::Recipe),
        false => files::open(path),
    }
}

impl RecipeArgs {
    /// The recipe with every flag applied. `seed` draws the layer to lock.
    pub fn load(&self, seed: u32) -> Result<Recipe, Error> {
        self.apply(self.recipe_in(open(&self.recipe)?, &self.recipe, "")?, seed)
    }

    /// The recipe that was opened from `path`. In a project it is the one that `--recipe` names, or
    /// else the one called `likely`, or else the first.
    pub fn recipe_in(&self, opened: Opened, path: &Path, likely: &str) -> Result<Recipe, Error> {
        let found = match (opened, &self.name) {
            (Opened::Project(opened), _) => self.pick(opened.project, likely).map_err(Error::from),
            (Opened::Recipe(recipe), None) => Ok(recipe),
            (Opened::Recipe(_), Some(_)) => Err(Error::invalid("--recipe picks from a project, and this is a recipe")),
            (other, _) => Err(Error::invalid(format!(
                "this is a {}, where a recipe, a project or a preset such as `{}` is needed",
                other.noun(),
                Kind::ALL[0].name()
            ))),
        };
        found.map_err(|error| error.in_file(path))
    }

    fn pick(&self, mut project: Project, likely: &str) -> Result<Recipe, Problem> {
        let names = project.benches.iter().map(|bench| bench.name.as_str());
        let fallback = project.find_bench(likely).unwrap_or(0);
        let place = self.name.as_ref().map_or(Ok(fallback), |name| find_name("recipe", name, names))?;
        Ok(project.benches.swap_remove(place).recipe)
    }

    pub fn apply(&self, mut recipe: Recipe, seed: u32) -> Result<Recipe, Error> {
        for Assignment { key, value } in &self.input {
            let (place, path) = (recipe.inputs().find_table(key)?, Path::new(value));
            let wanted = recipe.inputs().tables[place].schema;
            let replaced = match files::open(path)? {
                Opened::Table(file) if std::ptr::eq(file.table.schema, wanted) => recipe.set_table(place, file.table),
                Opened::Table(file) => {
                    Err(Error::invalid(format!("this is the table `{}`, not `{key}`", file.table.schema.key)))
                }
                other => Err(Error::invalid(format!("this is a {}, where a table is needed", other.noun()))),
            };
            replaced.map_err(|error| error.in_file(path))?;
        }
        if let Some(path) = &self.gun {
            choose_gun(&mut recipe, path).map_err(|error| error.in_file(path))?;
        }
        for Assignment { key, value } in &self.set {
            recipe.set(key, value)?;
        }
        if let Some(layer) = &self.lock_layer {
            let layer = recipe.schema().find_layer(layer)?;
            recipe.lock_layer(layer, &recipe.values_of(&recipe.generate(seed)?));
        }
        Ok(recipe)
    }
}

fn choose_gun(recipe: &mut Recipe, path: &Path) -> Result<(), Error> {
    let level = Level::load(path)?;
    let not_a_gun = || Error::invalid(format!("this is a {}, where --gun needs a gun", level.kind.name()));
    let no_player = |_| Error::invalid(format!("a {} recipe has no player to hold it", recipe.kind().name()));
    let place = recipe.inputs().find_table(armoury::TABLE.key).map_err(no_player)?;
    let gun = level.content.as_gun().ok_or_else(not_a_gun)?;
    recipe.set_table(place, armoury::with_chosen_gun(&recipe.inputs().tables[place], Some(gun)))
}
