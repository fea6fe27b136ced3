//! Margins, remoteness and Grundy values, from a [summary](crate::fold) for each line.

use std::cell::Cell;
use std::ops::Range;

use bytemuck::cast_slice_mut;

use super::kernel::{Lines, StageCells};
use super::order::{Reading, Solve, SolveOrder, Tier};
use super::own_lines::{OwnLines, Slots};
use super::visit::{Row, Sheet, Visit};
use crate::fold::runs::{Runs, copy, shared};
use crate::fold::{BLOCK, Fold};
use crate::host::{Spares, Workers};
use crate::kernels::cells_of;
use crate::simd::Vectors;

/// The most bytes of summaries that a thread has in hand, unless one summary alone takes more.
pub const SUMMARY_BYTES: usize = 64 << 10;
/// The cells read at once along a piece of a sheet.
const VECTOR: usize = 16;
/// A row of up to this many positions is quicker to solve one position after the other.
const SHORT_ROW: usize = 4;
/// The lines that a thread clears or seeds at a time.
const SHARE_LINES: usize = 1 << 16;

pub struct Summaries<F: Fold> {
    fold: F,
    vectors: Vectors,
    scratch: Spares<Scratch<F>>,
}

impl<F: Fold> Summaries<F> {
    pub fn new(fold: F, vectors: Vectors) -> Self {
        Self { fold, vectors, scratch: Spares::default() }
    }
}

impl<F: Fold> Lines for Summaries<F> {
    fn clear(&self, workers: Workers, lines: &mut [u64]) {
        workers.each(cast_slice_mut(lines).chunks_mut(16 * SHARE_LINES), |lines| lines.fill(F::NONE));
    }

    fn seed(&self, workers: Workers, lines: &mut [u64], finished: &[u8], tier: &Tier) {
        let (fold, keys) = (self.fold, &cells_of::<F::Cell>(finished)[..tier.ranks.start as usize]);
        for set in cast_slice_mut(lines).chunks_mut(tier.stride() as usize * fold.width()).take(tier.piles) {
            workers.each(
                set.chunks_mut(SHARE_LINES * fold.width()).zip(keys.chunks(SHARE_LINES)),
                |(lines, keys)| {
                    lines.fill(F::NONE);
                    fold.add_each(lines, keys.iter().copied());
                },
            );
        }
    }

    fn run(&self, order: &SolveOrder, lines: &mut [u64], StageCells { finished, ranks, out }: StageCells) {
        let (fold, vectors, finished, first) = (self.fold, self.vectors, cells_of(finished), ranks.start);
        let (replay, out) = (out.is_none(), out.map_or(&mut [][..], cast_slice_mut));
        order.each_share_with(ranks, (cast_slice_mut(lines), out), |share, lines, out| {
            self.scratch.lend(|scratch| {
                let (out, reading) = ((!replay).then_some((out, first)), Reading::Lines);
                order.walk(
                    share,
                    replay,
                    &mut Visitor { fold, vectors, lines, finished, out, reading, scratch },
                );
            });
        });
    }
}

/// One thread's memory for the positions in hand. The first two lists have a spare block at the end.
struct Scratch<F: Fold> {
    /// For each position, the children seen so far.
    summaries: Vec<F::Part>,
    cells: Vec<F::Cell>,
    /// The summaries of each piece of a sheet.
    pieces: Vec<[F::Part; VECTOR]>,
    slots: Slots<F>,
}

impl<F: Fold> Default for Scratch<F> {
    fn default() -> Self {
        Self { summaries: Vec::new(), cells: Vec::new(), pieces: Vec::new(), slots: Slots::default() }
    }
}

struct Visitor<'a, F: Fold> {
    fold: F,
    vectors: Vectors,
    lines: &'a [Cell<F::Part>],
    finished: &'a [F::Cell],
    /// The stage's cells and their first rank, unless the stage is replayed.
    out: Option<(&'a [Cell<F::Cell>], u64)>,
    reading: Reading,
    scratch: &'a mut Scratch<F>,
}

