//! A project on disk: `NAME.ron`, and beside it `NAME.levels/` with a file for each kept level,
//! in its `plays/` one for each play by a person, in its `ratings/` one for each rated level, and its art in `art/`.
//!
//! The editor's view state goes in that folder too, in a file that git ignores. It changes with every reroll, and would
//! otherwise make any two branches conflict.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use levelwright_core::files::text::{self, Text, parse_bytes, read_bytes};
use levelwright_core::{Error, Problem};
use levelwright_runtime::files::level::{Syntax, read_one};
use levelwright_runtime::{Level, LevelId};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128 as fingerprint;

use super::folder::{self, ART_FOLDER, PLAYS_FOLDER, RATINGS_FOLDER, levels_folder, list_folder};
use super::format::{ScreenFile, read_recipes, write_recipes};
use super::{KeptLevels, LoggedPlay, Preview, Project, RatedLevel};
use crate::art::Art;
use crate::files::lock::FolderLock;
use crate::files::{Change, LevelFormat, Overwrite, SaveError, file_stem, save};

const SCREEN_FILE: &str = ".screen.ron";
const ART_FILE: &str = "art.ron";
const BACKUP_FOLDER: &str = ".backup";

pub struct OpenedProject {
    pub project: Project,
    /// The index of the recipe slot that was open in the editor.
    pub open: usize,
    pub on_disk: OnDisk,
    /// The errors of the files in the project's folder that could not be read. Those files are left as they are.
    pub skipped: Vec<Error>,
}

/// What a project's files held when they were last read or written. Saving uses it to write only
/// what changed, and to notice what someone else changed.
#[derive(Clone, Debug)]
pub struct OnDisk {
    path: PathBuf,
    /// The recipes as we would write them. The file can differ, for example by having comments.
    recipes: String,
    fingerprint: Option<u128>,
    kept: BTreeMap<LevelId, Stored<Level>>,
    plays: Vec<Stored<LoggedPlay>>,
    rated: BTreeMap<LevelId, Stored<RatedLevel>>,
    art: Option<Stored<Art>>,
    pub(super) keeps_backup: bool,
}

/// A level, a rated level, a play or the art, with the file that holds it.
#[derive(Clone, Debug)]
struct Stored<T> {
    path: PathBuf,
    item: Arc<T>,
    fingerprint: u128,
    /// Whether the file lacks derived data, so that the next save writes it although `item` is unchanged.
    is_outdated: bool,
}

struct Parsed<T> {
    item: T,
    is_outdated: bool,
}

impl<T> From<T> for Parsed<T> {
    fn from(item: T) -> Self {
        Self { item, is_outdated: false }
    }
}

impl<T: PartialEq + Clone + Send + Sync> Stored<T> {
    fn read_all(
        folder: &Path,
        parse: impl Fn(&Text) -> Result<Parsed<T>, Error> + Sync,
    ) -> Result<Vec<Result<Self, Error>>, Error> {
        Ok(list_folder(folder, &[LevelFormat::Ron])?.into_par_iter().map(|path| Self::read(path, &parse)).collect())
    }

    fn read(path: PathBuf, parse: impl Fn(&Text) -> Result<Parsed<T>, Error>) -> Result<Self, Error> {
        let bytes = read_bytes(&path)?;
        let Parsed { item, is_outdated } = parse_bytes(&bytes, &path, parse)?;
        Ok(Self { item: item.into(), path, fingerprint: fingerprint(&bytes), is_outdated })
    }

    fn known(&self) -> (PathBuf, Option<u128>) {
        (self.path.clone(), Some(self.fingerprint))
    }

    /// Adds the write that `item` needs, if any. `file` gives the text, and the path for a first write.
    fn write(
        item: &Arc<T>,
        before: Option<&Self>,
        changes: &mut Vec<Change>,
        file: impl FnOnce() -> (PathBuf, String),
    ) -> Self {
        if let Some(same) = before
            .filter(|old| (Arc::ptr_eq(&old.item, item) || old.item == *item) && !old.is_outdated && old.path.exists())
        {
            return same.clone();
        }
        let (new_path, text) = file();
        let path = before.map_or(new_path, |old| old.path.clone());
        let stored = Self {
            path: path.clone(),
            item: item.clone(),
            fingerprint: fingerprint(text.as_bytes()),
            is_outdated: false,
        };
        changes.push(Change { path, bytes: Some(text.into()), known: before.map(|old| old.fingerprint) });
        stored
    }
}

