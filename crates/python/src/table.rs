//! `Table`.

use std::borrow::Borrow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heapbase_lookup::internal::NO_BOUND;
use heapbase_lookup::{self as lookup, Filter, Play, Position};
use heapbase_verify::Proof;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt};

use crate::arguments::Given;
use crate::caller::{self, Caller, interruptible, with_own_threads};
use crate::filters::Filters;
use crate::game::Game;
use crate::positions::{Positions, Shared};
use crate::value::{Move, Pickled, Value, pickled};
use crate::{arguments, arrays, batch, error, filters, function, theorems};

/// Past this many moves, `winning` looks for the winning moves alone.
const MOST_LISTED: usize = 100_000;

/// The values of one game: up to some size, reachable from one position, or proved for every size.
///
/// Opening maps the file at `path` and reads its header alone. Any number of threads may share a table.
/// A table of a `Game` whose moves are a function needs that `game` for moves and deep checks.
///
/// A position is a sequence of pile sizes, or text such as "14,11,5" or "10x10" for ten piles of ten.
/// Heaps come in any order. A row must not rise, and may end in zeros. A line or a ring has all its places.
/// `state` is a dict such as {"limit": 4}, and state that is left out has its value at the opening.
/// `turn` is "left", the default, or "right", in a game with sides.
#[pyclass(frozen, module = "heapbase")]
pub struct Table {
    shared: Shared,
    /// The file, whatever the working directory has since become.
    home: PathBuf,
    game: Option<Game>,
}

/// Opens a table, with the rules of `game` if it needs them.
fn open(path: &Path, game: Option<&Game>, caller: Option<&Caller>) -> Result<lookup::Table, lookup::Error> {
    let table = lookup::Table::open(path)?;
    let Some(game) = game else { return Ok(table) };
    let splits = table.info().header().game.splits;
    table.with_game(game.rules(splits, caller))
}

fn integer<'py>(py: Python<'py>, number: impl ToString) -> PyResult<Bound<'py, PyAny>> {
    py.get_type::<PyInt>().call1((number.to_string(),))
}

impl Table {
    pub fn in_folder(folder: &Arc<lookup::Folder>, folder_home: &Path, index: usize) -> Self {
        let shared = Shared::InFolder(folder.clone(), index);
        let name =
            Borrow::<lookup::Table>::borrow(&shared).path().and_then(Path::file_name).unwrap_or_default();
        Self { home: folder_home.join(name), shared, game: None }
    }

    fn table(&self) -> &lookup::Table {
        self.shared.borrow()
    }

    fn convention(&self) -> Play {
        self.table().info().play()
    }

    fn position(&self, piles: &Bound<'_, PyAny>, state: Given, turn: Option<&str>) -> PyResult<Position> {
        arguments::position(piles, Some(self.table().info().order()), state, turn)
    }

    /// The piles of `position`, if the table's narrow calls, which are faster, tell all about the position.
    fn narrow(&self, position: &Position) -> Option<Vec<u32>> {
        position.plain().filter(|_| self.table().info().header().scope.is_none())
    }

    pub fn value(&self, position: &Position) -> PyResult<Value> {
        let table = self.table();
        let value =
            self.narrow(position).map_or_else(|| table.probe_at(position), |piles| table.probe(&piles));
        Ok(Value::new(value.map_err(error::lookup)?, self.convention()))
    }

    /// Asks for moves without the GIL.
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&lookup::Table) -> Result<T, lookup::Error> + Send,
    ) -> PyResult<T> {
        let answer = py.detach(|| question(self.table()));
        function::raised().and_then(|()| answer.map_err(error::lookup))
    }

    fn check_values(&self, py: Python<'_>, sample: u64, seed: u64) -> PyResult<()> {
        let (proved, raised) = caller::run(py, |caller| {
            // The function's calls must come back to this thread, so the check has a table of its own.
            let own = self.game.as_ref().map(|game| open(&self.home, Some(game), Some(caller))).transpose();
            let own = own.map_err(error::lookup)?;
            let proof = Proof::new(own.as_ref().unwrap_or(self.table())).sample(sample).seed(seed);
            with_own_threads(|| proof.run_with(|_, _| caller.go_on()))?.map(drop).map_err(error::proof)
        })?;
        raised.map_or(proved, Err)
    }
}

