//! The formats of a project's own two files, which hold its recipes and the editor's view state.

use std::path::Path;
use std::sync::Arc;

use levelwright_core::files::header::{FORMAT, Header};
use levelwright_core::files::text::{Entries, Text, pretty_ron};
use levelwright_core::{Error, Named, Problem, find_name};
use levelwright_defence::Placed;
use levelwright_runtime::files::recipe::{RecipeFields, WrittenRecipe};
use levelwright_runtime::{Method, Plan, Recipe};
use serde::{Deserialize, Serialize};

use super::links::{from_project, to_project};
use super::shared::file::TypedTables;
use super::{Imports, PackSettings, Preview, Project, RecipeSlot, SharedTables};
use crate::explore::tune::Goal;
use crate::external::{saved_at, site_of};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Project", deny_unknown_fields)]
struct ProjectFile<T, R> {
    format: u64,
    /// The tables that the recipes share.
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    tables: Option<T>,
    recipes: R,
    /// How a recipe of dungeons that has no entry in `campaigns` picks its stages. Without this, its model does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pick_by: Option<Method>,
    /// The campaigns, keyed by the names of their recipes.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    campaigns: Named<Plan>,
    /// The tuning goals, keyed by the names of their recipes.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    tuning: Named<Goal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pack: Option<PackSettings>,
    /// The names of the recipes that the pack does not hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unticked: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    imports: Option<Imports>,
}

/// Returns the plan of a recipe that has no entry among the file's campaigns.
fn usual_plan(recipe: &Recipe, pick_by: Option<Method>) -> Plan {
    Plan { by: recipe.director().and(pick_by).unwrap_or_default(), ..Plan::default() }
}

/// Reads the text of the project's file at `path`.
pub(super) fn read_recipes(text: &Text, path: &Path) -> Result<Project, Error> {
    let site = &site_of(path);
    let file: ProjectFile<TypedTables, Entries<RecipeFields>> = text.ron()?;
    let shared = file.tables.as_ref().map(|tables| SharedTables::read(text, tables)).transpose()?.unwrap_or_default();
    let mut slots: Vec<RecipeSlot> = Vec::new();
    for (name, fields) in &file.recipes.0 {
        if slots.iter().any(|slot| slot.name.eq_ignore_ascii_case(name)) {
            return Err(text.error_at(name, Problem::duplicate("recipe", name.to_string())));
        }
        let (given, held) = shared.overridden(text, fields)?;
        let recipe = fields.resolve_over(text, Some(site), &given).map_err(|error| text.error_at(name, error))?;
        slots.push(RecipeSlot {
            held,
            campaign: usual_plan(&recipe, file.pick_by).into(),
            ..RecipeSlot::new(name.as_ref(), recipe)
        });
    }
    for (name, plan) in file.campaigns.iter() {
        let in_campaign = |problem| Error::invalid(format!("the campaign `{name}`: {problem}"));
        let slot_index = find_name("recipe", name, slots.iter().map(|slot| slot.name.as_str())).map_err(in_campaign)?;
        plan.validate().map_err(in_campaign)?;
        slots[slot_index].campaign = plan.clone().into();
    }
    for (name, goal) in file.tuning.iter() {
        let slot_index = find_name("recipe", name, slots.iter().map(|slot| slot.name.as_str()))
            .map_err(|problem| Error::invalid(format!("the tuning of `{name}`: {problem}")))?;
        slots[slot_index].goal = goal.clone().into();
    }
    for name in &file.unticked {
        let slot_index = find_name("recipe", name, slots.iter().map(|slot| slot.name.as_str()))
            .map_err(|problem| Error::invalid(format!("in `unticked`: {problem}")))?;
        slots[slot_index].is_ticked = false;
    }
    if slots.is_empty() {
        return Err(Error::invalid("`recipes` is empty: a project needs at least one"));
    }
    let imports = file.imports.unwrap_or_default().with_paths(|file| from_project(file, path)).into();
    let mut project = Project { shared, imports, pack: file.pack.unwrap_or_default().into(), ..Project::of(slots) };
    for index in 0..project.slots.len() {
        project.slots[index].campaign = project.campaign_of(&project.slots[index]).plan_with_whole_levels().into();
    }
    Ok(project)
}

/// Returns the text of the project's file at `path`.
pub(super) fn write_recipes(project: &Project, path: &Path) -> String {
    let Project { slots, pack, shared, .. } = project;
    let own: Vec<_> = (0..slots.len()).map(|slot| project.written_overrides(slot)).collect();
    let saved: Vec<_> = slots.iter().map(|slot| saved_at(&slot.recipe, path)).collect();
    let recipes: Named<_> = slots
        .iter()
        .zip(saved.iter().zip(&own))
        .map(|(slot, (recipe, own))| (&slot.name, WrittenRecipe::over(recipe, own)))
        .collect();
    let tables = Some(shared.written()).filter(|all| !all.is_empty());
    let directed = || slots.iter().filter(|slot| slot.recipe.director().is_some());
    let is_new = directed().any(|slot| slot.campaign.by != Method::Model)
        && directed().all(|slot| *slot.campaign != Plan::default());
    let pick_by = is_new.then_some(Method::Auto);
    let planned = slots.iter().filter(|slot| *slot.campaign != usual_plan(&slot.recipe, pick_by));
    let campaigns = planned.map(|slot| (&slot.name, Plan::clone(&slot.campaign))).collect();
    let aimed = slots.iter().filter(|slot| *slot.goal != Goal::default());
    let tuning = aimed.map(|slot| (&slot.name, Goal::clone(&slot.goal))).collect();
    let pack = Some(PackSettings::clone(pack)).filter(|pack| *pack != PackSettings::default());
    let unticked = slots.iter().filter(|slot| !slot.is_ticked).map(|slot| slot.name.clone()).collect();
    let imports = Some(project.imports.with_paths(|file| to_project(file, path)))
        .filter(|imports| *imports != Imports::default());
    pretty_ron(
        &ProjectFile { format: FORMAT, tables, recipes, pick_by, campaigns, tuning, pack, unticked, imports },
        WrittenRecipe::DEPTH + 2,
    )
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScreenFile {
    format: u64,
    /// The name of the recipe that was open in the editor.
    pub open: String,
    pub previews: Named<Preview>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub trial_towers: Named<Arc<[Placed]>>,
}

impl ScreenFile {
    pub fn read(text: &Text) -> Result<Self, Error> {
        text.ron::<Header>()?.check_format()?;
        text.ron()
    }

    pub fn write(slots: &[RecipeSlot], open: usize) -> String {
        let previews = slots.iter().map(|slot| (&slot.name, slot.preview.clone())).collect();
        let trial_towers = slots.iter().filter_map(|slot| Some((&slot.name, slot.trial_towers.clone()?))).collect();
        pretty_ron(&Self { format: FORMAT, open: slots[open].name.clone(), previews, trial_towers }, 5)
    }
}
