//! The designer's own metrics and rules, as a recipe holds them and applies them to its levels.

mod compiled;

use std::sync::Arc;

use levelwright_core::formula::{FormulaError, truth};
use levelwright_core::{Basis, Cancel, Error, Problem, Rename, find_name, is_same_name};

pub(crate) use self::compiled::{CompiledFormulas, Readings};
pub use self::compiled::{FormulaFault, FormulaRef, Term};
use crate::{Inputs, Level, Recipe};

/// The start of the warning that a level gets for each rule that it breaks.
pub(crate) const BREAKS_RULE: &str = "it breaks the rule ";

/// The formulas as they were typed. One that has an error is kept, and refuses the recipe's levels until it is mended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formulas {
    pub metrics: Vec<MetricFormula>,
    /// The conditions that a draw must meet.
    pub rules: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MetricFormula {
    pub name: String,
    pub text: String,
}

impl Formulas {
    /// The most metrics and rules in a recipe.
    pub const MAX_COUNT: usize = 200;

    pub fn is_empty(&self) -> bool {
        self.metrics.is_empty() && self.rules.is_empty()
    }

    pub fn text_of(&self, formula: FormulaRef) -> &str {
        match formula {
            FormulaRef::Metric(index) => &self.metrics[index].text,
            FormulaRef::Rule(index) => &self.rules[index],
        }
    }

    fn text_mut(&mut self, formula: FormulaRef) -> &mut String {
        match formula {
            FormulaRef::Metric(index) => &mut self.metrics[index].text,
            FormulaRef::Rule(index) => &mut self.rules[index],
        }
    }

    /// Refuses what a recipe file could not hold.
    pub(crate) fn validate(&self) -> Result<(), Problem> {
        if self.metrics.len() + self.rules.len() > Self::MAX_COUNT {
            return Err(Problem::Invalid(format!("the recipe is past the limit of {} formulas", Self::MAX_COUNT)));
        }
        for (index, MetricFormula { name, .. }) in self.metrics.iter().enumerate() {
            let is_word = name.starts_with(char::is_alphabetic)
                && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            if !is_word {
                return Err(Problem::Invalid(format!(
                    "`{name}` cannot name a metric: start with a letter, and use only letters, digits and `_`"
                )));
            } else if self.metrics[..index].iter().any(|earlier| is_same_name(&earlier.name, name)) {
                return Err(Problem::duplicate("metric", name));
            }
        }
        Ok(())
    }
}

impl Recipe {
    /// Gives the recipe's levels a metric of your own, or changes the formula of the one that has this name.
    ///
    /// ```
    /// let mut recipe = levelwright::Recipe::preset("dungeon")?;
    /// recipe.define_metric("per_room", "enemies / rooms")?;
    /// recipe.require("per_room <= 2")?;
    /// assert!(recipe.generate(7)?.metric("per_room").is_some_and(|per_room| per_room <= 2.0));
    /// # Ok::<(), levelwright::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the name is taken, or the formula has an error. The recipe is unchanged.
    pub fn define_metric(&mut self, name: &str, formula: &str) -> Result<(), Error> {
        self.add_sound_formulas(Formulas {
            metrics: vec![MetricFormula { name: name.into(), text: formula.into() }],
            rules: Vec::new(),
        })
    }

    /// Makes [`Recipe::generate`] reject every draw that does not meet this condition, such as `chests <= 2`.
    ///
    /// # Errors
    /// When the condition has an error. The recipe is unchanged.
    pub fn require(&mut self, rule: &str) -> Result<(), Error> {
        self.add_sound_formulas(Formulas { metrics: Vec::new(), rules: vec![rule.into()] })
    }

    fn add_sound_formulas(&mut self, added: Formulas) -> Result<(), Error> {
        let mut changed = self.clone();
        changed.add_formulas(added)?;
        changed.validate_formulas().map(|()| *self = changed)
    }

    /// Returns the first error in the recipe's formulas.
    #[doc(hidden)]
    pub fn validate_formulas(&self) -> Result<(), Error> {
        self.formula_faults().first().map_or(Ok(()), |fault| Err(Error::invalid(&fault.sentence)))
    }

    /// Adds formulas that may refer to each other in any order, and may have errors.
    #[doc(hidden)]
    pub fn add_formulas(&mut self, added: Formulas) -> Result<(), Error> {
        let mut formulas = self.formulas().clone();
        for MetricFormula { name, text } in added.metrics {
            let metric = MetricFormula { name: name.trim().to_owned(), text: text.trim().to_owned() };
            match formulas.metrics.iter_mut().find(|known| is_same_name(&known.name, &name)) {
                Some(known) => known.text = metric.text,
                None => formulas.metrics.push(metric),
            }
        }
        for rule in added.rules.iter().map(|rule| rule.trim().to_owned()) {
            if !formulas.rules.contains(&rule) {
                formulas.rules.push(rule);
            }
        }
        self.set_formulas(formulas)
    }

    #[doc(hidden)]
    pub fn formulas(&self) -> &Formulas {
        &self.inputs().formulas
    }

    /// Replaces the formulas, even with some that have errors.
    #[doc(hidden)]
    pub fn set_formulas(&mut self, formulas: Formulas) -> Result<(), Error> {
        let mut inputs = self.inputs().clone();
        inputs.formulas = formulas;
        self.rebuild(inputs, self.rating_model().cloned())
    }

    #[doc(hidden)]
    pub fn formula_faults(&self) -> &[FormulaFault] {
        &self.generator.formulas().faults
    }

