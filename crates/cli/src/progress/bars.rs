//! Bars, for work of known length.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use super::PLAIN_INTERVAL;
use super::words::{duration, rate};
use crate::output::note;

/// The progress of work on a known number of positions.
pub struct Meter {
    /// Counts positions. Even when hidden, the bar estimates their rate.
    bar: ProgressBar,
    /// The share of the work that is done and the time left, where they do not follow from the count.
    forecast: Arc<Mutex<Option<(f64, Duration)>>>,
    /// When the last plain line was due.
    shown: Mutex<Instant>,
}

impl Meter {
    pub fn new(positions: u64) -> Self {
        let forecast = Arc::<Mutex<Option<_>>>::default();
        let known = Arc::clone(&forecast);
        let write = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            _ = out.write_str(&status(&known, state.fraction().into(), state.per_sec(), state.eta()));
        };
        let style = ProgressStyle::with_template("{wide_bar} {status}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(positions).with_style(style.with_key("status", write));
        Self { bar, forecast, shown: Mutex::new(Instant::now()) }
    }

    pub fn advance_to(&self, done: u64) {
        self.bar.set_position(done.max(self.bar.position()));
        let Ok(mut shown) = self.shown.try_lock() else { return };
        if shown.elapsed() >= PLAIN_INTERVAL && self.bar.is_hidden() {
            *shown = Instant::now();
            let share = done as f64 / self.bar.length().unwrap_or(done) as f64;
            note!("{}", status(&self.forecast, share, self.bar.per_sec(), self.bar.eta()));
        }
    }

    /// Starts from the positions that an earlier run solved, which do not count towards the rate.
    pub fn resume_at(&self, done: u64) {
        self.bar.set_position(done);
        self.bar.reset_eta();
    }

    /// Shows the `share` of the work that is done and the time `left`, in place of those that follow from the count.
    pub fn forecast(&self, share: f64, left: Duration) {
        self.forecast.lock().into_iter().for_each(|mut known| *known = Some((share, left)));
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

/// `41.5%, 412 M positions/s, 3 minutes left`.
fn status(forecast: &Mutex<Option<(f64, Duration)>>, share: f64, per_second: f64, left: Duration) -> String {
    let (share, left) = forecast.lock().ok().and_then(|known| *known).unwrap_or((share, left));
    format!("{:.1}%, {}, {} left", 100.0 * share, rate(per_second), duration(left.as_secs_f64()))
}

/// The progress of work that is measured as a share of itself, until this is dropped.
pub struct Task {
    name: String,
    bar: ProgressBar,
    /// When the last plain line was due.
    shown: Mutex<Instant>,
}

impl Task {
    pub fn new(name: &str) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%");
        let bar = ProgressBar::new(1000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let bar = bar.with_message(name.to_owned()).with_finish(indicatif::ProgressFinish::AndClear);
        Self { name: name.to_owned(), bar, shown: Mutex::new(Instant::now()) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn advance_to(&self, share: f64) {
        self.bar.set_position(((1000.0 * share) as u64).max(self.bar.position()));
        let Ok(mut shown) = self.shown.try_lock() else { return };
        if self.bar.is_hidden() && shown.elapsed() >= PLAIN_INTERVAL {
            *shown = Instant::now();
            note!("{}: {:.1}%", self.name, 100.0 * share);
        }
    }
}
