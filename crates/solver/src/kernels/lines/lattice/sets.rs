//! Grundy values. Each line keeps the set of the values on that line:
//!
//! ```text
//! grundy(p) = the least number that is in no set of p's lines, and that no other child has
//! ```
//!
//! A set has a bit for each value, and before those an *index* with a bit for each word that is full.
//! Values on a line come in long stretches, so the search skips nearly all words.

use std::cell::Cell;

use heapbase_core::value::Encoding;

use super::cells::Solved;
use super::children::{Children, Failed, Run};
use super::digits::Lattice;
use super::methods::Methods;
use super::sweep::{Row, Tally};

const PIECE_WORDS: usize = 1 << 18;

/// The words of one set.
#[derive(Clone, Copy)]
pub struct SetLayout {
    index: usize,
    bits: usize,
}

impl SetLayout {
    /// A Grundy value is at most one more than the total.
    pub fn new(lattice: &Lattice) -> Self {
        let bits = (lattice.largest_total() as usize + 3).div_ceil(64);
        Self { index: bits.div_ceil(64), bits }
    }

    pub fn words(self) -> usize {
        self.index + self.bits
    }

    /// The most positions in a piece.
    pub fn capacity(self) -> usize {
        (PIECE_WORDS / self.bits).clamp(1, 1024)
    }
}

pub struct SetTally<'a> {
    methods: &'a Methods,
    solved: Solved<'a, u32>,
    /// The value of a position with no move.
    terminal: u32,
    lines: &'a [Cell<u64>],
    layout: SetLayout,
    /// For each position in the piece, the values of the children that no line keeps.
    found: Vec<u64>,
    /// How many words of those sets may not be empty.
    used: usize,
    /// The values of the row, and of what comes before the row, by x.
    values: Vec<u32>,
    /// Where each lane's set is for the position in hand, and the same for those that give moves.
    sets: Vec<usize>,
    open: Vec<usize>,
    digits: Vec<u32>,
}

impl<'a> SetTally<'a> {
    pub fn new(
        methods: &'a Methods,
        encoding: Encoding,
        solved: Solved<'a, u32>,
        lines: &'a [Cell<u64>],
    ) -> Self {
        let (layout, lanes) = (SetLayout::new(&methods.lattice), methods.lanes.all.len());
        Self {
            methods,
            solved,
            terminal: encoding.terminal(0),
            lines,
            layout,
            found: vec![0; if methods.reads_cells() { layout.capacity() * layout.bits } else { 0 }],
            used: 0,
            values: vec![0; methods.lattice.caps[0] as usize + 1],
            sets: vec![0; lanes],
            open: vec![0; lanes],
            digits: Vec::new(),
        }
    }

    #[inline(always)]
    fn note(&mut self, at: usize, value: u32) {
        let word = value as usize / 64;
        self.found[at * self.layout.bits + word] |= 1 << (value % 64);
        self.used = self.used.max(word + 1);
    }

    /// Notes the children in the row itself, and those that only the interpreter finds.
    #[inline(always)]
    fn note_others(&mut self, row: &Row, at: usize, children: &mut Children) -> Result<(), Failed> {
        let x = row.xs.start + at as u32;
        for &left in self.methods.listed.lefts(x) {
            self.note(row.at + at, self.values[left as usize]);
        }
        for &take in row.takes.iter().take_while(|&&take| take <= x) {
            self.note(row.at + at, self.values[(x - take) as usize]);
        }
        if !self.methods.singles.is_empty() {
            self.digits[0] = x;
            children
                .singles(&self.digits)?
                .iter()
                .for_each(|&rank| self.note(row.at + at, self.solved.cell(rank)));
        }
        Ok(())
    }

    /// Finds the sets of a position in the row. Gives how many of them give moves.
    #[inline(always)]
    fn find_sets(&mut self, row: &Row, at: usize) -> usize {
        let (x, words, mut open) = (row.xs.start + at as u32, self.layout.words(), 0);
        for (number, (lane, base)) in self.methods.lanes.all.iter().zip(row.bases).enumerate() {
            let set = base.wrapping_add(lane.stride.offset(x)) as usize * words;
            (self.sets[number], self.open[open]) = (set, set);
            open += usize::from(row.guards.applies_at(number, at));
        }
        open
    }

