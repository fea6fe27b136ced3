//! Exact values and best moves of heap games, from tables made by `heapbase generate`.
//!
//! Open a [`Table`], or a [`Folder`] of them, and probe it from any number of threads.
//!
//! ```
//! use heapbase_lookup::{Outcome, Table};
//!
//! # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/nim-3x30-misere-margin.hbt");
//! let table = Table::open(path)?;
//! assert_eq!(table.probe(&[14, 11, 5])?.outcome(), Outcome::Loss);
//!
//! let best = &table.moves(&[0, 11, 5])?[0];
//! assert_eq!((best.take(), best.to()), (6, &[0, 5, 5][..]));
//! # Ok::<(), heapbase_lookup::Error>(())
//! ```
//!
//! A position is a slice of pile sizes. Heaps come in any order, with or without zeros. A row must
//! not rise, and may end in zeros.
//!
//! A compressed table is opened and probed in the same way.
//!
//! Each 4 KiB of a table is checked the first time it is read, so damage gives an [`Error`] and
//! never a wrong value. So does a file that another program writes over while it is open, within the limit that
//! [`Table::open`] states.

// Each module imports only from those above it.
mod count;

mod error;

mod format;

mod faults;

mod advice;

mod storage;

mod kinds;

mod table;

mod folder;

#[cfg(feature = "internal-json")]
#[allow(missing_docs)]
mod reply;

pub use count::Count;
pub use error::{Error, ErrorKind};
pub use folder::{Folder, Query};
pub use heapbase_core::{
    Bounds, BuiltIn, Domain, Game, Metric, NameError, Order, Outcome, Play, PositionError, RuleError, Rules,
    Sink, Value, parse_position,
};
pub use table::{Filter, Info, Move, Positions, Table};

/// Shared between heapbase's own crates. Outside the compatibility promise.
#[doc(hidden)]
pub mod internal {
    pub use crate::faults::{illegal, unsteady};
    pub use crate::folder::rule_files::{copy_note, note_rule_file, other_rule_file, read_rule_text};
    pub use crate::format::header::{Header, Storage};
    pub use crate::format::identity::{Identity, Likeness};
    pub use crate::format::layout::{BLOCK_BYTES, HEADER_BYTES, Layout};
    pub use crate::format::naming::{file_name, generate_command, repair_command};
    pub use crate::format::record::{MAX_HEADER_BYTES, Unreadable, seal};
    pub use crate::format::{diagram, packing};
    #[cfg(feature = "internal-json")]
    pub use crate::reply::{Answer, BestLine, Failure, Moves, PeriodFields, Summary, WithPeriod};
    pub use crate::table::{Sums, list_moves};
}
