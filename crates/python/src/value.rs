//! `Value` and `Move`.

use heapbase_lookup as lookup;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// What a table says about one position.
///
/// Of `margin`, `remoteness` and `grundy`, those that the table does not store are None.
#[pyclass(frozen, eq, hash, module = "heapbase")]
#[derive(PartialEq, Eq, Hash)]
pub struct Value(pub lookup::Value);

#[pymethods]
impl Value {
    /// "win" or "loss", for the player to move.
    #[getter]
    fn outcome(&self) -> &'static str {
        self.0.outcome().name()
    }

    /// The counters that the winner picks up from here on.
    #[getter]
    fn margin(&self) -> Option<u64> {
        self.0.margin()
    }

    /// The moves left, the winner hurrying and the loser delaying.
    #[getter]
    fn remoteness(&self) -> Option<u64> {
        self.0.remoteness()
    }

    /// The Grundy value.
    #[getter]
    fn grundy(&self) -> Option<u64> {
        self.0.grundy()
    }

    fn __repr__(&self) -> String {
        format!("Value({})", fields(self.0))
    }
}

/// A move, and what it is worth to the player who makes it.
///
/// Of `margin`, `remoteness` and `grundy`, those that the table does not store are None.
#[pyclass(frozen, eq, module = "heapbase")]
#[derive(PartialEq, Eq)]
pub struct Move(pub lookup::Move);

#[pymethods]
impl Move {
    /// The counters taken, from all piles together.
    #[getter]
    fn take(&self) -> u64 {
        self.0.take()
    }

    /// The position left, in the order given. An emptied heap stays as 0; an emptied pile leaves a row.
    #[getter]
    fn to<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.to())
    }

    /// "win" or "loss", for the player who makes the move.
    #[getter]
    fn outcome(&self) -> &'static str {
        self.0.value().outcome().name()
    }

    /// The counters that the winner picks up, with this move's if it is the winner's.
    #[getter]
    fn margin(&self) -> Option<u64> {
        self.0.value().margin()
    }

    /// The moves left, with this one.
    #[getter]
    fn remoteness(&self) -> Option<u64> {
        self.0.value().remoteness()
    }

    /// The Grundy value of the position left.
    #[getter]
    fn grundy(&self) -> Option<u64> {
        self.0.value().grundy()
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.to(py)?.hash()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Move(take={}, to={}, {})", self.0.take(), self.to(py)?, fields(self.0.value())))
    }
}

fn fields(value: lookup::Value) -> String {
    let amount = value.amount().map(|amount| format!(", {}={amount}", value.metric()));
    format!("outcome='{}'{}", value.outcome(), amount.unwrap_or_default())
}
