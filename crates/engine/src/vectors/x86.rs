//! AVX2 and AVX-512. A value of any of these types exists only if the processor has those instructions.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::Task;
use super::portable::Extract;
use super::selection::{Format, Selector, Window};

#[derive(Clone, Copy)]
pub struct Avx2(());

#[derive(Clone, Copy)]
pub struct Avx512(());

#[derive(Clone, Copy)]
pub struct Pext(());

/// AMD's and Hygon's `pext` takes hundreds of cycles before family 19h, which is Zen 3.
fn has_fast_pext() -> bool {
    // SAFETY: every x86-64 processor has `cpuid` and these two leaves.
    #[allow(unused_unsafe)]
    let (vendor, signature) = unsafe { (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax) };
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    !matches!(&vendor, b"Auth" | b"Hygo") || family >= 0x19
}

impl Avx2 {
    /// `pext`, unless it is slow here.
    pub fn pext(self) -> Option<Pext> {
        has_fast_pext().then_some(Pext(()))
    }

    pub fn detect() -> Option<Self> {
        let bits = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        (bits && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn compiled<T: Task>(task: T) -> T::Output {
            task.run()
        }
        // SAFETY: `self` shows that these features were detected.
        unsafe { compiled(task) }
    }
}

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let base = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl");
        let narrow = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi2");
        Avx2::detect().filter(|_| base && narrow).map(|_| Self(()))
    }

    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512vl,avx512bw,avx512vbmi2")]
        fn compiled<T: Task>(task: T) -> T::Output {
            task.run()
        }
        // SAFETY: `self` shows that these features were detected.
        unsafe { compiled(task) }
    }
}

/// Starts to fetch the cache line of `cell`, which need not exist.
#[inline(always)]
pub fn prefetch<T>(cell: *const T) {
    // SAFETY: every x86-64 processor has this. It reads nothing, and cannot fault at any address.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(cell.cast()) }
}

/// For each mask of eight cells, the bytes that bring the marked ones to the front.
static SHUFFLES: [[u8; 16]; 256] = {
    let mut table = [[0; 16]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut from, mut to) = (0, 0);
        while from < 16 {
            if mask >> (from / 2) & 1 == 1 {
                table[mask][to] = from as u8;
                to += 1;
            }
            from += 1;
        }
        mask += 1;
    }
    table
};

/// A byte shuffle of eight cells, stored over the end of the one before.
impl Selector<u16> for Avx2 {
    const FORMAT: Format = Format { width: 8, skips: true, alignment: 1, boundary: u64::MAX };
    const SPAN: usize = 8;

    /// `to`, and the offset in bytes of the shuffle.
    type Packed = (u16, u16);
    type Context = ();
    type Output = __m128i;

    fn pack(window: Window) -> Self::Packed {
        (window.to as u16, u16::from(window.mask as u8) * 16)
    }

    #[inline(always)]
    unsafe fn select(self, from: *const u16, &(to, shuffle): &Self::Packed, (): ()) -> (Self::Output, usize) {
        // SAFETY: `self` shows that the processor has AVX2, the caller vouches for eight cells,
        // and `pack` keeps the shuffle within its table.
        unsafe {
            let order = _mm_loadu_si128(SHUFFLES.as_ptr().byte_add(shuffle.into()).cast());
            (_mm_shuffle_epi8(_mm_loadu_si128(from.cast()), order), to.into())
        }
    }
}

/// 32 cells compressed in a register and stored over the end of those before. On AMD that is far
/// faster than a compressing store, or than permuting into aligned vectors.
impl Selector<u16> for Avx512 {
    const FORMAT: Format = Format { width: 32, skips: true, alignment: 1, boundary: u64::MAX };
    const SPAN: usize = 32;

    /// `to`, and the mask.
    type Packed = (u32, u32);
    type Context = ();
    type Output = __m512i;

    fn pack(window: Window) -> Self::Packed {
        (window.to, window.mask as u32)
    }

    #[inline(always)]
    unsafe fn select(self, from: *const u16, &(to, mask): &Self::Packed, (): ()) -> (Self::Output, usize) {
        // SAFETY: `self` shows that the processor has VBMI2, and the caller vouches for 32 cells.
        unsafe {
            let cells = _mm512_loadu_si512(from.cast());
            (_mm512_mask_compress_epi16(cells, mask, cells), to as usize)
        }
    }
}

impl Extract for Pext {
    type Mask = u64;

    fn prepare(mask: u64) -> u64 {
        mask
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: &u64) -> u64 {
        // SAFETY: `self` shows that the processor has BMI2.
        unsafe { _pext_u64(word, *mask) }
    }
}
