//! Finds the faults that keep a project from shipping, for `check`, the Pack page and `export`.

use std::collections::{BTreeMap, BTreeSet};

use levelwright_core::{Cancel, Error, NameList};
use levelwright_runtime::{Dangling, Findings, Kind, Level, Recipe};
use rayon::prelude::*;

use super::{Draft, Preview, Project, RecipeSlot};
use crate::explore::{Freedom, MetricSet};

#[derive(Debug, Default)]
pub struct Review {
    pub faults: Vec<Fault>,
    /// Warnings about things that are allowed, but may be mistakes.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub sentence: String,
    pub remedy: Option<Remedy>,
}

/// A fix that the editor can offer for a dangling reference.
#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    /// The name can be replaced with another entry of its list in this slot.
    Replace { slot: usize, dangling: Dangling },
    /// The missing recipe can be replaced with another recipe of this kind.
    Adopt { missing: String, kind: Kind },
}

/// The part of a project that a review covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// Only what the pack holds.
    Pack,
}

impl From<String> for Fault {
    fn from(sentence: String) -> Self {
        Self { sentence, remedy: None }
    }
}

impl Project {
    /// Checks everything except staleness, which [`Self::stale`] finds.
    pub fn review(&self, scope: Scope, cancel: &Cancel) -> Review {
        let covers = |slot: &RecipeSlot| scope == Scope::Everything || slot.is_ticked;
        let levels = self.kept.levels().par_iter();
        let levels = levels.filter(|level| (scope == Scope::Everything || self.ships(level)) && !cancel.is_cancelled());
        let judged: Vec<(&Level, Findings)> = levels
            .map(|level| match self.recipe_of(level) {
                Some(recipe) => (&**level, recipe.judge(level, cancel)),
                None => (&**level, level.findings(None)),
            })
            .collect();
        let mut review = Review::default();
        let of_slots = (0..self.slots.len())
            .into_par_iter()
            .filter(|&slot| covers(&self.slots[slot]))
            .flat_map_iter(|slot| self.slot_faults(slot, cancel));
        review.faults.par_extend(of_slots);
        review.faults.extend(self.orphans().chain(self.duplicate_names(scope)));
        if !self.slots.iter().any(covers) {
            review.faults.push("no recipe is ticked, so the pack would be empty".to_owned().into());
        }
        for (level, Findings { faults, remarks }) in judged {
            let titled = |sentence: String| format!("level {}: {sentence}", level_title(level));
            review.faults.extend(faults.into_iter().map(titled).map(Fault::from));
            review.remarks.extend(remarks.into_iter().map(titled));
        }
        for slot @ RecipeSlot { name, recipe, preview, .. } in self.slots.iter().filter(|slot| covers(slot)) {
            // Every recipe of dungeons has a campaign, which matters to the designer only once they have worked on it.
            match self.left_out_campaign(slot) {
                Some(sentence) if slot.campaign.is_designed() || slot.campaign.locked_levels().next().is_some() => {
                    review.faults.push(sentence.into());
                }
                sentence => review.remarks.extend(sentence),
            }
            let campaign = self.campaign_of(slot);
            review.remarks.extend((0..campaign.planned_stages()).filter(|&stage| campaign.is_outdated(stage)).map(|stage| {
                format!("recipe `{name}`: the locked stage {} ships with the tables and game constants that it was locked under. Unlock it to follow today's", stage + 1)
            }));
            if let Preview::Draft(Draft { level, has_loose_edits: true }) = preview
                && let Some(kept) = level.name()
                && self.kept.version_of(&recipe.revise(level, &recipe.values_of(level))).is_none()
            {
                review.remarks.push(format!("level `{kept}` has edits on screen that it does not hold yet, so they would not ship. Update it on its workbench"));
            }
            let remarks = recipe.schema().advice.iter().cloned().chain(recipe.stale_director_warning());
            review.remarks.extend(remarks.map(|remark| format!("recipe `{name}`: {remark}")));
        }
        review
    }

