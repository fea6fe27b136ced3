//! What a run tells its caller.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use heapbase_solver::Report;

use crate::Error;

/// A step of a run, given to the observer of [`Generator::run_with`](crate::Generator::run_with).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Another run holds the file. Repeated a few times a second until that run ends.
    Waiting,
    /// A matching table or an unfinished one is being read through. Repeated until that is done.
    Checking,
    /// Something left from an earlier run cannot be used: a damaged table or checkpoint, a checkpoint of a game with
    /// no version, or a table from before the rules were edited, which is renamed.
    #[non_exhaustive]
    Discarded {
        /// What it was, and what happens now.
        reason: &'a str,
    },
    /// Something that the user should know, though the run goes on.
    #[non_exhaustive]
    Notice {
        /// What it is.
        text: &'a str,
    },
    /// The table is about to be solved.
    #[non_exhaustive]
    Started {
        /// Where it will be.
        path: &'a Path,
        /// Its positions.
        positions: u64,
        /// The size of its file.
        bytes: u64,
    },
    /// The run carries on from a checkpoint.
    #[non_exhaustive]
    Resumed {
        /// The positions solved by earlier runs.
        solved: u64,
    },
    /// More is solved. Sent about once a second at the least, and last with all positions solved.
    #[non_exhaustive]
    Progress {
        /// The positions solved so far.
        solved: u64,
        /// All the table's positions.
        positions: u64,
    },
    /// How far the work has got, which need not be as far as the positions. It follows each
    /// [`Progress`](Event::Progress), once the run has lasted a moment.
    #[non_exhaustive]
    Forecast {
        /// The share of the work that is done, from 0 to 1.
        done: f64,
        /// About how long the rest will take.
        left: Duration,
    },
    /// Work that is not counted in positions goes on: a diagram is solved, or a table compressed. It keeps
    /// no checkpoint. Sent about once a second at the least.
    #[non_exhaustive]
    Working {
        /// What is being done, such as "packing blocks".
        task: &'a str,
        /// How much of that is done, from 0 to 1.
        share: f64,
    },
    /// Work of unknown length goes on: a search, a proof or a quotient. Sent a few times a second.
    #[non_exhaustive]
    Status {
        /// How the work stands, such as "searching: 2,000,000 positions".
        text: &'a str,
    },
}

impl<'a> From<Report<'a>> for Event<'a> {
    fn from(report: Report<'a>) -> Self {
        match report {
            Report::Notice(text) => Self::Notice { text },
            Report::Status(text) => Self::Status { text },
            Report::Progress { solved, positions } => Self::Progress { solved, positions },
        }
    }
}

/// The caller's observer.
pub struct Observer<'a>(pub &'a mut dyn FnMut(Event<'_>) -> ControlFlow<()>);

impl Observer<'_> {
    /// Fails if the caller wants to stop.
    pub fn tell(&mut self, event: Event<'_>) -> Result<(), Error> {
        (self.0)(event).continue_value().ok_or(Error::Interrupted)
    }

    /// Reads a table through, and fails if it is damaged.
    pub fn check(&mut self, table: &heapbase_lookup::Table) -> Result<(), Error> {
        Ok(table.check_with(|_| (self.0)(Event::Checking))?)
    }
}
