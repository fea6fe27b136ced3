//! A proved misère quotient, which answers any sum of heaps.

mod text;
mod winning;

use std::sync::Arc;

use heapbase_core::quotient::{IDENTITY, Quotient};
use heapbase_core::{Game, Metric, Order, Position, Value};

use super::kind::{Coverage, Kind, RankedCells, Winning};
use crate::format::header::Header;
use crate::format::quotient as format;
use crate::storage::{Fault, Payload, Progress, ensure_memory};

/// A quotient is small, so it is read whole when its table is opened.
pub struct QuotientTable {
    payload: Payload,
    quotient: Quotient,
}

/// The sizes of a quotient, under the names that JSON gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "internal-json", derive(serde::Serialize))]
pub struct Figures {
    pub order: usize,
    pub p_positions: usize,
    /// `None` where a period is proved.
    pub to_heap: Option<u32>,
    pub period: Option<u32>,
    pub preperiod: Option<u32>,
}

pub(super) fn open(
    header: &Header,
    payload: Payload,
    _: Option<Arc<dyn Game>>,
) -> Result<Arc<dyn Kind>, Fault> {
    ensure_memory(payload.length().saturating_mul(4))?;
    let quotient = format::read(payload.read(0..payload.length())?).map_err(Fault::Absurd)?;
    let terms =
        |header: &Header| (header.scope.clone(), header.bounds(), header.encoding, header.layout.positions);
    let is_of_heaps = header.game.order == Order::Heaps && header.game.heapwise;
    if !is_of_heaps || terms(header) != terms(&format::header(header.game.clone(), &quotient)) {
        return Err(Fault::Absurd("its header does not describe its quotient"));
    }
    Ok(Arc::new(QuotientTable { payload, quotient }))
}

impl QuotientTable {
    pub fn quotient(&self) -> &Quotient {
        &self.quotient
    }

    pub fn figures(&self) -> Figures {
        let quotient = &self.quotient;
        Figures {
            order: quotient.monoid.order(),
            p_positions: quotient.count_losses(),
            to_heap: quotient.last_heap(),
            period: quotient.period.map(|period| period.length),
            preperiod: quotient.period.map(|period| period.start),
        }
    }

    /// One sentence on what is proved.
    pub fn summary(&self) -> String {
        text::summary(&self.quotient)
    }

    /// The summary, the generators and relations, P, and the table of heaps, as papers print them. Each line has its end.
    pub fn text(&self) -> String {
        text::whole(&self.quotient)
    }

    fn value_of_heaps(&self, heaps: impl IntoIterator<Item = i64>) -> Result<Value, Fault> {
        let product = self.quotient.beside(IDENTITY, heaps).ok_or(Fault::Outside)?;
        Ok(Value::new(self.quotient.outcome(product), Metric::Outcome, 0))
    }
}

impl Kind for QuotientTable {
    fn in_words(&self) -> String {
        format!(
            "as a quotient of order {}",
            heapbase_core::text::grouped(self.quotient.monoid.order() as u64)
        )
    }

    fn payload(&self) -> &Payload {
        &self.payload
    }

    fn coverage(&self) -> Coverage {
        Coverage::Scope
    }

    fn holds(&self, position: &[u32]) -> bool {
        self.quotient.last_heap().is_none_or(|last| position.iter().all(|&heap| heap <= last))
    }

    fn value(&self, position: &[u32]) -> Result<Value, Fault> {
        self.value_of_heaps(position.iter().map(|&heap| heap.into()))
    }

    fn value_at(&self, position: &Position) -> Result<Value, Fault> {
        self.value_of_heaps(position.piles().iter().copied())
    }

    fn winning(&self, game: &dyn Game, position: &Position, most: usize) -> Option<Result<Winning, Fault>> {
        Some(winning::best(&self.quotient, &game.take_and_break()?, position, most).ok_or(Fault::Outside))
    }

    fn cells(&self) -> Option<&dyn RankedCells> {
        None
    }

    /// Opening the table has checked the form of the whole payload.
    fn check(&self, _: Progress) -> Result<(), Fault> {
        Ok(())
    }
}
