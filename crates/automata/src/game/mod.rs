//! A game of a fixed number of piles, on tracks.

// Each module imports only from those above it.
mod tracks;

mod relation;

mod survey;

mod arrangements;

mod rule;

mod model;

pub use model::Model;
pub use relation::{Reader, Relation, child};
pub use survey::{Survey, survey};
pub use tracks::{Measure, Proof, Tracks};
