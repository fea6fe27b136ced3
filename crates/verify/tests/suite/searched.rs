//! Tables from the search pass the check, and none with a planted error does.

use std::collections::BTreeMap;

use heapbase_core::game::complete;
use heapbase_core::{Outcome, Position, Value};
use heapbase_engine::{Generator, Metric, Rules, Table};
use heapbase_lookup::internal::kinds::reachable::Reachable;
use heapbase_lookup::internal::reachable::{Keys, payload};
use heapbase_lookup::internal::{Storage, seal_as};
use heapbase_verify::{Error, Proof};

/// 1 and 2 lead only to each other. 3 is a win, 4 a loss, and 5 leads to 4 and to 2.
const SWING: &str =
    "a -> 3 - a if a < 3\na -> 0 if a = 3\na -> 3 if a = 4\na -> a - k for k in {1, 3} if a = 5";
const PUT_OR_TAKE: &str = "a -> a - sqrt(a)^2\na -> a + sqrt(a)^2";

pub fn searched(text: &str, piles: &[i64], metric: Metric) -> Table {
    let (rules, folder) = (Rules::stored("test", text).unwrap(), tempfile::tempdir().unwrap());
    let made =
        Generator::reachable(&rules, &Position::new(piles)).metric(metric).folder(&folder).run().unwrap();
    Table::from_bytes(std::fs::read(made.path()).unwrap()).unwrap()
}

fn entries(table: &Table) -> BTreeMap<Position, Value> {
    let kind = table.kind::<Reachable>().unwrap();
    (0..kind.groups()).flat_map(|group| kind.positions_of(group).unwrap()).collect()
}

/// `table` with other values for some positions, or without them.
fn planted(table: &Table, changes: &[(Position, Option<Value>)]) -> Table {
    let (game, mut entries) = (table.game().unwrap(), entries(table));
    for (position, value) in changes {
        let position = complete(game, position).unwrap();
        let mut piles = position.piles().to_vec();
        game.order().make_canonical(&mut piles);
        let position = position.with_piles(piles);
        entries.remove(&position);
        entries.extend(value.map(|value| (position, value)));
    }
    let keys = Keys { order: game.order(), features: game.features() };
    let records = BTreeMap::from_iter(entries.iter().map(|(position, &value)| (keys.of(position), value)));
    let mut header = table.info().header().clone();
    header.layout.positions = records.len() as u64;
    let payload = payload(records.iter().map(|(key, &value)| (&key[..], value)));
    Table::from_bytes(seal_as(header, Storage::Reachable, &payload)).unwrap()
}

#[track_caller]
fn refutation(table: &Table) -> String {
    match Proof::new(table).run() {
        Err(Error::Refuted(reason)) => reason,
        other => panic!("{}: {other:?}", table.info()),
    }
}

fn heap(size: i64, value: Value) -> (Position, Option<Value>) {
    (Position::new([size]), Some(value))
}

#[test]
fn every_wrong_value_is_caught() {
    use Metric::{Grundy, Lead, Margin, Remoteness};
    let pebbles = "state: mine = 0, yours = 0\na -> a - k for k in 1..3 then mine = yours, yours = (mine + k) % 2\n\
                   won: total = 0 and mine = 1\nlost: total = 0";
    let games: [(&str, &[i64], &[Metric]); 8] = [
        ("play: misere\na -> a - k", &[4, 3, 2], &[Grundy, Margin, Remoteness, Metric::Outcome]),
        ("state: limit = total - 1\na -> a - k if k <= limit then limit = 2k", &[9], &[Grundy, Margin]),
        ("left: a -> a - k for k in {1, 3}\nright: each a -> a - 2", &[5, 4], &[Metric::Outcome, Margin]),
        ("piles: row\nplay: score\na -> 0 if index = 1 or index = length", &[3, 9, 1, 2, 2], &[Lead]),
        (pebbles, &[9], &[Grundy, Remoteness]),
        ("a -> a - 2k, a - k", &[7], &[Grundy, Metric::Outcome]),
        ("a -> a / k for k in {1000, 10^7}", &[i64::MAX], &[Grundy, Margin]),
        ("a -> a - k for k in {1, 4}\na -> a + 1 if a < 12", &[9], &[Metric::Outcome, Remoteness]),
    ];
    for (table, metric) in games.iter().flat_map(|&(text, piles, metrics)| {
        metrics.iter().map(move |&metric| (searched(text, piles, metric), metric))
    }) {
        assert_eq!(Proof::new(&table).run().unwrap(), table.info().positions());
        for (position, value) in entries(&table) {
            let (outcome, amount) = (value.outcome(), value.raw_amount());
            let others =
                [Outcome::Win, Outcome::Loss, Outcome::Draw].into_iter().filter(|&other| other != outcome);
            let wrong: Vec<Value> = match metric {
                Lead => vec![Value::of_lead(amount + 1), Value::of_lead(amount - 1)],
                Metric::Outcome => others.map(|other| Value::within(other, amount)).collect(),
                _ => others
                    .map(|other| Value::wide(other, metric, amount))
                    .chain([Value::wide(outcome, metric, amount ^ 1)])
                    .collect(),
            };
            for wrong in wrong.into_iter().filter(|&wrong| wrong != value) {
                refutation(&planted(&table, &[(position.clone(), Some(wrong))]));
            }
        }
    }
}

