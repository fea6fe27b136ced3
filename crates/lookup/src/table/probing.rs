//! The values of positions as they are typed.

use heapbase_core::Value;

use super::open::Table;
use crate::advice::TableRequest;
use crate::error::{Error, ErrorKind};
use crate::faults::{abridged, illegal};
use crate::kinds::GROUP;
use crate::storage::Fault;

impl Table {
    /// Whether the table has a value for `position`. A table that is damaged or has been rewritten may say that it
    /// has, and then gives the error when it is probed.
    pub fn holds(&self, position: &[u32]) -> bool {
        self.header_changed() || self.kind.holds(position)
    }

    /// The value of `position` for the player to move. Takes no lock, makes no system call and allocates nothing,
    /// except that a thread that reads compressed blocks keeps 256 KiB of them.
    ///
    /// A normal-play Grundy table of single heaps answers any number of them, if the game is
    /// [heapwise](crate::Game::heapwise). If the table proves a period it answers any heap, and the first heap
    /// past its end reads the whole table.
    ///
    /// Fails with [`ErrorKind::Changed`] if another table has been copied over the open file.
    #[inline]
    pub fn probe(&self, position: &[u32]) -> Result<Value, Error> {
        if self.header_changed() {
            return Err(self.error(Fault::Changed));
        }
        self.kind.value(position).map_err(|fault| self.error_at(fault, position))
    }

    /// Appends the value of each position to `values`. In a large plain table this is several times as
    /// fast as probing one by one.
    ///
    /// It stops at the first position that fails, which [`Error::batch_index`] names; the values
    /// before that one are kept. If the file was [rewritten](Table::check_unchanged) before the batch or
    /// during it, no value is kept.
    pub fn probe_batch<P: AsRef<[u32]>>(
        &self,
        positions: impl IntoIterator<Item = P>,
        values: &mut Vec<Value>,
    ) -> Result<(), Error> {
        self.check_unchanged()?;
        let first = values.len();
        let probed = self.probe_in_groups(positions.into_iter(), values);
        self.check_unchanged().inspect_err(|_| values.truncate(first))?;
        probed.map_err(|error| error.in_batch(values.len() - first))
    }

    fn probe_in_groups<P: AsRef<[u32]>>(
        &self,
        mut positions: impl Iterator<Item = P>,
        values: &mut Vec<Value>,
    ) -> Result<(), Error> {
        values.reserve(positions.size_hint().0.min(1 << 24));
        let mut group = Vec::with_capacity(GROUP);
        loop {
            group.clear();
            group.extend(positions.by_ref().take(GROUP));
            let mut piles: [&[u32]; GROUP] = [&[]; GROUP];
            piles.iter_mut().zip(&group).for_each(|(piles, position)| *piles = position.as_ref());
            if self.header_changed() {
                return Err(self.error(Fault::Changed));
            }
            let before = values.len();
            let probed = self.kind.values(&piles[..group.len()], values);
            probed.map_err(|fault| self.error_at(fault, piles[values.len() - before]))?;
            if group.len() < GROUP {
                return Ok(());
            }
        }
    }

    /// Why the table gave no value for `position`.
    #[cold]
    pub(super) fn error_at(&self, fault: Fault, position: &[u32]) -> Error {
        let (info, Fault::Outside) = (self.info(), fault) else { return self.error(fault) };
        illegal(&info.header.game, position).unwrap_or_else(|| {
            let request =
                |game| TableRequest { game, file: None, play: info.play(), metric: Some(info.metric()) };
            let command = self.game().ok().and_then(|game| request(game).covering_command(position));
            let reason =
                format!("{} is outside this table of {} {}", abridged(position), info.game(), info.domain());
            Error::new(ErrorKind::OutsideTable, reason).at(self.path()).mended_by(command)
        })
    }
}
