//! Verifies an exported pack, and reads it as a project.

use std::path::Path;

use levelwright_core::Error;
use levelwright_runtime::Recipe;
use levelwright_runtime::pack::Pack;
use levelwright_runtime::pack::manifest::{MANIFEST, Manifest, Part, read_inside};

use crate::project::{KeptLevels, Project, RecipeSlot};

/// Loads a pack. The errors name every listed file that has changed, or else what keeps the pack from loading.
pub(crate) fn verified(folder: &Path) -> Result<Pack, Vec<Error>> {
    let manifest = Manifest::load(&folder.join(MANIFEST)).map_err(|error| vec![error])?;
    let damaged: Vec<Error> = manifest.files.iter().filter_map(|entry| entry.read(folder).err()).collect();
    if damaged.is_empty() { Pack::load(folder).map_err(|error| vec![error]) } else { Err(damaged) }
}

pub(crate) fn recipes(folder: &Path) -> Result<Project, Error> {
    Pack::read(folder, &[Part::Recipe], &mut |path| read_inside(folder, path)).map(into_project)
}

/// Converts a pack to a project, so that the same checks apply to both.
pub(crate) fn into_project(pack: Pack) -> Project {
    let slot = |(name, recipe): (&str, &Recipe)| RecipeSlot {
        campaign: pack.campaign(name).map(|campaign| campaign.plan.clone()).unwrap_or_default().into(),
        ..RecipeSlot::new(name, recipe.clone())
    };
    let slots = pack.recipes().map(slot).collect();
    Project { kept: KeptLevels::new(pack.levels.into_iter().map(Into::into).collect()), ..Project::of(slots) }
}
