//! The search, against a literal solver, the dense kernels and published values.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use heapbase_engine::{
    Bounds, Class, Domain, Error, Event, Filter, Game, Generator, Metric, Order, Outcome, Play, Position,
    Question, Rules, Side, Sink, Solution, Table, Way, WideMove,
};

use crate::common::{METRICS, PLAYS, bytes};
use crate::random::{Dice, RandomGame};

/// Piles, state, and whether Right moves.
type Node = (Vec<i64>, Vec<i64>, bool);
/// Whether the mover has won, if the game is over; and the children, with the scores of their moves.
type Options = (Option<bool>, Vec<(Node, i64)>);
/// An outcome, and the metric's number.
type Known = (Outcome, Option<i64>);

/// Every reachable position, with its end or its moves and their scores, by the literal reading of the rules.
struct Literal {
    positions: BTreeMap<Node, Options>,
    play: Play,
}

impl Literal {
    fn explore(game: &RandomGame, root: &Node, play: Play) -> Option<Self> {
        let (mut positions, mut waiting) = (BTreeMap::new(), vec![root.clone()]);
        while let Some(node) = waiting.pop() {
            if positions.contains_key(&node) {
                continue;
            } else if positions.len() > 300 {
                return None;
            }
            let (end, turn) = (game.end(&node.0, &node.1), game.has_sides() && !node.2);
            let moves = game.moves(&node.0, &node.1, node.2).into_iter().filter(|_| end.is_none());
            let moves = Vec::from_iter(
                moves.map(|(piles, state, score)| ((game.canonical(piles), state, turn), score)),
            );
            waiting.extend(moves.iter().map(|(child, _)| child.clone()));
            positions.insert(node, (end, moves));
        }
        Some(Self { positions, play })
    }

    /// The values, by rounds in which each position is valued from those of the rounds before. `None` if the game
    /// does not have the metric.
    fn values(&self, metric: Metric) -> Option<BTreeMap<Node, Known>> {
        let may_draw = self.play != Play::Score && matches!(metric, Metric::Outcome | Metric::Remoteness);
        let total = |node: &Node| node.0.iter().sum::<i64>();
        let mut moves = self
            .positions
            .iter()
            .flat_map(|(node, (_, moves))| moves.iter().map(move |made| (node, &made.0)));
        if metric == Metric::Margin && moves.any(|(node, child)| total(child) > total(node)) {
            return None;
        }
        let mut values: BTreeMap<Node, (Outcome, i64)> = BTreeMap::new();
        for round in 0.. {
            let value = |node: &Node, (end, moves): &Options| {
                let known = Vec::from_iter(
                    moves.iter().filter_map(|(child, score)| Some((child, score, values.get(child)?))),
                );
                let lost = || known.iter().filter(|(.., value)| value.0 == Outcome::Loss);
                let won = end.unwrap_or(if moves.is_empty() {
                    self.play == Play::Misere
                } else {
                    lost().count() > 0
                });
                let amounts = || known.iter().map(|(.., value)| value.1);
                let amount = match metric {
                    _ if known.len() < moves.len() && !(may_draw && won) => return None,
                    _ if self.play == Play::Score => {
                        let lead = known.iter().map(|(_, score, value)| *score - value.1).max().unwrap_or(0);
                        return Some((
                            [Outcome::Loss, Outcome::Draw, Outcome::Win][(lead.signum() + 1) as usize],
                            lead,
                        ));
                    }
                    Metric::Grundy if moves.is_empty() => won.into(),
                    Metric::Grundy => (0..).find(|&least| amounts().all(|amount| amount != least)).unwrap(),
                    Metric::Margin if won => lost()
                        .map(|(child, _, value)| total(node) - total(child) + value.1)
                        .max()
                        .unwrap_or(0),
                    Metric::Margin => amounts().min().unwrap_or(0),
                    _ => round,
                };
                Some((if won { Outcome::Win } else { Outcome::Loss }, amount))
            };
            let open = self.positions.iter().filter(|(node, _)| !values.contains_key(*node));
            let found =
                Vec::from_iter(open.filter_map(|(node, moves)| Some((node.clone(), value(node, moves)?))));
            if found.is_empty() {
                break;
            }
            values.extend(found);
        }
        let known = |node: &Node| match values.get(node) {
            Some(&(outcome, amount)) => Some((outcome, Some(amount).filter(|_| metric != Metric::Outcome))),
            None => may_draw.then_some((Outcome::Draw, None)),
        };
        self.positions.keys().map(|node| Some((node.clone(), known(node)?))).collect()
    }
}

