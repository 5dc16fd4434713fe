//! Compares two sets of levels, and tests which metrics differ significantly.

use std::collections::HashMap;

use levelwright_core::{Cancel, Error, Metric, rounded};
use levelwright_learn::significance::{Test, holm, welch, wilcoxon};
use levelwright_learn::stats::Summary;
use levelwright_runtime::Recipe;

use super::{MetricSet, Seeds, refuse_unmet_rules, sweep};

/// The family-wise significance level: the chance of a false change in any of the metrics.
pub(crate) const SIGNIFICANCE: f64 = 0.05;
const MAX_NAMED: usize = 4;

/// One side of a comparison.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    pub columns: Vec<Column>,
    /// The name of each row, by which it is paired with a row of the other side.
    pub rows: Vec<String>,
    /// The number of seeds that gave no level, and so no row.
    pub failed: usize,
    /// The error of the first seed that failed.
    pub failure: Option<String>,
    /// The number of levels with a warning, and the first warning.
    pub flagged: usize,
    pub warning: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub key: String,
    pub label: String,
    /// The value in each row, or NaN where the row has none.
    pub values: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// The sides are independent samples, and are compared by Welch's t-test.
    Independent,
    /// The rows are paired by name, and are compared by Wilcoxon's signed-rank test.
    Paired,
}

impl Pairing {
    /// Returns the pairing that is asked for, unless one of the recipes has a program that does not repeat its answers.
    pub fn possible_for<'a>(self, mut recipes: impl Iterator<Item = &'a Recipe>) -> Self {
        if recipes.all(Recipe::is_repeatable) { self } else { Self::Independent }
    }
}

impl Columns {
    /// Returns the default number of levels to compare for a recipe.
    pub fn usual_count(recipe: &Recipe, metric_set: &MetricSet) -> u32 {
        recipe.schema().info.plot_sample.min(if metric_set.plays() > 0 { 200 } else { u32::MAX })
    }

    pub fn of_recipe(recipe: &Recipe, metric_set: &MetricSet, seeds: Seeds, cancel: &Cancel) -> Result<Self, Error> {
        refuse_unmet_rules(recipe, seeds, cancel)?;
        let column =
            |metric: &Metric| Column { key: metric.key.clone(), label: metric.label.clone(), values: Vec::new() };
        let (mut side, mut failure) =
            (Self { columns: metric_set.metrics.iter().map(column).collect(), ..Self::default() }, None);
        let read = |seed| {
            let level = recipe.roll(seed, cancel).level?;
            Ok::<_, Error>((seed, metric_set.read(recipe, &level, cancel)?, level.warnings().first().cloned()))
        };
        sweep(seeds, cancel, read, |batch| {
            for drawn in batch {
                let Ok((seed, readings, warning)) = drawn.map_err(|error| failure.get_or_insert(error)) else {
                    side.failed += 1;
                    continue;
                };
                side.rows.push(seed.to_string());
                side.flagged += usize::from(warning.is_some());
                side.warning = side.warning.take().or(warning);

                side.columns.iter_mut().zip(readings).for_each(|(column, reading)| column.values.push(reading));
            }
            cancel.check()
        })?;
        side.failure = failure.as_ref().map(Error::to_string);
        failure.filter(|_| side.rows.is_empty()).map_or(Ok(side), Err)
    }

    /// Returns how many seeds were drawn, which is fewer than were asked for if the budget ran out.
    pub fn seed_count(&self) -> u32 {
        (self.rows.len() + self.failed) as u32
    }

