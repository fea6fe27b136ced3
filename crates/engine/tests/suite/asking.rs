//! Lists, counts and sums of every kind of table, against probing each position in turn.

use std::collections::BTreeSet;

use heapbase_core::domain::mix;
use heapbase_engine::{
    Bounds, Compressor, Domain, Filter, Game, Generator, Metric, Order, Outcome, Play, Position, Prover,
    QuotientFinder, Rules, Side, Table,
};
use heapbase_lookup::ErrorKind;
use heapbase_lookup::internal::Holding;

use crate::common::{bytes, game, table};

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: i64) -> i64 {
        self.0 += 1;
        (mix(self.0) % limit as u64) as i64
    }

    fn sometimes(&mut self, one_in: i64, limit: i64) -> Option<i64> {
        (self.below(one_in) == 0).then(|| self.below(limit))
    }
}

/// A formula's text, and its value for some piles.
type Formula<T> = (String, Box<dyn Fn(&[i64]) -> T>);

fn number(dice: &mut Dice, piles: usize, depth: u32) -> Formula<i64> {
    if depth == 0 {
        let (place, constant) = (dice.below(piles as i64) as usize, dice.below(9));
        return match dice.below(9) {
            0 => ("total".into(), Box::new(|piles| piles.iter().sum())),
            1 => ("count".into(), Box::new(|piles| piles.iter().filter(|&&pile| pile > 0).count() as i64)),
            2 => ("smallest".into(), Box::new(|piles| piles.iter().copied().min().unwrap_or(0))),
            3 | 4 => (constant.to_string(), Box::new(move |_| constant)),
            _ => (
                "abcdef"[place..=place].into(),
                Box::new(move |piles| piles.get(place).copied().unwrap_or(0)),
            ),
        };
    }
    let ((x, first), (y, second), by) =
        (number(dice, piles, depth - 1), number(dice, piles, 0), 2 + dice.below(2));
    let (text, apply): (String, fn(i64, i64, i64) -> i64) = match dice.below(10) {
        0 | 1 => (format!("({x} + {y})"), |x, y, _| x + y),
        2 | 3 => (format!("({x} - {by}*{y})"), |x, y, by| x - by * y),
        4 => (format!("max({x}, {y})"), |x, y, _| x.max(y)),
        5 => (format!("({x} % {by})"), |x, _, by| x.rem_euclid(by)),
        6 => (format!("({x} // {by})"), |x, _, by| x.div_euclid(by)),
        7 => (format!("xor({x}, {y})"), |x, y, _| x ^ y),
        8 => (format!("({x} * {y}^2)"), |x, y, _| x * y * y),
        _ => (format!("abs({x} - {y})"), |x, y, _| (x - y).abs()),
    };
    (text, Box::new(move |piles| apply(first(piles), second(piles), by)))
}

fn condition(dice: &mut Dice, piles: usize, depth: u32) -> Formula<bool> {
    if depth > 0 {
        let ((x, first), (y, second)) = (condition(dice, piles, 0), condition(dice, piles, depth - 1));
        return match dice.below(3) {
            0 => (format!("({x} or {y})"), Box::new(move |piles| first(piles) || second(piles))),
            1 => (format!("{x} and {y}"), Box::new(move |piles| first(piles) && second(piles))),
            _ => (format!("not ({y})"), Box::new(move |piles| !second(piles))),
        };
    }
    let depth = dice.below(2) as u32;
    let ((x, first), (y, second)) = (number(dice, piles, depth), number(dice, piles, 0));
    match dice.below(5) {
        0 => (format!("{x} = {y}"), Box::new(move |piles| first(piles) == second(piles))),
        1 => (format!("{x} > {y}"), Box::new(move |piles| first(piles) > second(piles))),
        2 => (format!("has({x})"), Box::new(move |piles| piles.contains(&first(piles)))),
        _ => (format!("{x} <= {y}"), Box::new(move |piles| first(piles) <= second(piles))),
    }
}

/// Every list of so many piles up to `height`, as it would be printed but for the sorting of heaps.
fn layouts(order: Order, piles: usize, height: i64) -> BTreeSet<Vec<i64>> {
    let lists = (0..piles).fold(vec![Vec::new()], |lists, _| {
        lists.iter().flat_map(|list| (0..=height).map(move |pile| [&list[..], &[pile]].concat())).collect()
    });
    let tidy = |mut list: Vec<i64>| {
        list.sort_by_key(|&pile| pile == 0 && !order.has_places());
        list.retain(|&pile| pile > 0 || order.keeps_zeros());
        list
    };
    lists.into_iter().map(tidy).collect()
}

