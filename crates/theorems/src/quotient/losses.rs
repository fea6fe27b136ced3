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

use super::level::{ALL, EMPTY, Node, Set, map_bytes};
use super::meter::{MOST_LEVELS, Stop};
use super::sets::{Layer, Sequence, Sets, State};

/// So many of the latest solutions with the right first slice are tried, before a set is solved slice by slice.
const MOST_TRIED: usize = 64;

/// The options of one active heap, each as the ascending numbers of the active heaps that it leaves.
pub type LevelOptions = Rc<[Vec<u32>]>;

/// What is known of the losses at one level.
#[derive(Default)]
pub struct Solutions {
    options: LevelOptions,
    reached: FxHashMap<Set, Set>,
    /// The losses, by the set of wins that was given.
    solved: FxHashMap<Set, Set>,
    later_slices: FxHashMap<State, Set>,
    /// For each distinct set of losses, the positions outside it that have no move into it. They must be wins already.
    needs: FxHashMap<Set, Set>,
    later_needs: FxHashMap<Set, Set>,
    /// Those sets of losses, by their first slice.
    by_first_slice: FxHashMap<Set, Vec<Set>>,
}

impl Solutions {
    /// How many distinct sets of losses there are.
    pub fn count(&self) -> usize {
        self.needs.len()
    }

    pub fn bytes(&self) -> usize {
        let maps: usize =
            [&self.reached, &self.solved, &self.needs, &self.later_needs].into_iter().map(map_bytes).sum();
        maps + map_bytes(&self.later_slices)
            + map_bytes(&self.by_first_slice)
            + 32 * self.count()
            + 48 * self.options.len()
    }
}

impl Sets<'_, '_> {
    /// Gives a level its heap's `options`, and keeps what is known of the level if those are as before. The levels are set
    /// in order from 1.
    pub fn set_level(&mut self, level: usize, options: LevelOptions) -> Result<(), Stop> {
        if level > MOST_LEVELS {
            return Err(Stop::Limit);
        } else if self.layers.get(level).is_none_or(|known| known.solutions.options != options) {
            self.keep_levels(level - 1);
            self.layers.push(Layer::new(Solutions { options, ..Solutions::default() }));
        }
        Ok(())
    }

    /// The losses at the `top` level under misère play, where the empty position is a win.
    pub fn misere_losses(&mut self, top: usize) -> Result<Set, Stop> {
        self.keep_levels(top);
        let empty_position =
            self.layers[1..].iter_mut().fold(ALL, |lower, layer| layer.sets.prepend(lower, EMPTY));
        self.solve(top, empty_position)
    }

    fn solve(&mut self, level: usize, wins: Set) -> Result<Set, Stop> {
        if level == 0 {
            return Ok(complement_at_level_0(wins));
        } else if let Some(&known) = self.layers[level].solutions.solved.get(&wins) {
            return Ok(known);
        }
        let Node { first, rest, .. } = self.node(level, wins);
        let first_slice = self.solve(level - 1, first)?;
        let losses = match self.earlier_solution(level, wins, first_slice)? {
            Some(losses) => losses,
            None => {
                let later = self.build(LaterSlices, level, (rest, first_slice))?;
                self.layers[level].sets.prepend(first_slice, later)
            }
        };
        self.need(level, losses)?;
        self.layers[level].solutions.solved.insert(wins, losses);
        Ok(losses)
    }

    /// An earlier set of losses is the solution just if it has none of the `wins`, and all that it needs are `wins`.
    fn earlier_solution(&mut self, level: usize, wins: Set, first_slice: Set) -> Result<Option<Set>, Stop> {
        let earlier = self.layers[level].solutions.by_first_slice.get(&first_slice);
        for losses in Vec::from_iter(earlier.into_iter().flatten().rev().take(MOST_TRIED).copied()) {
            if self.are_disjoint(level, losses, wins)? {
                let need = self.need(level, losses)?;
                if self.is_subset(level, need, wins)? {
                    return Ok(Some(losses));
                }
            }
        }
        Ok(None)
    }