    fn indices_by_name(&self) -> Result<HashMap<&str, usize>, Error> {
        let mut indices = HashMap::new();
        match self.rows.iter().enumerate().find(|(index, name)| indices.insert(name.as_str(), *index).is_some()) {
            Some((_, name)) => {
                Err(Error::invalid(format!("the row of `{name}` stands twice, so the rows cannot be paired")))
            }
            None => Ok(indices),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub metrics: Vec<Difference>,
    /// The labels of the columns that only one side has.
    unmatched: Vec<String>,
    /// The labels of the columns that both sides have, but with too few values to test.
    untested: Vec<String>,
    pub sides: [SampleCounts; 2],
}

/// The sample size of one side of a comparison, and what was left out of it.
#[derive(Clone, Debug)]
pub struct SampleCounts {
    /// The number of rows that were compared.
    pub rows: usize,
    /// The number of seeds that gave no level. `failure` is the error of the first.
    pub failed: usize,
    pub failure: Option<String>,
    /// The number of rows that were left out because they have no partner on the other side.
    pub unpaired: usize,
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub key: String,
    pub label: String,
    /// The values that were tested, on each side.
    pub sides: [Vec<f64>; 2],
    pub means: [f64; 2],
    pub test: Test,
    pub p_adjusted: f64,
    /// The half-width of the difference's interval. It is corrected like p, so only a change excludes zero.
    pub margin: f64,
    /// The effect size: the difference divided by the mean of the two sides' standard deviations.
    pub size: f64,
}

impl Difference {
    pub fn is_change(&self) -> bool {
        self.p_adjusted < SIGNIFICANCE
    }

    /// Formats the adjusted p-value for display.
    pub fn p_text(&self) -> String {
        if self.p_adjusted < 0.001 { "< 0.001".to_owned() } else { rounded(self.p_adjusted) }
    }

    fn of(column: &Column, sides: [Vec<f64>; 2], pairing: Pairing) -> Option<Self> {
        let [a, b] = [0, 1].map(|side| Summary::of(sides[side].iter().copied()));
        let test = match pairing {
            Pairing::Independent => welch(&a, &b)?,
            Pairing::Paired => wilcoxon(&sides[0].iter().zip(&sides[1]).map(|(a, b)| b - a).collect::<Vec<_>>())?,
        };
        let size = test.difference / a.deviation()?.midpoint(b.deviation()?).max(1e-9);
        Some(Self {
            key: column.key.clone(),
            label: column.label.clone(),
            means: [a.mean()?, b.mean()?],
            sides,
            test,
            p_adjusted: 1.0,
            margin: 0.0,
            size,
        })
    }

    /// Applies Holm's correction. `rank` counts the tested metrics whose p is at least this metric's.
    fn correct(&mut self, p_adjusted: f64, rank: usize) {
        let factor = if self.test.p > 0.0 { (p_adjusted / self.test.p).max(rank as f64) } else { rank as f64 };
        (self.p_adjusted, self.margin) = (p_adjusted, self.test.margin_at(SIGNIFICANCE / factor));
        // The signed-rank test is about the typical pair, and the interval about the mean. A change needs both.
        if self.is_change() && self.margin >= self.test.difference.abs() {
            self.p_adjusted = (factor * self.test.p_of_mean()).clamp(SIGNIFICANCE, 1.0);
        } else if !self.is_change() {
            self.margin = self.margin.max(self.test.difference.abs());
        }
    }

    /// Formats the difference and its margin, as in "+3.9 ± 7.5".
    pub fn interval_text(&self) -> String {
        let sign = if self.test.difference > 0.0 { "+" } else { "" };
        format!("{sign}{} ± {}", rounded(self.test.difference), rounded(self.margin))
    }

    /// A metric with one and the same value on both sides is left out of the correction for multiple tests.
    fn is_constant(&self) -> bool {
        self.sides.iter().flatten().all(|&value| value == self.sides[0][0])
    }
}

impl Comparison {
    pub fn of(a: &Columns, b: &Columns, pairing: Pairing) -> Result<Self, Error> {
        let pairs: Vec<[usize; 2]> = match pairing {
            Pairing::Independent => Vec::new(),
            Pairing::Paired => {
                let in_b = a.indices_by_name().and(b.indices_by_name())?;
                a.rows.iter().enumerate().filter_map(|(index, name)| Some([index, *in_b.get(name.as_str())?])).collect()
            }
        };
        if pairing == Pairing::Paired && pairs.len() < 2 {
            return Err(Error::invalid(
                "under two rows have a partner with the same seed or id, so they cannot be paired",
            ));
        }
        let difference = |first: &Column| {
            let both = [first, b.columns.iter().find(|second| second.key.eq_ignore_ascii_case(&first.key))?];
            let whole = || pairs.iter().filter(|pair| (0..2).all(|side| both[side].values[pair[side]].is_finite()));
            let values = |side: usize| match pairing {
                Pairing::Independent => both[side].values.iter().copied().filter(|value| value.is_finite()).collect(),
                Pairing::Paired => whole().map(|pair| both[side].values[pair[side]]).collect(),
            };
            Difference::of(first, [0, 1].map(values), pairing)
        };
        let mut metrics: Vec<Difference> = a.columns.iter().filter_map(difference).collect();
        if metrics.is_empty() {
            return Err(Error::invalid("the two have no metric in common with two values or more on each side"));
        }
        let mut tested: Vec<&mut Difference> = metrics.iter_mut().filter(|metric| !metric.is_constant()).collect();
        let ps: Vec<f64> = tested.iter().map(|metric| metric.test.p).collect();
        for (metric, p_adjusted) in tested.iter_mut().zip(holm(&ps)) {
            metric.correct(p_adjusted, ps.iter().filter(|&&p| p >= metric.test.p).count());
        }
        let only_in = |own: &Columns, other: &Columns| -> Vec<String> {
            let is_lone =
                |column: &&Column| other.columns.iter().all(|twin| !twin.key.eq_ignore_ascii_case(&column.key));
            own.columns.iter().filter(is_lone).map(|column| column.label.clone()).collect()
        };
        let unmatched = [only_in(a, b), only_in(b, a)].concat();
        let is_untested = |column: &&Column| {
            !unmatched.contains(&column.label) && metrics.iter().all(|metric| metric.key != column.key)
        };
        let untested = a.columns.iter().filter(is_untested).map(|column| column.label.clone()).collect();
        let counts = |side: &Columns| {
            let rows = if pairing == Pairing::Paired { pairs.len() } else { side.rows.len() };
            SampleCounts { rows, failed: side.failed, failure: side.failure.clone(), unpaired: side.rows.len() - rows }
        };
        Ok(Self { metrics, unmatched, untested, sides: [a, b].map(counts) })
    }

    /// Returns the metrics with the significant changes first, and the largest effect at the top.
    pub fn ranked(&self) -> Vec<&Difference> {
        let mut ranked: Vec<&Difference> = self.metrics.iter().collect();
        ranked.sort_by(|a, b| b.is_change().cmp(&a.is_change()).then(b.size.abs().total_cmp(&a.size.abs())));
        ranked
    }

    /// Summarises what was left out, what changed, what is noise, and the sample sizes.
    pub fn sentence(&self) -> String {
        let changes: Vec<&Difference> = self.ranked().into_iter().filter(|metric| metric.is_change()).collect();
        let described = changes.iter().take(MAX_NAMED).map(|change| {
            let verb = if change.test.difference > 0.0 { "rose" } else { "fell" };
            format!("{} {verb} from {} to {}", change.label, rounded(change.means[0]), rounded(change.means[1]))
        });
        let more = (changes.len() > MAX_NAMED).then(|| format!("{} more changed", changes.len() - MAX_NAMED));
        let described = described.chain(more).collect::<Vec<_>>().join("; ");
        let verdict = match (changes.len(), self.metrics.len() - changes.len()) {
            (0, _) => "Nothing differs by more than noise could explain.".to_owned(),
            (_, 0) => format!("{described}."),
            (_, 1) => format!("{described}. The other metric differs by no more than noise."),
            (_, rest) => format!("{described}. The other {rest} differ by no more than noise."),
        };
        let lone = match &self.unmatched[..] {
            [] => None,
            [only] => Some(format!("Only one side has {only}.")),
            [first, rest @ ..] => Some(format!("Only one side has {first}, and so it is with {} more.", rest.len())),
        };
        let untested =
            (!self.untested.is_empty()).then(|| format!("Too few values to test: {}.", self.untested.join(", ")));
        let [a, b] = self.sides.each_ref().map(|side| side.rows);
        let partial = self.metrics.iter().filter(|metric| metric.sides[0].len() < a || metric.sides[1].len() < b);
        let partial: Vec<String> = partial
            .take(MAX_NAMED)
            .map(|metric| {
                format!(
                    "{} has values for only {} and {} of them.",
                    metric.label,
                    metric.sides[0].len(),
                    metric.sides[1].len()
                )
            })
            .collect();
        let counts = format!("This rests on {a} samples of A and {b} of B.");
        let parts = self.omissions().into_iter().chain([verdict, counts]).chain(partial).chain(lone).chain(untested);
        parts.collect::<Vec<_>>().join(" ")
    }

    /// Returns a sentence for each group of rows that was left out, since the rest may be a biased sample.
    fn omissions(&self) -> Vec<String> {
        let of_side = |(name, side): (&str, &SampleCounts)| {
            let SampleCounts { rows, failed, unpaired, .. } = *side;
            let seeds = rows + failed + unpaired;
            [
                (failed > 0).then(|| format!("{failed} of {name}'s {seeds} seeds failed, and are left out.")),
                (unpaired > 0).then(|| format!("{unpaired} of {name}'s rows have no partner, and are left out.")),
            ]
        };
        ["A", "B"].into_iter().zip(&self.sides).flat_map(of_side).flatten().collect()
    }

    /// Returns the first error of each side on which a seed failed.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        let sides = ["A", "B"].into_iter().zip(&self.sides);
        sides.filter_map(|(name, side)| Some(format!("the first failure of {name}: {}", side.failure.as_ref()?)))
    }
}
