//! What the explorer shows of a game, as JSON.
//!
//! The explorer has two back ends: the server, whose values come from tables, and the WebAssembly, whose values come
//! from the solver. Each back end lends its [values](ValueOf) to the functions here, so both give the same replies.
//!
//! This crate serves heapbase's other crates, and is outside the compatibility promise.

#![allow(missing_docs)]

// Each module imports only from those above it.
mod exact;

mod fields;

mod about;

mod moves;

mod answer;

mod map;

mod opening;

mod explain;

mod theorem;

pub use about::About;
pub use answer::{Answer, Longest, Spot};
pub use exact::exact_json;
pub use explain::{ExplainedLine, ExplainedMove, ExplainedName, Explanation};
pub use fields::{Axes, Fields, bad_request, failure, named, position};
use heapbase_core::{Position, Value};
use heapbase_lookup::internal::Failure;
pub use map::LossMap;
pub use moves::{Asked, Found, Shown};
pub use opening::{opening_in, opening_of};
pub use theorem::Theorem;

/// Gives the value of a complete position, or `None` if the value is not known.
pub type ValueOf<'a> = dyn FnMut(&Position) -> Result<Option<Value>, Failure> + 'a;
