//! A whole game: a defender builds, sends for a wave, and builds again. People and bots give the same orders.

use levelwright_core::{Key, PlaySeed, Stream, metrics};

use super::battle::{Battle, Tally};
use super::{DefenderState, Schedule, Spawn, Work};
use crate::coverage::TowerCoverage;
use crate::planner::{WavePlanner, WaveRequest};
use crate::spawn_options::Arrival;

/// What a defender does in a tick. Towers change only between waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Wait,
    Work(Work),
    Send(Opponent),
    /// The defender skips to the end of the wave.
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opponent {
    Schedule,
    /// The director's answer to the defender's towers, unless the wave is pinned.
    Director,
}

impl Order {
    /// Encodes the order as an input of a recorded play.
    pub fn pack(self) -> u32 {
        let [verb, slot, tower] = match self {
            Self::Wait => [0; 3],
            Self::Work(Work::Build { slot, tower }) => [1, slot, tower],
            Self::Work(Work::Upgrade { slot }) => [2, slot, 0],
            Self::Work(Work::Sell { slot }) => [3, slot, 0],
            Self::Send(Opponent::Schedule) => [4, 0, 0],
            Self::Send(Opponent::Director) => [5, 0, 0],
            Self::Skip => [6, 0, 0],
        };
        (verb | slot << 4 | tower << 16) as u32
    }

    pub fn unpack(bits: u32) -> Self {
        let (slot, tower) = ((bits >> 4 & 0xfff) as usize, (bits >> 16) as usize);
        match bits & 0xf {
            1 => Self::Work(Work::Build { slot, tower }),
            2 => Self::Work(Work::Upgrade { slot }),
            3 => Self::Work(Work::Sell { slot }),
            4 => Self::Send(Opponent::Schedule),
            5 => Self::Send(Opponent::Director),
            6 => Self::Skip,
            _ => Self::Wait,
        }
    }
}

metrics! {
    pub struct Report {
        /// Whether the defender had a life left after the last wave.
        completed: ("Completed", "of 1"),
        /// The waves after which it had a life left.
        waves_survived: ("Waves survived", "waves"),
        /// At the end.
        lives_left: ("Lives left", "lives"),
        /// The mean share of the lane that the waves which it met covered.
        mean_completion: ("Mean completion", "%"),
        /// Whether it lost its last life.
        died: ("Died", "of 1"),
        /// What it had spent on the towers that stood at the end.
        tower_worth: ("Tower worth", "money"),
        /// The waves in which the director answered its towers, in place of the schedule's.
        waves_answered: ("Waves answered", "waves"),
        /// The money that it started with and that the waves paid it.
        earned: ("Earned", "money"),
        /// The share of that money which it still had at the end.
        unspent: ("Unspent", "%"),
    }
}

#[derive(Clone, Debug)]
pub struct Game {
    pub planner: WavePlanner,
    pub defender_state: DefenderState,
    /// The battle of the current wave, or `None` between waves.
    pub battle: Option<Battle>,
    pub tallies: Vec<Tally>,
    waves: usize,
    answered: u32,
    stream: Stream,
}

impl Game {
    /// `planner` must have been made for the schedule's own world.
    pub fn new(schedule: &Schedule, planner: WavePlanner, play_seed: PlaySeed) -> Self {
        let (defender_state, waves) = (DefenderState::new(&planner.world), schedule.waves.len());
        Self {
            planner,
            defender_state,
            battle: None,
            tallies: Vec::new(),
            waves,
            answered: 0,
            stream: play_seed.stream(),
        }
    }

    pub fn is_lost(&self) -> bool {
        self.defender_state.lives_left(&self.planner.world) == 0
    }

    pub fn is_over(&self) -> bool {
        self.is_lost() || self.tallies.len() == self.waves
    }

    /// Returns the number of the wave that is under way or comes next, counting from 1.
    pub fn next_wave(&self) -> u32 {
        self.tallies.len() as u32 + 1
    }

    pub fn waves_survived(&self) -> usize {
        self.tallies.len() - usize::from(self.is_lost())
    }

    /// Returns whether the director can choose the next wave for this defender's towers.
    pub fn can_answer(&self, schedule: &Schedule) -> bool {
        schedule.waves.get(self.tallies.len()).is_some_and(|wave| !wave.pinned) && self.planner.can_answer()
    }

    /// Returns the units that would come if the next wave were sent now.
    pub fn coming(&self, schedule: &Schedule, opponent: Opponent) -> Vec<Arrival> {
        let index = self.tallies.len();
        let Some(wave) = schedule.waves.get(index) else { return Vec::new() };
        if opponent == Opponent::Schedule || !self.can_answer(schedule) {
            return Spawn::arrivals(&wave.spawns, &self.planner.world);
        }
        let request = WaveRequest {
            wave: index as u32 + 1,
            budget: wave.budget,
            target: wave.target,
            lives_lost: self.defender_state.lives_lost,
        };
        let (pinned, stream) =
            (wave.pinned_groups(&self.planner.world), self.stream.branch(const { Key::new("choice") }).nth(index));
        self.planner.answer(request, &pinned, &self.defender_state.layout, stream).formation.arrivals
    }

    pub fn step(&mut self, schedule: &Schedule, order: Order) {
        if self.is_over() {
            return;
        }
        let world = &self.planner.world;
        match (&mut self.battle, order) {
            (Some(battle), Order::Skip) => drop(battle.finish()),
            (Some(battle), _) => battle.step(),
            (None, Order::Work(work)) => drop(self.defender_state.pay_for(work, world)),
            (None, Order::Send(opponent)) => {
                self.answered += u32::from(opponent == Opponent::Director && self.can_answer(schedule));
                let (coverage, stream) =
                    (TowerCoverage::new(world, &self.defender_state.layout), self.stream.nth(self.tallies.len()));
                self.battle = Some(Battle::new(&coverage, self.coming(schedule, opponent), self.next_wave(), stream));
            }
            (None, Order::Wait | Order::Skip) => {}
        }
        if let Some(tally) = self.battle.take_if(|battle| battle.is_over()).map(|battle| battle.tally()) {
            self.defender_state.settle(&tally);
            self.tallies.push(tally);
        }
    }

    pub fn report(&self) -> Report {
        let (world, completions) = (&self.planner.world, self.tallies.iter().map(|tally| tally.completion));
        let earned = f64::from(world.rules.starting_money)
            + self.tallies.iter().map(|tally| f64::from(tally.earned)).sum::<f64>();
        Report {
            completed: (self.waves_survived() == self.waves).into(),
            waves_survived: self.waves_survived() as f64,
            lives_left: self.defender_state.lives_left(world).into(),
            mean_completion: super::to_hundredths(completions.sum::<f64>() / self.tallies.len().max(1) as f64),
            died: self.is_lost().into(),
            tower_worth: self.defender_state.layout.worth(world) as f64,
            waves_answered: self.answered.into(),
            earned,
            unspent: super::to_hundredths(100.0 * f64::from(self.defender_state.money) / earned.max(1.0)),
        }
    }
}
