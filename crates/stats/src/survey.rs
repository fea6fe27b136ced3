//! Reads every cell of a table, and counts them by total and by value.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use heapbase_core::domain::Blocks;
use heapbase_lookup::{Metric, Outcome, Table};

use crate::error::Error;
use crate::tally::{Bucket, Tally};

/// The most positions in a block, whose totals are tabulated.
const BLOCK: usize = 4096;
/// The bits of cells that a thread takes at a time: checksummed, then counted while in its cache.
const SHARE_BITS: u64 = 8 * (256 << 10);

/// Is told the share that is done, from 0 to 1, on any thread.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// The positions of one outcome and one value of the metric.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    pub outcome: Outcome,
    pub amount: u64,
    pub positions: u64,
    /// The rank of the first of them.
    pub first: u64,
}

/// What a table holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// The losses with each total, from 0 to the greatest in the table.
    pub losses_by_total: Vec<u64>,
    /// The classes that occur, by amount; none for the outcome metric.
    pub classes: Vec<Class>,
}

impl Survey {
    /// Reads and checks the whole table, on every core.
    pub fn of(table: &Table) -> Result<Self, Error> {
        Self::with_progress(table, &|_| {})
    }

    pub fn with_progress(table: &Table, progress: Progress) -> Result<Self, Error> {
        let (encoding, positions) = (table.info().header().encoding, table.info().positions());
        let (tally, mut classes) = (tally(table, progress)?, Vec::new());
        let buckets = tally.amounts.iter().chain(&tally.lost_margins);
        classes.try_reserve_exact(buckets.filter(|bucket| bucket.count > 0).count())?;
        let mut add = |buckets: &[Bucket], outcome: &dyn Fn(u32) -> Outcome| {
            for (amount, bucket) in
                (0..).zip(&buckets[..buckets.len() - 1]).filter(|(_, bucket)| bucket.count > 0)
            {
                classes.push(Class {
                    outcome: outcome(amount),
                    amount: amount.into(),
                    positions: bucket.count,
                    first: bucket.first,
                });
            }
        };
        if encoding.metric == Metric::Margin {
            add(&tally.amounts, &|_| Outcome::Win);
            add(&tally.lost_margins, &|_| Outcome::Loss);
        } else {
            add(&tally.amounts, &|amount| encoding.decode(amount, 0).outcome());
        }
        if encoding.metric.has_amount()
            && classes.iter().map(|class| class.positions).sum::<u64>() != positions
        {
            return Err(Error::Impossible);
        }
        classes.sort_unstable_by_key(|class| (class.amount, class.outcome == Outcome::Loss));
        Ok(Self { losses_by_total: tally.losses_by_total, classes })
    }

    pub fn losses(&self) -> u64 {
        self.losses_by_total.iter().sum()
    }

    /// The sum of the metric over all positions.
    pub fn sum(&self) -> u128 {
        self.classes.iter().map(|class| u128::from(class.amount) * u128::from(class.positions)).sum()
    }

    /// The classes of the least and the greatest amount, among positions of one outcome or of both.
    pub fn extremes(&self, outcome: Option<Outcome>) -> Option<[&Class; 2]> {
        let classes =
            || self.classes.iter().filter(|class| outcome.is_none_or(|outcome| outcome == class.outcome));
        Some([classes().next()?, classes().next_back()?])
    }
}

fn tally(table: &Table, progress: Progress) -> Result<Tally, Error> {
    let (header, ranking) = (table.info().header(), table.ranking().ok_or(Error::Unranked)?);
    let (positions, share) = (ranking.positions(), SHARE_BITS / u64::from(header.encoding.bits));
    let mut first = Tally::new(header)?;
    let blocks = ranking.as_box().map(|index| Blocks::new(index, BLOCK));
    let (blocks, next) = (blocks.map(|blocks| (blocks.totals(), blocks)), AtomicU64::new(0));
    let work = |tally: &mut Tally| {
        let (mut buffer, mut totals) = (Vec::new(), Vec::new());
        loop {
            let start = next.fetch_add(share, Relaxed);
            if start >= positions {
                return Ok::<_, Error>(());
            }
            progress(start as f64 / positions as f64);
            let ranks = start..positions.min(start + share);
            let cells = table
                .cells(ranks.clone(), &mut buffer)
                .inspect_err(|_| _ = next.fetch_max(positions, Relaxed))?;
            let Some((totals, blocks)) = &blocks else {
                totals.clear();
                totals.try_reserve_exact((ranks.end - start) as usize)?;
                ranking.totals(ranks, &mut totals);
                tally.count(cells, start, 0, &totals);
                continue;
            };
            let mut walk = blocks.walk(ranks, usize::MAX);
            while let Some(block) = walk.next_block() {
                tally.count(cells, block.start + block.part.start as u64, block.total, totals.of(&block));
            }
        }
    };
    let cores = thread::available_parallelism().map_or(1, |cores| usize::from(cores) as u64);
    thread::scope(|scope| {
        // Where there is no room for another thread or its counts, those that there are do its part.
        let help = |_| {
            let mut tally = Tally::new(header).ok()?;
            thread::Builder::new().spawn_scoped(scope, move || work(&mut tally).map(|()| tally)).ok()
        };
        let helpers: Vec<_> = (1..cores.min(positions.div_ceil(share))).map_while(help).collect();
        work(&mut first)?;
        helpers.into_iter().try_fold(first, |sum, helper| {
            Ok(sum.merge(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?))
        })
    })
}
