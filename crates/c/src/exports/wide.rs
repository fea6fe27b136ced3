//! The questions about a `heapbase_position`.

use std::ffi::c_char;

use heapbase_lookup::{self as lookup, Play, PositionError, Table};

use super::pointers::{array, handle, report, require, require_buffer, text};
use crate::handle::{Handle, Texts, as_text};
use crate::status::{BUFFER_TOO_SMALL, Failure};
use crate::types::{self, Info, Position, State, WideList, WideMove, WideValue};

/// Some moves, and whether they are all that were asked for.
type Found = (Vec<lookup::WideMove>, bool);

#[unsafe(no_mangle)]
unsafe extern "C" fn heapbase_info_at(
    source: *const Handle,
    position: *const Position,
    info: *mut Info,
    message: *mut c_char,
    message_size: usize,
) -> i32 {
    // SAFETY: `info` is written only once it is known not to be null. The rest is the module's contract.
    unsafe {
        report(message, message_size, || {
            require(info, "info")?;
            let (table, texts) = match handle(source)? {
                Handle::File(table, texts) => (&**table, texts),
                folder => folder.table_at(&read(position)?)?,
            };
            info.write(Info::new(table, texts));
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn heapbase_probe_at(
    source: *const Handle,
    position: *const Position,
    value: *mut WideValue,
    message: *mut c_char,
    message_size: usize,
) -> i32 {
    // SAFETY: `value` is written only once it is known not to be null. The rest is the module's contract.
    unsafe {
        report(message, message_size, || {
            require(value, "value")?;
            let (source, position) = (handle(source)?, read(position)?);
            value.write(source.table_at(&position)?.0.probe_at(&position)?.into());
            Ok(())
        })
    }
}

/// Exports a function that answers with a list of wide moves.
macro_rules! export_list {
    ($name:ident, $question:expr) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            source: *const Handle,
            position: *const Position,
            list: *mut WideList,
            message: *mut c_char,
            message_size: usize,
        ) -> i32 {
            let question: fn(&Table, &lookup::Position) -> Result<Found, lookup::Error> = $question;
            // SAFETY: `list` is checked before `fill` gets it. `read` copies the position before `fill`
            // writes, so the two may overlap. The rest is the module's contract.
            unsafe {
                report(message, message_size, || {
                    require(list, "list")?;
                    let (source, position) = (handle(source)?, read(position)?);
                    let (table, texts) = source.table_at(&position)?;
                    fill(list, question(table, &position)?, table.info().play(), texts)
                })
            }
        }
    };
}

export_list!(heapbase_moves_at, |table, position| Ok((table.moves_at(position)?, true)));
export_list!(heapbase_winning_at, winning);
export_list!(heapbase_best_move_at, |table, position| Ok((
    Vec::from_iter(table.best_move_at(position)?),
    true
)));
export_list!(heapbase_best_line_at, |table, position| Ok((table.best_line_at(position)?, true)));

fn winning(table: &Table, position: &lookup::Position) -> Result<Found, lookup::Error> {
    /// Past this many moves, only the winning moves are looked for.
    const MOST_LISTED: usize = 100_000;
    let list = table.move_list(position, MOST_LISTED)?;
    Ok((list.winning().to_vec(), list.all_winning))
}

/// Copies the caller's position. Names of state ignore letter case, as in rule files.
unsafe fn read(position: *const Position) -> Result<lookup::Position, Failure> {
    // SAFETY: a position that is not null has all its fields set.
    let given = unsafe { position.as_ref() }.ok_or_else(|| Failure::null("position"))?;
    // SAFETY: its arrays are as long as their counts.
    let (piles, state) = unsafe {
        (
            array(given.piles, given.pile_count, "position->piles")?,
            array(given.state, given.state_count, "position->state")?,
        )
    };
    let mut position = lookup::Position::new(piles);
    for number in state {
        // SAFETY: a name that is not null ends in a NUL.
        let name = unsafe { text(number.name, "position->state[].name") }?;
        let name = as_text(name, "position->state[].name")?.to_lowercase();
        if position.state().any(|(known, _)| known == name) {
            return Err(lookup::Error::from(PositionError::new(format!("{name:?} is given twice"))).into());
        }
        position = position.with_state(name, number.value);
    }
    Ok(types::turn(given.turn)?.into_iter().fold(position, lookup::Position::with_turn))
}

/// Copies the moves into the buffers of `list`, which is not null.
unsafe fn fill(list: *mut WideList, (found, all): Found, play: Play, texts: &Texts) -> Result<(), Failure> {
    // SAFETY: the caller has set these six fields. The other four are not read.
    let ((moves, mut piles, mut state), room) = unsafe {
        (
            ((*list).moves, (*list).piles, (*list).state),
            [(*list).move_capacity, (*list).pile_capacity, (*list).state_capacity],
        )
    };
    require_buffer(moves, room[0], "list->moves")?;
    require_buffer(piles, room[1], "list->piles")?;
    require_buffer(state, room[2], "list->state")?;
    let pile_count = found.iter().map(|made| made.to().piles().len()).sum();
    let needed = [found.len(), pile_count, found.iter().map(|made| made.to().state().len()).sum()];
    // SAFETY: `list` is valid for writing.
    unsafe {
        [(*list).move_count, (*list).pile_count, (*list).state_count] = needed;
        (*list).incomplete = (!all).into();
    }
    if needed.iter().zip(room).any(|(&needed, room)| needed > room) {
        let words = |[moves, piles, state]: [usize; 3]| {
            format!("{moves} moves, {piles} piles and {state} numbers of state")
        };
        let reason = format!("the list needs room for {}, and has room for {}", words(needed), words(room));
        return Err(Failure::new(BUFFER_TOO_SMALL, reason));
    }
    for (index, made) in found.iter().enumerate() {
        let to = made.to();
        // SAFETY: the totals are within all three capacities, and `to` is ours, so it overlaps no buffer.
        // A buffer is null only if nothing goes into it.
        unsafe {
            moves.add(index).write(WideMove::new(made, play, piles, state));
            piles.copy_from_nonoverlapping(to.piles().as_ptr(), to.piles().len());
            piles = piles.add(to.piles().len());
            for (name, (_, value)) in texts.state.iter().zip(to.state()) {
                state.write(State { name: name.as_ptr(), value });
                state = state.add(1);
            }
        }
    }
    Ok(())
}
