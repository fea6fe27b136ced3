//! What the solver tells its caller as it works, and how the caller stops the work.

use std::ops::ControlFlow;

use heapbase_core::budget::Budget;

use crate::error::Error;
use crate::host::Resources;

/// What the solver tells its caller as it answers.
#[derive(Clone, Copy, Debug)]
pub enum Report<'a> {
    /// Something that the user should know, though the work goes on.
    Notice(&'a str),
    /// How some work of unknown length stands, such as "searching: 2,000,000 positions".
    Status(&'a str),
    Progress {
        solved: u64,
        positions: u64,
    },
}

/// The caller's observer.
pub struct Observer<'a>(pub &'a mut dyn FnMut(Report<'_>) -> ControlFlow<()>);

impl Observer<'_> {
    /// Fails if the caller wants to stop.
    pub fn tell(&mut self, report: Report<'_>) -> Result<(), Error> {
        (self.0)(report).continue_value().ok_or(Error::Interrupted)
    }
}

impl Resources {
    /// Runs `work` of unknown length for at most so many `seconds`, in the [memory to grow in](Self::memory_to_grow_in).
    pub fn under_budget<T>(
        &self,
        seconds: f64,
        observer: &mut dyn FnMut(Report<'_>) -> ControlFlow<()>,
        work: impl FnOnce(&mut Budget) -> T,
    ) -> T {
        let (clock, mut tell) = (|| self.host.clock(), |status: &str| observer(Report::Status(status)));
        work(&mut Budget::new(&clock, seconds, self.memory_to_grow_in(), &mut tell))
    }
}
