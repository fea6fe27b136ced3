//! The values of positions as they are typed.

use heapbase_core::Value;

use super::open::Table;
use crate::advice::TableRequest;
use crate::error::{Error, ErrorKind};
use crate::faults::{abridged, illegal};
use crate::kinds::{CellReader, Stop};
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
        self.value(position)
    }

    /// [`Table::probe`], for a caller that has looked at the header.
    #[inline(always)]
    pub(super) fn value(&self, position: &[u32]) -> Result<Value, Error> {
        let found = self.plain.as_ref().and_then(|plain| Some((plain, plain.ranks().locate(position)?)));
        let Some((plain, (rank, total))) = found else { return self.value_from_kind(position) };
        Ok(plain.ranks().encoding.decode(plain.cell(rank).map_err(|fault| self.error(fault))?, total))
    }

    #[inline(never)]
    fn value_from_kind(&self, position: &[u32]) -> Result<Value, Error> {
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
        let Some(plain) = &self.plain else {
            return positions
                .try_for_each(|position| self.probe(position.as_ref()).map(|value| values.push(value)));
        };
        while !self.header_changed() {
            match plain.read_group(&mut positions, values).map_err(|fault| self.error(fault))? {
                Stop::NoCell(position) => values.push(self.value_from_kind(position.as_ref())?),
                Stop::End => return Ok(()),
                Stop::GroupFull => {}
            }
        }
        Err(self.error(Fault::Changed))
    }

    /// Why the table gave no value for `position`.
    #[cold]
    pub(super) fn error_at(&self, fault: Fault, position: &[u32]) -> Error {
        let (info, Fault::Outside) = (self.info(), fault) else { return self.error(fault) };
        illegal(&info.header.game, position).unwrap_or_else(|| {
            let request =
                |game| TableRequest { game, file: None, play: info.play(), metric: Some(info.metric()) };
            let command = self.game().ok().and_then(|game| request(game).covering_command(position));
            self.outside_in_words(&abridged(position)).mended_by(command)
        })
    }

    pub(super) fn outside_in_words(&self, position: &str) -> Error {
        let (game, extent) = (self.info().game(), self.info().extent());
        Error::new(ErrorKind::OutsideTable, format!("{position} is outside this table of {game} {extent}"))
            .at(self.path())
    }
}
