//! A lock that allows one writer at a time in a folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use levelwright_core::{Error, Problem};

/// While this lock is held, any other program that asks for the folder waits. The system frees it after a crash.
pub(crate) struct FolderLock {
    file: File,
    path: PathBuf,
}

impl FolderLock {
    /// Waits for the lock, and creates the folder if it is missing.
    pub fn take(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(".levelwright.lock");
        let take = || -> io::Result<File> {
            loop {
                fs::create_dir_all(folder)?;
                let file = File::options().create(true).append(true).read(true).open(&path)?;
                match file.lock() {
                    // Some network drives have no locks, and must still be written to.
                    Err(error) if error.kind() != io::ErrorKind::Interrupted => return Ok(file),
                    Err(_) => continue,
                    Ok(()) => {}
                }
                if file.metadata()?.len() == 0 {
                    return Ok(file);
                }
                // The last holder deleted this lock file, so it no longer guards the folder.
                if fs::metadata(&path).is_ok_and(|found| found.len() > 0) {
                    fs::remove_file(&path)?;
                }
            }
        };
        let file = take().map_err(|error| Error::from(Problem::Write(error)).in_file(folder))?;
        Ok(Self { file, path })
    }
}

impl Drop for FolderLock {
    /// A waiting process has the deleted file open, and learns from its nonzero length that it was deleted.
    fn drop(&mut self) {
        let _stays_and_serves_again = fs::remove_file(&self.path).and_then(|()| self.file.write_all(b"gone"));
    }
}
