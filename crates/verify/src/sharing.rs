//! How work on many positions is shared among threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::error::Error;

/// Checks the numbers below `count` on rayon's threads, and gives the first failure.
pub fn share_out(
    count: u64,
    share: u64,
    prove: impl Fn(Range<u64>) -> Result<(), Error> + Sync,
    report: impl Fn(u64) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let (next, proved) = (AtomicU64::new(0), AtomicU64::new(0));
    // Shares are taken in order, so all before one that fails are finished by somebody.
    let work = |_| {
        loop {
            let start = next
                .fetch_update(Relaxed, Relaxed, |at| (at < count).then(|| at.saturating_add(share)))
                .ok()?;
            let length = share.min(count - start);
            let done = prove(start..start + length)
                .and_then(|()| report(proved.fetch_add(length, Relaxed) + length));
            if let Err(error) = done {
                next.fetch_max(count, Relaxed);
                return Some((start, error));
            }
        }
    };
    let failures = (0..rayon::current_num_threads()).into_par_iter().filter_map(work);
    failures.min_by_key(|&(start, _)| start).map_or(Ok(()), |(_, error)| Err(error))
}
