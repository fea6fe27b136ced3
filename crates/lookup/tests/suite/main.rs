//! The crate's tests, as one program, since each program would compile the generic code again.

mod automata;
mod common;
mod conformance;
mod damage;
mod format;
mod probing;
mod quotient;
mod version_2;
