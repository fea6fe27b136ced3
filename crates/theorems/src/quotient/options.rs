//! The options of single heaps, and their values in a quotient.

use std::ops::ControlFlow;

use heapbase_core::game::{Mover, TakeAndBreak, mover};
use heapbase_core::quotient::{Element, IDENTITY, Monoid};
use heapbase_core::text::spaced;
use heapbase_core::{Game, Side};
use rustc_hash::FxHashMap;

use super::meter::{Meter, Stop};
use super::{Refusal, refusal};

/// Why the work on a heap ended.
pub enum Halt {
    Stopped(Stop),
    Refused(Refusal),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// The value of each heap from 0.
#[derive(Default)]
pub struct HeapValues {
    pub values: Vec<Element>,
    /// For the values of the first heaps, their products with every element.
    rows: Vec<Element>,
    /// Where the row starts, for each of those values and for each of those heaps.
    row_of_value: FxHashMap<Element, usize>,
    row_of_heap: Vec<usize>,
    /// The values of the splits of so many counters, which the next few heaps leave too, by taking more.
    splits: FxHashMap<u32, Vec<Element>>,
}

impl HeapValues {
    pub fn new(values: Vec<Element>) -> Self {
        Self { values, ..Self::default() }
    }

    pub fn replace(&mut self, heap: u32, value: Element) {
        self.values[heap as usize] = value;
        self.row_of_heap.truncate(heap as usize);
        self.splits.clear();
    }

    pub fn bytes(&self) -> u64 {
        let splits: usize = self.splits.values().map(Vec::capacity).sum();
        (4 * (self.values.capacity() + self.rows.capacity() + splits) + 8 * self.row_of_heap.capacity())
            as u64
    }

    /// Marks the value of each split of `heap`.
    fn mark_splits(&mut self, monoid: &Monoid, moves: &TakeAndBreak, heap: u32, marks: &mut [bool]) {
        let most_taken = moves.split.last().copied().unwrap_or(0);
        self.splits.retain(|&left, _| left >= heap.saturating_sub(most_taken));
        for (left, smaller) in moves.splits(heap) {
            if !self.splits.contains_key(&left) {
                let values = self.split_values(monoid, left as usize, *smaller.end() as usize);
                self.splits.insert(left, values);
            }
            self.splits[&left].iter().for_each(|&value| marks[value as usize] = true);
        }
    }

    /// The distinct values of the splits of `left` counters whose smaller part is from 1 to `most`.
    fn split_values(&mut self, monoid: &Monoid, left: usize, most: usize) -> Vec<Element> {
        for &value in self.values.get(self.row_of_heap.len()..=most).unwrap_or_default() {
            self.row_of_heap.push(*self.row_of_value.entry(value).or_insert_with(|| {
                let start = self.rows.len();
                self.rows.push(value);
                for (earlier, generator) in
                    (1..monoid.order()).filter_map(|other| monoid.origin(other as Element))
                {
                    self.rows
                        .push(monoid.products()[generator][self.rows[start + earlier as usize] as usize]);
                }
                start
            }));
        }
        let (rows, mut marks) = (&self.rows[..], vec![false; monoid.order()]);
        for (row, &larger) in self.row_of_heap[1..=most].iter().zip(self.values[..left].iter().rev()) {
            marks[rows[row + larger as usize] as usize] = true;
        }
        marked(marks)
    }
}

/// Gives the options of one heap after another.
pub struct Options<'g> {
    game: &'g dyn Game,
    mover: Box<dyn Mover + 'g>,
    /// The same moves as data, if the game has that form.
    pub described: Option<TakeAndBreak>,
}

impl<'g> Options<'g> {
    pub fn new(game: &'g dyn Game) -> Self {
        Self { game, mover: mover(game), described: game.take_and_break() }
    }

    /// Hands `visit` the heaps that each move leaves of `heap`. Some may be 0.
    pub fn each(&mut self, heap: u32, meter: &mut Meter, mut visit: impl FnMut(&[i64])) -> Result<(), Halt> {
        let mut result = Ok(());
        let moved = self.mover.expand(&[heap.into()], &[], Side::Left, &mut |child| {
            result = if child.piles.iter().all(|part| (0..heap.into()).contains(part)) {
                visit(child.piles);
                meter.spend(4).map_err(Halt::from)
            } else {
                let reason = format!("a move leads from {heap} to {}", spaced(child.piles));
                Err(Halt::Refused(refusal(self.game, &reason)))
            };
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        moved.map_err(|fault| Halt::Refused(Refusal(fault.to_string()))).and(result)
    }

    /// The distinct values of the options of `heap`. `known` has the values of all smaller heaps.
    pub fn values(
        &mut self,
        heap: u32,
        (monoid, known): (&Monoid, &mut HeapValues),
        meter: &mut Meter,
    ) -> Result<Vec<Element>, Halt> {
        let mut marks = vec![false; monoid.order()];
        if let Some(moves) = &self.described {
            marks[IDENTITY as usize] = moves.whole.contains(heap);
            moves.part.each_run(heap - 1, |run| {
                let left = (heap - run.end()) as usize..=(heap - run.start()) as usize;
                known.values[left].iter().for_each(|&value| marks[value as usize] = true);
            });
            known.mark_splits(monoid, moves, heap, &mut marks);
            meter.spend(16 + (moves.count(heap) as usize + marks.len()) / 16)?;
        } else {
            let times = |product, &part: &i64| monoid.times(product, known.values[part as usize]);
            self.each(heap, meter, |parts| marks[parts.iter().fold(IDENTITY, times) as usize] = true)?;
            meter.spend(64 + marks.len() / 16)?;
        }
        Ok(marked(marks))
    }
}

fn marked(marks: Vec<bool>) -> Vec<Element> {
    (0..).zip(marks).filter_map(|(value, is_marked)| is_marked.then_some(value)).collect()
}
