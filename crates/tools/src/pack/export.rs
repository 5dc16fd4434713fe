//! Writes a pack: it checks for faults, lists the changes, and writes in an order that is safe against crashes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use levelwright_core::files::text::pretty_ron;
use levelwright_core::{Cancel, Error};
use levelwright_runtime::pack::manifest::{Entry, MANIFEST, Manifest, Part, checksum, read_inside};
use rayon::prelude::*;
use serde::Serialize;

use super::contents::{self, File};
use crate::files::lock::FolderLock;
use crate::files::{Change, Overwrite, SaveError, WriteRule, save};
use crate::project::{self, OnDisk, PackSettings, Project, Scope};

/// The journal lists the files of an unfinished export, so that the next export knows that it may replace them.
const JOURNAL: &str = ".exporting.ron";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    RefuseFaults,
    AllowFaults,
}

/// The differences between an exported pack and the project now, each named as "level Crypt 1" or "recipe Guns".
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Differences {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
    /// The version of the pack that is already in the folder, if there is one.
    pub version_before: Option<String>,
}

impl Differences {
    pub fn of(project: &Project, folder: &Path, cancel: &Cancel) -> Self {
        Self::between(Manifest::load(&folder.join(MANIFEST)).ok().as_ref(), &contents::files(project, true, cancel))
    }

    fn between(before: Option<&Manifest>, files: &[File]) -> Self {
        fn by_path<'a>(entries: impl Iterator<Item = &'a Entry>) -> BTreeMap<&'a str, &'a Entry> {
            entries.filter(|entry| entry.path.ends_with(".ron")).map(|entry| (entry.path.as_str(), entry)).collect()
        }
        let (old, new) =
            (by_path(before.iter().flat_map(|old| &old.files)), by_path(files.iter().map(|file| &file.entry)));
        let named = |entries: &BTreeMap<&str, &Entry>, counts: &dyn Fn(&Entry) -> bool| {
            let name = |entry: &&Entry| match entry.holds {
                Part::Table => format!(
                    "table {} of {}",
                    entry.path.trim_end_matches(".ron").rsplit('/').next().unwrap_or_default(),
                    entry.name
                ),
                Part::Level if entry.name.is_empty() => {
                    format!("level {}", entry.id.map(|id| id.to_string()).unwrap_or_default())
                }
                Part::Other => "art".to_owned(),
                part => format!("{} {}", Part::NAMES[part as usize].replace('_', " "), entry.name),
            };
            entries.values().filter(|entry| counts(entry)).map(name).collect()
        };
        // A recipe's tables are added and removed with it, so they are not listed separately.
        let is_only_in = |other: &BTreeMap<&str, &Entry>, entry: &Entry| {
            entry.holds != Part::Table && !other.contains_key(&*entry.path)
        };
        Self {
            added: named(&new, &|entry| is_only_in(&old, entry)),
            changed: named(&new, &|entry| old.get(&*entry.path).is_some_and(|old| *old != entry)),
            removed: named(&old, &|entry| is_only_in(&new, entry)),
            version_before: before.map(|old| old.version.clone()),
        }
    }
}

/// The folder that a pack is written to, and the location of its project.
#[derive(Clone)]
pub struct Destination {
    pub folder: PathBuf,
    /// This is `None` for a project that has no file yet.
    pub source: Option<OnDisk>,
}

impl Destination {
    /// Refuses a project's own folders, where a pack's files would be mistaken for the project's.
    pub fn check(&self) -> Result<(), Error> {
        let folder = std::path::absolute(self.folder.join(".")).unwrap_or_else(|_| self.folder.clone());
        let existing = folder.ancestors().find_map(|ancestor| ancestor.canonicalize().ok()).unwrap_or_default();
        let home = self.source.as_ref().and_then(|source| source.path().canonicalize().ok());
        let is_home =
            home.as_ref().and_then(|path| path.parent()) == folder.canonicalize().ok().as_deref() && home.is_some();
        let is_in_levels = |folder: &Path| folder.ancestors().any(|ancestor| project::owner_of(ancestor).is_some());
        if is_home || is_in_levels(&existing) || !folder.exists() && project::owner_of(&self.folder).is_some() {
            let cause = "nothing was exported, since this folder is a project's own: give the pack a folder to itself";
            return Err(Error::invalid(cause).in_file(&self.folder));
        }
        let is_game = ["project.godot", "ProjectSettings"].iter().any(|marker| folder.join(marker).exists());
        if is_game && !folder.join(MANIFEST).exists() {
            let cause = "nothing was exported, since this folder is a game's own: give the pack a folder inside it, such as `pack`";
            return Err(Error::invalid(cause).in_file(&self.folder));
        }
        Ok(())
    }

