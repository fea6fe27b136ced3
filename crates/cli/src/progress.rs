//! Shows the progress of long work on standard error, and stops a generation on Ctrl-C.
//!
//! A terminal that can redraw a line gets a bar or a spinner. Anything else, `TERM=dumb` included,
//! gets a plain line now and then.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use heapbase_core::text::grouped;
use heapbase_engine::internal::size;
use heapbase_engine::{Error, Event, Generated, Generator};
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::output::{counted, note};

/// The time between plain lines.
const PLAIN_INTERVAL: Duration = Duration::from_secs(10);
/// The time before a spinner shows, and between its turns.
const SPINNER_DELAY: Duration = Duration::from_secs(1);
const SPINNER_INTERVAL: Duration = Duration::from_millis(200);

/// What an interrupted generation says.
pub const INTERRUPTED: &str = "interrupted; run the same command, without --force, to carry on from here";

/// The signal that came during a generation, or 0.
static STOP: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// Whether a signal should end the process at once, as it does outside a generation.
static IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Generates a table, or finds that it is there.
pub fn generate(request: &Generator) -> anyhow::Result<Generated> {
    watch(|observer| request.run_with(observer))
}

/// With its signal caught, passing a limit on a file's size is an error like any other.
pub fn bear_size_limit() -> std::io::Result<()> {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

/// Shows the events of a run, and asks it to stop on Ctrl-C.
pub fn watch<T>(
    run: impl FnOnce(&mut dyn FnMut(Event) -> ControlFlow<()>) -> Result<T, Error>,
) -> anyhow::Result<T> {
    IDLE.store(false, Relaxed);
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&IDLE))?;
        flag::register_usize(signal, Arc::clone(&STOP), signal as usize)?;
    }
    bear_size_limit()?;

    let mut display = Display::default();
    let result = run(&mut |event| {
        display.show(event);
        if STOP.load(Relaxed) == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    IDLE.store(true, Relaxed);
    display.meter.iter().for_each(Meter::clear);
    let lost = display.working.as_ref().map(|task| task.name.clone());
    drop(display);
    if let (Some(task), Err(Error::Interrupted)) = (lost, &result) {
        note!("{task} keeps no checkpoint, and will start again");
    }

    // A shell leaves a loop only if its command died by the signal.
    let signal = STOP.load(Relaxed) as i32;
    if cfg!(unix) && signal != 0 && std::io::stderr().is_terminal() {
        match &result {
            Ok(_) => note!("interrupted, but the work was done"),
            Err(Error::Interrupted) => note!("{INTERRUPTED}"),
            Err(error) => note!("error: {error}"),
        }
        signal_hook::low_level::emulate_default_handler(signal)?;
    }
    Ok(result?)
}

/// `412 M positions/s`.
pub fn rate(per_second: f64) -> String {
    match per_second {
        1e7.. => format!("{} M positions/s", grouped((per_second / 1e6).round() as u64)),
        1e5.. => format!("{:.1} M positions/s", per_second / 1e6),
        _ => format!("{} positions/s", grouped(per_second.round() as u64)),
    }
}

/// `0.04 seconds`, `3 minutes`, `24 years`.
pub fn duration(seconds: f64) -> String {
    const YEAR: f64 = 365.25 * 86_400.0;
    match seconds {
        ..1.5 => format!("{:.2} seconds", seconds.max(0.01)),
        ..1e12 => HumanDuration(Duration::from_secs_f64(seconds)).to_string(),
        _ => format!("{:.0e} years", seconds / YEAR),
    }
}

/// A sign of life for work of unknown length, from when it has lasted a moment until this is dropped.
/// Drop it before printing.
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

/// The progress of work on a known number of positions.
pub struct Meter {
    /// It counts positions. Even when hidden, it estimates their rate.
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

    pub fn advance_to(&self, share: f64) {
        self.bar.set_position(((1000.0 * share) as u64).max(self.bar.position()));
        let Ok(mut shown) = self.shown.try_lock() else { return };
        if self.bar.is_hidden() && shown.elapsed() >= PLAIN_INTERVAL {
            *shown = Instant::now();
            note!("{}: {:.1}%", self.name, 100.0 * share);
        }
    }
}

/// What is shown of a generation.
#[derive(Default)]
struct Display {
    meter: Option<Meter>,
    waiting: bool,
    checking: Option<Pulse>,
    working: Option<Task>,
}

impl Display {
    fn show(&mut self, event: Event) {
        let checking = self.checking.take().filter(|_| matches!(event, Event::Checking));
        let working = self.working.take();
        match (event, &self.meter) {
            (Event::Working { task, share, .. }, _) => {
                self.meter.take().iter().for_each(Meter::clear);
                let working =
                    working.filter(|working| working.name == task).unwrap_or_else(|| Task::new(task));
                self.working.insert(working).advance_to(share);
            }
            (Event::Checking, _) => self.checking = checking.or_else(|| Some(Pulse::start("checking cells"))),
            (Event::Waiting, _) if !std::mem::replace(&mut self.waiting, true) => {
                note!("another run is generating this file; waiting for it to end");
            }
            (Event::Discarded { reason: text, .. } | Event::Notice { text, .. }, _) => note!("{text}"),
            (Event::Started { path, positions, bytes, .. }, _) => {
                let (amount, exact) = (size(bytes as f64), grouped(bytes));
                note!(
                    "generating {}: {}, {exact} bytes ({amount})",
                    path.display(),
                    counted(positions, "position")
                );
                self.meter = Some(Meter::new(positions));
            }
            (Event::Resumed { solved, .. }, Some(Meter { bar, .. })) => {
                note!("resuming from a checkpoint: {} positions are solved", grouped(solved));
                bar.set_position(solved);
                bar.reset_eta();
            }
            (Event::Forecast { done, left, .. }, Some(meter)) => {
                meter.forecast.lock().into_iter().for_each(|mut known| *known = Some((done, left)));
            }
            (Event::Progress { solved, .. }, Some(meter)) => meter.advance_to(solved),
            _ => {}
        }
    }
}
