//! The best moves of a sum of heaps, from the values of single heaps. A move wins if it brings their xor to 0.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use heapbase_core::domain::sort_largest_first;
use heapbase_core::game::{Period, Step, TakeAndBreak};
use heapbase_core::text::{total, widened};
use heapbase_core::{Game, Position, Value};

use super::moves::Move;
use crate::error::{Error, ErrorKind};
use crate::kinds::{Winning, value_of_xor, xor_of_heaps};

/// The values of a game's single heaps.
pub struct Sums<F> {
    /// The value of a heap that has been solved.
    pub solved: F,
    /// A proved period, if any heap may be past those.
    pub period: Option<Period>,
}

/// A move on one heap. The best of equal worth sorts first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Cut {
    take: u64,
    place: usize,
    /// What keeps the heap's place, and then its further parts.
    parts: Vec<u32>,
}

impl<F: Fn(u32) -> Result<u32, Error>> Sums<F> {
    /// The xor of the heaps' values.
    pub fn value(&self, position: &[u32]) -> Result<Value, Error> {
        self.sum(position).map(value_of_xor)
    }

    /// The best `most` winning moves, and whether they are all. A period makes this quick for any heap.
    pub fn winning(
        &self,
        game: &dyn Game,
        position: &[u32],
        most: usize,
    ) -> Result<(Vec<Move>, bool), Error> {
        let (sum, mut cuts) = (self.sum(position)?, Vec::new());
        let mut of_heap: HashMap<u32, Vec<Cut>> = HashMap::new();
        for (place, &heap) in position.iter().enumerate().filter(|_| sum > 0) {
            let found = match of_heap.entry(heap) {
                Entry::Occupied(found) => found.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(self.cuts(game, heap, Some(sum ^ self.sum(&[heap])?), most + 1)?)
                }
            };
            cuts.extend(found.iter().map(|cut| Cut { place, ..cut.clone() }));
            keep_best(&mut cuts, most + 1);
            // What this place could not bring in, a later one cannot.
            found.retain(|cut| cuts.len() <= most || cut.take < cuts[most].take);
        }
        let moves = cuts.iter().take(most).map(|cut| self.make(position, cut));
        Ok((moves.collect::<Result<_, _>>()?, cuts.len() <= most))
    }

    /// Narrow heaps with the values of those of `position`, which needs the period if any heap is past the narrow numbers.
    pub fn stand_ins(&self, position: &Position) -> Vec<u32> {
        position
            .piles()
            .iter()
            .map(|&heap| self.period.map_or(heap as u32, |period| period.stand_in(heap)))
            .collect()
    }

    /// [`Sums::winning`] for wide heaps. A heap past the narrow numbers makes the moves of its [stand-in](Period::stand_in), and
    /// its largest part keeps the difference.
    pub fn winning_at(&self, game: &dyn Game, position: &Position, most: usize) -> Result<Winning, Error> {
        let stand_ins = self.stand_ins(position);
        let (moves, all) = self.winning(game, &stand_ins, most)?;
        let step = |made: &Move| {
            let mut to = widened(made.to());
            for ((left, heap), &stand_in) in to.iter_mut().zip(position.piles()).zip(&stand_ins) {
                *left += heap - i64::from(stand_in);
            }
            Step::between(position, Position::new(to))
        };
        Ok((moves.iter().map(step).collect(), all && (position.plain().is_some() || !game.splits())))
    }

    /// As [`Table::best_move`](super::Table::best_move).
    pub fn best(&self, game: &dyn Game, position: &[u32]) -> Result<Option<Move>, Error> {
        let (sum, mut best, mut seen) = (self.sum(position)?, None, HashSet::new());
        for (place, &heap) in position.iter().enumerate().filter(|&(_, &heap)| seen.insert(heap)) {
            let cuts = self.cuts(game, heap, (sum > 0).then_some(sum ^ self.sum(&[heap])?), 1)?;
            best = cuts.into_iter().map(|cut| Cut { place, ..cut }).chain(best).min();
        }
        best.map(|cut| self.make(position, &cut)).transpose()
    }

    fn sum(&self, heaps: &[u32]) -> Result<u32, Error> {
        xor_of_heaps(heaps, self.period, &self.solved)
    }

    fn make(&self, position: &[u32], cut: &Cut) -> Result<Move, Error> {
        let mut to = [position, &cut.parts[1..]].concat();
        to[cut.place] = cut.parts[0];
        let left = self.value(&to)?;
        Ok(Move::leaving(cut.take, to, left))
    }

    /// The best `most` moves on one heap that leave parts of the value `target`, or of any.
    fn cuts(&self, game: &dyn Game, heap: u32, target: Option<u32>, most: usize) -> Result<Vec<Cut>, Error> {
        let (mut cuts, mut failure) = (Vec::new(), Ok(()));
        let mut consider = |parts: &[u32]| {
            let value = self.sum(parts).map_err(|error| failure = Err(error));
            let wanted = value.is_ok_and(|value| target.is_none_or(|target| target == value));
            if wanted {
                let mut parts = [parts, &[0]].concat();
                sort_largest_first(&mut parts);
                parts.truncate(parts.partition_point(|&part| part > 0).max(1));
                cuts.push(Cut { take: u64::from(heap).saturating_sub(total(&parts)), place: 0, parts });
            }
            wanted
        };
        match game.take_and_break() {
            _ if heap == 0 => {}
            Some(moves) => best_first(&moves, heap, self.period, most, consider),
            None => {
                let tried = game.try_moves(&[heap], &mut |parts| _ = consider(parts));
                tried.map_err(|fault| Error::new(ErrorKind::WrongGame, fault.to_string()))?;
            }
        }
        keep_best(&mut cuts, most);
        failure.map(|()| cuts)
    }
}

fn keep_best(cuts: &mut Vec<Cut>, most: usize) {
    cuts.sort_unstable();
    cuts.dedup();
    cuts.truncate(most);
}

/// Offers the parts that each kind of move leaves of `heap`, best first, until `most` are wanted.
fn best_first(
    moves: &TakeAndBreak,
    heap: u32,
    period: Option<Period>,
    most: usize,
    mut wanted: impl FnMut(&[u32]) -> bool,
) {
    let mut found = 0;
    moves.part.each_run(heap - 1, |run| {
        found += run.filter(|take| wanted(&[heap - take])).take(most - found).count();
    });
    if moves.whole.contains(heap) {
        wanted(&[0]);
    }
    for (left, smaller) in moves.splits(heap) {
        let (mut part, mut found) = (*smaller.end(), 0);
        while part > 0 && found < most {
            found += usize::from(wanted(&[left - part, part]));
            part -= 1;
            // With none in a whole period, there is none while both parts are periodic.
            if let Some(period) = period.filter(|period| found == 0 && smaller.end() - part == period.length)
            {
                part = part.min(period.start);
            }
        }
    }
}
