//! Shows the events of a generation, and passes Ctrl-C on to it.

use std::io::IsTerminal;
use std::ops::ControlFlow;

use heapbase_core::text::grouped;
use heapbase_engine::internal::size;
use heapbase_engine::{Error, Event, Generated, Generator};

use super::bars::{Meter, Task};
use super::pulse::Pulse;
use super::signals::{self, bear_size_limit};
use super::status::StatusLine;
use crate::output::{counted, note};

/// What an interrupted generation says.
pub const INTERRUPTED: &str = "interrupted; run the same command, without --force, to carry on from the last checkpoint, if there is one";

/// Generates a table, or finds that it is there.
pub fn generate(request: &Generator) -> anyhow::Result<Generated> {
    watch(|observer| request.run_with(observer))
}

/// Shows the events of a run, and asks the run to stop on Ctrl-C. A second Ctrl-C ends the process.
pub fn watch<T>(
    run: impl FnOnce(&mut dyn FnMut(Event) -> ControlFlow<()>) -> Result<T, Error>,
) -> anyhow::Result<T> {
    bear_size_limit()?;
    let mut display = Display::default();
    let result = signals::catching(|| {
        run(&mut |event| {
            display.show(event);
            if signals::caught().is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    })?;
    display.meter.iter().for_each(Meter::clear);
    let lost = display.working.as_ref().map(|task| task.name().to_owned());
    let lost = lost.or(display.status.as_ref().map(|_| "a search".to_owned()));
    drop(display);
    if let (Some(task), Err(Error::Interrupted)) = (lost, &result) {
        note!("{task} keeps no checkpoint, and will start again");
    }

    // A shell leaves a loop only if its command died by the signal.
    if let Some(signal) = signals::caught()
        && cfg!(unix)
        && std::io::stderr().is_terminal()
    {
        match &result {
            Ok(_) => note!("interrupted, but the work was done"),
            Err(Error::Interrupted) => note!("{INTERRUPTED}"),
            Err(error) => note!("error: {error}"),
        }
        signal_hook::low_level::emulate_default_handler(signal)?;
    }
    Ok(result?)
}

/// What is shown of a generation.
#[derive(Default)]
struct Display {
    meter: Option<Meter>,
    waiting: bool,
    checking: Option<Pulse>,
    working: Option<Task>,
    status: Option<StatusLine>,
}

impl Display {
    fn show(&mut self, event: Event) {
        let checking = self.checking.take().filter(|_| matches!(event, Event::Checking));
        let working = self.working.take();
        let status = self.status.take();
        match (event, &self.meter) {
            (Event::Status { text, .. }, _) => {
                self.status.insert(status.unwrap_or_else(StatusLine::new)).show(text)
            }
            (Event::Working { task, share, .. }, _) => {
                self.meter.take().iter().for_each(Meter::clear);
                let working =
                    working.filter(|working| working.name() == task).unwrap_or_else(|| Task::new(task));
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
            (Event::Resumed { solved, .. }, Some(meter)) => {
                note!("resuming from a checkpoint: {} positions are solved", grouped(solved));
                meter.resume_at(solved);
            }
            (Event::Forecast { done, left, .. }, Some(meter)) => meter.forecast(done, left),
            (Event::Progress { solved, .. }, Some(meter)) => meter.advance_to(solved),
            _ => {}
        }
    }
}
