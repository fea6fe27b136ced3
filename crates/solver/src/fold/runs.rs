//! Loops over *runs*, which are neighbouring items of any length, in whole vectors.

use std::cell::Cell;

/// An item, in memory that is shared with other threads or is not.
pub trait Item<T> {
    fn item(&self) -> T;
}

impl<T: Copy> Item<T> for T {
    #[inline(always)]
    fn item(&self) -> T {
        *self
    }
}

impl<T: Copy> Item<T> for Cell<T> {
    #[inline(always)]
    fn item(&self) -> T {
        self.get()
    }
}

/// Memory that is read and written in runs.
pub trait Runs<T> {
    fn run(&self, start: u64, length: usize) -> &[T];
}

impl<T> Runs<T> for [T] {
    #[inline(always)]
    fn run(&self, start: u64, length: usize) -> &[T] {
        &self[start as usize..][..length]
    }
}

/// A thread's own items, in the form that shared items have.
#[inline(always)]
pub fn shared<T>(items: &mut [T]) -> &[Cell<T>] {
    Cell::from_mut(items).as_slice_of_cells()
}

/// Fills `target` from the start of `source`.
#[inline(always)]
pub fn copy<T: Copy>(target: &[Cell<T>], source: &[impl Item<T>]) {
    merge(target, source, |_, new| new);
}

/// Joins each item of `target` with the matching item of `source`. The last vector overlaps the vector before, so
/// `join` must change nothing when it is done twice.
#[inline(always)]
pub fn merge<T: Copy>(target: &[Cell<T>], source: &[impl Item<T>], join: impl Fn(T, T) -> T) {
    match target.len() {
        32.. if size_of::<T>() <= 4 => merge_by::<T, 32>(target, source, join),
        8.. => merge_by::<T, 8>(target, source, join),
        4.. => merge_by::<T, 4>(target, source, join),
        1.. => merge_by::<T, 1>(target, source, join),
        0 => {}
    }
}

#[inline(always)]
fn merge_by<T: Copy, const N: usize>(target: &[Cell<T>], source: &[impl Item<T>], join: impl Fn(T, T) -> T) {
    let (last, source) = (target.len() - N, &source[..target.len()]);
    let mut at = 0;
    loop {
        let (target, source) = (&target[at..][..N], &source[at..][..N]);
        // All is read before any is written, since the compiler cannot tell that the two runs are apart.
        let mut joined = [target[0].get(); N];
        for i in 0..N {
            joined[i] = join(target[i].get(), source[i].item());
        }
        for i in 0..N {
            target[i].set(joined[i]);
        }
        if at == last {
            return;
        }
        at = last.min(at + N);
    }
}

/// `count` items in `words`, from the start of a cache line, so that no vector lies across two lines. The items hold
/// whatever was left there.
#[inline(always)]
pub fn aligned<T: bytemuck::Pod>(words: &mut Vec<u64>, count: usize) -> &mut [T] {
    let (bytes, length) = (count * size_of::<T>(), (count * size_of::<T>()).div_ceil(8));
    if words.len() < length + 8 {
        *words = vec![0; length + 8];
    }
    let start = words.as_ptr().align_offset(64).min(8);
    bytemuck::cast_slice_mut(&mut bytemuck::cast_slice_mut::<_, u8>(&mut words[start..])[..bytes])
}
