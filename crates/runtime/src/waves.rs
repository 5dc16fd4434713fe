//! The methods of a waves recipe: getting and setting its director, and asking the director for a wave.

use levelwright_core::{Error, Values};
use levelwright_defence::{
    BoundDirector, LiveWaveDirector, Params, Situation, Wave, WaveDirector, WaveInputs, WavesGenerator,
};

use super::Recipe;

impl Recipe {
    /// Generates the wave that counters a player's towers, under the values that `seed` draws. What the
    /// designer pinned in it is returned unchanged.
    ///
    /// ```
    /// use levelwright::{Recipe, waves::Situation};
    ///
    /// let situation = Situation::before_wave(12).with_towers("cannon", 6).with_towers("laser", 9);
    /// let wave = Recipe::preset("waves")?.next_wave(&situation, 7)?;
    /// assert_eq!(wave.budget, 65);
    /// assert_eq!(wave.spawns[0].time, 0.0);
    /// # Ok::<(), levelwright::Error>(())
    /// ```
    ///
    /// # Errors
    /// When this is not a waves recipe, its director does not fit its tables, or the situation names
    /// a tower or a slot that the recipe lacks.
    pub fn next_wave(&self, situation: &Situation, seed: u32) -> Result<Wave, Error> {
        self.direct_waves(seed)?.next_wave(situation)
    }

    /// Creates the director of one game, under the values that `seed` draws. Asking it for each wave gives what
    /// [`Recipe::next_wave`] gives, without preparing the tables again.
    ///
    /// # Errors
    /// When this is not a waves recipe.
    pub fn direct_waves(&self, seed: u32) -> Result<LiveWaveDirector, Error> {
        let generator = self.generator()?;
        let params = self.wave_params(&generator, seed);
        Ok(LiveWaveDirector::new(generator, params, self.pins.of()))
    }

    /// The recipe's wave director. Only a waves recipe has one.
    pub fn wave_director(&self) -> Option<&WaveDirector> {
        Some(&self.own::<WaveInputs>().ok()?.director)
    }

    /// Replaces the wave director. A director that was trained on other stats of the same units and towers still runs.
    ///
    /// # Errors
    /// When this is not a waves recipe, or the director was trained on other names of units or towers.
    pub fn set_wave_director(&mut self, director: WaveDirector) -> Result<(), Error> {
        let generator = self.generator::<WavesGenerator>()?;
        BoundDirector::new(&director, &generator.world)?;
        self.change_kind_inputs(|own: &mut WaveInputs| own.director = director)
    }

    /// Whether the wave director was trained on other tables, another lane or another pacing.
    #[doc(hidden)]
    pub fn has_stale_wave_director(&self, generator: &WavesGenerator) -> bool {
        let model = &generator.own.director.0;
        model.trained_on != generator.world.fingerprint() || model.pacing != self.pacing_fingerprint(generator)
    }

    /// A hash of the budgets, the spacing, the order and the timing that a director learns under. It is empty for the defaults.
    #[doc(hidden)]
    pub fn pacing_fingerprint(&self, generator: &WavesGenerator) -> String {
        const KEYS: [&str; 6] = ["budget_shape", "base_budget", "budget_growth", "spacing", "order", "timing"];
        let params = self.schema().params.iter().enumerate().filter(|(_, param)| KEYS.contains(&param.key.as_str()));
        let ranges = params.map(|(index, param)| (param, self.settings().effective(index)));
        let changed = ranges.filter(|(param, range)| *range != param.default && param.can_be_used(self.settings()));
        let mut text: String =
            changed.map(|(param, range)| format!("{}={};", param.key, param.write_range(range))).collect();
        if text.is_empty() {
            return text;
        }
        if text.starts_with("budget_shape") {
            text += &format!("{:?}", generator.own.curves.budget);
        }
        format!("{:012x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 16)
    }

    /// Returns the parameters that [`Self::generate`] would use: the first draw with budgets within the limit, if any.
    #[doc(hidden)]
    pub fn wave_params(&self, generator: &WavesGenerator, seed: u32) -> Params {
        let draw = |attempt| {
            let mut values = Values::new();
            self.settings().draw(self.schema(), seed, attempt, &mut values);
            Params::read(&mut values.into_iter())
        };
        let mut draws = (0..self.schema().info.attempts).map(draw);
        draws
            .find(|params| generator.validate_budget(generator.largest_budget(params)).is_ok())
            .unwrap_or_else(|| draw(0))
    }
}

#[cfg(feature = "training")]
mod training {
    use levelwright_core::{Error, Range};
    use levelwright_defence::train::{Training, TrainingRequest};
    use levelwright_defence::{Objective, Params, WavesGenerator};

    use crate::Recipe;

    /// This many draws are enough for the training cases to spread over a recipe's ranges.
    const DRAWS: u32 = 16;

    impl Recipe {
        /// Starts training a wave director. It learns to follow curves if the request or the recipe's objective asks.
        #[doc(hidden)]
        pub fn train_waves(&self, request: TrainingRequest) -> Result<Training, Error> {
            let generator = self.generator::<WavesGenerator>()?;
            let draws: Vec<Params> = (0..DRAWS).map(|seed| self.wave_params(&generator, seed)).collect();
            let objective = self.settings().effective(self.schema().find_param("objective")?);
            let follows = request.follows || objective != Range::only(Objective::Hardest.into());
            let pacing = self.pacing_fingerprint(&generator);
            Ok(Training::new(&generator, self.tables(), &draws, pacing, TrainingRequest { follows, ..request })?)
        }
    }
}
