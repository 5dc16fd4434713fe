//! Answers a recipe's requests, from the cache or from its program, and counts what fails.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use levelwright_core::{Cancel, Problem, Turn};
use levelwright_external::{Description, Host, Method, Program, Request, Site};
use serde_json::Value as Json;

use super::home::cache_folder;
use super::pool::{Build, Lease, Pool, Sharing, StartFault};
use super::process::{Fault, Process, lock, request_line};
use crate::picture;

/// A run gives up after this many failures in a row of one sort of request.
const MAX_FAILURES_IN_A_ROW: usize = 5;
/// A cancelled request may take this long to finish before its process is killed. That spares a restart.
const CANCEL_GRACE: Duration = Duration::from_millis(400);
/// How long a program may take to end after its input has closed.
const EXIT_GRACE: Duration = Duration::from_secs(2);
const LOG_LINES_SHOWN: usize = 8;
/// A longer request is written to a file, and not into the message.
const LONGEST_SHOWN_REQUEST: usize = 2000;

/// The pools of the commands that were allowed to run.
static POOLS: LazyLock<Mutex<HashMap<Launch, Arc<Pool>>>> = LazyLock::new(Mutex::default);

/// A command, and the folder in which it runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Launch {
    pub command: Vec<String>,
    pub folder: PathBuf,
}

/// What a program's processes are doing.
#[derive(Default)]
pub struct Status {
    pub processes: usize,
    /// The longest that a process has now owed an answer.
    pub silence: Option<Duration>,
    /// Whether the program's code was saved after the running processes had started.
    pub is_edited: bool,
    /// What the running program says of itself, which may differ from what the recipe has.
    pub description: Option<Arc<Description>>,
}

impl Launch {
    pub fn of(program: &Program) -> Self {
        Self { command: program.command.clone(), folder: working_folder(program) }
    }
}

/// Returns the site of the recipes that are saved in `folder`.
pub fn site_in(folder: &Path) -> Site {
    Site { home: real_path(&folder.join(".")), host: &Processes }
}

/// Returns the site of the recipes in the file at `path`.
pub(crate) fn site_of(path: &Path) -> Site {
    site_in(path.parent().unwrap_or(Path::new("")))
}

pub fn working_folder(program: &Program) -> PathBuf {
    real_path(&program.site.as_ref().map_or(Path::new("."), |site| &site.home).join(&program.folder))
}

/// Resolves links and `..` in as much of the path as exists.
fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved =
        path.ancestors().find_map(|start| Some((start.canonicalize().ok()?, path.strip_prefix(start).ok()?)));
    resolved.map_or_else(|| path.clone(), |(start, rest)| start.components().chain(rest.components()).collect())
}

/// Returns the command as a shell would take it. Whatever is invisible is spelt out, since people judge by this text.
pub fn command_line(command: &[String]) -> String {
    let quote = |word: &String| {
        let is_plain = |letter: char| "\"'\\".contains(letter) || letter.escape_debug().count() == 1;
        let shown: String = word
            .chars()
            .map(|letter| if is_plain(letter) { letter.to_string() } else { letter.escape_debug().to_string() })
            .collect();
        shlex::try_quote(&shown).map_or_else(|_| shown.clone(), String::from)
    };
    command.iter().map(quote).collect::<Vec<_>>().join(" ")
}

fn pool_of(program: &Program) -> Option<Arc<Pool>> {
    lock(&POOLS).get(&Launch::of(program)).cloned()
}

/// Splits a typed command into its words, as a shell would, but expands nothing.
pub fn split_command(line: &str) -> Result<Vec<String>, Problem> {
    // On Windows a backslash is part of a path, and escapes nothing.
    let words = shlex::split(&if cfg!(windows) { line.replace('\\', "\\\\") } else { line.to_owned() });
    words
        .filter(|words| !words.is_empty())
        .ok_or_else(|| Problem::Invalid("the command is empty, or has a quote that is not closed".to_owned()))
}

pub fn status(program: &Program) -> Status {
    pool_of(program).map(|pool| pool.status()).unwrap_or_default()
}

/// Returns the last lines that the program's processes have printed.
pub fn log(program: &Program) -> Vec<String> {
    pool_of(program).map(|pool| pool.log.last(usize::MAX, 0)).unwrap_or_default()
}

pub fn clear_log(program: &Program) {
    pool_of(program).into_iter().for_each(|pool| pool.log.clear());
}

