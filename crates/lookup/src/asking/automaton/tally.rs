//! Adds up a polynomial over the members of an automaton, a column of digits at a time.
//!
//! Words of one length that reach one state, and are *level* with the bound on the same piles, go on alike. So they are
//! carried together, as their *moments*: for each monomial, its sum over the numbers that the words spell so far. A digit
//! adds a constant to one number, which changes each moment by the binomial theorem.

use std::collections::{BTreeSet, HashMap};

use heapbase_automata::{Automaton, Builder, Track, digits};
use heapbase_core::budget::Spent;
use num_bigint::{BigInt, BigUint};

use super::polynomial::{Monomial, Polynomial};

/// What one moment is taken to cost, in the builder's steps and in bytes.
const STEPS_OF_MOMENT: usize = 4;
const BYTES_OF_MOMENT: usize = 100;

/// The members of a set whose first tracks are piles, of which none is above a height, if there is one.
pub struct Bounded<'a> {
    set: &'a Automaton,
    piles: usize,
    height: Option<u128>,
    /// For each state, the letters that do not lead to the dead state, and where they lead.
    live: Vec<Vec<(usize, u32)>>,
}

impl<'a> Bounded<'a> {
    pub fn new(set: &'a Automaton, piles: usize, height: Option<u128>) -> Self {
        let dead = set.dead();
        let of_state =
            |state| set.row(state).iter().copied().enumerate().filter(|step| Some(step.1) != dead).collect();
        Self { set, piles, height, live: (0..set.states() as u32).map(of_state).collect() }
    }

    /// The most columns in which a member has digits while the height has none; `None` if they have no end.
    pub fn leading_columns(&self) -> Option<usize> {
        let of_piles =
            if self.height.is_some() { self.set.numeration().radix().pow(self.piles as u32) } else { 1 };
        let steps = |state: u32| self.live[state as usize].iter().filter(move |step| step.0 % of_piles == 0);
        // A node is a state after a column that is not all zeros. Nodes leave once all the steps into them have left.
        let firsts = Vec::from_iter(steps(0).filter(|step| step.0 > 0).map(|step| step.1));
        let (mut waiting, mut unseen) = (vec![0usize; self.set.states()], firsts.clone());
        while let Some(state) = unseen.pop() {
            waiting[state as usize] += 1;
            if waiting[state as usize] == 1 {
                unseen.extend(steps(state).map(|step| step.1));
            }
        }
        let (mut arriving, mut columns) = (firsts, 0);
        while !arriving.is_empty() {
            arriving.retain(|&state| {
                waiting[state as usize] -= 1;
                waiting[state as usize] == 0
            });
            arriving = arriving.into_iter().flat_map(steps).map(|step| step.1).collect();
            columns += 1;
        }
        waiting.iter().all(|&steps| steps == 0).then_some(columns)
    }

    /// The sum of `polynomial` over the members; `None` if they have no end.
    pub fn sum(&self, builder: &mut Builder, polynomial: &Polynomial) -> Result<Option<BigInt>, Spent> {
        let Some(leading) = self.leading_columns() else { return Ok(None) };
        let (numeration, height) = (self.set.numeration(), self.height.unwrap_or(0));
        let mut bound = vec![0; leading];
        bound.extend(digits(height, &numeration.places_for(height)));
        let ((a, c), mut places) =
            (numeration.recurrence(), vec![BigUint::from(1u8), numeration.radix().into()]);
        while places.len() < bound.len() {
            places.push(&places[places.len() - 1] * a + &places[places.len() - 2] * c);
        }

        let moments = Moments::new(polynomial, self.set.tracks());
        let all_level = if self.height.is_some() { (1u32 << self.piles) - 1 } else { 0 };
        let mut reached = HashMap::from([((0, all_level), moments.of_zeros())]);
        for (&limit, place) in bound.iter().zip(places[..bound.len()].iter().rev()) {
            let against_bound =
                Vec::from_iter((0..self.set.letters()).map(|letter| self.compare(letter, limit)));
            let mut next = HashMap::<(u32, u32), Vec<BigUint>>::new();
            for (&(state, level), sums) in &reached {
                let (steps, held) = (&self.live[state as usize], reached.len() + next.len());
                builder
                    .spend(steps.len() * sums.len() * STEPS_OF_MOMENT, held * sums.len() * BYTES_OF_MOMENT)?;
                for &(letter, target) in steps.iter().filter(|step| against_bound[step.0].1 & level == 0) {
                    let key = (target, level & against_bound[letter].0);
                    let into = next.entry(key).or_insert_with(|| vec![BigUint::ZERO; sums.len()]);
                    let added = |track| {
                        Some(self.set.digit(letter, track))
                            .filter(|&digit| digit > 0)
                            .map(|digit| place * digit)
                    };
                    moments.add_shifted(sums, added, into);
                }
            }
            reached = next;
        }
        let accepted = reached.iter().filter(|(key, _)| self.set.accepts(key.0));
        Ok(Some(accepted.map(|(_, sums)| moments.value(polynomial, sums)).sum()))
    }

