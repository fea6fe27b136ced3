//! Rates and times in words.

use std::time::Duration;

use heapbase_core::text::grouped;
use indicatif::HumanDuration;

/// `412 M positions/s`.
pub fn rate(per_second: f64) -> String {
    match per_second {
        1e7.. => format!("{} M positions/s", grouped((per_second / 1e6).round() as u64)),
        1e5.. => format!("{:.1} M positions/s", per_second / 1e6),
        _ => format!("{} positions/s", grouped(per_second.round() as u64)),
    }
}

/// `0.04 seconds`, `3 minutes`, `24 years`.
pub fn duration(seconds: f64) -> String {
    const YEAR: f64 = 365.25 * 86_400.0;
    match seconds {
        ..1.5 => format!("{:.2} seconds", seconds.max(0.01)),
        ..1e12 => HumanDuration(Duration::from_secs_f64(seconds)).to_string(),
        _ => format!("{:.0e} years", seconds / YEAR),
    }
}