fn images(order: Order, piles: &[i64]) -> Vec<Vec<i64>> {
    let mut mirrored = piles.to_vec();
    mirrored[..piles.iter().filter(|&&pile| pile > 0 || order.has_places()).count()].reverse();
    let turns = 0..if order == Order::Ring { piles.len() } else { 1 };
    turns.flat_map(|turn| [piles, &mirrored].map(|list| [&list[turn..], &list[..turn]].concat())).collect()
}

/// Asks `table` many questions within so many `piles` up to `height`.
fn compare(table: &Table, piles: usize, height: i64, questions: u64) {
    let order = table.info().order();
    let probed = |list: Vec<i64>| Some((table.probe_at(&Position::new(&list[..])).ok()?, list));
    let held = Vec::from_iter(layouts(order, piles, height).into_iter().filter_map(probed));
    let has_more_piles = table.answers_any_heaps() || table.info().bounds().piles() as usize > piles;
    let mut listed = 0;
    for seed in 0..questions {
        let dice = &mut Dice(seed << 20);
        let (max, ordered, classes) =
            (height - dice.below(height / 2 + 1), dice.below(3) == 0, dice.below(3) == 0);
        let (total, filled) = (dice.sometimes(5, 2 * height), dice.sometimes(4, piles as i64 + 1));
        let (distinct, outcome) =
            (dice.below(5) == 0, [None, Some(Outcome::Win), Some(Outcome::Loss)][seed as usize % 3]);
        let wanted =
            dice.sometimes(1, 4).filter(|&depth| depth < 3).map(|depth| condition(dice, piles, depth as u32));
        let (expression, term) = number(dice, piles, seed as u32 % 3);

        let mut filter = Filter::new().max(max as u64);
        filter = if has_more_piles { filter.condition(format!("count <= {piles}")) } else { filter };
        filter = wanted.iter().fold(filter, |filter, wanted| filter.condition(&wanted.0));
        filter = total.into_iter().fold(filter, |filter, total| filter.total(total as u64));
        filter = filled.into_iter().fold(filter, |filter, piles| filter.piles(piles as u32));
        filter = outcome.into_iter().fold(filter, Filter::outcome);
        filter = if distinct { filter.distinct() } else { filter };
        filter = if ordered { filter.ordered() } else { filter };
        filter = if classes { filter.classes() } else { filter };

        let falls = order == Order::Row || order.is_of_heaps() && !ordered;
        let allowed = held.iter().filter(|(value, list)| {
            let non_empty = Vec::from_iter(list.iter().filter(|&&pile| pile > 0));
            (!falls || list.is_sorted_by(|a, b| a >= b))
                && list.iter().all(|&pile| pile <= max)
                && total.is_none_or(|total| total == list.iter().sum::<i64>())
                && filled.is_none_or(|filled| filled as usize == non_empty.len())
                && (!distinct || BTreeSet::from_iter(&non_empty).len() == non_empty.len())
                && outcome.is_none_or(|outcome| outcome == value.outcome())
                && wanted.as_ref().is_none_or(|wanted| wanted.1(list))
        });
        let all = BTreeSet::from_iter(allowed.clone().map(|entry| &entry.1));
        let is_first =
            |list: &Vec<i64>| images(order, list).iter().all(|image| image >= list || !all.contains(image));
        let kept = allowed.filter(|entry| !classes || falls || is_first(&entry.1));
        let expected = Vec::from_iter(kept.map(|(value, list)| (list.clone(), *value)));

        let context = format!("{}: {filter:?}, {expression}", table.info());
        let found = table.select_at(filter.clone()).map(|entry| entry.expect(&context));
        let mut found = Vec::from_iter(found.map(|(position, value)| (position.piles().to_vec(), value)));
        found.sort_by(|first, second| first.0.cmp(&second.0));
        assert_eq!(found, expected, "{context}");
        assert_eq!(table.select(filter.clone()).count(), expected.len(), "{context}");
        assert_eq!(table.count(filter.clone()).expect(&context), expected.len() as u64, "{context}");
        let sum: i64 = expected.iter().map(|entry| term(&entry.0)).sum();
        assert_eq!(table.sum(filter, &expression).expect(&context), i128::from(sum), "{context}");
        listed += expected.len() as u64;
    }
    assert!(listed > questions, "{}: the questions have too few answers", table.info());
}

