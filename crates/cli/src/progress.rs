//! Runs a generation, showing its progress on standard error and stopping it on Ctrl-C.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use heapbase_core::internal::grouped;
use heapbase_engine::internal::size;
use heapbase_engine::{Event, Generated, Generator};
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::output::{counted, note};

/// The time between lines of progress when standard error is no terminal.
const PLAIN_INTERVAL: Duration = Duration::from_secs(10);

/// Set by a signal during a generation.
static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Whether a signal should end the process at once, as it does outside a generation.
static IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Generates a table, or finds that it is there.
pub fn generate(request: &Generator) -> anyhow::Result<Generated> {
    IDLE.store(false, Relaxed);
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&IDLE))?;
        flag::register(signal, Arc::clone(&STOP))?;
    }
    // With the signal caught, passing a file size limit is an error like any other.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;

    let mut display = Display { bar: ProgressBar::hidden(), shown: Instant::now(), waiting: false };
    let generated = request.run_with(|event| {
        display.show(event);
        if STOP.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    IDLE.store(true, Relaxed);
    display.bar.finish_and_clear();
    Ok(generated?)
}

/// `412 M positions/s`.
pub fn rate(per_second: f64) -> String {
    match per_second {
        1e7.. => format!("{} M positions/s", grouped((per_second / 1e6).round() as u64)),
        1e5.. => format!("{:.1} M positions/s", per_second / 1e6),
        _ => format!("{} positions/s", grouped(per_second.round() as u64)),
    }
}

struct Display {
    /// Hidden when standard error is no terminal, but it still estimates the rate.
    bar: ProgressBar,
    shown: Instant,
    waiting: bool,
}

impl Display {
    fn show(&mut self, event: Event) {
        match event {
            Event::Waiting if !std::mem::replace(&mut self.waiting, true) => {
                note!("another run is generating this file; waiting for it to end");
            }
            Event::Discarded { reason, .. } => self.bar.suspend(|| note!("{reason}")),
            Event::Started { path, positions, bytes, .. } => {
                let (amount, exact) = (size(bytes as f64), grouped(bytes));
                note!(
                    "generating {}: {}, {exact} bytes ({amount})",
                    path.display(),
                    counted(positions, "position")
                );
                self.bar = ProgressBar::new(positions).with_style(style());
                self.shown = Instant::now();
            }
            Event::Resumed { solved, .. } => {
                self.bar.suspend(|| {
                    note!("resuming from a checkpoint: {} positions are solved", grouped(solved))
                });
                self.bar.set_position(solved);
                self.bar.reset_eta();
            }
            Event::Progress { solved, positions, .. } => {
                self.bar.set_position(solved);
                if !std::io::stderr().is_terminal() && self.shown.elapsed() >= PLAIN_INTERVAL {
                    self.shown = Instant::now();
                    let percent = 100.0 * solved as f64 / positions as f64;
                    note!(
                        "{percent:.1}%, {}, {} left",
                        rate(self.bar.per_sec()),
                        HumanDuration(self.bar.eta())
                    );
                }
            }
            _ => {}
        }
    }
}

fn style() -> ProgressStyle {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {rate}  {eta} left");
    let write_rate =
        |state: &ProgressState, out: &mut dyn std::fmt::Write| _ = out.write_str(&rate(state.per_sec()));
    style.unwrap_or_else(|_| ProgressStyle::default_bar()).with_key("rate", write_rate)
}
