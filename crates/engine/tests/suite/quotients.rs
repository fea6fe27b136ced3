//! Misère quotients and the genus, against published figures, dense tables and plain search.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use heapbase_core::game::steps;
use heapbase_engine::internal::Machine;
use heapbase_engine::{
    Domain, Error, Filter, Game, Generator, Metric, Order, Outcome, Play, Position, QuotientFinder,
    QuotientStop, Rules, Sink, Table, genus, genus_with,
};
use heapbase_lookup::ErrorKind;
use heapbase_lookup::internal::Values;
use heapbase_solver::Resources;
use heapbase_solver::quotient::{Found, attempt, find};
use proptest::prelude::*;

use crate::common::{bytes, game, seeded};

fn quotient(game: &dyn Game, to_heap: Option<u32>) -> Found {
    find(game, to_heap, None, &Machine::resources(Some(1)), &mut |_| ControlFlow::Continue(())).unwrap()
}

fn dense(game: &dyn Game, total: u32, (play, metric): (Play, Metric)) -> Table {
    Table::from_bytes(bytes(Generator::over(game, Domain::up_to(total)).play(play).metric(metric).threads(1)))
        .unwrap()
}

/// Compares every position of up to `total` counters that the quotient covers.
fn assert_agrees_with_a_dense_table(game: &dyn Game, found: &Found, total: u32) {
    let last = found.quotient().figures().to_heap.unwrap_or(u32::MAX);
    for entry in dense(game, total, (Play::Misere, Metric::Outcome)).iter() {
        let (position, value) = entry.unwrap();
        let expected = position.iter().all(|&heap| heap <= last).then_some(value.outcome());
        assert_eq!(found.table.probe(&position).ok().map(|value| value.outcome()), expected, "{position:?}");
    }
}

