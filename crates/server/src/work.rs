//! Heavy requests: kept off the threads that serve connections, and few at a time.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use heapbase_core::game::Period;
use heapbase_lookup::internal::kinds::Fault;
use heapbase_lookup::internal::{Values, Winning};
use heapbase_lookup::{Error, Game, Move, Position, Table, Value};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::failure::Refusal;
use crate::limits::HEAVY_REQUESTS;

/// Up to here, listing a position's moves takes well under a millisecond.
const LIGHT_MOVES: u64 = 1_000;
const LIGHT_PILES: usize = 32;

/// The piles of `position`, if it has just narrow piles and `table` is dense. The table's narrow calls are quicker.
pub fn narrow(table: &Table, position: &Position) -> Option<Vec<u32>> {
    position.plain().filter(|_| table.info().header().storage.has_domain())
}

/// The proved period by which `table` reads a heap of `position`, if a heap is past the table.
pub fn period(table: &Table, position: &Position) -> Option<Period> {
    let largest = position.piles().iter().max().filter(|_| table.answers_sums())?;
    table.period_for(&[(*largest).try_into().unwrap_or(u32::MAX)])
}

/// Whether the moves of `position` are certainly few.
pub fn is_light(table: &Table, position: &Position) -> bool {
    let Some(piles) = narrow(table, position).filter(|piles| piles.len() <= LIGHT_PILES) else {
        return false;
    };
    // Without the rules, no move is listed.
    table.game().map_or(Some(0), |game| game.most_moves(&piles)).is_some_and(|moves| moves <= LIGHT_MOVES)
}

/// A table's values for a limited time, since a huge position may have millions of moves to try.
pub struct Patient<'a> {
    table: &'a Table,
    started: Instant,
    patience: Duration,
    has_given_up: Cell<bool>,
}

impl<'a> Patient<'a> {
    pub fn new(table: &'a Table, patience: Duration) -> Self {
        Self { table, started: Instant::now(), patience, has_given_up: Cell::new(false) }
    }

    pub fn has_given_up(&self) -> bool {
        self.has_given_up.get()
    }
}

impl Values for Patient<'_> {
    fn value_of(&self, position: &Position) -> Result<Option<Value>, Error> {
        self.has_given_up.set(self.started.elapsed() >= self.patience);
        if self.has_given_up() {
            Err(self.table.error(Fault::Interrupted))
        } else {
            self.table.value_of(position)
        }
    }

    fn has_dense_moves(&self) -> bool {
        self.table.has_dense_moves()
    }

    fn dense_moves(&self, game: &dyn Game, piles: &[u32]) -> Result<Vec<Move>, Error> {
        self.table.dense_moves(game, piles)
    }

    fn winning(&self, game: &dyn Game, position: &Position, most: usize) -> Option<Result<Winning, Error>> {
        Values::winning(self.table, game, position, most)
    }
}

/// The turns that heavy requests take.
pub struct Turns(Arc<Semaphore>);

impl Turns {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(HEAVY_REQUESTS)))
    }

    /// Waits for a turn, and runs `work` on a thread that may block. The turn goes with the work,
    /// which carries on if its client hangs up.
    pub async fn run<T: Send + 'static>(
        &self,
        patience: Duration,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<(T, OwnedSemaphorePermit), Refusal> {
        let Ok(Ok(turn)) = tokio::time::timeout(patience, Arc::clone(&self.0).acquire_owned()).await else {
            return Err(Refusal::busy());
        };
        let done = tokio::task::spawn_blocking(move || (work(), turn));
        done.await.map_err(|error| Refusal::new("internal", error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn work_is_refused_while_every_turn_is_held() {
        let (turns, mut held) = (Turns::new(), Vec::new());
        for _ in 0..HEAVY_REQUESTS {
            held.push(turns.run(Duration::ZERO, || ()).await.unwrap());
        }
        assert_eq!(turns.run(Duration::ZERO, || ()).await.unwrap_err().0.code, "busy");
        held.pop();
        assert!(turns.run(Duration::ZERO, || ()).await.is_ok());
    }
}
