//! Counts the members of a set without visiting them.
//!
//! Paths that reach one node in one block go on alike, so they are carried together, as a *weight*:
//! how many they are, or a [`Series`] of how many have each total. Where they reach [`IN`], any position
//! of the block will do.

use std::collections::BTreeMap;

use heapbase_core::Outcome;
use heapbase_core::domain::Selection;
use num_bigint::BigUint;

use super::reader::Diagram;
use super::series::{self, Series};
use crate::count::Count;
use crate::format::diagram::{IN, OUT};
use crate::storage::{Fault, Progress, report};

/// No diagram that heapbase makes has nearly this many blocks for each node.
const MAX_BLOCKS_A_NODE: u64 = 1 << 10;

/// Paths, and the counters that they have added, which every pile still to place has too.
struct Paths<W> {
    node: u32,
    weight: W,
    counters: u64,
}

/// The paths that reach [`IN`] with so many piles to place, and so much headroom.
struct Arrival<W> {
    piles: u32,
    headroom: u32,
    weight: W,
    counters: u64,
}

impl Diagram {
    /// How many positions the selection and the outcome allow.
    pub(super) fn count_selected(
        &self,
        selection: Selection,
        outcome: Option<Outcome>,
        progress: Progress,
    ) -> Result<Count, Fault> {
        let mut members = |root| match selection.total {
            Some(total) if total > u64::from(self.bounds.piles()) * u64::from(self.bounds.height()) => {
                Ok(Count::default())
            }
            Some(total) => Ok(self.by_total(root, selection, total..total + 1, progress)?.swap_remove(0)),
            None => Ok(Count(self.members(root, selection, progress)?.0)),
        };
        match outcome {
            None => members(IN),
            Some(Outcome::Loss) => members(self.head.losses.node),
            // A diagram holds only wins and losses.
            Some(other) if other != Outcome::Win => Ok(Count::default()),
            Some(_) => Ok(members(IN)? - &members(self.head.losses.node)?),
        }
    }

    /// The losses with each total, from 0 to the greatest in the box.
    pub(super) fn count_losses_by_total(&self, progress: Progress) -> Result<Vec<Count>, Fault> {
        let totals = 0..u64::from(self.bounds.piles()) * u64::from(self.bounds.height()) + 1;
        self.by_total(self.head.losses.node, Selection::default(), totals, progress)
    }

    /// The members of any total, and the bits of the greatest weight on the way.
    fn members(&self, root: u32, selection: Selection, progress: Progress) -> Result<(BigUint, u64), Fault> {
        let mut bits = 1;
        let sum = |parts: &[Paths<BigUint>]| {
            let sum: BigUint = parts.iter().map(|paths| &paths.weight).sum();
            bits = bits.max(sum.bits());
            Ok((sum, 0))
        };
        let arrivals = self.sweep(root, selection, u64::MAX, BigUint::from(1u8), sum, progress)?;
        let ways =
            |arrival: Arrival<BigUint>| arrival.weight * Count::of_box(arrival.piles, arrival.headroom).0;
        Ok((arrivals.into_iter().map(ways).sum(), bits))
    }

    fn by_total(
        &self,
        root: u32,
        selection: Selection,
        totals: std::ops::Range<u64>,
        progress: Progress,
    ) -> Result<Vec<Count>, Fault> {
        let (members, bits) = self.members(root, selection, &mut |share| progress(0.1 * share))?;
        let sum = series::Sum::new(totals.end, members.bits().max(bits))?;
        let merge = |parts: &[Paths<Series>]| {
            Series::sum(parts.iter().map(|paths| (&paths.weight, paths.counters)), totals.end)
        };
        let progress_of_sweep = &mut |share| progress(0.1 + 0.6 * share);
        let arrivals =
            self.sweep(root, selection, totals.end, Series::one(bits), merge, progress_of_sweep)?;
        let terms = arrivals.into_iter().map(|Arrival { piles, headroom, weight, counters }| series::Term {
            sides: [piles, headroom],
            factor: weight,
            power: counters,
        });
        sum.of(terms.collect(), totals.start, &mut |share| progress(0.7 + 0.3 * share))
    }

    /// Carries the paths with fewer than `limit` counters down from `root`, a pile at a time.
    fn sweep<W: Clone>(
        &self,
        root: u32,
        selection: Selection,
        limit: u64,
        one: W,
        mut merge: impl FnMut(&[Paths<W>]) -> Result<(W, u64), Fault>,
        progress: Progress,
    ) -> Result<Vec<Arrival<W>>, Fault> {
        let (most, gap) = (self.bounds.piles(), u32::from(selection.distinct));
        // Every path starts at level 1, even that of the empty position.
        let height = selection.height_in(self.bounds).max(1);
        let put = |levels: &mut BTreeMap<u32, Vec<Paths<W>>>, level: u32, paths: Paths<W>| {
            if paths.node != OUT && paths.counters < limit && level <= height {
                let known = levels.entry(level).or_default();
                known.try_reserve(1).map_err(|_| Fault::Memory(2 * size_of_val(&known[..]) as u64))?;
                known.push(paths);
            }
            Ok(())
        };
        let mut budget = MAX_BLOCKS_A_NODE * (u64::from(self.head.nodes) + (1 << 12));
        let (mut arrivals, mut levels, mut zeros) = (Vec::new(), BTreeMap::new(), root);
        for piles in (0..=most).rev() {
            // The positions of just so many non-empty piles start here.
            let node = self.node_of_block(zeros, piles as usize, 0)?;
            if selection.piles.is_none_or(|wanted| wanted == piles)
                && (piles == 0 || selection.max != Some(0))
            {
                put(&mut levels, 1, Paths { node: node.high, weight: one.clone(), counters: piles.into() })?;
            }
            zeros = node.low;

            // Distinct piles need a level each.
            let (spare, mut next) = (gap * piles.saturating_sub(1), BTreeMap::new());
            while let Some((level, mut all)) =
                levels.pop_first().filter(|&(level, _)| level + spare <= height)
            {
                report(progress, f64::from(most - piles) / f64::from(most + 1))?;
                all.sort_by_key(|paths| paths.node);
                for parts in all.chunk_by(|a, b| a.node == b.node) {
                    budget =
                        budget.checked_sub(1).ok_or(Fault::Absurd("its diagram is too tangled to count"))?;
                    let (weight, counters) = match parts {
                        [only] => (only.weight.clone(), only.counters),
                        _ => merge(parts)?,
                    };
                    if parts[0].node == IN {
                        let counters = counters + u64::from(spare) * u64::from(piles) / 2;
                        arrivals.push(Arrival { piles, headroom: height - level - spare, weight, counters });
                        continue;
                    }
                    let node = self.node_of_block(parts[0].node, piles as usize, level)?;
                    let low = if spare > 0 { self.node(node.low)?.high } else { node.low };
                    let placed =
                        Paths { node: low, weight: weight.clone(), counters: counters + u64::from(spare) };
                    put(&mut next, level + spare.min(1), placed)?;
                    put(
                        &mut levels,
                        level + 1,
                        Paths { node: node.high, weight, counters: counters + u64::from(piles) },
                    )?;
                }
            }
            levels = next;
        }
        Ok(arrivals)
    }
}