    /// Whether a pack seems to come from this project: it has the name that the designer gave, or one of its kept
    /// levels, or most of its recipes are the project's. Recipes from one template are all named alike, so they do not
    /// vouch for an unsaved project.
    fn is_earlier_pack(&self, pack: &Manifest, project: &Project) -> bool {
        let held = |part: Part| pack.files.iter().filter(move |entry| entry.holds == part);
        let kept: BTreeSet<_> = project.kept.levels().iter().map(|level| level.id).collect();
        let is_own_recipe = |entry: &&Entry| {
            project.slots.iter().any(|slot| slot.name == entry.name && Some(slot.recipe.kind()) == entry.kind)
        };
        let may_go_by_recipes = self.source.is_some() || held(Part::Level).next().is_none();
        pack.files.is_empty()
            || pack.name == project.pack.name && pack.name != PackSettings::default().name
            || held(Part::Level).any(|entry| entry.id.is_some_and(|id| kept.contains(&id)))
            || may_go_by_recipes && 2 * held(Part::Recipe).filter(is_own_recipe).count() > held(Part::Recipe).count()
    }

    /// Returns a warning if the old pack would lose all its levels, as when a project lacks its levels folder.
    pub fn lost_levels(&self, project: &Project) -> Option<String> {
        let source = self.source.as_ref().filter(|_| project.kept.levels().is_empty())?;
        let empty = || Error::invalid("the project has no kept levels").in_file(&project::levels_folder(source.path()));
        let missing = source.missing_folder().unwrap_or_else(empty);
        let manifest = Manifest::load(&self.folder.join(MANIFEST)).ok()?;
        manifest
            .files
            .iter()
            .any(|entry| entry.holds == Part::Level)
            .then(|| format!("{missing}, and the pack would lose every level"))
    }
}

/// Lists the faults that keep the project from shipping, each as a sentence.
fn blockers(project: &Project, destination: &Destination, cancel: &Cancel) -> Vec<String> {
    let (faults, stale) = (project.review(Scope::Pack, cancel).faults, project.stale(cancel));
    let stale = project.kept.levels().iter().filter(|level| stale.contains(&level.id) && project.ships(level));
    (destination.lost_levels(project).into_iter())
        .chain(faults.into_iter().map(|fault| fault.sentence))
        .chain(stale.map(|level| format!("level {} is stale: refresh it", project::level_name(level))))
        .collect()
}

/// Exports the pack. A crash leaves the old pack whole, or one that fails its checksums until the next export. `cancel`
/// never spoils a pack: once an old one is being replaced, the export goes on to the end.
pub fn export(
    project: &Project,
    destination: &Destination,
    strictness: Strictness,
    overwrite: Overwrite,
    cancel: &Cancel,
) -> Result<Differences, SaveError> {
    destination.check()?;
    if strictness == Strictness::RefuseFaults {
        refuse(&blockers(project, destination, cancel))?;
    }
    let mut files = contents::files(project, false, cancel);
    cancel.check().map_err(Error::from)?;
    let (folder, rule) = (&*destination.folder, WriteRule::from(overwrite));
    let _lock = FolderLock::take(folder)?;
    let [before, unfinished] = [MANIFEST, JOURNAL].map(|name| Manifest::load(&folder.join(name)).ok());
    let exported = before.iter().chain(&unfinished).flat_map(|manifest| &manifest.files);
    let ours: BTreeMap<[&str; 2], &Entry> = exported.map(|entry| ([&*entry.path, &*entry.sha256], entry)).collect();
    let check = |File { entry, bytes }: &File| {
        let is_ours = |found: Vec<u8>| found == *bytes || ours.contains_key(&[&*entry.path, &checksum(&found)]);
        rule.check(&folder.join(&entry.path), || read_inside(folder, &entry.path).is_ok_and(is_ours))
    };
    let checked: Vec<_> = files.par_iter().map(check).collect();
    let is_earlier_pack = || before.as_ref().is_some_and(|before| destination.is_earlier_pack(before, project));
    WriteRule::check_all(checked.into_iter().chain([rule.check(&folder.join(MANIFEST), is_earlier_pack)]))?;

    let write = |file: &mut File| Change::write(folder.join(&file.entry.path), std::mem::take(&mut file.bytes));
    let changes = Vec::from_iter(files.iter_mut().map(write));
    let entries = || files.iter().map(|file| &file.entry);
    let text = |entries: &mut dyn Iterator<Item = &Entry>| pretty_ron(&contents::manifest(&project.pack, entries), 2);
    let wanted: BTreeSet<&str> = entries().map(|entry| entry.path.as_str()).collect();
    let dropped = || ours.values().copied().filter(|entry| !wanted.contains(&*entry.path));
    save(&folder.join(JOURNAL), text(&mut entries().chain(ours.values().copied())).as_bytes())?;
    Change::apply_together(&changes, &if before.is_none() { cancel.clone() } else { Cancel::default() })?;
    Change::write(folder.join(MANIFEST), text(&mut entries())).apply()?;
    // A file that someone has changed since the last export is not deleted.
    for entry in dropped().filter(|entry| entry.read(folder).is_ok()) {
        let path = folder.join(&entry.path);
        Change { path: path.clone(), bytes: None, known: None }.apply()?;
        let _fails_unless_empty = path.parent().filter(|&parent| parent != folder).map(fs::remove_dir);
    }
    Change { path: folder.join(JOURNAL), bytes: None, known: None }.apply()?;
    Ok(Differences::between(before.as_ref(), &files))
}

