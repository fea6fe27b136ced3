//! State, sides, scores, rows and the rest: the mover against a literal reading, and on huge piles.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use heapbase_core::game::{Length, mover, needs_search, rules_of};
use heapbase_core::{BuiltIn, Fault, Game, Metric, Outcome, Play, Rules, Side};

use super::random::{Dice, Move, RandomGame};
use super::{children, rules, stored};

const HUGE: i64 = 1_000_000_000_000_000_000;

fn expand(
    game: &dyn Game,
    piles: &[i64],
    state: &[i64],
    turn: Side,
) -> Result<(Option<Outcome>, BTreeSet<Move>), Fault> {
    let mut moves = BTreeSet::new();
    let ended = mover(game).expand(piles, state, turn, &mut |child| {
        let mut piles = child.piles.to_vec();
        game.order().make_canonical(&mut piles);
        moves.insert((piles, child.state.to_vec(), child.score));
        ControlFlow::Continue(())
    });
    ended.map(|outcome| (outcome, moves))
}

/// The piles that the moves from an opening leave.
fn left_by(text: &str, piles: &[i64]) -> Result<Vec<Vec<i64>>, Fault> {
    let game = rules(text);
    let (_, moves) = expand(&game, piles, &game.opening(piles)?, Side::Left)?;
    Ok(moves.into_iter().map(|made| made.0).collect())
}

#[test]
fn the_mover_agrees_with_a_literal_reading_of_random_games() {
    let (mut positions_with_moves, dice) = (0, &mut Dice(1));
    for random in (0..700).map(RandomGame::new).chain((0..200).map(RandomGame::dense)) {
        let (text, mut piles) = (random.text(), random.position(dice));
        let (game, mut state) = (stored(&text), random.opening(&piles));
        assert_eq!(game.opening(&piles).as_ref(), Ok(&state), "{text}");
        // One mover serves a whole walk, so whatever a position leaves behind in it would show.
        let mut walker = mover(&game);
        for turn in [Side::Left, Side::Right].repeat(3) {
            let expected = random.moves(&piles, &state, turn == Side::Right);
            let end = random.end(&piles, &state).map(|won| if won { Outcome::Win } else { Outcome::Loss });
            assert!(walker.expand(&piles, &state, turn, &mut |_| ControlFlow::Break(())).is_ok());
            let mut given = BTreeSet::new();
            let ended = walker.expand(&piles, &state, turn, &mut |child| {
                given.insert((random.canonical(child.piles.to_vec()), child.state.to_vec(), child.score));
                ControlFlow::Continue(())
            });
            assert_eq!((ended, &given), (Ok(end), &expected), "{text}\nat {piles:?} {state:?} {turn:?}");
            check_what_is_told(&game, &piles, &expected);
            positions_with_moves += usize::from(!expected.is_empty());
            (piles, state) = match Vec::from_iter(expected) {
                moves if moves.is_empty() => (random.position(dice), state),
                mut moves => {
                    Some(moves.swap_remove(dice.below(moves.len()))).map(|made| (made.0, made.1)).unwrap()
                }
            };
        }
    }
    assert!(positions_with_moves > 2500, "{positions_with_moves}");
}

/// That the narrow moves, and what the shape of the rules is said to show, agree with the `moves` of `piles`.
fn check_what_is_told(game: &Rules, piles: &[i64], moves: &BTreeSet<Move>) {
    let narrow = |piles: &[i64]| Vec::from_iter(piles.iter().map(|&pile| pile as u32));
    let (text, facts, total) = (game.text(), game.facts(), piles.iter().sum::<i64>());
    if needs_search(game, Play::Normal) {
        assert!(game.try_moves(&narrow(piles), &mut |_| panic!("{text}")).is_err());
        assert!(!game.heapwise() && game.take_and_break().is_none() && !game.take_any_from_one_heap());
    } else {
        let expected = BTreeSet::from_iter(moves.iter().map(|made| narrow(&made.0)));
        assert_eq!(children(game, &narrow(piles)), expected, "{text}\nat {piles:?}");
        assert!(game.most_moves(&narrow(piles)) >= Some(expected.len() as u64), "{text}");
        let fits = |child: &[i64]| {
            child.len() <= piles.len() && child.iter().zip(piles).all(|(now, was)| now <= was)
        };
        assert!(game.splits() || moves.iter().all(|made| fits(&made.0)), "{text}");
    }
    let takes = |made: &Move| made.0.iter().sum::<i64>() < total;
    assert!(facts.length != Length::Total || moves.iter().all(takes), "{text}\nat {piles:?}");
}

