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

/// Steps `child` to the next way of making the same move on the equal heaps of `heaps`, which are sorted. The first way
/// has what is left of equal heaps in ascending order. After the last way it returns to the first, and gives false.
pub fn next_among_equals<T: Ord>(heaps: &[T], mut child: &mut [T]) -> bool {
    heaps.chunk_by(T::eq).any(|equal| child.split_off_mut(..equal.len()).is_some_and(next_permutation))
}

fn next_permutation<T: Ord>(items: &mut [T]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else {
        items.reverse();
        return false;
    };
    items[pivot + 1..].reverse();
    let larger = pivot + 1 + items[pivot + 1..].partition_point(|item| *item <= items[pivot]);
    items.swap(pivot, larger);
    true
}
