//! Makes a recipe from a program, keeps it in step with that program, and keeps it pointing there when it is saved.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use levelwright_core::{Cancel, Error};
use levelwright_external::{Description, Program};
use levelwright_runtime::{Kind, Recipe};

use super::host::{Call, forget_answers, restart, site_of, working_folder};
use super::remember_consent;

/// A result such as `won` often comes out alike by chance, so a quick program is tried on up to this many seeds.
const TRIAL_SEEDS: u32 = 32;
const TRIAL_TIME: Duration = Duration::from_secs(1);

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
    forget_answers(&program);
    let mut recipe = earlier.cloned().unwrap_or_else(|| Recipe::new(Kind::External));
    let known = recipe.program().filter(|known| !known.description.name.is_empty());
    let differences = known.map(|known| known.description.differences(&description)).unwrap_or_default();
    // The trial must reach the program itself, and never the cache.
    let program = Program { description: description.clone(), is_repeatable: false, ..program };
    recipe.change_program(|own| *own = program.clone())?;

    let mut warnings: Vec<String> = recipe.formula_faults().iter().map(|fault| fault.sentence.clone()).collect();
    let is_repeatable = repeats_itself(&program, &cancel.apart()).unwrap_or_else(|error| {
        warnings
            .push(format!("a trial request failed, so nothing shows that the program repeats its answers: {error}"));
        true
    });
    cancel.check()?;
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

/// Asks for some levels and plays twice. A simulator plays levels of the first kind that it names.
fn repeats_itself(program: &Program, cancel: &Cancel) -> Result<bool, Error> {
    let mut recipe = Recipe::new(Kind::External);
    recipe.change_program(|own| *own = program.clone())?;
    if let Some(name) = program.description.plays.first().filter(|_| !program.description.generates()) {
        let simulator = std::mem::replace(&mut recipe, Recipe::preset(Kind::named(name)?.name())?);
        recipe.set_simulator(Some(simulator))?;
    }
    let answers = |seed| -> Result<(String, Vec<Vec<f64>>), Error> {
        let level = recipe.roll(seed, cancel).level?;
        let plays =
            (0..program.description.players.len()).map(|player| Ok(recipe.play(&level, player, 0, cancel)?.results));
        Ok((level.to_json(), plays.collect::<Result<_, Error>>()?))
    };

    let started = Instant::now();
    let seeds =
        (0..TRIAL_SEEDS).take_while(|&seed| seed == 0 || started.elapsed() < TRIAL_TIME && !cancel.is_cancelled());
    let first: Vec<_> = seeds.map(answers).collect();
    // Another process answers the second time, since some languages order their sets anew in each.
    restart(program);
    let are_alike = |(seed, first): (u32, Result<_, Error>)| Ok(first? == answers(seed)?);
    let (verdicts, failures): (Vec<Result<bool, Error>>, _) = (0..).zip(first).map(are_alike).partition(Result::is_ok);
    match (verdicts.is_empty(), failures.into_iter().next()) {
        (true, Some(failure)) => failure,
        _ => Ok(verdicts.into_iter().flatten().all(|is_alike| is_alike)),
    }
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
