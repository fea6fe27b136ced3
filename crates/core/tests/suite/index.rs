//! The index and its blocks, against plain enumeration and the closed form.

use heapbase_core::Bounds;
use heapbase_core::domain::{Blocks, Index, mix};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Every ascending list of `piles` piles from `low` to `height`, in lexicographic order.
fn ascending(piles: u32, low: u32, height: u32) -> Vec<Vec<u32>> {
    if piles == 0 {
        return vec![vec![]];
    }
    let from =
        |first| ascending(piles - 1, first, height).into_iter().map(move |rest| [vec![first], rest].concat());
    (low..=height).flat_map(from).collect()
}

fn descending(piles: u32, height: u32) -> Vec<Vec<u32>> {
    ascending(piles, 0, height).into_iter().map(|piles| piles.into_iter().rev().collect()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1901), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn ranks_count_positions_in_order(piles in 1..7u32, height in 1..8u32) {
        let (index, all) = (Index::new(Bounds::new(piles, height)).unwrap(), descending(piles, height));
        prop_assert_eq!(index.positions(), all.len() as u64);
        let mut stepping = index.cursor(0);
        for (rank, position) in (0..).zip(&all) {
            prop_assert_eq!(index.locate(position), Some((rank, position.iter().sum())));
            prop_assert_eq!(&index.cursor(rank).padded().to_vec(), position);
            prop_assert_eq!(stepping.padded(), position);
            prop_assert_eq!(stepping.advance(), rank + 1 < index.positions());
        }
    }

    #[test]
    fn blocks_tile_any_range(piles in 1..7u32, height in 1..8u32, limit in 1..100usize, most_free in 0..8usize, ends: [u16; 2]) {
        let (index, all) = (Index::new(Bounds::new(piles, height)).unwrap(), descending(piles, height));
        let [a, b] = ends.map(|end| u64::from(end) % (index.positions() + 1));
        let blocks = Blocks::new(&index, limit);
        let (totals, mut walk, mut rank) = (blocks.totals(), blocks.walk(a.min(b)..a.max(b), most_free), a.min(b));
        while let Some(block) = walk.next_block() {
            prop_assert_eq!(block.start + block.part.start as u64, rank);
            prop_assert!(block.free <= most_free && (block.free < 2 || block.part.end <= limit));
            for extra in totals.of(&block) {
                let position = &all[rank as usize];
                prop_assert_eq!((&position[block.free..], position.iter().sum::<u32>()), (block.lead, block.total + extra));
                rank += 1;
            }
        }
        prop_assert_eq!(rank, a.max(b));
    }
}

#[test]
fn ranks_beyond_2_to_the_32_follow_the_closed_form() {
    let size =
        |k: u32, h: u32| (1..=u128::from(k)).fold(1, |count, i| count * (u128::from(h) + i) / i) as u64;
    for (piles, height, positions) in
        [(18, 18, 9_075_135_300), (20, 20, 137_846_528_820), (2, 1_000_000, 500_001_500_001)]
    {
        let index = Index::new(Bounds::new(piles, height)).unwrap();
        assert_eq!(index.positions(), positions);
        for rank in (0..500).map(|seed| mix(seed) % positions).chain([(1 << 32) - 1, 1 << 32, positions - 1])
        {
            let cursor = index.cursor(rank);
            let below_top = cursor.padded().iter().zip(1..).filter(|&(&pile, _)| pile < height);
            let later: u64 = below_top.map(|(pile, k)| size(k, height - pile - 1)).sum();
            assert_eq!((positions - 1 - later, index.rank(cursor.position())), (rank, rank));
        }
    }
}

#[test]
fn sizes_never_overflow() {
    assert_eq!(Bounds::new(33, 33).positions(), Some(7_219_428_434_016_265_740));
    assert_eq!(Bounds::new(u32::MAX, 1).positions(), Some(1 << 32));
    for (piles, height) in [(34, 34), (u32::MAX, u32::MAX), (1_000_000_000, 3)] {
        assert_eq!(Bounds::new(piles, height).positions(), None);
    }
    for (piles, height) in [(0, 5), (5, 0), (1001, 1), (1, 2_000_001), (33, 33)] {
        assert_eq!(Index::count(Bounds::new(piles, height)), None);
    }
}
