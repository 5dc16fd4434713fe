//! What the benchmarks need beyond the public face. None of it is stable.

use crate::directing::{self, Choices, Origin};
use crate::explore::tune::{Request, Target, tune};
use crate::explore::{Sample, Seeds};
use crate::files::project::KnownLevels;
use crate::games::defence::train::Wish;
use crate::learn::neat::xor;
use crate::learn::{Binned, Learner, Targets};
use crate::recipe::Cancel;
use crate::{Director, Error, Recipe};

/// The draws that generating `seed` takes, the accepted one included.
pub fn draws(recipe: &Recipe, seed: u32) -> usize {
    let roll = recipe.roll(seed, &Cancel::default());
    roll.rejections.draws() + usize::from(roll.level.is_ok())
}

/// The game time of every bot's play of the first `count` levels, played as the editor plays them.
pub fn seconds_played(recipe: &Recipe, count: u32, time_column: &str) -> f64 {
    let column = recipe.schema().play.as_ref().and_then(|about| about.find_column(time_column)).expect("it is played");
    let mut seconds = 0.0;
    Sample::take(recipe, Seeds { first: 0, count }, count as usize, &Cancel::default(), |sample| {
        seconds = sample.plays.iter().map(|play| play.played.results[column]).sum();
    });
    seconds
}

/// What the editor's training button does.
pub fn play_and_train(recipe: &Recipe, count: u32) -> Result<Director, Error> {
    let (cancel, origin) = (Cancel::default(), Origin::Imported { bots: &[] });
    let sheet = directing::sheet_of_bot_plays(recipe, Seeds { first: 0, count }, &cancel, |_| {})?;
    Ok(directing::train(&sheet, &Choices::default(), &KnownLevels::default(), origin, &cancel)?.director)
}

/// Fits one tree to three classes.
pub fn fit_tree(columns: &[Vec<f32>], labels: &[u8]) {
    let rows: Vec<u32> = (0..labels.len() as u32).collect();
    std::hint::black_box(Learner::Tree.fit(
        &Binned::of(columns),
        Targets::Classes { labels, count: 3 },
        &rows,
        &Cancel::default(),
    ));
}

/// Runs NEAT on XOR for so many generations.
pub fn evolve_xor(seed: u32, generations: usize) {
    xor::evolve(seed, generations);
}

/// The generations that NEAT takes to solve XOR.
pub fn xor_solved_in(seed: u32, most: usize) -> Option<usize> {
    xor::solved_in(seed, most)
}

/// Trains a wave director as `train waves` does, and gives the hardest network's last fitness.
pub fn train_waves(recipe: &Recipe, resumes: bool) -> Result<f64, Error> {
    let cancel = Cancel::default();
    let mut training = recipe.train_waves(Wish { seed: 0, resumes, follows: false, generations: None })?;
    while training.advance(&cancel).is_some() {}
    std::hint::black_box(training.balance(&cancel));
    Ok(training.history.hardest.last().map_or(0.0, |census| census.best))
}

/// Tunes as `tune` does, and gives how many targets stayed out of reach.
pub fn tune_to(recipe: &Recipe, targets: &[&str]) -> Result<usize, Error> {
    let targets = targets.iter().map(|text| Target::parse(text)).collect::<Result<_, _>>()?;
    Ok(tune(recipe, &Request { targets, ..Request::default() }, &Cancel::default(), |_| {})?.misses().len())
}
