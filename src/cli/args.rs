//! The commands and their flags. Scripts depend on these names: add to them, and rename none.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::catalog::{Kind, Recipe};
use crate::explore::Seeds;
use crate::files::project::Project;
use crate::files::{self, LevelFormat, Opened};
use crate::recipe::{Error, Problem, find_name};

/// Design procedural game content. With no command, the editor opens.
#[derive(Parser)]
#[command(name = "levelwright", version, args_conflicts_with_subcommands = true)]
pub(super) struct Cli {
    /// A project, recipe or level to open in the editor
    pub project: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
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
    /// Write levels (1 unless --count says otherwise)
    ///
    /// JSON is one level a line. Several levels in another format need `-o DIR`.
    Generate {
        #[command(flatten)]
        recipe: RecipeArgs,
        #[command(flatten)]
        batch: BatchArgs,
        /// The default is what the name after -o ends in, or else RON
        #[arg(long, ignore_case = true)]
        format: Option<LevelFormat>,
    },
    /// Write CSV with a row of parameters and metrics for each level (100 unless --count says otherwise)
    Sample {
        #[command(flatten)]
        recipe: RecipeArgs,
        #[command(flatten)]
        batch: BatchArgs,
    },
    /// Write the sample project
    New {
        /// The project's .ron file. Its kept levels go in a folder beside it
        project: PathBuf,
    },
    /// Validate projects, recipes, tables and levels
    Check {
        /// Files, or folders whose .ron and .json files are all checked
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        report: ReportArgs,
    },
}

#[derive(Args)]
pub(super) struct ReportArgs {
    /// Report as JSON
    #[arg(long)]
    pub json: bool,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct RecipeArgs {
    /// A preset such as dungeon/paper, a recipe file, or a project file
    recipe: PathBuf,
    /// Which of a project's recipes to use. The default is its first
    #[arg(long = "recipe", value_name = "NAME")]
    name: Option<String>,
    /// Lock a parameter (KEY=VALUE), or set its range (KEY=LOW..HIGH, or KEY=A,B for a choice)
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_setting)]
    set: Vec<Assignment>,
    /// Replace a table with the one in a table file
    #[arg(long, value_name = "KEY=FILE", value_parser = parse_input)]
    input: Vec<Assignment>,
    /// Keep a layer, and those before it, as the first seed draws them
    #[arg(long, value_name = "LAYER")]
    lock_layer: Option<String>,
}

#[derive(Args)]
pub(super) struct BatchArgs {
    /// The first level's seed. The next uses N + 1, and so on
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u32,
    /// How many levels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// How many threads. The default is every core, and the output never depends on it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write here, not to standard output
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
}

#[derive(Clone)]
struct Assignment {
    key: String,
    value: String,
}

/// A key can hold a designer's name, and so an equals sign. A value has one only in `..=`.
fn parse_setting(text: &str) -> Result<Assignment, &'static str> {
    let text = text.replace("..=", "..");
    let (key, value) = text.rsplit_once('=').ok_or("it needs an equals sign, as in width=40")?;
    Ok(Assignment { key: key.to_owned(), value: value.to_owned() })
}

fn parse_input(text: &str) -> Result<Assignment, &'static str> {
    let (key, value) = text.split_once('=').ok_or("it needs an equals sign, as in objects=props.ron")?;
    Ok(Assignment { key: key.to_owned(), value: value.to_owned() })
}

impl ValueEnum for LevelFormat {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.extension()))
    }
}

impl RecipeArgs {
    /// The recipe with every flag applied. `seed` draws the layer to lock.
    pub fn load(&self, seed: u32) -> Result<Recipe, Error> {
        let mut recipe = self.source()?;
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
        for Assignment { key, value } in &self.set {
            recipe.set(key, value)?;
        }
        if let Some(layer) = &self.lock_layer {
            let layer = recipe.schema().find_layer(layer)?;
            recipe.lock_layer(layer, &recipe.values_of(&recipe.generate(seed)?));
        }
        Ok(recipe)
    }

    fn source(&self) -> Result<Recipe, Error> {
        let (path, name) = (&self.recipe, self.recipe.to_string_lossy());
        let is_preset = find_name("preset", &name, Recipe::preset_names()).is_ok();
        let opened = match is_preset || (path.extension().is_none() && !path.exists()) {
            true => Opened::Recipe(Recipe::preset(&name)?),
            false => files::open(path)?,
        };
        let found = match (opened, &self.name) {
            (Opened::Project(opened), _) => self.pick(opened.project).map_err(Error::from),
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

    fn pick(&self, mut project: Project) -> Result<Recipe, Problem> {
        let names = project.benches.iter().map(|bench| bench.name.as_str());
        let place = self.name.as_ref().map_or(Ok(0), |name| find_name("recipe", name, names))?;
        Ok(project.benches.swap_remove(place).recipe)
    }
}

impl BatchArgs {
    pub fn seeds(&self, default_count: u32) -> Seeds {
        Seeds { first: self.seed, count: self.count.unwrap_or(default_count) }
    }

    /// Runs `work` on as many threads as were asked for.
    pub fn on_threads<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T, Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        Ok(pool.map_err(|error| Error::invalid(format!("cannot start the threads: {error}")))?.install(work))
    }
}
