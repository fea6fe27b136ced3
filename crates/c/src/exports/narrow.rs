//! The questions about piles of 32 bits.

use std::ffi::c_char;

use heapbase_lookup::{self as lookup, ErrorKind, Table};

use super::pointers::{array, handle, report, require, require_buffer};
use crate::handle::Handle;
use crate::status::{BUFFER_TOO_SMALL, Failure, NEEDS_WIDE, UNBOUNDED};
use crate::types::{Move, MoveList, Value};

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
            value.write(ask(source, piles, count, Table::probe)?.try_into()?);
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
            require_buffer(digits, size.read(), "digits")?;
            let info = ask(source, piles, count, |table, _| Ok(table.info()))?;
            if info.is_unbounded() {
                return Err(Failure::new(UNBOUNDED, format!("the positions of {info} have no end")));
            }
            let text = format!("{}\0", info.exact_positions());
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

/// Puts `question` to the table that holds the position.
unsafe fn ask<'a, T>(
    source: *const Handle,
    piles: *const u32,
    count: usize,
    question: impl FnOnce(&'a Table, &[u32]) -> Result<T, lookup::Error>,
) -> Result<T, Failure> {
    // SAFETY: both pointers are passed on under the module's contract.
    let (source, position) = unsafe { (handle(source)?, array(piles, count, "piles")?) };
    question(source.table_for(position)?, position).map_err(|error| match error.kind() {
        // The table is open, so what is unsupported is the narrow form of a move.
        ErrorKind::Unsupported => Failure::new(NEEDS_WIDE, error.to_string()),
        _ => error.into(),
    })
}

/// Copies `found` into the buffers of `list`, which is not null.
unsafe fn fill(list: *mut MoveList, found: &[lookup::Move]) -> Result<(), Failure> {
    // SAFETY: the caller has set these four fields. The other two are not read.
    let (moves, move_capacity, mut piles, pile_capacity) =
        unsafe { ((*list).moves, (*list).move_capacity, (*list).piles, (*list).pile_capacity) };
    require_buffer(moves, move_capacity, "list->moves")?;
    require_buffer(piles, pile_capacity, "list->piles")?;
    let values = found.iter().map(|found| found.value().try_into()).collect::<Result<Vec<Value>, _>>()?;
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
    for (index, (found, value)) in found.iter().zip(values).enumerate() {
        let to = found.to();
        let entry = Move { take: found.take(), value, to: piles, to_count: to.len() };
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
