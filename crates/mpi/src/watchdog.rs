//! Ends a job whose ranks can no longer reach each other. MPI itself would wait for ever.

use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(200);
/// Each of the first ranks waits this much longer than the one before, so that only one says what happened:
/// rank 0, unless that is the one that is late.
const GRACE: Duration = Duration::from_secs(5);
const GRACES: u32 = 12;

struct State {
    limit: Duration,
    waiting_since: Option<Instant>,
}

#[derive(Clone)]
pub struct Watchdog(Arc<Mutex<State>>);

impl Watchdog {
    pub fn start(rank: u32, limit: Duration) -> Self {
        let watchdog = Self(Arc::new(Mutex::new(State { limit, waiting_since: None })));
        let (watched, grace) = (watchdog.clone(), GRACE * rank.min(GRACES));
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(POLL);
                let State { limit, waiting_since } = *watched.state();
                if waiting_since.is_some_and(|since| since.elapsed() > limit + grace) {
                    give_up(rank, limit);
                }
            }
        });
        watchdog
    }

    pub fn set_limit(&self, limit: Duration) {
        self.state().limit = limit;
    }

    /// Makes a call that waits for other ranks.
    pub fn guard<T>(&self, call: impl FnOnce() -> T) -> T {
        self.state().waiting_since = Some(Instant::now());
        let result = call();
        self.state().waiting_since = None;
        result
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn give_up(rank: u32, limit: Duration) -> ! {
    let message = format!(
        "error: another rank has not answered rank {rank} for {} s (--timeout); the same command carries on from \
         the last checkpoint\n",
        limit.as_secs()
    );
    _ = std::io::stderr().write_all(message.as_bytes());
    std::process::exit(1)
}
