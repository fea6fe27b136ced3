//! Every kernel, on every path, against naive minimax and against each other.

use std::ops::ControlFlow;

use crate::common::{self, naive::Naive};
use crate::common::{METRICS, PLAYS, bytes, game, request, seeded, small};
use heapbase_engine::internal::{KernelChoice, Tuning, Vectors};
use heapbase_engine::{Bounds, BuiltIn, Event, Metric, Play, Table};
use proptest::prelude::*;
use proptest::sample::select;

/// The file, once each kernel of the game and each path has given the same one.
fn on_every_path(
    name: &str,
    size: (u32, u32),
    play: Play,
    metric: Metric,
    threads: usize,
    tuning: Tuning,
) -> Table {
    let game = game(name);
    let request = request(&game, size, play, metric).threads(threads);
    let general = bytes(request.clone().tuning(Tuning { kernel: Some(KernelChoice::General), ..tuning }));
    let methods = [
        None,
        Some(KernelChoice::Lines),
        Some(if name == "waldo" { KernelChoice::Slabs } else { KernelChoice::Lattice }),
    ];
    let method_of = |method| request.clone().tuning(Tuning { kernel: method, ..tuning }).estimate().method;
    for method in methods {
        assert_ne!(
            method_of(method),
            method_of(Some(KernelChoice::General)),
            "{name} has no kernel of its own"
        );
        for vectors in Vectors::available() {
            let tuned =
                bytes(request.clone().tuning(Tuning { kernel: method, vectors: Some(vectors), ..tuning }));
            assert!(tuned == general, "{name} {size:?} {play} {metric} differs with {method:?} on {vectors}");
        }
    }
    Table::from_bytes(general).unwrap()
}

fn boxes(most: u64) -> impl Strategy<Value = (u32, u32)> {
    let sizes = prop_oneof![(1..=7u32, 1..=7u32), (1..=3u32, 1..=40u32), (1..=40u32, 1..=3u32)];
    sizes.prop_filter("too large", move |&(piles, height)| {
        Bounds::new(piles, height).positions() <= Some(most)
    })
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn tuned_kernels_agree_with_minimax(
        name in select(&["nim", "waldo"][..]),
        size in boxes(4000),
        play in select(&PLAYS[..]),
        metric in select(&[Metric::Margin, Metric::Margin, Metric::Outcome][..]),
        bits in select(&[8, 16, 32][..]),
        (block, grain, stage, threads) in (1..300usize, 1..64u64, 20..3000u64, 1..5usize),
        tail in prop_oneof![0..40u64, 0..4000u64],
    ) {
        let tuning = Tuning { bits: Some(bits), block: Some(block), grain: Some(grain), tail: Some(tail), ..small(stage) };
        Naive::new(name, play).assert_agrees(&on_every_path(name, size, play, metric, threads, tuning));
    }

    #[test]
    fn the_general_engine_agrees_with_minimax(
        name in select(&["nim", "waldo", "chomp", "wythoff", "moore:2", "moore:3", "subtract:2,3", "subtract:1,3,4"][..]),
        size in boxes(1500),
        play in select(&PLAYS[..]),
        metric in select(&METRICS[..]),
        (grain, stage, threads) in (1..16u64, 20..1000u64, 1..5usize),
    ) {
        let size = match name {
            "wythoff" => (size.0.min(2), size.1),
            "moore:2" | "moore:3" => (size.0.min(5), size.1.min(5)),
            _ => size,
        };
        let tuning = Tuning { kernel: Some(KernelChoice::General), grain: Some(grain), ..small(stage) };
        let file = bytes(request(&game(name), size, play, metric).threads(threads).tuning(tuning));
        Naive::new(name, play).assert_agrees(&Table::from_bytes(file).unwrap());
    }
}

#[test]
fn thin_boxes_and_both_sides_of_the_8_bit_limit() {
    for size in [
        (1, 1),
        (1, 127),
        (1, 128),
        (127, 1),
        (128, 1),
        (255, 1),
        (2, 63),
        (2, 64),
        (63, 2),
        (64, 2),
        (2, 130),
    ] {
        for (name, play) in ["nim", "waldo"].into_iter().flat_map(|name| PLAYS.map(|play| (name, play))) {
            let mut naive = Naive::new(name, play);
            let margins = on_every_path(name, size, play, Metric::Margin, 2, small(900));
            assert_eq!(margins.info().header().encoding.bits, if size.0 * size.1 < 128 { 8 } else { 16 });
            naive.assert_agrees(&margins);
            naive.assert_agrees(&on_every_path(name, size, play, Metric::Outcome, 2, Tuning::default()));
        }
    }
}

