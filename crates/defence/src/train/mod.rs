//! Training a wave director, a generation at a time, so that it can be watched, stopped and resumed.

mod balance_report;
mod case;
mod curriculum;
mod evolution;
mod trial;

use levelwright_core::{Cancel, Key, Problem, Stream, Tables};
use levelwright_learn::neat::{GenerationStats, Network, Population};

use self::case::{Case, CaseSampler, Purpose};
use self::curriculum::Curriculum;
use self::evolution::{Evolution, Task};
pub use self::trial::Trial;
use self::trial::best_fixed;
use super::director::{Features, Follower, WavesTag};
use super::{Balance, Composition, Model, Params, Tally, WaveDirector, WavesGenerator};
use crate::training_config::{LanesFrom, TRAINING, TrainingConfig};

/// A generation is ranked on a batch of this many tasks.
const LANE_BATCH: usize = 32;
const CURVE_BATCH: usize = 24;
const BALANCE_LAYOUTS: usize = 40;
const TRIAL_LAYOUTS: usize = 60;
/// When training starts from a trained director, the table's number of generations is divided by this.
const RETRAINING_DIVISOR: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Hardest,
    Towers,
    Follower,
}

impl Side {
    pub const ALL: [Self; 3] = [Self::Hardest, Self::Towers, Self::Follower];
}

/// A census for each generation so far.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub hardest: Vec<GenerationStats>,
    pub towers: Vec<GenerationStats>,
    pub follower: Vec<GenerationStats>,
}

