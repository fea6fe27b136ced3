//! This machine, as the solver's host: its clock, its memory and its threads.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use heapbase_solver::host::Allocation;
use heapbase_solver::{Host, Resources};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::memory;

/// The host of every solve and every run of the engine.
pub struct Machine {
    started: Instant,
    threads: usize,
    /// Started when a loop first runs outside any pool. Rayon's global pool is never used, since that pool does not
    /// survive a fork.
    pool: OnceLock<Option<ThreadPool>>,
}

impl Machine {
    /// With so many threads for the solver's loops.
    pub fn new(threads: usize) -> Self {
        Self { started: Instant::now(), threads, pool: OnceLock::new() }
    }

    /// So many of this machine's threads, or one for each core.
    pub fn resources(threads: Option<usize>) -> Resources {
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Resources::new(Arc::new(Self::new(threads)), threads)
    }
}

impl Host for Machine {
    fn clock(&self) -> Duration {
        self.started.elapsed()
    }

    fn free_memory(&self) -> u64 {
        memory::available()
    }

    fn allocate(&self, words: usize) -> Result<Box<dyn Allocation>, String> {
        memory::allocate(words)
    }

    /// The calling thread makes one of the calls. Within a pool, that pool's threads make the others.
    fn in_parallel(&self, calls: usize, work: &(dyn Fn() + Sync)) {
        fn share<'a>(scope: &rayon::Scope<'a>, calls: usize, work: &'a (dyn Fn() + Sync)) {
            (1..calls).for_each(|_| scope.spawn(move |_| work()));
            work();
        }
        if rayon::current_thread_index().is_some() {
            return rayon::in_place_scope(|scope| share(scope, calls, work));
        }
        let start = || ThreadPoolBuilder::new().num_threads(self.threads.max(2) - 1).build().ok();
        match self.pool.get_or_init(start) {
            Some(pool) => pool.in_place_scope(|scope| share(scope, calls, work)),
            None => (0..calls).for_each(|_| work()),
        }
    }
}
