//! The moves that start at a varying pile, for a batch of small blocks of one shape.
//!
//! Within one block those children are scattered, but every block of the shape has the same
//! [pattern](super::patterns). So the blocks are transposed, one to each lane of a vector, and
//! then a move is one load for all of them.

use std::array::from_fn;

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};

use super::cells::{LANES, Row, SLACK, STRIDE, least, lower, transpose, transpose_back, with_slack};
use super::patterns::{PARENTS, Pattern, Patterns};
use crate::fold::runs::aligned;
use crate::simd::{Lanes, Word};

/// Any `u16` is the first word of a row among this many, so reading one needs no check.
const CHILD_WORDS: usize = (1 << u16::BITS) + 8;

/// Blocks of one shape, and what they are raised to in the slabs after theirs.
pub struct Batch<'a> {
    pub free: usize,
    pub rise: u32,
    /// The slabs before this one hold the children, and those from it up to `end` the parents.
    pub sources: u32,
    pub end: u32,
    /// For each block, where it starts in each slab.
    pub starts: &'a [u64],
}

#[derive(Default)]
pub struct Bench<T> {
    children: Vec<u64>,
    parents: Vec<u64>,
    runs: Vec<u64>,
    copy: Vec<T>,
    starts: Vec<u64>,
}

impl<T: Word> Bench<T> {
    /// Lowers the parents in `best` to their children in `finished`.
    #[inline(always)]
    pub fn solve(
        &mut self,
        lanes: Lanes,
        patterns: &Patterns<T>,
        batch: Batch,
        finished: &[T],
        best: &mut [T],
    ) {
        let length = |slab: u32| patterns.blocks.index().size(batch.free, batch.rise - slab);
        let rows = |slab: u32| (length(slab) as usize).next_multiple_of(STRIDE);
        let starts = |slab: u32| batch.starts[slab as usize..].iter().step_by(batch.end as usize);
        let targets = batch.sources..batch.end;
        debug_assert!(batch.starts.len() <= LANES * batch.end as usize && batch.end <= batch.rise + 1);

        let children: &mut [u64; CHILD_WORDS] =
            &mut aligned(&mut self.children, CHILD_WORDS).as_chunks_mut().0[0];
        let parents: &mut [Row<T>] = aligned(&mut self.parents, targets.clone().map(rows).sum());
        parents.as_flattened_mut().fill(T::MAX);
        for source in 0..batch.sources {
            self.starts.clear();
            self.starts.extend(starts(source));
            let cells = with_slack(finished, &mut self.starts, length(source), &mut self.copy);
            let words = rows(source) * size_of::<Row<T>>() / 8;
            transpose(lanes, cells, &self.starts, cast_slice_mut(&mut children[..words]));

            let mut rest = &mut parents[..];
            for slab in targets.clone() {
                let parents = rest.split_off_mut(..rows(slab)).unwrap_or_default();
                take_in(
                    parents,
                    length(slab) as usize,
                    children,
                    patterns.get(batch.rise - slab, slab - source),
                    batch.free,
                );
            }
        }

        let mut rest = &parents[..];
        for slab in targets {
            let runs: &mut [T] = aligned(&mut self.runs, LANES * rows(slab) + 2 * SLACK as usize);
            transpose_back(
                lanes,
                rest.split_off(..rows(slab)).unwrap_or_default(),
                &mut runs[SLACK as usize..],
            );
            for (&at, start) in starts(slab).zip((SLACK..).step_by(rows(slab))) {
                lower(best, at..at + length(slab), runs, [start]);
            }
        }
    }
}

/// Lowers the first `count` parents to their children by the moves from the first `free` piles.
#[inline(always)]
fn take_in<T: Word>(
    parents: &mut [Row<T>],
    count: usize,
    children: &[u64; CHILD_WORDS],
    pattern: &Pattern,
    free: usize,
) {
    for (at, piles) in (0..count).step_by(PARENTS).zip(pattern.children.chunks_exact(pattern.piles)) {
        let mut lowest: [Row<T>; PARENTS] = from_fn(|i| parents[at + i]);
        for words in &piles[..free] {
            for i in 0..PARENTS {
                let child = &children[words[i].into()..][..size_of::<Row<T>>() / 8];
                lowest[i] = least(lowest[i], pod_read_unaligned(cast_slice(child)));
            }
        }
        parents[at..][..PARENTS].copy_from_slice(&lowest);
    }
}
