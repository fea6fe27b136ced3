//! `Value` and `Move`.

use std::hash::{Hash, Hasher};

use heapbase_lookup::{self as lookup, Outcome, Play};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::error;

/// What a table says about one position.
///
/// Of `margin`, `remoteness` and `grundy`, those that the table does not store are None.
#[pyclass(frozen, eq, hash, subclass, module = "heapbase")]
#[derive(Clone, Copy)]
pub struct Value {
    value: lookup::Value,
    /// Only for the words that go with the value.
    play: Play,
}

impl Value {
    pub fn new(value: lookup::Value, play: Play) -> Self {
        Self { value, play }
    }

    /// The value as part of a `repr`.
    pub fn fields(self) -> String {
        let label = self.value.metric().label(self.play);
        let amount = self.value.amount().map(|amount| format!(", {label}={amount}"));
        format!("outcome='{}'{}", self.value.outcome(), amount.unwrap_or_default())
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

#[pymethods]
impl Value {
    /// "win" or "loss", for the player to move.
    #[getter]
    fn outcome(&self) -> &'static str {
        self.value.outcome().name()
    }

    /// Whether the player to move wins.
    #[getter]
    fn win(&self) -> bool {
        self.value.outcome() == Outcome::Win
    }

    /// The counters that the winner picks up from here on.
    #[getter]
    fn margin(&self) -> Option<u64> {
        self.value.margin()
    }

    /// The moves left, the winner hurrying and the loser delaying.
    #[getter]
    fn remoteness(&self) -> Option<u64> {
        self.value.remoteness()
    }

    /// The Grundy value. Under misère play it is the misère Grundy value, which does not add by xor.
    #[getter]
    fn grundy(&self) -> Option<u64> {
        self.value.grundy()
    }

    fn __bool__(&self) -> PyResult<bool> {
        Err(PyTypeError::new_err("a value is neither true nor false: test value.win, or `is not None`"))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Pickled<'py, ([&'static str; 3], u64)>> {
        let names = [self.value.outcome().name(), self.value.metric().name(), self.play.name()];
        pickled(py, "_value", (names, self.value.amount().unwrap_or(0)))
    }

    fn __repr__(&self) -> String {
        format!("Value({})", self.fields())
    }
}

/// A move, and what it is worth to the player who makes it.
///
/// Of `margin`, `remoteness` and `grundy`, those that the table does not store are None.
#[pyclass(frozen, eq, hash, from_py_object, module = "heapbase")]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Move {
    take: u64,
    to: Vec<u32>,
    worth: Value,
}

impl Move {
    pub fn of(made: &lookup::Move, play: Play) -> Self {
        Self { take: made.take(), to: made.to().to_vec(), worth: Value::new(made.value(), play) }
    }

    pub fn list(moves: &[lookup::Move], play: Play) -> Vec<Self> {
        moves.iter().map(|made| Self::of(made, play)).collect()
    }
}

#[pymethods]
impl Move {
    /// The counters taken, from all piles together.
    #[getter]
    fn take(&self) -> u64 {
        self.take
    }

    /// The position left, in the order given. An emptied heap stays as 0; an emptied pile leaves a row.
    #[getter]
    fn to<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.to)
    }

    /// "win" or "loss", for the player who makes the move.
    #[getter]
    fn outcome(&self) -> &'static str {
        self.worth.outcome()
    }

    /// Whether the player who makes the move wins.
    #[getter]
    fn win(&self) -> bool {
        self.worth.win()
    }

    /// The counters that the winner picks up, with this move's if it is the winner's.
    #[getter]
    fn margin(&self) -> Option<u64> {
        self.worth.margin()
    }

    /// The moves left, with this one.
    #[getter]
    fn remoteness(&self) -> Option<u64> {
        self.worth.remoteness()
    }

    /// The Grundy value of the position left.
    #[getter]
    fn grundy(&self) -> Option<u64> {
        self.worth.grundy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Pickled<'py, (u64, Vec<u32>, Value)>> {
        pickled(py, "_move", (self.take, self.to.clone(), self.worth))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Move(take={}, to={}, {})", self.take, self.to(py)?, self.worth.fields()))
    }
}

/// What `pickle` stores of an object: a function that makes it, and its arguments.
pub type Pickled<'py, Arguments> = (Bound<'py, PyAny>, Arguments);

pub fn pickled<'py, A>(py: Python<'py>, function: &str, arguments: A) -> PyResult<Pickled<'py, A>> {
    Ok((py.import("heapbase._native")?.getattr(function)?, arguments))
}

#[pyfunction(name = "_value")]
pub fn unpickle_value(names: [String; 3], amount: u32) -> PyResult<Value> {
    let [outcome, metric, play] = names;
    let value =
        || Ok(Value::new(lookup::Value::new(outcome.parse()?, metric.parse()?, amount), play.parse()?));
    value().map_err(|fault: lookup::NameError| error::invalid_request(fault))
}

#[pyfunction(name = "_move")]
pub fn unpickle_move(take: u64, to: Vec<u32>, value: &Value) -> Move {
    Move { take, to, worth: *value }
}
