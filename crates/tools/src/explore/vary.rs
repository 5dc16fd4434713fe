//! Mutates a level's values within its recipe's ranges. Locks and game constants are left alone.

use levelwright_core::{Domain, Range, Stream, Value, Values};
use levelwright_runtime::Recipe;

use super::freedom::{FreeVariable, Reach};
use super::{Freedom, Variable};

/// A parameter's index, and the range within which it varies.
pub(super) type Mutable = (usize, Range);

/// Returns the parameters that affect this level and can take other values.
pub(super) fn mutable_params(variables: &[FreeVariable], values: &[Value], with_seeds: bool) -> Vec<Mutable> {
    let mutable = |free: &FreeVariable| {
        let Variable::Param(index) = free.variable else { return None };
        let range = if free.is_freed { free.bounds(Reach::Near) } else { free.start };
        let is_wanted = with_seeds || free.param.domain != Domain::Seed;
        (is_wanted && range.single().is_none() && free.param.is_used(values)).then_some((index, range))
    };
    variables.iter().filter_map(mutable).collect()
}

/// Lists the recipe's unlocked parameters, each held to the recipe's own range.
pub(super) fn unlocked_params(recipe: &Recipe) -> Vec<FreeVariable> {
    let is_ordinary = |free: &FreeVariable| matches!(free.variable, Variable::Param(index) if recipe.is_free(index));
    let variables = Freedom::default().variables(recipe).into_iter().filter(is_ordinary);
    variables.map(|free| FreeVariable { within: None, is_freed: false, ..free }).collect()
}

/// Changes up to `most` of the `mutable` parameters. A number moves by at most `reach` of its range.
pub(super) fn mutate(
    recipe: &Recipe,
    values: &[Value],
    mutable: &[Mutable],
    most: u64,
    reach: f64,
    mut stream: Stream,
) -> Values {
    let mut values = values.to_vec();
    for _ in 0..if mutable.is_empty() { 0 } else { 1 + stream.below(most) } {
        let (index, whole_range) = mutable[stream.below(mutable.len() as u64) as usize];
        let param = &recipe.schema().params[index];
        let range = match whole_range {
            Range::Span(span) if param.domain != Domain::Seed => {
                let (step, middle) = (reach * span.width(), span.clamp(values[index].as_f64()));
                let step = if param.domain.is_whole() { step.ceil() } else { step };
                Range::between(middle - step, middle + step)
            }
            range => range,
        };
        // A step past an end is clamped, so the ends, where rare levels are, come up often.
        values[index] = whole_range.clamp(param.draw(range, Stream::new(stream.bits() as u32)));
    }
    values
}