/// Loads the project at `path`. `bytes` is the content of its file, and `text` is that content decoded.
pub(crate) fn load(path: &Path, bytes: &[u8], text: &Text) -> Result<OpenedProject, Error> {
    let on_disk = OnDisk::new(path);
    // A backup's programs lie where those of its project do, which is two folders up.
    let original = on_disk.path.ancestors().nth(if on_disk.is_backup() { 2 } else { 0 }).unwrap_or(path);
    let mut project = read_recipes(text, original)?;
    let original = original.to_owned();
    let mut on_disk =
        OnDisk { recipes: write_recipes(&project, &on_disk.path), fingerprint: Some(fingerprint(bytes)), ..on_disk };
    let mut skipped = folder::misplaced_levels(path)?;

    let folder = levels_folder(path);
    let read_level = |text: &Text| {
        let stored = read_one(text, Syntax::Ron)?;
        let (recipe, is_outdated) = (project.recipe_of(&stored.unverified), !stored.is_intact);
        Ok(Parsed { item: stored.with_hand_edits(Some(text), recipe), is_outdated })
    };
    on_disk.kept = by_id(Stored::read_all(&folder, read_level)?, |level| level.id, &mut skipped);
    on_disk.rated = by_id(
        Stored::read_all(&folder.join(RATINGS_FOLDER), |text| RatedLevel::read(text).map(Parsed::from))?,
        |rated| rated.level.id,
        &mut skipped,
    );

    let art_path = Some(folder.join(ART_FOLDER).join(ART_FILE)).filter(|path| path.exists());
    match art_path.map(|path| Stored::read(path, |text| Art::read(text, &original).map(Parsed::from))) {
        Some(Ok(art)) => (project.art, on_disk.art) = (art.item.clone(), Some(art)),
        Some(Err(error)) => skipped.push(error),
        None => {}
    }

    let mut open = 0;
    let screen_path = folder.join(SCREEN_FILE);
    match screen_path.exists().then(|| text::read(&screen_path, ScreenFile::read)) {
        Some(Ok(screen)) => {
            open = project.slots.iter().position(|slot| slot.name == screen.open).unwrap_or(0);
            for slot in &mut project.slots {
                slot.trial_towers = screen.trial_towers.get(&slot.name).cloned();
                match screen.previews.get(&slot.name) {
                    Some(Preview::Kept { id }) if !on_disk.kept.contains_key(id) => {}
                    Some(preview) => slot.preview = preview.clone(),
                    None => {}
                }
            }
        }
        Some(Err(error)) => skipped.push(error),
        None => {}
    }

    project.kept = KeptLevels::new(on_disk.kept.values().map(|file| file.item.clone()).collect());
    on_disk.rated.values().for_each(|file| project.ratings.add(file.item.clone()));
    for file in Stored::read_all(&folder.join(PLAYS_FOLDER), |text| LoggedPlay::read(text).map(Parsed::from))? {
        match file {
            Ok(file) => {
                project.log(file.item.clone());
                on_disk.plays.push(file);
            }
            Err(error) => skipped.push(error),
        }
    }
    Ok(OpenedProject { project, open, on_disk, skipped })
}

/// Indexes the files by level id. A file that could not be read, or whose id is taken, is skipped.
fn by_id<T>(
    files: Vec<Result<Stored<T>, Error>>,
    id_of: fn(&T) -> LevelId,
    skipped: &mut Vec<Error>,
) -> BTreeMap<LevelId, Stored<T>> {
    let mut found = BTreeMap::new();
    for file in files {
        match file {
            Ok(file) if found.contains_key(&id_of(&file.item)) => {
                let twice = Problem::duplicate("level id", id_of(&file.item).to_string());
                skipped.push(Error::from(twice).in_file(&file.path));
            }
            Ok(file) => drop(found.insert(id_of(&file.item), file)),
            Err(error) => skipped.push(error),
        }
    }
    found
}

