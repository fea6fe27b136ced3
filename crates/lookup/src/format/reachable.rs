//! The payload of a table from a search: a *record* for each position, in the order of their keys.
//!
//! ```text
//! payload = records, then for every 16th record its offset in 8 bytes
//! record  = key, outcome (one byte), signed amount
//! key     = number of piles, piles, signed state, side to move
//! ```
//!
//! Numbers are written so that the order of their bytes is the order of the numbers, and so that no key is the start of
//! another.

use heapbase_core::game::Features;
use heapbase_core::{Metric, Order, Outcome, Position, Side, Value};

/// The records between two offsets.
pub const GROUP: u64 = 16;
/// A number below this is one byte. A larger number has this plus its length less one, and then its big-endian bytes.
const LONG: u8 = 248;
/// The most bytes of a key that [`Keys::short`] gives.
pub const SHORT_KEY_BYTES: usize = 15;
const OUTCOMES: [Outcome; 3] = [Outcome::Loss, Outcome::Win, Outcome::Draw];

#[inline(always)]
fn put(number: u64, bytes: &mut Vec<u8>) {
    if number < LONG.into() {
        return bytes.push(number as u8);
    }
    let zeros = number.leading_zeros() as usize / 8;
    bytes.push(LONG + 7 - zeros as u8);
    bytes.extend(&number.to_be_bytes()[zeros..]);
}

#[inline(always)]
fn take(bytes: &mut &[u8]) -> Option<u64> {
    match *bytes.split_off_first()? {
        short @ ..LONG => Some(short.into()),
        long => {
            let digits = bytes.split_off(..usize::from(long - LONG) + 1)?;
            Some(digits.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
        }
    }
}

/// 0, -1, 1, -2, ... as 0, 1, 2, 3, ...
#[inline(always)]
fn unsigned(number: i64) -> u64 {
    (number << 1 ^ number >> 63) as u64
}

#[inline(always)]
fn signed(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

/// The parts of a key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    /// Canonical.
    pub piles: Vec<i64>,
    pub state: Vec<i64>,
    pub turn: Side,
}

/// How one game's positions are written as keys.
#[derive(Clone, Debug)]
pub struct Keys {
    pub order: Order,
    pub features: Features,
}

impl Keys {
    /// Appends the key of canonical `piles`.
    #[inline(always)]
    pub fn write(&self, piles: &[i64], state: &[i64], turn: Side, bytes: &mut Vec<u8>) {
        put(piles.len() as u64, bytes);
        match self.order {
            Order::Tuple => piles.iter().for_each(|&pile| put(unsigned(pile), bytes)),
            _ => piles.iter().for_each(|&pile| put(pile as u64, bytes)),
        }
        state.iter().for_each(|&number| put(unsigned(number), bytes));
        if self.features.sides {
            bytes.push(turn as u8);
        }
    }

    /// The key as a little-endian number, with its length, if it is short and each of its numbers is one byte. This is
    /// the quick way. The `piles` need not be canonical, and a pile below 64 whose bit is in `left_out` is dropped.
    #[inline(always)]
    pub fn short(&self, piles: &[i64], state: &[i64], turn: Side, left_out: u64) -> Option<(u128, usize)> {
        let sides = usize::from(self.features.sides);
        if self.order == Order::Tuple || 1 + piles.len() + state.len() + sides > SHORT_KEY_BYTES {
            return None;
        }
        // The key is built from its end.
        let (mut key, mut largest) = (turn as u128 * sides as u128, 0);
        for &number in state.iter().rev() {
            (key, largest) = (key << 8 | u128::from(unsigned(number)), largest.max(unsigned(number)));
        }
        let (left_out, mut count) = (left_out | u64::from(!self.order.keeps_zeros()), 0);
        let is_kept = |pile: i64| pile >= 64 || left_out >> (pile & 63) & 1 == 0;
        if self.order.is_of_heaps() {
            // An insertion sort, smallest first, which suits a child of sorted heaps.
            let mut sorted = [0u8; 16];
            for &heap in piles.iter().rev().filter(|&&heap| is_kept(heap)) {
                let mut at = count;
                while at > 0 && sorted[(at - 1) % 16] > heap as u8 {
                    sorted[at % 16] = sorted[(at - 1) % 16];
                    at -= 1;
                }
                (sorted[at % 16], count, largest) = (heap as u8, count + 1, largest.max(heap as u64));
            }
            key = sorted[..count].iter().fold(key, |key, &heap| key << 8 | u128::from(heap));
        } else {
            for &pile in piles.iter().rev().filter(|&&pile| is_kept(pile)) {
                (key, count, largest) =
                    (key << 8 | u128::from(pile as u8), count + 1, largest.max(pile as u64));
            }
        }
        (largest < LONG.into()).then_some((key << 8 | count as u128, 1 + count + state.len() + sides))
    }

    /// The key of a complete position.
    pub fn of(&self, position: &Position) -> Vec<u8> {
        let (mut piles, mut key) = (position.piles().to_vec(), Vec::new());
        self.order.make_canonical(&mut piles);
        self.write(&piles, &position.state_values(), position.turn().unwrap_or_default(), &mut key);
        key
    }

    /// Takes a key off the start of `bytes`, unless they end too soon.
    #[inline]
    pub fn read(&self, bytes: &mut &[u8], parts: &mut Parts) -> Option<()> {
        parts.piles.clear();
        for _ in 0..take(bytes)? {
            let pile = take(bytes)?;
            parts.piles.push(if self.order == Order::Tuple { signed(pile) } else { pile.try_into().ok()? });
        }
        parts.state.clear();
        for _ in &self.features.state {
            parts.state.push(signed(take(bytes)?));
        }
        if self.features.sides {
            parts.turn = *[Side::Left, Side::Right].get(usize::from(*bytes.split_off_first()?))?;
        }
        Some(())
    }

    pub fn position(&self, parts: &Parts) -> Position {
        let state = self.features.state.iter().zip(&parts.state);
        let position = state
            .fold(Position::new(&*parts.piles), |all, (name, &value)| all.with_state(name.clone(), value));
        if self.features.sides { position.with_turn(parts.turn) } else { position }
    }
}

/// Takes a record's value off the start of `bytes`.
pub fn read_value(bytes: &mut &[u8], metric: Metric) -> Option<Value> {
    let (outcome, amount) = (*OUTCOMES.get(usize::from(*bytes.split_off_first()?))?, signed(take(bytes)?));
    match metric {
        Metric::Lead => {
            Some(Value::of_lead(amount)).filter(|lead| lead.outcome() == outcome && amount > i64::MIN)
        }
        _ if !(0..i64::MAX).contains(&amount) => None,
        Metric::Outcome => Some(Value::within(outcome, amount)),
        _ => Some(Value::wide(outcome, metric, amount)),
    }
}

/// The payload of these keys and values, which are in the order of the keys.
pub fn payload<'a>(records: impl Iterator<Item = (&'a [u8], Value)>) -> Vec<u8> {
    let (mut bytes, mut offsets) = (Vec::new(), Vec::new());
    for (number, (key, value)) in (0..).zip(records) {
        if number % GROUP == 0 {
            offsets.extend((bytes.len() as u64).to_le_bytes());
        }
        bytes.extend(key);
        bytes.push(value.outcome().number() as u8);
        put(unsigned(value.raw_amount()), &mut bytes);
    }
    bytes.extend(offsets);
    bytes
}
