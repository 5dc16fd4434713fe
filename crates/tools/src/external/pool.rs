//! The processes of one command: one for each thread, or a single one that takes several requests at once.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use levelwright_core::Cancel;
use levelwright_external::Description;

use super::cache::Cache;
use super::code::hash_of_code;
use super::home::cache_folder;
use super::host::{Launch, Status};
use super::log::Log;
use super::process::{Fault, POLL, Process, lock};

/// The status is asked for in every frame, but the program's files are looked at only this often.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Pool {
    pub launch: Launch,
    pub log: Arc<Log>,
    state: Mutex<State>,
    has_room: Condvar,
}

#[derive(Default)]
struct State {
    seats: Vec<Seat>,
    /// The tickets of the threads that wait for a process, in the order in which they get one.
    queue: VecDeque<u64>,
    last_ticket: u64,
    build: Option<Arc<Build>>,
    /// When the program's files were last compared with those of the build, and whether they differed.
    last_look: Option<Look>,
}

#[derive(Clone, Copy)]
struct Look {
    at: Instant,
    is_edited: bool,
}

struct Seat {
    process: Arc<Process>,
    /// The hash of the program's files when the process started.
    files: u128,
    is_described: bool,
    open_requests: usize,
    sharing: Sharing,
}

/// Whether a request may share its process with others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    Shared,
    Alone,
}

/// The program as it is now, with the answers that it has given.
pub(super) struct Build {
    pub description: Arc<Description>,
    pub cache: Mutex<Cache>,
    key: u128,
    files: u128,
}

/// The right to have one request open on a process that has described itself.
pub(super) struct Lease<'a> {
    pool: &'a Pool,
    pub process: Arc<Process>,
}

/// Why there is no process to ask.
pub(super) enum StartFault {
    Cancelled,
    Spawn(std::io::Error),
    Describe { fault: Fault, process: Arc<Process> },
}

impl Pool {
    pub fn new(launch: Launch) -> Self {
        Self { launch, log: Arc::default(), state: Mutex::default(), has_room: Condvar::new() }
    }

    /// Returns the build of the process that described itself last.
    pub fn build(&self) -> Option<Arc<Build>> {
        lock(&self.state).build.clone()
    }

    /// Waits for a process that is ready for a request, and starts one if there is room.
    pub fn lease(
        &self,
        sharing: Sharing,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<(Lease<'_>, Arc<Build>), StartFault> {
        loop {
            let lease = self.take_seat(sharing, cancel)?;
            if let Some(build) = self.seated_build(&lease.process, None) {
                return Ok((lease, build));
            }
            let described = lease.process.description(timeout, cancel);
            match described.and_then(|json| Description::read(json).map_err(Fault::Malformed)) {
                Ok(description) => match self.seated_build(&lease.process, Some(description)) {
                    Some(build) => return Ok((lease, build)),
                    None => continue,
                },
                Err(Fault::Cancelled) => return Err(StartFault::Cancelled),
                Err(fault) => {
                    lease.retire();
                    return Err(StartFault::Describe { fault, process: lease.process.clone() });
                }
            }
        }
    }

    fn take_seat(&self, sharing: Sharing, cancel: &Cancel) -> Result<Lease<'_>, StartFault> {
        // A thread outside rayon's pools asks for one thing that a person waits for, such as the level on screen.
        let is_urgent = rayon::current_thread_index().is_none();
        let mut state = lock(&self.state);
        state.last_ticket += 1;
        let ticket = state.last_ticket;
        if is_urgent {
            state.queue.push_front(ticket)
        } else {
            state.queue.push_back(ticket)
        }
        let seated = loop {
            if cancel.is_cancelled() {
                break Err(StartFault::Cancelled);
            }
            if state.queue.front() == Some(&ticket)
                && let Some(seated) =
                    self.try_seat(&mut state, sharing, rayon::current_num_threads() + usize::from(is_urgent))
            {
                break seated;
            }
            state = self.has_room.wait_timeout(state, POLL).unwrap_or_else(PoisonError::into_inner).0;
        };
        state.queue.retain(|&waiting| waiting != ticket);
        self.has_room.notify_all();
        seated.map(|process| Lease { pool: self, process })
    }

