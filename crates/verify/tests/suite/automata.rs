//! Automata from the prover are proved again, and no other automaton is.

use std::collections::HashSet;

use heapbase_core::Position;
use heapbase_core::domain::mix;
use heapbase_core::game::theorem_of;
use heapbase_engine::{BuiltIn, Game, Metric, Play, Prover, Rules, Table};
use heapbase_lookup::internal::{Identity, Storage, seal_as};
use heapbase_verify::puzzles::dudeney;
use heapbase_verify::{Error, Proof};

const NIM: &str = "a -> a - k";
const QUEEN: &str = "a -> a - k\na, b -> a - k, b - k";
const RING: &str = "piles: ring\na, b -> j, k for j in 0..a for k in 0..b";

/// A rule text, its number of piles, and the numeration in which it has an automaton.
type Case = (&'static str, u32, &'static str);

/// Games that between them use all of the language that an automaton can follow.
const VARIED: [Case; 20] = [
    (NIM, 3, "base:2"),
    ("a -> a - k for k in {1, 3, 4}", 1, "base:7"),
    ("a -> a - k if not has(a - k)", 2, "base:2"),
    ("a, b -> a - j, b - (a - j) for j in 0..a if a <= b and j < a and a - j < b", 2, "base:2"),
    ("a -> a / k for k in 2..4", 1, "base:2"),
    ("a -> a - k for k in 1..3 if a = largest", 2, "base:2"),
    ("a -> a - count if a = smallest", 2, "base:2"),
    ("a -> a - 1\na, b -> a + b", 3, "base:2"),
    ("a -> a - max(1, abs(a % 4 - 2))", 2, "base:2"),
    ("a, b -> xor(a, 1) - 2, b", 2, "base:2"),
    ("a -> a - k if k < 3 and a != 100", 1, "base:2"),
    ("piles: 2 heaps\na, b -> a - 1, b + j for j in -1..0", 2, "base:2"),
    ("piles: line\na, b -> a - k, b + k", 3, "base:2"),
    (RING, 4, "base:2"),
    ("piles: row\na -> a - k if index = 1", 3, "base:2"),
    ("piles: row\neach a -> a - k if index + size - 1 = length", 2, "base:2"),
    ("left: a -> a - k for k in {1, 3}\nright: each a -> a - 2", 2, "base:2"),
    ("state: passes = 1\na -> a - k\npass if passes > 0 and total > 0 then passes = 0", 2, "base:2"),
    (
        "state: mine = 0, yours = 0\na -> a - k for k in 1..3 then mine = yours, yours = (mine + k) % 2\n\
         won: total = 0 and mine = 1\nlost: total = 0",
        1,
        "base:2",
    ),
    ("a -> a - xor(k, 3) for k in divisors(10)", 1, "base:3"),
];

fn rules(text: &str) -> Rules {
    Rules::stored("test", text).unwrap()
}

fn proved_game(game: &dyn Game, piles: u32, numeration: &str, play: Play, metric: Metric) -> Table {
    let prover = Prover::new(game, piles).numeration(numeration).play(play).metric(metric).threads(1);
    let table = prover.seconds(600.0).in_memory().run().unwrap().into_table();
    table.unwrap_or_else(|error| panic!("{:?} {play} {metric}: {error}", game.rule_text()))
}

pub fn proved((text, piles, numeration): Case, play: Play, metric: Metric) -> Table {
    proved_game(&rules(text), piles, numeration, play, metric)
}

#[track_caller]
fn passes(table: &Table) {
    match Proof::new(table).sample(1).run() {
        Ok(covered) => assert_eq!(covered, u64::MAX),
        Err(error) => panic!("{:?} {}: {error}", table.info().header().game.rules, table.info()),
    }
}

/// Why the proof refutes `table` with another game and another payload.
#[track_caller]
fn refutation(table: &Table, text: &str, payload: &[u8]) -> String {
    let mut header = table.info().header().clone();
    header.game = Identity::of(&rules(text));
    match Proof::new(&Table::from_bytes(seal_as(header, Storage::Automaton, payload)).unwrap()).run() {
        Err(Error::Refuted(reason)) => reason,
        other => panic!("{text}: {other:?}"),
    }
}

/// A payload, with the places of its parts.
#[derive(Clone)]
struct Payload {
    bytes: Vec<u8>,
    measures: usize,
    accepts: usize,
    next: usize,
    states: usize,
    letters: usize,
}

