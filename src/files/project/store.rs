//! A project on disk: `NAME.ron`, and beside it `NAME.levels/` with a file for each kept level.
//!
//! What was on screen goes in that folder too, in a file that git ignores. It changes with every
//! reroll, and would otherwise make any two branches conflict.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128 as fingerprint;

use super::format::{ScreenFile, read_recipes, write_recipes};
use super::{Preview, Project, Shelf};
use crate::catalog::{Level, LevelId};
use crate::files::level::{Syntax, read_one};
use crate::files::text::{self, Text, parse_bytes, read_bytes};
use crate::files::{Change, LevelFormat, Overwrite, SaveError, file_stem, save};
use crate::recipe::{Error, Problem};

const SCREEN_FILE: &str = ".screen.ron";

pub(crate) struct OpenedProject {
    pub project: Project,
    /// The bench that was in front.
    pub open: usize,
    pub on_disk: OnDisk,
    /// Files in its folder that could not be read. They are left as they are.
    pub skipped: Vec<Error>,
}

/// What a project's files held when they were last read or written. Saving uses it to write only
/// what changed, and to notice what someone else changed.
#[derive(Clone, Debug)]
pub(crate) struct OnDisk {
    path: PathBuf,
    /// The recipes as we would write them. The file can differ, by its comments for one.
    recipes: String,
    fingerprint: Option<u128>,
    kept: BTreeMap<LevelId, KeptFile>,
}

#[derive(Clone, Debug)]
struct KeptFile {
    path: PathBuf,
    level: Arc<Level>,
    fingerprint: u128,
}

fn folder_of(project: &Path) -> PathBuf {
    project.with_extension("levels")
}

/// `text` is `bytes`, decoded.
pub(in crate::files) fn load(path: &Path, bytes: &[u8], text: &Text) -> Result<OpenedProject, Error> {
    let mut benches = read_recipes(text)?;
    let mut on_disk =
        OnDisk { recipes: write_recipes(&benches), fingerprint: Some(fingerprint(bytes)), ..OnDisk::new(path) };
    let mut skipped = Vec::new();

    let folder = folder_of(path);
    for file in list_folder(&folder, &[LevelFormat::Ron])?.into_par_iter().map(read_kept).collect::<Vec<_>>() {
        match file {
            Ok(file) if on_disk.kept.contains_key(&file.level.id) => {
                let twice = Problem::Duplicate { what: "level id", name: file.level.id.to_string() };
                skipped.push(Error::from(twice).in_file(&file.path));
            }
            Ok(file) => drop(on_disk.kept.insert(file.level.id, file)),
            Err(error) => skipped.push(error),
        }
    }

    let mut open = 0;
    let screen_path = folder.join(SCREEN_FILE);
    match screen_path.exists().then(|| text::read(&screen_path, ScreenFile::read)) {
        Some(Ok(screen)) => {
            open = benches.iter().position(|bench| bench.name == screen.open).unwrap_or(0);
            for bench in &mut benches {
                match screen.previews.get(&bench.name) {
                    Some(Preview::Kept { id }) if !on_disk.kept.contains_key(id) => {}
                    Some(preview) => bench.preview = preview.clone(),
                    None => {}
                }
            }
        }
        Some(Err(error)) => skipped.push(error),
        None => {}
    }

    let kept = Shelf::new(on_disk.kept.values().map(|file| file.level.clone()).collect());
    Ok(OpenedProject { project: Project { benches, kept }, open, on_disk, skipped })
}

/// The files in a folder that have one of `formats`, sorted. A folder that is not there has none.
pub(in crate::files) fn list_folder(folder: &Path, formats: &[LevelFormat]) -> Result<Vec<PathBuf>, Error> {
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match listing {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
        listing => listing.map_err(|error| Error::from(Problem::Read(error)).in_file(folder))?,
    };
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| LevelFormat::of(path).is_some_and(|format| formats.contains(&format)) && !is_hidden(path));
    paths.sort();
    Ok(paths)
}

fn read_kept(path: PathBuf) -> Result<KeptFile, Error> {
    let bytes = read_bytes(&path)?;
    let level = parse_bytes(&bytes, &path, |text| read_one(text, Syntax::Ron))?.into();
    Ok(KeptFile { path, level, fingerprint: fingerprint(&bytes) })
}

impl OnDisk {
    /// A place where nothing of ours is yet.
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), recipes: String::new(), fingerprint: None, kept: BTreeMap::new() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the new levels, then the recipes, and deletes last: stopped anywhere, it loses nothing.
    pub fn save(&self, project: &Project, open: usize, overwrite: Overwrite) -> Result<Self, SaveError> {
        let folder = folder_of(&self.path);
        let mut after =
            Self { recipes: write_recipes(&project.benches), fingerprint: self.fingerprint, ..Self::new(&self.path) };
        let mut changes = Vec::new();

        for level in project.kept.levels() {
            let before = self.kept.get(&level.id);
            let file = match before {
                Some(file) if (Arc::ptr_eq(&file.level, level) || file.level == *level) && file.path.exists() => {
                    file.clone()
                }
                _ => {
                    let path = before.map_or_else(|| folder.join(file_stem(level) + ".ron"), |file| file.path.clone());
                    let text = level.to_ron();
                    let file = KeptFile {
                        path: path.clone(),
                        level: level.clone(),
                        fingerprint: fingerprint(text.as_bytes()),
                    };
                    changes.push(Change { path, bytes: Some(text.into()), known: before.map(|file| file.fingerprint) });
                    file
                }
            };
            after.kept.insert(level.id, file);
        }
        if after.recipes != self.recipes || !self.path.exists() {
            after.fingerprint = Some(fingerprint(after.recipes.as_bytes()));
            changes.push(Change {
                path: self.path.clone(),
                bytes: Some(after.recipes.clone().into()),
                known: self.fingerprint,
            });
        }
        for (_, file) in self.kept.iter().filter(|(id, _)| !after.kept.contains_key(id)) {
            changes.push(Change { path: file.path.clone(), bytes: None, known: Some(file.fingerprint) });
        }

        if self.fingerprint.is_none() {
            // Another project's levels would otherwise join this one when it is next opened.
            let mut strays = list_folder(&folder, &[LevelFormat::Ron])?;
            strays.retain(|path| after.kept.values().all(|file| file.path != *path));
            changes.extend(strays.into_iter().map(|path| Change { path, bytes: None, known: None }));
        }

        Change::apply_all(&changes, overwrite)?;
        Change::write(folder.join(SCREEN_FILE), ScreenFile::write(&project.benches, open)).apply()?;
        let ignore = folder.join(".gitignore");
        if !ignore.exists() {
            save(&ignore, format!("{SCREEN_FILE}\n").as_bytes())?;
        }
        Ok(after)
    }
}
