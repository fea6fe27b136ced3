//! Proofs against a literal reading of the rules, and against wrong claims.

#[path = "../../../core/tests/suite/rules/random.rs"]
mod random;

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::time::Duration;

use heapbase_automata::game::{Model, Tracks};
use heapbase_automata::{Automaton, Builder};
use heapbase_core::budget::Budget;
use heapbase_core::{Game, Metric, Outcome, Play, Position, Rules, Side};

use self::random::{Dice, RandomGame};
use super::equation::Equation;
use super::{Cause, Claim, Failure, Numeration, Proof, out_of_reach, prove};

const NIM: &str = "a -> a - k";
const QUEEN: &str = "a -> a - k \n a, b -> a - k, b - k";

/// Runs `work` on a clock that moves a tick each time it is read.
fn within<T>(ticks: u32, bytes: u64, work: impl FnOnce(&mut Budget) -> T) -> T {
    let (now, mut unheard) = (Cell::new(0), |_: &str| ControlFlow::Continue(()));
    let clock = || Duration::from_secs(now.replace(now.get() + 1));
    work(&mut Budget::new(&clock, ticks.into(), bytes, &mut unheard))
}

fn rules(text: &str) -> Rules {
    Rules::stored("t", text).unwrap()
}

fn claim(piles: u32, play: Play) -> Claim {
    Claim { piles, play, metric: Metric::Outcome, losses: None, numeration: None }
}

fn attempt(text: &str, claim: &Claim, ticks: u32) -> Result<Proof, Failure> {
    within(ticks, 200 << 20, |budget| prove(&rules(text), claim, None, budget)).unwrap()
}

fn conjecture(text: &str, piles: u32, play: Play, losses: &str) -> Option<Cause> {
    let claim = Claim { losses: Some(losses.to_owned()), ..claim(piles, play) };
    attempt(text, &claim, 200).err().map(|failure| failure.cause)
}

fn refuted(piles: &[i64], outcome: Outcome) -> Option<Cause> {
    Some(Cause::Refuted(Position::new(piles), outcome))
}

/// The tracks of a random game, on which its state is never below the floor.
fn tracks_of(rules: &Rules) -> Option<Tracks> {
    let piles = rules.max_piles().unwrap_or(3) as usize;
    Some(Tracks {
        piles,
        floors: super::values::floors(rules, piles).ok()?,
        sides: rules.features().sides,
        grundy: false,
    })
}

#[test]
fn the_automata_of_random_rules_give_just_their_moves() {
    let (mut games, mut moves) = (0, 0);
    for seed in 0..300 {
        let (game, mut dice) = (RandomGame::new(seed), Dice(seed));
        let (rules, numeration) =
            (rules(&game.text()), [Numeration::BINARY, Numeration::FIBONACCI][dice.below(4) / 3]);
        let Some(tracks) = tracks_of(&rules) else { continue };
        let built = within(30, 20 << 20, |budget| {
            let mut builder = Builder::new(numeration, budget);
            let model = Model::new(&mut builder, &rules, &tracks).ok()?;
            Some((
                model,
                builder.on_tracks(&builder.constant(true), (0..tracks.count() as u32).collect()).ok()?,
            ))
        });
        let Some((model, everything)) = built else { continue };
        games += 1;
        for _ in 0..12 {
            let typed = Vec::from_iter((0..tracks.piles).map(|_| dice.below(6) as i64));
            let (piles, turn) = (game.canonical(typed.clone()), dice.pick(&[Side::Left, Side::Right]));
            let state =
                Vec::from_iter(game.opening(&piles).into_iter().map(|value| value + dice.below(2) as i64));
            let numbers = tracks.numbers(&typed, &state, turn).unwrap();
            let children =
                model.moves.iter().flat_map(|moves| moves.reader(&everything).children(&numbers, 10_000));
            let children = children.map(|child| tracks.position(&child, &rules.features().state).unwrap());
            let found = BTreeSet::from_iter(children.map(|child| {
                assert_eq!(child.turn(), tracks.sides.then_some(!turn));
                (game.canonical(child.piles().to_vec()), child.state_values())
            }));
            let literal = game.moves(&piles, &state, tracks.sides && turn == Side::Right).into_iter();
            let literal = literal.filter(|_| game.end(&piles, &state).is_none()).map(|made| (made.0, made.1));
            assert_eq!(found, BTreeSet::from_iter(literal), "{typed:?} {state:?} {turn} in\n{}", game.text());
            moves += found.len();
        }
    }
    assert!(games > 40 && moves > 500, "{games} games, {moves} moves");
}

type Key = (Vec<i64>, Vec<i64>, bool);

