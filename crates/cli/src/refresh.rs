//! The `refresh` command applies a balance patch to a project's kept levels.

use std::path::PathBuf;

use clap::Args;
use levelwright_core::{Error, rounded};
use levelwright_runtime::{LevelId, ValueChange};
use levelwright_tools::explore::{Difference, Patched};
use levelwright_tools::project::{RecipeSlot, Scope, level_name};
use serde::Serialize;

use super::args::{ReportArgs, Threads};
use super::{Stop, load, log, run};

#[derive(Args)]
pub(crate) struct RefreshArgs {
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

#[derive(Serialize)]
struct Report<'a> {
    levels: Vec<Refreshed<'a>>,
}

#[derive(Serialize)]
struct Refreshed<'a> {
    id: LevelId,
    name: &'a str,
    /// The values in the level's content that change.
    values: &'a [ValueChange],
    /// The values that stay because a person set them.
    hand_set: &'a [ValueChange],
    metrics: Vec<Shift<'a>>,
    troubles: &'a [String],
}

#[derive(Serialize)]
struct Shift<'a> {
    key: &'a str,
    before: f64,
    after: f64,
    #[serde(flatten)]
    bot_played: Option<BotPlayed>,
}

#[derive(Serialize)]
struct BotPlayed {
    /// The number of plays before the patch, which is also the number after it.
    plays: usize,
    /// The 95% interval of `after` minus `before`.
    interval: [f64; 2],
    changed: bool,
    #[serde(skip)]
    interval_text: String,
}

pub(crate) fn refresh(args: &RefreshArgs) -> Result<(), Stop> {
    let (mut opened, cancel) = (load::open_whole_project(&args.project)?, run::cancel());
    let mut has_new_descriptions = false;
    for RecipeSlot { name, recipe, .. } in &mut opened.project.slots {
        match run::bring_up_to_date(recipe, &cancel.apart()) {
            Ok(has_changed) => has_new_descriptions |= has_changed,
            Err(error) => log(format_args!("warning: recipe `{name}` keeps the description that it has: {error}")),
        }
    }
    let (patches, failures) = opened.project.patches(cancel);
    opened.project.kept.replace(patches.iter().map(|patch| patch.after.clone()));
    let unreached =
        opened.project.review(Scope::Everything, cancel).faults.into_iter().filter(|fault| fault.remedy.is_some());
    unreached.for_each(|fault| log(format_args!("warning: {}. `rename` mends that", fault.sentence)));

    let is_unchanged = |id| patches.iter().all(|patch| patch.after.id != id);
    for level in
        opened.project.kept.levels().iter().filter(|level| !level.hand_set.is_empty() && is_unchanged(level.id))
    {
        for change in opened.project.recipe_of(level).iter().flat_map(|recipe| recipe.blocked_changes(level)) {
            log(format_args!("note: level {}: {}", level_name(level), held_line(&change)));
        }
    }

    let report = Report { levels: patches.iter().map(Refreshed::of).collect() };
    let lines = |Report { levels }: &Report| {
        let troubled = levels.iter().filter(|level| !level.troubles.is_empty()).count();
        let verb = if args.dry_run { "stale" } else { "refreshed" };
        let total = format!("{} {verb}, {troubled} with new warnings", levels.len());
        levels.iter().flat_map(Refreshed::lines).chain([total]).collect()
    };
    // Only the report records what a refresh replaced, so nothing is saved unless the report can be written.
    let output = args.report.prepare(&report, lines)?;
    if !args.dry_run && (has_new_descriptions || !patches.is_empty()) {
        load::save_project(&opened)?;
    }
    output.finish()?;
    if failures.is_empty() { Ok(()) } else { Err(Error::invalid(failures.join("\n")).into()) }
}

impl<'a> Refreshed<'a> {
    fn of(patch: &'a Patched) -> Self {
        let measured = patch.changes.iter().map(|change| Shift {
            key: &change.metric.key,
            before: change.from,
            after: change.to,
            bot_played: None,
        });
        let played = patch.played().map(|metric| {
            let Difference { key, means, sides, test, margin, .. } = metric;
            let bot_played = BotPlayed {
                plays: sides[0].len(),
                interval: [test.difference - margin, test.difference + margin],
                changed: metric.is_change(),
                interval_text: metric.interval_text(),
            };
            Shift { key, before: means[0], after: means[1], bot_played: Some(bot_played) }
        });
        Self {
            id: patch.after.id,
            name: &patch.after.name,
            values: &patch.values,
            hand_set: &patch.held,
            metrics: measured.chain(played).collect(),
            troubles: &patch.troubles,
        }
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("{} ({})", self.name, self.id)];
        lines.extend(self.troubles.iter().map(|trouble| format!("  warning: {trouble}")));
        lines.extend(self.metrics.iter().map(|Shift { key, before, after, bot_played }| {
            let shift = format!("{} to {}", rounded(*before), rounded(*after));
            match bot_played {
                None => format!("  {key}: {shift}"),
                Some(BotPlayed { plays, changed, interval_text, .. }) => {
                    let verdict = if *changed { "" } else { "no clear change, " };
                    format!("  {key}: {verdict}{shift} ({interval_text}, from {plays} plays of each)")
                }
            }
        }));
        lines.extend(self.hand_set.iter().map(|change| format!("  {}", held_line(change))));
        lines.extend(self.values.iter().map(|change| format!("  {}: {}", change.label(), change.texts().join(" to "))));
        lines
    }
}

fn held_line(change: &ValueChange) -> String {
    let [own, of_table] = change.texts();
    format!("{}: stays {own}, as set by hand, where the tables give {of_table}", change.label())
}
