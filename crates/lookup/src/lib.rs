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
//! Huge piles, state and a side to move need a [`Position`], and the calls whose names end in `_at`. Every table
//! answers both sets of calls.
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

#[allow(missing_docs)]
mod storage;

#[allow(missing_docs)]
mod kinds;

mod table;

#[allow(missing_docs)]
mod asking;

mod folder;

#[cfg(feature = "internal-json")]
#[allow(missing_docs)]
mod reply;

pub use asking::{Filter, Positions, Sum, WidePositions};
pub use count::Count;
pub use error::{Error, ErrorKind};
pub use folder::{Folder, Query};
pub use heapbase_core::{
    Bounds, BuiltIn, Domain, Fault, Game, Metric, NameError, Order, Outcome, Play, Position, PositionError,
    RuleError, Rules, Side, Sink, Value, parse_position,
};
pub use table::{Info, Move, Table, WideMove};

/// Shared between heapbase's own crates. Outside the compatibility promise.
#[doc(hidden)]
pub mod internal {
    pub use crate::asking::{Entry, Fit, Holding, Reading, ReadingState, Sieve};
    pub use crate::faults::{illegal, rising, unsteady};
    pub use crate::folder::rule_files::{copy_note, note_rule_file, other_rule_file, read_rule_text};
    pub use crate::format::header::{Header, NO_BOUND, Storage};
    pub use crate::format::identity::{Identity, Likeness};
    pub use crate::format::layout::{BLOCK_BYTES, HEADER_BYTES, Layout};
    pub use crate::format::naming::{file_name, generate_command, repair_command};
    pub use crate::format::record::{MAX_HEADER_BYTES, Unreadable, seal, seal_as};
    pub use crate::format::{automaton, diagram, packing, quotient, reachable};
    pub use crate::kinds::Winning;
    #[cfg(feature = "internal-json")]
    pub use crate::reply::{
        Answer, BestLine, Failure, Moves, PeriodFields, Summary, WideAnswer, WideMoves, WithPeriod,
        position_entries, value_entries,
    };
    pub use crate::table::{MoveList, Sums, Values, list_moves, list_wide_moves};

    /// The kinds of table that have more to give than values. [`Table::kind`](crate::Table::kind) gives a table's.
    #[allow(missing_docs)]
    pub mod kinds {
        pub use crate::kinds::{automaton, quotient, reachable};
        pub use crate::storage::Fault;
    }
}
