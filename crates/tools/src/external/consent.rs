//! Which commands the user has allowed to run, and in which folders.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use levelwright_core::Error;
use levelwright_external::Program;

use super::home::consent_folder;
use super::host::Launch;
use crate::files;

static ALLOWS_EVERYTHING: AtomicBool = AtomicBool::new(false);

/// Allows every command for the rest of this process, and records nothing.
pub fn allow_everything() {
    ALLOWS_EVERYTHING.store(true, Ordering::Relaxed);
}

pub fn is_allowed(program: &Program) -> bool {
    Launch::of(program).is_allowed()
}

/// Records that the user allows this command in this folder.
pub fn remember_consent(program: &Program) -> Result<(), Error> {
    let launch = Launch::of(program);
    let no_folder = || Error::invalid("there is no folder for this user's settings: set LEVELWRIGHT_HOME to one");
    files::save(&launch.consent_file().ok_or_else(no_folder)?, launch.record().as_bytes())
}

impl Launch {
    pub(super) fn is_allowed(&self) -> bool {
        // The whole record is compared, since two commands could be made to share a file's name.
        let is_recorded = |path| std::fs::read_to_string(path).is_ok_and(|found| found == self.record());
        ALLOWS_EVERYTHING.load(Ordering::Relaxed) || self.consent_file().is_some_and(is_recorded)
    }

    fn record(&self) -> String {
        let folder = self.folder.as_os_str().as_encoded_bytes().escape_ascii().to_string();
        serde_json::json!([folder, self.command]).to_string()
    }

    /// Each consent has a file of its own, so that two editors never write over each other's.
    fn consent_file(&self) -> Option<PathBuf> {
        Some(consent_folder()?.join(format!("{:032x}.json", xxhash_rust::xxh3::xxh3_128(self.record().as_bytes()))))
    }
}
