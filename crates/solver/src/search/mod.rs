//! Solves the positions that play can reach, for any game: with state, sides, scores, or positions that come twice.

// Each module imports only from those above it.
mod stop;

mod store;

mod packing;

mod explorer;

mod forecast;

mod children_first;

mod retrograde;

mod driver;

mod refusal;

mod table;

pub use driver::{Effort, Search, WORK_PER_SECOND};
pub use refusal::{check_metric, usual_metrics};
pub use stop::Stop;
pub use table::{Request, Start, USUAL_SECONDS};
