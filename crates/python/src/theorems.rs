//! `prove` and `quotient`, and what their tables say of themselves.

use std::path::PathBuf;

use heapbase_engine::{Prover, QuotientFinder, QuotientStop, Verdict};
use heapbase_lookup as lookup;
use heapbase_lookup::internal::kinds::automaton::Proved;
use heapbase_lookup::internal::kinds::quotient::QuotientTable;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::Given;
use crate::game::Game;
use crate::generate::check_target;
use crate::table::Table;
use crate::value::position_object;
use crate::{arguments, error, watch};

/// Finds a rule for a fixed number of `piles`, proves it for piles of every size, stores its table, and opens it.
///
/// `game` is a built-in name, the path of a rule file, or a `Game` with rules. `metric` is "outcome" or
/// "grundy". `numeration`, such as "base:2" or "fibonacci", is the only one to try. With no proof after
/// `seconds`, by default 60, it raises UnknownError and stores nothing.
///
/// `losses` is your own conjecture, a condition such as "xor(a, b, c) = 0". If it is false, RefutedError
/// has the least counterexample. If it can only be tested, UnknownError says how far it holds.
///
/// The other options are those of `generate`.
#[pyfunction]
#[pyo3(signature = (
    game, piles, *, set=None, play=None, metric=None, losses=None, numeration=None, seconds=None, memory=None,
    threads=None, folder=None, output=None, force=false, progress=None,
))]
#[allow(clippy::too_many_arguments)]
pub fn prove(
    game: &Bound<'_, PyAny>,
    piles: &Bound<'_, PyAny>,
    set: Given,
    play: Option<&str>,
    metric: Option<&str>,
    losses: Option<&str>,
    numeration: Option<&str>,
    seconds: Option<f64>,
    memory: Given,
    threads: Given,
    folder: Option<PathBuf>,
    output: Option<PathBuf>,
    force: bool,
    progress: Given,
) -> PyResult<Table> {
    let (py, game) = (game.py(), Game::from_argument(game, set)?);
    check_target("prove", &folder, &output)?;
    let piles = arguments::count("piles", Some(piles))?.unwrap_or_default();
    let (play, metric) = (arguments::term(play)?, arguments::term(metric)?);
    let (threads, memory) = (arguments::count("threads", threads)?, arguments::size("memory", memory)?);
    let verdict = watch::run(py, progress, game.name(), |caller, observer| {
        let rules = game.rules(false, Some(caller));
        let request = play.into_iter().fold(Prover::new(&*rules, piles).force(force), Prover::play);
        let request = metric.into_iter().fold(request, Prover::metric);
        let request = losses.into_iter().fold(request, Prover::losses);
        let request = numeration.into_iter().fold(request, Prover::numeration);
        let request = seconds.into_iter().fold(request, Prover::seconds);
        let request = memory.into_iter().fold(request, Prover::memory);
        let request = threads.into_iter().fold(request, Prover::threads);
        let request = folder.into_iter().fold(request, Prover::folder);
        output.into_iter().fold(request, Prover::output).run_with(observer)
    })?;
    match verdict.path() {
        Some(path) => Table::new(path.to_owned(), None),
        None => Err(no_proof(py, &verdict)?),
    }
}

/// The exception for a verdict that has no proof.
fn no_proof(py: Python<'_>, verdict: &Verdict) -> PyResult<PyErr> {
    let code = if verdict.counterexample().is_some() { "refuted" } else { "unknown" };
    let exception = error::with_code(code, verdict.reason().unwrap_or_default());
    match verdict.counterexample() {
        Some((position, outcome)) => {
            exception.value(py).setattr("counterexample", position_object(py, position)?)?;
            exception.value(py).setattr("outcome", outcome.name())?;
        }
        None => {
            exception.value(py).setattr("cause", verdict.cause())?;
            exception.value(py).setattr("tested_to", verdict.tested_to())?;
        }
    }
    Ok(exception)
}

