//! Loads the recipe that the RECIPE argument names, and applies its flags.

use std::path::Path;
use std::sync::Arc;

use levelwright_core::{Error, Problem, find_name};
use levelwright_rpg::NpcInputs;
use levelwright_rpg::files::errors_of;
use levelwright_runtime::{Formulas, Kind, Level, MetricFormula, RatingModel, Recipe};
use levelwright_shooter::director::Director;
use levelwright_tools::directing;
use levelwright_tools::explore::tune::Target;
use levelwright_tools::files::grammar_folder::GrammarFile;
use levelwright_tools::files::{self, Opened, Overwrite, SaveError, WantedTable};
use levelwright_tools::project::{KnownLevels, OpenedProject, Project, RecipeSlot};
use levelwright_tools::sheet::{SheetFile, SheetOptions};

use super::args::{Assignment, RecipeArgs};
use super::{log, own_files, run};

/// Opens a preset or a file. A preset takes precedence over a file of the same name.
pub(crate) fn open(path: &Path) -> Result<Opened, Error> {
    let name = path.to_string_lossy();
    match is_preset(path) || (path.extension().is_none() && !path.exists()) {
        true => Recipe::preset(&name).map(Opened::Recipe),
        false => open_file(path),
    }
}

/// Opens a spreadsheet as the flags say, and a project with the latest of the files that it follows.
pub(crate) fn open_file(path: &Path) -> Result<Opened, Error> {
    if SheetFile::is_named_like_one(path) && GrammarFile::open(path).is_none() {
        return own_files::sheet(path).map(Opened::Sheet);
    }
    let mut opened = files::open(path)?;
    if let Opened::Project(opened) = &mut opened {
        own_files::follow(&mut opened.project);
    }
    Ok(opened)
}

pub(crate) fn is_preset(path: &Path) -> bool {
    find_name("preset", &path.to_string_lossy(), Recipe::preset_names()).is_ok()
}

/// Opens a project, and warns about each file in its folder that was not read.
pub(crate) fn open_whole_project(path: &Path) -> Result<OpenedProject, Error> {
    match open_file(path)? {
        Opened::Project(opened) => {
            let missing = opened.on_disk.missing_folder();
            opened.skipped.iter().chain(&missing).for_each(|error| log(format_args!("warning: {error}")));
            Ok(*opened)
        }
        other => Err(Error::invalid(format!("this is a {}, where a project is needed", other.noun())).in_file(path)),
    }
}

pub(crate) fn save_project(OpenedProject { project, open, on_disk, .. }: &OpenedProject) -> Result<(), Error> {
    on_disk.save(project, *open, Overwrite::OnlyOurs).map(drop).map_err(|error| match error {
        SaveError::Failed(error) => error,
        SaveError::WouldOverwrite(paths) => {
            Error::invalid("nothing was written, since this file changed meanwhile").in_file(&paths[0])
        }
    })
}

pub(crate) fn open_project(path: &Path) -> Result<Project, Error> {
    Ok(open_whole_project(path)?.project)
}

pub(crate) enum Model {
    Director(Director),
    Rating(Arc<RatingModel>),
}

impl Model {
    pub fn load(path: &Path) -> Result<Self, Error> {
        match files::open(path)? {
            Opened::Director(director) => Ok(Self::Director(director)),
            Opened::RatingModel(model) => Ok(Self::Rating(model)),
            Opened::WaveDirector(_) => {
                Err(Error::invalid("a wave director answers towers, not rows: use `wave --model`").in_file(path))
            }
            other => Err(Error::invalid(format!("this is a {}, where a model is needed", other.noun())).in_file(path)),
        }
    }
}

/// What a command asks of a recipe. A program that it needs is started, and taken as it is now.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Needs {
    Nothing,
    Levels,
    #[default]
    Plays,
}

impl RecipeArgs {
    pub fn needing(&self, needs: Needs) -> Self {
        Self { needs, ..self.clone() }
    }

