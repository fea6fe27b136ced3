//! Every domain's ranking and selections, against plain enumeration.

use heapbase_core::domain::{Ranking, Scheme, Selected, Selection};
use heapbase_core::{Bounds, Domain, Order};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Every position of `domain`, in the order that `docs/reference/format.md` gives its scheme.
fn enumerate(domain: &Domain) -> Vec<Vec<u32>> {
    let (places, limit) = (domain.scheme() == Scheme::Grid, domain.total().unwrap_or(u32::MAX));
    let mut all: Vec<Vec<u32>> = vec![vec![]];
    for cap in domain.caps() {
        let longer = |start: &Vec<u32>| {
            let most = cap.min(limit - start.iter().sum::<u32>());
            let most = start.last().filter(|_| !places).map_or(most, |&last| last.min(most));
            (0..=most).map(|pile| [&start[..], &[pile]].concat()).collect::<Vec<_>>()
        };
        all = all.iter().flat_map(longer).collect();
    }
    let small = if domain.bounds().piles() < limit { 0 } else { 6 };
    match domain.scheme() {
        Scheme::Grid => return all,
        Scheme::Dictionary => all.sort_by_cached_key(|heaps| {
            let (large, small): (Vec<u32>, Vec<u32>) = heaps.iter().partition(|&&heap| heap > small);
            (large, small.iter().sum::<u32>(), small)
        }),
        _ => all.sort_by(|a, b| a.iter().rev().cmp(b.iter().rev())),
    }
    all.iter_mut().for_each(|piles| piles.retain(|&pile| pile > 0));
    all
}

fn domains() -> impl Strategy<Value = Domain> {
    let sorted = prop_oneof![
        (1..5u32, 1..9u32).prop_map(|(piles, height)| Bounds::new(piles, height).into()),
        prop::collection::vec(0..10u32, 0..6).prop_map(|caps| Domain::under(&caps)),
        (1..24u32).prop_map(Domain::up_to),
        (1..24u32, 1..12u32).prop_map(|(total, height)| Domain::up_to(total).height(height)),
        (1..26u32, 1..8u32, 1..30u32)
            .prop_map(|(total, piles, height)| Domain::up_to(total).piles(piles).height(height)),
    ];
    let places = prop_oneof![
        prop::collection::vec(0..6u32, 1..5).prop_map(|caps| Domain::under(&caps)),
        (1..14u32, 1..5u32, 1..9u32)
            .prop_map(|(total, piles, height)| Domain::up_to(total).piles(piles).height(height)),
    ];
    prop_oneof![
        3 => (sorted, any::<bool>()).prop_map(|(domain, splits)| domain.settle(Order::Heaps, splits, None).unwrap()),
        1 => places.prop_map(|domain| domain.settle(Order::Line, false, None).unwrap()),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1907), failure_persistence: None, cases: 300, ..Default::default() })]

    #[test]
    fn ranks_count_positions_in_order(domain in domains(), stranger in prop::collection::vec(0..12u32, 0..6)) {
        let (ranking, all) = (Ranking::new(&domain).unwrap(), enumerate(&domain));
        prop_assert_eq!(ranking.positions(), all.len() as u64);
        prop_assert!(domain.estimate() >= 0.999 * all.len() as f64);
        let mut stepping = ranking.cursor(0);
        for (rank, position) in (0..).zip(&all) {
            let total = position.iter().sum();
            prop_assert_eq!(ranking.locate(position), Some((rank, total)));
            prop_assert_eq!(&ranking.cursor(rank).position().to_vec(), position);
            prop_assert_eq!((stepping.position(), stepping.total()), (&position[..], total));
            prop_assert_eq!(stepping.advance(), rank + 1 < ranking.positions());
        }
        if stranger.last() != Some(&0) {
            prop_assert_eq!(ranking.locate(&stranger).is_some(), all.contains(&stranger));
        }
    }

    #[test]
    fn a_selection_skips_only_what_it_rules_out(
        domain in domains(), total in prop::option::of(0..26u64), piles in prop::option::of(0..7u32), distinct: bool,
        max in prop::option::of(0..10u32),
    ) {
        let ranking = Ranking::new(&domain).unwrap();
        let (mut selected, mut found, mut rank) = (Selected::new(&domain, Selection { total, piles, distinct, max }), vec![], 0);
        while let Some(place) = selected.advance(&ranking, rank) {
            rank = place.0;
            found.push((place, selected.position().to_vec()));
        }
        prop_assert_eq!(selected.advance(&ranking, rank), None);
        let expected = (0..).zip(enumerate(&domain)).map(|(rank, piles)| ((rank, piles.iter().sum::<u32>()), piles));
        let expected = expected.filter(|((_, sum), position)| {
            let filled: Vec<&u32> = position.iter().filter(|&&pile| pile > 0).collect();
            total.is_none_or(|total| total == u64::from(*sum))
                && piles.is_none_or(|piles| piles as usize == filled.len())
                && max.is_none_or(|max| filled.iter().all(|&&pile| pile <= max))
                && !(distinct && std::collections::BTreeSet::from_iter(&filled).len() < filled.len())
        });
        prop_assert_eq!(found, expected.collect::<Vec<_>>());
    }
}

/// The counts are from independent solvers.
#[test]
fn large_domains_are_counted_or_refused() {
    let count = |domain: Domain, order, splits| {
        Ranking::new(&domain.settle(order, splits, None).unwrap()).map(|ranking| ranking.positions())
    };
    assert_eq!(count(Domain::under(&[1, 3, 1000, 0, 2, 1]), Order::Heaps, false), Some(18_980));
    for splits in [false, true] {
        assert_eq!(count(Domain::up_to(80), Order::Heaps, splits), Some(123_223_639));
        assert_eq!(count(Domain::up_to(2_000_000).piles(2), Order::Heaps, splits), Some(1_000_002_000_001));
        for domain in [Domain::up_to(400), Domain::up_to(u32::MAX), Domain::up_to(2_000_000).piles(900)] {
            assert!(domain.settle(Order::Heaps, splits, None).unwrap().estimate() > 2f64.powi(56));
            assert_eq!(count(domain, Order::Heaps, splits), None);
        }
    }
    assert_eq!(count(Bounds::new(4, 100).into(), Order::Ring, false), Some(101u64.pow(4)));
    assert_eq!(count(Domain::up_to(1000).piles(30), Order::Line, false), None);
}

#[test]
fn what_is_a_box_is_settled_as_one() {
    for domain in [Domain::under(&[5, 0, 5, 5]), Domain::up_to(15).piles(3).height(5)] {
        assert_eq!(domain.settle(Order::Heaps, false, None), Ok(Bounds::new(3, 5).into()));
    }
    assert_eq!(Domain::up_to(9).settle(Order::Heaps, false, Some(2)).unwrap().flags(), "--total 9 --piles 2");
    assert!(Domain::up_to(9).settle(Order::Line, false, None).unwrap_err().contains("--piles"));
    assert!(Domain::under(&[1, 2]).settle(Order::Row, false, None).unwrap_err().contains("rises"));
}
