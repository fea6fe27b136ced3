//! Counting a table's positions.

use std::ops::ControlFlow;

use super::open::Table;
use super::positions::Filter;
use crate::count::Count;
use crate::error::Error;
use crate::storage::Fault;

/// Progress is reported after this many positions.
const REPORT_POSITIONS: u64 = 1 << 18;

impl Table {
    /// How many positions `filter` allows. In a diagram, they are counted without being visited.
    pub fn count(&self, filter: Filter) -> Result<Count, Error> {
        self.count_with(filter, |_| ControlFlow::Continue(()))
    }

    /// The same, telling `progress` the share that is done, from 0 to 1. If it breaks, the count ends with
    /// [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted). Outside the compatibility promise.
    #[doc(hidden)]
    pub fn count_with(
        &self,
        filter: Filter,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Count, Error> {
        let (wanted, selection) = (filter.wanted(), filter.selection());
        self.check_unchanged()?;
        if let Some(counted) = self.kind.count(selection, wanted, &mut progress) {
            return counted.map_err(|fault| self.error(fault));
        }
        let (mut positions, mut visited, mut count) = (self.select(filter.any_outcome()), 0, 0);
        while let Some((_, value)) = positions.next_borrowed().transpose()? {
            count += u64::from(wanted.is_none_or(|wanted| wanted == value.outcome()));
            visited += 1;
            if visited % REPORT_POSITIONS == 0 && progress(positions.share()).is_break() {
                return Err(self.error(Fault::Interrupted));
            }
        }
        Ok(count.into())
    }

    /// The losses with each total, from 0 to the greatest; `None` if the table cannot count them without reading
    /// every cell. `progress` is as in [`Table::count_with`]. Outside the compatibility promise.
    #[doc(hidden)]
    pub fn losses_by_total(
        &self,
        mut progress: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<Vec<Count>>, Error> {
        self.check_unchanged()?;
        self.kind.losses_by_total(&mut progress).transpose().map_err(|fault| self.error(fault))
    }
}
