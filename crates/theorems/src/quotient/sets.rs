//! Operations on [sets of positions](super::level). Each goes child by child, and remembers its results.

use rustc_hash::FxHashMap;

use super::level::{ALL, EMPTY, Level, Node, Set, map_bytes};
use super::losses::Solutions;
use super::meter::{Meter, Stop};

/// A loop that fits two others may be this many times as long as the cap on the lassos of losses.
const LONGEST_PAIRING: usize = 64;

/// All that decides the children of a set from some child on.
pub type State = (Set, Set);

/// Gives the children of a set one after another.
pub trait Sequence: Copy {
    /// The set whose children follow from `state`, if that is known without work.
    fn known(self, sets: &Sets, level: usize, state: State) -> Option<Set>;

    fn note(self, sets: &mut Sets, level: usize, state: State, set: Set);

    /// The next child, and the state after that child.
    fn step(self, sets: &mut Sets, level: usize, state: State) -> Result<(Set, State), Stop>;

    /// The place of `state` among the `earlier` states, if it repeats one of them.
    fn repetition(
        self,
        sets: &Sets,
        level: usize,
        earlier: &[State],
        state: State,
    ) -> Result<Option<usize>, Stop> {
        sets.closing(level, earlier, state)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Union,
    Difference,
    /// These two tests give [`ALL`] if they hold, and else [`EMPTY`].
    Disjoint,
    Subset,
}

/// One level's sets, and what is known of them.
pub struct Layer {
    pub sets: Level,
    /// The results of each [`Operation`], which may be forgotten.
    results: [FxHashMap<State, Set>; 4],
    pub solutions: Solutions,
}

impl Layer {
    pub fn new(solutions: Solutions) -> Self {
        Self { sets: Level::new(), results: Default::default(), solutions }
    }

    fn bytes(&self) -> u64 {
        (self.sets.bytes() + self.results.iter().map(map_bytes).sum::<usize>() + self.solutions.bytes())
            as u64
    }
}

/// The sets of every level.
pub struct Sets<'m, 'b> {
    pub layers: Vec<Layer>,
    /// The states and the children of the sets that are being built, innermost last.
    states: Vec<State>,
    children: Vec<Set>,
    pub meter: Meter<'m, 'b>,
}

impl<'m, 'b> Sets<'m, 'b> {
    pub fn new(meter: Meter<'m, 'b>) -> Self {
        Self {
            layers: vec![Layer::new(Solutions::default())],
            states: Vec::new(),
            children: Vec::new(),
            meter,
        }
    }

    /// Drops the levels above `top`, and whatever an operation that was stopped has left.
    pub fn keep_levels(&mut self, top: usize) {
        self.layers.truncate(top + 1);
        self.states.clear();
        self.children.clear();
    }

    #[inline(always)]
    pub fn node(&self, level: usize, set: Set) -> Node {
        self.layers[level].sets.node(set)
    }

    pub fn has_empty_position(&self, level: usize, set: Set) -> bool {
        (1..=level).rev().fold(set, |set, level| self.node(level, set).first) == ALL
    }

    #[inline(always)]
    pub fn union(&mut self, level: usize, a: Set, b: Set) -> Result<Set, Stop> {
        self.build(Operation::Union, level, (a, b))
    }

    pub fn difference(&mut self, level: usize, a: Set, b: Set) -> Result<Set, Stop> {
        self.build(Operation::Difference, level, (a, b))
    }

    pub fn are_disjoint(&mut self, level: usize, a: Set, b: Set) -> Result<bool, Stop> {
        self.test(Operation::Disjoint, level, (a, b))
    }

    pub fn is_subset(&mut self, level: usize, a: Set, b: Set) -> Result<bool, Stop> {
        self.test(Operation::Subset, level, (a, b))
    }

    /// The positions that are in `set` once one more copy of active heap number `heap` is added.
    #[inline(always)]
    pub fn shift(&mut self, level: usize, set: Set, heap: usize) -> Result<Set, Stop> {
        if heap == level {
            Ok(self.node(level, set).rest)
        } else {
            self.build(Shift(heap), level, (set, EMPTY))
        }
    }

    /// The set whose children the `sequence` gives from `state` on.
    #[inline(always)]
    pub fn build(&mut self, sequence: impl Sequence, level: usize, state: State) -> Result<Set, Stop> {
        sequence.known(self, level, state).map_or_else(|| self.build_anew(sequence, level, state), Ok)
    }

    #[inline(never)]
    fn build_anew(&mut self, sequence: impl Sequence, level: usize, mut state: State) -> Result<Set, Stop> {
        let (first_state, first_child) = (self.states.len(), self.children.len());
        let mut set = loop {
            let (child, next) = sequence.step(self, level, state)?;
            self.states.push(state);
            self.children.push(child);
            self.spend(2)?;
            state = next;
            if let Some(known) = sequence.known(self, level, state) {
                break known;
            } else if let Some(tail) = sequence.repetition(self, level, &self.states[first_state..], state)? {
                let start = self.layers[level].sets.repeat(&mut self.children[first_child + tail..]);
                let mut set = start;
                for place in first_state + tail..self.states.len() {
                    sequence.note(self, level, self.states[place], set);
                    set = self.node(level, set).rest;
                }
                self.states.truncate(first_state + tail);
                break start;
            }
        };
        for place in (0..self.states.len() - first_state).rev() {
            set = self.layers[level].sets.prepend(self.children[first_child + place], set);
            sequence.note(self, level, self.states[first_state + place], set);
        }
        self.states.truncate(first_state);
        self.children.truncate(first_child);
        Ok(set)
    }

