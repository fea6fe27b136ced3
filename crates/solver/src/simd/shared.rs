//! Memory that several threads write at once. Atomics would do, but no loop over them becomes
//! vector code.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::AtomicU64;

/// A slice of which each thread touches different items.
pub struct Shared<'a, T>(&'a [Cell<T>]);

// SAFETY: `view` is the only way to the items, and its callers keep the threads apart.
unsafe impl<T: Send> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self(Cell::from_mut(items).as_slice_of_cells())
    }

    /// One thread's view of all the items.
    ///
    /// # Safety
    ///
    /// No other thread may touch an item that the caller does, unless a join, or a release and an
    /// acquire, stands between the two.
    #[inline(always)]
    pub unsafe fn view(&self) -> &[Cell<T>] {
        self.0
    }
}

/// The same words, as atomics.
pub fn atomic_words(words: &mut [u64]) -> &[AtomicU64] {
    let first = words.as_mut_ptr().cast::<AtomicU64>();
    assert!(first.is_aligned());
    // SAFETY: the two types have the same size and values, the alignment is checked, and the
    // exclusive borrow lasts as long as the result.
    unsafe { std::slice::from_raw_parts(first, words.len()) }
}
