//! What the kinds that find a position's cell by its rank have in common.

use std::ops::Range;
use std::sync::Arc;

use heapbase_core::domain::{Ranking, Selected, Selection};
use heapbase_core::value::Encoding;
use heapbase_core::{Domain, Order, Outcome, Value};

use super::kind::Walk;
use super::typed::find_in_order;
use crate::format::header::Header;
use crate::storage::Fault;

/// A walk through all the ranks reads this many ahead.
const READ_AHEAD_POSITIONS: u64 = 1 << 24;

/// A domain's positions, their ranks, and the meaning of their cells.
pub struct Ranks {
    pub ranking: Ranking,
    pub encoding: Encoding,
    order: Order,
    domain: Domain,
}

impl Ranks {
    pub fn new(header: &Header, ranking: Option<Ranking>) -> Result<Self, Fault> {
        let ranking = ranking.ok_or(Fault::UNRANKED)?;
        Ok(Self {
            ranking,
            encoding: header.encoding,
            order: header.game.order,
            domain: header.domain.clone(),
        })
    }

    /// The rank and the total of a position as it was typed, if the domain has it.
    #[inline(always)]
    pub fn locate(&self, position: &[u32]) -> Option<(u64, u32)> {
        find_in_order(self.order, position, |piles| self.ranking.locate(piles))
    }
}

/// A kind that reads one cell at a time.
pub trait CellReader: Send + Sync + Sized + 'static {
    fn ranks(&self) -> &Ranks;

    fn cell(&self, rank: u64) -> Result<u32, Fault>;

    /// A hint that the cells of `ranks` are about to be read in order.
    fn read_ahead(&self, _ranks: Range<u64>) {}

    #[inline(always)]
    fn value_by_rank(&self, position: &[u32]) -> Result<Value, Fault> {
        let (rank, total) = self.ranks().locate(position).ok_or(Fault::Outside)?;
        Ok(self.ranks().encoding.decode(self.cell(rank)?, total))
    }

    fn walk_by_rank(self: Arc<Self>, selection: Selection, outcome: Option<Outcome>) -> Box<dyn Walk> {
        let selected = Selected::new(&self.ranks().domain, selection);
        // Positions of one total, of distinct piles or of small piles lie too far apart for reading ahead.
        let is_sparse = selection.total.is_some() || selection.distinct || selection.max.is_some();
        let read_up_to = if is_sparse { u64::MAX } else { 0 };
        Box::new(RankWalk { reader: self, selected, outcome, rank: 0, read_up_to })
    }
}

struct RankWalk<R> {
    reader: Arc<R>,
    selected: Selected,
    outcome: Option<Outcome>,
    /// The rank of the position in hand.
    rank: u64,
    /// The end of the ranks that have been read ahead.
    read_up_to: u64,
}

impl<R: CellReader> Walk for RankWalk<R> {
    fn next(&mut self) -> Result<Option<(&[u32], Value)>, Fault> {
        let Ranks { ranking, encoding, .. } = self.reader.ranks();
        while let Some((rank, total)) = self.selected.advance(ranking, self.rank) {
            self.rank = rank;
            if rank >= self.read_up_to {
                self.read_up_to = ranking.positions().min(rank + READ_AHEAD_POSITIONS);
                self.reader.read_ahead(rank..self.read_up_to);
            }
            let value = encoding.decode(self.reader.cell(rank)?, total);
            if self.outcome.is_none_or(|wanted| wanted == value.outcome()) {
                return Ok(Some((self.selected.position(), value)));
            }
        }
        Ok(None)
    }

    fn share(&self) -> f64 {
        self.rank as f64 / self.reader.ranks().ranking.positions() as f64
    }
}
