//! The `check` command reports every fault in every given file.

use std::path::PathBuf;

use levelwright_core::Error;
use levelwright_tools::files;
use serde::Serialize;

use super::args::ReportArgs;
use super::{Stop, log};

#[derive(Serialize)]
struct Report {
    ok: bool,
    files: Vec<FileReport>,
}

#[derive(Serialize)]
struct FileReport {
    path: String,
    ok: bool,
    errors: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

pub(crate) fn check(paths: &[PathBuf], args: &ReportArgs) -> Result<(), Stop> {
    let checked = paths.iter().flat_map(|path| files::check(path)).map(|file| FileReport {
        path: file.path.display().to_string(),
        ok: file.faults.is_empty(),
        errors: file.faults.iter().map(ToString::to_string).collect(),
        warnings: file.warnings,
    });
    let files: Vec<FileReport> = checked.collect();
    files.iter().flat_map(|file| &file.warnings).for_each(|warning| log(format_args!("warning: {warning}")));
    files.iter().flat_map(|file| &file.errors).for_each(|error| log(format_args!("error: {error}")));
    let (failed, total) = (files.iter().filter(|file| !file.ok).count(), files.len());
    let written = args.write(&Report { ok: failed == 0, files }, |report| {
        report.files.iter().map(|file| format!("{}: {}", file.path, if file.ok { "ok" } else { "failed" })).collect()
    });
    match failed {
        0 => written,
        _ => Err(Error::invalid(format!("{failed} of {total} files failed the check")).into()),
    }
}
