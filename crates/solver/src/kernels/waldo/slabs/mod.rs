//! Waldo Nim by slabs.
//!
//! Raise every pile of a block by j, and what still fits the height is a block of the slab j further
//! on. So one way of cutting a slab serves all those after it. Each letter here is one such block,
//! raised:
//!
//! ```text
//!              slab 0      1       2     3   4
//!              aaaaabbbbcc aaaabbc aaab  aa  a
//!              '--- sources -----' '- parents -'
//! ```
//!
//! | Noun | Meaning |
//! |---|---|
//! | source | A finished slab in which children are sought. |
//! | region | A large block of the first source, such as `aaaaa`. |
//! | sweep | One thread's pass over some regions, through the sources and the parents' slabs side by side. |
//! | job | The regions and slabs of one sweep. |
//! | part | The parents that a sweep covers in one slab. |
//! | scratch | A thread's memory, in which a sweep leaves the best child of each parent. |
//! | batch | Small blocks of one shape, transposed so that each has a lane of a vector. |
//! | bench | The memory in which a batch is solved. |
//! | pattern | Where the children lie within a small block. All blocks of a shape share it. |
//! | tail | The last slabs of a tier, which keep their best children so far in memory, in pages. |
//! | fold | A pass that takes some sources into all of the tail, after which they are not read again. |
//! | column | A block of slab 0 with all that it is raised to, such as every `b`. A whole tier is one. |
//! | chunk | The part of a column in one slab. |

mod batch;
pub mod budget;
mod cells;
mod columns;
mod kernel;
mod patterns;
mod shards;
mod solver;
mod sweep;
mod tail;

pub use columns::{Columns, Holding};
pub use kernel::kernel;
pub use shards::{ShardKernel, Shards};
pub use solver::Outside;
pub use tail::memory as tail_memory;
