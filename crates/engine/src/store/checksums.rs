//! The checksums of an unfinished table: computed again from its cells, and written at its end.

use std::fs::File;
use std::io;
use std::ops::Range;

use heapbase_lookup::internal::{BLOCK_BYTES, Header, Layout};

use super::checkpoint::{Mark, checksum};
use super::{Checksums, Partial, read_at};
use crate::event::Observer;
use crate::{Error, Event};

/// Finished blocks are read back this many at a time.
pub const BATCH_BLOCKS: u64 = 2048;

/// The checksums of these blocks, as the blocks are in the file.
pub fn of_blocks(file: &File, layout: &Layout, blocks: Range<u64>) -> io::Result<Vec<[u8; 4]>> {
    let length = (blocks.end - blocks.start) as usize * BLOCK_BYTES;
    Ok(read_at(file, length, layout.block_offset(blocks.start))?.chunks(BLOCK_BYTES).map(checksum).collect())
}

impl Partial {
    /// The checksums of the first so many blocks, as the blocks are in the file.
    pub fn read_back(
        &self,
        layout: &Layout,
        blocks: u64,
        observer: &mut Observer,
    ) -> Result<Checksums, Error> {
        let mut checksums = Checksums::default();
        for first in (0..blocks).step_by(BATCH_BLOCKS as usize) {
            let batch = of_blocks(&self.file, layout, first..blocks.min(first + BATCH_BLOCKS));
            checksums.enter(&batch.map_err(Error::io("read", &self.path))?);
            observer.tell(Event::Checking)?;
        }
        Ok(checksums)
    }

    /// Cuts `checksums` back to the first `solved` cells, which are in the file and fill whole bytes.
    pub fn rewind(&self, header: &Header, checksums: &mut Checksums, solved: u64) -> Result<(), Error> {
        let bytes = solved * u64::from(header.encoding.bits) / 8;
        let (whole, rest) = (bytes / BLOCK_BYTES as u64, bytes as usize % BLOCK_BYTES);
        let tail = read_at(&self.file, rest, header.layout.block_offset(whole))
            .map_err(Error::io("read", &self.path))?;
        let longer = std::mem::take(checksums);
        checksums.mark = Mark { solved, tail, digest: 0 };
        checksums.enter(&longer.checksums[..whole as usize]);
        Ok(())
    }

    /// Writes the checksums, once all cells are written. The last block is filled with zeros.
    pub fn seal(&self, layout: &Layout, mut checksums: Checksums) -> Result<(), Error> {
        debug_assert_eq!(checksums.mark.solved, layout.positions);
        let mut last = std::mem::take(&mut checksums.mark.tail);
        last.resize(BLOCK_BYTES, 0);
        if (checksums.checksums.len() as u64) < layout.blocks {
            self.write_at(&last, layout.block_offset(layout.blocks - 1))?;
            checksums.enter(&[checksum(&last)]);
        }
        self.write_at(checksums.checksums.as_flattened(), layout.checksums_offset)
    }
}
