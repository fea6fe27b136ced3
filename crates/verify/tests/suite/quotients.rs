//! Quotients are proved, and no planted error is.

use std::collections::HashSet;

use heapbase_core::game::Period;
use heapbase_core::quotient::{Monoid, Quotient};
use heapbase_engine::{BuiltIn, Game, QuotientFinder, Rules, Table};
use heapbase_lookup::internal::kinds::quotient::QuotientTable;
use heapbase_lookup::internal::{Identity, quotient as format};
use heapbase_verify::{Error, Proof};

fn game(name: &str) -> BuiltIn {
    name.parse().unwrap()
}

fn found(game: &dyn Game, to_heap: u32) -> Quotient {
    let folder = tempfile::tempdir().unwrap();
    let table = QuotientFinder::new(game).to_heap(to_heap).folder(&folder).run().unwrap().open().unwrap();
    table.kind::<QuotientTable>().unwrap().quotient().clone()
}

fn proved(game: &dyn Game, quotient: &Quotient) -> Result<u64, Error> {
    Proof::new(&Table::from_bytes(format::file(Identity::of(game), quotient)).unwrap()).run()
}

#[track_caller]
fn reason_against(game: &dyn Game, quotient: &Quotient) -> String {
    match proved(game, quotient) {
        Err(Error::Refuted(reason)) => reason,
        other => panic!("{other:?}: {quotient:?}"),
    }
}

/// Whether every sum of the stored heaps has the same outcome in both.
fn answer_alike(one: &Quotient, other: &Quotient) -> bool {
    let (mut seen, mut unvisited) = (HashSet::from([(0, 0)]), vec![(0, 0)]);
    while let Some((x, y)) = unvisited.pop() {
        let next = |heap: usize| Some((one.beside(x, [heap as i64])?, other.beside(y, [heap as i64])?));
        unvisited.extend((1..one.heaps.len()).filter_map(next).filter(|&pair| seen.insert(pair)));
    }
    seen.into_iter().all(|(x, y)| one.outcome(x) == other.outcome(y))
}

#[test]
fn quotients_are_proved() {
    for (name, to_heap) in [
        ("kayles", 999),
        ("octal:0.15", 999),
        ("subtract:2,5-7", 999),
        ("octal:0.0", 9),
        ("dawsons-kayles", 27),
        ("grundy", 20),
        ("lasker", 9),
        ("nim", 20),
    ] {
        proved(&game(name), &found(&game(name), to_heap)).unwrap();
    }
    for text in ["a -> a - 2k, a - k", "a -> a - 1\na -> x, y, a - 2 - x - y for x in 1..a, y in 1..a"] {
        let rules = Rules::parse("own", text).unwrap();
        proved(&rules, &found(&rules, 9)).unwrap();
    }
}

#[test]
fn every_single_error_in_the_products_in_p_or_in_the_heaps_is_caught() {
    for (name, to_heap) in [("octal:0.123", 99), ("dawsons-kayles", 14)] {
        let (game, right) = (game(name), found(&game(name), to_heap));
        let (order, mut well_formed) = (right.monoid.order(), 0);
        for element in 0..order {
            let mut wrong = right.clone();
            wrong.losses[element] ^= true;
            reason_against(&game, &wrong);
            for heap in (1..right.heaps.len()).filter(|&heap| right.heaps[heap] as usize != element) {
                let mut wrong = right.clone();
                wrong.heaps[heap] = element as u32;
                // A symmetry of the quotient can give a generator's heap a second value that is just as right.
                assert_eq!(proved(&game, &wrong).is_ok(), answer_alike(&right, &wrong), "{heap} {element}");
            }
            for cell in 0..order * right.monoid.products().len() {
                let mut products = right.monoid.products().to_vec();
                products[cell / order][cell % order] = element as u32;
                // A table whose products are out of order does not even open.
                if let Some(monoid) = Monoid::new(products).filter(|monoid| *monoid != right.monoid) {
                    reason_against(&game, &Quotient { monoid, ..right.clone() });
                    well_formed += 1;
                }
            }
        }
        assert!(well_formed > 500, "{well_formed}");
    }
}

#[test]
fn a_period_must_hold_for_ever() {
    // Kayles has its last exception at heap 70, so this period holds of every heap that the table stores.
    let kayles = game("kayles");
    let early =
        Quotient { period: Some(Period { start: 58, length: 12, proved: true }), ..found(&kayles, 69) };
    assert!(reason_against(&kayles, &early).contains("70"));

    // The move that takes 50 comes long after the first period.
    let plain = found(&game("subtract:1"), 99);
    assert!(reason_against(&game("subtract:1,50"), &plain).contains("50"));
    assert!(matches!(proved(&game("nim"), &plain), Err(Error::OutOfReach(_))));
}

#[test]
fn a_monoid_that_is_larger_than_the_quotient_is_refused() {
    let game = game("subtract:1");
    let four = Monoid::new(vec![[1, 2, 3, 0].into()]).unwrap();
    let unreduced =
        Quotient { monoid: four, losses: vec![false, true, false, true], heaps: vec![0, 1, 2], period: None };
    assert!(reason_against(&game, &unreduced).contains("apart"));

    let mut unreached = found(&self::game("nim"), 2);
    unreached.heaps.truncate(2);
    assert!(reason_against(&game, &unreached).contains("generate"));
}
