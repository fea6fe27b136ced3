//! A game whose moves are a Python function.

use std::cell::Cell;
use std::sync::Arc;

use heapbase_core::game::{Child, ChildSink, Fault, Mover};
use heapbase_core::text::{narrowed, spaced, wide_total, widened};
use heapbase_core::{Game, Metric, Order, Outcome, Play, Side, Sink};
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
        if self.play == Play::Score { Metric::Lead } else { Metric::Grundy }
    }

    fn splits(&self) -> bool {
        self.splits
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        _ = self.try_moves(position, sink);
    }

    fn try_moves(&self, position: &[u32], sink: &mut Sink) -> Result<(), Fault> {
        for child in self.children(widened(position))? {
            let too_large =
                || Fault::new(format!("a move leaves {}, which only a search can hold", spaced(&child)));
            sink(&narrowed(&child).ok_or_else(too_large)?);
        }
        Ok(())
    }

    fn own_mover(&self) -> Option<Box<dyn Mover + '_>> {
        Some(Box::new(self))
    }
}

impl Mover for &Function {
    fn expand(
        &mut self,
        piles: &[i64],
        _: &[i64],
        _: Side,
        sink: &mut ChildSink,
    ) -> Result<Option<Outcome>, Fault> {
        let counters = wide_total(piles);
        _ = self.children(piles.to_vec())?.iter().try_for_each(|child| {
            let score = (counters - wide_total(child)).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
            sink(Child { piles: child, state: &[], score })
        });
        Ok(None)
    }
}

impl Function {
    /// Calls the function, on the thread where it must run.
    fn children(&self, position: Vec<i64>) -> Result<Vec<Vec<i64>>, Fault> {
        let (moves, order) = (self.moves.clone(), self.order);
        let call = move |py: Python<'_>| children(moves.bind(py), &position, order);
        let children = match &self.caller {
            Some(caller) => caller.call(call),
            None => {
                raised().and_then(|()| Python::attach(call)).map_err(|error| RAISED.set(Some(error))).ok()
            }
        };
        children.ok_or_else(|| Fault::new("the function raised an exception".to_owned()))
    }
}

fn children(moves: &Bound<'_, PyAny>, position: &[i64], order: Order) -> PyResult<Vec<Vec<i64>>> {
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
        children.push(arguments::piles(&child, Some(order)).map_err(|fault| {
            match error::is_ours(py, &fault) {
                true => {
                    let is_tuple =
                        arguments::piles(&child, None).is_ok_and(|piles| piles.iter().any(|&pile| pile < 0));
                    let advice = if is_tuple {
                        "; if such numbers are meant, make the Game with order=\"tuple\""
                    } else {
                        ""
                    };
                    let message =
                        format!("moves({position}) gave a child in which {}{advice}", fault.value(py));
                    error::with_code("broken_rules", message)
                }
                false => fault,
            }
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