/// Minimax would visit half a billion moves here, so one pile's values are written out: the
/// winner takes it all, or under misère play all but one.
#[test]
fn both_sides_of_the_16_bit_limit() {
    for (height, bits) in [(32_767, 16), (32_768, 32)] {
        for (name, play) in ["nim", "waldo"].into_iter().flat_map(|name| PLAYS.map(|play| (name, play))) {
            for vectors in Vectors::available() {
                let tuning = Tuning { vectors: Some(vectors), ..small(5000) };
                let file = bytes(request(&game(name), (1, height), play, Metric::Margin).tuning(tuning));
                let table = Table::from_bytes(file).unwrap();
                assert_eq!(table.info().header().encoding.bits, bits);
                for pile in 1..=height {
                    let value = table.probe(&[pile]).unwrap();
                    let left = u32::from(play == Play::Misere);
                    let found = (value.outcome() == heapbase_engine::Outcome::Win, value.margin());
                    assert_eq!(found, (pile > left, Some((pile - left).into())), "{name} {play} {pile}");
                }
            }
        }
    }
}

#[test]
fn remoteness_and_grundy_values_are_never_wrapped() {
    for height in [254, 255, 256] {
        for play in PLAYS {
            Naive::new("nim", play).assert_agrees(&common::table("nim", (1, height), play, Metric::Grundy));
            let table = common::table("subtract:1", (1, height), play, Metric::Remoteness);
            Naive::new("subtract:1", play).assert_agrees(&table);
        }
    }
    for height in [65_535, 65_536] {
        let table = common::table("subtract:1", (1, height), Play::Normal, Metric::Remoteness);
        assert_eq!(table.probe(&[height]).unwrap().remoteness(), Some(height.into()));
    }
}

/// Large enough for full batches, and for the tail that the engine chooses by itself.
#[test]
fn a_tail_changes_no_cell() {
    for size in [(12, 12), (6, 35)] {
        // A fold reports progress without solving anything.
        let file_and_folds = |tail| {
            let (folder, mut reports) = (tempfile::tempdir().unwrap(), Vec::new());
            let tuning = Tuning { kernel: Some(KernelChoice::Slabs), tail, ..Tuning::default() };
            let request = request(&BuiltIn::WALDO, size, Play::Misere, Metric::Margin).tuning(tuning);
            let generated = request.folder(&folder).run_with(|event| {
                if let Event::Progress { solved, .. } = event {
                    reports.push(solved);
                }
                ControlFlow::Continue(())
            });
            let folds = reports.windows(2).filter(|pair| pair[0] == pair[1]).count();
            (std::fs::read(generated.unwrap().path()).unwrap(), folds)
        };
        let ((with, folds), (without, none)) = (file_and_folds(None), file_and_folds(Some(0)));
        assert!(folds > 0 && none == 0, "{size:?}: {folds} and {none} folds");
        assert!(with == without, "{size:?}");
    }
}

/// With the usual block sizes, and files of many checksum blocks.
#[test]
fn every_path_and_thread_count_writes_the_same_bytes() {
    for (name, size) in
        [("waldo", (11, 10)), ("waldo", (3, 70)), ("waldo", (70, 3)), ("nim", (3, 80)), ("nim", (9, 10))]
    {
        for metric in [Metric::Margin, Metric::Outcome] {
            let game = game(name);
            let many = on_every_path(
                name,
                size,
                Play::Misere,
                metric,
                5,
                Tuning { grain: Some(500), ..Tuning::default() },
            );
            many.check().unwrap();
            let one =
                Table::from_bytes(bytes(request(&game, size, Play::Misere, metric).threads(1))).unwrap();
            let all = 0..one.info().positions();
            assert!(one.scan(all.clone()).unwrap() == many.scan(all).unwrap(), "{name} {size:?} {metric}");
        }
    }
}
