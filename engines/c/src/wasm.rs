//! JavaScript has no `malloc`, and needs room in the module's memory for its arguments.

/// Returns zeroed room for this many words of four bytes.
#[unsafe(no_mangle)]
pub extern "C" fn lw_words_new(count: usize) -> *mut u32 {
    Box::into_raw(vec![0_u32; count].into_boxed_slice()).cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_words_free(words: *mut u32, count: usize) {
    // SAFETY: The caller passes what `lw_words_new` gave it for this count.
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(words, count)) });
}
