//! The one rule that says whether a write may replace what is there.

use std::path::{Path, PathBuf};

use levelwright_core::Error;
use levelwright_core::files::header::Holds;

use super::grammar_folder::GrammarFile;
use super::{SaveError, holds};
use crate::project::levels_folder;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overwrite {
    /// Only a file that Levelwright wrote, and could write again, may be replaced.
    #[default]
    OnlyOurs,
    /// Any file but an input may be replaced, because the designer allowed it.
    Anything,
}

/// The rule for replacing files. An input is never replaced, and any other file only as `overwrite` allows.
#[derive(Clone, Debug, Default)]
pub struct WriteRule {
    pub overwrite: Overwrite,
    /// The protected files and folders, with their links resolved.
    inputs: Vec<PathBuf>,
}

impl From<Overwrite> for WriteRule {
    fn from(overwrite: Overwrite) -> Self {
        Self { overwrite, inputs: Vec::new() }
    }
}

impl WriteRule {
    /// Protects one more input, together with a project's levels folder or a grammar's tables.
    #[must_use]
    pub fn reading(mut self, path: &Path) -> Self {
        let mut paths = Vec::from_iter(path.is_file().then(|| path.to_owned()));
        if holds(path) == Some(Holds::Project) {
            paths.push(levels_folder(path));
        } else if let Some(Ok(GrammarFile::Grammar(rulebook))) = GrammarFile::open(path) {
            paths.extend(rulebook.files().iter().map(|file| path.with_file_name(file)));
        }
        self.inputs.extend(paths.iter().filter_map(|path| path.canonicalize().ok()));
        self
    }

    /// Checks whether `path` may be written. `is_ours` is called only for an existing file that is not empty.
    pub fn check(&self, path: &Path, is_ours: impl FnOnce() -> bool) -> Result<(), SaveError> {
        if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
            return Ok(());
        }
        if path.canonicalize().is_ok_and(|real| self.inputs.iter().any(|input| real.starts_with(input))) {
            let refusal = "this is the command's own input, and writing here would destroy it: pick another name";
            return Err(Error::invalid(refusal).in_file(path).into());
        }
        match self.overwrite {
            Overwrite::OnlyOurs if !is_ours() => Err(SaveError::WouldOverwrite(vec![path.to_owned()])),
            _ => Ok(()),
        }
    }

    /// Checks every write before any is made, and names all the files that stand in the way.
    pub fn check_all(checked: impl IntoIterator<Item = Result<(), SaveError>>) -> Result<(), SaveError> {
        let mut theirs = Vec::new();
        for result in checked {
            match result {
                Err(SaveError::WouldOverwrite(paths)) => theirs.extend(paths),
                other => other?,
            }
        }
        if theirs.is_empty() { Ok(()) } else { Err(SaveError::WouldOverwrite(theirs)) }
    }
}
