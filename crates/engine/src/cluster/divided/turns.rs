//! Divides a stage in which any position may need the one before: a line, a ring, or heaps that split.
//!
//! A *lap* is a tile for each thread of each member, in order. All threads try their tiles' moves at once,
//! which is most of the work. The members then take turns to conclude theirs, and pass on the cells.

use std::ops::Range;

use heapbase_solver::kernels::{MAX_SLICE, MOST_AHEAD};
use rayon::prelude::*;

use super::{Member, before, bytes_of, place};
use crate::error::Error;

/// About the share of one thread's time that goes on concluding, which more threads do not shorten.
pub const SERIAL: f64 = 0.03;
/// A lap has a message for each member, so a tile is this many of the grain for each.
const GRAINS: u64 = 4;

impl Member<'_> {
    /// Collective.
    pub(super) fn take_turns(&mut self, mut stage: Range<u64>) -> Result<(), Error> {
        let all_threads: u64 = self.threads.iter().sum();
        // A position may wait for all of its lap, and a kernel has the memory for a square slice.
        let most = (MAX_SLICE.pow(2) / all_threads).isqrt().min(MOST_AHEAD / all_threads).min(self.longest);
        let length = (GRAINS * self.grain * self.threads.len() as u64).min(most).max(1);
        while !stage.is_empty() {
            let (first, end) = (stage.start, stage.end.min(stage.start + MOST_AHEAD));
            let length = length.min((end - first).div_ceil(all_threads));
            let mut tiles = (first..end).step_by(length as usize).map(|start| start..end.min(start + length));
            let lap: Vec<Vec<_>> =
                self.threads.iter().map(|&threads| tiles.by_ref().take(threads as usize).collect()).collect();
            self.run_lap(first, &lap)?;
            stage.start = end.min(first + length * all_threads);
        }
        Ok(())
    }

    fn run_lap(&mut self, first: u64, lap: &[Vec<Range<u64>>]) -> Result<(), Error> {
        let me = self.team.link.me();
        let mut begun = Some(self.anticipate(first, &lap[me]));
        for (member, tiles) in lap.iter().enumerate().filter(|(_, tiles)| !tiles.is_empty()) {
            // An illegal move waits for its member's turn, so that the earliest is reported.
            let mine = begun.take_if(|_| member == me).map(|begun| begun.and_then(|()| self.conclude(tiles)));
            let messages = self.team.pool(mine.unwrap_or(Ok(Vec::new())))?;
            self.take_in(tiles, &messages[member]);
            self.helped |= member > 0;
        }
        Ok(())
    }

    fn anticipate(&mut self, first: u64, tiles: &[Range<u64>]) -> Result<(), Error> {
        let finished = before(&self.table, first, self.plan.bits());
        let jobs = self.workers.par_iter_mut().zip(tiles);
        let begun: Vec<_> = self.pool.install(|| {
            jobs.map(|((kernel, _), tile)| kernel.anticipate(finished, first, tile.clone())).collect()
        });
        begun.into_iter().try_for_each(|begun| begun.map_err(Error::from))
    }

    /// The cells of the tiles that were anticipated, one after the other.
    fn conclude(&mut self, tiles: &[Range<u64>]) -> Result<Vec<u8>, Error> {
        let (bits, mut message) = (self.plan.bits(), Vec::new());
        for ((kernel, out), tile) in self.workers.iter_mut().zip(tiles) {
            let finished = before(&self.table, tile.start, bits);
            let solved = self.pool.install(|| kernel.solve(finished, tile.clone(), out.items()));
            solved?;
            let cells = &out.bytes()[..bytes_of(tile, bits).len()];
            place(self.table.items(), tile, bits, cells);
            message.extend(cells);
        }
        Ok(message)
    }
}
