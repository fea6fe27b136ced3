//! Shows the progress of long work on standard error, and stops a generation on Ctrl-C.
//!
//! A terminal that can redraw a line gets a bar or a spinner. Anything else, `TERM=dumb` included,
//! gets a plain line now and then.

mod bars;
mod generation;
mod keeping;
mod pulse;
mod signals;
mod status;
mod words;

use std::time::Duration;

pub use bars::{Meter, Task};
pub use generation::{INTERRUPTED, generate, watch};
pub use keeping::watch_and_keep;
pub use pulse::Pulse;
pub use signals::bear_size_limit;
pub use status::StatusLine;
pub use words::{duration, rate};

/// The time between plain lines.
const PLAIN_INTERVAL: Duration = Duration::from_secs(10);
