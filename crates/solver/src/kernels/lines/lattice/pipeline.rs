//! Shares a stage among threads, in tiles whose lines stay in the cache.
//!
//! The positions with the same digits after some digit j make a *strip*. Neighbouring strips make a
//! *band*, and each band is cut at the same values of digit j. A child has no higher digit than its
//! parent, so a tile needs only the tiles above and to its left. Each thread takes a band, and follows
//! the thread in the band before. Two positions on one line are thus never solved at the same time.
//!
//! ```text
//!            cut 0   cut 1   cut 2   cut 3
//! band 0     done    done    done    busy
//! band 1     done    done    busy
//! band 2     done    busy
//! ```

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use super::children::Failed;
use super::digits::Lattice;
use crate::host::Workers;

/// For each thread: the fewest strips, and the most bands and cuts.
const STRIPS: usize = 8;
const BANDS: usize = 32;
const CUTS: u32 = 32;
/// A row is not cut shorter than this.
const SHORTEST_ROW: u32 = 256;

struct Strip {
    digits: Vec<u32>,
    ranks: Range<u64>,
}

pub struct Pipeline<'a> {
    pub lattice: &'a Lattice,
    pub workers: Workers<'a>,
    /// The fewest positions worth sharing.
    pub grain: u64,
}

/// Solves one tile, given the digits of its first position, and its ranks.
type SolveTile<'a> = &'a mut dyn FnMut(&mut [u32], Range<u64>) -> Result<(), Failed>;
/// Hands one thread's tiles to a solver, each when its time has come.
pub type Tiles<'a> = &'a dyn Fn(SolveTile) -> Result<(), Failed>;

/// Marks a band as done, also when its thread panics, so that no thread waits for ever.
struct Band<'a> {
    cuts_done: &'a AtomicU32,
    stopped: &'a AtomicBool,
    whole: bool,
}

impl Drop for Band<'_> {
    fn drop(&mut self) {
        self.stopped.fetch_or(!self.whole, Relaxed);
        self.cuts_done.store(u32::MAX, Release);
    }
}

impl Pipeline<'_> {
    /// Calls `thread` on each thread, with tiles that together make up `stage`.
    pub fn run(
        &self,
        stage: Range<u64>,
        thread: &(dyn Fn(Tiles) -> Result<(), Failed> + Sync),
    ) -> Result<(), Failed> {
        let (lattice, length, threads) = (self.lattice, stage.end - stage.start, self.workers.count());
        let first = lattice.digits(stage.start);
        if lattice.len() == 1 || length <= self.grain {
            return thread(&|solve| solve(&mut first.clone(), stage.clone()));
        }
        let enough = |j: &usize| self.strips(&first, &stage, *j).nth(STRIPS * threads).is_some();
        let j = (1..lattice.len() - 1).rev().find(enough).unwrap_or(0);
        let strips: Vec<Strip> = self.strips(&first, &stage, j).collect();
        let even = (lattice.caps[j] + 1).div_ceil(CUTS * threads as u32);
        let width = if j == 0 { even.max(SHORTEST_ROW.min(self.grain as u32)) } else { even };
        let bands = bands(&strips, length / (BANDS * threads) as u64);

        let progress: Vec<AtomicU32> = bands.iter().map(|_| AtomicU32::new(0)).collect();
        let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
        // Bands are taken in order, so the band that a thread waits for is always being solved.
        let tiles = |solve: SolveTile| {
            let mut digits = first.clone();
            while let Some(number) = Some(next.fetch_add(1, Relaxed)).filter(|&number| number < bands.len()) {
                let mut band = Band { cuts_done: &progress[number], stopped: &stopped, whole: false };
                for cut in 0..(lattice.caps[j] + 1).div_ceil(width) {
                    while number > 0 && progress[number - 1].load(Acquire) <= cut {
                        std::thread::yield_now();
                    }
                    if stopped.load(Relaxed) {
                        return Ok(());
                    }
                    for strip in bands[number] {
                        let ranks = self.tile(strip, j, cut * width..(cut + 1) * width, &mut digits);
                        if !ranks.is_empty() {
                            solve(&mut digits, ranks)?;
                        }
                    }
                    band.cuts_done.store(cut + 1, Release);
                }
                band.whole = true;
            }
            Ok(())
        };
        self.workers.map(&vec![(); threads.min(bands.len())], |()| thread(&tiles)).into_iter().collect()
    }

    /// The strips of `stage`, whose first position is `first`, for the digit `j`.
    fn strips(&self, first: &[u32], stage: &Range<u64>, j: usize) -> impl Iterator<Item = Strip> {
        let (mut digits, mut rank, end) = (first.to_vec(), stage.start, stage.end);
        std::iter::from_fn(move || {
            let (start, its_digits) = (rank, (rank < end).then(|| digits.clone())?);
            rank = if self.lattice.advance(&mut digits, j + 1) {
                end.min(self.lattice.rank(&digits))
            } else {
                end
            };
            Some(Strip { digits: its_digits, ranks: start..rank })
        })
    }

    /// The ranks in `strip` whose digit `j` is among `values`. This puts the digits of the first position in `digits`.
    fn tile(&self, strip: &Strip, j: usize, values: Range<u32>, digits: &mut [u32]) -> Range<u64> {
        let end = self.lattice.values(&strip.digits, j).end;
        let mut seek = |value: u32| {
            digits.copy_from_slice(&strip.digits);
            if value <= strip.digits[j] {
                strip.ranks.start
            } else if value < end {
                self.lattice.set(digits, j, value);
                self.lattice.rank(digits).min(strip.ranks.end)
            } else {
                strip.ranks.end
            }
        };
        let end = seek(values.end);
        seek(values.start)..end
    }
}

/// Bands of about `length` positions.
fn bands(mut strips: &[Strip], length: u64) -> Vec<&[Strip]> {
    let mut bands = Vec::new();
    while let Some(first) = strips.first() {
        let count = strips.partition_point(|strip| strip.ranks.end <= first.ranks.start + length);
        bands.extend(strips.split_off(..count.max(1)));
    }
    bands
}
