//! Reading the arguments of a call, and writing its message.

use std::ffi::{CStr, c_char};
use std::slice;

use crate::handle::Handle;
use crate::status::{self, Failure, INVALID_REQUEST, OK};

pub fn require<T>(pointer: *const T, argument: &str) -> Result<(), Failure> {
    if pointer.is_null() { Err(Failure::null(argument)) } else { Ok(()) }
}

/// A buffer may be null only if its capacity is 0.
pub fn require_buffer<T>(pointer: *const T, capacity: usize, argument: &str) -> Result<(), Failure> {
    if capacity > 0 { require(pointer, argument) } else { Ok(()) }
}

/// Runs `call` so that no panic escapes, writes its message, and gives its status.
pub unsafe fn report(message: *mut c_char, size: usize, call: impl FnOnce() -> Result<(), Failure>) -> i32 {
    let failure = status::contain(call).err();
    if !message.is_null() && size > 0 {
        let (start, mark) = status::fit(failure.as_ref().map_or("", |failure| &failure.message), size - 1);
        for (offset, byte) in start.bytes().chain(mark.bytes()).chain([0]).enumerate() {
            // SAFETY: the buffer has `size` bytes, and `fit` left one of them for the NUL.
            unsafe { message.cast::<u8>().add(offset).write(byte) };
        }
    }
    failure.map_or(OK, |failure| failure.status)
}

pub unsafe fn text<'a>(text: *const c_char, argument: &str) -> Result<&'a CStr, Failure> {
    require(text, argument)?;
    // SAFETY: it is not null, so it ends in a NUL and lasts for the call.
    Ok(unsafe { CStr::from_ptr(text) })
}

pub unsafe fn array<'a, T>(items: *const T, count: usize, argument: &str) -> Result<&'a [T], Failure> {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::new(INVALID_REQUEST, format!("`{argument}` cannot have {count} items")));
    } else if count == 0 {
        return Ok(&[]);
    }
    require(items, argument)?;
    // SAFETY: the pointer is not null, so it has `count` items, whose bytes fit an `isize`.
    Ok(unsafe { slice::from_raw_parts(items, count) })
}

pub unsafe fn handle<'a>(source: *const Handle) -> Result<&'a Handle, Failure> {
    // SAFETY: a source that is not null is open, and nothing ever changes a source.
    unsafe { source.as_ref() }.ok_or_else(|| Failure::null("source"))
}