/// The Grundy value by the literal reading, in a game that ends. With sides, it tells just the outcome.
fn literal_value(game: &RandomGame, play: Play, key: Key, known: &mut HashMap<Key, u64>) -> u64 {
    if let Some(value) = known.get(&key).copied().or(game.end(&key.0, &key.1).map(u64::from)) {
        return value;
    }
    let children = game
        .moves(&key.0, &key.1, key.2)
        .into_iter()
        .map(|made| (made.0, made.1, game.has_sides() && !key.2));
    let values = BTreeSet::from_iter(children.map(|child| literal_value(game, play, child, known)));
    let value = if values.is_empty() {
        (play == Play::Misere).into()
    } else {
        (0..).find(|value| !values.contains(value)).unwrap()
    };
    *known.entry(key).or_insert(value)
}

#[test]
fn proofs_of_random_rules_agree_with_a_literal_reading() {
    let mut proved = 0;
    for seed in 0..200 {
        let (game, mut dice, mut known) = (RandomGame::new(seed), Dice(seed), HashMap::new());
        let (rules, play) = (rules(&game.text()), dice.pick(&[Play::Normal, Play::Misere]));
        let grundy = !game.has_sides() && dice.one_in(3);
        let metric = if grundy { Metric::Grundy } else { Metric::Outcome };
        let claim = Claim {
            metric,
            numeration: Some(Numeration::BINARY),
            ..claim(rules.max_piles().unwrap_or(2), play)
        };
        let Ok(Proof { tracks, automaton, .. }) = attempt(&game.text(), &claim, 15) else { continue };
        proved += 1;
        for _ in 0..30 {
            let typed = Vec::from_iter((0..tracks.piles).map(|_| dice.below(14) as i64));
            let (piles, right) = (game.canonical(typed.clone()), game.has_sides() && dice.one_in(2));
            let state = game.opening(&piles);
            let mut numbers =
                tracks.numbers(&typed, &state, if right { Side::Right } else { Side::Left }).unwrap();
            let value = literal_value(&game, play, (piles, state, right), &mut known);
            numbers.extend(grundy.then_some(value));
            assert_eq!(
                automaton.contains(&numbers),
                grundy || value == 0,
                "{numbers:?}, {play}, in\n{}",
                game.text()
            );
        }
    }
    assert!(proved > 20, "{proved}");
}

#[test]
fn a_changed_automaton_fails_the_equation_unless_its_language_is_the_same() {
    let sides = "left: a -> a - k for k in {1, 3, 4} \n right: a -> a - k for k in {1, 2} \n won: total = 2";
    let grundy = Claim { metric: Metric::Grundy, ..claim(2, Play::Misere) };
    for (text, claim) in [
        (QUEEN, claim(2, Play::Normal)),
        (NIM, claim(3, Play::Misere)),
        (NIM, grundy),
        (sides, claim(1, Play::Normal)),
    ] {
        let Proof { tracks, automaton, .. } = attempt(text, &claim, 10_000).unwrap();
        let (states, letters) = (automaton.states() as u32, automaton.letters());
        within(u32::MAX, 200 << 20, |budget| {
            let mut builder = Builder::new(automaton.numeration(), budget);
            let model = Model::new(&mut builder, &rules(text), &tracks).unwrap();
            // The letter past the last stands for a change in whether the state accepts.
            let changes =
                (0..states).flat_map(|state| (0..=letters).map(move |letter| (state, letter))).skip(1);
            for ((changed, letter), target) in
                changes.flat_map(|change| (0..states).map(move |target| (change, target)))
            {
                let step = |state: &[u32], read: usize, to: &mut Vec<u32>| {
                    to.push(if (state[0], read) == (changed, letter) {
                        target
                    } else {
                        automaton.next(state[0], read)
                    });
                };
                let accepts =
                    |state: &[u32]| automaton.accepts(state[0]) != ((state[0], letter) == (changed, letters));
                let mutant: Automaton =
                    builder.explore(automaton.tracks().to_vec(), &[0], step, accepts).unwrap();
                let (everywhere, mut equation) = (
                    builder.constant(true),
                    Equation::new(&mut builder, &model, claim.play, &mutant).unwrap(),
                );
                let failure = equation.failure(&mut builder, &everywhere).unwrap();
                assert_eq!(failure.is_none(), mutant == automaton, "{text}: {changed} {letter} {target}");
            }
        });
    }
}

#[test]
fn a_rule_that_changes_past_every_table_is_not_proved_wrongly() {
    let failure = attempt("a -> a - k if k < 3 or a = 3000000", &claim(1, Play::Normal), 100).unwrap_err();
    assert_eq!(failure.cause, Cause::NoAutomaton);
    assert!(failure.reason.contains("breaks down at 3000000"), "{failure}");
    assert!(failure.tried.iter().any(|tried| tried.0 == Numeration::FIBONACCI));

    let near =
        attempt("a -> a - k for k in 1..2 \n a -> 0 if a = 30", &claim(1, Play::Normal), 10_000).unwrap();
    assert_eq!(
        [27, 30, 31, 33, 10u64.pow(18)].map(|heap| near.automaton.contains(&[heap])),
        [true, false, true, false, true]
    );
}

