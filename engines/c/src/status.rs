//! Turns errors and panics into a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use levelwright_embed::{Error, ErrorKind};

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LwStatus {
    Ok = 0,
    /// A name, a value or a file's contents are wrong.
    Invalid = 1,
    /// One of the pack's files is missing.
    MissingFile = 2,
    /// A later release wrote the file.
    NewerFormat = 3,
    /// No draw from this seed passed the recipe's checks.
    NoLevel = 4,
    /// A pointer is NULL, or a text is not UTF-8.
    BadArgument = 5,
    /// Levelwright itself has a fault.
    Internal = 6,
}

pub(crate) enum Failure {
    Refused(Error),
    Null(&'static str),
    NotUtf8(&'static str),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

pub(crate) fn last_message() -> *const c_char {
    // A host may call from a destructor that runs after this thread's storage is gone.
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs `work`, and lets no panic out.
pub(crate) fn guarded(work: impl FnOnce() -> Result<(), Failure>) -> LwStatus {
    let (status, message) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return LwStatus::Ok,
        Ok(Err(Failure::Refused(error))) => (status_of(error.kind()), error.to_string()),
        Ok(Err(Failure::Null(name))) => (LwStatus::BadArgument, format!("{name} is null")),
        Ok(Err(Failure::NotUtf8(name))) => (LwStatus::BadArgument, format!("{name} is not UTF-8")),
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            (LwStatus::Internal, format!("a fault in Levelwright stopped this: {}", cause.unwrap_or("it panicked")))
        }
    };
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    let _thread_is_ending = MESSAGE.try_with(|last| last.replace(message));
    status
}

fn status_of(kind: ErrorKind) -> LwStatus {
    match kind {
        ErrorKind::Io => LwStatus::MissingFile,
        ErrorKind::NewerFormat => LwStatus::NewerFormat,
        ErrorKind::NoLevel => LwStatus::NoLevel,
        _ => LwStatus::Invalid,
    }
}

#[test]
fn a_panic_becomes_a_status_and_a_message() {
    assert_eq!(guarded(|| panic!("on\0purpose")), LwStatus::Internal);
    MESSAGE.with_borrow(|message| assert!(message.to_str().unwrap().ends_with("on\\0purpose")));
}
