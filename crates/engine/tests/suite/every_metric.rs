//! The kernels that serve every metric, against naive minimax and the general engine.

use std::ops::ControlFlow;

use crate::common::naive::Naive;
use crate::common::{METRICS, PLAYS, bytes, game, request, seeded, small};
use heapbase_engine::internal::{KernelChoice, Tuning, Vectors};
use heapbase_engine::{Bounds, Domain, Error, Event, Generator, Metric, Play, Table};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// The file, once the general kernel and each other kernel on each path have given the same one.
fn by_every_method(request: &Generator, tuning: Tuning) -> Table {
    let tuned = |method, vectors| bytes(request.clone().tuning(Tuning { kernel: method, vectors, ..tuning }));
    let general = tuned(Some(KernelChoice::General), None);
    for kernel in [KernelChoice::Slabs, KernelChoice::Lines, KernelChoice::Runs, KernelChoice::Lattice] {
        for vectors in Vectors::available() {
            assert!(
                tuned(Some(kernel), Some(vectors)) == general,
                "{request:?} differs with {kernel:?} on {vectors}"
            );
        }
    }
    assert!(tuned(None, None) == general, "{request:?} differs");
    Table::from_bytes(general).unwrap()
}

fn boxes() -> impl Strategy<Value = (u32, u32)> {
    let sizes = prop_oneof![(1..=7u32, 1..=7u32), (1..=3u32, 1..=100u32), (1..=70u32, 1..=3u32)];
    sizes.prop_filter("too large", |&(piles, height)| Bounds::new(piles, height).positions() <= Some(2000))
}

/// Under a position, or up to a total with or without a box; with short rows and with long ones.
fn staircases() -> impl Strategy<Value = Domain> {
    let under = |mut piles: Vec<u32>| {
        piles.sort_unstable_by(|a, b| b.cmp(a));
        Domain::under(&piles)
    };
    prop_oneof![
        vec(1..=8u32, 1..=7).prop_map(under),
        (1..=150u32, vec(1..=4u32, 0..=4)).prop_map(move |(tall, rest)| under([rest, vec![tall]].concat())),
        (1..=19u32).prop_map(Domain::up_to),
        (1..=120u32, 1..=2u32).prop_map(|(total, piles)| Domain::up_to(total).piles(piles)),
        (1..=24u32, 1..=8u32).prop_map(|(total, height)| Domain::up_to(total).height(height)),
        (9..=32u32, 2..=5u32, 3..=14u32)
            .prop_map(|(total, piles, height)| Domain::up_to(total).piles(piles).height(height)),
    ]
}

fn tunings() -> impl Strategy<Value = Tuning> {
    let block = prop_oneof![1..5usize, 1..300usize];
    (select(&[8, 16, 32][..]), block, 1..200u64, 200..4000u64).prop_map(|(bits, block, grain, stage)| {
        Tuning { bits: Some(bits), block: Some(block), grain: Some(grain), ..small(stage) }
    })
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn boxes_agree_with_minimax(
        name in select(&["chomp", "nim", "waldo"][..]),
        (size, play, metric) in (boxes(), select(&PLAYS[..]), select(&METRICS[..])),
        (tuning, threads) in (tunings(), 1..5usize),
    ) {
        let game = game(name);
        let table = by_every_method(&request(&game, size, play, metric).threads(threads), tuning);
        Naive::new(name, play).assert_agrees(&table);
    }

    #[test]
    fn staircases_agree_with_the_general_engine(
        name in select(&["chomp", "nim", "waldo", "nim", "waldo"][..]),
        (domain, play, metric) in (staircases(), select(&PLAYS[..]), select(&METRICS[..])),
        (tuning, threads) in (tunings(), 1..5usize),
    ) {
        by_every_method(&Generator::over(&game(name), domain).play(play).metric(metric).threads(threads), tuning);
    }
}

/// Runs of several words, blocks and shares of full size, and Grundy values of several words.
#[test]
fn larger_tables_agree_with_the_general_engine() {
    for (name, domain, metric) in [
        ("chomp", Domain::under(&[100, 80, 9]), Metric::Outcome),
        ("chomp", Bounds::new(9, 9).into(), Metric::Outcome),
        ("chomp", Bounds::new(2, 270).into(), Metric::Grundy),
        ("chomp", Domain::under(&[9, 9, 9, 8, 7, 6, 6, 2]), Metric::Grundy),
        ("nim", Domain::up_to(200).piles(2), Metric::Grundy),
        ("nim", Domain::up_to(36), Metric::Outcome),
        ("nim", Domain::under(&[150, 70, 3]), Metric::Outcome),
        ("waldo", Domain::up_to(36), Metric::Margin),
        ("waldo", Domain::up_to(130).piles(3), Metric::Outcome),
        ("waldo", Bounds::new(2, 100).into(), Metric::Grundy),
    ] {
        by_every_method(&Generator::over(&game(name), domain).metric(metric), Tuning::default());
    }
}

/// Stops `request` here and there, and compares what it ends in with a run that was not stopped.
fn assert_resumes(request: &Generator, method: KernelChoice) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.hbt");
    let broken = request.clone().output(&path).tuning(Tuning { kernel: Some(method), ..small(1237) });
    for (threads, tenths) in [(1, 0), (3, 1), (2, 5), (1, 7)] {
        let stopped = broken.clone().threads(threads).run_with(|event| match event {
            Event::Progress { solved, positions, .. } if 10 * solved > tenths * positions => {
                ControlFlow::Break(())
            }
            _ => ControlFlow::Continue(()),
        });
        assert!(matches!(stopped, Err(Error::Interrupted)), "{stopped:?}");
    }
    let generated = broken.run().unwrap();
    assert!(3 * generated.solved() < generated.open().unwrap().info().positions());
    assert!(std::fs::read(&path).unwrap() == bytes(request.clone()), "{request:?} with {method:?}");
}

#[test]
fn chomp_resumes_to_the_same_bytes() {
    let chomp = game("chomp");
    for (size, metric, method) in [
        ((3, 60), Metric::Outcome, KernelChoice::Lines),
        ((8, 9), Metric::Outcome, KernelChoice::Lines),
        ((8, 9), Metric::Outcome, KernelChoice::Runs),
        ((8, 9), Metric::Grundy, KernelChoice::Runs),
    ] {
        assert_resumes(&request(&chomp, size, Play::Misere, metric), method);
    }
}

#[test]
fn lines_are_rebuilt_to_the_same_bytes() {
    for (name, method) in
        [("nim", KernelChoice::Lines), ("waldo", KernelChoice::Lines), ("waldo", KernelChoice::Runs)]
    {
        for (domain, metric) in [
            (Domain::up_to(70).piles(4), Metric::Outcome),
            (Domain::up_to(31), Metric::Margin),
            (Domain::under(&[30, 20, 15, 9]), Metric::Grundy),
        ] {
            assert_resumes(&Generator::over(&game(name), domain).metric(metric), method);
        }
    }
}
