//! How much may be solved for one answer.

use crate::error::{Error, duration};
use crate::report::{Observer, Report};

/// The longest that an answer may be expected to take. The work has no checkpoints, and is not kept.
pub const MOST_SECONDS: f64 = 600.0;
/// Longer work is announced.
const QUIET_SECONDS: f64 = 2.0;

pub fn announce(work: &str, seconds: f64, observer: &mut Observer) -> Result<(), Error> {
    if seconds < QUIET_SECONDS {
        return Ok(());
    }
    observer.tell(Report::Notice(&format!("solving {work} in memory, in {}", duration(seconds))))
}

/// The greatest number from 1 to `most` that `fits`, where all lesser numbers do; or 0. No number
/// above twice that is tried, since large numbers may be slow to try.
pub fn greatest(most: u32, fits: impl Fn(u32) -> bool) -> u32 {
    let (mut found, mut step, mut growing) = (0, 1, true);
    while step > 0 {
        let fitting = step <= most - found && fits(found + step);
        found += if fitting { step } else { 0 };
        growing &= fitting;
        step = if growing { step.saturating_mul(2) } else { step / 2 };
    }
    found
}
