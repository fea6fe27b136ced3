//! How long a run takes: before it, from its work, and during it, from its work and its pace.

use std::time::{Duration, Instant};

use heapbase_solver::kernels::Recipe;

use crate::event::Event;
use crate::plan::Plan;

/// The seconds that a byte of the file costs a thread, and the disk.
const THREAD_BYTE: f64 = 0.8e-9;
const DISK_BYTE: f64 = 0.7e-9;
/// What any run takes to make, sync and rename its file.
const LEAST_SECONDS: f64 = 0.004;
/// A run that is shorter than this is not worth a forecast.
const QUIET: Duration = Duration::from_millis(250);
/// The pace so far outweighs the estimate once this share of the work is done.
const TRUST: f64 = 0.01;

/// The seconds that solving and writing the table take on one thread.
pub fn work(plan: &Plan, recipe: &dyn Recipe) -> f64 {
    recipe.seconds() + THREAD_BYTE * plan.header.layout.file_bytes as f64
}

/// The seconds that a run on this machine takes.
pub fn seconds(plan: &Plan, recipe: &dyn Recipe) -> f64 {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Each position of one pile needs the one before.
    let threads = if plan.header.bounds().piles() == 1 { 1 } else { plan.threads.min(cores) };
    with_disk(plan, work(plan, recipe) / threads as f64)
}

/// The seconds of a run whose threads are busy for so long, unless the disk is slower.
pub fn with_disk(plan: &Plan, busy: f64) -> f64 {
    LEAST_SECONDS + busy.max(DISK_BYTE * plan.header.layout.file_bytes as f64)
}

/// Follows a run's events.
pub struct Forecast<'a> {
    plan: &'a Plan,
    recipe: &'a dyn Recipe,
    /// When this run began to solve, and from where.
    started: Instant,
    resumed: u64,
    /// The estimate for the whole table, once it is needed.
    whole: Option<f64>,
}

impl<'a> Forecast<'a> {
    pub fn new(plan: &'a Plan, recipe: &'a dyn Recipe, resumed: u64) -> Self {
        Self { plan, recipe, started: Instant::now(), resumed, whole: None }
    }

    /// The forecast that follows `event`, if any.
    pub fn after(&mut self, event: Event) -> Option<Event<'static>> {
        if matches!(event, Event::Checking) {
            self.started = Instant::now();
        }
        let spent = self.started.elapsed();
        let Event::Progress { solved, positions } = event else { return None };
        (spent >= QUIET).then(|| {
            let whole = *self.whole.get_or_insert_with(|| seconds(self.plan, self.recipe));
            let share = |solved: u64| self.recipe.share(solved as f64 / positions as f64);
            let (done, before) = (share(solved), share(self.resumed.min(solved)));
            let left =
                (1.0 - done).max(0.0) * (spent.as_secs_f64() + TRUST * whole) / (done - before + TRUST);
            Event::Forecast { done, left: Duration::try_from_secs_f64(left).unwrap_or(Duration::MAX) }
        })
    }
}
