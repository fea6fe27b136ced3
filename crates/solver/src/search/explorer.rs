//! Makes the moves of the positions in a store, and keeps count of the work.

use std::ops::ControlFlow;

use heapbase_core::budget::Budget;
use heapbase_core::game::Mover;
use heapbase_core::text::{grouped, wide_total};
use heapbase_core::{Metric, Outcome, Play, Position};
use heapbase_lookup::internal::reachable::Parts;

use super::packing::Batch;
use super::stop::{Stop, reserve};
use super::store::{Id, Store};

/// In a sum of single heaps, this bit of an id says that the move leaves a further part.
pub const MORE_PARTS: Id = 1 << 31;
/// The most moves of one position, and the most new positions that those may lead to.
const MOST_MOVES: usize = 20_000_000;
pub const MOST_CHILDREN: u64 = 2_000_000;
/// Meeting a position, and turning to it, are each as much work as this many moves.
const POSITION_WORK: u64 = 5;
/// A move is as much work again for each so many piles.
const PILES_OF_WORK: u64 = 12;
/// Keys are looked up this many at a time.
const BATCH: usize = 256;
/// The budget is checked after this much work.
const CHECK_WORK: u64 = 1 << 12;

/// What a search has met, and the work that it has done.
pub struct Explored {
    pub store: Store,
    pub batch: Batch,
    pub play: Play,
    /// The metric that is worked out.
    pub metric: Metric,
    /// Whether the positions are single heaps, whose values add by xor.
    pub sums: bool,
    /// About how many moves have been made.
    pub work: u64,
}

impl Explored {
    /// Puts the position of `id` in `parts`, and gives the length of its key.
    pub fn read(&self, id: Id, parts: &mut Parts) -> usize {
        let (whole, mut rest) = (self.store.key(id), self.store.key(id));
        self.batch.keys.read(&mut rest, parts).expect("the store has whole keys");
        whole.len() - rest.len()
    }

    pub fn position(&self, id: Id) -> Position {
        let mut parts = Parts::default();
        self.read(id, &mut parts);
        self.batch.keys.position(&parts)
    }
}

/// One run's access to the moves.
pub struct Explorer<'a, 'b> {
    pub explored: &'a mut Explored,
    pub mover: Box<dyn Mover + 'a>,
    pub budget: &'a mut Budget<'b>,
    /// The work, and the number of positions, at which the run ends.
    pub most_work: u64,
    pub most_positions: u64,
    /// The position that was last expanded.
    pub parts: Parts,
    pub next_check: u64,
}

/// The children of some positions, one position's after another's.
#[derive(Default)]
pub struct Children {
    pub ids: Vec<Id>,
    /// What each move takes or scores, where the metric counts that.
    pub gains: Vec<i64>,
}

impl Children {
    pub fn bytes(&self) -> u64 {
        4 * self.ids.len() as u64 + 8 * self.gains.len() as u64
    }

    pub fn truncate(&mut self, length: usize) {
        self.ids.truncate(length);
        self.gains.truncate(length);
    }
}

impl Explorer<'_, '_> {
    /// Fails if the run must stop. The caller holds so many `bytes` beside the store.
    #[inline]
    pub fn check(&mut self, bytes: u64) -> Result<(), Stop> {
        if self.explored.work < self.next_check {
            return Ok(());
        }
        self.next_check = self.explored.work + CHECK_WORK;
        check_budget(self.budget, &self.explored.store, bytes)?;
        if self.explored.work > self.most_work || self.explored.store.positions() > self.most_positions {
            Err(Stop::Effort)
        } else {
            Ok(())
        }
    }

    /// The total of the position that was last expanded.
    pub fn total(&self) -> i128 {
        wide_total(&self.parts.piles)
    }

    /// Appends the children of `id`, or gives the outcome if the game is over. After a failure nothing is appended.
    pub fn expand(&mut self, id: Id, children: &mut Children) -> Result<Option<Outcome>, Stop> {
        let (start, met) = (children.ids.len(), self.explored.store.positions());
        let expanded = self.append_children(id, children);
        self.explored.work += (POSITION_WORK * (1 + self.explored.store.positions() - met)
            + (children.ids.len() - start) as u64)
            * (1 + self.parts.piles.len() as u64 / PILES_OF_WORK);
        let ended = expanded.inspect_err(|_| children.truncate(start))?;
        let moveless = match self.explored.play {
            Play::Misere => Outcome::Win,
            Play::Normal => Outcome::Loss,
            _ => Outcome::Draw,
        };
        Ok(ended.or((children.ids.len() == start).then_some(moveless)))
    }

    fn append_children(&mut self, id: Id, children: &mut Children) -> Result<Option<Outcome>, Stop> {
        self.explored.read(id, &mut self.parts);
        let (Parts { piles, state, turn }, start) = (&self.parts, children.ids.len());
        let Explored { store, batch, metric, sums, work, .. } = &mut *self.explored;
        let met = store.positions();
        let (total, position) = (wide_total(piles), |batch: &Batch| batch.keys.position(&self.parts));
        let (mut failure, mut further_parts) = (Ok(()), Vec::new());
        let mut look_up = |batch: &mut Batch, ids: &mut Vec<Id>| {
            reserve(ids, batch.len())?;
            batch.intern(store, ids)?;
            match ids.len() - start {
                made if made > MOST_MOVES || store.positions() - met > MOST_CHILDREN => {
                    Err(Stop::TooManyMoves(position(batch)))
                }
                made if *work + made as u64 > self.most_work.saturating_add(CHECK_WORK) => Err(Stop::Effort),
                made if made as u64 > CHECK_WORK => check_budget(self.budget, store, 4 * ids.len() as u64),
                _ => Ok(()),
            }
        };
        let ended = self.mover.expand(piles, state, *turn, &mut |child| {
            if *sums {
                let mut parts = child.piles.iter().filter(|&&part| part > 0).peekable();
                if parts.peek().is_none() {
                    batch.push(&[], &[], *turn);
                }
                while let Some(&part) = parts.next() {
                    if i128::from(part) >= total {
                        failure = Err(Stop::PartGrows);
                    }
                    further_parts.extend(parts.peek().map(|_| children.ids.len() + batch.len()));
                    batch.push(&[part], &[], *turn);
                }
            } else {
                batch.push(child.piles, child.state, !*turn);
            }
            match (*metric, || i64::try_from(total - wide_total(child.piles))) {
                (Metric::Lead, _) if child.score.unsigned_abs() >= i64::MAX as u64 => {
                    failure = Err(Stop::Overflow)
                }
                (Metric::Lead, _) => children.gains.push(child.score),
                (Metric::Margin, take) => match take() {
                    Ok(take @ 0..) => children.gains.push(take),
                    Ok(_) => failure = Err(Stop::Raises(position(batch))),
                    Err(_) => failure = Err(Stop::Overflow),
                },
                _ => {}
            }
            if batch.len() >= BATCH && failure.is_ok() {
                failure = look_up(batch, &mut children.ids);
            }
            if failure.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        // The batch is emptied whatever has happened.
        let last = look_up(batch, &mut children.ids);
        let ended = failure.and(ended.map_err(Stop::Fault)).and_then(|ended| last.map(|()| ended))?;
        further_parts.into_iter().for_each(|at| children.ids[at] |= MORE_PARTS);
        Ok(ended)
    }
}

pub fn check_budget(budget: &mut Budget, store: &Store, other_bytes: u64) -> Result<(), Stop> {
    Ok(budget.check(store.bytes() + other_bytes, || {
        format!("searching: {} positions", grouped(store.positions()))
    })?)
}
