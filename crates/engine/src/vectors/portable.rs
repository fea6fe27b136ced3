//! Selectors for every processor.

#![allow(unsafe_code)]

use super::Word;
use super::selection::{Format, Selector, Window};

/// Copies each run of cells as 32 bytes, which the compiler does with SSE2, NEON or the like.
#[derive(Clone, Copy)]
pub struct Runs;

impl<T: Word> Selector<T> for Runs {
    const FORMAT: Format =
        Format { width: 32 / size_of::<T>() as u64, skips: false, alignment: 1, boundary: u64::MAX };
    const SPAN: usize = 32 / size_of::<T>();

    type Packed = u32;
    type Context = ();
    type Output = [u8; 32];

    fn pack(window: Window) -> u32 {
        window.to
    }

    #[inline(always)]
    unsafe fn select(self, from: *const T, &to: &u32, (): ()) -> (Self::Output, usize) {
        // SAFETY: 32 bytes are `SPAN` cells, for which the caller vouches.
        (unsafe { from.cast::<[u8; 32]>().read() }, to as usize)
    }
}

/// A way of moving a word's marked bits to its low end.
pub trait Extract: Copy + Send + Sync {
    type Mask: Copy + Send + Sync;

    fn prepare(mask: u64) -> Self::Mask;

    fn extract(self, word: u64, mask: &Self::Mask) -> u64;
}

/// Sets the output bit of each selected bit that is clear. The context is where the cells start
/// within their first byte.
#[derive(Clone, Copy)]
pub struct Bits<E>(pub E);

/// A window of one-bit cells.
#[repr(C, packed(4))]
pub struct BitWindow<M> {
    /// The first byte of the output's word, and its place in that word.
    byte: u16,
    shift: u8,
    mask: M,
}

impl<E: Extract> Selector<u8> for Bits<E> {
    // One load, shifted by less than a byte, that lands in one word.
    const FORMAT: Format = Format { width: 57, skips: true, alignment: 8, boundary: 64 };
    const CELLS: u64 = 8;
    const SPAN: usize = 8;

    type Packed = BitWindow<E::Mask>;
    type Context = u64;
    type Output = u64;

    fn pack(Window { to, mask, .. }: Window) -> Self::Packed {
        BitWindow { byte: (to / 64 * 8) as u16, shift: (to % 64) as u8, mask: E::prepare(mask) }
    }

    #[inline(always)]
    unsafe fn select(self, from: *const u8, window: &Self::Packed, start: u64) -> (u64, usize) {
        // SAFETY: the caller vouches for eight bytes.
        let cells = unsafe { from.cast::<u64>().read_unaligned() } >> start;
        (self.0.extract(!cells, &{ window.mask }) << window.shift, window.byte.into())
    }

    #[inline(always)]
    fn merge(old: u64, new: u64) -> u64 {
        old | new
    }
}

/// Extracts bits without `pext`. A marked bit moves down by the number of unmarked bits below it,
/// and step `i` of six moves those for which that number has bit `i` set.
#[derive(Clone, Copy)]
pub struct Shifts;

impl Extract for Shifts {
    /// The mask, and the bits that each step moves.
    type Mask = (u64, [u64; 6]);

    fn prepare(mask: u64) -> Self::Mask {
        let mut movers = [0; 6];
        for (target, bit) in (0..64).filter(|bit| mask >> bit & 1 == 1).enumerate() {
            let distance = bit - target;
            for (step, moving) in movers.iter_mut().enumerate() {
                *moving |= (distance as u64 >> step & 1) << (bit - distance % (1 << step));
            }
        }
        (mask, movers)
    }

    #[inline(always)]
    fn extract(self, word: u64, (mask, movers): &Self::Mask) -> u64 {
        let mut word = word & mask;
        for (step, movers) in movers.iter().enumerate() {
            let moving = word & movers;
            word = word ^ moving | moving >> (1 << step);
        }
        word
    }
}
