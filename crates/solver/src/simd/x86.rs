//! AVX2, and the bit instructions that came with it.

#![allow(unsafe_code)]

use std::arch::x86_64::{__m128i, __m256i, _mm_setr_epi16, _mm256_unpackhi_epi16, _mm256_unpacklo_epi16};

use super::Lanes;

/// A value of this type exists only if the processor has those instructions.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        let bits = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        (bits && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    #[inline]
    pub fn run<R>(self, work: impl FnOnce(Lanes) -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn compiled<R>(work: impl FnOnce(Lanes) -> R) -> R {
            work(Lanes::Avx2(Avx2(())))
        }
        // SAFETY: `self` shows that these features were detected.
        unsafe { compiled(work) }
    }

    /// Loads each item straight into its lane. On Zen 3 that is quicker than the instruction for gathering.
    #[inline(always)]
    pub fn gather(self, items: &[i16; 1 << 16], numbers: &[u16; 8]) -> __m128i {
        let item = |lane: usize| items[usize::from(numbers[lane])];
        // SAFETY: every processor of the target has SSE2.
        unsafe { _mm_setr_epi16(item(0), item(1), item(2), item(3), item(4), item(5), item(6), item(7)) }
    }

    /// Interleaves 16-bit numbers within each half of two vectors: the low four of each, and the high four.
    #[inline(always)]
    pub fn interleaved(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        // SAFETY: `self` shows that the processor has AVX2.
        unsafe { [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)] }
    }
}
