//! `Folder`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use heapbase_lookup::{self as lookup, Position, Query};
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use crate::arguments::Given;
use crate::game::Game;
use crate::table::Table;
use crate::value::{Pickled, Value, pickled};
use crate::{arguments, error};

/// The tables in one folder. Each use notices tables that have come, gone or changed.
///
/// Without `path` it is the command's folder: HEAPBASE_DIR, or else ./tablebases, which has no
/// tables if it does not exist.
#[pyclass(frozen, module = "heapbase")]
pub struct Folder {
    latest: Mutex<Arc<lookup::Folder>>,
    /// As it was given.
    path: PathBuf,
    /// The same path, whatever the working directory has since become.
    home: PathBuf,
}

impl Folder {
    fn opened(folder: Result<lookup::Folder, lookup::Error>) -> PyResult<Self> {
        let folder = folder.map_err(error::lookup)?;
        let (path, home) = (folder.path().to_owned(), std::path::absolute(folder.path())?);
        Ok(Self { latest: Mutex::new(Arc::new(folder)), path, home })
    }

    /// The folder, read again if it `has_changed`.
    fn current(&self, has_changed: impl FnOnce(&lookup::Folder) -> bool) -> PyResult<Arc<lookup::Folder>> {
        // Making an exception runs Python, which must not happen under the lock.
        let current = || {
            let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
            if has_changed(&latest) {
                *latest = Arc::new(latest.reload()?);
            }
            Ok(latest.clone())
        };
        current().map_err(error::lookup)
    }

    fn table_for(&self, game: &Bound<'_, PyAny>, query: &Query, position: &Position) -> PyResult<Table> {
        let folder = self.current(|folder| folder.changed_for(query))?;
        let found = folder.find_at(query, position).map_err(error::lookup)?;
        let index = folder.tables().take_while(|&table| !std::ptr::eq(table, found)).count();
        match (Game::unless_named(game)?.filter(Game::is_function), found.path().and_then(Path::file_name)) {
            (Some(game), Some(name)) => Table::new(self.home.join(name), Some(&game)),
            _ => Ok(Table::in_folder(&folder, &self.home, index)),
        }
    }
}

#[pyfunction(name = "_folder")]
pub fn unpickle_folder(path: PathBuf) -> PyResult<Folder> {
    Folder::opened(lookup::Folder::open_or_empty(&path))
}

#[pymethods]
impl Folder {
    #[new]
    #[pyo3(signature = (path=None))]
    fn new(path: Option<PathBuf>) -> PyResult<Self> {
        Self::opened(match path {
            Some(path) => lookup::Folder::open(path),
            None => lookup::Folder::open_or_empty(&lookup::Folder::default_path()),
        })
    }

    /// The folder's path.
    #[getter]
    fn path(&self) -> &Path {
        &self.path
    }

    /// The tables, by game, and within a game in the order in which they are tried.
    #[getter]
    fn tables(&self) -> PyResult<Vec<Table>> {
        let folder = self.current(lookup::Folder::changed)?;
        Ok((0..folder.tables().len()).map(|index| Table::in_folder(&folder, &self.home, index)).collect())
    }

    /// The error of each .hbt file that could not be opened.
    #[getter]
    fn skipped(&self, py: Python<'_>) -> PyResult<Vec<Py<PyBaseException>>> {
        let folder = self.current(lookup::Folder::changed)?;
        Ok(folder.skipped().iter().map(|fault| error::lookup(fault.clone()).into_value(py)).collect())
    }

    /// The smallest table of `game` that holds `position`, and so all that is reachable from it.
    ///
    /// `game` is a name, a rule file's path or a `Game`.
    /// Without `play` it is the game's default play. Without `metric` any will do: margin is
    /// preferred, then remoteness, then Grundy values. If there is no such table, NotCoveredError
    /// has the command that generates one. `set`, `state` and `turn` are as in `solve`.
    #[pyo3(signature = (game, position, *, play=None, metric=None, set=None, state=None, turn=None))]
    #[allow(clippy::too_many_arguments)]
    fn find(
        &self,
        game: &Bound<'_, PyAny>,
        position: &Bound<'_, PyAny>,
        play: Option<&str>,
        metric: Option<&str>,
        set: Given,
        state: Given,
        turn: Option<&str>,
    ) -> PyResult<Table> {
        self.table_for(
            game,
            &query(game, set, play, metric)?,
            &arguments::position(position, None, state, turn)?,
        )
    }

    /// The value of `position`, from the table that `find` gives.
    #[pyo3(signature = (game, position, *, play=None, metric=None, set=None, state=None, turn=None))]
    #[allow(clippy::too_many_arguments)]
    fn probe(
        &self,
        game: &Bound<'_, PyAny>,
        position: &Bound<'_, PyAny>,
        play: Option<&str>,
        metric: Option<&str>,
        set: Given,
        state: Given,
        turn: Option<&str>,
    ) -> PyResult<Value> {
        let position = arguments::position(position, None, state, turn)?;
        self.table_for(game, &query(game, set, play, metric)?, &position)?.value(&position)
    }

    /// Pickles as its full path, and is opened afresh.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Pickled<'py, (&Path,)>> {
        pickled(py, "_folder", (&self.home,))
    }

    fn _repr_html_<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().import("heapbase._notebook")?.call_method1("folder", (slf,))
    }

    fn __repr__(&self) -> PyResult<String> {
        let folder = self.current(lookup::Folder::changed)?;
        let tables = folder.tables().len();
        let skipped = match folder.skipped().len() {
            0 => String::new(),
            files => format!(", {files} skipped"),
        };
        let plural = if tables == 1 { "" } else { "s" };
        Ok(format!("<Folder {}, {tables} table{plural}{skipped}>", self.path.display()))
    }
}

fn query(game: &Bound<'_, PyAny>, set: Given, play: Option<&str>, metric: Option<&str>) -> PyResult<Query> {
    let query = match Game::unless_named(game)? {
        Some(own) => {
            let own = own.with(set)?;
            let query = Query::of(&own.rules(false, None)).unwrap_or_else(|| Query::new(&own.name()));
            game.extract::<PathBuf>().into_iter().fold(query, Query::file)
        }
        None if !arguments::named_numbers("set", set)?.is_empty() => {
            return Err(error::invalid_request(
                "set= needs the game's rules: give a rule file's path, or a Game",
            ));
        }
        None => Query::new(game.extract()?),
    };
    let query = arguments::term(play)?.into_iter().fold(query, Query::play);
    Ok(arguments::term(metric)?.into_iter().fold(query, Query::metric))
}