fn position(rules: &Rules, (piles, state, right): &Node) -> Position {
    let features = rules.features();
    let named = features.state.into_iter().zip(state);
    let position = named.fold(Position::new(&**piles), |all, (name, &value)| all.with_state(name, value));
    if features.sides { position.with_turn(if *right { Side::Right } else { Side::Left }) } else { position }
}

fn table(request: Generator) -> Table {
    Table::from_bytes(bytes(request)).unwrap()
}

#[test]
fn random_games_agree_with_a_literal_solver() {
    let (mut draws, mut refusals, mut compared) = (0, 0, 0);
    for seed in 0..150 {
        let game = RandomGame::new(seed);
        let (rules, piles) = (Rules::stored("random", &game.text()).unwrap(), game.position(&mut Dice(seed)));
        let (play, piles) = (rules.default_play(), game.canonical(piles));
        let root = (piles.clone(), game.opening(&piles), game.has_sides() && seed % 2 == 0);
        let Some(literal) = Literal::explore(&game, &root, play) else { continue };
        let (start, text) = (position(&rules, &root), game.text());
        let metrics = if play == Play::Score { &[Metric::Lead][..] } else { &METRICS };
        for &metric in metrics.iter().filter(|&&metric| metric != Metric::Grundy || !game.has_sides()) {
            let solved = Question::at(&rules, &start).metric(metric).threads(1).solve();
            let Some(values) = literal.values(metric) else {
                assert!(matches!(solved, Err(Error::Invalid { .. })), "{text}\n{start} {metric}: {solved:?}");
                refusals += 1;
                continue;
            };
            let solution = solved.unwrap_or_else(|error| panic!("{text}\n{start} {metric}: {error}"));
            let stored = table(Generator::reachable(&rules, &start).metric(metric));
            assert_eq!(stored.info().positions(), values.len() as u64, "{text}\n{start} {metric}");
            stored.check().unwrap();
            for (node, &known) in &values {
                let value = stored.probe_at(&position(&rules, node)).unwrap();
                assert_eq!((value.outcome(), value.number()), known, "{text}\n{node:?} {metric}");
                draws += u32::from(known.0 == Outcome::Draw && play != Play::Score);
                compared += 1;
            }
            assert_eq!(solution.value(), stored.probe_at(&start).unwrap(), "{text}\n{start} {metric}");
            let worth = |moves: &[WideMove]| {
                BTreeMap::from_iter(moves.iter().map(|made| {
                    let to = made.to();
                    ((to.with_piles(game.canonical(to.piles().to_vec())), made.score()), made.value())
                }))
            };
            assert_eq!(
                worth(solution.moves().unwrap()),
                worth(&stored.moves_at(&start).unwrap()),
                "{text}\n{start}"
            );
        }
    }
    assert!(draws > 100 && refusals > 10 && compared > 3000, "{draws} {refusals} {compared}");
}

