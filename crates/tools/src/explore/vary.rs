//! Mutates a level's values within its recipe's ranges. Locks and game constants are left alone.

use levelwright_core::{Domain, Range, Stream, Value, Values};
use levelwright_runtime::Recipe;

/// Returns the indices of the parameters that affect this level and can take other values.
pub(super) fn mutable_params(recipe: &Recipe, values: &[Value], with_seeds: bool) -> Vec<usize> {
    let (params, ranges) = (&recipe.schema().params, &recipe.settings().ranges);
    let can_vary = |&index: &usize| {
        let is_wanted = with_seeds || params[index].domain != Domain::Seed;
        is_wanted && recipe.is_free(index) && ranges[index].single().is_none() && params[index].is_used(values)
    };
    (0..params.len()).filter(can_vary).collect()
}

/// Changes up to `most` of the parameters at `indices`. A number moves by at most `reach` of its range.
pub(super) fn mutate(
    recipe: &Recipe,
    values: &[Value],
    indices: &[usize],
    most: u64,
    reach: f64,
    mut stream: Stream,
) -> Values {
    let mut values = values.to_vec();
    for _ in 0..if indices.is_empty() { 0 } else { 1 + stream.below(most) } {
        let index = indices[stream.below(indices.len() as u64) as usize];
        let param = &recipe.schema().params[index];
        let range = match recipe.settings().ranges[index] {
            Range::Span(span) if param.domain != Domain::Seed => {
                let (step, middle) = (reach * span.width(), span.clamp(values[index].as_f64()));
                let step = if param.domain.is_whole() { step.ceil() } else { step };
                Range::between(middle - step, middle + step)
            }
            range => range,
        };
        // A step past an end is clamped, so the ends, where rare levels are, come up often.
        values[index] = recipe.settings().ranges[index].clamp(param.draw(range, Stream::new(stream.bits() as u32)));
    }
    values
}