/// Ends the program's processes. The next request starts new ones.
pub fn restart(program: &Program) {
    pool_of(program).into_iter().for_each(|pool| pool.stop(Duration::ZERO));
}

/// Works like [`restart`], and forgets the program's answers too, as after a change that its version does not show.
pub fn start_afresh(program: &Program) {
    forget_answers(program);
    restart(program);
    pool_of(program).into_iter().for_each(|pool| pool.note("It was restarted."));
}

pub(super) fn forget_answers(program: &Program) {
    pool_of(program).into_iter().for_each(|pool| pool.forget_answers());
}

/// Gives every program the chance to end by itself. Without this call they are killed when Levelwright ends.
pub fn shut_down() {
    let pools = std::mem::take(&mut *lock(&POOLS));
    pools.values().for_each(|pool| pool.stop(EXIT_GRACE));
}

struct Processes;

impl Host for Processes {
    fn ask(&self, program: &Program, request: &Request, cancel: &Cancel) -> Result<Json, Problem> {
        cancel.check()?;
        let call = Call::new(program, cancel)?;
        let build = call.build().and_then(|build| call.refuse_changed(&build).map(|()| build))?;
        let is_cached = program.is_repeatable && !build.description.version.is_empty();
        cancel.count(|spending| {
            (spending.concurrency, spending.is_cached) = (Some(build.description.concurrency), is_cached)
        });
        // Each player has a row of failures of its own, so that answers to other requests cannot hide that it never works.
        let turn = cancel.take_turn(match request.method {
            Method::Generate => "",
            Method::Play { player } => &program.description.players[player],
        });
        let key = xxhash_rust::xxh3::xxh3_128(format!("{} {}", request.method.name(), request.params).as_bytes());
        let cached = program.is_repeatable.then(|| lock(&build.cache).get(key)).flatten();
        match cached {
            Some((result, time)) => {
                cancel.count(|spending| {
                    (spending.cached, spending.answer_time) = (spending.cached + 1, spending.answer_time + time)
                });
                Ok(result)
            }
            None => call.ask(request, key, turn, Sharing::Shared),
        }
    }
}

/// One use of a program that is allowed to run.
pub(super) struct Call<'a> {
    program: &'a Program,
    pool: Arc<Pool>,
    cancel: &'a Cancel,
}

impl<'a> Call<'a> {
    pub fn new(program: &'a Program, cancel: &'a Cancel) -> Result<Self, Problem> {
        let (launch, mut pools) = (Launch::of(program), lock(&POOLS));
        if program.command.is_empty() {
            return Err(
                cancel.give_up("the recipe has no `command`: `levelwright connect` writes one that has".to_owned())
            );
        } else if !pools.contains_key(&launch) && !launch.is_allowed() {
            return Err(cancel.give_up(format!(
                "this needs to run `{}` in {}, and you have not allowed that. If you trust it, allow it in the editor's Program panel, or on the command line with --allow-run",
                command_line(&launch.command),
                launch.folder.display()
            )));
        }
        let pool = pools.entry(launch).or_insert_with_key(|launch| Arc::new(Pool::new(launch.clone()))).clone();
        Ok(Self { program, pool, cancel })
    }

    /// Returns the program as it is now. It is started if need be, since only it knows its version.
    pub fn build(&self) -> Result<Arc<Build>, Problem> {
        self.pool.build().map_or_else(|| Ok(self.lease(Sharing::Shared)?.1), Ok)
    }

    /// No other request would fare better with a program that does not start, so the run gives up at once.
    fn lease(&self, sharing: Sharing) -> Result<(Lease<'_>, Arc<Build>), Problem> {
        let Launch { command, folder } = &self.pool.launch;
        self.pool.lease(sharing, self.program.timeout, self.cancel).map_err(|fault| match fault {
            StartFault::Cancelled => self.cancel.reason(),
            StartFault::Spawn(error) => {
                let cause = match error.kind() {
                    _ if !folder.is_dir() => "there is no such folder".to_owned(),
                    std::io::ErrorKind::NotFound if command[0].contains(' ') && command.len() == 1 => {
                        "there is no such program. No shell reads the command, so give its words apart".to_owned()
                    }
                    std::io::ErrorKind::NotFound => format!("there is no program `{}`", command_line(&command[..1])),
                    _ => error.to_string(),
                };
                self.cancel.give_up(format!(
                    "cannot start `{}` in {}: {cause}",
                    command_line(command),
                    folder.display()
                ))
            }
            StartFault::Describe { fault, process } => {
                self.cancel.give_up(self.explain(&fault, &process, 0, &request_line(1, "describe", None)))
            }
        })
    }

