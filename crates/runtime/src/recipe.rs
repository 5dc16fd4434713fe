//! A recipe of any kind: its inputs, ranges and locks, and the levels that they give.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use levelwright_core::{
    BuildError, Cancel, Checks, Entry, Error, Generator, KindInputs, Lock, LockedBy, PlaySeed, Played, Problem, Range,
    Rejections, Schema, Settings, Span, Table, Tables, Tape, Value, Values, reroll,
};

use super::directing::Predictor;
use super::rated::{RatingModel, RatingPredictor};
use super::{ContentHash, Kind, Level, LevelId, Pins};
use crate::Inputs;
use crate::cells::CellLimits;
use crate::dyn_generator::{Built, DynGenerator};
use crate::metrics::declare_derived;

/// A kind, with a range and perhaps a lock for each of its parameters, and the designer's tables.
#[derive(Clone)]
pub struct Recipe {
    kind: Kind,
    /// One line that says what the recipe is for.
    #[doc(hidden)]
    pub about: String,
    inputs: Arc<Inputs>,
    /// The generator is made from `inputs`, and rebuilt with them.
    pub(super) generator: Arc<dyn DynGenerator>,
    settings: Settings,
    #[doc(hidden)]
    pub pins: Pins,
    /// Only a kind that has a director has a predictor.
    pub(super) predictor: Option<Predictor>,
    pub(super) rater: Option<RatingPredictor>,
    pub(super) cell_limits: CellLimits,
}

/// The level or the error that one seed gave, and the draws that were rejected on the way.
pub struct Roll {
    pub level: Result<Level, Error>,
    pub rejections: Rejections,
}

impl Recipe {
    /// The kind of content that the recipe generates.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Draws from `seed` until a level passes the kind's checks and the recipe's rules. When every parameter has one
    /// value there is nothing to draw, and a failed check is one of the level's [warnings](Level::warnings).
    ///
    /// # Errors
    /// When the attempts run out. The error names the check, and the settings that bear on it.
    pub fn generate(&self, seed: u32) -> Result<Level, Error> {
        self.roll(seed, &Cancel::default()).level
    }

    /// Generates a level from a seed that is drawn from the game's own `rand` 0.10 generator. [`Level::seed`] gives
    /// that seed, from which [`Recipe::generate`] builds the same level again.
    ///
    /// # Errors
    /// As for [`Recipe::generate`].
    pub fn generate_with(&self, rng: &mut (impl rand::Rng + ?Sized)) -> Result<Level, Error> {
        self.generate(rng.next_u32())
    }

