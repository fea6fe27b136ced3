//! `Folder`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use heapbase_lookup::{self as lookup, Query};
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use crate::table::{Shared, Table};
use crate::value::Value;
use crate::{arguments, error};

/// The tables in one folder, as they were when it was opened.
///
/// Without `path` it is the command's folder: HEAPBASE_DIR, or else ./tablebases, which has no
/// tables if it does not exist.
#[pyclass(frozen, module = "heapbase")]
pub struct Folder(Arc<lookup::Folder>);

#[pymethods]
impl Folder {
    #[new]
    #[pyo3(signature = (path=None))]
    fn new(path: Option<PathBuf>) -> PyResult<Self> {
        let folder = match path {
            Some(path) => lookup::Folder::open(path),
            None => lookup::Folder::open_or_empty(&lookup::Folder::default_path()),
        };
        Ok(Self(Arc::new(folder.map_err(error::lookup)?)))
    }

    /// The folder's path.
    #[getter]
    fn path(&self) -> &Path {
        self.0.path()
    }

    /// The tables, by game, and within a game in the order in which they are tried.
    #[getter]
    fn tables(&self) -> Vec<Table> {
        (0..self.0.tables().len()).map(|index| Table(Shared::InFolder(self.0.clone(), index))).collect()
    }

    /// The error of each .hbt file that could not be opened.
    #[getter]
    fn skipped(&self, py: Python<'_>) -> Vec<Py<PyBaseException>> {
        self.0.skipped().iter().map(|fault| error::lookup(fault.clone()).into_value(py)).collect()
    }

    /// The smallest table of `game` that holds `position`, and so all that is reachable from it.
    ///
    /// Without `play` it is the game's default play. Without `metric` any will do: margin is
    /// preferred, then remoteness, then Grundy values. If there is no such table, NotCoveredError
    /// has the command that generates one.
    #[pyo3(signature = (game, position, *, play=None, metric=None))]
    fn find(
        &self,
        game: &str,
        position: &Bound<'_, PyAny>,
        play: Option<&str>,
        metric: Option<&str>,
    ) -> PyResult<Table> {
        let found = self.0.find(&query(game, play, metric)?, &arguments::position(position)?);
        let found = found.map_err(error::lookup)?;
        let index = self.0.tables().take_while(|&table| !std::ptr::eq(table, found)).count();
        Ok(Table(Shared::InFolder(self.0.clone(), index)))
    }

    /// The value of `position`, from the table that `find` gives.
    #[pyo3(signature = (game, position, *, play=None, metric=None))]
    fn probe(
        &self,
        game: &str,
        position: &Bound<'_, PyAny>,
        play: Option<&str>,
        metric: Option<&str>,
    ) -> PyResult<Value> {
        let value = self.0.probe(&query(game, play, metric)?, &arguments::position(position)?);
        value.map(Value).map_err(error::lookup)
    }

    fn __repr__(&self) -> String {
        let tables = self.0.tables().len();
        let skipped = match self.0.skipped().len() {
            0 => String::new(),
            files => format!(", {files} skipped"),
        };
        let plural = if tables == 1 { "" } else { "s" };
        format!("<Folder {}, {tables} table{plural}{skipped}>", self.0.path().display())
    }
}

fn query(game: &str, play: Option<&str>, metric: Option<&str>) -> PyResult<Query> {
    let query = arguments::term(play)?.into_iter().fold(Query::new(game), Query::play);
    Ok(arguments::term(metric)?.into_iter().fold(query, Query::metric))
}
