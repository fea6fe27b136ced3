//! Positions, values and the rules of heap games. No I/O.
//!
//! A position is a slice of pile sizes. A [`Game`] says which positions are one move away;
//! [`BuiltIn`] holds the games that come with heapbase. `heapbase-lookup` and `heapbase-engine`
//! export these items too, so a program rarely depends on this crate by name.
//!
//! ```
//! use heapbase_core::{BuiltIn, Game, parse_position};
//!
//! let waldo: BuiltIn = "waldo".parse()?;
//! let mut children = Vec::new();
//! waldo.moves(&parse_position("2x1")?, &mut |child| children.push(child.to_vec()));
//! assert_eq!(children, [[1, 0], [0, 0]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[allow(missing_docs)]
mod blocks;
mod bounds;
#[allow(missing_docs)]
mod cell;
#[allow(missing_docs)]
mod contract;
mod fingerprint;
mod game;
#[allow(missing_docs)]
mod games;
#[allow(missing_docs)]
mod index;
mod terms;
mod text;
mod value;
mod words;

pub use bounds::Bounds;
pub use game::{Game, Sink};
pub use games::BuiltIn;
pub use terms::{Metric, NameError, Order, Outcome, Play};
pub use text::{PositionError, parse_position};
pub use value::Value;

/// Shared between heapbase's own crates. Outside the compatibility promise.
#[doc(hidden)]
pub mod internal {
    pub use crate::blocks::{Block, Blocks, Totals, Walk};
    pub use crate::bounds::{MAX_HEIGHT, MAX_PILES};
    pub use crate::cell::{Encoding, read_cell};
    pub use crate::contract::{Breach, ChildRanker};
    pub use crate::fingerprint::{fingerprint, mix};
    pub use crate::games::{CATALOGUE, Entry, Kind};
    pub use crate::index::{Cursor, Index, sort_descending};
    pub use crate::text::{LineReader, MAX_LINE_BYTES, MAX_TYPED_PILES};
    pub use crate::words::{describe_move, grouped, spaced, total};
}
