//! The NumPy batch probe.

use heapbase_core::text::{Content, PileColumns};
use heapbase_lookup::{Order, Outcome, Position, Side, Table, Value};
use numpy::ndarray::{ArrayView2, Axis};
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2, PyReadonlyArray1, PyUntypedArray};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};

use crate::arguments::Given;
use crate::arrays::{NO_AMOUNT, may_draw};
use crate::caller::interruptible;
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
pub fn position_in_cell(cell: &Bound<'_, PyAny>) -> PyResult<Vec<i64>> {
    arguments::piles(cell, None)
}

/// Whether `turn`, in the cell of a column, is Right.
#[pyfunction(name = "_is_right")]
pub fn is_right(turn: &str) -> PyResult<bool> {
    Ok(arguments::term(Some(turn))? == Some(Side::Right))
}

/// What the rows have beside their piles: a column for each name of the state, and whether Right is to move.
type Beside<'py> = (Vec<(String, PyReadonlyArray1<'py, i64>)>, Option<PyReadonlyArray1<'py, bool>>);

/// The `Values` of the rows of `positions`.
pub fn probe<'py>(
    table: &Table,
    positions: &Bound<'py, PyAny>,
    columns: Given<'_, 'py>,
    state: Given<'_, 'py>,
    turn: Given<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = positions.py();
    let features = table.game().map(|game| game.features()).unwrap_or_default();
    let state = match state.filter(|state| state.is_instance_of::<PyString>()) {
        Some(_) => Some(arguments::named_numbers("state", state)?.into_py_dict(py)?.into_any()),
        None => state.cloned(),
    };
    let names = Vec::from_iter(features.state.iter().map(|name| &**name));
    let pads = table.info().order() != Order::Tuple;
    let given = (positions, columns, state, turn, names, features.sides, pads);
    let (rows, beside): (Bound<'py, PyAny>, Beside) =
        py.import("heapbase._frames")?.call_method1("batch", given)?.extract()?;
    let array = native_array(&rows)?;
    macro_rules! probe_as {
        ($($number:ty),+) => {
            $(if let Ok(array) = array.cast::<PyArray2<$number>>() {
                return probe_array(table, array, &beside);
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

fn probe_array<'py, T: Pile>(
    table: &Table,
    array: &Bound<'py, PyArray2<T>>,
    (state, rights): &Beside<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, array) = (array.py(), array.try_readonly()?);
    let rows = array.as_array();
    let mut columns = Columns::new(rows.nrows(), table)?;
    // The narrow probe is many times as fast, so it goes first, as far as it gets.
    if state.is_empty() && rights.is_none() && table.info().header().scope.is_none() {
        for stretch in rows.axis_chunks_iter(Axis(0), STRETCH_PILES / rows.ncols().max(1)) {
            py.check_signals()?;
            table.check_unchanged().map_err(error::lookup)?;
            if py.detach(|| columns.extend(table, stretch)).is_none() {
                break;
            }
        }
    }

    let state = Vec::from_iter(state.iter().map(|(name, column)| (name.to_lowercase(), column.as_array())));
    let rights = rights.as_ref().map(|column| column.as_array());
    let position = |index: usize| {
        let piles: Vec<i64> = rows.row(index).iter().map(|pile| pile.wide()).collect::<Option<_>>()?;
        let position = state
            .iter()
            .fold(Position::new(piles), |all, (name, column)| all.with_state(&**name, column[index]));
        let turn = rights.map(|rights| if rights[index] { Side::Right } else { Side::Left });
        Some(turn.into_iter().fold(position, Position::with_turn))
    };
    table.check_unchanged().map_err(error::lookup)?;
    let probed = interruptible(py, |go_on| {
        for index in (columns.win.len()..rows.nrows()).take_while(|_| go_on().is_continue()) {
            columns.append(&[table.probe_at(&position(index).ok_or(None)?)?]);
        }
        Ok::<_, Option<heapbase_lookup::Error>>(())
    })?;
    if let Err(failure) = probed {
        let index = columns.win.len();
        let row: Vec<_> = rows.row(index).iter().map(|pile| pile.object(py)).collect::<PyResult<_>>()?;
        let misread = arguments::piles(&row.into_pyobject(py)?, Some(table.info().order())).err();
        let refusal = misread.or(failure.map(error::lookup)).unwrap_or_else(|| {
            error::bad_position("a pile is too large for a float to hold exactly: give the piles as integers")
        });
        return Err(error::in_row(py, &refusal, index));
    }
    columns.into_values(py, table)
}

trait Pile: Element + Copy {
    /// The pile, or `u32::MAX` if it is negative, fractional or past 32 bits.
    fn narrow(self) -> u32;
    /// The pile, unless it is fractional or past 64 bits, or is a float that may have been rounded.
    fn wide(self) -> Option<i64>;
    /// The number as Python's, and as an integer if it is whole.
    fn object(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>>;
}

macro_rules! piles {
    ($($integer:ty),+; $($float:ty),+) => {
        $(impl Pile for $integer {
            fn narrow(self) -> u32 {
                i128::from(self).try_into().unwrap_or(u32::MAX)
            }

            fn wide(self) -> Option<i64> {
                i128::from(self).try_into().ok()
            }

            fn object(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
                self.into_bound_py_any(py)
            }
        })+
        $(impl Pile for $float {
            fn narrow(self) -> u32 {
                if f64::from(self as u32) == f64::from(self) { self as u32 } else { u32::MAX }
            }

            fn wide(self) -> Option<i64> {
                let is_exact = self.abs() < (1u64 << <$float>::MANTISSA_DIGITS) as $float;
                (is_exact && self as i64 as $float == self).then_some(self as i64)
            }

            fn object(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
                let number = self.into_bound_py_any(py)?;
                if self.fract() == 0.0 { number.call_method0("__int__") } else { Ok(number) }
            }
        })+
    };
}

piles!(i64, i32, i16, i8, u64, u32, u16, u8; f64, f32);

/// The answers so far. A column that the table has no use for is `None`.
struct Columns {
    win: Vec<bool>,
    draw: Option<Vec<bool>>,
    amounts: Option<Vec<i64>>,
}

impl Columns {
    fn new(rows: usize, table: &Table) -> PyResult<Self> {
        fn column<T>(rows: usize) -> PyResult<Vec<T>> {
            let mut column = Vec::new();
            let no_room = |_| PyMemoryError::new_err(format!("there is no room for {rows} values"));
            column.try_reserve_exact(rows).map(|()| column).map_err(no_room)
        }
        Ok(Self {
            win: column(rows)?,
            draw: may_draw(table).then(|| column(rows)).transpose()?,
            amounts: table.info().metric().has_amount().then(|| column(rows)).transpose()?,
        })
    }

    fn append(&mut self, values: &[Value]) {
        let are = |outcome| values.iter().map(move |value| value.outcome() == outcome);
        self.win.extend(are(Outcome::Win));
        if let Some(draw) = &mut self.draw {
            draw.extend(are(Outcome::Draw));
        }
        if let Some(amounts) = &mut self.amounts {
            amounts.extend(values.iter().map(|value| value.number().unwrap_or(NO_AMOUNT)));
        }
    }

    fn into_values<'py>(self, py: Python<'py>, table: &Table) -> PyResult<Bound<'py, PyAny>> {
        let (arrays, metric) = (PyDict::new(py), table.info().metric());
        arrays.set_item("win", PyArray1::from_vec(py, self.win))?;
        if let Some(draw) = self.draw {
            arrays.set_item("draw", PyArray1::from_vec(py, draw))?;
        }
        if let Some(amounts) = self.amounts {
            arrays.set_item(metric.name(), PyArray1::from_vec(py, amounts))?;
        }
        let values = py.import("heapbase._values")?.call_method1("Values", (arrays,))?;
        values.setattr("_label", metric.label(table.info().play()))?;
        Ok(values)
    }

    /// Appends the value of each row. At a row that the narrow probe cannot answer it stops, and gives `None`.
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
            self.append(&values);
            probed.ok().filter(|()| good == group.nrows())?;
        }
        Some(())
    }
}