    fn try_seat(
        &self,
        state: &mut State,
        sharing: Sharing,
        threads: usize,
    ) -> Option<Result<Arc<Process>, StartFault>> {
        state.seats.retain(|seat| !seat.process.has_ended());
        // Until a process has said how many requests it takes, no second one starts.
        let (most_processes, most_requests) = match state.build.as_ref().map(|build| build.description.concurrency) {
            Some(1) => (threads, 1),
            concurrency => (1, concurrency.unwrap_or(1)),
        };
        let can_share =
            |seat: &Seat| [sharing, seat.sharing] == [Sharing::Shared; 2] && seat.open_requests < most_requests;
        if let Some(seat) = state.seats.iter_mut().find(|seat| seat.open_requests == 0 || can_share(seat)) {
            (seat.open_requests, seat.sharing) = (seat.open_requests + 1, sharing);
            return Some(Ok(seat.process.clone()));
        }
        (state.seats.len() < most_processes).then(|| {
            let files = hash_of_code(&self.launch);
            let process = Arc::new(Process::start(&self.launch, self.log.clone()).map_err(StartFault::Spawn)?);
            state.seats.push(Seat { process: process.clone(), files, is_described: false, open_requests: 1, sharing });
            Ok(process)
        })
    }

    /// Returns the build of a process that is still in the pool, if it has described itself now or earlier.
    fn seated_build(&self, process: &Arc<Process>, described: Option<Description>) -> Option<Arc<Build>> {
        let mut state = lock(&self.state);
        let seat = state.seats.iter_mut().find(|seat| Arc::ptr_eq(&seat.process, process))?;
        if let Some(description) = described.filter(|_| !seat.is_described) {
            seat.is_described = true;
            let key = xxhash_rust::xxh3::xxh3_128(format!("{:x} {}", seat.files, description.to_text()).as_bytes());
            let files = seat.files;
            if state.build.as_ref().is_none_or(|build| build.key != key) {
                state.last_look = None;
                // The processes of an earlier build must not answer for this one.
                state.seats.retain(|seat| Arc::ptr_eq(&seat.process, process));
                let cache = Mutex::new(self.open_cache(&description, key));
                state.build = Some(Arc::new(Build { description: description.into(), cache, key, files }));
            }
        } else if !seat.is_described {
            return None;
        }
        state.build.clone()
    }

    /// Without a version nothing shows that a program has changed, so its answers are not kept on disk.
    fn open_cache(&self, description: &Description, key: u128) -> Cache {
        let opened = cache_folder().filter(|_| !description.version.is_empty()).map(|folder| Cache::open(&folder, key));
        let warn = |error: &std::io::Error| self.note(&format!("Its answers cannot be kept on disk: {error}"));
        opened.and_then(|opened| opened.inspect_err(warn).ok()).unwrap_or_default()
    }

    pub fn forget_answers(&self) {
        let cleared = self.build().map_or(Ok(()), |build| lock(&build.cache).clear());
        cleared.unwrap_or_else(|error| self.note(&format!("Its cached answers cannot be deleted: {error}")));
    }

    /// Adds a line of Levelwright's own to the log.
    pub fn note(&self, text: &str) {
        self.log.add(format!("[Levelwright] {text}").as_bytes());
    }

    pub fn status(&self) -> Status {
        let mut state = lock(&self.state);
        let recent = state.last_look.filter(|look| look.at.elapsed() < LOOK_INTERVAL);
        state.last_look = state.build.as_ref().map(|build| {
            recent.unwrap_or_else(|| Look { at: Instant::now(), is_edited: build.files != hash_of_code(&self.launch) })
        });
        Status {
            is_edited: state.last_look.is_some_and(|look| look.is_edited),
            processes: state.seats.iter().filter(|seat| !seat.process.has_ended()).count(),
            silence: state.seats.iter().filter_map(|seat| seat.process.silence()).max(),
            description: state.build.as_ref().map(|build| build.description.clone()),
        }
    }

    /// Tells every process to end, and kills those that have not done so after `patience`.
    pub fn stop(&self, patience: Duration) {
        let seats = {
            let mut state = lock(&self.state);
            state.build = None;
            std::mem::take(&mut state.seats)
        };
        let since = Instant::now();
        seats.iter().for_each(|seat| seat.process.close_input());
        for seat in seats {
            if seat.open_requests == 0 && seat.is_described {
                seat.process.wait_for_exit(patience.saturating_sub(since.elapsed()));
            }
            seat.process.kill();
        }
    }
}

impl Lease<'_> {
    /// Takes the process out of the pool. It ends when its other requests are answered.
    pub fn retire(&self) {
        lock(&self.pool.state).seats.retain(|seat| !Arc::ptr_eq(&seat.process, &self.process));
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.pool.state);
        let seat = state.seats.iter_mut().find(|seat| Arc::ptr_eq(&seat.process, &self.process));
        seat.into_iter().for_each(|seat| seat.open_requests -= 1);
        self.pool.has_room.notify_all();
    }
}
