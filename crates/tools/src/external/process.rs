//! One running program, which is asked in JSON-RPC and may answer in any order.

use std::collections::HashMap;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{JoinHandle, sleep, spawn};
use std::time::{Duration, Instant};

use levelwright_core::Cancel;
use serde_json::Value as Json;

use super::host::Launch;
use super::leash::Leash;
use super::log::Log;

const MAX_LINE_BYTES: u64 = 64 << 20;
/// How often a waiting thread looks up to see whether it was cancelled.
pub(super) const POLL: Duration = Duration::from_millis(20);
/// How long the last output of a program that has ended may take to arrive.
const DRAIN: Duration = Duration::from_millis(200);
const MAX_BRACES_TRIED: usize = 8;
/// The id of `describe`, which is the first request to every process.
const DESCRIBE: u64 = 1;

pub(super) struct Process {
    child: Mutex<Child>,
    leash: Mutex<Option<Leash>>,
    /// A thread writes these lines, so that a program that reads nothing blocks nobody.
    input: Mutex<Option<Sender<String>>>,
    output: Arc<Output>,
    error_reader: JoinHandle<()>,
    last_id: AtomicU64,
    started: Instant,
}

/// What the threads that read a process's output share with those that wait for it.
struct Output {
    mailbox: Mutex<Mailbox>,
    has_news: Condvar,
    /// The first log is this process's own, and the second that of all the program's processes.
    logs: [Arc<Log>; 2],
}

#[derive(Default)]
struct Mailbox {
    /// The open requests by their ids, each with its answer once that has come.
    open: HashMap<u64, Option<Result<Json, Fault>>>,
    /// When the program last answered, or was asked while it owed nothing.
    silent_since: Option<Instant>,
    /// Why no more answers will come.
    end: Option<Fault>,
}

impl Mailbox {
    fn is_owed_an_answer(&self) -> bool {
        self.open.values().any(Option::is_none)
    }
}

/// Why a request has no result. It reads as a clause that follows the program's name.
#[derive(Clone, Debug)]
pub(super) enum Fault {
    /// The process has ended, with this status if it is known.
    Ended(Option<String>),
    TimedOut(Duration),
    Flooded,
    Malformed(String),
    /// The program answered with an error, and is fit to go on.
    Refused(String),
    Cancelled,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ended(Some(status)) => write!(f, "ended before it answered ({status})"),
            Self::Ended(None) => f.write_str("closed its output before it answered"),
            Self::TimedOut(timeout) => write!(
                f,
                "did not answer within {} s. Does it flush its output? If it needs longer, raise its time to answer, which is the recipe's `timeout`",
                timeout.as_secs_f64()
            ),
            Self::Flooded => write!(f, "wrote a line past the limit of {} MiB", MAX_LINE_BYTES >> 20),
            Self::Malformed(cause) => write!(f, "gave a malformed answer: {cause}"),
            Self::Refused(message) => write!(f, "answered with an error: {message}"),
            Self::Cancelled => f.write_str("was stopped"),
        }
    }
}

/// A panic elsewhere leaves none of this module's data half changed.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn request_line(id: u64, method: &str, params: Option<&str>) -> String {
    let params = params.map(|params| format!(r#","params":{params}"#)).unwrap_or_default();
    format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}"{params}}}"#)
}

