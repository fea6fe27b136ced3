//! `Table`.

use std::borrow::Borrow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use heapbase_core::domain::Selection;
use heapbase_lookup::{self as lookup, Count, Filter, Play};
use heapbase_verify::Proof;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::PyInt;

use crate::arguments::Given;
use crate::caller::{self, Caller, interruptible, with_own_threads};
use crate::game::Game;
use crate::positions::{Positions, Shared};
use crate::value::{Move, Pickled, Value, pickled};
use crate::{arguments, arrays, batch, error, function};

/// The value of every position of one game, up to some size.
///
/// Opening maps the file at `path` and reads its header alone. Any number of threads may share a table.
/// A table of a `Game` whose moves are a function needs that `game` for moves and proofs.
///
/// A position is a sequence of pile sizes, or text such as "14,11,5" or "10x10". Heaps come in any
/// order. A row must not rise, and may end in zeros. A line or a ring has all its places.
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

fn integer<'py>(py: Python<'py>, count: &Count) -> PyResult<Bound<'py, PyAny>> {
    py.get_type::<PyInt>().call1((count.to_string(),))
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

    /// Asks about `position` without the GIL.
    fn ask<T: Send>(
        &self,
        position: &Bound<'_, PyAny>,
        question: fn(&lookup::Table, &[u32]) -> Result<T, lookup::Error>,
    ) -> PyResult<T> {
        let piles = arguments::position(position)?;
        let answer = position.py().detach(|| question(self.table(), &piles));
        function::raised().and_then(|()| answer.map_err(error::lookup))
    }

    /// The filter, and the piles that a position needs. It warns if the table lacks positions of the total.
    fn filter(
        &self,
        outcome: Option<&str>,
        total: Given,
        piles: Given,
        distinct: bool,
    ) -> PyResult<(Filter, usize)> {
        let selection = Selection {
            total: arguments::count("total", total)?,
            piles: arguments::count("piles", piles)?,
            distinct,
            max: None,
        };
        let filter = arguments::term(outcome)?.into_iter().fold(selection.into(), Filter::outcome);
        let fit = self.table().fit(&filter).map_err(error::lookup)?;
        if let Some((total, words)) = total.zip(fit.warning()) {
            error::warn(total.py(), &words)?;
        }
        Ok((filter, fit.columns))
    }

    fn prove(&self, py: Python<'_>, sample: u64, seed: u64) -> PyResult<()> {
        let (proved, raised) = caller::run(py, |caller| {
            // The function's calls must come back to this thread, so the proof has a table of its own.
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

    /// "misere" or "normal".
    #[getter]
    fn play(&self) -> &'static str {
        self.table().info().play().name()
    }

    /// "margin", "outcome", "remoteness" or "grundy".
    #[getter]
    fn metric(&self) -> &'static str {
        self.table().info().metric().name()
    }

    /// "heaps", "row", "line" or "ring".
    #[getter]
    fn order(&self) -> &'static str {
        self.table().info().order().name()
    }

    /// Which positions it holds, in words: "3x30", "under 9 3 1" or "total 30".
    #[getter]
    fn domain(&self) -> String {
        self.table().info().domain().to_string()
    }

    /// How many positions it holds. Unlike `len`, this has no limit.
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        integer(py, &self.table().info().exact_positions())
    }

    /// (first heap, length) of the period that a table of single heaps proves, through which it answers
    /// heaps past its height; else None.
    #[getter]
    fn period(&self) -> PyResult<Option<(u32, u32)>> {
        self.table().check_unchanged().map_err(error::lookup)?;
        let period = self.table().period().map_err(error::lookup)?;
        Ok(period.filter(|period| period.proved).map(|period| (period.start, period.length)))
    }

    /// The most non-empty piles in any of the table's positions.
    #[getter]
    fn piles(&self) -> u32 {
        self.table().info().bounds().piles()
    }

    /// The largest pile in any of the table's positions.
    #[getter]
    fn height(&self) -> u32 {
        self.table().info().bounds().height()
    }

    /// The value of `position` for the player to move.
    pub fn probe(&self, position: &Bound<'_, PyAny>) -> PyResult<Value> {
        let value = self.table().probe(&arguments::position(position)?).map_err(error::lookup)?;
        Ok(Value::new(value, self.convention()))
    }

    /// The values of the rows of an (n, piles) array of whole numbers, or of a DataFrame.
    ///
    /// Pad shorter positions with zeros at the end. Of named columns, `columns` are the piles, or else
    /// those that `heapbase probe` would take. Other threads run meanwhile, and must not write to the
    /// array. The first bad row raises an error with its number in `index`.
    #[pyo3(signature = (positions, *, columns=None))]
    fn probe_batch<'py>(
        &self,
        positions: &Bound<'py, PyAny>,
        columns: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        batch::probe(self.table(), positions, columns)
    }

    /// Every move from `position`, best first. Ties go to the smaller take, then to the lesser `to`.
    fn moves(&self, position: &Bound<'_, PyAny>) -> PyResult<Vec<Move>> {
        Ok(Move::list(&self.ask(position, lookup::Table::moves)?, self.convention()))
    }

    /// The first of `moves`, without listing the rest; None if there is no move.
    fn best_move(&self, position: &Bound<'_, PyAny>) -> PyResult<Option<Move>> {
        Ok(self
            .ask(position, lookup::Table::best_move)?
            .as_ref()
            .map(|made| Move::of(made, self.convention())))
    }

    /// The game from `position` to its end, each player in turn making the best move.
    fn best_line(&self, position: &Bound<'_, PyAny>) -> PyResult<Vec<Move>> {
        let piles = arguments::position(position)?;
        let line = interruptible(position.py(), |go_on| self.table().best_line_with(&piles, go_on));
        function::raised()?;
        Ok(Move::list(&line?.map_err(error::lookup)?, self.convention()))
    }

    /// Iterates over the (position, value) pairs that the filters allow, in constant memory.
    ///
    /// A position is a tuple of its non-empty piles, largest first, or of all the places of a line or
    /// a ring. `outcome` is "win" or "N", or "loss" or "P", for the player to move,
    /// `total` counts the counters, `piles` is the exact number of non-empty piles, and
    /// `distinct` asks that those all differ. It warns if the table is too small for all the
    /// positions of `total` that the other filters allow.
    #[pyo3(signature = (*, outcome=None, total=None, piles=None, distinct=false))]
    fn select(
        &self,
        outcome: Option<&str>,
        total: Given,
        piles: Given,
        distinct: bool,
    ) -> PyResult<Positions> {
        let (filter, _) = self.filter(outcome, total, piles, distinct)?;
        Ok(Positions::new(self.shared.clone(), filter))
    }

    /// How many positions `select` would give. A diagram counts them without visiting them.
    #[pyo3(signature = (*, outcome=None, total=None, piles=None, distinct=false))]
    fn count<'py>(
        &self,
        py: Python<'py>,
        outcome: Option<&str>,
        total: Given,
        piles: Given,
        distinct: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (filter, _) = self.filter(outcome, total, piles, distinct)?;
        integer(
            py,
            &interruptible(py, |go_on| self.table().count_with(filter, |_| go_on()))?
                .map_err(error::lookup)?,
        )
    }

    /// What `select` gives, as a structured array.
    ///
    /// Its fields are pile1, pile2, ..., padded with zeros; `win`; and the table's metric, unless
    /// that is the outcome.
    #[pyo3(signature = (*, outcome=None, total=None, piles=None, distinct=false))]
    fn to_numpy<'py>(
        &self,
        py: Python<'py>,
        outcome: Option<&str>,
        total: Given,
        piles: Given,
        distinct: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (filter, width) = self.filter(outcome, total, piles, distinct)?;
        arrays::rows(py, self.table(), filter, width)
    }

    /// What `to_numpy` gives, as a DataFrame, with a column `outcome` too. It needs pandas.
    #[pyo3(signature = (*, outcome=None, total=None, piles=None, distinct=false))]
    fn to_pandas<'py>(
        &self,
        py: Python<'py>,
        outcome: Option<&str>,
        total: Given,
        piles: Given,
        distinct: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        py.import("pandas")?;
        let rows = self.to_numpy(py, outcome, total, piles, distinct)?;
        py.import("heapbase._frames")?.call_method1("to_pandas", (rows,))
    }

    /// The values over two piles, as an array whose element [a, b] is that of (a, b, *fixed).
    ///
    /// The piles go up to `max`, by default the table's height or else 4096. With `show` "outcome",
    /// or in a table of outcomes, a win is 1 and a loss 0. Where a row would rise, or the table has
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
        let fixed = fixed.map(arguments::position).transpose()?.unwrap_or_default();
        arrays::grid(py, self.table(), &fixed, arguments::count("max", max)?, outcomes)
    }

    /// Reads the whole table, and raises BadTableError if any of it fails its checksum.
    ///
    /// `deep` also proves it, deriving every position's value from its children's by the plain rules.
    /// `sample` derives only so many, spread over the table, and `seed` chooses which.
    #[pyo3(signature = (*, deep=false, sample=None, seed=0))]
    fn check(&self, py: Python<'_>, deep: bool, sample: Given, seed: u64) -> PyResult<()> {
        let sample = arguments::count("sample", sample)?;
        if sample == Some(0) {
            return Err(error::invalid_request("sample=0 would prove nothing"));
        }
        interruptible(py, |go_on| self.table().check_with(|_| go_on()))?.map_err(error::lookup)?;
        if deep || sample.is_some() { self.prove(py, sample.unwrap_or(u64::MAX), seed) } else { Ok(()) }
    }

    /// The metric in a sentence.
    fn _metric_in_words(&self) -> &'static str {
        self.table().info().metric().in_words(self.convention())
    }

    fn __iter__(&self) -> Positions {
        Positions::new(self.shared.clone(), Filter::new())
    }

    fn __len__(&self) -> PyResult<usize> {
        let length = isize::try_from(self.table().info().positions()).map(isize::cast_unsigned);
        length.map_err(|_| PyOverflowError::new_err("len() cannot count so far: use the table's `positions`"))
    }

    fn __bool__(&self) -> bool {
        true
    }

    fn __contains__(&self, position: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(self.table().holds(&arguments::position(position)?))
    }

    /// Pickles as its full path, so that a table can be handed to another process.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Pickled<'py, (&Path, Option<Game>)>> {
        pickled(py, "Table", (&self.home, self.game.clone()))
    }

    fn __repr__(&self) -> String {
        let info = self.table().info();
        format!("<Table {info}, {} positions>", info.exact_positions().grouped())
    }

    fn _repr_html_<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().import("heapbase._notebook")?.call_method1("table", (slf,))
    }
}
