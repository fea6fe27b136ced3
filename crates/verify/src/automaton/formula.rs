//! Statements about whole numbers of 0 or more, of the kinds that a machine can decide.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::BTreeMap;

use super::machine::Track;

/// A constant, and a multiple other than 0 of each of some tracks. The numbers stop at the ends of their range, which
/// no machine is built for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    pub constant: i128,
    pub factors: BTreeMap<Track, i128>,
}

/// Numbers of this size may have been cut off.
pub const HUGE: i128 = 1 << 100;

impl Sum {
    pub fn number(constant: impl Into<i128>) -> Self {
        Self { constant: constant.into(), factors: BTreeMap::new() }
    }

    pub fn track(track: Track) -> Self {
        Self { constant: 0, factors: [(track, 1)].into() }
    }

    pub fn total(tracks: impl IntoIterator<Item = Track>) -> Self {
        tracks.into_iter().fold(Self::default(), |sum, track| sum.plus(1, &Self::track(track)))
    }

    /// `self + times * other`. A number that has become huge stays so.
    #[must_use]
    pub fn plus(&self, times: i128, other: &Self) -> Self {
        let add = |own: i128, other: i128| {
            let exact = times.checked_mul(other).and_then(|added| own.checked_add(added));
            let is_small = |number: &i128| number.unsigned_abs() < HUGE as u128;
            exact.filter(|sum| [own, other, times, *sum].iter().all(is_small)).unwrap_or(HUGE)
        };
        let mut sum = Self { constant: add(self.constant, other.constant), factors: self.factors.clone() };
        for (&track, &factor) in &other.factors {
            let own = sum.factors.entry(track).or_default();
            *own = add(*own, factor);
        }
        sum.factors.retain(|_, factor| *factor != 0);
        sum
    }

    #[must_use]
    pub fn times(&self, times: i128) -> Self {
        Self::default().plus(times, self)
    }

    pub fn as_number(&self) -> Option<i128> {
        (self.factors.is_empty() && self.constant != HUGE).then_some(self.constant)
    }

    /// Whether the sum has this sign for some numbers, as far as the signs of its parts show.
    fn may_be(&self, sign: Ordering) -> bool {
        let may_move = |way: Ordering| self.factors.values().any(|factor| factor.cmp(&0) == way);
        let start = self.constant.cmp(&0);
        let is_huge = self.factors.values().chain([&self.constant]).any(|&number| number == HUGE);
        is_huge || start == sign || may_move(if sign == Equal { start.reverse() } else { sign })
    }

    pub fn is(&self, signs: &[Ordering], other: &Self) -> Formula {
        Formula::sign(self.plus(-1, other), [Less, Equal, Greater].map(|sign| signs.contains(&sign)))
    }

    pub fn equals(&self, other: &Self) -> Formula {
        self.is(&[Equal], other)
    }

    pub fn is_below(&self, other: &Self) -> Formula {
        self.is(&[Less], other)
    }

    pub fn is_at_most(&self, other: &Self) -> Formula {
        self.is(&[Less, Equal], other)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// Whether the statement holds where the sum is below 0, is 0 and is above 0.
    Sign(Sum, [bool; 3]),
    /// The xor of the three numbers is 0.
    Xor([Track; 3]),
    /// The stored automaton accepts these numbers.
    Stored(Vec<Track>),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    /// Some numbers on the tracks, which occur nowhere else, make all the statements hold.
    Exists(Vec<Track>, Vec<Formula>),
}

impl Formula {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn of(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }

    pub fn is_zero(track: Track) -> Self {
        Sum::track(track).equals(&Sum::default())
    }

    fn sign(sum: Sum, allowed: [bool; 3]) -> Self {
        let answers = [Less, Equal, Greater].into_iter().zip(allowed).filter(|&(sign, _)| sum.may_be(sign));
        match Vec::from_iter(answers.map(|(_, holds)| holds))[..] {
            [first, ref rest @ ..] if !rest.contains(&!first) => Self::of(first),
            _ => Self::Sign(sum, allowed),
        }
    }

