//! A recipe of any kind: its inputs, ranges and locks, and the levels that they give.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::directed::Predictor;
use super::engine::{Built, Engine};
use super::rated::{Rater, RatingModel};
use super::{ContentHash, Kind, Level, LevelId, Pins};
use crate::games::shooter::director::Prediction;
use crate::games::shooter::game::Game;
use crate::recipe::{
    Cancel, Checks, Entry, Error, Inputs, Lock, LockedBy, Metric, OwnInputs, Played, Range, Rejections, Schema,
    Settings, Span, Table, Tape, Turn, Value, Values, reroll,
};

/// A kind, with a range and perhaps a lock for each of its parameters, and the designer's tables.
#[derive(Clone)]
pub struct Recipe {
    kind: Kind,
    /// A line that says what it is for.
    pub(crate) about: String,
    inputs: Arc<Inputs>,
    /// Made from `inputs`.
    pub(super) engine: Arc<dyn Engine>,
    settings: Settings,
    pub(crate) pins: Pins,
    /// For a kind that is directed.
    pub(super) predictor: Option<Predictor>,
    pub(super) rater: Option<Rater>,
}

/// What came of one seed.
pub(crate) struct Roll {
    pub level: Result<Level, Error>,
    pub rejections: Rejections,
}

impl Recipe {
    /// The generator that it is for.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Draws from `seed` until a level passes the kind's checks. When every parameter has one
    /// value there is nothing to draw, and a failed check is one of the level's [warnings](Level::warnings).
    ///
    /// # Errors
    /// When the attempts run out. The error names the check, and the settings that bear on it.
    pub fn generate(&self, seed: u32) -> Result<Level, Error> {
        self.roll(seed, &Cancel::default()).level
    }

