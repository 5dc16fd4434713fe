//! Two sets of levels side by side: which metrics differ, and which only seem to.

use std::collections::HashMap;

use super::{Gauges, Seeds, sweep};
use crate::catalog::Recipe;
use crate::learn::significance::{Test, holm, welch, wilcoxon};
use crate::learn::stats::Summary;
use crate::recipe::{Cancel, Error, Problem, rounded};

/// The chance of calling any noise a change, over all the metrics together.
pub(crate) const SIGNIFICANCE: f64 = 0.05;
const MOST_NAMED: usize = 4;

/// One side of a comparison.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    pub columns: Vec<Column>,
    /// For each row, what matches it with one of the other side.
    pub rows: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub key: String,
    pub label: String,
    /// NaN where a row has none.
    pub values: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pairing {
    /// By Welch's t-test.
    Independent,
    /// By Wilcoxon's signed-rank test.
    Paired,
}

impl Columns {
    /// How many of a recipe's levels to compare, unless the designer says otherwise.
    pub fn usual_count(recipe: &Recipe, gauges: &Gauges) -> u32 {
        recipe.schema().about.plot_sample.min(if gauges.plays() > 0 { 200 } else { u32::MAX })
    }

    pub fn of_recipe(recipe: &Recipe, gauges: &Gauges, seeds: Seeds, cancel: &Cancel) -> Result<Self, Error> {
        let column = |metric: &crate::recipe::Metric| Column {
            key: metric.key.clone(),
            label: metric.label.clone(),
            values: Vec::new(),
        };
        let (mut side, mut failure) =
            (Self { columns: gauges.metrics.iter().map(column).collect(), rows: Vec::new() }, None);
        let read = |seed| recipe.roll(seed, cancel).level.map(|level| (seed, gauges.read(recipe, &level, cancel)));
        sweep(seeds, read, |batch| {
            for drawn in batch {
                let Ok((seed, readings)) = drawn.map_err(|error| failure.get_or_insert(error)) else { continue };
                side.rows.push(seed.to_string());
                side.columns.iter_mut().zip(readings).for_each(|(column, reading)| column.values.push(reading));
            }
            if cancel.is_cancelled() { Err(Problem::Cancelled) } else { Ok(()) }
        })?;
        failure.filter(|_| side.rows.is_empty()).map_or(Ok(side), Err)
    }

    fn places_by_name(&self) -> Result<HashMap<&str, usize>, Error> {
        let mut places = HashMap::new();
        match self.rows.iter().enumerate().find(|(place, name)| places.insert(name.as_str(), *place).is_some()) {
            Some((_, name)) => {
                Err(Error::invalid(format!("the row of `{name}` stands twice, so the rows cannot be paired")))
            }
            None => Ok(places),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    pub metrics: Vec<Difference>,
    /// The labels of the columns that only one side has.
    unmatched: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub key: String,
    pub label: String,
    /// The values that were tested, on each side.
    pub sides: [Vec<f64>; 2],
    pub means: [f64; 2],
    pub test: Test,
    pub p_adjusted: f64,
    /// The difference in standard deviations of the two sides.
    pub size: f64,
}

impl Difference {
    pub fn is_change(&self) -> bool {
        self.p_adjusted < SIGNIFICANCE
    }

    /// The adjusted one, as people read it.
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
            size,
        })
    }

    /// Nothing is tested where both sides have one and the same value, so that does not count against the rest.
    fn is_constant(&self) -> bool {
        self.sides.iter().flatten().all(|&value| value == self.sides[0][0])
    }
}

impl Comparison {
    pub fn of(a: &Columns, b: &Columns, pairing: Pairing) -> Result<Self, Error> {
        let pairs: Vec<[usize; 2]> = match pairing {
            Pairing::Independent => Vec::new(),
            Pairing::Paired => {
                let in_b = a.places_by_name().and(b.places_by_name())?;
                a.rows.iter().enumerate().filter_map(|(place, name)| Some([place, *in_b.get(name.as_str())?])).collect()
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
        let adjusted = holm(&tested.iter().map(|metric| metric.test.p).collect::<Vec<_>>());
        tested.iter_mut().zip(adjusted).for_each(|(metric, p)| metric.p_adjusted = p);
        let only_in = |own: &Columns, other: &Columns| -> Vec<String> {
            let is_lone =
                |column: &&Column| other.columns.iter().all(|twin| !twin.key.eq_ignore_ascii_case(&column.key));
            own.columns.iter().filter(is_lone).map(|column| column.label.clone()).collect()
        };
        Ok(Self { metrics, unmatched: [only_in(a, b), only_in(b, a)].concat() })
    }

    /// The changes first, the largest of them at the top.
    pub fn ranked(&self) -> Vec<&Difference> {
        let mut ranked: Vec<&Difference> = self.metrics.iter().collect();
        ranked.sort_by(|a, b| b.is_change().cmp(&a.is_change()).then(b.size.abs().total_cmp(&a.size.abs())));
        ranked
    }

    /// What changed, and what is noise.
    pub fn sentence(&self) -> String {
        let changes: Vec<&Difference> = self.ranked().into_iter().filter(|metric| metric.is_change()).collect();
        let told = changes.iter().take(MOST_NAMED).map(|change| {
            let verb = if change.test.difference > 0.0 { "rose" } else { "fell" };
            format!("{} {verb} from {} to {}", change.label, rounded(change.means[0]), rounded(change.means[1]))
        });
        let more = (changes.len() > MOST_NAMED).then(|| format!("{} more changed", changes.len() - MOST_NAMED));
        let told = told.chain(more).collect::<Vec<_>>().join("; ");
        let verdict = match (changes.len(), self.metrics.len() - changes.len()) {
            (0, _) => "Nothing differs by more than noise could explain.".to_owned(),
            (_, 0) => format!("{told}."),
            (_, 1) => format!("{told}. The other metric differs by no more than noise."),
            (_, rest) => format!("{told}. The other {rest} differ by no more than noise."),
        };
        match &self.unmatched[..] {
            [] => verdict,
            [only] => format!("{verdict} Only one side has {only}."),
            [first, rest @ ..] => {
                format!("{verdict} Only one side has {first}, and so it is with {} more.", rest.len())
            }
        }
    }
}