impl History {
    pub fn of(&self, side: Side) -> &[GenerationStats] {
        match side {
            Side::Hardest => &self.hardest,
            Side::Towers => &self.towers,
            Side::Follower => &self.follower,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TrainingRequest {
    pub seed: u32,
    /// Whether to start from the recipe's director, provided that it has the tables' names in the same order.
    pub resumes: bool,
    /// Whether to train the network that follows a curve too.
    pub follows: bool,
    /// The number of generations for each network, which overrides the training table.
    pub generations: Option<u32>,
}

pub struct Training {
    /// The fingerprint that is stored as [`Model::pacing`].
    pacing: String,
    hardest: Evolution,
    curriculum: Option<Curriculum>,
    follower: Option<Evolution>,
    full_budget: u32,
    /// The recipe's director, if it can stand in for a follower that has not been trained.
    previous: Option<WaveDirector>,
    balance_cases: Vec<Case>,
    trial_cases: Vec<Case>,
    stream: Stream,
    /// The generations of one training session, for the hardest network and for the follower.
    session: [usize; 2],
    /// The generations of all the sessions that were begun.
    planned: [usize; 2],
    pub history: History,
}

impl Training {
    /// `draws` are draws of the recipe's parameters, and there must be at least one.
    pub fn new(
        generator: &WavesGenerator,
        tables: &Tables,
        draws: &[Params],
        pacing: String,
        request: TrainingRequest,
    ) -> Result<Self, Problem> {
        let world = &generator.world;
        let none_for_sale = world.spawn_options.iter().all(|option| option.unlock_wave.is_none());
        let unfit =
            generator.table_faults.first().cloned().or(none_for_sale.then(|| "no unit is `buyable`".to_owned()));
        unfit.map_or(Ok(()), |fault| Err(Problem::Invalid(fault)))?;

        let (row, stream) = (&tables.table(&TRAINING).rows[0], Stream::new(request.seed));
        let (training_config, sampler) =
            (TrainingConfig::read(&mut row.values()), CaseSampler { generator, draws, row });
        let own_budget = TrainingConfig::read(&mut row.cells.iter().map(|range| range.highest())).budget;
        let own_budget = (training_config.lanes_from == LanesFrom::Table).then_some(own_budget);
        generator.validate_budget(
            draws.iter().map(|params| generator.largest_budget(params)).chain(own_budget).fold(0, u32::max),
        )?;
        let branch = |name| stream.branch(Key::new(name));
        let (towers, option_count, known) = (world.towers.len(), world.spawn_options.len(), &*generator.own.director.0);
        let has_same_names = known.towers.iter().map(String::as_str).eq(world.towers.iter().map(|tower| &*tower.name))
            && known.units.iter().map(String::as_str).eq(world.spawn_options.iter().map(|option| &*option.name));
        let known = Some(known).filter(|_| request.resumes && has_same_names);
        let known_follower = known.and_then(|model| model.follower.as_ref());
        let population = |ancestor: Option<&Network>, inputs, outputs, name| match ancestor {
            Some(network) => {
                Population::descended_from(network, training_config.population, branch(name)).with_newcomers()
            }
            None => Population::new(training_config.population, inputs, outputs, branch(name)).with_newcomers(),
        };

        let lanes = sampler.cases(training_config.lanes, Purpose::Hardest, branch("lanes"));
        // Under rules of composition a small change of priorities seldom changes a wave, and evolution from nothing
        // stalls below the best fixed priorities. So it starts from those.
        let is_ruled = draws[0].composition != Composition::default();
        let ancestor = known.map(|model| model.hardest.clone()).or_else(|| {
            let mut few: Vec<Case> = lanes.iter().step_by(lanes.len().div_ceil(LANE_BATCH)).cloned().collect();
            let fixed = is_ruled.then(|| best_fixed(&mut few, option_count, branch("fixed"), &Cancel::default()))??;
            Some(Network::constant(towers, &fixed))
        });
        let (directors, lanes) = (
            population(ancestor.as_ref(), towers, option_count, "directors"),
            lanes.into_iter().map(Task::hardest).collect(),
        );
        let hardest = Evolution::new(directors, lanes, LANE_BATCH, branch("lane batches"));
        let curriculum = (training_config.curriculum)
            .then(|| Curriculum::new(population(None, option_count, towers, "builders"), &hardest, branch("sieges")));

        let cases =
            sampler.cases(if request.follows { training_config.cases } else { 0 }, Purpose::Following, branch("cases"));
        let largest = cases.iter().map(|case| case.budget).fold(1, u32::max);
        let full_budget = known_follower.map_or(largest, |follower| follower.full_budget);
        let follower = request.follows.then(|| {
            let task = |(index, case)| following(case, full_budget, branch("targets").nth(index));
            let followers = population(
                known_follower.map(|known| &known.network),
                Features::width(towers),
                option_count,
                "followers",
            );
            Evolution::new(
                followers,
                cases.into_iter().enumerate().map(task).collect(),
                CURVE_BATCH,
                branch("case batches"),
            )
        });

        let length = |table: u32, is_warm: bool| {
            request.generations.unwrap_or(if is_warm { table.div_ceil(RETRAINING_DIVISOR) } else { table }) as usize
        };
        let following =
            if request.follows { length(training_config.curve_generations, known_follower.is_some()) } else { 0 };
        let session = [length(training_config.generations, known.is_some()), following];
        Ok(Self {
            pacing,
            hardest,
            curriculum,
            follower,
            full_budget,
            previous: (has_same_names && (request.resumes || request.follows)).then(|| generator.own.director.clone()),
            balance_cases: sampler.cases(BALANCE_LAYOUTS, Purpose::Balance, branch("balance")),
            trial_cases: sampler.cases(TRIAL_LAYOUTS, Purpose::Hardest, branch("trial")),
            stream,
            session,
            planned: session,
            history: History::default(),
        })
    }

    /// Returns the number of generations that are done, and the number planned in all.
    pub fn progress(&self) -> [usize; 2] {
        [self.history.hardest.len() + self.history.follower.len(), self.planned.iter().sum()]
    }

    /// Plans another training session, if the last one is over.
    pub fn prolong(&mut self) {
        if self.next_side().is_none() {
            self.planned = [0, 1].map(|side| self.planned[side] + self.session[side]);
        }
    }

    /// The hardest network is trained first, since the balance report describes it.
    pub fn next_side(&self) -> Option<Side> {
        let hardest = (self.history.hardest.len() < self.planned[0]).then_some(Side::Hardest);
        hardest.or((self.history.follower.len() < self.planned[1]).then_some(Side::Follower))
    }

    /// Runs one generation. Returns `None` when the plan is done or on cancellation, after which training can resume.
    pub fn advance(&mut self, cancel: &Cancel) -> Option<()> {
        let history = &mut self.history;
        if history.hardest.len() >= self.planned[0] {
            let follower = self.follower.as_mut().filter(|_| history.follower.len() < self.planned[1])?;
            history.follower.push(follower.advance(cancel)?);
            return Some(());
        }
        if let Some(curriculum) = self.curriculum.as_mut().filter(|_| history.towers.len() <= history.hardest.len()) {
            history.towers.push(curriculum.advance(&mut self.hardest, cancel)?);
        }
        history.hardest.push(self.hardest.advance(cancel)?);
        Some(())
    }

    pub fn champion(&self, side: Side) -> Option<&Network> {
        match side {
            Side::Hardest => Some(&self.hardest.champion),
            Side::Towers => self.curriculum.as_ref().map(|curriculum| &curriculum.champion),
            Side::Follower => self.follower.as_ref().map(|follower| &follower.champion),
        }
    }

    pub fn balance(&self, cancel: &Cancel) -> Option<Balance> {
        balance_report::balance(&self.balance_cases, &self.hardest.champion, cancel)
    }

    pub fn trial(&mut self, cancel: &Cancel) -> Option<Trial> {
        Trial::of(
            &mut self.trial_cases,
            &self.hardest.champion,
            self.stream.branch(const { Key::new("search") }),
            cancel,
        )
    }

    /// Makes a director of the champions so far. It counts as stale until each planned network has been trained.
    pub fn director(&self, balance: Balance) -> WaveDirector {
        let world = self.hardest.tasks[0].case.world();
        let follower =
            |evolution: &Evolution| Follower { full_budget: self.full_budget, network: evolution.champion.clone() };
        let (previous, follows) =
            (self.previous.as_ref().map(|previous| &previous.0), !self.history.follower.is_empty());
        let model = Model {
            format: WaveDirector::FORMAT,
            model: WavesTag::Waves,
            towers: world.towers.iter().map(|tower| tower.name.to_string()).collect(),
            units: world.spawn_options.iter().map(|option| option.name.to_string()).collect(),
            trained_on: if follows || self.follower.is_none() { world.fingerprint() } else { String::new() },
            pacing: self.pacing.clone(),
            hardest: self.hardest.champion.clone(),
            follower: self.follower.as_ref().filter(|_| follows).map(follower).or_else(|| previous?.follower.clone()),
            balance,
        };
        WaveDirector(model.into())
    }
}

/// Makes a task whose target is roughly within reach without leaks, since other targets teach nothing. Mixed waves
/// get a little further than any unit by itself.
fn following(mut case: Case, full_budget: u32, mut stream: Stream) -> Task {
    let reach: Vec<Tally> = case.one_hot_priorities().iter().map(|priorities| case.tally(priorities)).collect();
    let least = reach.iter().map(|tally| tally.completion).fold(100.0, f64::min);
    let most = reach.iter().filter(|tally| tally.lives_lost == 0).map(|tally| tally.completion).fold(least, f64::max);
    let target = least + stream.unit() * ((most + 10.0).min(100.0) - least);
    Task { inputs: case.features.for_follower(case.budget, full_budget, target), case, target: Some(target) }
}
