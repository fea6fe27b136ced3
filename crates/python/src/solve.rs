//! `solve`, and its `Solution`.

use std::path::PathBuf;

use heapbase_engine::Question;
use heapbase_lookup::Folder;
use pyo3::prelude::*;

use crate::arguments::Given;
use crate::game::Game;
use crate::value::{Move, Pickled, Value, pickled};
use crate::{arguments, error, watch};

/// The `Value` of one position, with its moves and the way in which it was found.
#[pyclass(frozen, extends = Value, module = "heapbase")]
pub struct Solution {
    /// "misere" or "normal".
    #[pyo3(get)]
    play: String,
    /// "table", "induction" or "theorem".
    #[pyo3(get)]
    method: String,
    /// The method, in a sentence.
    #[pyo3(get)]
    how: String,
    /// The winning moves, best first.
    #[pyo3(get)]
    winning: Vec<Move>,
    /// False if too many moves win for `winning` to have them all.
    #[pyo3(get)]
    all_winning: bool,
    /// Every move, best first; None if there are too many.
    #[pyo3(get)]
    moves: Option<Vec<Move>>,
}

type Findings = (String, String, String, Vec<Move>, bool, Option<Vec<Move>>);

#[pymethods]
impl Solution {
    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Pickled<'py, (Value, Findings)>> {
        let Self { play, method, how, winning, all_winning, moves } = slf.get();
        let findings =
            (play.clone(), method.clone(), how.clone(), winning.clone(), *all_winning, moves.clone());
        pickled(slf.py(), "_solution", (*slf.as_super().get(), findings))
    }

    fn __repr__(slf: &Bound<'_, Self>) -> String {
        format!("Solution({}, method='{}')", slf.as_super().get().fields(), slf.get().method)
    }
}

#[pyfunction(name = "_solution")]
pub fn solution(py: Python<'_>, value: &Value, findings: Findings) -> PyResult<Py<Solution>> {
    let (play, method, how, winning, all_winning, moves) = findings;
    let solution = Solution { play, method, how, winning, all_winning, moves };
    Py::new(py, PyClassInitializer::from(*value).add_subclass(solution))
}

/// Answers one position in the cheapest way, and leaves no file.
///
/// `game`, `play`, `threads` and `progress` are as in `generate`. Without `metric` it is the game's own
/// where that is cheap, and else whatever the cheapest way gives. A table in `folder`, by default
/// HEAPBASE_DIR or else ./tablebases, is used if it serves. A question that is out of reach raises
/// RequestError at once.
#[pyfunction]
#[pyo3(signature = (game, position, *, play=None, metric=None, threads=None, folder=None, progress=None))]
pub fn solve(
    game: &Bound<'_, PyAny>,
    position: &Bound<'_, PyAny>,
    play: Option<&str>,
    metric: Option<&str>,
    threads: Given,
    folder: Option<PathBuf>,
    progress: Given,
) -> PyResult<Py<Solution>> {
    let (py, game, piles) = (game.py(), Game::from_argument(game)?, arguments::position(position)?);
    let (play, metric, threads) =
        (arguments::term(play)?, arguments::term(metric)?, arguments::count("threads", threads)?);
    let folder =
        Folder::open_or_empty(&folder.unwrap_or_else(Folder::default_path)).map_err(error::lookup)?;
    let found = watch::run(py, progress, game.name(), |caller, observer| {
        let rules = game.rules(false, Some(caller));
        let question = Question::new(&*rules, &piles).folder(&folder);
        let question = play.into_iter().fold(question, Question::play);
        let question = metric.into_iter().fold(question, Question::metric);
        threads.into_iter().fold(question, Question::threads).solve_with(observer)
    })?;
    let (play, method, how) = (found.play().name().into(), found.method().name().into(), found.how().into());
    let list = |moves| Move::list(moves, found.play());
    let (winning, moves) = (list(found.winning()), found.moves().map(list));
    solution(
        py,
        &Value::new(found.value(), found.play()),
        (play, method, how, winning, found.all_winning(), moves),
    )
}
