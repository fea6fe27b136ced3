//! Appends solved cells to the unfinished table, and keeps their checksums.

use std::ops::Range;
use std::thread::Scope;

use heapbase_lookup::internal::BLOCK_BYTES;
use rayon::prelude::*;

use super::checkpoint::checksum;
use super::syncer::Syncer;
use super::{Checksums, Partial};
use crate::Error;
use crate::plan::Plan;

/// The fewest blocks worth checksumming on another thread.
const CHECKSUM_GRAIN: usize = 256;

pub struct Writer<'a> {
    plan: &'a Plan,
    partial: &'a Partial,
    checksums: Checksums,
    syncer: Syncer<'a>,
}

impl<'a> Writer<'a> {
    /// Carries on from `checksums`.
    pub fn new(
        scope: &'a Scope<'a, '_>,
        plan: &'a Plan,
        partial: &'a Partial,
        checksums: Checksums,
        stage_bytes: u64,
    ) -> Result<Self, Error> {
        Ok(Self { plan, partial, checksums, syncer: Syncer::start(scope, plan, partial, stage_bytes)? })
    }

    /// The positions whose cells are written.
    pub fn solved(&self) -> u64 {
        self.checksums.mark.solved
    }

    /// The bytes that hold those cells.
    pub fn written_bytes(&self) -> u64 {
        (self.checksums.mark.solved * self.bits()).div_ceil(8)
    }

    /// The same, without a last byte that has room for more one-bit cells.
    pub fn settled_bytes(&self) -> u64 {
        self.checksums.mark.solved * self.bits() / 8
    }

    fn bits(&self) -> u64 {
        self.plan.header.encoding.bits.into()
    }

    /// Appends the cells of `ranks`, laid out in `buffer` as [a kernel](heapbase_solver::kernels::Kernel::solve)
    /// leaves them.
    pub fn append(&mut self, ranks: Range<u64>, buffer: &[u8]) -> Result<(), Error> {
        if ranks.is_empty() {
            return Ok(());
        }
        let before = self.written_bytes();
        self.write(ranks, buffer)?;
        self.syncer.post(self.checksums.mark.clone(), self.written_bytes() - before)
    }

    /// Writes up to the first block boundary, then whole blocks straight from `buffer`, then the rest.
    fn write(&mut self, ranks: Range<u64>, buffer: &[u8]) -> Result<(), Error> {
        let bits = self.bits();
        let (from, to) = (ranks.start * bits, ranks.end * bits);
        self.plan.faults.fill_disk(to / 8).map_err(Error::io("write", &self.partial.path))?;
        let skipped = if bits == 1 { from % 64 / 8 } else { 0 };
        let bytes = &buffer[skipped as usize..][..(to.div_ceil(8) - from / 8) as usize];
        let block = from / (8 * BLOCK_BYTES as u64);

        let mut head = self.checksums.mark.tail.clone();
        let kept = !(u8::MAX << (from % 8));
        let carried = if kept == 0 { 0 } else { head.pop().unwrap_or(0) };
        let joint = head.len();
        let (first, later) = bytes.split_at(bytes.len().min(BLOCK_BYTES - joint));
        head.extend(first);
        head[joint] = head[joint] & !kept | carried;

        // The blocks that are now whole, and the one that is not.
        let whole = (to / (8 * BLOCK_BYTES as u64) - block) as usize;
        let (middle, rest) = later.split_at(whole.saturating_sub(1) * BLOCK_BYTES);
        let mut tail = if whole == 0 { std::mem::take(&mut head) } else { rest.to_vec() };
        if let Some(last) = tail.last_mut().filter(|_| to % 8 != 0) {
            *last &= !(u8::MAX << (to % 8));
        }

        let mut sums: Vec<[u8; 4]> = head.chunks_exact(BLOCK_BYTES).map(checksum).collect();
        sums.par_extend(middle.par_chunks(BLOCK_BYTES).with_min_len(CHECKSUM_GRAIN).map(checksum));
        // The kernels are reading the bytes before the joint, so those are not written again.
        let layout = self.plan.header.layout;
        let (mut offset, start) = (layout.block_offset(block), layout.cells_offset + from / 8);
        for part in [&head, middle, &tail] {
            let old = (start.saturating_sub(offset) as usize).min(part.len());
            self.partial.write_at(&part[old..], offset + old as u64)?;
            offset += part.len() as u64;
        }
        self.checksums.enter(&sums);
        (self.checksums.mark.solved, self.checksums.mark.tail) = (ranks.end, tail);
        Ok(())
    }

    /// Stops syncing in the background, once solving has ended with `solved`. A run that can be carried on first
    /// saves a checkpoint of all that is written.
    pub fn close(self, solved: Result<(), Error>) -> Result<Checksums, Error> {
        let save = !matches!(solved, Ok(()) | Err(Error::BrokenRules { .. })) && self.solved() > 0;
        let synced = self.syncer.stop(save.then(|| self.checksums.mark.clone()));
        // An interruption promises a checkpoint, so a failure to save one comes first.
        let ended =
            if matches!(solved, Err(Error::Interrupted)) { synced.and(solved) } else { solved.and(synced) };
        ended.map(|()| self.checksums)
    }
}
