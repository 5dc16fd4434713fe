//! Operations on existing levels: recomputing their metrics, refreshing them, and finding their faults.

use std::collections::BTreeSet;

use levelwright_core::{Basis, Cancel, Checks, Error, Named, Value, Values};

use super::{Content, ContentHash, Level, LevelId, Recipe};
use crate::dyn_generator::Built;
use crate::formulas::BREAKS_RULE;

/// How often each bot may try a level before it counts as unbeatable.
const TRIES_TO_FINISH: u32 = 20;

/// The faults of a level and the remarks on it, each as a sentence.
#[derive(Debug, Default)]
pub struct Findings {
    /// Any fault keeps the level from shipping.
    pub faults: Vec<String>,
    pub remarks: Vec<String>,
}

impl Recipe {
    /// Checks and measures a level's current content again, under the rules among `values`.
    /// A kept level keeps its id and its name.
    #[doc(hidden)]
    pub fn revise(&self, level: &Level, values: &[Value]) -> Level {
        match self.schema().info.rules_layer {
            Some(_) => self.successor(level, values, &level.with_hand_set_values(self.patch(level, values))),
            None => self.successor(level, values, &level.content),
        }
    }

    /// Wraps content that was made elsewhere in a level, with metrics and predictions but no parameters.
    #[doc(hidden)]
    pub fn adopt(&self, name: &str, content: Content) -> Level {
        let content_hash = ContentHash::of(&content);
        let bare = Level {
            kind: self.kind(),
            id: LevelId::from_hash(content_hash),
            content_hash,
            name: name.to_owned(),
            recipe: String::new(),
            seed: 0,
            is_edited: true,
            hand_set: BTreeSet::new(),
            params: Named::default(),
            metrics: Named::default(),
            warnings: Vec::new(),
            content,
        };
        self.successor(&bare, &self.values_of(&bare), &bare.content)
    }

    /// Applies the current tables and game constants to a kept level, except where set by hand. `None` means no change.
    #[doc(hidden)]
    pub fn refresh(&self, level: &Level) -> Option<Level> {
        let (values, mut checks) = (self.refreshed_values(level), Checks::warning());
        let content = self.derive(&values, &level.with_hand_set_values(self.patch(level, &values)), &mut checks);
        (content != level.content).then(|| Level { id: level.id, ..self.remeasured(level, &values, content, checks) })
    }

    /// Whether a refresh or a rebuild would change a kept level. This runs no outside program.
    #[doc(hidden)]
    pub fn is_stale(&self, level: &Level) -> bool {
        self.needs_rebuild(level) || self.refresh(level).is_some()
    }

    /// Whether a kept level is stale in a way that only [`Self::rebuilt`] mends, as after a new version of its program.
    #[doc(hidden)]
    pub fn needs_rebuild(&self, level: &Level) -> bool {
        !level.is_edited && self.generator.needs_rebuild(&self.refreshed_values(level), &level.content)
    }

    /// Builds a kept level again from its values, under the current tables and game constants. It keeps its id and name.
    #[doc(hidden)]
    pub fn rebuilt(&self, level: &Level, cancel: &Cancel) -> Result<Level, Error> {
        let built = self.build_until(&self.refreshed_values(level), level.seed, cancel)?;
        Ok(Level { id: level.id, name: level.name.clone(), recipe: level.recipe.clone(), ..built })
    }

    /// Like `refresh`, but quick: it leaves all that is derived from the content for a later `revise`.
    #[doc(hidden)]
    pub fn with_current_tables(&self, level: &Level) -> Option<Level> {
        let values = self.refreshed_values(level);
        let content = level.with_hand_set_values(self.patch(level, &values));
        let params = if level.params.is_empty() {
            Named::default()
        } else {
            self.schema().name_values(&self.completed(&values))
        };
        (content != level.content).then(|| Level { content, params, ..level.clone() })
    }

    /// Returns a level's content under the current tables and game constants, ignoring hand edits.
    pub(super) fn patched(&self, level: &Level) -> Content {
        self.patch(level, &self.refreshed_values(level))
    }