/// A condition that always holds, and is not linear, keeps a rule from the compiled loops.
#[test]
fn the_compiled_loops_give_the_moves_of_the_plain_loops() {
    let dice = &mut Dice(3);
    for _ in 0..400 {
        let (piles, each) = (dice.pick(&["heaps", "heaps", "3 heaps", "ring", "row"]), dice.one_in(5));
        let names = if each { &["a"][..] } else { dice.pick(&[&["a"][..], &["a", "b"]]) };
        let (has_free, has_effects) = (dice.one_in(2), dice.one_in(3));
        let linear = |dice: &mut Dice, of_piles: bool| {
            let terms = names
                .iter()
                .filter(|_| of_piles)
                .chain(has_free.then_some(&"k"))
                .chain(has_effects.then_some(&"x"));
            terms.fold(format!("{}", dice.pick(&[-1, 0, 0, 2])), |sum, name| {
                format!("{sum} + {}*{name}", dice.pick(&[-2, -1, 0, 0, 1, 1, 1]))
            })
        };
        let count = if piles == "ring" { names.len() } else { 1 + dice.below(names.len()) };
        let results = Vec::from_iter((0..count).map(|_| linear(dice, true))).join(", ");
        let mut text = format!(
            "piles: {piles}\nplay: score\nstate: x = 1\n{}{} -> {results}",
            if each { "each " } else { "" },
            names.join(", ")
        );
        text.extend(has_free.then(|| format!(" for k in -1..total if {} >= 0", linear(dice, true))));
        text.extend(
            has_effects.then(|| format!(" then x = {} score {}", linear(dice, !each), linear(dice, !each))),
        );
        let always = if has_free { "if abs(a + k) >= 0" } else { "if abs(a) >= 0" };
        let (compiled, plain) = (stored(&text), stored(&format!("{text} {always}")));
        for _ in 0..4 {
            let (mut piles, state) =
                (Vec::from_iter((0..3).map(|_| dice.below(5) as i64)), [dice.below(4) as i64 - 1]);
            compiled.order().make_canonical(&mut piles);
            assert_eq!(
                expand(&compiled, &piles, &state, Side::Left),
                expand(&plain, &piles, &state, Side::Left),
                "{text}\nat {piles:?}"
            );
        }
    }
}

#[test]
fn the_reading_of_a_random_game_is_a_refusal_or_is_stored_as_it_was_read() {
    let accepted = (0..150).filter_map(|seed| Rules::parse("test", &RandomGame::new(seed).text()).ok());
    let count = accepted
        .inspect(|game| assert_eq!((&stored(game.text()), rules(game.text()).text()), (game, game.text())))
        .count();
    assert!(count > 30, "{count}");
}

