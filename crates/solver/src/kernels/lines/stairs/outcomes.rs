//! Outcomes, from one bit for each line: whether it holds a loss yet.
//!
//! ```text
//! loss(p) = no line of p holds a loss
//! ```
//!
//! Lines are read a word at a time, and only a loss writes to them.
//!
//! A position of Waldo Nim that ends in two piles of 1 has as children the position without the last,
//! and all of that position's children. One of these is lost, so the position is left a win without a look. Up to a
//! total, that is most of the table.

use std::ops::Range;

use super::kernel::{Lines, StageCells};
use super::order::{Reading, Solve, SolveOrder, Tier};
use super::own_lines::OwnLines;
use super::patterns::Piece;
use super::visit::{Row, Sheet, Visit};
use crate::host::Workers;
use crate::kernels::bits::{Flags, Losses, Marks, SHORT, Wins, low_bits, ones, short_at, word_at};
use crate::simd::atomic_words;

/// The most positions that a thread has in hand.
const CAPACITY: u64 = 1 << 16;
/// The words of lines that a thread seeds at a time.
const SHARE_WORDS: usize = 1 << 16;

pub struct Outcomes;

impl Lines for Outcomes {
    /// New memory is clear already.
    fn clear(&self, _: Workers, _: &mut [u64]) {}

    fn seed(&self, workers: Workers, lines: &mut [u64], finished: &[u8], tier: &Tier) {
        for set in lines.chunks_mut(tier.stride() as usize / 64).take(tier.piles) {
            workers.each(set.chunks_mut(SHARE_WORDS).enumerate(), |(share, words)| {
                let ranks = (64 * (share * SHARE_WORDS) as u64..).step_by(64);
                words.iter_mut().zip(ranks).for_each(|(word, rank)| *word = !word_at(finished, rank));
            });
        }
    }

    fn run(&self, order: &SolveOrder, lines: &mut [u64], StageCells { finished, ranks, out }: StageCells) {
        let (lines, wins) = (Flags(atomic_words(lines)), out.map(|out| Wins::new(&ranks, out)));
        order.each_share(order.past_double_ones(ranks), &|share| {
            let (won, lost) = (Marks::default(), Marks::default());
            let mut visitor =
                Visitor { lines, finished, wins, reading: Reading::Lines, won, lost, open: Vec::new() };
            order.walk(share, wins.is_none(), &mut visitor);
        });
    }
}

struct Visitor<'a> {
    lines: Flags<'a>,
    finished: &'a [u8],
    wins: Option<Wins<'a>>,
    reading: Reading,
    /// The positions in hand that are known to have a lost child, and those known to be lost.
    won: Marks,
    lost: Marks,
    /// For each piece of a sheet, the positions with no lost child there.
    open: Vec<u64>,
}

impl Visitor<'_> {
    /// Takes in which of up to 64 positions from `at` have no lost child in this walk.
    #[inline(always)]
    fn settle(&mut self, at: usize, length: usize, open: u64, last: bool) {
        if last {
            self.lost.set_word(at, open & !self.won.word_at(at) & low_bits(length as u64));
        } else {
            self.won.set_word(at, !open & low_bits(length as u64));
        }
    }

    /// Solves a row from the finished cells, or takes in some of its children there.
    #[inline(always)]
    fn read_table(&mut self, row: &Row, last: bool) {
        for done in (0..row.length).step_by(SHORT) {
            let (at, skip) = (row.at + done, row.skip + done as u64);
            let open =
                row.lines.iter().fold(u64::MAX, |all, line| all & short_at(self.finished, line + skip));
            self.settle(at, SHORT.min(row.length - done), open, last);
        }
    }

    /// Solves a row from its lines.
    #[inline(always)]
    fn read_lines(&mut self, row: &Row) {
        if row.own.is_some_and(|own| self.lines.get(own)) {
            return;
        }
        for done in (0..row.length).step_by(64) {
            let (at, skip) = (row.at + done, row.skip + done as u64);
            let won = row
                .lines
                .iter()
                .fold(self.won.word_at(at), |any, line| any | self.lines.word_at(line + skip));
            for bit in ones(!won & low_bits((row.length - done) as u64)) {
                self.lost.set(at + bit as usize);
                self.record(row, done as u64 + bit);
                if row.own.is_some() {
                    return;
                }
            }
        }
    }

    /// Tells a row's lines of the loss at `offset`.
    #[inline(always)]
    fn record(&self, row: &Row, offset: u64) {
        row.lines
            .iter()
            .map(|line| line + row.skip + offset)
            .chain(row.own)
            .for_each(|line| self.lines.set(line));
    }

    #[inline(always)]
    fn read_run(&mut self, line: u64, at: usize, length: usize) {
        match self.reading {
            Reading::Lines => self.won.merge(at, length, self.lines, line),
            Reading::Table { .. } => self.won.merge(at, length, Losses(self.finished), line),
            Reading::Replay => {}
        }
    }
}

