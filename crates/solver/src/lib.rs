//! Solves heap games in memory: the kernels that fill a table, their schedules, and the answer to one position.
//!
//! The solver has no files, clock or threads of its own, so it builds for WebAssembly. A [`Host`] lends it a
//! clock, a memory budget, an allocator and a parallel loop.
//!
//! ```
//! use std::{ops::ControlFlow, sync::Arc, time::Duration};
//!
//! use heapbase_core::{Metric, Position, Rules};
//! use heapbase_solver::{OneThread, Resources, Session, Terms};
//!
//! let host = OneThread { clock: || Duration::ZERO, memory: 100 << 20 };
//! let wythoff = Rules::parse("wythoff", "a -> a - k \n a, b -> a - k, b - k")?;
//! let terms = Terms { metric: Some(Metric::Grundy), ..Terms::of(&wythoff) };
//! let mut session = Session::new(Arc::new(wythoff), terms, Resources::new(Arc::new(host), 1));
//! let solution = session.solve(&Position::new([10, 6]), None, &mut |_| ControlFlow::Continue(()))?;
//! assert_eq!(solution.value().grundy(), Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate serves heapbase's other crates, and is outside the compatibility promise. Programs use
//! `heapbase-engine`.

#![allow(missing_docs)]

#[cfg(target_endian = "big")]
compile_error!("the solver works in the file's little-endian cells; heapbase-lookup reads them anywhere");

// Each module imports only from those above it.
mod error;

mod tuning;

pub mod simd;

pub mod host;

mod report;

mod problem;

mod fold;

pub mod schedule;

pub mod diagram;

pub mod kernels;

mod in_memory;

pub mod search;

pub mod proof;

pub mod quotient;

mod solve;

pub use error::{Error, size};
pub use host::{Host, OneThread, Resources};
pub use problem::{MAX_THREADS, Problem};
pub use report::Report;
#[cfg(feature = "internal-json")]
pub use solve::Reply;
pub use solve::{Class, Session, Solution, Terms, Way};
pub use tuning::{KernelChoice, Tuning};
