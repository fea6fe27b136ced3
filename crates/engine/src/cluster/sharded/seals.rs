//! The checksums of cells that several members write.
//!
//! A checksum is linear, apart from a constant. So each member sums a block as if the others' bytes
//! in it were zeros, and the exclusive or of those sums is the block's.

use std::ops::Range;

use heapbase_lookup::internal::BLOCK_BYTES;
use rayon::prelude::*;

use crate::cluster::Link;
use crate::store::Checksums;

const BLOCK: u64 = BLOCK_BYTES as u64;

/// One member's part in the checksums of a range of the cells' bytes.
pub struct Seals {
    bytes: Range<u64>,
    /// A sum for each block that ends in the range, and then the bytes of the block that does not.
    words: Vec<u32>,
    /// The checksum of a block of zeros.
    constant: u32,
}

impl Seals {
    pub fn new(bytes: Range<u64>) -> Self {
        let words = vec![0; (bytes.end / BLOCK - bytes.start / BLOCK) as usize + BLOCK_BYTES / 4];
        Self { bytes, words, constant: crc32c::crc32c(&[0; BLOCK_BYTES]) }
    }

    fn parts(&mut self) -> (&mut [u32], &mut [u8]) {
        let blocks = self.words.len() - BLOCK_BYTES / 4;
        let (sums, tail) = self.words.split_at_mut(blocks);
        (sums, bytemuck::cast_slice_mut(tail))
    }

    /// Takes in `cells`, which start at byte `offset`.
    pub fn add(&mut self, offset: u64, cells: &[u8]) {
        let (head, rest) = cells.split_at(cells.len().min((offset.wrapping_neg() % BLOCK) as usize));
        let (middle, last) = rest.split_at(rest.len() / BLOCK_BYTES * BLOCK_BYTES);
        self.add_part(offset, head);
        self.add_part(offset + (head.len() + middle.len()) as u64, last);
        if !middle.is_empty() {
            let (first, constant) = (offset.div_ceil(BLOCK) - self.bytes.start / BLOCK, self.constant);
            let blocks = self.parts().0[first as usize..].par_iter_mut().zip(middle.par_chunks(BLOCK_BYTES));
            blocks.with_min_len(256).for_each(|(sum, block)| *sum = crc32c::crc32c(block) ^ constant);
        }
    }

    /// The same within one block.
    fn add_part(&mut self, offset: u64, cells: &[u8]) {
        let (number, at) = ((offset / BLOCK - self.bytes.start / BLOCK) as usize, (offset % BLOCK) as usize);
        let (constant, (sums, tail)) = (self.constant, self.parts());
        if let Some(sum) = sums.get_mut(number) {
            let mut block = [0; BLOCK_BYTES];
            block[at..][..cells.len()].copy_from_slice(cells);
            *sum ^= crc32c::crc32c(&block) ^ constant;
        } else {
            tail[at..][..cells.len()].copy_from_slice(cells);
        }
    }

    /// Adds everybody's sums to `checksums`, which only member 0 has, and which then reach to `solved`.
    /// Collective.
    pub fn gather(mut self, link: &dyn Link, checksums: Option<&mut Checksums>, solved: u64) {
        if let Some(checksums) = &checksums {
            self.add_part(self.bytes.start / BLOCK * BLOCK, &checksums.mark.tail);
        }
        link.xor_into_first(&mut self.words);
        let (length, constant) = ((self.bytes.end % BLOCK) as usize, self.constant);
        if let (Some(checksums), (sums, tail)) = (checksums, self.parts()) {
            checksums.enter(&sums.iter().map(|sum| (sum ^ constant).to_le_bytes()).collect::<Vec<_>>());
            (checksums.mark.solved, checksums.mark.tail) = (solved, tail[..length].to_vec());
        }
    }
}
