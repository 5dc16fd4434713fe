//! Picking a preset. It gives a recipe its ranges. Whatever the designer made describes their game, and stays.

use std::sync::LazyLock;

use super::bench_for;
use crate::catalog::{Kind, Recipe};
use crate::editor::document::State;
use crate::editor::live::OnScreen;
use crate::files::project::{Bench, Preview};
use crate::games::defence::WaveInputs;
use crate::games::rpg::Rulebook;
use crate::recipe::Error;

/// A kind's presets with their names, read once.
pub(in crate::editor) fn presets_of(kind: Kind) -> impl Iterator<Item = (&'static str, &'static Recipe)> {
    static PRESETS: LazyLock<Vec<(&str, Recipe)>> = LazyLock::new(|| {
        Recipe::preset_names().map(|name| (name, Recipe::preset(name).expect("the presets are valid"))).collect()
    });
    PRESETS.iter().filter(move |(_, preset)| preset.kind() == kind).map(|(name, preset)| (*name, preset))
}

pub(super) fn use_preset(state: &mut State, screen: &OnScreen, name: &str) -> Result<(), Error> {
    let preset = Recipe::preset(name)?;
    let index = bench_for(state, preset.kind(), "");
    let bench = &state.project.benches[index];
    if needs_its_own_recipe(bench, &preset, state) {
        state.open = state.project.benches.len();
        state.project.benches.push(Bench::new(state.project.free_bench_name(name), preset));
        return Ok(());
    }
    let recipe = with_own_work(preset, &bench.recipe)?;
    let known = bench.recipe.dangling();
    let lacking: Vec<String> = (recipe.dangling().iter().filter(|dangling| !known.contains(dangling)))
        .map(|dangling| format!("the {} `{}`", dangling.list.noun, dangling.name))
        .collect();
    if !lacking.is_empty() {
        let lacking = lacking.join(", ");
        return Err(Error::invalid(format!(
            "the preset `{name}` needs rows that your tables lack: {lacking}. Add them, and pick it again"
        )));
    }
    state.open = index;
    (state.bench_mut().recipe, state.bench_mut().preview) = (recipe, Preview::Drawn { seed: screen.seed });
    Ok(())
}

/// A recipe has one grammar. A preset that is about another cannot replace one that the designer wrote, nor one
/// whose pins or kept levels are of another game.
fn needs_its_own_recipe(bench: &Bench, preset: &Recipe, state: &State) -> bool {
    let (Ok(own), Ok(theirs)) = (bench.recipe.npc_inputs(), preset.npc_inputs()) else { return false };
    if !own.rulebook.has_shipped_text() {
        return theirs.rulebook != Rulebook::default();
    }
    let has_work =
        bench.recipe.pins.count() > 0 || state.project.kept.levels().iter().any(|level| level.recipe == bench.name);
    has_work && bench.recipe.schema().play.is_some() != preset.schema().play.is_some()
}

fn with_own_work(mut recipe: Recipe, own: &Recipe) -> Result<Recipe, Error> {
    let is_shipped =
        |is_like_it: &dyn Fn(&Recipe) -> bool| presets_of(own.kind()).any(|(_, preset)| is_like_it(preset));
    for (index, table) in own.inputs().tables.iter().enumerate() {
        if !is_shipped(&|preset| preset.inputs().tables[index] == *table) {
            recipe.set_table(index, table.clone())?;
        }
    }

    let (schema, settings) = (recipe.schema(), own.settings());
    let is_rule =
        |&index: &usize| Some(schema.params[index].layer) == schema.about.rules_layer && schema.params[index].constant;
    let rules: Vec<usize> = (0..schema.params.len()).filter(is_rule).collect();
    if !is_shipped(&|preset| rules.iter().all(|&index| preset.settings().effective(index) == settings.effective(index)))
    {
        rules.iter().for_each(|&index| recipe.set_range(index, settings.effective(index)));
    }

    if !is_shipped(&|preset| preset.pins == own.pins) {
        recipe.pins = own.pins.clone();
    }
    own.pieces().map(|pieces| recipe.set_pieces(pieces.to_vec())).transpose()?;
    own.director().cloned().map(|director| recipe.set_director(director)).transpose()?;

    if let (Some(waves), Some(preset)) = (own.wave_inputs(), recipe.wave_inputs().cloned()) {
        let has_own_curves =
            !is_shipped(&|preset| preset.wave_inputs().is_some_and(|other| other.curves == waves.curves));
        let curves = if has_own_curves { waves.curves.clone() } else { preset.curves };
        recipe.set_wave_inputs(WaveInputs { lane: waves.lane.clone(), curves, director: preset.director })?;
        for shape in ["budget_shape", "target_shape"].into_iter().filter(|_| has_own_curves) {
            let index = recipe.schema().find_param(shape)?;
            recipe.set_range(index, settings.effective(index));
        }
        if waves.director.shipped_name().is_none() {
            let _is_for_other_units = recipe.set_wave_director(waves.director.clone());
        }
    }
    if let Ok(npcs) = own.npc_inputs() {
        let has_own_logs = !is_shipped(&|preset| preset.logs() == own.logs());
        recipe.change_npc_inputs(|preset| {
            let grammar = if npcs.rulebook.has_shipped_text() { &preset.rulebook } else { &npcs.rulebook };
            preset.rulebook = Rulebook::new(grammar.name(), grammar.text(), npcs.rulebook.own_tables().clone());
            if has_own_logs {
                preset.logs = npcs.logs.clone();
            }
        })?;
    }
    recipe.set_rating_model(own.rating_model().cloned())?;
    Ok(recipe)
}
