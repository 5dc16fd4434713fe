//! Reads a spreadsheet as one side of a comparison.

use levelwright_core::Error;
use levelwright_runtime::{Kind, Recipe};

use crate::explore::{Column, Columns};
use crate::sheet::Sheet;

/// These columns identify a sheet's rows, and are not compared.
const ROW_KEYS: [&str; 4] = ["seed", "player", "run", "id"];

impl Columns {
    /// Says what [`Self::of_sheet`] leaves out of a sheet, though it has numbers.
    pub fn left_out_of(sheet: &Sheet) -> Vec<String> {
        let note = |key| Error::invalid(format!("the column `{key}` mixes numbers and words, and is not compared"));
        sheet
            .mixed_keys()
            .filter(|key| !ROW_KEYS.contains(&key.as_str()))
            .map(|key| sheet.error(note(key)).to_string())
            .collect()
    }

    /// Reads a sheet's numeric columns. Rows are paired by seed, player and run, or else by id, or else by order.
    pub fn of_sheet(sheet: &Sheet) -> Result<Self, Error> {
        let params = params_in(sheet);
        let is_result =
            |key: &&String| !ROW_KEYS.contains(&key.as_str()) && !key.ends_with("_seed") && !params.contains(key);
        let mixed: Vec<&String> = sheet.mixed_keys().collect();
        let keys: Vec<&String> = sheet.numeric_keys().filter(is_result).filter(|key| !mixed.contains(key)).collect();
        let indices: Vec<usize> = keys.iter().map(|key| sheet.find(key)).collect::<Result<_, _>>()?;
        let name_columns = ROW_KEYS.iter().filter(|&&key| sheet.has(key) && !(key == "id" && sheet.has("seed")));
        let name_columns: Vec<usize> = name_columns.map(|key| sheet.find(key)).collect::<Result<_, _>>()?;
        let column = |(key, &index): (&&String, &usize)| Column {
            key: (*key).clone(),
            label: sheet.headings[index].clone(),
            values: Vec::new(),
        };
        let mut side = Self { columns: keys.iter().zip(&indices).map(column).collect(), ..Self::default() };
        // `sample` writes why a seed gave no level in this column.
        let failure = sheet.find("failure").ok().filter(|_| !params.is_empty());
        sheet.for_each_row(|row| {
            if let Some(cause) = failure.map(|column| row.text(column)).filter(|cause| !cause.is_empty()) {
                side.failed += 1;
                side.failure.get_or_insert_with(|| cause.to_owned());
                return Ok(());
            }
            let name: Vec<String> = name_columns.iter().map(|&index| row.text(index).to_lowercase()).collect();
            side.rows.push(if name.is_empty() { side.rows.len().to_string() } else { name.join(", ") });
            side.columns.iter_mut().zip(&indices).try_for_each(|(column, &index)| {
                column.values.push(row.number(index)?.unwrap_or(f64::NAN));
                Ok(())
            })
        })?;
        Ok(side)
    }
}

/// Returns the columns that hold parameters rather than results, in a sheet that `sample` or `playtest` wrote.
fn params_in(sheet: &Sheet) -> Vec<String> {
    let of_kind = |&kind: &Kind| {
        let recipe = Recipe::new(kind);
        let (schema, played) = (recipe.schema(), recipe.schema().play.iter().flat_map(|info| &info.columns));
        let is_metric = |key: &String| schema.metrics.iter().chain(played.clone()).any(|metric| metric.key == *key);
        let found: Vec<String> = schema
            .params
            .iter()
            .map(|param| param.key.clone())
            .filter(|key| sheet.has(key) && !is_metric(key))
            .collect();
        (2 * found.len() > schema.params.len()).then_some(found)
    };
    Kind::ALL.iter().filter_map(of_kind).max_by_key(Vec::len).unwrap_or_default()
}
