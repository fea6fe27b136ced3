//! Long work runs on other threads. The calling thread stays in Python, to run whatever Python code the work
//! needs, and to see Ctrl-C.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// The time between looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

type Job = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The calling thread, as the work sees it.
#[derive(Clone)]
pub struct Caller {
    /// `None` ends the work.
    jobs: Sender<Option<Job>>,
    stopped: Arc<AtomicBool>,
}

impl Caller {
    /// Runs `job` on the calling thread. The result is `None` once anything has raised an exception.
    pub fn call<T: Send + 'static>(
        &self,
        job: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (reply, replied) = mpsc::sync_channel(1);
        self.jobs.send(Some(Box::new(move |py| job(py).map(|result| _ = reply.send(result))))).ok()?;
        replied.recv().ok()
    }

    pub fn go_on(&self) -> ControlFlow<()> {
        if self.stopped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Says that the work has ended, even by a panic.
struct EndOfWork(Caller);

impl Drop for EndOfWork {
    fn drop(&mut self) {
        _ = self.0.jobs.send(None);
    }
}

/// Gives the result of `work`, and the first exception that was raised meanwhile.
pub fn run<T: Send>(py: Python<'_>, work: impl FnOnce(&Caller) -> T + Send) -> PyResult<(T, Option<PyErr>)> {
    let ((jobs, queue), stopped) = (mpsc::channel(), Arc::<AtomicBool>::default());
    let (ending, queue) = (EndOfWork(Caller { jobs, stopped: stopped.clone() }), Mutex::new(queue));
    let next = || queue.lock().map_or(Ok(None), |queue| queue.recv_timeout(SIGNAL_INTERVAL));
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().spawn_scoped(scope, move || work(&{ ending }.0))?;
        let mut raised = None;
        loop {
            let job = match py.detach(next) {
                Ok(None) | Err(RecvTimeoutError::Disconnected) => break,
                job => job.ok().flatten(),
            };
            if raised.is_none() {
                raised = py.check_signals().and_then(|()| job.map_or(Ok(()), |job| job(py))).err();
                stopped.store(raised.is_some(), Relaxed);
            }
        }
        Ok((worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), raised))
    })
}

/// Runs `work` with threads that end when it does. Rayon's global pool must never start: a forked process would inherit
/// the pool without its threads, and wait on them for ever.
pub fn with_own_threads<T: Send>(work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(std::io::Error::other)?;
    Ok(pool.install(work))
}

/// For work that stays on this thread: runs the work without the GIL, with a function that breaks
/// after Ctrl-C.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&mut dyn FnMut() -> ControlFlow<()>) -> T + Send,
) -> PyResult<T> {
    let (mut raised, mut looked) = (None, Instant::now());
    let result = py.detach(|| {
        work(&mut || {
            if raised.is_none() && looked.elapsed() >= SIGNAL_INTERVAL {
                raised = Python::attach(|py| py.check_signals()).err();
                looked = Instant::now();
            }
            if raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    });
    raised.map_or(Ok(result), Err)
}
