//! Automata against plain arithmetic.

use std::ops::ControlFlow;
use std::time::Duration;

use heapbase_core::budget::{Budget, Spent};
use heapbase_core::game::rules::query::Query;

use crate::{Automaton, Builder, Error, Names, Numeration, Sum, Truth};

const NUMERATIONS: [&str; 5] = ["base:2", "base:3", "fibonacci", "recurrence:2,1", "recurrence:2,2"];

fn with_builder<T>(numeration: &str, work: impl FnOnce(&mut Builder) -> T) -> T {
    let mut unheard = |_: &str| ControlFlow::Continue(());
    let mut budget = Budget::new(&|| Duration::ZERO, 1.0, 50 << 20, &mut unheard);
    work(&mut Builder::new(numeration.parse().unwrap(), &mut budget))
}

fn truth(builder: &mut Builder, text: &str) -> Result<[Automaton; 2], Error> {
    let query = Query::condition(text, 2, &[]).unwrap();
    let names = Names::of_query(builder, &query, 2, true, &[]);
    let Truth { holds, undefined } = builder.condition(&query.formula, &names)?;
    Ok([builder.on_tracks(&holds, vec![0, 1])?, builder.on_tracks(&undefined, vec![0, 1])?])
}

fn assert_agrees(numeration: &str, text: &str, numbers: &[i64]) {
    let [holds, undefined] = with_builder(numeration, |builder| truth(builder, text)).unwrap();
    let query = Query::condition(text, 2, &[]).unwrap();
    for (&a, &b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
        let (plain, tuple) = (query.holds(&[a, b], &[]), [a as u64, b as u64]);
        let found = (holds.contains(&tuple), undefined.contains(&tuple));
        assert_eq!(found, (plain == Ok(true), plain.is_err()), "{text} in {numeration} at {a} {b}");
    }
}

#[test]
fn conditions_hold_just_where_arithmetic_says() {
    let numbers = Vec::from_iter((0..45).chain([987, 1024, 1_000_000_007, 1_000_000_008]));
    let conditions = [
        "2a = 3b + 1",
        "a - 2b <= 5 and a != b",
        "4a + 6b > 31 or not a >= 3",
        "min(a, b + 2) = max(a - 7, 3)",
        "abs(a - b) < 3",
        "(a - 20) // 3 = b - 9",
        "(a - b) % 3 = 1",
        "a % (0 - 3) = b - 2",
        "largest = total - count",
        "has(a - 3) or has(0)",
        "count * a = 2b",
        "a // (count - 1) = 4",
        "b = 0 or not a // (count - 1) = 4",
        "a > 0 and b % count = 1",
    ];
    for numeration in NUMERATIONS {
        conditions.iter().for_each(|text| assert_agrees(numeration, text, &numbers));
    }
    for numeration in ["base:2", "base:4"] {
        assert_agrees(numeration, "xor(a, b, 5) < 4", &numbers);
        assert_agrees(numeration, "xor(a - 9, b) + 3 = 0", &numbers);
    }
}

#[test]
fn a_constant_may_be_as_large_as_a_pile() {
    let large = 10i64.pow(18);
    let numbers = [0, 1, 2, 3, large / 2, large - 1, large, large + 1, large + 2, large + 3, 4 * large];
    for numeration in NUMERATIONS {
        for text in ["a - b = 10^18", "a + b <= 10^18 + 1", "2a > 10^18"] {
            assert_agrees(numeration, text, &numbers);
        }
    }
}

#[test]
fn equal_sets_are_equal_automata() {
    for numeration in NUMERATIONS {
        let set = |text| with_builder(numeration, |builder| truth(builder, text)).unwrap();
        assert_eq!(set("a < b"), set("max(a + 1, b) = b"));
        assert_ne!(set("a < b"), set("a <= b"));
    }
}

#[test]
fn members_come_in_dictionary_order() {
    for numeration in NUMERATIONS {
        let members = with_builder(numeration, |builder| {
            let [set, _] = truth(builder, "(a + b) % 3 = 1 and b >= 2a").unwrap();
            builder.members(&set, 20).unwrap()
        });
        let pairs = (0..=20).flat_map(|a| (2 * a..=20).map(move |b| vec![a, b]));
        assert_eq!(
            Vec::from_iter(members),
            Vec::from_iter(pairs.filter(|pair| (pair[0] + pair[1]) % 3 == 1))
        );
    }
}

#[test]
fn what_is_too_large_or_not_linear_is_refused() {
    with_builder("base:2", |builder| {
        assert_eq!(builder.equal(&Sum::of(0..40), &Sum::number(3)), Err(Spent::Memory));
        assert_eq!(truth(builder, "a = 4000001 b"), Err(Error::Spent(Spent::Memory)));
        assert!(matches!(truth(builder, "a * b = 6"), Err(Error::OutOfReach(_))));
    });
    assert!(matches!(
        with_builder("base:3", |builder| truth(builder, "xor(a, b) = 1")),
        Err(Error::OutOfReach(_))
    ));
}

#[test]
fn numerations_have_names() {
    for name in NUMERATIONS {
        assert_eq!(name.parse::<Numeration>().unwrap().to_string(), name);
    }
    assert_eq!(" Base 2".parse(), Ok(Numeration::BINARY));
    assert!(["base:1", "recurrence:1,2", "roman", ""].iter().all(|name| name.parse::<Numeration>().is_err()));
}
