//! What the benchmarks need beyond the public face.

use std::path::Path;

use levelwright_core::{Cancel, Error, Range, Stream, Value};
use levelwright_defence::train::TrainingRequest;
use levelwright_learn::neat::xor;
use levelwright_learn::stats::correlation;
use levelwright_learn::{Binned, Learner, Targets};
use levelwright_runtime::{Kind, Level, Recipe};
use levelwright_shooter::director::Director;
use levelwright_shooter::game::Game;
use levelwright_shooter::rooms::duels;
use levelwright_shooter::rooms::studies::{self, Visited};
use levelwright_tools::directing::{self, Choices, Origin};
use levelwright_tools::explore::tune::{Request, Target, score, tune};
use levelwright_tools::explore::{Freedom, Sample, Seeds};
use levelwright_tools::files::{self, Opened, Overwrite, SaveError};
use levelwright_tools::pack::{self, Strictness};
use levelwright_tools::project::{self, KeptLevels, KnownLevels, OnDisk};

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
    })
    .expect("it is played");
    seconds
}

/// What the editor's training button does.
pub fn play_and_train(recipe: &Recipe, count: u32) -> Result<Director, Error> {
    let (cancel, origin) = (Cancel::default(), Origin::Imported { recipe: None });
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
    let mut training = recipe.train_waves(TrainingRequest { seed: 0, resumes, follows: false, generations: None })?;
    while training.advance(&cancel).is_some() {}
    std::hint::black_box(training.balance(&cancel));
    Ok(training.history.hardest.last().map_or(0.0, |census| census.best))
}

/// The damage that the reference bot takes from each mix of attributes, as `presets/duels.ron` holds it.
pub fn duels() -> Vec<f64> {
    let game = Game::new(Recipe::new(Kind::Rooms).tables()).expect("the shipped tables are valid");
    (0..duels::MIXES).map(|mix| duels::duel(&game, mix)).collect()
}

/// How well the rooms' summed and measured threats each predict the damage that bots take there, and the number of rooms.
pub fn threat_correlations(recipe: &Recipe, seeds: std::ops::Range<u32>) -> Result<([f64; 2], usize), Error> {
    let (game, mut rooms) = (Game::new(recipe.tables())?, Vec::new());
    for seed in seeds {
        rooms.extend(
            recipe
                .generate(seed)?
                .content
                .as_dungeon()
                .iter()
                .flat_map(|level| studies::damage_by_room(&game, level, seed)),
        );
    }
    let with_damage =
        |total: fn(&Visited) -> f64| correlation(rooms.iter().map(|room| [total(room), room.damage])).unwrap_or(0.0);
    Ok(([with_damage(|room| room.sum), with_damage(|room| room.measured)], rooms.len()))
}

/// How long enemies that move as this recipe's do take to reach the player, in each of so many trials, from the quickest.
pub fn pursuit_seconds(recipe: &Recipe, player_moves: bool, trials: u32) -> Result<Vec<f32>, Error> {
    let (game, level) = (Game::new(recipe.tables())?, recipe.generate(0)?);
    let rules = level.content.as_dungeon().map(|dungeon| dungeon.rules).unwrap_or_default();
    let mut seconds: Vec<f32> =
        (0..trials).map(|seed| studies::pursuit_seconds(&game, rules, player_moves, seed)).collect();
    seconds.sort_by(f32::total_cmp);
    Ok(seconds)
}

/// Tunes as `tune` does, and gives how many targets stayed out of reach.
pub fn tune_to(recipe: &Recipe, targets: &[&str]) -> Result<usize, Error> {
    let targets = targets.iter().map(|text| Target::parse(text)).collect::<Result<_, _>>()?;
    Ok(tune(recipe, &Request { targets, ..Request::default() }, &Cancel::default(), |_| {})?.near.misses().len())
}

/// The tuner's result and then random search's, after each has drawn `levels` levels.
pub struct Race {
    pub levels: usize,
    /// The target's mean, on seeds that neither saw.
    pub means: [f64; 2],
    /// The number of cells that moved.
    pub cells: [usize; 2],
}