#[test]
fn random_games_agree_with_the_dense_kernels() {
    for seed in 0..40 {
        let rules = Rules::stored("random", &RandomGame::dense(seed).text()).unwrap();
        let (play, metric) = (PLAYS[seed as usize % 2], METRICS[seed as usize / 2 % 4]);
        let domain = Domain::from(Bounds::new(3, 5));
        let dense = table(Generator::over(&rules, domain.clone()).play(play).metric(metric).threads(1));
        let searched = table(Generator::reachable_from_all(&rules, domain).play(play).metric(metric));
        assert_eq!(searched.info().positions(), dense.info().positions(), "{}", rules.text());
        for (piles, value) in dense.select(Filter::new()).map(Result::unwrap) {
            assert_eq!(searched.probe(&piles).unwrap(), value, "{}\n{piles:?}", rules.text());
        }
    }
}

fn example(name: &str) -> Rules {
    let path = format!("{}/../../games/{name}.game", env!("CARGO_MANIFEST_DIR"));
    Rules::parse(name, &std::fs::read_to_string(path).unwrap()).unwrap()
}

fn solve(rules: &Rules, piles: &str) -> Solution<WideMove> {
    Question::at(rules, &piles.parse().unwrap()).solve().unwrap()
}

#[test]
fn the_example_games_have_their_known_values() {
    for (name, piles, value) in [
        ("fibonacci-nim", "50", "win, grundy 10"),
        ("fibonacci-nim", "9 6", "win, grundy 3"),
        ("one-pass", "1 2 3", "win, grundy 1"),
        ("one-pass", "7 4 2", "loss, grundy 0"),
        // Dudeney, Amusements in Mathematics, 392.
        ("pebbles", "13", "loss, grundy 0"),
        ("most", "11", "win, lead 5"),
        ("most", "9 7", "win, lead 2"),
        ("ends", "3 9 1 2", "win, lead 7"),
        ("ends", "1 4 2", "loss, lead -1"),
        ("ends", "2 2", "draw, lead 0"),
        ("end-nim", "2 1 3 1 2", "loss, grundy 0"),
        ("merge", "2 3 4", "win, grundy 1"),
        ("spawn", "54", "win, grundy 7"),
        // OEIS A005240.
        ("put-or-take", "2", "draw"),
        ("put-or-take", "5", "loss"),
        ("put-or-take", "11", "win"),
        ("divide", "10^18", "win, grundy 3"),
        ("delete-nim", "7 0", "win, grundy 3"),
        ("wide-queen", "5 9", "win, grundy 14"),
        ("euclid", "832040 514229", "loss, grundy 0"),
        ("euclid", "1000000000 618033989", "loss, grundy 0"),
    ] {
        let solution = solve(&example(name), piles);
        assert_eq!(
            (solution.value().to_string().as_str(), solution.method()),
            (value, Way::Search),
            "{name} {piles}"
        );
    }
    let class = |name, piles| solve(&example(name), piles).class().unwrap();
    assert_eq!(
        [class("sides", "14"), class("any-set", "3 3"), class("any-set", "4 4 1")],
        [Class::N, Class::P, Class::L]
    );

    // Whinihan: the losses of Fibonacci Nim are the Fibonacci numbers.
    let fibonacci = example("fibonacci-nim");
    let mut solver = Question::new(&fibonacci, &[]).solver();
    let losses =
        (2..40).filter(|&heap| solver.value(&Position::new([heap])).unwrap().outcome() == Outcome::Loss);
    assert_eq!(Vec::from_iter(losses), [2, 3, 5, 8, 13, 21, 34]);
}

#[test]
fn waldo_nim_as_rules_is_the_built_in_game() {
    let (rules, dense) =
        (example("last-piles"), crate::common::table("waldo", (4, 5), Play::Misere, Metric::Margin));
    let mut solver = Question::new(&rules, &[]).metric(Metric::Margin).solver();
    for (row, value) in dense.iter().map(Result::unwrap) {
        assert_eq!(solver.value(&row[..].into()).unwrap(), value, "{row:?}");
    }
}