/// Finds the misère quotient of a game whose move replaces one heap by smaller heaps, stores its table, and opens it.
///
/// The table answers any sum of heaps: of every size if a period is proved, and else up to its `height`.
/// The work ends at a proved period or at the heap `to_heap`. If it must end sooner, after `seconds` (by
/// default 60) or because the quotient looks infinite, it keeps what is proved and warns. Ctrl-C keeps
/// that too, and is then raised.
///
/// The other options are those of `generate`.
#[pyfunction]
#[pyo3(signature = (
    game, *, set=None, to_heap=None, seconds=None, memory=None, folder=None, output=None, force=false,
    progress=None,
))]
#[allow(clippy::too_many_arguments)]
pub fn quotient(
    game: &Bound<'_, PyAny>,
    set: Given,
    to_heap: Given,
    seconds: Option<f64>,
    memory: Given,
    folder: Option<PathBuf>,
    output: Option<PathBuf>,
    force: bool,
    progress: Given,
) -> PyResult<Table> {
    let (py, game) = (game.py(), Game::from_argument(game, set)?);
    check_target("quotient", &folder, &output)?;
    let (to_heap, memory) = (arguments::count("to_heap", to_heap)?, arguments::size("memory", memory)?);
    let stored = watch::run(py, progress, game.name(), |caller, observer| {
        let rules = game.rules(false, Some(caller));
        let request =
            to_heap.into_iter().fold(QuotientFinder::new(&*rules).force(force), QuotientFinder::to_heap);
        let request = seconds.into_iter().fold(request, QuotientFinder::seconds);
        let request = memory.into_iter().fold(request, QuotientFinder::memory);
        let request = folder.into_iter().fold(request, QuotientFinder::folder);
        output.into_iter().fold(request, QuotientFinder::output).run_with(observer)
    })?;
    if let Some(heap) = stored.to_heap().filter(|_| stored.stop() != QuotientStop::Reached) {
        error::warn(py, &format!("the quotient is proved only to heap {heap}: {}", stored.stop()))?;
    }
    Table::new(stored.path().to_owned(), None)
}

/// The figures of a proof or a quotient, under their names in the command's JSON.
pub fn figures<'py>(py: Python<'py>, table: &lookup::Table) -> PyResult<Option<Bound<'py, PyDict>>> {
    let figures = PyDict::new(py);
    if let Some(proved) = table.kind::<Proved>() {
        let automaton = &proved.proof().automaton;
        figures.set_item("numeration", automaton.numeration().to_string())?;
        figures.set_item("states", automaton.size())?;
    } else if let Some(quotient) = table.kind::<QuotientTable>().map(QuotientTable::figures) {
        figures.set_item("order", quotient.order)?;
        figures.set_item("p_positions", quotient.p_positions)?;
        figures.set_item("to_heap", quotient.to_heap)?;
        figures.set_item("period", quotient.period)?;
        figures.set_item("preperiod", quotient.preperiod)?;
    }
    Ok(Some(figures).filter(|figures| !figures.is_empty()))
}

/// The first heap and the length of the period that a quotient proves.
pub fn period(table: &lookup::Table) -> Option<(u32, u32)> {
    let figures = table.kind::<QuotientTable>()?.figures();
    figures.preperiod.zip(figures.period)
}

/// A proof or a quotient as text, in this `format`. It warns of what Walnut needs first.
pub fn describe(py: Python<'_>, table: &lookup::Table, format: &str) -> PyResult<String> {
    let text = match &*format.to_lowercase() {
        "text" => match table.kind::<QuotientTable>() {
            Some(quotient) => Some(quotient.text()),
            None => table.reading().map(|reading| format!("{reading}\n")),
        },
        "dot" => table.reading().map(|reading| reading.dot()),
        "walnut" => {
            let (text, advice) = table.walnut().unzip();
            advice.flatten().map_or(Ok(()), |advice| error::warn(py, &advice))?;
            text
        }
        _ => {
            return Err(error::invalid_request(format!(
                "format is \"text\", \"dot\" or \"walnut\", not {format:?}"
            )));
        }
    };
    text.ok_or_else(|| {
        error::invalid_request(format!("{} is no proof, so it has no automaton", table.info()))
    })
}
