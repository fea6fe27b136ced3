//! The kernels, a folder for each family, and the choice among them.

mod bits;
mod blocks;
mod chomp;
mod general;
mod heaps;
mod kernel;
mod lines;
mod offers;
pub mod waldo;

pub use general::{MAX_SLICE, try_first_moves};
pub(crate) use heaps::{Sequence, TimedSequence};
pub(crate) use kernel::cells_of;
pub use kernel::{Kernel, MOST_AHEAD, Recipe, Stages};
pub use offers::choose;