impl Process {
    /// Starts the program, and asks it to describe itself.
    pub fn start(launch: &Launch, shared_log: Arc<Log>) -> io::Result<Self> {
        let (executable, arguments) =
            launch.command.split_first().ok_or(io::Error::other("the recipe has no `command`"))?;
        // Systems differ on where a relative path starts from, and a bare name is looked up on the PATH.
        let is_path = Path::new(executable).components().count() > 1;
        let mut command = Command::new(if is_path { launch.folder.join(executable) } else { executable.into() });
        command.args(arguments).current_dir(&launch.folder);
        let (leash, mut child) =
            Leash::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.expect("all three are piped");

        let output = Arc::new(Output {
            mailbox: Mutex::default(),
            has_news: Condvar::new(),
            logs: [Arc::default(), shared_log],
        });
        let (input, lines) = channel::<String>();
        // A write fails only if the program has ended, which the reader then reports.
        spawn(move || lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        let [answers, errors] = [output.clone(), output.clone()];
        let process = Self {
            child: Mutex::new(child),
            leash: Mutex::new(Some(leash)),
            input: Mutex::new(Some(input)),
            error_reader: spawn(move || errors.read_log(stderr)),
            output,
            last_id: AtomicU64::new(0),
            started: Instant::now(),
        };
        process.send("describe", None);
        spawn(move || answers.read_answers(stdout));
        Ok(process)
    }

    /// Waits for the answer to `describe`. Several threads may do so, and a cancelled one leaves the request open.
    pub fn description(&self, timeout: Duration, cancel: &Cancel) -> Result<Json, Fault> {
        self.wait(DESCRIBE, self.started, timeout, || cancel.is_cancelled(), |answer| answer.clone())
    }

    /// Sends a request and waits for its result. Once cancelled, it waits for `grace` at most.
    pub fn ask(
        &self,
        method: &str,
        params: &str,
        timeout: Duration,
        cancel: &Cancel,
        grace: Duration,
    ) -> Result<Json, Fault> {
        let (id, mut cancelled_at) = (self.send(method, Some(params)), None);
        let gives_up = || cancel.is_cancelled() && cancelled_at.get_or_insert_with(Instant::now).elapsed() >= grace;
        let answer = self.wait(id, Instant::now(), timeout, gives_up, Option::take);
        lock(&self.output.mailbox).open.remove(&id);
        answer
    }

    fn send(&self, method: &str, params: Option<&str>) -> u64 {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let mut mailbox = lock(&self.output.mailbox);
        if !mailbox.is_owed_an_answer() {
            mailbox.silent_since = Some(Instant::now());
        }
        mailbox.open.insert(id, None);
        drop(mailbox);
        let _has_ended = lock(&self.input).as_ref().map(|input| input.send(request_line(id, method, params) + "\n"));
        id
    }

    fn wait(
        &self,
        id: u64,
        since: Instant,
        timeout: Duration,
        mut is_cancelled: impl FnMut() -> bool,
        take: impl Fn(&mut Option<Result<Json, Fault>>) -> Option<Result<Json, Fault>>,
    ) -> Result<Json, Fault> {
        let (mut mailbox, mut exited_at) = (lock(&self.output.mailbox), None);
        loop {
            if let Some(answer) = mailbox.open.get_mut(&id).and_then(&take) {
                return answer;
            }
            // A process that the program started may keep its output open after it has ended.
            let has_exited = exited_at.is_some_and(|at: Instant| at.elapsed() > DRAIN);
            match mailbox.end.clone().or(has_exited.then_some(Fault::Ended(None))) {
                Some(Fault::Ended(_)) => {
                    drop(mailbox);
                    return Err(Fault::Ended(self.wait_for_exit(DRAIN)));
                }
                Some(fault) => return Err(fault),
                None if is_cancelled() => return Err(Fault::Cancelled),
                None if since.elapsed() > timeout => return Err(Fault::TimedOut(timeout)),
                None => {}
            }
            let waited;
            (mailbox, waited) =
                self.output.has_news.wait_timeout(mailbox, POLL).unwrap_or_else(PoisonError::into_inner);
            if waited.timed_out() && self.exit_status().is_some() {
                exited_at.get_or_insert_with(Instant::now);
            }
        }
    }

    fn exit_status(&self) -> Option<String> {
        Some(lock(&self.child).try_wait().ok()??.to_string())
    }

    pub fn wait_for_exit(&self, patience: Duration) -> Option<String> {
        let since = Instant::now();
        while self.exit_status().is_none() && since.elapsed() < patience {
            sleep(Duration::from_millis(2));
        }
        self.exit_status()
    }

    pub fn has_ended(&self) -> bool {
        lock(&self.output.mailbox).end.is_some()
    }

    /// Returns how long the process has owed an answer without giving any.
    pub fn silence(&self) -> Option<Duration> {
        let mailbox = lock(&self.output.mailbox);
        mailbox.silent_since.filter(|_| mailbox.is_owed_an_answer()).map(|since| since.elapsed())
    }

    pub fn lines_printed(&self) -> usize {
        self.output.logs[0].count()
    }

    /// Returns the last lines that this process printed after its first `skipped`. Standard error may lag behind an
    /// answer, so it gets a moment.
    pub fn end_of_log(&self, lines: usize, skipped: usize) -> Vec<String> {
        if !self.error_reader.is_finished() {
            sleep(POLL);
        }
        self.output.logs[0].last(lines, skipped)
    }

    /// Tells the program to end.
    pub fn close_input(&self) {
        lock(&self.input).take();
    }

    /// Ends the program, and all that it started, at once.
    pub fn kill(&self) {
        lock(&self.leash).take();
        let mut child = lock(&self.child);
        let _has_ended_already = child.kill().and_then(|()| child.wait());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Output {
    fn log(&self, line: &[u8]) {
        self.logs.iter().for_each(|log| log.add(line));
    }

    fn read_log(&self, stream: impl Read) {
        const CHUNK: u64 = 1 << 16;
        let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
        while matches!(stream.by_ref().take(CHUNK).read_until(b'\n', &mut line), Ok(1..)) {
            self.log(&line);
            line.clear();
        }
    }

    fn read_answers(&self, stream: impl Read) {
        let mut stream = BufReader::with_capacity(1 << 16, stream);
        let end = loop {
            let mut line = Vec::new();
            match stream.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line) {
                Ok(0) | Err(_) => break Fault::Ended(None),
                Ok(_) if line.trim_ascii_end().len() as u64 > MAX_LINE_BYTES => break Fault::Flooded,
                Ok(_) => self.receive(&line),
            }
        };
        lock(&self.mailbox).end = Some(end);
        self.has_news.notify_all();
    }

    fn receive(&self, line: &[u8]) {
        // An engine may print something with no line break just before an answer.
        let starts = (0..line.len()).filter(|&start| line[start] == b'{').take(MAX_BRACES_TRIED);
        let whole = starts.clone().find_map(|start| Some((start, read_answer(&line[start..])?)));
        let Some((start, (id, answer))) =
            whole.or_else(|| starts.take(1).find_map(|start| Some((start, read_broken_answer(&line[start..])?))))
        else {
            return self.log(line);
        };
        let (noise, rest) = line.split_at(start);
        let is_malformed = matches!(answer, Err(Fault::Malformed(_)));
        self.log(if is_malformed { line } else { noise.strip_prefix("\u{feff}".as_bytes()).unwrap_or(noise) });
        let mut mailbox = lock(&self.mailbox);
        mailbox.silent_since = Some(Instant::now());
        match id.map(|id| mailbox.open.get_mut(&id)) {
            Some(Some(slot @ None)) => *slot = Some(answer),
            Some(_) => return self.log(rest),
            // A broken answer that names no request could be meant for any.
            None => {
                mailbox.open.values_mut().filter(|slot| slot.is_none()).for_each(|slot| *slot = Some(answer.clone()))
            }
        }
        self.has_news.notify_all();
    }
}

/// Returns the id and the outcome of an answer, or `None` for a line that is not meant as one.
fn read_answer(line: &[u8]) -> Option<(Option<u64>, Result<Json, Fault>)> {
    let mut message: Json = serde_json::from_slice(line).ok()?;
    // Some engines read every number as a fraction, and so write the id 1 back as 1.0.
    let id = message.get("id")?.as_f64().map(|id| id as u64);
    match message.get("error").filter(|error| !error.is_null() && message.get("jsonrpc").is_some()) {
        Some(error) => {
            let text = error["message"].as_str().map_or_else(|| error.to_string(), str::to_owned);
            Some((id, Err(Fault::Refused(format!("{:.500}", text.replace(char::is_control, " "))))))
        }
        None if id.is_none() && message.get("jsonrpc").is_some() && message.get("result").is_some() => {
            Some((None, Err(Fault::Malformed("its `id` is not the number that the request had".to_owned()))))
        }
        None => Some((Some(id?), Ok(message.get_mut("result")?.take()))),
    }
}

/// Recognises a line that is meant as an answer but is no JSON, which would otherwise be waited for until the timeout.
fn read_broken_answer(line: &[u8]) -> Option<(Option<u64>, Result<Json, Fault>)> {
    let error = serde_json::Deserializer::from_slice(line).into_iter::<Json>().next()?.err()?;
    let text = String::from_utf8_lossy(line);
    let has_id = text
        .split("\"id\"")
        .skip(1)
        .any(|rest| rest.trim_start_matches([' ', ':']).starts_with(|first: char| first.is_ascii_digit()));
    let near = String::from_utf8_lossy(line.get(error.column().saturating_sub(3)..).unwrap_or_default());
    let cause = match ["nan", "inf"].iter().any(|word| format!("{near:.6}").to_lowercase().contains(word)) {
        true => "it holds NaN or Infinity, which is no number".to_owned(),
        false => format!("it is not JSON: {error}"),
    };
    (has_id && text.contains("\"result\"") && !text.contains("\"method\""))
        .then_some((None, Err(Fault::Malformed(cause))))
}
