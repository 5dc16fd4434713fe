//! Small changes to a level's values, within its recipe's ranges. Locks and game constants are left alone.

use levelwright_core::{Domain, Range, Stream, Value, Values};
use levelwright_runtime::Recipe;

/// The places of the parameters that bear on this level and have other values to take.
pub(super) fn variable(recipe: &Recipe, values: &[Value], with_seeds: bool) -> Vec<usize> {
    let (params, ranges) = (&recipe.schema().params, &recipe.settings().ranges);
    let can_vary = |&place: &usize| {
        let is_wanted = with_seeds || params[place].domain != Domain::Seed;
        is_wanted && recipe.is_free(place) && ranges[place].single().is_none() && params[place].is_used(values)
    };
    (0..params.len()).filter(can_vary).collect()
}

/// With up to `most` of `places` changed. A number moves by at most `reach` of its range.
pub(super) fn varied(
    recipe: &Recipe,
    values: &[Value],
    places: &[usize],
    most: u64,
    reach: f64,
    mut stream: Stream,
) -> Values {
    let mut values = values.to_vec();
    for _ in 0..if places.is_empty() { 0 } else { 1 + stream.below(most) } {
        let place = places[stream.below(places.len() as u64) as usize];
        let param = &recipe.schema().params[place];
        let range = match recipe.settings().ranges[place] {
            Range::Span(span) if param.domain != Domain::Seed => {
                let (step, middle) = (reach * span.width(), span.clamp(values[place].as_f64()));
                let step = if param.domain.is_whole() { step.ceil() } else { step };
                Range::between(middle - step, middle + step)
            }
            range => range,
        };
        // A step past an end stops there. So the ends, where rare levels are, come up often.
        values[place] = recipe.settings().ranges[place].clamp(param.draw(range, Stream::new(stream.bits() as u32)));
    }
    values
}
