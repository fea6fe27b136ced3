//! AVX2 and AVX-512. A value of either type exists only if the processor has those instructions.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};

use super::{Lanes, Task, Word};

#[derive(Clone, Copy)]
pub struct Avx2(());

#[derive(Clone, Copy)]
pub struct Avx512(());

/// AMD's and Hygon's `pext` takes hundreds of cycles before family 19h, which is Zen 3.
pub fn has_fast_pext() -> bool {
    // SAFETY: every x86-64 processor has `cpuid` and these two leaves.
    #[allow(unused_unsafe)]
    let (vendor, signature) = unsafe { (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax) };
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    !matches!(&vendor, b"Auth" | b"Hygo") || family >= 0x19
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let bits = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        (bits && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn compiled<T: Task>(lanes: Avx2, task: T) -> T::Output {
            task.run(lanes)
        }
        // SAFETY: `self` shows that these features were detected.
        unsafe { compiled(self, task) }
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
        fn compiled<T: Task>(lanes: Avx512, task: T) -> T::Output {
            task.run(lanes)
        }
        // SAFETY: `self` shows that these features were detected.
        unsafe { compiled(self, task) }
    }
}

/// For each mask of eight cells of `width` bytes, the bytes to take.
const fn shuffles(width: usize) -> [[u8; 16]; 256] {
    let mut table = [[0; 16]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut from, mut to) = (0, 0);
        while from < 8 * width {
            if mask >> (from / width) & 1 == 1 {
                table[mask][to] = from as u8;
                to += 1;
            }
            from += 1;
        }
        mask += 1;
    }
    table
}

static BYTE_SHUFFLES: [[u8; 16]; 256] = shuffles(1);
static PAIR_SHUFFLES: [[u8; 16]; 256] = shuffles(2);

#[inline(always)]
fn load<V: bytemuck::Pod, T: Word>(cells: &[T]) -> V {
    pod_read_unaligned(cast_slice(cells))
}

#[inline(always)]
fn store<V: bytemuck::Pod, T: Word>(cells: &mut [T], vector: V) {
    cast_slice_mut::<T, u8>(cells).copy_from_slice(bytemuck::bytes_of(&vector));
}

impl Lanes for Avx2 {
    const SKIPS: bool = true;

    #[inline(always)]
    fn window<T: Word>() -> usize {
        8
    }

    #[inline(always)]
    fn select<T: Word>(self, from: &[T], mask: u32, to: &mut [T]) {
        let table = if size_of::<T>() == 2 { &PAIR_SHUFFLES } else { &BYTE_SHUFFLES };
        let order: __m128i = load(&table[usize::from(mask as u8)]);
        // SAFETY: `self` shows that the processor has AVX2. No intrinsic here touches memory.
        unsafe {
            match size_of::<T>() {
                1 => store(to, _mm_cvtsi128_si64(_mm_shuffle_epi8(_mm_cvtsi64_si128(load(from)), order))),
                2 => store(to, _mm_shuffle_epi8(load(from), order)),
                _ => store(to, _mm256_permutevar8x32_epi32(load(from), _mm256_cvtepu8_epi32(order))),
            }
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, cell: *const T) {
        // SAFETY: a prefetch reads nothing, and cannot fault at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(cell.cast()) }
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        // SAFETY: `self` shows that the processor has BMI2.
        unsafe { _pext_u64(word, mask) }
    }
}

impl Lanes for Avx512 {
    const SKIPS: bool = true;

    #[inline(always)]
    fn window<T: Word>() -> usize {
        if size_of::<T>() == 4 { 16 } else { 32 }
    }

    #[inline(always)]
    fn select<T: Word>(self, from: &[T], mask: u32, to: &mut [T]) {
        // Compressing into a register and storing that is far faster on AMD than a compressing store.
        // SAFETY: `self` shows that the processor has AVX-512 with VBMI2. No intrinsic here touches memory.
        unsafe {
            match size_of::<T>() {
                1 => store(to, _mm256_mask_compress_epi8(load(from), mask, load(from))),
                2 => store(to, _mm512_mask_compress_epi16(load(from), mask, load(from))),
                _ => store(to, _mm512_mask_compress_epi32(load(from), mask as u16, load(from))),
            }
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, cell: *const T) {
        Avx2(()).prefetch(cell);
    }

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        Avx2(()).extract(word, mask)
    }
}
