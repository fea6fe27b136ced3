//! A cell for each position, by rank.

use std::ops::Range;
use std::sync::Arc;

use heapbase_core::domain::{Ranking, Selection};
use heapbase_core::value::read_cell;
use heapbase_core::{Outcome, Value};

use super::kind::{Kind, RankedCells, Walk};
use super::ranked::{CellReader, Ranks};
use crate::format::header::Header;
use crate::format::layout::BLOCK_BYTES;
use crate::storage::{Fault, Payload, Progress};

/// How many positions of a batch are ranked before their cells are read, so that the reads overlap.
const GROUP: usize = 64;

/// Why a group of a batch ended.
pub enum Stop<P> {
    GroupFull,
    /// There are no more positions.
    End,
    /// This position has no cell of its own.
    NoCell(P),
}

pub struct Plain {
    ranks: Ranks,
    payload: Payload,
}

impl Plain {
    pub fn new(header: &Header, payload: Payload, ranking: Option<Ranking>) -> Result<Self, Fault> {
        Ok(Self { ranks: Ranks::new(header, ranking)?, payload })
    }

    /// Appends the values of the next few positions, and says why it stopped.
    #[inline(never)]
    pub fn read_group<P: AsRef<[u32]>>(
        &self,
        positions: &mut impl Iterator<Item = P>,
        values: &mut Vec<Value>,
    ) -> Result<Stop<P>, Fault> {
        let (mut places, mut cells, mut count) = ([(0, 0); GROUP], [0; GROUP], 0);
        let stop = loop {
            let Some(place) = places.get_mut(count) else { break Stop::GroupFull };
            let Some(position) = positions.next() else { break Stop::End };
            let Some(found) = self.ranks.locate(position.as_ref()) else { break Stop::NoCell(position) };
            (*place, count) = (found, count + 1);
        };
        for (cell, &(rank, _)) in cells.iter_mut().zip(&places[..count]) {
            *cell = self.unchecked_cell(rank);
        }
        let damage = places[..count]
            .iter()
            .enumerate()
            .find_map(|(at, &(rank, _))| Some((at, self.admit(rank).err()?)));
        let (sound, encoding) = (damage.map_or(count, |(at, _)| at), self.ranks.encoding);
        values.extend(
            cells.iter().zip(&places[..sound]).map(|(&cell, &(_, total))| encoding.decode(cell, total)),
        );
        damage.map_or(Ok(stop), |(_, fault)| Err(fault))
    }

    /// The cell at `rank`, which counts for nothing until its block is admitted.
    #[inline(always)]
    fn unchecked_cell(&self, rank: u64) -> u32 {
        read_cell(self.payload.unchecked(), self.ranks.encoding.bits, rank)
    }

    #[inline(always)]
    fn admit(&self, rank: u64) -> Result<(), Fault> {
        self.payload.admit(rank * u64::from(self.ranks.encoding.bits) / (8 * BLOCK_BYTES as u64))
    }

    /// All the cells' bytes, of which those of `ranks` have passed their checksums.
    fn scan(&self, ranks: Range<u64>) -> Result<&[u8], Fault> {
        let bits = u64::from(self.ranks.encoding.bits);
        self.payload.scan(ranks.start * bits / 8..(ranks.end * bits).div_ceil(8))?;
        Ok(self.payload.unchecked())
    }
}

impl Kind for Plain {
    fn in_words(&self) -> String {
        format!("in {}-bit cells", self.ranks.encoding.bits)
    }

    fn payload(&self) -> &Payload {
        &self.payload
    }

    fn holds(&self, position: &[u32]) -> bool {
        self.ranks.locate(position).is_some()
    }

    #[inline(always)]
    fn value(&self, position: &[u32]) -> Result<Value, Fault> {
        self.value_by_rank(position)
    }

    fn plain(self: Arc<Self>) -> Option<Arc<Plain>> {
        Some(self)
    }

    fn walk(self: Arc<Self>, selection: Selection, outcome: Option<Outcome>) -> Option<Box<dyn Walk>> {
        Some(self.walk_by_rank(selection, outcome))
    }

    fn cells(&self) -> Option<&dyn RankedCells> {
        Some(self)
    }

    /// Any bytes are cells.
    fn check(&self, _: Progress) -> Result<(), Fault> {
        Ok(())
    }
}

impl CellReader for Plain {
    #[inline(always)]
    fn ranks(&self) -> &Ranks {
        &self.ranks
    }

    #[inline(always)]
    fn cell(&self, rank: u64) -> Result<u32, Fault> {
        self.admit(rank)?;
        Ok(self.unchecked_cell(rank))
    }

    fn read_ahead(&self, ranks: Range<u64>) {
        // Damage is reported when its position is reached.
        _ = self.scan(ranks);
    }
}

impl RankedCells for Plain {
    fn ranking(&self) -> &Ranking {
        &self.ranks.ranking
    }

    fn words<'a>(&'a self, ranks: Range<u64>, _: &'a mut Vec<u8>) -> Result<(&'a [u8], u64), Fault> {
        Ok((self.scan(ranks)?, 0))
    }

    fn in_place(&self, ranks: Range<u64>) -> Option<Result<&[u8], Fault>> {
        Some(self.scan(ranks))
    }
}