#[pymethods]
impl Table {
    #[new]
    #[pyo3(signature = (path, game=None))]
    pub fn new(path: PathBuf, game: Option<&Game>) -> PyResult<Self> {
        let table = open(&path, game, None);
        let table = function::raised().and_then(|()| table.map_err(error::lookup))?;
        let game = game.filter(|game| game.is_function()).cloned();
        Ok(Self { shared: Shared::Alone(Arc::new(table)), home: std::path::absolute(path)?, game })
    }

    /// The table's file.
    #[getter]
    fn path(&self) -> Option<&Path> {
        self.table().path()
    }

    /// The game's name with its parameters, such as "nim" or "subtract:1,3,4".
    #[getter]
    fn game(&self) -> &str {
        self.table().info().game()
    }

    /// "misere", "normal" or "score".
    #[getter]
    fn play(&self) -> &'static str {
        self.table().info().play().name()
    }

    /// "margin", "outcome", "remoteness", "grundy" or "lead".
    #[getter]
    fn metric(&self) -> &'static str {
        self.table().info().metric().name()
    }

    /// "heaps", "fixed-heaps", "row", "free-row", "line", "ring" or "tuple".
    #[getter]
    fn order(&self) -> &'static str {
        self.table().info().order().name()
    }

    /// Which positions the table holds, in words: "3x30" (at most 3 piles of at most 30), "under 9 3 1",
    /// "total 30" or "reachable from 50".
    #[getter]
    fn domain(&self) -> String {
        self.table().info().extent()
    }

    /// How many positions it holds. Unlike `len`, this has no limit. None if they have no end.
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let info = self.table().info();
        (!info.is_unbounded()).then(|| integer(py, info.exact_positions())).transpose()
    }

    /// (first heap, length) of the period that a table of single heaps or a quotient proves, through
    /// which it answers heaps of every size; else None.
    #[getter]
    fn period(&self) -> PyResult<Option<(u32, u32)>> {
        self.table().check_unchanged().map_err(error::lookup)?;
        let period = self.table().period().map_err(error::lookup)?;
        let period = period.filter(|period| period.proved).map(|period| (period.start, period.length));
        Ok(period.or_else(|| theorems::period(self.table())))
    }

    /// The figures of a proof ("numeration", "states") or of a quotient ("order", "p_positions", "to_heap",
    /// "period", "preperiod"), as a dict; None for any other table.
    #[getter]
    fn theorem<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        theorems::figures(py, self.table())
    }

    /// A proof's automaton, or a quotient, as text for a person to read.
    ///
    /// With `format` "dot" or "walnut", an automaton is written for Graphviz or for Walnut.
    #[pyo3(signature = (format="text"))]
    fn describe(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        theorems::describe(py, self.table(), format)
    }

    /// The most non-empty piles in any of the table's positions; None if the table states no bound.
    #[getter]
    fn piles(&self) -> Option<u32> {
        Some(self.table().info().bounds().piles()).filter(|&piles| piles != NO_BOUND)
    }

    /// The largest pile in any of the table's positions; None if the table states no bound.
    #[getter]
    fn height(&self) -> Option<u32> {
        Some(self.table().info().bounds().height()).filter(|&height| height != NO_BOUND)
    }

    /// The value of `position` for the player to move.
    #[pyo3(signature = (position, *, state=None, turn=None))]
    fn probe(&self, position: &Bound<'_, PyAny>, state: Given, turn: Option<&str>) -> PyResult<Value> {
        self.value(&self.position(position, state, turn)?)
    }

    /// The values of the rows of an (n, piles) array of whole numbers, or of a DataFrame.
    ///
    /// Pad shorter positions with zeros at the end. Of named columns, `columns` are the piles, or else
    /// those that `heapbase probe` would take. Each value of the dict `state`, and `turn`, is the same for
    /// all rows or has an element for each row; by default they are the columns of those names.
    /// Other threads run meanwhile, and must not write to the
    /// array. The first bad row raises an error with its number in `index`.
    #[pyo3(signature = (positions, *, columns=None, state=None, turn=None))]
    fn probe_batch<'py>(
        &self,
        positions: &Bound<'py, PyAny>,
        columns: Given<'_, 'py>,
        state: Given<'_, 'py>,
        turn: Given<'_, 'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        batch::probe(self.table(), positions, columns, state, turn)
    }

    /// Every move from `position`, best first. Ties go to the smaller take, then to the lesser `to`.
    #[pyo3(signature = (position, *, state=None, turn=None))]
    fn moves(&self, position: &Bound<'_, PyAny>, state: Given, turn: Option<&str>) -> PyResult<Vec<Move>> {
        let (py, position, play) = (position.py(), self.position(position, state, turn)?, self.convention());
        self.ask(py, |table| match self.narrow(&position) {
            Some(piles) => Ok(table.moves(&piles)?.iter().map(|made| Move::of_narrow(made, play)).collect()),
            None => Ok(Move::list(&table.moves_at(&position)?, play)),
        })
    }

    /// The winning moves, best first.
    ///
    /// Where the position has too many moves to list, it gives at most 1,000 and warns if there may be
    /// more. A theorem finds them without trying each move.
    #[pyo3(signature = (position, *, state=None, turn=None))]
    fn winning(&self, position: &Bound<'_, PyAny>, state: Given, turn: Option<&str>) -> PyResult<Vec<Move>> {
        let (py, position) = (position.py(), self.position(position, state, turn)?);
        let list = self.ask(py, |table| table.move_list(&position, MOST_LISTED))?;
        if !list.all_winning {
            error::warn(py, &format!("{position} may have more winning moves than these {}", list.wins))?;
        }
        Ok(Move::list(list.winning(), self.convention()))
    }

    /// The first of `moves`, without listing the rest; None if there is no move.
    #[pyo3(signature = (position, *, state=None, turn=None))]
    fn best_move(
        &self,
        position: &Bound<'_, PyAny>,
        state: Given,
        turn: Option<&str>,
    ) -> PyResult<Option<Move>> {
        let (py, position) = (position.py(), self.position(position, state, turn)?);
        Ok(self
            .ask(py, |table| table.best_move_at(&position))?
            .map(|made| Move::of(&made, self.convention())))
    }

    /// The game from `position` to its end, each player in turn making the best move.
    ///
    /// The line of a game that never ends stops at the first position that comes twice.
    #[pyo3(signature = (position, *, state=None, turn=None))]
    fn best_line(
        &self,
        position: &Bound<'_, PyAny>,
        state: Given,
        turn: Option<&str>,
    ) -> PyResult<Vec<Move>> {
        let (py, position) = (position.py(), self.position(position, state, turn)?);
        let line = interruptible(py, |go_on| self.table().best_line_at_with(&position, go_on));
        function::raised()?;
        Ok(Move::list(&line?.map_err(error::lookup)?, self.convention()))
    }

    /// Iterates over the (position, value) pairs that the filters allow, in constant memory.
    ///
    /// A position is a tuple of its non-empty piles, largest first, or of all its places. In a game with
    /// state or sides it is a `Position`. The filters are:
    ///
    /// - `outcome`: "win" or "N", "loss" or "P", or "draw", for the player to move.
    /// - `total`: the number of counters.
    /// - `piles`: the exact number of non-empty piles.
    /// - `max`: the largest pile.
    /// - `where`: a condition in the language of rule files, on the piles a, b, c, ... and the state.
    /// - `turn`: the side to move.
    /// - `distinct=True`: only positions whose non-empty piles all differ.
    /// - `ordered=True`: each distinct ordering of the non-empty heaps.
    /// - `classes=True`: one of each set of positions that turn or mirror into one another.
    ///
    /// It warns if the table lacks positions that the filters ask for. A proof or a quotient goes on for
    /// ever unless the filters set a bound.
    #[pyo3(signature = (**filters))]
    fn select(&self, py: Python<'_>, filters: Option<&Filters>) -> PyResult<Positions> {
        Ok(Positions::new(self.shared.clone(), filters::read(py, self.table(), filters)?.0))
    }

    /// How many positions `select` would give. A diagram or a proof counts them without visiting them.
    #[pyo3(signature = (**filters))]
    fn count<'py>(&self, py: Python<'py>, filters: Option<&Filters>) -> PyResult<Bound<'py, PyAny>> {
        let (filter, _) = filters::read(py, self.table(), filters)?;
        let count = interruptible(py, |go_on| self.table().count_with(filter, |_| go_on()))?;
        integer(py, count.map_err(error::lookup)?)
    }

    /// The exact sum of `expression`, such as "a + b", over the positions that `select` would give.
    #[pyo3(signature = (expression, **filters))]
    fn sum<'py>(
        &self,
        py: Python<'py>,
        expression: &str,
        filters: Option<&Filters>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (filter, _) = filters::read(py, self.table(), filters)?;
        let sum = interruptible(py, |go_on| self.table().sum_with(filter, expression, |_| go_on()))?;
        integer(py, sum.map_err(error::lookup)?)
    }

    /// What `select` gives, as a structured array.
    ///
    /// Its fields are pile1, pile2, ..., padded with zeros; the game's state and `turn`, if it has those;
    /// `win`; `draw`, if the table can have draws; and the table's metric, unless that is the outcome.
    #[pyo3(signature = (**filters))]
    fn to_numpy<'py>(&self, py: Python<'py>, filters: Option<&Filters>) -> PyResult<Bound<'py, PyAny>> {
        let (filter, width) = filters::read(py, self.table(), filters)?;
        arrays::rows(py, self.table(), filter, width)
    }

    /// What `to_numpy` gives, as a DataFrame, with a column `outcome` too. It needs pandas.
    #[pyo3(signature = (**filters))]
    fn to_pandas<'py>(&self, py: Python<'py>, filters: Option<&Filters>) -> PyResult<Bound<'py, PyAny>> {
        py.import("pandas")?;
        py.import("heapbase._frames")?.call_method1("to_pandas", (self.to_numpy(py, filters)?,))
    }

    /// The values over two piles, as an array whose element [a, b] is that of (a, b, *fixed).
    ///
    /// The piles go up to `max`, by default the table's height or else 4096. With `show` "outcome",
    /// or in a table of outcomes, a win is 1, a loss 0 and a draw 2. Where a row would rise, or the table has
    /// no such position, the array is masked.
    #[pyo3(signature = (max=None, *, fixed=None, show="value"))]
    fn grid<'py>(
        &self,
        py: Python<'py>,
        max: Given,
        fixed: Given,
        show: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        let outcomes = match &*show.to_lowercase() {
            "value" => !self.table().info().metric().has_amount(),
            "outcome" => true,
            _ => {
                return Err(error::invalid_request(format!(
                    "show is \"value\" or \"outcome\", not {show:?}"
                )));
            }
        };
        let fixed = fixed.map(arguments::narrow_piles).transpose()?.unwrap_or_default();
        arrays::grid(py, self.table(), &fixed, arguments::count("max", max)?, outcomes)
    }

    /// Reads the whole table, and raises BadTableError if any of it fails its checksum.
    ///
    /// `deep` also derives every position's value from its children's by the plain rules, or proves a
    /// proof or a quotient again.
    /// `sample` derives only so many, spread over the table, and `seed` chooses which.
    #[pyo3(signature = (*, deep=false, sample=None, seed=0))]
    fn check(&self, py: Python<'_>, deep: bool, sample: Given, seed: u64) -> PyResult<()> {
        let sample = arguments::count("sample", sample)?;
        if sample == Some(0) {
            return Err(error::invalid_request("sample=0 would check nothing"));
        }
        interruptible(py, |go_on| self.table().check_with(|_| go_on()))?.map_err(error::lookup)?;
        if deep || sample.is_some() {
            self.check_values(py, sample.unwrap_or(u64::MAX), seed)
        } else {
            Ok(())
        }
    }

    /// The metric in a sentence.
    fn _metric_in_words(&self) -> &'static str {
        self.table().info().metric().in_words(self.convention())
    }

    fn __iter__(&self) -> Positions {
        Positions::new(self.shared.clone(), Filter::new())
    }

    fn __len__(&self) -> PyResult<usize> {
        if self.table().info().is_unbounded() {
            return Err(PyOverflowError::new_err("the table's positions have no end: use count(max=...)"));
        }
        let length = isize::try_from(self.table().info().positions()).map(isize::cast_unsigned);
        length.map_err(|_| PyOverflowError::new_err("len() cannot count so far: use the table's `positions`"))
    }

    fn __bool__(&self) -> bool {
        true
    }

    fn __contains__(&self, position: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(self.table().holds_at(&self.position(position, None, None)?))
    }

    /// Pickles as its full path, so that a table can be handed to another process.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Pickled<'py, (&Path, Option<Game>)>> {
        pickled(py, "Table", (&self.home, self.game.clone()))
    }

    fn __repr__(&self) -> String {
        let info = self.table().info();
        match info.is_unbounded() {
            true => format!("<Table {info}>"),
            false => format!("<Table {info}, {} positions>", info.exact_positions().grouped()),
        }
    }

    fn _repr_html_<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().import("heapbase._notebook")?.call_method1("table", (slf,))
    }
}
