//! The lines of a small block's free heaps, which are the block's *own*.
//!
//! A free heap takes every size from the block's `low` up, so each own line ends in the block. Its summary is
//! read once as the block begins, and nothing outside the block needs the summary again.
//!
//! Positions with equal totals share no line, so they are concluded together, a vector of them at each *turn*. A turn
//! gathers its summaries from *slots*, and leaves its lines' new summaries in the next free slots. So only loads are
//! scattered, and every store is of a whole vector.
//!
//! ```text
//! slots    | other children | a  b  c | a' b' | a" c' | ...
//!                             on entry  turn 0  turn 1       turn 1 reads the slots of a' and c
//! ```

use std::array::from_fn;
use std::cell::OnceCell;

use crate::fold::Fold;
use crate::fold::runs::{Item, copy, shared};
use crate::simd::Vectors;

/// The positions of a turn. A turn with fewer repeats a position.
const LANES: usize = 8;
/// Any `u16` numbers a slot, so reading a slot needs no check.
const SLOTS: usize = 1 << u16::BITS;

#[derive(Default)]
pub struct OwnLines {
    /// How many lines each position has. A position with fewer repeats a line.
    width: usize,
    /// For each position, its lines, counted from the block's stem.
    offsets: Vec<u64>,
    /// The counters that each position has more than the first.
    extras: Vec<u16>,
    turns: OnceCell<Option<Turns>>,
}

struct Turns {
    /// The lines whose summaries fill the first slots, ascending.
    entering: Vec<u64>,
    /// For each turn, the counters that its positions have more than the block's first.
    extras: Vec<u16>,
    /// For each turn: the slots of each of its positions' lines, and then the slots of their other children.
    reads: Vec<[u16; LANES]>,
    /// For each position, the number of its lane among those of all the turns.
    lanes: Vec<u16>,
}

/// One thread's memory for taking turns.
pub struct Slots<F: Fold> {
    slots: Box<[F::Part; SLOTS]>,
    /// The cells, in the order of the turns.
    cells: Box<[F::Cell; SLOTS]>,
}

impl<F: Fold> Default for Slots<F> {
    fn default() -> Self {
        Self { slots: bytemuck::zeroed_box(), cells: bytemuck::zeroed_box() }
    }
}

impl OwnLines {
    /// From the extra counters of each position, and `most` lines for each, of which some may be the same.
    pub fn new(extras: Vec<u16>, mut lines: Vec<u64>, most: usize) -> Self {
        let mut width = 1;
        for lines in lines.chunks_exact_mut(most) {
            let mut distinct = 1;
            for at in 1..most {
                if !lines[..distinct].contains(&lines[at]) {
                    lines.swap(distinct, at);
                    distinct += 1;
                }
            }
            width = width.max(distinct);
        }
        let offsets = lines.chunks_exact(most).flat_map(|lines| &lines[..width]).copied().collect();
        Self { width, offsets, extras, turns: OnceCell::new() }
    }

    pub fn positions(&self) -> usize {
        self.extras.len()
    }

    /// About how much memory this takes, with its turns.
    pub fn bytes(&self) -> usize {
        12 * (self.offsets.len() + self.extras.len())
    }

    /// The lines of the position numbered `at`, counted from the block's stem.
    #[inline(always)]
    pub fn of(&self, at: usize) -> impl Iterator<Item = u64> + Clone {
        self.offsets[at * self.width..][..self.width].iter().copied()
    }

    pub fn extra(&self, at: usize) -> u32 {
        self.extras[at].into()
    }

    /// Concludes the block's `cells`, given the summaries of their other children, and the `lines` from the stem on.
    /// The first position has `total` counters. Gives false, and does nothing, if the slots cannot hold the block.
    pub fn conclude<F: Fold>(
        &self,
        (fold, vectors, total): (F, Vectors, u32),
        (summaries, lines): (&[F::Part], &[impl Item<F::Part>]),
        Slots { slots, cells: by_turn }: &mut Slots<F>,
        cells: &mut [F::Cell],
    ) -> bool {
        let planned = (fold.width() == 1).then(|| self.turns.get_or_init(|| self.plan_turns()).as_ref());
        let Some(Turns { entering, extras, reads, lanes }) = planned.flatten() else { return false };
        let (others, on_entry) = slots[..lanes.len() + entering.len()].split_at_mut(lanes.len());
        others.copy_from_slice(&summaries[..lanes.len()]);
        if entering.last().is_some_and(|&last| last as usize + 1 == entering.len()) {
            copy(shared(on_entry), lines);
        } else {
            on_entry.iter_mut().zip(entering).for_each(|(slot, &line)| *slot = lines[line as usize].item());
        }
        vectors.run_on::<F::Cell, _>(
            #[inline(always)]
            |instructions| {
                let (slots, mut filled) = (&mut **slots, (lanes.len() + entering.len()).div_ceil(LANES));
                let turns =
                    reads.chunks_exact(self.width + 1).zip(extras).zip(by_turn.as_chunks_mut::<LANES>().0);
                for ((reads, &extra), cells) in turns {
                    for (at, reads) in reads.iter().enumerate() {
                        slots.as_chunks_mut().0[filled + at] = instructions.gather(slots, reads);
                    }
                    let (gathered, mut summaries) =
                        (&mut slots.as_chunks_mut().0[filled..][..=self.width], [F::NONE; LANES]);
                    for &seen in &*gathered {
                        summaries = F::join_lanes(summaries, seen);
                    }
                    let own;
                    (*cells, own) = fold.conclude_lanes(summaries, total + u32::from(extra));
                    for line in &mut gathered[..self.width] {
                        *line = F::join_lanes(*line, own);
                    }
                    filled += self.width;
                }
            },
        );
        cells.iter_mut().zip(lanes).for_each(|(cell, &lane)| *cell = by_turn[usize::from(lane)]);
        true
    }

    fn plan_turns(&self) -> Option<Turns> {
        let mut entering = self.offsets.clone();
        entering.sort_unstable();
        entering.dedup();
        let mut order =
            Vec::from_iter(self.extras.iter().zip(0..).map(|(&extra, at)| u64::from(extra) << 16 | at));
        order.sort_unstable();

        let mut slot_of = Vec::from_iter(self.positions()..self.positions() + entering.len());
        let mut filled = (self.positions() + entering.len()).next_multiple_of(LANES);
        let (mut extras, mut reads, mut lanes) = (Vec::new(), Vec::new(), vec![0; order.len()]);
        for turn in order.chunk_by(|a, b| a >> 16 == b >> 16).flat_map(|level| level.chunks(LANES)) {
            let positions: [u16; LANES] = from_fn(|lane| turn[lane.min(turn.len() - 1)] as u16);
            (0..LANES)
                .for_each(|lane| lanes[usize::from(positions[lane])] = (extras.len() * LANES + lane) as u16);
            let line = |at: u16, line: usize| {
                let offset = self.offsets[usize::from(at) * self.width + line];
                entering.partition_point(|&other| other < offset)
            };
            let lines = Vec::from_iter((0..self.width).map(|number| positions.map(|at| line(at, number))));
            extras.push((turn[0] >> 16) as u16);
            reads.extend(lines.iter().map(|lines| lines.map(|line| slot_of[line] as u16)));
            reads.push(positions);
            for &line in lines.as_flattened() {
                (slot_of[line], filled) = (filled, filled + 1);
            }
        }
        (filled + LANES <= SLOTS).then_some(Turns { entering, extras, reads, lanes })
    }
}
