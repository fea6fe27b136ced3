//! Figures from outside heapbase. The largest are in `scripts/check-figures.py`.

use crate::common::{self, table};
use heapbase_engine::Metric::{Grundy, Margin, Outcome as OutcomeOnly, Remoteness};
use heapbase_engine::Outcome::{Loss, Win};
use heapbase_engine::Play::{Misere, Normal};
use heapbase_lookup::Filter;

fn losses() -> Filter {
    Filter::new().outcome(Loss)
}

/// From independent solvers.
#[test]
fn counts_and_margin_sums() {
    let figures = [
        ("waldo", (10, 10), (184_756, 32_368, 4_857_657)),
        ("waldo", (12, 12), (2_704_156, 472_391, 101_546_737)),
        ("waldo", (13, 13), (10_400_600, 1_814_239, 456_931_562)),
        ("nim", (3, 30), (5_456, 171, 108_976)),
        ("nim", (3, 255), (2_829_056, 11_051, 337_141_425)),
        ("nim", (6, 31), (2_324_784, 73_439, 85_702_225)),
        ("nim", (14, 10), (1_961_256, 125_267, 65_060_978)),
    ];
    for (name, size, expected) in figures {
        let (margins, mut found) = (table(name, size, Misere, Margin), (0, 0, 0));
        let mut positions = margins.iter();
        while let Some((_, value)) = positions.next_borrowed().transpose().unwrap() {
            found = (
                found.0 + 1,
                found.1 + usize::from(value.outcome() == Loss),
                found.2 + value.margin().unwrap(),
            );
        }
        assert_eq!(found, expected, "{name} {size:?}");
        assert_eq!(table(name, size, Misere, OutcomeOnly).select(losses()).count(), expected.1);
    }
}

/// From independent solvers.
#[test]
fn greatest_remoteness() {
    for (name, expected) in [("waldo", 20), ("nim", 99)] {
        let table = table(name, (10, 10), Misere, Remoteness);
        assert_eq!(table.iter().flat_map(|entry| entry.unwrap().1.remoteness()).max(), Some(expected));
    }
}

/// OEIS A128975.
#[test]
fn losses_of_three_heaps_by_total() {
    let table = table("nim", (3, 126), Normal, OutcomeOnly);
    for total in 1..=128u64 {
        let expected = if total % 2 == 1 { 0 } else { (3usize.pow(total.count_ones() - 1) - 1) / 2 };
        assert_eq!(table.select(losses().piles(3).total(total)).count(), expected, "{total}");
    }
    assert_eq!(table.select(losses().piles(3).total(30)).count(), 13);
}

/// Mani, Nelakanti, Rubinstein-Salzedo and Tholen, arXiv:1805.07019, and their program's README.
#[test]
fn candy_nim() {
    let table = table("nim", (8, 9), Normal, Margin);
    for (heaps, outcome, margin) in
        [(&[1, 2, 4, 8][..], Win, 4), (&[1, 4, 3, 9, 5, 6, 7, 8], Win, 17), (&[1, 1, 1, 2, 4, 7], Loss, 4)]
    {
        let value = table.probe(heaps).unwrap();
        assert_eq!((value.outcome(), value.margin()), (outcome, Some(margin)), "{heaps:?}");
    }
}

/// OEIS A112470. A position of 16 squares either has at most 8 rows or is the mirror image of one.
#[test]
fn chomp_losses_by_squares() {
    let (wide, tall) =
        (table("chomp", (8, 16), Normal, OutcomeOnly), table("chomp", (16, 8), Normal, OutcomeOnly));
    let count = |squares| {
        let more_rows = (9..=16).map(|rows| tall.select(losses().total(squares).piles(rows)).count());
        wide.select(losses().total(squares)).count() + more_rows.sum::<usize>()
    };
    assert_eq!((1..=16).map(count).collect::<Vec<_>>(), [1, 0, 1, 0, 3, 0, 3, 2, 5, 2, 3, 10, 9, 10, 9, 14]);
}

/// OEIS A225366.
#[test]
fn chomp_square_boards_and_two_winning_bites() {
    let table = table("chomp", (11, 11), Normal, Grundy);
    let values: Vec<u64> =
        (1..=11).flat_map(|n| table.probe(&vec![n; n as usize]).unwrap().grundy()).collect();
    assert_eq!(values, [0, 2, 5, 6, 6, 13, 20, 13, 20, 19, 23]);
    assert_eq!(table.moves(&[10; 8]).unwrap().iter().filter(|made| made.value().outcome() == Win).count(), 2);
}

#[test]
fn wythoffs_golden_ratio() {
    for entry in &table("wythoff", (2, 200), Normal, OutcomeOnly) {
        let (heaps, value) = entry.unwrap();
        let [b, a] = [0, 1].map(|i| heaps.get(i).copied().unwrap_or(0));
        let on_ray = a == (f64::from(b - a) * (1.0 + 5f64.sqrt()) / 2.0) as u32;
        assert_eq!(value.outcome() == Loss, on_ray, "{heaps:?}");
    }
}

#[test]
fn moores_digit_sums() {
    for k in 1..=4 {
        for entry in &table(&format!("moore:{k}"), (5, 7), Normal, OutcomeOnly) {
            let (heaps, value) = entry.unwrap();
            let balanced =
                (0..3).all(|digit| heaps.iter().map(|heap| heap >> digit & 1).sum::<u32>() % (k + 1) == 0);
            assert_eq!(value.outcome() == Loss, balanced, "{heaps:?} in moore:{k}");
        }
    }
}

#[test]
fn subtraction_of_one_to_k() {
    for k in 1..=6 {
        let amounts: Vec<String> = (1..=k).map(|amount| amount.to_string()).collect();
        let table = table(&format!("subtract:{}", amounts.join(",")), (1, 300), Normal, Grundy);
        assert!(
            (0..=300).all(|heap| table.probe(&[heap]).unwrap().grundy() == Some((heap % (k + 1)).into()))
        );
    }
}

#[test]
fn mistakes_that_other_solvers_shipped() {
    let cases = [
        ("nim", Misere, &[100][..], &[1][..]),
        ("nim", Misere, &[5, 1], &[0, 1]),
        ("nim", Normal, &[2, 1], &[1, 1]),
        ("subtract:2,3", Normal, &[4], &[1]),
    ];
    for (name, play, heaps, only_win) in cases {
        for metric in common::METRICS {
            let table = table(name, (2, 100), play, metric);
            let moves = table.moves(heaps).unwrap();
            let wins: Vec<&[u32]> =
                moves.iter().filter(|made| made.value().outcome() == Win).map(|made| made.to()).collect();
            assert_eq!(
                (table.probe(heaps).unwrap().outcome(), wins),
                (Win, vec![only_win]),
                "{name} {heaps:?}"
            );
        }
    }
    assert_eq!(table("subtract:2,3", (1, 4), Normal, Margin).moves(&[1]).unwrap(), []);
}
