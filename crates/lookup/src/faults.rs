//! Words the errors that tables and folders share.

use std::path::Path;

use heapbase_core::text::spaced;
use heapbase_core::{Game, Order};

use crate::error::{Error, ErrorKind};
use crate::format::header::Header;
use crate::format::identity::Identity;
use crate::format::naming;
use crate::format::record::Unreadable;

/// A damaged table whose header is known.
pub fn damaged(header: &Header, path: Option<&Path>, fault: &str) -> Error {
    let command = naming::repair_command(header, path);
    let mut reason = format!("the table is damaged: {fault}");
    if header.scope.is_some() {
        reason += "; make it again as it was made";
    } else if command.is_none() {
        reason += &format!("; generate it again with the program that defines {}", header.game.label());
    }
    Error::new(ErrorKind::Damaged, reason).at(path).mended_by(command)
}

/// A file without a usable header.
pub fn unreadable(fault: Unreadable, path: Option<&Path>) -> Error {
    let error = match fault {
        Unreadable::Damaged(Some(header)) => {
            return damaged(&header, path, "its header is cut short or altered");
        }
        Unreadable::Damaged(None) => {
            Error::new(ErrorKind::Damaged, "the table is damaged: its header is lost")
                .mended_by(path.map(naming::repair_command_from_name))
        }
        Unreadable::NotATable => {
            let named_as_table = path.filter(|path| naming::command_for_name(path).is_some());
            Error::new(ErrorKind::NotATable, "this is not a heapbase table")
                .mended_by(named_as_table.map(naming::repair_command_from_name))
        }
        Unreadable::Unsupported(what) => {
            Error::new(ErrorKind::Unsupported, format!("the table is refused: {what}"))
        }
    };
    error.at(path)
}

/// The error for `position` if it is a row that rises, and the game's rows never do.
pub fn rising<T: Ord + std::fmt::Display>(game: &Identity, position: &[T]) -> Option<Error> {
    if game.order == Order::Row
        && let Some(i) = position.windows(2).position(|pair| pair[0] < pair[1])
    {
        let reason = format!(
            "the row rises from {} to {} at pile {}: order is part of {}, whose rows never rise from left to right",
            position[i],
            position[i + 1],
            i + 2,
            game.label(),
        );
        return Some(Error::new(ErrorKind::RisingRow, reason));
    }
    None
}

/// Why `position` is no position of `game` in any box, if it is not.
pub fn illegal(game: &Identity, position: &[u32]) -> Option<Error> {
    if let Some(error) = rising(game, position) {
        return Some(error);
    }
    let most = game.built_in.as_ref()?.max_piles()?;
    let piles = position.iter().filter(|&&pile| pile > 0).count();
    let reason = || format!("{} is played with at most {most} piles, not {piles}", game.label());
    (piles > most as usize).then(|| Error::new(ErrorKind::BadPosition, reason()))
}

/// A child that was not there when the game was solved.
pub fn unsteady(game: &dyn Game, child: &[u32]) -> Error {
    let reason =
        format!("{} does not always give the same moves: that to {} is new", game.name(), abridged(child));
    Error::new(ErrorKind::WrongGame, reason)
}

/// A position, cut short if it would swamp a message.
pub fn abridged(position: &[u32]) -> String {
    match position.len() {
        ..=32 => spaced(position),
        piles => format!("{} ... ({piles} piles)", spaced(&position[..16])),
    }
}