    /// A bit for each pile whose digit in `letter` is equal to `limit`, and a bit for each whose digit is above it.
    fn compare(&self, letter: usize, limit: usize) -> (u32, u32) {
        (0..self.piles).fold((0, 0), |(equal, above), pile| {
            let digit = self.set.digit(letter, pile);
            (equal | u32::from(digit == limit) << pile, above | u32::from(digit > limit) << pile)
        })
    }
}

/// The monomials that divide those of a polynomial, in order. The first is 1, whose moment counts the words.
struct Moments {
    monomials: Vec<Monomial>,
    /// For each track that the monomials have, its place among the automaton's tracks, and how adding a number to it
    /// changes them: for each pair in turn, that multiple of the second moment is added to the first.
    shifts: Vec<(usize, Vec<(usize, usize)>)>,
}

impl Moments {
    fn new(polynomial: &Polynomial, tracks: &[Track]) -> Self {
        let without = |monomial: &Monomial, at: usize| [&monomial[..at], &monomial[at + 1..]].concat();
        let (mut closed, mut unseen) =
            (BTreeSet::from([Vec::new()]), Vec::from_iter(polynomial.0.keys().cloned()));
        while let Some(monomial) = unseen.pop() {
            if closed.insert(monomial.clone()) {
                unseen.extend((0..monomial.len()).map(|at| without(&monomial, at)));
            }
        }
        let monomials = Vec::from_iter(closed);
        // Horner's way to shift a polynomial: pass r adds to each power from r on, highest first, the power below it.
        let shift = |track: &Track| {
            let lowered = |(index, monomial): (usize, &Monomial)| {
                let lower = without(monomial, monomial.iter().position(|factor| factor == track)?);
                let power = monomial.iter().filter(|factor| *factor == track).count();
                Some((power, index, monomials.binary_search(&lower).ok()?))
            };
            let mut steps = Vec::from_iter(monomials.iter().enumerate().filter_map(lowered));
            steps.sort_unstable_by(|first, second| second.cmp(first));
            let passes = 1..=steps.first().map_or(0, |step| step.0);
            let pass =
                |from: usize| steps.iter().filter(move |step| step.0 >= from).map(|step| (step.1, step.2));
            Vec::from_iter(passes.flat_map(pass))
        };
        let shifts = tracks.iter().map(shift).enumerate().filter(|shift| !shift.1.is_empty()).collect();
        Self { monomials, shifts }
    }

    /// The moments of the one word with no columns.
    fn of_zeros(&self) -> Vec<BigUint> {
        self.monomials.iter().map(|monomial| u8::from(monomial.is_empty()).into()).collect()
    }

    /// Adds to `into` what `sums` become when each track gains what is `added` to it.
    fn add_shifted(&self, sums: &[BigUint], added: impl Fn(usize) -> Option<BigUint>, into: &mut [BigUint]) {
        let mut shifted = std::borrow::Cow::Borrowed(sums);
        for (gain, steps) in self.shifts.iter().filter_map(|(track, steps)| Some((added(*track)?, steps))) {
            for &(higher, lower) in steps {
                let more = &shifted[lower] * &gain;
                shifted.to_mut()[higher] += more;
            }
        }
        into.iter_mut().zip(shifted.iter()).for_each(|(sum, more)| *sum += more);
    }

    fn value(&self, polynomial: &Polynomial, sums: &[BigUint]) -> BigInt {
        let term = |(monomial, sum): (&Monomial, &BigUint)| {
            Some(polynomial.0.get(monomial)? * BigInt::from(sum.clone()))
        };
        self.monomials.iter().zip(sums).filter_map(term).sum()
    }
}
