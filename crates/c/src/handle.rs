//! What a `heapbase_source` holds.

use std::ffi::{CStr, CString};
use std::path::Path;
use std::ptr;

use heapbase_lookup::{Error, Folder, Position, Query, Table};

use crate::status::{Failure, INVALID_REQUEST};
use crate::types;

/// `heapbase_source`.
pub enum Handle {
    File(Box<Table>, Texts),
    /// With the texts of each table that the query allows, in order.
    Game(Box<Folder>, Box<Query>, Vec<Texts>),
}

/// The texts about one table that answers point to, which last as long as the source.
pub struct Texts {
    pub game: CString,
    pub extent: CString,
    /// The names of the state, in the game's order.
    pub state: Vec<CString>,
}

impl Texts {
    fn of(table: &Table) -> Self {
        let for_c = |text: &str| CString::new(text).unwrap_or_default();
        let state = table.game().map(|game| game.features().state).unwrap_or_default();
        Self {
            game: for_c(table.info().game()),
            extent: for_c(&table.info().extent()),
            state: state.iter().map(|name| for_c(name)).collect(),
        }
    }
}

// The header promises that threads may share a source.
const _: fn(&Handle) -> &(dyn Send + Sync) = |source| source;

impl Handle {
    pub fn table(path: &CStr) -> Result<Self, Failure> {
        let table = Table::open(as_path(path)?)?;
        let texts = Texts::of(&table);
        Ok(Self::File(Box::new(table), texts))
    }

    pub fn folder(path: &CStr, game: &CStr, play: i32, metric: i32) -> Result<Self, Failure> {
        let query = Query::new(as_text(game, "game")?);
        let query = types::play(play)?.into_iter().fold(query, Query::play);
        let query = types::metric(metric)?.into_iter().fold(query, Query::metric);
        let folder = Folder::open(as_path(path)?)?;
        folder.check_name(&query)?;
        let texts = folder.matching(&query).map(Texts::of).collect();
        Ok(Self::Game(Box::new(folder), Box::new(query), texts))
    }

    /// Fails if one of the open files has been cut or written over. Otherwise it says whether opening the source
    /// again would find anything new.
    pub fn changed(&self) -> Result<bool, Error> {
        match self {
            Self::File(table, _) => table.check_unchanged().map(|()| table.changed()),
            Self::Game(folder, query, _) => folder
                .matching(query)
                .try_for_each(Table::check_unchanged)
                .map(|()| folder.changed_for(query)),
        }
    }

    /// The table to ask about `position`.
    pub fn table_for(&self, position: &[u32]) -> Result<&Table, Error> {
        match self {
            Self::File(table, _) => Ok(table),
            Self::Game(folder, query, _) => folder.find(query, position),
        }
    }

    /// The table to ask about a wide `position`, and that table's texts.
    pub fn table_at(&self, position: &Position) -> Result<(&Table, &Texts), Error> {
        match self {
            Self::File(table, texts) => Ok((table, texts)),
            Self::Game(folder, query, texts) => {
                let found = folder.find_at(query, position)?;
                Ok((
                    found,
                    &texts[folder.matching(query).take_while(|&table| !ptr::eq(table, found)).count()],
                ))
            }
        }
    }
}

pub fn as_text<'a>(text: &'a CStr, argument: &str) -> Result<&'a str, Failure> {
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
