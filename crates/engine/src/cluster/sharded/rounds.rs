//! Cuts a slab into *rounds*, which are small enough that what they read of other members' columns fits
//! an inbox. Every member works out all members' units, so nobody has to ask for cells.

use std::ops::Range;

use heapbase_solver::kernels::waldo::Columns;
use heapbase_solver::schedule::Unit;

use super::length;

/// The bytes that a round solves and reads, for each thread and at most.
const THREAD_BYTES: u64 = 16 << 20;
const MOST_BYTES: u64 = 512 << 20;

/// The bytes that a member with so many threads solves and reads in a round.
pub fn bytes(threads: usize) -> u64 {
    MOST_BYTES.min(THREAD_BYTES * threads as u64)
}

/// The units of each member in each round. A member solves and reads at most `capacity` cells in a round, and
/// solves at most `stage`. Its share is spread evenly over the rounds.
pub fn of_slab<'a>(
    columns: &'a Columns,
    slab: Range<u64>,
    capacity: u64,
    stage: Option<u64>,
) -> impl Iterator<Item = Vec<Vec<Unit>>> + 'a {
    let (mut shares, mut reads) = (vec![Vec::new(); columns.stores().len()], 0);
    for held in columns.holdings(slab) {
        reads = reads.max(columns.unit(held.ranks.clone()).reads.len() as u64);
        shares[held.owner].push(held.ranks);
    }
    let totals: Vec<u64> = shares.iter().map(|share| share.iter().map(length).sum()).collect();
    let most = stage.unwrap_or(u64::MAX).clamp(1, capacity / (1 + reads));
    let count = totals.iter().max().map_or(0, |total| total.div_ceil(most));
    shares.iter_mut().for_each(|share| share.reverse());
    let next = move |(share, total): (&mut Vec<Range<u64>>, &u64)| {
        let (mut left, mut units) = (total.div_ceil(count), Vec::new());
        while let Some(chunk) = share.last_mut().filter(|_| left > 0) {
            let end = chunk.end.min(chunk.start + left);
            left -= end - chunk.start;
            units.push(columns.unit(std::mem::replace(&mut chunk.start, end)..end));
            share.pop_if(|chunk| chunk.is_empty());
        }
        units
    };
    (0..count).map(move |_| shares.iter_mut().zip(&totals).map(next).collect())
}
