//! The kernels, a folder for each family, and the choice among them.

mod bits;
mod blocks;
mod choice;
mod chomp;
mod folds;
mod general;
mod heaps;
mod kernel;
mod minima;
mod nim;
mod rows;
pub mod rules;
pub mod waldo;

pub use choice::choose;
pub use general::{MAX_SLICE, try_first_moves};
pub use heaps::{Laps, Sequence};
pub use kernel::{Kernel, MOST_AHEAD, Recipe, Stages, cells_of};
