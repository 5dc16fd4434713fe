//! The commands and their flags. Scripts depend on these names: add to them, and rename none.

use super::fit_bots::FitBotsArgs;
use super::flow::FlowArgs;
use super::placement::PlacementArgs;
use super::share::ShareArgs;
use levelwright_tools::files::breakdown::Split;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use levelwright_core::{Budget, Error};
use levelwright_shooter::director::Intensity;
use levelwright_tools::explore::budget::parse_budget;
use levelwright_tools::explore::{Seeds, Selection};
use levelwright_tools::files::LevelFormat;

use super::art::ArtArgs;
use super::campaign::CampaignArgs;
use super::compare::CompareArgs;
use super::connect::ConnectArgs;
use super::directed::DirectArgs;
use super::explore::{MapArgs, MattersArgs, SuggestArgs};
use super::grammar::GrammarArgs;
use super::import::ImportArgs;
use super::load::Needs;
use super::own_files::OwnFileArgs;
use super::pack::ExportArgs;
use super::rating::RatingArgs;
use super::refresh::RefreshArgs;
use super::rename::RenameArgs;
use super::table::TableArgs;
use super::train::TrainArgs;
use super::tune::TuneArgs;
use super::waves::{TrainWavesArgs, WaveArgs};
use crate::balance::{BalanceArgs, RebalanceArgs};
use crate::check::CheckArgs;
use crate::report::ReportPageArgs;

