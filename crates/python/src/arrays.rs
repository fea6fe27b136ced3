//! A table's values as NumPy arrays.

use std::ops::ControlFlow;

use heapbase_lookup::{Filter, Outcome, Table, Value};
use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDescr};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::caller::interruptible;
use crate::error;

/// The largest pile in a grid, unless more is asked for.
const GRID_SIDE: u32 = 4096;
/// The rows between looks for Ctrl-C.
const STRETCH: usize = 1 << 12;
/// Under the mask of a grid.
const HOLE: i64 = -1;

fn reserved<T>(py: Python<'_>, items: Option<u64>, what: impl Fn() -> String) -> PyResult<Vec<T>> {
    let mut buffer = Vec::new();
    let reserved = items.and_then(|items| buffer.try_reserve_exact(items.try_into().ok()?).ok());
    reserved.map(|()| buffer).ok_or_else(|| error::no_room(py, format!("there is no room for {}", what())))
}

/// The positions that `filter` allows, in records of `width` piles, `win`, and the metric.
pub fn rows<'py>(
    py: Python<'py>,
    table: &Table,
    filter: Filter,
    width: usize,
) -> PyResult<Bound<'py, PyAny>> {
    let metric = Some(table.info().metric()).filter(|metric| metric.has_amount());
    let mut fields: Vec<(String, &str)> = (1..=width).map(|pile| (format!("pile{pile}"), "=i4")).collect();
    fields.push(("win".to_owned(), "?"));
    fields.extend(metric.map(|metric| (metric.name().to_owned(), "=i8")));
    let dtype = PyArrayDescr::new(py, fields)?;

    let count = match filter == Filter::new() {
        true => table.info().exact_positions(),
        false => interruptible(py, |go_on| table.count_with(filter.clone(), |_| go_on()))?
            .map_err(error::lookup)?,
    };
    let size = count.to_u64().and_then(|count| count.checked_mul(dtype.itemsize() as u64));
    let mut bytes =
        reserved(py, size, || format!("{} rows: narrow the filters, or use select", count.grouped()))?;
    let filled = interruptible(py, |go_on| {
        let (mut positions, mut rows) = (table.select(filter), 0);
        while let Some((piles, value)) = positions.next_borrowed().transpose()? {
            let end = bytes.len() + 4 * width;
            piles.iter().for_each(|pile| bytes.extend_from_slice(&pile.to_ne_bytes()));
            bytes.resize(end, 0);
            bytes.push((value.outcome() == Outcome::Win).into());
            value.amount().iter().for_each(|amount| bytes.extend_from_slice(&amount.to_ne_bytes()));
            rows += 1;
            if rows % STRETCH == 0 && go_on().is_break() {
                break;
            }
        }
        Ok(())
    });
    filled?.map_err(error::lookup)?;
    PyArray1::<u8>::from_vec(py, bytes).call_method1("view", (dtype,))
}

/// The values or the outcomes over two piles, masked where the table has no position.
pub fn grid<'py>(
    py: Python<'py>,
    table: &Table,
    fixed: &[u32],
    max: Option<u32>,
    outcomes: bool,
) -> PyResult<Bound<'py, PyAny>> {
    table.check_unchanged().map_err(error::lookup)?;
    let [down, across] = table.plane_corner(fixed, max, GRID_SIDE).map_err(error::lookup)?;
    if max.is_none() && down == GRID_SIDE && table.info().bounds().height() > GRID_SIDE {
        error::warn(py, &format!("the grid stops at piles of {GRID_SIDE}; max= sets its size"))?;
    }
    let shape = [down as usize + 1, across as usize + 1];
    let size = (shape[0] as u64).checked_mul(shape[1] as u64);
    let mut cells = reserved(py, size, || format!("a grid up to {down}"))?;
    let number =
        |value: Value| value.amount().filter(|_| !outcomes).unwrap_or(value.outcome().number()).cast_signed();
    let filled = interruptible(py, |go_on| {
        (0..=down).take_while(|_| go_on() == ControlFlow::Continue(())).try_for_each(|first| {
            table.plane_row(first, across, fixed, |_, value| cells.push(value.map_or(HOLE, number)))
        })
    });
    filled?.map_err(error::lookup)?;
    let has_holes = cells.contains(&HOLE);
    let grid = PyArray1::from_vec(py, cells).reshape(shape)?.into_any();
    if !has_holes {
        return Ok(grid);
    }
    py.import("numpy.ma")?.call_method(
        "masked_equal",
        (grid, HOLE),
        Some(&[("copy", false)].into_py_dict(py)?),
    )
}
