//! What a `heapbase_source` holds.

use std::ffi::CStr;
use std::path::Path;

use heapbase_lookup::{Error, Folder, Query, Table};

use crate::status::{Failure, INVALID_REQUEST};
use crate::types;

/// `heapbase_source`.
pub enum Handle {
    File(Box<Table>),
    Game(Box<Folder>, Box<Query>),
}

// The header promises that threads may share a source.
const _: fn(&Handle) -> &(dyn Send + Sync) = |source| source;

impl Handle {
    pub fn table(path: &CStr) -> Result<Self, Failure> {
        Ok(Self::File(Box::new(Table::open(as_path(path)?)?)))
    }

    pub fn folder(path: &CStr, game: &CStr, play: i32, metric: i32) -> Result<Self, Failure> {
        let query = Query::new(as_text(game, "game")?);
        let query = types::play(play)?.into_iter().fold(query, Query::play);
        let query = types::metric(metric)?.into_iter().fold(query, Query::metric);
        let folder = Folder::open(as_path(path)?)?;
        folder.check_name(&query)?;
        Ok(Self::Game(Box::new(folder), Box::new(query)))
    }

    /// Fails if one of the open files has been cut or written over. Otherwise it says whether opening the source
    /// again would find anything new.
    pub fn changed(&self) -> Result<bool, Error> {
        match self {
            Self::File(table) => table.check_unchanged().map(|()| table.changed()),
            Self::Game(folder, query) => folder
                .matching(query)
                .try_for_each(Table::check_unchanged)
                .map(|()| folder.changed_for(query)),
        }
    }

    /// The table to ask about `position`.
    pub fn table_for(&self, position: &[u32]) -> Result<&Table, Error> {
        match self {
            Self::File(table) => Ok(table),
            Self::Game(folder, query) => folder.find(query, position),
        }
    }
}

fn as_text<'a>(text: &'a CStr, argument: &str) -> Result<&'a str, Failure> {
    text.to_str().map_err(|_| Failure::new(INVALID_REQUEST, format!("`{argument}` is not UTF-8")))
}

#[cfg(unix)]
fn as_path(path: &CStr) -> Result<&Path, Failure> {
    use std::os::unix::ffi::OsStrExt;
    Ok(std::ffi::OsStr::from_bytes(path.to_bytes()).as_ref())
}

#[cfg(not(unix))]
fn as_path(path: &CStr) -> Result<&Path, Failure> {
    as_text(path, "path").map(Path::new)
}
