//! Sums of single heaps, on top of any kind that stores the heaps' Grundy values.
//!
//! Where each move touches one heap and ignores the rest, a position's normal-play Grundy value is
//! the xor of its heaps' (Sprague, 1935; Grundy, 1939).

use std::sync::{Arc, OnceLock};

use heapbase_core::domain::Selection;
use heapbase_core::game::Period;
use heapbase_core::{Game, Metric, Outcome, Position, Value};

use super::kind::{Coverage, Kind, RankedCells, Walk};
use super::plain::Plain;
use crate::count::Count;
use crate::format::header::Header;
use crate::storage::{Fault, Payload, Progress};

/// The xor of the heaps' values. `solved` gives the value of a heap, once a proved `period` has reduced it.
#[inline]
pub fn xor_of_heaps<E>(
    heaps: &[u32],
    period: Option<Period>,
    solved: impl Fn(u32) -> Result<u32, E>,
) -> Result<u32, E> {
    let reduced = |heap| period.map_or(heap, |period| period.reduce(heap));
    heaps.iter().try_fold(0, |sum, &heap| Ok(sum ^ solved(reduced(heap))?))
}

/// The value of a position whose heaps have this xor.
pub fn value_of_xor(xor: u32) -> Value {
    Value::new(if xor == 0 { Outcome::Loss } else { Outcome::Win }, Metric::Grundy, xor)
}

pub struct HeapSums<K> {
    single_heaps: Arc<K>,
    height: u32,
    /// The rules, without which no period is proved.
    game: Option<Arc<dyn Game>>,
    period: OnceLock<Result<Option<Period>, Fault>>,
}

impl<K: Kind> HeapSums<K> {
    pub fn new(header: &Header, single_heaps: K, game: Option<Arc<dyn Game>>) -> Self {
        Self {
            single_heaps: Arc::new(single_heaps),
            height: header.bounds().height(),
            game,
            period: OnceLock::new(),
        }
    }

    fn stored(&self, heap: u32) -> Result<u32, Fault> {
        Ok(self.single_heaps.value(&[heap][..usize::from(heap > 0)])?.amount().unwrap_or(0) as u32)
    }

    /// The first call reads the whole table.
    fn find_period(&self) -> Result<Option<Period>, Fault> {
        *self.period.get_or_init(|| {
            let values: Vec<u32> =
                (0..=self.height).map(|heap| self.stored(heap)).collect::<Result<_, _>>()?;
            Ok(Period::find(&values, self.game.as_ref().and_then(Game::take_and_break).as_ref()))
        })
    }

    /// The proved period that `position` needs, or `None` if all its heaps are in the table.
    fn period_for(&self, position: &[u32]) -> Result<Option<Period>, Fault> {
        if position.iter().all(|&heap| heap <= self.height) {
            return Ok(None);
        }
        self.find_period()?.filter(|period| period.proved).map(Some).ok_or(Fault::Outside)
    }
}

impl<K: Kind> Kind for HeapSums<K> {
    fn in_words(&self) -> String {
        self.single_heaps.in_words()
    }

    fn payload(&self) -> &Payload {
        self.single_heaps.payload()
    }

    fn coverage(&self) -> Coverage {
        Coverage::SumsOfHeaps
    }

    /// A damaged table holds the position, and says what is wrong when it is probed.
    fn holds(&self, position: &[u32]) -> bool {
        !matches!(self.period_for(position), Err(Fault::Outside))
    }

    fn value(&self, position: &[u32]) -> Result<Value, Fault> {
        xor_of_heaps(position, self.period_for(position)?, |heap| self.stored(heap)).map(value_of_xor)
    }

    fn value_at(&self, position: &Position) -> Result<Value, Fault> {
        match position.plain() {
            Some(heaps) => self.value(&heaps),
            None => {
                let period = self.period_for(&[u32::MAX])?.ok_or(Fault::Outside)?;
                self.value(&Vec::from_iter(position.piles().iter().map(|&heap| period.stand_in(heap))))
            }
        }
    }

    fn plain(self: Arc<Self>) -> Option<Arc<Plain>> {
        self.single_heaps.clone().plain()
    }

    fn walk(self: Arc<Self>, selection: Selection, outcome: Option<Outcome>) -> Option<Box<dyn Walk>> {
        self.single_heaps.clone().walk(selection, outcome)
    }

    fn cells(&self) -> Option<&dyn RankedCells> {
        self.single_heaps.cells()
    }

    fn check(&self, progress: Progress) -> Result<(), Fault> {
        self.single_heaps.check(progress)
    }

    fn count(
        &self,
        selection: Selection,
        outcome: Option<Outcome>,
        progress: Progress,
    ) -> Option<Result<Count, Fault>> {
        self.single_heaps.count(selection, outcome, progress)
    }

    fn period(&self) -> Option<Result<Option<Period>, Fault>> {
        Some(self.find_period())
    }
}
