//! Turns positions into the words of their keys, a batch at a time.

use heapbase_core::{Order, Side};
use heapbase_lookup::internal::reachable::{Keys, SHORT_KEY_BYTES};

use super::stop::Stop;
use super::store::{Id, Store, hash};

/// Keys that wait to be looked up together.
pub struct Batch {
    pub keys: Keys,
    /// A bit for each heap below 64 that is left out of every key, since it has no move and no say in other moves.
    idle_heaps: u64,
    /// Each key is a zero for its mark, its bytes, and zeros up to a whole word.
    words: Vec<u64>,
    /// Where each key ends in the words, and its hash.
    ends: Vec<(u32, u32)>,
    piles: Vec<i64>,
    bytes: Vec<u8>,
}

impl Batch {
    pub fn new(keys: Keys, idle_heaps: u64) -> Self {
        debug_assert!(idle_heaps == 0 || keys.order == Order::Heaps);
        Self { keys, idle_heaps, words: Vec::new(), ends: Vec::new(), piles: Vec::new(), bytes: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Adds the key of `piles`, which need not be canonical.
    #[inline(always)]
    pub fn push(&mut self, piles: &[i64], state: &[i64], turn: Side) {
        let start = self.words.len();
        match self.keys.short(piles, state, turn, self.idle_heaps) {
            Some((key, length)) => {
                const { assert!(SHORT_KEY_BYTES < 16) };
                let key = key << 8;
                self.words.push(key as u64);
                if length > 7 {
                    self.words.push((key >> 64) as u64);
                }
            }
            None => self.push_long(piles, state, turn),
        }
        self.ends.push((self.words.len() as u32, hash(&self.words[start..])));
    }

    fn push_long(&mut self, piles: &[i64], state: &[i64], turn: Side) {
        self.piles.clear();
        self.piles.extend(
            piles.iter().filter(|&&pile| !(0..64).contains(&pile) || self.idle_heaps >> pile & 1 == 0),
        );
        self.keys.order.make_canonical(&mut self.piles);
        self.bytes.clear();
        self.bytes.push(0);
        self.keys.write(&self.piles, state, turn, &mut self.bytes);
        self.bytes.extend([0; 7]);
        self.words.extend(self.bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
    }

    /// Appends the id of each key to `ids`, adding the new keys to the store. The batch is then empty.
    pub fn intern(&mut self, store: &mut Store, ids: &mut Vec<Id>) -> Result<(), Stop> {
        std::hint::black_box(self.ends.iter().fold(0, |all, &(_, hash)| all ^ store.warm(hash)));
        let mut start = 0;
        let interned = self.ends.drain(..).try_for_each(|(end, hash)| {
            ids.push(
                store.intern(&self.words[std::mem::replace(&mut start, end as usize)..end as usize], hash)?,
            );
            Ok(())
        });
        self.words.clear();
        interned
    }

    /// The id of a position, if the store has it.
    pub fn find(&self, store: &Store, piles: &[i64], state: &[i64], turn: Side) -> Option<Id> {
        let mut single = Self::new(self.keys.clone(), self.idle_heaps);
        single.push(piles, state, turn);
        store.find(&single.words)
    }
}
