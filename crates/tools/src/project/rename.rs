//! Renames a recipe, a kept level or a row, and updates every reference to it in the project.

use std::sync::Arc;

use levelwright_core::{Error, Rename, is_same_name};
use levelwright_runtime::{Kind, Level, LevelId};
use levelwright_shooter::gun_table;

use super::{Draft, Preview, Project, RecipeSlot};
use crate::explore::Freedom;

impl Project {
    /// Renames an entry in one of a slot's lists, or redirects the uses of a deleted one. A row of the project's tables
    /// is renamed in every recipe. An error changes nothing.
    pub fn rename_entry(&mut self, slot: usize, rename: &Rename) -> Result<(), Error> {
        self.refuse_linked_rename(slot, rename)?;
        let Some(users) = self.reach_of(slot, rename) else { return self.rename_in_recipe(slot, rename) };
        let mut renamed = self.clone();
        renamed.rename_in_shared(slot, rename)?;
        for user in users {
            if user != slot {
                renamed.make_way(user, rename)?;
            }
            let in_other = |error| Error::invalid(format!("in the recipe `{}`, {error}", self.slots[user].name));
            renamed
                .rename_in_recipe(user, rename)
                .map_err(|error| if user == slot { error } else { in_other(error) })?;
        }
        *self = renamed;
        Ok(())
    }

    /// Where a recipe has a row of its own under a shared row's new name, its own stands in for that row from then on.
    fn make_way(&mut self, slot: usize, rename: &Rename) -> Result<(), Error> {
        let recipe = &mut self.slots[slot].recipe;
        let index = recipe.tables().find_table(&rename.list)?;
        let mut table = recipe.tables()[index].clone();
        if table.row(&rename.to).is_some() && !is_same_name(&rename.from, &rename.to) {
            table.rows.retain(|row| !is_same_name(&row.name, &rename.from));
            recipe.set_table(index, table)?;
        }
        Ok(())
    }

    /// Works like [`Self::rename_entry`] in one recipe alone, whose row is then its own.
    pub fn rename_in_recipe(&mut self, slot: usize, rename: &Rename) -> Result<(), Error> {
        self.refuse_linked_rename(slot, rename)?;
        let recipe = self.slots[slot].recipe.renamed(rename)?;
        let own = self.kept.levels().iter().filter(|level| self.slot_of(level) == Some(slot));
        let renamed: Vec<[Arc<Level>; 2]> = own
            .filter_map(|level| {
                Some([level.clone(), Level { id: level.id, ..recipe.follow_rename(level, rename)? }.into()])
            })
            .collect();
        renamed.iter().for_each(|[before, after]| self.ratings.follow(before, after));
        self.kept.replace(renamed.into_iter().map(|[_, after]| after));
        let name = self.slots[slot].name.clone();
        for (index, user) in
            self.slots.iter_mut().enumerate().filter(|(_, user)| user.campaign.locked_levels().next().is_some())
        {
            let is_own = |level: &Level| {
                is_same_name(&level.recipe, &name)
                    || index == slot && level.recipe.is_empty() && level.kind == recipe.kind()
            };
            Arc::make_mut(&mut user.campaign)
                .rename_in_locked(|level| is_own(level).then(|| level.with_names_changed(rename)));
        }
        self.slots[slot].recipe = recipe;
        self.slots[slot].follow_rename(rename);
        Arc::make_mut(&mut self.art).follow_rename(&rename.from, &rename.to);
        Ok(())
    }

    pub fn rename_recipe(&mut self, slot: usize, name: &str) -> Result<(), Error> {
        let name = checked_name(name)?;
        if self.find_slot(name).is_some_and(|other| other != slot) {
            return Err(Error::invalid(format!("there is a recipe called `{name}` already")));
        }
        let old = std::mem::replace(&mut self.slots[slot].name, name.to_owned());
        self.adopt_orphans(&old, slot);
        Ok(())
    }

    /// Points the levels and the campaigns that name the recipe `missing` at this slot, if their kind matches.
    pub fn adopt_orphans(&mut self, missing: &str, slot: usize) {
        let (name, kind) = (self.slots[slot].name.clone(), self.slots[slot].recipe.kind());
        let adopted = |level: &Level| {
            (level.kind == kind && level.recipe.eq_ignore_ascii_case(missing))
                .then(|| Level { recipe: name.clone(), ..level.clone() })
        };
        self.kept.update(adopted);
        for source in Arc::make_mut(&mut self.imports)
            .tables
            .iter_mut()
            .filter(|source| source.recipe.eq_ignore_ascii_case(missing))
        {
            source.recipe.clone_from(&name);
        }
        for slot in &mut self.slots {
            if kind == Kind::Gun && !missing.is_empty() && slot.campaign.guns.eq_ignore_ascii_case(missing) {
                Arc::make_mut(&mut slot.campaign).guns.clone_from(&name);
            }
            Arc::make_mut(&mut slot.campaign).follow_recipe_rename(missing, &name);
            slot.change_draft(adopted);
        }
    }

