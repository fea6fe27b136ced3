//! The positions that a search met, each found by its key.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use heapbase_core::domain::mix;
use heapbase_core::game::{complete, steps};
use heapbase_core::{Game, Metric, Position, Value};

use super::kind::{Coverage, Kind, RankedCells};
use crate::format::header::Header;
use crate::format::reachable::{GROUP, Keys, Parts, read_value};
use crate::storage::{Fault, Payload, Progress, report};

const MALFORMED: Fault = Fault::Absurd("a record of a position is malformed");

pub struct Reachable {
    payload: Payload,
    keys: Keys,
    metric: Metric,
    records: u64,
    /// Where the records end, and the offsets of their groups start.
    offsets: u64,
    /// The rules, which give a position its state at the opening.
    game: Option<Arc<dyn Game>>,
}

impl Reachable {
    pub(super) fn new(header: &Header, payload: Payload, game: Option<Arc<dyn Game>>) -> Result<Self, Fault> {
        let records = header.layout.positions;
        let offsets = payload.length().checked_sub(records.div_ceil(GROUP) * 8);
        let offsets = offsets.ok_or(Fault::Absurd("it is too short for its count of positions"))?;
        let keys = Keys {
            order: header.game.order,
            features: game.as_ref().map(Game::features).unwrap_or_default(),
        };
        Ok(Self { payload, keys, metric: header.encoding.metric, records, offsets, game })
    }

    /// The records come in this many groups.
    pub fn groups(&self) -> u64 {
        self.records.div_ceil(GROUP)
    }

    /// The positions of one group, which are complete and canonical, with their values.
    pub fn positions_of(&self, group: u64) -> Result<Vec<(Position, Value)>, Fault> {
        let (mut bytes, mut parts, mut found) = (self.group(group)?, Parts::default(), Vec::new());
        while !bytes.is_empty() {
            let (_, value) = self.record(&mut bytes, &mut parts)?;
            found.push((self.keys.position(&parts), value));
        }
        Ok(found)
    }

    /// A digest of the moves that `game` has from the positions of up to 512 groups, spread evenly. Headers store the
    /// digest, so it never changes.
    pub fn fingerprint(&self, game: &dyn Game) -> Option<u64> {
        let mut digest = 0;
        for group in (0..self.groups()).step_by(self.groups().div_ceil(512).max(1) as usize) {
            for (position, _) in self.positions_of(group).ok()? {
                let moves = steps(game, &position, usize::MAX).ok()??;
                let children = BTreeSet::from_iter(moves.iter().map(|step| self.keys.of(&step.to)));
                let bytes = children.iter().flatten().map(|&byte| u64::from(byte));
                digest = bytes.chain([256]).fold(digest, |digest, number| mix(digest ^ number));
            }
        }
        Some(digest)
    }

    fn group(&self, group: u64) -> Result<&[u8], Fault> {
        let offset = |group: u64| {
            let at = self.offsets + 8 * group;
            match group < self.groups() {
                true => Ok(u64::from_le_bytes(self.payload.read(at..at + 8)?.as_chunks().0[0])),
                false => Ok(self.offsets),
            }
        };
        let bytes = offset(group)?..offset(group + 1)?;
        if bytes.is_empty() || bytes.end > self.offsets { Err(MALFORMED) } else { self.payload.read(bytes) }
    }

    /// Takes a record off the start of `bytes`, and gives its key and its value.
    fn record<'a>(&self, bytes: &mut &'a [u8], parts: &mut Parts) -> Result<(&'a [u8], Value), Fault> {
        let whole = *bytes;
        self.keys.read(bytes, parts).ok_or(MALFORMED)?;
        let key = &whole[..whole.len() - bytes.len()];
        Ok((key, read_value(bytes, self.metric).ok_or(MALFORMED)?))
    }

    /// These piles at the opening.
    fn opened(&self, piles: Position) -> Option<Position> {
        self.game.as_deref().map_or(Some(piles.clone()), |game| complete(game, &piles).ok())
    }
}

impl Kind for Reachable {
    fn in_words(&self) -> String {
        "as a list of positions".to_owned()
    }

    fn payload(&self) -> &Payload {
        &self.payload
    }

    fn coverage(&self) -> Coverage {
        Coverage::Scope
    }

    fn holds(&self, position: &[u32]) -> bool {
        !matches!(self.value(position), Err(Fault::Outside))
    }

    fn value(&self, position: &[u32]) -> Result<Value, Fault> {
        self.value_at(&self.opened(position.into()).ok_or(Fault::Outside)?)
    }

    fn value_at(&self, position: &Position) -> Result<Value, Fault> {
        let wanted = self.keys.of(position);
        // The groups before `low` start at or before the key. No key is the start of another, so what follows a
        // group's first key cannot change the comparison.
        let (mut low, mut high) = (0, self.groups());
        while low < high {
            let (middle, start) = (low.midpoint(high), self.group(low.midpoint(high))?);
            match start[..start.len().min(wanted.len())].cmp(&wanted) {
                Ordering::Greater => high = middle,
                _ => low = middle + 1,
            }
        }
        let (mut bytes, mut parts) =
            (self.group(low.checked_sub(1).ok_or(Fault::Outside)?)?, Parts::default());
        while !bytes.is_empty() {
            let (key, value) = self.record(&mut bytes, &mut parts)?;
            if key == wanted {
                return Ok(value);
            }
        }
        Err(Fault::Outside)
    }

    fn cells(&self) -> Option<&dyn RankedCells> {
        None
    }

    fn check(&self, progress: Progress) -> Result<(), Fault> {
        let (mut before, mut parts): (&[u8], _) = (&[], Parts::default());
        for group in 0..self.groups() {
            if group % 4096 == 0 {
                report(progress, group as f64 / self.groups() as f64)?;
            }
            let mut bytes = self.group(group)?;
            for _ in 0..GROUP.min(self.records - group * GROUP) {
                let (key, _) = self.record(&mut bytes, &mut parts)?;
                if std::mem::replace(&mut before, key) >= key
                    || self.keys.of(&self.keys.position(&parts)) != key
                {
                    return Err(Fault::Absurd("its positions are out of order"));
                }
            }
            if !bytes.is_empty() {
                return Err(MALFORMED);
            }
        }
        Ok(())
    }
}
