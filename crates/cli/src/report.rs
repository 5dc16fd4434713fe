//! The `report` command writes one HTML page on a recipe, or on what changed from one recipe to another.

use std::path::{Path, PathBuf};

use clap::Args;
use levelwright_core::Error;
use levelwright_tools::files::Opened;
use levelwright_tools::report::{self, NamedRecipe, ReportRequest};

use super::run;
use crate::args::{RecipeArgs, Threads};
use crate::output::{Output, Writes};
use crate::{Stop, load};

#[derive(Args)]
#[command(mut_arg("recipe", |arg| arg.index(1).value_name("A").help("A recipe or a project. With B it is the \"before\", and the flags that change a recipe apply only to B")))]
pub(crate) struct ReportPageArgs {
    #[command(flatten)]
    first: RecipeArgs,
    /// The recipe after a change
    #[arg(value_name = "B", index = 2)]
    second: Option<PathBuf>,
    /// A target to judge, as for `tune`. The default is those that a project has saved
    #[arg(long = "target", value_name = "[mean:]METRIC=LO..HI")]
    targets: Vec<String>,
    /// The first level's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// How many levels to sample from each recipe
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=100_000))]
    count: Option<u32>,
    #[command(flatten)]
    pub threads: Threads,
    /// Write the page to this file
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
}

pub(crate) fn report(args: &ReportPageArgs) -> Result<(), Stop> {
    let mut output = Output::open(Some(&args.output), Writes::Report)?;
    let last = args.second.as_ref().unwrap_or(&args.first.recipe);
    let before = args.second.as_ref().map(|_| args.open(&args.first.recipe)).transpose()?;
    let after = args.open(last)?;
    let after = NamedRecipe { recipe: args.first.apply(after.recipe, args.seed)?, ..after };

    // A recipe that was rebalanced from a project is held to that project's targets.
    let mut targets = RecipeArgs { recipe: last.clone(), ..args.first.clone() }.targets(&args.targets)?;
    if targets.is_empty() {
        targets = args.first.targets(&[])?;
    }
    let request = ReportRequest { before, after, targets, seed: args.seed, count: args.count };
    output.write(&report::html(&request, run::cancel())?)?;
    output.finish()
}

impl ReportPageArgs {
    /// The page names a file without its folder, since it is meant to be sent on.
    fn open(&self, path: &Path) -> Result<NamedRecipe, Error> {
        let file = if load::is_preset(path) { path.as_os_str() } else { path.file_name().unwrap_or_default() }
            .to_string_lossy();
        Ok(match load::open(path)? {
            Opened::Project(opened) => {
                let slot = self.first.pick(&opened.project, "")?;
                NamedRecipe {
                    name: format!("{} in {file}", slot.name),
                    recipe: self.first.current(slot.recipe.clone())?,
                }
            }
            opened => {
                // Beside a project, `--recipe` is meant for that project alone.
                let args = RecipeArgs {
                    name: self.first.name.clone().filter(|_| self.second.is_none()),
                    ..self.first.clone()
                };
                NamedRecipe { name: file.into_owned(), recipe: args.recipe_in(opened, path, "")? }
            }
        })
    }
}
