//! The solver as WebAssembly: a question goes in as JSON, and its reply comes out as JSON.
//!
//! `solver/` holds the JavaScript that runs the WebAssembly in a worker, and `docs/programs.md` describes that
//! package. The Rust items are outside the compatibility promise.

#![allow(missing_docs)]

// Each module imports only from those above it.
mod trouble;

mod games;

mod sessions;

mod theorems;

mod questions;

#[cfg(any(target_arch = "wasm32", clippy))]
#[allow(unsafe_code)]
mod abi;

pub use questions::Solver;