fn rules(text: &str) -> Rules {
    Rules::stored("own", text).unwrap()
}

fn generated(request: Generator) -> Table {
    Table::from_bytes(bytes(request)).unwrap()
}

fn proved(game: &dyn Game, piles: u32, numeration: &str) -> Table {
    Prover::new(game, piles).numeration(numeration).in_memory().run().unwrap().into_table().unwrap()
}

const RING: &str = "piles: ring\na, b -> a - j, b - k for j in 0..a for k in 0..b";
/// Its mirror images differ.
const LOPSIDED: &str = "piles: line\na -> a - k if index = 1 or k < 3";
const FIXED: &str = "piles: 3 heaps\na -> a - k";

#[test]
fn tables_with_a_domain_answer_as_their_probes_do() {
    let folder = tempfile::tempdir().unwrap();
    let plain = table("nim", (4, 7), Play::Misere, Metric::Margin);
    compare(&plain, 4, 7, 60);
    compare(&generated(Generator::over(&game("kayles"), Domain::up_to(12)).play(Play::Misere)), 4, 9, 40);
    compare(&generated(Generator::over(&game("chomp"), Domain::under(&[7, 5, 5, 2]))), 4, 7, 40);
    compare(&generated(Generator::new(&rules(RING), Bounds::new(4, 4))), 4, 4, 60);
    compare(&generated(Generator::over(&rules(LOPSIDED), Domain::up_to(11).piles(3))), 3, 7, 60);
    let waldo = game("waldo");
    let diagram = generated(Generator::new(&waldo, Bounds::new(4, 7)).metric(Metric::Outcome).compress(true));
    assert!(diagram.is_diagram());
    compare(&diagram, 4, 7, 90);
    assert_eq!(diagram.count(Filter::new().max(0)).unwrap(), 1);
    let file = folder.path().join("plain.hbt");
    std::fs::write(&file, plain.file_bytes()).unwrap();
    let packed = Compressor::new(&file).output(folder.path().join("packed.hbt")).run().unwrap();
    compare(&packed.open().unwrap(), 4, 7, 20);
}

#[test]
fn sums_of_heaps_and_searches_answer_as_their_probes_do() {
    let folder = tempfile::tempdir().unwrap();
    // The period is proved, so heaps past the table are answered too.
    compare(&table("subtract:1,2", (1, 8), Play::Normal, Metric::Grundy), 3, 11, 60);
    let kayles = game("kayles");
    compare(&QuotientFinder::new(&kayles).folder(&folder).run().unwrap().open().unwrap(), 4, 7, 60);
    let ends = rules("piles: row\na -> a - k if index = 1 or index = length");
    compare(&generated(Generator::reachable(&ends, &Position::new([5, 3, 3, 5]))), 4, 5, 60);
    compare(&generated(Generator::reachable(&rules(FIXED), &Position::new([7, 6, 4]))), 3, 7, 60);
}

#[test]
fn automata_answer_as_their_probes_do() {
    compare(&proved(&game("nim"), 3, "binary"), 3, 11, 60);
    compare(&proved(&game("wythoff"), 2, "fibonacci"), 2, 30, 40);
    compare(&proved(&rules(RING), 4, "binary"), 4, 5, 20);
    compare(&proved(&rules(LOPSIDED), 2, "binary"), 2, 14, 30);
    let fixed = rules(FIXED);
    let values =
        Prover::new(&fixed, 3).metric(Metric::Grundy).numeration("binary").in_memory().run().unwrap();
    compare(values.table().unwrap(), 3, 6, 30);
}

