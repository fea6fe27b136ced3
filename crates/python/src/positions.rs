//! Iterating over a table, which stays open meanwhile.

use std::borrow::Borrow;
use std::sync::Arc;

use heapbase_lookup as lookup;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::error;
use crate::value::{Value, position_object};

/// A table that stays open for as long as any Python object needs it.
#[derive(Clone)]
pub enum Shared {
    Alone(Arc<lookup::Table>),
    InFolder(Arc<lookup::Folder>, usize),
}

impl Borrow<lookup::Table> for Shared {
    #[inline]
    fn borrow(&self) -> &lookup::Table {
        match self {
            Self::Alone(table) => table,
            Self::InFolder(folder, index) => {
                folder.tables().nth(*index).expect("the index came from this folder, which never changes")
            }
        }
    }
}

/// An iterator over a table's (position, value) pairs.
#[pyclass(module = "heapbase")]
pub struct Positions(lookup::WidePositions<Shared>, lookup::Play);

impl Positions {
    pub fn new(table: Shared, filter: lookup::Filter) -> Self {
        let play = Borrow::<lookup::Table>::borrow(&table).info().play();
        Self(lookup::WidePositions::new(table, filter), play)
    }
}

#[pymethods]
impl Positions {
    fn __iter__(slf: PyRef<'_, Self>) -> PyRef<'_, Self> {
        slf
    }

    fn __bool__(&self) -> PyResult<bool> {
        Err(PyTypeError::new_err("an iterator is neither true nor false: test table.count(...)"))
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<(Bound<'py, PyAny>, Value)>> {
        // `list(table)` runs no bytecode, and so would never see Ctrl-C.
        py.check_signals()?;
        let next = self.0.next().transpose().map_err(error::lookup)?;
        next.map(|(position, value)| Ok((position_object(py, &position)?, Value::new(value, self.1))))
            .transpose()
    }
}
