//! The crate's tests, as one program, since each program would compile the generic code again.

mod asking;
mod common;
mod domains;
mod every_metric;
mod heaps;
mod kernels;
mod moves;
mod own_game;
mod proofs;
mod published;
mod purses;
mod quotients;
#[path = "../../../core/tests/suite/rules/random.rs"]
mod random;
mod resume;
mod rules;
mod search;
mod solve;
mod team;
