//! Writes results to standard output, or to a file that appears only when it is complete.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::{ArgMatches, Id};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use levelwright_core::{Error, Problem};
use levelwright_runtime::Recipe;
pub(crate) use levelwright_tools::files::Writes;
use levelwright_tools::files::{self, Overwrite, SafeFile, SaveError, WriteRule};

use super::args::Assignment;
use super::{Stop, load, log};

pub(crate) enum Output {
    Standard(BufWriter<io::Stdout>),
    File(BufWriter<SafeFile>, PathBuf),
}

/// The rule for overwriting files is set once, before the command runs.
static RULE: OnceLock<WriteRule> = OnceLock::new();

/// Protects every file that the command was given as an input, whichever flag named it.
pub(crate) fn protect_inputs(matches: &ArgMatches, overwrite: Overwrite) {
    const OUTPUTS: [&str; 3] = ["output", "export", "junit"];
    let command_chain = std::iter::successors(Some(matches), |matches| Some(matches.subcommand()?.1));
    let inputs = command_chain.flat_map(|matches| {
        let ids = matches.ids().map(Id::as_str).filter(|id| !OUTPUTS.contains(id));
        let paths = ids.filter_map(|id| matches.try_get_many::<PathBuf>(id).ok()?).flatten().cloned();
        let tables = matches.try_get_many::<Assignment>("input").into_iter().flatten().flatten();
        paths.filter(|path| !load::is_preset(path)).chain(tables.map(|input| PathBuf::from(&input.value)))
    });
    RULE.get_or_init(|| inputs.fold(overwrite.into(), |rule: WriteRule, input| rule.reading(&input)));
}

pub(crate) fn rule() -> &'static WriteRule {
    RULE.get_or_init(WriteRule::default)
}

/// Refuses a write that would destroy an input or someone's work. `new` holds the bytes, if they are known.
pub(crate) fn check_write(path: &Path, writes: Writes, new: Option<&[u8]>) -> Result<(), Error> {
    rule().check(path, || writes.is_earlier_result(path, new)).map_err(explain_save_error)
}

pub(crate) fn explain_save_error(error: SaveError) -> Error {
    match error {
        SaveError::Failed(error) => error,
        SaveError::WouldOverwrite(paths) => {
            let found = files::holds(&paths[0])
                .map_or_else(|| "no earlier result of this command".to_owned(), |holds| holds.to_string());
            Error::invalid(format!("this is {found}, and -o would destroy it: pick another name, or give --overwrite"))
                .in_file(&paths[0])
        }
    }
}

impl Output {
    pub fn open(path: Option<&Path>, writes: Writes) -> Result<Self, Stop> {
        Self::open_for(path, writes, None)
    }

    fn open_for(path: Option<&Path>, writes: Writes, new: Option<&[u8]>) -> Result<Self, Stop> {
        Ok(match path {
            Some(path) if path != "-" => {
                let extension = writes.extension();
                check_write(path, writes, new)?;
                if path.extension().is_some_and(|given| !given.to_string_lossy().to_lowercase().starts_with(extension))
                {
                    let holds = extension.to_uppercase();
                    log(format_args!("warning: {} will hold {holds}, whatever its name says", path.display()));
                }
                Self::File(BufWriter::new(SafeFile::create(path)?), path.to_owned())
            }
            _ => Self::Standard(BufWriter::with_capacity(1 << 16, io::stdout())),
        })
    }

    pub fn write_whole(path: Option<&Path>, writes: Writes, bytes: impl Into<Vec<u8>>) -> Result<(), Stop> {
        Self::prepare(path, writes, bytes)?.finish()
    }

    pub fn prepare(path: Option<&Path>, writes: Writes, bytes: impl Into<Vec<u8>>) -> Result<Prepared, Stop> {
        let bytes = bytes.into();
        Ok(Prepared { output: Self::open_for(path, writes, Some(&bytes))?, bytes })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        match self {
            Self::Standard(writer) => writer.write_all(bytes).map_err(|error| write_error(error, None)),
            Self::File(writer, path) => writer.write_all(bytes).map_err(|error| write_error(error, Some(path))),
        }
    }

    pub fn finish(self) -> Result<(), Stop> {
        match self {
            Self::Standard(mut writer) => writer.flush().map_err(|error| write_error(error, None)),
            Self::File(writer, path) => {
                // What a run has before it gives up is worth keeping, but not in place of an earlier result.
                if path.is_file() {
                    crate::run::cancel().check()?;
                }
                Ok(writer.into_inner().map_err(|error| write_error(error.into_error(), Some(&path)))?.commit()?)
            }
        }
    }
}

/// Returns a recipe as it must be written to `path`, or to standard output, for its program to be found from there.
pub(crate) fn recipe_text(recipe: &Recipe, path: Option<&Path>) -> String {
    levelwright_tools::external::saved_at(recipe, path.unwrap_or(Path::new("-"))).to_ron()
}

/// A complete result that has passed the overwrite check, and is not written yet.
pub(crate) struct Prepared {
    output: Output,
    bytes: Vec<u8>,
}

impl Prepared {
    pub fn finish(mut self) -> Result<(), Stop> {
        self.output.write(&self.bytes)?;
        self.output.finish()
    }
}

fn write_error(error: io::Error, path: Option<&Path>) -> Stop {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Stop::PipeClosed,
        _ => Error::from(Problem::Write(error)).in_file(path.unwrap_or(Path::new("standard output"))).into(),
    }
}

/// Creates a bar on standard error. It shows only if that is a terminal and the results are not going to one.
pub(crate) fn progress_bar(steps: u32, output: Option<&Path>) -> ProgressBar {
    if output.is_none() && io::IsTerminal::is_terminal(&io::stdout()) {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{bar:40} {human_pos}/{human_len}, {eta} left");
    let bar = ProgressBar::new(steps.into()).with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
