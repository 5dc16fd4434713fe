//! The `playtest` and `plays` commands write CSV with a row for each play.

use levelwright_tools::files::breakdown::Split;
use std::borrow::Cow;
use std::path::Path;

use levelwright_core::{Error, PlayInfo, Problem, find_name};
use levelwright_runtime::{Kind, Level, Recipe};
use levelwright_tools::explore::{BotPlay, Seeds, play_round, refuse_unmet_rules};
use levelwright_tools::files::csv::PlayRows;
use levelwright_tools::files::{CsvResult, Opened};
use levelwright_tools::project::project_of_folder;

use super::args::{BatchArgs, PlayArgs, RecipeArgs};
use super::directed::{DirectArgs, Levels};
use super::generate::each_seed;
use super::output::{Output, Writes};
use super::{Stop, load, log, run};

impl PlayArgs {
    /// Returns the indices of the requested bots without duplicates, or of every bot if none was requested.
    pub(crate) fn chosen(&self, info: &PlayInfo) -> Result<Vec<usize>, Problem> {
        let mut chosen = Vec::new();
        for name in &self.bots {
            let bot = find_name("bot", name, info.bots.iter().map(String::as_str))?;
            chosen.extend((!chosen.contains(&bot)).then_some(bot));
        }
        Ok(if chosen.is_empty() { info.every_bot() } else { chosen })
    }

    pub(crate) fn runs(&self) -> u32 {
        self.runs.unwrap_or(1)
    }
}

enum LevelsToPlay {
    Drawn(Seeds),
    Loaded(Vec<Level>),
}

pub(crate) fn playtest(
    args: &RecipeArgs,
    batch: &BatchArgs,
    play: &PlayArgs,
    direct: &DirectArgs,
    rules: Option<&Path>,
    by: Option<Split>,
) -> Result<(), Stop> {
    let (recipe, levels) = match (load::open(&args.recipe)?, rules) {
        (Opened::Levels(_), _) if direct.aim().is_some() => {
            return Err(Stop::Usage("--intensity and --aim need a recipe to draw from".to_owned()));
        }
        (Opened::Levels(levels), _) => (rules_for(&levels[0], args, batch, rules)?, LevelsToPlay::Loaded(levels)),
        (_, Some(_)) => {
            return Err(Stop::Usage("--rules is for a file of levels; a recipe has its own tables".to_owned()));
        }
        (opened, None) => (
            args.apply(args.recipe_in(opened, &args.recipe, "")?, batch.first_seed())?,
            LevelsToPlay::Drawn(batch.seeds(1)),
        ),
    };
    let info = recipe.schema().played()?;
    if by.is_some() && (recipe.placement_rules().is_none() || recipe.simulator().is_some()) {
        return Err(Stop::Usage("--by is for dungeons and rooms that our own bots play".to_owned()));
    }
    let (bots, runs, rows) = (play.chosen(info)?, play.runs(), PlayRows::new(&recipe, info));
    let count = match &levels {
        LevelsToPlay::Drawn(seeds) => seeds.count,
        LevelsToPlay::Loaded(levels) => levels.len() as u32,
    };
    let too_many = || Stop::Usage(format!("--count times --runs is past the limit of {}", u32::MAX));
    // A pick costs far more than a round of plays, so a directed level has all of its rounds in one task.
    let rounds_per_task = if direct.aim().is_some() { runs } else { 1 };
    let rounds = Seeds { first: 0, count: count.checked_mul(runs).ok_or_else(too_many)? / rounds_per_task };

    if let LevelsToPlay::Drawn(seeds) = levels {
        batch.threads.run(|| refuse_unmet_rules(&recipe, seeds, run::cancel()))??;
    }
    let drawn = Levels::new(&recipe, args, direct)?;
    let round = |index: u32| {
        let (level_index, first_run) = (index * rounds_per_task / runs, index * rounds_per_task % runs);
        let level = match &levels {
            LevelsToPlay::Drawn(seeds) => Cow::Owned(drawn.get(seeds.first.wrapping_add(level_index))?),
            LevelsToPlay::Loaded(levels) => Cow::Borrowed(&levels[level_index as usize]),
        };
        let play = |run| play_round(&recipe, &level, &bots, run, run::cancel());
        let plays = (first_run..first_run + rounds_per_task).map(play).collect::<Result<Vec<_>, _>>()?.concat();
        let lines = |play: &BotPlay| match by {
            Some(split) => split.rows(&level, &info.bots[play.bot], play.run, &play.played.trail),
            None => rows.row(&level, &info.bots[play.bot], play.run, &play.played.results),
        };
        Ok(plays.iter().flat_map(lines).collect())
    };
    let mut output = Output::open(batch.output.as_deref(), Writes::Csv(CsvResult::Plays))?;
    output.write(&by.map_or_else(|| rows.header(), Split::header))?;
    let (mut failed, mut done, mut first_failure) = (0, 0, None);
    each_seed(batch, rounds, round, |lines: Result<Vec<u8>, Error>| match lines {
        Ok(lines) => {
            done += 1;
            output.write(&lines)
        }
        Err(error) => {
            failed += 1;
            first_failure.get_or_insert(error);
            Ok(())
        }
    })?;
    match first_failure {
        Some(error) if done == 0 => return Err(error.into()),
        Some(error) if recipe.program().is_none() => log(format_args!(
            "{} of {} seeds gave no level to play. The first: {error}",
            failed / runs,
            (failed + done) / runs
        )),
        Some(error) => log(format_args!(
            "{failed} of {} rounds of play failed, and have no rows. The first: {error}",
            failed + done
        )),
        None => {}
    }
    drawn.finish();
    output.finish()
}

