//! Which positions a table holds, and in which order.

mod blocks;
mod bounds;
mod dictionary;
mod estimate;
mod extent;
mod grid;
mod index;
mod ragged;
mod ranking;
mod sample;
mod selection;
mod sorting;
mod staircase;

pub use blocks::{Block, Blocks, Totals, Walk};
pub use bounds::{Bounds, MAX_HEIGHT, MAX_PILES};
pub use dictionary::Dictionary;
pub use extent::{Domain, Scheme};
pub use grid::Grid;
pub use index::{Cursor, Index};
pub use ragged::{MAX_POSITIONS, greatest};
pub use ranking::{Place, Ranking};
pub use sample::mix;
pub use selection::{Selected, Selection};
pub use sorting::{copy_largest_first, next_among_equals, sort_largest_first};
pub use staircase::Staircase;
