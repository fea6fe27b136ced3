//! Single heaps, and the sums that their tables answer.

use std::collections::HashSet;
use std::ops::ControlFlow;

use crate::common::{bytes, game, request, seeded};
use heapbase_engine::internal::{Tuning, Vectors};
use heapbase_engine::{Error, Event, Game, Generator, Metric, Order, Play, Sink, Table};
use proptest::prelude::*;

fn single(game: &dyn Game, height: u32) -> Generator<'_> {
    request(game, (1, height), Play::Normal, Metric::Grundy)
}

fn table(name: &str, height: u32) -> Table {
    Table::from_bytes(bytes(single(&game(name), height))).unwrap()
}

fn values(table: &Table) -> Vec<u64> {
    (0..=table.info().bounds().height()).map(|heap| table.probe(&[heap]).unwrap().grundy().unwrap()).collect()
}

/// The naive twin: every move, and the least value that none leaves.
fn by_definition(game: &dyn Game, height: u32) -> Vec<u64> {
    let mut values = vec![0];
    for heap in 1..=height {
        let mut seen = vec![false; 2 * height as usize + 4];
        game.moves(&[heap], &mut |child| {
            seen[child.iter().fold(0, |sum, &part| sum ^ values[part as usize]) as usize] = true;
        });
        values.push(seen.iter().position(|&seen| !seen).unwrap() as u64);
    }
    values
}

fn agrees(name: &str, height: u32) {
    let (game, expected) = (game(name), by_definition(&game(name), height));
    for vectors in Vectors::available() {
        let tuning = Tuning { vectors: Some(vectors), ..Tuning::default() };
        let table = Table::from_bytes(bytes(single(&game, height).tuning(tuning))).unwrap();
        assert!(values(&table) == expected, "{name} on the {vectors} path");
    }
}

#[test]
fn named_games_agree_with_the_definition() {
    // 0.106 has a sparse space only with the heap's parity, and 0.166 takes amounts of both parities.
    let octal = ["kayles", "dawsons-chess", "officers", "treblecross", "octal:0.106", "octal:0.166"];
    let others =
        ["grundy", "lasker", "nim", "subtract:primes", "subtract:squares", "subtract:2,9-20,700-800"];
    octal.iter().chain(&others).for_each(|name| agrees(name, 2500));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_octal_game_agrees_with_the_definition(code in "[04]\\.[0-7]{1,5}|0\\.[0-3]{9,14}") {
        agrees(&format!("octal:{code}"), 900);
    }

    #[test]
    fn any_subtraction_game_agrees_with_the_definition(runs in prop::collection::vec((1..90u32, 0..12u32), 1..5)) {
        let runs: Vec<String> = runs.iter().map(|(low, more)| format!("{low}-{}", low + more)).collect();
        agrees(&format!("subtract:{}", runs.join(",")), 500);
    }
}

/// Split a heap in three, or else in a way that breaks the contract.
struct Thirds {
    spare: u32,
}

impl Game for Thirds {
    fn name(&self) -> &str {
        "thirds"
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
        for (i, &heap) in position.iter().enumerate() {
            for (a, b) in (1..heap).flat_map(|a| (1..=a.min(heap - a - 1)).map(move |b| (a, b))) {
                sink(&[&position[..i], &[heap - a - b + self.spare], &position[i + 1..], &[a, b]].concat());
            }
        }
    }
}

#[test]
fn a_game_without_a_description_is_asked_for_its_moves() {
    let thirds = Thirds { spare: 0 };
    let table = Table::from_bytes(bytes(single(&thirds, 60))).unwrap();
    let expected = by_definition(&thirds, 60);
    assert_eq!(values(&table), expected);
    let table = table.with_game(thirds).unwrap();
    assert_eq!(table.probe(&[60, 7, 31]).unwrap().grundy(), Some(expected[60] ^ expected[7] ^ expected[31]));

    let folder = tempfile::tempdir().unwrap();
    let broken = single(&Thirds { spare: 1 }, 60).folder(&folder).run();
    assert!(matches!(broken, Err(Error::BrokenRules { .. })), "{broken:?}");
}

