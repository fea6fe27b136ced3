//! What already has the table's name, and whether it may be replaced.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use heapbase_core::game::Origin;
use heapbase_lookup::ErrorKind;
use heapbase_lookup::internal::{Header, Likeness, MAX_HEADER_BYTES, Unreadable};

use super::checkpoint::{Checkpoint, with_suffix};
use super::partial::is_being_replaced;
use crate::event::Observer;
use crate::{Error, Table};

/// What has the table's name, unless that is something else altogether.
pub enum Existing {
    /// No file, or one that the run being resumed was allowed to replace.
    Nothing,
    /// The table that was asked for.
    Intact,
    /// That table, but damaged or of less use than a new one, as the text says.
    Replaceable(&'static str),
    /// The table of a program's game that may have been edited since, as the text says.
    Unvouched(&'static str),
    /// The same request, for other rules that have the game's name.
    OtherRules(Box<Header>),
}

/// Not even `force` renames a table over a folder or a device.
pub fn refuse_special_file(path: &Path) -> Result<(), Error> {
    let named_as_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
    if named_as_folder || path.file_name().is_none() || path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Error::invalid(format!(
            "a table needs the name of a regular file, and {path:?} is not one"
        )));
    }
    Ok(())
}

/// Whether two headers ask for the same positions, play and metric under one game's name, whatever its rules.
fn is_same_request(a: &Header, b: &Header) -> bool {
    request(a) == request(b) && a.game.built_in == b.game.built_in
}

/// `nim 3x30 misere margin`.
fn request(header: &Header) -> String {
    format!("{} {} {} {}", header.game.label(), header.extent(), header.encoding.play, header.encoding.metric)
}

/// The error for a file that holds the `found` table, which has the game's name but other rules.
pub fn of_other_rules(path: &Path, found: &Header) -> Error {
    let reason = format!("holds a table of other rules that are also named {}", found.game.label());
    Error::Occupied { path: path.to_owned(), reason }
}

/// Fails with [`Error::Occupied`] if an interrupted run of another request or game was to write `path`, and can
/// be carried on.
pub fn refuse_other_run(path: &Path, wanted: &Header) -> Result<(), Error> {
    let partial = with_suffix(path, ".partial");
    let saved = Checkpoint::load(&with_suffix(path, ".checkpoint")).ok().flatten();
    let Some(saved) = saved.filter(|_| partial.exists()) else { return Ok(()) };
    let Some(other) = Header::decode(&saved.header).ok().filter(|other| other.game.is_recognisable()) else {
        return Ok(());
    };
    let what = match other.likeness(wanted) {
        _ if !is_same_request(&other, wanted) => format!("another table, {}", request(&other)),
        Likeness::Same => return Ok(()),
        Likeness::Different => format!("other rules that are also named {}", other.game.label()),
        Likeness::Unknown => format!("a version of {}, and this request gives none", other.game.label()),
    };
    let percent = 100.0 * saved.mark.solved as f64 / other.layout.positions as f64;
    let reason = format!(
        "is an interrupted run of {what}, with {percent:.1}% solved; it is kept, and its own request carries on from there"
    );
    Err(Error::Occupied { path: partial, reason })
}

/// Looks at the file at `path`. Fails with [`Error::Occupied`] unless that is a table of the `wanted` request.
pub fn inspect(path: &Path, wanted: &Header, observer: &mut Observer) -> Result<Existing, Error> {
    if is_being_replaced(path, wanted) {
        return Ok(Existing::Nothing);
    }
    let mut start = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_HEADER_BYTES as u64).read_to_end(&mut start)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Existing::Nothing),
        read => read.map_err(Error::io("read", path))?,
    };
    let occupied = |reason: String| Err(Error::Occupied { path: path.to_owned(), reason });
    let found = match Header::decode(&start) {
        Ok(found) => found,
        Err(Unreadable::Damaged(Some(found))) => *found,
        Err(Unreadable::Damaged(None)) if wanted.encode().starts_with(&start) => {
            return Ok(Existing::Replaceable(if start.is_empty() { "is empty" } else { "is cut short" }));
        }
        Err(Unreadable::Damaged(None)) => return occupied("is too damaged to tell what it was".to_owned()),
        Err(Unreadable::NotATable) => return occupied("is not a heapbase table".to_owned()),
        Err(Unreadable::Unsupported(what)) => return occupied(what),
    };
    // A program states these itself. For any other game the flags come from an analysis, which may have improved.
    let stated = |header: &Header| (header.game.default_play, header.game.splits, header.game.heapwise);
    match found.likeness(wanted) {
        _ if !is_same_request(&found, wanted) => {
            occupied(format!("holds another table, {}", request(&found)))
        }
        Likeness::Different => Ok(Existing::OtherRules(Box::new(found))),
        Likeness::Unknown => {
            Ok(Existing::Unvouched("only a matching version shows that a game's moves are unchanged"))
        }
        Likeness::Same if found.game.origin() == Origin::Program && stated(&found) != stated(wanted) => {
            Ok(Existing::Unvouched("the game has been edited under the same version"))
        }
        Likeness::Same if wanted.answers_sums() && !found.answers_sums() => {
            Ok(Existing::Replaceable("was made when its single heaps were not known to answer sums"))
        }
        Likeness::Same => read_through(path, observer),
    }
}

/// Whether the file at `path`, which has the header that was asked for, is intact.
fn read_through(path: &Path, observer: &mut Observer) -> Result<Existing, Error> {
    let damaged = Ok(Existing::Replaceable("is damaged"));
    let table = match Table::open(path) {
        Ok(table) => table,
        Err(error) => {
            return error.io_kind().map_or(damaged, |kind| Err(Error::io("read", path)(kind.into())));
        }
    };
    match observer.check(&table) {
        Err(Error::Lookup(error)) if error.kind() == ErrorKind::Damaged => damaged,
        checked => checked.map(|()| Existing::Intact),
    }
}

/// Whether the file at `path`, a table of the same request as `table`, can be read and has every value of `table`.
pub fn has_same_values(path: &Path, table: &Table) -> bool {
    Table::open(path).and_then(|other| table.contradicts(&other, u64::MAX)).is_ok_and(|differs| !differs)
}
