//! `heapbase._native`, the compiled half of the Python package. The doc comments of its classes and
//! functions are their docstrings.

mod arguments;
mod arrays;
mod batch;
mod caller;
mod error;
mod filters;
mod folder;
mod function;
mod game;
mod generate;
mod positions;
mod solve;
mod table;
mod theorems;
mod value;
mod watch;

/// The compiled half of heapbase. Import its names from `heapbase`.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const _SAMPLE_ROWS: usize = heapbase_core::text::SAMPLE_ROWS;

    #[pymodule_export]
    use crate::{
        batch::{is_right, pile_columns, position_in_cell},
        folder::{Folder, unpickle_folder},
        game::Game,
        generate::{compress_file, generate},
        solve::{Solution, solve, solve_many, unpickle_solution},
        table::Table,
        theorems::{prove, quotient},
        value::{Move, Value, unpickle_move, unpickle_value},
    };

    /// Runs the `heapbase` command, and gives its exit status.
    #[pyo3::pyfunction]
    fn _command(py: pyo3::Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| heapbase_cli::run(arguments))
    }
}
