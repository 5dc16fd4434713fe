//! The flags that say what `tune`, `matters` and `suggest` may move.

use clap::Args;
use levelwright_core::Error;
use levelwright_runtime::Recipe;
use levelwright_tools::explore::Freedom;

use super::log;

#[derive(Args)]
pub(crate) struct FreedomArgs {
    /// Let this game constant or cell move, or keep a parameter within a range. A cell is TABLE.ROW.COLUMN, with * for every row
    #[arg(long, value_name = "KEY[=LO..HI]")]
    free: Vec<String>,
    /// Leave this parameter's range or this cell as it is
    #[arg(long, value_name = "KEY")]
    lock: Vec<String>,
    /// Move only what --free names, and the cells that have a range in the recipe
    #[arg(long)]
    only_free: bool,
}

impl FreedomArgs {
    /// Returns what the flags allow on top of `saved`, and warns if a lock overrules one of them.
    pub fn over(&self, saved: Freedom, recipe: &Recipe) -> Result<Freedom, Error> {
        let Freedom { freed, locked, .. } = Freedom::parse(recipe, &self.free, &self.lock)?;
        let freedom = Freedom {
            freed: [saved.freed, freed].concat(),
            locked,
            is_only_freed: saved.is_only_freed || self.only_free,
        };
        match &freedom.overruled(recipe)[..] {
            [] => {}
            [key] => log(format_args!("warning: `{key}` is locked, so it stays as it is")),
            [key, more @ ..] => {
                log(format_args!("warning: `{key}` and {} more are locked, so they stay as they are", more.len()));
            }
        }
        Ok(freedom)
    }
}
