//! Walks a set of losses beside the automaton of the game's rule, a run of equal piles at a time.

use heapbase_core::game::{RowReader, Run};
use heapbase_lookup::internal::diagram::{IN, OUT};
use heapbase_lookup::{Bounds, Outcome, Play};
use rustc_hash::FxHashSet;

use super::sets::{Set, Sets, Step, Witness};
use crate::error::Error;

/// The first position on which the two differ.
pub fn first_violation(
    sets: &Sets,
    losses: Set,
    (bounds, play): (Bounds, Play),
    step: Step,
) -> Result<Option<Witness>, Error> {
    let mut walk = Walk { sets, height: bounds.height(), path: Vec::new(), met: FxHashSet::default() };
    for piles in 0..=bounds.piles() {
        step(piles)?;
        let set = (piles..bounds.piles()).fold(losses, |set, _| sets.low(set));
        if let Some(leaf) = walk.runs_above(set, piles, 0, RowReader::new(play))? {
            return Ok(Some(Witness::new(walk.path, leaf)));
        }
    }
    Ok(None)
}

struct Walk<'a> {
    sets: &'a Sets,
    height: u32,
    /// The piles so far, smallest first.
    path: Vec<u32>,
    met: FxHashSet<(Set, u32, u32, RowReader)>,
}

impl Walk<'_> {
    /// Tries every way to place `piles` above `level`. On a difference, gives the set's leaf for `path`.
    fn runs_above(
        &mut self,
        mut set: Set,
        piles: u32,
        level: u32,
        reader: RowReader,
    ) -> Result<Option<Set>, Error> {
        if piles == 0 {
            return Ok(self.other_than(reader.finish(), set, 0, level));
        }
        self.met.try_reserve(1)?;
        if !self.met.insert((set, piles, level, reader)) {
            return Ok(None);
        }
        let placed = self.path.len();
        for (gap, size) in (1..).zip(level + 1..=self.height) {
            set = self.sets.high(set);
            let mut after = set;
            for count in 1..=piles {
                after = self.sets.low(after);
                self.path.push(size);
                let (left, mut reader) = (piles - count, reader);
                let violation = match reader.read(Run { gap, piles: count }) {
                    _ if left > 0 && size == self.height => None,
                    Some(outcome) => self.other_than(outcome, self.sets.high(after), left, size + 1),
                    None => self.runs_above(after, left, size, reader)?,
                };
                if violation.is_some() {
                    return Ok(violation);
                }
            }
            self.path.truncate(placed);
            // Neither side tells still greater gaps from this one.
            if gap > piles && set <= IN {
                break;
            }
        }
        Ok(None)
    }

    /// If the set of `piles` at or above `level` has another outcome anywhere, adds such piles to the path.
    #[inline]
    fn other_than(&mut self, outcome: Outcome, mut set: Set, piles: u32, mut level: u32) -> Option<Set> {
        let expected = if outcome == Outcome::Loss { IN } else { OUT };
        let whole = (set != expected).then_some(self.path.len() + piles as usize)?;
        while set > IN {
            if self.sets.low(set) == expected {
                (set, level) = (self.sets.high(set), level + 1);
            } else {
                set = self.sets.low(set);
                self.path.push(level);
            }
        }
        self.path.resize(whole, level);
        Some(set)
    }
}

#[cfg(test)]
mod tests {
    use heapbase_lookup::{BuiltIn, Game};

    use super::*;

    /// The rule's losses among the ways to go on from `path`, but with the position so numbered turned round.
    fn set(sets: &mut Sets, path: &mut Vec<u32>, level: u32, wrong: &mut (i32, Vec<u32>)) -> Set {
        if path.len() == 5 || level == 7 {
            let rest = std::iter::repeat_n(level, 5 - path.len());
            let row: Vec<u32> = rest.chain(path.iter().rev().copied()).filter(|&pile| pile > 0).collect();
            let lost = (BuiltIn::WALDO.facts().theorem.unwrap().outcome)(
                &heapbase_core::text::widened(&row),
                Play::Misere,
            ) == Outcome::Loss;
            wrong.0 -= 1;
            if wrong.0 == 0 {
                wrong.1 = row;
            }
            return if lost == (wrong.0 == 0) { OUT } else { IN };
        }
        path.push(level);
        let low = set(sets, path, level, wrong);
        path.pop();
        let high = set(sets, path, level + 1, wrong);
        sets.node(low, high).unwrap()
    }

    /// A table that passes the equation never gets here wrong, so this walk is tried on its own.
    #[test]
    fn the_walk_finds_any_one_wrong_position() {
        for number in 0..=792 {
            let (mut sets, mut wrong) = (Sets::new(), (number, Vec::new()));
            let losses = set(&mut sets, &mut Vec::new(), 0, &mut wrong);
            let found =
                first_violation(&sets, losses, (Bounds::new(5, 7), Play::Misere), &|_| Ok(())).unwrap();
            assert_eq!(found.map(|witness| witness.position), (number > 0).then_some(wrong.1));
        }
    }
}
