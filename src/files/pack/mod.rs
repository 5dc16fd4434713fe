//! A pack: the folder that a game loads.

#[cfg(feature = "cli")]
mod contents;
#[cfg(feature = "cli")]
mod export;
mod manifest;
#[cfg(feature = "cli")]
mod vectors;

use std::path::Path;

use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
pub(crate) use self::export::{Differences, Strictness, export, objections};
pub(super) use self::manifest::MANIFEST;
use self::manifest::{Entry, Manifest, Part};
use super::header::Header;
use super::level::{Syntax, read_one};
use super::recipe;
use super::text::{Text, parse_bytes};
use crate::catalog::{Campaign, Kind, Level, Plan, Recipe};
use crate::recipe::{Error, Problem};

/// Everything that a designer exported: kept levels, recipes with their tables and directors, and campaigns.
///
/// ```no_run
/// let pack = levelwright::Pack::load("assets/pack")?;
/// for level in pack.levels() {
///     println!("{}: {}", level.kind().name(), level.name().unwrap_or_default());
/// }
/// let fresh = pack.recipe("Dungeon")?.generate(7)?;
/// # Ok::<(), levelwright::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pack {
    name: String,
    version: String,
    levels: Vec<Level>,
    recipes: Vec<(String, Recipe)>,
    campaigns: Vec<(String, Campaign)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Campaign", deny_unknown_fields)]
struct CampaignFile {
    format: u64,
    /// Its `guns` names a recipe of the pack, or is empty for the default guns.
    campaign: Plan,
}

impl Pack {
    /// Loads the pack in a folder. It reads nothing outside that folder, and needs none of its pictures, maps or JSON files.
    ///
    /// # Errors
    /// When the manifest or a file that it lists is missing, damaged or from a later release. The error names the file.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (folder, manifest) = (folder.as_ref(), Manifest::load(&folder.as_ref().join(MANIFEST))?);
        let of = |part| manifest.files.iter().filter(move |entry| entry.holds == part && entry.path.ends_with(".ron"));
        fn read<T>(folder: &Path, entry: &Entry, parse: impl FnOnce(&Text) -> Result<T, Error>) -> Result<T, Error> {
            parse_bytes(&entry.read(folder)?, &folder.join(&entry.path), parse)
        }
        let levels = of(Part::Level).map(|entry| read(folder, entry, |text| read_one(text, Syntax::Ron)));
        let recipes = of(Part::Recipe).map(|entry| Ok((entry.name.clone(), read(folder, entry, recipe::read)?)));
        let mut pack = Self {
            name: manifest.name.clone(),
            version: manifest.version.clone(),
            levels: levels.collect::<Result<_, _>>()?,
            recipes: recipes.collect::<Result<_, Error>>()?,
            campaigns: Vec::new(),
        };
        for entry in of(Part::Campaign) {
            let campaign = read(folder, entry, |text| pack.read_campaign(&entry.name, text))?;
            pack.campaigns.push((entry.name.clone(), campaign));
        }
        Ok(pack)
    }

    fn read_campaign(&self, name: &str, text: &Text) -> Result<Campaign, Error> {
        text.ron::<Header>()?.check_format()?;
        let CampaignFile { campaign: plan, .. } = text.ron()?;
        plan.admit()?;
        let guns = if plan.guns.is_empty() { Recipe::new(Kind::Gun) } else { self.recipe(&plan.guns)?.clone() };
        Ok(Campaign { plan, ..Campaign::new(self.recipe(name)?.clone(), guns, 0)? })
    }

    /// As the designer gave it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// As the designer gave it.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The kept levels of every kind, in the order of their names.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The kept level of that very name.
    ///
    /// # Errors
    /// When there is none. The error suggests the nearest name.
    pub fn level(&self, name: &str) -> Result<&Level, Error> {
        find("level", name, self.levels.iter().map(|level| (level.name.as_str(), level)))
    }

    /// Every recipe, with its name.
    pub fn recipes(&self) -> impl Iterator<Item = (&str, &Recipe)> + Clone {
        self.recipes.iter().map(|(name, recipe)| (name.as_str(), recipe))
    }

    /// The recipe of that name. It holds its tables, its director and its grammar.
    ///
    /// # Errors
    /// When there is none.
    pub fn recipe(&self, name: &str) -> Result<&Recipe, Error> {
        find("recipe", name, self.recipes())
    }

    /// The campaign of the dungeon recipe of that name.
    ///
    /// # Errors
    /// When there is none.
    pub fn campaign(&self, name: &str) -> Result<&Campaign, Error> {
        find("campaign", name, self.campaigns.iter().map(|(name, campaign)| (name.as_str(), campaign)))
    }
}

fn find<'a, T>(
    what: &'static str,
    name: &str,
    named: impl Iterator<Item = (&'a str, &'a T)> + Clone,
) -> Result<&'a T, Error> {
    let found = named.clone().find(|(known, _)| *known == name).map(|(_, found)| found);
    found.ok_or_else(|| Problem::unknown(what, name, named.map(|(known, _)| known)).into())
}

/// Every listed file that is not as it was exported, or else whatever keeps the pack from loading.
#[cfg(feature = "cli")]
pub(super) fn verified(folder: &Path) -> Result<Pack, Vec<Error>> {
    let manifest = Manifest::load(&folder.join(MANIFEST)).map_err(|error| vec![error])?;
    let damaged: Vec<Error> = manifest.files.iter().filter_map(|entry| entry.read(folder).err()).collect();
    if damaged.is_empty() { Pack::load(folder).map_err(|error| vec![error]) } else { Err(damaged) }
}
