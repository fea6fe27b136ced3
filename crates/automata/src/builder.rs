//! Builds automata a state at a time, within a budget.

use heapbase_core::budget::{Budget, Spent};

use crate::automaton::{Automaton, Track, weighted_letters};
use crate::interner::Interner;
use crate::numeration::Numeration;

/// The steps between two looks at the budget. A step is about one transition.
const STEPS_BETWEEN_CHECKS: u64 = 1 << 15;
/// What each letter costs while an automaton is built, however few the states.
const BYTES_OF_LETTER: usize = 64;

/// Makes automata of one numeration. Each operation fails once the budget is spent.
pub struct Builder<'a, 'b> {
    pub numeration: Numeration,
    budget: &'a mut Budget<'b>,
    /// What the budget's observer is told.
    pub status: String,
    /// The memory that the caller holds meanwhile.
    pub held: usize,
    /// A limit on the steps. Unlike a limit on time, this limit stops the same work on every machine.
    pub most_steps: u64,
    steps: u64,
    next_check: u64,
    pub(crate) helpers: Track,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(numeration: Numeration, budget: &'a mut Budget<'b>) -> Self {
        let status = String::new();
        Self {
            numeration,
            budget,
            status,
            held: 0,
            most_steps: u64::MAX,
            steps: 0,
            next_check: 0,
            helpers: 0,
        }
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Counts `steps` of an operation that holds `bytes`, and fails if the operation must stop.
    #[inline]
    pub fn spend(&mut self, steps: usize, bytes: usize) -> Result<(), Spent> {
        self.steps += steps as u64;
        if bytes.saturating_add(self.held) as u64 > self.budget.bytes {
            return Err(Spent::Memory);
        } else if self.steps > self.most_steps {
            return Err(Spent::Time);
        } else if self.steps >= self.next_check {
            self.next_check = self.steps + STEPS_BETWEEN_CHECKS;
            self.budget.check(0, || self.status.clone())?;
        }
        Ok(())
    }

    /// How many letters so many `tracks` have, if there is room for tables of them.
    pub fn letters(&mut self, tracks: usize) -> Result<usize, Spent> {
        let letters = self.numeration.radix().checked_pow(tracks as u32).filter(|&letters| letters < 1 << 31);
        let letters = letters.ok_or(Spent::Memory)?;
        self.spend(letters, letters.saturating_mul(BYTES_OF_LETTER)).map(|()| letters)
    }

    pub fn constant(&self, holds: bool) -> Automaton {
        Automaton::constant(self.numeration, holds)
    }

    /// The least automaton on ascending `tracks` that accepts as these states do, where the words are numerals.
    ///
    /// A state is a list of words. `step` appends the state that follows a state and a letter to an empty list, and leaves
    /// that list empty for the dead state.
    pub fn explore(
        &mut self,
        tracks: Vec<Track>,
        start: &[u32],
        mut step: impl FnMut(&[u32], usize, &mut Vec<u32>),
        accepts: impl Fn(&[u32]) -> bool,
    ) -> Result<Automaton, Spent> {
        let letters = self.letters(tracks.len())?;
        let masks = self.numeral_masks(tracks.len());
        let (mut states, mut next, mut accepting) = (Interner::default(), Vec::new(), Vec::new());
        // After a state's own words come the tracks whose last digit limits the next digit.
        let (mut from, mut to) = ([start, &[0]].concat(), Vec::new());
        let mut dead = None;
        states.number(&from);
        while accepting.len() < states.count() {
            from.clear();
            from.extend(states.list(accepting.len() as u32));
            let limited = from.pop().unwrap_or(0);
            // The table may double as it grows, and is copied as it is minimised.
            let bytes = 12 * next.len() + BYTES_OF_LETTER * letters + 2 * states.bytes();
            self.spend(letters * (1 + from.len() / 4), bytes)?;
            accepting.push(!from.is_empty() && accepts(&from));
            for (letter, &(limits, breaks)) in masks.iter().enumerate() {
                to.clear();
                if !from.is_empty() && limited & breaks == 0 {
                    step(&from, letter, &mut to);
                }
                next.push(if to.is_empty() {
                    *dead.get_or_insert_with(|| states.number(&[]))
                } else {
                    to.push(limits);
                    states.number(&to)
                });
            }
        }
        drop(states);
        self.minimised(Automaton { numeration: self.numeration, tracks, letters, next, accepting })
    }

    /// For each letter, as a bit for each track: where it has the digit that limits the next digit, and where its digit
    /// is past that limit.
    fn numeral_masks(&self, tracks: usize) -> Vec<(u32, u32)> {
        let ((a, c), radix) = (self.numeration.recurrence(), self.numeration.radix());
        if c == 0 {
            return vec![(0, 0); radix.pow(tracks as u32)];
        }
        (0..tracks).fold(vec![(0, 0)], |lower, track| {
            let with = |digit: u32| {
                let (limits, breaks) = (u32::from(digit == a) << track, u32::from(digit >= c) << track);
                lower.iter().map(move |masks| (masks.0 | limits, masks.1 | breaks))
            };
            (0..=a).flat_map(with).collect()
        })
    }

    /// Splits the states into classes until each letter keeps the classes together (Moore). Each class is numbered by its
    /// first state, which keeps an order that was breadth first.
    fn minimised(&mut self, automaton: Automaton) -> Result<Automaton, Spent> {
        let (states, letters) = (automaton.states() as u32, automaton.letters);
        let mut classes: Vec<u32> = automaton.accepting.iter().map(|&accepts| accepts.into()).collect();
        let (mut count, mut row) = (0, Vec::new());
        loop {
            let (mut rows, mut finer) = (Interner::default(), Vec::with_capacity(states as usize));
            for state in 0..states {
                self.spend(1 + letters / 8, automaton.bytes() + rows.bytes())?;
                row.clear();
                row.extend(automaton.row(state).iter().map(|&next| classes[next as usize]));
                row.push(classes[state as usize]);
                finer.push(rows.number(&row));
            }
            classes = finer;
            if std::mem::replace(&mut count, rows.count()) == count || count == states as usize {
                break;
            }
        }
        let (mut next, mut accepting) = (Vec::with_capacity(count * letters), Vec::with_capacity(count));
        for state in 0..states {
            if classes[state as usize] as usize == accepting.len() {
                accepting.push(automaton.accepts(state));
                next.extend(automaton.row(state).iter().map(|&next| classes[next as usize]));
            }
        }
        Ok(Automaton { next, accepting, ..automaton })
    }

    /// For each letter, the sum of its digits times these `weights`.
    pub(crate) fn weighted(&mut self, weights: &[i64]) -> Result<Vec<i64>, Spent> {
        self.letters(weights.len())?;
        Ok(weighted_letters(self.numeration.radix(), weights.iter().copied()))
    }
}
