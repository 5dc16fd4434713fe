//! Where consent and cached answers are kept. That is outside every project, so no project can bring its own.

use std::path::PathBuf;
use std::sync::OnceLock;

use etcetera::BaseStrategy;

static HOME: OnceLock<PathBuf> = OnceLock::new();

/// Keeps both in this folder for the rest of the process, as `LEVELWRIGHT_HOME` does. Only the first call counts.
pub fn use_home(folder: PathBuf) {
    HOME.get_or_init(|| folder);
}

pub(super) fn consent_folder() -> Option<PathBuf> {
    Some(home_or(|system| system.config_dir())?.join("allowed"))
}

pub(super) fn cache_folder() -> Option<PathBuf> {
    Some(home_or(|system| system.cache_dir())?.join("answers"))
}

fn home_or(usual: fn(&dyn BaseStrategy) -> PathBuf) -> Option<PathBuf> {
    let from_environment =
        || std::env::var_os("LEVELWRIGHT_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    HOME.get()
        .cloned()
        .or_else(from_environment)
        .or_else(|| Some(usual(&etcetera::choose_base_strategy().ok()?).join("levelwright")))
}
