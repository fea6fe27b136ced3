//! Automata that read piles digit by digit.
//!
//! This crate serves heapbase's other crates, and is outside the compatibility promise.

#![allow(missing_docs)]