    /// Returns whether a kept level or a locked stage names a recipe or a row that the project lacks.
    pub fn has_broken_references(&self) -> bool {
        let lacks_a_row =
            |(index, slot): (usize, &RecipeSlot)| !self.dangling_in_levels(index, &slot.recipe.name_lists()).is_empty();
        self.orphans().next().is_some() || self.slots.iter().enumerate().any(lacks_a_row)
    }

    fn slot_faults(&self, index: usize, cancel: &Cancel) -> Vec<Fault> {
        let RecipeSlot { name, recipe, goal, campaign, .. } = &self.slots[index];
        let fault = |sentence: String, remedy| Fault { sentence: format!("recipe `{name}`: {sentence}"), remedy };
        let (lists, own) = (recipe.name_lists(), recipe.dangling());
        let mut faults = Vec::new();
        if own.is_empty() {
            faults.extend(trial_fault(recipe, cancel).map(|error| fault(error.to_string(), None)));
        }

        let own = own.into_iter().map(|dangling| (dangling, "its own tables, pieces or pins".to_owned()));
        let uses = own.chain(self.dangling_in_levels(index, &lists));
        let mut users: BTreeMap<(String, String), (Dangling, Vec<String>)> = BTreeMap::new();
        for (dangling, user) in uses {
            users
                .entry((dangling.list.key.clone(), dangling.name.to_lowercase()))
                .or_insert((dangling, Vec::new()))
                .1
                .push(user);
        }
        faults.extend(users.into_values().map(|(dangling, users)| {
            fault(
                format!("in {}, {dangling}", listed(&users, MOST_NAMED)),
                Some(Remedy::Replace { slot: index, dangling }),
            )
        }));

        let targets = goal.targets.iter().filter_map(|target| MetricSet::of(recipe.schema(), [&*target.key]).err());
        let freed = goal.free.chunks(1).filter_map(|entry| Freedom::parse(recipe, entry, &[]).err());
        faults.extend(targets.chain(freed).map(|problem| fault(format!("in its tuning targets: {problem}"), None)));
        let has_guns = self.find_slot(&campaign.guns).is_some_and(|guns| self.slots[guns].recipe.kind() == Kind::Gun);
        if !campaign.guns.is_empty() && !has_guns {
            let remedy = Remedy::Adopt { missing: campaign.guns.clone(), kind: Kind::Gun };
            faults.push(fault(
                format!("its campaign's gun recipe `{}` is not in the project", campaign.guns),
                Some(remedy),
            ));
        }
        faults
            .extend(self.campaign_faults(&self.slots[index], cancel).into_iter().map(|sentence| fault(sentence, None)));
        faults
    }

    /// Says which stages lead nowhere, or else why the campaign cannot be exported.
    fn campaign_faults(&self, slot: &RecipeSlot, cancel: &Cancel) -> Vec<String> {
        let (campaign, mut stages) = (self.campaign_of(slot), BTreeMap::<String, Vec<String>>::new());
        for stage in (0..campaign.planned_stages()).filter(|_| slot.has_campaign()) {
            if let Err(cause) = campaign.validate_stage(stage) {
                stages.entry(cause.to_string()).or_default().push((stage + 1).to_string());
            }
        }
        let unbuilt =
            (stages.is_empty() && slot.has_campaign()).then(|| self.shipped_plan(slot, cancel).err()).flatten();
        let broken =
            stages.into_iter().map(|(cause, stages)| format!("stage {}: {cause}", listed(&stages, MOST_NAMED)));
        broken.chain(unbuilt.map(|error| error.to_string())).map(|cause| format!("in its campaign, {cause}")).collect()
    }

