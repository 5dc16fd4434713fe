//! The command line. It parses, calls the same code as the editor, and prints.

mod args;
mod art;
mod balance;
mod campaign;
mod check;
mod compare;
mod connect;
mod describe;
mod directed;
mod explore;
mod fit_bots;
mod flow;
mod freedom;
mod generate;
mod grammar;
mod import;
mod ladder;
mod load;
mod output;
mod own_files;
mod pack;
mod placement;
mod playtest;
mod predict;
mod rating;
#[cfg(test)]
mod reference;
mod refresh;
mod rename;
mod report;
mod run;
mod sample;
mod share;
mod table;
mod train;
mod tune;
mod waves;

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use levelwright_core::{Error, Problem};
use levelwright_tools::files::{LevelFormat, Overwrite, SaveError};
use levelwright_tools::project::{OnDisk, Project, Template};

use self::args::{Cli, Command, RecipeArgs, Train};
use self::directed::{DirectArgs, Levels};
use self::load::Needs;
use self::output::{Output, Writes, recipe_text};

pub enum Outcome {
    Exit(ExitCode),
    /// There was no command, so the editor should start, on this file if there is one.
    OpenEditor(Option<PathBuf>),
}

/// The reason why a command ended early.
enum Stop {
    /// The input or the result has a fault.
    Fault(Error),
    Usage(String),
    /// The reader of standard output closed the pipe, which is not an error.
    PipeClosed,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Fault(problem.into())
    }
}

pub fn run() -> Outcome {
    let is_no_file = |word: &Path| word.extension().is_none() && !word.exists();
    let parsed = Cli::command().try_get_matches().and_then(|matches| {
        let cli = Cli::from_arg_matches(&matches)?;
        output::protect_inputs(&matches, if cli.overwrite { Overwrite::Anything } else { Overwrite::OnlyOurs });
        if cli.allow_run {
            levelwright_tools::external::allow_everything();
        }
        run::begin(cli.budget);
        own_files::begin(&cli.own_files);
        Ok(cli)
    });
    let result = match parsed {
        Ok(Cli { command: Some(command), .. }) => run::end(execute(command)),
        Ok(Cli { project: Some(word), .. }) if is_no_file(&word) => Err(unknown_command(&word)),
        Ok(Cli { project, .. }) => return Outcome::OpenEditor(project),
        // A misspelt command is taken for a file to open, and clap then blames the word after it.
        Err(error) => match std::env::args_os().nth(1).map(PathBuf::from) {
            Some(word) if error.use_stderr() && is_no_file(&word) && !is_command_or_flag(&word) => {
                Err(unknown_command(&word))
            }
            _ => error.exit(),
        },
    };
    Outcome::Exit(match result {
        Ok(()) | Err(Stop::PipeClosed) => ExitCode::SUCCESS,
        Err(Stop::Fault(error)) => fail(&error),
        Err(Stop::Usage(message)) => {
            fail(&message);
            ExitCode::from(2)
        }
    })
}

/// Reports an error, and returns the exit code for it.
pub fn fail(error: &dyn Display) -> ExitCode {
    log(format_args!("error: {error}"));
    ExitCode::FAILURE
}