    /// Returns the recipe with the current description of its program, if the command needs that program.
    pub fn current(&self, mut recipe: Recipe) -> Result<Recipe, Error> {
        let is_replaced = self.simulator.is_some() && recipe.simulator().is_some();
        if !is_replaced && (self.needs == Needs::Plays || self.needs == Needs::Levels && recipe.draws_with_program()) {
            run::bring_up_to_date(&mut recipe, run::cancel())?;
        }
        Ok(recipe)
    }

    /// Loads the recipe and applies every flag. `seed` draws the layer to lock.
    pub fn load(&self, seed: u32) -> Result<Recipe, Error> {
        let recipe = self.load_quietly(seed)?;
        if let Some(warning) = recipe.wave_director().and_then(|_| recipe.stale_director_warning()) {
            log(format_args!("warning: {warning}"));
        }
        Ok(recipe)
    }

    /// Works like [`Self::load`], for a command that trains a stale director again by itself.
    pub fn load_quietly(&self, seed: u32) -> Result<Recipe, Error> {
        self.apply(self.recipe_in(open(&self.recipe)?, &self.recipe, "")?, seed)
    }

    /// Returns the targets that were typed, or else those that the project has saved for the recipe.
    pub fn targets(&self, typed: &[String]) -> Result<Vec<Target>, Error> {
        match open(&self.recipe)? {
            Opened::Project(opened) if typed.is_empty() => Ok(self.pick(&opened.project, "")?.goal.targets.clone()),
            _ => typed.iter().map(|text| Ok(Target::try_from(text.clone())?)).collect(),
        }
    }

    /// Returns the formulas that the flags add.
    fn formulas(&self) -> Result<Formulas, Error> {
        let metric = |typed: &String| {
            let form = || {
                Error::invalid(format!("`--metric {typed}` needs a name and a formula, as in per_room=enemies/rooms"))
            };
            typed
                .split_once('=')
                .map(|(name, text)| MetricFormula { name: name.to_owned(), text: text.to_owned() })
                .ok_or_else(form)
        };
        Ok(Formulas {
            metrics: self.metrics.iter().map(metric).collect::<Result<_, _>>()?,
            rules: self.requirements.clone(),
        })
    }

    /// Loads the recipe to train on. In a project it is the recipe called Waves, unless another is named.
    pub fn load_for_training(&self) -> Result<Recipe, Error> {
        self.apply(self.recipe_in(open(&self.recipe)?, &self.recipe, Kind::Waves.info().label)?, 0)
    }

    /// Returns the recipe that was opened from `path`. In a project it is the one that `--recipe` names, or else the
    /// one called `default_name`, or else the first.
    pub fn recipe_in(&self, opened: Opened, path: &Path, default_name: &str) -> Result<Recipe, Error> {
        let found = match (opened, &self.name) {
            (Opened::Project(opened), _) => {
                self.pick(&opened.project, default_name).map(|slot| slot.recipe.clone()).map_err(Error::from)
            }
            (Opened::Recipe(recipe), None) => Ok(recipe),
            (Opened::Grammar(GrammarFile::Grammar(rulebook)), None) => {
                errors_of(&rulebook, path).next().map_or(Ok(()), Err)?;
                let mut recipe = Recipe::new(Kind::Npc);
                recipe.change_kind_inputs::<NpcInputs>(|own| own.rulebook = rulebook).map(|()| recipe)
            }
            (Opened::Recipe(_), Some(_)) => Err(Error::invalid("--recipe picks from a project, and this is a recipe")),
            (other, _) => Err(Error::invalid(format!(
                "this is a {}, where a recipe, a project or a preset such as `{}` is needed",
                other.noun(),
                Kind::ALL[0].name()
            ))),
        };
        self.current(found.map_err(|error| error.in_file(path))?)
    }

    /// Returns the levels that the project knows, if the recipe is from one.
    pub fn known_levels(&self) -> Result<KnownLevels, Error> {
        Ok(if let Opened::Project(opened) = open(&self.recipe)? {
            KnownLevels::of(&opened.project)
        } else {
            KnownLevels::default()
        })
    }

