//! The moves that leave one heap.
//!
//! Each kind of take has its own method. A few scattered amounts are read one by one. A long run of
//! amounts is a *window* on the values, which moves on by one with each heap, and whose values are
//! counted as they enter and leave. Many scattered amounts, such as the primes, are *pushed*: each
//! value has a row of bits, one for each heap that can move to it, and a solved heap ors all the
//! amounts into its value's row.

use heapbase_core::game::Amounts;

use super::marks::Marks;

/// A run of fewer amounts is cheaper to read than to count.
const SHORTEST_WINDOW: u32 = 6;
/// Pushing pays where the scattered amounts outnumber both `PUSH_DENSITY` and `height / PUSH_DENSITY`.
const PUSH_DENSITY: usize = 128;

pub struct Unsplit {
    scattered: Vec<usize>,
    /// The least and the greatest amount of each window.
    windows: Vec<(usize, usize)>,
    /// How often each value is in a window.
    counts: Vec<u32>,
    /// Every lesser value but 0 is in a window.
    least: usize,
    /// The pushed amounts as bits, moved up by 0 to 7; or nothing.
    pushed: Vec<Vec<u8>>,
    rows: Vec<Vec<u8>>,
    row_bytes: usize,
}

impl Unsplit {
    pub fn new(amounts: &Amounts, height: u32) -> Self {
        let (mut scattered, mut windows, mut pushed) = (Vec::new(), Vec::new(), Vec::new());
        amounts.each_run(height, |run| match run.end() - run.start() + 1 {
            SHORTEST_WINDOW.. => windows.push((*run.start() as usize, *run.end() as usize)),
            _ => scattered.extend(run.map(|amount| amount as usize)),
        });
        // Windows bring large values, and so many rows.
        if windows.is_empty() && scattered.len() > PUSH_DENSITY.max(height as usize / PUSH_DENSITY) {
            let moved_up = |shift: usize| {
                let mut bits = vec![0; scattered[scattered.len() - 1] / 8 + 2];
                scattered.iter().map(|amount| amount + shift).for_each(|bit| bits[bit / 8] |= 1 << (bit % 8));
                bits
            };
            pushed = (0..8).map(moved_up).collect();
            scattered.clear();
        }
        let row_bytes = height as usize / 8 + 1;
        Self { scattered, windows, counts: Vec::new(), least: 1, pushed, rows: Vec::new(), row_bytes }
    }

    /// Marks what the scattered amounts leave of the heap after `values`. Gives a bound: the heap
    /// [has](Unsplit::has) a child of every value from 1 to below the bound.
    #[inline(always)]
    pub fn mark(&self, values: &[u32], marks: &mut Marks) -> u32 {
        let heap = values.len();
        let amounts = &self.scattered[..self.scattered.partition_point(|&amount| amount < heap)];
        amounts.iter().for_each(|amount| marks.add(values[heap - amount]));
        self.least as u32
    }

    /// Whether a window or a pushed amount gives `heap`, the next to solve, a child of this value.
    #[inline(always)]
    pub fn has(&self, heap: usize, value: u32) -> bool {
        self.counts.get(value as usize).is_some_and(|&count| count > 0)
            || self.rows.get(value as usize).is_some_and(|row| row[heap / 8] >> (heap % 8) & 1 == 1)
    }

    /// Takes in the last of `values`. Heap 0 is no heap, and never counts.
    #[inline(always)]
    pub fn learn(&mut self, values: &[u32]) {
        let (heap, next) = (values.len() - 1, values.len());
        let value = values[heap] as usize;
        if let Some(amounts) = self.pushed.get(heap % 8).filter(|_| heap > 0) {
            self.rows.resize_with(self.rows.len().max(value + 1), || vec![0; self.row_bytes]);
            self.rows[value][heap / 8..].iter_mut().zip(amounts).for_each(|(row, amounts)| *row |= amounts);
        }
        if self.windows.is_empty() {
            return;
        }
        self.counts.resize(self.counts.len().max(value + 2), 0);
        for &(low, high) in self.windows.iter().take_while(|&&(low, _)| low < next) {
            self.counts[values[next - low] as usize] += 1;
            if high < heap {
                let gone = values[heap - high] as usize;
                self.counts[gone] -= 1;
                if self.counts[gone] == 0 && gone > 0 {
                    self.least = self.least.min(gone);
                }
            }
        }
        self.least += self.counts[self.least..].iter().take_while(|&&count| count > 0).count();
    }
}