    /// The positions one level down that are in `slice` once some option of this level's heap is added.
    fn reach(&mut self, level: usize, slice: Set) -> Result<Set, Stop> {
        if let Some(&known) = self.layers[level].solutions.reached.get(&slice) {
            return Ok(known);
        }
        let mut shifted = Vec::new();
        for option in self.layers[level].solutions.options.clone().iter() {
            shifted
                .push(option.iter().try_fold(slice, |set, &heap| self.shift(level - 1, set, heap as usize))?);
        }
        self.spend(shifted.len())?;
        shifted.sort_unstable();
        shifted.dedup();
        let reached = shifted.into_iter().try_fold(EMPTY, |all, set| self.union(level - 1, all, set))?;
        self.layers[level].solutions.reached.insert(slice, reached);
        Ok(reached)
    }

    /// The [need](Solutions::needs) of a set of `losses`, which from now on counts among the level's solutions.
    fn need(&mut self, level: usize, losses: Set) -> Result<Set, Stop> {
        if level == 0 {
            return Ok(complement_at_level_0(losses));
        } else if let Some(&known) = self.layers[level].solutions.needs.get(&losses) {
            return Ok(known);
        }
        let first_slice = self.node(level, losses).first;
        let (first, later) =
            (self.need(level - 1, first_slice)?, self.build(LaterNeeds, level, (losses, EMPTY))?);
        let Layer { sets, solutions, .. } = &mut self.layers[level];
        let need = sets.prepend(first, later);
        solutions.needs.insert(losses, need);
        solutions.by_first_slice.entry(first_slice).or_default().push(losses);
        Ok(need)
    }
}

fn complement_at_level_0(set: Set) -> Set {
    if set == ALL { EMPTY } else { ALL }
}

/// The slices from slice c on, for c of 1 or more. The state is W from its child c on, and slice c - 1.
#[derive(Clone, Copy)]
struct LaterSlices;

impl Sequence for LaterSlices {
    fn known(self, sets: &Sets, level: usize, state: State) -> Option<Set> {
        sets.layers[level].solutions.later_slices.get(&state).copied()
    }

    fn note(self, sets: &mut Sets, level: usize, state: State, set: Set) {
        sets.layers[level].solutions.later_slices.insert(state, set);
    }

    fn step(self, sets: &mut Sets, level: usize, (wins, before): State) -> Result<(Set, State), Stop> {
        let (Node { first, rest, .. }, reached) = (sets.node(level, wins), sets.reach(level, before)?);
        let wins = sets.union(level - 1, first, reached)?;
        let slice = sets.solve(level - 1, wins)?;
        Ok((slice, (rest, slice)))
    }

    fn repetition(
        self,
        sets: &Sets,
        _: usize,
        earlier: &[State],
        state: State,
    ) -> Result<Option<usize>, Stop> {
        match earlier.iter().rposition(|&other| other == state) {
            None if earlier.len() >= sets.meter.caps.lasso => Err(Stop::Growth),
            place => Ok(place),
        }
    }
}

/// The children of a need from child c on, for c of 1 or more: what slice c needs, unless a move reaches slice c - 1. The
/// state is the losses from slice c - 1 on, beside [`EMPTY`].
#[derive(Clone, Copy)]
struct LaterNeeds;

impl Sequence for LaterNeeds {
    fn known(self, sets: &Sets, level: usize, (losses, _): State) -> Option<Set> {
        sets.layers[level].solutions.later_needs.get(&losses).copied()
    }

    fn note(self, sets: &mut Sets, level: usize, (losses, _): State, set: Set) {
        sets.layers[level].solutions.later_needs.insert(losses, set);
    }

    fn step(self, sets: &mut Sets, level: usize, (losses, _): State) -> Result<(Set, State), Stop> {
        let Node { first: before, rest, .. } = sets.node(level, losses);
        let (needed, reached) =
            (sets.need(level - 1, sets.node(level, rest).first)?, sets.reach(level, before)?);
        Ok((sets.difference(level - 1, needed, reached)?, (rest, EMPTY)))
    }
}
