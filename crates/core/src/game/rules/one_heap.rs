//! The moves of a heapwise rule file as [data](TakeAndBreak), where its text shows them.
//!
//! The rules give [regions](super::regions) of points (take, x, y). A take-and-break game has three kinds of move: x
//! and y are both 0, only y is, or neither is. For each kind, this finds the takes that some region may have. It then
//! proves that the regions, with x and y in either order, cover every move of that kind with those takes. So it does
//! not matter how a split is written, or over how many rules.

use std::ops::RangeInclusive;

use super::cases::MAX_CASES;
use super::expression::{Linear, Slot};
use super::prover::{eliminate, tightened};
use super::regions::{Region, TAKE, X, Y, regions};
use super::rule::Rule;
use crate::game::amounts::Amounts;
use crate::game::take_and_break::TakeAndBreak;

/// The inequalities that may be looked at, which bounds the time for one file.
const FUEL: usize = 2_000_000;
/// The most regions that share in covering one range of takes.
const MAX_SHARERS: usize = 256;

/// From the least take to the greatest, if there is a greatest.
type Takes = (i64, Option<i64>);

pub fn take_and_break<'a>(rules: impl Iterator<Item = &'a Rule>) -> Option<TakeAndBreak> {
    let mut all = Vec::new();
    for rule in rules {
        all.extend(regions(rule)?.into_iter().flat_map(|region| [mirrored(&region), region]));
        if all.len() > 4 * MAX_CASES {
            return None;
        }
    }
    let mut moves = Moves { regions: all, fuel: FUEL };
    let (no_x, no_y) = ([form(0, &[(X, 1)]), form(0, &[(X, -1)])], [form(0, &[(Y, 1)]), form(0, &[(Y, -1)])]);
    let whole = moves.takes(&[&no_x[..], &no_y, &[form(-1, &[(TAKE, 1)])]].concat())?;
    let part = moves.takes(&[&no_y[..], &[form(-1, &[(X, 1)])]].concat())?;
    let two_parts = |gap: i64| [form(-gap, &[(X, 1), (Y, -1)]), form(-1, &[(Y, 1)])];
    let equal_parts = [&two_parts(0)[..], &[form(0, &[(X, -1), (Y, 1)])]].concat();
    let unequal = moves.possible_takes(&equal_parts).is_empty();

    let mut split = Vec::new();
    for takes in moves.takes(&two_parts(unequal.into()))? {
        split.extend(takes.take(MAX_CASES + 1));
        split.sort_unstable();
        split.dedup();
        if split.len() > MAX_CASES || split.last() == Some(&u32::MAX) {
            return None;
        }
    }
    let unequal = unequal && !split.is_empty();
    Some(TakeAndBreak { whole: Amounts::of(whole), part: Amounts::of(part), split, unequal })
}

/// `terms` are in the order of their slots.
fn form(constant: i64, terms: &[(Slot, i64)]) -> Linear {
    Linear { constant, terms: terms.to_vec() }
}

fn mirrored(region: &Region) -> Region {
    let mirror = |original: &Linear| {
        let terms = [(TAKE, TAKE), (X, Y), (Y, X)].map(|(slot, from)| (slot, original.factor(from)));
        Linear { constant: original.constant, terms: terms.into_iter().filter(|term| term.1 != 0).collect() }
    };
    region.iter().map(mirror).collect()
}

/// All the moves of a file.
struct Moves {
    regions: Vec<Region>,
    fuel: usize,
}

impl Moves {
    /// The takes of the moves of this `kind`, if each of those takes has every move of the kind.
    fn takes(&mut self, kind: &[Linear]) -> Option<Vec<RangeInclusive<u32>>> {
        let possible = self.possible_takes(kind);
        let mut ranges = Vec::from_iter(possible.iter().map(|(takes, _)| *takes));
        ranges.sort_unstable();
        ranges.dedup();
        let leaves_one = kind.contains(&form(0, &[(Y, -1)]));
        let mut proved = Vec::new();
        for (low, high) in ranges {
            // Taking nothing and leaving one heap is no move. Taking less than nothing raises the total.
            let low = i64::from(u32::try_from(low).ok()?).max(leaves_one.into());
            let overlaps = |(least, most): Takes| {
                high.is_none_or(|high| least <= high) && most.is_none_or(|most| low <= most)
            };
            let sharers = Vec::from_iter(
                possible.iter().filter(|(takes, _)| overlaps(*takes)).map(|(_, region)| region),
            );
            let mut wanted = [kind, &[form(-low, &[(TAKE, 1)])]].concat();
            wanted.extend(high.map(|high| form(high, &[(TAKE, -1)])));
            if !self.covers(&sharers[..sharers.len().min(MAX_SHARERS)], wanted) {
                return None;
            }
            proved.push(low as u32..=high.map_or(u32::MAX, |high| high.clamp(0, u32::MAX.into()) as u32));
        }
        Some(proved)
    }

    /// Each region that may have moves of this `kind`, with bounds on what they take.
    fn possible_takes(&mut self, kind: &[Linear]) -> Vec<(Takes, Region)> {
        let bounded = |region: &Region| {
            let left = eliminate([&region[..], kind].concat(), Some(TAKE), &mut self.fuel)?;
            let bounds = |factor: i64| {
                let forms = left.iter().cloned().map(tightened);
                forms.filter(|form| form.terms == [(TAKE, factor)]).map(|form| form.constant).min()
            };
            let (low, high) = (bounds(1).map_or(i64::MIN, i64::saturating_neg), bounds(-1));
            high.is_none_or(|high| low <= high).then(|| ((low, high), region.clone()))
        };
        self.regions.iter().filter_map(bounded).collect()
    }

    /// Whether it is proved that each point of `wanted` is in one of `regions`.
    fn covers(&mut self, regions: &[&Region], mut wanted: Region) -> bool {
        if eliminate(wanted.clone(), None, &mut self.fuel).is_none() {
            return true;
        }
        let Some((first, others)) = regions.split_first().filter(|_| self.fuel > 0) else { return false };
        // The other regions must cover what is beyond each side of the first.
        first.iter().all(|side| {
            let beyond = Linear::number(-1).plus(-1, side);
            let covered = beyond.is_some_and(|beyond| self.covers(others, [&wanted[..], &[beyond]].concat()));
            wanted.push(side.clone());
            covered
        })
    }
}