    /// Renames a kept level. A player who holds the level's gun keeps it under its new name.
    pub fn rename_level(&mut self, id: LevelId, name: &str) -> Result<(), Error> {
        let name = checked_name(name)?;
        if self.kept.levels().iter().any(|level| level.id != id && level.name == name) {
            return Err(Error::invalid(format!("there is a kept level called `{name}` already")));
        }
        let Some(old) = self.kept.get(id).cloned() else { return Ok(()) };
        let renamed = |level: &Level| (level.id == id).then(|| Level { name: name.to_owned(), ..level.clone() });
        for slot in &mut self.slots {
            slot.change_draft(|level| renamed(level).filter(|_| !level.name.is_empty()));
            if slot.campaign.locked_levels().next().is_some() {
                let with_name = |level: &Level| {
                    Some(renamed(level).filter(|_| !level.name.is_empty())?.with_kept_name().into_owned())
                };
                Arc::make_mut(&mut slot.campaign).rename_in_locked(with_name);
            }
            if let Some(gun) = old.content.as_gun()
                && let Ok(index) = slot.recipe.tables().find_table(&gun_table::TABLE.key)
                && let Some(table) = gun_table::with_gun_renamed(&slot.recipe.tables()[index], gun, name)
            {
                slot.recipe.set_table(index, table)?;
            }
        }
        self.kept.update(renamed);
        Ok(())
    }
}

impl RecipeSlot {
    /// Applies a rename to the rest of the slot, after its recipe has had it.
    fn follow_rename(&mut self, rename: &Rename) {
        let recipe = self.recipe.clone();
        self.held = Arc::new(self.held.iter().map(|key| rename.key(key).unwrap_or_else(|| key.clone())).collect());
        self.change_draft(|level| recipe.follow_rename(level, rename));
        if let Preview::Held { params, .. } = &mut self.preview {
            params.rename_keys(|key| rename.key(key));
        }
        Arc::make_mut(&mut self.campaign).follow_rename(rename);
        let goal = Arc::make_mut(&mut self.goal);
        for key in goal.targets.iter_mut().map(|target| &mut target.key) {
            *key = rename.key(key).unwrap_or_else(|| key.clone());
        }
        for entry in &mut goal.free {
            let (key, within) = Freedom::split(entry);
            if let Some(key) = rename.key(key) {
                *entry = within.map_or(key.clone(), |within| format!("{key}={within}"));
            }
        }
        if let Some(towers) = &mut self.trial_towers {
            rename.apply(|visitor| Arc::make_mut(towers).iter_mut().for_each(|placed| placed.visit_names(visitor)));
        }
    }

    /// Updates an edited level on screen to the current tables, as an unedited level would be.
    pub fn refresh_draft(&mut self) {
        let recipe = self.recipe.clone();
        self.change_draft(|level| level.is_edited.then(|| recipe.with_current_tables(level))?);
    }

    fn change_draft(&mut self, change: impl Fn(&Level) -> Option<Level>) {
        if let Preview::Draft(Draft { level, .. }) = &mut self.preview
            && let Some(changed) = change(level)
        {
            *level = changed.into();
        }
    }
}

fn checked_name(name: &str) -> Result<&str, Error> {
    Some(name.trim()).filter(|name| !name.is_empty()).ok_or_else(|| Error::invalid("a name cannot be empty"))
}

impl RecipeSlot {
    /// Renames one of the designer's metrics, in the formulas and the targets that use it too.
    pub fn rename_metric(&mut self, old: &str, name: &str) -> Result<(), Error> {
        self.recipe.rename_metric(old, name)?;
        let targets = Arc::make_mut(&mut self.goal).targets.iter_mut();
        targets.filter(|target| is_same_name(&target.key, old)).for_each(|target| name.clone_into(&mut target.key));
        if is_same_name(&self.campaign.metric, old) {
            name.clone_into(&mut Arc::make_mut(&mut self.campaign).metric);
        }
        Ok(())
    }
}