impl Payload {
    fn of(table: &Table) -> Self {
        let bytes = table.payload().unwrap().to_vec();
        let field = |at: usize| u32::from_le_bytes(bytes.as_chunks().0[at]) as usize;
        let (measures, states) = (32 + 8 * field(3), field(7));
        let (accepts, next) = (measures + 4 * field(6), measures + 4 * field(6) + states);
        Self { measures, accepts, next, states, letters: (bytes.len() - next) / 4 / states, bytes }
    }

    fn next(&self, state: usize, letter: usize) -> usize {
        u32::from_le_bytes(self.bytes[self.next..].as_chunks().0[state * self.letters + letter]) as usize
    }

    fn has_language_of(&self, other: &Self) -> bool {
        let (mut waiting, mut seen) = (vec![(0, 0)], HashSet::from([(0, 0)]));
        while let Some((ours, theirs)) = waiting.pop() {
            if self.bytes[self.accepts + ours] != other.bytes[other.accepts + theirs] {
                return false;
            }
            let pairs = (0..self.letters).map(|letter| (self.next(ours, letter), other.next(theirs, letter)));
            waiting.extend(pairs.filter(|&pair| seen.insert(pair)));
        }
        true
    }

    /// The same, with other measures.
    fn measured_by(&self, codes: &[u32]) -> Vec<u8> {
        let (head, count) = (&self.bytes[..self.measures], (codes.len() as u32).to_le_bytes());
        let codes = Vec::from_iter(codes.iter().flat_map(|code| code.to_le_bytes()));
        [&head[..24], &count, &head[28..], &codes, &self.bytes[self.accepts..]].concat()
    }
}

/// Flips `count` accepting states, and turns as many transitions, one at a time. Gives how many mutants were refuted.
fn mutate(table: &Table, count: u64) -> u64 {
    let (original, mut refuted) = (Payload::of(table), 0);
    let flips = (0..count.min(original.states as u64)).map(|flip| (true, flip + mix(count) % 1000));
    for (is_flip, seed) in flips.chain((0..count).map(|turn| (false, mix(turn + 1)))) {
        let (mut mutant, state) = (original.clone(), seed as usize % original.states);
        if is_flip {
            mutant.bytes[original.accepts + state] ^= 1;
        } else {
            let letter = mix(seed) as usize % original.letters;
            let next = (original.next(state, letter) + 1 + (seed >> 40) as usize % (original.states - 1))
                % original.states;
            let at = original.next + 4 * (state * original.letters + letter);
            mutant.bytes[at..at + 4].copy_from_slice(&(next as u32).to_le_bytes());
        }
        let file = seal_as(table.info().header().clone(), Storage::Automaton, &mutant.bytes);
        let Ok(opened) = Table::from_bytes(file) else { continue };
        match Proof::new(&opened).run() {
            Ok(_) => assert!(mutant.has_language_of(&original), "{}: {seed}", table.info()),
            Err(Error::Refuted(reason)) => {
                assert!(!mutant.has_language_of(&original), "{}: {reason}", table.info());
                refuted += 1;
            }
            Err(other) => panic!("{}: {other}", table.info()),
        }
    }
    refuted
}

#[test]
fn published_games_are_proved_again() {
    let near_queen = "a -> a - k\na, b -> a - k, b - k\na, b -> a - k, b - k - 1";
    for (case, play) in [
        ((QUEEN, 2, "fibonacci"), Play::Normal),
        ((QUEEN, 2, "fibonacci"), Play::Misere),
        ((near_queen, 2, "recurrence:2,1"), Play::Normal),
        (
            ("state: limit = total - 1\na -> a - k if k <= limit then limit = 2k", 1, "fibonacci"),
            Play::Normal,
        ),
        (("a, b -> a - k, b - j", 5, "base:2"), Play::Normal),
        (("a, b -> a - 1, b - 1", 3, "base:2"), Play::Normal),
        ((RING, 5, "base:2"), Play::Misere),
    ] {
        let table = proved(case, play, Metric::Outcome);
        passes(&table);
        assert!(mutate(&table, 3) >= 4);
    }
    passes(&proved_game(&"moore:2".parse::<BuiltIn>().unwrap(), 4, "base:2", Play::Misere, Metric::Outcome));
}

#[test]
fn every_feature_is_proved_again_and_no_mutant_is() {
    for (case, play) in VARIED.into_iter().flat_map(|case| [(case, Play::Normal), (case, Play::Misere)]) {
        let table = proved(case, play, Metric::Outcome);
        passes(&table);
        assert!(mutate(&table, 12) >= 10, "{case:?}");
    }
}

