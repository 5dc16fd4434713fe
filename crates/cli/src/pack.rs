//! The `export` command writes a project's pack.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use levelwright_core::{Cancel, Error};
use levelwright_tools::files::{Opened, SaveError};
use levelwright_tools::pack::{self, Destination, Differences, Strictness};
use levelwright_tools::project::{OpenedProject, PackSettings, Project};

use super::args::{ReportArgs, Threads};
use super::{Stop, load, log, output};

#[derive(Args)]
pub(crate) struct ExportArgs {
    /// The project's .ron file
    project: PathBuf,
    /// The pack's folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The pack's name, in place of the project's
    #[arg(long)]
    name: Option<String>,
    /// The pack's version, in place of the project's
    #[arg(long, value_name = "VERSION")]
    pack_version: Option<String>,
    /// Write everything as JSON too
    #[arg(long)]
    with_json: bool,
    /// Write dungeons as TMX and LDtk too, and platformer levels as glb
    #[arg(long)]
    with_maps: bool,
    /// Hold only this recipe and its kept levels, in place of the ticked ones. Can be repeated
    #[arg(long, value_name = "NAME")]
    recipe: Vec<String>,
    /// Keep running, and export again whenever the project is saved
    #[arg(long, conflicts_with = "dry_run")]
    watch: bool,
    /// Export although a level is stale, unbeatable or otherwise faulty
    #[arg(long)]
    allow_faults: bool,

    /// Only say what would change
    #[arg(long)]
    dry_run: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub threads: Threads,
}

pub(crate) fn export(args: &ExportArgs) -> Result<(), Stop> {
    let mut opened = load::open_whole_project(&args.project)?;
    if !args.watch {
        return export_once(args, opened);
    }
    loop {
        let exported = opened.project.clone();
        // The designer may be in the middle of a change, so a refusal leaves the last pack and the watch goes on.
        match export_once(args, opened) {
            Err(Stop::Fault(error)) => log(format_args!("error: {error}")),
            other => other?,
        }
        opened = next_version(&args.project, &exported);
    }
}

/// Waits until the project, or a file that it follows, has changed. It says why whenever it cannot be read.
fn next_version(path: &Path, known: &Project) -> OpenedProject {
    const BETWEEN_LOOKS: Duration = Duration::from_millis(500);
    let mut said = Vec::new();
    loop {
        std::thread::sleep(BETWEEN_LOOKS);
        let (opened, errors) = match load::open_file(path) {
            Ok(Opened::Project(opened)) => {
                let errors = opened.skipped.iter().map(Error::to_string).collect();
                (Some(opened), errors)
            }
            Ok(other) => (None, vec![format!("{} is now a {}", path.display(), other.noun())]),
            Err(error) => (None, vec![error.to_string()]),
        };
        errors.iter().filter(|error| !said.contains(*error)).for_each(|error| log(format_args!("error: {error}")));
        // A file that was mended may leave the project as it was, and still lift a refusal.
        let is_mended = errors.is_empty() && !said.is_empty();
        said = errors;
        if let Some(opened) = opened.filter(|opened| is_mended || opened.project != *known) {
            return *opened;
        }
    }
}

fn export_once(args: &ExportArgs, opened: OpenedProject) -> Result<(), Stop> {
    let OpenedProject { mut project, skipped, on_disk, .. } = opened;
    if !args.recipe.is_empty() {
        project.tick_only(&args.recipe)?;
    }
    if !skipped.is_empty() && !args.allow_faults {
        return Err(Error::invalid(
            "nothing was exported, since the pack would lack the files above. --allow-faults exports the rest",
        )
        .into());
    }
    let own = PackSettings::clone(&project.pack);
    let (name, version) = (args.name.clone().unwrap_or(own.name), args.pack_version.clone().unwrap_or(own.version));
    project.pack =
        PackSettings { name, version, json: own.json || args.with_json, maps: own.maps || args.with_maps, ..own }
            .into();
    project
        .slots
        .iter()
        .filter_map(|slot| project.left_out_campaign(slot))
        .for_each(|note| log(format_args!("warning: {note}")));
    let strictness = if args.allow_faults { Strictness::AllowFaults } else { Strictness::RefuseFaults };
    let (destination, overwrite) =
        (Destination { folder: args.output.clone(), source: Some(on_disk) }, output::rule().overwrite);
    destination.check()?;
    let differences = match args.dry_run {
        true => Differences::of(&project, &args.output, crate::run::cancel()),
        false => pack::export(&project, &destination, strictness, overwrite, &Cancel::default()).map_err(|error| match error {
            SaveError::Failed(error) => error,
            SaveError::WouldOverwrite(paths) => Error::invalid("nothing was written, since this file is not as an export left it, or is of another project's pack. Pick another folder, or give --overwrite").in_file(&paths[0]),
        })?,
    };
    ReportArgs { json: args.json, output: None }.write(
        &differences,
        |Differences { added, changed, removed, .. }| {
            let lists = [("added", added), ("changed", changed), ("removed", removed)];
            let lines = lists.iter().flat_map(|(verb, names)| names.iter().map(move |name| format!("{verb}: {name}")));
            lines.chain([lists.map(|(verb, names)| format!("{} {verb}", names.len())).join(", ")]).collect()
        },
    )
}
