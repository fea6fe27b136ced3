//! One table from several processes, the *members* of a team. MPI calls them ranks, which here means a
//! position's number.
//!
//! Member 0 runs as any generation does: it locks the file, keeps the checkpoint and renames the table.
//! The others join it only to solve. All messages go through a [`Link`], so no part of the engine
//! needs MPI.

mod divided;
mod link;
mod sharded;
mod team;
mod way;

pub use link::{Link, SharedFile};
pub use sharded::read_back;
pub use team::Team;
pub use way::{Means, ONE_MACHINE, Way};
