//! The cells that are solved so far: the finished cells, and those of the stage in hand.
//!
//! A stage holds one-bit cells as bytes until the stage is done.

use std::cell::Cell;

use bytemuck::{cast_slice, cast_slice_mut};
use heapbase_core::value::read_cell;

use crate::fold::runs::{Runs, shared};
use crate::fold::{Fold, Least};
use crate::host::Workers;
use crate::kernels::cells_of;
use crate::simd::Word;

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

pub struct Solved<'a, K> {
    pub finished: &'a [u8],
    /// The width of the finished cells.
    pub bits: u32,
    /// The cells from rank `start` on.
    pub stage: &'a [Cell<K>],
    pub start: u64,
}

impl<K: Word> Solved<'_, K> {
    #[inline(always)]
    fn is_as_wide(&self) -> bool {
        self.bits as usize == 8 * size_of::<K>()
    }

    #[inline(always)]
    pub fn cell(&self, rank: u64) -> K {
        match rank.checked_sub(self.start) {
            Some(at) => self.stage[at as usize].get(),
            None if self.is_as_wide() => cells_of(self.finished)[rank as usize],
            None => K::cut(read_cell(self.finished, self.bits, rank)),
        }
    }

    /// The stage's cells from `rank` on.
    #[inline(always)]
    pub fn in_stage(&self, rank: u64, length: usize) -> &[Cell<K>] {
        self.stage.run(rank - self.start, length)
    }

    /// Adds to each of `best` its child among the cells from `rank` on.
    #[inline(always)]
    pub fn add_run(&self, fold: Least<K>, best: &mut [K], rank: u64) {
        let length = best.len();
        if let [only] = best {
            *only = fold.key(self.cell(rank)).min(*only);
        } else if rank >= self.start {
            fold.add_run(shared(best), self.in_stage(rank, length));
        } else if self.is_as_wide() && rank + length as u64 <= self.start {
            fold.add_run(shared(best), cells_of::<K>(self.finished).run(rank, length));
        } else {
            self.add_uneven_run(fold, best, rank);
        }
    }

    /// The same for a run of bits, or a run that ends in the stage.
    #[inline(never)]
    fn add_uneven_run(&self, fold: Least<K>, best: &mut [K], rank: u64) {
        let bits =
            if self.bits == 1 { (best.len() as u64).min(self.start - rank) as usize / 8 * 8 } else { 0 };
        let (whole_bytes, rest) = best.split_at_mut(bits);
        add_bits(cast_slice_mut(whole_bytes), self.finished, rank);
        let first = rank + bits as u64;
        fold.add_each(rest, (first..).map(|rank| self.cell(rank)));
    }
}

/// Adds one-bit cells to keys, eight at a time. The keys are 0, 1 or 255, so the least of two is their `and`.
#[inline(always)]
fn add_bits(best: &mut [u8], bits: &[u8], rank: u64) {
    let shift = rank % 8;
    for (at, eight) in ((rank / 8) as usize..).zip(best.as_chunks_mut::<8>().0) {
        let pair = u64::from(bits[at]) | u64::from(bits[at + usize::from(shift > 0)]) << 8;
        let copies = (pair >> shift & 0xff) * LOW_BITS;
        let spread = ((copies & 0x8040_2010_0804_0201) + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & LOW_BITS;
        *eight = (u64::from_le_bytes(*eight) & spread).to_le_bytes();
    }
}

/// Narrows `cells`, a multiple of 8 of them, to `bits` each in `out`.
pub fn narrow<K: Word>(workers: Workers, cells: &[K], bits: u32, out: &mut [u64]) {
    const SHARE: usize = 1 << 16;
    fn cut<K: Word, C: Word>(cells: &[K], out: &mut [u64]) {
        cast_slice_mut(out).iter_mut().zip(cells).for_each(|(out, &cell)| *out = C::cut(cell.into()));
    }
    workers.each(cells.chunks(SHARE).zip(out.chunks_mut(SHARE * bits as usize / 64)), |(cells, out)| {
        match bits {
            1 => cast_slice_mut::<_, u8>(out).iter_mut().zip(cast_slice::<K, [u8; 8]>(cells)).for_each(
                |(byte, &eight)| {
                    *byte = ((u64::from_le_bytes(eight) & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56)
                        as u8;
                },
            ),
            8 => cut::<K, u8>(cells, out),
            _ => cut::<K, u16>(cells, out),
        }
    });
}
