//! The functions that C calls, and every use of a raw pointer.
//!
//! # Safety
//!
//! All the functions here have one contract, the header's. A pointer is null or else valid for
//! what the header says of it: text ends in a NUL, a buffer is as long as its count, and a source
//! came from an open and has not been closed. Outputs may be uninitialised, so they are only ever
//! written, and through raw pointers.

use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use heapbase_lookup::{self as lookup, Table};

use crate::handle::Handle;
use crate::status::{self, BUFFER_TOO_SMALL, Failure, INVALID_REQUEST, OK};
use crate::types::{Move, MoveList, Value};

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
    // SAFETY: `changed` is written only once it is known not to be null, and a source that is not null is open.
    // The rest is the module's contract.
    unsafe {
        report(message, message_size, || {
            require(changed, "changed")?;
            changed.write(source.as_ref().ok_or_else(|| Failure::null("source"))?.changed()?.into());
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn heapbase_probe(
    source: *const Handle,
    piles: *const u32,
    count: usize,
    value: *mut Value,
    message: *mut c_char,
    message_size: usize,
) -> i32 {
    // SAFETY: `value` is written only once it is known not to be null, and the other pointers are
    // passed on under the module's contract.
    unsafe {
        report(message, message_size, || {
            require(value, "value")?;
            value.write(ask(source, piles, count, Table::probe)?.into());
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn heapbase_positions(
    source: *const Handle,
    piles: *const u32,
    count: usize,
    positions: *mut u64,
    message: *mut c_char,
    message_size: usize,
) -> i32 {
    // SAFETY: `positions` is written only once it is known not to be null, and the other pointers
    // are passed on under the module's contract.
    unsafe {
        report(message, message_size, || {
            require(positions, "positions")?;
            positions.write(ask(source, piles, count, |table, _| Ok(table.info().positions()))?);
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn heapbase_exact_positions(
    source: *const Handle,
    piles: *const u32,
    count: usize,
    digits: *mut c_char,
    size: *mut usize,
    message: *mut c_char,
    message_size: usize,
) -> i32 {
    // SAFETY: `size` is used only once it is known not to be null. `digits` then has that many bytes,
    // and is written only if it is not null and they suffice. The rest is the module's contract.
    unsafe {
        report(message, message_size, || {
            require(size, "size")?;
            if size.read() > 0 {
                require(digits, "digits")?;
            }
            let text =
                ask(source, piles, count, |table, _| Ok(format!("{}\0", table.info().exact_positions())))?;
            let room = size.replace(text.len());
            if room < text.len() {
                let reason = format!("the count needs {} bytes, and has {room}", text.len());
                return Err(Failure::new(BUFFER_TOO_SMALL, reason));
            }
            digits.cast::<u8>().copy_from_nonoverlapping(text.as_ptr(), text.len());
            Ok(())
        })
    }
}

/// Exports a function that answers with a list of moves.
macro_rules! export_list {
    ($name:ident, $question:expr) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            source: *const Handle,
            piles: *const u32,
            count: usize,
            list: *mut MoveList,
            message: *mut c_char,
            message_size: usize,
        ) -> i32 {
            // SAFETY: `list` is checked before `fill` gets it. `ask` is done with the position before
            // `fill` writes, so the two may overlap. The rest is the module's contract.
            unsafe {
                report(message, message_size, || {
                    require(list, "list")?;
                    fill(list, ask(source, piles, count, $question)?.as_slice())
                })
            }
        }
    };
}

export_list!(heapbase_moves, Table::moves);
export_list!(heapbase_best_move, Table::best_move);
export_list!(heapbase_best_line, Table::best_line);

fn require<T>(pointer: *const T, argument: &str) -> Result<(), Failure> {
    if pointer.is_null() { Err(Failure::null(argument)) } else { Ok(()) }
}

/// Runs `call` so that no panic escapes, writes its message, and gives its status.
unsafe fn report(message: *mut c_char, size: usize, call: impl FnOnce() -> Result<(), Failure>) -> i32 {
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

unsafe fn text<'a>(text: *const c_char, argument: &str) -> Result<&'a CStr, Failure> {
    require(text, argument)?;
    // SAFETY: it is not null, so it ends in a NUL and lasts for the call.
    Ok(unsafe { CStr::from_ptr(text) })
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

/// Puts `question` to the table that holds the position.
unsafe fn ask<T>(
    source: *const Handle,
    piles: *const u32,
    count: usize,
    question: impl FnOnce(&Table, &[u32]) -> Result<T, lookup::Error>,
) -> Result<T, Failure> {
    // SAFETY: a source that is not null is open, and nothing ever changes one.
    let source = unsafe { source.as_ref() }.ok_or_else(|| Failure::null("source"))?;
    if count > isize::MAX as usize / size_of::<u32>() {
        return Err(Failure::new(INVALID_REQUEST, format!("no array has {count} piles")));
    }
    let position = if count == 0 {
        &[]
    } else {
        require(piles, "piles")?;
        // SAFETY: it is not null, so it has `count` piles, whose bytes fit an `isize`.
        unsafe { slice::from_raw_parts(piles, count) }
    };
    Ok(question(source.table_for(position)?, position)?)
}

/// Copies `found` into the buffers of `list`, which is not null.
unsafe fn fill(list: *mut MoveList, found: &[lookup::Move]) -> Result<(), Failure> {
    // SAFETY: the caller has set these four fields. The other two are not read.
    let (moves, move_capacity, mut piles, pile_capacity) =
        unsafe { ((*list).moves, (*list).move_capacity, (*list).piles, (*list).pile_capacity) };
    if move_capacity > 0 {
        require(moves, "list->moves")?;
    }
    if pile_capacity > 0 {
        require(piles, "list->piles")?;
    }
    let (move_count, pile_count) = (found.len(), found.iter().map(|found| found.to().len()).sum());
    // SAFETY: `list` is valid for writing.
    unsafe { ((*list).move_count, (*list).pile_count) = (move_count, pile_count) };
    if move_count > move_capacity || pile_count > pile_capacity {
        let reason = format!(
            "the list needs room for {move_count} moves and {pile_count} piles, \
             and has room for {move_capacity} and {pile_capacity}"
        );
        return Err(Failure::new(BUFFER_TOO_SMALL, reason));
    }
    for (index, found) in found.iter().enumerate() {
        let to = found.to();
        let entry = Move { take: found.take(), value: found.value().into(), to: piles, to_count: to.len() };
        // SAFETY: the totals are within both capacities, and `to` is ours, so it overlaps neither
        // buffer. `piles` is null only if every `to` is empty, and copying nothing is then allowed.
        unsafe {
            moves.add(index).write(entry);
            piles.copy_from_nonoverlapping(to.as_ptr(), to.len());
            piles = piles.add(to.len());
        }
    }
    Ok(())
}
