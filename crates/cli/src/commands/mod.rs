//! One file for each subcommand.

pub mod check;
pub mod completions;
pub mod compress;
pub mod explain;
pub mod games;
pub mod generate;
pub mod info;
pub mod list;
pub mod plot;
pub mod probe;
pub mod prove;
pub mod quotient;
#[cfg(feature = "serve")]
pub mod serve;
pub mod solve;
pub mod stats;
pub mod verify;