fn refuse(blockers: &[String]) -> Result<(), Error> {
    const MAX_NAMED: usize = 8;
    let more =
        blockers.len().checked_sub(MAX_NAMED + 1).map(|more| format!("; and {} more", more + 1)).unwrap_or_default();
    match blockers.iter().take(MAX_NAMED).cloned().collect::<Vec<_>>().join("; ") {
        named if named.is_empty() => Ok(()),
        named => Err(Error::invalid(format!("nothing was exported: {named}{more}"))),
    }
}

#[cfg(test)]
mod tests {
    use levelwright_runtime::pack::Pack;

    use super::*;

    #[test]
    fn an_export_clears_the_drafts_that_a_killed_one_left() {
        let folder = tempfile::tempdir().unwrap();
        let [draft, own] = [".levelwright-draft-a1b2c3", ".gdignore"].map(|name| folder.path().join(name));
        [&draft, &own].iter().for_each(|path| fs::write(path, "half").unwrap());
        let destination = Destination { folder: folder.path().to_owned(), source: None };
        export(&Project::blank(), &destination, Strictness::AllowFaults, Overwrite::OnlyOurs, &Cancel::default())
            .unwrap();
        assert!(!draft.exists() && own.exists());
    }

    #[test]
    fn another_projects_pack_is_replaced_only_with_consent() {
        let folder = tempfile::tempdir().unwrap();
        let destination = Destination { folder: folder.path().to_owned(), source: None };
        let run = |project: &Project, overwrite| {
            export(project, &destination, Strictness::AllowFaults, overwrite, &Cancel::default())
        };
        let monsters = project::Template::Monsters.project();
        assert!(run(&Project::sample(), Overwrite::OnlyOurs).is_ok());
        assert!(matches!(run(&monsters, Overwrite::OnlyOurs), Err(SaveError::WouldOverwrite(_))));
        assert_eq!(Pack::load(folder.path()).unwrap().levels().len(), Project::sample().kept.levels().len());
        assert!(run(&monsters, Overwrite::Anything).is_ok() && run(&monsters, Overwrite::OnlyOurs).is_ok());
    }

    #[test]
    fn a_cancelled_export_leaves_the_old_pack_whole() {
        let (folder, mut project, cancel) = (tempfile::tempdir().unwrap(), Project::sample(), Cancel::default());
        let run = |project: &Project| {
            export(
                project,
                &Destination { folder: folder.path().to_owned(), source: None },
                Strictness::RefuseFaults,
                Overwrite::OnlyOurs,
                &cancel,
            )
        };
        assert!(run(&project).is_ok());
        let manifest = fs::read(folder.path().join(MANIFEST)).unwrap();
        project.kept.remove(project.kept.levels()[0].id);
        cancel.cancel();
        assert!(run(&project).is_err());
        assert!(Pack::load(folder.path()).is_ok() && fs::read(folder.path().join(MANIFEST)).unwrap() == manifest);
    }
}
