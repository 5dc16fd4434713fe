//! Saves atomically by writing a temporary file and renaming it, so a crash leaves the old file or the new one.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use levelwright_core::files::text::{MAX_FILE_BYTES, read_bytes};
use levelwright_core::{Cancel, Error, Problem};
use tempfile::TempPath;
use xxhash_rust::xxh3::xxh3_128 as fingerprint;

use super::{Overwrite, WriteRule};

/// The start of the name of a file that is being written among many.
const DRAFT_PREFIX: &str = ".levelwright-draft-";

pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut file = SafeFile::create(path)?;
    file.write_all(bytes).map_err(|error| write_error(path, error))?;
    file.commit()
}

#[derive(Debug)]
pub enum SaveError {
    /// These files have content that Levelwright has not seen, so nothing was written.
    WouldOverwrite(Vec<PathBuf>),
    Failed(Error),
}

impl From<Error> for SaveError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A file to write, or to delete if `bytes` is `None`.
pub struct Change {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Option<Vec<u8>>,
    /// The fingerprint of the file's content when it was last read or written.
    pub(crate) known: Option<u128>,
}

impl Change {
    pub fn write(path: PathBuf, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path, bytes: Some(bytes.into()), known: None }
    }

    /// Applies the changes in order, or none of them if one would destroy somebody's work without permission.
    pub fn apply_all(changes: &[Self], rule: &WriteRule) -> Result<(), SaveError> {
        Self::check_all(changes, rule)?;
        Ok(changes.iter().try_for_each(Self::apply)?)
    }

    /// Applies changes whose order does not matter, under their folder's lock. Each waits for the disk, which
    /// serves many such waits at once.
    pub(crate) fn apply_together(changes: &[Self], cancel: &Cancel) -> Result<(), Error> {
        const WRITERS: usize = 32;
        const BATCH: usize = 16;
        let folders = BTreeSet::from_iter(changes.iter().filter_map(|change| change.path.parent()));
        folders.iter().try_for_each(|folder| prepare(folder).map_err(|error| write_error(folder, error)))?;
        std::thread::scope(|scope| {
            let write = |share: &[Self]| share.chunks(BATCH).try_for_each(|batch| Self::apply_batch(batch, cancel));
            let shares = changes.chunks(changes.len().div_ceil(WRITERS).max(BATCH));
            let writers = Vec::from_iter(shares.map(|share| scope.spawn(move || write(share))));
            writers
                .into_iter()
                .try_for_each(|writer| writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        // This makes the new names last. Windows cannot open a folder, and has no need to.
        folders.iter().filter(|_| cfg!(unix)).try_for_each(|folder| {
            File::open(folder.join("."))
                .and_then(|folder| folder.sync_all())
                .map_err(|error| write_error(folder, error))
        })
    }

    /// New files are all written before the first is flushed, so they share the writes of their folder.
    fn apply_batch(batch: &[Self], cancel: &Cancel) -> Result<(), Error> {
        cancel.check()?;
        let mut drafts = Vec::new();
        for change in batch {
            match &change.bytes {
                Some(bytes) if bytes.len() as u64 <= MAX_FILE_BYTES && fs::symlink_metadata(&change.path).is_err() => {
                    let draft = draft_beside(&change.path, bytes).map_err(|error| write_error(&change.path, error))?;
                    drafts.push((draft, &change.path));
                }
                _ => change.apply()?,
            }
        }
        for (draft, path) in &drafts {
            let flushed = File::options().write(true).open(draft).and_then(|file| file.sync_data());
            flushed.map_err(|error| write_error(path, error))?;
        }
        drafts
            .into_iter()
            .try_for_each(|(draft, path)| draft.persist(path).map_err(|failed| write_error(path, failed.error)))
    }

    pub(crate) fn check_all(changes: &[Self], rule: &WriteRule) -> Result<(), SaveError> {
        WriteRule::check_all(changes.iter().map(|change| change.check(rule)))
    }

    fn check(&self, rule: &WriteRule) -> Result<(), SaveError> {
        let undoes_a_deletion = self.known.is_some() && self.bytes.is_some() && !self.path.is_file();
        if undoes_a_deletion && rule.overwrite == Overwrite::OnlyOurs {
            return Err(SaveError::WouldOverwrite(vec![self.path.clone()]));
        }
        let ours = [self.known, self.bytes.as_deref().map(fingerprint)];
        rule.check(&self.path, || read_bytes(&self.path).is_ok_and(|found| ours.contains(&Some(fingerprint(&found)))))
    }

    /// A file that holds these bytes already is not touched.
    pub(crate) fn apply(&self) -> Result<(), Error> {
        match &self.bytes {
            Some(bytes) if self.path.is_file() && read_bytes(&self.path).is_ok_and(|found| found == *bytes) => Ok(()),
            Some(bytes) if bytes.len() as u64 > MAX_FILE_BYTES => {
                let cause =
                    format!("it would be past the limit of {} MiB, and could not be opened", MAX_FILE_BYTES >> 20);
                Err(write_error(&self.path, io::Error::other(cause)))
            }
            Some(bytes) => save(&self.path, bytes),
            None if self.path.exists() => fs::remove_file(&self.path).map_err(|error| write_error(&self.path, error)),
            None => Ok(()),
        }
    }
}

/// A file that is being saved. Dropping it without [`Self::commit`] leaves the old file as it was.
pub struct SafeFile {
    path: PathBuf,
    target: Target,
}

enum Target {
    Atomic(AtomicWriteFile),
    /// A device or a pipe, which a rename would replace with a plain file.
    Stream(File),
}

impl SafeFile {
    /// Starts writing a file, and creates its parent folders if they are missing.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let open = || match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => File::options().write(true).open(path).map(Target::Stream),
            Ok(existing) if existing.permissions().readonly() => Err(io::Error::other("the file is read-only")),
            // The path is resolved first, so that a symbolic link stays a link.
            Ok(_) => AtomicWriteFile::open(fs::canonicalize(path)?).map(Target::Atomic),
            Err(_) => {
                path.parent().map(fs::create_dir_all).transpose()?;
                AtomicWriteFile::open(path).map(Target::Atomic)
            }
        };
        Ok(Self { path: path.to_owned(), target: open().map_err(|error| write_error(path, error))? })
    }

    pub fn commit(self) -> Result<(), Error> {
        match self.target {
            Target::Atomic(file) => file.commit().map_err(|error| write_error(&self.path, error)),
            Target::Stream(_) => Ok(()),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.target {
            Target::Atomic(file) => file,
            Target::Stream(file) => file,
        }
    }
}

impl Write for SafeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Creates a folder, or clears it of the drafts that a killed process left.
fn prepare(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for entry in fs::read_dir(folder.join("."))? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Writes a hidden file, which is deleted if it is dropped. It is closed, as a process may have only so many open.
fn draft_beside(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |path| File::create_new(path))?;
    draft.write_all(bytes)?;
    Ok(draft.into_temp_path())
}

fn write_error(path: &Path, error: io::Error) -> Error {
    Error::from(Problem::Write(error)).in_file(path)
}
