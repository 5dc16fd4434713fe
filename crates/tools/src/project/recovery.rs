//! Copies of unsaved work, to offer after a crash.
//!
//! Each running editor has a folder of its own, and holds a lock on a file in it. The system frees that when the
//! editor ends in any way, so a folder that can be locked was left behind.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use levelwright_core::files::text::{self, pretty_ron};
use levelwright_core::{Error, Problem};
use serde::{Deserialize, Serialize};

use super::{OnDisk, OpenedProject, Project};
use crate::files::{Change, Opened, Overwrite, SaveError, open};

const PROJECT: &str = "unsaved.ron";
const ORIGIN: &str = "origin.ron";
const LOCK: &str = "lock";

pub struct Recovery {
    folder: PathBuf,
    on_disk: OnDisk,
    lock: File,
}

/// The path and the digest of the saved project that the unsaved work was based on.
#[derive(Serialize, Deserialize)]
struct Origin {
    path: String,
    digest: String,
}

/// Unsaved work that an editor left behind when it crashed.
pub struct AbandonedWork {
    pub work: Box<OpenedProject>,
    /// The saved project that the work was based on, unless that has changed since or there was none.
    pub origin: Option<Box<OpenedProject>>,
    pub recovery: Recovery,
}

fn open_project(path: &Path) -> Option<Box<OpenedProject>> {
    if let Opened::Project(opened) = open(path).ok()? { Some(opened) } else { None }
}

impl Recovery {
    /// Claims a folder under `root` that no other editor has.
    pub fn begin(root: &Path) -> Result<Self, Error> {
        let claim = || {
            fs::create_dir_all(root)?;
            let folder = (1_u32..)
                .map(|number| root.join(number.to_string()))
                .find(|folder| !folder.exists())
                .unwrap_or_default();
            fs::create_dir(&folder)?;
            Self::lock(folder)
        };
        claim().map_err(|error| Error::from(Problem::Write(error)).in_file(root))
    }

    fn lock(folder: PathBuf) -> std::io::Result<Self> {
        let lock = File::create(folder.join(LOCK))?;
        lock.try_lock()?;
        let mut on_disk = OnDisk::new(&folder.join(PROJECT));
        on_disk.keeps_backup = false;
        Ok(Self { on_disk, folder, lock })
    }

    pub fn write(&mut self, project: &Project, open: usize, origin: Option<&OnDisk>) -> Result<(), SaveError> {
        self.on_disk = self.on_disk.save(project, open, Overwrite::Anything)?;
        let origin = origin.and_then(|origin| {
            Some(Origin {
                path: std::path::absolute(origin.path()).ok()?.to_str()?.to_owned(),
                digest: origin.digest().to_string(),
            })
        });
        Ok(Change::write(self.folder.join(ORIGIN), pretty_ron(&origin, 1)).apply()?)
    }

    /// Stops offering recovery after a save. The levels stay, so that the next copy writes only what changed.
    pub fn withdraw(&self) {
        let _is_offered_again_if_it_stays = fs::remove_file(self.folder.join(PROJECT));
    }

    /// Deletes the recovery folder when its project is closed.
    pub fn discard(self) {
        drop(self.lock);
        let _is_offered_again_if_it_stays = fs::remove_dir_all(self.folder);
    }
}

impl AbandonedWork {
    pub fn find(root: &Path) -> Option<Self> {
        fs::read_dir(root).ok()?.find_map(|entry| {
            let folder = entry.ok()?.path();
            let recovery = folder.join(LOCK).is_file().then(|| Recovery::lock(folder.clone()))?.ok()?;
            if !folder.join(PROJECT).is_file() {
                recovery.discard();
                return None;
            }
            let origin: Option<Origin> = text::read(&folder.join(ORIGIN), |text| text.ron()).ok().flatten();
            let origin = origin.and_then(|Origin { path, digest }| {
                open_project(Path::new(&path)).filter(|opened| opened.on_disk.digest().to_string() == digest)
            });
            Some(Self { work: open_project(&folder.join(PROJECT))?, origin, recovery })
        })
    }
}

impl OnDisk {
    /// Returns the project as it now is on disk, if someone else has changed it.
    pub fn changed_elsewhere(&self) -> Option<Box<OpenedProject>> {
        open_project(self.path()).filter(|opened| opened.on_disk.digest() != self.digest())
    }
}
