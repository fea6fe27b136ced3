//! Ways to write whole numbers as digits.

use std::fmt;
use std::str::FromStr;

/// The most digits that a numeration has.
const MOST_DIGITS: u32 = 64;

/// The places U(0) = 1 and U(n+1) = A U(n) + C U(n-1), filled greedily. With C = 0 that is base A. Otherwise
/// U(1) = A + 1, and the digit A is followed only by digits below C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeration {
    a: u32,
    c: u32,
}

/// Text that names no numeration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "unknown numeration {0:?}: write base:B with B from 2 to 64, fibonacci, or recurrence:A,C with 1 <= C <= A < 64"
)]
pub struct UnknownNumeration(String);

impl Numeration {
    pub const BINARY: Self = Self { a: 2, c: 0 };
    pub const FIBONACCI: Self = Self { a: 1, c: 1 };

    pub fn new(a: u32, c: u32) -> Option<Self> {
        let is_known = if c == 0 { (2..=MOST_DIGITS).contains(&a) } else { c <= a && a < MOST_DIGITS };
        is_known.then_some(Self { a, c })
    }

    /// A and C.
    pub fn recurrence(self) -> (u32, u32) {
        (self.a, self.c)
    }

    /// How many digits there are.
    pub fn radix(self) -> usize {
        (self.a + u32::from(self.c > 0)) as usize
    }

    /// Whether xor works digit by digit.
    pub fn has_xor(self) -> bool {
        self.c == 0 && self.a.is_power_of_two()
    }

    /// U(0), U(1), ... as far as they fit.
    pub fn places(self) -> impl Iterator<Item = u128> {
        let after = move |&(place, next): &(u128, u128)| {
            Some((next, next.checked_mul(self.a.into())?.checked_add(place.checked_mul(self.c.into())?)?))
        };
        std::iter::successors(Some((1, self.radix() as u128)), after).map(|(place, _)| place)
    }

    /// The places that `number` needs, greatest first. The number must be below 2^100.
    pub fn places_for(self, number: u128) -> Vec<u128> {
        let mut places: Vec<u128> = self.places().take_while(|&place| place <= number).collect();
        places.reverse();
        places
    }
}

/// The digits of `number` in these `places`, which are enough for the number and come greatest first.
pub fn digits(mut number: u128, places: &[u128]) -> impl Iterator<Item = usize> {
    places.iter().map(move |&place| {
        let digit = if number < place { 0 } else { number / place };
        number -= digit * place;
        digit as usize
    })
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::FIBONACCI => f.write_str("fibonacci"),
            Self { a, c: 0 } => write!(f, "base:{a}"),
            Self { a, c } => write!(f, "recurrence:{a},{c}"),
        }
    }
}

impl FromStr for Numeration {
    type Err = UnknownNumeration;

    fn from_str(text: &str) -> Result<Self, UnknownNumeration> {
        let lower = text.trim().to_lowercase();
        let (name, numbers) = lower.split_at(lower.find(|c: char| !c.is_alphabetic()).unwrap_or(lower.len()));
        let numbers = numbers.split([':', ',', ' ']).filter(|word| !word.is_empty());
        let known = match (name, numbers.map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref()) {
            ("binary", Ok([])) => Some(Self::BINARY),
            ("fibonacci" | "zeckendorf", Ok([])) => Some(Self::FIBONACCI),
            ("base" | "", Ok(&[base])) => Self::new(base, 0),
            ("recurrence" | "", Ok(&[a, c])) => Self::new(a, c),
            _ => None,
        };
        known.ok_or_else(|| UnknownNumeration(text.to_owned()))
    }
}
