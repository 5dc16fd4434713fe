//! The `train bots` command fits a recipe's Bots table to people's plays.

use std::path::PathBuf;

use clap::Args;
use levelwright_core::rounded;
use levelwright_runtime::files::table::TableFile;
use levelwright_tools::directing::{self, BotsFit, Choices, PlayLog};
use levelwright_tools::files::{Opened, TableFormat, WantedTable};

use super::args::{RecipeArgs, ReportArgs, Threads};
use super::output::{Output, Writes, check_write};
use super::{Stop, load, log, run};

#[derive(Args)]
pub(crate) struct FitBotsArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// A CSV file with a row for each play. The default is the plays that people made in the project's editor
    #[arg(value_name = "CSV")]
    plays: Option<PathBuf>,
    /// The column that names the player, if it is not `player`
    #[arg(long, value_name = "COLUMN", requires = "plays")]
    player_column: Option<String>,
    /// The column that has a kept level's id or name, if it is not `id` or `level`. Any other level is drawn from `seed`
    #[arg(long, value_name = "COLUMN", requires = "plays")]
    level_column: Option<String>,
    /// Write the fitted Bots table to this CSV or RON file, which `--input bots=FILE` and `share` read
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub threads: Threads,
}

pub(crate) fn fit_bots(args: &FitBotsArgs) -> Result<(), Stop> {
    if levelwright_tools::sheet::SheetFile::is_named_like_one(&args.recipe.recipe) {
        return Err(Stop::Usage(
            "give the recipe or the project first, as in `train bots game.ron plays.csv`".to_owned(),
        ));
    }
    let (recipe, output, cancel) = (args.recipe.load(0)?, args.output.as_deref(), run::cancel());
    let format = output.and_then(TableFormat::of).unwrap_or_default();
    let wanted = WantedTable::of(&recipe, directing::bots_table(&recipe)?);
    let writes = || Writes::Table(wanted.clone(), format);
    output.map(|output| check_write(output, writes(), None)).transpose()?;

    let plays = match (&args.plays, load::open(&args.recipe.recipe)?) {
        (Some(path), _) => {
            let choices =
                Choices { player: args.player_column.clone(), level: args.level_column.clone(), ..Choices::default() };
            PlayLog::read(&crate::own_files::sheet(path)?, &choices, &args.recipe.known_levels()?, &recipe, cancel)?
        }
        (None, Opened::Project(opened)) => PlayLog::of_editor(&opened.project.plays_of(recipe.kind()), &recipe)?,
        (None, _) => {
            return Err(Stop::Usage("only a project has plays of its own: add a CSV file of plays".to_owned()));
        }
    };
    let fit = directing::fit_bots(&plays, &recipe, cancel)?;
    fit.notes.iter().for_each(|note| log(format_args!("note: {note}")));
    match output {
        Some(_) => Output::write_whole(
            output,
            writes(),
            format.encode(&TableFile { kind: recipe.kind(), table: fit.table.clone() })?,
        )?,
        None if fit.has_changes() => log("note: the table is not saved; add `-o bots.csv` to keep it"),
        None => {}
    }
    if output.is_some_and(|output| output == "-") {
        return Ok(());
    }
    ReportArgs { json: args.json, output: None }.write(&fit, lines)
}

fn lines(fit: &BotsFit) -> Vec<String> {
    let mut lines = vec![
        "An error is the typical gap between the players' means and the bot's, in standard deviations of one play."
            .to_owned(),
    ];
    for bot in &fit.bots {
        lines.push(format!("\n{} is nearest to {}.\n{}", bot.bot, bot.whose(), bot.sentence()));
        lines.extend(bot.skills.iter().map(|change| format!("  {change}")));
        if let Some(held_out) = &bot.held_out {
            lines
                .push(format!("\n  {:<22}{:>9}{:>12}{:>12}", "held-out mean of", "players", "bot before", "bot after"));
            lines.extend(held_out.results.iter().map(|result| {
                let [people, before, after] = [result.people, result.before, result.after].map(rounded);
                format!("  {:<22}{people:>9}{before:>12}{after:>12}", result.key)
            }));
        }
    }
    lines
}