#[test]
fn a_rule_out_of_reach_is_named_with_the_reason() {
    for (text, reason, is_in_the_text) in [
        ("a -> a - 1 \n a -> k, a - k", "t, line 2: it adds piles", true),
        ("a, b -> a - k * b, b", "t, line 1: it multiplies two unknowns", true),
        ("a -> a - k if prime(k)", "t, line 1: it asks whether an unknown is prime", true),
        ("a -> a - 1 - 6 // (count - 1)", "t, line 1: it has no value", false),
        ("a -> a - 1 if a < 10^9 or 1 // 0 = 1", "t, line 1: it has no value", false),
        ("a -> a - 1 \n a -> a + 1 if a = 10^9", "t, line 2: play may go on for ever", false),
        ("a -> a - 1 \n pass if total = 10^9", "t, line 2: play may go on for ever", false),
        ("state: s = 0 \n a -> a - 1 then s = s - 1", "t, line 2: it can take the state below", false),
    ] {
        let failure = attempt(text, &claim(2, Play::Normal), 2000).unwrap_err();
        assert!(
            failure.cause == Cause::OutOfReach && failure.reason.starts_with(reason),
            "{text}: {failure}"
        );
        assert_eq!(out_of_reach(&rules(text), 2), is_in_the_text.then_some(failure.reason));
    }
}

#[test]
fn play_may_end_though_the_total_does_not_fall() {
    for text in [
        "a -> a - 1 \n a, b -> a + b",
        "a -> a - k \n a, b -> a - 1, b + 1 if a > b + 1",
        "piles: line \n a, b -> a - k, b + k",
        "piles: line \n a, b -> a + k, b - k",
        "state: passes = 1 \n a -> a - k \n pass if passes > 0 then passes = passes - 1",
        "a -> a - 1 \n left: pass if total = 3",
    ] {
        assert_eq!(attempt(text, &claim(2, Play::Normal), 300).err(), None, "{text}");
    }
}

#[test]
fn a_blow_up_ends_with_its_budget() {
    let claim = claim(1, Play::Normal);
    for (ticks, bytes, spent) in [(20, u64::MAX, "time"), (u32::MAX, 1 << 20, "memory")] {
        let game = rules("a -> a - 1 if a % 1000003 != 0");
        let failure = within(ticks, bytes, |budget| prove(&game, &claim, None, budget)).unwrap().unwrap_err();
        assert!(failure.cause == Cause::OutOfRoom && failure.reason.contains(spent), "{failure}");
    }
}

#[test]
fn a_conjecture_is_proved_or_has_its_least_counterexample() {
    assert_eq!(conjecture(NIM, 4, Play::Normal, "xor(a, b, c, d) = 0"), None);
    assert_eq!(conjecture(NIM, 3, Play::Normal, "a = xor(b, c) and a >= b"), None);
    assert_eq!(conjecture(NIM, 3, Play::Misere, "xor(a, b, c) = 0"), refuted(&[0, 0, 0], Outcome::Win));
    assert_eq!(conjecture(NIM, 3, Play::Normal, "a = b + c"), refuted(&[2, 1, 1], Outcome::Win));
    assert_eq!(
        conjecture(NIM, 2, Play::Normal, "a = b and a != 10^9"),
        refuted(&[1_000_000_000; 2], Outcome::Loss)
    );
    assert_eq!(conjecture("piles: row \n a -> a - k", 3, Play::Normal, "a = xor(b, c)"), None);
    assert_eq!(
        conjecture("piles: line \n a -> a - k", 2, Play::Normal, "a >= b"),
        refuted(&[1, 0], Outcome::Win)
    );

    let with_state = "state: most = 2 \n a -> a - k for k in 1..min(most, 2)";
    assert_eq!(conjecture(with_state, 1, Play::Normal, "a % 3 = 0"), None);
    assert_eq!(
        conjecture(with_state, 1, Play::Normal, "a % 3 = 0 or a = 1000"),
        refuted(&[1000], Outcome::Win)
    );
}

#[test]
fn a_conjecture_that_no_automaton_states_is_only_tested() {
    assert!(matches!(conjecture(NIM, 2, Play::Normal, "a * a = b * b"), Some(Cause::Tested(15..))));
    assert_eq!(
        conjecture(NIM, 2, Play::Normal, "a * a = b * b or a * b = 12"),
        refuted(&[4, 3], Outcome::Win)
    );
    assert_eq!(
        conjecture("a -> a - k^2", 1, Play::Normal, "a % 5 = 0 or a % 5 = 2"),
        refuted(&[25], Outcome::Win)
    );
}
