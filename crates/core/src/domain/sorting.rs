//! Heaps in their usual order, which is largest first.

/// Sorts `heaps` where they are.
#[inline(never)]
pub fn sort_largest_first(heaps: &mut [u32]) {
    heaps.sort_unstable_by(|a, b| b.cmp(a));
}

/// Copies `heaps` into `sorted`, largest first. It does not branch on their sizes, so it is
/// quick for a few heaps in any order.
#[inline(always)]
pub fn copy_largest_first(heaps: &[u32], sorted: &mut [u32]) {
    let sorted = &mut sorted[..heaps.len()];
    for (i, &heap) in heaps.iter().enumerate() {
        sorted[i] = sorted[..i]
            .iter_mut()
            .fold(heap, |carried, placed| std::mem::replace(placed, carried.max(*placed)).min(carried));
    }
}
