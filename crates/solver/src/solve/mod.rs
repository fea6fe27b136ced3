//! One position's answer, with no table to plan and no file left.

// Each module imports only from those above it.
mod question;

mod budget;

mod source;

mod solution;

#[cfg(feature = "internal-json")]
mod reply;

mod induction;

mod theorem;

mod tables;

mod nearest;

mod sums;

mod dense;

mod unbounded;

mod choice;

mod session;

pub use question::Terms;
#[cfg(feature = "internal-json")]
pub use reply::Reply;
pub use session::Session;
pub use solution::{Class, Solution};
pub use source::Way;
