//! `generate`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use heapbase_engine::{Bounds, BuiltIn, Error, Event, Generator};
use heapbase_lookup::ErrorKind;
use heapbase_lookup::internal::{Identity, illegal};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBool;

use crate::table::Table;
use crate::{arguments, error};

/// Solves every position in a box, stores the table, and opens it.
///
/// `game` is "nim", "waldo", "chomp", "wythoff", "moore:K" or "subtract:A,B,...". The box is at most
/// `piles` piles of at most `height`, or the smallest that holds the position `start`.
///
/// `play` is "misere" or "normal", by default the game's own. `metric` is "margin", "outcome",
/// "remoteness" or "grundy". `threads` is by default one for each core.
///
/// The table goes to the file `output`, or under its standard name into `folder`, by default
/// HEAPBASE_DIR or else ./tablebases. An intact table that is already there is kept; `force` starts
/// afresh and replaces whatever file has the name.
///
/// `progress=True` shows a line of progress on standard error. A function is instead called with
/// (solved, positions) as the run goes, on the calling thread.
///
/// Ctrl-C, or an exception from `progress`, saves a checkpoint and is then raised. The same call
/// carries on from there.
#[pyfunction]
#[pyo3(signature = (
    game, piles=None, height=None, *, start=None, play=None, metric="margin", threads=None,
    folder=None, output=None, force=false, progress=None,
))]
#[allow(clippy::too_many_arguments)]
pub fn generate(
    py: Python<'_>,
    game: &str,
    piles: Option<&Bound<'_, PyAny>>,
    height: Option<&Bound<'_, PyAny>>,
    start: Option<&Bound<'_, PyAny>>,
    play: Option<&str>,
    metric: &str,
    threads: Option<&Bound<'_, PyAny>>,
    folder: Option<PathBuf>,
    output: Option<PathBuf>,
    force: bool,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Table> {
    let game: BuiltIn =
        game.parse().map_err(|fault| error::with_code(ErrorKind::UnknownGame.code(), fault))?;
    let bounds = match (arguments::count("piles", piles)?, arguments::count("height", height)?, start) {
        (Some(piles), Some(height), None) => Bounds::new(piles, height),
        (None, None, Some(start)) => bounds_around(&game, start)?,
        _ => return Err(PyTypeError::new_err("generate() takes either piles and height, or start")),
    };
    if folder.is_some() && output.is_some() {
        return Err(PyTypeError::new_err("generate() takes folder or output, but not both"));
    }
    let request = Generator::new(&game, bounds).force(force);
    let request = request.metric(metric.parse().map_err(error::invalid_request)?);
    let request = arguments::term(play)?.into_iter().fold(request, Generator::play);
    let request = arguments::count("threads", threads)?.into_iter().fold(request, Generator::threads);
    let request = folder.into_iter().fold(request, Generator::folder);
    let request = output.into_iter().fold(request, Generator::output);

    let path = match progress {
        None => run(py, &request, None),
        Some(function) if function.is_callable() => run(py, &request, Some(function.as_unbound())),
        Some(shown) if !shown.is_instance_of::<PyBool>() => {
            Err(PyTypeError::new_err("progress is True, False, None or a function of (solved, positions)"))
        }
        Some(shown) if shown.is_truthy()? => run_with_display(py, &request, format!("{game} {bounds}")),
        Some(_) => run(py, &request, None),
    };
    Table::new(path?)
}

fn bounds_around(game: &BuiltIn, start: &Bound<'_, PyAny>) -> PyResult<Bounds> {
    let position = arguments::position(start)?;
    illegal(&Identity::of(game), &position).map(error::lookup).map_or(Ok(Bounds::around(&position)), Err)
}

fn run_with_display(py: Python<'_>, request: &Generator<'_>, label: String) -> PyResult<PathBuf> {
    let display = py.import("heapbase._progress")?.call_method1("Display", (label,))?;
    let path = run(py, request, Some(display.as_unbound()));
    let closed = display.call_method0("close");
    path.and_then(|path| closed.map(|_| path))
}

/// Runs without the GIL, taking it at each step to look for Ctrl-C and to report.
fn run(py: Python<'_>, request: &Generator<'_>, progress: Option<&Py<PyAny>>) -> PyResult<PathBuf> {
    let mut watcher = Watcher { progress, positions: 0, waited: false };
    let mut raised = None;
    let result = py.detach(|| {
        request.run_with(|event| match Python::attach(|py| watcher.tell(py, event)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(exception) => {
                raised = Some(exception);
                ControlFlow::Break(())
            }
        })
    });
    match (result, raised) {
        // A run that is stopped at its last step still finishes, and the exception still stands.
        (Ok(_) | Err(Error::Interrupted), Some(exception)) => Err(exception),
        (Ok(generated), None) => Ok(generated.path().to_owned()),
        (Err(fault), cause) => {
            let exception = error::engine(fault);
            exception.set_cause(py, cause);
            Err(exception)
        }
    }
}

/// Passes the steps of a run on to Python.
struct Watcher<'a> {
    progress: Option<&'a Py<PyAny>>,
    positions: u64,
    waited: bool,
}

impl Watcher<'_> {
    fn tell(&mut self, py: Python<'_>, event: Event<'_>) -> PyResult<()> {
        py.check_signals()?;
        match (event, self.progress) {
            (Event::Waiting, _) if !self.waited => {
                self.waited = true;
                error::warn(py, "another run is generating this table; waiting for it")?;
            }
            (Event::Discarded { reason, .. }, _) => error::warn(py, reason)?,
            (Event::Started { positions, .. }, _) => self.positions = positions,
            (Event::Resumed { solved, .. } | Event::Progress { solved, .. }, Some(progress)) => {
                progress.call1(py, (solved, self.positions))?;
            }
            _ => {}
        }
        Ok(())
    }
}
