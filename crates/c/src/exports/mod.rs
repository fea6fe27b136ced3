//! The functions that C calls, and every use of a raw pointer.
//!
//! # Safety
//!
//! All the functions here have one contract, the header's. A pointer is null or else valid for
//! what the header says of it: text ends in a NUL, a buffer is as long as its count, and a source
//! came from an open and has not been closed. Outputs may be uninitialised, so they are only ever
//! written, and through raw pointers.

mod narrow;
mod pointers;
mod sources;
mod wide;