/// Tunes only some cells to a mean. Random search then scales each by a factor from a half to two, which is the
/// tuner's near range, and keeps the candidate that comes nearest the middle of the band.
pub fn race_on_cells(recipe: &Recipe, target: &str, free: &[&str], seed: u32) -> Result<Race, Error> {
    const LEVELS: u32 = 200;
    let (cancel, targets, mut stream) = (Cancel::default(), vec![Target::parse(target)?], Stream::new(seed));
    let keys: Vec<String> = free.iter().map(|&key| key.to_owned()).collect();
    let freedom = Freedom { is_only_freed: true, ..Freedom::parse(recipe, &keys, &[])? };
    let tuning = tune(recipe, &Request { targets: targets.clone(), freedom, seed, runs: 1 }, &cancel, |_| {})?;

    let cells = free.iter().map(|key| recipe.find_cells(key)).collect::<Result<Vec<_>, _>>()?.concat();
    let mean = |recipe: &Recipe, seeds| Ok::<_, Error>(score(recipe, &targets, seeds, 1, &cancel)?.standings[0].mean);
    let mut best = (f64::INFINITY, recipe.clone());
    for _ in 0..tuning.evaluations / LEVELS as usize {
        let candidate = recipe.with_cells(cells.iter().map(|&cell| {
            let (tables, size) = (recipe.tables(), 1.0 + stream.unit());
            let factor = if stream.chance(0.5) { size } else { 1.0 / size };
            let ends = [tables.range_of(cell).lowest(), tables.range_of(cell).highest()];
            let [low, high] =
                ends.map(|end| tables.column_of(cell).domain.limits().clamp(Value::Number(factor * end.as_f64())));
            (cell, Range::between(low.as_f64(), high.as_f64()))
        }))?;
        let miss = mean(&candidate, Seeds { first: 1 << 30, count: LEVELS })?
            - targets[0].band.low.midpoint(targets[0].band.high);
        if miss.abs() < best.0 {
            best = (miss.abs(), candidate);
        }
    }
    let random = mean(&best.1, Seeds { first: seed, count: tuning.near.confirmed_on })?;
    Ok(Race {
        levels: tuning.evaluations,
        means: [tuning.near.after.standings[0].mean, random],
        cells: [tuning.near.moves.len(), cells.len()],
    })
}

/// Lets one bot play each level so many times, as `playtest` does, and gives its wins.
pub fn play_each(recipe: &Recipe, levels: &[Level], bot: &str, runs: u32) -> f64 {
    let bots = &recipe.schema().play.as_ref().expect("it is played").bots;
    let (bot, cancel) = (bots.iter().position(|name| name == bot).expect("it has that bot"), &Cancel::default());
    let plays = levels
        .iter()
        .flat_map(|level| (0..runs).map(move |run| recipe.play(level, bot, run, cancel).expect("it is played")));
    plays.map(|played| played.results[0]).sum()
}

/// A project, and what the editor does with one.
pub struct Project(pub project::Project);

impl Project {
    /// With so many kept levels.
    pub fn of_dungeons(count: u32) -> Result<Self, Error> {
        let mut project = project::Project::blank();
        let slot = &project.slots[0];
        let kept = |seed| {
            Ok(Level { name: format!("Level {seed}"), recipe: slot.name.clone(), ..slot.recipe.generate(seed)? }.into())
        };
        project.kept = KeptLevels::new((0..count).map(kept).collect::<Result<_, Error>>()?);
        Ok(Self(project))
    }

    /// For the first time.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        OnDisk::new(path).save(&self.0, 0, Overwrite::OnlyOurs).map(drop).map_err(failure)
    }

    /// As the editor does.
    pub fn open(path: &Path) -> Result<Self, Error> {
        match files::open(path)? {
            Opened::Project(opened) => Ok(Self(opened.project)),
            other => Err(Error::invalid(format!("this is a {}", other.noun()))),
        }
    }

    /// As a pack, checked first.
    pub fn export(&self, folder: &Path) -> Result<(), Error> {
        let destination = pack::Destination { folder: folder.to_owned(), source: None };
        pack::export(&self.0, &destination, Strictness::RefuseFaults, Overwrite::OnlyOurs, &Cancel::default())
            .map(drop)
            .map_err(failure)
    }
}

fn failure(error: SaveError) -> Error {
    Error::invalid(format!("{error:?}"))
}
