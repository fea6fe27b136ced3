//! Automata that read piles digit by digit.
//!
//! A set of tuples of whole numbers is an [`Automaton`] if a finite machine can tell its members from their digits, in
//! some [`Numeration`]. Linear relations are such sets, and "and", "or", "not" and "for some" keep them so. A
//! [`Builder`] makes them, and so decides any statement that has just these parts (Büchi, Bruyère).
//!
//! ```
//! use std::{ops::ControlFlow, time::Duration};
//!
//! use heapbase_automata::{Builder, Numeration, Sum};
//! use heapbase_core::budget::Budget;
//!
//! let mut unheard = |_: &str| ControlFlow::Continue(());
//! let mut budget = Budget::new(&|| Duration::ZERO, 1.0, 1 << 20, &mut unheard);
//! let mut builder = Builder::new(Numeration::FIBONACCI, &mut budget);
//! let triples = builder.equal(&Sum::track(0), &Sum::track(1).times(3)?)?;
//! let multiples = builder.exists(&triples, |track| track == 1)?;
//! assert!(multiples.contains(&[999_999_999_999]) && !multiples.contains(&[1_000_000_000_000]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate serves heapbase's other crates, and is outside the compatibility promise.

#![allow(missing_docs)]

// Each module imports only from those above it.
mod error;

mod numeration;

mod interner;

mod automaton;

mod builder;

mod logic;

mod linear;

mod members;

mod term;

mod formula;

pub mod game;

#[cfg(test)]
mod tests;

pub use automaton::{Automaton, Track, view, weighted_letters};
pub use builder::Builder;
pub use error::Error;
pub use formula::{Names, Truth};
pub use interner::Interner;
pub use linear::Sum;
pub use members::Members;
pub use numeration::{Numeration, UnknownNumeration, digits};
pub use term::{Case, FIRST_HELPER, Term};
