//! A game of a fixed number of piles, on tracks.

mod tracks;

pub use tracks::{Measure, Proof, Tracks};
