//! The crate's tests, as one program, since each program would compile the generic code again.

mod common;
mod domains;
mod every_metric;
mod heaps;
mod kernels;
mod moves;
mod own_game;
mod published;
mod purses;
mod resume;
mod rules;
mod solve;
mod team;
