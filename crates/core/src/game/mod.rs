//! The rules of games, and what holds of them.

mod advice;
mod amounts;
mod builtin;
mod children;
mod contract;
mod definition;
mod describe;
mod facts;
mod fingerprint;
mod illegal_move;
mod mover;
mod nearby;
mod period;
pub mod rules;
mod steps;
mod take_and_break;
mod wide;

pub use amounts::Amounts;
pub use builtin::{BuiltIn, Entry, RowReader, Run, catalogue};
pub use children::ChildRanker;
pub use contract::Contract;
pub use definition::{Game, Sink};
pub use describe::{describe_move, takes};
pub use facts::{Facts, Fault, Form, Length, Origin, Theorem};
pub use fingerprint::fingerprint;
pub use illegal_move::{Cause, IllegalMove};
pub use mover::{Child, ChildSink, Features, Mover};
pub use nearby::{Nearby, look_nearby};
pub use period::Period;
pub use steps::{Step, each_step, keep_largest_part, steps};
pub use take_and_break::TakeAndBreak;
pub use wide::{check_piles, complete, mover, needs_search, rules_of, theorem_of};
