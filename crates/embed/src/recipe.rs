//! A recipe's parameters and tables, and its directors of waves and of encounters.

use levelwright_core::{Error, Named};
use levelwright_defence::Situation;
use levelwright_rpg::{Encounter, Logs};
use levelwright_runtime::files::table::TableFile;
use levelwright_runtime::{ParamRange, Recipe};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{json, parse};

pub fn parameters(recipe: &Recipe) -> String {
    let written = |range| match range {
        ParamRange::Numbers(numbers) => json!({"min": numbers.start(), "max": numbers.end()}),
        ParamRange::Options(options) => json!({"options": options}),
        _ => json!({}),
    };
    json(&Vec::from_iter(recipe.parameters().map(|parameter| {
        json!({
            "key": parameter.key(), "label": parameter.label(), "help": parameter.help(), "unit": parameter.unit(),
            "whole": parameter.is_whole_number(), "limits": written(parameter.limits()), "range": written(parameter.range()),
        })
    })))
}

pub fn table(recipe: &Recipe, key: &str) -> Result<String, Error> {
    let table = recipe.tables()[recipe.tables().find_table(key)?].clone();
    Ok(TableFile { kind: recipe.kind(), table }.to_json())
}

pub fn generate(recipe: &Recipe, seed: u32) -> Result<String, Error> {
    Ok(recipe.generate(seed)?.to_json())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenSituation {
    wave: u32,
    #[serde(default)]
    lives_lost: u32,
    /// The number of towers of each type, for a game that does not use the recipe's slots.
    #[serde(default)]
    towers: Named<u32>,
    #[serde(default)]
    placed: Vec<PlacedTower>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlacedTower {
    slot: usize,
    tower: String,
    #[serde(default)]
    upgrades: usize,
}

pub fn next_wave(recipe: &Recipe, situation: &str, seed: u32) -> Result<String, Error> {
    let WrittenSituation { wave, lives_lost, towers, placed } = parse("situation", situation)?;
    let mut situation = Situation::before_wave(wave).with_lives_lost(lives_lost);
    for (tower, &count) in towers.iter() {
        situation = situation.with_towers(tower, count);
    }
    for PlacedTower { slot, tower, upgrades } in placed {
        situation = situation.with_tower_in(slot, &tower, upgrades);
    }
    Ok(json(&recipe.next_wave(&situation, seed)?))
}

/// Returns the next encounter, with the logs to pass after a win and after a loss. The logs `null` stand for the
/// recipe's own, with which a game begins.
pub fn next_encounter(recipe: &Recipe, logs: &str, seed: u32) -> Result<String, Error> {
    #[derive(Serialize)]
    struct Fight {
        encounter: Encounter,
        after_win: Logs,
        after_loss: Logs,
    }
    let logs = parse::<Option<Logs>>("logs", logs)?.or_else(|| recipe.logs().cloned()).unwrap_or_default();
    let encounter = recipe.next_encounter(&logs, seed)?;
    let (mut after_win, mut after_loss) = (logs.clone(), logs);
    after_win.record_win(&encounter);
    after_loss.record_loss();
    Ok(json(&Fight { encounter, after_win, after_loss }))
}
