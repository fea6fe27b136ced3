//! A table with no bound: a proved automaton that reads the piles' digits.

use std::sync::Arc;

use heapbase_core::Game;

use super::kind::Kind;
use crate::format::header::Header;
use crate::storage::{Fault, Payload};

/// `game` is the game's rules, if the header says what they are.
pub fn open(_: &Header, _: Payload, _: Option<Arc<dyn Game>>) -> Result<Arc<dyn Kind>, Fault> {
    Err(Fault::Absurd("this kind of table cannot be read yet"))
}
