//! Checks a diagram of outcomes on whole sets, without visiting its positions.

mod equation;
mod rule;
mod sets;
mod whole;

pub use whole::{prove, serves};
