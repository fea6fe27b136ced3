//! Opening, watching and closing a source, and the static texts.

use std::ffi::c_char;
use std::ptr;

use super::pointers::{handle, report, require, text};
use crate::handle::Handle;
use crate::status::{self, Failure};

#[unsafe(no_mangle)]
extern "C" fn heapbase_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
extern "C" fn heapbase_status_name(status: i32) -> *const c_char {
    status::name(status).as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn heapbase_open_table(
    path: *const c_char,
    source: *mut *mut Handle,
    message: *mut c_char,
    message_size: usize,
) -> i32 {
    // SAFETY: each pointer is passed on under the module's contract.
    unsafe { report(message, message_size, || open(source, || Handle::table(text(path, "path")?))) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn heapbase_open_folder(
    path: *const c_char,
    game: *const c_char,
    play: i32,
    metric: i32,
    source: *mut *mut Handle,
    message: *mut c_char,
    message_size: usize,
) -> i32 {
    // SAFETY: each pointer is passed on under the module's contract.
    unsafe {
        report(message, message_size, || {
            open(source, || Handle::folder(text(path, "path")?, text(game, "game")?, play, metric))
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn heapbase_close(source: *mut Handle) {
    if !source.is_null() {
        // SAFETY: `open` made it with `Box::into_raw`, and the caller closes it once, when no other
        // call is using it.
        let source = unsafe { Box::from_raw(source) };
        _ = status::contain(|| {
            drop(source);
            Ok(())
        });
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn heapbase_changed(
    source: *const Handle,
    changed: *mut i32,
    message: *mut c_char,
    message_size: usize,
) -> i32 {
    // SAFETY: `changed` is written only once it is known not to be null. The rest is the module's contract.
    unsafe {
        report(message, message_size, || {
            require(changed, "changed")?;
            changed.write(handle(source)?.changed()?.into());
            Ok(())
        })
    }
}

/// Hands C what `opener` gives, or null.
unsafe fn open(
    out: *mut *mut Handle,
    opener: impl FnOnce() -> Result<Handle, Failure>,
) -> Result<(), Failure> {
    require(out, "source")?;
    // SAFETY: `out` is not null, so it has room for a pointer.
    let give = |source| unsafe { out.write(source) };
    give(ptr::null_mut());
    give(Box::into_raw(Box::new(opener()?)));
    Ok(())
}
