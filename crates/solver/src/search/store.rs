//! The positions that a search has met: a hash table of packed keys.
//!
//! ```text
//! slots    [hash|id] [  0  ] [hash|id] ...            open addressing, by the top bits of the hash
//! records  [amount] [mark, key ...] [amount] [mark, key ...] [... key] ...
//! ```
//!
//! A position's *id* is where its record starts. A record of a short key takes 16 bytes.

use heapbase_core::Outcome;
use heapbase_core::budget::Spent;

use super::stop::{Stop, reserve};

/// Below 2^31, so that the top bit is free for a caller.
pub type Id = u32;

const FIRST_SLOTS: usize = 1 << 10;
const MOST_WORDS: usize = 1 << 31;
/// The byte of a record that holds its mark.
const MARK: u64 = 0xff;

/// What is known of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Met,
    /// Its children are being solved.
    Open,
    Solved(Outcome),
}

pub struct Store {
    slots: Vec<u64>,
    /// The first word is spare, so that no id is 0.
    records: Vec<u64>,
    positions: u64,
}

/// The hash of a key's words, in which the mark's byte is 0.
#[inline(always)]
pub fn hash(key: &[u64]) -> u32 {
    let mixed = key.iter().fold(0, |mixed: u64, word| {
        let product = u128::from(mixed ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    });
    (mixed.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}

impl Store {
    pub fn new() -> Self {
        Self { slots: vec![0; FIRST_SLOTS], records: vec![0], positions: 0 }
    }

    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// The memory that the store holds, or will hold while it next grows.
    pub fn bytes(&self) -> u64 {
        let slots = self.slots.len() as u64;
        8 * (self.records.len() as u64 + if 10 * self.positions > 7 * slots { 3 * slots } else { slots })
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    /// Reads what a search for this hash reads first. Reads for many hashes overlap, while searches would wait in turn.
    #[inline(always)]
    pub fn warm(&self, hash: u32) -> u64 {
        self.records[self.slots[self.home(hash)] as Id as usize]
    }

    /// The id of `key`, or else the free slot where it belongs.
    #[inline(always)]
    fn locate(&self, key: &[u64], hash: u32) -> Result<Id, usize> {
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err(at);
            }
            // No key is the start of another, so a record that starts with the key has no other.
            let is_key = || match (key, &self.records[slot as Id as usize + 1..]) {
                (&[only], &[first, ..]) => first & !MARK == only,
                (&[start, end], &[first, second, ..]) => first & !MARK == start && second == end,
                ([start, rest @ ..], [first, further @ ..]) => {
                    first & !MARK == *start && further.starts_with(rest)
                }
                _ => false,
            };
            if (slot >> 32) as u32 == hash && is_key() {
                return Ok(slot as Id);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    pub fn find(&self, key: &[u64]) -> Option<Id> {
        self.locate(key, hash(key)).ok()
    }

    /// The id of `key`, which is added if it is new.
    #[inline(always)]
    pub fn intern(&mut self, key: &[u64], hash: u32) -> Result<Id, Stop> {
        self.locate(key, hash).or_else(|free| self.add(key, hash, free))
    }

    fn add(&mut self, key: &[u64], hash: u32, free: usize) -> Result<Id, Stop> {
        let id = self.records.len();
        if id + key.len() >= MOST_WORDS {
            return Err(Spent::Memory.into());
        }
        reserve(&mut self.records, key.len() + 1)?;
        self.records.push(0);
        self.records.extend_from_slice(key);
        self.slots[free] = u64::from(hash) << 32 | id as u64;
        self.positions += 1;
        if 4 * self.positions > 3 * self.slots.len() as u64 {
            self.grow()?;
        }
        Ok(id as Id)
    }

    /// The slots are nearly in the order of their hashes, so this reads and writes in order.
    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        let larger = bytemuck::try_zeroed_vec(2 * self.slots.len()).map_err(|()| Spent::Memory)?;
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|&slot| slot != 0) {
            let mut at = self.home((slot >> 32) as u32);
            while self.slots[at] != 0 {
                at = (at + 1) & (self.slots.len() - 1);
            }
            self.slots[at] = slot;
        }
        Ok(())
    }

    /// The bytes of a position's key, and then whatever follows them.
    #[inline(always)]
    pub fn key(&self, id: Id) -> &[u8] {
        &bytemuck::cast_slice(&self.records[id as usize + 1..])[1..]
    }

    #[inline(always)]
    pub fn mark(&self, id: Id) -> Mark {
        match self.records[id as usize + 1] & MARK {
            0 => Mark::Met,
            1 => Mark::Open,
            2 => Mark::Solved(Outcome::Loss),
            3 => Mark::Solved(Outcome::Win),
            _ => Mark::Solved(Outcome::Draw),
        }
    }

    #[inline(always)]
    pub fn amount(&self, id: Id) -> i64 {
        self.records[id as usize] as i64
    }

    #[inline(always)]
    pub fn set(&mut self, id: Id, mark: Mark, amount: i64) {
        let code = match mark {
            Mark::Met => 0,
            Mark::Open => 1,
            Mark::Solved(outcome) => 2 + outcome.number(),
        };
        self.records[id as usize] = amount as u64;
        let word = &mut self.records[id as usize + 1];
        *word = *word & !MARK | code;
    }

    /// Every id, in no order.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.slots.iter().map(|&slot| slot as Id).filter(|&id| id != 0)
    }
}