/// Prints to standard error. Unlike `eprintln!`, this does not panic if the pipe is closed.
fn log(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

fn execute(command: Command) -> Result<(), Stop> {
    match command {
        Command::Presets { report } => describe::presets(&report),
        Command::Params { recipe, report } => describe::params(&recipe.needing(Needs::Nothing).load(0)?, &report),
        Command::Recipe { recipe, output } => {
            let recipe = recipe.needing(Needs::Nothing).load(0)?;
            Output::write_whole(
                output.as_deref(),
                Writes::Recipe(recipe.kind()),
                recipe_text(&recipe, output.as_deref()),
            )
        }
        Command::Connect(args) => connect::connect(&args),
        Command::Share(args) => share::share(&args),
        Command::Flow(args) => flow::flow(&args),
        Command::Placement(args) => placement::placement(&args),
        Command::Table(args) => table::table(&args),
        Command::Generate { recipe, batch, direct, format } => {
            with_levels(&recipe.needing(Needs::Levels), batch.first_seed(), &direct, |levels| {
                generate::levels(levels, &batch, format)
            })
        }
        Command::Sample { playtest: false, play, .. } | Command::Select { playtest: false, play, .. }
            if play.runs.is_some() || !play.bots.is_empty() =>
        {
            Err(Stop::Usage("--bot and --runs need --playtest".to_owned()))
        }
        Command::Sample { recipe, batch, direct, playtest, play, beaten } => {
            let sample = |levels: &Levels| sample::sample(levels, &batch, playtest.then_some(&play), beaten);
            with_levels(
                &recipe.needing(if playtest { Needs::Plays } else { Needs::Levels }),
                batch.first_seed(),
                &direct,
                sample,
            )
        }
        Command::Select { recipe, batch, keep, playtest, play } => {
            sample::select(&recipe.load(batch.first_seed())?, &batch, keep, playtest.then_some(&play))
        }
        Command::Playtest { recipe, batch, play, direct, rules, by } => {
            playtest::playtest(&recipe, &batch, &play, &direct, rules.as_deref(), by)
        }
        Command::Train(Train::Director(args)) => args.batch.threads.run(|| train::director(&args))?,
        Command::Train(Train::Rating(args)) => args.threads.run(|| rating::train(&args))?,
        Command::Train(Train::Waves(args)) => args.threads.run(|| waves::train(&args))?,
        Command::Train(Train::Bots(args)) => args.threads.run(|| fit_bots::fit_bots(&args))?,
        Command::Tune(args) => args.threads.run(|| tune::tune(&args))?,
        Command::Balance(args) => args.contest.threads.run(|| balance::balance(&args))?,
        Command::Rebalance(args) => args.contest.threads.run(|| balance::rebalance(&args))?,
        Command::Compare(args) => args.batch.threads.run(|| compare::compare(&args))?,
        Command::Matters(args) => args.threads.run(|| explore::matters(&args))?,
        Command::Suggest(args) => explore::suggest(&args),
        Command::Map(args) => args.threads.run(|| explore::map(&args))?,
        Command::Wave(args) => waves::wave(&args),
        Command::Grammar(args) => grammar::grammar(&args),
        Command::Ratings { project, output } => rating::list(&project, output.as_deref()),
        Command::Predict { model, csv, output } => predict::predict(&model, &csv, output.as_deref()),
        Command::Campaign(args) => args.batch.threads.run(|| campaign::campaign(&args))?,
        Command::Plays { project, kind, output } => playtest::plays(&project, kind.as_deref(), output.as_deref()),
        Command::Art(args) => art::art(&args),
        Command::Import(args) => import::import(&args),
        Command::Refresh(args) => args.threads.run(|| refresh::refresh(&args))?,
        Command::Rename(args) => rename::rename(&args),
        Command::Export(args) => args.threads.run(|| pack::export(&args))?,
        Command::New { project, template } => new_project(&project, template.as_deref()),
        Command::Check(args) => args.threads.run(|| check::check(&args))?,
        Command::Report(args) => args.threads.run(|| report::report(&args))?,
    }
}

fn with_levels(
    args: &RecipeArgs,
    seed: u32,
    direct: &DirectArgs,
    run: impl FnOnce(&Levels) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let recipe = args.load(seed)?;
    let levels = Levels::new(&recipe, args, direct)?;
    run(&levels)?;
    levels.finish();
    Ok(())
}

fn is_command_or_flag(word: &Path) -> bool {
    word == "help" || word.to_string_lossy().starts_with('-') || Cli::command().find_subcommand(word).is_some()
}

fn unknown_command(word: &Path) -> Stop {
    let cli = Cli::command();
    let commands = cli.get_subcommands().map(clap::Command::get_name);
    Stop::Usage(Problem::unknown("command", &word.to_string_lossy(), commands).to_string())
}

fn new_project(path: &Path, template: Option<&str>) -> Result<(), Stop> {
    let find = |name| levelwright_core::find_name("template", name, Template::NAMES.iter().copied());
    let template = template.map(find).transpose().map_err(|problem| Stop::Usage(problem.to_string()))?;
    let path = if path.extension().is_none() { path.with_extension("ron") } else { path.to_owned() };
    if LevelFormat::of(&path) != Some(LevelFormat::Ron) {
        return Err(Stop::Usage(format!("a project is a .ron file: name it {}", path.with_extension("ron").display())));
    }
    let exists = |path: &Path| Error::invalid("it exists already, and `new` overwrites nothing").in_file(path);
    if path.exists() {
        return Err(exists(&path).into());
    }
    let project = template.map_or_else(Project::sample, |index| Template::ALL[index].project());
    match OnDisk::new(&path).save(&project, 0, Overwrite::OnlyOurs) {
        Ok(_) => log(format_args!("Wrote {0}. Open it with: levelwright {0}", path.display())),
        Err(SaveError::WouldOverwrite(paths)) => return Err(exists(&paths[0]).into()),
        Err(SaveError::Failed(error)) => return Err(error.into()),
    }
    Ok(())
}
