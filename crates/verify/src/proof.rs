//! Which positions a check covers, and the method for each kind of table.

use std::ops::{ControlFlow, Range};

use heapbase_lookup::Table;
use heapbase_lookup::internal::Storage;
use rayon::ThreadPoolBuilder;

use crate::derive::Deriver;
use crate::error::Error;
use crate::heaps::SingleHeaps;
use crate::sample::Sample;
use crate::sharing::share_out;
use crate::{automaton, diagram, quotient, reachable};

/// The positions that a thread takes at a time.
const SHARE: u64 = 1024;
/// The same in a sample, of which each position may wait for the disk or have millions of moves.
const SAMPLE_SHARE: u64 = 8;
/// A compressed table is checked from a plain copy in memory, if that takes at most this.
const UNPACKED_BYTES: u64 = 2 << 30;
/// A sample of a large table waits on the disk, which serves many reads at once.
const SAMPLE_THREADS: usize = 32;

/// A check of a finite table against its rules, or a proof of a table with no bound, run on rayon's threads.
/// A table of your own game needs [`Table::with_game`] first.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Proof<'a> {
    table: &'a Table,
    sample: u64,
    seed: u64,
}

/// What a check has covered. Outside the compatibility promise.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Covered {
    pub positions: u64,
    /// In a table from a search, the wins that lack a child.
    pub open_wins: u64,
}

impl<'a> Proof<'a> {
    /// Covers every position. A diagram of Waldo Nim's outcomes is checked on whole sets, on one thread.
    /// A table with no bound is proved likewise, for piles of every size.
    pub fn new(table: &'a Table) -> Self {
        Self { table, sample: u64::MAX, seed: 0 }
    }

    /// Covers only this many positions: one from each of that many equal stretches of the table,
    /// the first and the last position among them. A sample is read on at least 32 threads, since
    /// it may have to wait for the disk. A table with no bound is always proved whole.
    pub fn sample(self, positions: u64) -> Self {
        Self { sample: positions, ..self }
    }

    /// Chooses another sample. The same seed always gives the same one.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs the check, and gives the number of positions covered, or `u64::MAX` if that is more.
    pub fn run(self) -> Result<u64, Error> {
        self.run_with(|_, _| ControlFlow::Continue(()))
    }

    /// The same, calling `progress` from any thread with the positions covered and those to cover.
    /// If `progress` breaks, the check ends with [`Error::Interrupted`].
    pub fn run_with(self, progress: impl Fn(u64, u64) -> ControlFlow<()> + Sync) -> Result<u64, Error> {
        Ok(self.cover_with(progress)?.positions)
    }

    /// The same, with more to say. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn cover_with(self, progress: impl Fn(u64, u64) -> ControlFlow<()> + Sync) -> Result<Covered, Error> {
        let (table, info) = (self.table, self.table.info());
        let count = if info.is_unbounded() { u64::MAX } else { self.sample.min(info.positions()) };
        let report = |proved| progress(proved, count).continue_value().ok_or(Error::Interrupted);
        let report_share = |share: f64| report(((share * count as f64) as u64).min(count - 1));
        let (sample, mut open_wins) = (Sample { table, count, seed: self.seed }, 0);
        match info.header().storage {
            Storage::Reachable => open_wins = reachable::check(&sample, &report)?,
            Storage::Automaton => automaton::prove(table, &report_share)?,
            Storage::Quotient => quotient::prove(table, &report_share)?,
            _ if count == info.positions() && diagram::serves(table) => diagram::prove(table, &report_share)?,
            Storage::Plain | Storage::Blocks | Storage::Diagram => derive_each(&sample, &report)?,
        }
        report(count)?;
        Ok(Covered { positions: count, open_wins })
    }
}

/// Derives each position of `sample`, which may be all, in a table of a domain.
fn derive_each(sample: &Sample, report: &(dyn Fn(u64) -> Result<(), Error> + Sync)) -> Result<(), Error> {
    let &Sample { table, count, .. } = sample;
    let heaps = SingleHeaps::of(table)?;
    if count < table.info().positions() {
        let prove = |mut numbers: Range<u64>| {
            let mut deriver = Deriver::new(table)?;
            numbers.try_for_each(|number| deriver.prove(&sample.position(number), heaps.as_ref()))
        };
        let readers = (count > SHARE && rayon::current_num_threads() < SAMPLE_THREADS)
            .then(|| ThreadPoolBuilder::new().num_threads(SAMPLE_THREADS).build().ok());
        let run = || share_out(count, SAMPLE_SHARE, prove, report);
        readers.flatten().map_or_else(run, |pool| pool.install(run))
    } else {
        let (ranking, unpacked) = (table.ranking().ok_or(Error::TooLarge)?, table.unpacked(UNPACKED_BYTES)?);
        let table = unpacked.as_ref().unwrap_or(table);
        let prove = |ranks: Range<u64>| {
            if !table.info().is_compressed() {
                table.scan(ranks.clone())?;
            }
            let (mut deriver, mut place) = (Deriver::new(table)?, ranking.cursor(ranks.start));
            ranks.into_iter().try_for_each(|_| {
                deriver.prove(place.position(), heaps.as_ref()).map(|()| _ = place.advance())
            })
        };
        share_out(count, SHARE, prove, report)
    }
}
