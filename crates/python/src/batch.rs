//! The NumPy batch probe.

use heapbase_lookup::{Metric, Outcome, Table, Value};
use numpy::ndarray::{ArrayView2, Axis};
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2, PyUntypedArray};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::{arguments, error};

/// The piles converted at a time, which stay in the cache until they are probed.
const GROUP_PILES: usize = 1 << 14;
/// The piles between looks for Ctrl-C, each of which takes the GIL.
const STRETCH_PILES: usize = 1 << 24;

/// The values of a batch: one array for each attribute, with an element for each row.
///
/// Of `margin`, `remoteness` and `grundy`, those that the table does not store are None.
#[pyclass(frozen, module = "heapbase")]
pub struct Values {
    /// Whether the player to move wins, as booleans.
    #[pyo3(get)]
    win: Py<PyArray1<bool>>,
    metric: Metric,
    amounts: Option<Py<PyArray1<i64>>>,
}

impl Values {
    fn amounts_of(&self, metric: Metric) -> Option<&Py<PyArray1<i64>>> {
        self.amounts.as_ref().filter(|_| self.metric == metric)
    }
}

#[pymethods]
impl Values {
    /// The counters that the winner picks up, as int64.
    #[getter]
    fn margin(&self) -> Option<&Py<PyArray1<i64>>> {
        self.amounts_of(Metric::Margin)
    }

    /// The moves left under best play, as int64.
    #[getter]
    fn remoteness(&self) -> Option<&Py<PyArray1<i64>>> {
        self.amounts_of(Metric::Remoteness)
    }

    /// The Grundy values, as int64.
    #[getter]
    fn grundy(&self) -> Option<&Py<PyArray1<i64>>> {
        self.amounts_of(Metric::Grundy)
    }

    fn __len__(&self, py: Python<'_>) -> usize {
        self.win.bind(py).len()
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let amounts =
            self.amounts.as_ref().map(|amounts| format!(", {}={:?}", self.metric, amounts.bind(py)));
        format!("Values(win={:?}{})", self.win.bind(py), amounts.unwrap_or_default())
    }
}

/// The value of each row of `positions`.
pub fn probe(table: &Table, positions: &Bound<'_, PyAny>) -> PyResult<Values> {
    let array = native_array(positions)?;
    macro_rules! probe_as {
        ($($integer:ty),+) => {
            $(if let Ok(array) = array.cast::<PyArray2<$integer>>() {
                return probe_array(table, array);
            })+
        };
    }
    probe_as!(i64, i32, i16, i8, u64, u32, u16, u8);
    Err(error::bad_position(format!("the piles must have an integer dtype, not {}", array.dtype())))
}

/// `positions` in two dimensions, copied only if it is unaligned or of the other byte order.
fn native_array<'py>(positions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyUntypedArray>> {
    let numpy = positions.py().import("numpy")?;
    if numpy.getattr("ma")?.call_method1("is_masked", (positions,))?.is_truthy()? {
        return Err(error::bad_position("some piles are masked: fill them with 0"));
    }
    let array = numpy.call_method1("asarray", (positions,))?.cast_into::<PyUntypedArray>()?;
    let &[_, width] = array.shape() else {
        let shape = array.getattr("shape")?;
        return Err(error::bad_position(format!("a batch has the shape (n, piles), not {shape}")));
    };
    arguments::check_width(width)?;
    if array.is_aligned() && array.dtype().is_native_byteorder() != Some(false) {
        return Ok(array);
    }
    let native = array.dtype().call_method1("newbyteorder", ("=",))?;
    Ok(array.call_method1("astype", (native,))?.cast_into()?)
}

fn probe_array<T: Pile>(table: &Table, array: &Bound<'_, PyArray2<T>>) -> PyResult<Values> {
    let (py, metric) = (array.py(), table.info().metric());
    let array = array.try_readonly()?;
    let rows = array.as_array();
    let mut columns = Columns::new(rows.nrows(), metric)?;
    for stretch in rows.axis_chunks_iter(Axis(0), STRETCH_PILES / rows.ncols().max(1)) {
        py.check_signals()?;
        if py.detach(|| columns.extend(table, stretch)).is_none() {
            let index = columns.win.len();
            let row = rows.row(index).iter().map(|&pile| pile.into()).collect();
            return Err(error::in_row(py, &refusal(py, table, row)?, index));
        }
    }
    let amounts = (metric != Metric::Outcome).then(|| PyArray1::from_vec(py, columns.amounts).unbind());
    Ok(Values { win: PyArray1::from_vec(py, columns.win).unbind(), metric, amounts })
}

/// What a single probe of a bad row raises.
fn refusal(py: Python<'_>, table: &Table, row: Vec<i128>) -> PyResult<PyErr> {
    let row = row.into_pyobject(py)?;
    let probed = arguments::position(&row).and_then(|piles| table.probe(&piles).map_err(error::lookup));
    Ok(probed.err().unwrap_or_else(|| error::bad_position("the array changed while it was probed")))
}

trait Pile: Element + Copy + Into<i128> + TryInto<u32> {}

impl<T: Element + Copy + Into<i128> + TryInto<u32>> Pile for T {}

/// The answers so far.
struct Columns {
    win: Vec<bool>,
    amounts: Vec<i64>,
}

impl Columns {
    fn new(rows: usize, metric: Metric) -> PyResult<Self> {
        let (mut win, mut amounts) = (Vec::new(), Vec::new());
        win.try_reserve_exact(rows)
            .and_then(|()| amounts.try_reserve_exact(if metric == Metric::Outcome { 0 } else { rows }))
            .map_err(|_| PyMemoryError::new_err(format!("there is no room for {rows} values")))?;
        Ok(Self { win, amounts })
    }

    /// Appends the value of each row. At a bad row it stops, and gives `None`.
    fn extend<T: Pile>(&mut self, table: &Table, rows: ArrayView2<'_, T>) -> Option<()> {
        // No table is this high, so a pile that is negative or past 32 bits fails at its own row.
        let narrow = |&pile: &T| pile.try_into().unwrap_or(u32::MAX);
        let width = rows.ncols();
        let (mut piles, mut values) = (Vec::<u32>::new(), Vec::<Value>::new());
        for group in rows.axis_chunks_iter(Axis(0), (GROUP_PILES / width.max(1)).max(1)) {
            piles.clear();
            values.clear();
            match group.as_slice() {
                Some(contiguous) => piles.extend(contiguous.iter().map(narrow)),
                None => group.iter().for_each(|pile| piles.push(narrow(pile))),
            }
            let positions = (0..group.nrows()).map(|row| &piles[row * width..][..width]);
            let probed = table.probe_batch(positions, &mut values);
            self.win.extend(values.iter().map(|value| value.outcome() == Outcome::Win));
            self.amounts.extend(values.iter().filter_map(|value| value.amount()).map(u64::cast_signed));
            probed.ok()?;
        }
        Some(())
    }
}
