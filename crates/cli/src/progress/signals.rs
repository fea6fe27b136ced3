//! Signals during a run. The first SIGINT or SIGTERM asks the run to stop, and a second ends the process, whatever the
//! run is doing.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A signal that comes again within this time is the same request: `timeout` sends its signal to the command, and then
/// to the command's process group.
const ECHO: Duration = Duration::from_millis(25);
const SIGNALS: [i32; 2] = [SIGINT, SIGTERM];

/// The signal that came during a run, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// For each of [`SIGNALS`], whether it ends the process at once.
static FATAL: LazyLock<[Arc<AtomicBool>; 2]> = LazyLock::new(Default::default);
static REGISTERED: AtomicBool = AtomicBool::new(false);

/// The signal that asked a run to stop, if one has.
pub fn caught() -> Option<i32> {
    Some(CAUGHT.load(Relaxed) as i32).filter(|&signal| signal != 0)
}

fn set_fatal(fatal: bool) {
    FATAL.iter().for_each(|flag| flag.store(fatal, Relaxed));
}

/// Calls `run`, and meanwhile keeps the first signal for [`caught`].
pub fn catching<T>(run: impl FnOnce() -> T) -> io::Result<T> {
    set_fatal(caught().is_some());
    if !REGISTERED.swap(true, Relaxed) {
        for (own, signal) in SIGNALS.into_iter().enumerate() {
            flag::register_conditional_default(signal, Arc::clone(&FATAL[own]))?;
            flag::register(signal, Arc::clone(&FATAL[1 - own]))?;
            flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize)?;
        }
    }
    let (running, ended) = mpsc::channel::<()>();
    let guard = std::thread::Builder::new().spawn(move || {
        let wait = || ended.recv_timeout(ECHO) == Err(RecvTimeoutError::Timeout);
        while caught().is_none() && wait() {}
        wait();
        set_fatal(true);
    })?;
    let result = run();
    drop(running);
    _ = guard.join();
    Ok(result)
}

/// With its signal caught, passing a limit on a file's size is an error like any other.
pub fn bear_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}
