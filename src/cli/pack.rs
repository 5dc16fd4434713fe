//! `export` and `refresh`: shipping a project, and carrying a balance patch to its kept levels.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::args::{ReportArgs, Threads};
use super::{Stop, say};
use crate::catalog::LevelId;
use crate::files::pack::{self, Differences, Strictness};
use crate::files::project::{OpenedProject, PackSettings};
use crate::files::{self, Opened, Overwrite, SaveError};
use crate::recipe::{Cancel, Error, rounded};

#[derive(Args)]
pub(super) struct ExportArgs {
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
    /// Write dungeons as TMX too, and platformer levels as glb
    #[arg(long)]
    with_maps: bool,
    /// Export although a level is stale, unbeatable or otherwise faulty
    #[arg(long)]
    allow_faults: bool,
    /// Replace files in the folder that no export wrote, or that were changed since
    #[arg(long)]
    overwrite: bool,
    /// Only say what would change
    #[arg(long)]
    dry_run: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(Args)]
pub(super) struct RefreshArgs {
    /// The project's .ron file
    project: PathBuf,
    /// Only say what would change
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    pub threads: Threads,
}

fn open(path: &Path) -> Result<Box<OpenedProject>, Error> {
    match files::open(path)? {
        Opened::Project(opened) => Ok(opened),
        other => Err(Error::invalid(format!("this is a {}, where a project is needed", other.noun())).in_file(path)),
    }
}

fn explained(error: SaveError, advice: &str) -> Error {
    match error {
        SaveError::Failed(error) => error,
        SaveError::WouldOverwrite(paths) => {
            Error::invalid(format!("nothing was written, since {advice}")).in_file(&paths[0])
        }
    }
}

pub(super) fn export(args: &ExportArgs) -> Result<(), Stop> {
    let OpenedProject { mut project, skipped, .. } = *open(&args.project)?;
    skipped.iter().for_each(|error| say(format_args!("warning: {error}")));
    if !skipped.is_empty() && !args.allow_faults {
        return Err(Error::invalid(
            "nothing was exported, since the pack would lack the files above. --allow-faults exports the rest",
        )
        .into());
    }
    let own = PackSettings::clone(&project.pack);
    let (name, version) = (args.name.clone().unwrap_or(own.name), args.pack_version.clone().unwrap_or(own.version));
    project.pack = PackSettings {
        name,
        version,
        json: own.json || args.with_json,
        maps: own.maps || args.with_maps,
        folder: own.folder,
    }
    .into();
    let strictness = if args.allow_faults { Strictness::AllowFaults } else { Strictness::RefuseFaults };
    let overwrite = if args.overwrite { Overwrite::Anything } else { Overwrite::OnlyOurs };
    let differences = match args.dry_run {
        true => Differences::of(&project, &args.output),
        false => pack::export(&project, &args.output, strictness, overwrite, &Cancel::default()).map_err(|error| {
            explained(error, "this file is not as an export left it. Pick another folder, or give --overwrite")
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

#[derive(Serialize)]
struct Report<'a> {
    levels: Vec<Refreshed<'a>>,
}

#[derive(Serialize)]
struct Refreshed<'a> {
    id: LevelId,
    name: &'a str,
    metrics: Vec<Shift<'a>>,
    troubles: &'a [String],
}

#[derive(Serialize)]
struct Shift<'a> {
    key: &'a str,
    before: f64,
    after: f64,
}

pub(super) fn refresh(args: &RefreshArgs) -> Result<(), Stop> {
    let OpenedProject { mut project, open, on_disk, skipped } = *open(&args.project)?;
    skipped.iter().for_each(|error| say(format_args!("warning: {error}")));
    let patches = project.patches(&Cancel::default());
    if !args.dry_run && !patches.is_empty() {
        project.kept.replace(patches.iter().map(|patch| patch.after.clone()));
        on_disk
            .save(&project, open, Overwrite::OnlyOurs)
            .map_err(|error| explained(error, "this file changed meanwhile"))?;
    }
    let levels = patches.iter().map(|patch| Refreshed {
        id: patch.after.id,
        name: &patch.after.name,
        metrics: patch
            .changes
            .iter()
            .map(|change| Shift { key: &change.metric.key, before: change.from, after: change.to })
            .collect(),
        troubles: &patch.troubles,
    });
    args.report.write(&Report { levels: levels.collect() }, |Report { levels }| {
        let lines = levels.iter().flat_map(|level| {
            let shifts = level
                .metrics
                .iter()
                .map(|shift| format!("  {}: {} to {}", shift.key, rounded(shift.before), rounded(shift.after)));
            let troubles = level.troubles.iter().map(|trouble| format!("  warning: {trouble}"));
            [format!("{} ({})", level.name, level.id)].into_iter().chain(troubles).chain(shifts)
        });
        let troubled = levels.iter().filter(|level| !level.troubles.is_empty()).count();
        let verb = if args.dry_run { "stale" } else { "refreshed" };
        lines.chain([format!("{} {verb}, {troubled} with new warnings", levels.len())]).collect()
    })
}
