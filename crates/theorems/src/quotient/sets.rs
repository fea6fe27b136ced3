//! Sets of positions, as diagrams of lassos.
//!
//! The active heaps are numbered from 1, smallest first. A set at *level* i holds positions of heaps 1 to i. Its child c
//! is the set, at level i - 1, of what may go with exactly c copies of heap i. The children repeat in the end, so they
//! are stored as a *lasso*: a tail, and then a loop.
//!
//! ```text
//! copies   0   1   2   3   4   5   6 ...
//! child    A   B   C   D   C   D   C ...      tail A B, loop C D
//! ```
//!
//! Each level stores a set once, with the shortest loop and tail, so equal sets have equal numbers.

use std::collections::HashMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::losses::Solutions;
use super::meter::{Meter, Stop};

/// A set, by its number within its level.
pub type Set = u32;
/// These two are the same at every level, and level 0 has no others.
pub const EMPTY: Set = 0;
pub const ALL: Set = 1;
const UNKNOWN: u32 = u32::MAX;

/// A lasso that fits two others may be this many times as long as the cap on the lassos of losses.
const LONGEST_PAIRING: usize = 64;

#[derive(Clone, Copy)]
pub struct Lasso {
    /// Where the children start among those of the level.
    start: u32,
    pub tail: u32,
    /// The tail and the loop together.
    pub length: u32,
    /// Where the set's shifts start among those of the level, once any is asked for.
    shifts: u32,
}

impl Lasso {
    /// The place of the child that follows the child at `place`.
    #[inline(always)]
    pub fn after(self, place: u32) -> u32 {
        if place + 1 < self.length { place + 1 } else { self.tail }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Union,
    Difference,
    Disjoint,
    Subset,
}

pub struct Level {
    lassos: Vec<Lasso>,
    children: Vec<Set>,
    /// A hash table of the sets, by their children.
    slots: Vec<Set>,
    /// For some sets, the shift by each heap.
    shifts: Vec<Set>,
    /// The results of each [`Operation`], which may be forgotten.
    results: [FxHashMap<(Set, Set), Set>; 4],
    pub solutions: Solutions,
}

pub fn map_bytes<K, V, S>(map: &HashMap<K, V, S>) -> usize {
    map.capacity() * (size_of::<(K, V)>() + 1) * 8 / 7
}

impl Level {
    pub fn new(solutions: Solutions) -> Self {
        let (lassos, children, shifts) = Default::default();
        let mut level = Self {
            lassos,
            children,
            slots: vec![UNKNOWN; 16],
            shifts,
            results: Default::default(),
            solutions,
        };
        assert_eq!([level.intern(&[EMPTY], 0), level.intern(&[ALL], 0)], [EMPTY, ALL]);
        level
    }

    fn children_of(&self, lasso: Lasso) -> &[Set] {
        &self.children[lasso.start as usize..][..lasso.length as usize]
    }

    /// The slot of the set with these children, or else the free slot where that set belongs.
    #[inline]
    fn slot(&self, children: &[Set], tail: u32) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = FxBuildHasher.hash_one((tail, children)) as usize & mask;
        while let Some(&lasso) = self.lassos.get(self.slots[slot] as usize)
            && !(lasso.tail == tail && self.children_of(lasso).iter().eq(children))
        {
            slot = (slot + 1) & mask;
        }
        slot
    }

    fn intern(&mut self, children: &[Set], tail: u32) -> Set {
        let (slot, set) = (self.slot(children, tail), self.lassos.len() as Set);
        if self.slots[slot] != UNKNOWN {
            return self.slots[slot];
        }
        let (start, length) = (self.children.len() as u32, children.len() as u32);
        self.lassos.push(Lasso { start, tail, length, shifts: UNKNOWN });
        self.children.extend(children);
        self.slots[slot] = set;
        if 2 * self.lassos.len() > self.slots.len() {
            self.slots = vec![UNKNOWN; 2 * self.slots.len()];
            for (set, &lasso) in (0..).zip(&self.lassos) {
                let slot = self.slot(self.children_of(lasso), lasso.tail);
                self.slots[slot] = set;
            }
        }
        set
    }

    fn bytes(&self) -> u64 {
        let words = self.children.capacity() + self.slots.len() + self.shifts.capacity();
        let results: usize = self.results.iter().map(map_bytes).sum();
        (4 * words + size_of::<Lasso>() * self.lassos.capacity() + results + self.solutions.bytes()) as u64
    }
}

