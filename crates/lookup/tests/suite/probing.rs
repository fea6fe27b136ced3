//! Batches and filters against single probes, and what a probe must not do.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use heapbase_lookup::{Bounds, ErrorKind, Filter, Folder, Outcome, Query, Table};

use crate::common;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every request goes to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn nim() -> Table {
    Table::open(common::fixtures().join(common::NIM)).unwrap()
}

#[test]
fn a_probe_allocates_nothing_on_any_thread() {
    let (folder, query) = (Folder::open(common::fixtures()).unwrap(), Query::new("nim"));
    let padded = [&[0; 2000][..], &[5, 0, 14, 11]].concat();
    let probe = || {
        let before = ALLOCATIONS.get();
        for heaps in [&[14, 11, 5][..], &[5, 0, 11, 14], &padded] {
            assert_eq!(folder.probe(&query, heaps).unwrap().outcome(), Outcome::Loss);
        }
        assert_eq!(ALLOCATIONS.get(), before);
    };
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(probe)));
}

#[test]
fn a_batch_is_its_single_probes_up_to_the_first_failure() {
    let table = nim();
    let mut batch: Vec<[u32; 3]> = (0..1000).map(|i| [i * 7 % 31, i * 11 % 29, i % 13]).collect();
    let expected: Vec<_> = batch.iter().map(|heaps| table.probe(heaps).unwrap()).collect();
    for length in [0, 1, 63, 64, 65, 1000] {
        let mut values = Vec::new();
        table.probe_batch(&batch[..length], &mut values).unwrap();
        assert_eq!(values, expected[..length]);
    }
    batch[700][1] = 31;
    let mut values = vec![expected[0]];
    let error = table.probe_batch(&batch, &mut values).unwrap_err();
    assert_eq!(
        (error.kind(), error.batch_index(), &values[1..]),
        (ErrorKind::OutsideTable, Some(700), &expected[..700])
    );
}

/// Each way of filtering by total, piles and distinctness, with a plain test of the same.
fn filters(totals: u64) -> Vec<(Filter, impl Fn(&[u32]) -> bool)> {
    let mut filters = Vec::new();
    for total in (0..totals).map(Some).chain([None, Some(u64::MAX)]) {
        for piles in (0..6).map(Some).chain([None, Some(u32::MAX)]) {
            for distinct in [false, true] {
                let filter = if distinct { Filter::new().distinct() } else { Filter::new() };
                let filter =
                    piles.into_iter().fold(total.into_iter().fold(filter, Filter::total), Filter::piles);
                filters.push((filter, move |position: &[u32]| {
                    total.is_none_or(|total| total == u64::from(position.iter().sum::<u32>()))
                        && piles.is_none_or(|piles| piles as usize == position.len())
                        && !(distinct && position.windows(2).any(|pair| pair[0] == pair[1]))
                }));
            }
        }
    }
    filters
}

#[test]
fn a_filter_skips_only_what_it_rules_out() {
    for (name, totals) in
        [("chomp-4x4-normal-grundy.hbt", 18), ("user-euler260-3x6-normal-margin.hbt", 20), (common::NIM, 92)]
    {
        let table = Table::from_bytes(common::fixture(name)).unwrap();
        let all: Vec<_> = table.iter().map(Result::unwrap).collect();
        for (filter, allows) in filters(totals) {
            let expected = || all.iter().filter(|(position, _)| allows(position)).cloned();
            assert!(table.select(filter.clone()).map(Result::unwrap).eq(expected()), "{filter:?} in {name}");
            let losses = table.select(filter.outcome(Outcome::Loss)).map(Result::unwrap);
            assert!(losses.eq(expected().filter(|(_, value)| value.outcome() == Outcome::Loss)));
        }
    }
}

#[test]
fn a_filters_extent_is_the_smallest_box_around_what_it_allows() {
    let all: Vec<Vec<u32>> = nim().iter().map(|entry| entry.unwrap().0).collect();
    let mut compared = 0;
    for (filter, allows) in filters(31) {
        // The positions have no end just when any pile can grow: there is a pile, and no total.
        let endless = [&[1000][..], &[1000, 2], &[1000, 2, 1]].iter().any(|position| allows(position));
        assert_eq!(filter.extent(Some(3)).is_none(), endless, "{filter:?}");
        let Some(extent) = filter.extent(Some(3)).filter(|extent| extent.height() <= 30) else { continue };
        compared += 1;
        let allowed = || all.iter().filter(|position| allows(position));
        let (piles, height) = (allowed().map(Vec::len).max(), allowed().flatten().copied().max());
        assert_eq!(extent, Bounds::new(piles.unwrap_or(0) as u32, height.unwrap_or(0)), "{filter:?}");
    }
    assert!(compared >= 31 * 8 * 2);
}
