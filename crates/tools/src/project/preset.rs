//! Applies a preset to a recipe. The preset sets the ranges, and whatever the designer made is kept.

use std::sync::LazyLock;

use levelwright_core::{Affects, Error, Row, is_same_name};
use levelwright_defence::WaveInputs;
use levelwright_rpg::{NpcInputs, Rulebook};
use levelwright_runtime::{Dangling, Kind, Recipe};

use super::{Preview, Project, RecipeSlot};

/// Returns a kind's presets with their names. They are parsed only once.
pub fn presets_of(kind: Kind) -> impl Iterator<Item = (&'static str, &'static Recipe)> {
    static PRESETS: LazyLock<Vec<(&str, Recipe)>> = LazyLock::new(|| {
        Recipe::preset_names().map(|name| (name, Recipe::preset(name).expect("the presets are valid"))).collect()
    });
    PRESETS.iter().filter(move |(_, preset)| preset.kind() == kind).map(|(name, preset)| (*name, preset))
}

impl Project {
    /// Applies a preset to the slot at `index`, which then shows `seed`, or opens the preset in a new slot. Returns the
    /// index of the slot that has the preset. After an error nothing has changed.
    pub fn use_preset(&mut self, index: usize, name: &str, preset: Recipe, seed: u32) -> Result<usize, Error> {
        let slot = &self.slots[index];
        if needs_its_own_recipe(slot, &preset, self) {
            return Ok(self.add_preset(name, preset));
        }
        let mut recipe = with_own_work(self.with_shared_tables(preset), &slot.recipe, self)?;
        keep_rows_in_use(&mut recipe, index, self)?;
        let known = slot.recipe.dangling();
        let lacking: Vec<String> = (recipe.dangling().iter().filter(|dangling| !known.contains(dangling)))
            .map(|dangling| format!("the {} `{}`", dangling.list.noun, dangling.name))
            .collect();
        if !lacking.is_empty() {
            let lacking = lacking.join(", ");
            return Err(Error::invalid(format!(
                "the preset `{name}` needs rows that your tables lack: {lacking}. Add them, and pick it again"
            )));
        }
        (self.slots[index].recipe, self.slots[index].preview) = (recipe, Preview::Drawn { seed });
        Ok(index)
    }
}

/// A recipe has only one grammar, so a preset with another grammar cannot replace one that the designer wrote, nor one
/// whose pins or kept levels belong to another game. Nor can a preset's graph or placement rules replace the designer's.
fn needs_its_own_recipe(slot: &RecipeSlot, preset: &Recipe, project: &Project) -> bool {
    let rules = slot.recipe.placement_rules();
    if slot.recipe.graph().is_some()
        && preset.graph().is_some()
        && presets_of(Kind::Flow).all(|(_, other)| other.graph() != slot.recipe.graph())
    {
        return true;
    }
    if preset.placement_rules().is_some_and(|theirs| !theirs.is_empty()) {
        return presets_of(preset.kind())
            .map(|(_, other)| other)
            .chain([preset.kind().default_recipe()])
            .all(|other| other.placement_rules() != rules);
    }
    let (Ok(own), Ok(theirs)) = (slot.recipe.own::<NpcInputs>(), preset.own::<NpcInputs>()) else { return false };
    if !own.rulebook.has_shipped_text() {
        return theirs.rulebook != Rulebook::default();
    }
    let has_work = slot.recipe.pins.count() > 0 || project.kept.levels().iter().any(|level| level.recipe == slot.name);
    has_work && slot.recipe.schema().play.is_some() != preset.schema().play.is_some()
}

/// A row that a kept level uses stays, even if it came from another preset.
fn keep_rows_in_use(recipe: &mut Recipe, slot: usize, project: &Project) -> Result<(), Error> {
    let (lists, own) = (recipe.name_lists(), project.slots[slot].recipe.tables());
    let levels = project.kept.levels().iter().filter(|level| project.slot_of(level) == Some(slot));
    let in_use: Vec<Dangling> = levels.flat_map(|level| recipe.dangling_in(level, &lists)).collect();
    for (index, old) in own.iter().enumerate() {
        let is_in_use = |row: &&Row| {
            in_use.iter().any(|lost| lost.list.key == old.schema.key && is_same_name(&lost.name, &row.name))
        };
        let mut table = recipe.tables()[index].clone();
        table.rows.extend(old.rows.iter().filter(is_in_use).cloned());
        if table != recipe.tables()[index] {
            recipe.set_table(index, table)?;
        }
    }
    Ok(())
}

