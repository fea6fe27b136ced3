//! The records of a table from a search, by number and by key.

use heapbase_core::{Game, Position};
use heapbase_lookup::internal::kinds::Fault;
use heapbase_lookup::internal::reachable::{GROUP, Keys, Parts, read_value};
use heapbase_lookup::{Error, Table, Value};

/// Records are numbered from 0, in the order of their keys.
pub struct Records<'a> {
    table: &'a Table,
    pub keys: Keys,
    bytes: &'a [u8],
    /// Where each group of records starts.
    offsets: &'a [[u8; 8]],
}

impl<'a> Records<'a> {
    /// Fails unless the table is whole and well formed.
    pub fn of(table: &'a Table, game: &dyn Game) -> Result<Self, Error> {
        table.check()?;
        let (payload, groups) = (table.payload()?, table.info().positions().div_ceil(GROUP) as usize);
        let (bytes, offsets) = payload.split_at(payload.len().saturating_sub(8 * groups));
        let keys = Keys { order: game.order(), features: game.features() };
        Ok(Self { table, keys, bytes, offsets: offsets.as_chunks().0 })
    }

    pub fn count(&self) -> u64 {
        self.table.info().positions()
    }

    /// The value of the record of this `number`, whose position is put in `parts`.
    pub fn get(&self, number: u64, parts: &mut Parts) -> Result<Value, Error> {
        let mut bytes = self.starting_at(&self.offsets[(number / GROUP) as usize]);
        (0..number % GROUP).try_for_each(|_| self.take(&mut bytes, parts).map(drop))?;
        self.take(&mut bytes, parts)
    }

    /// The number and the value of the record with this `key`.
    pub fn find(&self, key: &[u8], scratch: &mut Parts) -> Result<Option<(u64, Value)>, Error> {
        // No key is the start of another, so what follows a key cannot change a comparison.
        let starts_by_key = |offset: &[u8; 8]| self.starting_at(offset).iter().take(key.len()).le(key);
        let Some(group) = self.offsets.partition_point(starts_by_key).checked_sub(1) else { return Ok(None) };
        let (mut bytes, first) = (self.starting_at(&self.offsets[group]), group as u64 * GROUP);
        for number in first..self.count().min(first + GROUP) {
            let (is_wanted, value) = (bytes.starts_with(key), self.take(&mut bytes, scratch)?);
            if is_wanted {
                return Ok(Some((number, value)));
            }
        }
        Ok(None)
    }

    /// Whether any value has an amount other than 0.
    pub fn has_amounts(&self) -> Result<bool, Error> {
        let (mut bytes, mut parts) = (self.bytes, Parts::default());
        (0..self.count())
            .try_fold(false, |any, _| Ok(any || self.take(&mut bytes, &mut parts)?.raw_amount() != 0))
    }

    pub fn position(&self, parts: &Parts) -> Position {
        self.keys.position(parts)
    }

    fn starting_at(&self, offset: &[u8; 8]) -> &'a [u8] {
        self.bytes.get(u64::from_le_bytes(*offset) as usize..).unwrap_or_default()
    }

    fn take(&self, bytes: &mut &[u8], parts: &mut Parts) -> Result<Value, Error> {
        let value = self.keys.read(bytes, parts).and_then(|()| read_value(bytes, self.table.info().metric()));
        value.ok_or_else(|| self.table.error(Fault::Absurd("a record of a position is malformed")))
    }
}
