//! How one recipe's table differs from the project's, and carrying a change of either into the other.

use levelwright_core::{Row, RowField, Table, is_same_name};

/// What one recipe has in place of a table of the project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    pub fields: Vec<OverriddenField>,
    /// The rows that only the recipe has.
    pub own_rows: Vec<String>,
    /// The project's rows that the recipe lacks.
    pub left_out: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OverriddenField {
    pub row: String,
    pub field: RowField,
}

impl Overrides {
    /// Finds the differences. A field that `is_held` counts as one even while both have the same value.
    pub(super) fn of(own: &Table, shared: &Table, is_held: impl Fn(&Row, RowField) -> bool) -> Self {
        let mut overrides = Self::default();
        for row in &own.rows {
            let Some(theirs) = shared.row(&row.name) else {
                overrides.own_rows.push(row.name.clone());
                continue;
            };
            let differing =
                RowField::all(&own.schema).filter(|&field| !row.agrees_with(theirs, field) || is_held(row, field));
            overrides.fields.extend(differing.map(|field| OverriddenField { row: row.name.clone(), field }));
        }
        let lacking = shared.rows.iter().filter(|row| own.row(&row.name).is_none());
        Self { left_out: lacking.map(|row| row.name.clone()).collect(), ..overrides }
    }

    pub fn count(&self) -> usize {
        self.fields.len() + self.own_rows.len() + self.left_out.len()
    }

    pub fn has_field(&self, row: &str, field: RowField) -> bool {
        self.fields.iter().any(|own| own.field == field && is_same_name(&own.row, row))
    }

    pub fn has_own_row(&self, row: &str) -> bool {
        self.own_rows.iter().any(|own| is_same_name(own, row))
    }

    pub(super) fn touches(&self, row: &str) -> bool {
        self.has_own_row(row) || self.fields.iter().any(|own| is_same_name(&own.row, row))
    }

    /// Returns a recipe's table after the project's has gone from `before` to `after`. What is overridden stays, and so
    /// does a deleted row in which anything is.
    pub(super) fn follow(&self, own: &Table, before: &Table, after: &Table) -> Table {
        let followed = |row: &Row| {
            let Some(new) = after.row(&row.name) else { return self.touches(&row.name).then(|| row.clone()) };
            let mut row = row.clone();
            for field in RowField::all(&own.schema) {
                if !self.has_own_row(&row.name) && !self.has_field(&row.name, field) {
                    row.take_from(new, field);
                }
            }
            Some(row)
        };
        let added = after.rows.iter().filter(|row| before.row(&row.name).is_none() && own.row(&row.name).is_none());
        let rows: Vec<Row> = own.rows.iter().filter_map(followed).chain(added.cloned()).collect();
        let has_own_order = !own.rows.iter().filter_map(|row| index_in(before, row)).is_sorted();
        Table { schema: own.schema.clone(), rows: if has_own_order { rows } else { in_order_of(after, rows, own) } }
    }

    /// Returns the project's table with those changes from `own` to `edited` that touch nothing which is overridden.
    pub(super) fn carry_up(&self, shared: &Table, own: &Table, edited: &Table) -> Table {
        let carried = |row: &Row| match (shared.row(&row.name), own.row(&row.name)) {
            (None, old) => old.is_none().then(|| row.clone()),
            (Some(theirs), None) => Some(theirs.clone()),
            (Some(theirs), Some(_)) => {
                let mut theirs = theirs.clone();
                let followed = RowField::all(&own.schema).filter(|&field| !self.has_field(&row.name, field));
                followed.for_each(|field| theirs.take_from(row, field));
                Some(theirs)
            }
        };
        let mut rows: Vec<Row> = edited.rows.iter().filter_map(carried).collect();
        let is_left_out = |row: &Row| own.row(&row.name).is_none() && edited.row(&row.name).is_none();
        for (index, row) in shared.rows.iter().enumerate().filter(|(_, row)| is_left_out(row)) {
            rows.insert(index.min(rows.len()), row.clone());
        }
        // The order of rows decides what a seed draws, so the project's changes only if the edit itself moved some.
        let has_moved_rows = !edited.rows.iter().filter_map(|row| index_in(own, row)).is_sorted();
        let is_in_order = rows.iter().filter_map(|row| index_in(shared, row)).is_sorted();
        if !has_moved_rows && !is_in_order {
            rows.sort_by_key(|row| index_in(shared, row).unwrap_or(usize::MAX));
        }
        Table { schema: shared.schema.clone(), rows }
    }
}

fn index_in(table: &Table, row: &Row) -> Option<usize> {
    table.rows.iter().position(|other| is_same_name(&other.name, &row.name))
}

/// Sorts rows as `shared` has them. One that it lacks stays before the row that followed it in `own`.
fn in_order_of(shared: &Table, mut rows: Vec<Row>, own: &Table) -> Vec<Row> {
    rows.sort_by_cached_key(|row| match index_in(shared, row) {
        Some(index) => (index, true),
        None => {
            let followers = &own.rows[index_in(own, row).unwrap_or(own.rows.len())..];
            (followers.iter().find_map(|next| index_in(shared, next)).unwrap_or(usize::MAX), false)
        }
    });
    rows
}
