//! Lines in a staircase: a box, the positions under one position, or those up to a total.
//!
//! A [walk] passes over the positions in blocks, and tells a [visitor](visit) the runs of lines that they lie on.
//! There is one visitor for [cells] of a byte or more, and one for [outcomes].

// Each module imports only from those above it.
mod own_lines;

mod patterns;

mod visit;

mod walk;

mod order;

mod kernel;

mod shared;

mod cells;

mod outcomes;

mod recipe;

pub use recipe::{Shape, offer};
