//! Where results go: standard output, or a file that appears only when it is whole.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Stop, say};
use crate::files::{self, Holds, LevelFormat, SafeFile};
use crate::recipe::{Error, Problem};

pub(super) enum Output {
    Standard(BufWriter<io::Stdout>),
    File(BufWriter<SafeFile>, PathBuf),
}

/// What a command writes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writes {
    Levels(LevelFormat),
    Recipe,
    Table,
    Model,
    RatingModel,
    WaveDirector,
    Csv,
    Json,
    Text,
}

impl Writes {
    /// Refuses to put it over a designer's file of another sort, and remarks on a misleading name.
    fn admit(self, path: &Path) -> Result<(), Error> {
        let (holds, extension) = match self {
            Self::Levels(format) => (Some(Holds::Level), format.extension()),
            Self::Recipe => (Some(Holds::Recipe), "ron"),
            Self::Table => (Some(Holds::Table), "ron"),
            Self::Model => (Some(Holds::Model), "ron"),
            Self::RatingModel => (Some(Holds::RatingModel), "ron"),
            Self::WaveDirector => (Some(Holds::WaveDirector), "ron"),
            Self::Csv => (None, "csv"),
            Self::Json => (None, "json"),
            Self::Text => (None, "txt"),
        };
        if let Some(found) = files::holds(path).filter(|&found| Some(found) != holds) {
            return Err(
                Error::invalid(format!("this is {found}, and -o would destroy it: pick another name")).in_file(path)
            );
        }
        if path.extension().is_some_and(|given| !given.to_string_lossy().to_lowercase().starts_with(extension)) {
            say(format_args!(
                "warning: {} will hold {}, whatever its name says",
                path.display(),
                extension.to_uppercase()
            ));
        }
        Ok(())
    }
}

impl Output {
    pub fn open(path: Option<&Path>, writes: Writes) -> Result<Self, Stop> {
        Ok(match path {
            Some(path) if path != "-" => {
                writes.admit(path)?;
                Self::File(BufWriter::new(SafeFile::create(path)?), path.to_owned())
            }
            _ => Self::Standard(BufWriter::with_capacity(1 << 16, io::stdout())),
        })
    }

    pub fn write_whole(path: Option<&Path>, writes: Writes, bytes: impl AsRef<[u8]>) -> Result<(), Stop> {
        let mut output = Self::open(path, writes)?;
        output.write(bytes.as_ref())?;
        output.finish()
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        match self {
            Self::Standard(writer) => writer.write_all(bytes).map_err(|error| stop(error, None)),
            Self::File(writer, path) => writer.write_all(bytes).map_err(|error| stop(error, Some(path))),
        }
    }

    pub fn finish(self) -> Result<(), Stop> {
        match self {
            Self::Standard(mut writer) => writer.flush().map_err(|error| stop(error, None)),
            Self::File(writer, path) => {
                Ok(writer.into_inner().map_err(|error| stop(error.into_error(), Some(&path)))?.commit()?)
            }
        }
    }
}

/// Refuses to write over a file that the command reads.
pub(super) fn refuse_input(output: Option<&Path>, input: &Path) -> Result<(), Error> {
    match output
        .and_then(|output| output.canonicalize().ok())
        .filter(|output| input.canonicalize().is_ok_and(|input| input == *output))
    {
        Some(_) => Err(Error::invalid("this is the command's own input, and -o would destroy it: pick another name")
            .in_file(input)),
        None => Ok(()),
    }
}

fn stop(error: io::Error, path: Option<&Path>) -> Stop {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Stop::PipeClosed,
        _ => Error::from(Problem::Write(error)).in_file(path.unwrap_or(Path::new("standard output"))).into(),
    }
}

/// Drawn on standard error, when that is a terminal and the results are not going to one.
pub(super) fn progress_bar(steps: u32, output: Option<&Path>) -> ProgressBar {
    if output.is_none() && io::IsTerminal::is_terminal(&io::stdout()) {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{bar:40} {human_pos}/{human_len}, {eta} left");
    let bar = ProgressBar::new(steps.into()).with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
