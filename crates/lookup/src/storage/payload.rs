//! A table's *payload*: the blocks between its header and its checksums, each checked on first use.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::fault::{Fault, Progress, report};
use super::mapping::Bytes;
use crate::format::layout::{BLOCK_BYTES, Layout};

/// A scan asks for the file in stretches of this many blocks, this many blocks ahead.
const STRETCH_BLOCKS: u64 = 512;
const AHEAD_BLOCKS: u64 = 4096;
/// A check reports its progress after this many blocks.
const REPORT_BLOCKS: u64 = 1 << 15;

/// The payload of a file whose length matches its layout.
pub struct Payload {
    bytes: Bytes,
    layout: Layout,
    /// One bit for each block that has passed. The bytes never change, so no ordering is needed.
    passed: Vec<AtomicU64>,
}

impl Payload {
    pub fn new(bytes: Bytes, layout: Layout) -> Result<Self, Fault> {
        let (mut passed, words) = (Vec::new(), layout.blocks.div_ceil(64));
        passed.try_reserve_exact(words as usize).map_err(|_| Fault::Memory(8 * words))?;
        passed.resize_with(words as usize, AtomicU64::default);
        Ok(Self { bytes, layout, passed })
    }

    /// The payload's bytes, without the zeros that fill the last block.
    pub fn length(&self) -> u64 {
        self.layout.cell_bytes
    }

    /// All the blocks, which count for nothing until they are admitted.
    #[inline(always)]
    pub fn unchecked(&self) -> &[u8] {
        &self.bytes.get()[self.layout.cells_offset as usize..self.layout.checksums_offset as usize]
    }

    /// The whole file, of which nothing is checked.
    pub fn file(&self) -> &[u8] {
        self.bytes.get()
    }

    /// A few bytes.
    pub fn read(&self, bytes: Range<u64>) -> Result<&[u8], Fault> {
        blocks_of(&bytes).try_for_each(|block| self.admit(block))?;
        Ok(&self.unchecked()[bytes.start as usize..bytes.end as usize])
    }

    /// Checks a block, unless it has passed before.
    #[inline(always)]
    pub fn admit(&self, block: u64) -> Result<(), Fault> {
        if self.has_passed(block) { Ok(()) } else { self.check(block) }
    }

    /// Admits a long stretch of bytes.
    pub fn scan(&self, bytes: Range<u64>) -> Result<(), Fault> {
        let blocks = blocks_of(&bytes);
        let first = blocks.clone().find(|&block| !self.has_passed(block));
        first.map_or(Ok(()), |first| self.check_in_order(first..blocks.end))
    }

    /// Checks every block, whether or not it has passed before.
    pub fn check_all(&self, progress: Progress) -> Result<(), Fault> {
        (0..self.layout.blocks).step_by(REPORT_BLOCKS as usize).try_for_each(|first| {
            report(progress, first as f64 / self.layout.blocks as f64)?;
            self.check_in_order(first..self.layout.blocks.min(first + REPORT_BLOCKS))
        })
    }

    /// Checks blocks in order. It reads ahead, also past their end, where a scan goes next.
    fn check_in_order(&self, blocks: Range<u64>) -> Result<(), Fault> {
        self.read_ahead(blocks.start..blocks.end.min(blocks.start + AHEAD_BLOCKS + STRETCH_BLOCKS));
        for block in blocks {
            if block % STRETCH_BLOCKS == 0 {
                self.read_ahead(block + AHEAD_BLOCKS..block + AHEAD_BLOCKS + STRETCH_BLOCKS);
            }
            self.check(block)?;
        }
        Ok(())
    }

    fn read_ahead(&self, blocks: Range<u64>) {
        if let Some(mapping) = self.bytes.mapping() {
            let count = (blocks.end - blocks.start) as usize;
            mapping.read_ahead(self.layout.block_offset(blocks.start) as usize, count * BLOCK_BYTES);
            mapping.read_ahead(self.layout.checksum_offset(blocks.start) as usize, count * 4);
        }
    }

    #[inline(always)]
    fn has_passed(&self, block: u64) -> bool {
        self.passed[(block / 64) as usize].load(Relaxed) >> (block % 64) & 1 == 1
    }

    #[cold]
    fn check(&self, block: u64) -> Result<(), Fault> {
        let file = self.bytes.get();
        let cells = &file[self.layout.block_offset(block) as usize..][..BLOCK_BYTES];
        let stored = &file[self.layout.checksum_offset(block) as usize..][..4];
        if crc32c::crc32c(cells).to_le_bytes() != stored {
            return Err(Fault::Checksum(self.layout.block_offset(block)));
        }
        self.passed[(block / 64) as usize].fetch_or(1 << (block % 64), Relaxed);
        Ok(())
    }
}

fn blocks_of(bytes: &Range<u64>) -> Range<u64> {
    if bytes.is_empty() {
        0..0
    } else {
        bytes.start / BLOCK_BYTES as u64..bytes.end.div_ceil(BLOCK_BYTES as u64)
    }
}