impl OnDisk {
    /// Creates the state of a project that has not been saved at `path` yet.
    pub fn new(path: &Path) -> Self {
        Self {
            path: folder::resolved(path),
            recipes: String::new(),
            fingerprint: None,
            kept: BTreeMap::new(),
            plays: Vec::new(),
            rated: BTreeMap::new(),
            art: None,
            keeps_backup: true,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns an error if the levels folder is missing, as when only the project's own file was copied.
    pub fn missing_folder(&self) -> Option<Error> {
        let folder = levels_folder(&self.path);
        let cause = "the project's levels folder is missing, so it has no kept levels. A copy of a project needs that folder too";
        (!folder.is_dir()).then(|| Error::invalid(cause).in_file(&folder))
    }

    /// Returns the files in the levels folder, with their fingerprints.
    fn files(&self) -> BTreeMap<PathBuf, Option<u128>> {
        let (kept, rated) = (self.kept.values().map(Stored::known), self.rated.values().map(Stored::known));
        kept.chain(rated)
            .chain(self.plays.iter().map(Stored::known))
            .chain(self.art.iter().map(Stored::known))
            .collect()
    }

    /// Returns a hash of all the project's files, which is equal whenever their contents are.
    pub fn digest(&self) -> u128 {
        self.files().into_values().chain([self.fingerprint]).flatten().fold(0, u128::wrapping_add)
    }

    /// Copies the saved project into `.backup/`. Hard links suffice, since a save replaces files and never edits one.
    fn back_up(&self) -> Result<(), Error> {
        let (home, folder) =
            (self.path.parent().unwrap_or(Path::new("")), levels_folder(&self.path).join(BACKUP_FOLDER));
        let (fresh, files) = (folder.with_extension("new"), self.files());
        let link_all = || {
            if fresh.exists() {
                fs::remove_dir_all(&fresh)?;
            }
            for file in files.keys().chain([&self.path]).filter(|file| file.is_file()) {
                let link = fresh.join(file.strip_prefix(home).unwrap_or(file));
                link.parent().map(fs::create_dir_all).transpose()?;
                fs::hard_link(fs::canonicalize(file)?, &link).or_else(|_| fs::copy(file, &link).map(drop))?;
            }
            if folder.exists() {
                fs::remove_dir_all(&folder)?;
            }
            fs::rename(&fresh, &folder)
        };
        let has_earlier_save = self.fingerprint.is_some() && self.path.is_file() && self.keeps_backup;
        if has_earlier_save {
            link_all().map_err(|error| Error::from(Problem::Write(error)).in_file(&folder))
        } else {
            Ok(())
        }
    }

    /// Returns whether this project is a backup. The next save of the original replaces it, so no work may go there.
    pub fn is_backup(&self) -> bool {
        std::path::absolute(&self.path)
            .is_ok_and(|path| path.parent().is_some_and(|home| home.ends_with(BACKUP_FOLDER)))
    }

    pub fn save(&self, project: &Project, open: usize, overwrite: Overwrite) -> Result<Self, SaveError> {
        let (folder, (changes, after)) = (levels_folder(&self.path), self.plan(project)?);
        // The first check leaves no folder behind. The second sees what another save wrote meanwhile.
        Change::check_all(&changes, &overwrite.into())?;
        let _lock = FolderLock::take(&folder)?;
        Change::check_all(&changes, &overwrite.into())?;
        if !changes.is_empty() {
            self.back_up()?;
        }
        let levels = changes.iter().take_while(|change| change.bytes.is_some() && change.path != self.path).count();
        Change::apply_together(&changes[..levels], &levelwright_core::Cancel::default())?;
        changes[levels..].iter().try_for_each(Change::apply)?;
        Change::write(folder.join(SCREEN_FILE), ScreenFile::write(&project.slots, open)).apply()?;
        let ignore = folder.join(".gitignore");
        if !ignore.exists() {
            save(&ignore, format!("{SCREEN_FILE}\n{BACKUP_FOLDER}*\n").as_bytes())?;
        }
        Ok(after)
    }

    /// Plans the writes of the levels, then the recipes, and last the deletions, so an interrupted save loses nothing.
    fn plan(&self, project: &Project) -> Result<(Vec<Change>, Self), Error> {
        let folder = levels_folder(&self.path);
        let mut after = Self {
            recipes: write_recipes(project, &self.path),
            fingerprint: self.fingerprint,
            keeps_backup: self.keeps_backup,
            ..Self::new(&self.path)
        };
        let mut changes = Vec::new();

        let plan_level = |level: &Arc<Level>| {
            let (file, mut change) = (|| (folder.join(file_stem(level) + ".ron"), level.to_kept_ron()), Vec::new());
            ((level.id, Stored::write(level, self.kept.get(&level.id), &mut change, file)), change)
        };
        let (kept, of_levels): (_, Vec<_>) = project.kept.levels().par_iter().map(plan_level).unzip();
        after.kept = kept;
        changes.extend(of_levels.into_iter().flatten());
        for rated in project.ratings.levels() {
            let (id, file) = (rated.level.id, || {
                (folder.join(RATINGS_FOLDER).join(file_stem(&rated.level) + ".ron"), rated.to_ron())
            });
            after.rated.insert(id, Stored::write(rated, self.rated.get(&id), &mut changes, file));
        }
        for play in project.plays.iter() {
            let file = || {
                let text = play.to_ron();
                let name = format!("{}-{:08x}.ron", file_stem(&play.level), fingerprint(text.as_bytes()) as u32);
                (folder.join(PLAYS_FOLDER).join(name), text)
            };
            after.plays.push(Stored::write(play, self.plays.iter().find(|old| old.item == *play), &mut changes, file));
        }
        if !project.art.is_empty() {
            let file = || (folder.join(ART_FOLDER).join(ART_FILE), project.art.to_ron(&self.path));
            after.art = Some(Stored::write(&project.art, self.art.as_ref(), &mut changes, file));
        }
        if after.recipes != self.recipes || !self.path.exists() {
            after.fingerprint = Some(fingerprint(after.recipes.as_bytes()));
            changes.push(Change {
                path: self.path.clone(),
                bytes: Some(after.recipes.clone().into()),
                known: self.fingerprint,
            });
        }
        let (ours, mut before) = (after.files(), self.files());
        if self.fingerprint.is_none() {
            // Another project's files would otherwise join this one when it is next opened.
            for folder in [&folder, &folder.join(PLAYS_FOLDER), &folder.join(RATINGS_FOLDER), &folder.join(ART_FOLDER)]
            {
                before.extend(list_folder(folder, &[LevelFormat::Ron])?.into_iter().map(|path| (path, None)));
            }
        }
        before.retain(|path, _| !ours.contains_key(path));
        changes.extend(before.into_iter().map(|(path, known)| Change { path, bytes: None, known }));

        Ok((changes, after))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::{Opened, open};

    #[test]
    fn a_save_that_stops_after_any_of_its_steps_leaves_every_level_of_the_old_version_or_of_the_new() {
        let old = Project::sample();
        let mut new = old.clone();
        new.slots[0].recipe.set("main_path", "9").unwrap();
        old.kept.levels().iter().step_by(4).for_each(|level| new.kept.remove(level.id));
        new.kept.update(|level| Some(Level { name: format!("{} again", level.name), ..level.clone() }));
        for seed in 20..22 {
            new.keep(new.slots[0].recipe.generate(seed).unwrap(), 0);
        }

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.ron");
        let (changes, _) = OnDisk::new(&path).save(&old, 0, Overwrite::OnlyOurs).unwrap().plan(&new).unwrap();
        assert_eq!(changes.len(), 7 + 2 + 1 + 3);
        for change in changes {
            change.apply().unwrap();
            let Ok(Opened::Project(found)) = open(&path) else { panic!("it does not open") };
            let is_whole = |version: &Project| {
                version.slots[0].recipe == found.project.slots[0].recipe
                    && version.kept.levels().iter().all(|level| found.project.kept.get(level.id).is_some())
            };
            assert!(found.skipped.is_empty() && (is_whole(&old) || is_whole(&new)), "{:?}", change.path);
        }
    }
}