#[test]
fn grundy_values_are_proved_again_and_no_mutant_is() {
    for case in
        [(NIM, 2, "base:2"), VARIED[1], VARIED[18], ("piles: line\na, b -> a - k, b + k", 2, "base:2")]
    {
        for play in [Play::Normal, Play::Misere] {
            let table = proved(case, play, Metric::Grundy);
            passes(&table);
            assert!(mutate(&table, 20) >= 15, "{case:?}");
        }
    }
}

#[test]
fn the_automaton_of_one_game_is_refuted_for_the_next() {
    let table = proved(("a -> a - k for k in 1..2", 1, "base:2"), Play::Normal, Metric::Outcome);
    let refuted = |text| refutation(&table, text, table.payload().unwrap());
    assert_eq!(
        refuted("a -> a - k if k < 3 or a = 3000000"),
        "position 3000000 is stored as a loss, but has a move to a loss"
    );
    assert_eq!(
        refuted("a -> a - k if k < 3 and a != 10^18"),
        "position 1000000000000000000 is stored as a win, but has no move to a loss"
    );
    assert!(refuted("a -> a - k for k in 1..2\nwon: total = 999").starts_with("position 999 ends the game"));
    assert!(
        refuted("a -> a - k for k in 1..2 if 1 // (count - 1) = 0").contains("line 1 of the rules no value")
    );

    let table = proved((NIM, 3, "base:2"), Play::Normal, Metric::Outcome);
    for text in [QUEEN, "a -> a - k if k < 2^40", "a -> a - k if a = largest", "a -> a - k if count != 2"] {
        assert!(refutation(&table, text, table.payload().unwrap()).contains(" is stored as a "));
    }
}

/// The moves that are added lead from wins to wins, so the losses still bear each other out.
#[test]
fn play_must_end() {
    let table = proved(("a -> a - k for k in 1..2", 1, "base:2"), Play::Normal, Metric::Outcome);
    let payload = Payload::of(&table);
    for codes in [&[][..], &[0], &[1], &[2], &[8], &[1, 0, 2, 8]] {
        let looping = "a -> a - k for k in 1..2\na -> a + 1 if a = 1000";
        assert!(
            refutation(&table, looping, &payload.measured_by(codes)).contains("brings the end no nearer")
        );
    }
    // Each order in which two heaps may stand must lower the first track.
    let table = proved((NIM, 2, "base:2"), Play::Normal, Metric::Outcome);
    assert!(
        refutation(&table, NIM, &Payload::of(&table).measured_by(&[8])).contains("brings the end no nearer")
    );
}

#[test]
fn a_proof_can_be_stopped() {
    let table = proved((NIM, 3, "base:2"), Play::Normal, Metric::Outcome);
    assert!(matches!(
        Proof::new(&table).run_with(|_, _| std::ops::ControlFlow::Break(())),
        Err(Error::Interrupted)
    ));
}

#[test]
fn dudeneys_rule_is_held_to_the_automaton_and_that_to_the_game() {
    let nim = |play| proved_game(&BuiltIn::NIM, 3, "base:2", play, Metric::Outcome);
    let (misere, normal) = (nim(Play::Misere), nim(Play::Normal));
    assert!(dudeney::prove_every_size(&misere).unwrap().holds);
    let claim = dudeney::prove_every_size(&normal).unwrap();
    assert!(!claim.holds && claim.found.contains("position 0 0 0 is against the rule"), "{}", claim.found);
    // The right losses, under the wrong play.
    let forged = seal_as(normal.info().header().clone(), Storage::Automaton, misere.payload().unwrap());
    assert!(!dudeney::prove_every_size(&Table::from_bytes(forged).unwrap()).unwrap().holds);
}

/// The complete rule compares each gap between piles only with counts of piles, so these gaps stand for all.
#[test]
fn waldos_automaton_agrees_with_the_complete_rule_on_huge_rows() {
    let (gaps, rule) =
        ([0, 1, 2, 3, 4, 5, 1 << 40, 999_999_999_999_999_999], theorem_of(&BuiltIn::WALDO).unwrap());
    for play in [Play::Misere, Play::Normal] {
        let table = proved_game(&BuiltIn::WALDO, 3, "base:2", play, Metric::Outcome);
        passes(&table);
        for choice in 0..gaps.len().pow(3) {
            let gaps = [1, gaps.len(), gaps.len().pow(2)].map(|place| gaps[choice / place % gaps.len()]);
            let row =
                Vec::from_iter((0..3).map(|from| gaps[from..].iter().sum()).filter(|&pile: &i64| pile > 0));
            let outcome = table.probe_at(&Position::new(&*row)).unwrap().outcome();
            assert_eq!(outcome, (rule.outcome)(&row, play), "{row:?}");
        }
    }
}
