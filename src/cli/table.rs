//! `table`: one of a recipe's tables, as a file that `--input` reads.

use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::Stop;
use super::args::RecipeArgs;
use super::output::{Output, Writes};
use crate::files::{TableFile, TableFormat, WantedTable};

#[derive(Args)]
pub(super) struct TableArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// The table's key, as `params` lists it
    table: String,
    /// The default is what the name after -o ends in, or else CSV
    #[arg(long, ignore_case = true)]
    format: Option<TableFormat>,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn table(args: &TableArgs) -> Result<(), Stop> {
    let (recipe, output) = (args.recipe.load(0)?, args.output.as_deref());
    let table = recipe.inputs().tables[recipe.inputs().find_table(&args.table)?].clone();
    let format = args.format.or(output.and_then(TableFormat::of)).unwrap_or_default();
    let writes = Writes::Table(WantedTable { kind: recipe.kind(), schema: table.schema }, format);
    Output::write_whole(output, writes, format.encode(&TableFile { kind: recipe.kind(), table }))
}

impl ValueEnum for TableFormat {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.extension()))
    }
}
