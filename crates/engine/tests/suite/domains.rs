//! Tables under a position, up to a total, and of lines, against minimax on the game's own moves.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use crate::common::{METRICS, PLAYS, bytes, game, seeded, small};
use heapbase_core::Rules;
use heapbase_engine::internal::{KernelChoice, Tuning};
use heapbase_engine::{
    Bounds, Domain, Error, Event, Filter, Game, Generator, Metric, Order, Outcome, Play, Sink, Table,
};
use proptest::prelude::*;
use proptest::sample::select;

/// Takes one counter, or breaks a heap of up to 9 into three; 4 and 5 are stuck.
#[derive(Clone, Copy)]
struct Shatter;

impl Game for Shatter {
    fn name(&self) -> &str {
        "shatter"
    }

    fn order(&self) -> Order {
        Order::Heaps
    }

    fn splits(&self) -> bool {
        true
    }

    fn heapwise(&self) -> bool {
        true
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        for (i, &heap) in position.iter().enumerate().filter(|(_, heap)| !(4..=5).contains(*heap)) {
            let with =
                |parts: &[u32]| [&position[..i], &parts[..1], &position[i + 1..], &parts[1..]].concat();
            sink(&with(&[heap - 1]));
            (1..heap.saturating_sub(1))
                .filter(|_| heap <= 9)
                .for_each(|part| sink(&with(&[1, part, heap - part - 1])));
        }
    }
}

fn named(name: &str) -> Box<dyn Game> {
    match name {
        "shatter" => Box::new(Shatter),
        _ if name.contains("->") => Box::new(Rules::parse("own", name).unwrap()),
        _ => Box::new(game(name)),
    }
}

const SHARING: &str = "a -> a - 1\na, b -> a - k, b + k if b + k < a";
const STAIRS: &str = "piles: line\na, b -> a - k, b + k\na -> a - 1 if index = length";
const RING: &str = "piles: ring\na, b -> a - k, b - 1";

fn children(game: &dyn Game, position: &[u32]) -> BTreeSet<Vec<u32>> {
    let mut children = BTreeSet::new();
    game.moves(position, &mut |child| _ = children.insert(tidy(game, child)));
    children
}

fn tidy(game: &dyn Game, piles: &[u32]) -> Vec<u32> {
    let mut piles = piles.to_vec();
    if !game.order().has_places() {
        piles.retain(|&pile| pile > 0);
        piles.sort_unstable_by(|a, b| b.cmp(a));
    }
    piles
}

/// Derives each value in the table's order, so that a child that comes late or not at all fails too.
fn assert_solved(game: &dyn Game, table: &Table) {
    let (info, mut known) = (table.info(), HashMap::<Vec<u32>, (bool, u64)>::new());
    let total = |piles: &[u32]| u64::from(piles.iter().sum::<u32>());
    for entry in table {
        let (position, value) = entry.unwrap();
        let moves: Vec<_> =
            children(game, &position).iter().map(|child| (total(child), known[child])).collect();
        let (all, lost) = (moves.iter().map(|made| made.1.1), moves.iter().filter(|made| !made.1.0));
        let win = if moves.is_empty() { info.play() == Play::Misere } else { lost.clone().count() > 0 };
        let amount = match info.metric() {
            Metric::Margin => {
                lost.map(|(left, (_, margin))| total(&position) - left + margin).max().or(all.min())
            }
            Metric::Remoteness => lost.map(|made| made.1.1).min().or(all.max()).map(|moves| moves + 1),
            Metric::Grundy if moves.is_empty() => Some(win.into()),
            Metric::Grundy => (0..).find(|&value| all.clone().all(|other| other != value)),
            _ => None,
        };
        let expected = (win, amount.unwrap_or(0));
        assert_eq!(
            (value.outcome() == Outcome::Win, value.amount().unwrap_or(0)),
            expected,
            "{position:?} in {info}"
        );
        known.insert(position, expected);
    }
    assert_eq!(known.len() as u64, info.positions());
}

