//! Writes a table whose length is not known at the start, front to back.

use heapbase_lookup::internal::{BLOCK_BYTES, Header, Storage};

use crate::Table;
use crate::error::Error;
use crate::store::Partial;

pub struct Output {
    partial: Partial,
    /// That of the same table in any storage.
    header: Header,
    checksums: Vec<u8>,
    /// What does not yet fill a block.
    pending: Vec<u8>,
}

impl Output {
    pub fn new(mut partial: Partial, header: &Header) -> Result<Self, Error> {
        partial.restart()?;
        Ok(Self { partial, header: header.clone(), checksums: Vec::new(), pending: Vec::new() })
    }

    /// The bytes of payload so far.
    pub fn length(&self) -> u64 {
        self.written() + self.pending.len() as u64
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        for part in bytes.chunks(1 << 22) {
            self.pending.extend(part);
            let whole = &self.pending[..self.pending.len() / BLOCK_BYTES * BLOCK_BYTES];
            self.partial.write_at(whole, self.header.layout.cells_offset + self.written())?;
            self.checksums
                .extend(whole.chunks(BLOCK_BYTES).flat_map(|block| crc32c::crc32c(block).to_le_bytes()));
            self.pending.drain(..whole.len());
        }
        Ok(())
    }

    /// Forgets the payload so far.
    pub fn rewind(self) -> Result<Self, Error> {
        Self::new(self.partial, &self.header)
    }

    /// Completes the file, lets `approve` read it, and only then gives it the table's name. Gives its size.
    pub fn finish(
        mut self,
        storage: Storage,
        approve: impl FnOnce(&Table) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let header = self.header.clone().stored_as(storage, self.length());
        self.append(&vec![0; self.pending.len().next_multiple_of(BLOCK_BYTES) - self.pending.len()])?;
        self.partial.write_at(&self.checksums, header.layout.checksums_offset)?;
        self.partial.write_at(&header.encode(), 0)?;
        approve(&Table::open(&self.partial.path)?)?;
        self.partial.finish(&header).map(|()| header.layout.file_bytes)
    }

    fn written(&self) -> u64 {
        (self.checksums.len() / 4 * BLOCK_BYTES) as u64
    }
}
