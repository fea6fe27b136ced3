//! The exact set of losses among the sums of the active heaps.
//!
//! `solve(i, W)` is the set of losses at level i, given that the positions in W are wins already. Its child c, a *slice*,
//! has the losses with c copies of heap i. A move either uses one of those copies, or stays within the slice:
//!
//! ```text
//! solve(0, W) = not W
//! S[0] = solve(i - 1, W[0])
//! S[c] = solve(i - 1, W[c] or reach(i, S[c - 1]))
//! ```
//!
//! `reach(i, S)` has the positions that are in S once an option of heap i is added. Slice c and all after it depend only on
//! the place in W's lasso and on `S[c - 1]`. When that pair repeats, the loop closes, which settles every count.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::meter::Stop;
use super::sets::{ALL, EMPTY, Level, Set, Sets, map_bytes};

/// The operations on sets recurse through the levels, so the stack limits their number.
const MOST_LEVELS: usize = 1000;

/// The options of one active heap, each as the ascending numbers of the active heaps that it leaves.
pub type LevelOptions = Rc<[Vec<u32>]>;

/// What is known of the losses at one level.
#[derive(Default)]
pub struct Solutions {
    options: LevelOptions,
    reached: FxHashMap<Set, Set>,
    needed: FxHashMap<Set, Set>,
    /// The losses, by the set of wins that was given.
    solved: FxHashMap<Set, Set>,
    /// Each distinct set of losses with its [need](Sets::need), by its first slice.
    by_first_slice: FxHashMap<Set, Vec<(Set, Set)>>,
    count: usize,
}

impl Solutions {
    /// How many distinct sets of losses there are.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn bytes(&self) -> usize {
        let maps: usize = [&self.reached, &self.needed, &self.solved].into_iter().map(map_bytes).sum();
        maps + map_bytes(&self.by_first_slice) + 32 * self.count + 48 * self.options.len()
    }
}

impl Sets<'_, '_> {
    /// Gives a level its heap's `options`, and keeps what is known of the level if those are as before. The levels are set
    /// in order from 1.
    pub fn set_level(&mut self, level: usize, options: LevelOptions) -> Result<(), Stop> {
        if level > MOST_LEVELS {
            return Err(Stop::Memory);
        } else if self.levels.get(level).is_none_or(|known| known.solutions.options != options) {
            self.levels.truncate(level);
            self.levels.push(Level::new(Solutions { options, ..Solutions::default() }));
        }
        Ok(())
    }

    /// The losses at the `top` level under misère play, where the empty position is a win.
    pub fn misere_losses(&mut self, top: usize) -> Result<Set, Stop> {
        self.levels.truncate(top + 1);
        self.pending.clear();
        let mut empty_position = ALL;
        for level in 1..=top {
            self.pending.extend([empty_position, EMPTY]);
            empty_position = self.finish(level, 0, 1)?;
        }
        self.solve(top, empty_position)
    }

    fn solve(&mut self, level: usize, wins: Set) -> Result<Set, Stop> {
        if level == 0 {
            return Ok(if wins == ALL { EMPTY } else { ALL });
        } else if let Some(&known) = self.levels[level].solutions.solved.get(&wins) {
            return Ok(known);
        }
        let first_slice = self.solve(level - 1, self.child(level, self.lasso(level, wins), 0))?;
        let losses = match self.earlier_solution(level, wins, first_slice)? {
            Some(losses) => losses,
            None => {
                let losses = self.solve_by_slices(level, wins, first_slice)?;
                let (need, solutions) = (self.need(level, losses)?, &mut self.levels[level].solutions);
                solutions.by_first_slice.entry(first_slice).or_default().push((losses, need));
                solutions.count += 1;
                losses
            }
        };
        self.levels[level].solutions.solved.insert(wins, losses);
        Ok(losses)
    }

    /// An earlier set of losses is the solution just if it has none of the `wins`, and all that it needs are `wins`.
    fn earlier_solution(&mut self, level: usize, wins: Set, first_slice: Set) -> Result<Option<Set>, Stop> {
        let earlier = |sets: &Self, number: usize| {
            sets.levels[level].solutions.by_first_slice.get(&first_slice)?.get(number).copied()
        };
        let mut number = 0;
        while let Some((losses, need)) = earlier(self, number) {
            if self.are_disjoint(level, losses, wins)? && self.is_subset(level, need, wins)? {
                return Ok(Some(losses));
            }
            number += 1;
        }
        Ok(None)
    }

    fn solve_by_slices(&mut self, level: usize, wins: Set, first_slice: Set) -> Result<Set, Stop> {
        let (lasso, first) = (self.lasso(level, wins), self.pending.len());
        let (cycle, mut place) = ((lasso.length - lasso.tail) as usize, 0);
        self.pending.push(first_slice);
        loop {
            let slices = &self.pending[first..];
            let (copies, before) = (slices.len(), slices[slices.len() - 1]);
            let mut at_same_place = (lasso.tail.max(1) as usize..=copies).rev().step_by(cycle).skip(1);
            if let Some(tail) = at_same_place.find(|&earlier| slices[earlier - 1] == before) {
                return self.finish(level, first, tail as u32);
            } else if copies > self.meter.caps.lasso {
                return Err(Stop::Growth);
            }
            place = lasso.after(place);
            let reached = self.reach(level, before)?;
            let wins = self.union(level - 1, self.child(level, lasso, place), reached)?;
            let slice = self.solve(level - 1, wins)?;
            self.pending.push(slice);
            self.spend(copies / 16)?;
        }
    }

    /// The positions one level down that are in `slice` once some option of this level's heap is added.
    fn reach(&mut self, level: usize, slice: Set) -> Result<Set, Stop> {
        if let Some(&known) = self.levels[level].solutions.reached.get(&slice) {
            return Ok(known);
        }
        let mut shifted = Vec::new();
        for option in self.levels[level].solutions.options.clone().iter() {
            shifted
                .push(option.iter().try_fold(slice, |set, &heap| self.shift(level - 1, set, heap as usize))?);
        }
        self.spend(shifted.len())?;
        shifted.sort_unstable();
        shifted.dedup();
        let reached = shifted.into_iter().try_fold(EMPTY, |all, set| self.union(level - 1, all, set))?;
        self.levels[level].solutions.reached.insert(slice, reached);
        Ok(reached)
    }

    /// The positions outside `losses` that have no move into `losses`. They must be wins already.
    fn need(&mut self, level: usize, losses: Set) -> Result<Set, Stop> {
        if level == 0 {
            return Ok(if losses == ALL { EMPTY } else { ALL });
        } else if let Some(&known) = self.levels[level].solutions.needed.get(&losses) {
            return Ok(known);
        }
        let (lasso, first) = (self.lasso(level, losses), self.pending.len());
        let (mut place, mut reached) = (0, EMPTY);
        for _ in 0..=lasso.length {
            let slice = self.child(level, lasso, place);
            let within_slice = self.need(level - 1, slice)?;
            let child = self.difference(level - 1, within_slice, reached)?;
            self.pending.push(child);
            (place, reached) = (lasso.after(place), self.reach(level, slice)?);
        }
        let need = self.finish(level, first, lasso.tail + 1)?;
        self.levels[level].solutions.needed.insert(losses, need);
        Ok(need)
    }
}
