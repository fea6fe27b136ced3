//! Exact counts of any size.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

use num_bigint::BigUint;

/// A number of positions, which can pass 2^64. It displays in full.
///
/// ```
/// use heapbase_lookup::Count;
///
/// let count = Count::from(u64::MAX) + &Count::from(1);
/// assert_eq!((count.to_string().as_str(), count.to_u64()), ("18446744073709551616", None));
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The count, if it is below 2^64.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// The count, rounded; infinite past 10^308.
    pub fn to_f64(&self) -> f64 {
        self.0.iter_u64_digits().rev().fold(0.0, |high, digit| high * 2f64.powi(64) + digit as f64)
    }

    /// This count over a `whole` that is no smaller, however large both are. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn share_of(&self, whole: &Self) -> f64 {
        let excess = whole.0.bits().saturating_sub(64);
        Self(&self.0 >> excess).to_f64() / Self(&whole.0 >> excess).to_f64().max(1.0)
    }

    /// The count with its thousands marked: `184,756`. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn grouped(&self) -> String {
        let digits = self.to_string();
        let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        groups.join(",")
    }

    /// The positions in a box of any size. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn of_box(piles: u32, height: u32) -> Self {
        let (few, many) = (u64::from(piles.min(height)), u64::from(piles.max(height)));
        Self((1..=few).fold(BigUint::from(1u8), |count, i| count * (many + i) / i))
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self(count.into())
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl AddAssign<&Count> for Count {
    fn add_assign(&mut self, other: &Count) {
        self.0 += &other.0;
    }
}

impl Add<&Count> for Count {
    type Output = Self;

    fn add(self, other: &Count) -> Self {
        Self(self.0 + &other.0)
    }
}

/// The difference, or 0 if the second count is the larger.
impl Sub<&Count> for Count {
    type Output = Self;

    fn sub(self, other: &Count) -> Self {
        if self < *other { Self::default() } else { Self(self.0 - &other.0) }
    }
}

impl<'a> Sum<&'a Count> for Count {
    fn sum<I: Iterator<Item = &'a Count>>(counts: I) -> Self {
        counts.fold(Self::default(), Add::add)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A JSON number with all its digits. It must go straight to a writer: a `serde_json::Value` rounds it.
#[cfg(feature = "internal-json")]
impl serde::Serialize for Count {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_u64() {
            Some(count) => serializer.serialize_u64(count),
            None => serde_json::value::RawValue::from_string(self.to_string())
                .map_err(serde::ser::Error::custom)?
                .serialize(serializer),
        }
    }
}