/// Gives a preset each table in which the designer has changed anything for this recipe.
fn keep_own_tables(recipe: &mut Recipe, own: &Recipe, project: &Project) -> Result<(), Error> {
    let presets: Vec<Recipe> =
        presets_of(own.kind()).map(|(_, preset)| project.with_shared_tables(preset.clone())).collect();
    let is_own = |index: usize| presets.iter().all(|preset| preset.tables()[index] != own.tables()[index]);
    let rules = own.tables().iter().position(|table| table.schema.affects == Affects::Placement);
    // Placement rules name species and objects, so those go with whichever rules the recipe ends up with.
    let keeps_rules = rules.is_some_and(is_own);
    let brings_rules = !keeps_rules && rules.is_some_and(|rules| !recipe.tables()[rules].rows.is_empty());
    for (index, table) in own.tables().iter().enumerate() {
        let is_of_things = table.schema.affects != Affects::Play;
        if is_own(index) || keeps_rules && is_of_things {
            let (mut table, shared) = (table.clone(), project.shared.get(&table.schema));
            let is_needed =
                |row: &&Row| brings_rules && shared.row(&row.name).is_none() && table.row(&row.name).is_none();
            table.rows.extend(recipe.tables()[index].rows.iter().filter(is_needed).cloned().collect::<Vec<_>>());
            recipe.set_table(index, table)?;
        }
    }
    Ok(())
}

fn with_own_work(mut recipe: Recipe, own: &Recipe, project: &Project) -> Result<Recipe, Error> {
    let is_shipped =
        |is_like_it: &dyn Fn(&Recipe) -> bool| presets_of(own.kind()).any(|(_, preset)| is_like_it(preset));
    keep_own_tables(&mut recipe, own, project)?;

    let (schema, settings) = (recipe.schema(), own.settings());
    let is_rule =
        |&index: &usize| Some(schema.params[index].layer) == schema.info.rules_layer && schema.params[index].constant;
    let rules: Vec<usize> = (0..schema.params.len()).filter(is_rule).collect();
    if !is_shipped(&|preset| rules.iter().all(|&index| preset.settings().effective(index) == settings.effective(index)))
    {
        rules.iter().for_each(|&index| recipe.set_range(index, settings.effective(index)));
    }

    if !is_shipped(&|preset| preset.pins == own.pins) {
        recipe.pins = own.pins.clone();
    }
    recipe.set_formulas(own.formulas().clone())?;
    for (cell, limit) in own.limited_cells() {
        // The preset's table may lack the row.
        recipe
            .find_cells(&own.tables().key_of(cell))
            .into_iter()
            .flatten()
            .for_each(|cell| recipe.set_cell_limit(cell, Some(limit)));
    }
    if let Some(graph) = own.graph().filter(|&graph| !is_shipped(&|preset| preset.graph() == Some(graph))) {
        recipe.set_graph(Some(graph.clone()))?;
    }
    own.pieces().map(|pieces| recipe.set_pieces(pieces.to_vec())).transpose()?;
    if let Some(director) = own.director()
        && !is_shipped(&|preset| preset.director().is_some_and(|theirs| theirs.0.tree == director.0.tree))
    {
        recipe.set_director(director.clone())?;
    }

    if let (Some(waves), Some(preset)) = (own.own::<WaveInputs>().ok(), recipe.own::<WaveInputs>().ok().cloned()) {
        let has_own_curves =
            !is_shipped(&|preset| preset.own::<WaveInputs>().is_ok_and(|other| other.curves == waves.curves));
        let curves = if has_own_curves { waves.curves.clone() } else { preset.curves };
        let has_own_lane =
            !is_shipped(&|preset| preset.own::<WaveInputs>().is_ok_and(|other| other.lane == waves.lane));
        // Pins name lanes by their numbers, so they keep their lanes too.
        let lane = if has_own_lane || recipe.pins.count() > 0 { waves.lane.clone() } else { preset.lane };
        recipe.change_kind_inputs(|own: &mut WaveInputs| (own.lane, own.curves) = (lane, curves))?;
        for shape in ["budget_shape", "target_shape"].into_iter().filter(|_| has_own_curves) {
            let index = recipe.schema().find_param(shape)?;
            recipe.set_range(index, settings.effective(index));
        }
        if waves.director.shipped_name().is_none() {
            let _is_for_other_units = recipe.set_wave_director(waves.director.clone());
        }
    }
    if let Ok(npcs) = own.own::<NpcInputs>() {
        let has_own_logs = !is_shipped(&|preset| preset.logs() == own.logs());
        recipe.change_kind_inputs::<NpcInputs>(|preset| {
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