    fn refreshed_values(&self, level: &Level) -> Values {
        let mut values = self.values_of(level);
        for (index, param) in self.schema().params.iter().enumerate() {
            if param.is_game_constant && self.generator.patched_layers().contains(&param.layer) {
                values[index] = self.settings().effective(index).clamp(values[index]);
            }
        }
        values
    }

    pub(super) fn patch(&self, level: &Level, values: &[Value]) -> Content {
        self.generator.patch(values, &level.content).unwrap_or_else(|| level.content.clone())
    }

    fn derive(&self, values: &[Value], content: &Content, checks: &mut Checks) -> Content {
        self.generator.derive(values, content, checks).unwrap_or_else(|| content.clone())
    }

    /// Returns the level with new content, and recomputes everything that follows from that content.
    pub(super) fn successor(&self, level: &Level, values: &[Value], content: &Content) -> Level {
        let mut checks = Checks::warning();
        let content = self.derive(values, content, &mut checks);
        self.remeasured(level, values, content, checks)
    }

    fn remeasured(&self, level: &Level, values: &[Value], content: Content, checks: Checks) -> Level {
        let metrics = self.generator.measure(&content).unwrap_or_else(|| self.unmeasured());
        let fresh = self.level(level.seed, values, Built { content, metrics }, checks);
        let mut revised = Level {
            id: if level.name.is_empty() { fresh.id } else { level.id },
            name: level.name.clone(),
            recipe: level.recipe.clone(),
            is_edited: level.is_edited || fresh.content_hash != level.content_hash,
            hand_set: level.hand_set.clone(),
            // A level that was made elsewhere has no parameters, and gains none.
            params: if level.params.is_empty() { Named::default() } else { fresh.params },
            ..fresh
        };
        self.derive_metrics(&mut revised);
        self.with_rule_warnings(revised, None)
    }

    /// Returns zeros in place of the measured metrics, for content of another kind.
    fn unmeasured(&self) -> Vec<f64> {
        let measured = self.schema().metrics.iter().filter(|metric| metric.basis == Basis::Measured);
        vec![0.0; measured.count() - self.measured_formula_count()]
    }

    /// Returns the measured metrics with their keys. Content of another kind has none.
    fn measure(&self, content: &Content) -> Vec<(&str, f64)> {
        let keys = self.schema().metrics.iter().map(|metric| metric.key.as_str());
        keys.zip(self.generator.measure(content).unwrap_or_default()).collect()
    }

    /// Returns the level as it ships: with the recipe's current metrics, and the predictions of its current models.
    #[doc(hidden)]
    pub fn for_shipping(&self, level: &Level) -> Level {
        let values = self.values_of(level);
        let fresh = self.remeasured(level, &values, level.content.clone(), Checks::warning());
        let computed = |key: &str| self.schema().params.iter().any(|param| param.is_computed && param.key == key);
        let params = level
            .params
            .map_with_key(|key, stored| fresh.params.get(key).filter(|_| computed(key)).unwrap_or(stored).clone());
        Level { params, metrics: fresh.metrics, ..level.clone() }.with_kept_name().into_owned()
    }

    /// Finds what is wrong with a level under this recipe's rules, even if its file has no warnings.
    #[doc(hidden)]
    pub fn judge(&self, level: &Level, cancel: &Cancel) -> Findings {
        let mut findings = level.findings(Some(self));
        if !level.hand_set.is_empty() && level.try_with_hand_set_values(self.patched(level)).is_none() {
            let fault = "the values that were set by hand do not go with today's tables, so no refresh reaches it. Change them, or take them out of its `hand_set`";
            findings.faults.push(fault.to_owned());
        }
        if findings.faults.is_empty() {
            match self.no_bot_finishes(level, cancel) {
                Ok(true) => {
                    findings.faults.push(format!("it is unbeatable: no bot finishes it in {TRIES_TO_FINISH} tries"));
                }
                Ok(false) => {}
                Err(error) => findings.faults.push(format!("the bots could not try it: {error}")),
            }
        }
        findings
    }

