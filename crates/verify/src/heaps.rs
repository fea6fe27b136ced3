//! The check of single heaps, where the game describes its moves.
//!
//! A heap may have half as many splits as counters, too many to look up one by one as sums. Its value
//! is right if each lesser value is left by some move, and its own by none. The first splits show most
//! lesser values. For each of the rest, and for its own, the check looks for a split: among all, or
//! where that is less work, among the heaps of the scarcer value of each pair with that xor.
//!
//! A value that fails is derived in the usual way, for the report.

use std::ops::Range;

use heapbase_core::game::TakeAndBreak;
use heapbase_lookup::Table;

use crate::description;
use crate::error::Error;

/// The splits that are looked at between two checks of what has been seen.
const STRIDE: usize = 256;
/// So few values are looked for one by one.
const FEW: usize = 5;
/// A pass over all splits takes this many in the time of one that is looked up.
const PASS_SPEED: usize = 8;

pub struct SingleHeaps {
    moves: TakeAndBreak,
    values: Vec<u32>,
    /// The low 16 bits of the values, and the same from the end, so that both parts run forwards.
    low: Vec<u16>,
    mirror: Vec<u16>,
    /// The heaps of each value, ascending; or nothing, if the values pass 16 bits.
    heaps_of: Vec<Vec<u32>>,
    /// A split whose smaller part is this or more has the value of an earlier one.
    split_bound: usize,
}

impl SingleHeaps {
    /// `None` for any other kind of table. Fails if the game's description is not true to its moves.
    pub fn of(table: &Table) -> Result<Option<Self>, Error> {
        let Some(moves) = table.take_and_break() else {
            return Ok(None);
        };
        description::check(table.game()?, &moves, table.info().bounds().height())?;
        let period = table.period()?.map(|period| (period.start as usize, period.length as usize));
        Ok(Some(Self::new(moves, table.sequence()?, period)))
    }

    /// `period` is a start and a length, and is used only if the values have it.
    fn new(moves: TakeAndBreak, values: Vec<u32>, period: Option<(usize, usize)>) -> Self {
        let low: Vec<u16> = values.iter().map(|&value| value as u16).collect();
        let greatest = values.iter().max().and_then(|&greatest| u16::try_from(greatest).ok());
        let mut heaps_of = vec![Vec::new(); greatest.map_or(0, |greatest| usize::from(greatest) + 1)];
        for (heap, &value) in (0..).zip(&values).skip(1).filter(|_| greatest.is_some()) {
            heaps_of[value as usize].push(heap);
        }
        let repeats =
            |&(start, length): &(usize, usize)| values[start..].starts_with(&values[start + length..]);
        let split_bound = period.filter(repeats).map_or(usize::MAX, |(start, length)| start.max(1) + length);
        Self { moves, mirror: low.iter().rev().copied().collect(), low, values, heaps_of, split_bound }
    }

    /// Whether the value of `heap` follows from those of the lesser heaps.
    pub fn follows(&self, heap: u32) -> bool {
        let value = self.values[heap as usize];
        if u64::from(value) > self.moves.count(heap) {
            return false;
        }
        // Every greater value shares the last place.
        let mut seen = vec![false; value as usize + 2];
        let place = |left: u32| left.min(value + 1) as usize;
        seen[0] = self.moves.whole.contains(heap);
        self.moves.part.each_run(heap.saturating_sub(1), |run| {
            run.for_each(|take| seen[place(self.values[(heap - take) as usize])] = true);
        });

        let splits = self.moves.splits(heap).map(|(left, smaller)| (left as usize, *smaller.end() as usize));
        let splits: Vec<_> = splits.map(|(left, last)| (left, self.split_bound.min(last + 1))).collect();
        let (mut from, mut unseen): (_, Vec<u32>) =
            (1, (0..value).filter(|&lesser| !seen[lesser as usize]).collect());
        while unseen.len() > FEW && splits.iter().any(|&(_, end)| from < end) {
            for &(left, end) in &splits {
                (from..end.min(from + STRIDE)).for_each(|part| seen[place(self.split(left, part))] = true);
            }
            from += STRIDE;
            unseen.retain(|&lesser| !seen[lesser as usize]);
        }
        let is_left =
            |value| splits.iter().any(|&(left, end)| self.has_split(left, from.min(end)..end, value));
        unseen.into_iter().all(is_left) && !seen[value as usize] && !is_left(value)
    }

    fn split(&self, left: usize, part: usize) -> u32 {
        self.values[part] ^ self.values[left - part]
    }

    /// Whether a split of `left` counters, with its smaller part among `parts`, has `value`.
    fn has_split(&self, left: usize, parts: Range<usize>, value: u32) -> bool {
        let scarcer = self.heaps_of.iter().enumerate().filter_map(|(one, heaps)| {
            let others = self.heaps_of.get(one ^ value as usize).filter(|_| one <= one ^ value as usize)?;
            Some(if heaps.len() < others.len() { heaps } else { others })
        });
        let budget = parts.len() / PASS_SPEED;
        if (1..budget).contains(&self.heaps_of.len()) && scarcer.clone().map(Vec::len).sum::<usize>() < budget
        {
            let mut heaps = scarcer
                .flat_map(|heaps| heaps.iter().map(|&heap| heap as usize).take_while(|&heap| heap < left));
            return heaps
                .any(|heap| self.split(left, heap) == value && parts.contains(&heap.min(left - heap)));
        }
        let larger = &self.mirror[self.mirror.len() - 1 - left..];
        parts.clone().step_by(STRIDE).map(|from| from..parts.end.min(from + STRIDE)).any(|mut parts| {
            let pairs = self.low[parts.clone()].iter().zip(&larger[parts.clone()]);
            pairs.fold(0, |hits, (a, b)| hits | u16::from(a ^ b == value as u16).wrapping_neg()) > 0
                && parts.any(|part| self.split(left, part) == value)
        })
    }
}

#[cfg(test)]
mod tests {
    use heapbase_lookup::{BuiltIn, Game};

    use super::*;

    #[test]
    fn just_the_right_value_follows() {
        for name in ["kayles", "officers", "octal:0.16", "grundy", "lasker", "subtract:2-5"] {
            let (game, mut values) = (name.parse::<BuiltIn>().unwrap(), vec![0]);
            for heap in 1..2200 {
                let mut seen = vec![false; 8192];
                game.moves(&[heap], &mut |child| {
                    seen[child.iter().fold(0, |sum, &part| sum ^ values[part as usize]) as usize] = true;
                });
                // That of Kayles, which the others must not trust.
                let period = (heap > 200 && heap % 2 == 0).then_some((71, 12));
                let right = seen.iter().position(|&seen| !seen).unwrap() as u32;
                for value in (0..40)
                    .chain([right, right + 1, right + 65_536, u32::MAX])
                    .filter(|_| heap < 30 || heap % 199 == 0)
                {
                    let heaps = SingleHeaps::new(
                        game.take_and_break().unwrap(),
                        [&values[..], &[value]].concat(),
                        period,
                    );
                    assert_eq!(heaps.follows(heap), value == right, "{name} {heap} {value}");
                }
                values.push(right);
            }
        }
    }
}
