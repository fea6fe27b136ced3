//! One table from several processes, the *members* of a team. Users know a member as an MPI rank,
//! and messages call it so. In the code, a rank is always a position's index.
//!
//! Member 0 runs as any generation does: it owns the file, keeps the checkpoint and renames the table.
//! The others join it only to solve. All messages go through a [`Link`], so no part of the engine
//! needs MPI.

mod distribution;
mod divided;
mod link;
mod sharded;
mod team;

pub use distribution::{Distribution, ONE_MACHINE, TeamResources};
pub use link::{Link, SharedFile};
pub use sharded::read_back;
pub use team::Team;