impl<'a, F: Fold> Visitor<'a, F> {
    /// The summaries of a run of lines.
    #[inline(always)]
    fn lines(&self, line: u64, length: usize) -> &'a [Cell<F::Part>] {
        self.lines.run(line * self.fold.width() as u64, length * self.fold.width())
    }

    /// Takes in the children that `length` positions from `at` have on the lines from `line`.
    #[inline(always)]
    fn read_run(&mut self, line: u64, at: usize, length: usize) {
        let width = self.fold.width();
        let lines = self.lines;
        let summaries = shared(&mut self.scratch.summaries[at * width..][..length * width]);
        match self.reading {
            Reading::Lines => F::join_run(summaries, lines.run(line * width as u64, length * width)),
            Reading::Table { .. } => self.fold.add_run(summaries, self.finished.run(line, length)),
            Reading::Replay => {}
        }
    }

    /// Adds those positions' cells to their lines.
    #[inline(always)]
    fn write_run(&self, line: u64, at: usize, length: usize) {
        self.fold.add_run(self.lines(line, length), &self.scratch.cells[at..][..length]);
    }

    /// Solves the position numbered `at`, which has `total` counters, from its `lines`.
    #[inline(always)]
    fn solve_position(&mut self, at: usize, total: u32, lines: impl Iterator<Item = u64> + Clone) {
        let (fold, width, all) = (self.fold, self.fold.width(), self.lines);
        let Scratch { summaries, cells, .. } = &mut *self.scratch;
        let summary = &mut summaries[at * width..][..width];
        match self.reading {
            Reading::Table { .. } => {
                lines.clone().for_each(|line| fold.add(shared(summary), 0, self.finished[line as usize]))
            }
            Reading::Lines => summary.iter_mut().enumerate().for_each(|(place, part)| {
                *part = lines
                    .clone()
                    .fold(*part, |part, line| F::join(part, all[line as usize * width + place].get()));
            }),
            Reading::Replay => {}
        }
        if let Reading::Lines | Reading::Table { last: true } = self.reading {
            cells[at] = fold.conclude(summary, total);
        }
        if let Reading::Lines | Reading::Replay = self.reading {
            lines.for_each(|line| fold.add(all, line as usize, cells[at]));
        }
    }

    /// Takes in the children that a sheet has in the finished cells, where a summary is one number. Whole vectors are
    /// read, past the ends of the pieces, and the rest of each vector is dropped.
    #[inline(always)]
    fn read_sheet(&mut self, sheet: Sheet, last: bool) {
        let (fold, finished, Scratch { summaries, cells, pieces, .. }) =
            (self.fold, self.finished, &mut *self.scratch);
        pieces.clear();
        pieces.resize(sheet.pieces.len(), [F::NONE; VECTOR]);
        for (first, column) in sheet.columns() {
            for (best, offset) in pieces.iter_mut().zip(column) {
                let children = &finished[(first + offset) as usize..];
                match children.first_chunk::<VECTOR>() {
                    Some(&children) => {
                        // Copies of a known length, which the compiler keeps in vectors.
                        let mut seen = [F::NONE; VECTOR];
                        for lane in 0..VECTOR {
                            seen[lane] = fold.of(children[lane]).1;
                        }
                        *best = F::join_lanes(*best, seen);
                    }
                    None => fold.add_each(best, children.iter().copied()),
                }
            }
        }
        for (piece, best) in sheet.pieces.iter().zip(&*pieces) {
            let (at, length) = (sheet.at + usize::from(piece.at), usize::from(piece.length));
            let summaries = &mut summaries[at..][..VECTOR];
            if last {
                // What this puts past the piece's end is replaced by the later pieces.
                let (mut concluded, total) = ([F::Cell::default(); VECTOR], sheet.total + piece.extra);
                for lane in 0..VECTOR {
                    concluded[lane] =
                        fold.conclude(&[F::join(summaries[lane], best[lane])], total + lane as u32);
                }
                cells[at..][..VECTOR].copy_from_slice(&concluded);
            } else {
                F::join_each(&mut summaries[..length], best.iter().copied());
            }
        }
    }

    #[inline(always)]
    fn long_row(&mut self, row: &Row) {
        let (fold, own) = (self.fold, row.own.map(|own| self.lines(own, 1)));
        for line in row.lines {
            self.read_run(line + row.skip, row.at, row.length);
        }
        let (summaries, cells) =
            (&mut self.scratch.summaries[row.at * fold.width()..], &mut self.scratch.cells[row.at..]);
        match (self.reading, own) {
            (Reading::Replay, Some(own)) => {
                cells[..row.length].iter().for_each(|&cell| fold.add(own, 0, cell))
            }
            (Reading::Replay | Reading::Table { last: false }, _) => {}
            _ => fold.conclude_row(summaries, cells, (row.length, row.total), own),
        }
        if let Reading::Lines | Reading::Replay = self.reading {
            for line in row.lines {
                self.write_run(line + row.skip, row.at, row.length);
            }
        }
    }
}

