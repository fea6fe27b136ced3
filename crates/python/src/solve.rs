//! `solve`, `solve_many`, and the `Solution`.

use std::path::PathBuf;

use heapbase_core::game::complete;
use heapbase_engine::{Metric, Outcome, Play, Position, Question, Solver, genus_with};
use heapbase_lookup::Folder;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};

use crate::arguments::Given;
use crate::caller::Caller;
use crate::game::Game;
use crate::value::{Move, Pickled, Value, pickled, position_object};
use crate::watch::Observer;
use crate::{arguments, error, watch};

/// What a solution has beside its value. It pickles as a dict.
#[derive(Clone, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Findings {
    play: String,
    method: String,
    how: String,
    class: Option<String>,
    genus: Option<String>,
    winning: Vec<Move>,
    all_winning: bool,
    moves: Option<Vec<Move>>,
}

/// The `Value` of one position, with its moves and the way in which it was found.
#[pyclass(frozen, extends = Value, module = "heapbase")]
pub struct Solution(Position, Findings);

#[pymethods]
impl Solution {
    /// The position that was solved. In a game with state or sides it is a `Position`, with all of those.
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        position_object(py, &self.0)
    }

    /// The position's state, by name. It is empty if the game has no state.
    #[getter]
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.state().into_py_dict(py)
    }

    /// The side to move, "left" or "right"; None if the game has no sides.
    #[getter]
    fn turn(&self) -> Option<&'static str> {
        self.0.turn().map(|turn| turn.name())
    }

    /// Who wins whoever starts: "L" for Left, "R" for Right, "N" for the next player, "P" for the previous.
    /// None unless the game has sides, `solve` was given no `turn`, and neither start is a draw.
    #[getter]
    fn class_(&self) -> Option<&str> {
        self.1.class.as_deref()
    }

    /// The genus, such as "4^146"; None unless the metric was "genus".
    #[getter]
    fn genus(&self) -> Option<&str> {
        self.1.genus.as_deref()
    }

    /// "misere", "normal" or "score".
    #[getter]
    fn play(&self) -> &str {
        &self.1.play
    }

    /// "table", "induction", "theorem" or "search".
    #[getter]
    fn method(&self) -> &str {
        &self.1.method
    }

    /// The method, in a sentence.
    #[getter]
    fn how(&self) -> &str {
        &self.1.how
    }

    /// The winning moves, best first.
    #[getter]
    fn winning(&self) -> Vec<Move> {
        self.1.winning.clone()
    }

    /// False if `winning` may lack some winning moves.
    #[getter]
    fn all_winning(&self) -> bool {
        self.1.all_winning
    }

    /// Every move, best first; None if there are too many, or if a search did not need them all.
    #[getter]
    fn moves(&self) -> Option<Vec<Move>> {
        self.1.moves.clone()
    }

    fn __reduce__<'py>(
        slf: &Bound<'py, Self>,
    ) -> PyResult<Pickled<'py, (Value, Bound<'py, PyAny>, Findings)>> {
        let (py, solution) = (slf.py(), slf.get());
        pickled(py, "_solution", (*slf.as_super().get(), solution.position(py)?, solution.1.clone()))
    }

    fn __repr__(slf: &Bound<'_, Self>) -> String {
        let Findings { method, class, genus, .. } = &slf.get().1;
        let texts = [("class_", class.as_ref()), ("genus", genus.as_ref()), ("method", Some(method))];
        let texts = texts.iter().filter_map(|(name, text)| Some(format!(", {name}='{}'", (*text)?)));
        format!("Solution({}{})", slf.as_super().get().fields(), String::from_iter(texts))
    }
}

#[pyfunction(name = "_solution")]
pub fn unpickle_solution(
    value: &Value,
    position: &Bound<'_, PyAny>,
    findings: Findings,
) -> PyResult<Py<Solution>> {
    let solution = Solution(arguments::position(position, None, None, None)?, findings);
    Py::new(position.py(), PyClassInitializer::from(*value).add_subclass(solution))
}

/// The options that `solve` and `solve_many` share.
struct Terms {
    game: Game,
    play: Play,
    metric: Option<Metric>,
    seconds: Option<f64>,
    threads: Option<usize>,
    folder: Folder,
}

impl Terms {
    fn new(
        game: Game,
        (play, metric): (Option<&str>, Option<&str>),
        seconds: Option<f64>,
        threads: Given,
        folder: Option<PathBuf>,
    ) -> PyResult<Self> {
        Ok(Self {
            play: arguments::term(play)?.unwrap_or(game.rules(false, None).default_play()),
            metric: arguments::term(metric)?,
            game,
            seconds,
            threads: arguments::count("threads", threads)?,
            folder: Folder::open_or_empty(&folder.unwrap_or_else(Folder::default_path))
                .map_err(error::lookup)?,
        })
    }

    /// Hands `work` a solver on these terms, on another thread.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        progress: Given,
        work: impl FnOnce(&mut Solver<'_>, &Caller, Observer) -> Result<T, heapbase_engine::Error> + Send,
    ) -> PyResult<T> {
        watch::run(py, progress, self.game.name(), |caller, observer| {
            let rules = self.game.rules(false, Some(caller));
            let question = Question::new(&*rules, &[]).play(self.play).folder(&self.folder);
            let question = self.metric.into_iter().fold(question, Question::metric);
            let question = self.seconds.into_iter().fold(question, Question::seconds);
            work(&mut self.threads.into_iter().fold(question, Question::threads).solver(), caller, observer)
        })
    }
}

