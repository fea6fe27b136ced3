//! The games that split heaps, sets of amounts, periods and proved rules.

use std::collections::BTreeSet;

use heapbase_core::domain::mix;
use heapbase_core::game::{Amounts, Period, TakeAndBreak, catalogue, describe_move};
use heapbase_core::text::{narrowed, widened};
use heapbase_core::{BuiltIn, Game, Metric, Outcome, Play, Rules};

fn game(name: &str) -> BuiltIn {
    name.parse().unwrap()
}

fn children(game: &BuiltIn, position: &[u32]) -> Vec<Vec<u32>> {
    let mut children = Vec::new();
    game.moves(position, &mut |child| children.push(child.to_vec()));
    children
}

/// The Grundy values of single heaps, by the definition.
fn sequence(game: &BuiltIn, height: u32) -> Vec<u32> {
    let mut values = vec![0];
    for heap in 1..=height {
        let sum = |child: &Vec<u32>| child.iter().fold(0, |sum, &part| sum ^ values[part as usize]);
        let seen: BTreeSet<u32> = children(game, &[heap]).iter().map(sum).collect();
        values.push((0..).find(|value| !seen.contains(value)).unwrap());
    }
    values
}

#[test]
fn names_are_canonical() {
    for (typed, name) in [
        ("octal:.77", "octal:0.77"),
        ("Octal: 0·770", "octal:0.77"),
        ("0.77", "octal:0.77"),
        (" .137 ", "octal:0.137"),
        ("4·70", "octal:4.7"),
        ("octal:4.", "octal:4.0"),
        ("octal:4.30", "octal:4.3"),
        ("Dawson's chess", "dawsons-chess"),
        ("subtract:3-6, 5 - 7,1", "subtract:1,3,4,5,6,7"),
        ("subtract:2..4", "subtract:2,3,4"),
        ("subtract:7,1000–2000,900-999", "subtract:7,900-2000"),
        ("subtract:1-4294967295", "subtract:1-4294967295"),
        ("subtract: Squares", "subtract:squares"),
    ] {
        assert_eq!(game(typed).to_string(), name);
        assert_eq!(game(typed), game(name));
    }
    for (typed, cause) in [
        ("octal", "needs a code"),
        ("octal:77", "starts with"),
        ("octal:1.7", "starts with"),
        ("octal:0.78", "0 to 7"),
        ("0.78", "0 to 7"),
        ("0.77.hbt", "unknown game"),
        (".", "unknown game"),
        ("kayles:2", "no parameters"),
        ("subtract:9-3", "starts with the lesser"),
        ("subtract:0-3", "1 or more"),
        ("subtract:3-", "1 or more"),
        ("subtract:cubes", "subtract:squares"),
    ] {
        let error = typed.parse::<BuiltIn>().unwrap_err().to_string();
        assert!(error.contains(cause), "{typed}: {error}");
    }
}

#[test]
fn a_split_heap_keeps_its_place_and_its_further_part_follows() {
    let kayles = game("kayles");
    assert_eq!((kayles.default_metric(), kayles.default_play()), (Metric::Grundy, Play::Normal));
    let expected: [&[u32]; 5] = [&[3, 1], &[2, 1], &[2, 1, 1], &[1, 1, 1], &[4, 0]];
    assert_eq!(children(&kayles, &[4, 1]), expected);
    assert_eq!(children(&game("grundy"), &[6]), [[5, 1], [4, 2]]);
    assert!(children(&game("officers"), &[1]).is_empty());
    assert!(kayles.splits() && !game("octal:0.33").splits());
}

#[test]
fn no_game_has_more_moves_than_it_says() {
    for name in catalogue().map(|entry| entry.example).chain(["subtract:primes", "subtract:squares"]) {
        for position in [&[1][..], &[2, 2], &[9, 4], &[30, 29]] {
            let (game, most) = (game(name), game(name).most_moves(position).unwrap_or(u64::MAX));
            assert!(children(&game, position).len() as u64 <= most, "{name} {position:?}");
        }
    }
}

