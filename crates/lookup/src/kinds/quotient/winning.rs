//! The winning moves of a sum, heap by heap. A move wins if its parts, beside the other heaps, have a value in P.

use std::collections::HashMap;

use heapbase_core::Position;
use heapbase_core::game::{Step, TakeAndBreak};
use heapbase_core::quotient::{Element, IDENTITY, Quotient};

use crate::kinds::Winning;

/// What a move takes from a heap, the part that keeps the heap's place, and a smaller part or 0. The best sorts first.
type Cut = (i64, i64, i64);

/// The best `most` winning moves; `None` if the quotient lacks a heap of the position.
pub fn best(quotient: &Quotient, moves: &TakeAndBreak, position: &Position, most: usize) -> Option<Winning> {
    let heaps = position.piles();
    let mut after = vec![IDENTITY; heaps.len() + 1];
    for (place, &heap) in heaps.iter().enumerate().rev() {
        after[place] = quotient.beside(after[place + 1], [heap])?;
    }
    let (mut before, mut found, mut of_heap) = (IDENTITY, Vec::new(), HashMap::new());
    for (place, &heap) in heaps.iter().enumerate().filter(|&(_, &heap)| heap > 0) {
        let rest = quotient.monoid.times(before, after[place + 1]);
        let cuts = of_heap.entry(heap).or_insert_with(|| cuts(quotient, moves, (heap, rest), most + 1));
        found.extend(cuts.iter().map(|&(take, larger, smaller)| (take, place, larger, smaller)));
        found.sort_unstable();
        found.truncate(most + 1);
        // What this place could not bring in, a later place cannot.
        cuts.retain(|cut| found.get(most).is_none_or(|worst| cut.0 < worst.0));
        before = quotient.beside(before, [heap])?;
    }
    let step = |&(_, place, larger, smaller): &(i64, usize, i64, i64)| {
        let mut to = heaps.to_vec();
        to[place] = larger;
        to.extend((smaller > 0).then_some(smaller));
        Step::between(position, Position::new(to))
    };
    Some((found.iter().take(most).map(step).collect(), found.len() <= most))
}

/// The best `most` winning moves of each kind on a `heap`, beside other heaps whose value is `rest`.
fn cuts(quotient: &Quotient, moves: &TakeAndBreak, (heap, rest): (i64, Element), most: usize) -> Vec<Cut> {
    let wins = |&(_, larger, smaller): &Cut| {
        quotient.beside(rest, [larger, smaller]).is_some_and(|value| quotient.losses[value as usize])
    };
    let mut cuts = Vec::new();
    moves.part.each_run((heap - 1).try_into().unwrap_or(u32::MAX), |run| {
        let taken = run.map(|take| (take.into(), heap - i64::from(take), 0));
        cuts.extend(taken.filter(wins).take(most - cuts.len()));
    });
    let may_take_all = u32::try_from(heap).is_ok_and(|heap| moves.whole.contains(heap));
    cuts.extend(Some((heap, 0, 0)).filter(|cut| may_take_all && wins(cut)));
    for take in moves.split.iter().map(|&take| i64::from(take)) {
        let largest = (heap - take - i64::from(moves.unequal)) / 2;
        let splits = |least: i64, greatest: i64| {
            (least.max(1)..=greatest).rev().map(|smaller| (take, heap - take - smaller, smaller)).filter(wins)
        };
        // With no winning split in a whole period, there is none while both parts are periodic.
        let barren = quotient
            .period
            .filter(|period| splits(largest - i64::from(period.length), largest).next().is_none());
        cuts.extend(splits(1, barren.map_or(largest, |period| largest.min(period.start.into()))).take(most));
    }
    cuts
}