impl Visit for Visitor<'_> {
    fn longest_piece(&self) -> usize {
        SHORT
    }

    /// A row of heaps is read only up to its loss, and half of the rows are not read at all.
    fn longest_entered_row(&self) -> u64 {
        128
    }

    fn enter(&mut self, lines: &[u64], skip: u64, at: usize, length: usize) {
        lines.iter().for_each(|line| self.read_run(line + skip, at, length));
    }

    #[inline(always)]
    fn leave(&mut self, lines: &[u64], skip: u64, at: usize, length: usize) {
        if let (Reading::Lines | Reading::Replay, [_, ..]) = (self.reading, lines) {
            self.lost.each_set(at, length, |offset| {
                lines.iter().for_each(|line| self.lines.set(line + skip + offset))
            });
        }
    }

    /// The fixed heaps' lines rule out most positions, and only the others look at their own lines.
    fn sheet_of_heaps(&mut self, sheet: Sheet, own: &OwnLines) {
        if self.reading == Reading::Lines {
            sheet.each_fixed_run(|line, at, length| self.read_run(line, at, length));
            for done in (0..own.positions()).step_by(64) {
                let open = !self.won.word_at(sheet.at + done) & low_bits((own.positions() - done) as u64);
                for at in ones(open).map(|bit| done + bit as usize) {
                    let lines = own.of(at).map(|offset| sheet.stem + offset);
                    if !lines.clone().fold(false, |any, line| any | self.lines.get(line)) {
                        lines.for_each(|line| self.lines.set(line));
                        self.lost.set(sheet.at + at);
                    }
                }
            }
        }
        sheet.each_fixed_run(|line, at, length| self.leave(&[line], 0, at, length));
    }

    fn row(&mut self, row: &Row) {
        match self.reading {
            Reading::Table { last } => self.read_table(row, last),
            Reading::Lines => self.read_lines(row),
            Reading::Replay => self.lost.each_set(row.at, row.length, |offset| self.record(row, offset)),
        }
    }

    /// For each [`SHORT`] positions, a count of terms. A term is one load: how far it is from them
    /// to some children, counted from `SHORT` before the stem, and which of the positions have one there.
    fn compile(&self, pieces: &[Piece], columns: Vec<u64>) -> Vec<u64> {
        let Reading::Table { .. } = self.reading else { return columns };
        let mut terms = Vec::with_capacity(columns.len());
        for (piece, &offset) in columns.chunks(pieces.len()).flat_map(|column| pieces.iter().zip(column)) {
            let (word, skip) = (usize::from(piece.at) / SHORT, u64::from(piece.at) % SHORT as u64);
            let (shift, mask) = (offset + SHORT as u64 - skip, ((1u128 << piece.length) - 1) << skip);
            terms.push((word, shift, mask as u64 & low_bits(SHORT as u64)));
            if mask >> SHORT != 0 {
                terms.push((word + 1, shift + SHORT as u64, (mask >> SHORT) as u64));
            }
        }
        terms.sort_unstable();
        let mut compiled = Vec::new();
        for of_word in terms.chunk_by(|a, b| a.0 == b.0) {
            let loads = of_word.chunk_by(|a, b| a.1 == b.1);
            compiled.push(loads.clone().count() as u64);
            compiled
                .extend(loads.flat_map(|same| [same[0].1, same.iter().fold(0, |all, term| all | term.2)]));
        }
        compiled
    }

    fn sheet(&mut self, sheet: Sheet) {
        let Reading::Table { last } = self.reading else { return sheet.each_row(|row| self.row(row)) };
        let (finished, has_fixed) = (self.finished, !sheet.fixed.is_empty());
        let end = sheet.at + sheet.pieces.last().map_or(0, |piece| usize::from(piece.at + piece.length));
        let mut compiled = sheet.free;
        for at in (sheet.at..end).step_by(SHORT) {
            let terms;
            (terms, compiled) = compiled[1..].split_at(2 * compiled[0] as usize);
            let lost = |&[shift, mask]: &[u64; 2]| match (sheet.stem + shift).checked_sub(SHORT as u64) {
                Some(start) => mask & !short_at(finished, start),
                None => mask & !short_at(finished, 0) << (SHORT as u64 - sheet.stem - shift),
            };
            let won = terms.as_chunks().0.iter().fold(0, |any, term| any | lost(term));
            self.settle(at, SHORT.min(end - at), !won, last && !has_fixed);
        }
        if !has_fixed {
            return;
        }
        let open = &mut self.open;
        open.clear();
        open.extend(sheet.pieces.iter().map(|piece| (1 << piece.length) - 1));
        for &(first, column) in sheet.fixed {
            open.iter_mut()
                .zip(column)
                .for_each(|(open, offset)| *open &= short_at(finished, first + offset));
        }
        // The pieces are joined into whole words.
        let (mut at, mut word, mut filled) = (sheet.at, 0u128, 0);
        for (i, piece) in sheet.pieces.iter().enumerate() {
            word |= u128::from(self.open[i]) << (filled % 64);
            filled += usize::from(piece.length);
            if filled >= 64 {
                self.settle(at, 64, word as u64, last);
                (at, word, filled) = (at + 64, word >> 64, filled - 64);
            }
        }
        self.settle(at, filled, word as u64, last);
    }
}

impl Solve for Visitor<'_> {
    fn capacity(&self) -> u64 {
        CAPACITY
    }

    fn begin(&mut self, ranks: &Range<u64>) -> u64 {
        let (skip, length) = ((ranks.start % 64) as usize, (ranks.end - ranks.start) as usize);
        self.won.reset(skip + length);
        self.lost.reset(skip + length);
        if self.wins.is_none() {
            self.lost.merge(skip, length, Losses(self.finished), ranks.start);
        }
        ranks.start - skip as u64
    }

    fn read(&mut self, reading: Reading) {
        self.reading = reading;
    }

    fn end(&mut self, ranks: &Range<u64>) {
        if let Some(wins) = self.wins {
            let origin = ranks.start / 64 * 64;
            for (at, &word) in self.lost.words().iter().enumerate() {
                wins.mark_losses(origin + 64 * at as u64, word);
            }
        }
    }
}
