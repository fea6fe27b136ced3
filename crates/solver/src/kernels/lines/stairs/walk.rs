//! Where the lines of a staircase's positions lie.
//!
//! A *block* fixes all piles but the k largest, and a *row* all but the largest. Each fixed pile gives
//! the block one *line* for each position, named by a smaller position, its *key*:
//!
//! ```text
//! position      7 5 | 4 2
//! heaps         7 5 | 2       without the pile
//! a row         7 5 | 3 1     with some amount less in the pile and in all after it
//! ```
//!
//! The keys have the same k largest piles, so they are a block as well, which is walked in step.
//! Unless the total cuts the position's block short, the two have one shape, and the lines are one
//! run. If the total does, the lines are handed down to the smaller blocks, and along a row they are always a run.
//!
//! The *stem* is the key of the block's first position for its largest pile. New lines branch from the stem.

use std::ops::Range;

use heapbase_core::domain::{Staircase, greatest};

use super::patterns::{BlockShape, FreeLines, Patterns, Recording};
use super::visit::{Recorder, Row, Sheet, Visit};

/// No pattern has more free piles, since each takes a column.
const MAX_FREE: usize = 32;

/// The moves whose lines are walked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moves {
    OneHeap,
    /// `amount` from some last piles, of `piles` whose last is `last`. The lines of pile m come
    /// m times `stride` after their keys' ranks.
    LastPiles {
        piles: usize,
        last: u32,
        amount: u32,
        stride: u64,
    },
}

#[derive(Clone, Copy)]
struct Block {
    free: usize,
    /// The least that a free pile holds.
    low: u32,
    /// The counters in the fixed piles.
    used: u32,
    start: u64,
    stem: u64,
}

/// What all the walks of one staircase share.
pub struct WalkTables<'a> {
    pub stairs: &'a Staircase,
    /// For each k, the most counters in the other piles that leave the k largest free to reach their caps.
    roomy: Vec<i64>,
    /// Whether a cap is below what the total alone allows.
    is_capped: bool,
    /// The most positions in a pattern.
    small: u16,
    /// One thread's patterns are forgotten when they take more than this.
    pattern_bytes: usize,
}

impl<'a> WalkTables<'a> {
    pub fn new(stairs: &'a Staircase, small: u16, pattern_bytes: usize) -> Self {
        let (caps, mut roomy) = (stairs.caps(), vec![stairs.total().map_or(i64::MAX, i64::from)]);
        caps.iter().enumerate().for_each(|(k, &cap)| roomy.push(roomy[k] - i64::from(cap)));
        let is_capped =
            stairs.total().is_none_or(|total| caps.iter().zip(1..).any(|(&cap, k)| cap < total / k));
        Self { stairs, roomy, is_capped, small, pattern_bytes }
    }
}

/// Walks ranges of one staircase.
pub struct Walk<'a> {
    stairs: &'a Staircase,
    tables: &'a WalkTables<'a>,
    /// None in a walk that records a pattern.
    patterns: Option<&'a mut Patterns>,
    moves: Moves,
    ranks: Range<u64>,
    origin: u64,
    /// A stack of lines: each one's number for the first position of the block in hand,
    lines: Vec<u64>,
    /// and how many counters fewer its key has.
    fewer: Vec<u32>,
}

impl<'a> Walk<'a> {
    pub fn new(tables: &'a WalkTables, patterns: Option<&'a mut Patterns>) -> Self {
        let (stairs, moves, ranks) = (tables.stairs, Moves::OneHeap, 0..u64::MAX);
        Self { stairs, tables, patterns, moves, ranks, origin: 0, lines: Vec::new(), fewer: Vec::new() }
    }

    pub fn run(&mut self, moves: Moves, ranks: Range<u64>, origin: u64, visit: &mut dyn Visit) {
        (self.moves, self.ranks, self.origin) = (moves, ranks, origin);
        let block = match moves {
            Moves::OneHeap => Block { free: self.stairs.caps().len(), low: 0, used: 0, start: 0, stem: 0 },
            Moves::LastPiles { piles, last, amount, .. } => {
                let [start, stem] = [last, last - amount].map(|last| self.passed(piles, 0, last, 0));
                Block { free: piles - 1, low: last, used: last, start, stem }
            }
        };
        if block.free > 1 {
            self.block(block, 0, visit)
        } else {
            self.row(block, 0, visit)
        }
        self.truncate(0);
    }

    /// The positions of a block before its last free pile has risen from `low` to `high`.
    #[inline(always)]
    fn passed(&self, free: usize, low: u32, high: u32, used: u32) -> u64 {
        if high == low + 1 {
            self.stairs.ways(free - 1, low, used + low)
        } else {
            self.stairs.ways(free, low, used) - self.stairs.ways(free, high, used)
        }
    }

