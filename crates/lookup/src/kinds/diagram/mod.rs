//! A box's values as a diagram, whose nouns are defined with its [format](crate::format::diagram).

mod census;
mod reader;
mod search;
mod series;
mod unpack;

use std::ops::Range;
use std::sync::Arc;

use heapbase_core::domain::{Ranking, Selection};
use heapbase_core::{Outcome, Value};

pub use self::reader::Diagram;
use self::search::Search;
use super::kind::{Kind, RankedCells, Walk};
use super::typed::find_in_order;
use crate::count::Count;
use crate::storage::{Fault, Payload, Progress};

impl Kind for Diagram {
    fn in_words(&self) -> String {
        "compressed as a diagram".to_owned()
    }

    fn payload(&self) -> &Payload {
        &self.payload
    }

    fn holds(&self, position: &[u32]) -> bool {
        find_in_order(self.order, position, |piles| self.total(piles)).is_some()
    }

    fn value(&self, position: &[u32]) -> Result<Value, Fault> {
        let find = |piles: &[u32]| self.total(piles).map(|total| (self.cell(piles, total), total));
        let (cell, total) = find_in_order(self.order, position, find).ok_or(Fault::Outside)?;
        Ok(self.encoding.decode(cell?, total))
    }

    fn walk(self: Arc<Self>, selection: Selection, outcome: Option<Outcome>) -> Option<Box<dyn Walk>> {
        Some(Box::new(DiagramWalk { search: Search::new(&self, selection, outcome), diagram: self }))
    }

    fn cells(&self) -> Option<&dyn RankedCells> {
        self.ranking.is_some().then_some(self)
    }

    fn check(&self, progress: Progress) -> Result<(), Fault> {
        self.check_nodes(progress)
    }

    fn count(
        &self,
        selection: Selection,
        outcome: Option<Outcome>,
        progress: Progress,
    ) -> Option<Result<Count, Fault>> {
        Some(self.count_selected(selection, outcome, progress))
    }

    fn losses_by_total(&self, progress: Progress) -> Option<Result<Vec<Count>, Fault>> {
        Some(self.count_losses_by_total(progress))
    }
}

impl RankedCells for Diagram {
    fn ranking(&self) -> &Ranking {
        self.ranking.as_ref().expect("only a diagram with a ranking gives its cells")
    }

    fn words<'a>(&'a self, ranks: Range<u64>, buffer: &'a mut Vec<u8>) -> Result<(&'a [u8], u64), Fault> {
        let first = self.unpack(self.ranking().as_box().ok_or(Fault::UNRANKED)?, ranks, buffer)?;
        Ok((buffer, first))
    }
}

struct DiagramWalk {
    diagram: Arc<Diagram>,
    search: Search,
}

impl Walk for DiagramWalk {
    fn next(&mut self) -> Result<Option<(&[u32], Value)>, Fault> {
        self.search.next(&self.diagram)
    }
}
