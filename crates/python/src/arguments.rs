//! Positions, numbers and names from Python. Nothing is rounded or wrapped.

use std::fmt::Display;
use std::str::FromStr;

use heapbase_core::text::{MAX_TYPED_PILES, parse_named_numbers, parse_typed};
use heapbase_lookup::{NameError, Order, Position};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyMapping, PyString, PyTuple, PyType};

use crate::error;

/// An optional argument that is still to be read.
pub type Given<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// The class `heapbase.Position`.
pub fn position_class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CLASS.import(py, "heapbase._positions", "Position")
}

/// A position. The optional arguments `state` and `turn` override those that a `Position` carries. The `order` is the
/// game's, if that is known.
pub fn position(
    object: &Bound<'_, PyAny>,
    order: Option<Order>,
    state: Given,
    turn: Option<&str>,
) -> PyResult<Position> {
    let with = |position: Position, state: Given, turn: Option<&str>| {
        let state = named_numbers("state", state)?;
        let position =
            state.into_iter().fold(position, |position, (name, value)| position.with_state(name, value));
        Ok(term(turn)?.into_iter().fold(position, Position::with_turn))
    };
    let mut position = Position::new(piles(object, order)?);
    if object.is_instance_of::<PyTuple>() && object.is_instance(position_class(object.py())?)? {
        let carried: Option<String> = object.getattr("turn")?.extract()?;
        position = with(position, Some(&object.getattr("state")?), carried.as_deref())?;
    }
    with(position, state, turn)
}

/// Piles that a dense table can hold.
pub fn narrow_piles(object: &Bound<'_, PyAny>) -> PyResult<Vec<u32>> {
    let narrow =
        |pile: i64| pile.try_into().map_err(|_| error::bad_position(format!("the pile {pile} is too large")));
    piles(object, Some(Order::Heaps))?.into_iter().map(narrow).collect()
}

/// An iterable of integers, or text as the command reads it. Only a tuple may have negative numbers, so they pass
/// if the game's `order` is that or is not known.
pub fn piles(object: &Bound<'_, PyAny>, order: Option<Order>) -> PyResult<Vec<i64>> {
    let signed = order.is_none_or(|order| order == Order::Tuple);
    if let Ok(text) = object.cast::<PyString>() {
        let piles: Vec<i64> =
            parse_typed(&text.to_string_lossy()).map_err(|fault| error::with_code(fault.code(), fault))?;
        return match piles.iter().find(|&&pile| pile < 0 && !signed) {
            Some(pile) => Err(error::bad_position(format!("the pile {pile} is negative"))),
            None => Ok(piles),
        };
    }
    // These iterate over integers that are not the piles meant.
    let misleading = object.is_instance_of::<PyBytes>()
        || object.is_instance_of::<PyByteArray>()
        || object.cast::<PyMapping>().is_ok();
    let Some(items) = object.try_iter().ok().filter(|_| !misleading) else {
        let given = object.get_type().name()?;
        return Err(PyTypeError::new_err(format!(
            "a position is a sequence of integers, such as [14, 11, 5], not {given}"
        )));
    };
    let mut piles = Vec::new();
    for item in items {
        check_width(piles.len() + 1)?;
        piles
            .push(integer(&item?, signed).map_err(|fault| error::bad_position(format!("the pile {fault}")))?);
    }
    Ok(piles)
}

/// Refuses more piles than any typed position has.
pub fn check_width(piles: usize) -> PyResult<()> {
    if piles > MAX_TYPED_PILES {
        return Err(error::bad_position(format!("a position has at most {MAX_TYPED_PILES} piles")));
    }
    Ok(())
}

/// The optional argument `name`, which counts something.
pub fn count<T: TryFrom<i128>>(name: &str, object: Given) -> PyResult<Option<T>> {
    object
        .map(|object| integer(object, false))
        .transpose()
        .map_err(|fault| error::invalid_request(format!("{name}={fault}")))
}

/// The optional argument `name`: a mapping from names to integers, or text such as "s=2,t=1". The names are put in
/// lower case, as in rule files.
pub fn named_numbers(name: &str, object: Given) -> PyResult<Vec<(String, i64)>> {
    let Some(object) = object else { return Ok(Vec::new()) };
    let refusal = |fault: String| error::invalid_request(format!("{name}: {fault}"));
    if let Ok(text) = object.cast::<PyString>() {
        return parse_named_numbers(&text.to_string_lossy()).map_err(|fault| refusal(fault.to_string()));
    }
    let pairs =
        object.cast::<PyMapping>().ok().map(|mapping| mapping.items()?.extract()).and_then(Result::ok);
    let pairs: Vec<(String, Bound<'_, PyAny>)> = pairs.ok_or_else(|| {
        PyTypeError::new_err(format!("{name} is a dict from names to integers, not {}", shown(object)))
    })?;
    let mut numbers: Vec<(String, i64)> = Vec::new();
    for (key, number) in pairs {
        let key = key.to_lowercase();
        if numbers.iter().any(|(known, _)| *known == key) {
            return Err(refusal(format!("{key} is given twice")));
        }
        numbers.push((key, integer(&number, true).map_err(refusal)?));
    }
    Ok(numbers)
}

/// An optional play, metric, order, side or outcome.
pub fn term<T: FromStr<Err = NameError>>(name: Option<&str>) -> PyResult<Option<T>> {
    name.map(str::parse).transpose().map_err(error::invalid_request)
}

/// An integer that fits `T`, and is not negative unless `signed`; or else the object and its fault in words.
fn integer<T: TryFrom<i128>>(object: &Bound<'_, PyAny>, signed: bool) -> Result<T, String> {
    let fault = match object.extract::<i128>() {
        _ if object.is_instance_of::<PyBool>() => "is not an integer",
        Ok(number) if number < 0 && !signed => "is negative",
        Ok(number) => return T::try_from(number).map_err(|_| format!("{number} is too large")),
        Err(cause) if cause.is_instance_of::<PyTypeError>(object.py()) => "is not an integer",
        Err(_) if !signed && object.lt(0).unwrap_or(false) => "is negative",
        Err(_) => "is too large",
    };
    Err(format!("{} {fault}", shown(object)))
}

/// An object as Python shows it, cut short.
pub fn shown(object: &Bound<'_, PyAny>) -> impl Display {
    const MOST: usize = 40;
    let text = object.repr().map_or("given".to_owned(), |text| text.to_string());
    if text.chars().count() > MOST { format!("{text:.MOST$}...") } else { text }
}

/// The optional argument `name`: a number of bytes, or text as the command reads it.
pub fn size(name: &str, object: Given) -> PyResult<Option<u64>> {
    let Some(text) = object.and_then(|object| object.cast::<PyString>().ok()) else {
        return count(name, object);
    };
    let size = text.to_string_lossy().parse::<bytesize::ByteSize>();
    let fault = |_| error::invalid_request(format!("{name}={} is no size, such as '4 GB'", shown(text)));
    size.map(|size| Some(size.as_u64())).map_err(fault)
}