    /// Returns the error that one of the formulas would have with this text.
    #[doc(hidden)]
    pub fn try_formula(&self, formula: FormulaRef, text: &str) -> Option<FormulaError> {
        let mut inputs = self.inputs().clone();
        text.clone_into(inputs.formulas.text_mut(formula));
        let generator = self.generator_for(&inputs, self.rating_model()).ok()?;
        generator.formulas().faults.iter().find(|fault| fault.formula == formula).map(|fault| fault.error.clone())
    }

    /// Lists every name that a formula can use.
    #[doc(hidden)]
    pub fn formula_terms(&self) -> Vec<Term> {
        match &self.generator.formulas().terms[..] {
            [] => compiled::terms(self.schema(), self.tables()),
            terms => terms.to_vec(),
        }
    }

    /// Renames one of the designer's metrics, in the formulas that use it too.
    #[doc(hidden)]
    pub fn rename_metric(&mut self, old: &str, name: &str) -> Result<(), Error> {
        let index = find_name("metric", old, self.formulas().metrics.iter().map(|metric| metric.name.as_str()))?;
        let old = &self.formulas().metrics[index].name;
        let mut formulas =
            self.generator.formulas().renamed(self.formulas(), |key| is_same_name(key, old).then(|| name.to_owned()));
        name.clone_into(&mut formulas.metrics[index].name);
        // Under a name that is taken, the other formulas would read the built-in metric instead.
        if self.formula_terms().iter().any(|term| term.key != *old && is_same_name(&term.key, name)) {
            return Err(Error::invalid(format!("the name `{name}` is taken; give the metric another")));
        }
        self.set_formulas(formulas)
    }

    pub(crate) fn rename_in_formulas(&self, inputs: &mut Inputs, rename: &Rename) {
        inputs.formulas = self.generator.formulas().renamed(self.formulas(), |key| rename.key(key));
    }

    /// Returns the value of each of the schema's played formulas. `mean` gives the mean of a column over some bots.
    #[doc(hidden)]
    pub fn played_formulas(&self, level: &Level, mean: impl Fn(&[usize], usize) -> f64) -> Vec<f64> {
        self.generator.formulas().values_of(Basis::BotPlayed, &LevelReadings { recipe: self, level, mean: &mean })
    }

    pub(crate) fn measured_formula_count(&self) -> usize {
        self.generator.formulas().count_of(Basis::Measured)
    }

    /// Computes one of the designer's measured or predicted metrics for any level.
    pub(crate) fn formula_metric(&self, level: &Level, key: &str) -> Option<f64> {
        self.generator.formulas().value_of(key, &LevelReadings { recipe: self, level, mean: &|_, _| f64::NAN })
    }

    /// Returns the rules that a level breaks. Bots play it, once each, only if it meets the rules that need no play.
    /// Without a token no outside program is run, and the rules that need its plays are left out.
    pub(crate) fn broken_rules(&self, level: &Level, cancel: Option<&Cancel>) -> Result<Vec<Arc<str>>, Problem> {
        let formulas = self.generator.formulas();
        let broken = |are_played: bool, mean: &dyn Fn(&[usize], usize) -> f64| -> Vec<Arc<str>> {
            let values = formulas.rule_values(are_played, &LevelReadings { recipe: self, level, mean });
            let mut broken: Vec<Arc<str>> = Vec::new();
            for (rule, value) in values {
                if truth(value) != Some(true) && !broken.contains(&rule) {
                    broken.push(rule);
                }
            }
            broken
        };
        let unplayed = broken(false, &|_, _| f64::NAN);
        if !unplayed.is_empty() || formulas.bots_of_rules.is_empty() || cancel.is_none() && self.program().is_some() {
            return Ok(unplayed);
        }
        let cancel = cancel.cloned().unwrap_or_default();
        let play = |&bot: &usize| Ok((bot, self.try_play(level, bot, 0, &cancel)?.results));
        let plays: Vec<(usize, Vec<f64>)> = formulas.bots_of_rules.iter().map(play).collect::<Result<_, Problem>>()?;
        Ok(broken(true, &|bots, column| {
            let results = plays.iter().filter(|(bot, _)| bots.contains(bot)).map(|(_, results)| results[column]);
            results.clone().sum::<f64>() / results.count() as f64
        }))
    }

    /// Returns a sentence for each rule that a level breaks.
    pub(crate) fn rule_warnings(&self, level: &Level, cancel: Option<&Cancel>) -> Vec<String> {
        match self.broken_rules(level, cancel) {
            Ok(rules) => rules.iter().map(|rule| format!("{BREAKS_RULE}`{rule}`")).collect(),
            Err(problem) => vec![format!("it could not be played for the recipe's rules: {problem}")],
        }
    }
}

/// What the formulas read of a level that is already built, by this recipe or by another.
struct LevelReadings<'a> {
    recipe: &'a Recipe,
    level: &'a Level,
    mean: &'a dyn Fn(&[usize], usize) -> f64,
}

impl Readings for LevelReadings<'_> {
    fn param(&self, index: usize) -> f64 {
        let param = &self.recipe.schema().params[index];
        let written = self.level.params.get_with_hint(index, &param.key);
        written.and_then(|written| param.read(written).ok()).map_or(f64::NAN, |value| value.as_f64())
    }

    fn metric(&self, index: usize) -> f64 {
        self.recipe.metric_of(self.level, &self.recipe.schema().metrics[index].key).unwrap_or(f64::NAN)
    }

    fn mean(&self, bots: &[usize], column: usize) -> f64 {
        (self.mean)(bots, column)
    }
}