    #[must_use]
    pub fn not(self) -> Self {
        match self {
            Self::Sign(sum, allowed) => Self::Sign(sum, allowed.map(|holds| !holds)),
            Self::Not(inner) => *inner,
            Self::All(parts) => Self::any(parts.into_iter().map(Self::not)),
            Self::Any(parts) => Self::all(parts.into_iter().map(Self::not)),
            other => Self::Not(other.into()),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = Vec::from_iter(parts.into_iter().flat_map(Self::conjuncts));
        match parts.len() {
            _ if parts.contains(&Self::FALSE) => Self::FALSE,
            1 => parts.remove(0),
            _ => Self::All(parts),
        }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let flat = |part| if let Self::Any(inner) = part { inner } else { vec![part] };
        let mut parts = Vec::from_iter(parts.into_iter().flat_map(flat));
        match parts.len() {
            _ if parts.contains(&Self::TRUE) => Self::TRUE,
            1 => parts.remove(0),
            _ => Self::Any(parts),
        }
    }

    fn conjuncts(self) -> Vec<Self> {
        if let Self::All(parts) = self { parts } else { vec![self] }
    }

    /// That some numbers on `tracks` make `body` hold. A number that an equation gives is put in the place of its track.
    pub fn exists(mut tracks: Vec<Track>, body: Self) -> Self {
        let mut parts = body.conjuncts();
        while let Some((track, value)) =
            tracks.iter().find_map(|&track| Some((track, solved_for(track, &parts)?)))
        {
            tracks.retain(|&other| other != track);
            let is_natural = Sum::default().is_at_most(&value);
            parts =
                Self::all(parts.iter().map(|part| part.with(track, &value)).chain([is_natural])).conjuncts();
        }
        if tracks.is_empty() || parts.contains(&Self::FALSE) {
            Self::all(parts)
        } else {
            Self::Exists(tracks, parts)
        }
    }

    /// The same with `value` for `track`, which occurs only in sums.
    fn with(&self, track: Track, value: &Sum) -> Self {
        let each = |parts: &[Self]| Vec::from_iter(parts.iter().map(|part| part.with(track, value)));
        match self {
            Self::Sign(sum, allowed) => {
                let mut rest = sum.clone();
                let times = rest.factors.remove(&track).unwrap_or(0);
                Self::sign(rest.plus(times, value), *allowed)
            }
            Self::Xor(_) | Self::Stored(_) => self.clone(),
            Self::Not(inner) => inner.with(track, value).not(),
            Self::All(parts) => Self::all(each(parts)),
            Self::Any(parts) => Self::any(each(parts)),
            Self::Exists(tracks, parts) => Self::Exists(tracks.clone(), each(parts)),
        }
    }

    /// Whether `track` occurs anywhere but in sums.
    fn needs_digits_of(&self, track: Track) -> bool {
        match self {
            Self::Sign(..) => false,
            Self::Xor(tracks) => tracks.contains(&track),
            Self::Stored(tracks) => tracks.contains(&track),
            Self::Not(inner) => inner.needs_digits_of(track),
            Self::All(parts) | Self::Any(parts) | Self::Exists(_, parts) => {
                parts.iter().any(|part| part.needs_digits_of(track))
            }
        }
    }
}

/// What the number on `track` must be for all `parts` to hold, if an equation gives it and a sum can stand for it.
fn solved_for(track: Track, parts: &[Formula]) -> Option<Sum> {
    let value = |part: &Formula| {
        let Formula::Sign(sum, [false, true, false]) = part else { return None };
        let factor = *sum.factors.get(&track).filter(|factor| factor.abs() == 1)?;
        Some(Sum::track(track).plus(-factor, sum))
    };
    let shortest = parts.iter().filter_map(value).min_by_key(|value| value.factors.len());
    shortest.filter(|_| !parts.iter().any(|part| part.needs_digits_of(track)))
}
