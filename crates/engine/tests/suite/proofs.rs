//! Proved automata against dense tables, against listed moves, and against rules from elsewhere.

use std::ops::ControlFlow;

use heapbase_core::game::theorem_of;
use heapbase_engine::{BuiltIn, Error, Game, Metric, Outcome, Play, Position, Prover, Rules, Table};

use crate::common::{bytes, game, request};
use crate::random::Dice;

fn rules(text: &str) -> Rules {
    Rules::stored("t", text).unwrap()
}

fn example(name: &str) -> Rules {
    let path = format!("{}/../../games/{name}.game", env!("CARGO_MANIFEST_DIR"));
    Rules::parse(name, &std::fs::read_to_string(path).unwrap()).unwrap()
}

fn proved(game: &dyn Game, piles: u32, play: Play, metric: Metric) -> Table {
    Prover::new(game, piles)
        .play(play)
        .metric(metric)
        .seconds(600.0)
        .in_memory()
        .run()
        .unwrap()
        .into_table()
        .unwrap()
}

#[test]
fn the_numeration_is_found_with_no_hint() {
    let near_queen = rules("a -> a - k \n a, b -> a - k, b - k \n a, b -> a - k, b - k - 1");
    let cases: [(&dyn Game, _, _, _, _); 9] = [
        (&BuiltIn::NIM, 3, Play::Misere, "base:2", 5),
        (&game("moore:2"), 5, Play::Misere, "base:2", 5),
        (&game("wythoff"), 2, Play::Misere, "fibonacci", 14),
        (&near_queen, 2, Play::Normal, "recurrence:2,1", 10),
        (&example("euler899"), 2, Play::Normal, "base:2", 7),
        (&example("delete-nim"), 2, Play::Normal, "base:2", 3),
        (&example("euler488"), 3, Play::Normal, "base:2", 23),
        (&example("exact-nim"), 5, Play::Normal, "base:2", 8),
        (&rules("a, b -> a - 1, b - 1"), 3, Play::Normal, "base:2", 30),
    ];
    for (game, piles, play, numeration, states) in cases {
        let verdict = Prover::new(game, piles).play(play).seconds(600.0).in_memory().run().unwrap();
        assert_eq!(
            (verdict.numeration().as_deref(), verdict.states()),
            (Some(numeration), Some(states)),
            "{verdict}"
        );
    }
}

/// Rules of the kinds that tend to have automata.
fn random_rules(dice: &mut Dice) -> String {
    let mut text = format!("piles: {}\n", dice.pick(&["heaps", "heaps", "line", "ring"]));
    for _ in 0..1 + dice.below(2) {
        let (x, y) = (1 + dice.below(3), 2 + dice.below(3));
        text += &match dice.below(8) {
            0 => format!("a -> a - k for k in {{{x}, {y}}}"),
            1 => format!("a, b -> a - {x}, b - {y}"),
            2 => format!("a -> a - {x}k"),
            3 => "a -> a - k if 2k <= a".to_owned(),
            4 => "a -> a // 2".to_owned(),
            5 => format!("a, b -> a - k, b if k <= {x} and a >= b"),
            6 => format!("a -> a - k if a % {y} != 1"),
            _ => format!("a, b -> a - k, b - j if b > {x}"),
        };
        text.push('\n');
    }
    text
}

#[test]
fn proofs_of_random_rules_agree_with_dense_tables_far_past_the_guess() {
    const HEIGHT: u32 = 300;
    let mut agreed = 0;
    for seed in 0..40 {
        let mut dice = Dice(seed);
        let (rules, play) = (rules(&random_rules(&mut dice)), dice.pick(&[Play::Normal, Play::Misere]));
        let metric = dice.pick(&[Metric::Outcome, Metric::Outcome, Metric::Grundy]);
        // This memory holds no table of a third of the height.
        let prover =
            Prover::new(&rules, 2).play(play).metric(metric).numeration("base:2").in_memory().threads(1);
        let Ok(proof) = prover.memory(200_000).run().unwrap().into_table() else { continue };
        let dense = Table::from_bytes(bytes(request(&rules, (2, HEIGHT), play, metric))).unwrap();
        for _ in 0..2000 {
            let position = [(); 2].map(|()| dice.below(HEIGHT as usize + 1) as u32);
            assert_eq!(
                proof.probe(&position).unwrap(),
                dense.probe(&position).unwrap(),
                "{position:?}\n{}",
                rules.text()
            );
        }
        agreed += 1;
    }
    assert!(agreed >= 15, "{agreed}");
}

