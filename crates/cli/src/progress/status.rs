//! A line that says how some work of unknown length stands.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::PLAIN_INTERVAL;
use crate::output::note;

/// Shorter work shows nothing.
const QUIET: Duration = Duration::from_secs(2);

/// Shows the latest status once the work has lasted a moment, until this is dropped. Drop it before printing.
pub struct StatusLine {
    spinner: ProgressBar,
    /// When the next status is to be shown.
    due: Instant,
}

impl StatusLine {
    pub fn new() -> Self {
        Self::since(Instant::now())
    }

    /// For work that `started` earlier.
    pub fn since(started: Instant) -> Self {
        Self { spinner: ProgressBar::new_spinner(), due: started + QUIET }
    }

    pub fn show(&mut self, status: &str) {
        if Instant::now() < self.due {
            return;
        }
        if self.spinner.is_hidden() {
            self.due = Instant::now() + PLAIN_INTERVAL;
            note!("{status}");
        } else {
            self.spinner.set_message(status.to_owned());
            self.spinner.tick();
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        if !self.spinner.message().is_empty() {
            self.spinner.finish_and_clear();
        }
    }
}
