//! The hash table behind a diagram's nodes and its memos.

use crate::error::Error;
use crate::host::{Buffer, Host};

/// Three words, of which the first two are not both 0.
pub type Key = [u32; 3];
/// A key and its value; zeros if empty.
pub type Slot = [u32; 4];

const FIRST_SLOTS: usize = 1 << 8;

pub fn hash([a, b, c]: Key) -> u64 {
    let pair = (u64::from(a) << 32 | u64::from(b)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (pair ^ pair >> 32 ^ u64::from(c)).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// A power of two of slots. A key's *home* is given by the top bits of its hash.
struct Slots<'a>(Buffer, &'a dyn Host);

impl<'a> Slots<'a> {
    fn new(host: &'a dyn Host, count: usize) -> Result<Self, Error> {
        Ok(Self(Buffer::new(host, (count * size_of::<Slot>()) as u64)?, host))
    }

    /// Twice as many slots, all empty.
    fn doubled(&self) -> Result<Self, Error> {
        Self::new(self.1, 2 * self.all().len())
    }

    fn all(&self) -> &[Slot] {
        bytemuck::cast_slice(self.0.bytes())
    }

    fn filled(&self) -> impl Iterator<Item = Slot> {
        self.all().iter().copied().filter(|&slot| !is_empty(slot))
    }

    #[inline(always)]
    fn home(&self, key: Key) -> usize {
        (hash(key) >> (64 - self.all().len().trailing_zeros())) as usize
    }

    /// The slot that has `key`, or the empty slot where the key belongs.
    #[inline(always)]
    fn find(&mut self, key: Key) -> &mut Slot {
        let (mut at, slots) = (self.home(key), self.0.items::<Slot>());
        while slots[at][..3] != key && !is_empty(slots[at]) {
            at = (at + 1) & (slots.len() - 1);
        }
        &mut slots[at]
    }
}

fn is_empty([a, b, ..]: Slot) -> bool {
    a | b == 0
}

/// A table that forgets nothing.
pub struct Unique<'a> {
    slots: Slots<'a>,
    count: usize,
}

impl<'a> Unique<'a> {
    pub fn new(host: &'a dyn Host) -> Result<Self, Error> {
        Ok(Self { slots: Slots::new(host, FIRST_SLOTS)?, count: 0 })
    }

    /// The value under `key`, which `make` gives if there is none yet.
    #[inline(always)]
    pub fn get_or(&mut self, key: Key, make: impl FnOnce() -> Result<u32, Error>) -> Result<u32, Error> {
        let slot = self.slots.find(key);
        if !is_empty(*slot) {
            return Ok(slot[3]);
        }
        let value = make()?;
        *slot = [key[0], key[1], key[2], value];
        self.count += 1;
        if self.count > self.slots.all().len() / 4 * 3 {
            self.grow()?;
        }
        Ok(value)
    }

    pub fn entries(&self) -> impl Iterator<Item = Slot> {
        self.slots.filled()
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Error> {
        let mut larger = self.slots.doubled()?;
        self.slots.filled().for_each(|slot @ [a, b, c, _]| *larger.find([a, b, c]) = slot);
        self.slots = larger;
        Ok(())
    }
}

/// A table in which a key takes its home from whichever key had that home. The table doubles whenever it has been written
/// over twice, so that what it forgets costs only a share of the work.
pub struct Memo<'a> {
    slots: Slots<'a>,
    writes: usize,
}

impl<'a> Memo<'a> {
    pub fn new(host: &'a dyn Host) -> Result<Self, Error> {
        Ok(Self { slots: Slots::new(host, FIRST_SLOTS)?, writes: 0 })
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<u32> {
        let slot = self.slots.all()[self.slots.home(key)];
        (slot[..3] == key).then_some(slot[3])
    }

    /// Gives `value` back.
    #[inline(always)]
    pub fn put(&mut self, key: Key, value: u32) -> Result<u32, Error> {
        self.writes += 1;
        if self.writes > 2 * self.slots.all().len() {
            self.grow()?;
        }
        let home = self.slots.home(key);
        self.slots.0.items()[home] = [key[0], key[1], key[2], value];
        Ok(value)
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Error> {
        let mut larger = self.slots.doubled()?;
        for slot @ [a, b, c, _] in self.slots.filled() {
            let home = larger.home([a, b, c]);
            larger.0.items()[home] = slot;
        }
        (self.slots, self.writes) = (larger, 0);
        Ok(())
    }
}
