//! The `table` command writes one of a recipe's tables as a file that `--input` reads.

use std::path::PathBuf;

use clap::Args;
use levelwright_runtime::files::table::TableFile;
use levelwright_tools::files::{TableFormat, WantedTable};

use super::Stop;
use super::args::RecipeArgs;
use super::load::Needs;
use super::output::{Output, Writes};
use crate::args::one_of;

#[derive(Args)]
pub(crate) struct TableArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// The table's key, as `params` lists it
    table: String,
    /// The default is what the name after -o ends in, or else CSV
    #[arg(long, ignore_case = true, value_parser = one_of(TableFormat::ALL, |format| format.extension().into()))]
    format: Option<TableFormat>,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(crate) fn table(args: &TableArgs) -> Result<(), Stop> {
    let (recipe, output) = (args.recipe.needing(Needs::Nothing).load(0)?, args.output.as_deref());
    let table = recipe.tables()[recipe.tables().find_table(&args.table)?].clone();
    let format = args.format.or(output.and_then(TableFormat::of)).unwrap_or_default();
    let writes = Writes::Table(WantedTable { kind: recipe.kind(), current: table.clone() }, format);
    if format == TableFormat::Xlsx && output.is_none() && std::io::IsTerminal::is_terminal(&std::io::stdout()) {
        return Err(Stop::Usage("a workbook cannot be shown here: add `-o FILE`".to_owned()));
    }
    Output::write_whole(output, writes, format.encode(&TableFile { kind: recipe.kind(), table })?)
}
