//! The fold of Grundy values: a summary is a set, with a bit for each value.

use std::array::from_fn;
use std::marker::PhantomData;

use super::Fold;
use crate::simd::Word;

/// The fold, on cells of the type `T`. A set comes in parts of `WORDS` words, and must have room for the value
/// that is concluded from the set.
#[derive(Clone, Copy)]
pub struct Mex<T, const WORDS: usize> {
    parts: usize,
    cell: PhantomData<T>,
}

impl<T, const WORDS: usize> Mex<T, WORDS> {
    /// For sets of one part.
    pub fn new() -> Self {
        Self { parts: 1, cell: PhantomData }
    }
}

/// The set of each value alone. No set lies across two lines of the cache.
#[repr(align(32))]
struct Singles([[u64; 4]; 256]);

static SINGLES: Singles = {
    let (mut sets, mut value) = ([[0; 4]; 256], 0);
    while value < 256 {
        sets[value][value / 64] = 1 << (value % 64);
        value += 1;
    }
    Singles(sets)
};

impl<T: Word, const WORDS: usize> Fold for Mex<T, WORDS>
where
    [u64; WORDS]: bytemuck::Pod,
{
    type Cell = T;
    type Part = [u64; WORDS];

    const NONE: Self::Part = [0; WORDS];

    fn up_to(self, most: u32) -> Self {
        Self { parts: most as usize / (64 * WORDS) + 1, ..self }
    }

    #[inline(always)]
    fn width(self) -> usize {
        if (T::MAX.into() as usize) < 64 * WORDS { 1 } else { self.parts }
    }

    #[inline(always)]
    fn of(self, child: T) -> (usize, Self::Part) {
        let (place, bit) = (child.into() as usize / (64 * WORDS), child.into() as usize % (64 * WORDS));
        (place, from_fn(|i| if WORDS == 1 { 1 << bit } else { SINGLES.0[bit][i] }))
    }

    #[inline(always)]
    fn join(a: Self::Part, b: Self::Part) -> Self::Part {
        from_fn(|i| a[i] | b[i])
    }

    #[inline(always)]
    fn conclude(self, summary: &[Self::Part], _: u32) -> T {
        let words = summary.as_flattened();
        let full = words.iter().take_while(|&&word| word == u64::MAX).count();
        T::cut(64 * full as u32 + words[full].trailing_ones())
    }
}
