//! Cells of 8, 16 and 32 bits, as one type.

use std::ops::{BitAnd, BitOr, BitXor, Shr};

/// An unsigned number as wide as a cell. Arithmetic wraps.
pub trait Word:
    bytemuck::Pod
    + Default
    + Ord
    + Send
    + Sync
    + Into<u32>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shr<u32, Output = Self>
{
    const ZERO: Self;
    const ONE: Self;
    const MAX: Self;

    /// The low bits of `value`.
    fn cut(value: u32) -> Self;

    fn plus(self, other: Self) -> Self;

    fn minus(self, other: Self) -> Self;
}

macro_rules! word {
    ($($type:ty),+) => {$(
        impl Word for $type {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const MAX: Self = <$type>::MAX;

            #[inline(always)]
            fn cut(value: u32) -> Self {
                value as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }
    )+};
}

word!(u8, u16, u32);
