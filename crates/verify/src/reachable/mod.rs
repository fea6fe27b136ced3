//! The check of a table from a search.
//!
//! Each value must follow from those of the position's children. That is not enough where play can come back to a
//! position: two positions that lead to each other bear out "win" and "loss" either way round. So the values must also
//! be well founded. Remoteness is, since it falls with each move. So are outcomes with bounds on the moves to the end,
//! if those fall. For any other table, the moves that its values rest on must have no cycle.

mod children;
mod records;

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use heapbase_lookup::{Metric, Play, Table};

use self::children::Examiner;
use self::records::Records;
use crate::error::Error;
use crate::sample::Sample;
use crate::sharing::share_out;

/// The positions that a thread takes at a time.
const SHARE: u64 = 256;

/// Checks the positions of `sample`, which may be all, and gives how many of them are wins that lack a child.
/// `report` is told the positions that are done.
pub fn check(sample: &Sample, report: &(dyn Fn(u64) -> Result<(), Error> + Sync)) -> Result<u64, Error> {
    let table: &Table = sample.table;
    let (game, metric) = (table.game()?, table.info().metric());
    if (table.info().play() == Play::Score) != (metric == Metric::Lead) {
        return Err(Error::OutOfReach(
            "where play is for a score, only leads follow from the children's".to_owned(),
        ));
    }
    let records = Records::of(table, game)?;
    let has_bounds = metric == Metric::Outcome && records.has_amounts()?;
    let is_whole = sample.count == records.count();
    // For each record, the moves that lead to it. This stays empty where cycles are not looked for.
    let mut parents = Vec::new();
    if is_whole && !has_bounds && metric != Metric::Remoteness {
        parents.try_reserve_exact(records.count() as usize)?;
        parents.resize_with(records.count() as usize, AtomicU32::default);
    }
    let (open_wins, may_cycle) = (AtomicU64::new(0), AtomicBool::new(false));
    let check = |numbers: Range<u64>| {
        let mut examiner = Examiner::new(table, game, &records);
        for number in numbers {
            examiner.turn_to(if is_whole { number } else { sample.rank(number) })?;
            examiner.check_value()?;
            if has_bounds {
                examiner.check_bound()?;
            }
            if examiner.lacks_child() {
                open_wins.fetch_add(1, Relaxed);
            }
            for (child, is_smaller) in examiner.links().filter(|_| !parents.is_empty()) {
                if parents[child as usize].fetch_add(1, Relaxed) == u32::MAX {
                    return Err(Error::TooLarge);
                } else if !is_smaller {
                    may_cycle.store(true, Relaxed);
                }
            }
        }
        Ok(())
    };
    share_out(sample.count, SHARE, check, report)?;
    if may_cycle.into_inner() {
        let parents = parents.into_iter().map(AtomicU32::into_inner).collect();
        refuse_cycle(Examiner::new(table, game, &records), parents, || report(sample.count))?;
    }
    Ok(open_wins.into_inner())
}

/// Takes away one position after another that has no parent left. What stays is on a cycle, or under one.
fn refuse_cycle(
    mut examiner: Examiner,
    mut parents: Vec<u32>,
    go_on: impl Fn() -> Result<(), Error>,
) -> Result<(), Error> {
    let mut orphans = Vec::from_iter((0..parents.len()).filter(|&number| parents[number] == 0));
    let mut taken_away = 0;
    while let Some(orphan) = orphans.pop() {
        examiner.turn_to(orphan as u64)?;
        for (child, _) in examiner.links() {
            let left = &mut parents[child as usize];
            *left = left.wrapping_sub(1);
            orphans.extend((*left == 0).then_some(child as usize));
        }
        taken_away += 1;
        if taken_away % SHARE == 0 {
            go_on()?;
        }
    }
    let Some(stays) = parents.iter().rposition(|&left| left > 0) else { return Ok(()) };
    examiner.turn_to(stays as u64)?;
    let position = examiner.position();
    Err(Error::Refuted(format!(
        "some values rest on one another in a circle, at or above position {position}"
    )))
}
