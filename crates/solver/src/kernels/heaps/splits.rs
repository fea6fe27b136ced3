//! The moves that leave two heaps.
//!
//! The splits of m counters have the values `g(a) ^ g(m - a)`. With the values kept backwards too,
//! both parts run forwards, and a vector *searches* many splits at once for one value. *Marking*
//! takes a step for each split, but serves all values. So each search that succeeds is followed by
//! about as much time of marking, and the next search starts where the marks end. Neighbouring heaps
//! need about as many marks, so a heap starts with most of the marks that the heaps before it took.
//!
//! Two things shorten the work: the [sparse space](super::sparse), and a period in the values so
//! far, under which the splits with a large smaller part repeat earlier ones.

use heapbase_core::game::{Period, TakeAndBreak};

use super::marks::Marks;
use super::sparse::Sparse;

/// The splits compared between two looks at the result.
const VECTOR: usize = 128;
/// A search turns from one take to the next after this many splits.
const TURN: usize = 4096;
/// A search that succeeds is followed by `SEARCH_MARKS` marks, and a further mark for each `SPLITS_PER_MARK` splits searched.
const SEARCH_MARKS: usize = 32;
const SPLITS_PER_MARK: usize = 8;
/// The sparse space is used while a take has this many splits for each rare heap.
const SPLITS_PER_RARE: usize = 4;

pub struct Splits {
    /// The low 16 bits of each value.
    forwards: Vec<u16>,
    /// The same, from the end.
    backwards: Vec<u16>,
    /// Whether those are the whole values. If not, nothing is marked.
    narrow: bool,
    sparse: Sparse,
    period: Option<Period>,
    /// The heap at which the mask and the period are next chosen.
    review: usize,
    /// A running mean of the splits that were marked for each take.
    usual_marks: usize,
    /// About how many steps all this has taken.
    pub effort: u64,

    // Of the heap in hand:
    /// For each take, the counters left and the end of the smaller parts.
    spans: Vec<(usize, usize)>,
    /// The least smaller part that is not marked.
    unmarked: usize,
    rare_marked: bool,
}

impl Splits {
    pub fn new(moves: &TakeAndBreak, height: u32) -> Self {
        Self {
            forwards: Vec::new(),
            backwards: vec![0; height as usize + 1],
            narrow: true,
            sparse: Sparse::new(&moves.split),
            period: None,
            review: 16,
            usual_marks: 0,
            effort: 0,
            spans: Vec::new(),
            unmarked: 1,
            rare_marked: false,
        }
    }

    /// Turns to the next heap, and marks its first splits, and the splits with a rare part if those are few.
    #[inline(always)]
    pub fn start(&mut self, moves: &TakeAndBreak, marks: &mut Marks) {
        let (heap, split_bound) = (self.forwards.len(), self.period.map_or(u32::MAX, Period::split_bound));
        self.spans.clear();
        let span = |(left, smaller): (u32, std::ops::RangeInclusive<u32>)| {
            (left as usize, split_bound.min(smaller.end() + 1) as usize)
        };
        self.spans.extend(moves.splits(heap as u32).map(span));
        self.unmarked = 1;
        self.mark(self.usual_marks * 3 / 4, marks);
        self.rare_marked = self.narrow && self.sparse.below(heap).len() * SPLITS_PER_RARE < self.longest();
        for &(left, _) in self.spans.iter().filter(|_| self.rare_marked) {
            let (others, mut rare) = (&self.backwards[self.mirrored(left)..], self.sparse.below(left));
            let mut mark = |rare: &[(u32, u16)]| {
                marks.add_each(rare, |&(part, value)| value ^ others[part as usize]);
            };
            if moves.unequal
                && let Ok(half) = rare.binary_search_by_key(&left, |&(part, _)| 2 * part as usize)
            {
                mark(&rare[..half]);
                rare = &rare[half + 1..];
            }
            mark(rare);
        }
    }

