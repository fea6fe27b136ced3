//! The crate's tests, as one program, since each program would compile the generic code again.

mod common;
mod conformance;
mod explorer;
mod limits;
mod openapi;
mod wide;
