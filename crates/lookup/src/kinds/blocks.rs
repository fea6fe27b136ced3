//! Cells in packed blocks, each unpacked when it is read.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use heapbase_core::domain::{Ranking, Selection};
use heapbase_core::value::read_cell;
use heapbase_core::{Outcome, Value};

use super::kind::{Kind, RankedCells, Walk};
use super::ranked::{CellReader, Ranks};
use crate::format::header::Header;
use crate::format::layout::BLOCK_BYTES;
use crate::format::packing::{self, Block, Filter, MAX_STREAM_BYTES};
use crate::storage::{Fault, Payload, Progress, filled, report};

/// How many unpacked blocks a thread keeps.
const KEPT: usize = 64;

static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);

thread_local! {
    /// Blocks that this thread has read, each under its table's serial number and its own.
    static RECENT: RefCell<Vec<((u64, u64), Block)>> = const { RefCell::new(Vec::new()) };
}

pub struct PackedBlocks {
    ranks: Ranks,
    payload: Payload,
    serial: u64,
    filter: Filter,
    /// The blocks of the plain cells.
    blocks: u64,
    /// Where the streams end, and their offsets start.
    trailer: u64,
}

impl PackedBlocks {
    pub fn new(header: &Header, payload: Payload, ranking: Option<Ranking>) -> Result<Self, Fault> {
        let ranks = Ranks::new(header, ranking)?;
        let blocks =
            (header.layout.positions * u64::from(header.encoding.bits)).div_ceil(8 * BLOCK_BYTES as u64);
        let trailer = payload.length().checked_sub(packing::trailer_bytes(blocks));
        let trailer = trailer.ok_or(Fault::Absurd("it is too short for its blocks"))?;
        let [end, code] = two_words(&payload, payload.length() - 16)?;
        let filter = Filter::ALL.into_iter().find(|&filter| filter as u64 == code && end == trailer);
        let filter = filter.ok_or(Fault::Absurd("the list of its blocks has no proper end"))?;
        Ok(Self { ranks, payload, serial: NEXT_SERIAL.fetch_add(1, Relaxed), filter, blocks, trailer })
    }

    fn block_cells(&self) -> u64 {
        8 * BLOCK_BYTES as u64 / u64::from(self.ranks.encoding.bits)
    }

    /// Leaves `block` as it was if this fails.
    fn unpack_block(&self, number: u64, block: &mut Block) -> Result<(), Fault> {
        let [start, end] = two_words(&self.payload, self.trailer + 8 * number)?;
        if start >= end || end > self.trailer || end - start > MAX_STREAM_BYTES as u64 {
            return Err(Fault::Absurd("a packed block is out of range"));
        }
        packing::unpack(self.payload.read(start..end)?, self.filter, self.ranks.encoding.bits, block)
            .ok_or(Fault::Absurd("a packed block does not unpack to 4,096 bytes"))
    }
}

impl Kind for PackedBlocks {
    fn in_words(&self) -> String {
        format!("in compressed blocks of {}-bit cells", self.ranks.encoding.bits)
    }

    fn payload(&self) -> &Payload {
        &self.payload
    }

    fn holds(&self, position: &[u32]) -> bool {
        self.ranks.locate(position).is_some()
    }

    fn value(&self, position: &[u32]) -> Result<Value, Fault> {
        self.value_by_rank(position)
    }

    fn walk(self: Arc<Self>, selection: Selection, outcome: Option<Outcome>) -> Option<Box<dyn Walk>> {
        Some(self.walk_by_rank(selection, outcome))
    }

    fn cells(&self) -> Option<&dyn RankedCells> {
        Some(self)
    }

    /// Checks that every block unpacks.
    fn check(&self, progress: Progress) -> Result<(), Fault> {
        let mut block = [0; BLOCK_BYTES];
        for number in 0..self.blocks {
            if number % 4096 == 0 {
                report(progress, number as f64 / self.blocks as f64)?;
            }
            self.unpack_block(number, &mut block)?;
        }
        Ok(())
    }
}

impl CellReader for PackedBlocks {
    fn ranks(&self) -> &Ranks {
        &self.ranks
    }

    fn cell(&self, rank: u64) -> Result<u32, Fault> {
        let (number, within) = (rank / self.block_cells(), rank % self.block_cells());
        let read = |(name, block): &mut ((u64, u64), Block)| {
            if *name != (self.serial, number) {
                self.unpack_block(number, block)?;
                *name = (self.serial, number);
            }
            Ok(read_cell(block, self.ranks.encoding.bits, within))
        };
        let kept = RECENT.try_with(|recent| {
            let mut recent = recent.borrow_mut();
            if recent.is_empty() {
                *recent = filled(((0, 0), [0; BLOCK_BYTES]), KEPT)?;
            }
            read(&mut recent[(number + self.serial) as usize % KEPT])
        });
        // A thread that is ending keeps nothing.
        kept.unwrap_or_else(|_| read(&mut ((0, 0), [0; BLOCK_BYTES])))
    }
}

impl RankedCells for PackedBlocks {
    fn ranking(&self) -> &Ranking {
        &self.ranks.ranking
    }

    fn words<'a>(&'a self, ranks: Range<u64>, buffer: &'a mut Vec<u8>) -> Result<(&'a [u8], u64), Fault> {
        let blocks = ranks.start / self.block_cells()..ranks.end.div_ceil(self.block_cells());
        buffer.resize((blocks.end - blocks.start) as usize * BLOCK_BYTES, 0);
        for (number, block) in blocks.clone().zip(buffer.as_chunks_mut().0) {
            self.unpack_block(number, block)?;
        }
        Ok((buffer, blocks.start * self.block_cells()))
    }
}

fn two_words(payload: &Payload, at: u64) -> Result<[u64; 2], Fault> {
    let words = payload.read(at..at + 16)?.as_chunks().0;
    Ok([words[0], words[1]].map(u64::from_le_bytes))
}
