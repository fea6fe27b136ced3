//! A spinner, for work of unknown length.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};

use super::PLAIN_INTERVAL;
use crate::output::note;

/// The time before a spinner shows, and between its turns.
const SPINNER_DELAY: Duration = Duration::from_secs(1);
const SPINNER_INTERVAL: Duration = Duration::from_millis(200);

/// A sign of life for work of unknown length, from when the work has lasted a moment until the pulse is
/// dropped. Drop the pulse before printing.
#[must_use]
pub struct Pulse(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Pulse {
    /// `doing` is the work, such as "counting positions".
    pub fn start(doing: impl Into<String>) -> Self {
        let (doing, started) = (doing.into(), Instant::now());
        let (alive, ended) = mpsc::channel();
        let beat = move || {
            let spinner = ProgressBar::new_spinner();
            let (mut wait, interval) = match spinner.is_hidden() {
                true => (PLAIN_INTERVAL, PLAIN_INTERVAL),
                false => (SPINNER_DELAY, SPINNER_INTERVAL),
            };
            while ended.recv_timeout(std::mem::replace(&mut wait, interval)) == Err(RecvTimeoutError::Timeout)
            {
                let line = format!("{doing}: {} so far", HumanDuration(started.elapsed()));
                if spinner.is_hidden() {
                    note!("{line}");
                } else {
                    spinner.set_message(line);
                    spinner.tick();
                }
            }
            if !spinner.message().is_empty() {
                spinner.finish_and_clear();
            }
        };
        // Without a thread to spare, the work goes on in silence.
        Self(std::thread::Builder::new().spawn(beat).ok().map(|thread| (alive, thread)))
    }
}

impl Drop for Pulse {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.0.take() {
            drop(alive);
            _ = thread.join();
        }
    }
}
