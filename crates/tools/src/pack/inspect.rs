//! Looking into an exported pack as the tools do: whole, or as a project.

use std::path::Path;

use levelwright_core::Error;
use levelwright_runtime::Recipe;
use levelwright_runtime::pack::Pack;
use levelwright_runtime::pack::manifest::{MANIFEST, Manifest, Part, read_inside};

use crate::project::{KeptLevels, Project, RecipeSlot};

/// Every listed file that is not as it was exported, or else whatever keeps the pack from loading.
pub(crate) fn verified(folder: &Path) -> Result<Pack, Vec<Error>> {
    let manifest = Manifest::load(&folder.join(MANIFEST)).map_err(|error| vec![error])?;
    let damaged: Vec<Error> = manifest.files.iter().filter_map(|entry| entry.read(folder).err()).collect();
    if damaged.is_empty() { Pack::load(folder).map_err(|error| vec![error]) } else { Err(damaged) }
}

/// The recipes of the pack in a folder, without its levels.
pub(crate) fn recipes(folder: &Path) -> Result<Project, Error> {
    Pack::read(folder, &[Part::Recipe], &mut |path| read_inside(folder, path)).map(into_project)
}

/// A pack as a project, so that it is judged as its project is.
pub(crate) fn into_project(pack: Pack) -> Project {
    let slot = |(name, recipe): (&str, &Recipe)| RecipeSlot {
        campaign: pack.campaign(name).map(|campaign| campaign.plan.clone()).unwrap_or_default().into(),
        ..RecipeSlot::new(name, recipe.clone())
    };
    let slots = pack.recipes().map(slot).collect();
    Project { kept: KeptLevels::new(pack.levels.into_iter().map(Into::into).collect()), ..Project::of(slots) }
}