fn requests() -> impl Strategy<Value = (&'static str, Domain)> {
    let total = || (2..19u32).prop_map(Domain::up_to);
    let low = (2..24u32, 1..9u32).prop_map(|(total, height)| Domain::up_to(total).height(height));
    let few = || (2..24u32, 2..5u32).prop_map(|(total, piles)| Domain::up_to(total).piles(piles));
    let under = prop::collection::vec(0..9u32, 1..5).prop_map(|mut caps| {
        caps.sort_unstable_by(|a, b| b.cmp(a));
        Domain::under(&caps)
    });
    let shrinking = select(&["nim", "waldo", "chomp", "moore:2", "subtract:2,3"][..]);
    let splitting = select(&["kayles", "officers", "grundy", "lasker", "octal:4.07", "shatter", SHARING][..]);
    prop_oneof![
        2 => (shrinking, prop_oneof![total(), few(), under]),
        4 => (splitting, prop_oneof![total(), low]),
        1 => (select(&[SHARING, STAIRS, RING][..]), few()),
        1 => (Just(RING), prop::collection::vec(0..6u32, 2..5).prop_map(|caps| Domain::under(&caps))),
    ]
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn every_domain_agrees_with_minimax(
        (name, domain) in requests(),
        play in select(&PLAYS[..]),
        metric in select(&METRICS[..]),
        (grain, stage, threads) in (1..16u64, 40..1500u64, 1..4usize),
    ) {
        let game = named(name);
        let request = Generator::over(&game, domain).play(play).metric(metric).threads(threads);
        let tuning = Tuning { grain: Some(grain), ..small(stage) };
        let file = bytes(request.clone().tuning(tuning));
        let general = Tuning { kernel: Some(KernelChoice::General), ..tuning };
        prop_assert!(file == bytes(request.tuning(general)));
        assert_solved(&game, &Table::from_bytes(file).unwrap());
    }

    #[test]
    fn moves_are_listed_in_the_order_typed(
        name in select(&["kayles", "lasker", "shatter", SHARING, STAIRS][..]),
        typed in prop::collection::vec(0..6u32, 3),
    ) {
        let domain = Domain::up_to(15);
        let request = |game| bytes(Generator::over(game, if name == STAIRS { domain.piles(3) } else { domain }));
        let (game, own) = (named(name), named(name));
        let table = Table::from_bytes(request(&game)).unwrap().with_game(own).unwrap();
        let moves = table.moves(&typed).unwrap();
        let listed: BTreeSet<_> = moves.iter().map(|made| tidy(&game, made.to())).collect();
        prop_assert_eq!(listed, children(&game, &tidy(&game, &typed)));
        for made in moves.iter().filter(|_| game.heapwise()) {
            let (kept, parts) = made.to().split_at(3);
            let changed: Vec<u32> = kept.iter().zip(&typed).filter(|(now, was)| now != was).map(|pair| *pair.0).collect();
            prop_assert!(changed.len() == 1 && [&changed, parts, &[1][..parts.len().min(1)]].concat().is_sorted_by(|a, b| a >= b));
        }
        prop_assert_eq!(table.best_move(&typed).unwrap(), moves.first().cloned());
    }
}

/// Lasker's heap 4k + 3 has the value 4k + 4, so these sets take more than a word.
#[test]
fn large_grundy_values_survive_a_resumed_run() {
    let (lasker, folder) = (game("lasker"), tempfile::tempdir().unwrap());
    let request = Generator::over(&lasker, Domain::up_to(63)).metric(Metric::Grundy).folder(&folder);
    let late = |event: Event| match event {
        Event::Progress { solved: 10_000_000.., .. } => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let tuning = Tuning { stage: Some(500_000), ..Tuning::default() };
    assert!(matches!(request.clone().tuning(tuning).run_with(late), Err(Error::Interrupted)));
    let table = request.run().unwrap().open().unwrap();
    let single = |heap: u32| [heap - 1, heap, heap, heap + 1][heap as usize % 4];
    for entry in table.select(Filter::new().total(63).distinct()) {
        let (heaps, value) = entry.unwrap();
        assert_eq!(
            value.grundy(),
            Some(heaps.iter().fold(0, |sum, &heap| sum ^ single(heap)).into()),
            "{heaps:?}"
        );
    }
    assert_eq!(table.probe(&[63]).unwrap().grundy(), Some(64));
}

/// From an independent solver.
#[test]
fn misere_kayles_by_total() {
    let file = bytes(Generator::over(&game("kayles"), Domain::up_to(12)).play(Play::Misere));
    let table = Table::from_bytes(file).unwrap();
    let losses =
        (0..=12).map(|total| table.select(Filter::new().outcome(Outcome::Loss).total(total)).count());
    assert_eq!(losses.collect::<Vec<_>>(), [0, 1, 0, 1, 2, 1, 5, 1, 6, 10, 8, 13, 18]);
}

#[test]
fn a_table_that_cannot_hold_the_moves_gets_the_flags_that_would() {
    for (name, domain, flags) in [
        ("kayles", Bounds::new(3, 10).into(), "give --total 30"),
        ("kayles", Domain::under(&[10, 5]), "give --total 15"),
        ("kayles", Domain::up_to(20).piles(3), "give --total 20"),
        ("grundy", Bounds::new(1, 9).into(), "give --total 9"),
        (STAIRS, Bounds::new(3, 4).into(), "give --total 12 --piles 3"),
    ] {
        let (game, folder) = (named(name), tempfile::tempdir().unwrap());
        let error = Generator::over(&game, domain).play(Play::Misere).folder(&folder).run().unwrap_err();
        assert!(matches!(error, Error::Invalid { .. }) && error.to_string().ends_with(flags), "{error}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_game_that_might_not_end_is_refused() {
    for (rules, domain, fault) in [
        ("a, b -> a + b", Domain::up_to(6), "line 1: a move merges heaps, which only a search can take"),
        (
            "a -> a - 1\na -> a - 1, 2",
            Domain::up_to(6),
            "line 2: a move raises the total; one such move is from 1 to 2",
        ),
        (
            "piles: line\na, b -> b, a",
            Domain::up_to(3).piles(2),
            "lower that place; one such move is from 0 1 to 1 0",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let error = Generator::over(&named(rules), domain).folder(&folder).run().unwrap_err();
        assert!(matches!(error, Error::BrokenRules { .. }) && error.to_string().contains(fault), "{error}");
    }
}
