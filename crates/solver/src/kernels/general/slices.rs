//! Any game in any domain, knowing only that a child has the lower rank.
//!
//! A *slice* is a few thousand neighbouring positions. The threads share out the slice's moves, which are most of the
//! work. A position with children in the slice itself *waits*: it keeps the summary of its other children, and the
//! ranks of the children in the slice. One thread then concludes the waiting positions in order, at a read a move.

use std::ops::Range;

use heapbase_core::Game;
use heapbase_core::game::IllegalMove;

use super::moves::Moves;
use super::stage::Stage;
use super::tally::Tally;
use crate::fold::Fold;
use crate::kernels::{Kernel, MOST_AHEAD};
use crate::problem::Problem;

/// How many shares a slice has for each thread.
const SHARES: u64 = 8;
/// The longest slice. At worst each of its positions waits for all the positions before.
pub const MAX_SLICE: u64 = 4096;
pub const MEMORY: u64 = 2 * MAX_SLICE * MAX_SLICE;

pub struct Slices<'a, F: Fold> {
    pub problem: &'a Problem,
    pub game: &'a dyn Game,
    pub fold: F,
    /// The positions that a thread takes at a time.
    pub share: u64,
    pub stage: Stage,
    /// The slice that was begun, by its first rank, and its positions in this stage that wait.
    pub begun: Option<(u64, Vec<Waiting<F>>)>,
}

/// The positions of one share that wait.
pub struct Waiting<F: Fold> {
    /// The rank and total of each position, and where its summary and its children end.
    positions: Vec<(u64, u32, usize, usize)>,
    summaries: Vec<F::Part>,
    /// Counted from the start of the slice.
    children: Vec<u16>,
}

impl<F: Fold<Cell = u32>> Slices<'_, F> {
    /// Tries the moves of `ranks`, in a slice that starts at rank `first`.
    fn begin(&mut self, finished: &[u8], first: u64, ranks: Range<u64>) -> Result<(), Box<IllegalMove>> {
        debug_assert!(first <= ranks.start && ranks.end - first <= MOST_AHEAD);
        let starts: Vec<u64> = ranks.clone().step_by(self.share as usize).collect();
        let begin =
            |&start: &u64| self.begin_share(finished, first, start..ranks.end.min(start + self.share));
        // The results are in order, so the first illegal move is the one that is reported.
        self.begun =
            Some((first, self.problem.workers().map(&starts, begin).into_iter().collect::<Result<_, _>>()?));
        Ok(())
    }

    fn begin_share(
        &self,
        finished: &[u8],
        first: u64,
        ranks: Range<u64>,
    ) -> Result<Waiting<F>, Box<IllegalMove>> {
        let (mut moves, mut tally) = (Moves::new(self.problem, self.game), Tally::new(self.fold));
        let mut place = self.problem.index.cursor(ranks.start);
        let mut waiting = Waiting { positions: Vec::new(), summaries: Vec::new(), children: Vec::new() };
        for rank in ranks {
            let (total, before) = (place.total(), waiting.children.len());
            moves.each(place.position(), total, |child| match child.checked_sub(first) {
                Some(within) => waiting.children.push(within as u16),
                None => tally.add(self.stage.get(finished, child)),
            })?;
            if waiting.children.len() == before {
                self.stage.set(rank, total, tally.conclude(total));
            } else {
                tally.suspend(&mut waiting.summaries);
                waiting.positions.push((rank, total, waiting.summaries.len(), waiting.children.len()));
            }
            place.advance();
        }
        Ok(waiting)
    }

    fn conclude(&mut self, finished: &[u8]) {
        let ((first, shares), mut tally) = (self.begun.take().unwrap_or_default(), Tally::new(self.fold));
        for Waiting { positions, summaries, children } in shares {
            let mut from = (0, 0);
            for (rank, total, summary_end, children_end) in positions {
                tally.resume(&summaries[from.0..summary_end]);
                for &child in &children[from.1..children_end] {
                    tally.add(self.stage.get(finished, first + u64::from(child)));
                }
                self.stage.set(rank, total, tally.conclude(total));
                from = (summary_end, children_end);
            }
        }
    }
}

impl<F: Fold<Cell = u32>> Kernel for Slices<'_, F> {
    fn solve(&mut self, finished: &[u8], stage: Range<u64>, out: &mut [u64]) -> Result<(), Box<IllegalMove>> {
        if self.begun.is_some() {
            self.conclude(finished);
        } else {
            let length = MAX_SLICE.min(self.share * SHARES * self.problem.threads as u64);
            self.stage.begin(&stage);
            for start in stage.clone().step_by(length as usize) {
                self.begin(finished, start, start..stage.end.min(start + length))?;
                self.conclude(finished);
            }
        }
        self.stage.pack(self.problem.workers(), out);
        Ok(())
    }

    /// The stage is then the end of a slice that other machines begin.
    fn anticipate(
        &mut self,
        finished: &[u8],
        solved: u64,
        stage: Range<u64>,
    ) -> Result<(), Box<IllegalMove>> {
        self.stage.begin(&stage);
        self.begin(finished, solved, stage)
    }

    fn reads_up_to(&self, start: u64) -> u64 {
        start
    }
}
