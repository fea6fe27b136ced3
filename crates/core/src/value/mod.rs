//! Values, the words for them, and how a cell stores one.

mod cell;
mod metric;
mod plain;
mod recurrence;
mod solved;
mod terms;

pub use cell::{Encoding, read_cell};
pub use metric::Metric;
pub use plain::derive;
pub use recurrence::Recurrence;
pub use solved::Value;
pub use terms::{NameError, Order, Outcome, Play, Side};
