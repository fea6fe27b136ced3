//! Positions, values and the rules of heap games. No I/O.
//!
//! A position is a slice of pile sizes, or a [`Position`] where it has huge piles, state or a side to move.
//! A [`Game`] says which positions are one move away;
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

// The modules serve heapbase's own crates, and are outside the compatibility promise. Each imports
// only from those above it.
#[doc(hidden)]
pub mod budget;

#[doc(hidden)]
pub mod text;

#[doc(hidden)]
pub mod value;

mod position;

#[doc(hidden)]
pub mod domain;

#[doc(hidden)]
pub mod game;

#[doc(hidden)]
pub mod quotient;

#[doc(inline)]
pub use self::{
    domain::{Bounds, Domain},
    game::rules::{RuleError, Rules},
    game::{BuiltIn, Fault, Game, Sink},
    position::Position,
    text::{PositionError, parse_position},
    value::{Metric, NameError, Order, Outcome, Play, Side, Value},
};
