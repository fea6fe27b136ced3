//! Runs of one-bit cells, which start anywhere within a word.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The low `count` bits, up to all 64.
#[inline(always)]
pub fn low_bits(count: u64) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// The numbers of the set bits, ascending.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros().into());
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The eight bytes from `at`, with zeros past the end.
#[inline(always)]
fn load(bytes: &[u8], at: usize) -> u64 {
    match bytes.get(at..).and_then(<[u8]>::first_chunk) {
        Some(whole) => u64::from_le_bytes(*whole),
        None => last_bytes(bytes, at),
    }
}

#[cold]
fn last_bytes(bytes: &[u8], at: usize) -> u64 {
    bytes.get(at..).unwrap_or_default().iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// The 64 bits of `bytes` from bit `start`, with zeros past the end.
#[inline(always)]
pub fn word_at(bytes: &[u8], start: u64) -> u64 {
    let (at, shift) = ((start / 8) as usize, start % 8);
    load(bytes, at) >> shift | load(bytes, at + 1) << (8 - shift)
}

/// How many bits [`short_at`] is sure to give.
pub const SHORT: usize = 56;

/// Like [`word_at`], with one load.
#[inline(always)]
pub fn short_at(bytes: &[u8], start: u64) -> u64 {
    load(bytes, (start / 8) as usize) >> (start % 8)
}

/// The offsets of the losses among the finished cells of `ranks`.
#[inline(always)]
pub fn losses(finished: &[u8], ranks: Range<u64>) -> impl Iterator<Item = u64> {
    let length = ranks.end - ranks.start;
    (0..length).step_by(64).flat_map(move |at| {
        ones(!word_at(finished, ranks.start + at) & low_bits(length - at)).map(move |bit| at + bit)
    })
}

/// Bits that several threads change at once, with a spare word at the end. Threads may share a
/// word but never a bit, and joins order all use of one bit.
#[derive(Clone, Copy)]
pub struct Flags<'a>(pub &'a [AtomicU64]);

impl Flags<'_> {
    #[inline(always)]
    pub fn get(self, bit: u64) -> bool {
        self.0[(bit / 64) as usize].load(Relaxed) >> (bit % 64) & 1 == 1
    }

    /// The 64 bits from `start`.
    #[inline(always)]
    pub fn word_at(self, start: u64) -> u64 {
        let pair = &self.0[(start / 64) as usize..][..2];
        across(pair[0].load(Relaxed), pair[1].load(Relaxed), start)
    }

    #[inline(always)]
    pub fn set(self, bit: u64) {
        self.0[(bit / 64) as usize].fetch_or(1 << (bit % 64), Relaxed);
    }

    #[inline(always)]
    pub fn clear(self, bit: u64) {
        self.0[(bit / 64) as usize].fetch_and(!(1 << (bit % 64)), Relaxed);
    }

    /// Makes the `length` bits from `to` equal those from `from`, which lie apart from them.
    #[inline(always)]
    pub fn copy(self, from: u64, to: u64, length: u64) {
        let mut done = 0;
        while done < length {
            let (word, skip) = (&self.0[((to + done) / 64) as usize], (to + done) % 64);
            let (old, mask) = (word.load(Relaxed), low_bits(length - done) << skip);
            let change = (old ^ self.word_at(from + done) << skip) & mask;
            if mask == u64::MAX {
                word.store(old ^ change, Relaxed);
            } else if change != 0 {
                word.fetch_xor(change, Relaxed);
            }
            done += 64 - skip;
        }
    }
}

/// A stage's one-bit cells, all wins until a loss is marked.
#[derive(Clone, Copy)]
pub struct Wins<'a> {
    flags: Flags<'a>,
    first: u64,
}

impl<'a> Wins<'a> {
    pub fn new(stage: &Range<u64>, out: &'a mut [u64]) -> Self {
        let first = stage.start / 64 * 64;
        let out = &mut out[..(stage.end - first).div_ceil(64) as usize];
        out.fill(u64::MAX);
        Self { flags: Flags(crate::simd::atomic_words(out)), first }
    }

    #[inline(always)]
    pub fn mark_loss(self, rank: u64) {
        self.flags.clear(rank - self.first);
    }

