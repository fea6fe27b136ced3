//! What the benchmarks share. Their results are ratios between rivals that take turns, so that a
//! machine whose speed drifts treats them alike.

#![allow(dead_code)]

use std::time::Instant;

use heapbase_engine::{Bounds, Generator};

/// The median seconds of each rival, over `rounds` turns.
pub fn race(rounds: usize, rivals: &mut [&mut dyn FnMut() -> f64]) -> Vec<f64> {
    let mut times = vec![Vec::new(); rivals.len()];
    for _ in 0..rounds {
        rivals.iter_mut().zip(&mut times).for_each(|(rival, times)| times.push(rival()));
    }
    times.iter_mut().map(|times| *times.select_nth_unstable_by(rounds / 2, f64::total_cmp).1).collect()
}

/// The seconds that `work` takes.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed().as_secs_f64()
}

/// The seconds to generate a table, written and synced, in a temporary folder.
pub fn generation(request: &Generator) -> f64 {
    let folder = tempfile::tempdir().expect("a temporary folder");
    seconds(|| request.clone().folder(&folder).run().expect("a table"))
}

/// 1, 2, 4 and so on, up to this machine's cores.
pub fn thread_counts() -> Vec<usize> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    (0..).map(|power| 1 << power).take_while(|&threads| threads < cores).chain([cores]).collect()
}

/// Whether the command line asks for this case: it names none, or a part of this one's name.
pub fn is_wanted(name: &str) -> bool {
    let mut words = std::env::args().skip(1).filter(|word| !word.starts_with('-')).peekable();
    words.peek().is_none() || words.any(|word| name.contains(&word))
}

/// The positions in a box, in millions.
pub fn millions(bounds: Bounds) -> f64 {
    bounds.positions().unwrap_or(0) as f64 / 1e6
}
