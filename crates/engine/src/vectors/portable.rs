//! The path for every processor. The compiler turns its loops into SSE2, NEON or the like.

use super::{Lanes, Word};

#[derive(Clone, Copy)]
pub struct Portable;

impl Lanes for Portable {
    const SKIPS: bool = false;

    #[inline(always)]
    fn window<T: Word>() -> usize {
        32 / size_of::<T>()
    }

    #[inline(always)]
    fn select<T: Word>(self, from: &[T], _: u32, to: &mut [T]) {
        to.copy_from_slice(from);
    }

    #[inline(always)]
    fn prefetch<T>(self, _: *const T) {}

    fn extract(self, word: u64, mask: u64) -> u64 {
        ShiftMask::new(mask).extract(word)
    }
}

/// A mask prepared for extracting bits without `pext`: a marked bit moves down by the number of
/// unmarked bits below it, and step `i` moves those for which that number has bit `i` set.
#[derive(Clone, Copy)]
pub struct ShiftMask {
    mask: u64,
    movers: [u64; 6],
}

impl ShiftMask {
    pub fn new(mask: u64) -> Self {
        let mut movers = [0; 6];
        for (target, bit) in (0..64).filter(|bit| mask >> bit & 1 == 1).enumerate() {
            let distance = bit - target;
            for (step, moving) in movers.iter_mut().enumerate().filter(|(step, _)| distance >> step & 1 == 1)
            {
                *moving |= 1 << (bit - distance % (1 << step));
            }
        }
        Self { mask, movers }
    }

    #[inline(always)]
    pub fn extract(&self, word: u64) -> u64 {
        let mut word = word & self.mask;
        for (step, movers) in self.movers.iter().enumerate() {
            let moving = word & movers;
            word = word ^ moving | moving >> (1 << step);
        }
        word
    }
}
