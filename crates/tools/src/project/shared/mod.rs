//! The tables that a project's recipes share.
//!
//! Every recipe holds whole tables, so nothing that builds or plays knows of sharing. Wherever one differs from the
//! project's, that is an override, and a change of the project's table reaches all the rest.

pub(super) mod file;
mod merge;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use levelwright_core::{Affects, Error, Rename, Row, RowField, Table, TableSchema};
use levelwright_runtime::{Kind, Recipe};

pub use self::merge::{OverriddenField, Overrides};
use super::{Project, RecipeSlot};

/// The project's tables. Only those that differ from the shipped ones are held.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SharedTables(Arc<Vec<Table>>);

/// The overridden fields of a recipe that have the project's value at present, each as `TABLE.ROW.COLUMN`. Without
/// them an override would be lost whenever the project's value passed through it.
pub type HeldFields = Arc<BTreeSet<String>>;

/// Whom an edit of a table is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TableScope {
    /// The edit reaches every recipe, apart from what is overridden.
    #[default]
    Project,
    Recipe,
}

impl SharedTables {
    pub fn get(&self, schema: &Arc<TableSchema>) -> Table {
        self.0.iter().find(|table| is_same(&table.schema, schema)).cloned().unwrap_or_else(|| schema.default_table())
    }

    fn set(&mut self, table: Table) {
        let tables = Arc::make_mut(&mut self.0);
        tables.retain(|other| !is_same(&other.schema, &table.schema));
        tables.extend((table != table.schema.default_table()).then_some(table));
        tables.sort_by_cached_key(|table| (home_of(&table.schema).map(Kind::name), table.schema.key.clone()));
    }
}

fn is_same(one: &Arc<TableSchema>, other: &Arc<TableSchema>) -> bool {
    Arc::ptr_eq(one, other) || one == other
}

/// Returns the first kind that has a table, or `None` if projects do not share it. An outside program has its own.
fn home_of(schema: &Arc<TableSchema>) -> Option<Kind> {
    let has_it = |kind: &Kind| index_of(kind.default_recipe(), schema).is_some();
    Kind::ALL.iter().copied().find(has_it).filter(|_| schema.affects != Affects::Placement)
}

fn refuse_unshared(schema: &Arc<TableSchema>) -> Result<(), Error> {
    let refusal = || Error::invalid(format!("the table `{}` belongs to one recipe, and is not shared", schema.key));
    home_of(schema).map(drop).ok_or_else(refusal)
}

fn index_of(recipe: &Recipe, schema: &Arc<TableSchema>) -> Option<usize> {
    recipe.tables().iter().position(|table| is_same(&table.schema, schema))
}

fn key_of(schema: &TableSchema, row: &str, field: RowField) -> String {
    format!("{}.{row}.{}", schema.key, field.key(schema))
}

impl RecipeSlot {
    fn overrides_of(&self, index: usize, shared: &Table) -> Overrides {
        let is_held =
            |row: &Row, field| !self.held.is_empty() && self.held.contains(&key_of(&shared.schema, &row.name, field));
        Overrides::of(&self.recipe.tables()[index], shared, is_held)
    }

    /// Notes which of `fields` now have the project's value, so that they stay overridden.
    fn hold(&mut self, index: usize, shared: &Table, fields: &[OverriddenField]) {
        let (own, prefix) = (&self.recipe.tables()[index], format!("{}.", shared.schema.key));
        let agrees = |OverriddenField { row, field }: &&OverriddenField| {
            own.row(row).zip(shared.row(row)).is_some_and(|(own, theirs)| own.agrees_with(theirs, *field))
        };
        let of_others = self.held.iter().filter(|key| !key.starts_with(&prefix)).cloned();
        let held = fields.iter().filter(agrees).map(|held| key_of(&shared.schema, &held.row, held.field));
        self.held = Arc::new(of_others.chain(held).collect());
    }
}

impl Project {
    /// Returns what a recipe has in place of one of the project's tables, or `None` if that table is not shared.
    pub fn overrides(&self, slot: usize, index: usize) -> Option<Overrides> {
        let schema = &self.slots[slot].recipe.tables()[index].schema;
        home_of(schema).map(|_| self.slots[slot].overrides_of(index, &self.shared.get(schema)))
    }

    /// Returns the indices of the recipes that have a table.
    pub fn users_of(&self, schema: &Arc<TableSchema>) -> Vec<usize> {
        (0..self.slots.len()).filter(|&slot| index_of(&self.slots[slot].recipe, schema).is_some()).collect()
    }

    /// Follows up an edit of a table that has just been made in one recipe. `before` is that recipe's slot as it was.
    pub fn note_table_edit(&mut self, slot: usize, index: usize, before: &RecipeSlot, scope: TableScope) {
        let (own, edited) = (&before.recipe.tables()[index], self.slots[slot].recipe.tables()[index].clone());
        if home_of(&own.schema).is_none() {
            return;
        }
        let mut shared = self.shared.get(&own.schema);
        let overrides = before.overrides_of(index, &shared);
        let carried = (scope == TableScope::Project).then(|| overrides.carry_up(&shared, own, &edited));
        if let Some(carried) = carried.filter(|carried| carried.validate().is_ok()) {
            self.replace_shared(&carried, Some(slot));
            shared = carried;
        }
        self.slots[slot].hold(index, &shared, &overrides.fields);
    }

    /// Replaces one of the project's tables. A recipe that cannot work with the new one keeps its own, as overrides.
    pub fn set_shared(&mut self, table: &Table) -> Result<(), Error> {
        refuse_unshared(&table.schema)?;
        table.validate()?;
        self.replace_shared(table, None);
        Ok(())
    }