    /// The Grundy value, from what was found and from the sets at `open`.
    #[inline(always)]
    fn least_missing(&self, found: &[u64], open: &[usize]) -> u32 {
        let union = |word: usize| open.iter().fold(0, |union, &set| union | self.lines[set + word].get());
        let values = |word: usize| union(self.layout.index + word) | found.get(word).copied().unwrap_or(0);
        let (last, mut part) = (self.terminal, 0);
        // The sets have room for the answer, so the search ends within them.
        loop {
            let mut unsure = !union(part);
            while unsure != 0 {
                let word = 64 * part + unsure.trailing_zeros() as usize;
                match values(word) {
                    u64::MAX => unsure &= unsure - 1,
                    0 if word == 0 && last != 0 && (1..self.layout.bits).all(|word| values(word) == 0) => {
                        return last;
                    }
                    values => return 64 * word as u32 + values.trailing_ones(),
                }
            }
            part += 1;
        }
    }

    #[inline(always)]
    fn add(&self, set: usize, word: usize, values: u64) {
        let bits = &self.lines[set + self.layout.index + word];
        bits.set(bits.get() | values);
        if bits.get() == u64::MAX {
            let index = &self.lines[set + word / 64];
            index.set(index.get() | 1 << (word % 64));
        }
    }

    /// Empties a set that has values only in its first `words`.
    #[inline(never)]
    fn clear(&self, set: usize, words: usize) {
        self.lines[set..][..self.layout.index + words].iter().for_each(|word| word.set(0));
    }

    /// Adds a position to its lines. A lane is changed after the lanes that it feeds.
    #[inline(always)]
    fn write(&self, row: &Row, value: u32, total: u32) {
        let (lanes, words) =
            (|| self.methods.lanes.all.iter().zip(&self.sets), (total as usize + 2).div_ceil(64));
        for depth in (2..self.methods.depth + 1).rev() {
            for (lane, &set) in lanes().filter(|(lane, _)| lane.depth == depth) {
                if !lane.repeats {
                    self.clear(set, words);
                }
                let input = &self.lines[self.sets[lane.input.unwrap_or(0)] + self.layout.index..][..words];
                input.iter().enumerate().for_each(|(word, values)| self.add(set, word, values.get()));
            }
        }
        for ((lane, &set), &lands) in lanes().zip(row.lands).filter(|((lane, _), _)| lane.depth == 1) {
            if !lane.repeats {
                self.clear(set, words);
            }
            self.add(set, value as usize / 64, u64::from(lands) << (value % 64));
        }
    }
}

impl Tally for SetTally<'_> {
    fn capacity(&self) -> usize {
        self.layout.capacity()
    }

    fn begin(&mut self, _: usize) {
        self.used = 0;
    }

    #[inline(always)]
    fn see(&mut self, run: Run) {
        for (at, rank) in (run.at..run.at + run.length).zip(run.rank..) {
            self.note(at, self.solved.cell(rank));
        }
    }

    fn recall(&mut self, run: Run) {
        let values = self.values[run.at..][..run.length].iter_mut();
        values.zip(run.rank..).for_each(|(value, rank)| *value = self.solved.cell(rank));
    }

    #[inline(always)]
    fn solve(&mut self, row: &Row, mut children: Option<&mut Children>) -> Result<(), Failed> {
        let (others, reads_cells) = (row.digits[1..].iter().sum::<u32>(), self.methods.reads_cells());
        self.digits.clear();
        self.digits.extend(row.digits);
        for (at, x) in row.xs.clone().enumerate() {
            let open = self.find_sets(row, at);
            if let Some(children) = &mut children {
                let mut found = 0..0;
                if reads_cells {
                    self.note_others(row, at, children)?;
                    found.start = (row.at + at) * self.layout.bits;
                    found.end = found.start + self.used;
                }
                self.values[x as usize] = self.least_missing(&self.found[found.clone()], &self.open[..open]);
                self.solved.in_stage(row.rank + at as u64, 1)[0].set(self.values[x as usize]);
                match &mut self.found[found] {
                    [] => {}
                    [only] => *only = 0,
                    words => words.fill(0),
                }
            }
            self.write(row, self.values[x as usize], others + x);
        }
        Ok(())
    }
}