    fn no_bot_finishes(&self, level: &Level, cancel: &Cancel) -> Result<bool, Error> {
        let Some(info) = self.schema().own_play().filter(|_| !self.schema().info.checks_beatable) else {
            return Ok(false);
        };
        // Tables list their bots from the weakest up, so the later ones are likelier to end the search.
        let others = (0..info.bots.len()).rev().filter(|&bot| Some(bot) != info.quickest);
        let bots = info.quickest.into_iter().chain(others);
        let tries = (0..TRIES_TO_FINISH).flat_map(|run| bots.clone().map(move |bot| (bot, run)));
        for (bot, run) in tries {
            if self.play_own_game(level, bot, run, cancel)?.results[0] == 1.0 || cancel.is_cancelled() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Level {
    /// Whether the level has a warning other than a remark, which is about something that the designer may have meant.
    #[doc(hidden)]
    pub fn is_flagged(&self, recipe: &Recipe) -> bool {
        !self.warnings.is_empty() && {
            let mut checks = Checks::warning();
            recipe.derive(&recipe.values_of(self), &self.content, &mut checks);
            self.warnings.iter().any(|warning| !checks.remarks().contains(warning))
        }
    }

    /// Recomputes a loaded level's metrics from its content. Unless `is_intact` says that the file was written for
    /// exactly this content, the derived fields and the warnings, which take longer, are recomputed too.
    pub(crate) fn verified(mut self, is_intact: bool, own_recipe: Option<&Recipe>) -> Self {
        let recipe = own_recipe.unwrap_or_else(|| self.kind.default_recipe());
        let stored_hash = self.content_hash;
        if !is_intact {
            let mut checks = Checks::warning();
            self.content = recipe.derive(&recipe.values_of(&self), &self.content, &mut checks);
            (self.content_hash, self.warnings) = (ContentHash::of(&self.content), checks.into_warnings());
            self.is_edited |= LevelId::from_hash(self.content_hash) != self.id;
        }
        let measured = recipe.measure(&self.content);
        let measure = |key: &str| {
            let found = measured.iter().find(|(known, _)| *known == key);
            found.map(|&(_, value)| value).or_else(|| self.content.metric(key))
        };
        let corrected = self.metrics.map_with_key(|key, &stored| measure(key).unwrap_or(stored));
        let agrees = corrected == self.metrics && self.content_hash == stored_hash;
        self.metrics = match own_recipe {
            _ if !self.metrics.is_empty() && (is_intact || agrees) => corrected,
            Some(recipe) => recipe.for_shipping(&self).metrics,
            // The models and formulas behind the level's other figures are not available, so those are dropped.
            None => {
                let is_extra =
                    |key: &str| self.content.metric(key).is_some() && measured.iter().all(|(known, _)| *known != key);
                let extra = corrected.iter().filter(|(key, _)| is_extra(key)).map(|(key, &value)| (key, value));
                measured.iter().copied().chain(extra).collect()
            }
        };
        self
    }

    /// Lists the checks that the level failed when it was built, and those that its content fails now.
    #[doc(hidden)]
    pub fn findings(&self, own_recipe: Option<&Recipe>) -> Findings {
        let (recipe, mut checks) = (own_recipe.unwrap_or_else(|| self.kind.default_recipe()), Checks::warning());
        let derived = recipe.derive(&recipe.values_of(self), &self.content, &mut checks);
        // A rule is about draws, so a level that was kept against it can still ship.
        let mut remarks = checks.remarks().to_vec();
        remarks.extend(match own_recipe {
            Some(recipe) => recipe.rule_warnings(self, None),
            None => self.warnings.iter().filter(|warning| warning.starts_with(BREAKS_RULE)).cloned().collect(),
        });
        // Another recipe's bots may do worse than those that first checked the level.
        let found = if own_recipe.is_some() || derived == self.content { checks.into_warnings() } else { Vec::new() };
        let mut faults: Vec<String> = Vec::new();
        for fault in self.warnings.iter().cloned().chain(found).chain(self.content.faults()) {
            if !faults.contains(&fault) && !remarks.contains(&fault) && !fault.starts_with(BREAKS_RULE) {
                faults.push(fault);
            }
        }
        Findings { faults, remarks }
    }
}
