//! Makes a recipe from a program, keeps it in step with that program, and keeps it pointing there when it is saved.

use std::path::Path;
use std::sync::Arc;

use levelwright_core::{Cancel, Error};
use levelwright_external::{Description, Program};
use levelwright_runtime::{Kind, Recipe};

use super::host::{Call, restart, site_of, working_folder};
use super::remember_consent;

/// The draws that are tried for a level to test a program with.
const TRIAL_SEEDS: u32 = 3;

pub struct Connected {
    pub recipe: Recipe,
    /// How the program's description differs from that of the earlier recipe.
    pub differences: Vec<String>,
    /// A sentence for each thing that the programmer should know.
    pub warnings: Vec<String>,
}

/// Runs a command that the user has just given, and remembers that as their consent. The ranges, locks, tables and
/// formulas of an `earlier` external recipe are carried over.
pub fn connect(program: Program, earlier: Option<&Recipe>, cancel: &Cancel) -> Result<Connected, Error> {
    remember_consent(&program)?;
    restart(&program);
    let description = current_description(&program, cancel)?;
    let mut recipe = earlier.cloned().unwrap_or_else(|| Recipe::new(Kind::External));
    let known = recipe.program().filter(|known| !known.description.name.is_empty());
    let differences = known.map(|known| known.description.differences(&description)).unwrap_or_default();
    // The trial must reach the program itself, and never the cache.
    let program = Program { description: description.clone(), is_repeatable: false, ..program };
    recipe.change_program(|own| *own = program.clone())?;

    let mut warnings: Vec<String> = recipe.formula_faults().iter().map(|fault| fault.sentence.clone()).collect();
    let first = trial(&recipe, cancel);
    // Another process answers the second time, since some languages order their sets anew in each.
    let second = first.is_ok().then(|| {
        restart(&program);
        trial(&recipe, cancel)
    });
    cancel.check()?;
    let is_repeatable = match (first, second) {
        (Ok(first), Some(Ok(second))) => first == second,
        (Err(error), _) | (_, Some(Err(error))) => {
            warnings.push(format!(
                "a trial request failed, so nothing shows that the program repeats its answers: {error}"
            ));
            true
        }
        (Ok(_), None) => true,
    };
    if !is_repeatable {
        warnings.push(
            "the same request got two different answers. The program works, but with no cache and with unpaired statistics, which need more plays. To mend that, draw all its chance from `seed` and `run`".to_owned(),
        );
    } else if description.version.is_empty() {
        warnings.push("the description has no `version`, so no answer is cached from one run to the next".to_owned());
    }
    recipe.change_program(|own| own.is_repeatable = is_repeatable)?;
    Ok(Connected { recipe, differences, warnings })
}

/// Asks for one level, and lets each player play it. A simulator plays a level of the first kind that it names.
fn trial(recipe: &Recipe, cancel: &Cancel) -> Result<(String, Vec<Vec<f64>>), Error> {
    let mut tried = Recipe::new(Kind::External);
    let program = recipe.program().cloned().unwrap_or_default();
    tried.change_program(|own| *own = program.clone())?;
    if let Some(name) = program.description.plays.first().filter(|_| !program.description.generates()) {
        let simulator = std::mem::replace(&mut tried, Recipe::preset(Kind::named(name)?.name())?);
        tried.set_simulator(Some(simulator))?;
    }
    let roll = |seed| tried.roll(seed, cancel).level;
    let level = roll(0).or_else(|error| (1..TRIAL_SEEDS).find_map(|seed| roll(seed).ok()).ok_or(error))?;
    let plays = (0..program.description.players.len()).map(|player| Ok(tried.play(&level, player, 0, cancel)?.results));
    Ok((level.to_json(), plays.collect::<Result<_, Error>>()?))
}

/// Returns what the program says of itself now. It is started, unless it is running.
pub fn current_description(program: &Program, cancel: &Cancel) -> Result<Arc<Description>, Error> {
    Ok(Call::new(program, cancel)?.build()?.description.clone())
}

/// Gives a recipe its program's current description, and returns the differences from the one that it had.
pub fn up_to_date(recipe: &mut Recipe, cancel: &Cancel) -> Result<Vec<String>, Error> {
    let Some(program) = recipe.program() else { return Ok(Vec::new()) };
    let description = current_description(program, cancel)?;
    let differences = program.description.differences(&description);
    if !differences.is_empty() {
        recipe.change_program(|program| program.description = description)?;
    }
    Ok(differences)
}

/// Returns the recipe as it must be written to the file at `path`, for its program to run in the same folder as now.
pub fn saved_at(recipe: &Recipe, path: &Path) -> Recipe {
    let mut saved = recipe.clone();
    let move_home = |program: &mut Program| {
        if program.site.is_some() {
            let (site, folder) = (site_of(path), working_folder(program));
            let relative = pathdiff::diff_paths(&folder, &site.home).unwrap_or(folder);
            program.folder = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            program.site = Some(site);
        }
    };
    saved.change_program(move_home).expect("the description is unchanged");
    saved
}
