//! Builds a study from a sheet that holds its own inputs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use levelwright_core::{Basis, Error, PlayInfo, Problem};
use levelwright_runtime::{Kind, PREDICTED_RATING, Recipe};

use super::import::AttemptColumns;
use super::{Numbering, RATING, Response, Study, left_out};
use crate::sheet::{LEVEL_KEYS, PLAYER_KEYS, Sheet, key_of};

const MAX_INPUTS: usize = 500;

/// Returns two lists of keys to predict from: the level's own inputs, and those of the bots' behaviour.
fn default_inputs(sheet: &Sheet, target: &str) -> [Vec<String>; 2] {
    let played: BTreeSet<&str> = sheet
        .keys
        .iter()
        .filter_map(|key| key.strip_prefix(PlayInfo::ALL_BOTS))
        .filter(|rest| rest.starts_with('.'))
        .collect();
    let is_bot_played = |key: &String| key.rfind('.').is_some_and(|dot| played.contains(&key[dot..]));
    let roles = || {
        PLAYER_KEYS.into_iter().chain(LEVEL_KEYS).chain(AttemptColumns::KEYS).chain([
            target,
            "run",
            "prediction",
            PREDICTED_RATING,
        ])
    };
    let (mut by_bots, mut own): (Vec<String>, Vec<String>) =
        sheet.numeric_keys().filter(|key| roles().all(|role| role != *key)).cloned().partition(is_bot_played);
    // For our own levels only the measured metrics are inputs, and not the seeds or parameters that produced them.
    for &kind in Kind::ALL {
        let recipe = Recipe::new(kind);
        let measured: Vec<&String> = recipe
            .schema()
            .metrics
            .iter()
            .filter(|metric| metric.basis == Basis::Measured)
            .map(|metric| &metric.key)
            .collect();
        if measured.iter().all(|key| sheet.has(key)) {
            let is_ours = |key: &String| {
                recipe.schema().find_param(key).is_ok()
                    || recipe.schema().metrics.iter().any(|metric| metric.key == *key)
            };
            own.retain(|key| measured.contains(&key) || !is_ours(key));
        }
    }
    // Sorting keeps the order of the columns from deciding between equally good splits.
    own.sort();
    by_bots.sort();
    if own.is_empty() { [by_bots, own] } else { [own, by_bots] }
}

impl Study {
    /// Reads a study. If `columns` is empty, the inputs are all the numeric columns that have no other role.
    pub fn of_sheet(sheet: &Sheet, target: &str, columns: &[String]) -> Result<Self, Error> {
        let (target_column, target, attempts) = (sheet.find(target)?, key_of(target), AttemptColumns::find(sheet)?);
        let named =
            || [columns.iter().map(|key| key_of(key)).collect::<BTreeSet<_>>().into_iter().collect(), Vec::new()];
        let [own, by_bots] = if columns.is_empty() { default_inputs(sheet, &target) } else { named() };
        let (first_bot_input, keys) = (own.len(), [own, by_bots].concat());
        let refuse = |cause: &str| Err(sheet.error(Problem::Invalid(cause.to_owned())));
        match keys.len() {
            _ if sheet.head.is_empty() => return refuse("too few rows: there are none under the header"),
            0 => {
                return refuse(
                    "there is no column of numbers to predict from; if the rows name levels by `id` or `seed`, say where those are with --levels",
                );
            }
            count if count > MAX_INPUTS => {
                return refuse(&format!("it is past the limit of {MAX_INPUTS} inputs; pick some with --columns"));
            }
            _ if keys.contains(&target) => return refuse("the target cannot be an input too"),
            _ => {}
        }
        let inputs: Vec<usize> = keys.iter().map(|key| sheet.find(key)).collect::<Result<_, _>>()?;
        let role = |keys: &[&str]| sheet.first_of(keys).map(|key| sheet.find(key)).transpose();
        // `id` comes last, because a row's own id would put each rating of a level in a fold by itself.
        let (player, level) = (role(&PLAYER_KEYS)?, role(&["level_id", "level_name", "level", "seed", "id"])?);

        let mut study = Self {
            is_survey: target == RATING,
            first_bot_input,
            columns: vec![Vec::new(); keys.len()],
            keys,
            ..Self::new(target)
        };
        let (mut players, mut levels, mut cases, mut omitted) =
            (Numbering::default(), Numbering::default(), HashMap::new(), BTreeMap::new());
        sheet.for_each_row(|row| {
            let cells = inputs.iter().chain([&target_column]).map(|&column| Ok(row.number(column)?.ok_or(column)));
            let mut values = match cells.collect::<Result<Result<Vec<f64>, usize>, Error>>()? {
                Ok(values) => values,
                Err(column) => {
                    omitted.entry(column).or_insert_with(|| (0, row.line())).0 += 1;
                    return Ok(());
                }
            };
            let value = values.pop().unwrap_or_default();
            let inputs =
                xxhash_rust::xxh3::xxh3_64(&values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>());
            // Rows with the same inputs count as one level whatever their names, unless there are too few inputs.
            let given = level.map(|column| row.text(column)).filter(|name| !name.is_empty());
            let level = match cases.get(&(None, inputs)).filter(|_| values.len() >= 4) {
                Some(&case) => study.case_levels[case as usize],
                None => levels.of(&given.map_or_else(|| format!("\n{}", study.responses.len()), str::to_owned)),
            };
            let case = *cases.entry(((values.len() < 4).then_some(level), inputs)).or_insert_with(|| {
                study.columns.iter_mut().zip(&values).for_each(|(column, &value)| column.push(value as f32));
                study.case_levels.push(level);
                study.case_levels.len() as u32 - 1
            });
            if level as usize == study.level_names.len() {
                study.level_names.push(given.unwrap_or_default().to_owned());
            }
            let player = players.of(&player.map(|column| row.person(column)).unwrap_or_default());
            study.responses.push(Response { player, level, case, value, is_skipped: attempts.is_skipped(&row)? });
            Ok(())
        })?;
        study.has_players = player.is_some();
        study.notes.extend(
            omitted
                .into_iter()
                .map(|(column, (count, first))| left_out(count, &format!("`{}` is empty", sheet.keys[column]), first)),
        );
        Ok(study)
    }
}
