//! Lists what two recipes differ in.

use levelwright_core::{Cell, Param, Range, Row, Table};
use levelwright_runtime::{CellLimit, Formulas, Recipe};
use serde::Serialize;

use crate::external::working_folder;

/// One difference between two recipes, in the words that a designer reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RecipeChange {
    /// The key of a parameter, `TABLE.ROW.COLUMN` for a cell or a text, or `TABLE.ROW` for a row.
    pub key: String,
    pub label: String,
    pub from: String,
    pub to: String,
}

/// Returns what changed from `a` to `b`: parameters, tables, formulas and then its other inputs. Rows are matched by their names.
pub fn recipe_changes(a: &Recipe, b: &Recipe) -> Vec<RecipeChange> {
    let mut changes = Changes::default();
    if a.kind() != b.kind() {
        changes.note("kind", "Kind", [a, b].map(|recipe| recipe.kind().name().to_owned()));
        return changes.0;
    }
    for (new, param) in b.schema().params.iter().enumerate() {
        // A parameter that only one side has belongs to a row, and that row is listed instead.
        let Some(old) = a.schema().params.iter().position(|old| old.key == param.key) else { continue };
        let is_locked = a.settings().locks[old].is_some() || b.settings().locks[new].is_some();
        if param.cell.is_none() || is_locked {
            changes.note(&param.key, &param.full_label(), [setting_text(a, old), setting_text(b, new)]);
        }
    }
    for (after, table) in b.tables().iter().enumerate() {
        // Two versions of a program may have other tables, which shows as a change of its description.
        let before = a.tables().find_table(&table.schema.key);
        before.into_iter().for_each(|before| changes.note_table([a, b], [before, after]));
    }
    changes.note_formulas([a, b].map(Recipe::formulas));
    changes.note_other_inputs([a, b]);
    changes.0
}

/// Returns a cell's name as a designer reads it, such as "Units, tank: Health".
pub fn cell_label(recipe: &Recipe, cell: Cell) -> String {
    let table = &recipe.tables()[cell.table];
    format!("{}: {}", row_label(table, &table.rows[cell.row]), recipe.tables().column_of(cell).label)
}

fn row_label(table: &Table, row: &Row) -> String {
    if table.schema.is_one_row() { table.schema.label.clone() } else { format!("{}, {}", table.schema.label, row.name) }
}

#[derive(Default)]
struct Changes(Vec<RecipeChange>);

impl Changes {
    fn note(&mut self, key: &str, label: &str, [from, to]: [String; 2]) {
        self.0.extend((from != to).then(|| RecipeChange { key: key.to_owned(), label: label.to_owned(), from, to }));
    }

    fn note_formulas(&mut self, sides: [&Formulas; 2]) {
        let mut names: Vec<&str> =
            sides.iter().flat_map(|side| &side.metrics).map(|metric| metric.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            let text = |side: &Formulas| {
                side.metrics
                    .iter()
                    .find(|metric| metric.name == name)
                    .map_or("absent".to_owned(), |metric| metric.text.clone())
            };
            self.note(&format!("metrics.{name}"), &format!("Metric {name}"), sides.map(text));
        }
        for rule in sides.iter().flat_map(|side| &side.rules) {
            let presence = |side: &Formulas| if side.rules.contains(rule) { "required" } else { "absent" }.to_owned();
            self.note("require", &format!("Rule {rule}"), sides.map(presence));
        }
    }

    /// Pins, a lane, a grammar and models are too large to show, so this only says that they differ.
    fn note_other_inputs(&mut self, [a, b]: [&Recipe; 2]) {
        let models = [("director", a.director() != b.director()), ("rating", a.rating_model() != b.rating_model())];
        let models = models.into_iter().filter_map(|(key, differs)| differs.then_some(key));
        // Two files in different folders name one program's folder differently.
        let folders = [a, b].map(|recipe| recipe.program().map(working_folder));
        let is_setting = |key: &str| key != "folder" || folders[0] != folders[1];
        let titles = [a, b].map(|recipe| recipe.program().map_or("none".to_owned(), |own| own.description.title()));
        let is_named = |key: &str| ["description", "simulator"].contains(&key) && titles[0] != titles[1];
        for key in a.differing_inputs(b).into_iter().filter(|key| is_setting(key)).chain(models) {
            if is_named(key) {
                self.note(key, "Program", titles.clone());
                continue;
            }
            let label = key[..1].to_uppercase() + &key[1..].replace('_', " ");
            self.note(key, &label, ["as it was", "changed"].map(str::to_owned));
        }
    }

    fn note_table(&mut self, [a, b]: [&Recipe; 2], [old_table, table]: [usize; 2]) {
        let (before, after) = (&a.tables()[old_table], &b.tables()[table]);
        let find = |table: &Table, name: &str| table.rows.iter().position(|row| row.name.eq_ignore_ascii_case(name));
        let row_key = |row: &Row| match after.schema.is_one_row() {
            true => after.schema.key.clone(),
            false => format!("{}.{}", after.schema.key, row.name),
        };
        for row in before.rows.iter().filter(|row| find(after, &row.name).is_none()) {
            self.note(&row_key(row), &row_label(before, row), ["present", "removed"].map(str::to_owned));
        }
        for (new, row) in after.rows.iter().enumerate() {
            let Some(old) = find(before, &row.name) else {
                self.note(&row_key(row), &row_label(after, row), ["absent", "added"].map(str::to_owned));
                continue;
            };
            for (column, param) in after.schema.columns.iter().enumerate() {
                let Ok(old_column) = before.schema.column(&param.key) else { continue };
                let (from, to) =
                    (Cell { table: old_table, row: old, column: old_column }, Cell { table, row: new, column });
                self.note(&b.tables().key_of(to), &cell_label(b, to), [cell_text(a, from), cell_text(b, to)]);
            }
            for (index, column) in after.schema.texts.iter().enumerate().take(before.schema.texts.len()) {
                let key = format!("{}.{}", row_key(row), column.key);
                let texts = [&before.rows[old], row].map(|row| format!("\"{}\"", row.texts[index]));
                self.note(&key, &format!("{}: {}", row_label(after, row), column.label), texts);
            }
        }
    }
}

fn setting_text(recipe: &Recipe, index: usize) -> String {
    let text = recipe.schema().params[index].write_range(recipe.settings().effective(index));
    if recipe.settings().locks[index].is_some() { format!("{text} (locked)") } else { text }
}

fn cell_text(recipe: &Recipe, cell: Cell) -> String {
    let write = |range: Range| Param::write_range(recipe.tables().column_of(cell), range);
    let text = write(recipe.tables().range_of(cell));
    match recipe.cell_limit(cell) {
        None => text,
        Some(CellLimit::Locked) => format!("{text} (locked)"),
        Some(CellLimit::Within(range)) => format!("{text} (free within {})", write(range)),
    }
}