/// The sets of every level.
pub struct Sets<'m, 'b> {
    pub levels: Vec<Level>,
    /// The children of the sets that are being built, innermost last.
    pub pending: Vec<Set>,
    pub meter: Meter<'m, 'b>,
}

impl<'m, 'b> Sets<'m, 'b> {
    pub fn new(meter: Meter<'m, 'b>) -> Self {
        Self { levels: vec![Level::new(Solutions::default())], pending: Vec::new(), meter }
    }

    #[inline(always)]
    pub fn lasso(&self, level: usize, set: Set) -> Lasso {
        self.levels[level].lassos[set as usize]
    }

    /// The child at a `place` within the `lasso`.
    #[inline(always)]
    pub fn child(&self, level: usize, lasso: Lasso, place: u32) -> Set {
        self.levels[level].children[lasso.start as usize + place as usize]
    }

    pub fn has_empty_position(&self, level: usize, set: Set) -> bool {
        (1..=level).rev().fold(set, |set, level| self.child(level, self.lasso(level, set), 0)) == ALL
    }

    /// The set whose children are those that are pending from `first` on, and loop after the `tail`.
    pub fn finish(&mut self, level: usize, first: usize, tail: u32) -> Result<Set, Stop> {
        let (children, mut tail) = (&self.pending[first..], tail as usize);
        let cycle = &children[tail..];
        let repeats =
            |&step: &usize| cycle.len() % step == 0 && cycle.iter().zip(&cycle[step..]).all(|(a, b)| a == b);
        let cycle_length = (1..=cycle.len() / 2).find(repeats).unwrap_or(cycle.len());
        while tail > 0 && children[tail - 1] == children[tail - 1 + cycle_length] {
            tail -= 1;
        }
        let set = self.levels[level].intern(&children[..tail + cycle_length], tail as u32);
        let steps = children.len();
        self.pending.truncate(first);
        self.spend(steps).map(|()| set)
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        if self.meter.count(steps) { self.check() } else { Ok(()) }
    }

    /// Brings the meter's standing up to date.
    pub fn measure(&mut self) {
        let (standing, levels) = (&mut self.meter.standing, &self.levels);
        standing.active = levels.len() - 1;
        standing.nodes = levels.iter().map(|level| level.lassos.len()).sum();
        standing.slices = levels.iter().map(|level| level.solutions.count()).max().unwrap_or(0);
        standing.set_bytes = levels.iter().map(Level::bytes).sum();
    }

    /// Fails if the work must stop. Where memory is short, this first forgets the results of operations.
    #[cold]
    fn check(&mut self) -> Result<(), Stop> {
        self.measure();
        let room = self.meter.room_for_sets();
        if self.meter.standing.set_bytes > room {
            self.levels.iter_mut().for_each(|level| level.results = Default::default());
            self.measure();
            // With less to spare, the results would be forgotten as fast as they are found.
            if self.meter.standing.set_bytes > room / 8 * 7 {
                return Err(if room < self.meter.caps.bytes { Stop::Memory } else { Stop::Growth });
            }
        }
        // Places within a level are numbered in 32 bits.
        if self.levels.iter().any(|level| level.children.len().max(level.shifts.len()) > 1 << 31) {
            return Err(Stop::Memory);
        }
        self.meter.check(0)
    }

    /// The tail and the length of a lasso that fits both of these.
    #[inline]
    fn pairing(&self, a: Lasso, b: Lasso) -> Result<(u32, u32), Stop> {
        let (tail, cycle, other) = (a.tail.max(b.tail), a.length - a.tail, b.length - b.tail);
        if cycle == other || cycle == 1 || other == 1 {
            return Ok((tail, tail + cycle.max(other)));
        }
        let (mut divisor, mut rest) = (cycle, other);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let length = u64::from(tail) + u64::from(cycle / divisor) * u64::from(other);
        let longest = self.meter.caps.lasso.saturating_mul(LONGEST_PAIRING).min(1 << 28);
        if length > longest as u64 { Err(Stop::Growth) } else { Ok((tail, length as u32)) }
    }

    #[inline]
    pub fn union(&mut self, level: usize, a: Set, b: Set) -> Result<Set, Stop> {
        match (a.min(b), a.max(b)) {
            (ALL, _) => Ok(ALL),
            (a, b) if a == EMPTY || a == b => Ok(b),
            (a, b) => self.combine(Operation::Union, Self::union, level, a, b),
        }
    }