    #[inline(always)]
    fn push(&mut self, line: u64, fewer: u32) {
        self.lines.push(line);
        self.fewer.push(fewer);
    }

    #[inline(always)]
    fn truncate(&mut self, length: usize) {
        self.lines.truncate(length);
        self.fewer.truncate(length);
    }

    /// Walks a block of several free piles, whose lines are the stack's from `from`. They are used up.
    fn block(&mut self, mut block: Block, mut from: usize, visit: &mut dyn Visit) {
        let Block { free, low, used, start, stem } = block;
        let whole_end = start + self.stairs.ways(free, low, used);
        let end = whole_end.min(self.ranks.end);
        match self.moves {
            Moves::OneHeap if free == self.stairs.caps().len() => {}
            // A sheet reads its own lines position by position, so an own line may be entered as a fixed line too.
            Moves::OneHeap if self.is_small(block, whole_end) => self.push(stem, low),
            // While the next pile equals the last fixed one, the two have the same lines.
            Moves::OneHeap => {
                if start + self.passed(free, low, low + 1, used) > self.ranks.start {
                    self.descend(block, from, visit);
                }
                self.push(stem, low);
                self.raise(&mut block, low + 1, from);
            }
            Moves::LastPiles { piles, amount, stride, .. } => {
                let fewer = amount * (piles - free) as u32;
                self.push(
                    stem + self.passed(free, low - amount, low, used - fewer) + free as u64 * stride,
                    fewer,
                );
            }
        }
        if block.start >= end {
            return;
        }

        let first = block.start.max(self.ranks.start);
        let (skip, at, length) =
            (first - block.start, (first - self.origin) as usize, (end - first) as usize);
        let has_long_rows = self.stairs.ways(1, block.low, used) > visit.longest_entered_row();
        let enters = self.patterns.is_some()
            && self.is_roomy(block)
            && !(has_long_rows && self.moves == Moves::OneHeap);
        let entered = from..if enters { self.lines.len() } else { from };
        visit.enter(&self.lines[entered.clone()], skip, at, length);
        from = entered.end;

        if skip > 0 {
            let is_before = |low| whole_end - self.stairs.ways(free, low, used) <= first;
            let low = greatest(block.low, self.stairs.caps()[free - 1], is_before);
            self.raise(&mut block, low, from);
        }
        self.parts(block, whole_end, from, visit);
        visit.leave(&self.lines[entered], skip, at, length);
    }

    /// Whether the total leaves a block its whole shape.
    #[inline(always)]
    fn is_roomy(&self, block: Block) -> bool {
        i64::from(block.used) <= self.tables.roomy[block.free]
    }

    /// Whether a block that ends at `end` goes by its pattern.
    #[inline(always)]
    fn is_small(&self, block: Block, end: u64) -> bool {
        let is_within = self.ranks.start <= block.start && end <= self.ranks.end;
        end - block.start <= self.tables.small.into()
            && block.free <= MAX_FREE
            && is_within
            && self.patterns.is_some()
    }

    /// Walks a block that ends at `end`, for each size of its last free pile in turn.
    #[inline(always)]
    fn parts(&mut self, mut block: Block, end: u64, from: usize, visit: &mut dyn Visit) {
        while block.start < end.min(self.ranks.end) {
            if self.is_small(block, end) {
                return self.sheet(block, from, visit);
            }
            self.descend(block, from, visit);
            let next = block.low + 1;
            self.raise(&mut block, next, from);
        }
    }