#[test]
fn moves_are_told_truly() {
    let told = |name: &str, piles: &str| {
        let (rules, mut sentences) = (example(name), Vec::new());
        let solution = solve(&rules, piles);
        sentences.extend(
            solution
                .moves()
                .unwrap()
                .iter()
                .map(|made| made.sentence(&rules, solution.play(), solution.position())),
        );
        sentences
    };
    for (name, piles, sentence) in [
        ("one-pass", "1 2", "pass, leaving 1 2 with passes = 0"),
        ("merge", "2 0 3", "merge the heap of 2 and the heap of 3, leaving "),
        ("put-or-take", "5", "add 4 to the heap of 5, leaving 9"),
        ("spawn", "6", "turn the heap of 6 into 5 and 4, leaving 5 4"),
        ("ends", "3 9 3", "take 3 from pile 1, scoring 3, leaving 9 3"),
        ("fibonacci-nim", "4", "take 3 from the heap of 4, leaving 1 with limit = 6"),
    ] {
        assert!(told(name, piles).iter().any(|told| told.starts_with(sentence)), "{:?}", told(name, piles));
    }
    let grown = solve(&example("put-or-take"), "5");
    assert!(grown.moves().unwrap().iter().any(|made| (made.take(), made.added()) == (0, 4)));
}

#[test]
fn a_game_without_end_is_answered_only_where_the_unexplored_has_no_say() {
    let rules = |text| Rules::parse("endless", text).unwrap();
    let ask =
        |rules: &Rules, metric| Question::at(rules, &Position::new([5])).metric(metric).seconds(0.3).solve();
    let climbing = rules("a -> a + 1");
    assert!(matches!(ask(&climbing, Metric::Outcome), Err(Error::Unknown { .. })));
    assert!(matches!(
        ask(&rules("state: n = 0\npass then n = n + 1"), Metric::Outcome),
        Err(Error::Unknown { .. })
    ));

    // The win is four moves up, and then one move down.
    let escape = rules("a -> a + 1\na -> 0 if a = 9");
    assert_eq!(
        Question::new(&escape, &[5]).metric(Metric::Remoteness).solve().unwrap().value().remoteness(),
        Some(5)
    );
    assert_eq!(solve(&escape, "5").value().outcome(), Outcome::Win);
    // Doubling overflows long before any budget ends.
    assert_eq!(solve(&rules("a -> 2a\na -> 0 if a = 20"), "5").value().outcome(), Outcome::Win);

    let stored = table(Generator::reachable(&escape, &Position::new([5])));
    assert_eq!((stored.probe(&[6]).unwrap().outcome(), stored.holds(&[10])), (Outcome::Loss, false));
}

#[test]
fn a_metric_that_a_game_lacks_is_refused_with_the_reason() {
    for (name, metric, reason) in [
        ("sides", Metric::Grundy, "different moves"),
        ("most", Metric::Remoteness, "played for a score"),
        ("merge", Metric::Lead, "--play score"),
        ("put-or-take", Metric::Grundy, "can come back to 2"),
        ("spawn", Metric::Margin, "raises the total"),
    ] {
        let heap = if name == "spawn" { 6 } else { 2 };
        let error = Question::at(&example(name), &Position::new([heap])).metric(metric).solve().unwrap_err();
        assert!(error.code() == "invalid_request" && error.to_string().contains(reason), "{name}: {error}");
    }
}

#[test]
fn built_in_games_take_piles_of_63_bits() {
    let ask = |name: &str, piles: &[i64]| {
        Question::at(&crate::common::game(name), &Position::new(piles)).play(Play::Normal).solve().unwrap()
    };
    let nim = ask("nim", &[i64::MAX, 5]);
    assert_eq!(
        (nim.value().grundy(), nim.winning()[0].to().piles()),
        (Some((i64::MAX ^ 5) as u64), &[5, 5][..])
    );
    // F(91) and F(92), and then F(90) and F(91).
    assert_eq!(
        ask("wythoff", &[4_660_046_610_375_530_309, 7_540_113_804_746_346_429]).value().outcome(),
        Outcome::Win
    );
    assert_eq!(
        ask("wythoff", &[2_880_067_194_370_816_120, 4_660_046_610_375_530_309]).value().outcome(),
        Outcome::Loss
    );
    let [wide, narrow] = [i64::MAX, 1000].map(|first| ask("waldo", &[first, 7]));
    assert_eq!(
        (wide.winning()[0].take(), wide.value().outcome()),
        (narrow.winning()[0].take(), Outcome::Win)
    );

    let (huge, kayles) = (12 * 10_i64.pow(17) + 100, ask("kayles", &[100, 17]));
    let past = ask("kayles", &[huge, 17]);
    assert_eq!((past.value(), past.method()), (kayles.value(), Way::Theorem));
    assert!(!past.winning().is_empty());
    for made in past.winning().iter().take(20) {
        assert!(
            (1..=2).contains(&made.take())
                && ask("kayles", made.to().piles()).value().outcome() == Outcome::Loss
        );
    }
}