    /// Whether some split has `value`, which is not marked.
    #[inline(always)]
    pub fn has(&mut self, values: &[u32], value: u32, marks: &mut Marks) -> bool {
        if self.rare_marked && self.sparse.is_common(values.len(), value) {
            return false;
        }
        let mut from = self.unmarked;
        while from < self.longest() {
            for turn in 0..self.spans.len() {
                let (left, end) = self.spans[turn];
                if let Some(part) = self.search(values, left, from, end.min(from + TURN), value) {
                    self.mark(SEARCH_MARKS + (part - self.unmarked) / SPLITS_PER_MARK, marks);
                    return true;
                }
            }
            from += TURN;
        }
        false
    }

    /// About where the first split of `left` with `value` is, for smaller parts in `from..end`.
    #[inline(always)]
    fn search(&self, values: &[u32], left: usize, from: usize, end: usize, value: u32) -> Option<usize> {
        let (smaller, larger) = self.parts(left, from, end);
        let (smaller, larger) = (smaller.as_chunks::<VECTOR>().0, larger.as_chunks::<VECTOR>().0);
        let exactly =
            |from: usize, end: usize| (from..end).any(|part| values[part] ^ values[left - part] == value);
        for (i, (smaller, larger)) in smaller.iter().zip(larger).enumerate() {
            let mut least = u16::MAX;
            for lane in 0..VECTOR {
                least = least.min(smaller[lane] ^ larger[lane] ^ value as u16);
            }
            let part = from + i * VECTOR;
            if least == 0 && (self.narrow && value <= u16::MAX.into() || exactly(part, part + VECTOR)) {
                return Some(part);
            }
        }
        let part = from + smaller.len() * VECTOR;
        exactly(part, end).then_some(part)
    }

    /// Marks the next `count` splits of each take, in whole vectors.
    #[inline(always)]
    fn mark(&mut self, count: usize, marks: &mut Marks) {
        let count = count / 16 * 16;
        if self.narrow {
            for &(left, end) in &self.spans {
                let (smaller, larger) = self.parts(left, self.unmarked, end.min(self.unmarked + count));
                marks.add_xors(smaller, larger);
            }
            self.unmarked += count;
        }
    }

    /// The values of the smaller parts `from..end` of `left` counters, and of the larger.
    #[inline(always)]
    fn parts(&self, left: usize, from: usize, end: usize) -> (&[u16], &[u16]) {
        let from = from.min(end);
        (&self.forwards[from..end], &self.backwards[self.mirrored(left)..][from..end])
    }

    #[inline(always)]
    fn mirrored(&self, heap: usize) -> usize {
        self.backwards.len() - 1 - heap
    }

    #[inline(always)]
    fn longest(&self) -> usize {
        self.spans.first().map_or(0, |&(_, end)| end)
    }

    /// Takes in the last of `values`.
    pub fn learn(&mut self, values: &[u32]) {
        let heap = values.len() - 1;
        let (value, mirrored) = (values[heap], self.mirrored(heap));
        self.narrow &= value <= u16::MAX.into();
        self.forwards.push(value as u16);
        self.backwards[mirrored] = value as u16;
        let rare =
            if self.rare_marked { self.sparse.below(heap).len() } else { self.longest() / SPLITS_PER_MARK };
        self.usual_marks = (7 * self.usual_marks + self.unmarked) / 8;
        self.effort += (self.spans.len() * (rare + 2 * self.unmarked)) as u64;
        self.period = self.period.filter(|period| values[heap - period.length as usize] == value);
        if self.narrow {
            self.sparse.learn(heap, value as u16);
        }
        if heap == self.review && self.narrow {
            self.review += heap / 4;
            self.sparse.choose_mask(&self.forwards);
            self.period = self.period.or_else(|| Period::find(values, None));
        }
    }

    /// Whether a heap's work has stopped growing: a period holds, or no late heap is rare.
    pub fn is_steady(&self) -> bool {
        let rare = |heap| self.sparse.below(heap).len();
        let heap = self.forwards.len();
        self.period.is_some() || self.rare_marked && 20 * (rare(heap) - rare(heap * 3 / 4)) <= rare(heap)
    }
}
