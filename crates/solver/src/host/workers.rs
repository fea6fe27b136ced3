//! Loops on a host's threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Host;

/// Some threads of a host. They take a loop's items in order, and each loop ends when all its items are done.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    host: &'a dyn Host,
    count: usize,
}

impl<'a> Workers<'a> {
    pub fn new(host: &'a dyn Host, count: usize) -> Self {
        Self { host, count }
    }

    pub fn count(self) -> usize {
        self.count
    }

    /// Calls `work` on each item, with a state that `start` makes for each thread that gets an item.
    pub fn each_with<T, S>(
        self,
        items: impl Iterator<Item = T> + Send,
        start: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, T) + Sync,
    ) {
        let threads = items.size_hint().1.map_or(self.count, |most| most.min(self.count));
        let items = Mutex::new(items.fuse());
        let take_items: &(dyn Fn() + Sync) = &|| {
            let (mut state, next) = (None, || lock(&items).next());
            while let Some(item) = next() {
                work(state.get_or_insert_with(&start), item);
            }
        };
        if threads > 1 { self.host.in_parallel(threads, take_items) } else { take_items() }
    }

    pub fn each<T>(self, items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
        self.each_with(items, || (), |(), item| work(item));
    }

    /// The results of [`each_with`](Self::each_with), in the order of the items.
    pub fn map_with<T: Sync, S, R: Send>(
        self,
        items: &[T],
        start: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &T) -> R + Sync,
    ) -> Vec<R> {
        let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
        self.each_with(items.iter().zip(&mut results), start, |state, (item, result)| {
            *result = Some(work(state, item));
        });
        results.into_iter().flatten().collect()
    }

    pub fn map<T: Sync, R: Send>(self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        self.map_with(items, || (), |(), item| work(item))
    }
}

/// Scratch memory that outlasts a loop: a thread borrows a piece for some work, and a later thread finds the
/// piece as it was left.
pub struct Spares<T>(Mutex<Vec<T>>);

impl<T> Default for Spares<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Default> Spares<T> {
    pub fn lend<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut spare = lock(&self.0).pop().unwrap_or_default();
        let result = work(&mut spare);
        lock(&self.0).push(spare);
        result
    }
}

/// A panic in one thread ends the whole loop, so what a poisoned lock holds is never used.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
