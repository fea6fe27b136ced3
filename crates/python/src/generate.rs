//! `generate` and `compress`.

use std::path::PathBuf;

use heapbase_core::text::printable;
use heapbase_core::{Bounds, Domain, Position};
use heapbase_engine::{Compressor, Generator};
use heapbase_lookup::internal::{Identity, illegal};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arguments::Given;
use crate::game::Game;
use crate::table::Table;
use crate::{arguments, error, watch};

/// Which positions a table is to have.
enum Extent {
    Domain(Domain),
    Reachable(Position),
}

/// Refuses a call of `function` that names two places for its table.
pub fn check_target(function: &str, folder: &Option<PathBuf>, output: &Option<PathBuf>) -> PyResult<()> {
    if folder.is_some() && output.is_some() {
        return Err(PyTypeError::new_err(format!("{function}() takes folder or output, but not both")));
    }
    Ok(())
}

/// Solves every position of a domain, stores the table, and opens it.
///
/// `game` is a built-in name such as "nim", "kayles" or "subtract:1,3,4", the path of a rule file, or
/// a `Game`. The domain is one of: the box of at most `piles` piles of at most `height`; the smallest
/// box that holds the position `start`; the positions that fit `under` one; or those of at most `total`
/// counters, which `piles` and `height` may narrow; or all that is `reachable` from one position, which a
/// search finds in any game. `state` and `turn` belong to that position, and `seconds` ends the search.
///
/// `play` is "misere", "normal" or "score", and `metric` is "margin", "outcome", "remoteness", "grundy" or
/// "lead". Both are by default the game's own. `set` gives values to the parameters of the rules, as in
/// {"s": 3}. `compress` stores the table compressed. `memory` limits the run, in
/// bytes or as text such as "4 GB". `threads` is by default one for each core.
///
/// The table goes to the file `output`, or under its standard name into `folder`, by default
/// HEAPBASE_DIR or else ./tablebases. An intact table that is already there is kept, but a function's
/// only if its `version` is the same; `force` starts
/// afresh and replaces whatever file has the name.
///
/// `progress=True` shows a line of progress on standard error. A function is instead called with
/// (solved, positions) as the run goes, on the calling thread. Solving a diagram and compressing are
/// counted in thousandths, and work of unknown length reports (0, 1).
///
/// Ctrl-C, or an exception from `progress`, saves a checkpoint and is then raised. The same call
/// carries on from there.
#[pyfunction]
#[pyo3(signature = (
    game, piles=None, height=None, *, start=None, under=None, total=None, reachable=None,
    set=None, state=None, turn=None, seconds=None, play=None, metric=None,
    compress=false, memory=None, threads=None, folder=None, output=None, force=false, progress=None,
))]
#[allow(clippy::too_many_arguments)]
pub fn generate(
    game: &Bound<'_, PyAny>,
    piles: Given,
    height: Given,
    start: Given,
    under: Given,
    total: Given,
    reachable: Given,
    set: Given,
    state: Given,
    turn: Option<&str>,
    seconds: Option<f64>,
    play: Option<&str>,
    metric: Option<&str>,
    compress: bool,
    memory: Given,
    threads: Given,
    folder: Option<PathBuf>,
    output: Option<PathBuf>,
    force: bool,
    progress: Given,
) -> PyResult<Table> {
    let (py, game) = (game.py(), Game::from_argument(game, set)?);
    let (piles, height) = (arguments::count("piles", piles)?, arguments::count("height", height)?);
    let total = arguments::count("total", total)?;
    let rules = game.rules(total.is_some(), None);
    let legal = |position| {
        let piles = arguments::narrow_piles(position)?;
        illegal(&Identity::of(&rules), &piles).map(error::lookup).map_or(Ok(piles), Err)
    };
    let extent = match (piles, height, start, under, total, reachable) {
        (None, None, None, None, None, Some(position)) => {
            Extent::Reachable(arguments::position(position, Some(rules.order()), state, turn)?)
        }
        _ if state.is_some() || turn.is_some() => {
            return Err(PyTypeError::new_err("generate() takes state and turn only with reachable"));
        }
        (Some(piles), Some(height), None, None, None, None) => {
            Extent::Domain(Bounds::new(piles, height).into())
        }
        (None, None, Some(start), None, None, None) => {
            Extent::Domain(Domain::holding(&legal(start)?, rules.order(), false))
        }
        (None, None, None, Some(under), None, None) => Extent::Domain(Domain::under(&legal(under)?)),
        (_, _, None, None, Some(total), None) => {
            let domain = piles.into_iter().fold(Domain::up_to(total), Domain::piles);
            Extent::Domain(height.into_iter().fold(domain, Domain::height))
        }
        _ => {
            return Err(PyTypeError::new_err(
                "generate() takes either piles and height, or start, under, total or reachable",
            ));
        }
    };
    check_target("generate", &folder, &output)?;
    let (play, metric) = (arguments::term(play)?, arguments::term(metric)?);
    let (threads, memory) = (arguments::count("threads", threads)?, arguments::size("memory", memory)?);

    let label = match &extent {
        Extent::Domain(domain) => format!("{} {domain}", game.name()),
        Extent::Reachable(position) => format!("{} from {position}", game.name()),
    };
    let path = watch::run(py, progress, label, |caller, observer| {
        let rules = game.rules(total.is_some(), Some(caller));
        let request = match extent {
            Extent::Domain(domain) => Generator::over(&*rules, domain),
            Extent::Reachable(position) => Generator::reachable(&*rules, &position),
        };
        let request = seconds.into_iter().fold(request.force(force).compress(compress), Generator::seconds);
        let request = play.into_iter().fold(request, Generator::play);
        let request = metric.into_iter().fold(request, Generator::metric);
        let request = threads.into_iter().fold(request, Generator::threads);
        let request = memory.into_iter().fold(request, Generator::memory);
        let request = folder.into_iter().fold(request, Generator::folder);
        let request = output.into_iter().fold(request, Generator::output);
        Ok(request.run_with(observer)?.path().to_owned())
    })?;
    Table::new(path, Some(&game).filter(|game| game.is_function()))
}

/// Compresses the table in the file `path`, and opens the result.
///
/// It takes the file's place, once it is whole and has been read back, unless `output` names another
/// file. `force` replaces a file that has that name. `threads` and `progress` are as in `generate`.
#[pyfunction(name = "compress")]
#[pyo3(signature = (path, output=None, *, threads=None, force=false, progress=None))]
pub fn compress_file(
    py: Python<'_>,
    path: PathBuf,
    output: Option<PathBuf>,
    threads: Given,
    force: bool,
    progress: Given,
) -> PyResult<Table> {
    let request = output.into_iter().fold(Compressor::new(&path).force(force), Compressor::output);
    let request = arguments::count("threads", threads)?.into_iter().fold(request, Compressor::threads);
    let compressed =
        watch::run(py, progress, printable(path.display()), |_, observer| request.run_with(observer))?;
    Table::new(compressed.path().to_owned(), None)
}
