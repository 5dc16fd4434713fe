//! The one way to save: write beside, flush, rename. A crash leaves the old file or the new one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::recipe::{Error, Problem};

pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut file = SafeFile::create(path)?;
    file.write_all(bytes).map_err(|error| write_error(path, error))?;
    file.commit()
}

/// A file being saved. Dropped without [`Self::commit`], it leaves the old one as it was.
pub(crate) struct SafeFile {
    path: PathBuf,
    target: Target,
}

enum Target {
    Beside(AtomicWriteFile),
    /// A device or a pipe, which a rename would replace with a plain file.
    Stream(File),
}

impl SafeFile {
    /// Creates the folders on the way too.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let open = || match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => File::options().write(true).open(path).map(Target::Stream),
            Ok(existing) if existing.permissions().readonly() => Err(io::Error::other("the file is read-only")),
            // Through a link, so that the link stays one.
            Ok(_) => AtomicWriteFile::open(fs::canonicalize(path)?).map(Target::Beside),
            Err(_) => {
                path.parent().map(fs::create_dir_all).transpose()?;
                AtomicWriteFile::open(path).map(Target::Beside)
            }
        };
        Ok(Self { path: path.to_owned(), target: open().map_err(|error| write_error(path, error))? })
    }

    pub fn commit(self) -> Result<(), Error> {
        match self.target {
            Target::Beside(file) => file.commit().map_err(|error| write_error(&self.path, error)),
            Target::Stream(_) => Ok(()),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.target {
            Target::Beside(file) => file,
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

pub(super) fn write_error(path: &Path, error: io::Error) -> Error {
    Error::from(Problem::Write(error)).in_file(path)
}