#[test]
fn the_automaton_finds_the_winning_moves_that_listing_finds() {
    let ring = rules("piles: ring \n a, b -> j, k for j in 0..a for k in 0..b");
    let examples =
        [("euler899", 2), ("exact-nim", 4), ("last-piles", 3), ("one-pass", 2), ("any-set", 2), ("merge", 3)];
    let games = examples.map(|(name, piles)| (example(name), piles)).into_iter().chain([(ring, 4)]);
    for (game, piles) in games {
        let (table, mut dice, mut wins) =
            (proved(&game, piles, game.default_play(), Metric::Outcome), Dice(7), 0);
        for _ in 0..40 {
            let position = Position::new(Vec::from_iter((0..piles).map(|_| dice.below(12) as i64)));
            // With room for no move, the list comes from the automaton.
            let (all, found) =
                (table.move_list(&position, 100_000).unwrap(), table.move_list(&position, 0).unwrap());
            let left = |list: &heapbase_lookup::internal::MoveList| {
                std::collections::BTreeSet::from_iter(list.winning().iter().map(|made| {
                    let mut piles = made.to().piles().to_vec();
                    game.order().make_canonical(&mut piles);
                    made.to().with_piles(piles)
                }))
            };
            assert!(all.all_moves && found.all_winning);
            assert_eq!(left(&found), left(&all), "{} at {position}", game.name());
            wins += found.wins;
        }
        assert!(wins > 10, "{}", game.name());
    }
}

#[test]
fn waldo_nims_automata_agree_with_its_rule() {
    let (rule, mut dice) = (theorem_of(&BuiltIn::WALDO).unwrap().outcome, Dice(3));
    for (piles, play) in [(2, Play::Normal), (3, Play::Normal), (3, Play::Misere)] {
        let (table, mut losses) = (proved(&example("last-piles"), piles, play, Metric::Outcome), 0);
        for _ in 0..2000 {
            let gaps = (0..piles).map(|_| dice.pick(&[0, 0, 1, 1, 2, 3, 4, 1 << 60]));
            let mut row = Vec::from_iter(
                gaps.scan(0, |pile: &mut i64, gap| Some(std::mem::replace(pile, *pile + gap) + gap)),
            );
            row.retain(|&pile| pile > 0);
            row.reverse();
            assert_eq!(
                table.probe_at(&Position::new(&*row)).unwrap().outcome(),
                rule(&row, play),
                "{row:?} {play}"
            );
            losses += usize::from(rule(&row, play) == Outcome::Loss);
        }
        assert!(losses > 20);
    }
}

#[test]
fn only_a_proof_is_stored_and_always_as_the_same_bytes() {
    let (folder, wythoff) = (tempfile::tempdir().unwrap(), game("wythoff"));
    let prover = Prover::new(&wythoff, 2).folder(&folder);
    let refuted = prover.clone().losses("a = b").run().unwrap();
    assert_eq!(refuted.counterexample(), Some((&Position::new([1, 1]), Outcome::Win)));
    assert!(!prover.clone().numeration("base:2").memory(100_000).run().unwrap().is_proved());
    let stopped = prover.clone().numeration("base:2").run_with(|_| ControlFlow::Break(()));
    assert!(matches!(stopped, Err(Error::Interrupted)));
    for senseless in
        [prover.clone().metric(Metric::Margin), prover.clone().losses("z = 1"), Prover::new(&wythoff, 3)]
    {
        assert!(matches!(senseless.run(), Err(Error::Invalid { .. })));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let stored = std::fs::read(prover.run().unwrap().path().unwrap()).unwrap();
    let fixture = include_bytes!(
        "../../../lookup/tests/fixtures/automata/wythoff-2_piles_of_any_size-normal-outcome.hbt"
    );
    assert!(stored == fixture);
}
