//! How numbers are written: with places U(0) = 1 and U(n+1) = A U(n) + C U(n-1), greedily.

#[derive(Clone, Copy, Debug)]
pub struct Numeration {
    pub a: i64,
    pub c: i64,
}

impl Numeration {
    /// `None` unless the format allows this pair.
    pub fn new(a: u32, c: u32) -> Option<Self> {
        let is_allowed = if c == 0 { (2..=64).contains(&a) } else { c <= a && a <= 63 };
        is_allowed.then_some(Self { a: a.into(), c: c.into() })
    }

    /// The number of digits, which is also U(1).
    pub fn radix(self) -> usize {
        (self.a + i64::from(self.c > 0)) as usize
    }

    /// Whether the xor of two numbers is that of their digits.
    pub fn reads_xor(self) -> bool {
        self.c == 0 && self.radix().is_power_of_two()
    }

    /// U(0), U(1), ..., which stop at the greatest number.
    fn places(self) -> impl Iterator<Item = i128> {
        let next = move |&(low, high): &(i128, i128)| {
            Some((high, high.saturating_mul(self.a.into()).saturating_add(low.saturating_mul(self.c.into()))))
        };
        std::iter::successors(Some((1, self.radix() as i128)), next).map(|(low, _)| low)
    }

    /// The digits of `number`, most significant first. There are none for 0.
    pub fn digits(self, mut number: i128) -> Vec<usize> {
        let places = Vec::from_iter(self.places().take_while(|&place| place <= number && place < i128::MAX));
        let take = |place: &i128| {
            let digit = number / place;
            number %= place;
            digit as usize
        };
        places.iter().rev().map(take).collect()
    }

    /// The number with these `digits`, most significant first.
    pub fn value(self, digits: impl DoubleEndedIterator<Item = usize>) -> i128 {
        let parts = digits.rev().zip(self.places()).map(|(digit, place)| place.saturating_mul(digit as i128));
        parts.fold(0, i128::saturating_add)
    }
}
