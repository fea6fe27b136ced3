//! What the solver borrows from its caller: a clock, a memory budget, an allocator and a parallel loop.

mod buffer;
mod workers;

use std::sync::Arc;
use std::time::Duration;

pub use buffer::{Allocation, Buffer};
pub use workers::{Spares, Workers};

use crate::tuning::Tuning;

/// Up to this many bytes are taken to be free. Any program needs as much, and asking a system takes longer
/// than solving so small a table.
const SMALL_BYTES: u64 = 64 << 20;

/// The machine, or the browser, that the solver runs in.
pub trait Host: Send + Sync {
    /// The time since any fixed moment. It affects estimates and the length of stages, and never a value.
    fn clock(&self) -> Duration;

    /// The bytes that the solver may still take.
    fn free_memory(&self) -> u64;

    /// So many words, all zero; or the reason for refusing them.
    fn allocate(&self, words: usize) -> Result<Box<dyn Allocation>, String>;

    /// Calls `work` so many times, at once if possible, and returns when every call has.
    fn in_parallel(&self, calls: usize, work: &(dyn Fn() + Sync));
}

/// A host that needs nothing of its system but a clock.
#[derive(Clone, Copy, Debug)]
pub struct OneThread {
    pub clock: fn() -> Duration,
    /// The bytes that the solver may take.
    pub memory: u64,
}

impl Host for OneThread {
    fn clock(&self) -> Duration {
        (self.clock)()
    }

    fn free_memory(&self) -> u64 {
        self.memory
    }

    fn allocate(&self, words: usize) -> Result<Box<dyn Allocation>, String> {
        let words = bytemuck::try_zeroed_vec::<u64>(words).map_err(|()| "out of memory")?;
        Ok(Box::new(words))
    }

    fn in_parallel(&self, calls: usize, work: &(dyn Fn() + Sync)) {
        (0..calls).for_each(|_| work());
    }
}

/// A host, and how much of the host one request may use.
#[derive(Clone)]
pub struct Resources {
    pub host: Arc<dyn Host>,
    pub threads: usize,
    /// The most bytes of working memory, if the request sets a limit.
    pub memory: Option<u64>,
    pub tuning: Tuning,
}

impl Resources {
    pub fn new(host: Arc<dyn Host>, threads: usize) -> Self {
        Self { host, threads, memory: None, tuning: Tuning::default() }
    }

    pub fn workers(&self) -> Workers<'_> {
        Workers::new(&*self.host, self.threads)
    }

    /// The memory that work of unknown size may grow to: the request's limit, or else half of what is free.
    pub fn memory_to_grow_in(&self) -> u64 {
        self.memory.unwrap_or_else(|| (self.host.free_memory() / 2).max(SMALL_BYTES))
    }

    /// Whether the request's limit, or else the free memory, has room for `bytes`.
    pub fn has_room_for(&self, bytes: u64) -> bool {
        match self.memory {
            Some(limit) => bytes <= limit,
            None => bytes <= SMALL_BYTES || bytes <= self.host.free_memory(),
        }
    }
}

/// Measures time on a host's clock.
#[derive(Clone, Copy)]
pub struct Stopwatch<'a> {
    host: &'a dyn Host,
    started: Duration,
}

impl<'a> Stopwatch<'a> {
    pub fn start(host: &'a dyn Host) -> Self {
        Self { host, started: host.clock() }
    }

    pub fn elapsed(self) -> Duration {
        self.host.clock().saturating_sub(self.started)
    }
}