#[test]
fn squares_and_primes_go_on_past_the_sieve() {
    let listed = |amounts: Amounts, limit| {
        let mut all = Vec::new();
        amounts.each_run(limit, |run| all.extend(run));
        all
    };
    assert_eq!(listed(Amounts::Squares, 35), [1, 4, 9, 16, 25]);
    assert_eq!(listed(Amounts::Primes, 23), [2, 3, 5, 7, 11, 13, 17, 19, 23]);
    let last = (2_097_000..=2_097_300u32).filter(|n| (2..=n.isqrt()).all(|factor| n % factor > 0));
    assert!(listed(Amounts::Primes, 2_097_300).ends_with(&last.collect::<Vec<_>>()));
}

#[test]
fn splits_and_shifts_are_told_in_words() {
    let words = |from: &[u32], to: &[u32]| describe_move(&game("lasker"), from, to);
    assert_eq!(words(&[3, 10], &[3, 7, 3]), "split the heap of 10 into 7 and 3");
    assert_eq!(words(&[10], &[7, 2]), "take 1 from the heap of 10 and split the rest into 7 and 2");
    assert_eq!(words(&[7, 2], &[5, 4]), "move 2 from the heap of 7 to the heap of 2");
    assert_eq!(
        words(&[7, 2], &[3, 3, 1]),
        "take 4 from the heap of 7, and add 1 to the heap of 2 and a heap of 1"
    );
}

/// Guy and Smith, "The G-values of various games" (1956).
#[test]
fn published_periods_are_proved_from_the_heap_that_the_theorem_needs() {
    for (name, start, length, needed) in [("kayles", 71, 12, 168), ("dawsons-chess", 52, 34, 175)] {
        let (values, moves) = (sequence(&game(name), needed), game(name).take_and_break());
        let find = |values| Period::find(values, moves.as_ref());
        assert_eq!(find(&values), Some(Period { start, length, proved: true }));
        assert_eq!(find(&values[..needed as usize]), Some(Period { start, length, proved: false }));
    }
    for name in ["officers", "lasker", "grundy", "subtract:squares"] {
        assert_eq!(Period::find(&sequence(&game(name), 400), game(name).take_and_break().as_ref()), None);
    }
}

#[test]
fn every_period_that_a_few_heaps_prove_goes_on() {
    let octal = (0..1024).map(|code| format!("octal:{}.{:03o}", code / 512 * 4, code % 512));
    let amounts = |set: u32| (1..=8).filter(move |i| set >> (i - 1) & 1 == 1).map(|i| i.to_string());
    let subtract = (1..256).map(|set| format!("subtract:{}", amounts(set).collect::<Vec<_>>().join(",")));
    let mut proofs = 0;
    for name in octal.chain(subtract).chain(["grundy".to_owned()]) {
        let (values, moves) = (sequence(&game(&name), 70), game(&name).take_and_break());
        let found = (1..40).filter_map(|heaps| Period::find(&values[..heaps], moves.as_ref()));
        for period in found.filter(|period| period.proved) {
            assert!(
                (0..=70).all(|heap| values[heap as usize] == values[period.reduce(heap) as usize]),
                "{name}"
            );
            proofs += 1;
        }
    }
    assert!(proofs > 5000, "{proofs}");
}