    fn replace_shared(&mut self, table: &Table, except: Option<usize>) {
        let before = self.shared.get(&table.schema);
        for (_, slot) in self.slots.iter_mut().enumerate().filter(|&(slot, _)| Some(slot) != except && before != *table)
        {
            let Some(index) = index_of(&slot.recipe, &table.schema) else { continue };
            let overrides = slot.overrides_of(index, &before);
            let followed = overrides.follow(&slot.recipe.tables()[index], &before, table);
            if followed != slot.recipe.tables()[index] && slot.recipe.set_table(index, followed).is_ok() {
                slot.refresh_draft();
            }
            slot.hold(index, table, &overrides.fields);
        }
        self.shared.set(table.clone());
    }

    /// Makes a recipe's table the project's, so that it overrides nothing.
    pub fn share(&mut self, slot: usize, index: usize) -> Result<(), Error> {
        let table = self.slots[slot].recipe.tables()[index].clone();
        self.share_from(slot, &table)?;
        self.slots[slot].hold(index, &table, &[]);
        Ok(())
    }

    /// Adds one of a recipe's own rows to the project's table.
    pub fn share_row(&mut self, slot: usize, index: usize, row: &str) -> Result<(), Error> {
        let own = &self.slots[slot].recipe.tables()[index];
        let mut shared = self.shared.get(&own.schema);
        shared.rows.extend(own.row(row).cloned());
        self.share_from(slot, &shared)
    }

    /// Sets a table of the project, and shares those of a recipe's own rows that the table needs: the ones that it
    /// names, and the ones that bear the name of a row which it adds, as a species' gun does.
    fn share_from(&mut self, slot: usize, table: &Table) -> Result<(), Error> {
        let (before, recipe) = (self.shared.get(&table.schema), self.slots[slot].recipe.clone());
        self.set_shared(table)?;
        let added = table.rows.iter().filter(|row| before.row(&row.name).is_none()).map(|row| row.name.clone());
        let mut tables = recipe.tables().clone();
        for own in tables.iter_mut() {
            *own = if own.schema.key == table.schema.key { table.clone() } else { own.schema.default_table() };
        }
        let needed: Vec<String> = recipe.names_in(tables).into_iter().chain(added).collect();
        for (index, own) in recipe.tables().iter().enumerate().filter(|(_, own)| home_of(&own.schema).is_some()) {
            for name in needed.iter().filter(|name| own.row(name).is_some()) {
                if self.shared.get(&own.schema).row(name).is_none() {
                    self.share_row(slot, index, name)?;
                }
            }
        }
        Ok(())
    }

    /// Gives a recipe the project's table, in place of all that it overrides.
    pub fn revert(&mut self, slot: usize, index: usize) -> Result<(), Error> {
        let shared = self.shared.get(&self.slots[slot].recipe.tables()[index].schema);
        refuse_unshared(&shared.schema)?;
        self.slots[slot].recipe.set_table(index, shared.clone())?;
        self.slots[slot].hold(index, &shared, &[]);
        self.slots[slot].refresh_draft();
        Ok(())
    }

    /// Ends the override of some fields that have the project's values again.
    pub fn release(&mut self, slot: usize, index: usize, is_released: impl Fn(&OverriddenField) -> bool) {
        let Some(mut overrides) = self.overrides(slot, index) else { return };
        overrides.fields.retain(|field| !is_released(field));
        let shared = self.shared.get(&self.slots[slot].recipe.tables()[index].schema);
        self.slots[slot].hold(index, &shared, &overrides.fields);
    }

    /// Gives a built-in recipe the project's tables. Whatever it changes in the shipped ones becomes its overrides.
    pub fn with_shared_tables(&self, mut preset: Recipe) -> Recipe {
        for shared in self.shared.0.iter() {
            let Some(index) = index_of(&preset, &shared.schema) else { continue };
            let (own, shipped) = (&preset.tables()[index], shared.schema.default_table());
            let followed = Overrides::of(own, &shipped, |_, _| false).follow(own, &shipped, shared);
            let _keeps_its_own = preset.set_table(index, followed);
        }
        preset
    }

    /// Returns the recipes that a rename in one must reach, which are all that have the table if the row is or was shared.
    pub(super) fn reach_of(&self, slot: usize, rename: &Rename) -> Option<Vec<usize>> {
        let tables = self.slots[slot].recipe.tables();
        let table = &tables[tables.find_table(&rename.list).ok()?];
        let shared = home_of(&table.schema).map(|_| self.shared.get(&table.schema))?;
        let has_row = |table: &Table| table.row(&rename.from).is_some();
        let is_redirect = !has_row(table) && !has_row(&shared) && shared.row(&rename.to).is_some();
        // A recipe that has kept a deleted row as its own still means that row.
        let is_reached =
            |user: &usize| !is_redirect || !has_row(self.slots[*user].recipe.tables().table(&table.schema));
        let users = self.users_of(&table.schema).into_iter().filter(is_reached);
        (is_redirect || has_row(table) && has_row(&shared)).then(|| users.collect())
    }

    pub(super) fn rename_in_shared(&mut self, slot: usize, rename: &Rename) -> Result<(), Error> {
        let mut tables = self.slots[slot].recipe.tables().clone();
        let is_shared = |table: &&mut Table| home_of(&table.schema).is_some();
        tables.iter_mut().filter(is_shared).for_each(|table| *table = self.shared.get(&table.schema));
        self.slots[slot].recipe.rename_in_tables(&mut tables, rename)?;
        for table in tables.iter_mut().filter(is_shared) {
            table.validate()?;
            self.shared.set(table.clone());
        }
        Ok(())
    }
}
