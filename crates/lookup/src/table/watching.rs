//! Whether a table's file has changed since it was opened.

use super::open::Table;
use crate::error::Error;
use crate::storage::Fault;

impl Table {
    /// Whether the table's path no longer leads to the file that was opened, as it was then: the file has been
    /// replaced, removed or rewritten. [`Table::open`] gives what is there now.
    ///
    /// It takes one system call, and is safe whatever has happened to the file.
    pub fn changed(&self) -> bool {
        self.mapping.as_ref().is_some_and(|mapping| mapping.is_out_of_date())
    }

    /// Fails with [`ErrorKind::Changed`](crate::ErrorKind::Changed) if the open file has been cut or written to, as
    /// by `cp`. So does every later call that reads the table. A file that was only replaced or removed still answers.
    ///
    /// It takes one system call, and is safe after a cut. A batch, a line of play, an iteration, a count and a check
    /// start with it. The value and the moves of one position look only at the header.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        let rewritten = self.mapping.as_ref().is_some_and(|mapping| mapping.was_rewritten());
        if rewritten { Err(self.error(Fault::Changed)) } else { Ok(()) }
    }

    /// The part of [`Table::check_unchanged`] that is cheap enough for each probe.
    #[inline(always)]
    pub(crate) fn header_changed(&self) -> bool {
        self.mapping.as_ref().is_some_and(|mapping| mapping.header_changed())
    }
}
