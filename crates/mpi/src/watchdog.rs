//! Ends a job whose ranks can no longer reach each other. MPI itself would wait for ever.
//!
//! The watchdog counts its own polls, and reads no clock. A suspended job makes no polls, so the time for which a
//! scheduler suspends a job is not taken for a wait.

use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(100);
/// Each of the first ranks waits this much longer than the rank before, so that a single rank says what
/// happened: rank 0, unless rank 0 is late itself.
const GRACE: Duration = Duration::from_secs(5);
const GRACES: u32 = 12;

/// What a rank waits for.
#[derive(Clone, Copy)]
pub enum Awaited {
    Ranks,
    Shutdown,
}

struct State {
    limit: Duration,
    /// The call in hand, and how long it has taken.
    waiting: Option<(Awaited, Duration)>,
}

#[derive(Clone)]
pub struct Watchdog(Arc<Mutex<State>>);

impl Watchdog {
    pub fn start(rank: u32, limit: Duration) -> Self {
        let watchdog = Self(Arc::new(Mutex::new(State { limit, waiting: None })));
        let watched = watchdog.clone();
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(POLL);
                let State { limit, waiting: Some((awaited, waited)) } = &mut *watched.state() else {
                    continue;
                };
                *waited += POLL;
                if *waited > *limit + GRACE * rank.min(GRACES) {
                    give_up(*awaited, rank, *limit);
                }
            }
        });
        watchdog
    }

    pub fn set_limit(&self, limit: Duration) {
        self.state().limit = limit;
    }

    /// Makes a call that waits for other ranks.
    pub fn guard<T>(&self, awaited: Awaited, call: impl FnOnce() -> T) -> T {
        self.state().waiting = Some((awaited, Duration::ZERO));
        let result = call();
        self.state().waiting = None;
        result
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn give_up(awaited: Awaited, rank: u32, limit: Duration) -> ! {
    let seconds = limit.as_secs();
    let message = match awaited {
        Awaited::Ranks => format!(
            "error: another rank has not answered rank {rank} for {seconds} s (--timeout); the same command carries \
             on from the last checkpoint\n"
        ),
        Awaited::Shutdown => format!(
            "error: MPI has not shut down on rank {rank} for {seconds} s (--timeout); the work had ended, and what \
             is printed above stands\n"
        ),
    };
    _ = std::io::stderr().write_all(message.as_bytes());
    std::process::exit(1)
}
