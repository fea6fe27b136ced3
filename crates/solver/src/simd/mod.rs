//! Vector code, chosen at run time.
//!
//! A kernel's loops are written once, in a closure. `Vectors::run` inlines the closure into a function that is
//! compiled for the chosen instructions, where plain loops become vector loops. Only a gather and a transpose
//! are written out for each set of instructions.

mod shared;
mod word;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::array::from_fn;
use std::{fmt, str::FromStr};

pub(crate) use shared::{Shared, atomic_words};
pub(crate) use word::Word;

/// A set of vector instructions. There is none for AVX-512, which measures no faster than AVX2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vectors {
    /// What every processor of the target has.
    Portable,
    /// AVX2 and BMI2.
    Avx2,
}

impl Vectors {
    /// The sets that this processor can run, the fastest last.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        if x86::Avx2::detect().is_some() {
            return vec![Self::Portable, Self::Avx2];
        }
        vec![Self::Portable]
    }

    /// The fastest set that this processor can run.
    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self::Portable)
    }

    /// Runs `work`, compiled for these instructions. Mark the closure, and all that it calls, `inline(always)`.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce(Lanes) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if let (Self::Avx2, Some(avx2)) = (self, x86::Avx2::detect()) {
            return avx2.run(work);
        }
        work(Lanes::Portable)
    }

    /// The same for work on cells of the type `T`. Few tables have 32-bit cells, and writing those tables takes
    /// longer than solving them, so their work is compiled only once.
    #[inline(always)]
    pub(crate) fn run_on<T, R>(self, work: impl FnOnce(Lanes) -> R) -> R {
        if const { size_of::<T>() < 4 } { self.run(work) } else { work(Lanes::Portable) }
    }
}

impl fmt::Display for Vectors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
        })
    }
}

impl FromStr for Vectors {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::Portable, Self::Avx2].into_iter();
        all.find(|path| path.to_string().eq_ignore_ascii_case(text)).ok_or("choose from portable, avx2")
    }
}

/// Two squares of cells, side by side.
pub(crate) type Squares<T> = [[T; 16]; 8];

/// The instructions that the code in hand is compiled for. Once that code is inlined, this is a constant.
#[derive(Clone, Copy)]
pub(crate) enum Lanes {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
}

impl Lanes {
    /// The `items` that have these `numbers`.
    #[inline(always)]
    pub fn gather<T: bytemuck::Pod>(self, items: &[T; 1 << 16], numbers: &[u16; 8]) -> [T; 8] {
        #[cfg(target_arch = "x86_64")]
        if let (Self::Avx2(avx2), 2) = (self, size_of::<T>()) {
            return bytemuck::cast(avx2.gather(bytemuck::cast_ref(items), numbers));
        }
        let mut gathered = [items[0]; 8];
        for lane in 0..8 {
            gathered[lane] = items[usize::from(numbers[lane])];
        }
        gathered
    }

    /// Transposes each square: interleaves the first four rows with the last four, three times over.
    #[inline(always)]
    pub fn transposed<T: Word>(self, mut rows: Squares<T>) -> Squares<T> {
        for _ in 0..3 {
            let old = rows;
            for row in 0..4 {
                [rows[2 * row], rows[2 * row + 1]] = self.interleaved(old[row], old[row + 4]);
            }
        }
        rows
    }

    /// Within each square, the first halves of two rows taken in turn, and then their second halves.
    #[inline(always)]
    fn interleaved<T: Word>(self, a: [T; 16], b: [T; 16]) -> [[T; 16]; 2] {
        #[cfg(target_arch = "x86_64")]
        if let (Self::Avx2(avx2), 2) = (self, size_of::<T>()) {
            return bytemuck::cast(avx2.interleaved(bytemuck::cast(a), bytemuck::cast(b)));
        }
        from_fn(|half| from_fn(|lane| [a, b][lane % 2][lane / 8 * 8 + 4 * half + lane % 8 / 2]))
    }
}
