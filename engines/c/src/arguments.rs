//! Reads what C passes in. Each pointer here must be null, or valid for as long as the call lasts.

use std::ffi::{CStr, c_char};

use crate::status::{Failure, LwStatus, guarded};

/// One of a pack's files.
#[repr(C)]
pub struct LwFile {
    /// Its path inside the pack, such as `pack.ron`.
    pub path: *const c_char,
    pub bytes: *const u8,
    pub length: usize,
}

impl LwFile {
    pub(crate) unsafe fn read(&self) -> Result<(&str, &[u8]), Failure> {
        // SAFETY: The caller vouches for the file's pointers.
        unsafe { Ok((text("path", self.path)?, items("bytes", self.bytes, self.length)?)) }
    }
}

pub(crate) fn given<T>(name: &'static str, argument: Option<T>) -> Result<T, Failure> {
    argument.ok_or(Failure::Null(name))
}

pub(crate) unsafe fn text<'a>(name: &'static str, pointer: *const c_char) -> Result<&'a str, Failure> {
    // SAFETY: The pointer is not null, and the caller vouches for a zero byte at the end.
    let text = given(name, (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }))?;
    text.to_str().map_err(|_| Failure::NotUtf8(name))
}

pub(crate) unsafe fn json_or_null<'a>(name: &'static str, pointer: *const c_char) -> Result<&'a str, Failure> {
    // SAFETY: The caller vouches for the pointer.
    if pointer.is_null() { Ok("null") } else { unsafe { text(name, pointer) } }
}

pub(crate) unsafe fn items<'a, T>(name: &'static str, first: *const T, count: usize) -> Result<&'a [T], Failure> {
    match count {
        // Many languages pass an empty array as null.
        0 => Ok(&[]),
        // SAFETY: The pointer is not null, and the caller vouches for the count.
        _ => given(name, (!first.is_null()).then(|| unsafe { std::slice::from_raw_parts(first, count) })),
    }
}

/// Writes the result of `work` to `result`, or null if it fails.
pub(crate) unsafe fn fill<T>(result: *mut *mut T, work: impl FnOnce() -> Result<*mut T, Failure>) -> LwStatus {
    guarded(|| {
        // SAFETY: The caller vouches for the pointer. What it points at need not be initialised.
        let result = given("the last argument", unsafe { result.cast::<std::mem::MaybeUninit<*mut T>>().as_mut() })?;
        result.write(std::ptr::null_mut());
        result.write(work()?);
        Ok(())
    })
}
