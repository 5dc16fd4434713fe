//! The `check` command reports every fault in every given file, and can hold projects to their saved targets.

use std::path::{Path, PathBuf};

use clap::Args;
use levelwright_core::Error;
use levelwright_tools::files::{self, Opened};
use levelwright_tools::report::{TargetVerdict, TestCase, check_targets, junit_xml};
use serde::Serialize;

use super::run;
use crate::args::{ReportArgs, Threads};
use crate::output::{Output, Writes};
use crate::{Stop, log};

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// Files, packs, or other folders whose .ron and .json files are all checked
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Fail too if a recipe of a project misses a target that is saved with it
    #[arg(long)]
    targets: bool,
    /// Write the verdicts to this file as JUnit XML, whether they pass or fail
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    report: ReportArgs,
}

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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    targets: Vec<TargetReport>,
}

#[derive(Serialize)]
struct TargetReport {
    recipe: String,
    #[serde(flatten)]
    verdict: TargetVerdict,
}

pub(crate) fn check(args: &CheckArgs) -> Result<(), Stop> {
    let junit = args.junit.as_deref().map(|path| Output::open(Some(path), Writes::JUnit)).transpose()?;
    let checked = args.paths.iter().flat_map(|path| files::check(path)).map(|file| {
        let targets = if args.targets { saved_targets(&file.path) } else { Vec::new() };
        FileReport {
            path: file.path.display().to_string(),
            ok: file.faults.is_empty() && targets.iter().all(|target| target.verdict.met),
            errors: file.faults.iter().map(ToString::to_string).collect(),
            warnings: file.warnings,
            targets,
        }
    });
    let mut files: Vec<FileReport> = checked.collect();
    // A check of no targets would pass for ever, so it fails.
    if args.targets && files.iter().all(|file| file.ok && file.targets.is_empty()) {
        for file in files.iter_mut().take(1) {
            file.errors.push(format!(
                "{}: there are no saved targets to check. Set some in the editor's Tune panel, and save the project",
                file.path
            ));
            file.ok = false;
        }
    }
    files.iter().flat_map(|file| &file.warnings).for_each(|warning| log(format_args!("warning: {warning}")));
    files.iter().flat_map(|file| &file.errors).for_each(|error| log(format_args!("error: {error}")));
    if let Some(mut junit) = junit {
        junit.write(&junit_xml(&files.iter().flat_map(FileReport::test_cases).collect::<Vec<_>>()))?;
        junit.finish()?;
    }

    let (failed, total) = (files.iter().filter(|file| !file.ok).count(), files.len());
    let missed = files.iter().flat_map(|file| &file.targets).filter(|target| !target.verdict.met);
    let missed: String =
        missed.map(|target| format!("; `{}` misses `{}`", target.recipe, target.verdict.target)).collect();
    let written = args
        .report
        .write(&Report { ok: failed == 0, files }, |report| report.files.iter().flat_map(FileReport::lines).collect());
    match failed {
        0 => written,
        1 if total == 1 => Err(Error::invalid(format!("the file failed the check{missed}")).into()),
        _ => Err(Error::invalid(format!("{failed} of {total} files failed the check{missed}")).into()),
    }
}

/// A file that is no project, or that does not open, has no targets. Its faults are reported apart.
fn saved_targets(path: &Path) -> Vec<TargetReport> {
    let Ok(Opened::Project(opened)) = crate::load::open_file(path) else { return Vec::new() };
    let aimed: Vec<_> = opened.project.slots.iter().filter(|slot| !slot.goal.targets.is_empty()).collect();
    let verdicts = aimed.iter().enumerate().flat_map(|(done, slot)| {
        // If its program cannot be started, each of a recipe's verdicts says why, and the other recipes are still judged.
        let (mut recipe, cancel) =
            (slot.recipe.clone(), run::cancel().apart().with_share(1.0 / (aimed.len() - done) as f64));
        let _is_reported_with_the_targets = run::bring_up_to_date(&mut recipe, &cancel);
        let verdicts = check_targets(&recipe, &slot.goal.targets, None, &cancel);
        verdicts.into_iter().map(|verdict| TargetReport { recipe: slot.name.clone(), verdict })
    });
    verdicts.collect()
}

impl FileReport {
    fn lines(&self) -> impl Iterator<Item = String> {
        let targets = self.targets.iter().map(|TargetReport { recipe, verdict }| {
            format!(
                "  {recipe}: {} is {}: {}",
                verdict.target,
                if verdict.met { "met" } else { "missed" },
                verdict.detail
            )
        });
        [format!("{}: {}", self.path, if self.ok { "ok" } else { "failed" })].into_iter().chain(targets)
    }

    fn test_cases(&self) -> impl Iterator<Item = TestCase> {
        let own = TestCase {
            suite: self.path.clone(),
            name: "has no faults".to_owned(),
            passed: self.errors.is_empty(),
            detail: self.errors.join("\n"),
        };
        let targets = self.targets.iter().map(|TargetReport { recipe, verdict }| TestCase {
            suite: format!("{}: {recipe}", self.path),
            name: verdict.target.to_string(),
            passed: verdict.met,
            detail: verdict.detail.clone(),
        });
        [own].into_iter().chain(targets)
    }
}
