//! How much may be solved for one answer, and that in words.

use heapbase_core::text::grouped;

use super::question::{Observer, Report};
use crate::error::Error;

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

/// "about 3 minutes".
pub fn duration(seconds: f64) -> String {
    let units =
        [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes"), (1.0, "seconds")];
    match units.into_iter().find(|&(length, _)| seconds >= 2.0 * length) {
        Some((length, unit)) => format!("about {} {unit}", rounded(seconds / length)),
        None => "a second or so".to_owned(),
    }
}

/// A count in full, or in powers of ten if it is vast.
pub fn rounded(count: f64) -> String {
    match count {
        ..1e12 => grouped(count.round() as u64),
        ..f64::INFINITY => format!("{count:.1e}"),
        _ => "more than 1e308".to_owned(),
    }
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
