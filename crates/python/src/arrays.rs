//! A table's values as NumPy arrays.

use std::iter::repeat;
use std::ops::ControlFlow;

use heapbase_core::domain::Selection;
use heapbase_lookup::internal::Storage;
use heapbase_lookup::{Filter, Metric, Outcome, Table, Value};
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
/// Under the mask of a grid. No lead is as low as this.
const HOLE: i64 = i64::MIN;
/// In place of the remoteness of a draw.
pub const NO_AMOUNT: i64 = -1;

/// Whether the table's arrays need a column for draws. Only a search meets draws.
pub fn may_draw(table: &Table) -> bool {
    let info = table.info();
    info.header().storage == Storage::Reachable && !matches!(info.metric(), Metric::Grundy | Metric::Margin)
}

fn reserved<T>(py: Python<'_>, items: Option<u64>, what: impl Fn() -> String) -> PyResult<Vec<T>> {
    let mut buffer = Vec::new();
    let reserved = items.and_then(|items| buffer.try_reserve_exact(items.try_into().ok()?).ok());
    reserved.map(|()| buffer).ok_or_else(|| error::no_room(py, format!("there is no room for {}", what())))
}

/// The positions that `filter` allows, in records of `width` piles, the state, the side to move, and the value.
pub fn rows<'py>(
    py: Python<'py>,
    table: &Table,
    filter: Filter,
    width: usize,
) -> PyResult<Bound<'py, PyAny>> {
    let (info, features) = (table.info(), table.game().map(|game| game.features()).unwrap_or_default());
    let count = match filter == Filter::new() && !info.is_unbounded() {
        true => info.exact_positions(),
        false => interruptible(py, |go_on| table.count_with(filter.clone(), |_| go_on()))?
            .map_err(error::lookup)?,
    };
    // A table of single heaps answers heaps past its own, which a total or a maximum may ask for.
    let Selection { total, max, .. } = filter.selection();
    let goes_far = total.or(max.map(u64::from)).is_some_and(|most| most > i32::MAX as u64);
    let is_wide = info.header().scope.is_some() || table.answers_sums() && goes_far;
    let (has_draws, has_amount) = (may_draw(table), info.metric().has_amount());

    let pile_type = if is_wide { "=i8" } else { "=i4" };
    let mut fields = Vec::from_iter((1..=width).map(|pile| (format!("pile{pile}"), pile_type)));
    fields.extend(features.state.iter().map(|name| (name.to_string(), "=i8")));
    fields.extend(features.sides.then(|| ("turn".to_owned(), "=U5")));
    fields.push(("win".to_owned(), "?"));
    fields.extend(has_draws.then(|| ("draw".to_owned(), "?")));
    fields.extend(has_amount.then(|| (info.metric().name().to_owned(), "=i8")));
    let dtype = PyArrayDescr::new(py, fields)?;

    let size = count.to_u64().and_then(|count| count.checked_mul(dtype.itemsize() as u64));
    let mut bytes =
        reserved(py, size, || format!("{} rows: narrow the filters, or use select", count.grouped()))?;
    let filled = interruptible(py, |go_on| {
        let mut rows = 0;
        let mut end_row = |bytes: &mut Vec<u8>, value: Value| {
            bytes.push((value.outcome() == Outcome::Win).into());
            bytes.extend(has_draws.then_some(u8::from(value.outcome() == Outcome::Draw)));
            if has_amount {
                bytes.extend_from_slice(&value.number().unwrap_or(NO_AMOUNT).to_ne_bytes());
            }
            rows += 1;
            if rows % STRETCH == 0 { go_on() } else { ControlFlow::Continue(()) }
        };
        if is_wide {
            for found in table.select_at(filter) {
                let (position, value) = found?;
                let piles = position.piles().iter().copied().chain(repeat(0)).take(width);
                bytes.extend(piles.chain(position.state_values()).flat_map(i64::to_ne_bytes));
                if let Some(turn) = position.turn() {
                    let letters = turn.name().chars().map(u32::from).chain(repeat(0));
                    bytes.extend(letters.take("right".len()).flat_map(u32::to_ne_bytes));
                }
                if end_row(&mut bytes, value).is_break() {
                    break;
                }
            }
            return Ok(());
        }
        let mut positions = table.select(filter);
        while let Some((piles, value)) = positions.next_borrowed().transpose()? {
            let end = bytes.len() + 4 * width;
            piles.iter().for_each(|pile| bytes.extend_from_slice(&pile.to_ne_bytes()));
            bytes.resize(end, 0);
            if end_row(&mut bytes, value).is_break() {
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
    let number = |value: Value| match outcomes {
        true => value.outcome().number().cast_signed(),
        false => value.number().unwrap_or(NO_AMOUNT),
    };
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
