//! The payload of a table that is stored as packed blocks, as `docs/reference/format.md` specifies it.
//!
//! Each 4 KiB block of the plain cells is filtered, and deflated on its own. Then come the offsets of
//! those streams, and the filter's code.

use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress, create_comp_flags_from_zip_params};
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

use super::layout::BLOCK_BYTES;

pub type Block = [u8; BLOCK_BYTES];

/// No stream is longer. One that stores its block as it is has 5 bytes more than that.
pub const MAX_STREAM_BYTES: usize = 2 * BLOCK_BYTES;
const LEVEL: i32 = 4;

/// What is done to a block's cells before their bytes are sorted into planes, the lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Cells = 1,
    /// Each cell less the one before, with the sign in the lowest bit.
    Differences = 2,
}

impl Filter {
    pub const ALL: [Self; 2] = [Self::Cells, Self::Differences];

    /// Filters cells of `W` bytes.
    fn apply<const W: usize>(self, block: &Block) -> Block {
        let (mut planes, mut before, unused) = ([0; BLOCK_BYTES], 0u32, 32 - 8 * W as u32);
        for (i, bytes) in block.as_chunks::<W>().0.iter().enumerate() {
            let cell = bytes.iter().rev().fold(0, |cell, &byte| cell << 8 | u32::from(byte));
            let difference = (cell.wrapping_sub(before) << unused) as i32 >> unused;
            let stored = if self == Self::Cells { cell } else { (difference << 1 ^ difference >> 31) as u32 };
            (0..W).for_each(|plane| planes[plane * (BLOCK_BYTES / W) + i] = (stored >> (8 * plane)) as u8);
            before = cell;
        }
        planes
    }

    fn undo<const W: usize>(self, planes: &Block, block: &mut Block) {
        let mut cell = 0u32;
        for (i, bytes) in block.as_chunks_mut::<W>().0.iter_mut().enumerate() {
            let byte = |plane: usize| u32::from(planes[plane * (BLOCK_BYTES / W) + i]) << (8 * plane);
            let stored: u32 = (0..W).map(byte).sum();
            let difference = stored >> 1 ^ (stored & 1).wrapping_neg();
            cell = if self == Self::Cells { stored } else { cell.wrapping_add(difference) };
            bytes.copy_from_slice(&cell.to_le_bytes()[..W]);
        }
    }
}

/// Packs the blocks of a table whose cells are `bits` wide.
pub struct Packer {
    filter: Filter,
    bits: u32,
    deflater: Box<CompressorOxide>,
}

impl Packer {
    pub fn new(filter: Filter, bits: u32) -> Self {
        // A negative window asks for a bare stream.
        let flags = create_comp_flags_from_zip_params(LEVEL, -15, 0);
        Self { filter, bits, deflater: Box::new(CompressorOxide::new(flags)) }
    }

    /// Appends the block's stream to `streams`.
    pub fn pack(&mut self, block: &Block, streams: &mut Vec<u8>) {
        let planes = match self.bits {
            32 => self.filter.apply::<4>(block),
            16 => self.filter.apply::<2>(block),
            _ => self.filter.apply::<1>(block),
        };
        let mut stream = [0; MAX_STREAM_BYTES];
        self.deflater.reset();
        let (_, _, length) = compress(&mut self.deflater, &planes, &mut stream, TDEFLFlush::Finish);
        streams.extend(&stream[..length]);
    }
}

/// What follows the streams, given where each starts and where the last ends.
pub fn trailer(offsets: &[u64], filter: Filter) -> impl Iterator<Item = u8> {
    offsets.iter().copied().chain([filter as u64]).flat_map(u64::to_le_bytes)
}

/// The bytes that follow the streams of so many blocks.
pub fn trailer_bytes(blocks: u64) -> u64 {
    8 * (blocks + 2)
}

/// Unpacks a stream into `block`; `None` unless it is one whole stream of just that many bytes.
pub fn unpack(stream: &[u8], filter: Filter, bits: u32, block: &mut Block) -> Option<()> {
    let (mut planes, flags) = ([0; BLOCK_BYTES], TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF);
    let result = decompress(&mut DecompressorOxide::new(), stream, &mut planes, 0, flags);
    (result == (TINFLStatus::Done, stream.len(), BLOCK_BYTES)).then(|| match bits {
        32 => filter.undo::<4>(&planes, block),
        16 => filter.undo::<2>(&planes, block),
        _ => filter.undo::<1>(&planes, block),
    })
}
