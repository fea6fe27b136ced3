//! Turns Rust's errors into the exceptions of `heapbase._errors`, and gives warnings.

use std::fmt::Display;

use pyo3::prelude::*;

/// The exception for `code`.
fn exception(code: &str, message: String, generate: Option<&str>) -> PyErr {
    Python::attach(|py| {
        let errors = py.import("heapbase._errors")?;
        errors.call_method1("exception", (code, message, generate)).map(PyErr::from_value)
    })
    .unwrap_or_else(|failure| failure)
}

pub fn with_code(code: &str, message: impl Display) -> PyErr {
    exception(code, message.to_string(), None)
}

pub fn lookup(error: heapbase_lookup::Error) -> PyErr {
    exception(error.kind().code(), error.to_string(), error.generate_command())
}

pub fn engine(error: heapbase_engine::Error) -> PyErr {
    with_code(error.code(), error)
}

pub fn bad_position(message: impl Display) -> PyErr {
    with_code("bad_position", message)
}

pub fn invalid_request(message: impl Display) -> PyErr {
    with_code("invalid_request", message)
}

/// The same error, as that of row `index` of a batch.
pub fn in_row(py: Python<'_>, error: &PyErr, index: usize) -> PyErr {
    let renamed = py
        .import("heapbase._errors")
        .and_then(|errors| errors.call_method1("in_row", (error.value(py), index)).map(PyErr::from_value));
    renamed.unwrap_or_else(|failure| failure)
}

/// Gives a `UserWarning`, which fails if the caller has made warnings errors.
pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (message,)).map(drop)
}
