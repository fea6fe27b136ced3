//! The crate's tests, as one program, since each program would compile the generic code again.

mod domains;
mod games;
mod index;
mod query;
mod rules;
mod text;
mod waldo_rule;