impl<F: Fold> Visit for Visitor<'_, F> {
    fn longest_piece(&self) -> usize {
        VECTOR
    }

    fn enter(&mut self, lines: &[u64], skip: u64, at: usize, length: usize) {
        self.vectors.run_on::<F::Cell, _>(
            #[inline(always)]
            |_| {
                for line in lines {
                    self.read_run(line + skip, at, length);
                }
            },
        );
    }

    fn leave(&mut self, lines: &[u64], skip: u64, at: usize, length: usize) {
        if let Reading::Lines | Reading::Replay = self.reading {
            self.vectors.run_on::<F::Cell, _>(
                #[inline(always)]
                |_| {
                    for line in lines {
                        self.write_run(line + skip, at, length);
                    }
                },
            );
        }
    }

    fn row(&mut self, row: &Row) {
        if row.length > SHORT_ROW {
            return self.vectors.run_on::<F::Cell, _>(
                #[inline(always)]
                |_| self.long_row(row),
            );
        }
        for offset in 0..row.length {
            let lines = row.lines.iter().map(|line| line + row.skip + offset as u64).chain(row.own);
            self.solve_position(row.at + offset, row.total + offset as u32, lines);
        }
    }

    fn sheet(&mut self, sheet: Sheet) {
        match self.reading {
            Reading::Table { last } if size_of::<F::Part>() <= 4 => self.vectors.run_on::<F::Cell, _>(
                #[inline(always)]
                |_| self.read_sheet(sheet, last),
            ),
            _ => sheet.each_row(|row| self.row(row)),
        }
    }

    fn sheet_of_heaps(&mut self, sheet: Sheet, own: &OwnLines) {
        if self.reading == Reading::Lines {
            sheet.each_fixed_run(|line, at, length| self.read_run(line, at, length));
            let Scratch { summaries, cells, slots, .. } = &mut *self.scratch;
            let known = (&summaries[sheet.at..], &self.lines[sheet.stem as usize..]);
            if !own.conclude((self.fold, self.vectors, sheet.total), known, slots, &mut cells[sheet.at..]) {
                for at in 0..own.positions() {
                    let lines = own.of(at).map(|offset| sheet.stem + offset);
                    self.solve_position(sheet.at + at, sheet.total + own.extra(at), lines);
                }
            }
        }
        sheet.each_fixed_run(|line, at, length| self.write_run(line, at, length));
    }
}

impl<F: Fold> Solve for Visitor<'_, F> {
    fn capacity(&self) -> u64 {
        (SUMMARY_BYTES / size_of::<F::Part>() / self.fold.width()).max(1) as u64
    }

    fn begin(&mut self, ranks: &Range<u64>) -> u64 {
        let (length, Scratch { summaries, cells, .. }) =
            ((ranks.end - ranks.start) as usize, &mut *self.scratch);
        summaries.clear();
        summaries.resize(length * self.fold.width() + BLOCK, F::NONE);
        cells.resize(cells.len().max(length + BLOCK), F::Cell::default());
        if self.out.is_none() {
            cells[..length].copy_from_slice(self.finished.run(ranks.start, length));
        }
        ranks.start
    }

    fn read(&mut self, reading: Reading) {
        self.reading = reading;
    }

    fn end(&mut self, ranks: &Range<u64>) {
        if let Some((out, first)) = self.out {
            copy(out.run(ranks.start - first, (ranks.end - ranks.start) as usize), &self.scratch.cells);
        }
    }
}
