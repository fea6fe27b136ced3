//! Turns Rust's errors into the exceptions of `heapbase._errors`, and gives warnings.

use std::fmt::Display;

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

/// The exception for `code`.
fn exception(code: &str, message: String, generate: Option<&str>) -> PyErr {
    Python::attach(|py| from_helper(py, "exception", (code, message, generate)))
}

pub fn with_code(code: &str, message: impl Display) -> PyErr {
    exception(code, message.to_string(), None)
}

pub fn lookup(error: heapbase_lookup::Error) -> PyErr {
    exception(error.kind().code(), error.to_string(), error.generate_command())
}

pub fn engine(error: heapbase_engine::Error) -> PyErr {
    match error {
        heapbase_engine::Error::Lookup(error) => lookup(error),
        error => with_code(error.code(), error),
    }
}

pub fn proof(error: heapbase_verify::Error) -> PyErr {
    match error {
        heapbase_verify::Error::Lookup(error) => lookup(error),
        open @ heapbase_verify::Error::OutOfReach(_) => with_code("unknown", open),
        wrong => with_code("wrong_value", format!("the table is wrong: {wrong}")),
    }
}

pub fn no_room(py: Python<'_>, message: String) -> PyErr {
    from_helper(py, "no_room", (message,))
}

/// The exception that a function of `heapbase._errors` makes.
fn from_helper<'py>(py: Python<'py>, name: &str, arguments: impl PyCallArgs<'py>) -> PyErr {
    let made = py.import("heapbase._errors").and_then(|errors| errors.call_method1(name, arguments));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

pub fn bad_position(message: impl Display) -> PyErr {
    with_code("bad_position", message)
}

pub fn invalid_request(message: impl Display) -> PyErr {
    with_code("invalid_request", message)
}

/// The same error, as that of row `index` of a batch.
pub fn in_row(py: Python<'_>, error: &PyErr, index: usize) -> PyErr {
    from_helper(py, "in_row", (error.value(py), index))
}

/// Gives a `UserWarning`, which fails if the caller has made warnings errors.
pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (message,)).map(drop)
}

/// Whether `exception` is one of heapbase's own.
pub fn is_ours(py: Python<'_>, exception: &PyErr) -> bool {
    let base = py.import("heapbase._errors").and_then(|errors| errors.getattr("Error"));
    base.is_ok_and(|base| exception.is_instance(py, &base))
}
