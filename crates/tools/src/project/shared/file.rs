//! The shared tables and the overrides, as a project's file holds them.

use levelwright_core::files::rows::{PartialRow, WrittenRows, read_row, read_rows, written_fields, written_row};
use levelwright_core::files::text::{Entries, Text};
use levelwright_core::{Error, Named, Problem, Row, RowField, Table, is_same_name};
use levelwright_runtime::Kind;
use levelwright_runtime::files::recipe::{RecipeFields, WrittenOverrides};

use super::{HeldFields, SharedTables, home_of, key_of};
use crate::project::Project;

/// The tables by their keys, under the name of the first kind that has them.
pub(in crate::project) type TypedTables<'a> = Entries<'a, Entries<'a, Vec<Entries<'a>>>>;

/// Finds one of a kind's shared tables, as it ships.
fn shipped_table(kind: Kind, key: &str) -> Result<&'static Table, Problem> {
    let tables = kind.default_recipe().tables();
    let table = &tables[tables.find_table(key)?];
    let not_shared =
        || Problem::Invalid(format!("the table `{key}` is not shared: put it in its recipe's own `tables`"));
    home_of(&table.schema).map(|_| table).ok_or_else(not_shared)
}

impl SharedTables {
    pub(in crate::project) fn read(text: &Text, typed: &TypedTables) -> Result<Self, Error> {
        let (mut shared, mut seen) = (Self::default(), Vec::new());
        for (name, tables) in &typed.0 {
            let kind = Kind::named(name).map_err(|error| text.error_at(name, error))?;
            for (key, rows) in &tables.0 {
                let schema = &shipped_table(kind, key).map_err(|problem| text.error_at(key, problem))?.schema;
                if seen.contains(&schema) {
                    return Err(text.error_at(key, Problem::duplicate("table", key.to_string())));
                }
                seen.push(schema);
                shared.set(read_rows(text, schema, rows).map_err(|error| text.error_at(key, error))?);
            }
        }
        Ok(shared)
    }

    pub(in crate::project) fn written(&self) -> Named<Named<WrittenRows<'_>>> {
        let games = self.0.chunk_by(|one, other| home_of(&one.schema) == home_of(&other.schema));
        let of_game = |tables: &'_ [Table]| home_of(&tables[0].schema).map_or("", Kind::name);
        games
            .map(|tables| {
                (of_game(tables), tables.iter().map(|table| (&table.schema.key, WrittenRows(table))).collect())
            })
            .collect()
    }

    /// Returns the shared tables of a kind with one recipe's overrides laid over them.
    pub(in crate::project) fn overridden(
        &self,
        text: &Text,
        recipe: &RecipeFields,
    ) -> Result<(Vec<Table>, HeldFields), Error> {
        let kind = recipe.kind();
        let of_kind = kind.default_recipe().tables().iter().filter(|table| home_of(&table.schema).is_some());
        let (mut tables, mut held): (Vec<Table>, Vec<String>) =
            (of_kind.map(|table| self.get(&table.schema)).collect(), Vec::new());
        let keys = recipe.overrides.0.iter().map(|(key, _)| key).chain(recipe.without.0.iter().map(|(key, _)| key));
        for key in keys {
            let schema = &shipped_table(kind, key).map_err(|problem| text.error_at(key, problem))?.schema;
            let (shared, without) = (self.get(schema), Vec::from_iter(under(&recipe.without, key).cloned()));
            let base = |name: &str| shared.row(name).cloned().unwrap_or_else(|| schema.new_row(name));
            let rows = under(&recipe.overrides, key)
                .map(|entries| read_row(text, schema, entries, base))
                .collect::<Result<Vec<_>, _>>()?;
            for PartialRow { row, fields } in &rows {
                let agrees =
                    |&&field: &&RowField| shared.row(&row.name).is_some_and(|theirs| theirs.agrees_with(row, field));
                held.extend(fields.iter().filter(agrees).map(|&field| key_of(schema, &row.name, field)));
            }
            let table = laid_over(&shared, rows.into_iter().map(|partial| partial.row), &without);
            table.validate().map_err(|problem| text.error_at(key, problem))?;
            tables.iter_mut().filter(|own| own.schema.key == schema.key).for_each(|own| own.clone_from(&table));
        }
        Ok((tables, HeldFields::new(held.into_iter().collect())))
    }
}

/// Lists all that stands under a table's key.
fn under<'a, T>(entries: &'a Entries<Vec<T>>, key: &'a str) -> impl Iterator<Item = &'a T> {
    entries.0.iter().filter(|(own, _)| is_same_name(own, key)).flat_map(|(_, items)| items)
}

/// A row that the project has keeps its place, and the others come last. One that is given twice is then there twice.
fn laid_over(shared: &Table, rows: impl Iterator<Item = Row>, without: &[String]) -> Table {
    let (mut table, mut replaced) = (shared.clone(), Vec::new());
    table.rows.retain(|row| !without.iter().any(|name| is_same_name(name, &row.name)));
    for row in rows {
        match table
            .rows
            .iter()
            .position(|theirs| is_same_name(&theirs.name, &row.name))
            .filter(|index| !replaced.contains(index))
        {
            Some(index) => {
                replaced.push(index);
                table.rows[index] = row;
            }
            None => {
                replaced.push(table.rows.len());
                table.rows.push(row);
            }
        }
    }
    table.complete();
    table
}

impl Project {
    pub(in crate::project) fn written_overrides(&self, slot: usize) -> WrittenOverrides {
        let (mut changed, mut without, mut given) = (Vec::new(), Vec::new(), Vec::new());
        for (index, own) in self.slots[slot].recipe.tables().iter().enumerate() {
            let Some(overrides) = self.overrides(slot, index) else { continue };
            let (shared, touched) =
                (self.shared.get(&own.schema), own.rows.iter().filter(|row| overrides.touches(&row.name)));
            // Overrides cannot give the rows another order, which decides what a seed draws.
            if overrides.count() == 0 || laid_over(&shared, touched.clone().cloned(), &overrides.left_out) != *own {
                given.push(shared);
                continue;
            }
            let rows = touched.map(|row| match overrides.has_own_row(&row.name) {
                true => written_row(&own.schema, row),
                false => written_fields(
                    &own.schema,
                    row,
                    RowField::all(&own.schema).filter(|&field| overrides.has_field(&row.name, field)),
                ),
            });
            changed.extend(Some((&own.schema.key, rows.collect::<Vec<_>>())).filter(|(_, rows)| !rows.is_empty()));
            without.extend(Some((&own.schema.key, overrides.left_out.clone())).filter(|(_, names)| !names.is_empty()));
            given.push(own.clone());
        }
        WrittenOverrides { rows: changed.into_iter().collect(), without: without.into_iter().collect(), given }
    }
}