#[test]
fn a_rules_candidates_hold_every_winning_move() {
    for (name, piles, height) in [("nim", 3, 9u32), ("waldo", 5, 7), ("wythoff", 2, 60)] {
        let (game, theorem) = (game(name), game(name).facts().theorem.unwrap());
        for (code, play) in
            (0..height.pow(piles)).flat_map(|code| [(code, Play::Normal), (code, Play::Misere)])
        {
            let tidy = |mut piles: Vec<u32>| {
                piles.retain(|&pile| pile > 0);
                piles.sort_unstable_by(|a, b| b.cmp(a));
                piles
            };
            let losses = |children: Vec<Vec<u32>>| -> BTreeSet<Vec<u32>> {
                let lost = |child: &Vec<u32>| (theorem.outcome)(&widened(child), play) == Outcome::Loss;
                children.into_iter().map(tidy).filter(lost).collect()
            };
            let position = tidy((0..piles).map(|i| code / height.pow(i) % height).collect());
            let winning = losses(children(&game, &position));
            let mut candidates = Vec::new();
            (theorem.candidates)(&widened(&position), &mut |child| candidates.push(narrowed(child).unwrap()));
            assert_eq!(losses(candidates), winning, "{name} {position:?} {play}");
            let wins = if position.is_empty() { play == Play::Misere } else { !winning.is_empty() };
            assert_eq!(
                (theorem.outcome)(&widened(&position), play) == Outcome::Win,
                wins,
                "{position:?} {play}"
            );
        }
    }
}

#[test]
fn titles_and_rules_have_the_parameters_filled_in() {
    let words = |name| [game(name).title(), game(name).rules_in_words()].join(": ");
    assert_eq!(words("nim"), "Nim: Take any number from one heap.");
    assert_eq!(words("subtract:1,3,4,7-9"), "Take 1, 3, 4 or 7 to 9: Take 1, 3, 4 or 7 to 9 from one heap.");
    assert!(words("moore:2").ends_with("from up to 2 heaps."));
    assert_eq!(
        words("octal:4.05"),
        "Octal game 4.05: A move is one of these. Split a heap in two. Take 2 from a heap, leaving nothing \
         or two heaps in its place."
    );
}

/// The description of a rule file's moves, held to those that its rules give.
fn described(text: &str) -> Option<TakeAndBreak> {
    let rules = Rules::stored("test", text).unwrap();
    let moves = rules.take_and_break()?;
    let parts = |child: &[u32]| {
        let mut parts: Vec<u32> = child.iter().copied().filter(|&part| part > 0).collect();
        parts.sort_unstable();
        parts
    };
    for heap in 1..=24 {
        let (mut given, mut listed) = (BTreeSet::new(), BTreeSet::new());
        rules.moves(&[heap], &mut |child| _ = given.insert(parts(child)));
        moves.moves(&[heap], &mut |child| _ = listed.insert(parts(child)));
        assert_eq!(listed, given, "{text} from {heap}");
    }
    Some(moves)
}

#[test]
fn a_split_is_seen_however_it_is_written() {
    for (text, name) in [
        (include_str!("../../../../games/bowling.game"), "dawsons-kayles"),
        ("a -> k, a - k - 2 for k in 0..a", "dawsons-kayles"),
        ("a -> k - 1, a - k - 1", "dawsons-kayles"),
        ("a -> b, c for b in 0..a for c in 0..b if b + c = a - 2", "dawsons-kayles"),
        ("a -> 0 if a = 2\na -> a - 2 if a > 2\na -> b, c if b + c + 2 = a", "dawsons-kayles"),
        ("a -> a - 2\na -> b, a - b - 2 if a >= 4 and b <= (a - 1) / 2", "dawsons-kayles"),
        ("a -> max(i - 2, 0), max(a - i - 1, 0) for i in 1..a", "dawsons-chess"),
        ("a -> b, c if b + c = a - 2", "0.04"),
        ("a -> b, a - b - k for k in {1, 2} for b in 0..a", "kayles"),
        ("a -> b, c for b in 0..a for c in 0..a if 1 <= a - b - c <= 2", "kayles"),
        ("a -> b, 0, a - b - k for b in 0..a if k = 1 or k = 2", "kayles"),
        ("a -> b, a - b - 2^n for n in 0..2 for b in 0..a", "0.7707"),
        ("a -> b, a - b - 2k for b in 0..a if k < 3", "0.0707"),
        ("a -> a - 1 - b, b for b in 0..a - 2", "officers"),
        ("a -> b, a - b if 2*b < a", "grundy"),
        ("a -> b, c if b + c = a and b != c", "grundy"),
        ("a -> b, a - b for b in 1..(a - 1) / 2", "grundy"),
        ("a -> b, c if b + c = a and not abs(b - c) < 1", "grundy"),
        ("a -> b, a - b if b > a - b\na -> b, b if 2*b = a", "4.0"),
        ("a -> a - k\na -> b, a - b", "lasker"),
        ("a -> b for b in 0..a", "nim"),
        ("a -> a - k for k in 1..min(a, 3)", "subtract:1-3"),
        ("a -> a - k for k in {1, 4}\na -> a - k if 7 <= k <= 5000", "subtract:1,4,7-5000"),
    ] {
        assert_eq!(described(text), game(name).take_and_break(), "{text}");
    }
    for text in [
        "a -> b, a - b - 2 for b in 0..1000000",
        "a -> b, a - b - 2 if a != 1000000",
        "a -> a - 1 if a < 1000000",
        "a -> b, c if b + c < a",
        "a -> b, a - b if 2*b < a\na -> b, a - b - 1",
        "a -> b, b if 2*b = a",
        "a -> a - 1, 2",
        "a -> b, c, a - b - c",
    ] {
        assert_eq!(described(text), None, "{text}");
    }
}

