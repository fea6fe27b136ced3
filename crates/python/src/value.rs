//! `Value` and `Move`.

use std::hash::{Hash, Hasher};

use heapbase_lookup::{self as lookup, Outcome, Play, Position, WideMove};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use crate::{arguments, error};

/// What a table says about one position.
///
/// Of `margin`, `remoteness`, `grundy` and `lead`, those that the table does not store are None.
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
        let amount = self.value.number().map(|amount| format!(", {label}={amount}"));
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
    /// "win", "loss" or "draw", for the player to move.
    #[getter]
    fn outcome(&self) -> &'static str {
        self.value.outcome().name()
    }

    /// Whether the player to move wins.
    #[getter]
    fn win(&self) -> bool {
        self.value.outcome() == Outcome::Win
    }

    /// Whether neither player wins: play goes on for ever, or the scores are level.
    #[getter]
    fn draw(&self) -> bool {
        self.value.outcome() == Outcome::Draw
    }

    /// The counters that the winner picks up from here on.
    #[getter]
    fn margin(&self) -> Option<u64> {
        self.value.margin()
    }

    /// The moves left, the winner hurrying and the loser delaying. A draw has none.
    #[getter]
    fn remoteness(&self) -> Option<u64> {
        self.value.remoteness()
    }

    /// The Grundy value. Under misère play it is the misère Grundy value, which does not add by xor.
    #[getter]
    fn grundy(&self) -> Option<u64> {
        self.value.grundy()
    }

    /// The points that the player to move scores from here on, less the opponent's.
    #[getter]
    fn lead(&self) -> Option<i64> {
        self.value.lead()
    }

    fn __bool__(&self) -> PyResult<bool> {
        Err(PyTypeError::new_err("a value is neither true nor false: test value.win, or `is not None`"))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Pickled<'py, ([&'static str; 3], i64)>> {
        let names = [self.value.outcome().name(), self.value.metric().name(), self.play.name()];
        pickled(py, "_value", (names, self.value.number().unwrap_or(0)))
    }

    fn __repr__(&self) -> String {
        format!("Value({})", self.fields())
    }
}

/// A move, and what it is worth to the player who makes it.
///
/// Of `margin`, `remoteness`, `grundy` and `lead`, those that the table does not store are None.
#[pyclass(frozen, eq, hash, from_py_object, module = "heapbase")]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Move {
    /// Negative if the move adds counters.
    take: i128,
    to: Position,
    score: Option<i64>,
    worth: Value,
}

impl Move {
    pub fn of(made: &WideMove, play: Play) -> Self {
        let score = (play == Play::Score).then(|| made.score());
        Self { take: made.step().take, to: made.to().clone(), score, worth: Value::new(made.value(), play) }
    }

    pub fn of_narrow(made: &lookup::Move, play: Play) -> Self {
        Self {
            take: made.take().into(),
            to: made.to().into(),
            score: None,
            worth: Value::new(made.value(), play),
        }
    }

    pub fn list(moves: &[WideMove], play: Play) -> Vec<Self> {
        moves.iter().map(|made| Self::of(made, play)).collect()
    }
}

#[pymethods]
impl Move {
    /// The counters taken, from all piles together; 0 if the move adds counters.
    #[getter]
    fn take(&self) -> i128 {
        self.take.max(0)
    }

    /// The counters that the move adds to the total; 0 if it takes counters.
    #[getter]
    fn add(&self) -> i128 {
        -self.take.min(0)
    }

    /// The points that the move scores; None unless play is for a score.
    #[getter]
    fn score(&self) -> Option<i64> {
        self.score
    }

    /// The position left, in the order given. An emptied heap stays as 0; an emptied pile leaves a row.
    /// In a game with state or sides it is a `Position`, which carries those too.
    #[getter]
    fn to<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        position_object(py, &self.to)
    }

    /// The state that the move leaves, by name. It is empty if the game has no state.
    #[getter]
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.to.state().into_py_dict(py)
    }

    /// The side that moves next, "left" or "right"; None if the game has no sides.
    #[getter]
    fn turn(&self) -> Option<&'static str> {
        self.to.turn().map(lookup::Side::name)
    }

    /// "win", "loss" or "draw", for the player who makes the move.
    #[getter]
    fn outcome(&self) -> &'static str {
        self.worth.outcome()
    }

    /// Whether the player who makes the move wins.
    #[getter]
    fn win(&self) -> bool {
        self.worth.win()
    }

    /// Whether the move leads to a draw.
    #[getter]
    fn draw(&self) -> bool {
        self.worth.draw()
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

    /// The points that the player scores from here on, with this move's, less the opponent's.
    #[getter]
    fn lead(&self) -> Option<i64> {
        self.worth.lead()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Pickled<'py, Bound<'py, PyTuple>>> {
        let parts = (self.take, self.to(py)?, self.worth, self.score);
        pickled(py, "_move", parts.into_pyobject(py)?)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let mut fields = vec![format!("take={}", self.take())];
        fields.extend((self.add() > 0).then(|| format!("add={}", self.add())));
        fields.push(format!("to={}", PyTuple::new(py, self.to.piles())?));
        if self.to.state().len() > 0 {
            fields.push(format!("state={}", self.state(py)?));
        }
        fields.extend(self.turn().map(|turn| format!("turn='{turn}'")));
        fields.extend(self.score.map(|score| format!("score={score}")));
        Ok(format!("Move({}, {})", fields.join(", "), self.worth.fields()))
    }
}

/// A tuple of the piles, which is a `Position` if there is more to `position` than piles.
pub fn position_object<'py>(py: Python<'py>, position: &Position) -> PyResult<Bound<'py, PyAny>> {
    let piles = PyTuple::new(py, position.piles())?;
    if position.is_piles_alone() {
        return Ok(piles.into_any());
    }
    let (state, turn) = (position.state().into_py_dict(py)?, position.turn().map(lookup::Side::name));
    arguments::position_class(py)?.call1((piles, state, turn))
}

/// What `pickle` stores of an object: a function that makes it, and its arguments.
pub type Pickled<'py, Arguments> = (Bound<'py, PyAny>, Arguments);

pub fn pickled<'py, A>(py: Python<'py>, function: &str, arguments: A) -> PyResult<Pickled<'py, A>> {
    Ok((py.import("heapbase._native")?.getattr(function)?, arguments))
}

#[pyfunction(name = "_value")]
pub fn unpickle_value(names: [String; 3], amount: i64) -> PyResult<Value> {
    let [outcome, metric, play] = names;
    let value =
        || Ok(Value::new(lookup::Value::wide(outcome.parse()?, metric.parse()?, amount), play.parse()?));
    value().map_err(|fault: lookup::NameError| error::invalid_request(fault))
}

#[pyfunction(name = "_move")]
#[pyo3(signature = (take, to, value, score=None))]
pub fn unpickle_move(take: i128, to: &Bound<'_, PyAny>, value: &Value, score: Option<i64>) -> PyResult<Move> {
    Ok(Move { take, to: arguments::position(to, None, None, None)?, score, worth: *value })
}
