//! A pack: the folder that a game loads.

pub mod manifest;

use std::path::Path;

use levelwright_core::files::header::Header;
use levelwright_core::files::text::{Text, parse_bytes};
use levelwright_core::{Error, Problem};
use serde::{Deserialize, Serialize};

pub use self::manifest::MANIFEST;
use self::manifest::{Entry, Manifest, Part, read_inside};
use crate::art::{ART, PackArt};
use crate::files::level::{Syntax, read_one};
use crate::files::recipe;
use crate::{Campaign, Kind, Level, LevelId, Plan, Recipe};

/// The parts that a game loads, in order. Levels and campaigns refer to recipes, so recipes come first.
const PARTS: &[Part] = &[Part::Recipe, Part::Level, Part::Campaign, Part::Other];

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
    pub levels: Vec<Level>,
    recipes: Vec<(String, Recipe)>,
    campaigns: Vec<(String, Campaign)>,
    #[doc(hidden)]
    pub art: Option<PackArt>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Campaign", deny_unknown_fields)]
pub struct CampaignFile {
    pub format: u64,
    /// Its `guns` names a recipe of the pack, or is empty for the default guns.
    pub campaign: Plan,
}

impl Pack {
    /// Loads the pack in a folder. It reads nothing outside the folder, and needs no pictures, maps or JSON files.
    ///
    /// # Errors
    /// When the manifest or a file that it lists is missing, damaged or from a later release. The error names the file.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(folder.as_ref(), PARTS, &mut |path| read_inside(folder.as_ref(), path))
    }

    /// Loads a pack from wherever an engine keeps its assets. `read` gives the bytes at a path inside the pack,
    /// such as `levels/gun-3fa9c1d27b04.ron`.
    ///
    /// # Errors
    /// As for [`Pack::load`], and whatever `read` fails with.
    pub fn from_files(mut read: impl FnMut(&str) -> std::io::Result<Vec<u8>>) -> Result<Self, Error> {
        Self::read(Path::new(""), PARTS, &mut |path| {
            read(path).map_err(|error| Error::from(Problem::Read(error)).in_file(Path::new(path)))
        })
    }

    /// Lists the paths that [`Pack::from_files`] asks for after `pack.ron`, given the bytes of that file. An engine that
    /// reads files asynchronously fetches these first.
    ///
    /// # Errors
    /// When the manifest is damaged or from a later release.
    pub fn paths(manifest: impl AsRef<[u8]>) -> Result<Vec<String>, Error> {
        let manifest = parse_bytes(manifest.as_ref(), Path::new(MANIFEST), Manifest::read)?;
        Ok(entries(&manifest, PARTS).map(|entry| entry.path.clone()).collect())
    }

    /// Reads the given parts of a pack through `bytes_of`. `folder` is used only in error messages.
    #[doc(hidden)]
    pub fn read(
        folder: &Path,
        parts: &[Part],
        bytes_of: &mut dyn FnMut(&str) -> Result<Vec<u8>, Error>,
    ) -> Result<Self, Error> {
        let manifest = parse_bytes(&bytes_of(MANIFEST)?, &folder.join(MANIFEST), Manifest::read)?;
        let (name, version) = (manifest.name.clone(), manifest.version.clone());
        let (levels, recipes, campaigns) = Default::default();
        let mut pack = Self { name, version, levels, recipes, campaigns, art: None };
        for entry in entries(&manifest, parts) {
            let path = folder.join(&entry.path);
            let bytes = entry.validate(bytes_of(&entry.path)?).map_err(|error| error.in_file(&path))?;
            parse_bytes(&bytes, &path, |text| pack.load_entry(entry, text))?;
        }
        Ok(pack)
    }

    fn load_entry(&mut self, Entry { holds, name, .. }: &Entry, text: &Text) -> Result<(), Error> {
        match holds {
            Part::Level => {
                let stored = read_one(text, Syntax::Ron)?;
                let Level { recipe, kind, .. } = &stored.unverified;
                let own = self.recipes().find(|(name, own)| name == recipe && own.kind() == *kind);
                self.levels.push(stored.verified(own.map(|(_, recipe)| recipe)));
            }
            Part::Recipe => self.recipes.push((name.clone(), recipe::read(text)?)),
            Part::Campaign => self.campaigns.push((name.clone(), self.read_campaign(name, text)?)),
            _ => {
                text.ron::<Header>()?.check_format()?;
                self.art = Some(text.ron()?);
            }
        }
        Ok(())
    }

    fn read_campaign(&self, name: &str, text: &Text) -> Result<Campaign, Error> {
        text.ron::<Header>()?.check_format()?;
        let CampaignFile { campaign: plan, .. } = text.ron()?;
        plan.validate()?;
        let guns = if plan.guns.is_empty() { Recipe::new(Kind::Gun) } else { self.recipe(&plan.guns)?.clone() };
        let (recipe, kept) = (|name: &str| self.recipe(name).ok().cloned(), |id| self.level_by_id(id).cloned());
        let campaign = Campaign::of(self.recipe(name)?.clone(), guns, plan, recipe, kept);
        campaign.validate_guns()?;
        Ok(campaign)
    }

    /// The name that the designer gave the pack.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The version that the designer gave the pack.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The kept levels of every kind, in the order of their names.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The kept level with exactly this name.
    ///
    /// # Errors
    /// When no level has the name, or two do, as can happen after a merge. The error suggests the nearest name.
    pub fn level(&self, name: &str) -> Result<&Level, Error> {
        find("level", name, self.levels.iter().map(|level| (level.name.as_str(), level)))
    }

    /// The kept level with this id. A level keeps its id in later versions of the pack, even if it is renamed.
    pub fn level_by_id(&self, id: LevelId) -> Option<&Level> {
        self.levels.iter().find(|level| level.id == id)
    }

    /// Every recipe, with its name.
    pub fn recipes(&self) -> impl Iterator<Item = (&str, &Recipe)> + Clone {
        self.recipes.iter().map(|(name, recipe)| (name.as_str(), recipe))
    }

    /// The recipe with this name. It includes its tables, its director and its grammar.
    ///
    /// # Errors
    /// When no recipe has the name.
    pub fn recipe(&self, name: &str) -> Result<&Recipe, Error> {
        find("recipe", name, self.recipes())
    }

    /// Each campaign, with the name of its recipe.
    pub fn campaigns(&self) -> impl Iterator<Item = (&str, &Campaign)> + Clone {
        self.campaigns.iter().map(|(name, campaign)| (name.as_str(), campaign))
    }

    /// The campaign whose recipe has this name.
    ///
    /// # Errors
    /// When no campaign has the name.
    pub fn campaign(&self, name: &str) -> Result<&Campaign, Error> {
        find("campaign", name, self.campaigns())
    }
}

/// Lists the RON files of these parts, in the order of the parts. Of the other files, only the art's is loaded.
fn entries<'a>(manifest: &'a Manifest, parts: &'a [Part]) -> impl Iterator<Item = &'a Entry> {
    let is_loaded =
        |entry: &&Entry| if entry.holds == Part::Other { entry.path == ART } else { entry.path.ends_with(".ron") };
    parts.iter().flat_map(|&part| manifest.files.iter().filter(move |entry| entry.holds == part)).filter(is_loaded)
}

fn find<'a, T>(
    what: &'static str,
    name: &str,
    named: impl Iterator<Item = (&'a str, &'a T)> + Clone,
) -> Result<&'a T, Error> {
    let mut found = named.clone().filter(|(known, _)| *known == name);
    match (found.next(), found.next()) {
        (Some((_, only)), None) => Ok(only),
        (Some(_), Some(_)) => Err(Problem::duplicate(what, name).into()),
        (None, _) => Err(Problem::unknown(what, name, named.map(|(known, _)| known)).into()),
    }
}