/// Answers one position in the cheapest way, and leaves no file.
///
/// `game`, `set`, `play`, `threads` and `progress` are as in `generate`. Piles go up to 2^63 - 1. `state`
/// is a dict such as {"limit": 4}, and state that is left out has its value at the opening. `turn` is
/// "left" or "right", in a game with sides.
///
/// Without `metric` it is the game's own where that is cheap, and else whatever the cheapest way gives.
/// It may also be "genus", which comes without moves. A table in `folder`, by default HEAPBASE_DIR or else ./tablebases, is used if
/// it serves. A question that is far out of reach raises RequestError soon. A search that is still open
/// after `seconds`, by default a minute, raises UnknownError.
#[pyfunction]
#[pyo3(signature = (
    game, position, *, set=None, state=None, turn=None, play=None, metric=None, seconds=None, threads=None,
    folder=None, progress=None,
))]
#[allow(clippy::too_many_arguments)]
pub fn solve(
    game: &Bound<'_, PyAny>,
    position: &Bound<'_, PyAny>,
    set: Given,
    state: Given,
    turn: Option<&str>,
    play: Option<&str>,
    metric: Option<&str>,
    seconds: Option<f64>,
    threads: Given,
    folder: Option<PathBuf>,
    progress: Given,
) -> PyResult<Py<Solution>> {
    let (py, game) = (game.py(), Game::from_argument(game, set)?);
    let position = arguments::position(position, Some(game.order()), state, turn)?;
    if metric.is_some_and(|metric| metric.trim().eq_ignore_ascii_case("genus")) {
        return genus(py, &Terms::new(game, (play, None), seconds, threads, folder)?, &position, progress);
    }
    let terms = Terms::new(game, (play, metric), seconds, threads, folder)?;
    let found = terms.run(py, progress, |solver, _, observer| solver.solve_with(&position, observer))?;
    let list = |moves| Move::list(moves, terms.play);
    let findings = Findings {
        play: terms.play.name().into(),
        method: found.method().name().into(),
        how: found.how().into(),
        class: found.class().map(|class| class.name().into()),
        genus: None,
        winning: list(found.winning()),
        all_winning: found.all_winning(),
        moves: found.moves().map(list),
    };
    let value = PyClassInitializer::from(Value::new(found.value(), terms.play));
    Py::new(py, value.add_subclass(Solution(found.position().clone(), findings)))
}

/// The genus of `position` and its outcome, without its moves.
fn genus(py: Python<'_>, terms: &Terms, position: &Position, progress: Given) -> PyResult<Py<Solution>> {
    let Terms { game, play, seconds, .. } = terms;
    if *play == Play::Score {
        return Err(error::invalid_request("a genus is of normal or misere play, not of a score"));
    }
    let position = complete(&*game.rules(false, None), position).map_err(error::bad_position)?;
    let genus = watch::run(py, progress, game.name(), |caller, observer| {
        genus_with(&*game.rules(false, Some(caller)), &position, *seconds, observer)
    })?;
    let findings = Findings {
        play: play.name().into(),
        method: "search".into(),
        how: "By a search of the reachable positions.".into(),
        class: None,
        genus: Some(genus.to_string()),
        winning: Vec::new(),
        all_winning: genus.outcome(*play) == Outcome::Loss,
        moves: None,
    };
    let value = Value::new(heapbase_engine::Value::new(genus.outcome(*play), Metric::Outcome, 0), *play);
    Py::new(py, PyClassInitializer::from(value).add_subclass(Solution(position, findings)))
}

/// The value of each of many positions of one game, without their moves. The work is shared among them.
///
/// The options are those of `solve`, and hold for every position; a `Position` carries its own state and
/// turn. The first position that fails raises an error with its number in `index`.
#[pyfunction]
#[pyo3(signature = (
    game, positions, *, set=None, state=None, turn=None, play=None, metric=None, seconds=None, threads=None,
    folder=None, progress=None,
))]
#[allow(clippy::too_many_arguments)]
pub fn solve_many(
    game: &Bound<'_, PyAny>,
    positions: &Bound<'_, PyAny>,
    set: Given,
    state: Given,
    turn: Option<&str>,
    play: Option<&str>,
    metric: Option<&str>,
    seconds: Option<f64>,
    threads: Given,
    folder: Option<PathBuf>,
    progress: Given,
) -> PyResult<Vec<Value>> {
    let (py, game) = (game.py(), Game::from_argument(game, set)?);
    if positions.is_instance_of::<PyString>() || positions.hasattr("columns")? {
        return Err(PyTypeError::new_err(
            "positions is a list or an array of positions, such as [[3, 2], [5]], and neither text nor a DataFrame",
        ));
    }
    let in_row = |fault: PyErr, index| {
        if error::is_ours(py, &fault) { error::in_row(py, &fault, index) } else { fault }
    };
    let (order, mut asked) = (game.order(), Vec::new());
    for (index, position) in positions.try_iter()?.enumerate() {
        py.check_signals()?;
        asked.push(
            arguments::position(&position?, Some(order), state, turn)
                .map_err(|fault| in_row(fault, index))?,
        );
    }
    let (terms, mut values) = (Terms::new(game, (play, metric), seconds, threads, folder)?, Vec::new());
    let solved = terms.run(py, progress, |solver, caller, observer| {
        for position in asked.iter().take_while(|_| caller.go_on().is_continue()) {
            values.push(Value::new(solver.decide(position, &mut *observer)?.value(), terms.play));
        }
        Ok(())
    });
    solved.map_err(|fault| in_row(fault, values.len()))?;
    Ok(values)
}