    /// Visits a small block by its pattern, after recording whatever the pattern lacks.
    fn sheet(&mut self, block: Block, from: usize, visit: &mut dyn Visit) {
        let (Block { free, low, used, start, stem }, roomy) = (block, self.is_roomy(block));
        let total = used + free as u32 * low;
        let slack = self.stairs.total().filter(|_| !roomy).map(|most| most - total);
        let shape = BlockShape { free, low: (roomy || self.tables.is_capped).then_some(low), slack };
        // Where there is room, a key's block has the same shape whatever it lacks.
        let matters = |fewer: u32| if roomy { 0 } else { fewer };
        let moves = match self.moves {
            Moves::OneHeap => [low.into(), 0, 0],
            Moves::LastPiles { piles, amount, stride, .. } => {
                [amount.into(), matters(piles as u32).into(), stride]
            }
        };
        let Some(patterns) = &mut self.patterns else { return };
        if patterns.bytes > self.tables.pattern_bytes {
            **patterns = Patterns::default();
        }
        let (pattern, fewer) = (
            patterns.known.entry(shape).or_default(),
            self.fewer[from..].iter().map(|&fewer| matters(fewer)),
        );
        let lacking: Vec<u32> = fewer.clone().filter(|&fewer| pattern.fixed(fewer).is_empty()).collect();
        if !lacking.is_empty() || pattern.free(moves).is_none() {
            let mut walk = Walk {
                moves: self.moves,
                lines: vec![0; lacking.len()],
                fewer: lacking.clone(),
                ..Walk::new(self.tables, None)
            };
            let width = lacking.len() + free - usize::from(matches!(self.moves, Moves::OneHeap));
            let mut recorder =
                Recorder { recording: Recording::default(), total, width, piece: visit.longest_piece() };
            walk.parts(
                Block { start: 0, stem: 0, ..block },
                self.stairs.ways(free, low, used),
                0,
                &mut recorder,
            );
            let compile = |pieces: &[_], columns: Vec<u64>| match self.moves {
                Moves::OneHeap => FreeLines::of_heaps(pieces, &columns),
                Moves::LastPiles { .. } => FreeLines::Columns(visit.compile(pieces, columns).into()),
            };
            patterns.bytes += pattern.learn(recorder.recording, &lacking, moves, compile);
        }
        let fixed = self.lines[from..].iter().zip(fewer).map(|(&line, fewer)| (line, pattern.fixed(fewer)));
        let fixed = &Vec::from_iter(fixed);
        let sheet = Sheet {
            at: (start - self.origin) as usize,
            total,
            pieces: &pattern.pieces,
            fixed,
            free: &[],
            stem,
        };
        match pattern.free(moves) {
            Some(FreeLines::Columns(free)) => visit.sheet(Sheet { free, ..sheet }),
            Some(FreeLines::Heaps(own)) => visit.sheet_of_heaps(sheet, own),
            None => unreachable!("the pattern has just learnt these moves"),
        }
    }

    /// Walks the part of a block in which its last free pile is `low`.
    #[inline(always)]
    fn descend(&mut self, block: Block, from: usize, visit: &mut dyn Visit) {
        let (part, top) =
            (Block { free: block.free - 1, used: block.used + block.low, ..block }, self.lines.len());
        if part.free == 1 {
            return self.row(part, from, visit);
        }
        self.lines.extend_from_within(from..);
        self.fewer.extend_from_within(from..);
        self.block(part, top, visit);
        self.truncate(top);
    }

    /// Leaves of a block the part in which no free pile is below `high`.
    #[inline(always)]
    fn raise(&mut self, block: &mut Block, high: u32, from: usize) {
        let Block { free, low, used, .. } = *block;
        block.low = high;
        block.start += self.passed(free, low, high, used);
        block.stem += match self.moves {
            Moves::OneHeap => self.passed(free - 1, low, high, used),
            Moves::LastPiles { piles, amount, .. } => {
                self.passed(free, low - amount, high - amount, used - amount * (piles - free) as u32)
            }
        };
        if free == 2 && high == low + 1 {
            // Each key's row is longer than the position's by its fewer counters, up to the cap.
            let (cap, room) =
                (self.stairs.caps()[0], self.stairs.total().unwrap_or(0).saturating_sub(used + low));
            for (line, &fewer) in self.lines[from..].iter_mut().zip(&self.fewer[from..]) {
                *line += u64::from(
                    if self.stairs.total().is_some() { cap.min(room + fewer) } else { cap } + 1 - low,
                );
            }
        } else {
            for i in from..self.lines.len() {
                self.lines[i] += self.passed(free, low, high, used - self.fewer[i]);
            }
        }
    }

    /// Visits a block of at most one free pile.
    #[inline(always)]
    fn row(&mut self, Block { free, low, used, start, stem }: Block, from: usize, visit: &mut dyn Visit) {
        let (top, mut own) = (self.lines.len(), None);
        match self.moves {
            Moves::OneHeap => {
                own = Some(stem);
                if self.stairs.caps().len() > 1 {
                    self.lines.push(stem);
                }
            }
            Moves::LastPiles { amount, stride, .. } => {
                self.lines.push(stem);
                if free == 1 {
                    self.lines.push(stem + u64::from(amount) + stride);
                }
            }
        }
        let first = start.max(self.ranks.start);
        let (skip, end) = (first - start, self.ranks.end.min(start + self.stairs.ways(free, low, used)));
        let (at, length) = ((first - self.origin) as usize, (end - first) as usize);
        let total = used + free as u32 * low + skip as u32;
        visit.row(&Row { at, length, total, lines: &self.lines[from..], skip, own });
        self.lines.truncate(top);
    }
}