#[test]
fn huge_piles_give_their_moves_with_no_false_overflow() {
    const MAX: i64 = i64::MAX;
    type Piles = &'static [i64];
    let cases: &[(&str, Piles, &[Piles])] = &[
        ("a, b -> a - k*b, b if k*b < a", &[MAX, 5 * HUGE], &[&[5 * HUGE, MAX - 5 * HUGE]]),
        ("a -> a / k for k in 2..3", &[MAX], &[&[MAX / 3], &[MAX / 2]]),
        ("state: limit = 2\na -> a - k if k <= limit then limit = 2k", &[HUGE], &[&[HUGE - 2], &[HUGE - 1]]),
        ("state: m = 4*10^17\na -> a - k*m", &[HUGE], &[&[HUGE / 5], &[HUGE / 5 * 3]]),
        ("a -> a - k if k < 2", &[MAX, MAX, MAX], &[&[MAX, MAX, MAX - 1]]),
        ("a -> b for b in 0..1 if count = 2 or total = 1", &[MAX, MAX], &[&[MAX], &[MAX, 1]]),
        ("a -> a - k if k >= a - 1", &[MAX], &[&[], &[1]]),
        ("a -> a - 2^k if k > 61", &[MAX], &[&[MAX - (1 << 62)]]),
        ("a, b -> a + b - k if k = b", &[MAX, MAX], &[&[MAX]]),
        ("a -> a - sqrt(a)^2", &[MAX], &[&[5_928_526_806]]),
        ("a -> d for d in divisors(a) if prime(d)", &[HUGE + 1], &[&[101], &[9901], &[999_999_000_001]]),
        ("a -> ones(a) if lcm(a, 2) > a", &[MAX], &[&[63]]),
        ("each a -> a - k if k >= a", &[MAX, MAX], &[&[], &[MAX]]),
    ];
    for (text, piles, expected) in cases {
        assert_eq!(left_by(text, piles).expect(text), *expected, "{text}");
    }
    for (text, piles, cause) in [
        ("a -> a - 1 if total > 3", &[MAX, 1][..], "line 1: overflow"),
        ("state: limit = total\na -> 0", &[MAX, 1], "line 1: overflow"),
        ("a -> 0\nwon: total = 0", &[MAX, 1], "line 2: overflow"),
        ("a, b -> a + b", &[MAX, 1], "line 1: overflow"),
        ("state: x = 1\na -> sqrt(x - a)", &[2], "negative number, at the position 2 with x = 1"),
    ] {
        let fault = left_by(text, piles).expect_err(text).to_string();
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn endless_moves_stop_at_a_break_or_are_a_fault() {
    for (text, piles) in [("a -> a - k", &[HUGE][..]), ("a, b -> a - j, b - k", &[HUGE, HUGE])] {
        let (game, mut given) = (rules(text), 0);
        let stopped = mover(&game).expand(piles, &[], Side::Left, &mut |_| {
            given += 1;
            if given == 5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert_eq!((stopped, given), (Ok(None), 5));
        let fault = mover(&game).expand(piles, &[], Side::Left, &mut |_| ControlFlow::Continue(()));
        assert!(fault.unwrap_err().to_string().contains("steps of work"));
    }
    let many = Vec::from_iter((1..=60).rev());
    assert_eq!(left_by("each a -> a - 1 if size <= 2", &many).unwrap().len(), 60 + 60 * 59 / 2);
    assert_eq!(left_by("each a -> a - 58", &many).unwrap().len(), 7);
}

#[test]
fn a_child_has_each_pile_in_its_place() {
    for (text, piles, expected) in [
        ("piles: row\na -> 1, a - 1 if index = 2", &[1, 5, 3][..], &[1, 1, 4, 3][..]),
        ("piles: row\na, b -> a + b if index = 1", &[1, 5, 3], &[6, 0, 3]),
        ("a -> 1, a - 1 if a = 5", &[5, 3], &[1, 3, 4]),
        ("piles: 2 heaps\na, b -> a if a < b", &[5, 3], &[0, 3]),
    ] {
        let mut given = Vec::new();
        let ended = mover(&rules(text)).expand(piles, &[], Side::Left, &mut |child| {
            given.push(child.piles.to_vec());
            ControlFlow::Continue(())
        });
        assert_eq!((ended, given), (Ok(None), vec![expected.to_vec()]), "{text}");
    }
}

#[test]
fn the_rule_text_of_waldo_nim_has_its_moves() {
    let waldo: BuiltIn = "waldo".parse().unwrap();
    let text = rules_of(&waldo).unwrap();
    for row in [&[][..], &[1], &[4, 4], &[5, 3, 3, 2], &[3, 3, 3]] {
        assert_eq!(expand(&text, row, &[], Side::Left), expand(&waldo, row, &[], Side::Left));
    }
    assert_eq!(expand(&waldo, &[HUGE, 1], &[], Side::Left).unwrap().1.len(), 2);
}

#[test]
fn a_new_word_that_is_a_name_stays_a_name() {
    let words = "each pass then score left right won lost state parameters size smallest prime sqrt lcm ones divisors row";
    for word in words.split(' ') {
        let of_pile = format!("{word}, b -> b, {word} - 2k if 1{word} > 2");
        let of_free = format!("a -> 1, {word} for {word} in 1..a - 2");
        for read in [rules, stored] {
            assert_eq!(read(&of_pile), stored("a, b -> b, a - 2k if a > 2"), "{word}");
            assert_eq!(read(&format!("{word} -> {word} - 1")), stored("a -> a - 1"), "{word}");
            assert_eq!(read(&of_free), stored("a -> 1, k for k in 1..a - 2"), "{word}");
        }
    }
    let text = "state: pass = 1, score = 0\npass if pass > score then pass = 0, score = score + 2";
    assert_eq!(expand(&rules(text), &[3], &[1, 0], Side::Left).unwrap().1, [(vec![3], vec![0, 2], 0)].into());
}

#[test]
fn each_choice_of_parameters_is_a_game_that_its_text_states() {
    let text = |s: i64| format!("parameters: s = {s}, T = 1   # Two.\na -> a + k if s <= k <= T + 1");
    let game = rules(&text(2));
    for s in [0, 1, 5, -1, i64::MIN] {
        let set = game.with(&[("s", s), ("t", 1)]).unwrap();
        assert_eq!((set.parameters(), &stored(set.text())), (format!("s={s},T=1"), &set));
        assert!(set != game && set.text().contains("# Two.") && (s == i64::MIN || set == rules(&text(s))));
    }
    assert_eq!(Vec::from_iter(children(&game.with(&[("s", -1)]).unwrap(), &[1])), [vec![], vec![2], vec![3]]);
    assert_eq!(game.with(&[("s", 2)]).unwrap().text(), game.text());
    let unknown = game.with(&[("u", 1)]).unwrap_err().to_string();
    assert_eq!(unknown, "test: there is no parameter `u`; the rules have `s` and `T`");
}

#[test]
fn the_settings_choose_the_metric_and_say_whether_heaps_add_up() {
    for (text, metric, heapwise) in [
        ("a -> a - 2k, a - k", Metric::Grundy, true),
        ("a -> a / k for k in 2..6", Metric::Grundy, true),
        ("a -> a - d for d in divisors(a)\na -> a - p if prime(p)", Metric::Grundy, true),
        ("each a -> a - 1", Metric::Grundy, false),
        ("a -> a - 1 if a = smallest", Metric::Grundy, false),
        ("left: a -> a - 1", Metric::Outcome, false),
        ("play: score\npiles: row\nleft: a -> 0", Metric::Lead, false),
    ] {
        assert_eq!((rules(text).default_metric(), rules(text).heapwise()), (metric, heapwise), "{text}");
    }
}
