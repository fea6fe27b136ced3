//! What a [sweep](super::sweep) does with margin cells, sixteen blocks at a time.
//!
//! The best child is the least. Runs are read and written in whole vectors, so every slice of cells here has
//! [`SLACK`] cells to spare before and after the cells that are named.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::cast;

use crate::simd::{Lanes, Word};

pub const SLACK: u64 = 96;
/// How many blocks are solved side by side.
pub const LANES: usize = 16;
/// Runs are padded to a multiple of this, so that no loop has a remainder.
pub const STRIDE: usize = 32;
/// The side of the squares that are transposed.
const SIDE: usize = 8;

/// The same cell of each of those blocks.
pub type Row<T> = [T; LANES];

#[inline(always)]
pub fn least<T: Word, const N: usize>(mut a: [T; N], b: [T; N]) -> [T; N] {
    for i in 0..N {
        a[i] = a[i].min(b[i]);
    }
    a
}

/// Fills `rows`, a whole number of strides, from the runs of `cells` at `starts`.
#[inline(always)]
pub fn transpose<T: Word>(lanes: Lanes, cells: &[T], starts: &[u64], rows: &mut [Row<T>]) {
    let strides: &mut [[[Row<T>; SIDE]; STRIDE / SIDE]] = rows.as_chunks_mut().0.as_chunks_mut().0;
    let runs: [&[[[T; SIDE]; STRIDE / SIDE]]; LANES] =
        from_fn(|lane| cells[starts[lane.min(starts.len() - 1)] as usize..].as_chunks().0.as_chunks().0);
    for (i, stride) in strides.iter_mut().enumerate() {
        let runs: [_; LANES] = from_fn(|lane| &runs[lane][i]);
        for (part, squares) in stride.iter_mut().enumerate() {
            *squares = lanes.transposed(from_fn(|lane| cast([runs[lane][part], runs[lane + SIDE][part]])));
        }
    }
}

/// Undoes that: puts the runs one after the other in `runs`.
#[inline(always)]
pub fn transpose_back<T: Word>(lanes: Lanes, rows: &[Row<T>], runs: &mut [T]) {
    let strides: &[[[Row<T>; SIDE]; STRIDE / SIDE]] = rows.as_chunks().0.as_chunks().0;
    let runs: &mut [[[T; SIDE]; STRIDE / SIDE]] = runs.as_chunks_mut().0.as_chunks_mut().0;
    let mut runs = runs.chunks_mut(strides.len());
    let mut runs: [_; LANES] = from_fn(|_| runs.next().unwrap_or_default());
    for (i, stride) in strides.iter().enumerate() {
        let runs = runs.each_mut().map(|run| &mut run[i]);
        for (part, &squares) in stride.iter().enumerate() {
            let squares: [[[T; SIDE]; 2]; SIDE] = cast(lanes.transposed(squares));
            for lane in 0..SIDE {
                [runs[lane][part], runs[lane + SIDE][part]] = squares[lane];
            }
        }
    }
}

/// Lowers the `range` of `best` to the runs of `cells` at `starts`.
#[inline(always)]
pub fn lower<T: Word, const N: usize>(best: &mut [T], range: Range<u64>, cells: &[T], starts: [u64; N]) {
    let (length, best) = ((range.end - range.start) as usize, &mut best[range.start as usize..]);
    let after: [T; STRIDE] = best[length..].as_chunks().0[0];
    let vectors = &mut best.as_chunks_mut::<STRIDE>().0[..length.div_ceil(STRIDE)];
    let runs: [&[[T; STRIDE]]; N] = from_fn(|n| &cells[starts[n] as usize..].as_chunks().0[..vectors.len()]);
    for (i, best) in vectors.iter_mut().enumerate() {
        let mut lowest = *best;
        for run in runs {
            lowest = least(lowest, run[i]);
        }
        *best = lowest;
    }
    best[length..][..STRIDE].copy_from_slice(&after);
}

/// Makes `best` hold `length` positions of which no child is seen, and the slack around them.
pub fn reset<T: Word>(best: &mut Vec<T>, length: u64) {
    best.clear();
    best.resize((length + 2 * SLACK) as usize, T::MAX);
}

/// `cells`, if the runs from `starts` have their slack there. Otherwise a copy of those runs, into which `starts`
/// are moved.
#[inline(always)]
pub fn with_slack<'a, T: Word>(
    cells: &'a [T],
    starts: &mut [u64],
    length: u64,
    copy: &'a mut Vec<T>,
) -> &'a [T] {
    if starts.iter().all(|&start| start >= SLACK && start + length + SLACK <= cells.len() as u64) {
        return cells;
    }
    reset(copy, starts.len() as u64 * length);
    for (start, to) in starts.iter_mut().zip((0..).map(|run| SLACK + run * length)) {
        copy[to as usize..][..length as usize].copy_from_slice(&cells[*start as usize..][..length as usize]);
        *start = to;
    }
    copy
}