/// Design procedural game content. With no command, the editor opens.
#[derive(Parser)]
#[command(name = "levelwright", version, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    /// A project, recipe or level to open in the editor
    pub project: Option<PathBuf>,
    /// Replace a file that is no earlier result of the command, such as a kept level or one made by hand. An input is never replaced
    #[arg(long, global = true)]
    pub overwrite: bool,
    /// Run a recipe's outside program this once, though you have not connected or allowed it
    #[arg(long, global = true)]
    pub allow_run: bool,
    /// Stop with what there is after a time such as 90s or 10m, or after a number of plays. A program's answers are cached, so another run goes on
    #[arg(long, global = true, value_name = "TIME|PLAYS", value_parser = |text: &str| parse_budget(text).map_err(|problem| problem.to_string()))]
    pub budget: Option<Budget>,
    #[command(flatten)]
    pub own_files: OwnFileArgs,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List the built-in recipes, one name a line
    Presets {
        #[command(flatten)]
        report: ReportArgs,
    },
    /// Describe a recipe's parameters, tables and metrics
    Params {
        #[command(flatten)]
        recipe: RecipeArgs,
        #[command(flatten)]
        report: ReportArgs,
    },
    /// Write a recipe as a RON file, with the flags applied
    Recipe {
        #[command(flatten)]
        recipe: RecipeArgs,
        /// Write to this file, not to standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Make a recipe from your own generator, game or simulator, as in `connect -o caves.ron -- node caves.js`
    Connect(ConnectArgs),
    /// Write one of a recipe's tables as CSV, xlsx or RON, with the flags applied
    Table(TableArgs),
    /// Set a table for all of a project's recipes, or list what each recipe overrides
    Share(ShareArgs),
    /// Say what each of a dungeon recipe's placement rules does in one level, and show where one may place
    Placement(PlacementArgs),
    /// Show the walk of a level of a flow graph, write its graph, or pin or reroll one of its rooms
    Flow(FlowArgs),
    /// Write levels (1 unless --count says otherwise)
    ///
    /// JSON is one level a line. Several levels in another format need `-o DIR`.
    Generate {
        #[command(flatten)]
        recipe: RecipeArgs,
        #[command(flatten)]
        batch: BatchArgs,
        #[command(flatten)]
        direct: DirectArgs,
        /// The default is what the name after -o ends in, or else RON
        #[arg(long, ignore_case = true, value_parser = level_format())]
        format: Option<LevelFormat>,
    },
    /// Write CSV with a row of parameters and metrics for each level (100 unless --count says otherwise)
    Sample {
        #[command(flatten)]
        recipe: RecipeArgs,
        #[command(flatten)]
        batch: BatchArgs,
        #[command(flatten)]
        direct: DirectArgs,
        /// Let the bots play each level, and add their means as `bots.COLUMN` and `BOT.COLUMN`
        #[arg(long)]
        playtest: bool,
        #[command(flatten)]
        play: PlayArgs,
        /// Add `beaten`: 1 for a gun that another of the sample outdoes at every distance
        #[arg(long)]
        beaten: bool,
    },
    /// Write the rows of `sample` for a diverse set of levels, picked from 1,000 unless --count says otherwise
    Select {
        #[command(flatten)]
        recipe: RecipeArgs,
        #[command(flatten)]
        batch: BatchArgs,
        /// How many levels to keep
        #[arg(long, value_name = "K", default_value_t = Selection::USUAL_SIZE, value_parser = clap::value_parser!(u32).range(1..=i64::from(Selection::LARGEST)))]
        keep: u32,
        /// Let the bots play each kept level, and add their means as `bots.COLUMN` and `BOT.COLUMN`
        #[arg(long)]
        playtest: bool,
        #[command(flatten)]
        play: PlayArgs,
    },
    /// Move a recipe's unlocked ranges and free cells until its levels lie within some bands, or tune kept levels
    Tune(Box<TuneArgs>),
    /// Say what each row of a table is worth for its cost, what changes without it, and what counters it
    Balance(Box<BalanceArgs>),
    /// Find the smallest changes to a table's cells that bring its rows level
    Rebalance(Box<RebalanceArgs>),
    /// Write one HTML page with what changed, the verdicts, plots and sample levels
    Report(Box<ReportPageArgs>),
    /// Test which metrics differ between two recipes or two CSV files
    #[command(mut_arg("recipe", |arg| arg.value_name("B").help("A recipe, with the flags applied, or a CSV file")))]
    Compare(Box<CompareArgs>),
    /// Rank the parameters by their effect on a metric, or show how the metrics answer one parameter
    Matters(Box<MattersArgs>),
    /// List six levels near one level, each different in a way that it names
    Suggest(Box<SuggestArgs>),
    /// Write CSV with a level for each cell of a grid over two metrics, found by MAP-Elites
    Map(Box<MapArgs>),
    /// Let bots play levels, and write CSV with a row for each play
    ///
    /// RECIPE can also be a file of levels. Every bot plays each level once, unless the flags say otherwise.
    Playtest {
        #[command(flatten)]
        recipe: RecipeArgs,
        #[command(flatten)]
        batch: BatchArgs,
        #[command(flatten)]
        play: PlayArgs,
        #[command(flatten)]
        direct: DirectArgs,
        /// For a file of levels: the recipe or project whose tables they are played under. The default is the project or pack that has the file
        #[arg(long, value_name = "RECIPE")]
        rules: Option<PathBuf>,
        /// For dungeons: write a row for each room of each play, or for each species, with its time, damage and deaths
        #[arg(long, ignore_case = true, value_parser = one_of(Split::ALL, |split| split.name().into()))]
        by: Option<Split>,
    },
    /// Write the plays that people made in the editor, as CSV with the columns of `playtest`
    Plays {
        /// The project's .ron file
        project: PathBuf,
        /// Only the plays of this kind of level
        #[arg(long)]
        kind: Option<String>,
        /// Write to this file, not to standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Write a project's ratings as CSV
    Ratings {
        /// The project's .ron file
        project: PathBuf,
        /// Write to this file, not to standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Train a model
    #[command(subcommand)]
    Train(Train),
    /// Write a CSV file again, with a model's `prediction` for each row
    Predict {
        model: PathBuf,
        csv: PathBuf,
        /// Write to this file, not to standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Direct a run of stages that follows a rhythm of intensities or a --curve (9 unless --count or the project says otherwise)
    ///
    /// For a recipe of NPCs with no curve: let the bots climb a ladder of --count fights --runs times (100 by default), with adjustment and on a fixed curve.
    Campaign(Box<CampaignArgs>),
    /// Ask the wave director for the wave that answers some towers
    Wave(WaveArgs),
    /// Count how often each alternative of a recipe's grammar is picked, show one derivation, or export its files
    Grammar(Box<GrammarArgs>),
    /// Read Tiled maps, LDtk projects or text grids as dungeon levels
    Import(ImportArgs),
    /// Give a project your tile set and sprites, or list what it has and lacks
    Art(ArtArgs),
    /// Bring a project's stale levels up to its tables and game constants, and list what that changes
    Refresh(RefreshArgs),
    /// Rename a recipe, a kept level, a piece or a table's row in a project, so that everything that uses the name follows
    Rename(RenameArgs),
    /// Write a project's pack, which a game loads, and list what changed since the last export
    Export(ExportArgs),
    /// Write the sample project, or a template to start from
    New {
        /// The project's .ron file. Its kept levels go in a folder beside it
        project: PathBuf,
        /// Start from roguelike, tower-defence, platformer or monsters, in place of the sample
        #[arg(long, value_name = "NAME")]
        template: Option<String>,
    },
    /// Validate packs, projects, recipes, tables, grammars, logs, levels, models and plays
    Check(CheckArgs),
}

#[derive(Subcommand)]
pub(crate) enum Train {
    /// Train a director on a CSV file of plays, or on the bots' plays of a recipe (600 levels unless --count says otherwise)
    #[command(mut_arg("recipe", |arg| arg.value_name("CSV|RECIPE").help("A CSV file with a row for each play, or a recipe to play")))]
    #[command(mut_arg("output", |arg| arg.value_name("MODEL").help("Write the model to this file")))]
    Director(Box<TrainArgs>),
    /// Fit ratings, or any column of numbers, in three ways, and keep the one that does best on held-out levels
    Rating(RatingArgs),
    /// Train a wave director on a recipe's units, towers and lane
    Waves(Box<TrainWavesArgs>),
    /// Fit a recipe's Bots table to people's plays, and report the error on held-out levels before and after
    Bots(Box<FitBotsArgs>),
}

#[derive(Args)]
pub(crate) struct ReportArgs {
    /// Report as JSON
    #[arg(long)]
    pub json: bool,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args, Clone)]
pub(crate) struct RecipeArgs {
    /// A preset such as dungeon/paper, a recipe file, or a project file
    pub recipe: PathBuf,
    /// Which of a project's recipes to use. The default is its first
    #[arg(long = "recipe", value_name = "NAME")]
    pub name: Option<String>,
    /// Lock a parameter (KEY=VALUE), or set its range (KEY=LOW..HIGH, or KEY=A,B for a choice). TABLE.ROW.COLUMN is a key too
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_setting)]
    pub set: Vec<Assignment>,
    /// Replace a table with the one in a CSV, xlsx, ods or RON file. For NPCs, KEY can also be grammar, logs, or a JSON table that the grammar names
    #[arg(long, value_name = "KEY=FILE", value_parser = parse_input)]
    pub input: Vec<Assignment>,
    /// Add a metric of your own, as in per_room=enemies/rooms
    #[arg(long = "metric", value_name = "NAME=FORMULA")]
    pub metrics: Vec<String>,
    /// Reject the draws that do not meet this condition, as in 'chests<=2'
    #[arg(long = "require", value_name = "RULE", allow_hyphen_values = true)]
    pub requirements: Vec<String>,
    /// Keep a layer, and those before it, as the first seed draws them
    #[arg(long, value_name = "LAYER")]
    pub lock_layer: Option<String>,
    /// Give the player the gun in this level file. Otherwise one is drawn for each play
    #[arg(long, value_name = "FILE")]
    pub gun: Option<PathBuf>,
    /// Use the director, the wave director or the rating model in this file. Give it twice for two
    #[arg(long, value_name = "FILE")]
    pub model: Vec<PathBuf>,
    /// Let the players of this connected program play the levels, in place of our bots
    #[arg(long, value_name = "RECIPE")]
    pub simulator: Option<PathBuf>,
    #[arg(skip)]
    pub needs: Needs,
}

