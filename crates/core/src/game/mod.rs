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
mod period;
pub mod rules;
mod take_and_break;

pub use amounts::Amounts;
pub use builtin::{BuiltIn, Entry, RowReader, Run, catalogue};
pub use children::ChildRanker;
pub use contract::Contract;
pub use definition::{Game, Sink};
pub use describe::{describe_move, takes};
pub use facts::{Facts, Fault, Form, Length, Origin, Theorem};
pub use fingerprint::fingerprint;
pub use illegal_move::{Cause, IllegalMove};
pub use period::Period;
pub use take_and_break::TakeAndBreak;