#[test]
fn a_cycle_does_not_bear_itself_out() {
    let table = searched(SWING, &[2], Metric::Outcome);
    assert_eq!(table.probe(&[2]).unwrap().outcome(), Outcome::Draw);
    let decided = |win, loss| {
        planted(
            &table,
            &[heap(1, Value::within(Outcome::Win, win)), heap(2, Value::within(Outcome::Loss, loss))],
        )
    };
    assert!(refutation(&decided(0, 0)).contains("in a circle"));
    assert!(refutation(&decided(1, 2)).contains("no winning move leads nearer"));
    assert!(refutation(&decided(2, 1)).contains("not every move leads nearer"));

    // The search gives no Grundy values of such a game.
    let mut header = table.info().header().clone();
    header.encoding.metric = Metric::Grundy;
    let table = Table::from_bytes(seal_as(header, Storage::Reachable, table.payload().unwrap())).unwrap();
    let values = [
        heap(1, Value::new(Outcome::Win, Metric::Grundy, 1)),
        heap(2, Value::new(Outcome::Loss, Metric::Grundy, 0)),
    ];
    assert!(refutation(&planted(&table, &values)).contains("in a circle"));
}

#[test]
fn only_a_win_may_lack_a_child() {
    let without =
        |metric, start, size| planted(&searched(SWING, &[start], metric), &[(Position::new([size]), None)]);
    assert!(
        refutation(&without(Metric::Outcome, 4, 3))
            .contains("position 4 is stored as \"loss\", but the table lacks its child 3")
    );
    assert!(
        refutation(&without(Metric::Outcome, 2, 1))
            .contains("position 2 is stored as \"draw\", but the table lacks")
    );
    assert!(refutation(&without(Metric::Remoteness, 2, 1)).contains("lacks"));
    assert!(refutation(&without(Metric::Outcome, 3, 0)).contains("lacks"));
    let table = planted(
        &searched(SWING, &[5], Metric::Remoteness),
        &[1, 2].map(|size| (Position::new([size]), None)),
    );
    assert_eq!(
        Proof::new(&table).cover_with(|_, _| std::ops::ControlFlow::Continue(())).unwrap().open_wins,
        1
    );
    let table = planted(&searched("a -> a - k", &[3], Metric::Grundy), &[(Position::new([2]), None)]);
    assert!(refutation(&table).contains("lacks its child 2"));
}

#[test]
fn tables_of_endless_games_pass() {
    for (start, metric) in [2, 5, 11, 92, 101]
        .into_iter()
        .flat_map(|start| [(start, Metric::Outcome), (start, Metric::Remoteness)])
    {
        Proof::new(&searched(PUT_OR_TAKE, &[start], metric)).run().unwrap();
    }
}

#[test]
fn a_sample_spans_the_table() {
    let table = searched("a -> a - k for k in {1, 3, 4}", &[500], Metric::Grundy);
    assert_eq!(Proof::new(&table).sample(20).run().unwrap(), 20);
    let wrong = Value::new(Outcome::Win, Metric::Grundy, 9);
    for size in [0, 500] {
        assert!(Proof::new(&planted(&table, &[heap(size, wrong)])).sample(20).run().is_err());
    }
    let table = planted(&table, &[heap(250, wrong)]);
    let caught = Vec::from_iter((0..30).map(|seed| Proof::new(&table).sample(50).seed(seed).run().is_err()));
    assert!(caught.contains(&true) && caught.contains(&false));
}