#[test]
fn random_rules_describe_their_moves_only_as_they_are() {
    let results = "a - b; b; a - b - k; a - 2*b; a - k; 0; b, a - b - k; b, a - b - k; a - b - 2, b; b + 1, a - b - 3; \
        k, a - k; b, c if b + c = a - k; b, c if b + c + 1 = a; max(b - 2, 0), a - b - k; a / 2, a - a / 2 - k; b, b";
    let ranges = "; ; for b in 0..a; for b in 1..a - 2; for b in 2..a; for b in 1..3; for b in k..a - k; \
        for b in 0..(a - k) / 2; for b in 1..(a - 1) / 2; for b in a / 2..a; for b in 0..a / 3; for b in 0..min(a, 9)";
    let takes = "for k in {1, 2}; for k in {0, 3}; for k in 2..4; for k in {2}; if k <= 3; if k = 1 or k = 4; if k = a";
    let conditions = "; ; ; ; ; ; if a > 1; if a > 3; if a = 2; if a != 5; if a > b; if b < 4; if 2*b < a; if a > k + b; \
        if k > 1; if b != 2; if 2*b + k != a; if b > 0 or a = k; if not b >= a - b - k; if abs(a - 2*b - k) > 0";
    let mut seed = 0;
    let mut pick = |choices: &'static str| {
        seed += 1;
        let choices = Vec::from_iter(choices.split(';'));
        choices[(mix(seed) % choices.len() as u64) as usize]
    };
    let (mut seen, mut splits, mut unequal) = (0, 0, 0);
    for case in 0..3000 {
        let rule =
            |_| format!("a -> {} {} {} {}\n", pick(results), pick(takes), pick(ranges), pick(conditions));
        let Some(moves) = described(&String::from_iter((0..1 + case % 3 / 2).map(rule))) else { continue };
        seen += 1;
        splits += usize::from(!moves.split.is_empty());
        unequal += usize::from(moves.unequal);
    }
    assert!(seen > 500 && splits > 150 && unequal > 10, "{seen} {splits} {unequal}");
}

#[test]
fn a_huge_heap_has_the_first_moves_of_a_small_one() {
    use std::ops::ControlFlow;
    for name in ["kayles", "grundy", "dawsons-chess", "subtract:1,3,4"] {
        let game: BuiltIn = name.parse().unwrap();
        let first_moves = |heap: i64| {
            let mut moves = Vec::new();
            let mut note = |child: heapbase_core::game::Child| {
                moves.push((heap - child.piles[0], child.piles.get(1).copied().unwrap_or(0), child.score));
                if moves.len() < 20 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            heapbase_core::game::mover(&game)
                .expand(&[heap], &[], heapbase_core::Side::Left, &mut note)
                .unwrap();
            moves
        };
        assert_eq!(first_moves(i64::MAX), first_moves(101), "{name}");
    }
}
