//! The NumPy batch probe.

use heapbase_core::text::{Content, PileColumns};
use heapbase_lookup::{Metric, Outcome, Table, Value};
use numpy::ndarray::{ArrayView2, Axis};
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2, PyUntypedArray};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::{arguments, error};

/// The piles converted at a time, which stay in the cache until they are probed.
const GROUP_PILES: usize = 1 << 14;
/// The piles between looks for Ctrl-C, each of which takes the GIL.
const STRETCH_PILES: usize = 1 << 24;

/// The columns that are plainly piles, and whether that is one column of whole positions. `samples` has the first
/// cells of each column.
#[pyfunction(name = "_pile_columns")]
pub fn pile_columns(names: Vec<String>, samples: Vec<Vec<String>>) -> PyResult<(Vec<usize>, bool)> {
    let content = |at| Content::of(samples.get(at).into_iter().flatten().map(String::as_str));
    let contents: Vec<Content> = (0..names.len()).map(content).collect();
    let columns = PileColumns::choose(&names, &contents).map_err(|unclear| {
        let likely: Vec<&String> = unclear.likely.iter().map(|&at| &names[at]).collect();
        let example =
            if likely.is_empty() { "with columns=".to_owned() } else { format!("as in columns={likely:?}") };
        error::bad_position(format!("{unclear}; name them, {example}"))
    })?;
    Ok((columns.piles, columns.whole))
}

/// The position in one cell of a column of whole positions.
#[pyfunction(name = "_position")]
pub fn position_in_cell(cell: &Bound<'_, PyAny>) -> PyResult<Vec<u32>> {
    arguments::position(cell)
}

/// The `Values` of the rows of `positions`.
pub fn probe<'py>(
    table: &Table,
    positions: &Bound<'py, PyAny>,
    columns: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let rows = positions.py().import("heapbase._frames")?.call_method1("piles_of", (positions, columns))?;
    let array = native_array(&rows)?;
    macro_rules! probe_as {
        ($($number:ty),+) => {
            $(if let Ok(array) = array.cast::<PyArray2<$number>>() {
                return probe_array(table, array);
            })+
        };
    }
    probe_as!(i64, i32, i16, i8, u64, u32, u16, u8, f64, f32);
    Err(error::bad_position(format!("the piles must have a float or integer dtype, not {}", array.dtype())))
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

fn probe_array<'py, T: Pile>(table: &Table, array: &Bound<'py, PyArray2<T>>) -> PyResult<Bound<'py, PyAny>> {
    let (py, metric) = (array.py(), table.info().metric());
    let array = array.try_readonly()?;
    let rows = array.as_array();
    let mut columns = Columns::new(rows.nrows(), metric)?;
    for stretch in rows.axis_chunks_iter(Axis(0), STRETCH_PILES / rows.ncols().max(1)) {
        py.check_signals()?;
        table.check_unchanged().map_err(error::lookup)?;
        if py.detach(|| columns.extend(table, stretch)).is_none() {
            let index = columns.win.len();
            let row = rows.row(index).iter().map(|pile| pile.object(py)).collect::<PyResult<_>>()?;
            return Err(error::in_row(py, &refusal(py, table, row)?, index));
        }
    }
    let arrays = PyDict::new(py);
    arrays.set_item("win", PyArray1::from_vec(py, columns.win))?;
    if metric.has_amount() {
        arrays.set_item(metric.name(), PyArray1::from_vec(py, columns.amounts))?;
    }
    let values = py.import("heapbase._values")?.call_method1("Values", (arrays,))?;
    values.setattr("_label", metric.label(table.info().play()))?;
    Ok(values)
}

/// What a single probe of a bad row raises.
fn refusal(py: Python<'_>, table: &Table, row: Vec<Bound<'_, PyAny>>) -> PyResult<PyErr> {
    let row = row.into_pyobject(py)?;
    let probed = arguments::position(&row).and_then(|piles| table.probe(&piles).map_err(error::lookup));
    Ok(probed.err().unwrap_or_else(|| {
        error::bad_position("a pile is too large, or the array changed while it was probed")
    }))
}

trait Pile: Element + Copy {
    /// The pile, or `u32::MAX` if it is negative, fractional or past 32 bits.
    fn narrow(self) -> u32;
    /// The number as Python's, and as an integer if it is whole.
    fn object(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>>;
}

macro_rules! piles {
    ($($integer:ty),+; $($float:ty),+) => {
        $(impl Pile for $integer {
            fn narrow(self) -> u32 {
                i128::from(self).try_into().unwrap_or(u32::MAX)
            }

            fn object(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
                self.into_bound_py_any(py)
            }
        })+
        $(impl Pile for $float {
            fn narrow(self) -> u32 {
                if f64::from(self as u32) == f64::from(self) { self as u32 } else { u32::MAX }
            }

            fn object(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
                let number = self.into_bound_py_any(py)?;
                if self.fract() == 0.0 { number.call_method0("__int__") } else { Ok(number) }
            }
        })+
    };
}

piles!(i64, i32, i16, i8, u64, u32, u16, u8; f64, f32);

/// The answers so far.
struct Columns {
    win: Vec<bool>,
    amounts: Vec<i64>,
}

impl Columns {
    fn new(rows: usize, metric: Metric) -> PyResult<Self> {
        let (mut win, mut amounts) = (Vec::new(), Vec::new());
        win.try_reserve_exact(rows)
            .and_then(|()| amounts.try_reserve_exact(if metric.has_amount() { rows } else { 0 }))
            .map_err(|_| PyMemoryError::new_err(format!("there is no room for {rows} values")))?;
        Ok(Self { win, amounts })
    }

    /// Appends the value of each row. At a bad row it stops, and gives `None`.
    fn extend<T: Pile>(&mut self, table: &Table, rows: ArrayView2<'_, T>) -> Option<()> {
        let narrow = |pile: &T| pile.narrow();
        let width = rows.ncols();
        let (mut piles, mut values) = (Vec::<u32>::new(), Vec::<Value>::new());
        for group in rows.axis_chunks_iter(Axis(0), (GROUP_PILES / width.max(1)).max(1)) {
            piles.clear();
            values.clear();
            match group.as_slice() {
                Some(contiguous) => piles.extend(contiguous.iter().map(narrow)),
                None => group.iter().for_each(|pile| piles.push(narrow(pile))),
            }
            // A table with a proved period has a value for any pile, so the bad ones are kept from it.
            let bad =
                piles.contains(&u32::MAX).then(|| piles.iter().take_while(|&&pile| pile < u32::MAX).count());
            let good = bad.map_or(group.nrows(), |at| at / width);
            let positions = (0..good).map(|row| &piles[row * width..][..width]);
            let probed = table.probe_batch(positions, &mut values);
            self.win.extend(values.iter().map(|value| value.outcome() == Outcome::Win));
            self.amounts.extend(values.iter().filter_map(|value| value.amount()).map(u64::cast_signed));
            probed.ok().filter(|()| good == group.nrows())?;
        }
        Some(())
    }
}
