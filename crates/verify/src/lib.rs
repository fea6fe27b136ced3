//! Checks a finite table against the rules of its game, and proves an automaton or a quotient again.
//!
//! If every position's value follows from its children's, the whole table is right, by induction.
//! The check reads values as any user of `heapbase-lookup` does, and shares no code with the kernels or
//! the search. A table with no bound is proved for piles of every size, sharing no code with what found it.
//!
//! ```
//! use heapbase_engine::{Bounds, BuiltIn, Generator};
//! use heapbase_verify::Proof;
//!
//! # let folder = tempfile::tempdir()?;
//! let table = Generator::new(&BuiltIn::NIM, Bounds::new(3, 30)).folder(&folder).run()?.open()?;
//! assert_eq!(Proof::new(&table).run()?, 5456);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod automaton;
mod derive;
mod description;
mod diagram;
mod error;
mod heaps;
mod proof;
mod quotient;
mod reachable;
mod sample;
mod sharing;

/// The claims of the two puzzles, for the `heapbase` command. Outside the compatibility promise.
#[doc(hidden)]
pub mod puzzles;

pub use error::Error;
pub use proof::{Covered, Proof};
