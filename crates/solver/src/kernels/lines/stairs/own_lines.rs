//! The lines of a small block's free heaps, which are the block's *own*.
//!
//! A free heap takes every size from the block's `low` up, so each own line ends in the block. Its summary is
//! read once as the block begins, and nothing outside the block needs the summary again.
//!
//! Updating the lines in place would make each position wait for the stores of the position before. So the
//! positions take *turns* in the order of their totals, since equal totals share no line, and each turn leaves its
//! lines' summaries in new *slots*. Every store then goes to the next address, and only loads are scattered.
//!
//! ```text
//! slots    | a  b  c | a' b' | a'' c' | ...
//!            on entry  turn 0  turn 1       turn 1 reads the slots of a' and c
//! ```

use std::array::from_fn;
use std::cell::OnceCell;

use crate::fold::Fold;
use crate::fold::runs::{Item, copy, shared};

/// The most lines of a position for which turns are compiled.
const MAX_WIDTH: usize = 7;

#[derive(Default)]
pub struct OwnLines {
    /// How many lines each position has. A position with fewer repeats a line.
    width: usize,
    /// For each position, its lines, counted from the block's stem.
    offsets: Vec<u64>,
    /// The counters that each position has more than the first.
    extras: Vec<u16>,
    turns: OnceCell<Turns>,
}

struct Turns {
    /// The lines whose summaries fill the first slots, ascending.
    entering: Vec<u64>,
    /// For each turn: its position, that position's extra counters, and the slot of each of its lines.
    steps: Vec<u16>,
    /// The turn of each position.
    turn_of: Vec<u16>,
}

/// One thread's memory for taking turns.
pub struct Slots<F: Fold> {
    slots: Vec<F::Part>,
    /// The cells, in the order of the turns.
    cells: Vec<F::Cell>,
}

impl<F: Fold> Default for Slots<F> {
    fn default() -> Self {
        Self { slots: Vec::new(), cells: Vec::new() }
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

    /// Whether [`conclude`](Self::conclude) serves.
    pub fn takes_turns(&self, fold: impl Fold) -> bool {
        fold.width() == 1 && self.width <= MAX_WIDTH
    }

    /// Concludes the block's `cells`, given the summaries of their other children, and the `lines` from the stem on.
    /// The first position has `total` counters.
    pub fn conclude<F: Fold>(
        &self,
        (fold, total): (F, u32),
        (summaries, lines): (&[F::Part], &[impl Item<F::Part>]),
        scratch: &mut Slots<F>,
        cells: &mut [F::Cell],
    ) {
        let Turns { entering, steps, turn_of } = self.turns.get_or_init(|| self.plan_turns());
        let Slots { slots, cells: by_turn } = scratch;
        slots.resize(slots.len().max(entering.len() + self.offsets.len()), F::NONE);
        by_turn.resize(by_turn.len().max(turn_of.len()), F::Cell::default());
        if entering.last().is_some_and(|&last| last as usize + 1 == entering.len()) {
            copy(shared(&mut slots[..entering.len()]), lines);
        } else {
            slots.iter_mut().zip(entering).for_each(|(slot, &line)| *slot = lines[line as usize].item());
        }
        let take_turns = match self.width {
            1 => take_turns::<F, 1, 3>,
            2 => take_turns::<F, 2, 4>,
            3 => take_turns::<F, 3, 5>,
            4 => take_turns::<F, 4, 6>,
            5 => take_turns::<F, 5, 7>,
            6 => take_turns::<F, 6, 8>,
            _ => take_turns::<F, MAX_WIDTH, 9>,
        };
        take_turns((fold, total), steps, summaries, (slots, entering.len()), by_turn);
        cells.iter_mut().zip(turn_of).for_each(|(cell, &turn)| *cell = by_turn[usize::from(turn)]);
    }

    fn plan_turns(&self) -> Turns {
        let mut entering = self.offsets.clone();
        entering.sort_unstable();
        entering.dedup();
        let mut order: Vec<u16> = (0..self.positions() as u16).collect();
        order.sort_by_key(|&at| self.extras[usize::from(at)]);
        debug_assert!(entering.len() + self.offsets.len() <= usize::from(u16::MAX));

        let mut slot_of: Vec<u16> = (0..entering.len() as u16).collect();
        let (mut steps, mut turn_of, mut next) = (Vec::new(), vec![0; order.len()], entering.len() as u16);
        for (at, turn) in order.into_iter().map(usize::from).zip(0..) {
            turn_of[at] = turn;
            steps.extend([at as u16, self.extras[at]]);
            let lines: Vec<usize> =
                self.of(at).map(|line| entering.partition_point(|&it| it < line)).collect();
            steps.extend(lines.iter().map(|&line| slot_of[line]));
            for line in lines {
                (slot_of[line], next) = (next, next + 1);
            }
        }
        Turns { entering, steps, turn_of }
    }
}

/// Each position has `WIDTH` lines, and so `STEP` numbers in `steps`. The slots before `filled` hold the lines as the
/// block begins.
fn take_turns<F: Fold, const WIDTH: usize, const STEP: usize>(
    (fold, total): (F, u32),
    steps: &[u16],
    summaries: &[F::Part],
    (slots, mut filled): (&mut [F::Part], usize),
    cells: &mut [F::Cell],
) {
    for (step, cell) in steps.as_chunks::<STEP>().0.iter().zip(cells) {
        let lines: [F::Part; WIDTH] = from_fn(|line| slots[usize::from(step[2 + line])]);
        let summary = lines.into_iter().fold(summaries[usize::from(step[0])], F::join);
        *cell = fold.conclude(&[summary], total + u32::from(step[1]));
        let own = fold.of(*cell).1;
        slots[filled..][..WIDTH].copy_from_slice(&lines.map(|line| F::join(line, own)));
        filled += WIDTH;
    }
}
