//! One file for each subcommand.

pub mod completions;
pub mod games;
pub mod generate;
pub mod info;
pub mod list;
pub mod probe;
