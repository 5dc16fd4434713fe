//! Notices that a program's code was edited, so that its old answers are not used even if nobody raised its version.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use super::host::Launch;

/// Other files may be ones that the program or Levelwright writes, and so say nothing of a change.
const CODE_EXTENSIONS: [&str; 17] =
    ["py", "js", "mjs", "cjs", "ts", "cs", "rs", "gd", "tscn", "pck", "lua", "love", "rb", "sh", "exe", "dll", "jar"];
/// These folders hold other people's code, or what a build writes each time that it runs.
const SKIPPED_FOLDERS: [&str; 7] = ["node_modules", "venv", "__pycache__", "target", "bin", "obj", "Library"];
/// The search goes folder by folder from the top down, and ends once it has seen this many entries.
const MAX_ENTRIES: usize = 3000;

/// Hashes the command with the sizes and dates of its executable, and of the code in and below its folder and the
/// folders that it names.
pub(super) fn hash_of_code(launch: &Launch) -> u128 {
    let named: Vec<PathBuf> = launch.command.iter().map(|word| launch.folder.join(word)).collect();
    let mut files: BTreeSet<PathBuf> = named
        .iter()
        .take(1)
        .chain(named.iter().filter(|path| is_code(path)))
        .filter(|path| path.is_file())
        .cloned()
        .collect();
    let script_folders = named.iter().filter(|path| is_code(path)).filter_map(|path| Some(path.parent()?.to_owned()));
    let projects = named.iter().filter(|path| path.join("project.godot").is_file()).cloned();
    let roots: BTreeSet<PathBuf> = [launch.folder.clone()].into_iter().chain(script_folders).chain(projects).collect();

    let (mut folders, mut seen) = (VecDeque::from_iter(roots), 0);
    while let Some(folder) = folders.pop_front().filter(|_| seen < MAX_ENTRIES) {
        let mut entries: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().collect();
        entries.sort_by_key(std::fs::DirEntry::file_name);
        seen += entries.len();
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !entry.file_type().is_ok_and(|sort| sort.is_dir()) {
                files.extend(Some(entry.path()).filter(|path| is_code(path)));
            } else if !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&name.as_str()) {
                folders.push_back(entry.path());
            }
        }
    }
    let stamps: Vec<_> =
        files.iter().filter_map(|path| path.metadata().ok()).map(|file| (file.len(), file.modified().ok())).collect();
    xxhash_rust::xxh3::xxh3_128(format!("{launch:?} {stamps:?}").as_bytes())
}

fn is_code(path: &Path) -> bool {
    path.extension().is_some_and(|extension| CODE_EXTENSIONS.iter().any(|known| extension == *known))
}
