//! The `grammar` command shows a grammar's warnings, pick counts or one derivation, or exports its files.

use std::path::{Path, PathBuf};

use clap::Args;
use levelwright_core::files::text;
use levelwright_core::{Cancel, Error, Location, Problem};
use levelwright_rpg::{Logs, NpcGenerator, NpcInputs, Picks, Pin, RecordTable, Step, Trace, files};
use levelwright_runtime::{Kind, Recipe};
use levelwright_tools::directing::count_picks;
use levelwright_tools::explore::Seeds;
use levelwright_tools::files::grammar_folder::GrammarFile;
use levelwright_tools::files::{Change, SaveError};
use serde::Serialize;

use super::args::{Assignment, RecipeArgs, ReportArgs};
use super::{Stop, load, log, output};

#[derive(Args)]
pub(crate) struct GrammarArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// The first derivation's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// How many derivations the picks are counted over
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Write the seed's derivation, with the line of the rule behind each value
    #[arg(long, conflicts_with = "count")]
    tree: bool,
    /// Write the grammar, its tables and the logs into this folder, as --input reads them
    #[arg(long, value_name = "DIR", conflicts_with_all = ["tree", "count", "json", "output"])]
    export: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    grammar: &'a str,
    warnings: Vec<Warning<'a>>,
    #[serde(flatten)]
    picks: Picks,
}

#[derive(Serialize)]
struct Warning<'a> {
    line: usize,
    column: usize,
    message: &'a str,
}

pub(crate) fn grammar(args: &GrammarArgs) -> Result<(), Stop> {
    let path = &args.recipe.recipe;
    let recipe =
        args.recipe.apply(args.recipe.recipe_in(load::open(path)?, path, Kind::Npc.info().label)?, args.seed)?;
    let generator = recipe.generator::<NpcGenerator>()?;
    let rulebook = &generator.own.rulebook;
    if let Some(folder) = &args.export {
        return Ok(export(folder, &generator.own)?);
    }
    if args.tree {
        let trace = generator.trace(&recipe.npc_params(&generator, args.seed), recipe.pins.of::<Pin>());
        trace.encounter.as_ref().map_err(|error| Error::invalid(rulebook.describe(error)))?;
        return args.report.write(&trace, tree_lines);
    }
    let picks = count_picks(&recipe, Seeds { first: args.seed, count: args.count }, &Cancel::default())?;
    if let Some(failure) = picks.failure.as_ref().filter(|_| picks.derivations == 0) {
        return Err(Error::invalid(failure).into());
    }
    let warnings = rulebook.findings().iter().map(|finding| {
        let Location { line, column } = finding.at.location(rulebook.text());
        Warning { line, column, message: &finding.message }
    });
    args.report.write(&Report { grammar: rulebook.name(), warnings: warnings.collect(), picks }, pick_lines)
}

fn export(folder: &Path, own: &NpcInputs) -> Result<(), Error> {
    Change::apply_all(&GrammarFile::all_in(folder, own), output::rule()).map_err(|error| match error {
        SaveError::Failed(error) => error,
        SaveError::WouldOverwrite(paths) => {
            Error::invalid("it exists already: pick another folder, or give --overwrite").in_file(&paths[0])
        }
    })?;
    log(format_args!("Wrote {} with its tables and logs to {}", own.rulebook.name(), folder.display()));
    Ok(())
}

fn pick_lines(Report { grammar, picks, .. }: &Report) -> Vec<String> {
    let mut lines = vec![format!("{grammar}: {} derivations", picks.derivations)];
    lines.extend(picks.failure.iter().map(|failure| format!("{} seeds failed. The first: {failure}", picks.failures)));
    for rule in picks.rules.iter().filter(|rule| !rule.is_plain()) {
        lines.push(format!("\n{}: {}", rule.rule, rule.summary()));
        let shares = rule.alternatives.iter().filter(|_| rule.alternatives.len() > 1);
        lines.extend(shares.map(|one| format!("{:>7.1}%  {}", 100.0 * rule.share(one.picks), one.text)));
    }
    lines
}

fn tree_lines(trace: &Trace) -> Vec<String> {
    let line = |step: &Step| {
        let text = format!("{}{} {}", "  ".repeat(step.depth), step.rule, step.value.as_deref().unwrap_or_default());
        let origin = step.line.map_or_else(String::new, |line| format!("line {line}"));
        format!("{text:48} {}", if step.pinned { "pinned" } else { &origin }).trim_end().to_owned()
    };
    trace.steps.iter().map(line).collect()
}

/// Applies the `--input` flags that are for a grammar, and returns the others.
pub(crate) fn take_inputs<'a>(recipe: &mut Recipe, inputs: &'a [Assignment]) -> Result<Vec<&'a Assignment>, Error> {
    if recipe.kind() != Kind::Npc {
        return super::flow::take_graph(recipe, inputs);
    }
    let is = |input: &Assignment, key: &str| input.key.trim().eq_ignore_ascii_case(key);
    // The grammar comes first, because it names the tables.
    inputs.iter().filter(|input| is(input, "grammar")).try_for_each(|input| recipe.load_grammar(&input.value))?;
    let mut others = Vec::new();
    for input in inputs.iter().filter(|input| !is(input, "grammar")) {
        let (path, rulebook) = (Path::new(&input.value), &recipe.own::<NpcInputs>()?.rulebook);
        let table = RecordTable::of_key(input.key.trim());
        let file = match (rulebook.find_file(input.key.trim()), table) {
            _ if is(input, "logs") => GrammarFile::Logs(Logs::load(path)?.into()),
            (_, Some(table)) if !holds_json(path) => {
                others.push(input);
                GrammarFile::Grammar(rulebook.without_table(table.file()))
            }
            (Some(name), _) => GrammarFile::Table { name: name.to_owned(), table: files::load_table(path)? },
            (None, Some(table)) => {
                GrammarFile::Table { name: table.file().to_owned(), table: files::load_table(path)? }
            }
            (None, None) if recipe.tables().find_table(&input.key).is_ok() => {
                others.push(input);
                continue;
            }
            (None, None) => {
                let tables = recipe.tables().iter().map(|table| &*table.schema.key);
                let known =
                    ["grammar", "logs"].into_iter().chain(rulebook.files().iter().map(String::as_str)).chain(tables);
                return Err(Problem::unknown("input", &input.key, known).into());
            }
        };
        recipe.change_kind_inputs::<NpcInputs>(|own| file.put_in(own))?;
    }
    Ok(others)
}

/// Tells a JSON array of records from a table's CSV or RON file. A pipe is taken for JSON, since it can be read only once.
fn holds_json(path: &Path) -> bool {
    match path.extension().filter(|extension| !extension.eq_ignore_ascii_case("txt")) {
        Some(extension) => ["json", "jsonc"].iter().any(|known| extension.eq_ignore_ascii_case(known)),
        None => {
            !path.is_file()
                || text::read(path, |text| Ok(text.as_str().trim_start().starts_with(['[', '/']))).unwrap_or(false)
        }
    }
}