    pub fn pick<'p>(&self, project: &'p Project, default_name: &str) -> Result<&'p RecipeSlot, Problem> {
        let names = project.slots.iter().map(|slot| slot.name.as_str());
        let fallback = project.find_slot(default_name).unwrap_or(0);
        let index = self.name.as_ref().map_or(Ok(fallback), |name| find_name("recipe", name, names))?;
        Ok(&project.slots[index])
    }

    /// Returns the choices with which the project last read a file into this table, if the recipe is from a project.
    fn remembered_options(&self, table: usize, file: &Path) -> SheetOptions {
        let Ok(Opened::Project(opened)) = open(&self.recipe) else { return SheetOptions::default() };
        let slot = self.name.as_ref().and_then(|name| opened.project.find_slot(name)).unwrap_or(0);
        opened.project.options_for(slot, table, Some(file))
    }

    pub fn apply(&self, mut recipe: Recipe, seed: u32) -> Result<Recipe, Error> {
        if let Some(path) = &self.simulator {
            let own = Self { name: None, simulator: None, ..self.clone() };
            let simulator = own.recipe_in(open(path)?, path, "")?;
            recipe.set_simulator(Some(simulator)).map_err(|error| error.in_file(path))?;
        }
        for Assignment { key, value } in super::grammar::take_inputs(&mut recipe, &self.input)? {
            let (index, path) = (recipe.tables().find_table(key)?, Path::new(value));
            let table = own_files::table(&WantedTable::of(&recipe, index), path, self.remembered_options(index, path))?;
            recipe.set_table(index, table).map_err(|error| error.in_file(path))?;
        }
        if let Some(path) = &self.gun {
            choose_gun(&mut recipe, path).map_err(|error| error.in_file(path))?;
        }
        for Assignment { key, value } in &self.set {
            recipe.set(key, value)?;
        }
        // A script that passes back all of a level's parameters is not warned about the unused ones.
        let idle = self
            .set
            .iter()
            .filter_map(|set| recipe.why_unused(&set.key).filter(|_| self.set.len() < recipe.schema().params.len()));
        recipe.schema().advice.iter().cloned().chain(idle).for_each(|advice| log(format_args!("warning: {advice}")));
        // A model may read a formula, and a formula a model's prediction, so the formulas are checked after the models.
        let formulas = self.formulas()?;
        let has_formulas = !formulas.is_empty();
        if has_formulas {
            recipe.add_formulas(formulas)?;
        }
        for path in &self.model {
            let used = match files::open(path)? {
                Opened::Director(director) => recipe.set_director(director),
                Opened::RatingModel(model) => recipe.set_rating_model(Some(model)),
                Opened::WaveDirector(director) => recipe.set_wave_director(director),
                other => Err(Error::invalid(format!("this is a {}, where a model is needed", other.noun()))),
            };
            used.map_err(|error| error.in_file(path))?;
        }
        if has_formulas {
            recipe.validate_formulas()?;
        }
        if let Some(layer) = &self.lock_layer {
            let layer = recipe.schema().find_layer(layer)?;
            recipe.lock_layer(layer, &recipe.values_of(&generate(&recipe, seed)?));
        }
        Ok(recipe)
    }
}

/// Draws a level as part of the command's run.
pub(crate) fn generate(recipe: &Recipe, seed: u32) -> Result<Level, Error> {
    recipe.roll(seed, run::cancel()).level
}

fn choose_gun(recipe: &mut Recipe, path: &Path) -> Result<(), Error> {
    let level = Level::load(path)?.with_kept_name().into_owned();
    let not_a_gun = || Error::invalid(format!("this is a {}, where --gun needs a gun", level.kind.name()));
    if recipe.tables().find_table("guns").is_err() {
        return Err(Error::invalid(format!("a {} recipe has no player to hold it", recipe.kind().name())));
    }
    *recipe = directing::equipped(recipe, Some(level.content.as_gun().ok_or_else(not_a_gun)?))?;
    Ok(())
}
