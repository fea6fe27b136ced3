//! The time and memory that some work of unknown length may take.

use std::ops::ControlFlow;
use std::time::Duration;

/// The seconds between two reports to the observer.
const REPORT_SECONDS: f64 = 0.1;

/// Why the work must stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Spent {
    #[error("the time ran out")]
    Time,
    #[error("the memory ran out")]
    Memory,
    #[error("interrupted")]
    Interrupted,
}

/// A deadline, a limit on memory, and an observer who hears how the work stands and may stop it.
pub struct Budget<'a> {
    /// The time since any fixed moment.
    clock: &'a dyn Fn() -> Duration,
    observer: &'a mut dyn FnMut(&str) -> ControlFlow<()>,
    deadline: f64,
    next_report: f64,
    /// The most memory that the work may hold.
    pub bytes: u64,
}

impl<'a> Budget<'a> {
    /// So many `seconds` from now.
    pub fn new(
        clock: &'a dyn Fn() -> Duration,
        seconds: f64,
        bytes: u64,
        observer: &'a mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Self {
        let now = clock().as_secs_f64();
        Self { clock, observer, deadline: now + seconds, next_report: now + REPORT_SECONDS, bytes }
    }

    /// Fails if the work, which holds `bytes` now, must stop. It reads the clock, so call it about once a millisecond.
    /// `status` says how the work stands, and is asked a few times a second.
    pub fn check(&mut self, bytes: u64, status: impl FnOnce() -> String) -> Result<(), Spent> {
        let now = self.now();
        if now >= self.next_report {
            self.next_report = now + REPORT_SECONDS;
            (self.observer)(&status()).continue_value().ok_or(Spent::Interrupted)?;
        }
        if bytes > self.bytes {
            Err(Spent::Memory)
        } else if now > self.deadline {
            Err(Spent::Time)
        } else {
            Ok(())
        }
    }

    /// The seconds on the clock.
    pub fn now(&self) -> f64 {
        (self.clock)().as_secs_f64()
    }

    pub fn seconds_left(&self) -> f64 {
        (self.deadline - self.now()).max(0.0)
    }

    /// Runs `work` under this budget, but for at most so many `seconds`.
    pub fn within<T>(&mut self, seconds: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let deadline = self.deadline;
        self.deadline = deadline.min(self.now() + seconds);
        let result = work(self);
        self.deadline = deadline;
        result
    }
}
