//! Shows work that has a result even when Ctrl-C stops it.

use std::io::IsTerminal;
use std::ops::ControlFlow;

use heapbase_engine::{Error, Event};

use super::signals::{self, bear_size_limit};
use super::status::StatusLine;
use crate::output::{Status, note};

/// Shows the events of `run`, asks the run to stop on Ctrl-C, and has `report` print the result in either case.
pub fn watch_and_keep<T>(
    run: impl FnOnce(&mut dyn FnMut(Event) -> ControlFlow<()>) -> Result<T, Error>,
    report: impl FnOnce(T) -> Status,
) -> Status {
    bear_size_limit()?;
    let (mut status, mut is_waiting) = (StatusLine::new(), false);
    let result = signals::catching(|| {
        run(&mut |event| {
            match event {
                Event::Status { text, .. } => status.show(text),
                Event::Waiting if !std::mem::replace(&mut is_waiting, true) => {
                    note!("another run is writing this file; waiting for it to end");
                }
                Event::Discarded { reason: text, .. } | Event::Notice { text, .. } => note!("{text}"),
                _ => {}
            }
            if signals::caught().is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    })?;
    drop(status);
    let reported = report(result?)?;
    let Some(signal) = signals::caught() else { return Ok(reported) };
    // A shell leaves a loop only if its command died by the signal.
    if cfg!(unix) && std::io::stderr().is_terminal() {
        signal_hook::low_level::emulate_default_handler(signal)?;
    }
    Ok(130)
}
