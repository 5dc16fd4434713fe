//! Judges a recipe against its targets, as a test that gives the same verdict every time.

use std::path::Path;

use levelwright_core::{Cancel, rounded};
use levelwright_learn::stats::share_interval;
use levelwright_runtime::Recipe;
use serde::Serialize;

use crate::explore::tune::{Standing, Target, score};
use crate::explore::{Columns, MetricSet, Seeds};
use crate::project::Project;

#[derive(Clone, Debug, Serialize)]
pub struct TargetVerdict {
    pub target: Target,
    pub met: bool,
    /// What was measured, with its interval and its sample size, or why nothing could be.
    pub detail: String,
}

/// Judges each target on the same levels. Without `seeds` those are the first, as many as a comparison takes.
pub fn check_targets(recipe: &Recipe, targets: &[Target], seeds: Option<Seeds>, cancel: &Cancel) -> Vec<TargetVerdict> {
    let metric_set =
        |targets: &[Target]| MetricSet::of(recipe.schema(), targets.iter().map(|target| target.key.as_str()));
    let known: Vec<Target> =
        targets.iter().filter(|&target| metric_set(std::slice::from_ref(target)).is_ok()).cloned().collect();
    let usual = || Seeds {
        first: 0,
        count: metric_set(&known).map_or(0, |metric_set| Columns::usual_count(recipe, &metric_set)),
    };
    let (usual_count, seeds) = (usual().count as usize, seeds.unwrap_or_else(usual));
    let scored = std::cell::LazyCell::new(|| score(recipe, &known, seeds, 1, cancel));

    let verdict = |target: &Target| {
        let unmeasured = |cause: String| TargetVerdict { target: target.clone(), met: false, detail: cause };
        if let Err(problem) = metric_set(std::slice::from_ref(target)) {
            return unmeasured(problem.to_string());
        }
        match (&*scored, known.iter().position(|other| other == target)) {
            (Ok(score), Some(index)) => {
                let standing = &score.standings[index];
                let failed = (score.failure_rate > 0.0)
                    .then(|| format!("; {:.0}% of the seeds gave no level", 100.0 * score.failure_rate));
                let is_reduced = standing.seeds < usual_count && cancel.spending().is_cut_short;
                let is_undecided = is_reduced && target.is_met(standing) && !target.is_surely_met(standing);
                let doubt = if is_undecided {
                    "; the budget left too few levels to decide, which counts as a miss"
                } else {
                    ""
                };
                TargetVerdict {
                    target: target.clone(),
                    met: target.is_met(standing) && !is_undecided,
                    detail: describe(target, standing) + &failed.unwrap_or_default() + doubt,
                }
            }
            (scored, _) => unmeasured(scored.as_ref().err().map(ToString::to_string).unwrap_or_default()),
        }
    };
    targets.iter().map(verdict).collect()
}

fn describe(target: &Target, standing: &Standing) -> String {
    let Standing { values, seeds: levels, .. } = *standing;
    if !standing.mean.is_finite() {
        return format!("it has no value in any of {levels} levels");
    }
    let margin = if standing.margin.is_finite() { format!(" ± {}", rounded(standing.margin)) } else { String::new() };
    let mean = format!("the mean is {}{margin}", rounded(standing.mean));
    if target.is_mean {
        let short = if standing.has_enough_values() { "" } else { ", where it takes half" };
        return match values == levels {
            true => format!("{mean}, over {levels} levels"),
            false => format!("{mean}, over the {values} of {levels} seeds that give a value{short}"),
        };
    }
    let [low, high] = share_interval(standing.hit_rate, levels).map(|share| 100.0 * share);
    format!(
        "{:.0}% of {levels} levels meet it with no warning ({low:.0}% to {high:.0}%), where it takes 90%; {mean}",
        100.0 * standing.hit_rate
    )
}

/// Returns the shell command that checks the targets of the project at `path`, when it is run in that folder.
pub fn check_command(project: &Project, path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?;
    // The name must not be taken for a flag.
    let name = if name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
    let runs_program = project.slots.iter().any(|slot| slot.recipe.program().is_some());
    let words = ["levelwright", "check", &name, "--targets", "--junit", "balance.xml"];
    shlex::try_join(words.into_iter().chain(runs_program.then_some("--allow-run"))).ok()
}
