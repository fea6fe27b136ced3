//! Runs the engine, and passes its steps on to Python.

use std::ops::ControlFlow;
use std::sync::Arc;

use heapbase_engine::{Error, Event};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBool;

use crate::arguments::Given;
use crate::caller::{self, Caller};
use crate::error;

/// Work that is not counted in positions is reported in this many steps.
const STEPS: u64 = 1000;

pub type Observer<'a> = &'a mut dyn FnMut(Event<'_>) -> ControlFlow<()>;

/// Runs `work`, and reports to the argument `progress`. A line of progress starts with `label`.
pub fn run<T: Send>(
    py: Python<'_>,
    progress: Given,
    label: String,
    work: impl FnOnce(&Caller, Observer) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let display = match progress.filter(|progress| !progress.is_callable()) {
        Some(shown) if !shown.is_instance_of::<PyBool>() => {
            return Err(PyTypeError::new_err(
                "progress is True, False, None or a function of (solved, positions)",
            ));
        }
        Some(shown) if shown.is_truthy()? => {
            Some(py.import("heapbase._progress")?.call_method1("Display", (label,))?)
        }
        _ => None,
    };
    let function = display.as_ref().or(progress.filter(|progress| progress.is_callable()));
    let function = function.map(|function| Arc::new(function.clone().unbind()));
    let mut watcher = Watcher { function, displayed: display.is_some(), positions: 0, waited: false };
    let ran = caller::run(py, |caller| {
        work(caller, &mut |event| {
            watcher.tell(caller, event);
            caller.go_on()
        })
    });
    let finished = matches!(ran, Ok((Ok(_), None)));
    let closed = display.map(|display| display.call_method1("close", (finished,))).transpose();
    match ran? {
        (Ok(result), None) => closed.map(|_| result),
        // The checkpoint could not be saved, which matters more.
        (Err(fault @ Error::Io { .. }), cause) | (Err(fault), cause @ None) => {
            let exception = error::engine(fault);
            exception.set_cause(py, cause);
            Err(exception)
        }
        // A run that is stopped at its last step still finishes, and the exception still stands.
        (_, Some(exception)) => Err(exception),
    }
}

struct Watcher {
    function: Option<Arc<Py<PyAny>>>,
    /// Whether the function is our own display, which also takes the name of a task.
    displayed: bool,
    positions: u64,
    waited: bool,
}

impl Watcher {
    fn tell(&mut self, caller: &Caller, event: Event<'_>) {
        let warn = |text: &str| {
            let text = text.to_owned();
            caller.call(move |py| error::warn(py, &text));
        };
        let (done, all, task) = match event {
            Event::Waiting if !std::mem::replace(&mut self.waited, true) => {
                return warn("another run is generating this table; waiting for it");
            }
            Event::Discarded { reason: text, .. } | Event::Notice { text, .. } => return warn(text),
            Event::Status { text, .. } if self.displayed => {
                let (display, text) = (self.function.clone(), text.to_owned());
                caller.call(move |py| {
                    display.map(|display| display.call_method1(py, "status", (text,))).transpose()
                });
                return;
            }
            // The work has no known length. The function still hears of it, and so can stop it.
            Event::Status { .. } => (0, 1, None),
            Event::Started { positions, .. } => return self.positions = positions,
            Event::Resumed { solved, .. } => (solved, self.positions, None),
            Event::Progress { solved, positions, .. } => (solved, positions, None),
            Event::Working { task, share, .. } => {
                ((share * STEPS as f64) as u64, STEPS, self.displayed.then(|| task.to_owned()))
            }
            _ => return,
        };
        let Some(function) = self.function.clone() else { return };
        caller.call(move |py| match task {
            Some(task) => function.call1(py, (done, all, task)).map(drop),
            None => function.call1(py, (done, all)).map(drop),
        });
    }
}
