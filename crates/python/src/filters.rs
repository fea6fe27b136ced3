//! The keyword arguments that choose among a table's positions.

use heapbase_lookup::{Filter, Table};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::{arguments, error};

/// The `**filters` of a call, which are still to be read.
pub type Filters<'py> = Bound<'py, PyDict>;

/// The filter, and the piles that a position needs. It warns if the table lacks positions that are asked for.
pub fn read(py: Python<'_>, table: &Table, filters: Option<&Filters>) -> PyResult<(Filter, usize)> {
    let mut filter = Filter::new();
    for (name, given) in filters.into_iter().flatten() {
        let (name, given): (String, _) = (name.extract()?, Some(&given).filter(|given| !given.is_none()));
        let wrong_type = |wanted: &str| {
            let message = format!("{name} is {wanted}");
            move |_| PyTypeError::new_err(message)
        };
        let text = || given.map(|given| given.extract::<String>()).transpose().map_err(wrong_type("text"));
        let flag =
            || given.map_or(Ok(false), |given| given.extract::<bool>()).map_err(wrong_type("True or False"));
        filter = match &*name {
            "outcome" => arguments::term(text()?.as_deref())?.into_iter().fold(filter, Filter::outcome),
            "turn" => arguments::term(text()?.as_deref())?.into_iter().fold(filter, Filter::turn),
            "total" => arguments::count(&name, given)?.into_iter().fold(filter, Filter::total),
            "piles" => arguments::count(&name, given)?.into_iter().fold(filter, Filter::piles),
            "max" => arguments::count(&name, given)?.into_iter().fold(filter, Filter::max),
            "where" => text()?.into_iter().fold(filter, Filter::condition),
            "distinct" if flag()? => filter.distinct(),
            "ordered" if flag()? => filter.ordered(),
            "classes" if flag()? => filter.classes(),
            "distinct" | "ordered" | "classes" => filter,
            _ => {
                return Err(PyTypeError::new_err(format!(
                    "{name:?} is no filter: choose from outcome, total, piles, distinct, max, where, ordered, classes, turn"
                )));
            }
        };
    }
    let fit = table.fit(&filter).map_err(error::lookup)?;
    fit.warning().map_or(Ok(()), |words| error::warn(py, &words))?;
    Ok((filter, fit.columns))
}
