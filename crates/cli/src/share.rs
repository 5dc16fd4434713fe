//! The `share` command sets the tables that a project's recipes share, and lists what each recipe overrides.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use levelwright_core::{Error, Problem, find_name};
use levelwright_tools::files::WantedTable;
use levelwright_tools::project::{Overrides, Project, Reach};
use levelwright_tools::sheet::SheetFile;
use serde::Serialize;

use super::args::ReportArgs;
use super::{Stop, load, log, own_files};

#[derive(Args)]
pub(crate) struct ShareArgs {
    /// The project's .ron file
    project: PathBuf,
    /// The key of the table to change. Without one, what each recipe overrides is listed
    table: Option<String>,
    /// A spreadsheet or a RON file with the project's new table. Without one, the table of --recipe becomes the project's
    file: Option<PathBuf>,
    /// The recipe whose table is meant. It is needed where several games have a table of that key
    #[arg(long, value_name = "NAME")]
    recipe: Option<String>,
    /// Give --recipe the project's table again, in place of its overrides
    #[arg(long, requires_all = ["table", "recipe"], conflicts_with = "file")]
    revert: bool,
    /// Keep the table linked to the spreadsheet, so that it follows each change
    #[arg(long, requires = "file")]
    link: bool,
    /// End the table's link to its spreadsheet
    #[arg(long, requires = "table", conflicts_with_all = ["file", "revert"])]
    unlink: bool,
    /// Save the project even if its recipes or kept levels use rows that the new table lacks
    #[arg(long, requires = "table")]
    allow_faults: bool,
    /// List as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    overrides: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    recipe: String,
    table: String,
    /// Each cell is named as `ROW.COLUMN`.
    cells: Vec<String>,
    own_rows: Vec<String>,
    left_out: Vec<String>,
}

pub(crate) fn share(args: &ShareArgs) -> Result<(), Stop> {
    let mut opened = load::open_whole_project(&args.project)?;
    let project = &mut opened.project;
    let named =
        args.recipe.as_ref().map(|name| find_name("recipe", name, project.slots.iter().map(|slot| &*slot.name)));
    let named = named.transpose()?;
    let Some(key) = &args.table else { return list(project, named, args.json) };

    let slot = named.map_or_else(|| only_game_with(project, key), Ok)?;
    let recipe = &project.slots[slot].recipe;
    let index = recipe.tables().find_table(key)?;
    let schema = recipe.tables()[index].schema.clone();
    let known = project.dangling_names();
    match &args.file {
        Some(path) => {
            // Where one recipe alone has the table, the file is meant for that recipe, and no override may hide it.
            let is_alone = project.users_of(&schema).len() == 1;
            let current = if is_alone { recipe.tables()[index].clone() } else { project.shared.get(&schema) };
            let wanted = WantedTable { kind: recipe.kind(), current };
            let options = project.options_for(slot, index, Some(path)).overlaid(&own_files::sheet_options());
            if SheetFile::is_named_like_one(path) {
                let file = SheetFile::load(path)?;
                project.set_shared(&own_files::noted(wanted.read(&file, &options)?))?;
                project.remember_source(slot, index, Reach::Shared, &file, options, args.link.then_some(true));
            } else if args.link {
                return Err(Stop::Usage("only a spreadsheet can be linked".to_owned()));
            } else {
                project.set_shared(&wanted.load(path, &options)?.table)?;
            }
            if is_alone {
                project.revert(slot, index)?;
            }
        }
        None if args.unlink => project.set_linked(slot, index, false),
        None if args.revert => project.revert(slot, index)?,
        None if named.is_some() => project.share(slot, index)?,
        None => return Err(Stop::Usage("give a file with the table, or the --recipe whose table to share".to_owned())),
    }
    let lost = Vec::from_iter(project.dangling_names().difference(&known).cloned());
    if !lost.is_empty() && !args.allow_faults {
        let mend = "The table replaces the old one whole, so add those rows to it, or give --allow-faults and then `rename` them";
        return Err(Error::invalid(format!("the project still uses {}. {mend}", lost.join(", "))).into());
    }
    load::save_project(&opened)?;
    let users: Vec<&str> =
        opened.project.users_of(&schema).into_iter().map(|user| &*opened.project.slots[user].name).collect();
    log(format_args!(
        "The table `{}` is shared by: {}. `refresh` brings kept levels up to it.",
        schema.key,
        users.join(", ")
    ));
    list(&opened.project, None, args.json)
}

/// Returns a recipe that has the table, unless recipes of several games have one of that key.
fn only_game_with(project: &Project, key: &str) -> Result<usize, Error> {
    let tables = project
        .slots
        .iter()
        .enumerate()
        .flat_map(|(slot, own)| own.recipe.tables().iter().map(move |table| (slot, &table.schema)));
    let mut found = tables.clone().filter(|(_, schema)| schema.key.eq_ignore_ascii_case(key.trim()));
    let known: BTreeSet<&str> = tables.map(|(_, schema)| &*schema.key).collect();
    let (slot, schema) = found.next().ok_or_else(|| Problem::unknown("table", key, known))?;
    match found.find(|(_, other)| *other != schema) {
        Some((other, _)) => Err(Error::invalid(format!(
            "`{}` and `{}` are of different games, and each has a table `{key}`: pick one with --recipe",
            project.slots[slot].name, project.slots[other].name
        ))),
        None => Ok(slot),
    }
}

fn list(project: &Project, only: Option<usize>, json: bool) -> Result<(), Stop> {
    let mut listed = Vec::new();
    for (slot, own) in project.slots.iter().enumerate().filter(|&(slot, _)| only.is_none_or(|only| only == slot)) {
        for (index, table) in own.recipe.tables().iter().enumerate() {
            let Some(overrides) = project.overrides(slot, index).filter(|overrides| overrides.count() > 0) else {
                continue;
            };
            let Overrides { fields, own_rows, left_out } = overrides;
            let cells = fields.iter().map(|cell| format!("{}.{}", cell.row, cell.field.key(&table.schema))).collect();
            listed.push(Listed {
                recipe: own.name.clone(),
                table: table.schema.key.clone(),
                cells,
                own_rows,
                left_out,
            });
        }
    }
    ReportArgs { json, output: None }.write(&Report { overrides: listed }, |Report { overrides: listed }| {
        let line = |Listed { recipe, table, cells, own_rows, left_out }: &Listed| {
            let parts = [("overrides", cells), ("has its own", own_rows), ("leaves out", left_out)];
            let parts = parts
                .iter()
                .filter(|(_, names)| !names.is_empty())
                .map(|(verb, names)| format!("{verb} {}", names.join(", ")));
            format!("{recipe}, in {table}: {}", parts.collect::<Vec<_>>().join("; "))
        };
        if listed.is_empty() {
            vec!["No recipe overrides anything.".to_owned()]
        } else {
            listed.iter().map(line).collect()
        }
    })
}
