//! The one error type: what went wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why a recipe, a level or a file could not be used.
///
/// Its message is meant for the designer: it names the file, line and column where there is one,
/// the key, what is allowed, and the nearest name for a misspelling. The message is complete by itself: it includes the text
/// of its `source()`, which is there for a program that needs the `std::io::ErrorKind`.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    problem: Problem,
    file: Option<PathBuf>,
    location: Option<Location>,
}

/// The broad cause of an [`Error`], for programs that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// A name, a value or a file's text is wrong.
    Invalid,
    /// A later release wrote the file.
    NewerFormat,
    /// No draw passed the kind's checks before the attempts ran out.
    NoLevel,
}

/// A position in a text. The line and the column both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: usize,
    pub column: usize,
}

impl Location {
    /// Returns the location of the byte at `offset`.
    pub fn of(text: &str, offset: usize) -> Self {
        let before = &text[..offset];
        let line_so_far = before.rsplit('\n').next().unwrap_or_default();
        Self { line: before.matches('\n').count() + 1, column: line_so_far.chars().count() + 1 }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("unknown {what} `{name}`{hint}")]
    Unknown { what: String, name: String, hint: Hint },
    #[error("the {what} `{name}` stands twice")]
    Duplicate { what: String, name: String },
    #[error("`{key}` cannot be {found}: it takes {allowed}")]
    NotAllowed { key: String, found: String, allowed: String },
    #[error("the range of `{key}` is reversed: {low} is above {high}")]
    Reversed { key: String, low: f64, high: f64 },
    /// Any other fault in an input, described by a sentence.
    #[error("{0}")]
    Invalid(String),
    #[error(
        "the file has format {found}, newer than the format {supported} that this release reads; update Levelwright to open it"
    )]
    NewerFormat { found: u64, supported: u64 },
    #[error("cannot read it: {0}")]
    Read(std::io::Error),
    #[error("cannot write it: {0}")]
    Write(std::io::Error),
    /// Both fields hold one sentence, which names parameters by key as files do, or by label as the editor does.
    #[error("{by_key}")]
    NoLevel { by_key: String, by_label: String },
    #[error("cancelled")]
    Cancelled,
}

impl Problem {
    pub fn duplicate(what: &str, name: impl Into<String>) -> Self {
        Self::Duplicate { what: what.to_owned(), name: name.into() }
    }

    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::Unknown { what: what.to_owned(), name: name.to_owned(), hint: Hint::new(name, known) }
    }
}

#[derive(Debug)]
pub enum Hint {
    Nearest(String),
    OneOf(String),
    None,
}

impl Hint {
    pub fn new<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        match nearest_name(name, known.iter().copied()) {
            Some(nearest) => Self::Nearest(nearest.to_owned()),
            None if (1..=24).contains(&known.len()) => Self::OneOf(known.join(", ")),
            None => Self::None,
        }
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nearest(name) => write!(f, "; did you mean `{name}`?"),
            Self::OneOf(names) => write!(f, "; expected one of: {names}"),
            Self::None => Ok(()),
        }
    }
}

/// Returns the index of `name` in `known`, ignoring letter case and surrounding spaces.
pub fn find_name<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
) -> Result<usize, Problem> {
    let known = known.into_iter();
    let found = known.clone().position(|candidate| candidate.eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| Problem::unknown(what, name, known))
}

/// Returns the known name of which `name` is most likely a misspelling.
fn nearest_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.to_lowercase().chars().take(200).collect();
    let similarity = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let part = if name.len() >= 4 && candidate.contains(&name) { 0.6 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&name, &candidate).max(part)
    };
    let scored = known.into_iter().map(|candidate| (similarity(candidate), candidate));
    scored.filter(|(score, _)| *score >= 0.55).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate)
}

impl Error {
    /// The broad cause of the error.
    pub fn kind(&self) -> ErrorKind {
        match self.0.problem {
            Problem::Read(_) | Problem::Write(_) => ErrorKind::Io,
            Problem::NewerFormat { .. } => ErrorKind::NewerFormat,
            Problem::NoLevel { .. } | Problem::Cancelled => ErrorKind::NoLevel,
            _ => ErrorKind::Invalid,
        }
    }

    /// The file that the error is about, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line at which the error was found, counting from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.location.map(|at| at.line)
    }

    /// The column at which the error was found, in characters and counting from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.location.map(|at| at.column)
    }

    /// Returns the message, naming parameters by their labels where possible.
    #[doc(hidden)]
    pub fn labelled(&self) -> String {
        match &self.0.problem {
            Problem::NoLevel { by_label, .. } => by_label.clone(),
            _ => self.to_string(),
        }
    }

    #[doc(hidden)]
    pub fn invalid(sentence: impl Into<String>) -> Self {
        Problem::Invalid(sentence.into()).into()
    }

    /// Sets the error's file, unless a more exact one is set already.
    #[doc(hidden)]
    pub fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Sets the error's location, unless a more exact one is set already.
    #[doc(hidden)]
    pub fn at(mut self, location: Location) -> Self {
        self.0.location.get_or_insert(location);
        self
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self(Box::new(Details { problem, file: None, location: None }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.file, self.0.location) {
            (Some(file), Some(at)) => write!(f, "{}:{}:{}: ", file.display(), at.line, at.column)?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(at)) => write!(f, "line {}, column {}: ", at.line, at.column)?,
            (None, None) => {}
        }
        self.0.problem.fmt(f)
    }
}

impl std::error::Error for Error {
    /// Returns the operating system's error, if a file could not be read or written.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &self.0.problem {
            Problem::Read(cause) | Problem::Write(cause) => Some(cause),
            _ => None,
        }
    }
}
