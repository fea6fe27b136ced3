//! `heapbase._native`, the compiled half of the Python package. The doc comments of its classes and
//! functions are their docstrings.

mod arguments;
mod batch;
mod error;
mod folder;
mod generate;
mod table;
mod value;

/// The compiled half of heapbase. Import its names from `heapbase`.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use crate::{
        batch::Values,
        folder::Folder,
        generate::generate,
        table::Table,
        value::{Move, Value},
    };
}
