//! Finds what holds of a game at every size, and proves it: automata, and misère quotients.
//!
//! This crate serves heapbase's other crates, and is outside the compatibility promise.

#![allow(missing_docs)]

pub mod prove;
pub mod quotient;