    /// Changes a parameter as `--set KEY=VALUE` does. One value locks it. `LOW..HIGH`, with both
    /// ends included, or `A,B` for a choice, unlocks it and sets its range. A table's cell is set
    /// the same way, under the key `TABLE.ROW.COLUMN`.
    ///
    /// # Errors
    /// For an unknown key, or a value that the parameter does not allow. The recipe is unchanged.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let index = match (self.schema().find_param(key), self.tables().find_entry(key)) {
            (Err(_), Some(entry)) => return self.set_entry(entry?, key, value),
            (index, _) => index?,
        };
        let param = &self.schema().params[index];
        let range = param.parse_range(value)?;
        match param.parse(value) {
            Ok(value) => self.lock(index, value),
            Err(_) => {
                self.set_range(index, range);
                self.unlock(index);
            }
        }
        Ok(())
    }

    fn set_entry(&mut self, entry: Entry, key: &str, value: &str) -> Result<(), Error> {
        let (Entry::Cell(cell) | Entry::Text(cell)) = entry;
        let mut tables = self.tables().clone();
        tables.set_entry(entry, key, value)?;
        self.set_table(cell.table, tables[cell.table].clone())
    }

    /// If the recipe's tables or other inputs put a parameter out of use, returns a sentence that says so.
    #[doc(hidden)]
    pub fn why_overruled(&self, key: &str) -> Option<String> {
        self.generator.why_unused(key)
    }

    /// If a parameter or a cell has no effect on any level, returns a sentence that says what would give it one.
    #[doc(hidden)]
    pub fn why_unused(&self, key: &str) -> Option<String> {
        if let Some(reason) = self.why_overruled(key) {
            return Some(reason);
        }
        let (siblings, when, range) = match self.schema().find_param(key) {
            Ok(index) => {
                let when = self.schema().params[index].used_when?;
                (&self.schema().params, when, self.settings.effective(when.on))
            }
            Err(_) => {
                let Entry::Cell(cell) = self.tables().find_entry(key)?.ok()? else { return None };
                let table = &self.inputs.tables[cell.table];
                let when = table.schema.columns[cell.column].used_when?;
                (&table.schema.columns, when, table.rows[cell.row].cells[when.on])
            }
        };
        let switch = &siblings[when.on];
        (!when.range.overlaps(range))
            .then(|| format!("`{key}` has no effect unless `{}` is {}", switch.key, switch.write_range(when.range)))
    }

    #[doc(hidden)]
    pub fn new(kind: Kind) -> Self {
        let inputs = kind.default_inputs();
        let generator = kind.generator(&inputs, declare_derived(kind, None)).expect("the shipped tables are valid");
        let predictor = kind.info().is_directed.then(|| Predictor::new(kind.shipped_director(), generator.schema()));
        Self {
            kind,
            predictor: predictor.transpose().expect("the shipped director reads what every dungeon has"),
            about: String::new(),
            pins: Pins::default(),
            rater: None,
            cell_limits: CellLimits::default(),
            settings: Settings::defaults(generator.schema()),
            inputs: inputs.into(),
            generator,
        }
    }

    #[doc(hidden)]
    pub fn schema(&self) -> &Schema {
        self.generator.schema()
    }

    #[doc(hidden)]
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    #[doc(hidden)]
    pub fn shared_inputs(&self) -> Arc<Inputs> {
        self.inputs.clone()
    }

    #[doc(hidden)]
    pub fn tables(&self) -> &Tables {
        &self.inputs.tables
    }

    /// Returns the inputs other than tables, or an error if the kind's are not of type `T`.
    #[doc(hidden)]
    pub fn own<T: KindInputs>(&self) -> Result<&T, Problem> {
        self.inputs.own().ok_or_else(|| {
            Problem::Invalid(format!(
                "a {} recipe has no {}",
                self.kind.name(),
                T::KEYS.join(" and no ").replace('_', " ")
            ))
        })
    }

    /// Creates the concrete generator from the recipe's inputs, for code that knows the kind.
    #[doc(hidden)]
    pub fn generator<G: Generator>(&self) -> Result<G, Problem> {
        G::new(self.tables(), self.own()?)
    }

    #[doc(hidden)]
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces a table. On an error the recipe is unchanged.
    #[doc(hidden)]
    pub fn set_table(&mut self, index: usize, table: Table) -> Result<(), Error> {
        let mut inputs = Inputs::clone(&self.inputs);
        inputs.tables[index] = table;
        self.set_rules(inputs)
    }

    /// Replaces the inputs with some under which levels may play differently, which makes a director stale.
    pub(super) fn set_rules(&mut self, inputs: Inputs) -> Result<(), Error> {
        let director = self.director_with_rules();
        self.rebuild(inputs, self.rating_model().cloned())?;
        director
            .filter(|director| director.0.source.is_stale(&self.rules_fingerprint()))
            .map_or(Ok(()), |director| self.use_director(director))
    }

    /// Changes the inputs other than tables. On an error the recipe is unchanged.
    #[doc(hidden)]
    pub fn change_kind_inputs<T: KindInputs>(&mut self, change: impl FnOnce(&mut T)) -> Result<(), Error> {
        let (mut own, mut tables) = (self.own::<T>()?.clone(), self.tables().clone());
        change(&mut own);
        own.move_into_tables(&mut tables);
        let mut inputs = self.inputs.with_own(own);
        inputs.tables = tables;
        self.rebuild(inputs, self.rating_model().cloned())
    }

    /// Replaces the inputs and the rating model, and carries the settings and models over to the resulting schema.
    pub(super) fn rebuild(&mut self, mut inputs: Inputs, rating: Option<Arc<RatingModel>>) -> Result<(), Error> {
        inputs.follow_tables()?;
        let generator = self.generator_for(&inputs, rating.as_ref())?;
        let predictor =
            self.director().map(|director| Predictor::new(director.clone(), generator.schema())).transpose()?;
        (self.rater, self.predictor) =
            (rating.map(|model| RatingPredictor::new(model, generator.schema())).transpose()?, predictor);
        self.settings = self.settings.carried(self.schema(), generator.schema());
        (self.inputs, self.generator) = (inputs.into(), generator);
        Ok(())
    }

    pub(super) fn generator_for(
        &self,
        inputs: &Inputs,
        rating: Option<&Arc<RatingModel>>,
    ) -> Result<Arc<dyn DynGenerator>, Problem> {
        self.kind.generator(inputs, declare_derived(self.kind, rating.map(Arc::as_ref)))
    }

    /// Sets a parameter's range. For one that repeats per table row, this also sets the cell, which is what is saved.
    #[doc(hidden)]
    pub fn set_range(&mut self, index: usize, range: Range) {
        if let Some(cell) = self.schema().params[index].cell {
            Arc::make_mut(&mut self.inputs).tables[cell.table].rows[cell.row].cells[cell.column] = range;
        }
        self.settings.ranges[index] = range;
    }

    #[doc(hidden)]
    pub fn lock(&mut self, index: usize, value: Value) {
        self.set_lock(index, Lock { value, by: LockedBy::Designer });
    }

    #[doc(hidden)]
    pub fn set_lock(&mut self, index: usize, lock: Lock) {
        self.settings.locks[index] = Some(lock);
    }

    #[doc(hidden)]
    pub fn unlock(&mut self, index: usize) {
        self.settings.locks[index] = None;
    }

    #[doc(hidden)]
    pub fn lock_layer(&mut self, layer: usize, values: &[Value]) {
        self.settings.lock_layer(self.generator.schema(), layer, values);
    }

    #[doc(hidden)]
    pub fn unlock_layer(&mut self, layer: usize) {
        self.settings.unlock_layer(self.generator.schema(), layer);
    }

    /// Whether the same values give the same level under both recipes.
    #[doc(hidden)]
    pub fn builds_like(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.pins == other.pins
            && self.rating_model() == other.rating_model()
            && self.director() == other.director()
            && (Arc::ptr_eq(&self.inputs, &other.inputs) || self.inputs == other.inputs)
    }

    /// Whether the recipe's ranges and locks allow a level's values, apart from the game constants.
    #[doc(hidden)]
    pub fn could_draw(&self, level: &Level) -> bool {
        self.schema().params.iter().zip(self.values_of(level)).enumerate().all(|(index, (param, value))| {
            param.is_game_constant
                || param.is_computed
                || self.why_overruled(&param.key).is_some()
                || self.settings.effective(index).clamp(value) == value
        })
    }

    #[doc(hidden)]
    pub fn values_of(&self, level: &Level) -> Values {
        self.settings.values_of(self.schema(), &level.params, level.seed)
    }

    #[doc(hidden)]
    pub fn roll(&self, seed: u32, cancel: &Cancel) -> Roll {
        let mut rejections = Rejections::default();
        if let Err(error) = self.validate_formulas() {
            return Roll { level: Err(error), rejections };
        } else if self.settings.is_fixed() {
            let mut values = Values::new();
            self.settings.draw(self.schema(), seed, 0, &mut values);
            let level = self
                .build_with_warnings(&values, cancel)
                .and_then(|(built, checks)| checks.refusal().map(|()| self.level(seed, &values, built, checks)));
            return Roll {
                level: level.map(|level| self.with_rule_warnings(level, Some(cancel))).map_err(Error::from),
                rejections,
            };
        }
        let level = reroll(self.schema(), &self.settings, seed, cancel, &mut rejections, |values| {
            let mut checks = Checks::rejecting().until(cancel);
            let built = self.generator.build(values, &self.pins, &mut checks)?;
            checks.refusal()?;
            let level = self.level(seed, values, built, checks);
            let broken = self.broken_rules(&level, Some(cancel))?;
            if broken.is_empty() { Ok(level) } else { Err(BuildError::BrokeRules(broken)) }
        });
        Roll { level: level.map_err(Error::from), rejections }
    }

    /// Builds the level of exactly these values. The checks that it fails become its warnings.
    #[doc(hidden)]
    pub fn build(&self, values: &[Value], seed: u32) -> Result<Level, Error> {
        self.build_until(values, seed, &Cancel::default())
    }

    /// Works like [`Self::build`], but can be cancelled. The level of a cancelled build must be discarded.
    #[doc(hidden)]
    pub fn build_until(&self, values: &[Value], seed: u32, cancel: &Cancel) -> Result<Level, Error> {
        let (built, checks) = self.build_with_warnings(values, cancel)?;
        let mut level = self.with_rule_warnings(self.level(seed, values, built, checks), Some(cancel));
        level.warnings.extend(self.formula_faults().iter().map(|fault| fault.sentence.clone()));
        Ok(level)
    }

    pub(super) fn with_rule_warnings(&self, mut level: Level, cancel: Option<&Cancel>) -> Level {
        level.warnings.extend(self.rule_warnings(&level, cancel));
        level
    }

    /// Builds the level of exactly these values, or returns `None` if it fails a check or cannot be built.
    #[doc(hidden)]
    pub fn try_build(&self, values: &[Value], seed: u32, cancel: &Cancel) -> Option<Level> {
        let mut checks = Checks::rejecting().until(cancel);
        let built = self.generator.build(values, &self.pins, &mut checks).ok()?;
        let level = checks.refusal().ok().map(|()| self.level(seed, values, built, checks))?;
        self.broken_rules(&level, Some(cancel)).ok()?.is_empty().then_some(level)
    }

    /// Whether a tool may change this parameter without being asked to. An unlocked seed counts as free.
    #[doc(hidden)]
    pub fn is_free(&self, index: usize) -> bool {
        self.settings.locks[index].is_none() && !self.schema().params[index].is_game_constant
    }

    fn build_with_warnings(&self, values: &[Value], cancel: &Cancel) -> Result<(Built, Checks), Problem> {
        let mut checks = Checks::warning().until(cancel);
        match self.generator.build(values, &self.pins, &mut checks) {
            Ok(built) => Ok((built, checks)),
            Err(BuildError::Failed(problem)) => Err(problem),
            Err(BuildError::Rejected(_) | BuildError::BrokeRules(_)) => unreachable!("checks that warn reject nothing"),
        }
    }

    /// Lets a bot, or a player of the recipe's simulator, play a level under this recipe's rules.
    #[doc(hidden)]
    pub fn play(&self, level: &Level, bot: usize, run: u32, cancel: &Cancel) -> Result<Played, Error> {
        Ok(self.try_play(level, bot, run, cancel)?)
    }

    pub(super) fn try_play(&self, level: &Level, bot: usize, run: u32, cancel: &Cancel) -> Result<Played, Problem> {
        match &self.inputs.simulator {
            Some(simulator) => simulator.play(level, bot, run, cancel),
            None => self.play_own_game(level, bot, run, cancel),
        }
    }

    /// Lets one of the kind's own bots play, even if the recipe has a simulator.
    pub(super) fn play_own_game(
        &self,
        level: &Level,
        bot: usize,
        run: u32,
        cancel: &Cancel,
    ) -> Result<Played, Problem> {
        self.count_own_plays(1, cancel);
        self.generator.play(&level.content, bot, PlaySeed { seed: level.seed, run }, cancel)
    }

    /// Records the inputs that the bot gives in the same play as [`Self::play`].
    #[doc(hidden)]
    pub fn record(&self, level: &Level, bot: usize, run: u32, cancel: &Cancel) -> Result<Tape, Error> {
        if self.simulator().is_some() {
            return Err(Error::invalid("a simulator's plays cannot be replayed, since it reports only their results"));
        }
        Ok(self.generator.record(&level.content, bot, PlaySeed { seed: level.seed, run }, cancel)?)
    }

    /// Replays a person's or a bot's inputs, and returns the results.
    #[doc(hidden)]
    pub fn replay(&self, level: &Level, run: u32, tape: &Tape) -> Result<Vec<f64>, Error> {
        Ok(self.generator.replay(&level.content, PlaySeed { seed: level.seed, run }, tape)?)
    }

    /// A parameter's range, or for a computed one that is unused, the range that the others imply.
    #[doc(hidden)]
    pub fn shown_range(&self, index: usize) -> Range {
        const DRAWS: u32 = 500;
        let param = &self.schema().params[index];
        if !param.is_computed || param.can_be_used(&self.settings) {
            return self.settings.ranges[index];
        }
        let mut values = Values::new();
        let implied = (0..DRAWS).map(|seed| {
            self.settings.draw(self.schema(), seed, 0, &mut values);
            self.completed(&values)[index].as_f64()
        });
        Range::Span(implied.fold(Span::new(f64::INFINITY, f64::NEG_INFINITY), Span::including))
    }

    /// Returns these values, with each unused computed parameter set to what the others imply.
    #[doc(hidden)]
    pub fn completed(&self, values: &[Value]) -> Values {
        let mut values = values.to_vec();
        self.generator.compute_unused(&mut values);
        values
    }

    pub(super) fn level(&self, seed: u32, values: &[Value], mut built: Built, checks: Checks) -> Level {
        let mut values = Cow::Borrowed(values);
        for (key, counted) in self.generator.counted_params(&built.content) {
            let index = self.schema().find_param(&key).expect("a kind counts only its own parameters");
            values.to_mut()[index] = self.schema().params[index].domain.limits().clamp(Value::Number(counted));
        }
        self.append_derived(&values, &mut built.metrics);
        let content_hash = ContentHash::of(&built.content);
        Level {
            kind: self.kind,
            id: LevelId::from_hash(content_hash),
            content_hash,
            name: String::new(),
            recipe: String::new(),
            seed,
            params: self.schema().name_values(&self.completed(&values)),
            metrics: self.schema().name_metrics(built.metrics),
            warnings: checks.into_warnings(),
            is_edited: false,
            hand_set: BTreeSet::new(),
            content: built.content,
        }
    }
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        self.builds_like(other)
            && self.settings == other.settings
            && self.about == other.about
            && self.cell_limits == other.cell_limits
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recipe").field("kind", &self.kind).field("settings", &self.settings).finish_non_exhaustive()
    }
}