    /// Changes a parameter as `--set KEY=VALUE` does. One value locks it. `LOW..HIGH`, with both
    /// ends included, or `A,B` for a choice, unlocks it and sets its range. A table's cell is set
    /// the same way, under the key `TABLE.ROW.COLUMN`.
    ///
    /// # Errors
    /// For an unknown key, or a value that the parameter does not allow. The recipe is unchanged.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let place = match (self.schema().find_param(key), self.inputs.find_entry(key)) {
            (Err(_), Some(entry)) => return self.set_entry(entry?, key, value),
            (place, _) => place?,
        };
        let param = &self.schema().params[place];
        let range = param.parse_range(value)?;
        match param.parse(value) {
            Ok(value) => self.lock(place, value),
            Err(_) => {
                self.set_range(place, range);
                self.unlock(place);
            }
        }
        Ok(())
    }

    fn set_entry(&mut self, entry: Entry, key: &str, value: &str) -> Result<(), Error> {
        let (Entry::Cell(cell) | Entry::Text(cell)) = entry;
        let mut table = self.inputs.tables[cell.table].clone();
        let row = &mut table.rows[cell.row];
        if let Entry::Text(_) = entry {
            value.trim().clone_into(&mut row.texts[cell.column]);
        } else {
            let mut column = table.schema.columns[cell.column].clone();
            key.clone_into(&mut column.key);
            row.cells[cell.column] =
                if column.constant { Range::only(column.parse(value)?) } else { column.parse_range(value)? };
        }
        self.set_table(cell.table, table)
    }

    /// If a parameter or a cell has no effect on any level, a sentence that says what would give it one.
    pub(crate) fn why_unused(&self, key: &str) -> Option<String> {
        if self.npc_inputs().is_ok_and(|own| own.ignores(key)) {
            return Some(format!("`{key}` has no effect, because the grammar does not read it"));
        }
        let (siblings, when, range) = match self.schema().find_param(key) {
            Ok(place) => {
                let when = self.schema().params[place].used_when?;
                (&self.schema().params, when, self.settings.effective(when.on))
            }
            Err(_) => {
                let Entry::Cell(cell) = self.inputs.find_entry(key)?.ok()? else { return None };
                let table = &self.inputs.tables[cell.table];
                let when = table.schema.columns[cell.column].used_when?;
                (&table.schema.columns, when, table.rows[cell.row].cells[when.on])
            }
        };
        let switch = &siblings[when.on];
        (!when.range.overlaps(range))
            .then(|| format!("`{key}` has no effect unless `{}` is {}", switch.key, switch.write_range(when.range)))
    }

    pub(crate) fn new(kind: Kind) -> Self {
        let inputs = kind.default_inputs();
        let engine = kind.engine(&inputs, predicted_metrics(kind, None)).expect("the shipped tables are valid");
        let predictor = kind.about().is_directed.then(|| Predictor::new(kind.shipped_director(), engine.schema()));
        Self {
            kind,
            predictor: predictor.transpose().expect("the shipped director reads what every dungeon has"),
            about: String::new(),
            pins: Pins::None,
            rater: None,
            settings: Settings::defaults(engine.schema()),
            inputs: inputs.into(),
            engine,
        }
    }

    pub(crate) fn schema(&self) -> &Schema {
        self.engine.schema()
    }

    pub(crate) fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces a table. If that is refused, the recipe is unchanged.
    pub(crate) fn set_table(&mut self, place: usize, table: Table) -> Result<(), Error> {
        let mut inputs = Inputs::clone(&self.inputs);
        inputs.tables[place] = table;
        let director = self.director_with_rules();
        self.rebuild(inputs, self.rating_model().cloned())?;
        director
            .filter(|director| director.0.source.is_stale(&Game::fingerprint(self.inputs())))
            .map_or(Ok(()), |director| self.use_director(director))
    }

    /// Replaces the inputs that are no tables. If they are refused, the recipe is unchanged.
    pub(super) fn set_own(&mut self, own: OwnInputs) -> Result<(), Error> {
        self.rebuild(Inputs { own, tables: self.inputs().tables.clone() }, self.rating_model().cloned())
    }

    /// Takes on what its schema follows from.
    pub(super) fn rebuild(&mut self, inputs: Inputs, rating: Option<Arc<RatingModel>>) -> Result<(), Error> {
        let engine = self.kind.engine(&inputs, predicted_metrics(self.kind, rating.as_deref()))?;
        let predictor =
            self.director().map(|director| Predictor::new(director.clone(), engine.schema())).transpose()?;
        (self.rater, self.predictor) = (rating.map(|model| Rater::new(model, engine.schema())).transpose()?, predictor);
        self.settings = self.settings.carried(self.schema(), engine.schema());
        (self.inputs, self.engine) = (inputs.into(), engine);
        Ok(())
    }

    /// A parameter that repeats per table row keeps its range in the table, and nowhere else.
    pub(crate) fn set_range(&mut self, place: usize, range: Range) {
        if let Some(cell) = self.schema().params[place].cell {
            Arc::make_mut(&mut self.inputs).tables[cell.table].rows[cell.row].cells[cell.column] = range;
        }
        self.settings.ranges[place] = range;
    }

    pub(crate) fn lock(&mut self, place: usize, value: Value) {
        self.set_lock(place, Lock { value, by: LockedBy::Designer });
    }

    pub(crate) fn set_lock(&mut self, place: usize, lock: Lock) {
        self.settings.locks[place] = Some(lock);
    }

    pub(crate) fn unlock(&mut self, place: usize) {
        self.settings.locks[place] = None;
    }

    pub(crate) fn lock_layer(&mut self, layer: usize, values: &[Value]) {
        self.settings.lock_layer(self.engine.schema(), layer, values);
    }

    pub(crate) fn unlock_layer(&mut self, layer: usize) {
        self.settings.unlock_layer(self.engine.schema(), layer);
    }

    /// Whether the same values give the same level under both.
    pub(crate) fn builds_like(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.pins == other.pins
            && self.rating_model() == other.rating_model()
            && self.director() == other.director()
            && (Arc::ptr_eq(&self.inputs, &other.inputs) || self.inputs == other.inputs)
    }

    /// Whether its ranges and locks allow a level's values, apart from the game constants.
    pub(crate) fn could_draw(&self, level: &Level) -> bool {
        self.schema().params.iter().zip(self.values_of(level)).enumerate().all(|(index, (param, value))| {
            param.is_game_constant || param.is_computed || self.settings.effective(index).clamp(value) == value
        })
    }

    pub(crate) fn values_of(&self, level: &Level) -> Values {
        self.settings.values_of(self.schema(), &level.params, level.seed)
    }

    pub(crate) fn roll(&self, seed: u32, cancel: &Cancel) -> Roll {
        let mut rejections = Rejections::default();
        if self.settings.is_fixed() {
            let mut values = Values::new();
            self.settings.draw(self.schema(), seed, 0, &mut values);
            let (built, checks) = self.build_with_warnings(&values, cancel);
            let level = checks.refusal().map(|()| self.level(seed, &values, built, checks));
            return Roll { level: level.map_err(Error::from), rejections };
        }
        let level = reroll(self.schema(), &self.settings, seed, cancel, &mut rejections, |values| {
            let mut checks = Checks::rejecting().until(cancel);
            let built = self.engine.build(values, &self.pins, &mut checks)?;
            Ok(checks.refusal().map(|()| self.level(seed, values, built, checks)))
        });
        Roll { level: level.flatten().map_err(Error::from), rejections }
    }

    /// The level of these very values. The checks that it fails become its warnings.
    pub(crate) fn build(&self, values: &[Value], seed: u32) -> Level {
        self.build_until(values, seed, &Cancel::default())
    }

    /// Once cancelled, it gives a level that is good for nothing.
    pub(crate) fn build_until(&self, values: &[Value], seed: u32, cancel: &Cancel) -> Level {
        let (built, checks) = self.build_with_warnings(values, cancel);
        self.level(seed, values, built, checks)
    }

    /// The level of these very values, if it passes its checks.
    pub(crate) fn try_build(&self, values: &[Value], seed: u32) -> Option<Level> {
        let mut checks = Checks::rejecting();
        let built = self.engine.build(values, &self.pins, &mut checks).ok()?;
        checks.refusal().ok().map(|()| self.level(seed, values, built, checks))
    }

    /// Whether a tool may change this parameter without being asked to. Seeds are among those that it may.
    pub(crate) fn is_free(&self, place: usize) -> bool {
        self.settings.locks[place].is_none() && !self.schema().params[place].is_game_constant
    }

    fn build_with_warnings(&self, values: &[Value], cancel: &Cancel) -> (Built, Checks) {
        let mut checks = Checks::warning().until(cancel);
        (self.engine.build(values, &self.pins, &mut checks).expect("checks that warn reject nothing"), checks)
    }

    /// A bot's play of a level under this recipe's rules. `None` if its bots cannot play that level.
    pub(crate) fn play(&self, level: &Level, bot: usize, run: u32, cancel: &Cancel) -> Option<Played> {
        self.engine.play(&level.content, bot, Turn { seed: level.seed, run }, cancel)
    }

    /// The inputs of that same play.
    pub(crate) fn record(&self, level: &Level, bot: usize, run: u32, cancel: &Cancel) -> Option<Tape> {
        self.engine.record(&level.content, bot, Turn { seed: level.seed, run }, cancel)
    }

    /// The results that anyone's inputs give.
    pub(crate) fn replay(&self, level: &Level, run: u32, tape: &Tape) -> Option<Vec<f64>> {
        self.engine.replay(&level.content, Turn { seed: level.seed, run }, tape)
    }

    /// A parameter's range, or for a computed one that is unused, the range that the others imply.
    pub(crate) fn shown_range(&self, place: usize) -> Range {
        const DRAWS: u32 = 500;
        let param = &self.schema().params[place];
        if !param.is_computed || param.can_be_used(&self.settings) {
            return self.settings.ranges[place];
        }
        let mut values = Values::new();
        let implied = (0..DRAWS).map(|seed| {
            self.settings.draw(self.schema(), seed, 0, &mut values);
            self.completed(&values)[place].as_f64()
        });
        Range::Span(implied.fold(Span::new(f64::INFINITY, f64::NEG_INFINITY), Span::including))
    }

    /// These values, with each computed one that is unused as the others imply it.
    pub(crate) fn completed(&self, values: &[Value]) -> Values {
        let mut values = values.to_vec();
        self.engine.compute_unused(&mut values);
        values
    }

    pub(super) fn level(&self, seed: u32, values: &[Value], mut built: Built, checks: Checks) -> Level {
        let prediction = self.predictor.as_ref().map(|predictor| predictor.predict(values, &built.metrics));
        built.metrics.extend(prediction.into_iter().flat_map(|prediction| prediction.0));
        built.metrics.extend(self.rater.as_ref().map(|rater| rater.predict(&built.metrics)));
        let content_hash = ContentHash::of(&built.content);
        Level {
            kind: self.kind,
            id: LevelId::starting_as(content_hash),
            content_hash,
            name: String::new(),
            recipe: String::new(),
            seed,
            params: self.schema().name_values(&self.completed(values)),
            metrics: self.schema().name_metrics(built.metrics),
            warnings: checks.into_warnings(),
            is_edited: false,
            hand_set: BTreeSet::new(),
            content: built.content,
        }
    }
}

fn predicted_metrics(kind: Kind, rating: Option<&RatingModel>) -> Vec<Metric> {
    Prediction::metrics().filter(|_| kind.about().is_directed).chain(rating.map(RatingModel::metric)).collect()
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        self.builds_like(other) && self.settings == other.settings && self.about == other.about
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recipe").field("kind", &self.kind).field("settings", &self.settings).finish_non_exhaustive()
    }
}