#[test]
fn a_run_resumes_to_the_same_bytes_on_any_threads() {
    for name in ["officers", "kayles", "subtract:primes", "subtract:3-40"] {
        let (game, folder) = (game(name), tempfile::tempdir().unwrap());
        let broken =
            single(&game, 6000).folder(&folder).tuning(Tuning { stage: Some(333), ..Tuning::default() });
        for (threads, enough) in [(1, 1), (3, 1500), (2, 4000)] {
            let stopped = broken.clone().threads(threads).run_with(|event| match event {
                Event::Progress { solved, .. } if solved >= enough => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            });
            assert!(matches!(stopped, Err(Error::Interrupted)));
        }
        let generated = broken.run().unwrap();
        assert!((1..=2001).contains(&generated.solved()), "{name}");
        assert!(std::fs::read(generated.path()).unwrap() == bytes(single(&game, 6000)), "{name}");
    }
}

#[test]
fn published_sequences_are_found() {
    // Guy and Smith, "The G-values of various games" (1956).
    assert_eq!(values(&table("kayles", 11)), [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]);
    // Sprague's solution of Lasker's Nim: heaps 4k - 1 and 4k trade values. These pass 16 bits.
    let traded = |heap: u64| [heap.saturating_sub(1), heap, heap, heap + 1][heap as usize % 4];
    assert!(values(&table("lasker", 66_000)).into_iter().eq((0..=66_000).map(traded)));
    // Gangolli and Plambeck, "A note on periodicity in some octal games" (1989).
    let period = table("octal:0.16", 510_000).period().unwrap().unwrap();
    assert_eq!((period.start, period.length, period.proved), (105_351, 149_459, true));
    // From a separate solver, by the definition.
    assert_eq!(table("officers", 20_000).probe(&[20_000]).unwrap().grundy(), Some(15));
}

#[test]
fn sums_have_the_values_and_moves_of_a_table_of_whole_positions() {
    for name in ["kayles", "grundy", "lasker", "subtract:1,3,4", "nim"] {
        let (game, sums) = (game(name), table(name, 12));
        let whole = Generator::over(&game, heapbase_engine::Domain::up_to(12)).play(Play::Normal);
        let whole = Table::from_bytes(bytes(whole.metric(Metric::Grundy))).unwrap();
        let positions = [&[][..], &[0, 0], &[3, 3, 3], &[2, 0, 7, 1], &[1; 12], &[5, 6]];
        let mut batch = Vec::new();
        sums.probe_batch(positions, &mut batch).unwrap();
        for (position, value) in positions.into_iter().zip(batch) {
            assert!(sums.holds(position));
            assert_eq!([sums.probe(position).unwrap(), value], [whole.probe(position).unwrap(); 2]);
            assert_eq!(sums.moves(position).unwrap(), whole.moves(position).unwrap(), "{name} {position:?}");
            assert_eq!(sums.best_line(position).unwrap(), whole.best_line(position).unwrap(), "{name}");
        }
    }
}

#[test]
fn heaps_past_the_table_are_answered_only_by_a_proved_period() {
    let short = table("kayles", 167);
    assert!(short.holds(&[167, 100]) && !short.holds(&[168, 1]));
    let refusal = short.probe_batch([[5, 5], [168, 1]], &mut Vec::new()).unwrap_err();
    assert_eq!(refusal.batch_index(), Some(1));
    assert_eq!(refusal.generate_command(), Some("heapbase generate kayles --piles 1 --height 168"));

    for (name, height) in [("kayles", 168), ("dawsons-chess", 175), ("subtract:2,5-9", 40)] {
        let (proved, long) = (table(name, height), table(name, 1200));
        let mut seen = HashSet::new();
        for position in
            (900..1200).step_by(7).flat_map(|heap| [vec![heap], vec![heap; 2], vec![9, heap, heap / 3]])
        {
            let moves = long.moves(&position).unwrap();
            assert_eq!(proved.moves(&position).unwrap(), moves);
            assert_eq!(proved.best_move(&position).unwrap().as_ref(), moves.first(), "{name} {position:?}");
            seen.insert(proved.probe(&position).unwrap().outcome());
        }
        assert_eq!(seen.len(), 2, "{name}");
        assert!(proved.best_move(&[u32::MAX, u32::MAX - 1]).unwrap().is_some());
    }
}
