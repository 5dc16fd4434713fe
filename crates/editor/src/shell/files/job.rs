//! The file writes that run in the background, and their outcomes.

use std::path::PathBuf;
use std::sync::Arc;

use levelwright_core::{Cancel, Error};
use levelwright_tools::art::Art;
use levelwright_tools::files::{Change, LevelFormat, Overwrite, SaveError, WriteRule};
use levelwright_tools::pack::{self, Destination, Strictness};
use levelwright_tools::project::{OnDisk, Project};

use super::Read;
use crate::model::{Export, State};

pub(super) enum Write {
    Project(OnDisk, State),
    Export {
        export: Export,
        path: PathBuf,
        format: LevelFormat,
        art: Arc<Art>,
        /// The open project's file, which no export may replace.
        source: Option<PathBuf>,
    },
    Pack(Project, Destination, Strictness),
}

pub(super) enum Done {
    Opened(Result<(PathBuf, Read), Error>),
    Saved(Project, Box<OnDisk>),
    Exported(PathBuf, LevelFormat),
    /// A write that was refused. It is returned so that it can be tried again.
    Refused(Box<Write>, SaveError),
    Stopped,
    Crashed,
}

impl Done {
    /// Runs `work`, and reports a panic as `Crashed`, because silence would look like a successful save.
    pub fn of(work: impl FnOnce() -> Self) -> Self {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or(Self::Crashed)
    }
}

impl Write {
    /// Performs the write. Only a pack and a report check `cancel`.
    pub fn run(self, overwrite: Overwrite, cancel: &Cancel) -> Done {
        let done = match &self {
            Self::Project(on_disk, state) => on_disk
                .save(&state.project, state.open, overwrite)
                .map(|after| Done::Saved(state.project.clone(), after.into())),
            Self::Pack(project, destination, strictness) => {
                pack::export(project, destination, *strictness, overwrite, cancel)
                    .map(|_| Done::Exported(destination.folder.clone(), LevelFormat::Ron))
            }
            Self::Export { export, path, format, art, source } => {
                (export.changes(path.clone(), *format, art, cancel).map_err(SaveError::from))
                    .and_then(|changes| {
                        Change::apply_all(
                            &changes,
                            &source.iter().fold(overwrite.into(), |rule: WriteRule, path| rule.reading(path)),
                        )
                    })
                    .map(|()| Done::Exported(path.clone(), *format))
            }
        };
        done.unwrap_or_else(|error| match cancel.gave_up() {
            Some(reason) => Done::Refused(self.into(), Error::invalid(reason).into()),
            None if cancel.is_cancelled() => Done::Stopped,
            None => Done::Refused(self.into(), error),
        })
    }
}