    /// Lists the dangling names in a slot's kept levels and locked stages, each with the level or stage that uses it.
    fn dangling_in_levels(&self, index: usize, lists: &[NameList]) -> Vec<(Dangling, String)> {
        let slot = &self.slots[index];
        let used_in = |level: &Level, user: &dyn Fn() -> String| -> Vec<_> {
            slot.recipe.dangling_in(level, lists).into_iter().map(|dangling| (dangling, user())).collect()
        };
        let kept = self.kept.levels().par_iter().filter(|level| self.slot_of(level) == Some(index));
        let mut found: Vec<_> =
            kept.flat_map_iter(|level| used_in(level, &|| format!("level {}", level_name(level)))).collect();
        for (owner, user) in self.slots.iter().enumerate() {
            let is_own = |level: &Level| {
                self.find_slot(&level.recipe).unwrap_or(owner) == index && level.kind == slot.recipe.kind()
            };
            for (stage, level) in user.campaign.locked_levels().filter(|(_, level)| is_own(level)) {
                found.extend(used_in(level, &|| format!("the locked stage {}", stage + 1)));
            }
        }
        found.dedup();
        found
    }

    /// Returns a fault for each recipe that kept levels name and the project lacks.
    fn orphans(&self) -> impl Iterator<Item = Fault> {
        let mut by_recipe: BTreeMap<(&str, &str), (Kind, Vec<String>)> = BTreeMap::new();
        for level in self.kept.levels().iter().filter(|level| self.slot_of(level).is_none()) {
            let entry = by_recipe.entry((&level.recipe, level.kind.name())).or_insert((level.kind, Vec::new()));
            entry.1.push(format!("level {}", level_name(level)));
        }
        by_recipe.into_iter().map(|((missing, _), (kind, levels))| Fault {
            sentence: match (kind.name(), listed(&levels, MOST_NAMED)) {
                (kind, levels) if missing.is_empty() => format!(
                    "no table reaches a level that names no `recipe`, unless just one {kind} recipe fits it: {levels}"
                ),
                (kind, levels) => {
                    format!("the project has no {kind} recipe `{missing}`, so a change to the tables cannot reach its levels: {levels}")
                }
            },
            remedy: Some(Remedy::Adopt { missing: missing.to_owned(), kind }),
        })
    }

    /// Returns a fault for each duplicate level name, because a game asks a pack for a level by its name.
    fn duplicate_names(&self, scope: Scope) -> impl Iterator<Item = Fault> {
        let levels = self.kept.levels().iter().filter(move |level| scope == Scope::Everything || self.ships(level));
        let (mut seen, mut shared) = (BTreeSet::new(), BTreeSet::new());
        let names = levels.clone().map(|level| level.name.as_str()).filter(|name| !name.is_empty());
        shared.extend(names.filter(|name| !seen.insert(*name)));
        shared.into_iter().map(move |name| {
            let ids =
                Vec::from_iter(levels.clone().filter(|level| level.name == name).map(|level| level.id.to_string()));
            format!(
                "more than one kept level is called `{name}`, so a game cannot ask for it: rename all but one of {}",
                listed(&ids, MOST_NAMED)
            )
            .into()
        })
    }
}

/// Returns the reason why a recipe gives no level. A check runs no outside program, so a recipe that needs one for
/// its levels is only held to its formulas.
pub(crate) fn trial_fault(recipe: &Recipe, cancel: &Cancel) -> Option<Error> {
    if recipe.draws_with_program() { recipe.validate_formulas().err() } else { recipe.roll(0, cancel).level.err() }
}

/// Returns the level's name in backticks, or else its id.
pub fn level_name(level: &Level) -> String {
    level.name().map_or_else(|| level.id.to_string(), |name| format!("`{name}`"))
}

/// Returns the level's name and id, in the form that messages use.
pub fn level_title(level: &Level) -> String {
    level.name().map_or_else(|| level.id.to_string(), |name| format!("`{name}` ({})", level.id))
}

/// A fault names this many levels or stages, and counts the rest.
const MOST_NAMED: usize = 5;

/// Joins names as in "a, b and c". After `most` of them, the rest are only counted.
pub fn listed(names: &[String], most: usize) -> String {
    match names {
        [first @ .., last] if (1..most).contains(&first.len()) => format!("{} and {last}", first.join(", ")),
        _ if names.len() > most => format!("{} and {} more", names[..most].join(", "), names.len() - most),
        _ => names.concat(),
    }
}