    /// Marks as losses the set bits of `word`, whose first is the cell at `rank`, a multiple of 64.
    #[inline(always)]
    pub fn mark_losses(self, rank: u64, word: u64) {
        if word != 0 {
            self.flags.0[((rank - self.first) / 64) as usize].fetch_and(!word, Relaxed);
        }
    }
}

/// Bits that can be read a word at a time, up to the word after the last that matters.
pub trait Run: Copy {
    fn word(self, number: usize) -> u64;
}

impl Run for Flags<'_> {
    #[inline(always)]
    fn word(self, number: usize) -> u64 {
        self.0[number].load(Relaxed)
    }
}

impl Run for &Marks {
    #[inline(always)]
    fn word(self, number: usize) -> u64 {
        self.0[number]
    }
}

/// The losses among finished cells.
#[derive(Clone, Copy)]
pub struct Losses<'a>(pub &'a [u8]);

impl Run for Losses<'_> {
    #[inline(always)]
    fn word(self, number: usize) -> u64 {
        !load(self.0, 8 * number)
    }
}

/// The losses so far, by rank.
impl Run for Wins<'_> {
    #[inline(always)]
    fn word(self, number: usize) -> u64 {
        self.flags.0.get(number - (self.first / 64) as usize).map_or(0, |word| !word.load(Relaxed))
    }
}

/// The 64 bits from bit `shift` of two words.
#[inline(always)]
fn across(low: u64, high: u64, shift: u64) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) >> (shift % 64)) as u64
}

/// One thread's own bits, with a spare word at the end.
#[derive(Default)]
pub struct Marks(Vec<u64>);

impl Marks {
    /// Makes room for `length` bits, all clear.
    #[inline(always)]
    pub fn reset(&mut self, length: usize) {
        self.0.clear();
        self.0.resize(length / 64 + 2, 0);
    }

    #[inline(always)]
    pub fn set(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// The 64 bits from `start`.
    #[inline(always)]
    pub fn word_at(&self, start: usize) -> u64 {
        let pair = &self.0[start / 64..][..2];
        across(pair[0], pair[1], start as u64)
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// Sets the bits of `word`, counted from `start`.
    #[inline(always)]
    pub fn set_word(&mut self, start: usize, word: u64) {
        let (pair, wide) = (&mut self.0[start / 64..][..2], u128::from(word) << (start % 64));
        pair[0] |= wide as u64;
        pair[1] |= (wide >> 64) as u64;
    }

    /// Calls `visit` with the offset of each set bit among `length` from `start`.
    #[inline(always)]
    pub fn each_set(&self, start: usize, length: usize, mut visit: impl FnMut(u64)) {
        for done in (0..length).step_by(64) {
            ones(self.word_at(start + done) & low_bits((length - done) as u64))
                .for_each(|bit| visit(done as u64 + bit));
        }
    }

    /// The first clear bit from `from` and before `end`.
    #[inline(always)]
    pub fn next_clear(&self, from: usize, end: usize) -> Option<usize> {
        let (mut i, mut clear) = (from / 64, !self.0[from / 64] & u64::MAX << (from % 64));
        while clear == 0 && 64 * (i + 1) < end {
            i += 1;
            clear = !self.0[i];
        }
        Some(64 * i + clear.trailing_zeros() as usize).filter(|&bit| bit < end)
    }

    /// Sets, among `length` bits from `at`, those that are set in `run` from `start`.
    #[inline(always)]
    pub fn merge(&mut self, at: usize, length: usize, run: impl Run, start: u64) {
        let (skip, first) = (at % 64, (start / 64) as usize);
        let head = across(run.word(first), run.word(first + 1), start);
        self.0[at / 64] |= (head & low_bits(length as u64)) << skip;
        if skip + length > 64 {
            let (start, rest) = (start + 64 - skip as u64, skip + length - 64);
            let (mut number, count) = ((start / 64) as usize, (rest - 1) / 64);
            let mut low = run.word(number);
            let mut next = || {
                number += 1;
                let high = run.word(number);
                across(std::mem::replace(&mut low, high), high, start)
            };
            let words = &mut self.0[at / 64 + 1..][..=count];
            words[..count].iter_mut().for_each(|word| *word |= next());
            words[count] |= next() & u64::MAX >> (rest.wrapping_neg() % 64);
        }
    }
}
