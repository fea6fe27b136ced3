//! From a position as it was typed to the same piles as a table orders them.

use heapbase_core::Order;
use heapbase_core::domain::{MAX_PILES, copy_largest_first, sort_largest_first};

/// What `find` gives for `position` as it is, or else with its piles in order and no zeros after them.
#[inline(always)]
pub fn find_in_order<T>(order: Order, position: &[u32], find: impl Fn(&[u32]) -> Option<T>) -> Option<T> {
    find(position).or_else(|| match (order, position.len()) {
        (Order::Heaps, ..=16) => among_few_heaps(position, find),
        (Order::Heaps, _) => among_many_heaps(position, find),
        (Order::Row, _) => find(without_trailing_zeros(position)),
        _ => None,
    })
}

pub fn without_trailing_zeros(piles: &[u32]) -> &[u32] {
    &piles[..piles.iter().rposition(|&pile| pile > 0).map_or(0, |last| last + 1)]
}

fn among_few_heaps<T>(heaps: &[u32], find: impl Fn(&[u32]) -> Option<T>) -> Option<T> {
    let mut sorted = [0; 16];
    copy_largest_first(heaps, &mut sorted);
    find(without_trailing_zeros(&sorted[..heaps.len()]))
}

#[inline(never)]
fn among_many_heaps<T>(heaps: &[u32], find: impl Fn(&[u32]) -> Option<T>) -> Option<T> {
    let (mut sorted, mut count) = ([0; MAX_PILES as usize], 0);
    for &heap in heaps.iter().filter(|&&heap| heap > 0) {
        *sorted.get_mut(count)? = heap;
        count += 1;
    }
    sort_largest_first(&mut sorted[..count]);
    find(&sorted[..count])
}