    #[inline]
    pub fn difference(&mut self, level: usize, a: Set, b: Set) -> Result<Set, Stop> {
        match b {
            EMPTY => Ok(a),
            _ if a == EMPTY || b == ALL || a == b => Ok(EMPTY),
            _ => self.combine(Operation::Difference, Self::difference, level, a, b),
        }
    }

    #[inline]
    pub fn are_disjoint(&mut self, level: usize, a: Set, b: Set) -> Result<bool, Stop> {
        match (a.min(b), a.max(b)) {
            (EMPTY, _) => Ok(true),
            (a, b) if a == ALL || a == b => Ok(false),
            (a, b) => self.compare(Operation::Disjoint, Self::are_disjoint, level, a, b),
        }
    }

    #[inline]
    pub fn is_subset(&mut self, level: usize, a: Set, b: Set) -> Result<bool, Stop> {
        if a == EMPTY || b == ALL || a == b {
            Ok(true)
        } else if a == ALL || b == EMPTY {
            Ok(false)
        } else {
            self.compare(Operation::Subset, Self::is_subset, level, a, b)
        }
    }

    /// The set whose children are `on_children` of those of `a` and `b`.
    #[inline(never)]
    fn combine(
        &mut self,
        operation: Operation,
        on_children: impl Fn(&mut Self, usize, Set, Set) -> Result<Set, Stop>,
        level: usize,
        a: Set,
        b: Set,
    ) -> Result<Set, Stop> {
        if let Some(&known) = self.levels[level].results[operation as usize].get(&(a, b)) {
            return Ok(known);
        }
        let (left, right, first) = (self.lasso(level, a), self.lasso(level, b), self.pending.len());
        let ((tail, length), mut places) = (self.pairing(left, right)?, (0, 0));
        for _ in 0..length {
            let pair = (self.child(level, left, places.0), self.child(level, right, places.1));
            let child = on_children(self, level - 1, pair.0, pair.1)?;
            self.pending.push(child);
            places = (left.after(places.0), right.after(places.1));
        }
        let set = self.finish(level, first, tail)?;
        self.levels[level].results[operation as usize].insert((a, b), set);
        Ok(set)
    }

    /// Whether `on_children` holds of each child of `a` and that of `b`.
    #[inline(never)]
    fn compare(
        &mut self,
        operation: Operation,
        on_children: impl Fn(&mut Self, usize, Set, Set) -> Result<bool, Stop>,
        level: usize,
        a: Set,
        b: Set,
    ) -> Result<bool, Stop> {
        if let Some(&known) = self.levels[level].results[operation as usize].get(&(a, b)) {
            return Ok(known == ALL);
        }
        let (left, right) = (self.lasso(level, a), self.lasso(level, b));
        let ((_, length), mut places, mut holds) = (self.pairing(left, right)?, (0, 0), true);
        for _ in 0..length {
            let pair = (self.child(level, left, places.0), self.child(level, right, places.1));
            holds = on_children(self, level - 1, pair.0, pair.1)?;
            if !holds {
                break;
            }
            places = (left.after(places.0), right.after(places.1));
        }
        self.levels[level].results[operation as usize].insert((a, b), if holds { ALL } else { EMPTY });
        self.spend(length as usize).map(|()| holds)
    }

    /// The positions that are in `set` once one more copy of active heap number `heap` is added.
    #[inline]
    pub fn shift(&mut self, level: usize, set: Set, heap: usize) -> Result<Set, Stop> {
        if set <= ALL {
            return Ok(set);
        }
        let Level { lassos, shifts, .. } = &mut self.levels[level];
        let lasso = &mut lassos[set as usize];
        if lasso.shifts == UNKNOWN {
            lasso.shifts = shifts.len() as u32;
            shifts.resize(shifts.len() + level, UNKNOWN);
        }
        match (*lasso, shifts[lasso.shifts as usize + heap - 1]) {
            (lasso, UNKNOWN) => self.shift_children(level, lasso, heap),
            (_, known) => Ok(known),
        }
    }

    #[inline(never)]
    fn shift_children(&mut self, level: usize, lasso: Lasso, heap: usize) -> Result<Set, Stop> {
        let first = self.pending.len();
        for place in 0..lasso.length {
            let child = match heap == level {
                true => self.child(level, lasso, lasso.after(place)),
                false => self.shift(level - 1, self.child(level, lasso, place), heap)?,
            };
            self.pending.push(child);
        }
        let shifted = self.finish(level, first, lasso.tail)?;
        self.levels[level].shifts[lasso.shifts as usize + heap - 1] = shifted;
        Ok(shifted)
    }
}