    /// Whether the `test` holds of each child of one set and that of the other.
    fn test(&mut self, test: Operation, level: usize, mut pair: State) -> Result<bool, Stop> {
        let first_state = self.states.len();
        let verdict = loop {
            if let Some(known) = test.known(self, level, pair) {
                break known;
            } else if self.closing(level, &self.states[first_state..], pair)?.is_some() {
                break ALL;
            }
            let (a, b) = (self.node(level, pair.0), self.node(level, pair.1));
            self.states.push(pair);
            if !self.test(test, level - 1, (a.first, b.first))? {
                break EMPTY;
            }
            pair = (a.rest, b.rest);
        };
        let steps = self.states.len() - first_state;
        (first_state..self.states.len())
            .for_each(|place| test.note(self, level, self.states[place], verdict));
        self.states.truncate(first_state);
        self.spend(1 + steps).map(|()| verdict == ALL)
    }

    /// The place of `pair` among the `earlier` pairs of a walk along two lassos. Only the first pair that is on both loops
    /// can be the first to come again.
    #[inline]
    fn closing(&self, level: usize, earlier: &[State], pair: State) -> Result<Option<usize>, Stop> {
        let Some(&(a, b)) = earlier.first() else { return Ok(None) };
        let tail = self.node(level, a).tail.max(self.node(level, b).tail) as usize;
        if earlier.len().saturating_sub(tail) > self.meter.caps.lasso.saturating_mul(LONGEST_PAIRING) {
            return Err(Stop::Growth);
        }
        Ok((earlier.get(tail) == Some(&pair)).then_some(tail))
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        if self.meter.count(steps) { self.check() } else { Ok(()) }
    }

    /// Brings the meter's standing up to date.
    pub fn measure(&mut self) {
        let (standing, layers) = (&mut self.meter.standing, &self.layers);
        standing.active = layers.len() - 1;
        standing.nodes = layers.iter().map(|layer| layer.sets.count()).sum();
        standing.slices = layers.iter().map(|layer| layer.solutions.count()).max().unwrap_or(0);
        standing.set_bytes =
            layers.iter().map(Layer::bytes).sum::<u64>() + 12 * self.states.capacity() as u64;
    }

    /// Fails if the work must stop. Where memory is short, this first forgets the results of operations.
    #[cold]
    fn check(&mut self) -> Result<(), Stop> {
        self.measure();
        let room = self.meter.room_for_sets();
        if self.meter.standing.set_bytes > room {
            self.layers.iter_mut().for_each(|layer| layer.results = Default::default());
            self.measure();
            // With less to spare, the results would be forgotten as fast as they are found.
            if self.meter.standing.set_bytes > room / 8 * 7 {
                return Err(if room < self.meter.caps.bytes { Stop::Memory } else { Stop::Growth });
            }
        }
        if self.layers.iter().any(|layer| layer.sets.is_full()) {
            Err(Stop::Memory)
        } else {
            self.meter.check(0)
        }
    }
}

impl Operation {
    /// The same for both orders of two sets, where their order does not matter.
    #[inline(always)]
    fn key(self, (a, b): State) -> State {
        if matches!(self, Self::Union | Self::Disjoint) { (a.min(b), a.max(b)) } else { (a, b) }
    }
}

impl Sequence for Operation {
    #[inline(always)]
    fn known(self, sets: &Sets, level: usize, pair: State) -> Option<Set> {
        let (a, b) = self.key(pair);
        match self {
            Self::Union if a == EMPTY || a == b => Some(b),
            Self::Union if a == ALL => Some(ALL),
            Self::Difference if b == EMPTY => Some(a),
            Self::Difference if a == EMPTY || b == ALL || a == b => Some(EMPTY),
            Self::Disjoint if a == EMPTY => Some(ALL),
            Self::Disjoint if a == ALL || a == b => Some(EMPTY),
            Self::Subset if a == EMPTY || b == ALL || a == b => Some(ALL),
            Self::Subset if a == ALL || b == EMPTY => Some(EMPTY),
            _ => sets.layers[level].results[self as usize].get(&(a, b)).copied(),
        }
    }

    #[inline(always)]
    fn note(self, sets: &mut Sets, level: usize, pair: State, set: Set) {
        sets.layers[level].results[self as usize].insert(self.key(pair), set);
    }

    #[inline(always)]
    fn step(self, sets: &mut Sets, level: usize, (a, b): State) -> Result<(Set, State), Stop> {
        let (a, b) = (sets.node(level, a), sets.node(level, b));
        Ok((sets.build(self, level - 1, (a.first, b.first))?, (a.rest, b.rest)))
    }
}

/// The shift by this heap, which is below the level's own. The state is the set, beside [`EMPTY`].
#[derive(Clone, Copy)]
struct Shift(usize);

impl Sequence for Shift {
    #[inline(always)]
    fn known(self, sets: &Sets, level: usize, (set, _): State) -> Option<Set> {
        if set <= ALL { Some(set) } else { sets.layers[level].sets.known_shift(set, self.0) }
    }

    #[inline(always)]
    fn note(self, sets: &mut Sets, level: usize, (set, _): State, shifted: Set) {
        sets.layers[level].sets.note_shift(set, (self.0, level - 1), shifted);
    }

    #[inline(always)]
    fn step(self, sets: &mut Sets, level: usize, (set, _): State) -> Result<(Set, State), Stop> {
        let Node { first, rest, .. } = sets.node(level, set);
        Ok((sets.shift(level - 1, first, self.0)?, (rest, EMPTY)))
    }
}
