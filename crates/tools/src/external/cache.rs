//! The answers that one build of a program has given, kept so that stopped work goes on where it was.
//!
//! On disk each answer is a line that is only ever appended, so a crash loses at most the line that it tore, and two
//! Levelwrights can share a file. A full file replaces the one before it, which bounds the cache.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value as Json;

const MAX_FILE_BYTES: usize = 32 << 20;
/// The limit on the files of all programs together. Those that were written longest ago go first.
const MAX_FOLDER_BYTES: u64 = 512 << 20;

#[derive(Default)]
pub(super) struct Cache {
    /// The answers of the current file, and those of the one before it.
    newer: HashMap<u128, Entry>,
    older: HashMap<u128, Entry>,
    newer_bytes: usize,
    /// This is `None` for a cache that is only in memory.
    file: Option<(PathBuf, File)>,
}

struct Entry {
    result: Box<str>,
    /// How long the program took over it.
    time: Duration,
}

impl Cache {
    pub fn open(folder: &Path, build: u128) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        prune(folder)?;
        let path = folder.join(format!("{build:032x}.new"));
        let [newer, older] = [&path, &path.with_extension("old")].map(|path| fs::read(path).unwrap_or_default());
        let file = File::options().create(true).append(true).open(&path)?;
        Ok(Self {
            newer_bytes: newer.len(),
            newer: read_entries(&newer),
            older: read_entries(&older),
            file: Some((path, file)),
        })
    }

    /// Returns a result, and the time that it took.
    pub fn get(&self, request: u128) -> Option<(Json, Duration)> {
        let entry = self.newer.get(&request).or_else(|| self.older.get(&request))?;
        Some((serde_json::from_str(&entry.result).ok()?, entry.time))
    }

    pub fn clear(&mut self) -> io::Result<()> {
        let file = std::mem::take(self).file;
        if let Some((path, _)) = &file {
            fs::write(path, []).and(fs::write(path.with_extension("old"), []))?;
        }
        self.file = file;
        Ok(())
    }

    /// Adds a result. After an error the cache goes on in memory.
    pub fn put(&mut self, request: u128, result: String, time: Duration) -> io::Result<()> {
        // The line break comes first, so that a torn line cannot spoil the next.
        let line = format!("\n{request:032x} {} {result}", time.as_micros());
        if line.len() > MAX_FILE_BYTES {
            return Ok(());
        }
        let is_full = self.newer_bytes + line.len() > MAX_FILE_BYTES;
        if is_full {
            (self.older, self.newer_bytes) = (std::mem::take(&mut self.newer), 0);
        }
        self.newer_bytes += line.len();
        self.newer.insert(request, Entry { result: result.into(), time });

        let Some((path, mut file)) = self.file.take() else { return Ok(()) };
        if is_full {
            fs::rename(&path, path.with_extension("old"))?;
            file = File::options().create(true).append(true).open(&path)?;
        }
        file.write_all(line.as_bytes())?;
        self.file = Some((path, file));
        Ok(())
    }
}

fn read_entries(bytes: &[u8]) -> HashMap<u128, Entry> {
    let read = |line: &[u8]| {
        let (request, rest) = str::from_utf8(line).ok()?.split_once(' ')?;
        let (micros, result) = rest.split_once(' ')?;
        let entry = Entry { result: result.into(), time: Duration::from_micros(micros.parse().ok()?) };
        Some((u128::from_str_radix(request, 16).ok()?, entry))
    };
    bytes.split(|&byte| byte == b'\n').filter_map(read).collect()
}

fn prune(folder: &Path) -> io::Result<()> {
    let describe = |entry: io::Result<fs::DirEntry>| {
        let (entry, metadata) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?))).ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.filter_map(describe).collect();
    files.sort_unstable();
    let mut total = 0;
    for (_, bytes, path) in files.into_iter().rev() {
        total += bytes;
        if total > MAX_FOLDER_BYTES - 2 * MAX_FILE_BYTES as u64 {
            let _is_gone_already = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_outlast_a_torn_line_and_the_oldest_go_once_two_files_are_full() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Cache::open(folder.path(), 7).unwrap();
        open().put(1, "[1]".into(), Duration::from_millis(3)).unwrap();
        open().file.unwrap().1.write_all(format!("\n{:032x} 5 [2,", 2).as_bytes()).unwrap();
        open().put(3, "[3]".into(), Duration::ZERO).unwrap();
        let mut cache = open();
        assert_eq!(cache.get(1), Some((serde_json::json!([1]), Duration::from_millis(3))));
        assert!(cache.get(2).is_none() && cache.get(3).is_some());

        let large = format!("{:?}", "x".repeat(MAX_FILE_BYTES * 2 / 3));
        (4..7).for_each(|request| cache.put(request, large.clone(), Duration::ZERO).unwrap());
        let reopened = open();
        assert_eq!([1, 4, 5, 6].map(|request| reopened.get(request).is_some()), [false, false, true, true]);
    }
}
