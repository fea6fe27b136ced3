//! The parallel survey of a table behind `heapbase stats` and `heapbase plot`.
//!
//! This crate is a part of the command, and outside the compatibility promise. Programs should
//! read `heapbase stats --json`.

#![doc(hidden)]

mod census;
mod error;
mod losses;
mod survey;
mod tally;

pub use census::{Census, Outcomes};
pub use error::Error;
pub use losses::{ByTotal, Losses};
pub use survey::{Class, Progress, Survey};