#[derive(Args)]
pub(crate) struct PlayArgs {
    /// A bot to play, by its name in the `bots` table. The default is every bot
    #[arg(long = "bot", value_name = "NAME")]
    pub bots: Vec<String>,
    /// How many times each bot plays each level. The default is once
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub runs: Option<u32>,
}

#[derive(Args)]
pub(crate) struct BatchArgs {
    /// The first level's seed, 0 by default. The next uses N + 1, and so on
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// How many levels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub count: Option<u32>,
    #[command(flatten)]
    pub threads: Threads,
    /// Write here, not to standard output
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Threads {
    /// How many threads. The default is every core, and the output never depends on it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Clone)]
pub(crate) struct Assignment {
    pub key: String,
    pub value: String,
}

/// A key can hold a designer's name, and so an equals sign. A value has one only in `..=`.
pub(crate) fn parse_setting(text: &str) -> Result<Assignment, &'static str> {
    let text = text.replace("..=", "..");
    let (key, value) = text.rsplit_once('=').ok_or("it needs an equals sign, as in width=40")?;
    Ok(Assignment { key: key.to_owned(), value: value.to_owned() })
}

pub(crate) fn parse_input(text: &str) -> Result<Assignment, &'static str> {
    let (key, value) = text.split_once('=').ok_or("it needs an equals sign, as in objects=props.csv")?;
    Ok(Assignment { key: key.to_owned(), value: value.to_owned() })
}

/// Parses one of `all`, each of which `describe` names.
pub(crate) fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    describe: fn(T) -> PossibleValue,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(describe)).map(move |name| {
        *all.iter().find(|&&one| describe(one).matches(&name, true)).expect("clap has checked the name")
    })
}

pub(crate) fn level_format() -> impl TypedValueParser<Value = LevelFormat> {
    one_of(LevelFormat::ALL, |format| format.extension().into())
}

pub(crate) fn intensity() -> impl TypedValueParser<Value = Intensity> {
    one_of(Intensity::ALL, |intensity| intensity.name().into())
}

impl BatchArgs {
    pub fn first_seed(&self) -> u32 {
        self.seed.unwrap_or(0)
    }

    pub fn seeds(&self, default_count: u32) -> Seeds {
        Seeds { first: self.first_seed(), count: self.count.unwrap_or(default_count) }
    }
}

impl Threads {
    /// Runs `work` on a pool with the requested number of threads.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T, Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        Ok(pool.map_err(|error| Error::invalid(format!("cannot start the threads: {error}")))?.install(work))
    }
}
