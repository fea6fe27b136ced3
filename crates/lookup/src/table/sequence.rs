//! Tables of single heaps: their values in order, their periods, and the sums that they answer.

use heapbase_core::game::{Period, TakeAndBreak};
use heapbase_core::text::grouped;
use heapbase_core::{Metric, Order};

use super::open::Table;
use super::sum_moves::Sums;
use crate::error::Error;
use crate::kinds::Coverage;

/// Outside the compatibility promise.
#[doc(hidden)]
impl Table {
    /// Whether the table holds the Grundy values of single heaps.
    pub fn is_sequence(&self) -> bool {
        let info = self.info();
        info.header().scope.is_none()
            && info.bounds().piles() == 1
            && info.order() == Order::Heaps
            && info.metric() == Metric::Grundy
    }

    /// Whether the table answers any number of those heaps too.
    pub fn answers_sums(&self) -> bool {
        self.kind.coverage() == Coverage::SumsOfHeaps
    }

    /// The values of a table of single heaps, from heap 0.
    pub fn sequence(&self) -> Result<Vec<u32>, Error> {
        self.check_unchanged()?;
        (0..=self.info().bounds().height()).map(|heap| self.value_of_heap(heap)).collect()
    }

    /// The period of those values, if one shows. Only a table that answers sums can prove a period. This reads the
    /// whole table, which such a table does only once.
    pub fn period(&self) -> Result<Option<Period>, Error> {
        self.check_unchanged()?;
        match self.kind.period() {
            Some(period) => period.map_err(|fault| self.error(fault)),
            None if self.is_sequence() => Ok(Period::find(&self.sequence()?, None)),
            None => Ok(None),
        }
    }

    /// What is known of that period.
    pub fn period_in_words(&self, period: Option<Period>) -> String {
        let Some(period) = period else { return "The values show no period.".to_owned() };
        match self.take_and_break().and_then(|moves| period.proved_at(&moves)) {
            _ if period.proved => {
                format!("The values have a {period}, which this table proves for all heaps.")
            }
            Some(heap) => {
                format!("The values show a {period}. To prove it, it must hold to heap {}.", grouped(heap))
            }
            None => format!("The values show a {period}, which no table of this kind proves."),
        }
    }

    /// The moves from one heap as data, if the table answers sums and its game can state them.
    pub fn take_and_break(&self) -> Option<TakeAndBreak> {
        self.game().ok().filter(|_| self.answers_sums())?.take_and_break()
    }

    /// The proved period by which `position` is answered, if it has a heap past the table.
    pub fn period_for(&self, position: &[u32]) -> Option<Period> {
        let past = position.iter().any(|&heap| heap > self.info().bounds().height());
        (past && !self.header_changed()).then(|| self.kind.period()?.ok()?.filter(|period| period.proved))?
    }

    /// What finds the best moves of `position` heap by heap, in a table that answers sums.
    pub fn sums(&self, position: &[u32]) -> Result<Sums<impl Fn(u32) -> Result<u32, Error>>, Error> {
        self.probe(position)?;
        Ok(Sums { solved: |heap| self.value_of_heap(heap), period: self.period_for(position) })
    }

    #[inline]
    fn value_of_heap(&self, heap: u32) -> Result<u32, Error> {
        Ok(self.value(&[heap][..usize::from(heap > 0)])?.amount().unwrap_or(0) as u32)
    }
}
