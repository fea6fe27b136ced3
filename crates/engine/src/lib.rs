//! Generates heapbase tables by parallel backward induction, for a built-in game or
//! [your own](Game).
//!
//! ```
//! use heapbase_engine::{Bounds, BuiltIn, Generator, Outcome};
//!
//! # let folder = tempfile::tempdir()?;
//! let generated = Generator::new(&BuiltIn::WALDO, Bounds::new(10, 10)).folder(&folder).run()?;
//! let start = generated.open()?.probe(&[10; 10])?;
//! assert_eq!((start.outcome(), start.margin()), (Outcome::Loss, Some(0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The same request gives the same bytes on any machine and any number of threads. An interrupted
//! run carries on from its last checkpoint, and nothing unfinished stands under a table's name.

mod cluster;
mod compress;
mod diagram;
mod error;
mod event;
mod faults;
mod machine;
mod memory;
mod naming;
mod plan;
mod proof;
mod question;
mod quotient;
mod run;
mod store;

pub use compress::{Compressed, Compressor};
pub use error::Error;
pub use event::Event;
pub use heapbase_core::{RuleError, Rules};
pub use heapbase_lookup::{
    Bounds, BuiltIn, Count, Domain, Fault, Filter, Folder, Game, Metric, Move, Order, Outcome, Play,
    Position, Side, Sink, Sum, Table, Value, WideMove,
};
pub use heapbase_solver::quotient::{Genus, Stop as QuotientStop};
pub use heapbase_solver::{Class, Solution, Way};
pub use proof::{Prover, Verdict};
pub use question::{Question, Solver};
pub use quotient::{QuotientFinder, StoredQuotient, genus, genus_with};
pub use run::estimate::Estimate;
pub use run::generator::{Generated, Generator};

/// For heapbase's own command, tests and benchmarks. Outside the compatibility promise.
#[doc(hidden)]
pub mod internal {
    pub use heapbase_solver::diagram::solve_in_memory;
    pub use heapbase_solver::simd::Vectors;
    pub use heapbase_solver::{KernelChoice, MAX_THREADS, Tuning, size};

    pub use crate::cluster::{Link, SharedFile, Team};
    pub use crate::faults::Faults;
    pub use crate::machine::Machine;
    pub use crate::naming::{game_named, read_rules, rule_file};
    pub use crate::run::distributed::{TeamEstimate, Teamwork};
    pub use crate::run::generator::Target;
    pub use crate::run::planning::refuse_box;
    pub use crate::run::whole::store_whole;
    pub use crate::store::checkpoint::Checkpoint;
}
