//! `tune --kept` and `tune --level` tune a project's kept levels in place.

use std::sync::Arc;

use levelwright_core::{Error, find_name, rounded};
use levelwright_runtime::{Level, LevelId};
use levelwright_tools::explore::tune::{KeptOutcome, Target, TunedLevel, tune_kept};
use levelwright_tools::project::{Project, level_name};
use serde::Serialize;

use super::TuneArgs;
use super::report::MoveReport;
use crate::args::ReportArgs;
use crate::{Stop, load, run};

#[derive(Serialize)]
struct Report {
    levels: Vec<LevelReport>,
}

#[derive(Serialize)]
struct LevelReport {
    id: LevelId,
    name: String,
    /// It is one of "met", "tuned", "out of reach" and "left alone".
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    targets: Vec<Reading>,
    moved: Vec<MoveReport>,
}

#[derive(Serialize)]
struct Reading {
    target: String,
    before: f64,
    /// For a level that is out of reach, this is the nearest value found.
    after: f64,
}

pub(super) fn tune(args: &TuneArgs) -> Result<(), Stop> {
    let mut opened = load::open_whole_project(&args.recipe.recipe)?;
    let (project, mut reports, mut changed) = (&opened.project, Vec::new(), Vec::new());
    let mut failure = None;
    for level in chosen_levels(args, project)? {
        let lost = || Error::invalid(format!("the recipe of the level {} is not in the project", level_name(level)));
        let slot = &project.slots[project.slot_of(level).ok_or_else(lost)?];
        if args.recipe.apply(slot.recipe.clone(), args.seed)? != slot.recipe {
            let message = "kept levels are tuned under the project's own recipe, so leave out the flags that change it";
            return Err(Stop::Usage(message.to_owned()));
        }
        let request = args.request(&slot.recipe, || Ok(slot.goal.as_ref().clone()))?;
        if run::bring_up_to_date(&mut slot.recipe.clone(), run::cancel())? {
            return Err(Error::invalid(
                "the kept levels are from the program as it was: run `refresh` on the project first",
            )
            .into());
        }
        // A failure ends the tuning, but the levels that are tuned by then are still saved.
        let Ok(tuned) =
            tune_kept(&slot.recipe, level, &request, &run::cancel().apart()).map_err(|error| failure = Some(error))
        else {
            break;
        };
        reports.push(LevelReport::of(&tuned, &request.targets));
        if let KeptOutcome::Tuned { level, .. } = tuned.outcome {
            changed.push(level);
        }
    }

    if let Some(error) = failure.take_if(|_| reports.is_empty()) {
        return Err(error.into());
    }
    let missed = reports.iter().filter(|report| !matches!(report.outcome, "met" | "tuned")).count();
    let verb = if args.dry_run { "could be tuned" } else { "tuned" };
    let total = format!(
        "{} {verb}, {} met the targets already, {missed} miss them",
        changed.len(),
        reports.len() - changed.len() - missed
    );
    let lines = |report: &Report| report.levels.iter().flat_map(LevelReport::lines).chain([total.clone()]).collect();
    let output = ReportArgs { json: args.json, output: None }.prepare(&Report { levels: reports }, lines)?;
    if !args.dry_run && !changed.is_empty() {
        opened.project.kept.replace(changed.into_iter());
        load::save_project(&opened)?;
    }
    output.finish()?;
    failure.map_or(Ok(()), Err)?;
    if missed > 0 {
        return Err(
            Error::invalid(format!("{missed} of the kept levels still miss a target, and are unchanged")).into()
        );
    }
    Ok(())
}

fn chosen_levels<'p>(args: &TuneArgs, project: &'p Project) -> Result<Vec<&'p Arc<Level>>, Error> {
    let all = project.kept.levels();
    let mut levels: Vec<&Arc<Level>> = Vec::new();
    if args.kept {
        let slot = args.recipe.pick(project, "")?;
        levels.extend(all.iter().filter(|level| project.slot_of(level) == project.find_slot(&slot.name)));
        if levels.is_empty() {
            return Err(Error::invalid(format!("the recipe `{}` has no kept levels", slot.name)));
        }
    }
    for name in &args.levels {
        let by_name = || find_name("kept level", name, all.iter().map(|level| level.name.as_str()));
        let level = &all[all.iter().position(|level| level.id.to_string() == *name).map_or_else(by_name, Ok)?];
        levels.extend(levels.iter().all(|other| other.id != level.id).then_some(level));
    }
    Ok(levels)
}

impl LevelReport {
    fn of(tuned: &TunedLevel, targets: &[Target]) -> Self {
        let (outcome, reason, after, moves) = match &tuned.outcome {
            KeptOutcome::AlreadyMet => ("met", None, &tuned.readings, &[][..]),
            KeptOutcome::Tuned { moves, readings, .. } => ("tuned", None, readings, &moves[..]),
            KeptOutcome::OutOfReach { nearest } => ("out of reach", None, nearest, &[][..]),
            KeptOutcome::LeftAlone(reason) => ("left alone", Some(*reason), &tuned.readings, &[][..]),
        };
        let readings = targets.iter().zip(tuned.readings.iter().zip(after));
        Self {
            id: tuned.before.id,
            name: tuned.before.name.clone(),
            outcome,
            reason,
            targets: readings
                .map(|(target, (&before, &after))| Reading { target: target.to_string(), before, after })
                .collect(),
            moved: moves.iter().map(MoveReport::of).collect(),
        }
    }

    fn lines(&self) -> Vec<String> {
        let reason = self.reason.map(|reason| format!(", since {reason}")).unwrap_or_default();
        let mut lines = vec![format!("{} ({}): {}{reason}", self.name, self.id, self.outcome)];
        lines.extend(self.targets.iter().map(|Reading { target, before, after }| match self.outcome {
            "tuned" => format!("  {target}: {} before, {} after", rounded(*before), rounded(*after)),
            "out of reach" => format!("  {target}: {}, and at best {}", rounded(*before), rounded(*after)),
            _ => format!("  {target}: {}", rounded(*before)),
        }));
        lines.extend(self.moved.iter().map(MoveReport::line));
        lines
    }
}
