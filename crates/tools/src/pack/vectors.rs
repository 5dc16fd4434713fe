//! Test vectors: a model's inputs and outputs, against which a port to another language can be checked.

use levelwright_core::Stream;
use levelwright_defence::WaveDirector;
use levelwright_shooter::director::Director;
use serde::Serialize;

const CASES: usize = 20;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Intensity {
    /// One value for each of the model's inputs, in their order.
    inputs: Vec<f64>,
    probabilities: [f64; 3],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Priorities {
    /// The counts and the coverage are in the order of the model's towers.
    counts: Vec<u32>,
    coverage: Vec<f64>,
    budget: u32,
    target: f64,
    hardest: Vec<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    follower: Option<Vec<f32>>,
}

pub(super) fn of_director(director: &Director) -> Vec<Intensity> {
    let mut stream = Stream::new(0);
    let case = |_| {
        let spans = director.0.inputs.iter().map(|input| [input.least, input.most].map(f64::from));
        let inputs: Vec<f64> = spans.map(|[least, most]| least + stream.unit() * (most - least)).collect();
        Intensity { probabilities: director.predict_from(|input| inputs[input]).0, inputs }
    };
    (0..CASES).map(case).collect()
}

pub(super) fn of_wave_director(director: &WaveDirector) -> Vec<Priorities> {
    let mut stream = Stream::new(0);
    let case = |_| {
        let counts: Vec<u32> = director.0.towers.iter().map(|_| stream.below(8) as u32).collect();
        let coverage: Vec<f64> =
            counts.iter().map(|&count| f64::from(count) * stream.below(25) as f64 / 100.0).collect();
        let (budget, target) = (10 + stream.below(150) as u32, 20.0 + stream.below(60) as f64);
        let (hardest, follower) = director.0.raw_outputs(&counts, &coverage, budget, target);
        Priorities { counts, coverage, budget, target, hardest, follower }
    };
    (0..CASES).map(case).collect()
}
