//! A running game asking for its next wave.

use std::fmt;

use levelwright_core::{Error, Problem};

use super::build::choice_stream;
use super::director::Features;
use super::params::Params;
use super::{Layout, Pin, Placed, Wave, WavesGenerator};
use crate::planner::Answer;

/// The state of a game before a wave, which is passed to [`LiveWaveDirector::next_wave`].
#[derive(Clone, Debug, PartialEq)]
pub struct Situation {
    wave: u32,
    lives_lost: u32,
    counted: Vec<(String, u32)>,
    placed: Vec<Placed>,
}

impl Situation {
    /// Makes the situation before this wave, counting from 1, with no towers and no lives lost. The waves may go on
    /// past the recipe's last.
    pub fn before_wave(wave: u32) -> Self {
        Self { wave, lives_lost: 0, counted: Vec::new(), placed: Vec::new() }
    }

    /// Adds `count` towers of one type. Count a tower once more for each of its upgrades.
    /// The director assumes that these towers are spread along the recipe's lane.
    #[must_use]
    pub fn with_towers(mut self, tower: &str, count: u32) -> Self {
        self.counted.push((tower.to_owned(), count));
        self
    }

    /// Adds a tower in one of the [slots](super::Lane::slots) of the recipe's lane. A director that
    /// knows where the towers stand comes closer to its target.
    #[must_use]
    pub fn with_tower_in(mut self, slot: usize, tower: &str, upgrades: usize) -> Self {
        self.placed.push(Placed { slot, tower: tower.into(), upgrades });
        self
    }

    /// Sets the lives that the player has lost so far. They matter only if the objective is lives lost.
    #[must_use]
    pub fn with_lives_lost(self, lives_lost: u32) -> Self {
        Self { lives_lost, ..self }
    }
}

/// A recipe's director for one game. Get it once from `Recipe::direct_waves`, and ask it before each wave.
pub struct LiveWaveDirector {
    generator: WavesGenerator,
    params: Params,
    pins: Vec<Pin>,
}

impl LiveWaveDirector {
    #[doc(hidden)]
    pub fn new(generator: WavesGenerator, params: Params, pins: &[Pin]) -> Self {
        Self { generator, params, pins: pins.to_vec() }
    }

    /// Returns the wave that answers a player's towers. What the designer pinned in it is returned unchanged.
    ///
    /// # Errors
    /// Fails if the director does not fit the recipe's tables, or the situation names a tower or slot that they lack.
    pub fn next_wave(&self, situation: &Situation) -> Result<Wave, Error> {
        Ok(self.answer(situation)?.0)
    }

    #[doc(hidden)]
    pub fn answer(&self, situation: &Situation) -> Result<(Wave, Answer), Error> {
        self.generator.answer(&self.params, &self.pins, situation).map_err(Error::from)
    }
}

impl fmt::Debug for LiveWaveDirector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LiveWaveDirector").finish_non_exhaustive()
    }
}

impl WavesGenerator {
    /// Returns the wave that is sent, and the director's answer. They differ if the whole wave is pinned.
    pub fn answer(&self, params: &Params, pins: &[Pin], situation: &Situation) -> Result<(Wave, Answer), Problem> {
        let (world, wave) = (&self.world, situation.wave);
        if let Some(fault) = self.faults(&params.direction).into_iter().next() {
            return Err(Problem::Invalid(fault));
        }
        if wave == 0 {
            return Err(Problem::Invalid("there is no wave 0: waves count from 1".to_owned()));
        }
        self.validate_budget(self.budget(params, wave))?;
        let pin = pins.iter().find(|pin| pin.wave == wave);
        pin.map_or(Ok(()), |pin| pin.check(world))?;
        let request = self.request(params, wave, situation.lives_lost);
        let mut layout = Layout::empty(world);
        situation.placed.iter().try_for_each(|placed| layout.put(placed, world))?;
        let (mut counts, mut loose) = (layout.counts(world), vec![0_u32; world.towers.len()]);
        for (name, count) in &situation.counted {
            let tower = world.find_tower(name)?;
            (counts[tower], loose[tower]) = (counts[tower].saturating_add(*count), loose[tower].saturating_add(*count));
        }
        let free: Vec<usize> = layout.free_slots().collect();
        let taken = loose.iter().map(|&count| count as usize).sum::<usize>().min(free.len());
        layout.fill(&loose, (0..taken).map(|nth| free[(2 * nth + 1) * free.len() / (2 * taken)]), world);
        let (features, stream) =
            (Features::of(&layout, world).with_counts(&counts), choice_stream(params.drawing.waves_seed, wave));
        let planner = self.planner(params, pins, wave);
        let answer = planner.answer_with(request, &planner.brief(request, pin), &layout, &features, stream);
        Ok((planner.wave(request, pin, |_| answer.clone()), answer))
    }
}
