//! Which cells can be solved at the same time, and how the work is spread over them.

mod lanes;
mod profile;

mod unit;
mod wavefront;

pub use profile::Profile;
pub use unit::Unit;
pub use wavefront::Wavefront;