#[test]
fn a_long_chain_needs_no_stack_and_a_hopeless_one_is_refused() {
    let chain = Rules::parse("chain", "a -> a - 1 if a > largest / 2").unwrap();
    let ask = |heap: i64| Question::at(&chain, &Position::new([heap])).metric(Metric::Remoteness).solve();
    let stored = table(Generator::reachable(&chain, &Position::new([200_000])).metric(Metric::Remoteness));
    assert_eq!(stored.probe(&[200_000]).unwrap().remoteness(), Some(200_000));
    let error = ask(10_i64.pow(18)).unwrap_err();
    assert!(error.code() == "too_large" && error.to_string().contains("in reach"), "{error}");

    let small =
        Generator::reachable(&chain, &Position::new([10_000_000])).memory(1 << 20).output("unwritten");
    assert!(matches!(small.run(), Err(Error::TooLarge { .. })));
    let stop = |event: Event| {
        if matches!(event, Event::Status { .. }) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let climbing = Rules::parse("climbing", "a -> a + 1").unwrap();
    assert!(matches!(Question::new(&climbing, &[1]).solve_with(stop), Err(Error::Interrupted)));
}

/// A counter and a flag: take `step`, or turn the flag over.
struct Flagged {
    step: u32,
}

impl Game for Flagged {
    fn name(&self) -> &str {
        "flagged"
    }

    fn order(&self) -> Order {
        Order::Tuple
    }

    fn moves(&self, position: &[u32], sink: &mut Sink) {
        if let &[left @ (1..), flag] = position {
            sink(&[left.saturating_sub(self.step), flag]);
            sink(&[left, 1 - flag]);
        }
    }
}

#[test]
fn a_game_in_rust_gets_the_search_and_its_table_knows_the_game() {
    let game = Flagged { step: 2 };
    let outcome = |left| Question::new(&game, &[left, 0]).solve().unwrap().value().outcome();
    assert_eq!([outcome(0), outcome(2), outcome(3)], [Outcome::Loss, Outcome::Win, Outcome::Draw]);
    let stored = || table(Generator::reachable(&game, &Position::new([5, 0])));
    assert_eq!(
        stored().with_game(Flagged { step: 2 }).unwrap().best_move(&[1, 1]).unwrap().unwrap().to(),
        [0, 1]
    );
    assert!(stored().with_game(Flagged { step: 1 }).is_err());
}

#[test]
fn with_no_metric_a_dear_grundy_value_gives_way_to_a_theorem() {
    let doubling = Rules::parse("doubling", "play: misere\na -> a - 1\na -> a - 1, a - 1").unwrap();
    let varied =
        Rules::parse("varied", "state: last = 0\na -> a - k for k in 1..5 if k != last then last = k")
            .unwrap();
    for (rules, heap) in [(doubling, 12), (varied, 1_000_000_000)] {
        let solution = Question::at(&rules, &Position::new([heap])).seconds(200.0).solve().unwrap();
        assert_eq!(
            (solution.method(), solution.value().metric()),
            (Way::Theorem, Metric::Outcome),
            "{}",
            rules.name()
        );
    }
}
