//! Solves single heaps a moment at a time, and says how long the rest would take.

use heapbase_core::game::IllegalMove;

use super::sequence::Sequence;
use crate::host::{Host, Stopwatch};

const BATCH_SECONDS: f64 = 0.05;

pub struct TimedSequence<'a> {
    pub sequence: Sequence<'a>,
    host: &'a dyn Host,
    spent: f64,
    /// The seconds for each heap of the last batch.
    pace: f64,
}

impl<'a> TimedSequence<'a> {
    pub fn new(sequence: Sequence<'a>, host: &'a dyn Host) -> Self {
        Self { sequence, host, spent: 0.0, pace: 0.0 }
    }

    pub fn known(&self) -> usize {
        self.sequence.values().len()
    }

    pub fn spent(&self) -> f64 {
        self.spent
    }

    /// Solves some more of the first `count` heaps, which must not all be known.
    pub fn run(&mut self, count: usize) -> Result<(), Box<IllegalMove>> {
        let (started, known) = (Stopwatch::start(self.host), self.known());
        let more = (1 + (known / 4).min((BATCH_SECONDS / self.pace) as usize)).min(count - known);
        self.sequence.extend(known + more)?;
        let seconds = started.elapsed().as_secs_f64();
        (self.spent, self.pace) = (self.spent + seconds, seconds / more as f64);
        Ok(())
    }

    /// About how many seconds `count` heaps take in all.
    pub fn forecast(&self, count: usize) -> f64 {
        let known = self.known().max(1);
        let growth =
            if self.sequence.is_steady() { 1.0 } else { (count + known) as f64 / (2 * known) as f64 };
        self.spent + self.pace * growth * count.saturating_sub(known) as f64
    }
}