/// Returns the recipe whose tables a loaded level is played under.
fn rules_for(level: &Level, args: &RecipeArgs, batch: &BatchArgs, rules: Option<&Path>) -> Result<Recipe, Stop> {
    let plain = match rules {
        Some(path) => args.recipe_in(load::open(path)?, path, &level.recipe)?,
        None => args.current(own_recipe(level, &args.recipe)?)?,
    };
    if plain.kind() != level.kind {
        let (kind, wanted) = (plain.kind().name(), level.kind.name());
        return Err(Error::invalid(format!("--rules is a {kind} recipe, and the level is a {wanted}")).into());
    }
    let parameter =
        args.set.iter().find(|set| plain.schema().find_param(&set.key).is_ok()).map(|set| format!("--set {}", set.key));
    let flags = [
        (args.lock_layer.is_some(), "--lock-layer"),
        (!args.requirements.is_empty(), "--require"),
        (batch.count.is_some(), "--count"),
        (batch.seed.is_some(), "--seed"),
    ];
    match parameter.or(flags.into_iter().find_map(|(is_given, flag)| is_given.then(|| flag.to_owned()))) {
        Some(flag) => {
            Err(Stop::Usage(format!("{flag} needs a recipe: a level file holds content that is built already")))
        }
        None => Ok(args.apply(plain, 0)?),
    }
}

/// Returns the level's own recipe if it is in a project's or a pack's folder, and otherwise the default one.
fn own_recipe(level: &Level, path: &Path) -> Result<Recipe, Error> {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let Some(home) = real.parent().map(project_of_folder).transpose()?.flatten() else {
        if level.kind == Kind::External {
            return Err(
                Error::invalid("only its own program can play this level: give that recipe as --rules").in_file(path)
            );
        } else if let Some(recipe) = level.recipe() {
            log(format_args!(
                "note: it is played under the default tables, and was kept from the recipe `{recipe}`. --rules gives that one's"
            ));
        }
        return Ok(Recipe::new(level.kind));
    };
    let orphan = || Error::invalid(format!("its recipe `{}` is gone: give --rules", level.recipe)).in_file(path);
    home.recipe_of(level).cloned().ok_or_else(orphan)
}

pub(crate) fn plays(path: &Path, kind: Option<&str>, output: Option<&Path>) -> Result<(), Stop> {
    let (project, kind) = (load::open_project(path)?, kind.map(Kind::named).transpose()?);
    let plays: Vec<_> = project.plays.iter().filter(|play| kind.is_none_or(|kind| play.level.kind == kind)).collect();
    let none = || Error::invalid("nobody has played its levels yet: press P in the editor, and save").in_file(path);
    let first = plays.first().ok_or_else(none)?;
    if let Some(other) = plays.iter().find(|play| play.level.kind != first.level.kind) {
        let [one, other] = [first, other].map(|play| play.level.kind.name());
        return Err(Stop::Usage(format!("{one} and {other} plays have different columns: pick some with --kind")));
    }
    let rows = PlayRows::of_own_game(&first.recipe)?;
    let lines = plays.iter().flat_map(|play| rows.logged_row(play));
    Output::write_whole(
        output,
        Writes::Csv(CsvResult::Plays),
        rows.header().into_iter().chain(lines).collect::<Vec<u8>>(),
    )
}
