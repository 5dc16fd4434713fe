//! The text of a project's own two files: its recipes, and what was on screen.

use std::sync::Arc;

use levelwright_core::files::header::{FORMAT, Header};
use levelwright_core::files::text::{Entries, Text, pretty_ron};
use levelwright_core::{Error, Named, Problem, find_name};
use levelwright_defence::Placed;
use levelwright_runtime::Plan;
use levelwright_runtime::files::recipe::{RecipeFields, WrittenRecipe};
use serde::{Deserialize, Serialize};

use super::{Bench, PackSettings, Preview, Project};
use crate::explore::tune::Goal;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Project", deny_unknown_fields)]
struct ProjectFile<R> {
    format: u64,
    recipes: R,
    /// Under the names of their dungeon recipes.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    campaigns: Named<Plan>,
    /// Under the names of their recipes.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    tuning: Named<Goal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pack: Option<PackSettings>,
}

pub(super) fn read_recipes(text: &Text) -> Result<Project, Error> {
    let file: ProjectFile<Entries<RecipeFields>> = text.ron()?;
    let mut benches: Vec<Bench> = Vec::new();
    for (name, fields) in &file.recipes.0 {
        if benches.iter().any(|bench| bench.name.eq_ignore_ascii_case(name)) {
            return Err(text.error_at(name, Problem::Duplicate { what: "recipe", name: name.to_string() }));
        }
        benches.push(Bench::new(name.as_ref(), fields.resolve(text)?));
    }
    for (name, plan) in file.campaigns.iter() {
        let in_campaign = |problem| Error::invalid(format!("the campaign `{name}`: {problem}"));
        let place = find_name("recipe", name, benches.iter().map(|bench| bench.name.as_str())).map_err(in_campaign)?;
        plan.admit().map_err(in_campaign)?;
        benches[place].campaign = plan.clone().into();
    }
    for (name, goal) in file.tuning.iter() {
        let place = find_name("recipe", name, benches.iter().map(|bench| bench.name.as_str()))
            .map_err(|problem| Error::invalid(format!("the tuning of `{name}`: {problem}")))?;
        benches[place].goal = goal.clone().into();
    }
    if benches.is_empty() {
        return Err(Error::invalid("`recipes` is empty: a project needs at least one"));
    }
    let mut project = Project { pack: file.pack.unwrap_or_default().into(), ..Project::of(benches) };
    for index in 0..project.benches.len() {
        project.benches[index].campaign = project.campaign_of(&project.benches[index]).plan_with_contents().into();
    }
    Ok(project)
}

pub(super) fn write_recipes(Project { benches, pack, .. }: &Project) -> String {
    let recipes: Named<_> = benches.iter().map(|bench| (&bench.name, WrittenRecipe::of(&bench.recipe))).collect();
    let planned = benches.iter().filter(|bench| *bench.campaign != Plan::default());
    let campaigns = planned.map(|bench| (&bench.name, Plan::clone(&bench.campaign))).collect();
    let aimed = benches.iter().filter(|bench| *bench.goal != Goal::default());
    let tuning = aimed.map(|bench| (&bench.name, Goal::clone(&bench.goal))).collect();
    let pack = Some(PackSettings::clone(pack)).filter(|pack| *pack != PackSettings::default());
    pretty_ron(&ProjectFile { format: FORMAT, recipes, campaigns, tuning, pack }, WrittenRecipe::DEPTH + 2)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScreenFile {
    format: u64,
    /// The name of the recipe that was in front.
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

    pub fn write(benches: &[Bench], open: usize) -> String {
        let previews = benches.iter().map(|bench| (&bench.name, bench.preview.clone())).collect();
        let trial_towers =
            benches.iter().filter_map(|bench| Some((&bench.name, bench.trial_towers.clone()?))).collect();
        pretty_ron(&Self { format: FORMAT, open: benches[open].name.clone(), previews, trial_towers }, 5)
    }
}
