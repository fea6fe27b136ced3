//! The crate's tests, as one program, since each program would compile the generic code again.

mod common;
mod compress;
mod generate;
mod kinds;
mod manual;
mod probe;
mod probe_files;
mod quotient;
mod results;
mod serve;
mod solve;
mod tables;
