//! Linear equations and inequalities, and xor.
//!
//! Give each column of digits its weighted sum. If m columns are still to come, those read so far are worth some S(m),
//! which follows the recurrence of the places. So S(0) and S(1) are all that a state needs. The columns to come add less
//! than U(m) times the weights, and once S(0) and S(1) both outweigh that, every S(m) does, and the sign is sure.

use heapbase_core::budget::Spent;

use crate::automaton::{Automaton, Track};
use crate::builder::Builder;
use crate::numeration::digits;

/// A larger constant gets a track of its own, since the states would be as many as the constant.
const SMALL_CONSTANT: u128 = 24;
/// An automaton has about as many states as its weights come to.
const MOST_WEIGHT: i128 = 1 << 22;
/// No constant or factor of a sum is larger.
pub(crate) const LIMIT: u128 = 1 << 100;
/// The track of a large constant.
const CONSTANT: Track = Track::MAX;

/// A constant, plus a multiple of each of some tracks. Those are ascending, and no multiple is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    pub constant: i128,
    pub terms: Vec<(Track, i128)>,
}

impl Sum {
    pub fn number(constant: impl Into<i128>) -> Self {
        Self { constant: constant.into(), terms: Vec::new() }
    }

    pub fn track(track: Track) -> Self {
        Self::of([track])
    }

    /// The total of some ascending tracks.
    pub fn of(tracks: impl IntoIterator<Item = Track>) -> Self {
        Self { constant: 0, terms: tracks.into_iter().map(|track| (track, 1)).collect() }
    }

    /// `self + times * other`. A sum too large for that is too large for any automaton.
    pub fn plus(&self, times: i128, other: &Self) -> Result<Self, Spent> {
        let add = |to: i128, added: i128| {
            let sum = times.checked_mul(added).and_then(|added| to.checked_add(added));
            sum.filter(|sum| sum.unsigned_abs() < LIMIT).ok_or(Spent::Memory)
        };
        let mut sum = Self { constant: add(self.constant, other.constant)?, terms: self.terms.clone() };
        for &(track, factor) in &other.terms {
            match sum.terms.binary_search_by_key(&track, |term| term.0) {
                Ok(at) => sum.terms[at].1 = add(sum.terms[at].1, factor)?,
                Err(at) => sum.terms.insert(at, (track, add(0, factor)?)),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        Ok(sum)
    }

    pub fn times(&self, times: i128) -> Result<Self, Spent> {
        Self::default().plus(times, self)
    }

    pub fn reads(&self, track: Track) -> bool {
        self.terms.iter().any(|term| term.0 == track)
    }

    pub fn as_number(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

impl Builder<'_, '_> {
    pub fn equal(&mut self, left: &Sum, right: &Sum) -> Result<Automaton, Spent> {
        self.linear(left.plus(-1, right)?, true)
    }

    pub fn at_most(&mut self, left: &Sum, right: &Sum) -> Result<Automaton, Spent> {
        self.linear(right.plus(-1, left)?, false)
    }

    pub fn less(&mut self, left: &Sum, right: &Sum) -> Result<Automaton, Spent> {
        self.at_most(&left.plus(1, &Sum::number(1))?, right)
    }

    /// Where `sum` is 0; or, unless it must be `exact`, 0 or more.
    fn linear(&mut self, mut sum: Sum, exact: bool) -> Result<Automaton, Spent> {
        let divisor = sum.terms.iter().fold(0, |divisor, term| gcd(divisor, term.1)).max(1);
        if exact && sum.constant % divisor != 0 {
            return Ok(self.constant(false));
        }
        sum.constant = sum.constant.div_euclid(divisor);
        sum.terms.iter_mut().for_each(|term| term.1 /= divisor);
        let all_have = |sign: i128| sum.terms.iter().all(|term| term.1.signum() == sign);
        if all_have(-1) && sum.constant < 0 {
            return Ok(self.constant(false));
        } else if all_have(1) && (sum.constant > 0 || sum.constant == 0 && (!exact || sum.terms.is_empty())) {
            return Ok(self.constant(!exact || sum.constant == 0));
        } else if sum.constant.unsigned_abs() <= SMALL_CONSTANT {
            return self.with_small_constant(&sum, exact);
        }
        let constant = std::mem::take(&mut sum.constant);
        sum.terms.push((CONSTANT, constant.signum()));
        let (relation, fixed) =
            (self.with_small_constant(&sum, exact)?, self.just(CONSTANT, constant.unsigned_abs())?);
        let both = self.and(&relation, &fixed)?;
        self.exists(&both, |track| track == CONSTANT)
    }

    fn with_small_constant(&mut self, sum: &Sum, exact: bool) -> Result<Automaton, Spent> {
        let weight = |sign: i128| sum.terms.iter().map(|term| (term.1 * sign).max(0)).sum::<i128>();
        if weight(1) + weight(-1) > MOST_WEIGHT {
            return Err(Spent::Memory);
        }
        let (constant, (a, c)) = (sum.constant as i64, self.numeration.recurrence());
        let (a, c, second_place) = (i64::from(a), i64::from(c), self.numeration.radix() as i64);
        // With S(m) at least so many times U(m), the sum is sure to be above 0; and likewise below.
        let (above, below) = (weight(-1) as i64 + constant.abs() + 1, weight(1) as i64 + constant.abs() + 1);
        let columns = self.weighted(&Vec::from_iter(sum.terms.iter().map(|term| term.1 as i64)))?;
        let signed = |word: u32| i64::from(word as i32);
        // A state is S(0), and the much smaller S(1) - U(1) S(0). A state of one word is surely above 0.
        let step = |state: &[u32], letter: usize, to: &mut Vec<u32>| {
            let &[now, excess] = state else { return to.push(0) };
            let (now, shifted) = (signed(now), signed(excess) + second_place * signed(now));
            let column = columns[letter];
            let (now, shifted) = (shifted + column, a * shifted + c * now + column * second_place);
            if now >= above && shifted >= above * second_place {
                to.extend((!exact).then_some(0));
            } else if now > -below || shifted > -below * second_place {
                to.extend([now as u32, (shifted - second_place * now) as u32]);
            }
        };
        let accepts = |state: &[u32]| match state {
            &[now, _] => signed(now) + constant == 0 || !exact && signed(now) + constant > 0,
            _ => true,
        };
        self.explore(sum.terms.iter().map(|term| term.0).collect(), &[0, 0], step, accepts)
    }

    /// The set of one positive number.
    fn just(&mut self, track: Track, number: u128) -> Result<Automaton, Spent> {
        let digits: Vec<usize> = digits(number, &self.numeration.places_for(number)).collect();
        let step = |read: &[u32], digit: usize, to: &mut Vec<u32>| match read[0] {
            0 if digit == 0 => to.push(0),
            read => to.extend((digits.get(read as usize) == Some(&digit)).then_some(read + 1)),
        };
        self.explore(vec![track], &[0], step, |read| read[0] as usize == digits.len())
    }

    /// Where the xor of the numbers on three tracks is 0. The numeration must [have xor](crate::Numeration::has_xor).
    pub(crate) fn xor_is_zero(&mut self, tracks: [Track; 3]) -> Result<Automaton, Spent> {
        let radix = self.numeration.radix();
        let step = |_: &[u32], letter: usize, to: &mut Vec<u32>| {
            to.extend(((letter % radix) ^ (letter / radix % radix) == letter / radix / radix).then_some(0));
        };
        let relation = self.explore(vec![0, 1, 2], &[0], step, |_| true)?;
        self.renamed(&relation, |place| tracks[place as usize])
    }
}
