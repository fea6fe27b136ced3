//! Rays and quadrants, and where their lines are kept.
//!
//! A [cone](Cone) of moves has *legs*. The first leg's lines are fed with cells, and each later leg's lines with what
//! the leg before has found. A line's *entry* holds all that was fed to the line, or for a leg that does not repeat
//! only the last:
//!
//! ```text
//! ray(p)      = best of cell(p - d) and ray(p - d)
//! quadrant(p) = best of ray(p - e) and quadrant(p - e)
//! shifted(p)  = ray(p - f)
//! ```
//!
//! A cell is fed only if the cone's moves may land on its position. A *lane* is one such recurrence on one choice of
//! digits. Heaps change their digits as they pass each other, so lanes that differ only in their digits share lines.

use std::collections::HashMap;

use heapbase_core::game::rules::{Cone, Leg, where_floor_holds};

use super::digits::Lattice;
use crate::simd::Word;

/// What a lane does with one pile. Piles with equal roles can change places.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Role {
    /// What the pile loses in each leg.
    takes: Vec<u32>,
    /// The pile's part in the landing: the least that it keeps, and its factor in each floor.
    least: u32,
    factors: Vec<i64>,
}

/// All that tells one lane from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    /// The role and the digit of each pile that has a role, ascending.
    piles: Vec<(Role, usize)>,
    /// Whether each leg repeats, and the constant of each floor of the landing.
    repeats: Vec<bool>,
    constants: Vec<i64>,
}

#[derive(Clone)]
pub struct Lane {
    /// The lane that feeds this lane, and comes before it. With `None`, the cells do.
    pub input: Option<usize>,
    pub feeds: bool,
    /// Whether an entry holds all that was fed to its line, and not only the last.
    pub repeats: bool,
    /// Whether the lane leads from a position to earlier positions of the same row.
    pub is_inward: bool,
    /// How many legs the lane has.
    pub depth: usize,
    /// A line's entry is `origin`, plus a part for each digit that has a role, plus the rank of the other digits.
    origin: u64,
    /// A digit whose quotient by its take counts the steps along the line, and what that digit adds.
    pivot: (usize, Stride),
    keys: Vec<(usize, u64)>,
    others: Vec<usize>,
    others_stride: u64,
    /// What x adds.
    pub stride: Stride,
}

/// A sum that must be 0 or more: a constant, and a factor for each of some digits.
type Floor = (i64, Vec<(usize, i64)>);

/// `x % period * near + x / period * far`, in wrapping arithmetic.
#[derive(Clone, Copy)]
pub struct Stride {
    pub period: u32,
    near: u64,
    far: u64,
}

impl Stride {
    #[inline(always)]
    pub fn offset(self, x: u32) -> u64 {
        let (quotient, remainder) =
            if self.period == 1 { (x, 0) } else { (x / self.period, x % self.period) };
        self.far.wrapping_mul(quotient.into()).wrapping_add(self.near * u64::from(remainder))
    }

    /// The entries of the lines through a row's positions, from `x` on.
    #[inline(always)]
    pub fn entries(self, base: u64, x: u32) -> impl Iterator<Item = u64> {
        let (mut entry, mut left) = (base.wrapping_add(self.offset(x)), self.period - x % self.period);
        let leap = self.far.wrapping_sub(self.near * u64::from(self.period - 1));
        std::iter::repeat_with(move || {
            let step = if left == 1 { leap } else { self.near };
            left = if left == 1 { self.period } else { left - 1 };
            let next = entry.wrapping_add(step);
            std::mem::replace(&mut entry, next)
        })
    }

    /// Whether a row's lines have neighbouring entries.
    #[inline(always)]
    pub fn is_contiguous(self) -> bool {
        self.period == 1 && self.far == 1
    }

    /// Whether the lines run along the row, so that the row meets each line again after `period` positions.
    #[inline(always)]
    pub fn is_lengthwise(self) -> bool {
        self.far == 0
    }
}