#[test]
fn an_automaton_counts_and_sums_what_could_never_be_visited() {
    let (wythoff, losses) =
        (proved(&game("wythoff"), 2, "fibonacci"), || Filter::new().outcome(Outcome::Loss));
    assert_eq!(wythoff.count(losses().max(10u64.pow(18))).unwrap(), 381_966_011_250_105_153);
    // The heaps of the n-th loss differ by n.
    let pairs = 381_966_011_250_105_152i128;
    assert_eq!(wythoff.sum(losses().condition("a <= 10^18"), "b - a").unwrap(), -pairs * (pairs + 1) / 2);
    let far = wythoff.select_at(losses().condition("b >= 10^18")).next().unwrap().unwrap().0;
    assert!(far.piles()[1] - 10i64.pow(18) < 2 && wythoff.probe_at(&far).unwrap().outcome() == Outcome::Loss);
    // A finite set needs no bound.
    assert_eq!(wythoff.count(losses().condition("a - b < 10")).unwrap(), 10);

    for (filter, reason) in [
        (losses(), "no end to these positions"),
        (losses().condition("prime(a)"), "no end to them"),
        (losses().condition("a * b > 5").max(10u64.pow(18)), "multiplies two unknowns"),
    ] {
        let error = wythoff.count(filter).unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains(reason), "{error}");
    }
    // 2 1 is the one loss that is allowed, and the arithmetic does not overflow on the way.
    let huge = losses().max(2).condition("gcd(a, b) * 10^18 * 10^18 > 0");
    assert_eq!(wythoff.sum(huge, "lcm(a, 3) * 10^18 * 10^18").unwrap(), 6 * 10i128.pow(36));
    assert_eq!(wythoff.sum(losses().max(9), "a // b").unwrap_err().kind(), ErrorKind::BadFilter);
}

#[test]
fn state_and_sides_are_listed() {
    let text =
        "state: passes = 1\nleft: a -> a - k if k < 3\nright: a -> a - 1\npass if passes > 0 then passes = 0";
    let passing = rules(text);
    let searched = generated(Generator::reachable_from_all(&passing, Bounds::new(1, 12).into()));
    let automaton = Prover::new(&passing, 1).in_memory().run().unwrap().into_table().unwrap();
    let listed = |table: &Table, filter: Filter| {
        BTreeSet::from_iter(
            table.select_at(filter.max(9).outcome(Outcome::Loss)).map(|entry| entry.unwrap().0),
        )
    };
    let spent = Filter::new().condition("passes <= 1");
    let all = listed(&searched, Filter::new());
    assert!(
        all.iter().any(|position| position.state_values() == [0] && position.turn() == Some(Side::Right))
    );
    assert_eq!(all, listed(&automaton, spent.clone()));
    assert_eq!(listed(&searched, Filter::new().condition("passes = 1")), listed(&automaton, Filter::new()));
    let right = spent.max(9).turn(Side::Right);
    assert_eq!(
        searched.sum(right.clone(), "a - 7 passes").unwrap(),
        automaton.sum(right, "a - 7 passes").unwrap()
    );
    assert_eq!(searched.select(Filter::new().max(9)).count(), 10);
    assert_eq!(
        automaton.count(Filter::new().max(9).condition("passes > 0")).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

/// A table holds all that is asked for just when a far larger table has no more of it.
#[test]
fn a_table_knows_whether_it_holds_all_that_is_asked_for() {
    let (nim, mut wholes) = (game("nim"), 0);
    let large = table("nim", (9, 9), Play::Misere, Metric::Outcome);
    for domain in [
        Domain::up_to(6),
        Domain::up_to(7).piles(3),
        Domain::under(&[6, 3, 2, 1, 1]),
        Bounds::new(3, 5).into(),
    ] {
        let small = generated(Generator::over(&nim, domain));
        for seed in 0..300 {
            let dice = &mut Dice(seed << 20);
            let mut filter = match dice.below(3) {
                0 => Filter::new().total(dice.below(10) as u64).max(dice.below(9) as u64),
                1 => Filter::new().piles(dice.below(5) as u32).max(dice.below(8) as u64),
                _ => Filter::new().condition(format!(
                    "total <= {} and a < {}",
                    dice.below(9),
                    1 + dice.below(8)
                )),
            };
            filter = if dice.below(3) == 0 { filter.distinct() } else { filter };
            let is_whole = small.count(filter.clone()).unwrap() == large.count(filter.clone()).unwrap();
            assert_eq!(
                small.fit(&filter).unwrap().holding == Holding::All,
                is_whole,
                "{}: {filter:?}",
                small.info()
            );
            wholes += u32::from(is_whole);
        }
    }
    assert!((300..1000).contains(&wholes), "{wholes}");
}
