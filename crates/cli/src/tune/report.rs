//! The report of `tune`, as JSON and as text.

use levelwright_core::rounded;
use levelwright_tools::explore::tune::{Move, Standing, Target, Tuned, Tuning};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Report {
    reached: bool,
    /// The hit rates are measured on fresh seeds, and cover the bands that are not for the mean.
    hit_rate_before: f64,
    hit_rate_after: f64,
    /// The 95% interval of `hit_rate_after`.
    hit_rate_interval: [f64; 2],
    /// The shares of the seeds that, after tuning, give no level or a level with a warning. Both are misses.
    failure_rate: f64,
    warning_rate: f64,
    levels: u32,
    evaluations: usize,
    targets: Vec<TargetReport>,
    moved: Vec<MoveReport>,
    /// Whether the director was trained again, before the figures were measured.
    retrained: bool,
    misses: Vec<String>,
    examples: Vec<ExampleReport>,
    /// What `--far` would give, unless that is the result already.
    far: Option<Alternative>,
    /// What `--pick` chooses among, counting from 1.
    trade_offs: Vec<Alternative>,
}

#[derive(Serialize)]
struct TargetReport {
    target: String,
    met: bool,
    hit_rate_before: f64,
    hit_rate_after: f64,
    mean_before: f64,
    mean_after: f64,
    /// The half-width of the 95% interval of `mean_after`.
    mean_margin: f64,
    #[serde(skip)]
    is_mean: bool,
}

#[derive(Serialize)]
pub(super) struct MoveReport {
    key: String,
    from: String,
    to: String,
    far: bool,
}

#[derive(Serialize)]
struct ExampleReport {
    seed: u32,
    /// It is "typical", or names the metric in which the level is extreme.
    why: String,
}

#[derive(Serialize)]
struct Alternative {
    targets: Vec<TargetReport>,
    moved: Vec<MoveReport>,
}

impl Report {
    pub fn of(tuning: &Tuning, tuned: &Tuned) -> Self {
        let Alternative { targets, moved } = Alternative::of(tuned);
        let examples = tuned.examples.iter().map(|level| ExampleReport { seed: level.seed, why: level.describe() });
        Self {
            reached: tuned.is_confirmed(),
            hit_rate_before: tuned.before.hit_rate,
            hit_rate_after: tuned.after.hit_rate,
            hit_rate_interval: tuned.hit_rate_interval(),
            failure_rate: tuned.after.failure_rate,
            warning_rate: tuned.after.flagged_rate,
            levels: tuned.confirmed_on,
            evaluations: tuning.evaluations,
            targets,
            moved,
            retrained: tuned.is_retrained,
            misses: tuned.misses(),
            examples: examples.collect(),
            far: tuning.far.as_ref().filter(|far| far.moves != tuned.moves).map(Alternative::of),
            trade_offs: tuning.trade_offs.iter().map(Alternative::of).collect(),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let rates = |before: f64, after: f64| format!("{:.0}% before, {:.0}% after", 100.0 * before, 100.0 * after);
        let mut lines = vec![format!("On {} levels that the tuning never saw", self.levels)];
        for target in &self.targets {
            let hits = format!("met by {}; ", rates(target.hit_rate_before, target.hit_rate_after));
            let [before, after, margin] = [target.mean_before, target.mean_after, target.mean_margin].map(rounded);
            let hits = if target.is_mean { "" } else { &hits };
            lines.push(format!("  {}: {hits}mean {before} before, {after} ± {margin} after", target.target));
        }
        let bands = self.targets.iter().filter(|target| !target.is_mean).count();
        if bands > 1 {
            lines.push(format!("  every band at once: {}", rates(self.hit_rate_before, self.hit_rate_after)));
        }
        if bands > 0 {
            let [low, high] = self.hit_rate_interval.map(|share| 100.0 * share);
            lines.push(format!("  On all seeds, {low:.0}% to {high:.0}% would be hits (95% interval)."));
        }
        if self.moved.is_empty() {
            lines.push("Nothing moved.".to_owned());
        } else {
            lines.push("Moved".to_owned());
            lines.extend(self.moved.iter().map(MoveReport::line));
            lines.extend(self.retrained.then(|| "  The director was trained again, to follow the moves.".to_owned()));
            lines.push("Levels to look at".to_owned());
            lines.extend(self.examples.iter().map(|ExampleReport { seed, why }| format!("  seed {seed}: {why}")));
        }
        if !self.trade_offs.is_empty() {
            lines.push("The targets conflict. --pick N takes one of these points".to_owned());
            lines.extend((1..).zip(&self.trade_offs).map(|(number, point)| format!("  {number}. {}", point.summary())));
        }
        if let Some(far) = &self.far {
            lines.push(format!("With --far: {}", far.summary()));
            lines.extend(far.moved.iter().map(MoveReport::line));
        }
        lines
    }
}

impl Alternative {
    fn of(tuned: &Tuned) -> Self {
        let standings = tuned.targets.iter().zip(tuned.before.standings.iter().zip(&tuned.after.standings));
        let target = |(target, (before, after)): (&Target, (&Standing, &Standing))| TargetReport {
            target: target.to_string(),
            met: target.is_met(after),
            hit_rate_before: before.hit_rate,
            hit_rate_after: after.hit_rate,
            mean_before: before.mean,
            mean_after: after.mean,
            mean_margin: after.margin,
            is_mean: target.is_mean,
        };
        Self { targets: standings.map(target).collect(), moved: tuned.moves.iter().map(MoveReport::of).collect() }
    }

    fn summary(&self) -> String {
        let standing = |report: &TargetReport| match report.is_mean {
            true => format!("{} comes to {}", report.target, rounded(report.mean_after)),
            false => format!("{} is met by {:.0}%", report.target, 100.0 * report.hit_rate_after),
        };
        self.targets.iter().map(standing).collect::<Vec<_>>().join("; ")
    }
}

impl MoveReport {
    pub fn of(step: &Move) -> Self {
        let [from, to] = step.texts();
        Self { key: step.param.key.clone(), from, to, far: step.is_far }
    }

    pub fn line(&self) -> String {
        format!("  {}: from {} to {}{}", self.key, self.from, self.to, if self.far { " (far)" } else { "" })
    }
}