impl Lane {
    /// Where the entries of a row's lines are, less what x adds.
    #[inline(always)]
    pub fn base(&self, lattice: &Lattice, digits: &[u32]) -> u64 {
        let others = self.others.iter().enumerate().skip(usize::from(self.others.first() == Some(&0)));
        let others = others.fold(0, |rank, (j, &digit)| rank + lattice.weight(j, digits[digit]));
        let keys = self.keys.iter().fold(0, |sum, &(digit, stride)| sum + stride * u64::from(digits[digit]));
        let pivot = if self.pivot.0 == 0 { 0 } else { self.pivot.1.offset(digits[self.pivot.0]) };
        (self.origin + others * self.others_stride + keys).wrapping_add(pivot)
    }

    /// What an `entry` holds once its line is fed with `key`.
    #[inline(always)]
    pub fn updated<K: Word>(&self, entry: K, key: K) -> K {
        if self.repeats { entry.min(key) } else { key }
    }
}

#[derive(Clone, Default)]
pub struct Lanes {
    pub all: Vec<Lane>,
    /// The lanes' numbers, those along the row last. A row's first position may lie on one line by two lanes, and the
    /// rest of the row must then have the last word.
    pub writing_order: Vec<usize>,
    /// The lanes whose moves may not land everywhere, and the floors of their landings.
    pub choosy: Vec<(usize, Vec<Floor>)>,
    /// How many lines there are.
    pub lines: u64,
    known: HashMap<Signature, usize>,
    /// The first entry of each set of lines, by the signature of its lanes; for heaps, without their digits.
    firsts: HashMap<Signature, u64>,
}

impl Lanes {
    /// The lane for the first `legs` of `cone`, with its names on `digits`; `None` if the lines are past counting.
    pub fn lane(&mut self, lattice: &Lattice, cone: &Cone, legs: usize, digits: &[usize]) -> Option<usize> {
        let signature = Signature::new(cone, &cone.legs[..legs], digits);
        if let Some(&lane) = self.known.get(&signature) {
            return Some(lane);
        }
        let input = if legs > 1 { Some(self.lane(lattice, cone, legs - 1, digits)?) } else { None };
        let (number, lane) = (self.all.len(), self.lay_out(lattice, &signature)?);
        let is_inward = lane.stride.is_lengthwise() && input.is_none_or(|input| self.all[input].is_inward);
        match input {
            Some(input) => self.all[input].feeds = true,
            None if cone.landing.is_anywhere() => {}
            None => self.choosy.push((number, signature.floors())),
        }
        self.writing_order.insert(if lane.stride.is_lengthwise() { number } else { 0 }, number);
        self.all.push(Lane { input, repeats: cone.legs[legs - 1].repeats, is_inward, depth: legs, ..lane });
        self.known.insert(signature, number);
        Some(number)
    }

    /// Puts in `lands` whether each choosy lane's moves may land on the position `digits`. Gives how many of the
    /// `length` positions from there on in its row have the same answers.
    #[inline(never)]
    pub fn landings(&self, digits: &[u32], length: usize, lands: &mut [bool]) -> usize {
        let mut same = length;
        for (lane, floors) in &self.choosy {
            let steps = floors.iter().fold(0..length, |steps, (constant, factors)| {
                let value: i64 =
                    factors.iter().map(|&(digit, factor)| factor * i64::from(digits[digit])).sum();
                let slope = factors.iter().find(|&&(digit, _)| digit == 0).map_or(0, |&(_, factor)| factor);
                where_floor_holds(constant + value, slope, steps)
            });
            lands[*lane] = steps.contains(&0);
            if !steps.is_empty() {
                same = same.min(if lands[*lane] { steps.end } else { steps.start });
            }
        }
        same
    }

