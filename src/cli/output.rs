//! Where results go: standard output, or a file that appears only when it is whole.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Stop;
use crate::files::SafeFile;
use crate::recipe::{Error, Problem};

pub(super) enum Output {
    Standard(BufWriter<io::Stdout>),
    File(BufWriter<SafeFile>, PathBuf),
}

impl Output {
    pub fn open(path: Option<&Path>) -> Result<Self, Stop> {
        Ok(match path {
            Some(path) if path != "-" => Self::File(BufWriter::new(SafeFile::create(path)?), path.to_owned()),
            _ => Self::Standard(BufWriter::with_capacity(1 << 16, io::stdout())),
        })
    }

    pub fn write_whole(path: Option<&Path>, bytes: impl AsRef<[u8]>) -> Result<(), Stop> {
        let mut output = Self::open(path)?;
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
    let style = ProgressStyle::with_template("{bar:40} {human_pos}/{human_len} levels, {eta} left");
    let bar = ProgressBar::new(steps.into()).with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