    fn refuse_changed(&self, build: &Build) -> Result<(), Problem> {
        if build.description == self.program.description {
            return Ok(());
        }
        let differences = self.program.description.differences(&build.description);
        Err(self.cancel.give_up(format!(
            "the program has changed since the recipe took its description: {}",
            differences.join("; ")
        )))
    }

    fn ask(&self, request: &Request, key: u128, turn: Turn, sharing: Sharing) -> Result<Json, Problem> {
        let (lease, build) = self.lease(sharing)?;
        self.refuse_changed(&build)?;
        let is_shared = build.description.concurrency > 1 && sharing == Sharing::Shared;
        let (method, started) = (request.method.name(), Instant::now());
        let printed = lease.process.lines_printed();
        let answer = lease.process.ask(method, &request.params, self.program.timeout, self.cancel, CANCEL_GRACE);
        let time = started.elapsed();
        let fault = match answer.and_then(|result| self.validate(request.method, result).map_err(Fault::Malformed)) {
            Ok(result) => {
                drop(lease);
                if self.program.is_repeatable {
                    let text = result.to_string();
                    let kept = lock(&build.cache).put(key, text, time);
                    kept.unwrap_or_else(|error| {
                        self.pool.note(&format!("Its answers cannot be kept on disk: {error}"))
                    });
                }
                self.count_request(time);
                return Ok(result);
            }
            Err(fault) => fault,
        };

        // A process that other requests share outlasts one that is cancelled.
        if !matches!((&fault, is_shared), (Fault::Refused(_), _) | (Fault::Cancelled, true)) {
            lease.retire();
        }
        match fault {
            _ if self.cancel.is_cancelled() => Err(self.cancel.reason()),
            // Any of the requests that were open could be to blame, so each is asked again alone.
            Fault::Ended(_) | Fault::Flooded | Fault::Malformed(_) | Fault::TimedOut(_) if is_shared => {
                drop(lease);
                self.ask(request, key, turn, Sharing::Alone)
            }
            fault => {
                let message =
                    self.explain(&fault, &lease.process, printed, &request_line(1, method, Some(&request.params)));
                self.pool.note(&format!("Asked to {method}, it {fault}."));
                Err(self.count_failure(turn, time, message))
            }
        }
    }

    fn validate(&self, method: Method, result: Json) -> Result<Json, String> {
        self.program.description.validate(method, &result)?;
        let image = result["image"].as_str().filter(|image| method == Method::Generate && !image.is_empty());
        image.map(picture::external::decode_image).transpose()?;
        Ok(result)
    }

    fn count_request(&self, time: Duration) {
        self.cancel.count(|spending| {
            (spending.plays, spending.answer_time) = (spending.plays + 1, spending.answer_time + time)
        });
    }

    fn count_failure(&self, turn: Turn, time: Duration, message: String) -> Problem {
        self.count_request(time);
        self.cancel.count(|spending| {
            spending.failed += 1;
            spending.first_failure.get_or_insert_with(|| message.clone());
        });
        match self.cancel.note_failure(turn) >= MAX_FAILURES_IN_A_ROW {
            true => self
                .cancel
                .give_up(format!("gave up after {MAX_FAILURES_IN_A_ROW} failures in a row. In the last, {message}")),
            false => Problem::Invalid(message),
        }
    }

    /// Says what went wrong, what the program has printed since it was asked, and how to make it happen again.
    fn explain(&self, fault: &Fault, process: &Process, printed_before: usize, request: &str) -> String {
        let Launch { command, folder } = &self.pool.launch;
        let mut message = format!("`{}` {fault}.", command_line(command));
        let log = process.end_of_log(LOG_LINES_SHOWN, printed_before);
        if !log.is_empty() {
            write!(message, "\nThe end of its log:\n  {}", log.join("\n  ")).expect("writing to memory cannot fail");
        }
        let save = |cache: PathBuf| {
            let path = cache.join(format!("failed-{:016x}.json", xxhash_rust::xxh3::xxh3_64(request.as_bytes())));
            crate::files::save(&path, format!("{request}\n").as_bytes()).ok().map(|()| path)
        };
        let repeat = match cache_folder().filter(|_| request.len() > LONGEST_SHOWN_REQUEST).and_then(save) {
            Some(path) => format!("the line in {}", path.display()),
            None => format!("this line:\n  {request}"),
        };
        format!("{message}\nTo repeat it, run the command in {} and give it {repeat}", folder.display())
    }
}