    /// A line is named by what stays the same along it: each digit less its share of the steps that
    /// the pivot could still take.
    fn lay_out(&mut self, lattice: &Lattice, signature: &Signature) -> Option<Lane> {
        let (piles, last) = (&signature.piles, |role: &Role| role.takes.last().copied().unwrap_or(0));
        let (pivot_role, pivot) =
            piles.iter().rev().filter(|pile| last(&pile.0) > 0).min_by_key(|pile| last(&pile.0))?;
        let period = last(pivot_role);
        let cap = |digit: usize| u64::from(lattice.caps[if lattice.sorted { 0 } else { digit }]);
        let mut others: Vec<usize> =
            (0..lattice.len()).filter(|&digit| piles.iter().all(|pile| pile.1 != digit)).collect();

        // Each key's digit, its take, and how far below zero the key goes. Heaps with equal roles stay in order.
        let below = |role: &Role| {
            let stays_above = lattice.sorted && role == pivot_role;
            if stays_above { 0 } else { u64::from(last(role)) * (cap(*pivot) / u64::from(period)) }
        };
        let moving = piles.iter().filter(|pile| pile.1 != *pivot);
        let mut keys: Vec<_> = moving.map(|(role, digit)| (*digit, last(role), below(role))).collect();
        if !lattice.sorted {
            keys.extend(others.drain(..).map(|digit| (digit, 0, 0)));
            keys.sort_unstable();
        }

        // The group of digits that most often holds x gets the stride 1, so that most lanes are contiguous.
        let (others_first, others_count) = (piles.len() <= others.len(), lattice.sizes[others.len()]);
        let mut size = if others_first { others_count } else { 1 };
        let (mut origin, mut far, mut strides) = (0u64, 0u64, Vec::new());
        for (digit, take, below) in keys {
            strides.push((digit, size));
            origin = origin.checked_add(below.checked_mul(size)?)?;
            far = far.checked_add(size.checked_mul(take.into())?)?;
            size = size.checked_mul(below + cap(digit) + 1)?;
        }
        let along_pivot = Stride { period, near: size, far: far.wrapping_neg() };
        size = size.checked_mul(u64::from(period).min(cap(*pivot) + 1))?;
        let others_stride = if others_first { 1 } else { size };
        size = size.checked_mul(if others_first { 1 } else { others_count })?;

        let mut family = signature.clone();
        family.piles.iter_mut().filter(|_| lattice.sorted).for_each(|(_, digit)| *digit = 0);
        let first = *self.firsts.entry(family).or_insert(self.lines);
        self.lines = self.lines.max(first.checked_add(size)?);
        let of_x = strides.iter().find(|key| key.0 == 0).map_or(others_stride, |key| key.1);
        let stride = if *pivot == 0 { along_pivot } else { Stride { period: 1, near: 0, far: of_x } };
        strides.retain(|key| key.0 != 0);
        Some(Lane {
            input: None,
            feeds: false,
            repeats: true,
            is_inward: false,
            depth: 1,
            origin: first.checked_add(origin)?,
            pivot: (*pivot, along_pivot),
            keys: strides,
            others,
            others_stride,
            stride,
        })
    }
}

impl Signature {
    fn new(cone: &Cone, legs: &[Leg], digits: &[usize]) -> Self {
        let role = |name: usize| Role {
            takes: legs.iter().map(|leg| leg.takes[name]).collect(),
            least: cone.landing.least[name],
            factors: cone.landing.floors.iter().map(|(_, factors)| factors[name]).collect(),
        };
        let mut piles: Vec<_> = digits.iter().enumerate().map(|(name, &digit)| (role(name), digit)).collect();
        piles.retain(|(role, _)| {
            role.least > 0 || role.takes.iter().any(|&it| it > 0) || role.factors.iter().any(|&it| it != 0)
        });
        piles.sort_unstable();
        let constants = cone.landing.floors.iter().map(|&(constant, _)| constant).collect();
        Self { piles, repeats: legs.iter().map(|leg| leg.repeats).collect(), constants }
    }

    /// The landing, in terms of digits.
    fn floors(&self) -> Vec<Floor> {
        let least = self.piles.iter().map(|(role, digit)| (-i64::from(role.least), vec![(*digit, 1)]));
        let factors = |at: usize| self.piles.iter().map(|(role, digit)| (*digit, role.factors[at])).collect();
        least
            .chain(self.constants.iter().enumerate().map(|(at, &constant)| (constant, factors(at))))
            .collect()
    }
}