/// The figures are those of Siegel's MisereSolver.
#[test]
fn the_known_quotients_have_their_order_losses_and_period() {
    for (name, to_heap, order, losses, period) in [
        ("kayles", None, 40, 9, Some((12, 71))),
        ("octal:0.123", None, 20, 5, Some((5, 5))),
        ("octal:0.75", None, 8, 2, Some((2, 8))),
        ("octal:0.15", None, 42, 12, Some((10, 66))),
        ("octal:0.644", None, 172, 7, Some((442, 3256))),
        ("dawsons-kayles", Some(33), 638, 109, None),
        ("octal:0.26", Some(40), 180, 45, None),
        ("octal:4.7", Some(30), 322, 80, None),
        ("nim", Some(64), 130, 2, None),
        // Here the first attempt, with the stand-ins of heap 16, passes a cap.
        ("octal:0.362", Some(17), 3886, 473, None),
    ] {
        let figures = quotient(&game(name), to_heap).quotient().figures();
        assert_eq!(
            (figures.order, figures.p_positions, figures.to_heap, figures.period.zip(figures.preperiod)),
            (order, losses, to_heap, period),
            "{name}"
        );
    }
    for (heap, order) in [(13, 12), (14, 24), (24, 24), (25, 144), (27, 176), (30, 360), (31, 520), (32, 552)]
    {
        assert_eq!(quotient(&game("dawsons-kayles"), Some(heap)).quotient().figures().order, order, "{heap}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn random_octal_games_agree_with_dense_tables(splits: bool, digits in 0..0o10000) {
        let game = game(&format!("octal:{}.{digits:04o}", if splits { 4 } else { 0 }));
        // The little memory soon ends the games whose quotients grow.
        let resources = Resources { memory: Some(2 << 20), ..Machine::resources(Some(1)) };
        let found = find(&game, Some(19), None, &resources, &mut |_| ControlFlow::Continue(())).unwrap();
        assert_agrees_with_a_dense_table(&game, &found, 19);
    }
}

#[test]
fn other_games_of_single_heaps_agree_with_dense_tables() {
    for (name, to_heap) in
        [("grundy", 16), ("lasker", 9), ("subtract:2,5-7", 99), ("subtract:squares", 99), ("kayles", 99)]
    {
        assert_agrees_with_a_dense_table(&game(name), &quotient(&game(name), Some(to_heap)), 24);
    }
    for text in [
        "a -> a - 1\na -> x, y, a - 2 - x - y for x in 1..a, y in 1..a",
        "a -> a - k if 2k <= a",
        "a -> a - 1 if a > 99",
    ] {
        let rules = Rules::parse("own", text).unwrap();
        assert_agrees_with_a_dense_table(&rules, &quotient(&rules, Some(11)), 18);
    }
    let bowling = Rules::parse("bowling", "a -> x, a - k - x for k in 1..2, x in 0..a").unwrap();
    assert_eq!(quotient(&bowling, None).quotient().text(), quotient(&game("kayles"), None).quotient().text());
}

#[test]
fn a_game_of_another_shape_is_refused_with_the_reason() {
    let refusal = |game: &dyn Game| match QuotientFinder::new(game).run() {
        Err(Error::Invalid { reason, .. }) => reason,
        other => panic!("{other:?}"),
    };
    assert!(refusal(&game("wythoff")).contains("more than one heap"));
    assert!(refusal(&game("chomp")).contains("any order"));
    for (file, reason) in [
        (include_str!("../../../../games/sides.game"), "different moves"),
        (include_str!("../../../../games/fibonacci-nim.game"), "have state"),
        ("a -> a - 1\na -> a + 1 if a == 7", "from 7 to 8"),
    ] {
        let said = refusal(&Rules::parse("own", file).unwrap());
        assert!(said.contains(reason), "{said}");
    }
}

#[test]
fn work_that_is_stopped_keeps_what_is_proved() {
    let (dawson, folder) = (game("dawsons-kayles"), tempfile::tempdir().unwrap());
    let request = QuotientFinder::new(&dawson).folder(&folder).to_heap(34).seconds(1e6);
    let stopped = [
        (request.run_with(|_| ControlFlow::Break(())), QuotientStop::Interrupted),
        (request.clone().seconds(0.0).run(), QuotientStop::Time),
        (request.clone().memory(1 << 20).run(), QuotientStop::Memory),
    ];
    for (stored, stop) in stopped {
        let stored = stored.unwrap();
        let last = stored.to_heap().unwrap();
        let (table, whole) = (stored.open().unwrap(), quotient(&dawson, Some(last)).table);
        assert!(stored.stop() == stop && last < 34 && table.file_bytes() == whole.file_bytes(), "{stored:?}");
        assert_eq!(table.probe(&[1, last + 1]).unwrap_err().kind(), ErrorKind::OutsideTable);
    }
    let capped =
        attempt(&dawson, 99, 1e6, &Machine::resources(Some(1)), &mut |_| ControlFlow::Continue(())).unwrap();
    assert_eq!((capped.stop, capped.quotient().figures().to_heap), (QuotientStop::Growth, Some(33)));
}

#[test]
fn a_lesser_quotient_never_replaces_a_greater() {
    let (dawson, folder) = (game("dawsons-kayles"), tempfile::tempdir().unwrap());
    let request = QuotientFinder::new(&dawson).folder(&folder);
    let greater = request.clone().to_heap(20).run().unwrap();
    assert_ne!(request.clone().to_heap(10).run().unwrap().path(), greater.path());
    assert!(matches!(request.to_heap(10).output(greater.path()).run(), Err(Error::Occupied { .. })));
    assert!(greater.open().unwrap().holds(&[20, 20]));
}

#[test]
fn winning_moves_are_those_that_trial_finds() {
    for name in ["kayles", "octal:0.123", "subtract:1,3-4", "grundy", "lasker", "nim"] {
        let (game, is_periodic) = (game(name), !["grundy", "lasker", "nim"].contains(&name));
        let table = quotient(&game, (!is_periodic).then_some(10)).table;
        for heap in if is_periodic { 0..230 } else { 0..11 } {
            let position = Position::new([heap * 7 % 11, heap, 0, heap % 5, heap % 5]);
            let mut expected = steps(&game, &position, usize::MAX / 2).unwrap().unwrap();
            expected.retain(|step| table.probe_at(&step.to).unwrap().outcome() == Outcome::Loss);
            let winning = |most| table.winning(&game, &position, most).unwrap().unwrap();
            let ((all, is_whole), (best, has_no_more)) = (winning(1000), winning(2));
            assert_eq!(
                (BTreeSet::from_iter(&all), is_whole),
                (BTreeSet::from_iter(&expected), true),
                "{name} {position}"
            );
            assert_eq!(
                (&best[..], has_no_more),
                (&all[..all.len().min(2)], all.len() <= 2),
                "{name} {position}"
            );
        }
    }
}

#[test]
fn a_period_answers_heaps_of_every_size() {
    let table = quotient(&game("kayles"), None).table;
    let losses = (1..300).filter(|&heap| table.probe(&[heap]).unwrap().outcome() == Outcome::Loss);
    assert_eq!(Vec::from_iter(losses), [1, 4, 9, 12, 20]);
    for heap in i64::MAX - 12..=i64::MAX {
        let (position, like) = (Position::new([heap, 77, heap - 2]), (heap % 12 + 120) as u32);
        let outcome = table.probe_at(&position).unwrap().outcome();
        assert_eq!(outcome, table.probe(&[like, 77, like - 2]).unwrap().outcome());
        let winning = table.winning_at(&position).unwrap();
        assert_eq!(winning.is_empty(), outcome == Outcome::Loss);
        for made in winning {
            assert!(made.take() <= 2 && table.probe_at(made.to()).unwrap().outcome() == Outcome::Loss);
        }
    }
}

#[test]
fn a_selection_has_the_positions_of_a_dense_table() {
    let dawson = game("dawsons-kayles");
    let (table, whole) =
        (quotient(&dawson, Some(7)).table, dense(&dawson, 28, (Play::Misere, Metric::Outcome)));
    let shapes =
        [Filter::new(), Filter::new().piles(3), Filter::new().distinct(), Filter::new().piles(3).distinct()];
    let by_total = shapes.iter().flat_map(|shape| [0, 1, 6, 15].map(|total| shape.clone().total(total)));
    for filter in by_total.chain(shapes[1..].iter().cloned()) {
        let selected = |table: &Table| {
            let found = table.select(filter.clone()).map(|entry| entry.unwrap());
            let mut found =
                Vec::from_iter(found.map(|(position, value)| (position, value.outcome() == Outcome::Loss)));
            found.retain(|(position, _)| position.iter().all(|&heap| heap <= 7));
            found.sort();
            found
        };
        assert_eq!(selected(&table), selected(&whole), "{filter:?}");
    }
}

/// Take 1, or this many, from one heap.
struct Take(u32);

impl Game for Take {
    fn name(&self) -> &str {
        "take"
    }

    fn order(&self) -> Order {
        Order::Heaps
    }

    fn heapwise(&self) -> bool {
        true
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        game(&format!("subtract:1,{}", self.0)).moves(position, sink);
    }
}

#[test]
fn the_quotient_of_a_program_takes_just_that_program() {
    let table = || quotient(&Take(4), Some(30)).table;
    assert_eq!(table().with_game(Take(4)).unwrap().moves(&[30]).unwrap().len(), 2);
    assert_eq!(table().with_game(Take(6)).unwrap_err().kind(), ErrorKind::WrongGame);
}

/// The values of Kayles are those that CGSuite gives.
#[test]
fn the_genus_of_single_heaps() {
    let of = |name: &str, heap: i64| genus(&game(name), &Position::new([heap])).unwrap().to_string();
    let kayles = Vec::from_iter((1..=12).map(|heap| of("kayles", heap)));
    assert_eq!(kayles.join(" "), "1^031 2^20 3^31 1^031 4^146 3^31 2^20 1^13 4^046 2^20 6^46 4^046");
    assert_eq!([of("nim", 0), of("nim", 10), of("subtract:1", 100_001)], ["0^120", "10^(10)8", "1^031"]);
}

/// A heap of 2 in Kayles is a Nim heap of 2.
#[test]
fn the_genus_has_the_values_of_dense_tables() {
    let kayles = game("kayles");
    let [normal, misere] =
        [Play::Normal, Play::Misere].map(|play| dense(&kayles, 25, (play, Metric::Grundy)));
    for entry in dense(&kayles, 13, (Play::Normal, Metric::Outcome)).iter() {
        let (mut position, _) = entry.unwrap();
        let genus = genus(&kayles, &position[..].into()).unwrap();
        assert_eq!(Some(genus.grundy().into()), normal.probe(&position).unwrap().grundy());
        let (tail, pair) = genus.exponents().split_at(genus.exponents().len() - 2);
        for &exponent in tail.iter().chain(pair.iter().cycle()).take(7) {
            assert_eq!(Some(exponent.into()), misere.probe(&position).unwrap().grundy(), "{position:?}");
            position.push(2);
        }
    }
}

#[test]
fn the_genus_needs_an_impartial_game_that_ends() {
    let of = |text: &str| genus(&Rules::parse("own", text).unwrap(), &Position::new([8]));
    assert_eq!(of(include_str!("../../../../games/fibonacci-nim.game")).unwrap().grundy(), 0);
    for (text, reason) in [
        (include_str!("../../../../games/sides.game"), "different moves"),
        ("a -> a - 1\na -> a + 1 if a == 7", "come back"),
    ] {
        assert!(of(text).unwrap_err().to_string().contains(reason), "{text}");
    }
    let late = genus_with(&game("kayles"), &Position::new([200]), Some(0.0), |_| ControlFlow::Continue(()));
    assert!(matches!(late, Err(Error::Unknown { .. })));
}
