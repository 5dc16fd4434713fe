//! The `connect` command makes a recipe from a studio's own program.

use std::path::{Path, PathBuf};

use clap::Args;
use levelwright_core::{Cancel, Error};
use levelwright_external::Program;
use levelwright_runtime::{Kind, Recipe};
use levelwright_tools::external::{self, Connected};
use levelwright_tools::files::{self, Opened, Writes};

use super::output::{self, Output};
use super::{Stop, log};

#[derive(Args)]
pub(crate) struct ConnectArgs {
    /// Write the recipe to this file, in whose folder the command runs. If it is connected already, its ranges, locks and tables stay
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How long an answer may take. The default is 60
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// The program and its arguments, after `--`. No shell reads them
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub(crate) fn connect(args: &ConnectArgs) -> Result<(), Stop> {
    let path = args.output.as_deref().filter(|&path| path != "-");
    let (earlier, writes) = (path.and_then(earlier_recipe), Writes::Recipe(Kind::External));
    path.map(|path| output::check_write(path, writes.clone(), None)).transpose()?;
    let known = earlier.as_ref().and_then(Recipe::program);
    let timeout = args.timeout.map(Program::timeout_of).transpose()?.or(known.map(|known| known.timeout));
    let program = Program {
        command: args.command.clone(),
        timeout: timeout.unwrap_or(Program::DEFAULT_TIMEOUT),
        site: Some(external::site_in(path.and_then(Path::parent).unwrap_or(Path::new("")))),
        ..Program::default()
    };

    // The trial's failures are among the warnings, so it is no part of the command's run.
    let Connected { recipe, differences, warnings } = external::connect(program, earlier.as_ref(), &Cancel::default())?;
    let description = &recipe.own::<Program>()?.description;
    if let Some(other) = known.map(|known| &known.description.name).filter(|&name| *name != description.name)
        && output::rule().overwrite != files::Overwrite::Anything
    {
        let message = format!(
            "this is the recipe of `{other}`, and the program is `{}`: pick another name, or give --overwrite",
            description.name
        );
        return Err(Error::invalid(message).in_file(path.unwrap_or(Path::new(""))).into());
    }
    Output::write_whole(path, writes, recipe.to_ron())?;
    log(format_args!("Connected `{}`, {}.", description.name, description.summary()));
    if !differences.is_empty() {
        log(format_args!("Its description has changed:\n  {}", differences.join("\n  ")));
    }
    warnings.iter().for_each(|warning| log(format_args!("warning: {warning}")));
    Ok(())
}

fn earlier_recipe(path: &Path) -> Option<Recipe> {
    match files::open(path) {
        Ok(Opened::Recipe(recipe)) if recipe.kind() == Kind::External => Some(recipe),
        _ => None,
    }
}
