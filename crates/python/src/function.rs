//! A game whose moves are a Python function.

use std::cell::Cell;
use std::sync::Arc;

use heapbase_core::game::Fault;
use heapbase_core::{Game, Metric, Order, Play, Sink};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::caller::Caller;
use crate::{arguments, error};

/// The most children of one position, which stops a generator that never ends.
const MAX_CHILDREN: usize = 10_000_000;

thread_local! {
    /// What a function raised on this thread, until [`raised`] takes it.
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// Fails with the exception that a function has raised on this thread, if one has.
pub fn raised() -> PyResult<()> {
    RAISED.take().map_or(Ok(()), Err)
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub order: Order,
    pub play: Play,
    pub splits: bool,
    pub version: Option<String>,
    pub moves: Arc<Py<PyAny>>,
    /// Without one, the function runs on whichever thread asks for moves.
    pub caller: Option<Caller>,
}

impl Game for Function {
    fn name(&self) -> &str {
        &self.name
    }

    fn version(&self) -> Option<String> {
        self.version.clone()
    }

    fn order(&self) -> Order {
        self.order
    }

    fn default_play(&self) -> Play {
        self.play
    }

    fn default_metric(&self) -> Metric {
        Metric::Grundy
    }

    fn splits(&self) -> bool {
        self.splits
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        _ = self.try_moves(position, sink);
    }

    fn try_moves(&self, position: &[u32], sink: &mut Sink) -> Result<(), Fault> {
        let (moves, position) = (self.moves.clone(), position.to_vec());
        let call = move |py: Python<'_>| children(moves.bind(py), &position);
        let children = match &self.caller {
            Some(caller) => caller.call(call),
            None => {
                raised().and_then(|()| Python::attach(call)).map_err(|error| RAISED.set(Some(error))).ok()
            }
        };
        let children = children.ok_or_else(|| Fault("the function raised an exception".to_owned()))?;
        children.iter().for_each(|child| sink(child));
        Ok(())
    }
}

fn children(moves: &Bound<'_, PyAny>, position: &[u32]) -> PyResult<Vec<Vec<u32>>> {
    let (py, position) = (moves.py(), PyTuple::new(moves.py(), position)?);
    let result = moves.call1((&position,))?;
    let expected = |given: &Bound<'_, PyAny>| {
        let given = arguments::shown(given);
        PyTypeError::new_err(format!(
            "moves({position}) gave {given}, but must give positions, such as [(2, 1), ()]"
        ))
    };
    let mut children = Vec::new();
    for child in result.try_iter().map_err(|_| expected(&result))? {
        let child = child?;
        if child.is_instance_of::<PyString>() || child.try_iter().is_err() {
            return Err(expected(&child));
        }
        children.push(arguments::position(&child).map_err(|fault| match error::is_ours(py, &fault) {
            true => error::with_code(
                "broken_rules",
                format!("moves({position}) gave a child in which {}", fault.value(py)),
            ),
            false => fault,
        })?);
        if children.len() > MAX_CHILDREN {
            return Err(error::with_code(
                "too_many_moves",
                format!("moves({position}) gave over {MAX_CHILDREN} children"),
            ));
        }
    }
    Ok(children)
}
