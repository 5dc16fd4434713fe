//! Finds a project's levels folder, and the project or pack that a level file belongs to.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use levelwright_core::files::text;
use levelwright_core::{Error, Problem};
use levelwright_runtime::pack::MANIFEST;

use super::Project;
use super::format::read_recipes;
use crate::files::LevelFormat;
use crate::pack;

const EXTENSION: &str = "levels";
pub(super) const PLAYS_FOLDER: &str = "plays";
pub(super) const ART_FOLDER: &str = "art";
pub(super) const RATINGS_FOLDER: &str = "ratings";

/// Returns the path of the project's file. A link is followed, unless levels are kept beside the link.
pub(super) fn resolved(project: &Path) -> PathBuf {
    let has_levels =
        || list_folder(&project.with_extension(EXTENSION), &[LevelFormat::Ron]).is_ok_and(|files| !files.is_empty());
    let target = project.is_symlink().then(|| project.canonicalize().ok()).flatten();
    target.filter(|_| !has_levels()).unwrap_or_else(|| project.to_owned())
}

pub(crate) fn levels_folder(project: &Path) -> PathBuf {
    resolved(project).with_extension(EXTENSION)
}

/// Returns the path of the project whose levels folder this is.
pub(crate) fn owner_of(folder: &Path) -> Option<PathBuf> {
    let is_named_so = folder.extension().is_some_and(|extension| extension == EXTENSION);
    Some(folder.with_extension("ron")).filter(|project| is_named_so && project.is_file())
}

/// Loads the recipes of the project or the pack that has its levels in this folder.
pub fn project_of_folder(folder: &Path) -> Result<Option<Project>, Error> {
    let Ok(folder) = folder.join(".").canonicalize() else { return Ok(None) };
    match (owner_of(&folder), folder.parent()) {
        (Some(project), _) => text::read(&project, |text| read_recipes(text, &project)).map(Some),
        (None, Some(pack)) if folder.ends_with(EXTENSION) && pack.join(MANIFEST).is_file() => {
            pack::recipes(pack).map(Some)
        }
        _ => Ok(None),
    }
}

/// Lists the files in a folder that have one of `formats`, sorted. A missing folder has none.
pub(crate) fn list_folder(folder: &Path, formats: &[LevelFormat]) -> Result<Vec<PathBuf>, Error> {
    let mut paths = entries(folder)?;
    paths.retain(|path| LevelFormat::of(path).is_some_and(|format| formats.contains(&format)));
    Ok(paths)
}

/// Lists the entries of a folder that are not hidden, sorted.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match listing {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
        listing => listing.map_err(|error| Error::from(Problem::Read(error)).in_file(folder))?,
    };
    paths.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
    paths.sort();
    Ok(paths)
}

/// Returns an error for each file or folder that seems to hold the project's levels, but is not read.
pub(super) fn misplaced_levels(project: &Path) -> Result<Vec<Error>, Error> {
    const LEVELS: [LevelFormat; 3] = [LevelFormat::Ron, LevelFormat::Json, LevelFormat::Tmx];
    let mut errors = Vec::new();
    for path in entries(&levels_folder(project))? {
        let cause = match LevelFormat::of(&path) {
            Some(LevelFormat::Json | LevelFormat::Tmx) => {
                "a project reads only .ron levels: open this in the editor to keep it, and then move it out of the folder"
            }
            None if path.is_dir()
                && !path.ends_with(PLAYS_FOLDER)
                && !path.ends_with(RATINGS_FOLDER)
                && !path.ends_with(ART_FOLDER)
                && !list_folder(&path, &LEVELS)?.is_empty() =>
            {
                "a project reads no levels from folders inside its own: move them up, or move this folder away"
            }
            _ => continue,
        };
        errors.push(Error::invalid(cause).in_file(&path));
    }
    let beyond_link =
        project.canonicalize().ok().filter(|_| project.is_symlink()).map(|real| real.with_extension(EXTENSION));
    if let Some(other) =
        beyond_link.filter(|other| other.canonicalize().ok() != levels_folder(project).canonicalize().ok())
        && !list_folder(&other, &LEVELS)?.is_empty()
    {
        errors.push(
            Error::invalid("levels are kept beside the link too, and only those are read: put them all in one folder")
                .in_file(&other),
        );
    }
    Ok(errors)
}
